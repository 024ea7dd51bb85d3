//! One student's result arranged for reading, which the text and the page both lay out.

use std::collections::BTreeMap;

use crate::model::*;
use crate::sources::base_name;
use crate::text;

/// Failures shown in full for each problem, when they are folded.
const MOST_FAILURES: usize = 8;

pub struct Sheet {
    pub title: String,
    pub who: String,
    /// "87.5 / 100", or why there is no score.
    pub score: String,
    pub notes: Vec<String>,
    pub problems: Vec<ProblemSheet>,
}

pub struct ProblemSheet {
    pub name: String,
    pub score: String,
    /// The main file and its language.
    pub program: String,
    /// Why it was not graded as usual.
    pub trouble: String,
    pub compiler_output: String,
    pub notes: Vec<String>,
    pub parts: Vec<PartSheet>,
    pub failures: Vec<FailureSheet>,
    /// The names of the cases that only have a verdict to show, for each verdict.
    pub hidden: Vec<String>,
}

pub struct PartSheet {
    pub name: String,
    pub score: String,
    pub mark: Mark,
    pub summary: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Pass,
    Part,
    Fail,
    Skip,
    /// Advice that costs nothing.
    Note,
}

impl Mark {
    pub fn word(self) -> &'static str {
        match self {
            Mark::Pass => "pass",
            Mark::Part => "part",
            Mark::Fail => "fail",
            Mark::Skip => "skip",
            Mark::Note => "note",
        }
    }
}

pub struct FailureSheet {
    pub case: CaseRubric,
    pub verdict: Verdict,
    pub failure: Failure,
    /// The other cases that fail for the same cause.
    pub others: Vec<String>,
    pub command: String,
}

pub fn out_of(score: &Score) -> String {
    match score.max.is_zero() && !score.max_extra.is_zero() {
        true => format!("{} / {} extra", score.rounded(), score.max_extra.round()),
        false => format!("{} / {}", score.rounded(), score.max.round()),
    }
}

impl Sheet {
    /// With what only the instructor may see among its notes.
    pub fn for_staff(rubric: &Rubric, graded: &Graded, fold: bool) -> Sheet {
        let mut sheet = Sheet::new(rubric, graded, fold);
        sheet.notes.extend(graded.all_flags().map(|flag| flag.message.clone()));
        sheet.notes.extend(graded.overrides.iter().map(|decision| format!("override: {decision}")));
        sheet
    }

    /// `fold` shows the cases that fail for one cause once.
    pub fn new(rubric: &Rubric, graded: &Graded, fold: bool) -> Sheet {
        let problem = |(rubric, problem)| ProblemSheet::new(rubric, problem, fold);
        let unused = graded.unused.iter().take(20).map(Unused::to_string);
        let more = (graded.unused.len() > 20)
            .then(|| format!("{} more files were not used", graded.unused.len() - 20));
        Sheet {
            title: rubric.title.clone(),
            who: graded.label(),
            score: graded.final_score().map_or(graded.status().to_owned(), out_of),
            notes: graded.notes.iter().cloned().chain(unused).chain(more).collect(),
            problems: rubric.problems.iter().zip(&graded.problems).map(problem).collect(),
        }
    }
}

