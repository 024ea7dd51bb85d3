//! The group whose one case is a command, which passes on exit code 0.

use crate::basics::Fault;
use crate::cases::{CaseRunner, RunTarget};
use crate::model::PartResult;
use crate::parts::kind::PartInput;
use crate::settings::Group;
use crate::toolchain::{Build, Program, first_error};

pub fn run(group: &Group, input: &mut PartInput) -> Result<PartResult, Fault> {
    // It has limits of its own, so the time-outs of other cases say nothing of it.
    let mut runner = CaseRunner::new(input.judge, false);
    let runs = runner.run_group(RunTarget::plain(input.program), group, &[])?;
    input.runner.varies_on = input.runner.varies_on.take().or(runner.varies_on);
    let staff = &input.judge.services.staff;
    if !runs[0].accepted() {
        staff.try_reference(group.reference.as_ref(), |it| why_it_fails(it, group, input))?;
    }
    Ok(PartResult::Ran(runs))
}

fn why_it_fails(
    reference: &Program,
    group: &Group,
    input: &PartInput,
) -> Result<Option<String>, Fault> {
    if let Build::Failed(complaint) = reference.build_tree()? {
        return Ok(Some(first_error(complaint)));
    }
    let case = &group.cases[0];
    let outcome = RunTarget::plain(reference).run(input.judge.settings, group, case)?;
    let said = format!("{}{}", outcome.stderr, String::from_utf8_lossy(&outcome.stdout));
    Ok((!outcome.succeeded()).then(|| format!("on {}, {}", case.name, first_error(&said))))
}
