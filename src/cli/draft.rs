//! `judge init --from`: writes a draft, says what was inferred, and tries it on the solution
//! and the starter code.

use std::fs;
use std::path::{Path, PathBuf};

use anstyle::Style;
use regex::regex;

use super::exit::{CommandResult, Exit};
use super::files::write_new;
use super::options::Options;
use super::screen;
use crate::authoring::draft::{self, Draft, SAMPLE_CLASS, SAMPLE_STUDENT, STARTER};
use crate::authoring::reference;
use crate::basics::{Diagnostic, Fault, Points, Trouble, text};
use crate::config::{self, Assignment, fixtures};
use crate::files::{file_name, files_in};
use crate::intake::Submission;
use crate::model::{CaseRun, ClassRecord, PartResult, Person, Score, StudentRecord};
use crate::pipeline::{self, Grader, Purpose};
use crate::report;
use crate::score;
use crate::store::replace;

const LINES_OF_FAILURES: usize = 30;

pub fn run(options: &Options, source: &Path, dir: &Path) -> CommandResult {
    let mut draft = draft::from(source, dir)?;
    let mut is_tried = false;
    if draft.has_solution
        && !draft.awaits_fetch
        && (draft.if_unsolved.is_some() || draft.may_need_fetch)
    {
        is_tried = try_aside(options, &mut draft)?;
    }
    let others = write(&draft, dir)?;
    describe(&draft);
    let (config, others) = (dir.join(config::FILE_NAME), text::count(others, "other file"));
    screen::line(screen::BOLD, &format!("Wrote {} and {others}.", config.display()));

    let advice = match trial(&options_for(options, dir), &draft, dir, is_tried) {
        Ok(()) if draft.is_whole() => {
            say_what_is_next(&draft);
            return Ok(Exit::Done);
        }
        Ok(()) => "Its scores will differ until you add what is marked TO DO at its end.",
        Err(Trouble::Mistake(mistake)) => {
            screen::diagnose(&mistake);
            "Mend that, then run `judge reference` and `judge verify` in its folder."
        }
        Err(fault) => {
            list_needs(&draft);
            return Err(fault);
        }
    };
    list_needs(&draft);
    screen::line(screen::BAD, &format!("The draft is not ready. {advice}"));
    Ok(Exit::GateFailed)
}

fn options_for(options: &Options, dir: &Path) -> Options {
    Options { config: Some(dir.join(config::FILE_NAME)), problems: Vec::new(), ..options.clone() }
}

/// Returns how many files it wrote besides the config.
fn write(draft: &Draft, dir: &Path) -> Result<usize, Trouble> {
    let mut files: Vec<(PathBuf, &[u8])> =
        draft.files.iter().map(|(path, bytes)| (dir.join(path), &bytes[..])).collect();
    // In the instructor's own folder, some are in place already.
    files.retain(|(path, bytes)| !fs::read(path).is_ok_and(|there| there == *bytes));
    let config = draft.config_file();
    files.insert(0, (dir.join(config::FILE_NAME), config.as_bytes()));
    write_new(&files)?;
    Ok(files.len() - 1)
}

/// Tries the solution out of the way, to learn whether it is one, and whether it lacks packages.
/// If it passes, the draft gains the goldens and the lists of tests that it gave.
fn try_aside(options: &Options, draft: &mut Draft) -> Result<bool, Trouble> {
    let scratch =
        tempfile::tempdir().map_err(|error| Fault::io("write", &std::env::temp_dir(), error))?;
    let dir = scratch.path();
    write(draft, dir)?;
    let options = options_for(options, dir);
    // Such trouble says nothing of the code, and is reported once the draft is in its place.
    if options.assignment().is_err() {
        return Ok(false);
    }
    let (reason, is_the_codes) = match try_solution(&options, dir) {
        Ok(Outcome::Passed) => {
            for file in files_in(&dir.join("fixtures"))? {
                draft.files.entry(format!("fixtures/{}", file.path)).or_insert(file.bytes);
            }
            return Ok(true);
        }
        Ok(Outcome::Failed(feedback)) => (feedback, true),
        Ok(Outcome::Ungraded(feedback)) => (feedback, false),
        Err(Trouble::Mistake(mistake)) => (mistake.in_one_line(), true),
        Err(Trouble::Fault(fault)) => (fault.to_string(), false),
    };
    let lacks_a_package = regex!("No module named|ModuleNotFoundError|pip install");
    // A notebook goes on after a failed import, so its tests only find names missing.
    let lacks_names = draft.if_unsolved.is_none() && reason.contains("NameError");
    if draft.may_need_fetch && (lacks_a_package.is_match(&reason) || lacks_names) {
        draft.awaits_fetch = true;
    } else if is_the_codes && let Some(unsolved) = draft.if_unsolved.take() {
        let line = "The code does not pass all its tests, so it is taken for starter code:";
        screen::line(screen::NOTICE, line);
        show_start_of(&reason.replace(&format!("{}/", dir.display()), ""));
        *draft = *unsolved;
    }
    Ok(false)
}

