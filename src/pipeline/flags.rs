//! What a person should look at in one student's work, whatever it scored.

use std::collections::HashSet;

use super::tried::{NO_SUCH_FILE, Tried, tried};
use crate::basics::{Millis, text};
use crate::config::{Assignment, Problem};
use crate::files::{base_name, stem_and_extension};
use crate::intake::{Guesses, Typing};
use crate::model::{
    CaseRun, Concern, Failure, Flag, ProblemRecord, ProblemStatus, Risk, Source, StudentRecord,
    Unused, Verdict,
};
use crate::settings::{Language, Pattern};
use crate::syntax;
use crate::toolchain::{Sources, missing_program};

/// How many of a student's unused files are flagged.
const MOST_FILES: usize = 3;
/// How many failures are searched for the names of files.
const MOST_ERRORS: usize = 10;

pub fn on_work(work: &mut ProblemRecord, problem: &Problem, texts: &[Source], language: &Language) {
    let mut tried = tried(problem, work);
    // The student's tests run on the staff's code, so they say nothing of the student's own.
    tried.retain(|one| one.group.student_tests().is_none());
    let flags = [
        close_on_time(&tried, language),
        lacked_a_file(&tried),
        started_on_a_guess(&tried, &texts[0], language),
    ];
    work.flags.extend(flags.into_iter().flatten());
}

/// Files that could not be used, where they may have held the work.
pub fn on_files(
    record: &mut StudentRecord,
    assignment: &Assignment,
    may_hold_work: &[Unused],
    ignored: &HashSet<String>,
) {
    let is_missing = |work: &ProblemRecord| work.status == ProblemStatus::Missing;
    let mut doubtful: Vec<&Unused> = may_hold_work.iter().take(MOST_FILES).collect();
    // A project's own flag names the files that it lacks.
    if record.problems.values().any(|work| is_missing(work) && work.flags.is_empty()) {
        let others = record.unused.iter().filter(|file| !may_hold_work.contains(file));
        let others = others.filter(|file| !ignored.contains(&file.path));
        doubtful.extend(others.take(MOST_FILES - doubtful.len()));
    }
    let flag_on = |file: &&Unused| Flag {
        risk: may_hold_work.contains(file).then_some(Risk::TooLow),
        ..Flag::new(Concern::Files, file.to_string())
    };
    let works = record.problems.values_mut().zip(assignment.selected());
    let scored = works.filter(|(work, _)| work.status != ProblemStatus::Ungraded);
    let worst =
        scored.min_by_key(|(work, problem)| (!is_missing(work), !has_failed(work, problem)));
    if let Some((work, _)) = worst {
        work.flags.extend(doubtful.iter().map(flag_on));
    }
}

/// Without their folders, files no longer find each other, and one of two namesakes is lost.
pub fn on_lost_folders(work: &mut ProblemRecord, problem: &Problem) {
    if has_failed(work, problem) || work.status != ProblemStatus::Graded {
        let doubt = "the download has lost any folders that these files were in; tick \"Download \
                     submissions in folders\" in Moodle, and download again";
        work.flags.insert(0, Flag::new(Concern::Files, doubt).holding(Risk::TooLow));
    }
}

fn has_failed(work: &ProblemRecord, problem: &Problem) -> bool {
    work.status == ProblemStatus::CompileError || problem.failed_runs(work).next().is_some()
}

/// The guesses about a program's files. What was mended is only in doubt if the program fails.
pub fn on_guesses(
    work: &mut ProblemRecord,
    problem: &Problem,
    guesses: &Guesses,
    sources: &Sources,
    unused: &[Unused],
) {
    let Guesses { mended, warnings, .. } = guesses;
    work.flags.extend(warnings.iter().map(|warning| Flag::new(Concern::Files, warning)));
    let failures = || problem.failed_runs(work).filter_map(CaseRun::failure_for_staff);
    if work.status != ProblemStatus::CompileError && failures().next().is_none() {
        return;
    }
    let mut errors = work.compiler_output.clone();
    errors.extend(failures().take(MOST_ERRORS).flat_map(|failure| ["\n", &failure.stderr]));
    let doubts = mended.iter().map(|note| format!("it fails, perhaps by a guess: {note}"));
    work.flags.extend(doubts.map(|doubt| Flag::new(Concern::Files, doubt)));
    work.flags.extend(guesses.typing.and_then(|typing| typed_and_fails(work, typing)));
    let lacked = file_behind(&errors, sources, unused);
    work.flags.extend(lacked.map(|doubt| Flag::new(Concern::Files, doubt).holding(Risk::TooLow)));
}

/// An editor may change quotes and indentation. A case that passes shows that all is well.
fn typed_and_fails(work: &ProblemRecord, typing: Typing) -> Option<Flag> {
    let doubt = if work.status == ProblemStatus::CompileError {
        "the text that was typed in does not build; the editor may have changed it"
    } else if typing == Typing::Guessed && !work.runs().any(CaseRun::accepted) {
        "the text that was typed in passes nothing; it may be in another language, or no program"
    } else {
        return None;
    };
    Some(Flag::new(Concern::Files, doubt).holding(Risk::TooLow))
}

fn lacks_a_dependency(sources: &Sources, errors: &str) -> bool {
    let mut tools = sources.settings().into_iter().flat_map(|project| &project.tools);
    tools.any(|tool| Pattern::finds(&tool.lacks_dependency, errors))
}

