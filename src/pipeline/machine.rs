//! Failures that come from what this machine has installed: a package that it lacks, or another
//! version of a tool than the work was written for.

use crate::basics::{Fault, text};
use crate::model::{CaseRun, Concern, Flag, ProblemRecord, Risk};
use crate::settings::{Difference, Pattern, Version, items};
use crate::syntax;
use crate::toolchain::{Program, Sources, Toolchains};

/// Work that is known to fail for want of a package is ungraded, and any doubt holds its score.
pub fn allow_for(
    record: &mut ProblemRecord,
    program: &Program,
    toolchains: &Toolchains,
) -> Result<(), Fault> {
    if record.compiler_output.is_empty() && !record.runs().any(CaseRun::lost_points) {
        return Ok(());
    }
    let mut errors = vec![record.compiler_output.as_str()];
    for failure in record.runs().filter_map(CaseRun::failure_for_staff) {
        errors.extend([&failure.message, &failure.stderr, &failure.output].map(String::as_str));
        errors.extend(failure.cause.is_of_student_tests().then_some(&*failure.staff_note));
        errors.extend(failure.excerpts.iter().map(|excerpt| excerpt.text.as_str()));
    }
    let troubles = program.cell_troubles();
    errors.extend(troubles.iter().map(|trouble| trouble.trace.as_str()));
    errors.retain(|said| !said.is_empty());
    let doubts =
        [lacking_package(program, &errors)?, other_version(&program.sources, &errors, toolchains)];
    record.flags.extend(doubts.into_iter().flatten().map(|flag| flag.holding(Risk::TooLow)));
    Ok(())
}

/// Work that fails without naming the package may have done without it.
fn lacking_package(program: &Program, errors: &[&str]) -> Result<Option<Flag>, Fault> {
    let lacking = program.lacking_packages()?;
    let named = match lacking.iter().find(|name| errors.iter().any(|said| said.contains(*name))) {
        Some(name) => Some(name.clone()),
        None => program.missing_package_in(errors)?,
    };
    if let Some(package) = named {
        return Err(Fault::MissingPackage { package, language: program.language().id.clone() });
    }
    if lacking.is_empty() {
        return Ok(None);
    }
    let names = text::list(lacking);
    let message = format!("it imports {names}, which this machine lacks; that may be why it fails");
    Ok(Some(Flag::new(Concern::MissingPackage, message)))
}

fn other_version(sources: &Sources, errors: &[&str], toolchains: &Toolchains) -> Option<Flag> {
    let tool = tool_that_differs(sources, errors, toolchains)?;
    let message =
        format!("it may be written for another version, and fail only under this machine's {tool}");
    Some(Flag::new(Concern::OtherVersion, message))
}

/// The name of a build tool or a language whose `differences` the failure shows.
fn tool_that_differs(
    sources: &Sources,
    errors: &[&str],
    toolchains: &Toolchains,
) -> Option<String> {
    let mut tools = sources.settings().into_iter().flat_map(|project| &project.tools);
    if let Some(tool) = tools.find(|tool| tool.differences.iter().any(|it| it.fits(errors, None))) {
        return Some(tool.programs[0].clone());
    }
    let language = &sources.language;
    let differences = Some(items(&language.differences)).filter(|all| !all.is_empty())?;
    let version = Version::within(toolchains.toolchain(language).ok()?.version());
    differences.iter().find(|it| it.fits(errors, version.as_ref()) && is_in_source(it, sources))?;
    let name = language.name();
    Some(version.map_or(name.to_owned(), |version| format!("{name}, version {version}")))
}

fn is_in_source(difference: &Difference, sources: &Sources) -> bool {
    let language = &sources.language;
    let shows_it = |text: &str| Pattern::finds(&difference.source, text);
    let mut texts =
        sources.files.iter().filter(|it| language.reads(it.extension())).map(|it| it.text());
    // The search comes first because it is far quicker than a parse.
    difference.source.is_none()
        || texts.any(|text| shows_it(&text) && shows_it(&syntax::without_remarks(language, &text)))
}
