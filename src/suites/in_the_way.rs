//! The student's files that could take the place of the staff's tests, or of their framework.

use std::path::Path;

use globset::{Glob, GlobBuilder, GlobSet};
use regex::regex;

use crate::files::{File, base_name};
use crate::settings::Framework;
use crate::toolchain::Sources;

/// What tools read by themselves, beyond what the table of frameworks always leaves out.
const SETTINGS: &[&str] = &[
    "{tox.ini,setup.cfg,pyproject.toml}",
    "**/{pytest.ini,pytest.toml,.mocharc.*,.rspec,.proverc,.npmrc,.Rprofile,phpunit.xml*}",
    "**/{vitest,vite,karma,ava,babel}.{config,conf,workspace}.*",
    "**/{sitecustomize,usercustomize,doctest,runpy}{.py,/**}",
];

/// Where tools look for tests. A student's are left out only if the staff have some there, since a
/// command may be meant to run the student's own.
const TESTS: &[&str] = &[
    "**/{test_*,*_test}.py",
    "{test,tests}/**/*.{py,rs,js,cjs,mjs,ts,rb,bats}",
    "**/*.{test,spec}.{js,cjs,mjs,jsx,ts,tsx}",
    "**/*_test.go",
    "**/src/test/**",
    "{spec,t}/**",
];

/// Their paths. A folder's ends in a slash. Without a `framework`, a command runs the tests.
pub fn in_the_way(sources: &Sources, framework: Option<Framework>, tests: &[File]) -> Vec<String> {
    let of_staff = Vec::from_iter(tests.iter().chain(sources.provided()));
    let [always, unless_required, unless_used] = match framework.map(Framework::needs) {
        Some(needs) => [&needs.left_out, &needs.left_out_unless_required, &Vec::new()]
            .map(|patterns| patterns.iter().map(|pattern| glob(pattern)).collect()),
        None if of_staff.iter().all(|file| sources.is_build_file(&file.path)) => Default::default(),
        None => [Vec::new(), settings_of_any_tool(), places_of_tests(&of_staff)],
    }
    .map(|globs: Vec<Glob>| GlobSet::new(globs).expect("the table is valid"));
    let required = sources.settings().map_or(&[][..], |project| &project.required);
    let is_in_the_way = |path: &String| {
        always.is_match(path)
            || framework.is_some() && sources.settings().is_some_and(|it| it.is_own_test(path))
            || unless_used.is_match(path) && sources.work().all(|file| file.path != *path)
            || !required.contains(path) && (unless_required.is_match(path) || shadows(path, tests))
    };
    let paths = sources.files.iter().map(|file| file.path.clone());
    let mut found = Vec::from_iter(paths.filter(is_in_the_way));
    if framework.is_none() {
        found.extend(named_like_targets(sources, &of_staff));
    }
    found
}

fn settings_of_any_tool() -> Vec<Glob> {
    let known = Framework::ALL.iter().flat_map(|framework| &framework.needs().left_out);
    let settings = known.map(String::as_str).filter(|it| !TESTS.contains(it));
    settings.chain(SETTINGS.iter().copied()).map(glob).collect()
}

fn places_of_tests(of_staff: &[&File]) -> Vec<Glob> {
    TESTS.iter().map(|it| glob(it)).filter(|glob| matches_any(glob, of_staff)).collect()
}

/// `make` does nothing for a target if a file or a folder has its name.
fn named_like_targets(sources: &Sources, of_staff: &[&File]) -> Vec<String> {
    let Some(tree) = &sources.project else { return Vec::new() };
    let needed = || tree.work.iter().chain(of_staff.iter().map(|file| &file.path));
    let own = || sources.files.iter().map(|file| &file.path).chain(&tree.empty_folders);
    let mut found = Vec::new();
    for target in make_targets(of_staff) {
        let lies_there = |path: &String| Path::new(path).starts_with(&target);
        if own().any(lies_there) && !needed().any(lies_there) {
            found.extend([format!("{target}/"), target]);
        }
    }
    found
}

fn glob(pattern: &str) -> Glob {
    GlobBuilder::new(pattern).literal_separator(true).build().expect("the table is valid")
}

fn matches_any(glob: &Glob, files: &[&File]) -> bool {
    let matcher = glob.compile_matcher();
    files.iter().any(|file| matcher.is_match(&file.path))
}

/// Python imports only one of a file `helpers.py` and a folder `helpers`.
fn shadows(path: &str, of_staff: &[File]) -> bool {
    let is_within = |path: &str, module: &str| {
        let rest = module.strip_suffix(".py").and_then(|name| path.strip_prefix(name));
        rest.is_some_and(|rest| rest.starts_with('/') && rest.ends_with(".py"))
    };
    of_staff.iter().any(|file| is_within(path, &file.path) || is_within(&file.path, path))
}

/// What the staff's makefiles have a recipe for.
fn make_targets(of_staff: &[&File]) -> Vec<String> {
    let is_a_makefile = |file: &&&File| base_name(&file.path).to_lowercase().ends_with("makefile");
    let rule = regex!(r"(?m)^([\w./ -]+)::?(?:[^=\n].*)?\n(?:(?:#.*)?\n)*\t");
    let mut targets = Vec::new();
    for file in of_staff.iter().filter(is_a_makefile) {
        let folder = &file.path[..file.path.len() - base_name(&file.path).len()];
        for found in rule.captures_iter(&file.text()) {
            targets.extend(found[1].split_whitespace().map(|name| format!("{folder}{name}")));
        }
    }
    targets
}

#[test]
fn a_target_is_a_name_with_a_recipe() {
    let text =
        "CC := gcc\nall: test\ntest check: runner\n# Runs them.\n\t./runner\nrunner:\n\tcc x.c\n";
    let makefile = File::new("lab/Makefile", text.as_bytes());
    assert_eq!(make_targets(&[&makefile]), ["lab/test", "lab/check", "lab/runner"]);
}
