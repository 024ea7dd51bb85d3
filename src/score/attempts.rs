//! Which of a student's attempts counts, and why.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::deadline::Deadline;
use super::problem;
use crate::basics::{Points, text};
use crate::model::{
    Attempt, AttemptRule, Attempts, Basis, Concern, Flag, HandInTime, ProblemRecord, ProblemStatus,
    Rubric, Score, ScoredAttempt, ScoredStudent,
};

/// What the runs of one attempt earn, before marks and lateness.
pub struct Earned {
    /// An ungraded problem counts in full, since it may turn out so.
    pub at_most: Score,
    pub is_graded: bool,
}

pub fn earned(rubric: &Rubric, results: &IndexMap<String, ProblemRecord>) -> Earned {
    let mut is_graded = true;
    let mut scores = Vec::new();
    for one in &rubric.problems {
        let record = results.get(&one.name).cloned().unwrap_or_default();
        let is_ungraded = record.status == ProblemStatus::Ungraded;
        let mut score = problem::problem(one, record).score;
        if is_ungraded {
            let marked = one
                .parts
                .iter()
                .filter(|part| matches!(part.basis, Basis::Mark) && !part.part.extra_credit);
            score.regular = &score.max - &marked.map(|part| part.part.points.clone()).sum();
            is_graded = false;
        }
        scores.push(score);
    }
    Earned { at_most: scores.iter().sum(), is_graded }
}

/// All that decides among one student's attempts.
pub struct Choosing<'c> {
    pub rubric: &'c Rubric,
    pub deadline: Option<&'c Deadline<'c>>,
    /// The number of the one that an override names.
    pub by_hand: Option<usize>,
}

impl Choosing<'_> {
    /// The index of the one that counts. Unless the best does, that holds until it turns out empty.
    pub fn choose(&self, attempts: &Attempts) -> usize {
        let last = attempts.all.len() - 1;
        if let Some(number) = self.by_hand {
            return (number - 1).min(last);
        }
        let mut with_work =
            attempts.all.iter().enumerate().filter(|(_, attempt)| !attempt.is_empty);
        // Of several that are equal, this gives the last.
        let chosen = match attempts.rule {
            AttemptRule::Last => with_work.next_back(),
            AttemptRule::LastOnTime => {
                with_work.max_by_key(|(_, one)| Reverse(self.days_charged(one)))
            }
            AttemptRule::Best => with_work.max_by_key(|(_, one)| {
                let earned = earned(self.rubric, &one.results);
                (self.points(&earned, one), earned.is_graded, Reverse(self.days_late(one)))
            }),
        };
        chosen.map_or(last, |(at, _)| at)
    }

    fn days_late(&self, attempt: &Attempt) -> u64 {
        self.deadline.map_or(0, |deadline| deadline.days_late(&attempt.time))
    }

    fn days_charged(&self, attempt: &Attempt) -> u64 {
        self.deadline.map_or(0, |deadline| deadline.days_charged(&attempt.time))
    }

    fn points(&self, earned: &Earned, attempt: &Attempt) -> Points {
        match self.deadline {
            Some(deadline) => deadline.after_deduction(&earned.at_most, &attempt.time),
            None => earned.at_most.total(),
        }
    }

    /// Why the record is not of the attempt that would count today.
    pub fn outdated(&self, attempts: &Attempts) -> Option<&'static str> {
        let why = if self.deadline.is_some_and(|deadline| deadline.rule.slip_days.is_some()) {
            "another attempt counts, now that the due time, the slip days or the points have changed"
        } else {
            "another attempt counts, now that the due time or the points have changed"
        };
        (self.choose(attempts) != attempts.counted).then_some(why)
    }

    pub fn listed(&self, attempts: &Attempts) -> Vec<ScoredAttempt> {
        let listed = |(at, attempt): (usize, &Attempt)| {
            let earned = earned(self.rubric, &attempt.results);
            let is_known = earned.is_graded && !attempt.results.is_empty();
            ScoredAttempt {
                time: self.shown(&attempt.time),
                counts: at == attempts.counted,
                score: is_known.then(|| self.points(&earned, attempt).round()),
            }
        };
        attempts.all.iter().enumerate().map(listed).collect()
    }

    /// Says which one counted, and flags what a person might decide otherwise.
    pub fn explain(&self, attempts: &Attempts, student: &mut ScoredStudent) {
        let listed = self.listed(attempts);
        let counted = attempts.counted;
        student.notes.push(format!(
            "attempt {} of {}, handed in {}, counts as {}",
            counted + 1,
            listed.len(),
            listed[counted].time,
            self.reason(attempts, &listed)
        ));
        let later = attempts.all.iter().enumerate().skip(counted + 1);
        let empty = later.filter(|(_, one)| one.is_empty).map(|(at, _)| (at + 1).to_string());
        let empty = text::list(empty);
        if !empty.is_empty() {
            let said = format!("attempt {empty} came later, but holds no source that can be read");
            student.flags.push(Flag::new(Concern::Files, &said));
            student.notes.push(said);
        }
        let is_late = self.days_late(&attempts.all[counted]) > 0;
        let on_time =
            attempts.all.iter().rposition(|one| !one.is_empty && self.days_late(one) == 0);
        if let Some(at) = on_time.filter(|_| is_late && attempts.rule == AttemptRule::Last) {
            let doubt =
                format!("the attempt that counts is late, though attempt {} was not", at + 1);
            student.flags.push(Flag::new(Concern::Late, doubt));
        }
    }

    fn reason(&self, attempts: &Attempts, listed: &[ScoredAttempt]) -> String {
        let counted = &attempts.all[attempts.counted];
        match attempts.rule {
            _ if self.by_hand.is_some() => "the one that the staff chose".to_owned(),
            AttemptRule::Last if attempts.counted + 1 == listed.len() => "the last".to_owned(),
            AttemptRule::Last => "the last with any work".to_owned(),
            AttemptRule::LastOnTime if self.days_late(counted) == 0 => {
                "the last on time".to_owned()
            }
            AttemptRule::LastOnTime if self.days_charged(counted) == 0 => {
                "the last that slip days cover".to_owned()
            }
            AttemptRule::LastOnTime => "the least late, since no work was on time".to_owned(),
            AttemptRule::Best => {
                let shown = |one: &ScoredAttempt| {
                    one.score.map_or("no score".to_owned(), |score| score.to_string())
                };
                format!("the best; in order, they get {}", text::list(listed.iter().map(shown)))
            }
        }
    }

    fn shown(&self, time: &HandInTime) -> String {
        let exact =
            self.deadline.and_then(|one| Some(one.shown(time.in_zone(&one.rule.time_zone())?)));
        exact.unwrap_or_else(|| match time {
            HandInTime::Exact(time) => time.strftime("%Y-%m-%d %H:%M UTC").to_string(),
            HandInTime::Clock { time, .. } => time.strftime("%Y-%m-%d %H:%M").to_string(),
        })
    }
}
