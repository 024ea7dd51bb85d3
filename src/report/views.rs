//! A student's result as they see it, and as staff do.

use std::ops::Deref;

use super::audience::Audience;
use super::feedback::{Detail, Feedback, notebooks};
use super::notebook::Reading;
use crate::model::{ScoredProblem, ScoredStudent};

/// Feedback with nothing in it that its student may not see. Every format for students starts here.
pub struct StudentView(Feedback);

impl StudentView {
    pub fn new(title: &str, student: &ScoredStudent) -> StudentView {
        StudentView(Feedback::new(title, student, Audience::Student, Detail::OnePerCause))
    }

    /// For a student who ran `judge` on their own work, and so is also told of its faults.
    pub fn of_own_run(title: &str, student: &ScoredStudent) -> StudentView {
        StudentView(Feedback::new(title, student, Audience::StudentAlone, Detail::OnePerCause))
    }

    /// For a group to read, under its own name.
    pub fn addressed_to(mut self, group: &str) -> StudentView {
        self.0.who = group.to_owned();
        self
    }
}

impl Deref for StudentView {
    type Target = Feedback;

    fn deref(&self) -> &Feedback {
        &self.0
    }
}

pub fn for_staff(title: &str, student: &ScoredStudent, detail: Detail) -> Feedback {
    Feedback::new(title, student, Audience::Staff, detail)
}

pub fn notebook_for_staff(problem: &ScoredProblem, path: &str) -> Reading {
    notebooks::reading(problem, path, Audience::Staff)
}
