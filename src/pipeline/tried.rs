//! The runs in a record, joined to the settings of their cases.

use std::collections::HashMap;

use crate::config::Problem;
use crate::model::{CaseRun, Failure, ProblemRecord, Verdict};
use crate::settings::{Case, Group};

/// How runtimes say that a file is not there.
pub const NO_SUCH_FILE: &[&str] = &["No such file", "no such file"];

/// A case that was run, with its settings.
pub struct Tried<'t> {
    pub group: &'t Group,
    pub case: &'t Case,
    pub run: &'t CaseRun,
}

pub fn tried<'t>(problem: &'t Problem, record: &'t ProblemRecord) -> Vec<Tried<'t>> {
    let mut tried = Vec::new();
    for group in &problem.groups {
        let runs = record.runs_of(&group.part.name).iter().filter(|run| run.was_run());
        let by_name: HashMap<&str, &CaseRun> = runs.map(|run| (&*run.name, run)).collect();
        for case in group.cases.iter().filter(|case| case.waiver.is_none()) {
            tried.extend(by_name.get(&*case.name).map(|run| Tried { group, case, run }));
        }
    }
    tried
}

/// The failures in one group, each with its verdict, to be changed.
pub fn failures_in<'r>(
    record: &'r mut ProblemRecord,
    group: &Group,
) -> impl Iterator<Item = (Verdict, &'r mut Failure)> + use<'r> {
    let runs = record.parts.get_mut(&group.part.name).into_iter().flat_map(|part| part.runs_mut());
    runs.filter_map(|run| Some((run.verdict, &mut **run.failure.as_mut()?.for_staff_mut())))
}
