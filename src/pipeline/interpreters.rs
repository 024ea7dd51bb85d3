//! Runs work for a package in that package's languages. Its time limit is meant for PyPy, but
//! students write for CPython, so Python gets the better result of the two.

use std::sync::Arc;

use tracing::info;

use super::grader::Grader;
use crate::basics::{Fault, Points};
use crate::config::Problem;
use crate::model::{
    CaseRun, Concern, Flag, PartResult, ProblemRecord, ProblemRubric, ProblemStatus, Verdict,
};
use crate::score;
use crate::settings::Language;
use crate::toolchain::Sources;

pub fn grade(
    grader: &Grader,
    problem: &Problem,
    mut sources: Sources,
    grade_as: impl Fn(&Sources) -> Result<ProblemRecord, Fault>,
) -> Result<ProblemRecord, Fault> {
    let Some(package) = &problem.package else { return grade_as(&sources) };
    if let Some(own) = package.languages.get(&sources.language.id) {
        sources.language = own.clone();
    }
    let Some(pypy) = package.pypy.as_ref().filter(|pypy| pypy.id == sources.language.id) else {
        return grade_as(&sources);
    };
    let under_pypy = Sources { language: pypy.clone(), ..sources.clone() };
    if !can_run(grader, &under_pypy)? {
        info!(target: "interpreter", "PyPy is not installed, or lacks a package, so CPython runs it");
        let mut record = grade_as(&sources)?;
        flag_time_outs(grader, pypy, &mut record);
        return Ok(record);
    }
    info!(target: "interpreter", "PyPy runs it first, since the package's time limit is meant for that");
    let mut first = grade_as(&under_pypy)?;
    if first.language.as_ref() == Some(&pypy.id) {
        first.notes.push("it was run under PyPy".to_owned());
    }
    if is_flawless(&first) || grader.services.toolchains.toolchain(&sources.language).is_err() {
        return Ok(first);
    }
    info!(target: "interpreter", "it loses points under PyPy, so CPython runs it too");
    let second = grade_as(&sources)?;
    let (name, better) =
        if is_better(problem, &second, &first) { ("CPython", second) } else { ("PyPy", first) };
    info!(target: "interpreter", "the result under {name} stands, as it is no worse");
    Ok(better)
}

/// Whether the interpreter is installed, with the packages that the work imports.
fn can_run(grader: &Grader, sources: &Sources) -> Result<bool, Fault> {
    let program = grader.services.toolchains.program(sources);
    match program.and_then(|program| Ok(program.lacking_packages()?.is_empty())) {
        Err(Fault::Interrupted) => Err(Fault::Interrupted),
        result => Ok(result.unwrap_or(false)),
    }
}

fn flag_time_outs(grader: &Grader, pypy: &Arc<Language>, record: &mut ProblemRecord) {
    let times_out = record.runs().any(|run| run.verdict == Verdict::TimeLimit);
    if times_out && grader.services.toolchains.toolchain(pypy).is_err() {
        let message = "it times out under CPython, and may not under PyPy, which is not installed";
        record.flags.push(Flag::new(Concern::MissingPackage, message.to_owned()));
    }
}

fn is_flawless(record: &ProblemRecord) -> bool {
    let is_fine = |part: &PartResult| part.is_met() || matches!(part, PartResult::AwaitingMark);
    record.status == ProblemStatus::Graded
        && !record.runs().any(CaseRun::lost_points)
        && record.parts.values().all(is_fine)
}

/// While either result is unknown, only a flawless one can stand.
fn is_better(problem: &Problem, second: &ProblemRecord, first: &ProblemRecord) -> bool {
    if first.status == ProblemStatus::Ungraded {
        return is_flawless(second);
    }
    let parts = problem.parts().map(|part| part.rubric()).collect();
    let rubric = ProblemRubric { parts, tree: problem.tree.clone(), ..ProblemRubric::default() };
    second.status == ProblemStatus::Ungraded || standing(&rubric, second) > standing(&rubric, first)
}

/// The most telling sign comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    score: Points,
    builds: bool,
    accepted: usize,
}

fn standing(rubric: &ProblemRubric, record: &ProblemRecord) -> Standing {
    Standing {
        score: score::problem(rubric, record.clone()).score.total(),
        builds: record.status == ProblemStatus::Graded,
        accepted: record.runs().filter(|run| run.accepted()).count(),
    }
}
