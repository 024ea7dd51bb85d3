//! The assignment: finding `judge.toml`, checking it, and reading its cases.

mod answers;
mod assignment;
mod bundle;
mod contest;
pub mod fixtures;
pub mod goldens;
mod graded_tests;
mod idle_fixtures;
mod load;
pub mod nbgrader;
pub mod package;
mod package_place;
mod problem;
pub mod raw;
mod resolve;
mod run_settings;
pub mod solutions;
mod stand_ins;
pub mod test_list;
mod unzip;

pub use assignment::{Assignment, FILE_NAME, MARKS_FOLDER};
pub use bundle::bundle;
pub use load::{find, implied, load};
pub use problem::{
    DeriveTime, Problem, ProblemPart, dependencies_file, python_packages_file, requirements_file,
};
pub use run_settings::KeyHashes;
