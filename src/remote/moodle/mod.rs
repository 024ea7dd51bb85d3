//! Moodle's web services. A save replaces the grade, the comment and the workflow's state together, so
//! whatever is to stay is read first and sent back.

mod api;
mod comment;
mod reading;
mod replies;

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek};

use jiff::Timestamp;

use self::api::Api;
pub use self::api::{token_by_password, token_in_link};
use self::reading::{files_in, text_in, time};
use self::replies::{Assignment, Module, ModuleReply, Participant, Plugin, Status, Submission};
use super::http::{Failure, Fields, fields};
use super::stamp::Stamp;
use super::system::{
    self, Attempt, Comment, Enrolled, Giver, Grade, Group, Post, Remote, RemoteFile, Room, Setup,
    Standing, alias,
};
use super::tokens::Token;
use crate::basics::{MIB, Points, text};
use crate::lms::{GROUP_PREFIX, pulled};
use crate::markup::TypedText;
use crate::model::Pull;
use crate::settings::LmsAddress;

const FEEDBACK_FILE: &str = "feedback.txt";
const STATUS: &str = "mod_assign_get_submission_status";
const RELEASED: &str = "released";
const DEFAULT_GROUP: &str = "these students share one submission only because Moodle has each of \
                             them in no group, or in two";

pub struct Moodle {
    api: Api,
    module: Module,
    assignment: Assignment,
    takes_comments: bool,
    takes_files: bool,
    setup: Setup,
}

pub fn owner(address: &LmsAddress, token: Token) -> Result<String, Failure> {
    Ok(Api::open(address, token)?.1.fullname)
}

impl Moodle {
    pub fn open(address: &LmsAddress, module: &str, token: Token) -> Result<Moodle, Failure> {
        let (api, site) = Api::open(address, token)?;
        if site.downloadfiles == Some(0) {
            return Err(Failure::refused("the token's service may not download files"));
        }
        let ModuleReply { cm: module } =
            api.read("core_course_get_course_module", fields([("cmid", &module)]))?;
        let all: replies::Courses =
            api.read("mod_assign_get_assignments", fields([("courseids[0]", &module.course)]))?;
        let mut all = all.courses.into_iter().flat_map(|course| course.assignments);
        let assignment = all.find(|one| module.modname == "assign" && one.id == module.instance);
        let assignment =
            assignment.ok_or(Failure::refused("Moodle shows no assignment at this address"))?;
        let takes_comments = assignment.takes_feedback_as("comments");
        let takes_files = assignment.takes_feedback_as("file") && site.uploadfiles != Some(0);
        let setup = setup(address, &module, &assignment, takes_comments || takes_files);
        Ok(Moodle { api, module, assignment, takes_comments, takes_files, setup })
    }

    fn is_group_work(&self) -> bool {
        self.assignment.teamsubmission != 0
    }

    /// Under blind marking an id stays hidden for good, so that marks keep to it.
    fn id_for(&self, id: String) -> String {
        if self.assignment.blindmarking != 0 { alias(&self.setup.pull.address, &id) } else { id }
    }

    fn about(&self, user: i64) -> Fields {
        fields([("assignid", &self.assignment.id), ("userid", &user)])
    }

    fn flags(&self) -> Result<HashMap<i64, replies::Flags>, Failure> {
        let flags =
            self.api.rows::<replies::Flags>("mod_assign_get_user_flags", self.assignment.id)?;
        Ok(flags.into_iter().map(|flags| (flags.userid, flags)).collect())
    }

