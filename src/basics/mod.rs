//! What every other module may use: text, units, times, errors and parallel work.

mod diagnostic;
mod dialogue;
pub mod expected_text;
mod explain;
mod fault;
mod fingerprint;
#[cfg(test)]
pub mod fuzz;
mod job_pool;
mod staff_only;
pub mod text;
pub mod times;
mod units;

pub use diagnostic::*;
pub use dialogue::*;
pub use expected_text::ExpectedText;
pub use explain::*;
pub use fault::{Fault, Trouble, contain};
pub use fingerprint::fingerprint;
pub use job_pool::JobPool;
pub use staff_only::StaffOnly;
pub use units::*;
