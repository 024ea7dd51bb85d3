//! Holds a problem to its own word: its known solutions, its inputs and its time limit.

use std::collections::HashMap;

use super::assess::{Remark, Severity, assess};
use super::solutions::{self, TriedSolution};
use super::time_limit::{self, Suggestion};
use super::{test_list, validate};
use crate::basics::{Fault, text};
use crate::config::{DeriveTime, Problem};
use crate::pipeline::Grader;

pub fn verify(grader: &Grader, problem: &Problem) -> Result<Vec<Remark>, Fault> {
    if problem.is_document {
        let text = "a person marks it, so there is nothing to run".to_owned();
        return Ok(vec![Severity::Fine.remark(text)]);
    }
    let rubric = grader.assignment.rubric_of(problem);
    let tried = solutions::try_all(grader, problem, &Vec::from_iter(&problem.solutions))?;
    let mut remarks: Vec<Remark> = tried.iter().flat_map(|one| assess(one, &rubric)).collect();
    if let Some(package) = &problem.package {
        let has_surprise = remarks.iter().any(|remark| remark.severity == Severity::Surprise);
        let advice = package.scoring_advice.clone().filter(|_| has_surprise);
        remarks.extend(advice.map(|advice| Severity::Note.remark(advice)));
        remarks.extend(package.flaws.iter().map(|flaw| Severity::Surprise.remark(flaw.clone())));
    }
    remarks.extend(on_coverage(problem, &tried));
    for validator in &problem.validators {
        remarks.extend(validate::inputs(grader, problem, validator)?);
    }
    remarks.extend(test_list::verify(grader, problem)?);
    remarks.extend(repeated_inputs(problem));
    let rule = problem.derive_time.unwrap_or(DeriveTime::USUAL);
    if let Some(Suggestion { slowest, limit }) = time_limit::suggest(grader, problem, &tried, rule)
    {
        let now = problem.groups.iter().map(|group| group.limits.time).max().unwrap_or_default();
        remarks.push(Severity::Note.remark(format!(
            "the slowest accepted run takes {slowest}, allowing for its language's speed, which suggests a \
             time limit of {limit}; it is {now}"
        )));
    }
    if let Some(names) = time_limit::too_slow_but_passing(&tried).filter(|_| rule.is_pending) {
        let why = format!("the derived time limit lets {names} pass; state a lower one");
        remarks.push(Severity::Surprise.remark(why));
    }
    Ok(remarks)
}

/// How much was tried. Unless a right solution was, nothing shows that the cases can be passed.
fn on_coverage(problem: &Problem, tried: &[TriedSolution]) -> Vec<Remark> {
    let run = Vec::from_iter(tried.iter().filter(|one| one.record.is_ok()));
    let mut remarks = Vec::new();
    if run.len() < tried.len() {
        let (skipped, all) = (tried.len() - run.len(), text::count(tried.len(), "solution"));
        remarks.push(Severity::Note.remark(format!("{skipped} of {all} could not be tried")));
    }
    if run.iter().any(|one| one.solution.is_right()) {
        return remarks;
    }
    let folder = if problem.is_package() {
        "submissions".to_owned()
    } else {
        format!("solutions/{}", problem.name)
    };
    let what = if tried.is_empty() {
        "there are no known solutions"
    } else {
        "no accepted solution was run"
    };
    // A reference is run on the cases too, when the goldens are checked.
    remarks.push(if problem.groups.iter().any(|group| group.reference.is_some()) {
        Severity::Note.remark(format!("{what}; file some under {folder}/accepted/"))
    } else {
        Severity::Surprise.remark(format!(
            "{what}, so the cases are not verified; file one that runs here under {folder}/accepted/"
        ))
    });
    remarks
}

fn repeated_inputs(problem: &Problem) -> Vec<Remark> {
    let mut first_with: HashMap<_, &str> = HashMap::new();
    let mut remarks = Vec::new();
    for (_, case) in
        problem.cases().filter(|(group, case)| group.has_fixtures() && case.dialogue.is_none())
    {
        let first = *first_with
            .entry((case.input.hash(), &case.args, &case.files, case.commands()))
            .or_insert(&case.name);
        if first != case.name {
            remarks.push(
                Severity::Note.remark(format!("{} has the same input as {first}", case.name)),
            );
        }
    }
    remarks
}
