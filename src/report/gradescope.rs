//! Gradescope's `results.json`. Every text is declared plain, since its default renders HTML.

use serde_json::{Value, json};

use super::sheet::Mark;
use super::{StudentView, plain};
use crate::model::Rubric;
use crate::text;

/// Gradescope needs a score even where there is none, so the text has to say that it is not one.
pub fn without_result(why: &str) -> Value {
    let output = format!(
        "Not graded: {}\nThis 0 is not your grade. Please tell the course staff.",
        text::inert_block(why)
    );
    json!({ "score": 0, "output": output, "output_format": "text", "visibility": "visible", "extra_data": { "ungraded": true } })
}

/// `hidden` is the visibility of the groups whose cases are hidden.
pub fn results(rubric: &Rubric, view: &StudentView, hidden: &str) -> Value {
    let (sheet, graded) = (view.sheet(rubric), view.graded());
    let mut remarks = sheet.notes.clone();
    let mut tests = Vec::new();
    for ((problem, graded), rubric) in
        sheet.problems.iter().zip(&graded.problems).zip(&rubric.problems)
    {
        let said = [&problem.trouble, &problem.compiler_output]
            .into_iter()
            .chain(&problem.notes)
            .filter(|text| !text.is_empty());
        remarks.extend(said.map(|text| format!("{}: {text}", problem.name)));
        for (at, part) in graded.parts.iter().enumerate() {
            let (shown, group) = (problem.parts.get(at), rubric.groups.get(at));
            let is_here = |case: &str| {
                group.is_some_and(|group| group.cases.iter().any(|own| own.name == case))
            };
            let failures = problem
                .failures
                .iter()
                .filter(|failure| is_here(&failure.case.name))
                .map(plain::failure);
            let output: Vec<String> =
                [text::inert_block(shown.map_or(&problem.trouble, |part| &part.summary))]
                    .into_iter()
                    .chain(failures)
                    .collect();
            tests.push(json!({
                "name": format!("{}: {}", problem.name, part.name),
                "score": part.score.rounded(),
                "max_score": part.score.max.round(),
                "status": if shown.is_some_and(|part| part.mark == Mark::Pass || part.score.is_empty()) { "passed" } else { "failed" },
                "output": output.join("\n\n"),
                "visibility": if group.is_some_and(|group| !group.visible) { hidden } else { "visible" },
            }));
        }
    }
    let Some(score) = graded.final_score() else { return without_result(&remarks.join("\n")) };
    json!({
        "score": score.rounded(), "output": text::inert_block(&remarks.join("\n")), "tests": tests,
        "output_format": "text", "test_output_format": "text", "test_name_format": "text",
        "visibility": "visible", "stdout_visibility": "hidden",
    })
}
