//! What a case that is written in the config has in place of its group's settings.

use super::comparison::Mode;
use super::expect::Expect;
use super::limits::Limits;

#[derive(Clone, Debug, Default)]
pub struct Inline {
    pub compare: Option<Mode>,
    /// Whatever the case has a golden for.
    pub expect: Expect,
    pub limits: Limits,
    pub commands: CaseCommands,
}

/// No placeholder is filled in these, since they may hold a shell's text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct CaseCommands {
    /// These run first, in the same folder.
    pub setup: Vec<Vec<String>>,
    /// In place of the program.
    pub run: Option<Vec<String>>,
}

impl CaseCommands {
    pub fn all(&self) -> impl Iterator<Item = &Vec<String>> {
        self.setup.iter().chain(&self.run)
    }
}
