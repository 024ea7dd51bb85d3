//! A marker's comment, with the lines that it is on.

use crate::model::{FileComment, ProblemRecord};
use crate::report::notebook::Reading;
use crate::syntax::notebook;

const MOST_LINES: usize = 16;

pub struct ShownComment {
    pub file: String,
    /// "lines 3 to 5" or "cell 3, line 2".
    pub within: String,
    /// Its last line, unless it is on an earlier version.
    pub line: Option<usize>,
    /// Empty if its lines are not known.
    pub code: String,
    pub text: String,
}

impl ShownComment {
    pub(super) fn new(
        comment: &FileComment,
        work: &ProblemRecord,
        notebooks: &[Reading],
    ) -> ShownComment {
        let is_current = comment.is_current(work);
        let (mut within, mut lines) = if notebook::is_one(&comment.file) {
            let own = notebooks.iter().find(|it| is_current && it.path == comment.file);
            in_notebook(comment, own.and_then(Reading::script))
        } else {
            in_file(comment, work)
        };
        if !is_current {
            within += " of an earlier version";
        }
        if lines.len() > MOST_LINES {
            lines.splice(MOST_LINES.., ["…".to_owned()]);
        }
        ShownComment {
            file: comment.file.clone(),
            within,
            line: is_current.then_some(comment.lines.1),
            code: lines.iter().flat_map(|line| [line.as_str(), "\n"]).collect(),
            text: comment.text.trim().to_owned(),
        }
    }

    /// "sum.py, lines 3 to 5".
    pub fn place(&self) -> String {
        format!("{}, {}", self.file, self.within)
    }
}

/// Its place in words, and its lines with their numbers.
fn in_file(comment: &FileComment, work: &ProblemRecord) -> (String, Vec<String>) {
    let (first, last) = comment.lines;
    let width = last.to_string().len();
    let lines = (first..).zip(comment.quoted(work));
    (
        comment.place_in_words(),
        lines.map(|(number, line)| format!("{number:>width$}  {line}")).collect(),
    )
}

/// The numbers of a script's lines mean nothing to a reader, and nor do the lines that we add.
fn in_notebook(comment: &FileComment, script: Option<String>) -> (String, Vec<String>) {
    let Some(script) = script else {
        let quoted = comment.quote.iter().filter_map(|line| notebook::quoted_as_typed(line));
        return ("a cell".to_owned(), quoted.collect());
    };
    let (cells, (first, last)) = (notebook::written_cells(&script), comment.lines);
    let place = notebook::place_in_words(&cells, comment.lines);
    let lines = cells.into_iter().flat_map(|cell| cell.lines);
    (
        place,
        lines.filter(|(number, _)| (first..=last).contains(number)).map(|(_, line)| line).collect(),
    )
}
