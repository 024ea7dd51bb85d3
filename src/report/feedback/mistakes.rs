//! Sorts the points that one problem lost by the mistake that cost them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexMap;

use super::failures::without_the_case;
use crate::basics::Points;
use crate::model::{
    Cause, Loss, PartResult, ProblemStatus, ScoredCase, ScoredPart, ScoredProblem, Scoring, Verdict,
};
use crate::report::audience::{Audience, Sign};
use crate::toolchain::first_error;

/// Past this many mistakes, a failure that is like none of them is counted with the last.
const MOST_MISTAKES: usize = 200;

#[derive(Default)]
pub struct Mistake<'p> {
    /// The student can see it fail, and try it again.
    pub is_in_sight: bool,
    pub loss: Loss,
    /// The indices of the parts that fail for it. With none, it is about the whole problem.
    pub parts: BTreeSet<usize>,
    /// What it costs in each part, including those that it kept from running.
    pub costs: BTreeMap<usize, Loss>,
    pub is_of_whole: bool,
    /// The ways to word it, and how many failures each is for.
    wordings: IndexMap<String, usize>,
    /// As far as the reader may know it.
    cause: Option<Cause>,
    /// Its first failure, if that is in sight.
    sign: Option<Sign<'p>>,
    subject: Option<&'p String>,
}

impl Mistake<'_> {
    fn worded(words: String) -> Self {
        Mistake { wordings: IndexMap::from([(words, 1)]), ..Mistake::default() }
    }

    pub fn in_words(&self) -> &str {
        let commonest = self.wordings.iter().rev().max_by_key(|(_, count)| **count);
        commonest.map_or("", |(words, _)| words)
    }
}

/// Mistakes and parts go by their indices.
struct Sorter<'p, 'r> {
    problem: &'p ScoredProblem<'r>,
    audience: Audience,
    mistakes: Vec<Mistake<'p>>,
    /// By part, the first mistake that it fails for.
    first_of_part: HashMap<usize, usize>,
    /// The one for which later cases were skipped.
    too_slow: Option<usize>,
}

pub fn of<'p>(problem: &'p ScoredProblem, audience: Audience) -> Vec<Mistake<'p>> {
    let mistakes = Vec::from_iter(of_whole(problem));
    let mut sorter =
        Sorter { problem, audience, mistakes, first_of_part: HashMap::new(), too_slow: None };
    let parts = 0..problem.parts.len();
    // A hidden failure can only be said to be like one that the reader has seen.
    for in_sight in [true, false] {
        parts.clone().for_each(|part| sorter.add_cases(part, in_sight));
    }
    parts.clone().for_each(|part| sorter.add_check(part));
    parts.for_each(|part| sorter.add_skipped(part));
    sorter.mistakes
}

/// Work that is missing, or does not build.
fn of_whole<'p>(problem: &ScoredProblem) -> Option<Mistake<'p>> {
    let words = match problem.record.status {
        ProblemStatus::Missing => problem.record.reason.clone(),
        ProblemStatus::CompileError => format!("it does not build: {}", problem.record.reason),
        ProblemStatus::Graded | ProblemStatus::Ungraded => return None,
    };
    let unrun = problem.parts.iter().filter(|part| !part.has_failure());
    let loss = if problem.rubric.tree.is_some() {
        problem.score.loss()
    } else {
        unrun.map(ScoredPart::loss).sum()
    };
    let cause = Some(Cause::DoesNotBuild);
    Some(Mistake { is_in_sight: true, is_of_whole: true, loss, cause, ..Mistake::worded(words) })
}

