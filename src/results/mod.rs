//! A class's results as a whole: grading, regrading, rescoring, merging, and writing the reports. It prints
//! nothing, so any front end can call it.

mod attempts;
mod clones;
mod cohort;
mod grade;
mod merge;
mod publish;
mod regrade;
mod rescore;
mod scored_class;
mod similar;
pub mod similarity;
mod weights;
mod works;

pub use cohort::{ClassFiles, Cohort};
pub use grade::{Selection, grade};
pub use merge::Shards;
pub use publish::{Published, planned_files, publish};
pub use rescore::{StoredClass, rescore};
pub use scored_class::ScoredClass;
pub use similar::{Comparing, SimilarRequest, similar};
