//! Finds works that have more in common than their class explains. It reads no disk, and runs nothing.
//!
//! A work is a set of small features. Each weighs more the fewer works have it, and a pair's score
//! is the share of the lighter work's weight that the other has too.

mod compare;
mod evidence;
mod features;
mod index;
mod matches;
mod reading;
#[cfg(test)]
mod tests;

pub use compare::{Listing, compare};
pub use reading::is_text;