impl<'p> Sorter<'p, '_> {
    fn add_cases(&mut self, at: usize, in_sight: bool) {
        let part = &self.problem.parts[at];
        if !part.has_lost_on_a_case() {
            return;
        }
        let lost: Points = part.cases.iter().map(weight_lost).sum();
        for case in part.cases.iter().filter(|case| case.run.lost_points()) {
            let seen = self.audience.failure(part.rubric, case.rubric, &case.run);
            let is_counted = !self.pays_by_case(part) && self.first_of_part.contains_key(&at);
            if seen.is_some() != in_sight || is_counted {
                continue;
            }
            let mistake = self.behind(part, case, seen.map(|failure| failure.message));
            let share =
                if self.pays_by_case(part) { weight_lost(case).share_of(&lost) } else { None };
            self.charge(mistake, at, &share.unwrap_or(Points::whole(1)));
            self.name_part(mistake, at);
            if case.run.verdict == Verdict::TimeLimit {
                self.too_slow.get_or_insert(mistake);
            }
        }
    }

    /// If not, its first failure costs all that it lost.
    fn pays_by_case(&self, part: &ScoredPart) -> bool {
        self.problem.rubric.tree.is_none()
            && part.rubric.group().is_some_and(|group| group.scoring == Scoring::PerCase)
    }

    /// The mistake behind a failure, which has a `message` if it is in sight.
    fn behind(
        &mut self,
        part: &ScoredPart,
        case: &'p ScoredCase,
        message: Option<String>,
    ) -> usize {
        let clues = &self.problem.record.clues;
        let (sign, subject) =
            (Sign::of(&case.run, part.name(), clues), clues.subjects.get(part.name()));
        let (cause, is_in_sight) = (self.audience.cause(&case.run), message.is_some());
        let is_it = |mistake: &Mistake| match (mistake.sign, &mistake.cause, &cause) {
            (Some(seen), ..) => sign.is_some_and(|sign| sign.is_like(seen)),
            (None, Some(known), Some(cause)) => cause.is_like(known, subject == mistake.subject),
            _ => false,
        };
        let is_full = self.mistakes.len() >= MOST_MISTAKES;
        let found = self.mistakes.iter().position(is_it).or(is_full.then_some(MOST_MISTAKES - 1));
        let at = found.unwrap_or(self.mistakes.len());
        if found.is_none() {
            let sign = sign.filter(|_| is_in_sight);
            let worded = message.map(Mistake::worded).unwrap_or_default();
            self.mistakes.push(Mistake { is_in_sight, cause, sign, subject, ..worded });
        }
        let mistake = &mut self.mistakes[at];
        if !mistake.is_in_sight {
            *mistake.wordings.entry(without_the_case(&case.run, self.audience)).or_default() += 1;
        }
        at
    }

    /// A part that fails without running a case.
    fn add_check(&mut self, at: usize) {
        let (part, record) = (&self.problem.parts[at], &self.problem.record);
        let is_unbuilt = record.status == ProblemStatus::Graded
            && matches!(record.parts.get(part.name()), Some(PartResult::DidNotBuild));
        if self.first_of_part.contains_key(&at) || !part.has_failure() && !is_unbuilt {
            return;
        }
        let own = record.clues.causes.get(part.name()).map_or(&[][..], |causes| causes);
        let cause = is_unbuilt.then(|| own.first().cloned().unwrap_or(Cause::DoesNotBuild));
        let is_it = |mistake: &Mistake| {
            let mut causes = own.iter().chain(&cause).map(Cause::without_the_case);
            causes.any(|own| mistake.cause.as_ref().is_some_and(|known| own.is_like(known, false)))
        };
        let mistake = self.mistakes.iter().position(is_it).unwrap_or(self.mistakes.len());
        if mistake == self.mistakes.len() {
            let words = match &cause {
                Some(Cause::DoesNotBuild) => {
                    format!("it does not build: {}", first_error(&record.compiler_output))
                }
                Some(cause) => cause.to_string(),
                None => part.message.clone(),
            };
            self.mistakes.push(Mistake {
                is_in_sight: is_unbuilt,
                cause,
                ..Mistake::worded(words)
            });
        }
        self.charge(mistake, at, &Points::whole(1));
        self.name_part(mistake, at);
    }

    /// What was not run counts for the mistake that kept it from running.
    fn add_skipped(&mut self, at: usize) {
        let part = &self.problem.parts[at];
        let has_failed = self.first_of_part.contains_key(&at);
        let is_counted = !has_failed && self.problem.record.status != ProblemStatus::Graded
            || has_failed && !self.pays_by_case(part);
        let Some(mistake) = self.that_stopped(at).filter(|_| !is_counted) else { return };
        let skipped = part.cases.iter().filter(|case| !case.run.was_run());
        let lost: Points = part.cases.iter().map(weight_lost).sum();
        let share = skipped.map(weight_lost).sum::<Points>().share_of(&lost);
        let whole = Points::whole((!has_failed).into());
        self.charge(mistake, at, &share.unwrap_or(whole));
    }

    fn that_stopped(&self, at: usize) -> Option<usize> {
        let ScoredProblem { parts, record, .. } = self.problem;
        let own = self.first_of_part.get(&at).copied();
        match record.parts.get(parts[at].name())? {
            PartResult::Ran(runs) if runs.iter().any(|run| !run.was_run()) => self.too_slow.or(own),
            PartResult::Blocked { needs } => needs.iter().find_map(|need| {
                let need = parts.iter().position(|part| part.name() == need)?;
                self.first_of_part.get(&need).copied().or_else(|| self.that_stopped(need))
            }),
            _ => None,
        }
    }

    /// Adds a share of what a part lost.
    fn charge(&mut self, mistake: usize, part: usize, share: &Points) {
        let (lost, mistake) = (self.problem.parts[part].loss(), &mut self.mistakes[mistake]);
        for sum in [&mut mistake.loss, mistake.costs.entry(part).or_default()] {
            sum.regular = &sum.regular + &(&lost.regular * share);
            sum.extra = &sum.extra + &(&lost.extra * share);
        }
    }

    fn name_part(&mut self, mistake: usize, part: usize) {
        self.first_of_part.entry(part).or_insert(mistake);
        if !self.mistakes[mistake].is_of_whole {
            self.mistakes[mistake].parts.insert(part);
        }
    }
}

fn weight_lost(case: &ScoredCase) -> Points {
    let weight = case.rubric.weight.clone().unwrap_or(Points::whole(1));
    &weight * &(&Points::whole(1) - &case.run.earned())
}
