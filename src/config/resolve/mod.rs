//! Checks `judge.toml` and fills in its defaults, one table to a file.

mod assignment;
mod check;
mod found;
mod group;
mod idle;
mod late;
mod package;
mod problem;
mod project;
mod resolver;
mod suite;

pub use assignment::{assignment, without_config};
