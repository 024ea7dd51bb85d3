//! `judge verify`

use anstyle::Style;

use super::options::Options;
use super::{Exit, Outcome, screen};
use crate::config::fixtures;
use crate::pipeline::verify::{Grade, Remark};
use crate::pipeline::{Grader, StaffPrograms};
use crate::text;

pub fn run(options: &Options) -> Outcome {
    let mut assignment = options.assignment()?;
    fixtures::load(&mut assignment)?;
    assignment.drop_marked_checks();
    let toolchains = options.ready_to_grade(&mut assignment)?;
    let grader = Grader::new(
        &assignment,
        &toolchains,
        StaffPrograms::everyone(&assignment)?,
        options.jobs(),
    )
    .impatient();

    let mut grades = Vec::new();
    let mut show = |heading: &str, remarks: Vec<Remark>| {
        screen::line(screen::BOLD, heading);
        for Remark(grade, remark) in remarks {
            let (style, word) = match grade {
                Grade::Fine => (screen::GOOD, "ok"),
                Grade::Note => (Style::new(), "note"),
                Grade::Surprise => (screen::BAD, "FAIL"),
                Grade::Fault => (screen::NOTICE, "error"),
            };
            let labels = [word].into_iter().chain(std::iter::repeat(""));
            labels
                .zip(remark.lines())
                .for_each(|(word, line)| screen::line(style, &format!("  {word:5} {line}")));
            grades.push(grade);
        }
    };
    for (problem, rubric) in assignment.selected().zip(&assignment.rubric().problems) {
        show(&problem.name, grader.verify(problem, rubric)?);
    }
    let wanted = grader.fixtures()?;
    let stale = wanted.iter().filter_map(|file| {
        Some(Remark(Grade::Surprise, format!("{}: {}", file.fault()?, file.path.display())))
    });
    let mut stale: Vec<Remark> = stale.collect();
    if stale.is_empty() {
        stale
            .push(Remark(Grade::Fine, format!("{} up to date", text::count(wanted.len(), "file"))));
    }
    if !wanted.is_empty() {
        show("goldens and generated inputs", stale);
    }
    Ok(match () {
        () if grades.contains(&Grade::Fault) => Exit::Ungraded,
        () if grades.contains(&Grade::Surprise) => Exit::GateFailed,
        () => Exit::Done,
    })
}
