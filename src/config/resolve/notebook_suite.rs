//! A suite whose tests run between a notebook's cells: the staff's files become sheets and support.

use std::collections::BTreeMap;

use super::resolver::Resolver;
use crate::basics::{MIB, Millis, Size, text};
use crate::config::problem::Problem;
use crate::config::{nbgrader, raw};
use crate::files::{File, files_in, folder_of, stem_and_extension};
use crate::settings::{Framework, Group, GroupKind, Limits, Sheet, StaffProgram, Suite, Text};
use crate::suites::otter::{self, Autograder};
use crate::syntax::notebook;

/// `named` are the files that the config names. An export names the sheets themselves.
pub fn staff_files(
    resolver: &mut Resolver,
    framework: Framework,
    named: Vec<File>,
    reference: Option<&StaffProgram>,
) -> Result<Vec<File>, String> {
    if !Sheet::all_in(&named).is_empty() {
        return Ok(named);
    }
    match framework {
        Framework::Nbgrader => of_nbgrader(resolver, &named),
        Framework::Otter => {
            let mut autograder = Autograder::read(&named, &resolver.root)?;
            // One that cannot be read is named when it is needed.
            let solved = reference.and_then(|reference| files_in(&reference.path).ok());
            autograder.place_as_in(&solved.unwrap_or_default());
            autograder.into_files()
        }
        _ => Ok(named),
    }
}

fn of_nbgrader(resolver: &mut Resolver, named: &[File]) -> Result<Vec<File>, String> {
    let notebooks = named.iter().filter(|file| is_a_source(file));
    let mut by_folder: BTreeMap<&str, Vec<&File>> = BTreeMap::new();
    notebooks.for_each(|file| by_folder.entry(folder_of(&file.path)).or_default().push(file));
    let is_elsewhere = |file: &&File| {
        !notebook::is_one(&file.path)
            && by_folder.keys().all(|folder| folder.is_empty() || !file.path.starts_with(folder))
    };
    let mut files = Vec::from_iter(named.iter().filter(is_elsewhere).cloned());
    let mut sheets = Vec::new();
    for (folder, notebooks) in &by_folder {
        let path = resolver.root.join(folder).join(".");
        for file in notebooks {
            sheets.push(nbgrader::sheet_of(file, &path)?);
        }
        let support = nbgrader::support(&path, notebooks, folder.is_empty());
        files.extend(
            support.map_err(|_| format!("the files in {} cannot be read", path.display()))?,
        );
    }
    sheets.retain(|sheet| sheet.tests().next().is_some());
    if sheets.is_empty() {
        return Err("no notebook here has a test cell of nbgrader's".to_owned());
    }
    let are_several = sheets.len() > 1;
    for sheet in &mut sheets {
        // A grade_id is only unique within its notebook.
        let stem = stem_and_extension(&sheet.notebook).0.to_owned();
        for one in sheet.tests_mut().filter(|_| are_several) {
            one.test.id = format!("{stem}.{}", one.test.id);
        }
        let file = sheet.to_file();
        if files.iter().any(|other| other.path == file.path) {
            return Err(format!("two notebooks are named {}", sheet.notebook));
        }
        files.push(file);
    }
    Ok(files)
}

fn is_a_source(file: &File) -> bool {
    notebook::is_one(&file.path) && !file.path.contains(".ipynb_checkpoints/")
}

/// An nbgrader source or otter's master has the solutions, so it serves where the config names no reference.
pub fn own_reference<'w>(resolver: &Resolver, written: &'w raw::Group) -> Option<&'w Text> {
    let suite = written.suite.as_ref()?.get_ref();
    let is_notebook = |named: &&Text| notebook::is_one(named.get_ref());
    let notebooks = Vec::from_iter(suite.files.iter().filter(is_notebook));
    match notebooks[..] {
        [only] if !only.get_ref().contains('*') => {
            let is_solved = match suite.framework? {
                Framework::Otter => {
                    files_in(&resolver.root.join(only.get_ref())).ok()?.iter().any(otter::is_solved)
                }
                framework => framework == Framework::Nbgrader,
            };
            is_solved.then_some(only)
        }
        _ => None,
    }
}

/// Each limit that the config leaves alone suits a notebook. With Python's allowance, a cell has
/// nbgrader's 30 seconds.
pub fn limits(outer: Limits) -> Limits {
    let usual = Limits::default();
    Limits {
        time: if outer.time == usual.time { Millis(6000) } else { outer.time },
        memory: if outer.memory == usual.memory { Size(2048 * MIB) } else { outer.memory },
        ..outer
    }
}

/// The notebooks that the tests are about, which students have to hand in.
pub fn notebooks_of(suites: &[&Suite], problem: &str) -> Vec<String> {
    let sheets =
        suites.iter().filter(|it| it.is_of_notebooks()).flat_map(|it| Sheet::all_in(&it.files));
    let mut names = Vec::from_iter(sheets.map(|sheet| sheet.notebook).filter(|it| !it.is_empty()));
    if names.is_empty() && suites.iter().any(|it| it.framework == Some(Framework::Otter)) {
        names.push(format!("{problem}.ipynb"));
    }
    names.sort();
    names.dedup();
    names
}

/// A file beside the staff's notebook is no support if students hand in their own.
pub fn leave_out_required(groups: &mut [Group], required: &[Text]) {
    for group in groups {
        if let GroupKind::Suite(suite) = &mut group.kind
            && suite.is_of_notebooks()
        {
            suite.files.retain(|file| required.iter().all(|path| *path.get_ref() != file.path));
        }
    }
}

/// A warning, if a person is to mark some cells and the problem has no check for that.
pub fn unmarked_cells(problem: &Problem) -> Option<String> {
    let suites = problem.groups.iter().filter_map(Group::suite).filter(|it| it.is_of_notebooks());
    let cells = suites.flat_map(|suite| Sheet::all_in(&suite.files)).flat_map(|sheet| sheet.cells);
    let names = Vec::from_iter(cells.filter(|cell| cell.marks.is_some()).map(|cell| cell.name));
    (!names.is_empty() && !problem.is_marked).then(|| {
        format!(
            "`{}` has no marked check, so the cells that a person marks count for nothing: {}",
            problem.name,
            text::list(&names)
        )
    })
}
