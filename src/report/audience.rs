//! The one place that decides what a student may see. On the way to a student, nothing else takes
//! a value out of [`StaffOnly`].

use std::collections::HashSet;

use indexmap::IndexSet;

use crate::basics::{Points, StaffOnly, text};
use crate::model::{
    Adjustment, Basis, CaseRubric, CaseRun, Cause, Clues, Failure, PartResult, PartRubric,
    ProblemRecord, ProblemRubric, ProblemStatus, Rubric, ScoredPart, ScoredProblem, ScoredStudent,
    StudentRecord, Verdict,
};
use crate::toolchain::first_error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Student,
    /// A student who ran `judge`, or had it run, and so has nobody else to hear of a fault.
    StudentAlone,
    Staff,
}

/// The start of a case's files.
#[derive(Default)]
pub struct CaseText {
    pub input: String,
    pub golden: String,
}

/// A failure as far as it can be held against another. Nothing can be read from it.
#[derive(Clone, Copy)]
pub struct Sign<'r> {
    failure: &'r Failure,
    /// The function or the group that it is about. Empty for the whole program.
    subject: &'r str,
}

impl<'r> Sign<'r> {
    pub fn of(run: &'r CaseRun, part: &str, clues: &'r Clues) -> Option<Sign<'r>> {
        let failure = run.failure_for_staff()?;
        let named_in = |words: &str| {
            let words = text::squash(words);
            let named = clues.functions.iter().filter(|own| words.contains(&text::squash(own)));
            named.filter(|own| own.len() > 2).max_by_key(|own| own.len())
        };
        let tested = match &failure.cause {
            Cause::FailsTest(test) => {
                let details = failure.excerpts.first().map(|first| &first.text);
                [test, &failure.message].into_iter().chain(details).find_map(|it| named_in(it))
            }
            _ => None,
        };
        Some(Sign { failure, subject: tested.or(clues.subjects.get(part)).map_or("", |it| it) })
    }

    /// Whether one mistake seems to be behind both.
    pub fn is_like(self, other: Sign) -> bool {
        let (one, same_subject) = (self.failure, self.subject == other.subject);
        let other = other.failure;
        if one.cause.is_crash() {
            let is_told = !one.place.is_empty() || matches!(one.cause, Cause::Ended(_));
            return (&one.cause, &one.place) == (&other.cause, &other.place)
                && (is_told || same_subject || one.message == other.message);
        }
        one.cause.is_like(&other.cause, same_subject)
    }
}

impl Audience {
    fn sees_cases_of(self, part: &PartRubric) -> bool {
        self == Audience::Staff || part.group().is_some_and(|group| group.visible)
    }

    fn sees(self, part: &PartRubric, case: &CaseRubric) -> bool {
        self == Audience::Staff || self.sees_cases_of(part) && case.alias.is_none()
    }

    pub fn case_name(self, case: &CaseRubric) -> &str {
        case.alias.as_ref().filter(|_| self != Audience::Staff).unwrap_or(&case.name)
    }

    pub fn failure(self, part: &PartRubric, case: &CaseRubric, run: &CaseRun) -> Option<Failure> {
        let failure = run.failure_for_staff()?;
        match self {
            Audience::Staff => Some(failure.clone()),
            // A fault's text may quote anything.
            _ if run.verdict == Verdict::JudgeError || !self.sees(part, case) => None,
            _ => Some(Failure { staff_note: String::new(), ..failure.clone() }),
        }
    }

    /// What anyone may know of a failure, even on a hidden case.
    pub fn cause(self, run: &CaseRun) -> Option<Cause> {
        let failure = run.failure_for_staff().filter(|_| run.verdict != Verdict::JudgeError)?;
        Some(failure.cause.without_the_case())
    }

    /// The staff's hint for the first mutant that is missed and has one, while points are missing.
    pub fn hint_of_first_miss<'r>(
        self,
        part: &'r PartRubric,
        runs: &[&CaseRun],
    ) -> Option<&'r str> {
        let needed = part.group()?.mutants_needed.filter(|_| self != Audience::Staff)?;
        let is_short = runs.iter().filter(|run| run.accepted()).count() < needed;
        let is_missed = |case: &&CaseRubric| {
            is_short && runs.iter().any(|run| run.name == case.name && run.lost_points())
        };
        let hint = part.cases().iter().filter(is_missed).find_map(|case| case.hint.as_ref())?;
        Some(hint.for_staff())
    }

    /// Why a problem was not graded as usual. A fault's words are about the staff's machine and files.
    pub fn reason(self, problem: &ScoredProblem) -> String {
        if self == Audience::Student && problem.record.has_fault {
            return "the grader could not finish, and the staff have been shown why".to_owned();
        }
        problem.reason()
    }

    /// What a check found, what a marker said, or why a part did not run.
    pub fn message(self, problem: &ScoredProblem, part: &ScoredPart) -> String {
        match problem.record.parts.get(part.name()) {
            Some(PartResult::Fault { .. }) if self == Audience::Student => {
                "skipped, since the grader could not run it".to_owned()
            }
            _ => part.message.clone(),
        }
    }

    pub fn case_text(self, part: &PartRubric, case: &CaseRubric) -> CaseText {
        if !self.sees(part, case) {
            return CaseText::default();
        }
        CaseText { input: case.input.for_staff().clone(), golden: case.golden.for_staff().clone() }
    }

    pub fn adjustment(self, adjustment: &Adjustment) -> &str {
        if self == Audience::Staff { adjustment.staff_note.for_staff() } else { &adjustment.note }
    }

    /// The flags, but for deductions, which the sum of the score or a note tells of.
    pub fn flags(self, student: &ScoredStudent) -> Vec<String> {
        if self != Audience::Staff {
            return Vec::new();
        }
        let own = student.flags.iter().filter(|flag| !student.is_deduction(flag));
        let mut flags = Vec::from_iter(own.map(|flag| flag.message.for_staff().clone()));
        for problem in &student.problems {
            let (prefix, own) = (student.prefix_for(problem), problem.record.flags.iter());
            flags.extend(own.map(|flag| format!("{prefix}{}", flag.message.for_staff())));
        }
        flags
    }

    /// What each override did, with its reason.
    pub fn overrides<'s>(self, student: &'s ScoredStudent) -> Vec<&'s str> {
        if self != Audience::Staff {
            return Vec::new();
        }
        student.overrides.iter().map(|decision| decision.for_staff().as_str()).collect()
    }
}

