//! Gradescope's `results.json`. Every text is declared plain, since its default renders HTML.

use serde_json::{Value, json};

use super::feedback::{Badge, PartFeedback, ProblemFeedback};
use super::plain;
use super::views::StudentView;
use crate::basics::text;
use crate::model::PartState;

/// Gradescope needs a score even where there is none, so the text has to say that it is not one.
pub fn without_result(why: &str) -> Value {
    let output = format!(
        "Not graded: {}\nThis 0 is not your grade. Please tell the course staff.",
        text::inert_block(why)
    );
    json!({ "score": 0, "output": output, "output_format": "text", "visibility": "visible", "extra_data": { "ungraded": true } })
}

/// `hidden` is the visibility of the groups whose cases are hidden.
pub fn results(view: &StudentView, hidden: &str) -> Value {
    let sum = view.sum.iter().map(|line| format!("{}: {}", line.words, line.points));
    let mut remarks = Vec::from_iter(view.notes.iter().cloned().chain(sum));
    let mut tests = Vec::new();
    for problem in &view.problems {
        let said = [&problem.trouble, &problem.compiler_output, &problem.compiler_warnings];
        let said = said.into_iter().chain(&problem.notes);
        remarks.extend(
            said.filter(|text| !text.is_empty()).map(|text| format!("{}: {text}", problem.name)),
        );
        for part in &problem.parts {
            tests.push(test(problem, part, hidden));
            tests.extend(visible_failures(problem, part));
        }
    }
    let Some(score) = &view.final_score else { return without_result(&remarks.join("\n")) };
    json!({
        "score": score.rounded(), "output": text::inert_block(&remarks.join("\n")), "tests": tests,
        "output_format": "text", "test_output_format": "text", "test_name_format": "text",
        "visibility": "visible", "stdout_visibility": "hidden",
    })
}

/// Where a suite hides only some tests, its entry may be hidden, and the others' feedback is not.
fn visible_failures(problem: &ProblemFeedback, part: &PartFeedback) -> Option<Value> {
    let in_full = problem.failures.in_full.iter();
    let shown = in_full.filter(|shown| shown.part == part.name && part.has_hidden_cases);
    let output: Vec<String> = shown.map(plain::failure).collect();
    let name = format!("{}: {}, the visible tests", problem.name, part.name);
    (!output.is_empty()).then(|| json!({ "name": name, "status": "failed", "output": output.join("\n\n"), "visibility": "visible" }))
}

fn test(problem: &ProblemFeedback, part: &PartFeedback, hidden: &str) -> Value {
    let has_result = part.state != PartState::Absent;
    let mut output =
        vec![text::inert_block(if has_result { &part.summary } else { &problem.trouble })];
    output.extend(
        problem.failures.in_full.iter().filter(|shown| shown.part == part.name).map(plain::failure),
    );
    let in_short = problem.failures.brief.iter().chain(&problem.failures.hidden);
    let in_short = in_short.filter(|one| one.part == part.name);
    output.extend(in_short.map(|one| text::inert(&one.line())));
    let passed = has_result && (part.badge == Badge::Pass || part.score.is_empty());
    json!({
        "name": format!("{}: {}", problem.name, part.name),
        "score": part.points.rounded(),
        "max_score": part.points.max.round(),
        "status": if passed { "passed" } else { "failed" },
        "output": output.join("\n\n"),
        "visibility": if part.has_hidden_cases { hidden } else { "visible" },
    })
}
