//! The check that the work builds.

use regex::regex;
use serde::Deserialize;

use super::kind::{PartInput, PartKind};
use crate::basics::Fault;
use crate::model::{Cause, Part, PartResult};
use crate::settings::{Group, items};
use crate::toolchain::{BuildPlan, Program, Sources, first_error};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub struct Builds(bool);

impl PartKind for Builds {
    fn mistake(&self, _part: &Part) -> Option<&'static str> {
        (!self.0).then_some("`builds` can only be true")
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        let Some(complaint) = complaint_on(input.program, input)? else {
            return Ok(PartResult::pass("it builds"));
        };
        let mut references = input.groups.iter().flat_map(|group| &group.reference);
        let reference = references.find(|named| named.project_of.is_some());
        input.judge.services.staff.try_reference(reference, |reference| {
            let complaint = complaint_on(reference, input)?;
            Ok(complaint.map(|said| format!("on the check `builds`, {}", first_error(&said))))
        })?;
        input.blame(Cause::DoesNotBuild);
        let result = PartResult::fail(format!("it does not build: {}", first_error(&complaint)));
        input.remarks.compiler_output.get_or_insert(complaint);
        Ok(result)
    }
}

/// That of the project's `build`, or without one, of the language's.
fn complaint_on(program: &Program, input: &PartInput) -> Result<Option<String>, Fault> {
    let sources = &program.sources;
    if sources.settings().is_some_and(|project| !project.build.is_empty()) {
        return Ok(program.build()?.complaint().map(str::to_owned));
    }
    if items(&sources.language.build).is_empty() {
        let why = format!("{} has no `build` for `builds` to try", sources.language.name());
        return Err(Fault::Toolchain(why));
    }
    let complaint = if sources.plan.is_by_commands() {
        let by_language = Sources { plan: BuildPlan::default(), ..sources.clone() };
        let program = input.judge.services.toolchains.program(&by_language)?;
        program.build()?.complaint().map(str::to_owned)
    } else {
        program.build()?.complaint().map(str::to_owned)
    };
    let needs_main = input.groups.iter().any(Group::runs_the_program) && !input.target.has_driver;
    Ok(complaint.filter(|said| needs_main || !lacks_only_main(said)))
}

/// Work that is only functions cannot be linked alone.
fn lacks_only_main(complaint: &str) -> bool {
    let error = regex!(r#"undefined reference|", referenced from|error\[|error CS|is undeclared"#);
    let of_main =
        regex!(r#"to .(main|WinMain)\W|"_main"|E0601|CS5001|function main is undeclared"#);
    let mut errors = complaint.split_inclusive('\n').filter(|line| error.is_match(line)).peekable();
    errors.peek().is_some() && errors.all(|line| of_main.is_match(line))
}
