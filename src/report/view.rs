//! The one place where hidden data is dropped. Every format for students starts from here.

use super::sheet::Sheet;
use crate::model::{Graded, ProblemRubric, Record, Rubric, Verdict, Work};

/// A result with nothing in it that its student may not see.
pub struct StudentView(Graded);

impl StudentView {
    pub fn new(rubric: &Rubric, mut graded: Graded) -> StudentView {
        graded.flags.clear();
        graded.overrides.clear();
        for (rubric, problem) in rubric.problems.iter().zip(&mut graded.problems) {
            redact(rubric, &mut problem.work);
        }
        StudentView(graded)
    }

    /// Makes a rubric and a record fit to be stored where the student can read them.
    pub fn redact_records(rubric: &mut Rubric, record: &mut Record) {
        for (rubric, work) in rubric.problems.iter_mut().zip(&mut record.problems) {
            redact(rubric, work);
            for group in rubric.groups.iter_mut().filter(|group| !group.visible) {
                group.line_pattern = None;
                group
                    .cases
                    .iter_mut()
                    .for_each(|case| (case.input, case.golden) = Default::default());
            }
        }
    }

    pub fn graded(&self) -> &Graded {
        &self.0
    }

    pub fn sheet(&self, rubric: &Rubric) -> Sheet {
        Sheet::new(rubric, &self.0, true)
    }
}

fn redact(rubric: &ProblemRubric, work: &mut Work) {
    work.flags.clear();
    for ((group, _), run) in rubric.cases().zip(&mut work.cases) {
        // Why a case was skipped is our own text. A fault's text may quote anything.
        let may_be_told =
            run.verdict == Verdict::Skipped || group.visible && run.verdict != Verdict::JudgeError;
        run.failure = run.failure.take().filter(|_| may_be_told);
        run.failure.iter_mut().for_each(|failure| failure.for_staff.clear());
    }
}