/// To follow the error of a reference that does not build, or that fails.
pub fn advice_on_dependencies(reference: &Sources, complaint: &str) -> &'static str {
    let is_unfetched = reference.python_requirements().is_some_and(|it| it.fetched.is_none());
    let lacks_a_package = Pattern::finds(&reference.language.missing_package, complaint);
    if lacks_a_dependency(reference, complaint) || is_unfetched && lacks_a_package {
        "; it needs dependencies, so run `judge fetch`"
    } else {
        ""
    }
}

/// A dependency that staff have not fetched may be one that the student was free to use.
pub fn on_dependencies(work: &mut ProblemRecord, sources: &Sources) {
    let failures = work.runs().filter_map(CaseRun::failure_for_staff).take(MOST_ERRORS);
    let mut said: Vec<&String> =
        failures.flat_map(|failure| [&failure.stderr, &failure.output]).collect();
    said.push(&work.compiler_output);
    if let Some(program) =
        missing_program(&work.compiler_output).filter(|_| sources.project.is_some())
    {
        let message = format!("its build calls `{program}`, which the sandbox lacks");
        work.flags.push(Flag::new(Concern::MissingPackage, message).holding(Risk::TooLow));
    } else if said.iter().any(|errors| lacks_a_dependency(sources, errors)) {
        let message = "it fails for want of a dependency that `judge fetch` has not stored; if that is allowed, add it to the reference";
        work.flags.push(Flag::new(Concern::MissingPackage, message).holding(Risk::TooLow));
    }
}

/// A file that errors name, and that the program was not given, or not under that spelling.
fn file_behind(errors: &str, sources: &Sources, unused: &[Unused]) -> Option<String> {
    let in_lower_case = errors.to_lowercase();
    let is_named = |path: &&str| {
        let name = base_name(path).to_lowercase();
        let as_module = format!("'{}'", stem_and_extension(&name).0);
        name.contains('.')
            && (text::mentions(&in_lower_case, &name) || in_lower_case.contains(&as_module))
    };
    let given = || sources.files.iter().map(|file| &*file.path);
    let is_given = |path: &str| given().any(|own| base_name(own) == base_name(path));
    // A build tool names what it is about to make.
    let is_made = |path: &&str| {
        sources.plan.is_by_commands()
            && matches!(stem_and_extension(path).1, "o" | "class" | "d" | "a")
    };
    let mut named =
        unused.iter().map(|file| &*file.path).filter(is_named).filter(|path| !is_made(path));
    if let Some(path) = named.find(|path| !is_given(path)) {
        return Some(format!("the program's errors name {path}, which it was not given"));
    }
    // A source may have been renamed for its compiler, so only data is looked at.
    let main_extension = sources.files[0].extension();
    let mut data = given().filter(|path| stem_and_extension(path).1 != main_extension);
    let is_misspelt = |name: &str| {
        in_lower_case.matches(&name.to_lowercase()).count() > errors.matches(name).count()
    };
    let path = data.find(|path| is_named(path) && is_misspelt(base_name(path)))?;
    Some(format!("the program's errors name {path} in another case, which Linux does not match"))
}

/// A run that finished with little of its time to spare.
fn close_on_time(tried: &[Tried], language: &Language) -> Option<Flag> {
    let limit = |one: &Tried| language.time_limit(one.group.limits_of(one.case).time);
    let is_close = |one: &&Tried| {
        one.run.verdict != Verdict::TimeLimit && one.run.cpu_ms * 10 >= limit(one).0 * 8
    };
    let slowest = tried.iter().filter(is_close).max_by_key(|one| one.run.cpu_ms)?;
    let (case, took, limit) = (&slowest.run.name, Millis(slowest.run.cpu_ms), limit(slowest));
    let message = format!("{case} took {took} of its {limit}; another machine might time it out");
    Some(Flag::new(Concern::CloseCall, message))
}

fn started_on_a_guess(tried: &[Tried], main: &Source, language: &Language) -> Option<Flag> {
    let failed = tried.iter().find(|one| !one.run.accepted())?;
    let (stem, is_driven) = (stem_and_extension(&main.path).0, failed.group.drivers().is_some());
    let guess = syntax::guess_to_start(language, &main.text, stem, is_driven)?;
    // A case that passes shows that the guess was right.
    let risk = (!tried.iter().any(|one| one.run.accepted())).then_some(Risk::TooLow);
    Some(Flag {
        risk,
        ..Flag::new(Concern::Files, format!("it fails, perhaps by a guess: {guess}"))
    })
}

/// A program runs in its main file's folder, without hidden or empty folders, so a file that it
/// cannot open may have been there for the student.
fn lacked_a_file(tried: &[Tried]) -> Option<Flag> {
    // A case about errors may be meant to find no file.
    let is_about_errors = |one: &Tried| {
        let expect = one.group.expect_of(one.case);
        expect.stderr || expect.exit
    };
    let tried = Vec::from_iter(tried.iter().filter(|one| !is_about_errors(one)));
    let first_saying = |phrases: &[&str]| {
        let says = |failure: &Failure| phrases.iter().any(|phrase| failure.stderr.contains(phrase));
        let found = tried.iter().find(|one| one.run.failure_for_staff().is_some_and(says))?;
        Some(&found.run.name)
    };
    if let Some(case) = first_saying(&["Permission denied", "Disk quota exceeded"]) {
        let message = format!("the sandbox refused the program a file on {case}");
        return Some(Flag::new(Concern::Files, message).holding(Risk::TooLow));
    }
    let case = first_saying(NO_SUCH_FILE).or(first_saying(&["Cannot find module '."]))?;
    Some(Flag::new(Concern::Files, format!("the program did not find a file on {case}")))
}
