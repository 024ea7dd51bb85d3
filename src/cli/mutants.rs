//! `judge mutants`

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anstyle::Style;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::{screen, stress};
use crate::authoring;
use crate::authoring::mutants::{
    self, Depth, Fate, InputSearch, Kept, Mutant, Sample, Survey, Telling, Tried,
};
use crate::authoring::stress::Counterexample;
use crate::basics::{Diagnostic, Trouble, text};
use crate::config::{Assignment, Problem, fixtures};
use crate::pipeline::{Grader, Purpose};
use crate::settings::Group;

/// How much of a diff or of an input is shown.
const MOST_LINES: usize = 6;
const LONGEST_LINE: usize = 160;

#[derive(clap::Args)]
pub struct Args {
    /// Keep one caught mutant for each way of failing, each as a new folder in here
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,
    /// How many mutants to try for each problem, at most
    #[arg(long, value_name = "N", default_value = "100")]
    most: NonZeroUsize,
    /// How many new inputs of each generator to try on each survivor
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(..=100_000))]
    runs: u64,
    /// Save each input that catches a survivor as a new case, in the generator's group
    #[arg(long)]
    save: bool,
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    let mut assignment = options.assignment()?;
    load_cases(&mut assignment)?;
    let toolchains = options.toolchains(&assignment)?;
    let with_own_tests = mutants::use_the_references_tests(&mut assignment, &toolchains)?;
    for problem in &mut assignment.problems {
        problem.selected &= problem.groups.iter().any(|group| !group.cases.is_empty());
    }
    if assignment.selected().next().is_none() {
        let error = Diagnostic::new("no problem has cases that could catch a mutant");
        let advice = "checks and marks do not count; for `student_tests`, put tests of your own into the reference";
        return Err(error.help(advice).into());
    }
    if let Some(folder) = &args.write {
        require_a_place(&assignment, folder)?;
    }
    let derived = authoring::derive_time_limits(&mut assignment, &toolchains, options.jobs())?;
    derived.iter().for_each(|said| screen::say(said));
    let grader = Grader::new(&assignment, &toolchains, Purpose::Everything, options.jobs())?;
    let mut exit = Exit::Done;
    let mut mistakes = Vec::new();
    for problem in assignment.selected() {
        match of_problem(&grader, problem, with_own_tests.contains(&problem.name), args) {
            Ok(own) => exit = exit.max(own),
            Err(Trouble::Mistake(mistake)) => mistakes.push(mistake),
            Err(fault) => return Err(fault),
        }
    }
    grader.services.warnings().iter().for_each(|warning| screen::warn(warning));
    let last = mistakes.pop();
    mistakes.iter().for_each(screen::diagnose);
    last.map_or(Ok(exit), |mistake| Err(mistake.into()))
}

/// The cases of `student_tests` are mutants, which may be yet to be written, so those groups get none.
fn load_cases(assignment: &mut Assignment) -> Result<(), Diagnostic> {
    assignment.refusal().map_or(Ok(()), Err)?;
    let mut set_aside = Vec::new();
    for problem in &mut assignment.problems {
        let of_students = problem.groups.extract_if(.., |group| group.student_tests().is_some());
        let groups = Vec::from_iter(of_students);
        for group in &groups {
            let prefix = format!("{}/", group.part.name);
            problem.waivers.retain(|waiver| !waiver.case.starts_with(&prefix));
        }
        set_aside.push((problem.selected, groups));
        problem.selected &= !problem.groups.is_empty() || problem.project.is_none();
    }
    fixtures::load(assignment)?;
    for (problem, (was_selected, groups)) in assignment.problems.iter_mut().zip(set_aside) {
        problem.selected = was_selected;
        problem.groups.extend(groups);
    }
    Ok(())
}

/// Before the slow work.
fn require_a_place(assignment: &Assignment, folder: &Path) -> Result<(), Diagnostic> {
    let names = Vec::from_iter(assignment.selected().map(|problem| &problem.name));
    if names.len() > 1 {
        let error = Diagnostic::new("--write keeps the mutants of one problem in a folder");
        return Err(error.help(format!("choose among {} with --problem", text::list(names))));
    }
    let whole =
        std::path::absolute(folder).map_err(|error| Diagnostic::io("use", folder, error))?;
    let nearest =
        whole.ancestors().find_map(|path| fs::canonicalize(path).ok()).unwrap_or_default();
    if !nearest.is_dir() {
        return Err(Diagnostic::io("write into", folder, "a file is in the way"));
    }
    let groups = assignment.selected().flat_map(|problem| &problem.groups);
    let mut references = groups.flat_map(|group| &group.reference).map(|named| &named.path);
    match references.find(|path| fs::canonicalize(path).is_ok_and(|it| nearest.starts_with(it))) {
        Some(path) => {
            let why = format!("it would become a part of the reference {}", path.display());
            Err(Diagnostic::io("write into", folder, why))
        }
        None => Ok(()),
    }
}

