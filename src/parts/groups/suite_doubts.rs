//! Why the tests that a submission passes may not show that it is right.

use super::early_exit;
use crate::basics::Fault;
use crate::cases::CaseJudge;
use crate::files::base_name;
use crate::model::{CaseRun, Source, Verdict};
use crate::settings::{Framework, Group};
use crate::suites::{self, SuiteResult, SuiteRun};
use crate::syntax;
use crate::toolchain::Program;

/// Each in words for staff.
pub fn of(run: SuiteRun, result: &SuiteResult) -> Result<Vec<String>, Fault> {
    let mut doubts = result.doubts.clone();
    if doubts.is_empty() {
        doubts.extend(on_equality(run.judge, run.program, run.group)?);
    }
    if run.suite.framework.is_none() && doubts.is_empty() {
        doubts.extend(is_cut_short(run)?.then(|| early_exit::DOUBT.to_owned()));
        doubts.extend(lacks_the_plan(run, result)?);
    }
    let is_unwatched =
        matches!(run.suite.framework, None | Some(Framework::Testthat | Framework::Rackunit));
    if is_unwatched && doubts.is_empty() {
        doubts.extend(names_hidden_tests(run));
    }
    Ok(doubts)
}

/// A type that the source shows to equal everything, unless the reference has such a type too.
pub fn on_equality(
    judge: CaseJudge,
    program: &Program,
    group: &Group,
) -> Result<Option<String>, Fault> {
    let has_one = |text: &str| syntax::equals_everything(program.language(), text);
    let Some(source) = judge.sources.iter().find(|source| has_one(&source.text)) else {
        return Ok(None);
    };
    let reference = judge.services.staff.try_reference(group.reference.as_ref(), |_| Ok(None))?;
    let is_usual = reference.is_some_and(|it| it.sources.work().any(|file| has_one(&file.text())));
    Ok((!is_usual).then(|| format!("{} has a type whose values equal everything", source.path)))
}

/// Whether an exit of the student's ends the process that reports the tests.
fn is_cut_short(run: SuiteRun) -> Result<bool, Fault> {
    let Some(loud) = early_exit::with_loud_exits(run.program) else { return Ok(false) };
    if !ends_well(run)? || ends_well(SuiteRun { program: &loud, ..run })? {
        return Ok(false);
    }
    // A command that starts the student's program, and reads what it prints, reports a failure here.
    early_exit::would_pass(run.program, |program| {
        let run = SuiteRun { program, ..run };
        Ok(ends_well(run)? && !run.result()?.runs.iter().any(was_reported_as_failed))
    })
}

fn ends_well(run: SuiteRun) -> Result<bool, Fault> {
    let runs = suites::run_whole(run, |call| call)?;
    Ok(runs.is_some_and(|runs| runs.iter().all(|one| one.outcome.succeeded())))
}

fn was_reported_as_failed(run: &CaseRun) -> bool {
    run.verdict == Verdict::WrongAnswer
}

fn lacks_the_plan(run: SuiteRun, result: &SuiteResult) -> Result<Option<String>, Fault> {
    let staff = &run.judge.services.staff;
    let named = run.group.reference.as_ref().filter(|_| result.lacks_a_plan);
    let Some(program) = staff.try_reference(named, |_| Ok(None))? else { return Ok(None) };
    let doubt = "the command never says how many tests it has, as it does on the reference";
    Ok(suites::list_once(SuiteRun { program, ..run })?.has_a_plan.then(|| doubt.to_owned()))
}

/// These runs need their files, so they cannot be kept from the work, nor their reading be watched.
fn names_hidden_tests(run: SuiteRun) -> Option<String> {
    if run.group.visible {
        return None;
    }
    let language = run.program.language();
    let tests = run.suite.files.iter().filter(|file| language.reads(file.extension()));
    let tests = Vec::from_iter(tests.map(|file| &*file.path));
    run.judge.sources.iter().find_map(|Source { path, text }| {
        let names_one = |string: &&str| tests.iter().any(|test| names(string, test));
        let string = syntax::strings(language, text).into_iter().find(names_one)?;
        Some(format!("{path} names hidden tests, as `{string}`"))
    })
}

fn names(string: &str, test: &str) -> bool {
    let glob = || globset::Glob::new(string).is_ok_and(|it| it.compile_matcher().is_match(test));
    base_name(string) == base_name(test) || string.len() < 200 && string.contains("*.") && glob()
}
