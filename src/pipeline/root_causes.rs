//! Well-known mistakes that lie behind a crash or a hang, where the run alone does not show them.

use regex::regex;

use super::tried::{NO_SUCH_FILE, failures_in};
use crate::config::Problem;
use crate::files::base_name;
use crate::model::{CaseRun, Cause, Failure, ProblemRecord, Source, Verdict};
use crate::settings::{Group, Language, Rules};
use crate::syntax;
use crate::toolchain::{Sources, warns_of_missing_return};

/// How many of the work's functions are kept as clues.
const MOST_FUNCTIONS: usize = 100;

/// Gives failures their true cause. Its notes draw on the source and the config alone, so they hold
/// for hidden cases too.
pub fn name(record: &mut ProblemRecord, problem: &Problem, sources: &[Source], whole: &Sources) {
    let language = &*whole.language;
    name_a_missing_start(record, problem, sources, whole);
    note_subjects(record, problem, sources, language);
    if language.rules == Some(Rules::Cpp) && warns_of_missing_return(&record.compiler_warnings) {
        let may_follow = |_: &Group, failure: &Failure| {
            matches!(failure.cause, Cause::TooSlow | Cause::TooMuchOutput | Cause::Ended(_))
                || failure.cause == Cause::RightThenCrashes
        };
        let advice = "a function can end without returning its value, as the compiler warns. In C++ \
                      that can crash or hang the program: add the `return`, or make it `void`";
        blame(record, problem, may_follow, Cause::MissingReturn, advice.to_owned());
    }
    if record.runs().any(|run| run.verdict == Verdict::RuntimeError) {
        name_a_second_reader(record, problem, sources, language);
        name_a_missing_file(record, problem);
    }
}

/// A script whose `main` nothing calls, or a compiled program that has none.
fn name_a_missing_start(
    record: &mut ProblemRecord,
    problem: &Problem,
    sources: &[Source],
    whole: &Sources,
) {
    let has_failed = record.runs().any(CaseRun::lost_points) || !record.compiler_output.is_empty();
    let is_run = problem.groups.iter().any(Group::runs_the_program);
    if !has_failed || !is_run || whole.plan.is_by_commands() || !whole.provided().is_empty() {
        return;
    }
    let language = &whole.language;
    if syntax::is_script(language) {
        let linked = whole.project.as_ref().and_then(|tree| tree.linked.first());
        let started = sources.iter().find(|it| it.path == *linked.unwrap_or(whole.started()));
        let Some(name) = started.and_then(|it| syntax::uncalled_start(language, &it.text)) else {
            return;
        };
        let is_silent = |_: &Group, failure: &Failure| {
            matches!(failure.cause, Cause::NoOutput | Cause::MissingFile(_))
                || matches!(failure.cause, Cause::MissingText | Cause::EndsTooSoon)
                    && failure.output.trim().is_empty()
        };
        let remedy = if name == "main" { "call main()" } else { "read the input and call it" };
        let advice = format!(
            "defining a function does not run it: {remedy} at the end of the file, outside any \
             function"
        );
        blame(record, problem, is_silent, Cause::NeverCalled(name), advice);
    } else if !sources.iter().any(|it| syntax::is_program(language, &it.text)) {
        let advice =
            "a program starts in `main`: see that there is one, spelt and declared as usual";
        let cannot_start = |_: &Group, failure: &Failure| {
            matches!(failure.cause, Cause::Ended(_)) && failure.stderr.contains("main")
        };
        blame(record, problem, cannot_start, Cause::NoMain, advice.to_owned());
        if regex!(r"undefined reference to .main.$|CS5001|E0601|function main is undeclared")
            .is_match(&record.reason)
        {
            record.reason = format!("{}: {}", Cause::NoMain, record.reason);
        }
    }
}

fn note_subjects(
    record: &mut ProblemRecord,
    problem: &Problem,
    sources: &[Source],
    language: &Language,
) {
    let mut has_tests = false;
    for group in problem.groups.iter().filter(|group| !group.runs_the_program()) {
        let name = &group.part.name;
        if record.runs_of(name).iter().any(CaseRun::lost_points) {
            let function = group.drivers().and_then(|drivers| drivers.function.as_ref());
            record.clues.subjects.insert(name.clone(), function.unwrap_or(name).clone());
            has_tests |= group.suite().is_some();
        }
    }
    if has_tests {
        let all = sources.iter().flat_map(|source| syntax::function_names(language, &source.text));
        record.clues.functions = all.take(MOST_FUNCTIONS).collect();
    }
}

fn name_a_second_reader(
    record: &mut ProblemRecord,
    problem: &Problem,
    sources: &[Source],
    language: &Language,
) {
    let found = sources.iter().find_map(|source| {
        Some((base_name(&source.path), syntax::second_reader_of_input(language, &source.text)?))
    });
    let Some((file, reader)) = found else { return };
    let advice = format!(
        "line {} of {file} makes a second {} on standard input. The first one reads ahead, so the \
         second finds nothing left: make one, and use it everywhere",
        reader.line, reader.class
    );
    blame(record, problem, finds_nothing, Cause::ReadsInputTwice, advice);
}

fn finds_nothing(_: &Group, failure: &Failure) -> bool {
    let Cause::Exception(kind) = &failure.cause else {
        return failure.cause == Cause::ReadsPastInput;
    };
    kind == "NullPointerException"
        || kind == "NumberFormatException" && failure.message.contains("null")
}

/// Whether it crashed for want of a file, in a group that gives only standard input.
fn opens_a_file(group: &Group, failure: &Failure) -> bool {
    matches!(failure.cause, Cause::Exception(_) | Cause::Ended(_))
        && NO_SUCH_FILE.iter().any(|phrase| failure.stderr.contains(phrase))
        && group
            .cases
            .iter()
            .all(|it| it.input.size() > 0 && it.args.is_empty() && it.files.is_empty())
}

fn name_a_missing_file(record: &mut ProblemRecord, problem: &Problem) {
    let also = match &problem.running.input_file {
        Some(name) => format!("and in the file {name}"),
        None => "not in a file".to_owned(),
    };
    let advice = format!(
        "the program opens a file that is not there. Its input comes on standard input, {also}"
    );
    blame(record, problem, opens_a_file, Cause::OpensMissingFile, advice);
}

/// If any failure of a program fits, it gets the cause and the student the advice.
fn blame(
    record: &mut ProblemRecord,
    problem: &Problem,
    fits: impl Fn(&Group, &Failure) -> bool,
    cause: Cause,
    advice: String,
) {
    let (mut has_any, mut has_open) = (false, false);
    for group in problem.groups.iter().filter(|group| group.runs_the_program()) {
        let is_open = record.open.parts.contains(&group.part.name);
        for (_, failure) in failures_in(record, group).filter(|(_, failure)| fits(group, failure)) {
            failure.message = if failure.cause == Cause::NoOutput {
                cause.to_string()
            } else {
                format!("{cause}: {}", failure.message)
            };
            failure.cause = cause.clone();
            has_any = true;
            has_open |= is_open;
        }
    }
    record.open.notes.extend(has_open.then(|| advice.clone()));
    record.notes.extend(has_any.then_some(advice));
}
