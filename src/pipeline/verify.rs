//! Holds a problem to its own word: its known solutions, its inputs and its time limit.

use std::collections::HashMap;

use super::assess::{Remark, Severity, assess};
use super::grader::Grader;
use super::time_limit::{self, Suggestion};
use super::{solutions, test_list, validate};
use crate::config::{DeriveTime, Problem};
use crate::fault::Fault;

pub fn verify(grader: &Grader, problem: &Problem) -> Result<Vec<Remark>, Fault> {
    let rubric = grader.assignment.rubric_of(problem);
    let tried = solutions::try_all(grader, problem, &Vec::from_iter(&problem.solutions))?;
    let mut remarks: Vec<Remark> = tried.iter().flat_map(|one| assess(one, &rubric)).collect();
    if tried.is_empty() {
        let name = &problem.name;
        remarks.push(Severity::Note.remark(format!(
            "there are no known solutions; file some under solutions/{name}/accepted/"
        )));
    }
    for validator in &problem.validators {
        remarks.extend(validate::inputs(grader, problem, validator)?);
    }
    remarks.extend(test_list::verify(grader, problem)?);
    remarks.extend(repeated_inputs(problem));
    let rule = problem.derive_time.unwrap_or(DeriveTime::USUAL);
    if let Some(Suggestion { slowest, limit }) = time_limit::suggest(grader, &tried, rule) {
        let now = problem.groups.iter().map(|group| group.limits.time).max().unwrap_or_default();
        remarks.push(Severity::Note.remark(format!(
            "the slowest accepted run takes {slowest} over its language's factor, which suggests a \
             time limit of {limit}; it is {now}"
        )));
    }
    Ok(remarks)
}

fn repeated_inputs(problem: &Problem) -> Vec<Remark> {
    let mut first_with: HashMap<_, &str> = HashMap::new();
    let mut remarks = Vec::new();
    for (_, case) in
        problem.cases().filter(|(group, case)| group.has_inputs() && case.dialogue.is_none())
    {
        let first =
            *first_with.entry((case.input.hash(), &case.args, &case.files.0)).or_insert(&case.name);
        if first != case.name {
            remarks.push(
                Severity::Note.remark(format!("{} has the same input as {first}", case.name)),
            );
        }
    }
    remarks
}
