//! Grades the attempt, or the commit, that counts for a student.

use std::collections::BTreeMap;

use jiff::Timestamp;
use tracing::info;

use super::branches;
use super::clones::{CommitRule, Taken};
use super::cohort::Cohort;
use crate::basics::{Fault, about, contain, text};
use crate::intake::{Student, Submission};
use crate::model::{
    Attempt, AttemptRule, Attempts, Concern, Directory, Flag, HandInTime, ProblemRecord,
    ProblemStatus, Revision, Risk, Rubric, StudentRecord,
};
use crate::pipeline::{self, Grader, authors};
use crate::score::attempts::{Choosing, earned};
use crate::score::commits::CAUTION;
use crate::score::{Deadline, deadline};

pub struct Grading<'g, 'a> {
    pub grader: &'g Grader<'a>,
    pub cohort: &'g Cohort,
    pub rubric: &'g Rubric,
    pub directory: Directory<'g>,
}

impl Grading<'_, '_> {
    /// A bug of ours that a student's files bring out leaves only that student ungraded.
    pub fn record(&self, student: &Student) -> Result<StudentRecord, Fault> {
        contain(|| self.try_to_record(student)).unwrap_or_else(|bug| {
            Ok(StudentRecord::ungraded(&student.id, student.origin.clone(), self.rubric, &bug))
        })
    }

    fn try_to_record(&self, student: &Student) -> Result<StudentRecord, Fault> {
        let _about = about(&student.id);
        let deadline = deadline(&self.cohort.course, &self.directory, &student.id, &student.origin);
        let mut record = if student.attempts().len() > 1 {
            self.of_several_attempts(student, deadline.as_ref())?
        } else {
            self.of_one_attempt(student, deadline.as_ref())?
        };
        record.flags.extend(student.flags.iter().cloned());
        info!(target: "cost", "in the sandbox");
        Ok(record)
    }

    /// With the choices that the student's overrides make among the files.
    fn grade(&self, student: &Student, mut submission: Submission) -> Result<StudentRecord, Fault> {
        // Someone with no files has nothing to choose from, and may be a partner.
        if !submission.files.is_empty() {
            submission.chosen = self.cohort.course.file_choice(&student.id).chosen;
        }
        let corrected = self.cohort.corrected.get(&student.id);
        pipeline::record(self.grader, &student.id, &student.origin, &submission, corrected)
    }

    fn of_one_attempt(
        &self,
        student: &Student,
        deadline: Option<&Deadline>,
    ) -> Result<StudentRecord, Fault> {
        let Cohort { class, inputs, claims, .. } = self.cohort;
        let pinned = claims.get(&student.id).and_then(|claim| claim.commit.as_deref());
        let wanted = CommitRule { deadline, at_due: inputs.at_due, pinned };
        let Taken { files, history, flag } = wanted.take(|| class.repository(student));
        let mut record = self.grade(student, files.unwrap_or_else(|| class.read(student)))?;
        record.flags.extend(flag);
        if pinned.is_none() && !self.cohort.corrected.contains_key(&student.id) {
            let end = deadline.filter(|_| inputs.at_due).map(Deadline::end_of_grace);
            self.try_other_branches(student, &mut record, end)?;
        }
        // The roster's time is that of the last push, and not that of an earlier commit.
        if let Some((history, deadline)) = history.as_ref().zip(deadline)
            && let Revision::AtDue(graded) = &history.graded
            && let Some(pushed) = record.origin.submitted.take()
            && deadline.days_late(&pushed) > 0
            && graded.as_ref() == history.commits.first()
        {
            let doubt =
                format!("the roster has it handed in late, but no commit is dated so; {CAUTION}");
            record.flags.push(Flag::new(Concern::Late, doubt).holding(Risk::TooHigh));
        }
        Ok(StudentRecord { history, ..record })
    }

    /// `end` is the last time at which a commit counts, if dates matter.
    fn try_other_branches(
        &self,
        student: &Student,
        record: &mut StudentRecord,
        end: Option<Timestamp>,
    ) -> Result<(), Fault> {
        if !branches::has_lost(self.rubric, record) {
            return Ok(());
        }
        let Some(Ok(repository)) = self.cohort.class.repository(student) else { return Ok(()) };
        let others = repository.history().and_then(|commits| {
            let graded = commits.iter().find(|commit| end.is_none_or(|end| commit.date <= end));
            repository.other_branches(graded, end)
        });
        let others = others.unwrap_or_else(|error| {
            let doubt = format!("its other branches cannot be seen, since {error}");
            record.flags.push(Flag::new(Concern::Files, doubt));
            Vec::new()
        });
        let grade = |files| self.grade(student, files);
        branches::hold_for_better(self.rubric, record, &repository, &others, grade)
    }

