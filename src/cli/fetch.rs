//! `judge fetch`

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen;
use crate::basics::{Diagnostic, Size};
use crate::config::dependencies_file;
use crate::store::replace;
use crate::{intake, toolchain};

pub fn run(options: &Options) -> CommandResult {
    let assignment = options.assignment()?;
    let mut has_fetched = false;
    for problem in assignment.selected() {
        let Some(project) = &problem.project else { continue };
        if project.tools.iter().all(|tool| tool.store.is_none()) {
            continue;
        }
        let named = problem.project_reference().ok_or_else(|| {
            Diagnostic::new(format!("`{}` has no `reference`", problem.name)).help(
                "dependencies are only ever fetched for the staff's own solution, so name one",
            )
        })?;
        let reference = intake::staff_project(&named.path, problem, &assignment)
            .map_err(|why| named.error(why))?;
        screen::say(&format!("fetching what {} needs, outside the sandbox", named.path.display()));
        let archive = toolchain::fetch(&reference, project)?;
        let path = assignment.root.join(dependencies_file(&problem.name));
        replace(&path, &archive)?;
        screen::line(
            screen::BOLD,
            &format!("Wrote {} ({})", path.display(), Size(archive.len() as u64)),
        );
        has_fetched = true;
    }
    if has_fetched {
        return Ok(Exit::Done);
    }
    let error = Diagnostic::new("there is nothing to fetch");
    Err(error
        .help("this is for projects that are built with Maven, Gradle, Cargo, npm or Go")
        .into())
}
