//! `report.html`, which carries its data as JSON for its script to draw. `judge review` serves the
//! same page, and the same data on request.

use askama::Template;
use serde_json::{Value, json};

use super::embed::embed;
use super::modules::page_end;
use super::similarity::similarity_data;
use super::{concerns, detail};
use crate::basics::{Points, text};
use crate::model::{Basis, CaseRubric, ClassRecord, PartRubric, ProblemRubric, Score};
use crate::report::controls::ScoredControl;
use crate::report::format::ClassFormat;
use crate::report::overview::{Overview, Row};

pub const REPORT: ClassFormat =
    ClassFormat { file: "report.html", start, student: detail::embedded, separator: "", end };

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

/// The page up to where its scripts go. One that is served makes its own panel for a student.
pub fn page_start(class: &ClassRecord, is_served: bool) -> String {
    let title = &text::inert(&class.rubric.title);
    Start { title, isolation: &class.isolation, is_served }.render().expect("it writes to memory")
}

fn start(class: &ClassRecord) -> String {
    page_start(class, false)
}

fn end(class: &ClassRecord, overview: &Overview) -> String {
    embed("id=\"class\"", class_data(class, overview)) + &page_end("panel.js")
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
        "attention": Vec::from_iter(overview.attention(class).iter().map(concerns::of_class)),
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
        "points": Vec::from_iter(row.problems.iter().map(|problem| &problem.points)),
        "missing": Vec::from_iter(row.problems.iter().map(|problem| problem.is_missing)),
    })
}
