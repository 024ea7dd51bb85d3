//! What each API has to answer.

use std::collections::BTreeSet;
use std::fs::File;

use jiff::Timestamp;

use super::http::Failure;
use super::stamp::Stamp;
use crate::basics::{Points, fingerprint};
use crate::lms::Lms;
use crate::lms::pulled::Pulled;
use crate::markup::TypedText;
use crate::model::Pull;

pub trait Remote {
    fn setup(&self) -> &Setup;

    /// Every student who is assigned the work.
    fn students(&self) -> Result<Vec<Enrolled>, Failure>;

    /// With their extension or override, which may take a request.
    fn due_time(&self, student: &Enrolled) -> Result<Option<Timestamp>, Failure>;

    fn download(&self, file: &RemoteFile, to: &mut File) -> Result<(), Failure>;

    /// What is there for each of them now. An error for all is the outer one.
    fn standings(&self, students: &[&Enrolled]) -> Result<Vec<Result<Standing, Failure>>, Failure>;

    /// Adds what matters only if something is to be written, and takes a further request.
    fn look_closer(&self, _student: &Enrolled, _standing: &mut Standing) -> Result<(), Failure> {
        Ok(())
    }

    /// It is sent once, so after a failure it may or may not be saved.
    fn post(&self, student: &Enrolled, standing: &Standing, post: &Post) -> Result<(), Failure>;
}

/// For [`Remote::standings`]. It stops at a failure that would meet the others too.
pub fn each(
    students: &[&Enrolled],
    mut read: impl FnMut(&Enrolled) -> Result<Standing, Failure>,
) -> Result<Vec<Result<Standing, Failure>>, Failure> {
    let mut standings = Vec::new();
    for student in students {
        match read(student) {
            Err(failure) if failure.is_general() => return Err(failure),
            standing => standings.push(standing),
        }
    }
    Ok(standings)
}

/// The assignment's settings.
pub struct Setup {
    pub system: &'static Pulled,
    pub title: String,
    pub pull: Pull,
    /// Why nothing can be posted, if so.
    pub takes_nothing: Option<String>,
    /// Why no score can be, if so.
    pub takes_no_score: Option<String>,
    /// What its settings do to a post that may come as a surprise.
    pub cautions: Vec<String>,
    /// One member's grade goes to the whole group.
    pub shares_grades: bool,
}

impl Setup {
    pub fn can_excuse(&self) -> bool {
        self.system.excused_cell().is_some()
    }
}

#[derive(Clone, Default)]
pub struct Enrolled {
    /// The LMS's own number. Under blind marking it is written nowhere.
    pub user: i64,
    pub id: String,
    pub name: String,
    pub logins: Vec<String>,
    pub group: Option<Group>,
    /// It is not known which group they are in.
    pub may_be_in_any_group: bool,
    /// As far as the lists give it. [`Remote::due_time`] has the last word.
    pub listed_due: Option<Timestamp>,
    pub is_excused: bool,
    /// Those that hold anything, oldest first. In a group, they are the group's.
    pub attempts: Vec<Attempt>,
}

impl Enrolled {
    pub fn version(&self) -> Option<String> {
        self.attempts.last().map(Attempt::version)
    }
}

/// What stands for an id under blind marking. It is the same in every pull of one assignment.
pub fn alias(address: &str, id: &str) -> String {
    format!("anon-{}", &fingerprint(&(address, id))[..10])
}

#[derive(Clone)]
pub struct Group {
    /// As an id in the reports.
    pub id: String,
    pub name: String,
    /// Why its members' scores need a person.
    pub doubt: Option<&'static str>,
}

#[derive(Clone, Default)]
pub struct Attempt {
    /// From 1.
    pub number: u32,
    pub time: Timestamp,
    pub files: Vec<RemoteFile>,
    pub typed: Option<Typed>,
    pub is_draft: bool,
}

