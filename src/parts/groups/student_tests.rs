//! The group that grades a student's own tests. Each mutant is a case.
//!
//! Notes are read by the student, so they hold nothing from a run on the solution or a mutant.

use tracing::info;

use crate::basics::{Fault, StaffOnly, text};
use crate::files::{File, base_name};
use crate::model::{CaseRun, Cause, Concern, Failure, Flag, PartResult, Risk, Verdict};
use crate::parts::kind::PartInput;
use crate::settings::{Case, Group, StudentTests};
use crate::suites::of_students::{self, Discovery, Examination, TestsOfWork, Versions};
use crate::syntax;
use crate::toolchain::first_error;

/// How much of what the tests said on the reference is kept for staff.
const MOST_COMPLAINTS: usize = 5;
const LONGEST_COMPLAINT: usize = 600;

pub fn run(
    group: &Group,
    settings: &StudentTests,
    input: &mut PartInput,
) -> Result<PartResult, Fault> {
    // With `--case` or a waiver, some mutants are not asked about.
    let mut settings = settings.clone();
    let is_due = |name: &str| group.cases.iter().any(|it| is_of(it, name) && it.waiver.is_none());
    settings.mutants.retain(|mutant| is_due(&mutant.name));
    let versions = Versions::new(input.judge.services, group, &settings)?;
    let solution = &versions.reference().sources;
    let tests = of_students::tests_in(&input.program.sources, &settings.files, solution);
    if tests.files.is_empty() {
        let wanted = text::list(&settings.files.written);
        input.remarks.notes.push(format!("no tests were found; they belong in {wanted}"));
        hold_for_the_left_out(&settings, &tests, input);
        return Ok(results(group, &settings, |_| missed(Cause::HasNoTest, "")));
    }
    if tests.is_a_guess {
        let (found, wanted) = (text::list(&tests.paths), text::list(&settings.files.written));
        input.remarks.notes.push(format!("the tests in {found} were run, in place of {wanted}"));
    }
    versions.require_builds()?;
    let examination = of_students::examine(&versions, &tests.files)?;
    if !examination.discovery.has_a_passing_test() {
        blame_the_reference(&versions, input)?;
    }
    explain_unloaded(&versions, &tests, &examination, input)?;
    name_what_does_not_count(&settings, &examination, input);
    flag(&examination, input);
    hold_if_none_ran(&settings, &tests, &examination, input);
    let caught = examination.catchers.iter().flatten().count();
    if caught + group.cases.len() - settings.mutants.len() < group.needed() {
        hold_for_the_left_out(&settings, &tests, input);
    }

    let Examination { discovery, catchers, .. } = &examination;
    let cause = if discovery.has_a_passing_test() { Cause::MissesFault } else { Cause::HasNoTest };
    let said = discovery.complaints.iter().take(MOST_COMPLAINTS);
    let said =
        Vec::from_iter(said.map(|it| text::shorten(it.trim(), LONGEST_COMPLAINT))).join("\n");
    Ok(results(group, &settings, |at| match catchers[at] {
        Some(_) => CaseRun { verdict: Verdict::Accepted, ..CaseRun::default() },
        None => missed(cause.clone(), &said),
    }))
}

pub fn is_of(case: &Case, mutant: &str) -> bool {
    base_name(&case.name) == mutant
}

/// A run has no time or memory, since the tests could spell out the solution in those.
fn results(group: &Group, due: &StudentTests, run_of: impl Fn(usize) -> CaseRun) -> PartResult {
    let run = |case: &Case| match due.mutants.iter().position(|it| is_of(case, &it.name)) {
        Some(at) => CaseRun { name: case.name.clone(), ..run_of(at) },
        None => CaseRun::waived(&case.name),
    };
    PartResult::Ran(group.cases.iter().map(run).collect())
}

fn missed(cause: Cause, said_on_the_reference: &str) -> CaseRun {
    let mut failure = Failure::new(cause.clone(), cause.to_string());
    if !said_on_the_reference.is_empty() {
        failure.staff_note = format!("On the reference:\n{said_on_the_reference}");
    }
    let failure = Some(StaffOnly::new(Box::new(failure)));
    CaseRun { verdict: Verdict::WrongAnswer, failure, ..CaseRun::default() }
}

/// No test passes on a reference that does not work here. Its own tests, or else its build, tell.
fn blame_the_reference(versions: &Versions, input: &PartInput) -> Result<(), Fault> {
    let (services, settings) = (input.judge.services, versions.settings);
    let name = ("reference of student tests", &settings.solution.path, &settings.files.written);
    let why = services.memo.once(&name, || -> Result<Option<String>, Fault> {
        info!(target: "reference", "no test passes on the reference, so it is tried by itself");
        let reference = versions.reference();
        if let [package, ..] = reference.lacking_packages()? {
            let (package, language) = (package.clone(), reference.language().id.clone());
            return Err(Fault::MissingPackage { package, language });
        }
        let own =
            of_students::own_tests_of(services.staff.sources(&settings.solution)?, &settings.files);
        if own.files.is_empty() {
            return versions.complaint_on_the_reference();
        }
        let found = of_students::discover(versions, reference, &own.files)?;
        Ok(found.complaints.first().filter(|_| !found.has_a_passing_test()).cloned())
    })?;
    why.map_or(Ok(()), |why| Err(Fault::ReferenceFails(StaffOnly::new(first_error(&why)))))
}

