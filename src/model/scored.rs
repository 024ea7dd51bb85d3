//! A student's records joined to the rubric, with their points. Reports are made from this.

use std::fmt;

use serde::Serialize;

use super::case::CaseRun;
use super::commit::History;
use super::course::Person;
use super::flag::{Concern, Flag};
use super::marking::FileComment;
use super::origin::Origin;
use super::record::{ProblemRecord, ProblemStatus, Unused};
use super::rubric::{CaseRubric, PartRubric, ProblemRubric};
use super::score::{Loss, Score};
use super::slip_days::SlipUse;
use crate::basics::{Points, Rounded, StaffOnly, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum StudentStatus {
    Graded,
    Missing,
    Excused,
    Ungraded,
}

impl fmt::Display for StudentStatus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            StudentStatus::Graded => "graded",
            StudentStatus::Missing => "missing",
            StudentStatus::Excused => "excused",
            StudentStatus::Ungraded => "ungraded",
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct ScoredStudent<'r> {
    pub id: String,
    pub name: Option<String>,
    /// Their row of the gradebook.
    pub person: Option<&'r Person>,
    /// Of what they handed in themselves.
    pub origin: Origin,
    /// What their group handed in, where the LMS says who is in it.
    pub group_upload: Option<GroupUpload>,
    /// Of their own submission or their group's, if it had several. Oldest first.
    pub attempts: Vec<ScoredAttempt>,
    /// Likewise, if it is a clone.
    pub history: Option<History>,
    /// Means nothing unless [`ScoredStudent::final_score`] gives it.
    pub score: Score,
    /// The same, as their gradebook would have it.
    pub scaled: Option<ScaledScore>,
    pub unused: Vec<Unused>,
    pub notes: Vec<String>,
    pub flags: Vec<Flag>,
    /// What each override did, with its reason.
    pub overrides: Vec<StaffOnly<String>>,
    pub adjustments: Vec<Adjustment>,
    /// Present if the course has slip days.
    pub slip_days: Option<SlipUse>,
    pub excused: bool,
    /// It is in doubt which work counts, so nothing goes into the gradebook.
    pub withheld: bool,
    /// Why what is missing may lie elsewhere, so that no zero for it goes into the gradebook.
    pub may_lie_elsewhere: Option<String>,
    pub problems: Vec<ScoredProblem<'r>>,
}

/// A score out of the points possible in an LMS.
#[derive(Clone, Debug)]
pub struct ScaledScore {
    /// The name of the LMS.
    pub system: &'static str,
    pub points: Rounded,
    pub possible: Rounded,
    /// It would be more, but the LMS takes nothing above the points possible.
    pub is_cut: bool,
}

#[derive(Clone, Debug)]
pub struct GroupUpload {
    pub id: String,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct ScoredAttempt {
    /// As people read it.
    pub time: String,
    pub counts: bool,
    /// After any deduction for lateness, and before marks. Only `best` grades every attempt.
    pub score: Option<Rounded>,
}

/// What was added to the problems' scores, or taken off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adjustment {
    /// In a few words.
    pub reason: String,
    pub points: Points,
    /// The one of the student's notes that tells of it.
    pub note: String,
    /// What staff read in its place.
    pub staff_note: StaffOnly<String>,
}

impl ScoredStudent<'_> {
    pub fn status(&self) -> StudentStatus {
        if self.excused {
            StudentStatus::Excused
        } else if self.problems.iter().any(|problem| problem.final_score().is_none()) {
            StudentStatus::Ungraded
        } else if self.adjustments.is_empty() && self.problems.iter().all(ScoredProblem::is_missing)
        {
            StudentStatus::Missing
        } else {
            StudentStatus::Graded
        }
    }

    pub fn has_source(&self) -> bool {
        self.problems.iter().any(ScoredProblem::has_source)
    }

    pub fn final_score(&self) -> Option<&Score> {
        matches!(self.status(), StudentStatus::Graded | StudentStatus::Missing)
            .then_some(&self.score)
    }

    /// The score as it stands, if only outstanding marks or holds keep it from being final.
    pub fn score_so_far(&self) -> Option<&Score> {
        let waits = self.status() == StudentStatus::Ungraded;
        (waits && self.problems.iter().all(ScoredProblem::has_results)).then_some(&self.score)
    }

    /// Whether a person has yet to accept the score of any problem.
    pub fn is_held(&self) -> bool {
        !self.excused && self.problems.iter().any(|problem| problem.hold.is_some())
    }

    /// "87.5 / 100", or why there is no score.
    pub fn score_or_status(&self) -> String {
        self.final_score().map_or(self.status().to_string(), Score::to_string)
    }

    pub fn all_flags(&self) -> impl Iterator<Item = &Flag> {
        self.flags.iter().chain(self.problems.iter().flat_map(|problem| &problem.record.flags))
    }

    /// Whether a flag only says that one of the adjustments was made for lateness.
    pub fn is_deduction(&self, flag: &Flag) -> bool {
        let tells_of = |one: &Adjustment| flag.message.for_staff().starts_with(&one.reason);
        flag.kind == Concern::Late && self.adjustments.iter().any(tells_of)
    }

    /// "Ada Quill (4021)", or only the id.
    pub fn label(&self) -> String {
        self.name.as_ref().map_or(self.id.clone(), |name| format!("{name} ({})", self.id))
    }

    /// "sum: " to put before what is said of one problem, where there are several.
    pub fn prefix_for(&self, problem: &ScoredProblem) -> String {
        if self.problems.len() > 1 { format!("{}: ", problem.name()) } else { String::new() }
    }

    /// Adds points, or takes them off down to zero: first regular ones, then extra credit.
    pub fn adjust(&mut self, adjustment: Adjustment) {
        let points = &adjustment.points;
        let before = self.score.total();
        let regular = &self.score.regular + points;
        if regular.is_negative() {
            self.score.extra = (&self.score.extra + &regular).max(Points::default());
        }
        self.score.regular = regular.max(Points::default());
        if !points.is_zero() {
            self.adjustments
                .push(Adjustment { points: &self.score.total() - &before, ..adjustment });
        }
    }
}

