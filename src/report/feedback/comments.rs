//! A marker's comment, with the lines that it is on.

use crate::model::{LineComment, ProblemRecord};
use crate::syntax::notebook;

const MOST_LINES: usize = 16;

pub struct ShownComment {
    /// "sum.py, lines 3 to 5".
    pub place: String,
    /// Empty if the work is no longer the same.
    pub code: String,
    pub text: String,
}

impl ShownComment {
    pub(super) fn new(comment: &LineComment, work: &ProblemRecord) -> ShownComment {
        let (first, last) = comment.lines;
        let lines = comment.code_in(work).unwrap_or_default();
        let mut place = if first == last {
            format!("line {first}")
        } else {
            format!("lines {first} to {last}")
        };
        let width = last.to_string().len();
        let shown = lines.iter().take(MOST_LINES);
        let mut code = String::from_iter(
            shown.clone().map(|(number, line)| format!("{number:>width$}  {line}\n")),
        );
        if lines.is_empty() {
            place += " of an earlier version";
        } else if notebook::is_one(&comment.file) {
            // The marker saw it as one script, whose numbers mean nothing to the student.
            let script = work.sources.iter().find(|source| source.path == comment.file);
            let cell = script.and_then(|script| {
                (first..=last).find_map(|line| notebook::place_of(&script.text, line))
            });
            place = cell.unwrap_or("its start".to_owned());
            code =
                notebook::own_lines(&String::from_iter(shown.map(|(_, line)| format!("{line}\n"))));
        }
        code.extend((lines.len() > MOST_LINES).then_some("…\n"));
        ShownComment {
            place: format!("{}, {place}", comment.file),
            code,
            text: comment.text.trim().to_owned(),
        }
    }
}
