//! The kinds of part that a problem can have, one to a file. `checks` lists those that are checks.

mod checks;
mod file_name;
mod group;
mod header;
mod kind;
mod line_runs;
mod linter;
mod marks;
mod signatures;

pub use checks::{Check, Rule, WrittenCheck};
pub use kind::{PartInput, PartKind, Remarks};
