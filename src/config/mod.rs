//! The assignment: finding `judge.toml`, checking it, and reading its cases.

mod assignment;
mod bundle;
pub mod fixtures;
pub mod goldens;
mod idle_fixtures;
mod load;
pub mod package;
mod problem;
pub mod raw;
mod resolve;
pub mod solutions;
pub mod test_list;

pub use assignment::{Assignment, DEFAULT_CACHE_SIZE, FILE_NAME};
pub use bundle::bundle;
pub use load::{find, load};
pub use problem::{DeriveTime, Problem, ProblemPart, dependencies_file};
