//! `judge reference`

use std::fs;

use anstyle::Style;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen;
use crate::authoring;
use crate::authoring::reference::{self, Fixtures, Wanted};
use crate::basics::{Diagnostic, Fault, Trouble, text};
use crate::config::fixtures;
use crate::pipeline::{self, Grader, Purpose, controls};
use crate::report::ScoredControl;
use crate::store::replace;
use crate::toolchain::Toolchains;

#[derive(clap::Args)]
pub struct Args {
    /// Write nothing: name stale or missing files, and exit 1 if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    let assignment = options.assignment()?;
    let mut toolchains = options.toolchains(&assignment)?;
    // A reference that is not repeatable has to show it.
    let cache = toolchains.cache.take();
    let grader = Grader::new(&assignment, &toolchains, Purpose::MakingFixtures, options.jobs())?;
    let made = reference::fixtures(&grader);
    grader.services.warnings().iter().for_each(|warning| screen::warn(warning));
    let Fixtures { wanted, solved, tolerances, mutants } = made?;
    tolerances.iter().chain(&mutants).for_each(|seen| screen::line(Style::new(), seen));
    let mut groups = assignment.selected().flat_map(|problem| &problem.groups);
    if wanted.is_empty() && solved == 0 && groups.all(|group| group.inline_cases.is_empty()) {
        if assignment.selected().all(|problem| problem.is_document) {
            screen::say("a person marks all of this, so it needs no goldens");
            return Ok(Exit::Done);
        }
        if !tolerances.is_empty() || !mutants.is_empty() {
            return Ok(Exit::Done);
        }
        let advice = if assignment.selected().all(|problem| problem.is_package()) {
            "a package brings its own goldens; `judge verify` checks them"
        } else {
            "name a `reference` solution, and add inputs or a `generator`"
        };
        return Err(Diagnostic::new("there is nothing to write").help(advice).into());
    }
    if args.check {
        let faults: Vec<String> = wanted.iter().filter_map(Wanted::complaint).collect();
        faults.iter().for_each(|fault| screen::line(screen::BAD, fault));
        if !faults.is_empty() {
            screen::say("run `judge reference` to bring them up to date");
            return Ok(Exit::GateFailed);
        }
    }
    let changes: Vec<_> = wanted.iter().filter(|file| !args.check && file.differs()).collect();
    super::exit::unless_interrupted()?;
    for file in &changes {
        match &file.bytes {
            Some(bytes) => replace(&file.path, bytes)?,
            None => fs::remove_file(&file.path)
                .map_err(|error| Fault::io("write", &file.path, error))?,
        }
        let done = if file.bytes.is_some() { "wrote" } else { "removed" };
        screen::line(screen::DIM, &format!("{done} {}", file.path.display()));
    }
    if wanted.is_empty() && solved == 0 {
        screen::say("the goldens are in the config, and there is no `reference` to try on them");
    } else if wanted.is_empty() {
        screen::line(
            Style::new(),
            &format!("the reference passes {}", text::count(solved, "case")),
        );
    } else {
        let files = text::count(wanted.iter().filter(|file| file.bytes.is_some()).count(), "file");
        screen::line(Style::new(), &format!("{files} up to date, {} changed", changes.len()));
    }
    if !args.check {
        drop(grader);
        toolchains.cache = cache;
        print_controls(options, &toolchains)?;
    }
    Ok(Exit::Done)
}

/// Grades them on the fixtures as they now are.
fn print_controls(options: &Options, toolchains: &Toolchains) -> Result<(), Trouble> {
    let mut assignment = options.assignment()?;
    let ready = fixtures::load(&mut assignment)
        .and_then(|()| pipeline::require_tools(&assignment, toolchains));
    if let Err(mistake) = ready {
        screen::warn(&format!("nothing can be graded yet: {}", mistake.in_one_line()));
        return Ok(());
    }
    authoring::derive_time_limits(&mut assignment, toolchains, options.jobs())?;
    let grader = Grader::new(&assignment, toolchains, Purpose::Grading, options.jobs())?;
    for control in ScoredControl::all(&assignment.rubric(), &controls::run(&grader)?) {
        let style = if control.earns_anything() { screen::NOTICE } else { screen::DIM };
        screen::line(style, &control.sentence());
    }
    Ok(())
}
