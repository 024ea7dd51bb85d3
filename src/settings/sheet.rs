//! What grading needs of the staff's notebook: its cells as students get them, and its tests.
//!
//! It holds no solution. It stands for the notebook among a suite's files, and so in an export.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::suite::Test;
use crate::files::{File, stem_and_extension};

const ENDING: &str = ".tests.json";

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sheet {
    /// The name of the student's notebook, or nothing if it may have any.
    pub notebook: String,
    /// The name of the folder that each student's copy is collected in, if that is known.
    pub assignment: String,
    pub cells: Vec<StaffCell>,
    /// Only the tests are known. Each runs at the student's copy of its cell, or else at the end.
    pub is_unordered: bool,
    /// The paths of the suite's files that are for hidden tests alone.
    pub hidden_files: Vec<String>,
    /// For the framework's harness.
    pub settings: Value,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct StaffCell {
    pub role: CellRole,
    /// nbgrader's `grade_id`.
    pub name: String,
    /// The notebook format's own.
    pub id: String,
    /// As the handout has it.
    pub text: String,
    pub tests: Vec<CellTest>,
    /// Its points, if a person marks it.
    pub marks: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CellRole {
    #[default]
    Text,
    /// The student's copy runs.
    Code,
    /// The same, and the tests that follow are about it.
    Answer,
    /// The staff's text runs, and never the student's copy.
    Given,
    /// The staff's tests run, and never the student's copy.
    Test,
}

impl CellRole {
    pub fn is_the_staffs(self) -> bool {
        matches!(self, CellRole::Given | CellRole::Test)
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct CellTest {
    pub test: Test,
    /// What the harness is given in the run that scores.
    pub whole: Value,
    /// And in the run that students hear of, unless all of it is hidden.
    pub open: Option<Value>,
}

impl Sheet {
    pub fn to_file(&self) -> File {
        let stem = stem_and_extension(&self.notebook).0;
        let path = format!("{}{ENDING}", if stem.is_empty() { "notebook" } else { stem });
        let mut sheet = self.clone();
        sheet.tests_mut().for_each(|one| one.test.file.clone_from(&path));
        File::new(path, serde_json::to_vec_pretty(&sheet).expect("plain data"))
    }

    pub fn of_file(file: &File) -> Option<Sheet> {
        file.path.ends_with(ENDING).then(|| serde_json::from_slice(&file.bytes).ok())?
    }

    pub fn all_in(files: &[File]) -> Vec<Sheet> {
        files.iter().filter_map(Sheet::of_file).collect()
    }

    /// The files, with each sheet among them changed.
    pub fn change_in(files: &[File], change: impl Fn(&mut Sheet)) -> Vec<File> {
        let changed = |file: &File| {
            let Some(mut sheet) = Sheet::of_file(file) else { return file.clone() };
            change(&mut sheet);
            sheet.to_file()
        };
        files.iter().map(changed).collect()
    }

    pub fn tests(&self) -> impl Iterator<Item = &CellTest> {
        self.cells.iter().flat_map(|cell| &cell.tests)
    }

    pub fn tests_mut(&mut self) -> impl Iterator<Item = &mut CellTest> {
        self.cells.iter_mut().flat_map(|cell| &mut cell.tests)
    }

    /// Leaves only the open part of each test that students are shown.
    pub fn remove_hidden(&mut self, is_shown: impl Fn(&Test) -> bool) {
        for cell in &mut self.cells {
            cell.tests.retain(|one| one.open.is_some() && is_shown(&one.test));
        }
        self.hidden_files.clear();
        self.tests_mut().for_each(|one| one.whole = one.open.clone().unwrap_or_default());
    }

    /// All the code that it holds, as one text.
    pub fn code(&self) -> String {
        let of_code = self.cells.iter().filter(|cell| cell.role != CellRole::Text);
        let mut pieces = Vec::from_iter(of_code.map(|cell| &*cell.text));
        let mut values = Vec::from_iter(self.tests().map(|one| &one.whole));
        while let Some(value) = values.pop() {
            match value {
                Value::String(text) => pieces.push(text),
                Value::Array(items) => values.extend(items),
                Value::Object(fields) => values.extend(fields.values()),
                _ => {}
            }
        }
        pieces.join("\n") + "\n"
    }
}
