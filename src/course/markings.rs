//! The files under `marks/`: one for each student and problem, so that two markers' work merges.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::student_lookup::StudentLookup;
use crate::basics::{Diagnostic, Document};
use crate::config::{Assignment, MARKS_FOLDER, Problem};
use crate::files::file_stem;
use crate::model::{Marking, StartingPoints};

fn folder(assignment: &Assignment, problem: &str) -> PathBuf {
    assignment.root.join(MARKS_FOLDER).join(file_stem(problem))
}

/// Where a student's first marking goes.
pub fn new_path(assignment: &Assignment, problem: &str, student: &str) -> PathBuf {
    folder(assignment, problem).join(format!("{}.toml", file_stem(student)))
}

/// Sorted. A folder that is not there yet has none.
pub fn files(assignment: &Assignment, problem: &str) -> Result<Vec<PathBuf>, Diagnostic> {
    let folder = folder(assignment, problem);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| Diagnostic::io("read", &folder, error))?;
    // Editors and other systems leave hidden files of their own.
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths = Vec::from_iter(entries.iter().map(fs::DirEntry::path));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(paths)
}

/// By problem, then by student. What cannot count goes into the assignment's warnings.
pub fn read_all(
    assignment: &mut Assignment,
    students: &StudentLookup,
) -> Result<BTreeMap<String, BTreeMap<String, Marking>>, Diagnostic> {
    let mut all: BTreeMap<String, BTreeMap<String, Marking>> = BTreeMap::new();
    let mut idle = Vec::new();
    for problem in assignment.selected() {
        for path in files(assignment, &problem.name)? {
            let marking = read(&path, problem)?;
            let shown = path.display();
            let Ok(id) = students.exactly(&marking.student) else {
                idle.push(format!(
                    "{shown} is not used: `{}` is not in this class",
                    marking.student
                ));
                continue;
            };
            let is_marked = |name: &&String| problem.marked_check(name).is_some();
            idle.extend(marking.marks.keys().filter(|name| !is_marked(name)).map(|name| {
                format!("{shown} marks `{name}`, which is no marked check of {}", problem.name)
            }));
            let of_problem = all.entry(problem.name.clone()).or_default();
            if let Some(other) = of_problem.insert(id.to_owned(), marking) {
                let twice = format!("{id} is marked in both {} and {shown}", other.path.display());
                return Err(Diagnostic::new(twice).help("keep one of them"));
            }
        }
    }
    assignment.warnings.extend(idle);
    assignment.private.push(assignment.root.join(MARKS_FOLDER));
    Ok(all)
}

fn read(path: &Path, problem: &Problem) -> Result<Marking, Diagnostic> {
    let marking = Marking { path: path.to_owned(), ..Document::read(path)?.parse_toml()? };
    check(&marking, problem)?;
    Ok(marking)
}

/// Refuses points, items and lines that cannot be.
pub fn check(marking: &Marking, problem: &Problem) -> Result<(), Diagnostic> {
    let error = |what: String| Diagnostic::new(format!("in {}, {what}", marking.path.display()));
    for (name, mark) in &marking.marks {
        let Some(check) = problem.marked_check(name) else { continue };
        if let Some(StartingPoints::Given(points)) = &mark.points
            && (points.is_negative() || *points > check.part.points)
        {
            let (points, most) = (points.round(), check.part.points.round());
            return Err(error(format!("{name} has {points}, which is not from 0 to {most}")));
        }
        let is_known = |label: &&String| check.items.iter().any(|item| item.is_called(label));
        if let Some(label) = mark.items.iter().find(|label| !is_known(label)) {
            return Err(error(format!("`{label}` is no item of {name}")).help(format!(
                "if you have renamed it, add was = [{label:?}] to that item in the config"
            )));
        }
    }
    match marking.comments.iter().find(|one| !(1..=one.lines.1).contains(&one.lines.0)) {
        Some(odd) => Err(error(format!("{} to {} is no range of lines", odd.lines.0, odd.lines.1))),
        None => Ok(()),
    }
}
