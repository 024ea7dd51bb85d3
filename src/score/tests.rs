//! Whose work counts for whom, and what the course's policies make of it.

use std::collections::BTreeMap;

use super::*;
use crate::basics::{Millis, Points, times};
use crate::model::*;

/// The problems `one` and `two`, each one rule worth 50, and a roster of four.
struct Class {
    class: ClassRecord,
    records: Vec<StudentRecord>,
}

fn time(text: &str) -> jiff::Timestamp {
    times::parse(text, Some("UTC")).unwrap()
}

impl Class {
    fn new() -> Class {
        let mut class = ClassRecord::default();
        for name in ["one", "two"] {
            let part = Part { name: "rule".into(), points: Points::whole(50), ..Part::default() };
            let parts = vec![PartRubric { part, basis: Basis::Rule }];
            class.rubric.problems.push(ProblemRubric {
                name: name.into(),
                parts,
                ..Default::default()
            });
        }
        for id in ["ada", "bo", "cy", "di"] {
            let person = Person {
                id: id.into(),
                name: id.to_uppercase(),
                keys: vec![id.into()],
                ..Default::default()
            };
            class.course.roster.push(person);
        }
        Class { class, records: Vec::new() }
    }

    /// Hands in passing work that names these authors.
    fn upload(&mut self, id: &str, problem: &str, authors: &[&str]) -> &mut ProblemRecord {
        if self.records.iter().all(|record| record.id != id) {
            self.records.push(StudentRecord { id: id.into(), ..Default::default() });
            self.class.students.push(id.into());
            self.class.recorded.push(id.into());
        }
        let record = self.records.iter_mut().find(|record| record.id == id).unwrap();
        record.problems.entry(problem.into()).or_insert(ProblemRecord {
            status: ProblemStatus::Graded,
            fingerprint: id.into(),
            authors: authors.iter().map(|&author| author.into()).collect(),
            parts: [
                ("rule".into(), PartResult::pass("")),
                ("design".into(), PartResult::AwaitingMark),
            ]
            .into(),
            ..Default::default()
        })
    }

    /// Adds a marked check of 10 points to a problem.
    fn marks(&mut self, problem: usize, given: &[(&str, u64)]) {
        let rubric = &mut self.class.rubric.problems[problem];
        let part = Part { name: "design".into(), points: Points::whole(10), ..Part::default() };
        rubric.parts.push(PartRubric { part, basis: Basis::Mark });
        let given =
            given.iter().map(|&(id, points)| (id.into(), (Points::whole(points), String::new())));
        self.class.course.marks.push(Marks {
            problem: rubric.name.clone(),
            check: "design".into(),
            given: given.collect(),
            items: Vec::new(),
            first_read: Default::default(),
        });
    }

    /// 10% a day after the 1st of October.
    fn late_rule(&mut self) {
        self.class.course.late = Some(LateRule {
            due: time("2026-10-01 12:00"),
            zone: "UTC".into(),
            grace: Millis(0),
            per_day: Points::whole(10),
            cap: Points::whole(100),
            marked_days: 0,
            slip_days: None,
        });
    }

    fn decide(&mut self, id: &str, decision: Override) {
        self.class.course.overrides.entry(id.into()).or_default().push(decision);
    }

    fn student(&self, id: &str) -> ScoredStudent<'_> {
        let summaries =
            self.records.iter().map(|record| (&*record.id, UploadSummary::of(record.clone())));
        ClassScores::new(&self.class, BTreeMap::from_iter(summaries)).student(id, &self.records)
    }

    fn scores<const N: usize>(&self, ids: [&str; N]) -> [Option<f64>; N] {
        ids.map(|id| self.student(id).final_score().map(|score| score.rounded().as_f64()))
    }

    fn flags(&self, id: &str) -> String {
        Vec::from_iter(self.student(id).all_flags().map(|flag| flag.message.for_staff().clone()))
            .join("\n")
    }
}

#[test]
fn a_partner_is_credited_for_that_problem_alone() {
    let mut class = Class::new();
    class.upload("ada", "one", &["ada", "bo"]);
    class.upload("ada", "two", &["ada"]);
    assert_eq!(class.scores(["ada", "bo", "cy"]), [Some(100.0), Some(50.0), Some(0.0)]);
    assert_eq!(class.student("cy").status(), StudentStatus::Missing);
}

