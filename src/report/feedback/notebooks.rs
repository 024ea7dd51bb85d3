//! A problem's notebooks, with the results that belong beside each cell.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::part::{Badge, PartFeedback};
use crate::files::stem_and_extension;
use crate::model::{Basis, NotebookRecord, ScoredProblem, Verdict};
use crate::report::audience::Audience;
use crate::report::notebook::{CellResult, Reading};
use crate::syntax::notebook;

/// A test's or a marked check's result, with the name that a cell would know it by.
type Named<'p> = (&'p str, CellResult);

/// Those that were graded, and any other that has a comment.
pub(super) fn all(problem: &ScoredProblem, audience: Audience) -> Vec<Reading> {
    let record = &problem.record;
    let graded = record.sources.iter().map(|source| &source.path);
    let commented = problem.comments.iter().filter(|it| it.is_current(record)).map(|it| &it.file);
    let paths = IndexSet::<&String>::from_iter(graded.chain(commented));
    let notebooks = paths.into_iter().filter(|path| notebook::is_one(path));
    notebooks.map(|path| reading(problem, path, audience)).collect()
}

/// One of them, or any other notebook that was handed in.
pub fn reading(problem: &ScoredProblem, path: &str, audience: Audience) -> Reading {
    let record = &problem.record;
    let source = record.sources.iter().find(|source| source.path == path);
    let file = record.files.iter().find(|file| file.path == path);
    Reading {
        path: path.to_owned(),
        graded_script: source.map(|source| source.text.clone()),
        original: file.and_then(|file| file.bytes.clone()),
        runs: record.notebooks.get(path).map(|it| it.runs.clone()).unwrap_or_default(),
        results: results_by_cell(problem, path, audience),
    }
}

/// By a cell's number, for the notebook at `path`.
fn results_by_cell(
    problem: &ScoredProblem,
    path: &str,
    audience: Audience,
) -> BTreeMap<usize, Vec<CellResult>> {
    let mut by_cell: BTreeMap<usize, Vec<CellResult>> = BTreeMap::new();
    let Some(NotebookRecord { runs, tests }) = problem.record.notebooks.get(path) else {
        return by_cell;
    };
    for (cell, run) in runs.iter().filter(|(_, run)| !run.trouble.is_empty()) {
        let message = format!("in our run this cell {}", run.trouble);
        let failure = CellResult { badge: Badge::Fail.word(), name: String::new(), message };
        by_cell.entry(*cell).or_default().push(failure);
    }
    let own_prefix = format!("{}.", stem_and_extension(path).0);
    for (name, result) in named_results(problem, audience) {
        // Where a suite has several notebooks, each test's name starts with that of its own.
        let name = name.strip_prefix(&own_prefix).unwrap_or(name);
        // A cell that is copied shows its result once.
        let holder_of =
            |test: &str| tests.iter().find(|(_, held)| held.iter().any(|own| own == test));
        let holder = holder_of(name).or_else(|| holder_of(question_of(name)?));
        if let Some((cell, _)) = holder {
            by_cell.entry(*cell).or_default().push(result);
        }
    }
    by_cell
}

/// otter's cases are numbered within their question, as `q1-2` is.
fn question_of(case: &str) -> Option<&str> {
    let (question, number) = case.rsplit_once('-')?;
    number.parse::<usize>().is_ok().then_some(question)
}

fn named_results<'p>(problem: &'p ScoredProblem, audience: Audience) -> Vec<Named<'p>> {
    let mut all = Vec::new();
    for part in problem.parts.iter().filter(|_| problem.has_results()) {
        let feedback = PartFeedback::new(problem, part, audience);
        // A marker has the mark at hand, and changes it while the notebook is open.
        if matches!(part.rubric.basis, Basis::Mark) && audience != Audience::Staff {
            let message = format!("{}  {}", feedback.score, feedback.summary);
            let name = feedback.name.clone();
            all.push((part.name(), CellResult { badge: feedback.badge.word(), name, message }));
        }
        for (case, shown) in part.cases.iter().zip(feedback.cases) {
            let badge = match shown.verdict {
                Verdict::Skipped => Badge::Skip,
                Verdict::Accepted if case.run.lost_points() => Badge::Part,
                Verdict::Accepted => Badge::Pass,
                _ => Badge::Fail,
            };
            let message = if badge == Badge::Pass { String::new() } else { shown.message };
            let name = case.rubric.name.split_once('/').map_or("", |(_, within)| within);
            all.push((name, CellResult { badge: badge.word(), name: shown.name, message }));
        }
    }
    all
}
