//! What a person should look at in one student's work, whatever it scored.

use std::collections::HashSet;

use crate::config::Problem;
use crate::intake::Submission;
use crate::model::{CaseRun, Concern, Flag, Source, Status, Unused, Verdict, Work};
use crate::settings::Language;
use crate::text;
use crate::units::Millis;

/// A golden is long if it has this many words or numbers.
const LONG: usize = 30;
/// The length of the runs of words that are looked for.
const RUN: usize = 6;

pub fn work(work: &mut Work, problem: &Problem, sources: &[Source], language: &Language) {
    work.flags.extend(close_on_time(work, problem, language));
    work.flags.extend(hard_coded(work, problem, sources));
    name_a_constant_answer(work, problem);
    let was_refused = |run: &&CaseRun| {
        run.failure.as_ref().is_some_and(|failure| failure.stderr.contains("Permission denied"))
    };
    let refused = work
        .cases
        .iter()
        .find(was_refused)
        .map(|run| format!("the sandbox refused the program a file on {}", run.name));
    work.flags.extend(refused.map(|message| Flag::new(Concern::Files, message)));
}

pub fn files(problems: &mut [Work], submission: &Submission, unused: &[Unused]) {
    let doubtful = match problems.iter().any(|work| work.status == Status::Missing) {
        true => unused,
        false => &submission.damaged,
    };
    let work = problems
        .iter_mut()
        .filter(|work| work.status != Status::Ungraded)
        .min_by_key(|work| work.status != Status::Missing);
    if let Some(work) = work {
        work.flags.extend(
            doubtful.iter().take(3).map(|file| Flag::new(Concern::Files, file.to_string())),
        );
    }
}

/// A run that finished with little of its time to spare.
fn close_on_time(work: &Work, problem: &Problem, language: &Language) -> Option<Flag> {
    let near = problem.cases().zip(&work.cases).filter_map(|((group, _), run)| {
        let limit = language.time_limit(group.limits.time);
        (run.verdict != Verdict::TimeLimit && run.cpu_ms * 10 >= limit.0 * 8)
            .then_some((run, limit))
    });
    let (run, limit) = near.max_by_key(|(run, _)| run.cpu_ms)?;
    let message = format!(
        "{} took {} of its {limit}; another machine might time it out",
        run.name,
        Millis(run.cpu_ms)
    );
    Some(Flag::new(Concern::CloseCall, message))
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// Most of a long golden stands in the source, word for word.
fn hard_coded(work: &Work, problem: &Problem, sources: &[Source]) -> Option<Flag> {
    let passed = problem.cases().zip(&work.cases).filter(|(_, run)| run.accepted());
    let size: usize = sources.iter().map(|source| source.text.len()).sum();
    let mut long = passed
        .map(|((_, case), _)| case)
        .filter(|case| (2 * LONG..4 * size).contains(&case.golden.len()))
        .peekable();
    long.peek()?;
    let written: Vec<&str> = sources.iter().flat_map(|source| words(&source.text)).collect();
    let runs: HashSet<&[&str]> = written.windows(RUN).collect();
    let case = long.find(|case| {
        let golden = String::from_utf8_lossy(&case.golden);
        let lines: Vec<Vec<&str>> = golden.lines().map(words).collect();
        let whole = lines.concat();
        // Long lines may stand in the source in another order.
        let pieces: Vec<&[&str]> = match lines.iter().all(|line| line.len() >= RUN) {
            true => lines.iter().flat_map(|line| line.windows(RUN)).collect(),
            false => whole.windows(RUN).collect(),
        };
        let distinct: HashSet<&[&str]> = pieces.into_iter().collect();
        whole.len() >= LONG
            && distinct.len() > RUN
            && distinct.intersection(&runs).count() * 10 >= distinct.len() * 8
    })?;
    Some(Flag::new(
        Concern::HardCoded,
        format!("the golden of {} is written out in the source", case.name),
    ))
}

/// Visible cases are only held against each other, so that nothing is told of a hidden one.
fn name_a_constant_answer(work: &mut Work, problem: &Problem) {
    for visible in [true, false] {
        let is_among =
            |group: &crate::settings::Group| group.visible == visible && group.through.is_none();
        let among = || {
            problem
                .cases()
                .zip(&work.cases)
                .filter(|((group, _), run)| is_among(group) && run.verdict != Verdict::Skipped)
        };
        let Some(first) =
            among().find_map(|(_, run)| run.failure.as_ref().filter(|f| f.cause == "wrong answer"))
        else {
            continue;
        };
        let gives_it =
            |((_, case), run): ((_, &crate::settings::Case), &CaseRun)| match &run.failure {
                Some(failure) => failure.answer == first.answer,
                None => crate::compare::answer_hash(&case.golden) == first.answer,
            };
        let goldens: HashSet<&[u8]> = among().map(|((_, case), _)| &*case.golden).collect();
        if goldens.len() < 2 || !among().all(gives_it) {
            continue;
        }
        let cause = "the same output whatever the input";
        let printed = text::shorten(first.output.trim().lines().next().unwrap_or_default(), 40);
        let runs = problem
            .cases()
            .zip(&mut work.cases)
            .filter(|((group, _), run)| is_among(group) && run.verdict == Verdict::WrongAnswer);
        for failure in runs.filter_map(|(_, run)| run.failure.as_mut()) {
            (failure.cause, failure.message) =
                (cause.to_owned(), format!("the program prints {cause}: `{printed}`"));
        }
    }
}
