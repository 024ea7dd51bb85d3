//! The part that is a suite of unit tests.

use std::collections::BTreeSet;

use super::kind::PartInput;
use crate::basics::{Fault, StaffOnly, text};
use crate::model::{CaseRun, Cause, Concern, Flag, PartResult};
use crate::settings::{Case, Group};
use crate::suites::{self, Listing, READS_WHEN_IMPORTED, SuiteResult, SuiteRun};
use crate::syntax;
use crate::toolchain::{Program, Sources};

pub fn run(group: &Group, input: &mut PartInput) -> Result<PartResult, Fault> {
    let result = SuiteRun { judge: input.judge, program: input.program, group }.result()?;
    let has_failed = result.runs.iter().any(CaseRun::lost_points);
    let staff = &input.judge.services.staff;
    let named = group.reference.as_ref().filter(|named| staff.sources(named).is_ok());
    if let Some(named) = named.filter(|_| has_failed || result.has_unlisted_tests) {
        let reference = staff.get(named)?;
        hold_against_reference(group, input, reference, &result)?;
        note(input, lacking_names(group, &reference.sources, &input.program.sources, &result.runs));
    }
    flag(group, input, &result);
    let hidden = group.cases.iter().zip(&result.runs).filter(|(case, _)| case.alias.is_some());
    let mut causes = hidden.filter_map(|(_, run)| Some(&run.failure_for_staff()?.cause));
    note(
        input,
        causes
            .any(|cause| *cause == Cause::ReadsWhenImported)
            .then(|| READS_WHEN_IMPORTED.to_owned()),
    );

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
    Ok(input.program.build()?.map(str::to_owned))
}

/// A failure is the student's, unless the reference does not pass that test here either.
fn hold_against_reference<'a>(
    group: &Group,
    input: &PartInput<'_, 'a>,
    reference: &Program<'a>,
    result: &SuiteResult,
) -> Result<(), Fault> {
    let list = || {
        suites::list(SuiteRun { judge: input.judge, program: reference, group })
            .map(std::sync::Arc::new)
    };
    let listing =
        input.judge.services.memo.once(&("listing", group.folder.to_string_lossy()), list)?;
    let Listing { tests, failed, trouble, .. } = &*listing;
    let listed = group.suite.iter().flat_map(|suite| &suite.tests);
    if let Some(new) = tests.iter().find(|test| listed.clone().all(|old| old.id != test.id)) {
        input.judge.services.warn(format!(
            "{} is not in the list of the tests of `{}`, so it counts for nothing; run `judge reference`",
            new.id, group.part.name
        ));
    }
    let lost = group.cases.iter().zip(&result.runs).filter(|(_, run)| run.lost_points());
    for test in lost.flat_map(|(case, _)| &case.test) {
        let why = match failed.iter().find(|(own, _)| own.id == test.id) {
            Some((_, why)) => why,
            None if tests.iter().any(|own| own.id == test.id) => continue,
            None => trouble
                .first()
                .map_or("there is no such test now; run `judge reference`", |why| why),
        };
        let why = text::shorten(&why.replace('\n', " "), 300);
        return Err(Fault::ReferenceFails(StaffOnly::new(format!("on {}, {why}", test.id))));
    }
    Ok(())
}

/// Names the reference's functions that the failures speak of and the work lacks. Since each name
/// is the reference's, this tells nothing of a hidden test.
fn lacking_names(
    group: &Group,
    reference: &Sources,
    own: &Sources,
    runs: &[CaseRun],
) -> Option<String> {
    let names = |sources: &Sources| -> BTreeSet<String> {
        let of_file = |bytes: &[u8]| syntax::function_names(&sources.language, &text::read(bytes));
        sources
            .work()
            .filter(|file| !file.is_binary())
            .flat_map(|file| of_file(&file.bytes))
            .collect()
    };
    let is_of_a_name = |cause: &Cause| match cause {
        Cause::TestsDoNotBuild(_) => true,
        Cause::Exception(kind) => {
            ["ImportError", "AttributeError", "NameError", "TypeError", "SyntaxError"]
                .contains(&&**kind)
        }
        _ => false,
    };
    let mut said = String::new();
    for failure in
        runs.iter().filter_map(CaseRun::failure_for_staff).filter(|one| is_of_a_name(&one.cause))
    {
        said += &format!("{}\n", failure.message);
        if matches!(failure.cause, Cause::TestsDoNotBuild(_)) {
            said.extend(failure.excerpts.first().map(|excerpt| &*excerpt.text));
        }
    }
    if said.is_empty() {
        return None;
    }
    let lacking = &names(reference) - &names(own);
    let tests: String =
        group.suite.iter().flat_map(|suite| &suite.files).map(|file| file.text()).collect();
    let named = text::list(
        lacking
            .iter()
            .filter(|name| text::mentions(&said, name) && text::mentions(&tests, name))
            .map(|name| format!("`{name}`")),
    );
    (!named.is_empty()).then(|| format!("the tests use {named}, which this work does not define"))
}

fn note(input: &mut PartInput, note: Option<String>) {
    let notes = &mut input.remarks.notes;
    let new = note.filter(|note| !notes.contains(note));
    notes.extend(new);
}

fn flag(group: &Group, input: &mut PartInput, result: &SuiteResult) {
    let mut doubts = result.doubts.clone();
    if result.runs.iter().any(CaseRun::accepted) {
        let suspects = input
            .sources()
            .iter()
            .filter(|source| syntax::equals_everything(input.language(), &source.text));
        doubts.extend(
            suspects
                .map(|source| format!("{} has a type whose values equal everything", source.path)),
        );
    }
    for flag in doubts.into_iter().map(|doubt| Flag::new(Concern::HardCoded, doubt)) {
        if !input.remarks.flags.contains(&flag) {
            input.remarks.flags.push(flag);
        }
    }
    if let Some(id) = &result.varies_on {
        input.runner.varies_on.get_or_insert(format!("{}/{id}", group.part.name));
    }
}