/// A problem as if it had no hidden case and no marks. The record is built up from what is known
/// to be safe, so that a new field stays out.
pub fn without_hidden_parts(problem: &ScoredProblem) -> (ProblemRubric, ProblemRecord) {
    let whole = &problem.record;
    let mut rubric = ProblemRubric { name: problem.name().to_owned(), ..ProblemRubric::default() };
    if !problem.has_source() {
        return (rubric, ProblemRecord::missing(&whole.reason));
    }
    let mut record = ProblemRecord {
        status: ProblemStatus::Graded,
        sources: whole.sources.clone(),
        notes: IndexSet::<&String>::from_iter(&whole.open.notes).into_iter().cloned().collect(),
        compiler_output: whole.open.compiler_output.clone(),
        ..ProblemRecord::default()
    };
    for (part, result) in problem.rubric.parts.iter().filter_map(|it| visible_share(it, whole)) {
        record.parts.insert(part.name().to_owned(), result);
        rubric.parts.push(part);
    }
    if record.runs().any(CaseRun::lost_points) {
        record.compiler_warnings.clone_from(&whole.compiler_warnings);
    }
    if !record.compiler_output.is_empty() && !record.runs().any(CaseRun::was_run) {
        record.status = ProblemStatus::CompileError;
        record.reason = first_error(&record.compiler_output);
    }
    (rubric, record)
}

/// What there is to see of a part. One that waits on a hidden part is left out even if it ran,
/// since its being there would tell.
fn visible_share(part: &PartRubric, whole: &ProblemRecord) -> Option<(PartRubric, PartResult)> {
    let is_seen =
        Audience::Student.sees_cases_of(part) || whole.open.parts.contains(&part.part.name);
    let mut result = whole.parts.get(part.name())?.clone();
    let applies = !matches!(result, PartResult::NotApplicable { .. });
    if !is_seen || !applies || !whole.open.has_all_needs_of(&part.part) {
        return None;
    }
    let mut share = part.clone();
    let Basis::Cases(group) = &mut share.basis else { return Some((share, result)) };
    group.cases.retain(|case| Audience::Student.sees(part, case));
    // The points are those of the hidden cases too.
    share.part.points = Points::default();
    if let PartResult::Ran(runs) = &mut result {
        let names = HashSet::<&String>::from_iter(group.cases.iter().map(|case| &case.name));
        runs.retain(|run| names.contains(&run.name));
        // The reason may count the time-outs of hidden cases.
        for run in runs.iter_mut().filter(|run| !run.was_run()) {
            run.skip_reason = "not run".to_owned();
        }
    }
    (!group.cases.is_empty()).then_some((share, result))
}

/// Makes a rubric and a record fit to be stored where the student can read them.
pub fn redact_records(rubric: &mut Rubric, record: &mut StudentRecord) {
    for problem in &mut rubric.problems {
        let work = record.problems.get(&problem.name);
        for part in &mut problem.parts {
            keep_one_hint(part, work.and_then(|work| work.parts.get(&part.part.name)));
        }
    }
    for (problem, work) in &mut record.problems {
        work.flags.retain(|flag| flag.risk.is_some());
        for flag in &mut work.flags {
            flag.message = StaffOnly::new("`judge grade` shows staff why".to_owned());
        }
        let problem = rubric.problems.iter().find(|one| one.name == *problem);
        for (name, result) in &mut work.parts {
            let part =
                problem.and_then(|problem| problem.parts.iter().find(|part| part.name() == name));
            for run in result.runs_mut() {
                let case =
                    part.and_then(|part| part.cases().iter().find(|case| case.name == run.name));
                let seen = part
                    .zip(case)
                    .and_then(|(part, case)| Audience::Student.failure(part, case, run));
                let in_general = |cause: Cause| Failure::new(cause.clone(), cause.to_string());
                let seen = seen.or(Audience::Student.cause(run).map(in_general));
                if let Some(case) = case {
                    run.name = Audience::Student.case_name(case).to_owned();
                }
                run.failure = seen.map(|failure| StaffOnly::new(Box::new(failure)));
            }
        }
    }
    for part in rubric.problems.iter_mut().flat_map(|problem| &mut problem.parts) {
        let Basis::Cases(group) = &mut part.basis else { continue };
        group.line_pattern.take_if(|_| !group.visible);
        for case in group.cases.iter_mut().filter(|case| !group.visible || case.alias.is_some()) {
            case.name = Audience::Student.case_name(case).to_owned();
            case.input = StaffOnly::default();
            case.golden = StaffOnly::default();
        }
    }
}

fn keep_one_hint(part: &mut PartRubric, result: Option<&PartResult>) {
    let runs = Vec::from_iter(result.into_iter().flat_map(PartResult::runs));
    let shown = Audience::Student.hint_of_first_miss(part, &runs).map(str::to_owned);
    let Basis::Cases(group) = &mut part.basis else { return };
    for case in &mut group.cases {
        case.hint.take_if(|hint| Some(hint.for_staff()) != shown.as_ref());
    }
}
