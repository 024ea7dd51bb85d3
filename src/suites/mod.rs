//! Runs unit tests in their own frameworks, and gives each test its verdict.

mod driver;
mod events;
mod frameworks;
mod hidden;
mod listing;
mod reading;
mod rounds;
mod run;
mod verdict;
mod workspace;

pub use hidden::visible_files;
pub use listing::{examine, list};
pub use run::{SuiteResult, SuiteRun};
pub use verdict::READS_WHEN_IMPORTED;
