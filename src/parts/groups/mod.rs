//! The parts that are groups of cases. A new kind is a file here, and a line in `run`.

mod cases;
mod command;
mod early_exit;
mod function;
mod meddling;
mod student_tests;
mod suite;
mod suite_doubts;

pub(super) use self::command::call_of as call_of_command;
use super::kind::{PartInput, PartKind};
use crate::basics::{Fault, StaffOnly, text};
use crate::model::{Basis, CaseRubric, GroupRubric, PartResult};
use crate::settings::{Case, Group, GroupKind, TOOL_MARK};

/// How much of an input or a golden reports can show.
const EXCERPT: usize = 2000;

impl PartKind for Group {
    fn basis(&self) -> Basis {
        Basis::Cases(GroupRubric {
            scoring: self.scoring,
            visible: self.visible,
            line_pattern: self.line_shape().map(|shape| shape.regex().as_str().to_owned()),
            mutants_needed: self.student_tests().map(|_| self.needed()),
            cases: self.cases.iter().map(|case| case_rubric(self, case)).collect(),
        })
    }

    fn obstacle(&self, input: &PartInput) -> Result<Option<PartResult>, Fault> {
        Ok(input.target.program.build_for(self)?.failed().then_some(PartResult::DidNotBuild))
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        match &self.kind {
            GroupKind::Cases if self.cases.iter().all(|case| case.own_command().is_none()) => {
                cases::run(self, input)
            }
            GroupKind::Function(_) => function::run(self, input),
            GroupKind::Cases | GroupKind::OwnCommands | GroupKind::Command(_) => {
                command::run(self, input)
            }
            GroupKind::Suite(suite) => suite::run(self, suite, input),
            GroupKind::StudentTests(tests) => student_tests::run(self, tests, input),
        }
    }
}

fn case_rubric(group: &Group, case: &Case) -> CaseRubric {
    let mut input = case.input.excerpt(EXCERPT);
    if let Some(command) = group.command_of(case).filter(|_| group.suite().is_none()) {
        input = format!("(the command: {})\n{input}", shown(&[command, &case.args].concat()));
    } else if !case.args.is_empty() {
        input = format!("(arguments: {})\n{input}", text::shorten(&text::command(&case.args), 200));
    }
    for command in case.commands().iter().flat_map(|commands| commands.setup.iter().rev()) {
        input = format!("(the set-up: {})\n{input}", shown(command));
    }
    let mut mutants = group.student_tests().into_iter().flat_map(|tests| &tests.mutants);
    let mutant = mutants.find(|mutant| student_tests::is_of(case, &mutant.name));
    CaseRubric {
        hint: mutant.and_then(|mutant| mutant.hint.clone()).map(StaffOnly::new),
        name: case.name.clone(),
        input: StaffOnly::new(input),
        golden: StaffOnly::new(text::excerpt(&case.golden, EXCERPT)),
        waiver: case.waiver.clone(),
        weight: case.weight.clone(),
        alias: case.alias.clone(),
    }
}

fn shown(command: &[String]) -> String {
    let mut words = command.to_vec();
    words[0] = command[0].trim_start_matches(TOOL_MARK).to_owned();
    text::shorten(&text::command(&words), EXCERPT)
}
