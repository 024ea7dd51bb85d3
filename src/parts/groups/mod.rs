//! The parts that are groups of cases. A new kind is a file here, and a line in `run`.

mod cases;
mod command;
mod early_exit;
mod function;
mod suite;
mod suite_doubts;

pub(super) use self::command::call_of as call_of_command;
use super::kind::{PartInput, PartKind};
use crate::basics::{Fault, StaffOnly, text};
use crate::model::{Basis, CaseRubric, GroupRubric, PartResult};
use crate::settings::{Case, Group, GroupKind};

/// How much of an input or a golden reports can show.
const EXCERPT: usize = 2000;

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
        Ok(input.target.program.build_for(self)?.failed().then_some(PartResult::DidNotBuild))
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        match &self.kind {
            GroupKind::Cases => cases::run(self, input),
            GroupKind::Function(_) => function::run(self, input),
            GroupKind::Command(_) => command::run(self, input),
            GroupKind::Suite(suite) => suite::run(self, suite, input),
        }
    }
}

fn case_rubric(group: &Group, case: &Case) -> CaseRubric {
    let mut input = case.input.excerpt(EXCERPT);
    if let GroupKind::Command(command) = &group.kind {
        input = format!("(the command: {})\n", text::command(command));
    } else if !case.args.is_empty() {
        input = format!("(arguments: {})\n{input}", text::shorten(&text::command(&case.args), 200));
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
