//! The group that calls one of the submission's functions, through a driver or with JSON.

use crate::basics::Fault;
use crate::cases::{RunTarget, function_caller};
use crate::model::PartResult;
use crate::parts::kind::PartInput;
use crate::settings::Group;
use crate::toolchain::Build;

pub fn run(group: &Group, input: &mut PartInput) -> Result<PartResult, Fault> {
    let Some(caller) = function_caller(input.program, group) else {
        let language = input.language().name();
        let why = format!("this group calls a function and cannot do so in {language}");
        return Ok(PartResult::CannotRun { why });
    };
    if let Build::Failed(complaint) = caller.build()? {
        input.remarks.compiler_output.get_or_insert(complaint.to_owned());
        return Ok(PartResult::DidNotBuild);
    }
    let target = input.runner.warm_if_worth_it(RunTarget::driven(&caller), group.cases.len());
    input.runner.run_group(target, group, &[]).map(PartResult::Ran)
}
