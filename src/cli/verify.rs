//! `judge verify`

use anstyle::Style;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen;
use crate::authoring::reference::{self, Wanted};
use crate::authoring::{self, Remark, Severity};
use crate::basics::{Diagnostic, Trouble, text};
use crate::config::{Assignment, fixtures};
use crate::pipeline::{self, Grader, Purpose};

pub fn run(options: &Options) -> CommandResult {
    let mut assignment = options.assignment()?;
    let mut mistakes = set_broken_packages_aside(&mut assignment);
    fixtures::load(&mut assignment)?;
    assignment.drop_marked_checks();
    let toolchains = options.toolchains(&assignment)?;
    pipeline::require_tools(&assignment, &toolchains)?;
    for at in 0..assignment.problems.len() {
        match authoring::derive_time_limit(&mut assignment, at, &toolchains, options.jobs()) {
            Ok(said) => said.iter().for_each(|said| screen::say(said)),
            Err(Trouble::Mistake(mistake)) => {
                assignment.problems[at].selected = false;
                mistakes.push(mistake);
            }
            Err(fault) => return Err(fault),
        }
    }
    let mut grader = Grader::new(&assignment, &toolchains, Purpose::Everything, options.jobs())?;
    grader.services.is_impatient = true;

    let mut exit = Exit::Done;
    for problem in assignment.selected() {
        exit = exit.max(show(&problem.name, &authoring::verify(&grader, problem)?));
    }
    let wanted = reference::fixtures(&grader)?.wanted;
    if !wanted.is_empty() {
        exit = exit.max(show("goldens and generated inputs", &on_fixtures(&wanted)));
    }
    match &mistakes[..] {
        [] => Ok(exit),
        [only] => Err(only.clone().into()),
        all => {
            let lines = Vec::from_iter(all.iter().map(Diagnostic::in_one_line));
            Err(Diagnostic::new(lines.join("\n")).into())
        }
    }
}

/// One broken package does not keep the others of a contest from being verified.
fn set_broken_packages_aside(assignment: &mut Assignment) -> Vec<Diagnostic> {
    let mut mistakes = Vec::from_iter(assignment.refusal());
    for at in 0..assignment.problems.len() {
        let problem = &assignment.problems[at];
        let mut is_broken = problem.refusal.is_some();
        if problem.selected && problem.is_package() && !is_broken {
            let mistake = pipeline::require_staff_programs(assignment, problem).err();
            is_broken = mistake.is_some();
            mistakes.extend(mistake);
        }
        assignment.problems[at].selected &= !is_broken;
    }
    mistakes
}

fn on_fixtures(wanted: &[Wanted]) -> Vec<Remark> {
    let complaints: Vec<String> = wanted.iter().filter_map(Wanted::complaint).collect();
    if complaints.is_empty() {
        return vec![
            Severity::Fine.remark(format!("{} up to date", text::count(wanted.len(), "file"))),
        ];
    }
    complaints.into_iter().map(|complaint| Severity::Surprise.remark(complaint)).collect()
}

/// Returns the exit that the worst of the remarks calls for.
fn show(heading: &str, remarks: &[Remark]) -> Exit {
    screen::line(screen::BOLD, heading);
    for remark in remarks {
        let (style, mut label) = match remark.severity {
            Severity::Fine => (screen::GOOD, "ok"),
            Severity::Note => (Style::new(), "note"),
            Severity::Surprise => (screen::BAD, "FAIL"),
            Severity::Fault => (screen::NOTICE, "error"),
        };
        for line in remark.text.lines() {
            screen::line(style, &format!("  {label:5} {line}"));
            label = "";
        }
    }
    let exit = |remark: &Remark| match remark.severity {
        Severity::Fine | Severity::Note => Exit::Done,
        Severity::Surprise => Exit::GateFailed,
        Severity::Fault => Exit::Ungraded,
    };
    remarks.iter().map(exit).max().unwrap_or(Exit::Done)
}
