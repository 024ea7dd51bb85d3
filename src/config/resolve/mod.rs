//! Checks `judge.toml` and fills in its defaults, one table to a file.

mod assignment;
mod check;
mod group;
mod idle;
mod late;
mod problem;
mod project;
mod resolver;
mod suite;

pub use assignment::assignment;
