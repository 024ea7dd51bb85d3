//! A batch grader: it builds each submission of a class, runs it in a sandbox, compares its output
//! with goldens, and writes scores and feedback.
//!
//! The interface is the `judge` command. The library offers nothing but its entry point.
#![deny(unsafe_code)]

mod authoring;
mod basics;
mod cache;
mod cases;
mod cli;
mod compare;
mod config;
mod course;
mod files;
mod intake;
mod lms;
mod markup;
mod model;
mod parts;
mod pipeline;
mod remote;
mod report;
mod results;
mod review;
mod sandbox;
mod score;
mod secrets;
mod settings;
mod store;
mod suites;
mod syntax;
mod toolchain;

/// Runs the `judge` command on this process's arguments. It has to be the first thing that the
/// process does, because the sandbox starts the same binary again as its helper, and the
/// review does to draw a PDF.
pub fn main() -> std::process::ExitCode {
    sandbox::reset_signals();
    sandbox::raise_soft_limits();
    sandbox::serve_if_asked().or_else(review::draw_pdf_if_asked).unwrap_or_else(cli::main)
}
