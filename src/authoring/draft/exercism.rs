//! Drafts an assignment from an exercise of Exercism's, whose `.meta/config.json` names its files.

use std::path::Path;

use serde::Deserialize;

use super::code::Source;
use super::frame::Draft;
use super::items::Item;
use super::material::Material;
use super::stated::{self, Stated, StatedSuite};
use super::tooling::{self, Tooling};
use super::unit_tests::is_in_test_folder;
use crate::basics::{Diagnostic, text};
use crate::files::{File, base_name, folder_of, is_header, stem_and_extension, tree_in};
use crate::intake::names;
use crate::settings::Languages;

const FOLDER: &str = ".meta";
/// Without this, the tests in C++ have only their first.
const ALL_TESTS: &str = "EXERCISM_RUN_ALL_TESTS";

#[derive(Deserialize)]
struct Config {
    files: Named,
}

#[derive(Deserialize)]
struct Named {
    /// What students hand in, and start with.
    solution: Vec<String>,
    test: Vec<String>,
    #[serde(default, alias = "exemplar")]
    example: Vec<String>,
}

/// None if `source` is no such exercise.
pub fn draft(
    source: &Path,
    material: &Material,
    languages: &Languages,
) -> Result<Option<Draft>, Diagnostic> {
    let meta = tree_in(&source.join(&material.prefix).join(FOLDER))?;
    let config = meta.iter().find(|file| file.path == "config.json");
    let config = config.and_then(|file| serde_json::from_str::<Config>(&file.text()).ok());
    let Some(Config { files: named }) = config else { return Ok(None) };
    let meta = Vec::from_iter(meta.iter().map(|file| file.at(format!("{FOLDER}/{}", file.path))));

    let items = Vec::from_iter(material.files.iter().map(Item::plain));
    let all = Vec::from_iter(items.iter().map(|item| Source::new(item, languages)));
    let is_a_test = |one: &&Source| named.test.iter().any(|path| path == one.path());
    let tests = Vec::from_iter(all.iter().filter(is_a_test));
    let framework = stated::framework_of_all(&tests).ok_or_else(|| {
        let error = format!(
            "the tests in {} are for no framework that judge knows",
            text::list(&named.test)
        );
        Diagnostic::new(error)
            .help("`judge doctor` lists those; any other can be a suite with a `command`")
    })?;

    let mut problem = work_of(&named, &material.files, &meta)?;
    let mut tooling = Tooling::of(&material.files);
    if tests.iter().any(|test| test.read.outline().identifiers.contains(ALL_TESTS)) {
        tooling.add_flag("cpp", &format!("-D{ALL_TESTS}"));
    }
    let mut draft = Draft::titled(&material.name);
    let options = vec!["run_disabled = true"];
    let mut suite = StatedSuite { framework, tests: Vec::new(), helpers: Vec::new(), options };
    problem.provided.clone_from(&tooling.provided);
    for source in &all {
        let file = &source.item.file;
        if problem.required.contains(&file.path) || tooling.read.contains(&file.path) {
            continue;
        } else if is_a_test(&source) {
            suite.tests.push(file.clone());
        } else if tooling::is_build_file(&file.path) || names::is_document(&file.path) {
            draft.unused.push(file.path.clone());
        } else if is_in_test_folder(&file.path) || source.read.is_sideline() {
            suite.helpers.push(file.clone());
        } else {
            problem.provided.push(file.clone());
        }
    }

    draft.add_stated(&stated::problem_name(&material.name), &problem)?;
    draft.await_solution_of(&problem);
    draft.part("groups", "tests");
    draft.set("visible", true, "students have these tests");
    draft.set_suite(&suite)?;
    draft.say("", "visible, and with those that are disabled".to_owned());
    draft.add_tooling(&tooling);
    Ok(Some(draft))
}

/// The stubs, and the example at their paths.
fn work_of(named: &Named, files: &[File], meta: &[File]) -> Result<Stated, Diagnostic> {
    let find = |path: &String| {
        files.iter().chain(meta).find(|file| file.path == *path).cloned().ok_or_else(|| {
            Diagnostic::new(format!("{FOLDER}/config.json names {path}, which is not there"))
        })
    };
    let mut required = named.solution.clone();
    required.retain(|path| !tooling::is_build_file(path));
    let starter: Vec<File> = required.iter().map(find).collect::<Result<_, _>>()?;
    let mut solution: Vec<File> = Vec::new();
    let mut examples =
        Vec::from_iter(named.example.iter().filter(|it| !tooling::is_build_file(it)));
    let is_namesake = |stub: &str, example: &str| base_name(stub) == base_name(example);
    examples.sort_by_key(|example| !required.iter().any(|stub| is_namesake(stub, example)));
    for &example in &examples {
        let free = || required.iter().filter(|stub| solution.iter().all(|it| it.path != **stub));
        let stub = free().find(|stub| is_namesake(stub, example));
        let stub = stub.or_else(|| free().find(|stub| is_of_one_kind(stub, example)));
        // The example may have more files than students are asked for.
        let beside = folder_of(required.first().map_or("", String::as_str)).to_owned();
        solution.push(find(example)?.at(stub.cloned().unwrap_or(beside + base_name(example))));
    }
    for stub in starter.iter().filter(|_| !examples.is_empty()) {
        if solution.iter().all(|file| file.path != stub.path) {
            solution.push(stub.clone());
        }
    }
    let solution_places = examples.into_iter().cloned().collect();
    Ok(Stated { required, solution, solution_places, starter, provided: Vec::new() })
}

fn is_of_one_kind(one: &str, other: &str) -> bool {
    stem_and_extension(one).1 == stem_and_extension(other).1 || is_header(one) && is_header(other)
}