    /// `row` is that of their newest attempt, or their group's.
    fn enrolled(
        &self,
        participant: Participant,
        row: Option<&Submission>,
    ) -> Result<Enrolled, Failure> {
        let Participant { id: user, fullname, email, username, idnumber, .. } = participant;
        let mut attempts = match row {
            Some(row) if row.attemptnumber > 0 => self
                .api
                .read::<Status>(STATUS, self.about(user))?
                .earlier_attempts(row.attemptnumber),
            _ => Vec::new(),
        };
        attempts.extend(row.and_then(Submission::as_attempt));
        let group =
            self.is_group_work().then(|| self.group(participant.groupid, participant.groupname));
        let student = Enrolled {
            user,
            id: self.id_for(user.to_string()),
            group,
            attempts,
            ..Enrolled::default()
        };
        // Someone who may see through blind marking is sent the real names.
        if self.assignment.hides_names() {
            let name = participant.recordid.map(|number| format!("Participant {number}"));
            return Ok(Enrolled { name: name.unwrap_or_default(), ..student });
        }
        let logins = [username, idnumber, email].into_iter().flatten().filter(|it| !it.is_empty());
        Ok(Enrolled { name: fullname, logins: logins.collect(), ..student })
    }

    fn group(&self, id: Option<i64>, name: Option<String>) -> Group {
        let id = id.unwrap_or(0);
        let name = if id == 0 { Some("Default group".to_owned()) } else { name };
        let name = name.filter(|_| !self.assignment.hides_names()).unwrap_or_default();
        Group {
            id: format!("{GROUP_PREFIX}{}", self.id_for(id.to_string())),
            name: TypedText::of(&name).whole.trim().to_owned(),
            doubt: (id == 0).then_some(DEFAULT_GROUP),
        }
    }

    /// `listed` is their row in the list of grades, which is read where the status may hide it.
    fn standing(
        &self,
        user: i64,
        state: &str,
        listed: Option<&replies::Grade>,
    ) -> Result<Standing, Failure> {
        let status: Status = self.api.read_raw(STATUS, self.about(user))?;
        let current = status.current(self.is_group_work());
        let number = current.map_or(0, |row| row.attemptnumber);
        let open = current.and_then(Submission::as_attempt);
        let newest = open.clone().or_else(|| status.earlier_attempts(number).pop());
        let mut standing =
            Standing { version: newest.as_ref().map(Attempt::version), ..Standing::default() };
        standing.slot.attempt = current.map(|row| row.attemptnumber.into());
        standing.slot.workflow_state = state.to_owned();
        standing.is_seen_at_once = self.assignment.markingworkflow == 0 || state == RELEASED;

        let shown = status.feedback.as_ref();
        let mut row = shown
            .and_then(|it| it.grade.as_ref())
            .or(listed)
            .filter(|it| it.attemptnumber == number);
        let mut plugins = shown.map_or(&[][..], |feedback| &feedback.plugins);
        if let Some(earlier) = newest.filter(|_| open.is_none()) {
            let found =
                status.previousattempts.iter().find(|it| it.attemptnumber + 1 == earlier.number);
            row = found.and_then(|attempt| attempt.grade.as_ref());
            plugins = found.map_or(&[], |attempt| &attempt.feedbackplugins);
            standing.obstacle =
                Some("Moodle has opened a new attempt since this work, and it is empty".into());
        }
        if !self.takes_comments && !self.takes_files {
            standing.feedback = Room::Off;
        } else if plugins.is_empty() && !standing.is_seen_at_once {
            standing.feedback = Room::Unseen(row.map(replies::Grade::last_save));
            standing.slot.goes_in_a_file = !self.takes_comments;
        } else {
            self.read_feedback(plugins, &mut standing)?;
        }
        standing.grade = row.and_then(replies::Grade::points).map(|points| {
            let is_ours = standing.stamps.last().is_some_and(|stamp| stamp.claims(&points));
            Grade {
                points,
                giver: if is_ours { Giver::Judge } else { Giver::Person },
                is_stale: false,
            }
        });
        Ok(standing)
    }

