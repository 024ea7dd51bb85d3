//! Programs that print the same answer whatever their input.

mod evidence;

use std::collections::HashSet;

pub use self::evidence::weak_passes;
use super::tried::{Tried, failures_in, tried};
use crate::basics::text;
use crate::compare;
use crate::config::Problem;
use crate::model::{Cause, Concern, Flag, ProblemRecord, Verdict};
use crate::settings::Group;

/// Names the cause, and flags the points that such a program earned. Where lines only have to
/// occur, it earns none, but for the `spared` cases.
pub fn name(record: &mut ProblemRecord, problem: &Problem, spared: Option<&HashSet<String>>) {
    evidence::take_back(record, problem, spared);
    let all = compared(record, problem, |_| true);
    if let Some(printed) = constant_answer(&all) {
        let lucky = all.iter().filter(|one| one.run.accepted()).count();
        if lucky > 0 {
            let message = format!(
                "it prints {printed} whatever the input, and so passes {} by luck",
                text::count(lucky, "case")
            );
            record.flags.push(Flag::new(Concern::HardCoded, message));
        }
        // Forgiving a slip would only pay for more luck.
        for group in problem.groups.iter().filter(|group| compares_output(group)) {
            failures_in(record, group).for_each(|(_, failure)| failure.if_forgiven.clear());
        }
    }
    // Visible cases are only held against each other, so that nothing is told of a hidden one.
    for visible in [true, false] {
        name_among(record, problem, |group| group.visible == visible);
    }
}

fn compares_output(group: &Group) -> bool {
    group.runs_the_program() && group.expect.stdout
}

fn compared<'t>(
    record: &'t ProblemRecord,
    problem: &'t Problem,
    is_among: impl Fn(&Group) -> bool,
) -> Vec<Tried<'t>> {
    let mut among = tried(problem, record);
    among.retain(|one| {
        let is_compared = one.group.expect_of(one.case).stdout && one.case.dialogue.is_none();
        compares_output(one.group) && is_among(one.group) && is_compared
    });
    among
}

fn name_among(record: &mut ProblemRecord, problem: &Problem, is_among: impl Fn(&Group) -> bool) {
    let Some(printed) = constant_answer(&compared(record, problem, &is_among)) else { return };
    for group in problem.groups.iter().filter(|group| compares_output(group) && is_among(group)) {
        for (verdict, failure) in failures_in(record, group) {
            if verdict == Verdict::WrongAnswer && !failure.answer.is_empty() {
                failure.cause = Cause::SameOutput;
                failure.message = format!("the program prints {}: {printed}", failure.cause);
            }
        }
    }
}

/// The start of the one answer that was given to cases with different goldens.
fn constant_answer(tried: &[Tried]) -> Option<String> {
    let mut failures = tried.iter().filter_map(|one| one.run.failure_for_staff());
    let first = failures.find(|failure| failure.cause == Cause::WrongAnswer)?;
    let gives_it = |one: &Tried| match one.run.failure_for_staff() {
        // A run that is accepted for a deduction keeps its output, but no hash of it.
        Some(failure) if one.run.accepted() => failure.output == first.output,
        Some(failure) => failure.answer == first.answer,
        None => compare::answer_hash(&one.case.golden) == first.answer,
    };
    let goldens_differ = tried.iter().any(|one| one.case.golden != tried[0].case.golden);
    // A checker's rejection keeps no hash of the answer.
    (!first.answer.is_empty() && goldens_differ && tried.iter().all(gives_it))
        .then(|| start_of(&first.output))
}

/// The first line of an output, of which only an excerpt may be kept, and how many more there are.
fn start_of(output: &str) -> String {
    let mut lines = output.trim().lines();
    let first = text::shorten(lines.next().unwrap_or_default(), 40);
    let is_cut = lines.clone().next_back().is_some_and(|last| last.starts_with('…'));
    match lines.count() {
        0 => format!("`{first}`"),
        _ if is_cut => format!("`{first}` and much more"),
        more => format!("`{first}` and {}", text::count(more, "more line")),
    }
}