    fn of_several_attempts(
        &self,
        student: &Student,
        deadline: Option<&Deadline>,
    ) -> Result<StudentRecord, Fault> {
        let by_hand = self.cohort.course.file_choice(&student.id).attempt;
        let choosing = Choosing { rubric: self.rubric, deadline, by_hand };
        let all = student.attempts().into_iter().map(|time| self.untried(student, time)).collect();
        let rule = self.grader.assignment.submissions.attempts;
        let mut attempts = Attempts { rule, all, counted: 0 };
        let mut records = BTreeMap::new();
        if rule == AttemptRule::Best && by_hand.is_none() {
            for (at, attempt) in attempts.all.iter_mut().enumerate() {
                let record = self.of_attempt(student, at)?;
                attempt.is_empty = is_empty(&record);
                attempt.results = record.problems.clone();
                attempt.results.values_mut().for_each(drop_sources);
                records.insert(at, record);
            }
        }
        loop {
            let at = choosing.choose(&attempts);
            if let Some(mut record) = records.remove(&at) {
                info!(target: "attempt", "attempt {} of {} counts", at + 1, attempts.all.len());
                record.origin.submitted = Some(attempts.all[at].time.clone());
                if records
                    .values()
                    .any(|other| self.documents_in(other) > self.documents_in(&record))
                {
                    let doubt = "an attempt that does not count has a document to mark, which this one \
                                 lacks; an override with `attempt` can choose it";
                    record.flags.push(Flag::new(Concern::Files, doubt).holding(Risk::TooLow));
                }
                return Ok(StudentRecord {
                    attempts: Some(Attempts { counted: at, ..attempts }),
                    ..record
                });
            }
            let record = self.of_attempt(student, at)?;
            attempts.all[at].is_empty = is_empty(&record);
            records.insert(at, record);
        }
    }

    /// Its headers are read even so, since a partner may be named in this attempt alone.
    fn untried(&self, student: &Student, time: &HandInTime) -> Attempt {
        let assignment = self.grader.assignment;
        let authors = if assignment.selected().any(authors::are_asked_for) {
            authors::by_problem(assignment, &self.cohort.class.read_attempt(student, Some(time)))
        } else {
            BTreeMap::new()
        };
        Attempt { time: time.clone(), is_empty: false, authors, results: Default::default() }
    }

    /// Some students hand in one file at a time, and others all of their work again under new
    /// names. So an attempt is graded both alone and with the earlier files that it does not replace.
    fn of_attempt(&self, student: &Student, at: usize) -> Result<StudentRecord, Fault> {
        let _about = about(&format!("attempt {}", at + 1));
        let times = student.attempts();
        let read = |at: usize| self.cohort.class.read_attempt(student, Some(times[at]));
        let own = read(at);
        let before = (0..at).map(read).fold(Submission::default(), |all, one| one.laid_over(&all));
        let together = own.clone().laid_over(&before);
        let (own_paths, all_paths) = (self.paths_of_work(&own), self.paths_of_work(&together));
        let mut alone = self.grade(student, own)?;
        let earned_alone = earned(self.rubric, &alone.problems);
        if own_paths == all_paths || earned_alone.is_graded && earned_alone.at_most.is_full() {
            return Ok(alone);
        }
        info!(target: "attempt", "it is graded again, with the files of earlier attempts that it does not replace");
        let mut joined = self.grade(student, together)?;
        let earned_joined = earned(self.rubric, &joined.problems);
        // Marks come later, so a document shows in no score yet.
        let gains = earned_joined.at_most.total() > earned_alone.at_most.total()
            || self.documents_in(&joined) > self.documents_in(&alone);
        let used =
            all_paths.iter().filter(|path| joined.unused.iter().all(|one| one.path != **path));
        let (own_used, earlier_used): (Vec<_>, Vec<_>) =
            used.partition(|path| own_paths.contains(path));
        let earlier = text::list(earlier_used);
        // A small file of data is given to a program, though it is listed as unused.
        let adds = !own_used.is_empty()
            || is_empty(&alone) && !own_paths.is_empty() && {
                let earned_before = earned(self.rubric, &self.grade(student, before)?.problems);
                earned_joined.at_most.total() > earned_before.at_most.total()
            };
        if earned_joined.is_graded && adds && (gains || !earned_alone.is_graded) {
            let said =
                format!("this attempt was graded together with {earlier}, from earlier attempts");
            joined.flags.push(Flag::new(Concern::Files, &said));
            joined.notes.push(said);
            return Ok(joined);
        }
        if gains && !is_empty(&alone) {
            let doubt = "the attempt that counts is graded alone, though files of earlier attempts may \
                         earn more; an override with `attempt` or `file` can choose them";
            alone.flags.push(Flag::new(Concern::Files, doubt).holding(Risk::TooLow));
        }
        Ok(alone)
    }

    /// The files that may be the work for some problem.
    fn paths_of_work(&self, submission: &Submission) -> Vec<String> {
        if !self.grader.assignment.selected().any(|problem| problem.is_document) {
            return submission.files.iter().map(|file| file.path.clone()).collect();
        }
        let left_out = submission.left_out_to_read().map(|file| file.path.clone());
        submission.files_to_read().map(|file| file.path.clone()).chain(left_out).collect()
    }

    /// How many of the problems that are a document alone have been handed in.
    fn documents_in(&self, record: &StudentRecord) -> usize {
        let works = self.grader.assignment.selected().zip(record.problems.values());
        works.filter(|(problem, work)| problem.is_document && work.was_run()).count()
    }
}

fn is_empty(record: &StudentRecord) -> bool {
    record.problems.values().all(|work| work.status == ProblemStatus::Missing)
}

fn drop_sources(work: &mut ProblemRecord) {
    work.sources.clear();
    work.files.clear();
}
