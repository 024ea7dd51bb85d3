use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::ProblemStatus;
use crate::model::{Basis, CaseRubric, Verdict};

/// Tenths of a point, extra credit, all or nothing, and which cases pass.
type Shape = (u64, bool, bool, Vec<bool>);

fn graded(groups: &[Shape]) -> (ProblemRubric, ProblemRecord) {
    let mut rubric = ProblemRubric::default();
    let mut record = ProblemRecord { status: ProblemStatus::Graded, ..ProblemRecord::default() };
    for (at, (tenths, extra_credit, all, passes)) in groups.iter().enumerate() {
        let name = format!("group{at}");
        let run = |(case, &passed): (usize, &bool)| CaseRun {
            name: format!("{name}/{case}"),
            verdict: if passed { Verdict::Accepted } else { Verdict::WrongAnswer },
            ..CaseRun::default()
        };
        let runs: Vec<CaseRun> = passes.iter().enumerate().map(run).collect();
        let case = |run: &CaseRun| CaseRubric { name: run.name.clone(), ..CaseRubric::default() };
        let basis = Basis::Cases(GroupRubric {
            scoring: if *all { Scoring::AllOrNothing } else { Scoring::PerCase },
            visible: true,
            line_pattern: None,
            mutants_needed: None,
            cases: runs.iter().map(case).collect(),
        });
        record.parts.insert(name.clone(), PartResult::Ran(runs));
        let part = Part {
            hint: None,
            name,
            points: Points::ratio(*tenths, 10),
            extra_credit: *extra_credit,
            requires: Vec::new(),
        };
        rubric.parts.push(PartRubric { part, basis });
    }
    (rubric, record)
}

fn score(groups: &[Shape]) -> Score {
    let (rubric, record) = graded(groups);
    problem(&rubric, record).score
}

#[test]
fn a_record_that_lacks_a_part_or_a_case_is_ungraded_and_not_zero() {
    let (rubric, whole) =
        graded(&[(10, false, false, vec![true; 2]), (10, false, false, vec![true])]);
    let mut no_part = whole.clone();
    no_part.parts.shift_remove("group1");
    let mut no_case = whole.clone();
    no_case.parts["group0"] = PartResult::Ran(whole.runs_of("group0")[1..].to_vec());
    assert!(problem(&rubric, whole).final_score().is_some());
    for record in [no_part, no_case] {
        assert_eq!(problem(&rubric, record).final_score(), None);
    }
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

    #[test]
    fn results_are_matched_by_name(groups in groups()) {
        let (rubric, mut record) = graded(&groups);
        record.parts.reverse();
        record.parts.values_mut().for_each(|part| part.runs_mut().reverse());
        prop_assert_eq!(problem(&rubric, record).score, score(&groups));
    }
}
