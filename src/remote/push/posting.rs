//! Posts for one unit after another, and reads each back.

use super::receipts::{self, Receipt, Receipts};
use super::rows::{Outcome, Row};
use super::steps::Step;
use super::unit::{Decided, Unit};
use crate::basics::Fault;
use crate::remote::http::Failure;
use crate::remote::system::{Enrolled, Post, Remote, Room, Standing};

/// After this many units in a row that the server has failed, it is taken to be down.
const MOST_FAILURES_IN_A_ROW: usize = 3;

pub struct Posting<'r> {
    remote: &'r dyn Remote,
    receipts: Receipts,
    /// The server's, since it last worked.
    failures: Vec<Failure>,
}

impl<'r> Posting<'r> {
    pub fn new(remote: &'r dyn Remote, receipts: Receipts) -> Posting<'r> {
        Posting { remote, receipts, failures: Vec::new() }
    }

    /// Posts only where one of the unit's `rows` has it planned, since nobody has agreed to more.
    pub fn post(&mut self, unit: &Unit, rows: &mut [Row]) -> Result<(), Fault> {
        let planned = Vec::from_iter((0..rows.len()).filter(|&at| rows[at].is_planned()));
        if planned.is_empty() {
            return Ok(());
        }
        let outcomes = match self.failures.get(MOST_FAILURES_IN_A_ROW - 1) {
            Some(failure) => Err(format!("it was not tried, since {failure}")),
            None => self.try_to_post(unit, planned.clone())?,
        };
        for at in planned {
            rows[at].outcome = match &outcomes {
                Ok(outcomes) => outcomes[at].clone(),
                Err(why) => Outcome::NotSaved(why.clone()),
            };
        }
        Ok(())
    }

    /// Gives an outcome for each member, or why none is known.
    fn try_to_post(
        &mut self,
        unit: &Unit,
        mut planned: Vec<usize>,
    ) -> Result<Result<Vec<Outcome>, String>, Fault> {
        let remote = self.remote;
        let before =
            match unit.read(remote).and_then(|all| unit.decide(remote, all, &self.receipts)) {
                Ok(before) => before,
                Err(failure) => return Ok(Err(self.count(failure))),
            };
        // An excuse has to be there before the group's grade, which passes over it.
        planned
            .sort_by_key(|&at| !matches!(before[at].step, Step::Post(Post { excuses: true, .. })));
        let (mut sent, mut refusal) = (Vec::new(), None);
        for at in planned {
            let (Step::Post(post), None) = (&before[at].step, &refusal) else { continue };
            let student = &unit.targets[at].student;
            self.keep_receipt(student, post, &before[at].as_shown, false)?;
            refusal = remote.post(student, &before[at].standing, post).err();
            sent.push((at, post, refusal.is_none()));
        }
        let standings = match unit.read(remote) {
            Ok(standings) => standings,
            Err(failure) => {
                return Ok(Err(format!("it could not be read back: {}", self.count(failure))));
            }
        };
        for (at, post, was_taken) in sent {
            let there = standings[at].grade.as_ref().map(|grade| &grade.points);
            // A post may be there though its reply was lost.
            let is_there = match &post.grade {
                Some(grade) => Some(grade) == there,
                None => was_taken || standings[at].feedback != before[at].as_shown.feedback,
            };
            if is_there {
                self.keep_receipt(&unit.targets[at].student, post, &standings[at], true)?;
            }
        }
        if !refusal.as_ref().is_some_and(Failure::is_general) {
            self.failures.clear();
        }
        let refusal = refusal.map(|failure| self.count(failure));
        let after = unit.steps(standings, &self.receipts);
        let pairs = before.iter().zip(&after);
        Ok(Ok(pairs.map(|(before, after)| verdict(before, after, refusal.as_deref())).collect()))
    }

    /// Returns it in words.
    fn count(&mut self, failure: Failure) -> String {
        let words = failure.to_string();
        self.failures.extend(failure.is_general().then_some(failure));
        words
    }

    /// Only if the LMS would not show the post's stamp, or does not.
    fn keep_receipt(
        &mut self,
        student: &Enrolled,
        post: &Post,
        standing: &Standing,
        is_read_back: bool,
    ) -> Result<(), Fault> {
        let Some(stamp) = post.stamp.clone() else { return Ok(()) };
        if standing.feedback == Room::Free && (!is_read_back || standing.stamps.contains(&stamp)) {
            return Ok(());
        }
        self.receipts.add(Receipt {
            address: self.remote.setup().pull.address.clone(),
            student: student.id.clone(),
            stamp,
            is_read_back,
            save: receipts::mark(standing),
        })
    }
}

/// What has come of a post. Only the reading back is evidence, whatever the reply was.
fn verdict(before: &Decided, after: &Decided, refusal: Option<&str>) -> Outcome {
    let grade = after.standing.grade.as_ref().map(|grade| grade.points.round());
    let there = grade.map_or("no grade".to_owned(), |grade| format!("the grade {grade}"));
    let why = match (&before.step, &after.step, refusal) {
        (Step::LeftOut(why), ..) => return Outcome::LeftOut(why.clone()),
        (_, Step::Done, _) => return Outcome::Saved,
        (.., Some(refusal)) => refusal,
        (_, Step::LeftOut(why), _) => why,
        _ => "the LMS took the post and did not keep all of it",
    };
    Outcome::NotSaved(format!("{why}; it has {there}"))
}