/// What a compiler says of the tests and the solution together may quote either. So the student is
/// told what it says of the tests and their own code.
fn explain_unloaded<'a>(
    versions: &Versions<'_, 'a>,
    tests: &TestsOfWork,
    examination: &Examination,
    input: &mut PartInput<'_, 'a>,
) -> Result<(), Fault> {
    let unloaded = &examination.discovery.unloaded;
    let files = Vec::from_iter(tests.files.iter().filter(|file| unloaded.contains(&file.path)));
    if unloaded.is_empty() {
        return Ok(());
    }
    let names = text::list(files.iter().map(|file| &file.path));
    let names = if names.is_empty() { "a file of tests".to_owned() } else { names };
    let mut note = format!("{names} does not compile, load or set up with the right solution");
    let solution = &versions.reference().sources;
    let main = base_name(&solution.files[0].path);
    let has_own_code = input.program.sources.files.iter().any(|it| base_name(&it.path) == main);
    let is_unsound = |file: &&File| syntax::parses(&solution.language, &file.text()) == Some(false);
    let mut is_their_own_fault = false;
    if has_own_code {
        info!(target: "mutants", "a file of tests does not load with the reference, so it is tried with the student's own code");
        let own = of_students::discover(versions, input.program, &tests.files)?;
        if let Some(said) = own.complaints.first().filter(|_| !own.unloaded.is_empty()) {
            note +=
                &format!("; with this work's own code: {}", text::shorten(&first_error(said), 200));
            is_their_own_fault = true;
        } else {
            note += "; use only the names that the assignment gives";
        }
    } else if files.iter().any(is_unsound) {
        note += "; it seems to have a syntax error";
        is_their_own_fault = true;
    }
    if !is_their_own_fault {
        let doubt = format!("{names} does not load with the reference, and may be sound in itself");
        input.hold(Concern::Files, Risk::TooLow, doubt);
    }
    input.remarks.notes.push(note);
    Ok(())
}

fn hold_for_the_left_out(settings: &StudentTests, tests: &TestsOfWork, input: &mut PartInput) {
    let mut reasons = Vec::new();
    if !tests.left_out.is_empty() {
        let (found, wanted) = (text::list(&tests.left_out), text::list(&settings.files.written));
        reasons.push(format!("the tests in {found} were not run, since tests belong in {wanted}"));
    }
    if let Some(path) = &tests.unread_settings {
        reasons.push(format!("{path} was not read, so only tests with the usual names were run"));
    }
    for said in reasons {
        input.remarks.notes.push(said.clone());
        input.hold(Concern::Files, Risk::TooLow, said);
    }
}

/// They may be sound tests for another framework, or in a form that this one passes over.
fn hold_if_none_ran(
    settings: &StudentTests,
    tests: &TestsOfWork,
    examination: &Examination,
    input: &mut PartInput,
) {
    let Discovery { tests: ran, failing, unloaded, .. } = &examination.discovery;
    if !ran.is_empty() || !failing.is_empty() || !unloaded.is_empty() {
        return;
    }
    let (framework, files) = (&settings.files.framework.needs().name, text::list(&tests.paths));
    let said = format!("{framework} finds no test in {files}");
    input.remarks.notes.push(said.clone());
    if tests.files.iter().any(|file| regex::regex!("(?i)assert|expect").is_match(&file.text())) {
        input.hold(Concern::Files, Risk::TooLow, said);
    }
}

fn name_what_does_not_count(
    settings: &StudentTests,
    examination: &Examination,
    input: &mut PartInput,
) {
    let files = input.program.sources.files.iter().filter(|file| !file.is_binary());
    let source = String::from_iter(files.map(|file| file.text() + "\n"));
    let names = |ids: &[String]| of_students::as_written(ids, &source, settings.files.framework);
    let Examination { discovery, dropped, surplus, .. } = examination;
    let failing = [&discovery.failing[..], dropped].concat();
    let notes = &mut input.remarks.notes;
    if !failing.is_empty() {
        notes.push(format!(
            "a test counts only if it always passes on a right solution, which is not so for {}",
            names(&failing)
        ));
    }
    if !surplus.is_empty() {
        notes.push(format!(
            "at most {} count, as far as they are quick, which leaves out {}",
            text::count(settings.most_tests, "test"),
            names(surplus)
        ));
    }
}

fn flag(examination: &Examination, input: &mut PartInput) {
    let part = input.part_name;
    if let Some(why) = examination.unfinished {
        input.hold(Concern::CloseCall, Risk::TooLow, format!("in {part}, {why}"));
    }
    if let Some(word) = &examination.may_read_code {
        let doubt = format!("in {part}, the tests use `{word}`, and may read the solution's code");
        input.hold(Concern::HardCoded, Risk::TooHigh, doubt);
    }
    if examination.has_unsteady_tests {
        let message = format!(
            "in {part}, {} passed on the reference and then failed on it, so it depends on chance, on other tests or on the solution's text, and does not count",
            text::shorten(&examination.dropped[0], 100)
        );
        input.remarks.flags.push(Flag::new(Concern::Varies, message));
    }
}
