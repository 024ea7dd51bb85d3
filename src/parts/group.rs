//! The part that is a group of cases.

use super::kind::{PartInput, PartKind};
use super::suite;
use crate::basics::{Fault, StaffOnly, text};
use crate::cases::{CaseRunner, RunTarget, function_caller};
use crate::model::{Basis, CaseRubric, GroupRubric, PartResult};
use crate::settings::{Case, Group};
use crate::toolchain::first_error;

/// How much of an input or a golden reports can show.
const EXCERPT: usize = 2000;

/// Starting a server and confirming it cost about three cold runs, so fewer cases run cold.
const WORTH_WARMING: usize = 8;
/// With heavy imports, those are most of a cold run.
const WORTH_PRELOADING: usize = 3;

impl PartKind for Group {
    fn basis(&self) -> Basis {
        Basis::Cases(GroupRubric {
            scoring: self.scoring,
            visible: self.visible,
            line_pattern: self.line_shape().map(|shape| shape.regex().as_str().to_owned()),
            cases: self.cases.iter().map(|case| case_rubric(self, case)).collect(),
        })
    }

    fn obstacle(&self, input: &PartInput) -> Result<Option<PartResult>, Fault> {
        // A compiled file with only functions need not build alone. A syntax error stops any use.
        let needs_own_build = if self.has_inputs() {
            self.function_call.is_none() || !input.language().build_uses("{out}")
        } else {
            input.program.sources.has_own_commands()
        };
        let is_broken = needs_own_build && input.target.program.build()?.is_some();
        Ok(is_broken.then_some(PartResult::DidNotBuild))
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        if self.suite.is_some() {
            return suite::run(self, input);
        }
        if self.command.is_some() {
            // It has limits of its own, so the time-outs of other cases say nothing of it.
            let mut runner = CaseRunner::new(input.judge);
            let runs = runner.run_group(RunTarget::plain(input.program), self, &[])?;
            input.runner.varies_on = input.runner.varies_on.take().or(runner.varies_on);
            if !runs[0].accepted() {
                blame_for_command(self, input)?;
            }
            return Ok(PartResult::Ran(runs));
        }
        if self.function_call.is_none() {
            let target = warmed(input.target, input.target_cases, input);
            return input.runner.run_group(target, self, input.samples).map(PartResult::Ran);
        }
        let Some(caller) = function_caller(input.program, self) else {
            let language = input.language().name();
            let why = format!("this group calls a function and cannot do so in {language}");
            return Ok(PartResult::CannotRun { why });
        };
        if let Some(complaint) = caller.build()? {
            input.remarks.compiler_output.get_or_insert(complaint.to_owned());
            return Ok(PartResult::DidNotBuild);
        }
        let target = warmed(RunTarget::driven(&caller), self.cases.len(), input);
        input.runner.run_group(target, self, &[]).map(PartResult::Ran)
    }
}

/// A command's failure is the student's, unless it fails on the reference too.
fn blame_for_command(group: &Group, input: &PartInput) -> Result<(), Fault> {
    let staff = &input.judge.services.staff;
    let Some(named) = group.reference.as_ref().filter(|named| staff.sources(named).is_ok()) else {
        return Ok(());
    };
    let reference = staff.get(named)?;
    let complaint = if reference.sources.has_own_commands() { reference.build()? } else { None };
    if let Some(complaint) = complaint {
        return Err(Fault::ReferenceFails(StaffOnly::new(first_error(complaint))));
    }
    let outcome = RunTarget::plain(reference).run(input.judge.settings, group, &group.cases[0])?;
    if outcome.succeeded() {
        return Ok(());
    }
    let said =
        first_error(&format!("{}{}", outcome.stderr, String::from_utf8_lossy(&outcome.stdout)));
    Err(Fault::ReferenceFails(StaffOnly::new(format!("on {}, {said}", group.cases[0].name))))
}

fn warmed<'p, 'a>(target: RunTarget<'p, 'a>, cases: usize, input: &PartInput) -> RunTarget<'p, 'a> {
    let is_heavy = || cases >= WORTH_PRELOADING && !target.program.preloads().of_program.is_empty();
    let is_warm = input.may_run_warm
        && target.program.can_run_warm()
        && (cases >= WORTH_WARMING || is_heavy());
    RunTarget { is_warm, ..target }
}

fn case_rubric(group: &Group, case: &Case) -> CaseRubric {
    let quoted =
        |words: &[String]| shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    let mut input = case.input.excerpt(EXCERPT);
    if let Some(command) = &group.command {
        input = format!("(the command: {})\n", quoted(command));
    } else if !case.args.is_empty() {
        input = format!("(arguments: {})\n{input}", text::shorten(&quoted(&case.args), 200));
    }
    CaseRubric {
        name: case.name.clone(),
        input: StaffOnly::new(input),
        golden: StaffOnly::new(text::excerpt(&case.golden, EXCERPT)),
        waiver: case.waiver.clone(),
        weight: case.weight.clone(),
        alias: case.alias.clone(),
    }
}
