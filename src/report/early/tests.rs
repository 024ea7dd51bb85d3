use crate::basics::{Points, StaffOnly};
use crate::model::*;
use crate::report::early_feedback;
use crate::score;

fn part(name: &str, requires: &[&str], basis: Basis) -> PartRubric {
    let requires = requires.iter().map(|&need| need.to_owned()).collect();
    let part = Part { name: name.into(), points: Points::whole(10), requires, ..Part::default() };
    PartRubric { part, basis }
}

/// A case with `secret` in its name is a hidden test.
fn group(visible: bool, cases: &[&str]) -> Basis {
    let case = |&name: &&str| CaseRubric {
        name: name.into(),
        alias: name.contains("secret").then(|| "hidden test 1".into()),
        ..CaseRubric::default()
    };
    let cases = cases.iter().map(case).collect();
    Basis::Cases(GroupRubric {
        scoring: Scoring::PerCase,
        visible,
        line_pattern: None,
        mutants_needed: None,
        cases,
    })
}

fn rubric() -> ProblemRubric {
    let parts = vec![
        part("sample", &[], group(true, &["sample/1", "sample/2"])),
        part("unit", &["name"], group(true, &["unit/open", "unit/secret"])),
        part("large", &[], group(false, &["large/1"])),
        part("after-large", &["large"], group(true, &["after-large/1"])),
        part("after-unit", &["unit"], Basis::Rule),
        part("name", &[], Basis::Rule),
        part("leaks", &[], Basis::Rule),
        part("design", &[], Basis::Mark),
    ];
    ProblemRubric { name: "sum".into(), parts, ..ProblemRubric::default() }
}

fn run(name: &str, passes: bool) -> CaseRun {
    let failure = Failure::new(Cause::WrongAnswer, "it prints 4, not 5".to_owned());
    CaseRun {
        name: name.into(),
        verdict: if passes { Verdict::Accepted } else { Verdict::WrongAnswer },
        failure: (!passes).then(|| StaffOnly::new(Box::new(failure))),
        ..CaseRun::default()
    }
}

/// Each bit of `hidden` is an outcome that must not show.
fn record(hidden: u8) -> ProblemRecord {
    let [large, secret, leaks, marked, builds] = [0, 1, 2, 3, 4].map(|bit| hidden >> bit & 1 == 1);
    let after = |need: &str, is_met: bool, result| {
        if is_met { result } else { PartResult::Blocked { needs: vec![need.to_owned()] } }
    };
    let mark = PartResult::Marked { points: Points::whole(7), comment: "untidy".into() };
    let of_large = PartResult::Ran(vec![run("large/1", large)]);
    let parts = [
        ("sample", PartResult::Ran(vec![run("sample/1", true), run("sample/2", false)])),
        ("unit", PartResult::Ran(vec![run("unit/open", true), run("unit/secret", secret)])),
        ("large", if builds { of_large } else { PartResult::DidNotBuild }),
        ("after-large", after("large", large, PartResult::Ran(vec![run("after-large/1", true)]))),
        ("after-unit", after("unit", secret, PartResult::pass(""))),
        ("name", PartResult::pass("it is named sum.c")),
        ("leaks", PartResult::Checked { passed: leaks, message: String::new() }),
        ("design", if marked { mark } else { PartResult::AwaitingMark }),
    ];
    let note = "Sum.c was taken as sum.c".to_owned();
    ProblemRecord {
        status: ProblemStatus::Graded,
        sources: vec![Source { path: "sum.c".into(), text: String::new() }],
        parts: parts.into_iter().map(|(name, result)| (name.to_owned(), result)).collect(),
        notes: vec![note.clone(), format!("a note on outcome {hidden}")],
        compiler_output: if builds { "" } else { "error: no function `large`" }.into(),
        open: InTheOpen {
            parts: vec!["sample".into(), "name".into()],
            notes: vec![note],
            compiler_output: String::new(),
        },
        ..ProblemRecord::default()
    }
}

fn student(rubric: &ProblemRubric, record: ProblemRecord) -> ScoredStudent<'_> {
    let mut problem = score::problem(rubric, record);
    let waiting = problem.parts.iter().filter(|part| part.state == PartState::AwaitingMark);
    problem.unmarked = waiting.map(|part| part.name().to_owned()).collect();
    ScoredStudent {
        score: problem.score.clone(),
        notes: vec![format!("1 day late, so {} is less", problem.score)],
        problems: vec![problem],
        ..ScoredStudent::default()
    }
}

#[test]
fn hidden_results_and_marks_change_no_byte() {
    let expected = "\
Lab: early feedback
Visible tests: 2 of 3 passed. Checks: 1 of 1 passed
This is not your grade, which may also rest on other tests and on marks.

sum  (sum.c)
  Note: Sum.c was taken as sum.c
  fail  sample    1 of 2 cases passed
  pass  unit      1 of 1 case passed
  pass  name      it is named sum.c

  sample/2: wrong answer
    It prints 4, not 5.
    To reproduce: judge test sum.c --problem sum --case sample/2
";
    let rubric = rubric();
    for hidden in 0..32 {
        assert_eq!(early_feedback("Lab", &student(&rubric, record(hidden))).unwrap(), expected);
    }
}

#[test]
fn a_compiler_error_is_shown() {
    let (rubric, mut record) = (rubric(), record(0));
    record.parts.values_mut().for_each(|result| *result = PartResult::DidNotBuild);
    record.open.compiler_output = "sum.c:3: error: expected `;`".into();
    let text = early_feedback("Lab", &student(&rubric, record)).unwrap();
    assert!(text.contains("0 of 3 passed") && text.contains("It does not build"), "{text}");
    assert!(text.contains("| sum.c:3: error: expected `;`") && !text.contains("large"), "{text}");
}

#[test]
fn work_that_is_held_ungraded_or_absent_gets_none() {
    let rubric = rubric();
    let mut held = student(&rubric, record(0));
    held.problems[0].hold =
        Some(Hold { score: Score::default(), reasons: Vec::new(), code: String::new() });
    let mut faulty = record(0);
    faulty.leave_ungraded("no compiler".into(), StaffOnly::default());
    let mut absent = student(&rubric, ProblemRecord::missing("no source file was handed in"));
    for student in [&held, &student(&rubric, faulty), &absent] {
        assert_eq!(early_feedback("Lab", student), None);
    }
    absent.unused.push(Unused::new("sum.docx", "it is no source"));
    let text = early_feedback("Lab", &absent).unwrap();
    assert!(text.contains("Missing: sum") && text.contains("sum.docx was not used"), "{text}");
}
