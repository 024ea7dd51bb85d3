//! `judge export`

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::write::SimpleFileOptions;

use super::exit::{CommandResult, Exit};
use super::files::write_new;
use super::options::Options;
use super::setup_script::Setup;
use super::{gradescope, gradescope_binary, screen};
use crate::basics::{Diagnostic, Fault};
use crate::config::{self, Assignment, Problem, fixtures};
use crate::files::{File, base_name};
use crate::settings::{BuildTool, Pattern};
use crate::store::replace;
use crate::{intake, secrets};

#[derive(clap::Subcommand)]
pub enum Kind {
    /// The assignment with only its visible cases and no reference, for students to test themselves
    Student {
        /// The folder to write [default: --out, or else `student`]
        dir: Option<PathBuf>,
    },
    /// A Gradescope autograder
    Gradescope {
        /// The zip to write [default: --out, or else autograder.zip]
        zip: Option<PathBuf>,
        /// The judge to put in it: a binary or a wheel for x86-64 Linux [default: this one]
        #[arg(long, value_name = "FILE")]
        binary: Option<PathBuf>,
        #[command(flatten)]
        hidden: gradescope::Hidden,
    },
}

pub fn run(options: &Options, kind: &Kind) -> CommandResult {
    let mut assignment = options.assignment()?;
    fixtures::load(&mut assignment)?;
    let target = |given: &Option<PathBuf>, default: &str| {
        given.clone().or(options.out.clone()).unwrap_or(default.into())
    };
    for problem in assignment.selected() {
        if let Some(tool) = lacks_dependencies(problem, &assignment) {
            screen::warn(&format!(
                "`{}` has dependencies under {tool}, and the export lacks them: run `judge fetch` first",
                problem.name
            ));
        }
    }
    match kind {
        Kind::Student { dir } => for_students(&assignment, &target(dir, "student")),
        Kind::Gradescope { zip, binary, hidden } => {
            let zip = target(zip, "autograder.zip");
            let zip = if zip.is_dir() { zip.join("autograder.zip") } else { zip };
            for_gradescope(&mut assignment, &zip, gradescope_binary::read(binary.clone())?, hidden)
        }
    }
}

/// The tool of a project whose reference needs downloads that have not been fetched.
fn lacks_dependencies(problem: &Problem, assignment: &Assignment) -> Option<&'static str> {
    let project = problem.project.as_ref().filter(|project| project.dependencies.is_none())?;
    let reference = problem
        .project_reference()
        .and_then(|named| intake::staff_project(&named.path, problem, assignment).ok());
    let mut files = project.provided.clone();
    files.extend(reference.into_iter().flat_map(|sources| sources.files));
    let declares_any = |tool: &&&BuildTool| {
        let pattern = tool.store.as_ref().and_then(|store| store.declared_by.clone());
        let mut own = files
            .iter()
            .filter(|file| tool.build_files.iter().any(|name| name == base_name(&file.path)));
        own.any(|file| Pattern::finds(&pattern, &file.text()))
    };
    project.tools.iter().find(declares_any).map(|tool| &*tool.programs[0])
}

fn for_students(assignment: &Assignment, dir: &Path) -> CommandResult {
    let files = files(assignment, true)?;
    for problem in assignment.selected() {
        for check in problem.checks.iter().filter(|it| it.has_only_hidden_cases(&problem.groups)) {
            let name = &check.part.name;
            screen::warn(&format!(
                "the check `{name}` is left out, since all its cases are hidden"
            ));
        }
    }
    let placed: Vec<_> = files.iter().map(|(name, bytes)| (dir.join(name), &**bytes)).collect();
    write_new(&placed)?;
    for name in files.keys().filter(|name| !name.starts_with("fixtures/")) {
        screen::line(screen::DIM, &format!("students can read {name}"));
    }
    let next = "Students add their files there and run: judge test .";
    screen::line(screen::BOLD, &format!("Wrote {}. {next}", dir.display()));
    Ok(Exit::Done)
}

fn for_gradescope(
    assignment: &mut Assignment,
    zip: &Path,
    binary: Vec<u8>,
    hidden: &gradescope::Hidden,
) -> CommandResult {
    let setup = Setup::of(assignment);
    setup.lacks.iter().for_each(|lack| screen::warn(lack));
    let mut slip_days = assignment.late.iter().flat_map(|late| &late.slip_days);
    if slip_days.any(|rule| !rule.earlier.is_empty()) {
        screen::warn(
            "Gradescope lacks the earlier results, so work that would use slip days gets no score \
             there; grade its export with `judge grade`",
        );
    }
    let mut entries: Vec<File> = vec![
        File::new("setup.sh", setup.script().into_bytes()),
        File::new("run_autograder", gradescope::script(hidden).into_bytes()),
        File::new("judge", binary),
    ];
    let own = files(assignment, false)?.into_iter();
    entries.extend(own.map(|(name, bytes)| File::new(format!("assignment/{name}"), bytes)));
    let bytes = zipped(&entries).map_err(|error| Fault::io("write", zip, error.into()))?;
    replace(zip, &bytes)?;
    let next = format!("Set the autograder's points to {}.", points(assignment));
    screen::line(screen::BOLD, &format!("Wrote {}. {next}", zip.display()));
    Ok(Exit::Done)
}

fn points(assignment: &mut Assignment) -> crate::basics::Rounded {
    assignment.drop_marked_checks();
    assignment.rubric().max().round()
}

fn files(
    assignment: &Assignment,
    for_students: bool,
) -> Result<BTreeMap<String, Arc<[u8]>>, Diagnostic> {
    let read_program = |path: &Path| {
        let sources = intake::program(path, &assignment.languages)
            .map_err(|why| Diagnostic::new(format!("{} {why}", path.display())))?;
        Ok(sources.files)
    };
    let read_reference = |problem: &Problem, path: &Path| {
        let Ok(sources) = intake::staff_project(path, problem, assignment) else {
            return Vec::new();
        };
        // A later file replaces an earlier one, so a notebook keeps what its script lacks.
        [sources.files, sources.project.map(|tree| tree.notebooks).unwrap_or_default()].concat()
    };
    let files = config::bundle(assignment, for_students, &read_program, &read_reference)?;
    // The staff's programs are there, which no run can read.
    let programs = files.iter().filter(|(path, _)| for_students && path.starts_with(".grading/"));
    let programs = programs.map(|(path, bytes)| File::new(path, bytes.clone()));
    secrets::refuse_leaks(assignment, &Vec::from_iter(programs))?;
    Ok(files)
}

fn zipped(entries: &[File]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for File { path: name, bytes } in entries {
        let mode = if name.contains('/') { 0o644 } else { 0o755 };
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
