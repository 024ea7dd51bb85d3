//! `judge stress`

use std::fs;
use std::path::PathBuf;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::{screen, test};
use crate::authoring::stress::{self, Counterexample};
use crate::basics::{Diagnostic, Fault, text};
use crate::config::fixtures;
use crate::intake::{self, Choice};
use crate::pipeline::{Grader, Purpose};
use crate::settings::Group;

#[derive(clap::Args)]
pub struct Args {
    /// A source file, a folder or an archive
    path: PathBuf,
    /// How many seeds to try with each generator
    #[arg(long, value_name = "N", default_value_t = 1000)]
    runs: u64,
    /// Save the input and its golden as a new case of this name, in the generator's group
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    let mut assignment = options.assignment()?;
    let (_, submission) = test::read(&mut assignment, &args.path, options)?;
    fixtures::load(&mut assignment)?;
    let mut toolchains = options.toolchains(&assignment)?;
    // These inputs will not come again.
    toolchains.cache = None;
    let grader = Grader::new(&assignment, &toolchains, Purpose::Everything, options.jobs())?;

    let choices = intake::choose(&assignment, &submission).choices;
    let mut searched = false;
    for (problem, choice) in assignment.selected().zip(choices) {
        let sources = match choice {
            Choice::Found(work) => work.sources,
            Choice::Unclear(why) => return Err(Diagnostic::new(why).into()),
            Choice::Document(_) | Choice::Missing | Choice::Lacking(_) | Choice::Stray(_) => {
                continue;
            }
        };
        for group in problem
            .groups
            .iter()
            .filter(|group| group.generator.is_some() && group.reference.is_some())
        {
            searched = true;
            let place = args.save.as_ref().map(|name| new_case(group, name)).transpose()?;
            if let Some(found) = stress::search(&grader, problem, group, &sources, args.runs)? {
                show(&found, !problem.validators_of(group).is_empty());
                place.map_or(Ok(()), |paths| save(&found, &paths))?;
                return Ok(Exit::GateFailed);
            }
            let name = format!("{}/{}", problem.name, group.part.name);
            screen::line(screen::GOOD, &format!("{name}: no difference in {} inputs", args.runs));
        }
    }
    if searched {
        return Ok(Exit::Done);
    }
    let error = Diagnostic::new(format!(
        "{} has no program for a problem that can be stressed",
        args.path.display()
    ));
    Err(error.help("the problem needs a `reference`, and a group with a `generator`").into())
}

pub fn save(found: &Counterexample, paths: &[PathBuf; 2]) -> Result<(), Fault> {
    let input = found.case.input.whole().map_err(|error| Fault::io("write", &paths[0], error))?;
    for (path, bytes) in paths.iter().zip([&input, &found.case.golden]) {
        fs::write(path, bytes).map_err(|error| Fault::io("write", path, error))?;
        screen::say(&format!("wrote {}", path.display()));
    }
    let others = &found.case.other_goldens;
    if others.stderr.is_some() || others.exit.is_some() || !others.files.is_empty() {
        screen::say("run `judge reference` to write the case's other goldens");
    }
    Ok(())
}

/// The paths of an input and a golden that are not there yet.
pub fn new_case(group: &Group, name: &str) -> Result<[PathBuf; 2], Diagnostic> {
    let paths = ["in", "ans"].map(|extension| group.folder.join(format!("{name}.{extension}")));
    match paths.iter().find(|path| path.exists()) {
        Some(taken) => Err(Diagnostic::new(format!("{} is there already", taken.display()))),
        None if name.contains(['/', '\\'])
            || name.starts_with('.')
            || name.starts_with("seed-") =>
        {
            Err(Diagnostic::new(format!("`{name}` cannot name a case"))
                .help("give a plain name that does not start with seed-"))
        }
        None => Ok(paths),
    }
}

fn show(found: &Counterexample, was_shrunk: bool) {
    let how = if was_shrunk { "shrunk" } else { "not shrunk, for want of a `validator`" };
    let (verdict, why) = (found.run.verdict.words(), found.run.message_for_staff());
    screen::line(screen::BAD, &format!("{verdict} on seed {}, {how}: {why}", found.seed));
    let output = found.run.failure_for_staff().map_or("", |failure| &failure.output);
    for (label, bytes) in [
        ("Input", found.case.input.start()),
        ("Expected", &found.case.golden),
        ("Actual", output.as_bytes()),
    ] {
        screen::line(screen::BOLD, label);
        screen::print(&format!("{}\n", text::inert_block(&text::excerpt(bytes, 4000))));
    }
}
