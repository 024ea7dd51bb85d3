//! The `--out` folder: the records of a run, and reports that are replaced all together.

mod file;
mod format1;
mod records;
mod swap;

pub use file::{Stamp, replace, save_text};
pub use records::{Records, SHARDS, holds_results, is_ours, once_held_results};
pub use swap::{Out, Stage, Staged};
