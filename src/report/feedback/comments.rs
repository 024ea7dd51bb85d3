//! A marker's comment, with the lines that it is on.

use crate::model::{LineComment, ProblemRecord};

const MOST_LINES: usize = 16;

pub struct ShownComment {
    /// "sum.py, lines 3 to 5".
    pub place: String,
    /// Each line has its number before it. Empty if the work is no longer the same.
    pub code: String,
    pub text: String,
}

impl ShownComment {
    pub(super) fn new(comment: &LineComment, work: &ProblemRecord) -> ShownComment {
        let (first, last) = comment.lines;
        let lines = comment.code_in(work).unwrap_or_default();
        let mut place = comment.file.clone();
        place += &if first == last {
            format!(", line {first}")
        } else {
            format!(", lines {first} to {last}")
        };
        if lines.is_empty() {
            place += " of an earlier version";
        }
        let width = last.to_string().len();
        let numbered = |(number, line): &(usize, &str)| format!("{number:>width$}  {line}\n");
        let mut code = String::from_iter(lines.iter().take(MOST_LINES).map(numbered));
        code.extend((lines.len() > MOST_LINES).then_some("…\n"));
        ShownComment { place, code, text: comment.text.trim().to_owned() }
    }
}
