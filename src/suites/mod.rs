//! Runs unit tests in their own frameworks, and gives each test its verdict.

mod between;
mod docstrings;
mod driver;
mod events;
mod frameworks;
mod hidden;
mod in_the_way;
mod kept_streams;
mod listing;
mod mending;
pub mod of_students;
pub mod otter;
mod reading;
mod renamed;
mod rounds;
mod run;
mod start;
mod unreported;
mod verdict;
mod whole;
mod workspace;

pub use between::without_staffs_cells;
pub use docstrings::without_code;
pub use hidden::visible_files;
pub use in_the_way::in_the_way;
pub use listing::{LeftOut, examine, list, list_of, list_once};
pub use run::{SuiteResult, SuiteRun};
pub use verdict::READS_WHEN_IMPORTED;
pub use whole::run_whole;
