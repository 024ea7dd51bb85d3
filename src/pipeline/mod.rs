//! From submissions to records: choose, build, run, compare. It gives no points and prints nothing.

mod assess;
pub mod authors;
mod constant_answer;
mod flags;
mod grader;
mod interpreters;
mod opaque_goldens;
mod preflight;
mod problem;
pub mod reference;
mod root_causes;
mod shrink;
mod solutions;
mod solve;
mod staff;
mod strategy;
pub mod stress;
mod submission;
mod test_list;
mod time_limit;
mod tried;
mod validate;
mod verify;

pub use assess::{Remark, Severity};
pub use grader::Grader;
pub use opaque_goldens::refuse_opaque_goldens;
pub use preflight::{require_limits, require_tools};
pub use problem::{texts_of, within_budget};
pub use staff::{Purpose, require_staff_programs};
pub use submission::{record, record_alone};
pub use time_limit::{derive_time_limit, derive_time_limits};
pub use verify::verify;
