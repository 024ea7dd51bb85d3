//! Plain data: the rubric, what was recorded of each student, and the scored result.
//!
//! The rubric and the records are stored under `--out` and have to stay readable: a new field needs
//! a default, and any other change needs a new [`FORMAT`] and a migration in `store`.

mod attempt;
mod case;
mod cause;
mod class;
mod commit;
mod control;
mod course;
mod directory;

mod flag;
mod handed_in;
mod marking;
mod notebook;
mod origin;
mod part;
mod record;
mod rubric;
mod score;
mod scored;
mod similarity;
mod slip_days;
mod student_record;
mod tree;

pub use attempt::*;
pub use case::*;
pub use cause::*;
pub use class::*;
pub use commit::*;
pub use control::*;
pub use course::*;
pub use directory::*;

pub use flag::*;
pub use handed_in::*;
pub use marking::*;
pub use notebook::*;
pub use origin::*;
pub use part::*;
pub use record::*;
pub use rubric::*;
pub use score::*;
pub use scored::*;
pub use similarity::*;
pub use slip_days::*;
pub use student_record::*;
pub use tree::*;
