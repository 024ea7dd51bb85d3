//! Holds a program's output against the golden, and says how they differ.

mod crash;
mod diff;
mod forgive;
mod json;
mod judgement;
mod kattis;
mod modes;
mod near_miss;
#[cfg(test)]
mod tests;
mod tokens;

pub use crash::describe_crash;
pub use judgement::{Judgement, answer_hash, judge};
