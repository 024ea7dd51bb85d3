//! `judge fetch`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen;
use crate::basics::{Diagnostic, Size, Trouble};
use crate::config::{Assignment, Problem, dependencies_file, python_packages_file};
use crate::settings::Requirements;
use crate::store::replace;
use crate::{intake, toolchain};

pub fn run(options: &Options) -> CommandResult {
    let assignment = options.assignment()?;
    let mut has_fetched = false;
    let mut by_list = HashMap::new();
    for problem in assignment.selected() {
        has_fetched |= for_build_tools(&assignment, problem)?;
        has_fetched |= for_python(&assignment, problem, &mut by_list)?;
    }
    if has_fetched {
        return Ok(Exit::Done);
    }
    let advice = "this is for projects that are built with Maven, Gradle, Cargo, npm or Go, and \
                  for a Python reference with a requirements.txt";
    Err(Diagnostic::new("there is nothing to fetch").help(advice).into())
}

/// Returns whether the problem has any that download.
fn for_build_tools(assignment: &Assignment, problem: &Problem) -> Result<bool, Trouble> {
    let Some(project) = &problem.project else { return Ok(false) };
    if project.tools.iter().all(|tool| tool.store.is_none()) {
        return Ok(false);
    }
    let named = problem.project_reference().ok_or_else(|| {
        Diagnostic::new(format!("`{}` has no `reference`", problem.name))
            .help("dependencies are only ever fetched for the staff's own solution, so name one")
    })?;
    let reference =
        intake::staff_project(&named.path, problem, assignment).map_err(|why| named.error(why))?;
    screen::say(&format!("fetching what {} needs, outside the sandbox", named.path.display()));
    let archive = toolchain::fetch(&reference, project)?;
    write(&assignment.root.join(dependencies_file(&problem.name)), &archive)?;
    Ok(true)
}

/// Returns whether the problem has requirements. `by_list` holds the archives that are made already.
fn for_python(
    assignment: &Assignment,
    problem: &Problem,
    by_list: &mut HashMap<PathBuf, Vec<u8>>,
) -> Result<bool, Trouble> {
    let python = assignment.languages.get(Requirements::LANGUAGE);
    let Some((requirements, python)) = problem.running.requirements.as_ref().zip(python) else {
        return Ok(false);
    };
    let list = &requirements.path;
    if !by_list.contains_key(list) {
        screen::say(&format!("fetching what {} names, outside the sandbox", list.display()));
        by_list.insert(list.clone(), toolchain::fetch_requirements(requirements, python)?);
    }
    write(&assignment.root.join(python_packages_file(&problem.name)), &by_list[list])?;
    Ok(true)
}

fn write(path: &Path, archive: &[u8]) -> Result<(), Trouble> {
    replace(path, archive)?;
    let size = Size(archive.len() as u64);
    screen::line(screen::BOLD, &format!("Wrote {} ({size})", path.display()));
    Ok(())
}
