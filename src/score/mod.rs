//! Points, as a pure function of the records and the rubric.

mod late;
mod policy;
mod roll;

use std::collections::HashMap;

pub use roll::Roll;

use crate::model::*;
use crate::units::Points;

/// One student with no class around them, under the course's policies.
pub fn alone(run: &Run, record: Record, person: &Person) -> Graded {
    policy::apply(run, record, &roll::Seat { person: Some(person), ..Default::default() }, &[])
}

pub fn student(rubric: &Rubric, record: Record) -> Graded {
    let problems: Vec<GradedProblem> =
        rubric.problems.iter().zip(record.problems).map(problem).collect();
    Graded {
        team: record.id.clone(),
        id: record.id,
        name: record.origin.name.clone(),
        origin: record.origin,
        score: problems.iter().map(|problem| &problem.score).sum(),
        unused: record.unused,
        problems,
        ..Graded::default()
    }
}

pub fn problem((rubric, work): (&ProblemRubric, Work)) -> GradedProblem {
    let mut parts = Vec::new();
    let mut next = 0;
    for group in &rubric.groups {
        let cases = next.min(work.cases.len())..(next + group.cases.len()).min(work.cases.len());
        next += group.cases.len();
        parts.push(part(
            &group.part,
            &share(group, &work.cases[cases.clone()]),
            Evidence::Cases(cases),
        ));
    }
    for check in &rubric.checks {
        let run = work.checks.iter().find(|run| run.name == check.name);
        let share = run.map(|run| run.credit.clone().unwrap_or(Points::whole(run.passed.into())));
        parts.push(part(check, &share.unwrap_or_default(), Evidence::Check));
    }
    let Some(root) = &rubric.tree else {
        return GradedProblem { score: parts.iter().map(|part| &part.score).sum(), parts, work };
    };
    let accepted = work.cases.iter().filter(|run| run.accepted());
    let credits: HashMap<&str, Points> = accepted.map(|run| (&*run.name, run.earned())).collect();
    let score = |tree: &Tree| {
        let earned =
            tree.score(&|name| credits.get(name).cloned()).filter(|_| !work.cases.is_empty());
        Score {
            regular: earned.unwrap_or_default().min(tree.max.clone()),
            max: tree.max.clone(),
            ..Score::default()
        }
    };
    parts
        .iter_mut()
        .for_each(|part| part.score = root.find(&part.name).map(score).unwrap_or_default());
    GradedProblem { score: score(root), parts, work }
}

/// The share of a group's points that its runs earn.
fn share(group: &GroupRubric, runs: &[CaseRun]) -> Points {
    let partial = runs.iter().filter(|run| run.accepted()).filter_map(|run| run.credit.clone());
    let whole = runs.iter().filter(|run| run.accepted() && run.credit.is_none()).count() as u64;
    match group.scoring {
        Scoring::PerCase => {
            &(&partial.sum() + &Points::whole(whole)) * &Points::ratio(1, group.cases.len() as u64)
        }
        Scoring::AllOrNothing => runs.iter().map(CaseRun::earned).min().unwrap_or_default(),
    }
}

fn part(part: &Part, share: &Points, evidence: Evidence) -> GradedPart {
    let (earned, worth) = (&part.points * share, part.points.clone());
    let score = match part.extra_credit {
        true => Score { extra: earned, max_extra: worth, ..Score::default() },
        false => Score { regular: earned, max: worth, ..Score::default() },
    };
    GradedPart { name: part.name.clone(), score, evidence }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Tenths of a point, extra credit, all or nothing, and which cases pass.
    type Shape = (u64, bool, bool, Vec<bool>);

    fn score(groups: &[Shape]) -> Score {
        let case = CaseRubric { name: String::new(), input: String::new(), golden: String::new() };
        let group = |(tenths, extra_credit, all, passes): &Shape| GroupRubric {
            part: Part {
                points: Points::ratio(*tenths, 10),
                extra_credit: *extra_credit,
                ..Part::default()
            },
            scoring: if *all { Scoring::AllOrNothing } else { Scoring::PerCase },
            visible: true,
            line_pattern: None,
            cases: vec![case.clone(); passes.len()],
        };
        let run = |&passed: &bool| CaseRun {
            verdict: if passed { Verdict::Accepted } else { Verdict::WrongAnswer },
            ..CaseRun::default()
        };
        let cases = groups.iter().flat_map(|group| &group.3).map(run).collect();
        let rubric = ProblemRubric {
            groups: groups.iter().map(group).collect(),
            ..ProblemRubric::default()
        };
        problem((&rubric, Work { status: Status::Graded, cases, ..Work::default() })).score
    }

    fn groups() -> impl Strategy<Value = Vec<Shape>> {
        let passes = prop::collection::vec(prop::bool::weighted(0.9), 1..30);
        prop::collection::vec((1..500u64, prop::bool::weighted(0.2), any::<bool>(), passes), 1..5)
    }

    #[test]
    fn a_worked_example() {
        let score = score(&[
            (100, false, false, vec![true, true, false]),
            (50, false, true, vec![true, false]),
            (25, true, false, vec![true]),
        ]);
        assert_eq!(
            (score.rounded().to_string(), score.max.round().to_string()),
            ("9.17".into(), "15".into())
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

        #[test]
        fn the_top_score_shows_exactly_when_every_case_passes(groups in groups()) {
            let top = Points::ratio(groups.iter().map(|group| group.0).sum(), 10);
            let perfect = groups.iter().all(|group| !group.3.contains(&false));
            prop_assert_eq!(score(&groups).rounded() == top.round(), perfect);
            prop_assert!(score(&groups).total() <= top);
        }

        #[test]
        fn extra_credit_never_raises_the_maximum(groups in groups()) {
            let regular = groups.iter().filter(|group| !group.1).map(|group| group.0).sum();
            prop_assert_eq!(score(&groups).max, Points::ratio(regular, 10));
        }

        #[test]
        fn passing_one_more_case_never_costs_points(groups in groups(), at: prop::sample::Index) {
            let mut better = groups.clone();
            let passes = &mut better[at.index(groups.len())].3;
            let case = at.index(passes.len());
            passes[case] = true;
            prop_assert!(score(&better).rounded() >= score(&groups).rounded());
        }

        #[test]
        fn the_order_of_groups_and_cases_does_not_matter(groups in groups()) {
            let mut turned: Vec<Shape> = groups.iter().rev().cloned().collect();
            turned.iter_mut().for_each(|group| group.3.reverse());
            prop_assert_eq!(score(&turned), score(&groups));
        }
    }
}
