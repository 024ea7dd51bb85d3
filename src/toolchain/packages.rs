//! Well-known packages that a program imports and that this machine lacks.

use super::context::BuildContext;
use super::health;
use super::sources::Sources;
use crate::basics::Fault;
use crate::files::stem_and_extension;
use crate::settings::items;
use crate::syntax;

/// Their names, as sources spell them.
pub fn lacking(context: &BuildContext, sources: &Sources) -> Result<Vec<String>, Fault> {
    let language = &sources.language;
    // A project's own dependencies are not this machine's packages.
    let has_store = context.toolchain.store.is_some();
    if has_store || context.toolchain.run.is_empty() || language.built_in.is_some() {
        return Ok(Vec::new());
    }
    let is_code = |path: &str| language.reads(stem_and_extension(path).1);
    let code = sources.files.iter().filter(|file| is_code(&file.path));
    let texts: Vec<String> = code.map(|file| file.text()).collect();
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
fn is_installed(context: &BuildContext, sources: &Sources, package: &str) -> Result<bool, Fault> {
    let (toolchain, language) = (&context.toolchain, &sources.language);
    let Some(probe) = &language.package_probe else { return Ok(true) };
    let name = ("package", toolchain.identity().to_string(), &language.id, package);
    context.shared.memo.once(&name, || {
        let source = probe.replace("{package}", package);
        if health::try_source(context.shared, toolchain, language, &source)?.is_none() {
            return Ok(true);
        }
        health::check(context.shared, toolchain, language).map(|()| false)
    })
}
