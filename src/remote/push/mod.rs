//! Posts grades and feedback. Each student's standing is read three times: for the preview, just before
//! the post, and after it.

mod posting;
mod receipts;
mod rows;
mod steps;
mod unit;
mod wishes;

use std::path::Path;

use self::posting::Posting;
use self::receipts::Receipts;
use self::rows::Change;
pub use self::rows::{Outcome, Row};
use self::steps::Step;
use self::unit::{Decided, Unit};
pub use self::wishes::Round;
use self::wishes::{Target, Wish};
use super::http::Failure;
use super::system::{Post, Remote, Standing};
use crate::basics::{Diagnostic, Trouble};
use crate::lms::Lms;
use crate::model::ClassRecord;
use crate::results::{ScoredClass, Uploads};

pub struct Plan<'r> {
    remote: &'r dyn Remote,
    results: &'r Path,
    round: Round,
    units: Vec<Unit>,
    /// One for each member of each unit, and then those whom the LMS does not list.
    pub rows: Vec<Row>,
}

impl<'r> Plan<'r> {
    /// It only reads. `results` is the folder that the class is from.
    pub fn new(
        remote: &'r dyn Remote,
        class: &ScoredClass,
        uploads: &Uploads,
        results: &'r Path,
        round: Round,
    ) -> Result<Plan<'r>, Trouble> {
        refuse_any_mismatch(remote, class.scores.class(), round)?;
        let (targets, strangers) = wishes::of_class(remote, class, uploads, round)?;
        let units = Unit::all(targets, remote.setup().shares_grades && round == Round::Final);
        let mut rows =
            preview(remote, &units, &Receipts::read(results, &remote.setup().pull.address))?;
        let outcome = Outcome::LeftOut("the LMS does not list them for this assignment".to_owned());
        rows.extend(strangers.into_iter().map(|label| Row { label, outcome: outcome.clone() }));
        Ok(Plan { remote, results, round, units, rows })
    }

    pub fn title(&self) -> String {
        format!("{} in {}", self.remote.setup().title, self.remote.setup().system.name())
    }

    /// They are all about grades.
    pub fn cautions(&self) -> &[String] {
        if self.round == Round::Final { &self.remote.setup().cautions } else { &[] }
    }

    /// Posts what is planned. `on_progress` is told for how many students that is done.
    pub fn carry_out(mut self, on_progress: impl Fn(usize)) -> Result<Vec<Row>, Trouble> {
        let receipts = Receipts::lock(self.results, &self.remote.setup().pull.address)?;
        let mut posting = Posting::new(self.remote, receipts);
        let (mut start, mut done) = (0, 0);
        for unit in &self.units {
            let rows = &mut self.rows[start..][..unit.targets.len()];
            start += rows.len();
            done += rows.iter().filter(|row| row.is_planned()).count();
            posting.post(unit, rows)?;
            on_progress(done);
        }
        Ok(self.rows)
    }
}

fn preview(remote: &dyn Remote, units: &[Unit], receipts: &Receipts) -> Result<Vec<Row>, Failure> {
    let wanted = units.iter().filter(|unit| unit.has_a_wish()).flat_map(Unit::students);
    let mut read = remote.standings(&Vec::from_iter(wanted))?.into_iter();
    let mut rows = Vec::new();
    for unit in units {
        let size = unit.targets.len();
        let standings = if unit.has_a_wish() {
            Vec::from_iter(read.by_ref().take(size)).into_iter().collect()
        } else {
            Ok(vec![Standing::default(); size])
        };
        let decided = standings.and_then(|all| unit.decide(remote, all, receipts));
        for (at, target) in unit.targets.iter().enumerate() {
            let outcome = match &decided {
                Ok(decided) => foreseen(target, &decided[at]),
                Err(failure) if failure.is_general() => return Err(failure.clone()),
                Err(failure) => Outcome::LeftOut(failure.to_string()),
            };
            rows.push(Row { label: target.label.clone(), outcome });
        }
    }
    Ok(rows)
}

fn foreseen(target: &Target, Decided { step, standing, .. }: &Decided) -> Outcome {
    match step {
        Step::Nothing(why) => Outcome::Nothing(why),
        Step::Done => Outcome::AlreadyThere,
        Step::LeftOut(why) => Outcome::LeftOut(why.clone()),
        Step::Post(post) => Outcome::Planned(change(target, post, standing)),
    }
}

fn change(target: &Target, post: &Post, standing: &Standing) -> Change {
    let there = standing.grade.as_ref().map(|it| &it.points).or(standing.earlier_grade.as_ref());
    let from = there.map_or("-".to_owned(), |points| points.round().to_string());
    let to = match &target.wish {
        Wish::Excuse => "excused".to_owned(),
        Wish::Grade { points, .. } => points.round().to_string(),
        _ => from.clone(),
    };
    Change {
        from,
        to,
        has_feedback: post.feedback.is_some(),
        is_seen_at_once: standing.is_seen_at_once,
    }
}

/// Refuses results that are not of this assignment as it is now, and an assignment that would drop a post.
fn refuse_any_mismatch(
    remote: &dyn Remote,
    class: &ClassRecord,
    round: Round,
) -> Result<(), Diagnostic> {
    let (setup, again) = (remote.setup(), "run `judge pull DIR`, and then `judge grade DIR`");
    let Some(then) = class.course.pull().filter(|then| then.address == setup.pull.address) else {
        let error =
            format!("these results are not of a class that was pulled from {}", setup.pull.address);
        return Err(Diagnostic::new(error).help(again));
    };
    let of_scores = setup.takes_no_score.as_ref().filter(|_| round == Round::Final);
    if let Some(why) = setup.takes_nothing.as_ref().or(of_scores) {
        return Err(Diagnostic::new(format!("nothing is posted to {}, since {why}", setup.title)));
    }
    // Whoever has no record may have named any of the others as a partner.
    if class.recorded.len() < class.students.len() {
        let error = Diagnostic::new("these results are of only some of the class");
        return Err(error.help("grade it without --student"));
    }
    if !class.outdated.is_empty() {
        return Err(Diagnostic::new(format!(
            "these results are out of date: {}",
            class.outdated.join("; ")
        )));
    }
    if (&then.possible, then.deducts_lateness)
        != (&setup.pull.possible, setup.pull.deducts_lateness)
    {
        let error =
            "the points possible or the late policy have changed since the class was pulled";
        return Err(Diagnostic::new(error).help(again));
    }
    Ok(())
}
