//! The group that is a suite of unit tests.

use std::collections::BTreeSet;

use super::suite_doubts;
use crate::basics::{Fault, text};
use crate::files::File;
use crate::model::{CaseRun, Cause, Concern, Failure, Flag, PartResult, Risk};
use crate::parts::kind::PartInput;
use crate::settings::{Case, Group, Suite, Test};
use crate::suites::{self, READS_WHEN_IMPORTED, SuiteResult, SuiteRun};
use crate::syntax;
use crate::toolchain::Sources;

pub fn run(group: &Group, suite: &Suite, input: &mut PartInput) -> Result<PartResult, Fault> {
    let run = SuiteRun { judge: input.judge, program: input.program, group, suite };
    let result = run.result()?;
    if result.runs.iter().any(CaseRun::lost_points) || result.has_unlisted_tests {
        let (staff, runs) = (&run.judge.services.staff, &result.runs);
        let reference = staff.try_reference(group.reference.as_ref(), |program| {
            why_it_fails(SuiteRun { program, ..run }, runs)
        })?;
        if let Some(reference) = reference {
            note(input, lacking_names(suite, &reference.sources, &run.program.sources, runs));
        }
    }
    flag(run, input, &result)?;
    let hidden = group.cases.iter().zip(&result.runs).filter(|(case, _)| case.alias.is_some());
    let mut failures = hidden.filter_map(|(_, run)| run.failure_for_staff());
    if failures.any(|failure| failure.cause == Cause::ReadsWhenImported) {
        note(input, Some(READS_WHEN_IMPORTED.to_owned()));
    }

    let complaint = match result.complaint.clone() {
        Some(complaint) => Some(complaint),
        None => syntax_error(group, input, &result)?,
    };
    let Some(complaint) = complaint else { return Ok(PartResult::Ran(result.runs)) };
    input.remarks.compiler_output.get_or_insert(complaint);
    let is_built = !result.is_unbuilt && result.complaint.is_some();
    Ok(if is_built { PartResult::Ran(result.runs) } else { PartResult::DidNotBuild })
}

/// An interpreter's complaint about the main file, where that explains why nothing passed.
fn syntax_error(
    group: &Group,
    input: &PartInput,
    result: &SuiteResult,
) -> Result<Option<String>, Fault> {
    let is_earned = |(case, run): (&Case, &CaseRun)| case.waiver.is_none() && run.accepted();
    let has_failed = result.runs.iter().any(CaseRun::lost_points);
    if !has_failed
        || group.cases.iter().zip(&result.runs).any(is_earned)
        || !input.language().run_uses("{main}")
    {
        return Ok(None);
    }
    Ok(input.program.build()?.complaint().map(str::to_owned))
}

/// Why the reference does not pass one of the tests that the student's `runs` lost points on.
fn why_it_fails(of_reference: SuiteRun, runs: &[CaseRun]) -> Result<Option<String>, Fault> {
    let SuiteRun { judge, group, suite, .. } = of_reference;
    let listing = suites::list_once(of_reference)?;
    let is_new = |test: &&Test| suite.tests.iter().all(|listed| listed.id != test.id);
    if let Some(new) = listing.tests.iter().find(is_new) {
        judge.services.warn(format!(
            "{} is not in the list of the tests of `{}`, so it counts for nothing; run `judge reference`",
            new.id, group.part.name
        ));
    }
    let lost = group.cases.iter().zip(runs).filter(|(_, run)| run.lost_points());
    Ok(lost.flat_map(|(case, _)| &case.test).find_map(|test| {
        let why = listing.why_not_passed(test)?.replace('\n', " ");
        Some(format!("on {}, {}", test.id, text::shorten(&why, 300)))
    }))
}

/// Names the reference's functions that the failures speak of and the work lacks. Since each name
/// is the reference's, this tells nothing of a hidden test.
fn lacking_names(
    suite: &Suite,
    reference: &Sources,
    own: &Sources,
    runs: &[CaseRun],
) -> Option<String> {
    let said: String =
        runs.iter().filter_map(CaseRun::failure_for_staff).filter_map(words_on_names).collect();
    if said.is_empty() {
        return None;
    }
    let tests: String = suite.files.iter().map(File::text).collect();
    let mut lacking = &functions_of(reference) - &functions_of(own);
    lacking.retain(|name| text::mentions(&said, name) && text::mentions(&tests, name));
    let named = text::list(lacking.iter().map(|name| format!("`{name}`")));
    (!named.is_empty()).then(|| format!("the tests use {named}, which this work does not define"))
}

/// What a failure says, if a missing name could be its cause.
fn words_on_names(failure: &Failure) -> Option<String> {
    let of_names = ["ImportError", "AttributeError", "NameError", "TypeError", "SyntaxError"];
    let more = match &failure.cause {
        Cause::TestsDoNotBuild(_) => failure.excerpts.first().map_or("", |first| &first.text),
        Cause::Exception(kind) if of_names.contains(&&**kind) => "",
        _ => return None,
    };
    Some(format!("{}\n{more}", failure.message))
}

fn functions_of(sources: &Sources) -> BTreeSet<String> {
    let texts = sources.work().filter(|file| !file.is_binary()).map(File::text);
    texts.flat_map(|text| syntax::function_names(&sources.language, &text)).collect()
}

fn note(input: &mut PartInput, note: Option<String>) {
    let notes = &mut input.remarks.notes;
    let new = note.filter(|note| !notes.contains(note));
    notes.extend(new);
}

fn flag(run: SuiteRun, input: &mut PartInput, result: &SuiteResult) -> Result<(), Fault> {
    let name = &run.group.part.name;
    let tampering = result.tampering.iter().map(|what| Flag::new(Concern::HardCoded, what));
    let new = Vec::from_iter(tampering.filter(|flag| !input.remarks.flags.contains(flag)));
    input.remarks.flags.extend(new);
    if result.runs.iter().any(CaseRun::accepted) {
        for doubt in suite_doubts::of(run, result)? {
            input.hold(Concern::HardCoded, Risk::TooHigh, format!("in {name}, {doubt}"));
        }
    }
    if let Some(why) = &result.untried {
        input.hold(Concern::CloseCall, Risk::TooLow, format!("in {name}, {why}"));
    }
    if let Some(id) = &result.varies_on {
        input.runner.varies_on.get_or_insert(format!("{name}/{id}"));
    }
    Ok(())
}
