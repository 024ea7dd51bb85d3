//! From submissions to records: choose, build, run, compare. It gives no points and prints nothing.

pub mod authors;
mod constant_answer;
pub mod controls;
mod fingerprints;
pub mod flags;
mod grader;
mod handed_in;
mod interpreters;
mod kept_sources;
mod machine;
mod missing_functions;
mod notebooks;
mod preflight;
pub mod problem;
mod rivals;
mod root_causes;
mod staff;
pub mod strategy;
mod submission;
mod texts;
mod tried;
mod typed_goldens;

pub use grader::{Grader, rubric_as_written};
pub use kept_sources::within_budget;
pub use preflight::{require_limits, require_tools};
pub use staff::{Purpose, require_staff_programs};
pub use submission::{record, record_alone};
pub use texts::texts_of;
