//! What the frameworks for notebooks share: the staff's tests run between the student's cells.

mod matching;
mod own_code;
mod placing;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use regex::regex;
use serde_json::{Value, json};

use self::matching::OwnCell;
pub use self::own_code::without_staffs_cells;
use self::placing::Step;
use super::driver::{Built, Runnable, TestDriver};
use super::otter;
use super::workspace::{Workspace, harness};
use crate::basics::Fault;
use crate::files::{File, base_name};
use crate::sandbox::Level;
use crate::settings::{CellRole, Framework, Sheet, Shortcut, Suite, items};
use crate::syntax::notebook::{self, Notebook};
use crate::toolchain::{IPYTHON, Preloads, Sources};

/// What the harness imports before the submission is within reach.
const HARNESS_IMPORTS: &str = "doctest inspect json numbers traceback typing unittest \
    IPython.core.application IPython.core.completerlib IPython.core.magics.execution";

pub struct BetweenCells {
    /// Python files by name. The first is started, and calls `judge_between.main`.
    pub harness: &'static [(&'static str, &'static str)],
}

impl TestDriver for BetweenCells {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        let code = "from importlib.metadata import version; print('IPython', version('ipython'))";
        let mut call = workspace.call(&["@python3", "-c", code]);
        call.files.clear();
        workspace.ask(call)
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let mut built = Built::default();
        let sheets = Vec::from_iter(
            workspace.files.iter().filter_map(|file| Some((&file.path, Sheet::of_file(file)?))),
        );
        for (path, sheet) in &sheets {
            let Some(script) = notebook_for(sheet, &workspace.program.sources, sheets.len() == 1)
            else {
                continue;
            };
            let started = format!("{{case}}/judge/{}", self.harness[0].0);
            let mut call = workspace.call(&["@python3", &started]);
            call.files.retain(|file| sheets.iter().all(|(path, _)| file.path != **path));
            let setup = json!({ "files": [path], "own": [], "required": [] });
            call.outside = vec![
                harness("setup.json", &setup.to_string()),
                harness("steps.json", &steps(sheet, script, workspace).to_string()),
                harness("judge_events.py", include_str!("../harness/judge_events.py")),
                harness("judge_mismatch.py", include_str!("../harness/judge_mismatch.py")),
                harness("judge_between.py", include_str!("../harness/judge_between.py")),
            ];
            call.outside.extend(self.harness.iter().map(|(name, text)| harness(name, text)));
            call.warm = preloads(sheet, workspace);
            built.runnables.push(Runnable { files: vec![(*path).clone()], call });
        }
        Ok(built)
    }
}

/// The script of the student's notebook that a sheet is about.
fn notebook_for<'w>(sheet: &Sheet, sources: &'w Sources, is_alone: bool) -> Option<&'w File> {
    let own = || sources.notebooks();
    let named = own().find(|file| file.path == sheet.notebook);
    let elsewhere = || own().find(|file| base_name(&file.path) == sheet.notebook);
    named.or_else(elsewhere).or(own().next().filter(|_| is_alone))
}

/// The script has the text, which intake may have mended, and the notebook has the rest.
fn own_cells(script: &File, sources: &Sources, suite: &Suite) -> Vec<OwnCell> {
    let mut handed_in = sources.project.iter().flat_map(|tree| &tree.notebooks);
    let original = handed_in.find(|file| file.path == script.path);
    let original = original.and_then(|file| Notebook::parse(&file.text()).ok()).unwrap_or_default();
    let heeds_tags = suite.framework != Some(Framework::Nbgrader);
    let mut cells = Vec::new();
    for cell in notebook::cells_of(&script.text()) {
        let whole = original.cells.get(cell.number.wrapping_sub(1));
        let metadata = whole.map_or(&Value::Null, |whole| &whole.metadata);
        let mut tags = metadata["tags"].as_array().into_iter().flatten();
        if !(heeds_tags
            && (tags.any(|tag| tag == "otter_ignore") || metadata["otter"]["ignore"] == true))
        {
            let name = metadata["nbgrader"]["grade_id"].as_str().unwrap_or_default().to_owned();
            cells.push(OwnCell {
                name,
                id: whole.map(|it| it.id.clone()).unwrap_or_default(),
                cell,
            });
        }
    }
    if suite.framework == Some(Framework::Otter) {
        otter::tidy(cells.iter_mut().map(|own| &mut own.cell));
    }
    cells
}

/// What `judge_between.py` is to do.
fn steps(sheet: &Sheet, script: &File, workspace: &Workspace) -> Value {
    let own = own_cells(script, &workspace.program.sources, workspace.suite);
    let mut steps = Vec::new();
    for step in placing::order(sheet, &own) {
        match step {
            Step::Own(at) => {
                let cell = &own[at].cell;
                let (number, first_line, source) = (cell.number, cell.first_line, &cell.source);
                steps.push(json!({ "own": { "number": number, "first_line": first_line, "source": source } }));
            }
            Step::Staffs(at) if sheet.cells[at].role == CellRole::Given => {
                steps.push(json!({ "given": { "place": at, "source": sheet.cells[at].text } }));
            }
            Step::Staffs(at) | Step::Guessed(at) => {
                let is_guess = step == Step::Guessed(at);
                let tests = sheet.cells[at].tests.iter();
                steps.extend(tests.map(
                    |one| json!({ "test": one.test, "with": one.whole, "is_guess": is_guess }),
                ));
            }
        }
    }
    let file = notebook::script_path(&script.path);
    json!({ "path": script.path, "file": file, "settings": sheet.settings, "steps": steps })
}

/// Only whole packages are loaded ahead, which hides no forgotten import of a part of one.
fn preloads(sheet: &Sheet, workspace: &Workspace) -> Option<Preloads> {
    let python = workspace.language("python3");
    let is_full = workspace.services.toolchains.sandbox.level() == Level::Full;
    if !is_full || python.warm != Some(true) || !python.takes(Shortcut::Tests) {
        return None;
    }
    let texts = sheet.cells.iter().filter(|it| it.role != CellRole::Text).map(|it| it.text.clone());
    let of_student = workspace.program.sources.notebooks().map(File::text);
    let mut of_program = BTreeSet::new();
    for text in texts.chain(of_student) {
        let imports = regex!(r"(?m)^(?:import|from) +(\w+)").captures_iter(&text);
        of_program.extend(imports.map(|found| found[1].to_owned()));
    }
    of_program.retain(|package| items(&python.preload).contains(package));
    let of_harness = HARNESS_IMPORTS.split(' ').chain([IPYTHON]).map(String::from).collect();
    Some(Preloads { of_harness, of_program, is_forked_late: false })
}