impl ProblemSheet {
    fn new(rubric: &ProblemRubric, problem: &GradedProblem, fold: bool) -> ProblemSheet {
        let work = &problem.work;
        let main = work.sources.first().map(|source| &source.path);
        // Naming a folder lets `judge test` find the main file's companions.
        let path = main.filter(|_| work.sources.len() == 1).map_or(".", |path| base_name(path));
        let mut failures: Vec<FailureSheet> = Vec::new();
        let mut hidden: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for ((_, case), run) in
            rubric.cases().zip(&work.cases).filter(|(_, run)| run.verdict != Verdict::Skipped)
        {
            let Some(failure) = run.failure.as_deref() else {
                if !run.accepted() || run.credit.is_some() {
                    let verdict = if run.accepted() {
                        "accepted in part".to_owned()
                    } else {
                        run.verdict.words()
                    };
                    hidden.entry(verdict).or_default().push(&run.name);
                }
                continue;
            };
            let is_crash = run.verdict == Verdict::RuntimeError;
            let place = |failure: &Failure| {
                failure
                    .message
                    .rsplit_once(" at line ")
                    .filter(|_| is_crash)
                    .map(|pair| pair.1.to_owned())
            };
            let is_same = |shown: &&mut FailureSheet| {
                fold && shown.failure.cause == failure.cause
                    && place(&shown.failure) == place(failure)
            };
            if let Some(shown) = failures.iter_mut().find(is_same) {
                shown.others.push(run.name.clone());
            } else if fold && failures.len() == MOST_FAILURES {
                hidden.entry(run.verdict.words()).or_default().push(&run.name);
            } else {
                let command = format!(
                    "judge test {} --problem {} --case {}",
                    quoted(path),
                    quoted(&work.name),
                    quoted(&run.name)
                );
                failures.push(FailureSheet {
                    case: case.clone(),
                    verdict: run.verdict,
                    failure: failure.clone(),
                    others: Vec::new(),
                    command,
                });
            }
        }
        let was_run = matches!(work.status, Status::Graded | Status::CompileError);
        ProblemSheet {
            name: work.name.clone(),
            score: problem.final_score().map_or("ungraded".to_owned(), out_of),
            program: main
                .zip(work.language.as_ref())
                .map_or(String::new(), |(path, language)| format!("{path}, {language}")),
            trouble: match work.status {
                Status::Graded => String::new(),
                Status::Missing => format!("Missing: {}", work.reason),
                Status::CompileError => format!("It does not build: {}", work.reason),
                Status::Ungraded => format!("Not graded yet, and not a zero: {}", work.reason),
            },
            compiler_output: work.compiler_output.clone(),
            notes: work.notes.clone(),
            parts: problem
                .parts
                .iter()
                .filter(|_| was_run)
                .map(|part| PartSheet::new(part, work))
                .collect(),
            failures,
            hidden: hidden
                .into_iter()
                .map(|(verdict, names)| format!("{verdict}: {}", text::list(names)))
                .collect(),
        }
    }
}

impl PartSheet {
    pub fn new(part: &GradedPart, work: &Work) -> PartSheet {
        let (mark, summary) = match &part.evidence {
            Evidence::Cases(range) => cases_summary(&work.cases[range.clone()], &part.score),
            Evidence::Check => match work.checks.iter().find(|check| check.name == part.name) {
                Some(check) if check.passed => (Mark::Pass, check.message.clone()),
                Some(check) if !part.score.total().is_zero() => (Mark::Part, check.message.clone()),
                Some(check) if !check.skipped && part.score == Score::default() => {
                    (Mark::Note, check.message.clone())
                }
                Some(check) if !check.skipped => (Mark::Fail, check.message.clone()),
                check => (Mark::Skip, check.map_or(String::new(), |check| check.message.clone())),
            },
        };
        let is_advice = part.score == Score::default();
        PartSheet {
            name: part.name.clone(),
            score: if is_advice { String::new() } else { out_of(&part.score) },
            mark,
            summary,
        }
    }
}

fn cases_summary(runs: &[CaseRun], score: &Score) -> (Mark, String) {
    let passed = runs.iter().filter(|run| run.accepted()).count();
    let skipped: Vec<&CaseRun> =
        runs.iter().filter(|run| run.verdict == Verdict::Skipped).collect();
    let summary = format!("{passed} of {} passed", text::count(runs.len(), "case"));
    let has_deduction = runs.iter().any(|run| run.credit.is_some());
    let mark = match () {
        () if passed == runs.len() && !has_deduction => Mark::Pass,
        () if score.total().is_zero() => Mark::Fail,
        () => Mark::Part,
    };
    match skipped.first() {
        Some(first) if skipped.len() == runs.len() => (Mark::Skip, first.message().to_owned()),
        Some(first) => (mark, format!("{summary}; {} {}", skipped.len(), first.message())),
        None if has_deduction => (mark, format!("{summary}, with a deduction")),
        None => (mark, summary),
    }
}

/// One argument for a POSIX shell, whatever is in it.
fn quoted(word: &str) -> String {
    let word = if word.starts_with('-') { format!("./{word}") } else { word.to_owned() };
    match word.chars().all(|c| c.is_alphanumeric() || "._/-".contains(c)) {
        true => word,
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
