//! Reads otter-grader's tests, in any of the forms that staff have them, into a sheet.

mod handout;
mod master;
mod outline;
mod question;
mod test_files;
mod work;

use std::cell::RefCell;
use std::path::Path;

use regex::regex;
use serde_json::{Value, json};

pub use self::work::{as_notebook, tidy};

use self::outline::{Outline, check_cell};
use self::question::{Question, is_true};
use crate::basics::text;
use crate::files::archive::{self, Allowance};
use crate::files::{File, base_name, files_in, folder_of, is_hidden_or_litter, stem_and_extension};
use crate::settings::{CellRole, Sheet, StaffCell};
use crate::syntax::notebook::{self, Notebook};

const CONFIG_FILE: &str = "otter_config.json";

/// All that otter would grade by.
#[derive(Default)]
pub struct Autograder {
    questions: Vec<Question>,
    outline: Outline,
    /// The name of the notebook among the files, if there is one.
    notebook: String,
    /// As `otter_config.json` has it.
    config: Value,
    /// By their paths beside the student's notebook.
    support: Vec<File>,
    /// The paths of those that a master keeps from students.
    hidden_files: Vec<String>,
    /// What the staff's notebook says, outside its tests.
    text: String,
    /// The files that the notebook led to, by their paths from its folder.
    pub read_beside: Vec<File>,
}

impl Autograder {
    /// The files have their paths from `root`. The error is a mistake in them.
    pub fn read(named: &[File], root: &Path) -> Result<Autograder, String> {
        let mut autograder = Autograder::default();
        let in_file = |file: &File, why: String| format!("{}: {why}", file.path);
        let (notebooks, others): (Vec<&File>, Vec<&File>) =
            named.iter().partition(|file| notebook::is_one(&file.path));
        for file in &others {
            autograder.add(file).map_err(|why| in_file(file, why))?;
        }
        if let [one, another, ..] = notebooks[..] {
            return Err(format!("name only one of {} and {}", one.path, another.path));
        }
        for file in &notebooks {
            autograder.add_notebook(file, root).map_err(|why| in_file(file, why))?;
        }
        autograder.refuse_what_cannot_be_graded()?;
        Ok(autograder)
    }

    fn add(&mut self, file: &File) -> Result<(), String> {
        if base_name(&file.path) == CONFIG_FILE {
            self.config = serde_json::from_slice(&file.bytes).map_err(|error| error.to_string())?;
        } else if let Some(members) = members_of_autograder(file)? {
            for member in members {
                if let Some(path) = member.path.strip_prefix("files/") {
                    self.support.push(member.at(path));
                } else if member.path.starts_with("tests/") || member.path == CONFIG_FILE {
                    self.add(&member).map_err(|why| format!("{}: {why}", member.path))?;
                }
            }
        } else if let Some(question) = question_in(file)? {
            self.questions.push(question);
        } else if file.extension() != "pyc" {
            self.support.push(file.clone());
        }
        Ok(())
    }

    /// Files of tests overrule its own, since a handout has only the public cases.
    fn add_notebook(&mut self, file: &File, root: &Path) -> Result<(), String> {
        let notebook = Notebook::parse(&file.text())?;
        let folder = folder_of(&file.path);
        let from_its_folder =
            |file: &File| file.at(file.path.strip_prefix(folder).unwrap_or(&file.path));
        let read = RefCell::new(Vec::new());
        let beside = |path: &str| {
            let files = files_at(&root.join(folder), path);
            read.borrow_mut().extend_from_slice(&files);
            files
        };
        self.support = self.support.iter().map(from_its_folder).collect();
        (self.notebook, self.text) = (base_name(&file.path).to_owned(), text_outside_tests(file));
        let (config, questions);
        if master::is_one(&notebook) {
            let master = master::read(&notebook, &|path| beside(path).first().map(File::text))?;
            let hidden = listed_files(&master.config["autograder_files"], &beside)?;
            self.hidden_files = hidden.iter().map(|file| file.path.clone()).collect();
            self.support.extend([listed_files(&master.config["files"], &beside)?, hidden].concat());
            (self.outline, questions, config) =
                (master.outline, master.questions, config_of_master(&master.config));
        } else {
            let written =
                beside(CONFIG_FILE).first().map(|file| serde_json::from_slice(&file.bytes));
            config = written
                .transpose()
                .map_err(|it| format!("{CONFIG_FILE}: {it}"))?
                .unwrap_or_default();
            (self.outline, questions) = (outline::of(&notebook), in_metadata(&notebook)?);
        }
        self.read_beside = read.into_inner();
        if self.questions.is_empty() {
            self.questions = questions;
        }
        if self.config.is_null() {
            self.config = config;
        }
        Ok(())
    }

