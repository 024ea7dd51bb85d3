//! Programs that have a long golden typed into their source.

use std::collections::HashSet;

use super::staff;
use super::texts::texts_of;
use super::tried::{Tried, tried};
use crate::config::{Assignment, Problem};
use crate::model::{Concern, Flag, ProblemRecord, Risk, Source};
use crate::parts::Rule;
use crate::settings::Language;
use crate::syntax;

/// A golden is long if it has this many words or numbers.
const LONG: usize = 30;
/// The length of the runs of words that are looked for.
const RUN: usize = 6;

/// It holds the score where nothing shows that the program computes such answers.
pub fn flag(
    assignment: &Assignment,
    problem: &Problem,
    record: &ProblemRecord,
    sources: &[Source],
    language: &Language,
) -> Option<Flag> {
    let size: usize = sources.iter().map(|source| source.text.len()).sum();
    let mut passed = tried(problem, record);
    passed.retain(|one| one.run.accepted() && one.case.golden.len() >= 2 * LONG);
    let could_be_typed = |one: &&Tried| one.case.golden.len() < 4 * size;
    passed.iter().find(could_be_typed)?;
    let in_code = |Source { path, text }: &Source| Source {
        path: path.clone(),
        text: syntax::without_remarks(language, text),
    };
    let typed = typed_among(passed.iter().filter(could_be_typed), sources);
    // Parsing costs more, so it is left for the few sources that have a golden anywhere.
    typed.first()?;
    let typed = typed_among(typed.into_iter(), &Vec::from_iter(sources.iter().map(in_code)));
    let found = *typed.first()?;
    // A check that counts line runs is the assignment's own answer to a table of ready answers.
    let is_priced = problem.checks.iter().any(|check| matches!(check.rule, Rule::LineRuns(_)));
    let is_in_the_reference = || {
        let texts = staff::reference_of(assignment, problem).map(|it| texts_of(&it));
        texts.is_some_and(|texts| !typed_among([found].into_iter(), &texts).is_empty())
    };
    // Prose, such as a menu, has to be typed in by every program.
    let is_in_doubt = typed.len() == passed.len()
        && is_mostly_numbers(&found.case.golden)
        && !is_priced
        && !is_in_the_reference();
    let message = format!("the expected output of {} is typed into the program", found.case.name);
    Some(Flag {
        risk: is_in_doubt.then_some(Risk::TooHigh),
        ..Flag::new(Concern::HardCoded, message)
    })
}

/// Those whose golden stands in the sources, nearly word for word.
fn typed_among<'t, 'r>(
    cases: impl Iterator<Item = &'t Tried<'r>>,
    sources: &[Source],
) -> Vec<&'t Tried<'r>> {
    let written: Vec<&str> = sources.iter().flat_map(|source| words(&source.text)).collect();
    let written: HashSet<&[&str]> = written.windows(RUN).collect();
    cases
        .filter(|one| is_written_out(&String::from_utf8_lossy(&one.case.golden), &written))
        .collect()
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

fn is_mostly_numbers(golden: &[u8]) -> bool {
    let golden = String::from_utf8_lossy(golden);
    let all = words(&golden);
    2 * all.iter().filter(|word| word.starts_with(|c: char| c.is_ascii_digit())).count() > all.len()
}

fn is_written_out(golden: &str, written: &HashSet<&[&str]>) -> bool {
    let lines: Vec<Vec<&str>> = golden.lines().map(words).collect();
    let whole = lines.concat();
    // Long lines may stand in the source in another order.
    let pieces: HashSet<&[&str]> = if lines.iter().all(|line| line.len() >= RUN) {
        lines.iter().flat_map(|line| line.windows(RUN)).collect()
    } else {
        whole.windows(RUN).collect()
    };
    let found = pieces.iter().filter(|piece| written.contains(**piece)).count();
    whole.len() >= LONG && pieces.len() > RUN && found * 10 >= pieces.len() * 8
}
