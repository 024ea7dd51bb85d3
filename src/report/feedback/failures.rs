//! Which of a problem's failures are shown in full, which in a line, and which by their cause alone.

use indexmap::IndexMap;

use crate::basics::text;
use crate::files::base_name;
use crate::model::{CaseRun, Cause, Failure, ScoredCase, ScoredPart, ScoredProblem, Verdict};
use crate::report::audience::{Audience, CaseText};

/// With [`Detail::OnePerCause`]: failures in full, for a problem and for one cause, and in a line.
const MOST_IN_FULL: usize = 8;
const MOST_OF_A_CAUSE: usize = 3;
const MOST_IN_A_LINE: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    OnePerCause,
    EveryFailure,
}

#[derive(Default)]
pub struct Failures {
    pub in_full: Vec<ShownFailure>,
    /// Further visible ones.
    pub brief: Vec<BriefFailure>,
    /// For each part and cause, the hidden cases that have only that to show.
    pub hidden: Vec<BriefFailure>,
}

pub struct ShownFailure {
    pub part: String,
    pub case: String,
    pub text: CaseText,
    pub verdict: Verdict,
    pub failure: Failure,
    /// The other cases that fail in the same way.
    pub others: Vec<String>,
    pub command: String,
}

pub struct BriefFailure {
    pub part: String,
    pub cases: Vec<String>,
    pub what: String,
}

impl BriefFailure {
    pub fn line(&self) -> String {
        format!("{}: {}", text::list(&self.cases), self.what)
    }
}

impl Failures {
    pub(super) fn of(problem: &ScoredProblem, audience: Audience, detail: Detail) -> Failures {
        let folds = detail == Detail::OnePerCause;
        let mut shown: Vec<ShownFailure> = Vec::new();
        let mut hidden: IndexMap<(&str, String), Vec<String>> = IndexMap::new();
        // Which mutants are missed says nothing more to a student, who cannot run them.
        let is_told =
            |part: &&ScoredPart| audience == Audience::Staff || part.mutants_needed().is_none();
        for part in problem.parts.iter().filter(is_told) {
            for case in part.cases.iter().filter(|case| case.run.lost_points()) {
                let Some(failure) = audience.failure(part.rubric, case.rubric, &case.run) else {
                    let key = (part.name(), without_the_case(&case.run, audience));
                    hidden.entry(key).or_default().push(audience.case_name(case.rubric).to_owned());
                    continue;
                };
                match shown.iter_mut().find(|one| folds && is_alike(&one.failure, &failure)) {
                    Some(same) => same.others.push(case.run.name.clone()),
                    None => shown.push(ShownFailure::new(problem, part, case, failure, audience)),
                }
            }
        }
        let mut failures = if folds {
            Failures::within_bounds(shown)
        } else {
            Failures { in_full: shown, ..Failures::default() }
        };
        for ((part, what), cases) in hidden {
            failures.hidden.push(BriefFailure { part: part.to_owned(), cases, what });
        }
        failures
    }

    /// The first failure of each cause has a place before any second one.
    fn within_bounds(all: Vec<ShownFailure>) -> Failures {
        let mut counts = IndexMap::new();
        let mut ranked = Vec::new();
        for (at, one) in all.iter().enumerate() {
            let earlier = counts.entry(&one.failure.cause).or_insert(0);
            ranked.extend((*earlier < MOST_OF_A_CAUSE).then_some((*earlier, at)));
            *earlier += 1;
        }
        ranked.sort_unstable();
        ranked.truncate(MOST_IN_FULL);
        let mut failures = Failures::default();
        for (at, one) in all.into_iter().enumerate() {
            if ranked.iter().any(|&(_, chosen)| chosen == at) {
                failures.in_full.push(one);
            } else {
                failures.add_brief(one);
            }
        }
        failures
    }

    fn add_brief(&mut self, one: ShownFailure) {
        let has_room = self.brief.len() < MOST_IN_A_LINE;
        let what = if has_room { one.failure.message } else { one.verdict.words() };
        let cases = [one.case].into_iter().chain(one.others);
        match self.brief.iter_mut().find(|brief| brief.part == one.part && brief.what == what) {
            Some(same) => same.cases.extend(cases),
            None => self.brief.push(BriefFailure { part: one.part, cases: cases.collect(), what }),
        }
    }
}

/// Whether showing one of two failures tells all that the other would.
fn is_alike(a: &Failure, b: &Failure) -> bool {
    let says_the_same = a.message == b.message && a.explanation == b.explanation;
    let is_one_crash = matches!(a.cause, Cause::Exception(_)) && !a.place.is_empty();
    a.cause == b.cause
        && a.place == b.place
        && (says_the_same || is_one_crash || !a.cause.is_vague())
}

/// A run's verdict and cause, in words that hold for a hidden case.
pub fn without_the_case(run: &CaseRun, audience: Audience) -> String {
    match audience.cause(run) {
        Some(cause) if run.accepted() || cause.stands_alone() => cause.to_string(),
        Some(cause) => format!("{}, {cause}", run.verdict.words()),
        None if run.credit.is_some() => "accepted in part".to_owned(),
        None => run.verdict.words(),
    }
}

impl ShownFailure {
    fn new(
        problem: &ScoredProblem,
        part: &ScoredPart,
        case: &ScoredCase,
        failure: Failure,
        audience: Audience,
    ) -> ShownFailure {
        ShownFailure {
            part: part.name().to_owned(),
            case: case.run.name.clone(),
            text: audience.case_text(part.rubric, case.rubric),
            verdict: case.run.verdict,
            failure,
            others: Vec::new(),
            command: command_to_reproduce(problem, &case.run.name),
        }
    }
}

fn command_to_reproduce(problem: &ScoredProblem, case: &str) -> String {
    // Naming a folder lets `judge test` find the main file's companions.
    let path = match &problem.record.sources[..] {
        [only] if problem.parts.iter().all(|it| it.mutants_needed().is_none()) => {
            base_name(&only.path)
        }
        _ => ".",
    };
    let [path, problem, case] = [path, problem.name(), case].map(quoted);
    format!("judge test {path} --problem {problem} --case {case}")
}

/// One argument for a POSIX shell, whatever is in it.
fn quoted(word: &str) -> String {
    let word = if word.starts_with('-') { format!("./{word}") } else { word.to_owned() };
    if word.chars().all(|c| c.is_alphanumeric() || "._/-".contains(c)) {
        return word;
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