    fn refuse_what_cannot_be_graded(&self) -> Result<(), String> {
        let is_set = |key: &str| is_true(&self.config[key]) && self.config[key] != json!([]);
        if self.config["lang"] == "r" {
            return Err("otter's tests in R cannot be run".to_owned());
        }
        if let Some(key) = ["score_threshold", "grade_from_log"].into_iter().find(|key| is_set(key))
        {
            return Err(format!(
                "otter's `{key}` has no counterpart here, and would change the scores; take it out"
            ));
        }
        for (at, question) in self.questions.iter().enumerate() {
            if self.questions[..at].iter().any(|earlier| earlier.name == question.name) {
                return Err(format!("there are two questions named {}", question.name));
            }
        }
        if self.questions.iter().all(|question| question.cases.is_empty()) {
            let forms =
                "name its `tests/*.py`, its zip, the master notebook, or the autograder's notebook";
            return Err(format!("none of these files has a test for otter; {forms}"));
        }
        Ok(())
    }

    /// Where no notebook was named, the reference's shows where the tests belong.
    pub fn place_as_in(&mut self, reference: &[File]) {
        self.text.extend(
            reference
                .iter()
                .filter(|it| matches!(it.extension(), "py" | "ipynb"))
                .map(text_outside_tests),
        );
        let notebooks = reference
            .iter()
            .filter(|it| notebook::is_one(&it.path) && !it.path.contains(".ipynb_checkpoints"));
        for file in notebooks {
            let Ok(notebook) = Notebook::parse(&file.text()) else { continue };
            let outline = if master::is_one(&notebook) {
                master::read(&notebook, &|_| Some(String::new())).unwrap_or_default().outline
            } else {
                outline::of(&notebook)
            };
            if !self.has_places_in(&self.outline) && self.has_places_in(&outline) {
                self.outline = outline;
            }
        }
    }

    fn has_places_in(&self, outline: &Outline) -> bool {
        outline.iter().any(|cell| self.questions.iter().any(|question| checks(cell, question)))
    }

    /// The support that a master keeps from students, or that only hidden cases name.
    fn hidden_files(&self) -> Vec<String> {
        let code = |is_hidden| {
            String::from_iter(self.questions.iter().map(|it| it.code(is_hidden) + "\n"))
        };
        let (hidden, public) = (code(true), code(false) + &self.text);
        let is_hidden = |path: &String| {
            let module = path.strip_suffix(".py").unwrap_or(path);
            let mut names = module.rsplit('/').filter(|name| text::mentions(&hidden, name));
            self.hidden_files.contains(path)
                || !text::mentions(&public, base_name(module))
                    && names.next().is_some_and(|name| !text::mentions(&public, name))
        };
        self.support.iter().map(|file| file.path.clone()).filter(is_hidden).collect()
    }

    /// What its tests are worth.
    pub fn points(&self) -> Result<f64, String> {
        let weights =
            self.questions.iter().map(Question::weights).collect::<Result<Vec<_>, _>>()?;
        Ok(self.config["points_possible"].as_f64().unwrap_or(weights.concat().iter().sum()))
    }

    /// The files of the suite: a sheet, and what lies beside the student's notebook.
    pub fn into_files(self) -> Result<Vec<File>, String> {
        let is_unordered = !self.has_places_in(&self.outline);
        let hidden_files = self.hidden_files();
        let mut cells = if is_unordered { Vec::new() } else { self.outline };
        for question in &self.questions {
            // As under otter, the last check counts, and a question with none is tested at the end.
            let place = cells.iter().rposition(|cell| checks(cell, question));
            let place = place.unwrap_or_else(|| {
                cells.push(check_cell(&question.name));
                cells.len() - 1
            });
            cells[place].tests = question.tests()?;
        }
        cells.retain(|cell| cell.role != CellRole::Test || !cell.tests.is_empty());
        let settings =
            json!({ "seed": self.config["seed"], "seed_variable": self.config["seed_variable"] });
        let sheet = Sheet {
            notebook: self.notebook,
            cells,
            is_unordered,
            settings,
            hidden_files,
            ..Sheet::default()
        };
        let mut files = self.support;
        files.push(sheet.to_file());
        files.sort();
        files.dedup_by(|one, other| one.path == other.path);
        Ok(files)
    }
}

