//! Packages that a program imports and that this machine lacks.

use indexmap::IndexSet;

use super::context::BuildContext;
use super::health;
use super::sources::Sources;
use crate::basics::Fault;
use crate::files::stem_and_extension;
use crate::settings::items;
use crate::syntax;

/// How many of the names that errors give are looked into.
const MOST_NAMES: usize = 8;

/// The well-known ones, by their names as sources spell them.
pub fn lacking(context: &BuildContext, sources: &Sources) -> Result<Vec<String>, Fault> {
    let language = &sources.language;
    if !uses_this_machines(context, sources) {
        return Ok(Vec::new());
    }
    let texts = code_of(sources);
    let mut lacking = Vec::new();
    for package in items(&language.packages) {
        // A folder of headers is listed by one header in it.
        let name = package.split_once('/').map_or(&**package, |(folder, _)| folder);
        // The search comes first because it is far quicker than a parse.
        let is_imported =
            texts.iter().any(|text| text.contains(name) && syntax::imports(language, text, name));
        if is_imported && !is_own(sources, name) && !is_installed(context, sources, package)? {
            lacking.push(name.to_owned());
        }
    }
    Ok(lacking)
}

/// Any other that the program's errors name as missing.
pub fn named_in(
    context: &BuildContext,
    sources: &Sources,
    errors: &[&str],
) -> Result<Option<String>, Fault> {
    let language = &sources.language;
    let mut tools = sources.settings().into_iter().flat_map(|project| &project.tools);
    let is_fetched = tools.any(|tool| tool.store.is_some());
    let Some(pattern) = &language.missing_package else { return Ok(None) };
    if is_fetched || !uses_this_machines(context, sources) {
        return Ok(None);
    }
    let found = errors.iter().flat_map(|said| pattern.regex().captures_iter(said));
    let names: IndexSet<&str> = found.filter_map(|it| Some(it.name("name")?.as_str())).collect();
    for name in names.into_iter().take(MOST_NAMES) {
        let is_slip =
            |known: &String| strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase()) <= 1;
        let imports_it = |text: &String| {
            syntax::imports(language, text, name)
                && !syntax::windows_only_imports(language, text).iter().any(|it| it == name)
        };
        let is_package = !items(&language.not_packages).iter().any(is_slip)
            && !is_own(sources, name.split('/').next().unwrap_or(name))
            && code_of(sources).iter().any(imports_it);
        if is_package
            && (language.package_probe.is_none() || !is_installed(context, sources, name)?)
        {
            return Ok(Some(name.to_owned()));
        }
    }
    Ok(None)
}

/// A project's own dependencies are not this machine's packages.
fn uses_this_machines(context: &BuildContext, sources: &Sources) -> bool {
    let toolchain = &context.toolchain;
    toolchain.store.is_none() && !toolchain.run.is_empty() && sources.language.built_in.is_none()
}

fn code_of(sources: &Sources) -> Vec<String> {
    let code = sources.files.iter().filter(|file| sources.language.reads(file.extension()));
    code.map(|file| file.text()).collect()
}

/// Whether the program brings a file or a folder of that name.
fn is_own(sources: &Sources, name: &str) -> bool {
    let paths = sources.files.iter().chain(sources.provided()).map(|file| &file.path);
    let paths = paths.chain(sources.support.iter().map(|file| &file.path));
    paths.flat_map(|path| path.split('/')).any(|part| {
        let (stem, extension) = stem_and_extension(part);
        part == name || stem == name && sources.language.reads(extension)
    })
}

/// Asks the toolchain, in the sandbox and with none of the student's files in reach.
pub fn is_installed(
    context: &BuildContext,
    sources: &Sources,
    package: &str,
) -> Result<bool, Fault> {
    let (toolchain, language) = (&context.toolchain, &sources.language);
    let Some(probe) = &language.package_probe else { return Ok(true) };
    let name = ("package", toolchain.identity().to_string(), &language.id, package);
    context.shared.memo.once(&name, || {
        let source = probe.replace("{package}", package);
        let apart = BuildContext::new(context.shared, toolchain.clone());
        if health::try_source(apart, language, &source)?.is_none() {
            return Ok(true);
        }
        health::check(context.shared, toolchain, language).map(|()| false)
    })
}
