//! What goes back to the LMS, and what the instructor should know before sending it.

use super::feedback_zip::FeedbackZip;
use super::format::StudentResult;
use super::gradebook::GradebookFile;
use crate::basics::Fault;
use crate::model::{ClassRecord, Revision};
use crate::score::commits::CAUTION;
use crate::store::Stage;

pub const FILES: [&str; 2] = [GradebookFile::NAME, FeedbackZip::NAME];

pub struct Returns<'a> {
    stage: &'a Stage<'a>,
    gradebook: Option<GradebookFile<'a>>,
    feedback: Option<FeedbackZip<'a>>,
    goes_by_commit_dates: bool,
    is_outdated: bool,
    is_for_lms: bool,
    is_for_push: bool,
}

impl<'a> Returns<'a> {
    pub fn new(class: &'a ClassRecord, stage: &'a Stage) -> Returns<'a> {
        // A shard does not know whose partners its students are.
        let whole = Some(class).filter(|class| class.shard.is_none() && class.outdated.is_empty());
        let is_for_push = whole.is_some_and(|class| class.course.pull().is_some());
        let whole = whole.filter(|_| !is_for_push);
        Returns {
            is_for_push,
            stage,
            gradebook: whole.and_then(GradebookFile::new),
            feedback: whole.map(|class| FeedbackZip::new(class, stage)),
            goes_by_commit_dates: false,
            is_outdated: !class.outdated.is_empty(),
            is_for_lms: class.course.upload.is_some(),
        }
    }

    pub fn add(&mut self, result: &StudentResult) -> Result<(), Fault> {
        let history = result.scored.history.as_ref();
        self.goes_by_commit_dates |=
            history.is_some_and(|one| matches!(one.graded, Revision::AtDue(_)));
        self.is_for_lms |=
            result.scored.origin.lms.is_some() || result.scored.group_upload.is_some();
        if let Some(gradebook) = &mut self.gradebook {
            gradebook.add(&result.scored);
        }
        self.feedback.as_mut().map_or(Ok(()), |feedback| feedback.add(result))
    }

    /// Writes the files, and returns what there is to know of them.
    pub fn finish(self) -> Result<Vec<String>, Fault> {
        if self.is_outdated {
            let said = "there is nothing to upload, since these results are out of date; run `judge grade`";
            return Ok(Vec::from_iter(self.is_for_lms.then(|| said.to_owned())));
        }
        let by_push = "`judge push` shows what would change in the LMS, and asks before it posts";
        let mut said = Vec::from_iter(self.is_for_push.then(|| by_push.to_owned()));
        let mut remarks = Vec::new();
        if let Some(gradebook) = self.gradebook {
            self.stage.write(GradebookFile::NAME, &gradebook.bytes())?;
            said = gradebook.summary();
            remarks = gradebook.remarks();
        }
        if let Some(feedback) = self.feedback {
            remarks.extend(feedback.finish()?);
        }
        if self.goes_by_commit_dates {
            remarks
                .push(format!("{CAUTION}; a roster can pin the commits that your host recorded"));
        }
        remarks.sort();
        Ok([said, remarks].concat())
    }
}
