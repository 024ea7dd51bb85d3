//! One student's result arranged for reading, which the text and the pages all lay out.

use std::collections::BTreeMap;

use super::audience::{Audience, CaseText};
use crate::model::{
    Basis, CaseRun, Failure, PartState, ProblemStatus, Score, ScoredCase, ScoredPart,
    ScoredProblem, ScoredStudent, Unused, Verdict,
};
use crate::sources::base_name;
use crate::text;

/// Failures shown in full for each problem, with [`Detail::OnePerCause`].
const MOST_FAILURES: usize = 8;
const MOST_UNUSED_FILES: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    OnePerCause,
    EveryFailure,
}

pub struct Feedback {
    pub title: String,
    pub id: String,
    pub who: String,
    pub final_score: Option<Score>,
    /// "87.5 / 100", or why there is no score.
    pub score: String,
    pub notes: Vec<String>,
    pub problems: Vec<ProblemFeedback>,
}

pub struct ProblemFeedback {
    pub name: String,
    pub status: ProblemStatus,
    pub score: String,
    pub main_file: Option<String>,
    /// The main file and its language.
    pub program: String,
    /// Why it was not graded as usual.
    pub trouble: String,
    pub compiler_output: String,
    pub notes: Vec<String>,
    pub parts: Vec<PartFeedback>,
    pub failures: Vec<ShownFailure>,
    /// For each verdict, a line that names the cases which have only that to show.
    pub hidden: Vec<String>,
}

pub struct PartFeedback {
    pub name: String,
    pub state: PartState,
    pub points: Score,
    /// Empty for advice.
    pub score: String,
    pub badge: Badge,
    pub summary: String,
    pub is_group: bool,
    pub has_hidden_cases: bool,
    pub cases: Vec<CaseFeedback>,
}

pub struct CaseFeedback {
    pub name: String,
    pub verdict: Verdict,
    pub wall_ms: u64,
    /// As much as the reader may know of how it went.
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Badge {
    Pass,
    Part,
    Fail,
    Skip,
    /// Advice that costs nothing.
    Note,
}

impl Badge {
    pub fn word(self) -> &'static str {
        match self {
            Badge::Pass => "pass",
            Badge::Part => "part",
            Badge::Fail => "fail",
            Badge::Skip => "skip",
            Badge::Note => "note",
        }
    }
}

pub struct ShownFailure {
    pub part: String,
    pub case: String,
    pub text: CaseText,
    pub verdict: Verdict,
    pub failure: Failure,
    /// The other cases that fail for the same cause.
    pub others: Vec<String>,
    pub command: String,
}

impl Feedback {
    pub(super) fn new(
        title: &str,
        student: &ScoredStudent,
        audience: Audience,
        detail: Detail,
    ) -> Feedback {
        let mut notes = student.notes.clone();
        notes.extend(student.unused.iter().take(MOST_UNUSED_FILES).map(Unused::to_string));
        if student.unused.len() > MOST_UNUSED_FILES {
            notes.push(format!(
                "{} more files were not used",
                student.unused.len() - MOST_UNUSED_FILES
            ));
        }
        notes.extend(audience.staff_notes(student));
        let problem = |problem| ProblemFeedback::new(problem, audience, detail);
        Feedback {
            title: title.to_owned(),
            id: student.id.clone(),
            who: student.label(),
            final_score: student.final_score().cloned(),
            score: student.score_or_status(),
            notes,
            problems: student.problems.iter().map(problem).collect(),
        }
    }
}

impl ProblemFeedback {
    fn new(problem: &ScoredProblem, audience: Audience, detail: Detail) -> ProblemFeedback {
        let record = &problem.record;
        let main_file = record.sources.first().map(|source| source.path.clone());
        let program = main_file.as_ref().zip(record.language.as_ref());
        let mut feedback = ProblemFeedback {
            name: problem.name().to_owned(),
            status: record.status,
            score: problem.final_score().map_or("ungraded".to_owned(), Score::to_string),
            program: program
                .map_or(String::new(), |(path, language)| format!("{path}, {language}")),
            main_file,
            trouble: match record.status {
                ProblemStatus::Graded => String::new(),
                ProblemStatus::Missing => format!("Missing: {}", record.reason),
                ProblemStatus::CompileError => format!("It does not build: {}", record.reason),
                ProblemStatus::Ungraded => {
                    format!("Not graded yet, and not a zero: {}", record.reason)
                }
            },
            compiler_output: record.compiler_output.clone(),
            notes: record.notes.clone(),
            parts: problem.parts.iter().map(|part| PartFeedback::new(part, audience)).collect(),
            failures: Vec::new(),
            hidden: Vec::new(),
        };
        feedback.add_failures(problem, audience, detail);
        feedback
    }

    /// The parts whose result stands.
    pub fn settled_parts(&self) -> impl Iterator<Item = &PartFeedback> {
        self.parts.iter().filter(|part| {
            self.status != ProblemStatus::Ungraded && part.state != PartState::Absent
        })
    }

