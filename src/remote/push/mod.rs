//! Posts grades and feedback. Each student's standing is read three times: for the preview, just before
//! the post, and after it.

mod receipts;
mod steps;
mod wishes;

use std::collections::HashMap;
use std::path::Path;

use self::receipts::{Receipt, Receipts};
use self::steps::Step;
pub use self::wishes::Round;
use self::wishes::{Target, Wish};
use super::http::Failure;
use super::system::{Post, Remote, Room, Standing};
use crate::basics::{Diagnostic, Trouble};
use crate::lms::Lms;
use crate::model::ClassRecord;
use crate::results::{ScoredClass, Uploads};

/// After this many students in a row whom the server has failed, it is taken to be down.
const MOST_FAILURES_IN_A_ROW: usize = 3;

/// What becomes of one student.
pub struct Row {
    pub label: String,
    pub outcome: Outcome,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Outcome {
    /// There is nothing to post, for this reason.
    Nothing(&'static str),
    AlreadyThere,
    LeftOut(String),
    /// This is to be posted.
    Planned(Change),
    Saved,
    NotSaved(String),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Change {
    /// The grade before and after, as people read it.
    pub from: String,
    pub to: String,
    pub has_feedback: bool,
    pub is_seen_at_once: bool,
}

pub struct Plan<'r> {
    remote: &'r dyn Remote,
    results: &'r Path,
    targets: Vec<Target>,
    /// Each holds places in `targets`: of one student, or of all who get a grade together.
    units: Vec<Vec<usize>>,
    /// One for each target, and then those whom the LMS does not list.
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
        let units = units(&targets, remote.setup().shares_grades && round == Round::Final);
        let mut plan = Plan { remote, results, targets, units, rows: Vec::new() };
        plan.rows = plan.preview()?;
        let outcome = Outcome::LeftOut("the LMS does not list them for this assignment".to_owned());
        plan.rows
            .extend(strangers.into_iter().map(|label| Row { label, outcome: outcome.clone() }));
        Ok(plan)
    }

    pub fn title(&self) -> String {
        format!("{} in {}", self.remote.setup().title, self.remote.setup().system.name())
    }

    pub fn cautions(&self) -> &[String] {
        &self.remote.setup().cautions
    }

    fn preview(&self) -> Result<Vec<Row>, Failure> {
        let receipts = Receipts::read(self.results, &self.remote.setup().pull.address);
        let has_a_wish =
            |at: &usize| !matches!(self.targets[*at].wish, Wish::Nothing(_) | Wish::LeftOut(_));
        let wanted = self.units.iter().filter(|unit| unit.iter().any(has_a_wish));
        let wanted = Vec::from_iter(wanted.flatten().copied());
        let mut read: HashMap<_, _> =
            wanted.iter().copied().zip(self.standings(&wanted)?).collect();
        let mut outcomes = HashMap::new();
        for unit in &self.units {
            let standings =
                unit.iter().map(|at| read.remove(at).unwrap_or(Ok(Standing::default())));
            let standings = standings.collect::<Result<Vec<_>, _>>();
            let found = match standings.and_then(|all| self.decide(unit, all, &receipts)) {
                Ok(decided) => Vec::from_iter(self.outcomes(unit, &decided)),
                Err(failure) if failure.is_general() => return Err(failure),
                Err(failure) => vec![Outcome::LeftOut(failure.to_string()); unit.len()],
            };
            outcomes.extend(unit.iter().copied().zip(found));
        }
        let rows = self.targets.iter().enumerate().map(|(at, target)| Row {
            label: target.label.clone(),
            outcome: outcomes.remove(&at).expect("each is in a unit"),
        });
        Ok(rows.collect())
    }

    fn standings(&self, places: &[usize]) -> Result<Vec<Result<Standing, Failure>>, Failure> {
        self.remote.standings(&Vec::from_iter(places.iter().map(|&at| &self.targets[at].student)))
    }

    fn read(&self, unit: &[usize]) -> Result<Vec<Standing>, Failure> {
        self.standings(unit)?.into_iter().collect()
    }

    fn steps(
        &self,
        unit: &[usize],
        mut standings: Vec<Standing>,
        receipts: &Receipts,
    ) -> Vec<Decided> {
        let targets = Vec::from_iter(unit.iter().map(|&at| &self.targets[at]));
        let saves = Vec::from_iter(standings.iter().map(|standing| standing.feedback.clone()));
        for (target, standing) in targets.iter().zip(&mut standings) {
            receipts.complete(&target.student.id, standing);
        }
        let steps = match (&targets[..], self.remote.setup().shares_grades) {
            ([only], false) => vec![steps::for_one(only, &standings[0])],
            _ => steps::for_group(&targets, &mut standings),
        };
        let all = steps.into_iter().zip(standings).zip(saves);
        all.map(|((step, standing), as_shown)| Decided { step, standing, as_shown }).collect()
    }

    /// The steps, after a closer look at those for whom something would be written.
    fn decide(
        &self,
        unit: &[usize],
        mut standings: Vec<Standing>,
        receipts: &Receipts,
    ) -> Result<Vec<Decided>, Failure> {
        let at_first = self.steps(unit, standings.clone(), receipts);
        for ((&at, decided), standing) in unit.iter().zip(at_first).zip(&mut standings) {
            if let Step::Post(_) = decided.step {
                self.remote.look_closer(&self.targets[at].student, standing)?;
            }
        }
        Ok(self.steps(unit, standings, receipts))
    }

    fn outcomes(&self, unit: &[usize], decided: &[Decided]) -> impl Iterator<Item = Outcome> {
        unit.iter().zip(decided).map(|(&at, Decided { step, standing, .. })| match step {
            Step::Nothing(why) => Outcome::Nothing(why),
            Step::Done => Outcome::AlreadyThere,
            Step::LeftOut(why) => Outcome::LeftOut(why.clone()),
            Step::Post(post) => Outcome::Planned(change(&self.targets[at], post, standing)),
        })
    }

    /// Posts what is planned. `on_student` is called after each.
    pub fn carry_out(mut self, on_student: impl Fn()) -> Result<Vec<Row>, Trouble> {
        let mut receipts = Receipts::lock(self.results, &self.remote.setup().pull.address)?;
        let mut failures = Vec::new();
        for unit in &self.units {
            let is_planned = |at: &usize| matches!(self.rows[*at].outcome, Outcome::Planned(_));
            let planned = Vec::from_iter(unit.iter().map(is_planned));
            if !planned.contains(&true) {
                continue;
            }
            let outcomes = match failures.get(MOST_FAILURES_IN_A_ROW - 1) {
                Some(failure) => {
                    vec![
                        Outcome::NotSaved(format!("it was not tried, since {failure}"));
                        unit.len()
                    ]
                }
                None => self.post(unit, &planned, &mut receipts, &mut failures)?,
            };
            for ((&at, outcome), _) in
                unit.iter().zip(outcomes).zip(planned).filter(|(_, is_planned)| *is_planned)
            {
                self.rows[at].outcome = outcome;
                on_student();
            }
        }
        Ok(self.rows)
    }

    /// Only for those who were `planned`, since nobody has agreed to more. `failures` are the server's
    /// since it last worked.
    fn post(
        &self,
        unit: &[usize],
        planned: &[bool],
        receipts: &mut Receipts,
        failures: &mut Vec<Failure>,
    ) -> Result<Vec<Outcome>, Trouble> {
        let before = match self.read(unit).and_then(|all| self.decide(unit, all, receipts)) {
            Ok(before) => before,
            Err(failure) => return Ok(give_up(unit, "", failure, failures)),
        };
        let mut order = Vec::from_iter((0..unit.len()).filter(|&at| planned[at]));
        // An excuse has to be there before the group's grade, which passes over it.
        order.sort_by_key(|&at| !matches!(before[at].step, Step::Post(Post { excuses: true, .. })));
        let (mut sent, mut refusal) = (Vec::new(), None);
        for at in order {
            let (Step::Post(post), None) = (&before[at].step, &refusal) else { continue };
            let student = &self.targets[unit[at]].student;
            self.note(receipts, unit[at], post, &before[at].as_shown, false)?;
            refusal = self.remote.post(student, &before[at].standing, post).err();
            sent.push((at, post));
        }
        let standings = match self.read(unit) {
            Ok(standings) => standings,
            Err(failure) => {
                return Ok(give_up(unit, "it could not be read back: ", failure, failures));
            }
        };
        for (at, post) in sent {
            let there = standings[at].grade.as_ref().map(|grade| &grade.points);
            // A post may be there though its reply was lost.
            let is_there = match &post.grade {
                Some(grade) => Some(grade) == there,
                None => refusal.is_none() || standings[at].feedback != before[at].as_shown,
            };
            if is_there {
                self.note(receipts, unit[at], post, &standings[at].feedback, true)?;
            }
        }
        match refusal.as_ref().filter(|failure| failure.is_general()) {
            Some(failure) => failures.push(failure.clone()),
            None => failures.clear(),
        }
        let after = self.steps(unit, standings, receipts);
        Ok(before
            .iter()
            .zip(&after)
            .map(|(before, after)| verdict(before, after, refusal.as_ref()))
            .collect())
    }

    /// Keeps a receipt, if the LMS would not show the post's stamp.
    fn note(
        &self,
        receipts: &mut Receipts,
        at: usize,
        post: &Post,
        room: &Room,
        is_read_back: bool,
    ) -> Result<(), Trouble> {
        let Some(stamp) = post.stamp.clone().filter(|_| *room != Room::Free) else { return Ok(()) };
        Ok(receipts.add(Receipt {
            address: self.remote.setup().pull.address.clone(),
            student: self.targets[at].student.id.clone(),
            stamp,
            is_read_back,
            save: if let Room::Unseen(save) = room { save.clone() } else { None },
        })?)
    }
}

struct Decided {
    step: Step,
    standing: Standing,
    /// Its room for feedback, as it was before any receipt was taken into account.
    as_shown: Room,
}

fn give_up(
    unit: &[usize],
    lead: &str,
    failure: Failure,
    failures: &mut Vec<Failure>,
) -> Vec<Outcome> {
    let outcome = Outcome::NotSaved(format!("{lead}{failure}"));
    failures.extend(Some(failure).filter(Failure::is_general));
    vec![outcome; unit.len()]
}

/// What has come of a post. Only the reading back is evidence, whatever the reply was.
fn verdict(before: &Decided, after: &Decided, refusal: Option<&Failure>) -> Outcome {
    let grade = after.standing.grade.as_ref().map(|grade| grade.points.round());
    let there = grade.map_or("no grade".to_owned(), |grade| format!("the grade {grade}"));
    match (&before.step, &after.step, refusal) {
        (Step::LeftOut(why), ..) => Outcome::LeftOut(why.clone()),
        (_, Step::Done, _) => Outcome::Saved,
        (.., Some(failure)) => Outcome::NotSaved(format!("{failure}; it has {there}")),
        (_, Step::LeftOut(why), _) => Outcome::NotSaved(format!("it has {there}, and {why}")),
        _ => Outcome::NotSaved(format!(
            "the LMS took the post and did not keep all of it; it has {there}"
        )),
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

fn units(targets: &[Target], by_group: bool) -> Vec<Vec<usize>> {
    let mut units: indexmap::IndexMap<&str, Vec<usize>> = indexmap::IndexMap::new();
    for (at, Target { student, .. }) in targets.iter().enumerate() {
        let group = student.group.as_ref().filter(|_| by_group);
        units.entry(group.map_or(&student.id, |group| &group.id)).or_default().push(at);
    }
    units.into_values().collect()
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
