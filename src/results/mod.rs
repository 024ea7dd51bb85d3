//! A class's results as a whole: grading, regrading, merging, and writing the reports. It prints
//! nothing, so any front end can call it.

mod cohort;
mod grade;
mod merge;
mod publish;
mod regrade;
mod scored_class;

pub use cohort::{ClassFiles, Cohort};
pub use grade::{Selection, grade};
pub use merge::Shards;
pub use publish::{Published, planned_files, publish};
pub use scored_class::ScoredClass;
