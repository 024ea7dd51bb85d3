//! `report.json` and `report.toml`: the same data, for scripts.

use serde::Serialize;

use super::controls::ScoredControl;
use super::format::ClassFormat;
use crate::basics::Rounded;
use crate::model::{
    CaseRun, ClassRecord, FileComment, History, Hold, PartState, ProblemStatus, Revision, Score,
    ScoredPart, ScoredProblem, ScoredStudent, StudentStatus, Unit, Unused, Verdict,
};
use crate::score::commits::CAUTION;

/// These reports only gain fields, so their version stays, whatever that of the records is.
const REPORT_FORMAT: u32 = 1;

pub const JSON: ClassFormat = ClassFormat {
    file: "report.json",
    start: |class| {
        let head = serde_json::to_string(&head(class)).expect("plain data");
        format!("{},\"students\":[\n", &head[..head.len() - 1])
    },
    student: |result| serde_json::to_string(&Student::new(&result.scored)).expect("plain data"),
    separator: ",\n",
    end: |_, _| "\n]}\n".to_owned(),
};

pub const TOML: ClassFormat = ClassFormat {
    file: "report.toml",
    start: |class| toml::to_string(&head(class)).expect("plain data"),
    student: |result| {
        let one = OneStudent { students: [Student::new(&result.scored)] };
        format!("\n{}", toml::to_string(&one).expect("plain data"))
    },
    separator: "",
    end: |_, overview| if overview.rows.is_empty() { "students = []\n" } else { "" }.to_owned(),
};

