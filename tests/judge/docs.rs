//! The manual: its links lead somewhere, its examples are accepted, and its walk-throughs work.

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

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(PROJECT).join(page)).unwrap()
}

/// The page's fenced blocks in one language.
fn blocks(page: impl AsRef<Path>, language: &str) -> Vec<String> {
    let fence = format!("```{language}\n");
    let page = read(page);
    page.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

/// The files that the manual's configs name, which its reader is supposed to have.
const SUPPOSED: &[(&str, &str)] = &[
    ("check.cpp", "int main() {}\n"),
    ("drivers/sum.py", "import judge_harness\n"),
    ("mutants/empty/stack.py", "\n"),
    ("run-tests", "#!/bin/sh\n"),
    ("solution/stack.c", "int depth;\n"),
    ("solution/stack.py", "depth = 0\n"),
    ("spring-cup/trees/.timelimit", "1\n"),
    ("spring-cup/trees/data/secret/1.ans", "1\n"),
    ("spring-cup/trees/data/secret/1.in", "1\n"),
    ("spring-cup/trees/problem.yaml", "name: Trees\n"),
    ("staff/Makefile", "stack:\n"),
    ("tests/test_stack.py", "def test_pop(): pass\n"),
];

/// Gives a block of TOML to `judge`, as the kind of file that its keys show it to be.
///
/// Overrides and marks are applied to Ada, in an assignment with `[late]` and the marked check of
/// marking.md. Anything else is a config. It gets the [`SUPPOSED`] files and nbgrader's example,
/// and what it leaves out: a problem, a reference for its `stack`, or a group that it `requires`.
fn try_toml(block: &str) -> Result<Ran, toml::de::Error> {
    let keys: toml::Table = block.parse()?;
    if keys.contains_key("override") || keys.contains_key("student") {
        let file =
            if keys.contains_key("student") { "marks/sum/ada.toml" } else { "overrides.toml" };
        let check = &blocks("docs/marking.md", "toml")[0];
        let lab = Lab::sum(&format!("{check}{}", blocks("docs/overrides.md", "toml")[0]));
        lab.write("design.csv", "id,points\nada,20\n").write(file, block);
        lab.write("class/ada/sum.py", "print(3)\n".to_owned() + &"# and so on\n".repeat(20));
        return Ok(lab.judge("grade class"));
    }
    let lab = Lab::empty();
    if block.contains("nbgrader") {
        lab.judge("init --example nbgrader").exits(0);
        lab.write("source/hw1/hw1.ipynb", lab.read("source/tides/tides.ipynb"));
    }
    for (path, text) in SUPPOSED {
        lab.write(path, text);
    }
    let mut config = block.to_owned();
    if !keys.contains_key("problems") {
        config += "[problems.sum]\n";
    }
    if block.starts_with("[[problems.stack.") {
        config += "[problems.stack]\nrequired = ['stack.py']\nreference = 'solution'\n";
    }
    if block.contains("requires = [\"sample\"]") {
        config += "[[problems.sort.groups]]\nname = 'sample'\n";
    }
    // This command resolves the config, and runs nothing.
    Ok(lab.write("judge.toml", config).judge("cache"))
}

/// The arguments of each `judge` command in some shell text.
fn commands(text: &str) -> Vec<String> {
    let command = Regex::new(r"(?m)(?:^|[;'] ?)judge ([^;'#\n]+)|cargo run -- ([^#\n]+)");
    let command = command.unwrap();
    let found = command.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    found.map(|arguments| arguments.as_str().trim().to_owned()).collect()
}

/// Whether the parser takes a command line. With no config around, the command then stops.
fn is_accepted(arguments: &str) -> bool {
    // This one needs no config, and would try every toolchain.
    let arguments = if arguments == "doctor" { "doctor --help" } else { arguments };
    let ran = Lab::empty().judge(arguments);
    !ran.stderr.contains("For more information, try")
}

#[test]
fn every_config_and_command_in_the_manual_is_accepted() {
    assert!(!is_accepted("grade class --no-such-option --help") && !is_accepted("grade"));
    assert_eq!(try_toml("[problems.sum]\nno_such_key = 1\n").unwrap().code, Some(2));

    let in_prose = Regex::new(r"`judge ([a-z][^`]*)`").unwrap();
    let mut refused = Vec::new();
    let mut lines = BTreeSet::new();
    for page in pages() {
        for block in blocks(&page, "toml") {
            match try_toml(&block) {
                Ok(ran) if ran.code == Some(0) => {}
                Ok(ran) => refused.push(format!("{block}{}", ran.all())),
                Err(error) => refused.push(format!("{block}{error}")),
            }
        }
        lines.extend(commands(&blocks(&page, "sh").concat()));
        // Prose may leave out what a command requires, or end in an option without its value.
        for found in in_prose.captures_iter(&read(&page)) {
            let value = if found[1].ends_with("--from") { "." } else { "" };
            if !found[1].starts_with("help") {
                lines.insert(format!("{} {value} --help", &found[1]));
            }
        }
    }
    assert!(lines.contains("push --early --yes"), "the manual was not understood");
    refused.extend(lines.into_iter().filter(|line| !is_accepted(line)));
    assert!(refused.is_empty(), "{}", refused.join("\n\n"));
}

/// Runs blocks of shell commands in the lab.
fn follow(lab: &Lab, blocks: &[String]) -> Ran {
    let judge = format!("judge() {{ '{JUDGE}' --isolation {} \"$@\"; }}\n", best_level());
    let mut shell = Command::new("sh");
    shell.args(["-ec", &(judge + &blocks.concat())]).current_dir(&lab.0);
    // CI's own Python has pytest.
    let tools = std::env::var("TOOLS").map(|tools| format!("{tools}/python/bin:"));
    shell.env("PATH", tools.unwrap_or_default() + &std::env::var("PATH").unwrap());
    Ran::of(shell.env_remove("GITHUB_ACTIONS")).exits(0)
}

#[test]
fn the_readme_shows_the_feedback_that_its_assignment_gives() {
    let lab = Lab::empty();
    lab.write("judge.toml", &blocks("README.md", "toml")[0]);
    // The first block has the commands for Cargo.
    follow(&lab, &blocks("README.md", "sh")[1..]);
    assert_eq!(lab.feedback("ada"), blocks("README.md", "text")[0]);
}

#[test]
fn the_page_on_drafts_shows_what_is_printed() {
    let page = "docs/drafts.md";
    follow(&Lab::empty(), &blocks(page, "sh")).says(&blocks(page, "text")[0]);
}

#[test]
fn the_driver_in_the_manual_grades_a_function() {
    let lab = Lab::sum("function = 'total'\ndrivers = { python3 = 'driver.py' }");
    lab.write("driver.py", &blocks("docs/cases.md", "python")[0])
        .write("sum.py", "def total(numbers):\n    return sum(numbers)\n");
    lab.judge("test sum.py").exits(0);
}

#[test]
fn the_tutorial_works_as_it_is_written() {
    follow(&Lab::empty(), &blocks("docs/assignments.md", "sh")[1..])
        .says("forgive.prompts = true")
        .says("sample-bo: 0 / 100 → 100 / 100");
}

#[test]
fn the_smallest_package_is_graded() {
    follow(&Lab::empty(), &blocks("docs/packages.md", "sh")).says("100 / 100");
}

#[test]
fn each_kind_of_assignment_has_an_example_that_grades() {
    if has("c") && has("sql") && has_program("make") && python_with("pytest").is_some() {
        let commands = &blocks("docs/assignments.md", "sh")[0];
        assert!(commands.contains("--example dialogue"));
        follow(&Lab::empty(), &[commands.replace("--example dialogue", "")]).says("Reports are in");
        for kind in ["dialogue", "pytest", "c-project", "notebook", "sql"] {
            follow(&Lab::empty(), &[commands.replace("dialogue", kind)]).says("Reports are in");
        }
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
