//! `report.json`, `report.toml` and `scores.csv`, each as a start, a piece per student and an end.

use serde::Serialize;

use crate::model::{FORMAT, Graded, GradedProblem, Rubric, Run, Score, Status, Unused, Verdict};
use crate::text;
use crate::units::Rounded;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Head<'a> {
    format: u32,
    title: &'a str,
    isolation: &'a str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Student<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    /// `graded`, `missing`, `excused` or `ungraded`.
    status: &'static str,
    /// Absent if any of the work is ungraded, or the student is excused.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Rounded>,
    max_score: Rounded,
    notes: &'a [String],
    /// What a person should look at.
    attention: Vec<&'a str>,
    overrides: &'a [String],
    /// What `score` has beyond the sum of the problems.
    adjustments: Vec<Adjustment<'a>>,
    unused: &'a [Unused],
    problems: Vec<Problem<'a>>,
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
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Rounded>,
    max_score: Rounded,
    notes: Vec<String>,
    groups: Vec<Group<'a>>,
    checks: Vec<Check<'a>>,
    cases: Vec<Case<'a>>,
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

impl<'a> Student<'a> {
    pub fn new(graded: &'a Graded) -> Student<'a> {
        Student {
            id: &graded.id,
            name: graded.name.as_deref(),
            status: graded.status(),
            score: graded.final_score().map(Score::rounded),
            max_score: graded.score.max.round(),
            notes: &graded.notes,
            attention: graded.all_flags().map(|flag| &*flag.message).collect(),
            overrides: &graded.overrides,
            adjustments: graded
                .adjustments
                .iter()
                .map(|(reason, points)| Adjustment { reason, points: points.round() })
                .collect(),
            unused: &graded.unused,
            problems: graded
                .problems
                .iter()
                .map(|problem| Problem::new(problem, &graded.unused))
                .collect(),
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }

    pub fn toml(&self) -> String {
        #[derive(Serialize)]
        struct One<'a> {
            students: [&'a Student<'a>; 1],
        }
        format!("\n{}", toml::to_string(&One { students: [self] }).expect("plain data"))
    }
}

impl<'a> Problem<'a> {
    fn new(problem: &'a GradedProblem, unused: &[Unused]) -> Problem<'a> {
        let work = &problem.work;
        let trouble =
            [&work.reason, &work.compiler_output].into_iter().filter(|text| !text.is_empty());
        let unused = unused.iter().take(20).map(Unused::to_string);
        let groups = problem
            .parts
            .iter()
            .filter(|part| matches!(part.evidence, crate::model::Evidence::Cases(_)));
        Problem {
            name: &work.name,
            status: work.status,
            language: work.language.as_deref(),
            file: work.sources.first().map(|source| &*source.path),
            score: problem.final_score().map(Score::rounded),
            max_score: problem.score.max.round(),
            notes: trouble.chain(&work.notes).cloned().chain(unused).collect(),
            groups: Vec::from_iter(groups.map(|part| Group {
                name: &part.name,
                score: problem.final_score().map(|_| part.score.rounded()),
                max_score: part.score.max.round(),
            })),
            checks: Vec::from_iter(work.checks.iter().map(|run| Check {
                name: &run.name,
                passed: run.passed,
                skipped: run.skipped,
                message: &run.message,
            })),
            cases: Vec::from_iter(work.cases.iter().map(|run| Case {
                name: &run.name,
                verdict: run.verdict,
                message: run.message(),
                cpu_ms: run.cpu_ms,
                wall_ms: run.wall_ms,
                memory_kib: run.memory_kib,
            })),
        }
    }
}

fn head(run: &Run) -> Head<'_> {
    Head { format: FORMAT, title: &run.rubric.title, isolation: &run.isolation }
}

pub fn json_start(run: &Run) -> String {
    let head = serde_json::to_string(&head(run)).expect("plain data");
    format!("{},\"students\":[\n", head.trim_end_matches('}'))
}

pub const JSON_END: &str = "\n]}\n";

pub fn toml_start(run: &Run, has_students: bool) -> String {
    toml::to_string(&head(run)).expect("plain data")
        + if has_students { "" } else { "students = []\n" }
}

pub fn csv_start(rubric: &Rubric) -> Vec<u8> {
    let problems = rubric.problems.iter().map(|problem| cell(&problem.name));
    let fixed = ["id", "name", "score", "max_score", "status"].map(String::from);
    csv_row(fixed.into_iter().chain(problems).chain(["reason".to_owned()]))
}

pub fn csv_student(graded: &Graded, reason: &str) -> Vec<u8> {
    let number =
        |score: Option<&Score>| score.map_or(String::new(), |score| score.rounded().to_string());
    let name = cell(graded.name.as_deref().unwrap_or_default());
    let max = graded.score.max.round().to_string();
    let fixed =
        [cell(&graded.id), name, number(graded.final_score()), max, graded.status().to_owned()];
    let problems = graded.problems.iter().map(|problem| number(problem.final_score()));
    csv_row(fixed.into_iter().chain(problems).chain([cell(reason)]))
}

/// Text that no spreadsheet takes for a formula, even one that splits cells at semicolons.
fn cell(text: &str) -> String {
    let guard = |piece: &str| {
        let is_formula = piece
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{piece}", if is_formula { "'" } else { "" })
    };
    text::inert(text).split_inclusive(';').map(guard).collect()
}

fn csv_row(cells: impl Iterator<Item = String>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells).expect("it writes to memory");
    writer.into_inner().expect("it writes to memory")
}
