//! Holds a score that a flag casts doubt on, until an override accepts or changes it.

use std::collections::BTreeSet;

use super::team::Team;
use crate::basics::{Points, fingerprint};
use crate::model::{
    Basis, Concern, Course, Flag, Hold, Override, Risk, Score, ScoredPart, ScoredProblem,
    ScoredStudent,
};

/// How many hexadecimal digits the code of a hold has.
const CODE_LENGTH: usize = 6;

/// `teams` has one for each of the student's problems.
pub fn apply(course: &Course, student: &mut ScoredStudent, teams: &[Team]) {
    let mut codes = Vec::new();
    for (problem, team) in student.problems.iter_mut().zip(teams) {
        let Some(hold) = hold_on(problem, &student.flags) else { continue };
        codes.push(hold.code.clone());
        let decision = decision_on(&hold, course, team);
        match decision.map(|decision| &decision.score) {
            None => keep(problem, hold, ""),
            Some(None) => {}
            Some(Some(points)) if *points > &hold.score.max + &hold.score.max_extra => {
                keep(problem, hold, "the override's `score` is more than it can earn, so ");
            }
            Some(Some(points)) => change(problem, &hold.score, points),
        }
    }
    let holds = Vec::from_iter(student.problems.iter().flat_map(|problem| &problem.hold));
    student.flags.retain(|flag| holds.iter().all(|hold| !hold.reasons.contains(&flag.message)));
    let own = course.overrides.get(&student.id).into_iter().flatten();
    for code in own.flat_map(|decision| &decision.accept).filter(|code| !codes.contains(code)) {
        let idle = format!("no held score has the code {code}, so the override has no effect");
        student.flags.push(Flag::new(Concern::Stale, idle));
    }
}

/// A doubt about the whole submission, among `of_student`, bears on each problem that it holds.
fn hold_on(problem: &ScoredProblem, of_student: &[Flag]) -> Option<Hold> {
    let of_student = of_student.iter().filter(|_| problem.has_source());
    let flags = problem.record.flags.iter().chain(of_student);
    let doubts = Vec::from_iter(flags.filter(|flag| may_be_wrong(problem, flag)));
    if doubts.is_empty() || !problem.has_results() {
        return None;
    }
    let score = without_marks(problem);
    let kinds = BTreeSet::from_iter(doubts.iter().map(|flag| flag.kind));
    let what = (problem.name(), &problem.record.fingerprint, score.rounded().to_string(), kinds);
    Some(Hold {
        reasons: doubts.iter().map(|flag| flag.message.clone()).collect(),
        code: fingerprint(&what)[..CODE_LENGTH].to_owned(),
        score,
    })
}

fn may_be_wrong(problem: &ScoredProblem, flag: &Flag) -> bool {
    let Some(risk) = flag.risk else { return false };
    let part = problem.parts.iter().find(|part| flag.part.as_deref() == Some(part.name()));
    let at_stake = match part {
        Some(part) if !is_required(problem, part) => part.score.clone(),
        // Lateness costs marks too.
        _ if flag.kind == Concern::Late => problem.score.clone(),
        _ => without_marks(problem),
    };
    let (has_points, has_lost) = (!at_stake.total().is_zero(), !at_stake.is_full());
    match risk {
        Risk::TooHigh => has_points,
        Risk::TooLow => has_lost,
        Risk::Either => has_points || has_lost,
    }
}

fn is_required(problem: &ScoredProblem, part: &ScoredPart) -> bool {
    problem.rubric.parts.iter().any(|other| other.part.requires.contains(&part.rubric.part.name))
}

fn without_marks(problem: &ScoredProblem) -> Score {
    let marked = problem.parts.iter().filter(|part| matches!(part.rubric.basis, Basis::Mark));
    problem.score.without(&marked.map(|part| &part.score).sum())
}

/// The work is the team's, so an override on any of them settles it. The student's own comes first.
fn decision_on<'c>(hold: &Hold, course: &'c Course, team: &Team) -> Option<&'c Override> {
    let mates = course.team_of(team.uploader.id).iter().map(|owner| &*owner.id);
    let ids = team.members().map(|member| member.id).into_iter().chain(mates);
    let mut decisions = ids.filter_map(|id| course.overrides.get(id)).flatten();
    decisions.find(|decision| decision.accept.as_ref() == Some(&hold.code))
}

/// The flags that hold it become one, which says what to do.
fn keep(problem: &mut ScoredProblem, hold: Hold, lead: &str) {
    let message = format!("{lead}{}{}", hold.in_words().for_staff(), hold.how_to_accept());
    problem.record.flags.retain(|flag| !hold.reasons.contains(&flag.message));
    problem.record.flags.insert(0, Flag::new(Concern::Held, message));
    problem.hold = Some(hold);
}

/// Puts a person's points in place of the `held` ones. What is past the maximum is extra credit.
fn change(problem: &mut ScoredProblem, held: &Score, points: &Points) {
    let regular = points.clone().min(held.max.clone());
    let given = Score { extra: points - &regular, regular, ..held.clone() };
    problem.record.notes.push(format!(
        "the staff gave this work {given}, in place of the {} below",
        held.rounded()
    ));
    problem.score = [&problem.score.without(held), &given].into_iter().sum();
}
