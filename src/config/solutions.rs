//! Known solutions, filed by the verdict that they should get.

use std::path::{Path, PathBuf};

use globset::GlobMatcher;

use crate::basics::{Points, text};
use crate::files::{files_in, is_hidden_or_litter};
use crate::model::Verdict::{
    self, Accepted as Ac, RuntimeError as Rte, TimeLimit as Tle, WrongAnswer as Wa,
};

pub const ANY: [Verdict; 4] = [Ac, Wa, Tle, Rte];

#[derive(Debug)]
pub struct Solution {
    pub path: PathBuf,
    /// `category/file`.
    pub name: String,
    pub language: Option<String>,
    /// In a folder, the main file, or the class that it is named after.
    pub entry: Option<String>,
    pub expectations: Vec<Expectation>,
    /// Its slowest case has to fit in the time limit.
    pub bounds_time: bool,
}

#[derive(Clone, Debug)]
pub struct Expectation {
    /// The cases or groups that this is about, if not all.
    pub scope: Option<GlobMatcher>,
    pub permitted: Vec<Verdict>,
    /// One of these has to occur.
    pub required: Vec<Verdict>,
    /// Only the first failure is held to `permitted`, as the legacy format's own tool has it.
    pub by_first_failure: bool,
    pub score: Option<(Points, Points)>,
    /// More than nothing, and less than everything.
    pub partial: bool,
    /// No case that it passes may earn only a part of its points.
    pub full: bool,
    /// A compile error is as expected. With nothing `required`, it is all that is.
    pub may_not_build: bool,
    /// The format does not define its folder, so any rule that is stated comes first.
    pub is_by_alias: bool,
    /// Has to stand in some message of the checker's.
    pub message: Option<String>,
}

impl Expectation {
    pub fn new(permitted: &[Verdict], required: &[Verdict]) -> Expectation {
        let (permitted, required) = (permitted.to_vec(), required.to_vec());
        Expectation {
            scope: None,
            permitted,
            required,
            by_first_failure: false,
            score: None,
            partial: false,
            full: false,
            may_not_build: false,
            is_by_alias: false,
            message: None,
        }
    }

    /// `strict` is the newer package format, in which a slow solution may not also be wrong.
    fn of_category(category: &str, strict: bool) -> Option<Expectation> {
        Some(match category {
            "accepted" => Expectation { full: true, ..Expectation::new(&[Ac], &[Ac]) },
            "wrong_answer" => Expectation::new(&[Ac, Wa], &[Wa]),
            "time_limit_exceeded" => {
                Expectation::new(if strict { &[Ac, Tle] } else { &[Ac, Wa, Tle] }, &[Tle])
            }
            "run_time_error" => Expectation::new(if strict { &[Ac, Rte] } else { &ANY }, &[Rte]),
            "rejected" => Expectation::new(&ANY, &[Wa, Tle, Rte]),
            "brute_force" => Expectation::new(&[Ac, Tle, Rte], &[Tle, Rte]),
            "partially_accepted" => Expectation { partial: true, ..Expectation::new(&ANY, &ANY) },
            "compiler_error" => Expectation { may_not_build: true, ..Expectation::new(&ANY, &[]) },
            _ => return None,
        })
    }

    fn of_folder(name: &str, strict: bool) -> Option<Expectation> {
        let category = category(name)?;
        let expected = Expectation::of_category(category, strict)?;
        Some(Expectation { is_by_alias: category != name, ..expected })
    }

    /// What DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT` lists.
    fn of_results(listed: &str) -> Option<Expectation> {
        let verdicts: Vec<Verdict> = listed.split(',').filter_map(verdict).collect();
        let may_not_build = listed.split(',').any(|word| category(word) == Some("compiler_error"));
        let permitted = [&verdicts[..], &[Ac]].concat();
        (may_not_build || !verdicts.is_empty()).then(|| Expectation {
            by_first_failure: true,
            full: verdicts == [Ac],
            may_not_build,
            ..Expectation::new(&permitted, &verdicts)
        })
    }