    /// Finds our posts, and the place for the next. That is where the last one is, or else a place
    /// that is free, or else below a person's comment.
    fn read_feedback(&self, plugins: &[Plugin], standing: &mut Standing) -> Result<(), Failure> {
        let files = files_in(plugins);
        let named = files.iter().find(|file| file.name == FEEDBACK_FILE && file.size < 16 * MIB);
        let in_file = named.map(|file| self.text_of(file)).transpose()?.unwrap_or_default();
        standing.slot.has_our_file = comment::is_untouched(&in_file);
        let has_only_our_file = files.len() == 1 && standing.slot.has_our_file;
        let comment =
            Comment { text: text_in(plugins, "comments").unwrap_or_default(), is_plain: false };
        standing.stamps.extend(Stamp::at_end_of(&in_file).map(|(_, stamp)| stamp));
        standing.stamps.extend(comment.stamp());

        let can_use_file = self.takes_files && (files.is_empty() || has_only_our_file);
        let prefers_file =
            comment.stamp().is_none() && (has_only_our_file || comment.has_a_persons());
        standing.slot.goes_in_a_file = can_use_file && (prefers_file || !self.takes_comments);
        if !can_use_file && !self.takes_comments {
            standing.feedback = Room::Taken;
        }
        standing.slot.comment = comment;
        Ok(())
    }

    fn text_of(&self, file: &RemoteFile) -> Result<String, Failure> {
        let broken =
            |error: std::io::Error| Failure::Broken(format!("cannot keep a file: {error}"));
        let (mut copy, mut bytes) = (tempfile::tempfile().map_err(broken)?, Vec::new());
        self.api.download(file, &mut copy)?;
        copy.rewind().and_then(|()| copy.read_to_end(&mut bytes)).map_err(broken)?;
        Ok(text::read(&bytes))
    }
}

fn setup(
    address: &LmsAddress,
    module: &Module,
    assignment: &Assignment,
    takes_feedback: bool,
) -> Setup {
    let cautions = [
        (
            !takes_feedback,
            "the assignment takes no feedback; turn on \"Feedback comments\" in its settings",
        ),
        (
            assignment.hides_names(),
            "marking is blind: Moodle shows students the feedback, which has the score, before it reveals identities and grades",
        ),
        (assignment.attemptreopenmethod == "untilpass", "a failing grade opens a new attempt"),
    ];
    Setup {
        system: &pulled::FROM_MOODLE,
        title: TypedText::of(&assignment.name).whole.trim().to_owned(),
        pull: Pull {
            address: address.in_full(),
            possible: Points::decimal(assignment.grade).filter(|_| assignment.grade > 0.0),
            due: time(assignment.duedate),
            deducts_lateness: false,
        },
        takes_nothing: module.why_it_takes_nothing().map(str::to_owned),
        takes_no_score: (assignment.grade <= 0.0)
            .then(|| "it is graded on a scale or not at all, and not in points".to_owned()),
        cautions: cautions
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, words)| words.to_owned())
            .collect(),
        shares_grades: false,
    }
}

impl Remote for Moodle {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn students(&self) -> Result<Vec<Enrolled>, Failure> {
        let id = self.assignment.id;
        let rows = self.api.rows::<Submission>("mod_assign_get_submissions", id)?;
        let mut newest: HashMap<(i64, i64), &Submission> = HashMap::new();
        for row in &rows {
            let owner = if row.userid == 0 { (0, row.groupid) } else { (row.userid, 0) };
            let kept = newest.entry(owner).or_insert(row);
            *kept = std::cmp::max_by_key(*kept, row, |it| it.attemptnumber);
        }
        let form = fields([
            ("assignid", &id),
            ("groupid", &0),
            ("filter", &""),
            ("includeenrolments", &0),
        ]);
        let participants: Vec<Participant> = self.api.read("mod_assign_list_participants", form)?;
        if participants.is_empty() {
            return Err(Failure::refused(
                "Moodle shows the token's owner no student who is assigned this work",
            ));
        }
        let flags = self.flags()?;
        let mut students = Vec::new();
        for one in participants {
            let owner =
                if self.is_group_work() { (0, one.groupid.unwrap_or(0)) } else { (one.id, 0) };
            let listed_due = flags.get(&one.id).and_then(|flags| time(flags.extensionduedate));
            students
                .push(Enrolled { listed_due, ..self.enrolled(one, newest.get(&owner).copied())? });
        }
        // Moodle's own order would tell who is who.
        students.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(students)
    }

