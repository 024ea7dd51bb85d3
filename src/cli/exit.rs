//! How a command ends.

use crate::basics::{Fault, Trouble};
use crate::sandbox;

/// How a command ended, least serious first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    GateFailed = 1,
    Ungraded = 3,
}

pub type CommandResult = Result<Exit, Trouble>;

/// The last point at which Ctrl-C leaves everything as it was.
pub fn unless_interrupted() -> Result<(), Fault> {
    if sandbox::interrupted() { Err(Fault::Interrupted) } else { Ok(()) }
}