#[test]
fn a_partner_of_two_teams_is_credited_with_neither_and_withheld() {
    let mut class = Class::new();
    class.upload("ada", "one", &["ada", "bo"]);
    class.upload("cy", "one", &["bo", "cy"]);
    assert!(class.student("bo").withheld && !class.student("ada").withheld);
    assert_eq!(class.scores(["ada", "bo"]), [Some(50.0), Some(0.0)]);
}

#[test]
fn two_of_a_team_of_three_may_hand_in_the_same_work() {
    let mut class = Class::new();
    class.upload("ada", "one", &["ada", "bo", "cy"]);
    class.upload("bo", "one", &["ada", "bo", "cy"]).fingerprint = "ada".into();
    assert_eq!(class.scores(["ada", "bo", "cy"]), [Some(50.0); 3]);
    assert_eq!(class.flags("cy"), "");
}

#[test]
fn own_work_is_never_replaced_by_a_partners() {
    let mut class = Class::new();
    class.upload("ada", "one", &["ada", "bo"]);
    class.upload("bo", "one", &["bo"]).parts["rule"] = PartResult::fail("");
    assert_eq!(class.scores(["ada", "bo"]), [Some(50.0), Some(0.0)]);
    assert!(class.flags("bo").contains("different work"));
}

#[test]
fn the_partner_of_ungraded_work_is_ungraded() {
    let mut class = Class::new();
    class.upload("ada", "one", &["ada", "bo"]).leave_ungraded_for("unclear".into());
    assert_eq!(class.scores(["ada", "bo"]), [None, None]);
}

#[test]
fn a_mark_is_shared_only_on_the_problem_that_was() {
    let mut class = Class::new();
    class.upload("ada", "one", &["ada", "bo"]);
    class.upload("ada", "two", &["ada"]);
    class.upload("bo", "two", &["bo"]);
    class.marks(0, &[("ada", 7)]);
    assert_eq!(class.scores(["ada", "bo"]), [Some(107.0); 2]);
    class.marks(1, &[("ada", 3)]);
    assert_eq!(class.scores(["ada", "bo"]), [Some(110.0), None]);
}

#[test]
fn a_mark_for_missing_work_counts_with_a_flag() {
    let mut class = Class::new();
    class.upload("ada", "one", &[]);
    class.marks(1, &[("ada", 8), ("bo", 4)]);
    assert_eq!(class.scores(["ada", "bo", "cy"]), [Some(58.0), Some(4.0), Some(0.0)]);
    assert_eq!(class.student("bo").status(), StudentStatus::Graded);
    assert!(class.flags("ada").contains("no source was found"));
}

#[test]
fn a_mark_does_not_settle_where_missing_work_lies() {
    let mut class = Class::new();
    class.upload("cyy", "one", &[]);
    class.marks(0, &[("cy", 10)]);
    assert!(class.student("cy").may_lie_elsewhere.unwrap().contains("cyy matches nobody"));

    class.class.course.roster[2].has_submitted = true;
    assert!(class.student("cy").withheld);
}

#[test]
fn a_late_problem_costs_no_more_than_it_earned() {
    let mut class = Class::new();
    class.late_rule();
    class.upload("ada", "one", &["ada", "bo"]).parts.insert("rule".into(), PartResult::fail(""));
    class.upload("bo", "two", &["bo"]);
    class.class.course.roster[0].submitted = Some(time("2026-10-06 11:00"));
    class.class.course.roster[1].submitted = Some(time("2026-10-01 11:00"));
    assert_eq!(class.scores(["bo"]), [Some(50.0)]);
}

#[test]
fn a_students_own_time_is_not_that_of_a_partners_upload() {
    let mut class = Class::new();
    class.late_rule();
    class.upload("ada", "one", &["ada", "bo"]);
    class.upload("bo", "two", &["bo"]);
    class
        .decide("bo", Override { submitted: Some(time("2026-10-03 11:00")), ..Default::default() });
    assert_eq!(class.scores(["bo"]), [Some(90.0)]);
}