    fn add_failures(&mut self, problem: &ScoredProblem, audience: Audience, detail: Detail) {
        let folds = detail == Detail::OnePerCause;
        let mut verdict_only: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for part in &problem.parts {
            for case in part.cases.iter().filter(|case| case.run.lost_points()) {
                let run = &case.run;
                let Some(failure) = audience.failure(part.rubric, case.rubric, run) else {
                    verdict_only
                        .entry(verdict_words(run))
                        .or_default()
                        .push(audience.case_name(case.rubric));
                    continue;
                };
                let is_same = |shown: &&mut ShownFailure| {
                    folds
                        && shown.failure.cause == failure.cause
                        && shown.failure.place == failure.place
                };
                if let Some(shown) = self.failures.iter_mut().find(is_same) {
                    shown.others.push(run.name.clone());
                } else if folds && self.failures.len() == MOST_FAILURES {
                    verdict_only.entry(verdict_words(run)).or_default().push(&run.name);
                } else {
                    self.failures.push(ShownFailure {
                        part: part.name().to_owned(),
                        case: run.name.clone(),
                        text: audience.case_text(part.rubric, case.rubric),
                        verdict: run.verdict,
                        failure,
                        others: Vec::new(),
                        command: command_to_reproduce(problem, &run.name),
                    });
                }
            }
        }
        let line = |(verdict, names)| format!("{verdict}: {}", text::list(names));
        self.hidden = verdict_only.into_iter().map(line).collect();
    }
}

fn verdict_words(run: &CaseRun) -> String {
    if run.accepted() { "accepted in part".to_owned() } else { run.verdict.words() }
}

impl PartFeedback {
    fn new(part: &ScoredPart, audience: Audience) -> PartFeedback {
        let case = |ScoredCase { rubric, run }: &ScoredCase| CaseFeedback {
            name: audience.case_name(rubric).to_owned(),
            verdict: run.verdict,
            wall_ms: run.wall_ms,
            message: match audience.failure(part.rubric, rubric, run) {
                Some(failure) => failure.message,
                None if run.was_run() => run.verdict.words(),
                None => run.skip_reason.clone(),
            },
        };
        PartFeedback {
            name: part.name().to_owned(),
            state: part.state,
            points: part.score.clone(),
            score: if part.is_advice() { String::new() } else { part.score.to_string() },
            badge: badge(part),
            summary: [summary(part)]
                .into_iter()
                .chain(remarks(part, audience))
                .collect::<Vec<_>>()
                .join("\n"),
            is_group: part.is_group(),
            has_hidden_cases: part.rubric.group().is_some_and(|group| {
                !group.visible || group.cases.iter().any(|case| case.alias.is_some())
            }),
            cases: part.cases.iter().map(case).collect(),
        }
    }
}

fn badge(part: &ScoredPart) -> Badge {
    match part.state {
        PartState::Skipped | PartState::Absent => Badge::Skip,
        PartState::Passed if !part.runs().any(CaseRun::lost_points) => Badge::Pass,
        _ if !part.score.total().is_zero() => Badge::Part,
        _ if part.is_advice() && !part.is_group() => Badge::Note,
        _ => Badge::Fail,
    }
}

/// What the instructor has to say on a part: its waived cases, and its hint if that may help.
fn remarks(part: &ScoredPart, audience: Audience) -> Vec<String> {
    let mut remarks = Vec::new();
    for case in part.cases.iter().filter(|case| case.run.accepted()) {
        let waiver = case.rubric.waiver.as_ref();
        remarks.extend(waiver.map(|why| {
            format!("{} is waived for everyone: {why}", audience.case_name(case.rubric))
        }));
    }
    let is_awaiting_a_mark =
        part.state == PartState::Skipped && matches!(part.rubric.basis, Basis::Mark);
    let has_lost = match part.state {
        PartState::Passed => part.runs().any(CaseRun::lost_points),
        PartState::Failed => true,
        PartState::Skipped => !part.is_advice() && !is_awaiting_a_mark,
        PartState::Absent => false,
    };
    remarks.extend(
        part.rubric.part.hint.iter().filter(|_| has_lost).map(|hint| format!("Hint: {hint}")),
    );
    remarks
}

/// How a part went, in a line or a few. It draws on no case's text.
pub fn summary(part: &ScoredPart) -> String {
    if part.cases.is_empty() {
        return part.message.clone();
    }
    let passed = part.runs().filter(|run| run.accepted()).count();
    let summary = format!("{passed} of {} passed", text::count(part.cases.len(), "case"));
    let skipped: Vec<&CaseRun> = part.runs().filter(|run| !run.was_run()).collect();
    match skipped.first() {
        Some(first) if skipped.len() == part.cases.len() => first.skip_reason.clone(),
        Some(first) => format!("{summary}; {} {}", skipped.len(), first.skip_reason),
        None if part.runs().any(|run| run.credit.is_some()) => {
            format!("{summary}, with a deduction")
        }
        None => summary,
    }
}

fn command_to_reproduce(problem: &ScoredProblem, case: &str) -> String {
    // Naming a folder lets `judge test` find the main file's companions.
    let path = match &problem.record.sources[..] {
        [only] => base_name(&only.path),
        _ => ".",
    };
    format!(
        "judge test {} --problem {} --case {}",
        quoted(path),
        quoted(problem.name()),
        quoted(case)
    )
}

/// One argument for a POSIX shell, whatever is in it.
fn quoted(word: &str) -> String {
    let word = if word.starts_with('-') { format!("./{word}") } else { word.to_owned() };
    if word.chars().all(|c| c.is_alphanumeric() || "._/-".contains(c)) {
        return word;
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
