//! Checks `judge.toml` and fills in its defaults, one table to a file.

mod assignment;
mod check;
mod dependencies;
mod group;
mod idle;
mod inline_cases;
mod late;
mod notebook_suite;
mod package;
mod problem;
mod project;
mod resolver;
mod shell_text;
mod student_tests;
mod suite;
mod unnamed_packages;

pub use assignment::{assignment, without_config};