fn checks(cell: &StaffCell, question: &Question) -> bool {
    cell.role == CellRole::Test && cell.name == question.name
}

/// Whether a file is a master notebook, or the solved one that `otter assign` makes of it.
pub fn is_solved(file: &File) -> bool {
    let Ok(notebook) = Notebook::parse(&file.text()) else { return false };
    let has_a_solution =
        notebook.cells.iter().any(|cell| regex!("# ?(BEGIN )?SOLUTION").is_match(&cell.source));
    master::is_one(&notebook) || has_a_solution && notebook.metadata["otter"].is_object()
}

fn text_outside_tests(file: &File) -> String {
    let Some(script) = notebook::as_script(&file.text()) else { return file.text() };
    let mut cells = notebook::cells_of(&script);
    tidy(cells.iter_mut());
    cells
        .into_iter()
        .filter(|cell| !regex!(r"(?i)#\s+assignment\s+config").is_match(&cell.source))
        .map(|cell| cell.source)
        .collect()
}

/// A file or those of a folder, by their paths from `folder`. None that cannot be read.
fn files_at(folder: &Path, path: &str) -> Vec<File> {
    let path = path.trim_start_matches("./").trim_end_matches('/');
    let whole = folder.join(path);
    let place = |file: &File| {
        if whole.is_dir() { format!("{path}/{}", file.path) } else { path.to_owned() }
    };
    files_in(&whole).unwrap_or_default().iter().map(|file| file.at(place(file))).collect()
}

/// Those that a list in a master's config names.
fn listed_files(list: &Value, beside: &dyn Fn(&str) -> Vec<File>) -> Result<Vec<File>, String> {
    let mut files = Vec::new();
    for path in list.as_array().into_iter().flatten().filter_map(Value::as_str) {
        let found =
            if path.split('/').any(|name| name == "..") { Vec::new() } else { beside(path) };
        if found.is_empty() {
            return Err(format!("it lists the file {path}, which is not in its folder"));
        }
        files.extend(found);
    }
    Ok(files)
}

/// None for any file but the zip of an autograder.
pub fn members_of_autograder(file: &File) -> Result<Option<Vec<File>>, String> {
    if file.extension() != "zip" {
        return Ok(None);
    }
    let mut allowance = Allowance::STUDENT;
    let members = archive::unpack(&file.bytes, &mut allowance, |it| {
        !is_hidden_or_litter(base_name(&it.path))
    });
    let members = members.map_err(|why| why.to_string())?.into_iter();
    let files =
        Vec::from_iter(members.filter_map(|(member, bytes)| Some(File::new(member.path, bytes?))));
    let is_of_otter = |it: &File| it.path == CONFIG_FILE || it.path == "run_otter.py";
    Ok(files.iter().any(is_of_otter).then_some(files))
}

fn question_in(file: &File) -> Result<Option<Question>, String> {
    match stem_and_extension(&file.path) {
        (name, "py") => test_files::read(name, &file.text()),
        _ => Ok(None),
    }
}

fn in_metadata(notebook: &Notebook) -> Result<Vec<Question>, String> {
    let mut questions = Vec::new();
    for (name, test) in notebook.metadata["otter"]["tests"].as_object().into_iter().flatten() {
        let read = match test.as_str() {
            Some(source) => test_files::read(name, source),
            None => test_files::in_ok_format(name, test).map(Some),
        };
        questions.extend(read.map_err(|why| format!("in the question {name}, {why}"))?);
    }
    Ok(questions)
}

/// What `otter assign` would write to `otter_config.json`.
fn config_of_master(assignment: &Value) -> Value {
    let mut config = json!(assignment["generate"].as_object().cloned().unwrap_or_default());
    let seed = &assignment["seed"];
    if seed["variable"].is_string() {
        config["seed"] = seed["autograder_value"].clone();
        config["seed_variable"] = seed["variable"].clone();
    }
    config
}