    /// The tags in a solution's comments outrank its folder.
    fn of_solution(path: &Path, folder: &str, strict: bool) -> Option<Expectation> {
        let files = files_in(path).unwrap_or_default();
        let sources: Vec<String> = files.iter().map(|file| file.text()).collect();
        let after = |tag: &'static str| {
            let lines = sources.iter().flat_map(|source| source.lines());
            lines.filter_map(move |line| Some(line.split_once(tag)?.1))
        };
        // DOMjudge takes verdicts under either tag.
        let tagged = after(RESULTS_TAG).chain(after(SCORE_TAG)).find_map(Expectation::of_results);
        let expected = tagged.or_else(|| Expectation::of_folder(folder, strict));
        let number = |rest: &str| Points::decimal(rest.split_whitespace().next()?.parse().ok()?);
        let Some(score) = after(SCORE_TAG).find_map(number) else { return expected };
        Some(Expectation {
            score: Some((score.clone(), score)),
            partial: false,
            full: false,
            is_by_alias: false,
            ..expected.unwrap_or_else(|| Expectation::new(&ANY, &ANY))
        })
    }
}

const RESULTS_TAG: &str = "@EXPECTED_RESULTS@:";
const SCORE_TAG: &str = "@EXPECTED_SCORE@:";

/// The format's name for a folder or a verdict, however that is spelt.
fn category(name: &str) -> Option<&'static str> {
    Some(match &*text::squash(name) {
        "ac" | "accepted" | "correct" => "accepted",
        "wa"
        | "wrong"
        | "wronganswer"
        | "nooutput"
        | "ole"
        | "outputlimit"
        | "outputlimitexceeded" => "wrong_answer",
        "tle" | "timelimit" | "timelimitexceeded" | "timeout" | "tooslow" => "time_limit_exceeded",
        "re"
        | "rte"
        | "runerror"
        | "runtimeerror"
        | "mle"
        | "memorylimit"
        | "memorylimitexceeded" => "run_time_error",
        "ce" | "compileerror" | "compilererror" | "compilationerror" => "compiler_error",
        "partial" | "partiallyaccepted" | "partiallycorrect" => "partially_accepted",
        "rejected" => "rejected",
        "bruteforce" => "brute_force",
        _ => return None,
    })
}

pub fn verdict(name: &str) -> Option<Verdict> {
    match category(name)? {
        "accepted" => Some(Ac),
        "wrong_answer" => Some(Wa),
        "time_limit_exceeded" => Some(Tle),
        "run_time_error" => Some(Rte),
        _ => None,
    }
}

impl Solution {
    /// Whether it has to pass every case.
    pub fn is_right(&self) -> bool {
        let only_passes = |expected: &Expectation| {
            expected.scope.is_none() && expected.permitted.iter().all(|verdict| *verdict == Ac)
        };
        self.expectations.iter().any(only_passes)
    }

    /// Whether it has to time out.
    pub fn is_too_slow(&self) -> bool {
        self.expectations.iter().any(|expected| expected.required == [Tle])
    }
}

/// A folder's entries by name, without hidden ones.
pub fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let listed = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let named =
        listed.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let mut entries: Vec<_> = named
        .filter(|(name, _)| {
            !is_hidden_or_litter(name) && !name.starts_with('-') && !name.ends_with('~')
        })
        .collect();
    entries.sort();
    entries
}

/// Each file or folder in each category. One in an unknown category may have no expectation.
pub fn read(folder: &Path, strict: bool) -> Vec<Solution> {
    let mut solutions = Vec::new();
    for (filed_as, folder) in entries(folder) {
        for (name, path) in entries(&folder) {
            let mut solution = Solution {
                expectations: Vec::from_iter(Expectation::of_solution(&path, &filed_as, strict)),
                path,
                name: format!("{filed_as}/{name}"),
                language: None,
                entry: None,
                bounds_time: false,
            };
            solution.bounds_time = category(&filed_as) == Some("accepted") && solution.is_right();
            solutions.push(solution);
        }
    }
    solutions
}