fn describe(draft: &Draft) {
    for findings in &draft.problems {
        screen::line(screen::BOLD, &format!("Problem `{}`", findings.problem));
        for (topic, finding) in &findings.lines {
            screen::line(Style::new(), &format!("  {topic:<16}  {finding}"));
        }
    }
    if !draft.unused.is_empty() {
        screen::line(
            screen::NOTICE,
            &format!("Not used: {}", text::shorten(&draft.unused.join(", "), 1000)),
        );
    }
    if !draft.untranslated.is_empty() {
        screen::line(screen::NOTICE, "Not translated:");
    }
    for entry in &draft.untranslated {
        let style = if entry.changes_scores { screen::BAD } else { Style::new() };
        screen::line(style, &format!("  {}", entry.line));
    }
}

fn list_needs(draft: &Draft) {
    let mut needs = draft.needs.clone();
    if draft.may_need_fetch && !draft.has_solution {
        needs.push("Run `judge fetch`, unless this machine has the Python packages.".to_owned());
    }
    if draft.awaits_fetch {
        needs.push("Run `judge fetch` for the packages, then `judge reference`.".to_owned());
    }
    if draft.awaits_fetch && draft.if_unsolved.is_some() {
        let untried =
            "If that fails, what is in solution/ was starter code: put your solution in its place.";
        needs.push(untried.to_owned());
    }
    if draft.has_starter && (draft.awaits_fetch || draft.awaits_solution) {
        needs.push(format!("Then `judge test {STARTER}` shows what the starter code earns."));
    }
    if !needs.is_empty() {
        screen::line(screen::NOTICE, "Still needed:");
    }
    for need in needs {
        screen::line(Style::new(), &format!("  {need}"));
    }
}

fn say_what_is_next(draft: &Draft) {
    draft.cautions.iter().for_each(|caution| screen::line(screen::NOTICE, caution));
    list_needs(draft);
    let class = if draft.has_solution { SAMPLE_CLASS } else { "YOUR_CLASS" };
    let when = if draft.awaits_fetch || draft.awaits_solution { "Then, in" } else { "In" };
    screen::print(&format!("{when} that folder, try:\n  judge grade {class}\n"));
}

fn show_start_of(lines: &str) {
    for line in text::inert_block(lines).lines().take(LINES_OF_FAILURES) {
        screen::print(&format!("{line}\n"));
    }
}

/// Grades the solution, unless that `is_tried`, and the starter code as students' work.
fn trial(options: &Options, draft: &Draft, dir: &Path, is_tried: bool) -> Result<(), Trouble> {
    if draft.awaits_solution {
        screen::line(screen::NOTICE, "Nothing can be tried or graded until there is a solution.");
        return Ok(());
    }
    let mut assignment = options.assignment()?;
    if draft.awaits_fetch {
        screen::line(screen::NOTICE, "Nothing was tried, since the packages are not fetched yet.");
        return Ok(());
    }
    if draft.has_solution {
        if !is_tried
            && let Outcome::Failed(feedback) | Outcome::Ungraded(feedback) =
                try_solution(options, dir)?
        {
            show_start_of(&feedback);
            let error =
                Diagnostic::new("graded as a student's work, the solution does not get full marks");
            return Err(error
                .help("if it is the outputs that are wrong, `judge reference` replaces them")
                .into());
        }
        screen::line(screen::GOOD, "Graded as a student's work, the solution gets full marks.");
    } else {
        fixtures::load(&mut assignment)?;
    }
    if draft.has_starter {
        try_starter(options, &dir.join(STARTER))?;
    }
    Ok(())
}

/// How the solution fared, with its feedback.
enum Outcome {
    Passed,
    Failed(String),
    Ungraded(String),
}

