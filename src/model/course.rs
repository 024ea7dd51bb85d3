//! The people of a course and its policies. They are stored with the records, so that scores can
//! be worked out again from those alone.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::marking::{Item, Mark, Marking};
use super::origin::LmsId;
use super::record::{is_same_work, names_every_file};
use super::slip_days::{SlipHistory, SlipRule};
use crate::basics::{Millis, Points, fingerprint};
use crate::files::Dialect;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Course {
    pub roster: Vec<Person>,
    /// By submission, whose it is. One that is not here is from the person with its id or login.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub owners: BTreeMap<String, Vec<Owner>>,
    /// By person, the name of a team of theirs in which somebody else handed work in alone.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub unclaimed_teams: BTreeMap<String, String>,
    pub upload: Option<Upload>,
    pub late: Option<LateRule>,
    /// Absent where the earlier results cannot be had, as on Gradescope.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slip_history: Option<SlipHistory>,
    /// By student.
    pub overrides: BTreeMap<String, Vec<Override>>,
    pub marks: Vec<Marks>,
    /// By problem, then by student.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub markings: BTreeMap<String, BTreeMap<String, Marking>>,
    /// The students whose overrides now ask for other files than were graded, with what was.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub to_regrade: BTreeMap<String, FileChoice>,
}

impl Course {
    pub fn pull(&self) -> Option<&Pull> {
        self.upload.as_ref()?.pull.as_ref()
    }

    pub fn marking(&self, problem: &str, student: &str) -> Option<&Marking> {
        self.markings.get(problem)?.get(student)
    }

    /// A hash of a student's mark, if they have one that does not name all of the work that it was
    /// given for: a row of a CSV file, or a mark that a person or an earlier version wrote.
    pub fn mark_without_work(&self, marks: &Marks, student: &str) -> Option<String> {
        match self.written_mark(marks, student) {
            Some(mark) if mark.source.as_deref().is_some_and(names_every_file) => None,
            Some(mark) => Some(fingerprint(mark)),
            None => marks.given.get(student).map(fingerprint),
        }
    }

    /// The fingerprint of the work that a student's mark was given for, as far as it is known.
    pub fn marked_work<'c>(&'c self, marks: &'c Marks, student: &str) -> Option<&'c str> {
        let mark = self.mark_without_work(marks, student);
        let first = marks.first_read.get(student).filter(|it| mark.as_ref() == Some(&it.mark));
        let first = first.map(|first| first.work.as_str());
        let named = self.written_mark(marks, student).and_then(|mark| mark.source.as_deref());
        first.filter(|first| named.is_none_or(|named| is_same_work(named, first))).or(named)
    }

    pub fn has_mark(&self, marks: &Marks, student: &str) -> bool {
        marks.given.contains_key(student) || self.written_mark(marks, student).is_some()
    }

    fn written_mark(&self, marks: &Marks, student: &str) -> Option<&Mark> {
        self.marking(&marks.problem, student)?.marks.get(&marks.check).filter(|it| it.is_given())
    }

    /// Those who share a submission by the roster or the download; none if it is one student's.
    pub fn team_of(&self, submission: &str) -> &[Owner] {
        self.owners.get(submission).filter(|owners| owners.len() > 1).map_or(&[], Vec::as_slice)
    }

    /// What a student's overrides say is to be graded.
    pub fn file_choice(&self, student: &str) -> FileChoice {
        let mut choice = FileChoice::default();
        for decision in self.overrides.get(student).into_iter().flatten() {
            choice.chosen.extend(decision.choose.clone());
            choice.attempt = decision.attempt.or(choice.attempt);
            if decision.file.is_some() {
                choice.file = decision.file.clone();
                choice.file_fingerprint = decision.file_fingerprint.clone();
            }
        }
        choice
    }

    /// A key to which two of a student's overrides give different values, as they may after a merge.
    pub fn contradiction(&self, student: &str) -> Option<String> {
        let decisions = self.overrides.get(student)?;
        decisions.iter().find_map(|one| decisions.iter().find_map(|other| one.contradiction(other)))
    }

    /// What a student's record was made from.
    pub fn graded_choice(&self, student: &str) -> FileChoice {
        self.to_regrade.get(student).cloned().unwrap_or_else(|| self.file_choice(student))
    }

    pub fn slip_rule(&self) -> Option<&SlipRule> {
        self.late.as_ref()?.slip_days.as_ref()
    }

    pub fn has_times_by_hand(&self) -> bool {
        self.overrides.values().flatten().any(|decision| decision.submitted.is_some())
    }
}

/// One of those whom a submission is from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Owner {
    /// Their id on the roster or, if they are not on it, what else they are known by.
    pub id: String,
    pub name: String,
    pub is_on_roster: bool,
    /// Why they are not, or why a person should check that it is them.
    pub doubt: Option<String>,
}

/// A row of the gradebook or, where there is none, someone whom a roster or a download names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    /// The LMS's id.
    pub id: String,
    pub name: String,
    /// Logins and SIS ids, in lower case.
    pub keys: Vec<String>,
    pub group: Option<String>,
    pub has_submitted: bool,
    /// They have been given a new attempt, and a download lacks the earlier ones.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_reopened: bool,
    /// How late the LMS says that their work is, in its own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub called_late: Option<String>,
    /// What to upload for a zero, where the LMS would skip a plain one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zero_cell: Option<String>,
    /// What `submitted` is if the gradebook's clock is in another zone than it was taken for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submitted_otherwise: Option<Timestamp>,
    pub submitted: Option<Timestamp>,
    pub due: Option<Timestamp>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_excused: bool,
    /// What the row says that a person should know, such as that the work is a draft.
    pub remarks: Vec<String>,
    /// The row's cells under [`Upload::headings`].
    pub cells: Vec<String>,
}

