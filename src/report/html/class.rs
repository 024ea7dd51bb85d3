//! `report.html`, which carries its data as JSON for its script to draw.

use askama::Template;
use serde_json::{Value, json};

use super::detail;
use super::embed::embed;
use crate::model::{CaseRubric, ClassRecord, PartRubric, ProblemRubric, Score};
use crate::report::format::ClassFormat;
use crate::report::overview::{Overview, Row};
use crate::text;

pub const REPORT: ClassFormat =
    ClassFormat { file: "report.html", start, student: detail::student, separator: "", end };

/// What the inputs and goldens may add to the page.
const CASES_BUDGET: usize = 1_000_000;

#[derive(Template)]
#[template(path = "report.html")]
struct Start<'a> {
    title: &'a str,
    isolation: &'a str,
}

fn start(class: &ClassRecord) -> String {
    let start = Start { title: &text::inert(&class.rubric.title), isolation: &class.isolation };
    start.render().expect("it writes to memory")
}

fn end(class: &ClassRecord, overview: &Overview) -> String {
    let rubric = &class.rubric;
    let cases = rubric.problems.iter().flat_map(ProblemRubric::cases).count();
    let longest_excerpt = (CASES_BUDGET / 2 / cases.max(1)).max(40);
    let data = json!({
        "max": rubric.max().round(),
        "mean": overview.mean(),
        "problems": Vec::from_iter(rubric.problems.iter().map(|one| problem(one, longest_excerpt))),
        "students": Vec::from_iter(overview.rows.iter().map(row)),
        "attention": overview.attention(class),
        "causes": overview.causes(),
        "offers": overview.what_ifs(rubric),
        "upload": overview.upload,
    });
    let script = include_str!("report.js");
    format!("{}<script>\n{script}</script>\n</body>\n</html>\n", embed("id=\"class\"", data))
}

fn problem(rubric: &ProblemRubric, longest_excerpt: usize) -> Value {
    let cut = |text: &str| text::excerpt(text.as_bytes(), longest_excerpt);
    let case = |case: &CaseRubric| {
        [case.name.clone(), cut(case.input.for_staff()), cut(case.golden.for_staff())]
    };
    let group = |part: &PartRubric| json!({ "name": part.name(), "cases": Vec::from_iter(part.cases().iter().map(case)) });
    json!({
        "name": rubric.name,
        "parts": Vec::from_iter(rubric.parts.iter().map(PartRubric::name)),
        "groups": Vec::from_iter(rubric.parts.iter().filter(|part| part.group().is_some()).map(group)),
    })
}

fn row(row: &Row) -> Value {
    json!({
        "id": row.id,
        "name": row.name,
        "status": row.status,
        "score": row.score.as_ref().map(Score::rounded),
        "reason": text::shorten(&row.reason, 200),
        "cases": row.cases,
        "parts": row.parts,
    })
}