#[test]
fn lateness_and_extensions_go_with_the_team_of_each_problem() {
    let mut class = Class::new();
    class.late_rule();
    class.upload("ada", "one", &["ada", "bo"]);
    class.upload("bo", "two", &["bo"]);
    class.class.course.roster[0].submitted = Some(time("2026-10-03 11:00"));
    class.class.course.roster[1].submitted = Some(time("2026-10-01 11:00"));
    // Ada loses 20% of the whole, and Bo 20% of the problem that she handed in.
    assert_eq!(class.scores(["ada", "bo"]), [Some(30.0), Some(90.0)]);

    class.decide("ada", Override { due: Some(time("2026-10-09 12:00")), ..Default::default() });
    class.class.course.roster[1].submitted = Some(time("2026-10-02 11:00"));
    assert_eq!(class.scores(["ada", "bo"]), [Some(50.0), Some(95.0)]);
}

#[test]
fn a_deduction_that_has_no_times_to_go_by_is_flagged() {
    let mut class = Class::new();
    class.late_rule();
    class.upload("ada", "one", &[]);
    assert!(class.flags("ada").contains("no time of submission"));
}

#[test]
fn an_adjustment_stops_at_zero_and_an_excusal_takes_the_score_away() {
    let mut class = Class::new();
    class.upload("ada", "one", &[]);
    class.upload("bo", "one", &[]);
    class.decide("ada", Override { adjust: Points::decimal(-70.0), ..Default::default() });
    class.decide("bo", Override { excused: true, ..Default::default() });
    assert_eq!(class.scores(["ada", "bo"]), [Some(0.0), None]);
    assert_eq!(class.student("ada").adjustments[0].points, Points::decimal(-50.0).unwrap());
}

#[test]
fn work_that_matches_nobody_or_names_a_stranger_puts_zeros_in_doubt() {
    let mut class = Class::new();
    class.upload("ada", "one", &["ada"]);
    assert_eq!(class.student("bo").may_lie_elsewhere, None);

    class.upload("0bo", "one", &[]);
    assert!(class.student("bo").may_lie_elsewhere.unwrap().contains("0bo matches nobody"));
    assert!(class.flags("0bo").contains("did you mean BO?"));
    class.decide("0bo", Override { excused: true, ..Default::default() });
    assert_eq!(class.student("bo").may_lie_elsewhere, None);

    class.upload("cy", "two", &["cy", "dj"]);
    for id in ["ada", "di"] {
        assert!(class.student(id).may_lie_elsewhere.unwrap().contains("on two with cy"));
    }
    assert_eq!(class.student("cy").may_lie_elsewhere, None);
}

#[test]
fn slip_days_are_each_partners_own_and_put_off_every_problem() {
    let mut class = Class::new();
    class.late_rule();
    let rule = SlipRule { total: 3, most: 2, earlier: vec!["lab1".into()] };
    class.class.course.late.as_mut().unwrap().slip_days = Some(rule);
    let spent = |days| Spending::from([("lab1".into(), Days { least: days, most: days })]);
    let spent = [("ada", 0), ("bo", 2), ("cy", 0)].map(|(id, days)| (id.into(), spent(days)));
    class.class.course.slip_history =
        Some(SlipHistory { spent: spent.into(), earlier: Vec::new() });
    class.upload("ada", "one", &["ada", "bo"]);
    class.upload("bo", "two", &["bo"]);
    class.upload("cy", "one", &["cy"]);
    class.upload("di", "one", &["di"]);
    for (id, day) in [("ada", 4), ("bo", 2), ("cy", 3), ("di", 2)] {
        let submitted = Some(time(&format!("2026-10-0{day} 11:00")));
        class.decide(id, Override { submitted, excused: id == "cy", ..Override::default() });
    }
    // Bo has one day left, which covers his own problem and a third of Ada's.
    assert_eq!(class.scores(["ada", "bo", "cy", "di"]), [Some(40.0), Some(90.0), None, None]);
    let used = ["ada", "bo", "cy"].map(|id| class.student(id).slip_days.unwrap().used);
    assert_eq!(used, [2, 1, 0]);
    assert!(class.flags("di").contains("it cannot be told what they spent in lab1"));
}
