//! What Canvas's fields mean.

use jiff::{SignedDuration, Timestamp};

use super::replies::{Assignment, Submission};
use crate::basics::Points;
use crate::remote::stamp::Stamp;
use crate::remote::system::{Attempt, Giver, Grade, RemoteFile, Typed};

/// One request saves the grade and then the comment. A grade that is later than this is a person's.
const WITHIN_ONE_POST: SignedDuration = SignedDuration::from_secs(1);

impl Assignment {
    pub fn why_it_takes_nothing(&self) -> Option<&'static str> {
        if self.published == Some(false) {
            Some("it is not published")
        } else if self.moderated_grading == Some(true) {
            Some("its grading is moderated, so grades go through a moderator")
        } else {
            None
        }
    }

    pub fn why_it_takes_no_score(&self) -> Option<&'static str> {
        match self.grading_type.as_deref() {
            Some("pass_fail") => Some("it is graded as complete or incomplete, and not in points"),
            Some("not_graded") => Some("it is not graded"),
            _ if self.use_rubric_for_grading == Some(true) => {
                Some("its rubric is used for grading, and would replace a score")
            }
            _ if self.points_possible.is_none_or(|points| points <= 0.0) => {
                Some("it has no points possible")
            }
            _ => None,
        }
    }
}

impl Submission {
    /// Oldest first. The newest is read from the submission itself, as it is where there is no history.
    pub fn attempts(&self) -> Vec<Attempt> {
        let history = self.submission_history.iter().flatten();
        let earlier = history.filter(|entry| entry.submitted_at != self.submitted_at);
        earlier.chain([self]).filter_map(Submission::as_attempt).collect()
    }

    pub fn as_attempt(&self) -> Option<Attempt> {
        let files = self.attachments.iter().flatten().map(|file| RemoteFile {
            folders: Vec::new(),
            name: file.display_name.clone(),
            size: file.size.unwrap_or_default(),
            identity: file.id,
            url: file.url.clone().unwrap_or_default(),
        });
        let mut files = Vec::from_iter(files);
        let typed = match self.submission_type.as_deref() {
            Some("online_upload") | None if !files.is_empty() => None,
            Some("online_text_entry") => Typed::text(self.body.clone().unwrap_or_default()),
            // Its attachment is Canvas's own picture of the page, which comes later.
            Some("online_url") => {
                files.clear();
                self.url.as_deref().map(Typed::pointer)
            }
            _ => None,
        };
        let unknown = files.is_empty().then(|| Typed::pointer("This can only be seen in Canvas."));
        Some(Attempt {
            number: self.attempt.unwrap_or(1),
            time: self.submitted_at?,
            typed: typed.or(unknown),
            files,
            is_draft: false,
        })
    }

    /// A status that a teacher has set counts before the times.
    pub fn due_time(&self) -> Option<Timestamp> {
        match (self.late_policy_status.as_deref(), self.submitted_at) {
            (Some("late"), Some(time)) => {
                let late_by = SignedDuration::try_from_secs_f64(self.seconds_late?).ok()?;
                time.checked_sub(late_by).ok()
            }
            (Some(_), Some(time)) => self.cached_due_date.filter(|due| *due >= time),
            _ => self.cached_due_date,
        }
    }

    /// Those of our posts, with their times. `is_staff` keeps out what a student has written to look like one.
    pub fn stamps(&self, is_staff: impl Fn(i64) -> bool) -> Vec<(Stamp, Option<Timestamp>)> {
        let mut stamps = Vec::new();
        for comment in self.submission_comments.iter().flatten() {
            let stamp = comment.comment.as_deref().and_then(Stamp::at_end_of);
            if let Some((_, stamp)) = stamp.filter(|_| comment.author_id.is_some_and(&is_staff)) {
                stamps.push((stamp, comment.created_at));
            }
        }
        stamps.sort_by_key(|(_, time)| *time);
        stamps
    }

    pub fn grade(&self, stamps: &[(Stamp, Option<Timestamp>)]) -> Option<Grade> {
        let points = Points::decimal(self.entered_score.or(self.score)?)?;
        let is_ours =
            stamps.iter().rfind(|(stamp, _)| !stamp.is_early).is_some_and(|(stamp, time)| {
                let later =
                    self.graded_at.zip(*time).map(|(graded, post)| graded.duration_since(post));
                stamp.claims(&points) && later.is_none_or(|later| later <= WITHIN_ONE_POST)
            });
        let giver = match self.grader_id {
            None => Giver::Policy,
            Some(1..) if is_ours => Giver::Judge,
            Some(_) => Giver::Person,
        };
        let is_stale = self.grade_matches_current_submission == Some(false);
        Some(Grade { points, giver, is_stale })
    }
}
