//! What Moodle's fields mean.

use jiff::Timestamp;

use super::replies::{Assignment, File, Grade, Module, Plugin, Status, Submission};
use crate::basics::Points;
use crate::remote::system::{Attempt, RemoteFile, Typed};

/// 0 is no time.
pub fn time(seconds: i64) -> Option<Timestamp> {
    Timestamp::from_second(seconds).ok().filter(|_| seconds > 0)
}

impl Assignment {
    pub fn takes_feedback_as(&self, plugin: &str) -> bool {
        self.configs.iter().any(|it| {
            (&*it.subtype, &*it.plugin, &*it.name) == ("assignfeedback", plugin, "enabled")
                && it.value.as_deref() == Some("1")
        })
    }

    pub fn hides_names(&self) -> bool {
        self.blindmarking != 0 && self.revealidentities == 0
    }
}

impl Module {
    pub fn why_it_takes_nothing(&self) -> Option<&'static str> {
        let mut methods = self.advancedgrading.iter().flatten().flat_map(|area| &area.method);
        if methods.any(|method| !method.is_empty()) {
            Some("it is graded by a rubric or a marking guide, and Moodle would drop a score")
        } else if self.advancedgrading.is_none() && self.grade.is_none() {
            Some(
                "Moodle tells only an editing teacher whether it has a rubric; use the token of one",
            )
        } else {
            None
        }
    }
}

impl Submission {
    /// None if it holds nothing, as a reopened one does.
    pub fn as_attempt(&self) -> Option<Attempt> {
        let typed = text_in(&self.plugins, "onlinetext").and_then(Typed::text);
        let files = files_in(&self.plugins);
        let is_empty = files.is_empty() && typed.is_none();
        if is_empty && self.status != "submitted" || self.status == "new" {
            return None;
        }
        Some(Attempt {
            number: self.attemptnumber + 1,
            time: time(self.timemodified).unwrap_or_default(),
            typed: typed.or(is_empty.then(|| Typed::pointer("This can only be seen in Moodle."))),
            files,
            is_draft: self.status != "submitted",
        })
    }
}

pub fn files_in(plugins: &[Plugin]) -> Vec<RemoteFile> {
    let areas = plugins.iter().filter(|plugin| plugin.kind == "file").flat_map(|it| &it.fileareas);
    areas.flat_map(|area| &area.files).map(File::as_remote).collect()
}

pub fn text_in(plugins: &[Plugin], kind: &str) -> Option<String> {
    let field = plugins.iter().find(|plugin| plugin.kind == kind)?.editorfields.first()?;
    field.text.clone()
}

impl File {
    fn as_remote(&self) -> RemoteFile {
        RemoteFile {
            folders: self
                .filepath
                .split('/')
                .filter(|it| !it.is_empty())
                .map(str::to_owned)
                .collect(),
            name: self.filename.clone(),
            size: self.filesize,
            identity: self.timemodified,
            url: self.fileurl.clone(),
        }
    }
}

impl Grade {
    pub fn points(&self) -> Option<Points> {
        Points::from_cell(self.grade.as_deref()?).filter(|points| !points.is_negative())
    }

    /// Differs after each save. A row with no grader and no grade may be from opening the grading page, but
    /// a worksheet leaves a comment in such a row too.
    pub fn last_save(&self) -> String {
        format!("{} {} {:?}", self.timemodified, self.attemptnumber, self.grade)
    }
}

impl Status {
    /// The row of the attempt that is open, even if it holds nothing.
    pub fn current(&self, is_group_work: bool) -> Option<&Submission> {
        let last = self.lastattempt.as_ref()?;
        if is_group_work { last.teamsubmission.as_ref() } else { last.submission.as_ref() }
    }

    /// Those before the `current` one that hold anything, oldest first.
    pub fn earlier_attempts(&self, current: u32) -> Vec<Attempt> {
        let earlier = self.previousattempts.iter().filter(|it| it.attemptnumber < current);
        let mut attempts =
            Vec::from_iter(earlier.filter_map(|it| it.submission.as_ref()?.as_attempt()));
        attempts.sort_by_key(|attempt| attempt.number);
        attempts
    }
}
