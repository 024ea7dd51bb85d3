//! Holds the cases that only look for lines against each other, to find what tells them apart.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::problem::Problem;
use crate::basics::expected_text::{self, Asked, LongerLines};
use crate::basics::{ExpectedText, Turn, fingerprint};
use crate::files::hashes_by_path;
use crate::settings::{Answer, Answers, Case, Group, Mode};

/// How many other answers are counted in each output, so that the work grows only with the cases.
const MOST_RIVALS: usize = 8;

/// Tells each group and dialogue what the problem's other cases expect.
pub fn note(problem: &mut Problem) {
    let searched = Vec::from_iter(problem.cases().filter_map(Searched::of));
    if searched.is_empty() {
        return;
    }
    let longer = Arc::new(LongerLines::among(&Vec::from_iter(searched.iter().flat_map(asked))));
    let answers = Arc::new(answers(&searched, &longer));
    for group in &mut problem.groups {
        group.comparison.longer_lines = longer.clone();
        group.answers = answers.clone();
        let dialogues = group.cases.iter_mut().filter_map(|case| case.dialogue.as_mut());
        for turn in dialogues.flat_map(|dialogue| &mut dialogue.0[1..]) {
            turn.longer_lines = longer.of(texts(turn));
        }
    }
}

/// A case of `contains`, or a dialogue.
struct Searched<'p> {
    case: &'p Case,
    /// Of all its goldens, or all its turns.
    lines: Vec<&'p str>,
}

impl<'p> Searched<'p> {
    fn of((group, case): (&'p Group, &'p Case)) -> Option<Searched<'p>> {
        let comparison = group.comparison_of(case);
        let lines = match &case.dialogue {
            _ if case.waiver.is_some() || !group.has_goldens() => return None,
            Some(dialogue) => dialogue.0.iter().flat_map(texts).collect(),
            None if comparison.mode == Mode::Contains && comparison.checkers.is_empty() => {
                let others = &case.other_goldens;
                let files = others.files.iter().flat_map(|(_, golden)| golden);
                let others = others.stderr.iter().chain(files).map(|golden| &golden.bytes);
                let goldens = [&case.golden].into_iter().chain(others);
                let lines = goldens.flat_map(|bytes| str::from_utf8(bytes)).flat_map(str::lines);
                lines.map(str::trim_end).filter(|line| !line.is_empty()).collect()
            }
            None => return None,
        };
        Some(Searched { case, lines })
    }

    /// A hash of what the program has been given after so many turns.
    fn input(&self, turns: usize) -> String {
        let Case { input, args, files, dialogue, .. } = self.case;
        let turns = dialogue.iter().flat_map(|dialogue| &dialogue.0).take(turns);
        let typed = Vec::from_iter(turns.map(|turn| &turn.reply));
        let commands = self.case.commands();
        fingerprint(&(input.hash().as_bytes(), args, hashes_by_path(files), typed, commands))
    }
}

fn texts(turn: &Turn) -> impl Iterator<Item = &str> {
    let texts = turn.expected.iter().filter(|it| matches!(it, ExpectedText::Text(_)));
    texts.map(ExpectedText::as_written)
}

/// What a dialogue expects before anything is typed is a prompt, and no answer.
fn asked<'p>(searched: &Searched<'p>) -> Vec<Asked<'p>> {
    let Some(dialogue) = &searched.case.dialogue else {
        return vec![Asked { input: searched.input(0), lines: searched.lines.clone() }];
    };
    let turns = dialogue.0.iter().enumerate().skip(1);
    turns
        .map(|(at, turn)| Asked { input: searched.input(at), lines: texts(turn).collect() })
        .collect()
}

/// By the name of each case.
fn answers(all: &[Searched], longer: &LongerLines) -> HashMap<String, Answers> {
    let of_each = all.iter().map(|one| HashSet::<&str>::from_iter(one.lines.iter().copied()));
    let shared = of_each.reduce(|one, other| &one & &other).unwrap_or_default();
    // Each different answer, with the inputs on which it is right.
    let mut inputs: IndexMap<Vec<&str>, BTreeSet<String>> = IndexMap::new();
    let mut ids = Vec::new();
    for one in all {
        let lines = one.lines.iter().copied().filter(|line| !shared.contains(line)).collect();
        let entry = inputs.entry(lines);
        ids.push(entry.index());
        entry.or_default().insert(one.input(usize::MAX));
    }
    let answers = Vec::from_iter(inputs.keys().enumerate().map(|(id, lines)| {
        let lines = lines.iter().map(|line| ExpectedText::Text((*line).to_owned())).collect();
        Arc::new(Answer { id, lines })
    }));
    let mut by_case = HashMap::new();
    for (one, id) in all.iter().zip(ids) {
        let (input, golden) = (one.input(usize::MAX), one.lines.join("\n"));
        let is_wrong_here = |other: &&Arc<Answer>| {
            !inputs[other.id].contains(&input)
                && expected_text::find_in_order(&other.lines, &golden, longer).is_err()
        };
        let others = answers[id + 1..].iter().chain(&answers[..id]).take(MOST_RIVALS);
        let own = Some(answers[id].clone()).filter(|own| !own.lines.is_empty());
        let rivals = others.filter(is_wrong_here).cloned().collect();
        by_case.insert(one.case.name.clone(), Answers { own, rivals });
    }
    by_case
}
