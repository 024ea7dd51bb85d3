//! `scores.csv`: one row for each student, for spreadsheets.

use super::format::{ClassFormat, StudentResult};
use crate::basics::text;
use crate::model::{ClassRecord, Score};

pub const FORMAT: ClassFormat = ClassFormat {
    file: "scores.csv",
    start: heading,
    student,
    separator: "",
    end: |_, _| String::new(),
};

fn heading(class: &ClassRecord) -> String {
    let mut cells = vec!["id", "name", "score", "max_score", "status"];
    cells.extend(class.rubric.problem_names());
    cells.push("reason");
    row(cells.into_iter().map(cell).collect())
}

fn student(result: &StudentResult) -> String {
    let student = &result.scored;
    let number =
        |score: Option<&Score>| score.map_or(String::new(), |score| score.rounded().to_string());
    let mut cells = vec![
        cell(&student.id),
        cell(student.name.as_deref().unwrap_or_default()),
        number(student.final_score()),
        student.score.max.round().to_string(),
        student.status().to_string(),
    ];
    cells.extend(student.problems.iter().map(|problem| number(problem.final_score())));
    cells.push(cell(&result.reason));
    row(cells)
}

/// Text that no spreadsheet takes for a formula, even one that splits cells at semicolons.
pub fn cell(text: &str) -> String {
    let guard = |piece: &str| {
        let is_formula = piece
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{piece}", if is_formula { "'" } else { "" })
    };
    text::inert(text).split_inclusive(';').map(guard).collect()
}

fn row(cells: Vec<String>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells).expect("it writes to memory");
    String::from_utf8(writer.into_inner().expect("it writes to memory"))
        .expect("the cells are text")
}
