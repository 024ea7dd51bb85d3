//! Records of format 1, read as the current ones.
//!
//! That format kept a problem's cases in one list, and causes and skips as sentences. This is the
//! only code that reads meaning from such sentences.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::basics::{Points, StaffOnly};
use crate::model::{
    self, Basis, CaseRun, Cause, ClassRecord, Course, DiffLine, Flag, GroupRubric, Origin, Part,
    PartResult, PartRubric, ProblemRecord, ProblemRubric, ProblemStatus, Rubric, Shard, Slip,
    Source, StudentRecord, Tree, Unused, Verdict,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct OldClass {
    isolation: String,
    rubric: OldRubric,
    course: Course,
    students: Vec<String>,
    recorded: Vec<String>,
    shard: Option<Shard>,
    unused: Vec<Unused>,
}

#[derive(Default, Deserialize)]
struct OldRubric {
    title: String,
    problems: Vec<OldProblemRubric>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldProblemRubric {
    name: String,
    fingerprint: String,
    groups: Vec<OldGroup>,
    checks: Vec<Part>,
    tree: Option<Tree>,
}

#[derive(Deserialize)]
struct OldGroup {
    part: Part,
    #[serde(flatten)]
    rest: GroupRubric,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct OldStudent {
    id: String,
    origin: Origin,
    unused: Vec<Unused>,
    problems: Vec<OldProblem>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldProblem {
    name: String,
    status: ProblemStatus,
    reason: String,
    compiler_output: String,
    language: Option<String>,
    sources: Vec<Source>,
    fingerprint: String,
    is_template: bool,
    authors: Vec<String>,
    notes: Vec<String>,
    flags: Vec<Flag>,
    checks: Vec<OldCheck>,
    cases: Vec<OldCase>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldCheck {
    name: String,
    passed: bool,
    skipped: bool,
    message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldCase {
    name: String,
    verdict: Verdict,
    credit: Option<Points>,
    cpu_ms: u64,
    wall_ms: u64,
    memory_kib: u64,
    failure: Option<OldFailure>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldFailure {
    cause: String,
    message: String,
    explanation: String,
    for_staff: String,
    output: String,
    stderr: String,
    diff: Vec<DiffLine>,
    answer: String,
    if_forgiven: Vec<(Slip, Points)>,
}

pub fn class(old: OldClass) -> ClassRecord {
    let OldClass { isolation, rubric, course, students, recorded, shard, unused } = old;
    let problems = rubric.problems.into_iter().map(|old| problem_rubric(old, &course)).collect();
    let rubric = Rubric { title: rubric.title, problems };
    ClassRecord {
        format: 1,
        isolation,
        rubric,
        course,
        students,
        recorded,
        shard,
        unused,
        ..ClassRecord::default()
    }
}

fn problem_rubric(old: OldProblemRubric, course: &Course) -> ProblemRubric {
    let mut parts = Vec::new();
    for group in old.groups {
        parts.push(PartRubric { part: group.part, basis: Basis::Cases(group.rest) });
    }
    for part in old.checks {
        let is_marked =
            course.marks.iter().any(|marks| marks.problem == old.name && marks.check == part.name);
        parts.push(PartRubric { part, basis: if is_marked { Basis::Mark } else { Basis::Rule } });
    }
    ProblemRubric { name: old.name, fingerprint: old.fingerprint, parts, tree: old.tree }
}

pub fn student(old: OldStudent, rubric: &Rubric) -> StudentRecord {
    let mut problems = IndexMap::new();
    for old in old.problems {
        if let Some(rubric) = rubric.problems.iter().find(|problem| problem.name == old.name) {
            problems.insert(old.name.clone(), problem(old, rubric));
        }
    }
    StudentRecord {
        id: old.id,
        origin: old.origin,
        unused: old.unused,
        problems,
        ..StudentRecord::default()
    }
}

fn problem(old: OldProblem, rubric: &ProblemRubric) -> ProblemRecord {
    let mut runs: IndexMap<String, CaseRun> =
        old.cases.into_iter().map(|case| (case.name.clone(), case_run(case))).collect();
    let mut parts = IndexMap::new();
    for part in &rubric.parts {
        let own: Vec<CaseRun> =
            part.cases().iter().filter_map(|case| runs.swap_remove(&case.name)).collect();
        let result = match old.checks.iter().find(|check| check.name == part.name()) {
            Some(_) if matches!(part.basis, Basis::Mark) => PartResult::AwaitingMark,
            Some(check) if check.skipped => skipped(&check.message),
            Some(check) => {
                PartResult::Checked { passed: check.passed, message: check.message.clone() }
            }
            None if !own.is_empty() => PartResult::Ran(own),
            None if old.status == ProblemStatus::CompileError => PartResult::DidNotBuild,
            None => continue,
        };
        parts.insert(part.name().to_owned(), result);
    }
    ProblemRecord {
        status: old.status,
        reason: if old.status == ProblemStatus::Ungraded {
            discreet(old.reason)
        } else {
            old.reason
        },
        compiler_output: old.compiler_output,
        language: old.language,
        sources: old.sources,
        fingerprint: old.fingerprint,
        is_template: old.is_template,
        authors: old.authors,
        has_unknown_author: false,
        notes: old.notes,
        flags: old.flags,
        parts,
        ..ProblemRecord::default()
    }
}

/// A checker's fault could quote a hidden case. Staff still have all of it, in a flag.
fn discreet(reason: String) -> String {
    let may_quote = reason.contains("the checker ") || reason.contains(" does not build:\n");
    if may_quote { "a case could not be judged".to_owned() } else { reason }
}

/// A check that did not apply earned nothing, whether or not its `languages` said so.
fn skipped(message: &str) -> PartResult {
    let why = message.strip_prefix("skipped, since ").unwrap_or(message);
    let needs = why.strip_prefix("it needs ").and_then(|rest| rest.strip_suffix(" to pass first"));
    match needs {
        Some(names) => PartResult::Blocked { needs: vec![names.to_owned()] },
        None if why.starts_with("it does not apply") => {
            PartResult::CannotRun { why: why.to_owned() }
        }
        None => PartResult::Fault { why: why.to_owned() },
    }
}

fn case_run(old: OldCase) -> CaseRun {
    let OldCase { name, verdict, credit, cpu_ms, wall_ms, memory_kib, failure } = old;
    if verdict == Verdict::Skipped {
        return CaseRun::skipped(&name, &failure.unwrap_or_default().message);
    }
    let failure = failure.map(|old| StaffOnly::new(Box::new(self::failure(old, verdict))));
    CaseRun { name, verdict, credit, cpu_ms, wall_ms, memory_kib, failure, ..CaseRun::default() }
}

fn failure(old: OldFailure, verdict: Verdict) -> model::Failure {
    let place = old.message.rfind(" at line ").filter(|_| verdict == Verdict::RuntimeError);
    model::Failure {
        cause: cause(&old.cause),
        place: place.map_or(String::new(), |at| old.message[at..].to_owned()),
        message: old.message,
        explanation: old.explanation,
        staff_note: old.for_staff,
        output: old.output,
        stderr: old.stderr,
        diff: old.diff,
        excerpts: Vec::new(),
        answer: old.answer,
        if_forgiven: old.if_forgiven,
    }
}

fn cause(words: &str) -> Cause {
    if let Some(kind) = words.strip_prefix("crash with ") {
        return Cause::Exception(kind.to_owned());
    }
    if let Some(ending) = words.strip_prefix("the program ended with ") {
        return Cause::Ended(ending.to_owned());
    }
    if let Some(list) = words.strip_prefix("accepted with a deduction for ") {
        let mut slips = Slip::ALL.to_vec();
        slips.retain(|slip| list.contains(slip.words()));
        slips.sort_by_key(|slip| list.find(slip.words()));
        return Cause::Deduction(slips);
    }
    match words {
        "wrong answer" => Cause::WrongAnswer,
        "wrong result" => Cause::WrongResult,
        "wrong lines among the right ones" => Cause::WrongLinesAmongRight,
        "partly right" => Cause::PartlyRight,
        "the same output whatever the input" => Cause::SameOutput,
        "no output" => Cause::NoOutput,
        "binary output" => Cause::BinaryOutput,
        "lines are repeated" => Cause::RepeatedLines,
        "extra lines, such as debug text, around the right answer" => Cause::ExtraLines,
        "lines are missing" => Cause::MissingLines,
        "only line ends or trailing space differ" => Cause::LineEnds,
        "only the spacing differs" => Cause::Spacing,
        "a prompt or label is printed with the right answer" => Cause::Prompt,
        "only upper and lower case differ" => Cause::LetterCase,
        "the right lines are in another order" => Cause::LineOrder,
        "only brackets, commas or quotes differ" => Cause::Punctuation,
        "only prompts, case and spacing differ" => Cause::PromptsCaseAndSpacing,
        "other text is printed around the right answer" => Cause::WordsAround,
        "too slow" => Cause::TooSlow,
        "waits and does not end" => Cause::Waits,
        "too much memory" => Cause::TooMuchMemory,
        "too much output" => Cause::TooMuchOutput,
        "too much written to files" => Cause::TooMuchWritten,
        "too many processes" => Cause::TooManyProcesses,
        "the function could not be called" => Cause::NotCallable,
        "the program reads past the end of the input" => Cause::ReadsPastInput,
        "Python 2 run as Python 3" => {
            Cause::OlderDialect { written_in: "Python 2".to_owned(), run_as: "Python 3".to_owned() }
        }
        // Only a fault had words of its own.
        _ => Cause::NotJudged,
    }
}
