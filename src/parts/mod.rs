//! The kinds of part that a problem can have, one to a file. `groups` and `checks` list them.

mod builds;
mod checks;
mod features;
mod file_name;
mod forbid;
mod groups;
mod header;
mod kind;
mod line_runs;
mod linter;
mod marks;
mod memcheck;
mod memory_error;
mod signatures;
mod uses;

pub use checks::{Check, Rule, WrittenCheck};
pub use kind::{PartInput, PartKind, Remarks};
