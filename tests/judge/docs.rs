//! The manual: its links lead somewhere, and its walk-throughs work as written.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;

use crate::lab::{JUDGE, Lab, PROJECT, Ran, best_level, has, has_program, python_with};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(format!("{PROJECT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain(["README.md", "CHANGELOG.md"].map(|name| Path::new(PROJECT).join(name))).collect()
}

/// As GitHub makes them of the headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_linked() {
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]+))?\)").unwrap();
    let mut broken = Vec::new();
    for page in pages() {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_anchor = |anchor: regex::Match| {
                let text = fs::read_to_string(&target).unwrap();
                anchors(&text).iter().any(|one| one == anchor.as_str())
            };
            if !target.exists() || !found.get(2).is_none_or(has_anchor) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");

    let readme = fs::read_to_string(format!("{PROJECT}/README.md")).unwrap();
    for page in pages().iter().filter(|page| page.parent().unwrap().ends_with("docs")) {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(readme.contains(&format!("(docs/{name}")), "the README does not list {name}");
    }
}

/// Runs the page's blocks of shell commands in an empty folder.
fn follow(page: &str) -> Ran {
    let page = fs::read_to_string(format!("{PROJECT}/docs/{page}")).unwrap();
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let judge = format!("judge() {{ '{JUDGE}' --isolation {} \"$@\"; }}\n", best_level());
    let lab = Lab::empty();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &(judge + &blocks.collect::<String>())]).current_dir(&lab.0);
    // CI's own Python has pytest.
    let tools = std::env::var("TOOLS").map(|tools| format!("{tools}/python/bin:"));
    shell.env("PATH", tools.unwrap_or_default() + &std::env::var("PATH").unwrap());
    Ran::of(shell.env_remove("GITHUB_ACTIONS")).exits(0)
}

#[test]
fn the_page_on_drafts_shows_what_is_printed() {
    let ran = follow("drafts.md");
    let page = fs::read_to_string(format!("{PROJECT}/docs/drafts.md")).unwrap();
    ran.says(page.split("```text\n").nth(1).unwrap().split("```").next().unwrap());
}

#[test]
fn the_driver_in_the_manual_grades_a_function() {
    let page = fs::read_to_string(format!("{PROJECT}/docs/functions.md")).unwrap();
    let driver = page.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let lab = Lab::sum("function = 'total'\ndrivers = { python3 = 'driver.py' }");
    lab.write("driver.py", driver)
        .write("sum.py", "def total(numbers):\n    return sum(numbers)\n");
    lab.judge("test sum.py").exits(0);
}

#[test]
fn the_tutorial_works_as_it_is_written() {
    follow("tutorial.md").says("forgive.prompts = true").says("sample-bo: 0 / 100 → 100 / 100");
}

#[test]
fn each_kind_of_assignment_has_an_example_that_grades() {
    if has("c") && has("sql") && has_program("make") && python_with("pytest").is_some() {
        assert_eq!(follow("assignments.md").stdout.matches("Reports are in").count(), 7);
    }
}

#[test]
fn the_architecture_has_every_step_of_verbose_and_names_only_files_that_exist() {
    let page = fs::read_to_string(format!("{PROJECT}/docs/architecture.md")).unwrap();
    let named = |pattern: &str, text: &str| -> BTreeSet<String> {
        Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
    };
    let files = walkdir::WalkDir::new(format!("{PROJECT}/src")).into_iter().flatten();
    let source: String = files.flat_map(|file| fs::read_to_string(file.path())).collect();
    let steps = named(r#"info!\(target: "([a-z]+)""#, &source);
    assert!(steps.contains("driver"), "the source was not understood");
    assert_eq!(named(r"\[([a-z]+)\][ \n]", &page), steps, "in the picture");
    assert_eq!(named(r"(?m)^\| `([a-z]+)` \|", &page), steps, "in the table");
    for file in named(r"[ `]([a-z_/0-9]+/[a-z_0-9]+\.rs)", &page) {
        let exists = |within: &str| Path::new(PROJECT).join(within).join(&file).exists();
        assert!(exists("src") || exists(""), "{file}");
    }
}
