//! The check that the work builds.

use regex::regex;
use serde::Deserialize;

use super::kind::{PartInput, PartKind};
use crate::basics::{Fault, text};
use crate::files::{base_name, is_header};
use crate::model::{Cause, Part, PartResult};
use crate::settings::{Group, items};
use crate::toolchain::{BuildPlan, Program, first_error};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub struct Builds(bool);

impl PartKind for Builds {
    fn mistake(&self, _part: &Part) -> Option<&'static str> {
        (!self.0).then_some("`builds` can only be true")
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        if input.program.sources.work().all(|file| file.text().trim().is_empty()) {
            return Ok(PartResult::fail("there is no code to build"));
        }
        let Some(complaint) = complaint_on(input.program, input)? else {
            return Ok(PartResult::pass("it builds"));
        };
        if let Some(name) = file_of_a_suite_in(&complaint, input) {
            let advice =
                "`builds` has no suite's files, so the config has to list it under `provided`";
            return Err(Fault::Toolchain(format!("the work needs {name}; {advice}")));
        }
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

/// One that the compiler's first error names, as it does a header that it cannot find.
fn file_of_a_suite_in<'i>(complaint: &str, input: &'i PartInput) -> Option<&'i str> {
    let error = first_error(complaint);
    let files = input.groups.iter().filter_map(Group::suite).flat_map(|suite| &suite.files);
    let mut headers = files.map(|file| base_name(&file.path)).filter(|name| is_header(name));
    let is_absent =
        |name: &str| input.program.sources.files.iter().all(|file| base_name(&file.path) != name);
    headers.find(|name| text::mentions(&error, name) && is_absent(name))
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
    let needs_main = input.groups.iter().any(Group::runs_the_program) && !input.target.has_driver;
    let said_of = |program: &Program| -> Result<Option<String>, Fault> {
        let complaint = program.build()?.complaint().map(str::to_owned);
        Ok(complaint.filter(|said| needs_main || !lacks_only_main(said)))
    };
    let mut by_language = sources.clone();
    if sources.plan.is_by_commands() {
        by_language.plan = BuildPlan::default();
    }
    let toolchains = input.judge.services.toolchains;
    let whole = if sources.plan.is_by_commands() {
        said_of(&toolchains.program(&by_language)?)?
    } else {
        said_of(program)?
    };
    let Some(tree) = by_language.project.as_mut().filter(|_| whole.is_some()) else {
        return Ok(whole);
    };
    // A stray file beside the work is no part of it.
    let is_stray = |path: &String| {
        sources.files.iter().any(|it| it.path == *path) && sources.work().all(|it| it.path != *path)
    };
    tree.linked.retain(|path| !is_stray(path));
    by_language.files.retain(|file| is_header(&file.path) || !is_stray(&file.path));
    said_of(&toolchains.program(&by_language)?)
}

/// Work that is only functions cannot be linked alone.
fn lacks_only_main(complaint: &str) -> bool {
    let error = regex!(r#"undefined reference|", referenced from|error\[|error CS|is undeclared"#);
    let of_main =
        regex!(r#"to .(main|WinMain)\W|"_main"|E0601|CS5001|function main is undeclared"#);
    let mut errors = complaint.split_inclusive('\n').filter(|line| error.is_match(line)).peekable();
    errors.peek().is_some() && errors.all(|line| of_main.is_match(line))
}
