//! A marker's comment, with the lines that it is on.

use crate::model::{FileComment, ProblemRecord};
use crate::syntax::notebook;

const MOST_LINES: usize = 16;

pub struct ShownComment {
    /// "sum.py, lines 3 to 5".
    pub place: String,
    /// Empty if its lines are not known.
    pub code: String,
    pub text: String,
}

impl ShownComment {
    pub(super) fn new(comment: &FileComment, work: &ProblemRecord) -> ShownComment {
        let (first, last) = comment.lines;
        let lines = Vec::from_iter((first..).zip(comment.quoted(work)));
        let mut place = comment.place_in_words();
        let width = last.to_string().len();
        let shown = lines.iter().take(MOST_LINES);
        let mut code = String::from_iter(
            shown.clone().map(|(number, line)| format!("{number:>width$}  {line}\n")),
        );
        if !comment.is_current(work) {
            place += " of an earlier version";
        } else if notebook::is_one(&comment.file) && !lines.is_empty() {
            // The marker saw it as one script, whose numbers mean nothing to the student.
            let script = work.sources.iter().find(|source| source.path == comment.file);
            let cell = script.and_then(|script| {
                (first..=last).find_map(|line| notebook::place_of(&script.text, line))
            });
            place = cell.unwrap_or("its start".to_owned());
            code =
                String::from_iter(shown.map(|(_, line)| format!("{}\n", notebook::as_typed(line))));
        }
        code.extend((lines.len() > MOST_LINES).then_some("…\n"));
        ShownComment {
            place: format!("{}, {place}", comment.file),
            code,
            text: comment.text.trim().to_owned(),
        }
    }
}
