//! The pages: a student's feedback, and `report.html`, which carries its data as JSON for its
//! script to draw.

mod detail;

use askama::Template;
use serde_json::{Value, json};

pub use self::detail::student;
use super::Overview;
use super::sheet::Sheet;
use crate::model::{GroupRubric, ProblemRubric, Run, Verdict};
use crate::text;

/// What the inputs and goldens may add to the page.
const CASES_BUDGET: usize = 1_000_000;

#[derive(Template)]
#[template(path = "feedback.html")]
struct Feedback<'a> {
    sheet: &'a Sheet,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Start<'a> {
    title: &'a str,
    isolation: &'a str,
}

fn inert(text: &str) -> String {
    text::inert_block(text)
}

fn sentence(text: &str) -> String {
    inert(&super::plain::sentence(text))
}

/// A message cut at its backticks, each piece with whether it lay between two.
fn pieces(text: &str) -> Vec<(bool, String)> {
    match text.matches('`').count() % 2 {
        0 => [false, true].into_iter().cycle().zip(text.split('`').map(str::to_owned)).collect(),
        _ => vec![(false, text.to_owned())],
    }
}

pub fn feedback(sheet: &Sheet) -> String {
    Feedback { sheet }.render().expect("it writes to memory")
}

pub fn start(run: &Run) -> String {
    Start { title: &text::inert(&run.rubric.title), isolation: &run.isolation }
        .render()
        .expect("it writes to memory")
}

/// Data for the script. Without a `<`, nothing in it can end its element.
fn embed(attribute: &str, mut data: Value) -> String {
    fn disarm(value: &mut Value) {
        match value {
            Value::String(text)
                if text.contains(|c: char| c != '\n' && !c.is_ascii_graphic() && c != ' ') =>
            {
                *text = inert(text)
            }
            Value::Array(items) => items.iter_mut().for_each(disarm),
            Value::Object(fields) => fields.values_mut().for_each(disarm),
            _ => {}
        }
    }
    disarm(&mut data);
    format!(
        "<script type=\"application/json\" {attribute}>{}</script>\n",
        data.to_string().replace('<', "\\u003c")
    )
}

pub fn end(run: &Run, overview: &Overview) -> String {
    let cases = run.rubric.problems.iter().flat_map(ProblemRubric::cases).count();
    let cut =
        |text: &str| text::excerpt(text.as_bytes(), (CASES_BUDGET / 2 / cases.max(1)).max(40));
    let group = |group: &GroupRubric| {
        let cases: Vec<_> = group
            .cases
            .iter()
            .map(|case| [case.name.clone(), cut(&case.input), cut(&case.golden)])
            .collect();
        json!({ "name": group.part.name, "cases": cases })
    };
    let problem = |problem: &ProblemRubric| {
        let parts: Vec<_> = problem
            .groups
            .iter()
            .map(|group| &group.part)
            .chain(&problem.checks)
            .map(|part| &part.name)
            .collect();
        json!({ "name": problem.name, "parts": parts, "groups": Vec::from_iter(problem.groups.iter().map(group)) })
    };
    let row = |row: &super::overview::Row| {
        let score = row.score.as_ref().map(|score| score.rounded());
        json!({
            "id": row.id, "name": row.name, "status": row.status, "score": score,
            "reason": text::shorten(&row.reason, 200), "cases": row.cases, "parts": row.parts,
        })
    };
    let data = json!({
        "max": run.rubric.max().round(),
        "mean": overview.mean(),
        "problems": Vec::from_iter(run.rubric.problems.iter().map(problem)),
        "students": Vec::from_iter(overview.rows.iter().map(row)),
        "attention": overview.attention(run),
        "causes": overview.causes(),
        "offers": overview.what_ifs(&run.rubric),
        "upload": overview.upload,
    });
    format!(
        "{}<script>\n{}</script>\n</body>\n</html>\n",
        embed("id=\"class\"", data),
        include_str!("report.js")
    )
}