impl Person {
    /// Their id, their name and their logins.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.id, &self.name].into_iter().chain(&self.keys).map(String::as_str)
    }
}

/// The shape of the file that goes back to the LMS.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Upload {
    pub lms: LmsId,
    pub dialect: Dialect,
    pub headings: Vec<String>,
    /// The index of the score among them.
    pub column: usize,
    pub possible: Option<Points>,
    pub zero_for_missing: bool,
    /// Present if the scores go back by `judge push`, and no file is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pull: Option<Pull>,
}

/// An assignment in an LMS, as it was when its class was pulled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pull {
    pub address: String,
    pub possible: Option<Points>,
    /// For those who have none of their own.
    pub due: Option<Timestamp>,
    pub deducts_lateness: bool,
}

impl Pull {
    /// For [`Person::due`], from the due time that the LMS has for them.
    pub fn own_due(&self, in_the_lms: Option<Timestamp>) -> Option<Timestamp> {
        (in_the_lms != self.due).then(|| in_the_lms.unwrap_or(LateRule::NEVER))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LateRule {
    pub due: Timestamp,
    pub zone: String,
    pub grace: Millis,
    /// These two are percentages of the maximum score.
    pub per_day: Points,
    pub cap: Points,
    /// The days that an LMS's late mark counts as when there is no time.
    pub marked_days: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slip_days: Option<SlipRule>,
}

impl LateRule {
    /// In place of a due time, where there is none.
    pub const NEVER: Timestamp = Timestamp::MAX;

    pub fn time_zone(&self) -> TimeZone {
        TimeZone::get(&self.zone).unwrap_or(TimeZone::UTC)
    }
}

/// One decision of the instructor's about one student.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Override {
    /// For the instructor alone.
    pub reason: String,
    pub due: Option<Timestamp>,
    pub submitted: Option<Timestamp>,
    pub excused: bool,
    pub adjust: Option<Points>,
    /// For the student.
    pub comment: Option<String>,
    /// What was graded instead, as the overrides file names it.
    pub file: Option<String>,
    /// A hash of what that held.
    pub file_fingerprint: Option<String>,
    /// By problem, which of the student's own files is the work.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub choose: BTreeMap<String, String>,
    /// Which attempt counts, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<usize>,
    /// The code of the held score that it accepts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accept: Option<String>,
    /// What that work gets instead, before marks and lateness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Points>,
}

impl Override {
    /// The keys that it sets and that a student can have only one of, each with its value.
    fn single_keys(&self) -> Vec<(String, String)> {
        let own = [
            ("due", self.due.map(|time| time.to_string())),
            ("submitted", self.submitted.map(|time| time.to_string())),
            ("attempt", self.attempt.map(|number| number.to_string())),
            ("file", self.file.clone()),
        ];
        let own = own.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        let chosen =
            self.choose.iter().map(|(problem, file)| (format!("choose.{problem}"), file.clone()));
        let accepted = self
            .accept
            .iter()
            .map(|code| (format!("accept = \"{code}\""), fingerprint(&self.score)));
        own.chain(chosen).chain(accepted).collect()
    }

    /// A key that both set, of those that a student can have only one of.
    pub fn shared_key(&self, other: &Override) -> Option<String> {
        let others = other.single_keys();
        self.single_keys()
            .into_iter()
            .map(|(key, _)| key)
            .find(|key| others.iter().any(|(it, _)| it == key))
    }

    /// Such a key, to which they give different values.
    pub fn contradiction(&self, other: &Override) -> Option<String> {
        let others = other.single_keys();
        let differs = |(key, value): &(String, String)| {
            others.iter().any(|(it, its)| it == key && its != value)
        };
        self.single_keys().into_iter().find(differs).map(|(key, _)| key)
    }
}

/// The keys of a student's overrides that decide what is run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FileChoice {
    pub file: Option<String>,
    pub file_fingerprint: Option<String>,
    pub chosen: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<usize>,
}

impl FileChoice {
    /// A file's content counts only where both know it.
    pub fn is_like(&self, other: &FileChoice) -> bool {
        let contents = self.file_fingerprint.as_ref().zip(other.file_fingerprint.as_ref());
        self.file == other.file
            && self.chosen == other.chosen
            && self.attempt == other.attempt
            && contents.is_none_or(|(a, b)| a == b)
    }
}

/// A check that a person marks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marks {
    pub problem: String,
    pub check: String,
    /// From its CSV file, by student: points and a comment.
    pub given: BTreeMap<String, (Points, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
    /// By student, for a mark that does not itself say which work it was given for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub first_read: BTreeMap<String, FirstRead>,
}

/// The work that a mark was for when `judge` first read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FirstRead {
    /// What [`Course::mark_without_work`] gave.
    pub mark: String,
    /// What `ProblemRecord::fingerprint_for_marks` gave.
    pub work: String,
}
