//! What needs a person's attention. Students with the same message share an item.

use std::collections::BTreeMap;

use crate::model::{Concern, Flag, ScoredStudent};

#[derive(Clone)]
pub struct Attention {
    pub kind: Concern,
    pub students: Vec<String>,
    pub message: String,
    /// Present if it comes of comparing students, and so is no flag of any one of them.
    pub finding: Option<Finding>,
}

/// Where a comparison of students found something.
#[derive(Clone, PartialEq, Eq)]
pub struct Finding {
    pub problem: String,
    /// The case or the part.
    pub at: Option<String>,
}

impl Finding {
    pub(super) fn at(problem: &str, at: Option<&str>) -> Option<Finding> {
        Some(Finding { problem: problem.to_owned(), at: at.map(str::to_owned) })
    }
}

/// `reason` is the main one for the lost points.
pub fn flag_of_zero(student: &ScoredStudent, reason: &str) -> Option<Flag> {
    let score = student.final_score()?;
    let is_zero = score.total().is_zero() && !score.max.is_zero();
    is_zero.then(|| Flag::new(Concern::Zero, format!("scored zero: {reason}")))
}

/// The students, by the kind and the message of a flag.
#[derive(Default)]
pub struct Flags(BTreeMap<(Concern, String), Vec<String>>);

impl Flags {
    pub fn add(&mut self, student: &ScoredStudent, reason: &str) {
        let mut add = |flag: &Flag, prefix: &str| {
            let message = format!("{prefix}{}", flag.message.for_staff());
            self.0.entry((flag.kind, message)).or_default().push(student.id.clone());
        };
        student.flags.iter().for_each(|flag| add(flag, ""));
        for problem in student.problems.iter().filter(|_| !student.excused) {
            problem.record.flags.iter().for_each(|flag| add(flag, &student.prefix_for(problem)));
        }
        if let Some(zero) = flag_of_zero(student, reason) {
            add(&zero, "");
        }
    }

    pub fn items(&self) -> impl Iterator<Item = Attention> {
        self.0.iter().map(|((kind, message), students)| Attention {
            kind: *kind,
            students: students.clone(),
            message: message.clone(),
            finding: None,
        })
    }
}