    /// An extension is listed, and counts before an override, which is not.
    fn due_time(&self, student: &Enrolled) -> Result<Option<Timestamp>, Failure> {
        if student.listed_due.is_some() {
            return Ok(student.listed_due);
        }
        let form = fields([
            ("assignid", &self.assignment.id),
            ("userid", &student.user),
            ("embeduser", &0),
        ]);
        Ok(time(self.api.read::<replies::Dates>("mod_assign_get_participant", form)?.duedate))
    }

    fn download(&self, file: &RemoteFile, to: &mut File) -> Result<(), Failure> {
        self.api.download(file, to)
    }

    fn standings(&self, students: &[&Enrolled]) -> Result<Vec<Result<Standing, Failure>>, Failure> {
        let has_workflow = self.assignment.markingworkflow != 0;
        let flags = if has_workflow { self.flags()? } else { HashMap::new() };
        let mut grades = Vec::new();
        // A status has no grade that is not yet in the gradebook, unless feedback comes with it.
        if has_workflow || self.assignment.hides_names() {
            grades =
                self.api.rows::<replies::Grade>("mod_assign_get_grades", self.assignment.id)?;
        }
        system::each(students, |student| {
            let state = flags.get(&student.user).and_then(|flags| flags.workflowstate.as_deref());
            let listed = grades.iter().find(|grade| grade.userid == student.user);
            self.standing(student.user, state.unwrap_or_default(), listed)
        })
    }

    fn look_closer(&self, student: &Enrolled, standing: &mut Standing) -> Result<(), Failure> {
        let form = fields([("courseid", &self.module.course), ("userid", &student.user)]);
        let report: replies::GradeReport =
            self.api.read("gradereport_user_get_grade_items", form)?;
        let mut items = report.usergrades.iter().flat_map(|user| &user.gradeitems);
        let Some(item) = items.find(|item| item.cmid == Some(self.module.id)) else {
            return Ok(());
        };
        if item.gradeislocked == Some(true) {
            standing.obstacle = Some("the grade is locked in Moodle's gradebook".to_owned());
        } else if item.gradeisoverridden == Some(true) {
            standing.obstacle =
                Some("a person has overridden the grade in Moodle's gradebook".to_owned());
        }
        if standing.grade.is_none() {
            standing.earlier_grade = item.graderaw.and_then(Points::decimal);
        }
        // Only the gradebook's copy of a comment has its true format.
        standing.slot.comment.is_plain = item.feedbackformat == Some(comment::PLAIN)
            && item.feedback.as_ref() == Some(&standing.slot.comment.text);
        standing.is_seen_at_once &= item.gradeishidden != Some(true);
        Ok(())
    }

    fn post(&self, student: &Enrolled, standing: &Standing, post: &Post) -> Result<(), Failure> {
        let slot = &standing.slot;
        let grade = post.grade.as_ref().or(standing.grade.as_ref().map(|grade| &grade.points));
        let mut form = fields([
            ("assignmentid", &self.assignment.id),
            ("userid", &student.user),
            ("grade", &grade.map_or(-1.0, Points::as_f64)),
            // With its number, the grade cannot land on an attempt that is made meanwhile.
            ("attemptnumber", &slot.attempt.unwrap_or(-1)),
            ("addattempt", &0),
            ("workflowstate", &slot.workflow_state),
            ("applytoall", &0),
        ]);
        let mut comment = slot.comment.clone();
        match post.stamped_text() {
            Some(text) if slot.goes_in_a_file => {
                let area = self.api.upload(FEEDBACK_FILE, text.as_bytes())?;
                form.extend(fields([("plugindata[files_filemanager]", &area)]));
            }
            Some(text) if slot.has_our_file => {
                comment = comment.with(&format!("{}{text}", comment::REPLACES_THE_FILE));
            }
            Some(text) => comment = comment.with(&text),
            None => {}
        }
        if self.takes_comments {
            form.extend(fields([
                ("plugindata[assignfeedbackcomments_editor][text]", &comment.text),
                ("plugindata[assignfeedbackcomments_editor][format]", &comment.format()),
            ]));
        }
        self.api.write("mod_assign_save_grade", form)
    }
}
