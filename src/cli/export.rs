//! `judge export`

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use zip::write::SimpleFileOptions;

use super::exit::{CommandResult, Exit};
use super::files::{replace, write_new};
use super::options::Options;
use super::{gradescope, screen};
use crate::config::{self, Assignment, Problem, fixtures};
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::intake;
use crate::parts::Rule;
use crate::settings::NamedBytes;

/// The glibc of Gradescope's Ubuntu 22.04 is 2.35.
const NEWEST_GLIBC: u32 = 35;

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
        /// The judge to put in it, built for x86-64 Linux [default: this one]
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
    match kind {
        Kind::Student { dir } => for_students(&assignment, &target(dir, "student")),
        Kind::Gradescope { zip, binary, hidden } => {
            let zip = target(zip, "autograder.zip");
            let zip = if zip.is_dir() { zip.join("autograder.zip") } else { zip };
            for_gradescope(&mut assignment, &zip, fitting_binary(binary.clone())?, hidden)
        }
    }
}

fn for_students(assignment: &Assignment, dir: &Path) -> CommandResult {
    let files = files(assignment, true)?;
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
    let mut entries: Vec<NamedBytes> = vec![
        ("setup.sh".into(), setup(assignment).into_bytes().into()),
        ("run_autograder".into(), gradescope::script(hidden).into_bytes().into()),
        ("judge".into(), binary.into()),
    ];
    let own = files(assignment, false)?.into_iter();
    entries.extend(own.map(|(name, bytes)| (format!("assignment/{name}"), bytes)));
    let bytes = zipped(&entries).map_err(|error| Fault::io("write", zip, error.into()))?;
    replace(zip, &bytes)?;
    let next = format!("Set the autograder's points to {}.", points(assignment));
    screen::line(screen::BOLD, &format!("Wrote {}. {next}", zip.display()));
    Ok(Exit::Done)
}

/// The given binary or this one, if it would start on Gradescope.
fn fitting_binary(given: Option<PathBuf>) -> Result<Vec<u8>, Diagnostic> {
    let path = given
        .map_or_else(env::current_exe, Ok)
        .map_err(|error| Diagnostic::new(error.to_string()))?;
    let binary = crate::settings::read_file(&path)?;
    let Some(why) = misfit(&binary) else { return Ok(binary) };
    Err(Diagnostic::new(format!("{} would not run on Gradescope: {why}", path.display())).help(
        "on x86-64 Linux, build a static one with scripts/release, and pass it with --binary",
    ))
}

fn points(assignment: &mut Assignment) -> crate::units::Rounded {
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
        Ok(sources.files.into_iter().map(|file| (file.path, file.bytes)).collect())
    };
    if assignment.selected().all(|problem| problem.tree.is_none()) {
        return config::bundle(assignment, for_students, &read_program);
    }
    if for_students {
        let error = Diagnostic::new("a problem package cannot be exported for students");
        return Err(error.help("hand out its data/sample folder"));
    }
    let mut files: BTreeMap<_, _> =
        crate::settings::files_in(&assignment.root)?.into_iter().collect();
    if let Ok(bytes) = fs::read(assignment.root.join(".timelimit")) {
        files.insert(".timelimit".to_owned(), bytes.into());
    }
    Ok(files)
}

/// Why a binary would not start on Gradescope, if it would not.
fn misfit(binary: &[u8]) -> Option<String> {
    if !binary.starts_with(b"\x7fELF") || binary.get(18) != Some(&0x3e) {
        return Some("it is not for x86-64 Linux".to_owned());
    }
    let mut header = binary[..binary.len().min(4096)].split(|&byte| byte == 0);
    let loader = header
        .find(|name| name.starts_with(b"/") && name.windows(4).any(|part| part == b"/ld-"))?;
    let versions = binary.split(|&byte| byte == 0).filter_map(|name| {
        str::from_utf8(name.strip_prefix(b"GLIBC_2.")?).ok()?.parse::<u32>().ok()
    });
    match versions.max() {
        _ if loader != b"/lib64/ld-linux-x86-64.so.2" => {
            Some(format!("it needs {}", String::from_utf8_lossy(loader)))
        }
        Some(needed) if needed > NEWEST_GLIBC => {
            Some(format!("it needs glibc 2.{needed}, and Ubuntu 22.04 has 2.{NEWEST_GLIBC}"))
        }
        _ => None,
    }
}

/// Installs the languages that any problem takes or that the instructor's programs are in.
fn setup(assignment: &Assignment) -> String {
    let judges = assignment.selected().flat_map(Problem::judges);
    let own: Vec<String> = judges
        .filter_map(|program| {
            Some(intake::program(&program.path, &assignment.languages).ok()?.language.id.clone())
        })
        .collect();
    let is_used =
        |id: &String| own.contains(id) || assignment.selected().any(|problem| problem.allows(id));
    let languages = assignment.languages.iter().filter(|language| is_used(&language.id));
    let mut packages: BTreeSet<&str> = languages
        .flat_map(|language| crate::settings::items(&language.apt))
        .map(String::as_str)
        .collect();
    let linters = assignment.selected().flat_map(|problem| &problem.checks).filter_map(|check| {
        if let Rule::Linter(linter) = &check.rule { Some(&linter.0) } else { None }
    });
    let from_pip: BTreeSet<&str> = linters
        .flat_map(|commands| &commands[0])
        .map(String::as_str)
        .filter(|name| ["ruff", "pycodestyle", "flake8", "pylint"].contains(name))
        .collect();
    packages.extend((!from_pip.is_empty()).then_some("python3-pip"));
    let line = |command: &str, words: BTreeSet<&str>| {
        if words.is_empty() {
            return String::new();
        }
        format!("{command} {}\n", shlex::try_join(words).unwrap_or_default())
    };
    let start = "#!/usr/bin/env bash\nset -euo pipefail\nexport \
                 DEBIAN_FRONTEND=noninteractive\napt-get update\n";
    format!(
        "{start}{}{}",
        line("apt-get install -y --no-install-recommends", packages),
        line("pip3 install", from_pip)
    )
}

fn zipped(entries: &[NamedBytes]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(
            name,
            SimpleFileOptions::default().unix_permissions(if name.contains('/') {
                0o644
            } else {
                0o755
            }),
        )?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
