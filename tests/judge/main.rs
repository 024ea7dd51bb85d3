//! Tests of the `judge` command, a module for each feature.
#![cfg(unix)]

mod bad_input;
mod grading;
#[cfg(target_os = "linux")]
mod isolation;
mod lab;
mod languages;
mod limits;
mod magic_squares;
mod reference;
