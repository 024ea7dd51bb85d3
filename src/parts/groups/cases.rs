//! The group that runs the submission, as a program, on fixtures.

use crate::basics::Fault;
use crate::model::PartResult;
use crate::parts::kind::PartInput;
use crate::settings::Group;

pub fn run(group: &Group, input: &mut PartInput) -> Result<PartResult, Fault> {
    let target = input.runner.warm_if_worth_it(input.target, input.target_cases);
    input.runner.run_group(target, group, input.samples).map(PartResult::Ran)
}
