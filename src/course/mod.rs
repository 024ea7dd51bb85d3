//! Reads what the instructor knows of the people: the gradebook, overrides and marks.

pub mod gradebook;
mod marks;
mod overrides;
mod table;
pub mod who;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::who::Names;
use crate::config::Assignment;
use crate::diagnostic::Diagnostic;
use crate::model::Course;

/// Adds the overrides and the marks. Returns, by student, what is to be graded instead.
pub fn add_decisions(
    course: &mut Course,
    assignment: &Assignment,
    overrides: Option<&Path>,
    names: &Names,
) -> Result<BTreeMap<String, PathBuf>, Diagnostic> {
    course.marks = marks::read_all(assignment, names)?;
    overrides.map_or(Ok(BTreeMap::new()), |path| overrides::read(path, course, names))
}
