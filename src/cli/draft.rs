//! `judge init --from`: writes a draft, says what was inferred, and tries it on the solution.

use std::fs;
use std::path::{Path, PathBuf};

use anstyle::Style;

use super::exit::{CommandResult, Exit};
use super::files::write_new;
use super::options::Options;
use super::screen;
use crate::authoring::draft::{self, Draft, SAMPLE_CLASS, SAMPLE_STUDENT};
use crate::authoring::reference;
use crate::basics::{Diagnostic, Points, Trouble, text};
use crate::config::{self, Assignment, fixtures};
use crate::intake::Submission;
use crate::model::{CaseRun, ClassRecord, PartResult, Person, Score, StudentRecord};
use crate::pipeline::{self, Grader, Purpose};
use crate::report;
use crate::score;
use crate::store::replace;

const LINES_OF_FAILURES: usize = 30;

pub fn run(options: &Options, source: &Path, dir: &Path) -> CommandResult {
    let draft = draft::from(source, dir)?;
    let mut files: Vec<(PathBuf, &[u8])> =
        draft.files.iter().map(|(path, bytes)| (dir.join(path), &bytes[..])).collect();
    // In the instructor's own folder, some are in place already.
    files.retain(|(path, bytes)| !fs::read(path).is_ok_and(|there| there == *bytes));
    let config = dir.join(config::FILE_NAME);
    files.insert(0, (config.clone(), draft.config.as_bytes()));
    write_new(&files)?;
    describe(&draft);
    screen::line(
        screen::BOLD,
        &format!("Wrote {} and {}.", config.display(), text::count(files.len() - 1, "other file")),
    );

    let options = Options { config: Some(config), problems: Vec::new(), ..options.clone() };
    let class = if draft.has_solution { SAMPLE_CLASS } else { "YOUR_CLASS" };
    match trial(&options, &draft, dir) {
        Ok(()) => {
            draft.cautions.iter().for_each(|caution| screen::line(screen::NOTICE, caution));
            screen::print(&format!("In that folder, try:\n  judge grade {class}\n"));
            return Ok(Exit::Done);
        }
        Err(Trouble::Mistake(mistake)) => screen::diagnose(&mistake),
        Err(fault) => return Err(fault),
    }
    screen::line(
        screen::BAD,
        "The draft is not ready. Mend that, then run `judge reference` and `judge verify` in its folder.",
    );
    Ok(Exit::GateFailed)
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
}

/// Writes the goldens that are missing, and grades the solution as a student's work.
fn trial(options: &Options, draft: &Draft, dir: &Path) -> Result<(), Trouble> {
    let mut assignment = options.assignment()?;
    if !draft.has_solution {
        fixtures::load(&mut assignment)?;
        return Ok(());
    }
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

    let mut assignment = options.assignment()?;
    fixtures::load(&mut assignment)?;
    refuse_goldens_that_are_all_alike(&assignment)?;
    pipeline::require_tools(&assignment, &toolchains)?;
    let grader = Grader::new(&assignment, &toolchains, Purpose::Grading, options.jobs())?;
    let work = Submission::read(&dir.join(SAMPLE_CLASS).join(SAMPLE_STUDENT), &[]);
    let record = pipeline::record_alone(&grader, SAMPLE_STUDENT, &work)?;
    let class = ClassRecord { rubric: assignment.rubric(), ..ClassRecord::default() };
    let student = score::alone(&class, &record, &Person::default());
    let is_full = |score: &Score| !score.is_below(&Points::whole(100));
    if student.final_score().or(student.score_so_far()).is_some_and(is_full)
        || only_awaits_marks(&record)
    {
        screen::line(screen::GOOD, "Graded as a student's work, the solution gets full marks.");
        return Ok(());
    }
    let failures = report::text_for_staff(&class.rubric.title, &student);
    failures.lines().take(LINES_OF_FAILURES).for_each(|line| screen::print(&format!("{line}\n")));
    let error = Diagnostic::new("graded as a student's work, the solution does not get full marks");
    Err(error.help("if it is the outputs that are wrong, `judge reference` replaces them").into())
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
