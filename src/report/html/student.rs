//! A student's feedback as a page. The functions here are the template's.

use askama::Template;

use crate::basics::text;
use crate::model::Verdict;
use crate::report::format::FeedbackFormat;
use crate::report::plain;
use crate::report::views::StudentView;

pub const FEEDBACK: FeedbackFormat = FeedbackFormat {
    extension: "html",
    render: |view| Page { view }.render().expect("it writes to memory"),
};

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page<'a> {
    view: &'a StudentView,
}

fn inert(text: &str) -> String {
    text::inert_block(text)
}

fn sentence(text: &str) -> String {
    inert(&plain::sentence(text))
}

/// A message cut at its backticks, each piece with whether it lay between two.
fn pieces(text: &str) -> Vec<(bool, String)> {
    match text.matches('`').count() % 2 {
        0 => [false, true].into_iter().cycle().zip(text.split('`').map(str::to_owned)).collect(),
        _ => vec![(false, text.to_owned())],
    }
}
