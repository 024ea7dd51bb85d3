//! The marks, comments and items under `marks/`.
//!
//! People write the config's items and one TOML file for each student. `judge review` changes neither:
//! it saves each [`Field`] in a file of its own, which lies over them.

mod by_hand;
mod field;
mod fields;
mod items;
mod marking;
mod slot;

pub use field::{Field, Kind, Version};
pub use fields::{Fields, files};
pub use slot::Slot;

use super::student_lookup::StudentLookup;
use crate::basics::Diagnostic;
use crate::config::{Assignment, MARKS_FOLDER};
use crate::model::Course;

/// Gives the course its markings and items. What cannot count goes into the assignment's warnings.
pub fn enter_all(
    assignment: &mut Assignment,
    students: &StudentLookup,
    course: &mut Course,
) -> Result<(), Diagnostic> {
    let mut idle = Vec::new();
    for problem in assignment.selected() {
        let fields = Fields::read(assignment, problem, students)?;
        fields.enter(course)?;
        idle.extend(fields.idle);
    }
    assignment.warnings.extend(idle);
    assignment.private.push(assignment.root.join(MARKS_FOLDER));
    Ok(())
}
