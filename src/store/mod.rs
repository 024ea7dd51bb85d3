//! The `--out` folder: the records of a run, and reports that are replaced all together.

mod edits;
mod file;
mod format1;
mod records;
mod swap;

pub use edits::Edited;
pub use file::{Stamp, replace, save_text};
pub use records::{Records, SHARDS, class_file, holds_results, is_ours, once_held_results};
pub use swap::{Out, Stage, Staged};
