//! A student's feedback as a page. The functions here are the template's.

use std::collections::HashMap;

use askama::Template;

use crate::basics::text;
use crate::model::Verdict;
use crate::report::feedback::{ProblemFeedback, ShownComment};
use crate::report::format::FeedbackFormat;
use crate::report::notebook::{Limits, ShownNotebook};
use crate::report::plain;
use crate::report::views::StudentView;

pub const FEEDBACK: FeedbackFormat = FeedbackFormat {
    extension: "html",
    render: |view| {
        let has_notebooks = view.problems.iter().any(|problem| !problem.notebooks.is_empty());
        Page { view, has_notebooks }.render().expect("it writes to memory")
    },
};

const FOR_A_NOTEBOOK: Limits = Limits { text: 4 << 20, pictures: 64 << 20, has_colours: true };

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page<'a> {
    view: &'a StudentView,
    has_notebooks: bool,
}

/// A problem's notebooks, with each comment that has a place in one.
struct Notebooks<'p> {
    shown: Vec<(&'p str, ShownNotebook)>,
    /// By the path and the line that they follow.
    placed: HashMap<(&'p str, usize), Vec<&'p ShownComment>>,
    other_comments: Vec<&'p ShownComment>,
}

impl<'p> Notebooks<'p> {
    fn of(problem: &'p ProblemFeedback) -> Notebooks<'p> {
        let (shown, placed, other_comments) = Default::default();
        let mut all = Notebooks { shown, placed, other_comments };
        for reading in &problem.notebooks {
            let shown = reading.set_out(FOR_A_NOTEBOOK, &mut |_| None);
            all.shown.extend(shown.map(|shown| (&*reading.path, shown)));
        }
        for comment in &problem.comments {
            match all.line_before(comment) {
                Some(line) => all.placed.entry((&comment.file, line)).or_default().push(comment),
                None => all.other_comments.push(comment),
            }
        }
        all
    }

    /// A line of code, or else the one that opens a cell.
    fn line_before(&self, comment: &ShownComment) -> Option<usize> {
        let (_, notebook) = self.shown.iter().find(|(path, _)| *path == comment.file)?;
        let line = comment.line?;
        let cell = notebook.cells.iter().find(|cell| (cell.first..=cell.last).contains(&line))?;
        let mut numbers = cell.lines.iter().map(|(number, _)| *number);
        Some(numbers.rfind(|number| *number <= line).unwrap_or(cell.first))
    }

    fn comments_after(&self, path: &'p str, line: &usize) -> &[&'p ShownComment] {
        self.placed.get(&(path, *line)).map_or(&[], Vec::as_slice)
    }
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