/// In TOML, several of these in a row make one list.
#[derive(Serialize)]
struct OneStudent<'a> {
    students: [Student<'a>; 1],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Head<'a> {
    format: u32,
    title: &'a str,
    isolation: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    controls: Vec<ScoredControl>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Student<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    status: StudentStatus,
    /// Absent if any of the work is ungraded, or the student is excused.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Rounded>,
    max_score: Rounded,
    notes: &'a [String],
    /// What a person should look at.
    attention: Vec<&'a str>,
    overrides: Vec<&'a str>,
    /// What `score` has beyond the sum of the problems.
    adjustments: Vec<Adjustment<'a>>,
    /// Present if the course has slip days.
    #[serde(skip_serializing_if = "Option::is_none")]
    slip_days: Option<SlipDays>,
    unused: &'a [Unused],
    /// Oldest first, if there were several. `notes` says why the one counts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attempts: Vec<Attempt<'a>>,
    /// The commit that was graded, with `--at-due` or a roster that pins one.
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<Commit<'a>>,
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct SlipDays {
    /// On this assignment.
    used: u64,
    /// After it. Absent if it cannot be told what the student spent before.
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Attempt<'a> {
    submitted: &'a str,
    counts: bool,
    /// After lateness and before marks. Only `attempts = "best"` grades every attempt.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Rounded>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Commit<'a> {
    id: &'a str,
    /// The committer's, in UTC.
    date: String,
    /// Present if it was chosen by its date.
    #[serde(skip_serializing_if = "Option::is_none")]
    caution: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Adjustment<'a> {
    reason: &'a str,
    points: Rounded,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Problem<'a> {
    name: &'a str,
    status: ProblemStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Rounded>,
    max_score: Rounded,
    /// Present while its score waits for a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    held: Option<Held<'a>>,
    notes: Vec<String>,
    groups: Vec<Group<'a>>,
    checks: Vec<Check<'a>>,
    cases: Vec<Case<'a>>,
    /// What markers wrote on lines of the source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<Comment<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Held<'a> {
    /// What the work would get, before marks and lateness.
    score: Rounded,
    reasons: Vec<&'a str>,
    /// The value of `accept` in an override that lets it count.
    accept: &'a str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Comment<'a> {
    file: &'a str,
    first_line: usize,
    last_line: usize,
    /// What those count: `line`, `page` or `file`.
    unit: Unit,
    text: &'a str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Group<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Rounded>,
    max_score: Rounded,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Check<'a> {
    name: &'a str,
    passed: bool,
    skipped: bool,
    message: &'a str,
    /// Absent until a marked check has its mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Rounded>,
    max_score: Rounded,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Case<'a> {
    name: &'a str,
    verdict: Verdict,
    message: &'a str,
    cpu_ms: u64,
    wall_ms: u64,
    memory_kib: u64,
}

/// What `judge grade` writes as `report.json` and `report.toml`.
#[cfg(test)]
#[derive(Serialize, schemars::JsonSchema)]
pub struct Report<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    /// Sorted by id.
    students: Vec<Student<'a>>,
}

fn head(class: &ClassRecord) -> Head<'_> {
    Head {
        format: REPORT_FORMAT,
        title: &class.rubric.title,
        isolation: &class.isolation,
        controls: ScoredControl::all(&class.rubric, &class.controls),
    }
}

impl<'a> Student<'a> {
    fn new(student: &'a ScoredStudent) -> Student<'a> {
        let adjustments = student.adjustments.iter();
        Student {
            id: &student.id,
            name: student.name.as_deref(),
            status: student.status(),
            score: student.final_score().map(Score::rounded),
            max_score: student.score.max.round(),
            notes: &student.notes,
            attention: student.all_flags().map(|flag| flag.message.for_staff().as_str()).collect(),
            overrides: student.overrides.iter().map(|one| one.for_staff().as_str()).collect(),
            adjustments: adjustments
                .map(|one| Adjustment { reason: &one.reason, points: one.points.round() })
                .collect(),
            slip_days: student.slip_days.as_ref().map(|slip| SlipDays {
                used: slip.used,
                left: slip.left.is_known().then_some(slip.left.most),
            }),
            unused: &student.unused,
            attempts: student
                .attempts
                .iter()
                .map(|one| Attempt { submitted: &one.time, counts: one.counts, score: one.score })
                .collect(),
            commit: student.history.as_ref().and_then(Commit::new),
            problems: student
                .problems
                .iter()
                .map(|problem| Problem::new(problem, &student.unused))
                .collect(),
        }
    }
}

impl<'a> Commit<'a> {
    fn new(history: &'a History) -> Option<Commit<'a>> {
        let commit = history.graded_commit()?;
        let caution = matches!(history.graded, Revision::AtDue(_)).then_some(CAUTION);
        Some(Commit { id: &commit.id, date: commit.date.to_string(), caution })
    }
}

impl<'a> Problem<'a> {
    fn new(problem: &'a ScoredProblem, unused: &[Unused]) -> Problem<'a> {
        let record = &problem.record;
        let reason = problem.reason();
        let trouble =
            [&reason, &record.compiler_output].into_iter().filter(|text| !text.is_empty());
        let unused = unused.iter().take(20).map(Unused::to_string);
        let group = |part: &'a ScoredPart| Group {
            name: part.name(),
            score: problem.final_score().map(|_| part.score.rounded()),
            max_score: part.score.max.round(),
        };
        let checks =
            problem.parts.iter().filter(|part| !part.is_group() && part.state != PartState::Absent);
        Problem {
            name: problem.name(),
            status: problem.status(),
            language: record.language.as_deref(),
            file: record.sources.first().map(|source| &*source.path),
            score: problem.final_score().map(Score::rounded),
            max_score: problem.score.max.round(),
            held: problem.hold.as_ref().map(Held::new),
            notes: trouble.chain(&record.notes).cloned().chain(unused).collect(),
            groups: problem.parts.iter().filter(|part| part.is_group()).map(group).collect(),
            checks: checks.map(Check::new).collect(),
            cases: problem.runs().map(Case::new).collect(),
            comments: problem.comments.iter().map(Comment::new).collect(),
        }
    }
}

impl<'a> Held<'a> {
    fn new(hold: &'a Hold) -> Held<'a> {
        let reasons = hold.reasons.iter().map(|reason| reason.for_staff().as_str()).collect();
        Held { score: hold.score.rounded(), reasons, accept: &hold.code }
    }
}

impl<'a> Check<'a> {
    fn new(part: &'a ScoredPart) -> Check<'a> {
        Check {
            name: part.name(),
            passed: part.state == PartState::Passed,
            skipped: matches!(part.state, PartState::Skipped | PartState::AwaitingMark),
            message: &part.message,
            score: (part.state != PartState::AwaitingMark).then(|| part.score.rounded()),
            max_score: part.score.max.round(),
        }
    }
}

impl<'a> Comment<'a> {
    fn new(comment: &'a FileComment) -> Comment<'a> {
        let (first_line, last_line) = comment.lines;
        Comment {
            file: &comment.file,
            first_line,
            last_line,
            unit: comment.unit,
            text: &comment.text,
        }
    }
}

impl<'a> Case<'a> {
    fn new(run: &'a CaseRun) -> Case<'a> {
        Case {
            name: &run.name,
            verdict: run.verdict,
            message: run.message_for_staff(),
            cpu_ms: run.cpu_ms,
            wall_ms: run.wall_ms,
            memory_kib: run.memory_kib,
        }
    }
}
