//! Work that `judge` makes itself, to see what an assignment gives away.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::record::ProblemRecord;

/// What became of one such work on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Control {
    pub problem: String,
    pub work: ControlWork,
    pub record: ProblemRecord,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum ControlWork {
    NoProgram,
    DoesNothing,
}

impl fmt::Display for ControlWork {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            ControlWork::NoProgram => "work that is no program",
            ControlWork::DoesNothing => "work that does nothing",
        })
    }
}
