//! `report.html`, which carries its data as JSON for its script to draw. `judge review` serves the
//! same page, and the same data on request.

use askama::Template;
use serde_json::{Value, json};

use super::detail;
use super::embed::embed;
use super::similarity::similarity_data;
use crate::basics::{Points, text};
use crate::model::{Basis, CaseRubric, ClassRecord, PartRubric, ProblemRubric, Score};
use crate::report::controls::ScoredControl;
use crate::report::format::ClassFormat;
use crate::report::overview::{Overview, Row};

pub const REPORT: ClassFormat =
    ClassFormat { file: "report.html", start, student: detail::embedded, separator: "", end };

/// All that draws the report. One more script has to say where the data comes from, and start it.
pub const SCRIPT: &str = concat!(
    include_str!("scripts/dom.js"),
    include_str!("scripts/pieces.js"),
    include_str!("scripts/address.js"),
    include_str!("scripts/summary.js"),
    include_str!("scripts/table.js"),
    include_str!("scripts/source.js"),
    include_str!("scripts/commented.js"),
    include_str!("scripts/results.js"),
    include_str!("scripts/panel.js"),
    include_str!("scripts/similar.js"),
    include_str!("scripts/pair.js"),
    include_str!("scripts/page.js"),
);

/// What the inputs and goldens may add to the page.
const CASES_BUDGET: usize = 1_000_000;

#[derive(Template)]
#[template(path = "report.html")]
struct Start<'a> {
    title: &'a str,
    isolation: &'a str,
    /// It is served, and asks its server for the data.
    is_served: bool,
}

/// The page up to where its scripts go.
pub fn page_start(class: &ClassRecord, is_served: bool) -> String {
    let title = &text::inert(&class.rubric.title);
    Start { title, isolation: &class.isolation, is_served }.render().expect("it writes to memory")
}

fn start(class: &ClassRecord) -> String {
    page_start(class, false)
}

fn end(class: &ClassRecord, overview: &Overview) -> String {
    let data = embed("id=\"class\"", class_data(class, overview));
    let from_page = include_str!("scripts/embedded.js");
    format!("{data}<script>\n'use strict';\n{SCRIPT}{from_page}</script>\n</body>\n</html>\n")
}

pub fn class_data(class: &ClassRecord, overview: &Overview) -> Value {
    let rubric = &class.rubric;
    let cases = rubric.problems.iter().flat_map(ProblemRubric::cases).count();
    let longest_excerpt = (CASES_BUDGET / 2 / cases.max(1)).max(40);
    json!({
        "max": rubric.max().round(),
        "mean": overview.mean_so_far(&Points::default()),
        "problems": Vec::from_iter(rubric.problems.iter().map(|one| problem(one, longest_excerpt))),
        "students": Vec::from_iter(overview.rows.iter().map(row_data)),
        "attention": overview.attention(class),
        "causes": overview.causes(),
        "offers": overview.what_ifs(rubric),
        "controls": Vec::from_iter(ScoredControl::all(rubric, &class.controls).iter().map(ScoredControl::sentence)),
        "upload": overview.upload,
        "similar": overview.similarity.as_ref().map_or(json!([]), similarity_data),
    })
}

fn problem(rubric: &ProblemRubric, longest_excerpt: usize) -> Value {
    let cut = |text: &str| text::excerpt(text.as_bytes(), longest_excerpt);
    let case = |case: &CaseRubric| {
        [case.name.clone(), cut(case.input.for_staff()), cut(case.golden.for_staff())]
    };
    let part = |part: &PartRubric| {
        json!({
            "name": part.name(),
            "isMarked": matches!(part.basis, Basis::Mark),
            "cases": part.group().map(|group| Vec::from_iter(group.cases.iter().map(case))),
        })
    };
    json!({ "name": rubric.name, "parts": Vec::from_iter(rubric.parts.iter().map(part)) })
}

pub fn row_data(row: &Row) -> Value {
    json!({
        "id": row.id,
        "name": row.name,
        "status": row.status,
        "score": row.score.as_ref().map(Score::rounded),
        "soFar": row.score_so_far.as_ref().map(Score::rounded),
        "isHeld": row.is_held,
        "hasLost": row.has_lost_points,
        "uploader": row.uploader,
        "reasons": Vec::from_iter(row.reasons.iter().map(|reason| text::shorten(reason, 200))),
        "cases": Vec::from_iter(row.problems.iter().map(|problem| &problem.cases)),
        "parts": Vec::from_iter(row.problems.iter().map(|problem| &problem.parts)),
        "missing": Vec::from_iter(row.problems.iter().map(|problem| problem.is_missing)),
    })
}
