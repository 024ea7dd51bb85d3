//! A batch grader: it builds each submission of a class, runs it in a sandbox, compares its output
//! with goldens, and writes scores and feedback.
//!
//! The interface is the `judge` command. The library offers nothing but its entry point.
#![deny(unsafe_code)]

mod archive;
mod cache;
mod cases;
mod cli;
mod compare;
mod config;
mod course;
mod diagnostic;
mod dialogue;
mod draft;
mod fault;
mod file_names;
mod input;
mod intake;
mod job_pool;
mod lms;
mod model;
mod parts;
mod pipeline;
mod report;
mod results;
mod review;
mod sandbox;
#[cfg(test)]
mod schema;
mod score;
mod settings;
mod similarity;
mod sought;
mod sources;
mod staff_only;
mod store;
mod suites;
mod syntax;
mod table;
mod text;
mod times;
mod toolchain;
mod units;

/// Runs the `judge` command on this process's arguments. It has to be the first thing that the
/// process does, because the sandbox starts the same binary again as its helper.
pub fn main() -> std::process::ExitCode {
    sandbox::reset_signals();
    sandbox::raise_soft_limits();
    sandbox::serve_if_asked().unwrap_or_else(cli::main)
}
