//! The values that a config resolves to, in the pieces that building, running and comparing take.

mod checker;
mod comparison;
mod files;
mod gradebook;
mod group;
mod language;
mod limits;
mod pattern;
mod running;
mod spanned;

pub use checker::{CaseScores, Checker, Protocol, TokenRules};
pub use comparison::{Comparison, Mode, PROMPT_ENDS, Pardon};
pub use files::{Files, NamedBytes, StaffProgram, files_in, read_file};
pub use gradebook::GradebookSettings;
pub use group::{Case, Drivers, Generator, Group};
pub use language::{Language, Languages, Rules, items};
pub use limits::{Budget, Limits};
pub use pattern::{FileGlob, Pattern};
pub use running::RunSettings;
pub use spanned::{Spanned, Text};