/// Writes the goldens that are missing, and grades the solution.
fn try_solution(options: &Options, dir: &Path) -> Result<Outcome, Trouble> {
    let assignment = options.assignment()?;
    let mut toolchains = options.toolchains(&assignment)?;
    // A solution that is not repeatable has to show it.
    toolchains.cache = None;
    let grader = Grader::new(&assignment, &toolchains, Purpose::MakingFixtures, options.jobs())?;
    for wanted in reference::fixtures(&grader)?.wanted {
        if let Some(bytes) = wanted.bytes.filter(|_| !wanted.path.exists()) {
            replace(&wanted.path, &bytes)?;
        }
    }
    drop(grader);
    refuse_goldens_that_are_all_alike(&assignment)?;

    let (class, record) = grade(options, &dir.join(SAMPLE_CLASS).join(SAMPLE_STUDENT))?;
    let student = score::alone(&class, &record, &Person::default());
    let score = student.final_score().or(student.score_so_far());
    if score.is_some_and(is_full) || only_awaits_marks(&record) {
        return Ok(Outcome::Passed);
    }
    let feedback = report::text_for_staff(&class.rubric.title, &student);
    Ok(if score.is_some() { Outcome::Failed(feedback) } else { Outcome::Ungraded(feedback) })
}

fn try_starter(options: &Options, folder: &Path) -> Result<(), Trouble> {
    let (class, record) = grade(options, folder)?;
    let student = score::alone(&class, &record, &Person::default());
    let Some(score) = student.final_score().or(student.score_so_far()) else {
        screen::line(screen::NOTICE, "The starter code gets no score:");
        show_start_of(&report::text_for_staff(&class.rubric.title, &student));
        return Ok(());
    };
    if is_full(score) {
        let error = Diagnostic::new("the starter code gets full marks");
        let advice = "add a test that it fails; if it is your solution, draft again with it in a folder `solution`";
        return Err(error.help(advice).into());
    }
    let style = if score.total().is_zero() { screen::GOOD } else { screen::NOTICE };
    screen::line(style, &format!("The starter code earns {score}."));
    Ok(())
}

fn is_full(score: &Score) -> bool {
    !score.is_below(&Points::whole(100))
}

fn grade(options: &Options, work: &Path) -> Result<(ClassRecord, StudentRecord), Trouble> {
    let mut assignment = options.assignment()?;
    fixtures::load(&mut assignment)?;
    let mut toolchains = options.toolchains(&assignment)?;
    toolchains.cache = None;
    pipeline::require_tools(&assignment, &toolchains)?;
    let grader = Grader::new(&assignment, &toolchains, Purpose::Grading, options.jobs())?;
    let record = pipeline::record_alone(&grader, &file_name(work), &Submission::read(work, &[]))?;
    Ok((ClassRecord { rubric: assignment.rubric(), ..ClassRecord::default() }, record))
}

fn only_awaits_marks(record: &StudentRecord) -> bool {
    let parts = || record.problems.values().flat_map(|problem| problem.parts.values());
    let is_in_order = |part: &PartResult| match part {
        PartResult::Ran(runs) => {
            runs.iter().all(|run: &CaseRun| run.was_run() && !run.lost_points())
        }
        other => matches!(other, PartResult::AwaitingMark),
    };
    record.problems.values().all(|problem| !problem.parts.is_empty())
        && parts().all(is_in_order)
        && parts().any(|part| matches!(part, PartResult::AwaitingMark))
}

/// A program that prints that one text would pass every case.
fn refuse_goldens_that_are_all_alike(assignment: &Assignment) -> Result<(), Diagnostic> {
    for problem in assignment.selected() {
        let goldens = fixtures::list(&problem.folder)?.into_iter().filter(|file| !file.is_input);
        let texts = Vec::from_iter(goldens.filter_map(|file| fs::read(file.path).ok()));
        let Some(first) = texts.first().map(|text| text.trim_ascii()) else { continue };
        let are_alike = texts.iter().all(|text| text.trim_ascii() == first);
        if are_alike && (first.is_empty() || texts.len() > 1) {
            let shown = if first.is_empty() {
                "nothing".to_owned()
            } else {
                format!("`{}`", text::excerpt(first, 60))
            };
            let error =
                format!("every case of `{}` expects the same output: {shown}", problem.name);
            return Err(Diagnostic::new(error).help(
                "if the program writes a file, set expect = [\"out.txt\"]; if it takes arguments, put them in NAME.args",
            ));
        }
    }
    Ok(())
}
