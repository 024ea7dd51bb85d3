//! Asks a problem's validators about its inputs.

use super::assess::{Remark, Severity};
use crate::basics::{Fault, about, text};
use crate::config::Problem;
use crate::pipeline::Grader;
use crate::sandbox::{Ending, Outcome};
use crate::settings::{Case, StaffProgram};
use crate::toolchain::Call;

/// Why a validator refuses a case's input, if it does. It accepts with exit code 42, or outside a
/// package with 0.
pub fn refusal(
    grader: &Grader,
    problem: &Problem,
    validator: &StaffProgram,
    case: &Case,
) -> Result<Option<String>, Fault> {
    let _about = about(&format!("a validator, on {}", case.path.display()));
    let name = validator.path.file_stem().unwrap_or_default().to_string_lossy();
    let own_args = case.validator_args.get(&*name).or(case.validator_args.get(""));
    let args = own_args.into_iter().flatten().chain(&case.args).cloned().collect();
    let call = Call { args, stdin: case.input.clone(), ..Call::default() };
    let has_decided = |outcome: &Outcome| matches!(outcome.ending, Ending::Exit(42 | 43));
    let outcome = grader.services.staff.with_fallback(
        validator,
        |program| program.run(&call),
        has_decided,
    )?;
    if outcome.ending == Ending::Exit(42) || outcome.succeeded() && !problem.is_package() {
        return Ok(None);
    }
    let said = format!("{}{}", String::from_utf8_lossy(&outcome.stdout), outcome.stderr);
    Ok(Some(text::shorten(said.trim().lines().next_back().unwrap_or("it gave no reason"), 200)))
}

/// What one validator says of all the inputs.
pub fn inputs(
    grader: &Grader,
    problem: &Problem,
    validator: &StaffProgram,
) -> Result<Vec<Remark>, Fault> {
    let groups = problem.groups.iter().filter(|group| !problem.validators_of(group).is_empty());
    let cases: Vec<&Case> = groups
        .flat_map(|group| &group.cases)
        .filter(|case| case.dialogue.is_none() && case.own_command().is_none())
        .collect();
    let shown = validator.path.display();
    let complaint = |case: &&Case| {
        let why = refusal(grader, problem, validator, case)?;
        Ok(why.map(|why| format!("the input of {} is invalid, says {shown}: {why}", case.name)))
    };
    let mut complaints: Vec<String> = match grader.services.job_pool.each(&cases, complaint) {
        Ok(complaints) => complaints.into_iter().flatten().collect(),
        Err(Fault::Interrupted) => return Err(Fault::Interrupted),
        Err(fault) => return Ok(vec![not_run(problem, validator, &fault)]),
    };
    if complaints.is_empty() {
        let inputs = text::count(cases.len(), "input");
        return Ok(vec![Severity::Fine.remark(format!("{shown} accepts {inputs}"))]);
    }
    complaints.sort();
    Ok(complaints.into_iter().map(|complaint| Severity::Surprise.remark(complaint)).collect())
}

/// Checktestdata and VIVA scripts are for tools of their own, so those alone are no mistake.
fn not_run(problem: &Problem, validator: &StaffProgram, fault: &Fault) -> Remark {
    let is_script = validator.path.extension().is_some_and(|kind| kind == "ctd" || kind == "viva");
    let severity = match fault {
        _ if !problem.is_package() => Severity::Fault,
        _ if is_script => return Severity::Note.remark(format!("a validator is skipped: {fault}")),
        Fault::StaffProgram { .. } | Fault::NotInstalled { .. } | Fault::UnfitVersion { .. } => {
            Severity::Surprise
        }
        _ => Severity::Fault,
    };
    severity.remark(format!("the inputs are not validated: {fault}"))
}
