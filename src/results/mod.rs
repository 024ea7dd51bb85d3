//! A class's results as a whole: grading, regrading, rescoring, merging, and writing the reports. It prints
//! nothing, so any front end can call it.

mod attempts;
mod branches;
mod class_files;
mod clones;
mod cohort;
pub mod config_path;
pub mod earlier;
mod grade;
mod marked_work;
mod merge;
mod outdated;
mod publish;
mod regrade;
mod rescore;
mod scored_class;
mod similar;
pub mod similarity;
mod weights;
mod works;

pub use class_files::ClassFiles;
pub use cohort::Cohort;
pub use grade::{Selection, grade};
pub use merge::Shards;
pub use publish::{Published, planned_files, publish, withdraw_uploads};
pub use rescore::{StoredClass, rescore, select_problems};
pub use scored_class::{ScoredClass, Uploads};
pub use similar::{Comparing, SimilarRequest, similar};
