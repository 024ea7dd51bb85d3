//! Tools for writing an assignment: drafting it, making its goldens, and testing it.

mod assess;
pub mod draft;
pub mod mutants;
mod opaque_goldens;
pub mod reference;
mod shrink;
mod solutions;
mod solve;
pub mod stress;
mod student_tests;
mod test_list;
mod time_limit;
mod tolerance_width;
mod validate;
mod verify;

pub use assess::{Remark, Severity};
pub use opaque_goldens::refuse_opaque_goldens;
pub use time_limit::{derive_time_limit, derive_time_limits};
pub use verify::verify;
