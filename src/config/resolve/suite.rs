//! A group's `suite` and `weights`.

use globset::GlobBuilder;
use regex::Regex;

use super::notebook_suite;
use super::resolver::{Checked, Resolver};
use crate::config::raw;
use crate::files::{File, is_header, tree_in};
use crate::settings::{Framework, Languages, Pick, StaffProgram, Suite, Text, Weight};
use crate::{suites, syntax};

pub fn resolve(
    resolver: &mut Resolver,
    group: &raw::Group,
    reference: Option<&StaffProgram>,
) -> Checked<Option<Suite>> {
    let Some(spanned) = &group.suite else {
        if let Some(stray) = group.only.first() {
            return Err(resolver
                .document
                .error(stray.span(), "`only` picks the tests of a `suite`"));
        }
        let stray = group.weights.keys().next();
        let advice = "only the tests of a `suite` have weights";
        return stray.map_or(Ok(None), |key| Err(resolver.document.error(key.span(), advice)));
    };
    let written = spanned.get_ref();
    let require = |holds, message| resolver.require(holds, spanned.span(), message);
    let has_command = written.command.is_some();
    require(
        written.framework.is_some() != has_command,
        "a suite takes either `framework` or `command`",
    )?;
    require(
        has_command || written.report.is_none() && written.run_one.is_none(),
        "only a suite with a `command` has a `report` or a `run_one`",
    )?;
    require(has_command || !written.files.is_empty(), "name the tests, as in files = [\"tests\"]")?;
    require(group.command.is_none(), "a group takes `suite` or `command`, not both")?;
    require(
        !written.own_points || group.points.is_none(),
        "a group takes `points` or `own_points`, not both",
    )?;
    let mut files = Vec::new();
    for named in &written.files {
        files.extend(files_named(resolver, named)?);
    }
    if let Some(framework) = written.framework.filter(|it| it.is_of_notebooks()) {
        files = notebook_suite::staff_files(resolver, framework, files, reference)
            .map_err(|why| resolver.document.error(spanned.span(), why))?;
    }
    files.sort();
    files.dedup();
    if written.framework == Some(Framework::Doctest) {
        files = suites::without_code(&files)
            .map_err(|why| resolver.document.error(spanned.span(), why))?;
    }
    if written.run_disabled {
        files.iter_mut().for_each(|file| enable_tests(file, &resolver.languages));
    }
    let command = written.command.as_ref().map(|command| resolver.command(command));
    let run_one = written.run_one.as_ref().map(|command| resolver.command(command));
    Ok(Some(Suite {
        framework: written.framework,
        command: command.transpose()?.unwrap_or_default(),
        run_one: run_one.transpose()?.unwrap_or_default(),
        report: written.report.as_ref().map(|path| resolver.inner_path(path)).transpose()?,
        files,
        tests: Vec::new(),
        stated_visible: group.visible,
        weights: weights(resolver, group)?,
        only: group.only.iter().map(|pattern| pick(resolver, pattern)).collect::<Checked<_>>()?,
        own_points: written.own_points,
        is_a_students: false,
        named_at: resolver.document.error(spanned.span(), ""),
    }))
}

fn enable_tests(file: &mut File, languages: &Languages) {
    let language = match file.extension() {
        _ if is_header(&file.path) => languages.get("cpp"),
        "jsx" => languages.get("javascript"),
        "tsx" | "mts" | "cts" => languages.get("typescript"),
        "ipynb" => None,
        extension => languages.of(extension, &file.bytes),
    };
    if let Some(text) = language.and_then(|it| syntax::with_tests_enabled(it, &file.text())) {
        file.bytes = text.into_bytes().into();
    }
}

/// A file, the files of a folder, or those that a glob matches.
fn files_named(resolver: &mut Resolver, named: &Text) -> Checked<Vec<File>> {
    let written = named.get_ref().replace('\\', "/");
    let written = written.trim_start_matches("./").trim_end_matches('/');
    let is_inner = written.split('/').all(|name| !matches!(name, "" | "." | ".."));
    let advice =
        "a test keeps its path under the student's root, so it has to lie in the config's folder";
    resolver.require(is_inner, named.span(), advice)?;
    let plain = written.split('/').take_while(|name| !name.contains('*'));
    let start = plain.collect::<Vec<_>>().join("/");
    let path = resolver.root.join(if start.is_empty() { "." } else { &start });
    let mut files = tree_in(&path)?;
    for File { path: name, .. } in files.iter_mut().filter(|_| !start.is_empty()) {
        *name = if path.is_dir() { format!("{start}/{name}") } else { start.clone() };
    }
    if start != written {
        let glob = GlobBuilder::new(written).literal_separator(true).build();
        let glob =
            glob.map_err(|error| resolver.document.error(named.span(), error.to_string()))?;
        let matcher = glob.compile_matcher();
        files.retain(|file| matcher.is_match(&file.path));
    }
    resolver.require(!files.is_empty(), named.span(), "there is no such file")?;
    files.iter().for_each(|file| drop(resolver.path(&file.path)));
    Ok(files)
}

fn weights(resolver: &Resolver, group: &raw::Group) -> Checked<Vec<Weight>> {
    let mut weights = Vec::new();
    for (pattern, weight) in &group.weights {
        let advice = "a weight cannot be negative";
        resolver.require(!weight.get_ref().is_negative(), weight.span(), advice)?;
        let pieces: Vec<String> = pattern.get_ref().split('*').map(regex::escape).collect();
        let named_at = resolver.document.error(pattern.span(), "");
        weights.push(Weight {
            pattern: Regex::new(&format!("^{}$", pieces.join(".*")))
                .map_err(|error| named_at.saying(error.to_string()))?,
            weight: weight.get_ref().clone(),
            named_at,
        });
    }
    Ok(weights)
}

/// It picks a test by its id, or by that of the file, class or test that it is a part of.
fn pick(resolver: &Resolver, pattern: &Text) -> Checked<Pick> {
    let pieces: Vec<String> = pattern.get_ref().split('*').map(regex::escape).collect();
    let named_at = resolver.document.error(pattern.span(), "");
    let pattern = Regex::new(&format!(r"^{}($|::|[.\[/]| > )", pieces.join(".*")));
    Ok(Pick { pattern: pattern.map_err(|error| named_at.saying(error.to_string()))?, named_at })
}
