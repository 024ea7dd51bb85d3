//! Runs a program on cases and gives each run its verdict.

mod checker;
mod judge;
mod passes;
mod protocol;
mod recall;
mod runner;
mod services;
mod staff;
mod target;

pub use judge::{CaseJudge, case_run};
pub use runner::CaseRunner;
pub use services::Services;
pub use staff::{StaffPrograms, StaffSources};
pub use target::{
    NO_PROGRAM, RunTarget, as_program, conversation, exit_code, function_caller, over_limit,
};