#[derive(Clone, Debug)]
pub struct ScoredProblem<'r> {
    pub rubric: &'r ProblemRubric,
    pub record: ProblemRecord,
    /// The same for students who worked together on this problem.
    pub team: String,
    /// Who handed the work in: the student, a partner, or their group.
    pub uploader: String,
    /// The checks that a person has yet to mark. Until then it has no final score.
    pub unmarked: Vec<String>,
    /// Nor has it one while it is held.
    pub hold: Option<Hold>,
    /// In the order of the source.
    pub comments: Vec<FileComment>,
    pub score: Score,
    /// One for each part of the rubric.
    pub parts: Vec<ScoredPart<'r>>,
}

/// Why a problem's score waits for a person.
#[derive(Clone, Debug)]
pub struct Hold {
    /// What the work would get, before marks and lateness.
    pub score: Score,
    pub reasons: Vec<StaffOnly<String>>,
    /// What an override accepts it by. Other work, another score or another kind of doubt has another.
    pub code: String,
}

impl Hold {
    /// How its flag ends.
    pub fn how_to_accept(&self) -> String {
        format!(". To let it count: `accept = \"{}\"`", self.code)
    }

    /// "held at 87.5 / 100: …".
    pub fn in_words(&self) -> StaffOnly<String> {
        let reasons = Vec::from_iter(self.reasons.iter().map(|reason| reason.for_staff().as_str()));
        StaffOnly::new(format!("held at {}: {}", self.score, reasons.join("; and ")))
    }
}

impl ScoredProblem<'_> {
    pub fn name(&self) -> &str {
        &self.rubric.name
    }

    pub fn final_score(&self) -> Option<&Score> {
        (self.status() != ProblemStatus::Ungraded).then_some(&self.score)
    }

    /// Whether it is held, or a mark is outstanding.
    pub fn waits_for_a_person(&self) -> bool {
        self.hold.is_some() || !self.unmarked.is_empty()
    }

    /// That of its record, unless it waits for a person.
    pub fn status(&self) -> ProblemStatus {
        if self.waits_for_a_person() { ProblemStatus::Ungraded } else { self.record.status }
    }

    /// In one line, why its status is not `graded`.
    pub fn reason(&self) -> String {
        match &self.unmarked[..] {
            _ if self.hold.is_some() => "the staff have yet to confirm its score".to_owned(),
            [] => self.record.reason.clone(),
            [check] => format!("{check} has not been marked yet"),
            checks => format!("{} have not been marked yet", text::list(checks)),
        }
    }

    /// Whether all that is graded by running stands, even if it waits for a person.
    pub fn has_results(&self) -> bool {
        self.record.status != ProblemStatus::Ungraded
    }

    pub fn has_source(&self) -> bool {
        self.record.status != ProblemStatus::Missing
    }

    /// Nothing was handed in, and nobody has given a mark all the same.
    fn is_missing(&self) -> bool {
        !self.has_source() && self.record.parts.is_empty()
    }

    pub fn runs(&self) -> impl Iterator<Item = &CaseRun> + Clone {
        self.parts.iter().flat_map(ScoredPart::runs)
    }
}

#[derive(Clone, Debug)]
pub struct ScoredPart<'r> {
    pub rubric: &'r PartRubric,
    pub state: PartState,
    /// What a check found, what a marker said, or why the part did not run.
    pub message: String,
    /// One for each case of the rubric, unless the state is [`PartState::Absent`].
    pub cases: Vec<ScoredCase<'r>>,
    pub score: Score,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartState {
    Passed,
    Failed,
    Skipped,
    AwaitingMark,
    /// Grading never came to it: the work is missing, or could not be started on.
    Absent,
}

#[derive(Clone, Debug)]
pub struct ScoredCase<'r> {
    pub rubric: &'r CaseRubric,
    pub run: CaseRun,
}

impl ScoredPart<'_> {
    pub fn name(&self) -> &str {
        self.rubric.name()
    }

    /// Whether a case of it has cost points. Where enough mutants are caught, the others cost none.
    pub fn has_lost_on_a_case(&self) -> bool {
        !self.catches_enough() && self.runs().any(CaseRun::lost_points)
    }

    /// The student's tests earn all its points, whatever mutants they miss.
    pub fn catches_enough(&self) -> bool {
        self.mutants_needed().is_some() && self.state == PartState::Passed
    }

    pub fn mutants_needed(&self) -> Option<usize> {
        self.rubric.group()?.mutants_needed
    }

    pub fn is_group(&self) -> bool {
        self.rubric.group().is_some()
    }

    /// The points that it has lost for good: regular ones, then extra credit.
    pub fn loss(&self) -> Loss {
        if self.state == PartState::AwaitingMark { Loss::default() } else { self.score.loss() }
    }

    /// Whether it lost points by its own failure, and not for another part's.
    pub fn has_failure(&self) -> bool {
        self.has_lost_on_a_case() || self.state == PartState::Failed && !self.score.is_full()
    }

    /// It is worth no points.
    pub fn is_advice(&self) -> bool {
        self.score == Score::default()
    }

    pub fn runs(&self) -> impl Iterator<Item = &CaseRun> + Clone {
        self.cases.iter().map(|case| &case.run)
    }
}