impl Attempt {
    /// A hash of what it holds, as far as that is known without downloading it.
    pub fn content(&self) -> String {
        fingerprint(&(self.listing(), self.typed.as_ref().map(|typed| &typed.html)))
    }

    /// Differs once anything new is handed in. Typed text is not in it, since it is sent in several forms.
    pub fn version(&self) -> String {
        fingerprint(&(self.time, self.listing(), self.is_draft))
    }

    fn listing(&self) -> BTreeSet<String> {
        let files = self.files.iter();
        files.map(|it| fingerprint(&(&it.folders, &it.name, it.size, it.identity))).collect()
    }
}

#[derive(Clone)]
pub struct Typed {
    pub name: &'static str,
    pub html: String,
}

impl Typed {
    /// None for a box that was left empty.
    pub fn text(html: String) -> Option<Typed> {
        (!TypedText::of(&html).is_blank()).then_some(Typed { name: "onlinetext.html", html })
    }

    /// For a link, a recording, or anything else that only a person can open.
    pub fn pointer(words: &str) -> Typed {
        Typed { name: "link.html", html: format!("<p>{}</p>", escape(words)) }
    }
}

pub fn escape(text: &str) -> String {
    let mut html = String::new();
    pulldown_cmark_escape::escape_html_body_text(&mut html, text).expect("it writes to memory");
    html
}

#[derive(Clone)]
pub struct RemoteFile {
    /// These two are a student's text, and no path.
    pub folders: Vec<String>,
    pub name: String,
    pub size: u64,
    /// Differs for another upload of the same name and size.
    pub identity: i64,
    pub url: String,
}

/// What the LMS has for one student.
#[derive(Clone, Default)]
pub struct Standing {
    /// Of the newest attempt that holds anything.
    pub version: Option<String>,
    pub grade: Option<Grade>,
    pub is_excused: bool,
    /// Of our posts, oldest first.
    pub stamps: Vec<Stamp>,
    /// Why nothing may be written.
    pub obstacle: Option<String>,
    /// That of an earlier attempt, which the gradebook has until anything is saved for this one.
    pub earlier_grade: Option<Points>,
    pub feedback: Room,
    pub is_seen_at_once: bool,
    pub will_be_deducted: bool,
    /// What the system needs to write without harm.
    pub slot: Slot,
}

#[derive(Clone)]
pub struct Grade {
    pub points: Points,
    pub giver: Giver,
    /// The LMS has it as given for an earlier attempt.
    pub is_stale: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Giver {
    Judge,
    /// The LMS itself, for missing work.
    Policy,
    /// Or anything that cannot be told from one.
    Person,
}

/// Whether there is room for feedback.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum Room {
    #[default]
    Free,
    /// The assignment takes none.
    Off,
    /// A person's is in every place.
    Taken,
    /// The LMS does not show what is there, and a save would replace it. This is the mark of the last
    /// save, if there was one.
    Unseen(Option<String>),
}

#[derive(Clone, Default)]
pub struct Slot {
    /// In the system's own count.
    pub attempt: Option<i64>,
    pub workflow_state: String,
    /// The comment as it is stored.
    pub comment: Comment,
    pub has_our_file: bool,
    pub goes_in_a_file: bool,
}

#[derive(Clone, Default)]
pub struct Comment {
    pub text: String,
    /// Otherwise it is HTML.
    pub is_plain: bool,
}

#[derive(Clone, Default)]
pub struct Post {
    pub excuses: bool,
    pub grade: Option<Points>,
    pub feedback: Option<Feedback>,
    /// Even a post with no feedback has one, for the receipts.
    pub stamp: Option<Stamp>,
}

#[derive(Clone)]
pub struct Feedback {
    /// With none of a student's text.
    pub headline: String,
    pub text: String,
}

impl Post {
    /// The feedback, with the stamp as its last line.
    pub fn stamped_text(&self) -> Option<String> {
        Some(format!("{}\n\n{}\n", self.feedback.as_ref()?.text.trim_end(), self.stamp.as_ref()?))
    }
}
