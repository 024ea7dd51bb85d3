//! How a problem's programs are run, whichever part runs them.

use std::sync::Arc;

use super::dependencies::Requirements;
use super::limits::Limits;
use super::staff_program::StaffProgram;
use crate::files::File;

#[derive(Debug, Default)]
pub struct RunSettings {
    /// The input is also in this file.
    pub input_file: Option<String>,
    /// This variable names a file that the program may write its output to.
    pub output_env: Option<String>,
    /// The program talks to the checker, and is not given the input.
    pub is_interactive: bool,
    /// The checker may have the program run again on a new input, up to so many runs in all.
    pub passes: Option<u32>,
    pub max_timeouts: usize,
    /// It is a problem package, whose format says what a crash is.
    pub is_package: bool,
    /// For checks that run the program. A group has its own.
    pub limits: Limits,
    /// Files for every run's working directory.
    pub support: Vec<File>,
    pub requirements: Option<Arc<Requirements>>,
    pub explainer: Option<StaffProgram>,
}

impl RunSettings {
    /// Whether the checker has a hand in the runs, so that no output can be judged apart from it.
    pub fn is_led_by_checker(&self) -> bool {
        self.is_interactive || self.passes.is_some()
    }
}