fn of_problem(
    grader: &Grader,
    problem: &Problem,
    has_own_tests: bool,
    args: &Args,
) -> CommandResult {
    let survey = Survey::of(grader, problem)?;
    let Sample { mutants, possible } = survey.sample(args.most.get())?;
    let depth = if args.write.is_some() { Depth::Whole } else { Depth::FirstCatch };
    let bar = screen::progress(mutants.len(), "mutants");
    let tried = survey.try_all(&mutants, depth, || bar.inc(1))?;
    bar.finish_and_clear();
    super::exit::unless_interrupted()?;

    let references = survey.references();
    screen::line(screen::BOLD, &format!("{}: {}", problem.name, text::list(&references)));
    survey.notes.iter().for_each(|note| screen::line(Style::new(), &format!("  note: {note}")));
    let mut search = InputSearch::new(&survey, args.runs);
    let (mut exit, mut gaps) = (Exit::Done, 0);
    for (mutant, Tried { fate, .. }) in mutants.iter().zip(&tried) {
        if let Fate::Fault(why) = fate {
            screen::line(screen::NOTICE, &format!("  {} was not judged: {why}", mutant.place));
            exit = Exit::Ungraded;
        } else if matches!(fate, Fate::Survives) {
            show_diff(mutant);
            gaps += usize::from(show_telling(search.tell(mutant)?, mutant, args)?);
        }
    }
    show_counts(&tried, possible, gaps);
    if let Some(folder) = &args.write {
        super::exit::unless_interrupted()?;
        let to_fail = has_own_tests.then(|| &*problem.groups[0].part.name);
        show_kept(&mutants::keep(&survey, &mutants, &tried, to_fail, folder)?, folder, &references);
    }
    Ok(if gaps > 0 { exit.max(Exit::GateFailed) } else { exit })
}

fn show_lines(style: Style, mark: &str, lines: &[impl AsRef<str>]) {
    for line in lines.iter().take(MOST_LINES) {
        let line = text::shorten(&line.as_ref().replace('\t', "    "), LONGEST_LINE);
        screen::line(style, format!("    {mark} {line}").trim_end());
    }
    if lines.len() > MOST_LINES {
        screen::line(style, &format!("    {mark} … and {} more", lines.len() - MOST_LINES));
    }
}

fn show_diff(survivor: &Mutant) {
    screen::line(Style::new(), &format!("  {} survives", survivor.place));
    show_lines(screen::BAD, "-", &survivor.before);
    show_lines(screen::GOOD, "+", &survivor.after);
}

/// Returns whether the survivor is shown to be a gap in the cases.
fn show_telling(telling: Telling, survivor: &Mutant, args: &Args) -> Result<bool, Trouble> {
    match &telling {
        Telling::NotSought => {}
        Telling::NotFound => {
            let inputs = text::count(args.runs as usize, "new input");
            screen::line(screen::DIM, &format!("    it also passes {inputs}"));
        }
        Telling::AsFor(place) => {
            screen::line(screen::NOTICE, &format!("    the input for {place} catches it too"));
        }
        Telling::New(group, found) => offer(group, found, survivor, args.save)?,
    }
    Ok(matches!(telling, Telling::AsFor(_) | Telling::New(..)))
}

fn offer(
    group: &Group,
    found: &Counterexample,
    survivor: &Mutant,
    save: bool,
) -> Result<(), Trouble> {
    let verdict = found.run.verdict.words();
    screen::line(screen::NOTICE, &format!("    this input catches it ({verdict}):"));
    show_lines(Style::new(), "|", &Vec::from_iter(found.case.input.excerpt(4000).lines()));
    let name = format!("mutant-{}", survivor.name);
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut names = [name.clone()].into_iter().chain(numbered);
    let paths =
        names.find_map(|name| stress::new_case(group, &name).ok()).expect("numbers never end");
    if save {
        return Ok(stress::save(found, &paths)?);
    }
    let how = format!("    run this again with --save to add it as {}", paths[0].display());
    screen::line(Style::new(), &how);
    Ok(())
}

fn show_counts(tried: &[Tried], possible: usize, gaps: usize) {
    let count = |is_so: fn(&Fate) -> bool| tried.iter().filter(|one| is_so(&one.fate)).count();
    let survivors = count(|fate| matches!(fate, Fate::Survives));
    let mut counts = vec![
        format!("{} caught", count(|fate| matches!(fate, Fate::Caught(_)))),
        format!("{survivors} survived"),
    ];
    for (number, what) in [
        (count(|fate| matches!(fate, Fate::Hangs)), "hung"),
        (count(|fate| matches!(fate, Fate::Unbuilt)), "did not build"),
        (count(|fate| matches!(fate, Fate::Fault(_))), "could not be judged"),
    ] {
        counts.extend((number > 0).then(|| format!("{number} {what}")));
    }
    let all = text::count(possible, "mutant");
    let more = if tried.len() < possible { "; --most tries more" } else { "" };
    screen::line(
        screen::BOLD,
        &format!("  tried {} of {all}: {}{more}", tried.len(), counts.join(", ")),
    );
    if gaps > 0 {
        screen::line(screen::BAD, &format!("  new cases would catch {gaps} of the survivors"));
    }
    if survivors > gaps {
        let advice =
            "  a survivor may change nothing that a valid input shows; if it does, add a case";
        screen::line(Style::new(), advice);
    }
}

fn show_kept(kept: &Kept, folder: &Path, references: &[&str]) {
    let Kept { written, earlier, alike, unfit, unproven } = kept;
    written
        .iter()
        .for_each(|path| screen::line(screen::GOOD, &format!("  wrote {}", path.display())));
    let all = text::count(written.len() + earlier, "mutant");
    let (folder, reference, new) = (folder.display(), references[0], written.len());
    screen::line(Style::new(), &format!("  {folder} has {all} to lay over {reference}, {new} new"));
    for (number, why) in [
        (alike, "for failing the same cases as one that is there"),
        (unfit, "for crashing on every case, or failing only now and then"),
        (unproven, "for passing the reference's own tests"),
    ] {
        if *number > 0 {
            screen::line(screen::DIM, &format!("  {number} left out {why}"));
        }
    }
}
