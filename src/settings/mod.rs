//! The values that a config resolves to, in the pieces that building, running and comparing take.

pub mod advice;
mod build_tool;
mod checker;
mod comparison;
mod expect;
mod framework;
mod gradebook;
mod group;
mod language;
mod limits;
mod pattern;
mod project;
mod running;
mod spanned;
mod staff_program;
mod submissions;
mod suite;

pub use build_tool::BuildTool;
pub use checker::{CaseScores, Checker, Protocol, TokenRules};
pub use comparison::{Comparison, Mode, PROMPT_ENDS, Pardon};
pub use expect::{ExitGolden, Expect, Golden, OtherGoldens};
pub use framework::{Framework, TOOL_MARK};
pub use gradebook::GradebookSettings;
pub use group::{Case, Drivers, Generator, Group, GroupKind};
pub use language::{LESS_COMMON, Language, Languages, Rules, Shortcut, items};
pub use limits::{Budget, Limits, SomeLimits};
pub use pattern::{FileGlob, Pattern};
pub use project::{Dependencies, Project};
pub use running::RunSettings;
pub use spanned::{Spanned, Text};
pub use staff_program::StaffProgram;
pub use submissions::SubmissionSettings;
pub use suite::{Suite, Test, Weight};
