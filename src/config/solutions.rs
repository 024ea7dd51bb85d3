//! Known solutions, filed by the verdict that they should get.

use std::path::{Path, PathBuf};

use globset::GlobMatcher;

use crate::model::Verdict::{
    self, Accepted as Ac, RuntimeError as Rte, TimeLimit as Tle, WrongAnswer as Wa,
};
use crate::text;
use crate::units::Points;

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
            message: None,
        }
    }

    /// `strict` is the newer package format, in which a slow solution may not also be wrong.
    fn of_category(category: &str, strict: bool) -> Option<Expectation> {
        Some(match category {
            "accepted" => Expectation::new(&[Ac], &[Ac]),
            "wrong_answer" => Expectation::new(&[Ac, Wa], &[Wa]),
            "time_limit_exceeded" => {
                Expectation::new(if strict { &[Ac, Tle] } else { &[Ac, Wa, Tle] }, &[Tle])
            }
            "run_time_error" => Expectation::new(if strict { &[Ac, Rte] } else { &ANY }, &[Rte]),
            "rejected" => Expectation::new(&ANY, &[Wa, Tle, Rte]),
            "brute_force" => Expectation::new(&[Ac, Tle, Rte], &[Tle, Rte]),
            "partially_accepted" => Expectation { partial: true, ..Expectation::new(&ANY, &ANY) },
            _ => return None,
        })
    }

    /// DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT` in a comment.
    fn of_comment(path: &Path) -> Option<Expectation> {
        let source = text::read(&std::fs::read(path).ok()?);
        let listed = source.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?;
        let verdicts: Vec<Verdict> = listed.split(',').filter_map(verdict).collect();
        let permitted = [&verdicts[..], &[Ac]].concat();
        (!verdicts.is_empty()).then(|| Expectation {
            by_first_failure: true,
            ..Expectation::new(&permitted, &verdicts)
        })
    }
}

pub fn verdict(name: &str) -> Option<Verdict> {
    match &*text::squash(name) {
        "ac" | "accepted" | "correct" => Some(Ac),
        "wa" | "wronganswer" | "nooutput" | "outputlimit" => Some(Wa),
        "tle" | "timelimit" | "timelimitexceeded" => Some(Tle),
        "rte" | "runerror" | "runtimeerror" => Some(Rte),
        _ => None,
    }
}

/// A folder's entries by name, without hidden ones.
pub fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let listed = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let named =
        listed.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let mut entries: Vec<_> = named
        .filter(|(name, _)| {
            !name.starts_with(['.', '-']) && !name.ends_with('~') && name != "__pycache__"
        })
        .collect();
    entries.sort();
    entries
}

/// Each file or folder in each category. One in an unknown category may have no expectation.
pub fn read(folder: &Path, strict: bool) -> Vec<Solution> {
    let mut solutions = Vec::new();
    for (category, folder) in entries(folder) {
        for (name, path) in entries(&folder) {
            let expectation = Expectation::of_category(&category, strict)
                .or_else(|| Expectation::of_comment(&path));
            let (name, expectations) = (format!("{category}/{name}"), Vec::from_iter(expectation));
            solutions.push(Solution {
                path,
                name,
                language: None,
                entry: None,
                expectations,
                bounds_time: category == "accepted",
            });
        }
    }
    solutions
}
