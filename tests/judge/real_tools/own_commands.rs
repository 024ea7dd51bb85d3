//! Runs each framework as its own manual says, and reads which tests passed from its own report.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use regex::regex;
use roxmltree::{Document, Node};
use serde_json::Value;

use crate::lab::machine::search_path;
use crate::lab::{Lab, Ran, has, has_program, python_with};
use crate::suites::has_junit;

#[derive(Clone, Copy)]
pub enum Tool {
    Pytest,
    Unittest,
    Junit,
    GoogleTest,
    Catch2,
    Cargo,
    Jest,
    Node,
    Go,
}

impl Tool {
    pub fn is_installed(self) -> bool {
        match self {
            Tool::Pytest | Tool::Unittest => python_with("pytest").is_some(),
            Tool::Junit => has_junit(),
            Tool::GoogleTest => crate::lab::need("GoogleTest", has_header("gtest/gtest.h")),
            Tool::Catch2 => crate::lab::need("Catch2", has_catch2_3() || has_header(CATCH2_2)),
            Tool::Cargo => has_program("cargo"),
            Tool::Jest => has_program("jest"),
            Tool::Node => has("javascript"),
            Tool::Go => has("go"),
        }
    }

    /// The tests that pass in this folder, by the ids that the manual gives them.
    pub fn passes(self, lab: &Lab) -> BTreeSet<String> {
        match self {
            Tool::Pytest => pytest(lab),
            Tool::Unittest => unittest(lab),
            Tool::Junit => junit(lab),
            Tool::GoogleTest => googletest(lab),
            Tool::Catch2 => catch2(lab),
            Tool::Cargo => cargo(lab),
            Tool::Jest => jest(lab),
            Tool::Node => node(lab),
            Tool::Go => go(lab),
        }
    }
}

const CATCH2_2: &str = "catch2/catch.hpp";

fn has_header(name: &str) -> bool {
    let probe = format!("echo '#include <{name}>' | g++ -std=c++17 -x c++ -E - >/dev/null");
    shell(&Lab::empty(), &probe).code == Some(0)
}

fn has_catch2_3() -> bool {
    has_header("catch2/catch_version_macros.hpp")
}

fn shell(lab: &Lab, script: &str) -> Ran {
    Ran::of(Command::new("sh").args(["-c", script]).current_dir(&lab.0).env("PATH", search_path()))
}

/// The files whose names end so, for a command line.
fn files(lab: &Lab, endings: &[&str]) -> Vec<String> {
    let paths = lab.tree("").into_iter().map(|(path, _)| path.to_string_lossy().into_owned());
    paths.filter(|path| endings.iter().any(|ending| path.ends_with(ending))).collect()
}

fn python() -> String {
    python_with("pytest").unwrap().split('\'').nth(1).unwrap().to_owned()
}

fn pytest(lab: &Lab) -> BTreeSet<String> {
    let said = shell(lab, &format!("{} -m pytest -rpx", python())).stdout;
    let lines = regex!(r"(?m)^(?:PASSED (.*)|XFAIL (\S*).*)$").captures_iter(&said);
    lines.map(|line| line.get(1).or(line.get(2)).unwrap().as_str().to_owned()).collect()
}

fn unittest(lab: &Lab) -> BTreeSet<String> {
    let mut tests = files(lab, &[".py"]);
    tests.retain(|path| path.rsplit('/').next().unwrap().starts_with("test"));
    let said = shell(lab, &format!("{} -m unittest -bv {}", python(), tests.join(" "))).stderr;
    let line = regex!(r"(?m)^\w+ \(([\w.]+)\)(?:\n[^ ].*)? \.\.\. (?:ok|expected failure)$");
    line.captures_iter(&said).map(|line| line[1].to_owned()).collect()
}

fn passed_cases<'x>(report: &'x Document) -> impl Iterator<Item = Node<'x, 'x>> {
    let is_bad = |node: Node| ["failure", "error", "skipped"].contains(&node.tag_name().name());
    let cases = report.descendants().filter(|node| node.has_tag_name("testcase"));
    cases.filter(move |case| !case.children().any(is_bad))
}

fn junit(lab: &Lab) -> BTreeSet<String> {
    let jars = "junit4 hamcrest junit-jupiter-api junit-jupiter-engine junit-jupiter-params \
                junit-vintage-engine junit-platform-commons junit-platform-engine \
                junit-platform-launcher junit-platform-console junit-platform-reporting \
                opentest4j apiguardian-api univocity-parsers picocli";
    let path: String = jars.split(' ').map(|jar| format!(":/usr/share/java/{jar}.jar")).collect();
    let sources = files(lab, &[".java"]).join(" ");
    let ran = shell(
        lab,
        &format!(
            "javac -encoding UTF-8 -cp .{path} -d out {sources} && java -ea -cp out{path} \
             org.junit.platform.console.ConsoleLauncher --scan-classpath out -n '.*' --reports-dir ."
        ),
    );
    let mut passed = BTreeSet::new();
    for engine in ["jupiter", "vintage"] {
        let name = format!("TEST-junit-{engine}.xml");
        assert!(lab.path(&name).exists(), "{}", ran.all());
        for case in passed_cases(&Document::parse(&lab.read(&name)).unwrap()) {
            let method = regex!(r"^(\w+)\(.*?\)").replace(case.attribute("name").unwrap(), "$1");
            passed.insert(format!("{}.{method}", case.attribute("classname").unwrap()));
        }
    }
    passed
}

/// Builds all sources into `./all`. A library is looked for beside the compiler too.
fn build_native(lab: &Lab, more: &str) {
    let objects: String =
        files(lab, &[".c"]).iter().map(|path| format!("gcc -c {path} && ")).collect();
    let inputs = files(lab, &[".cpp"]).join(" ") + if objects.is_empty() { "" } else { " *.o" };
    shell(lab, &format!("{objects}g++ -std=gnu++20 -I. -o all {inputs} {more}")).exits(0);
}

fn googletest(lab: &Lab) -> BTreeSet<String> {
    build_native(lab, "-lgmock -lgtest_main -lgtest -pthread");
    shell(lab, "./all --gtest_output=xml:out.xml");
    let xml = lab.read("out.xml");
    let report = Document::parse(&xml).unwrap();
    let ran = passed_cases(&report).filter(|case| case.attribute("status") == Some("run"));
    ran.map(|case| ["classname", "name"].map(|key| case.attribute(key).unwrap()).join("."))
        .collect()
}

fn catch2(lab: &Lab) -> BTreeSet<String> {
    build_native(lab, if has_catch2_3() { "-lCatch2Main -lCatch2" } else { "" });
    shell(lab, "./all --order decl --reporter xml --out out.xml");
    let xml = lab.read("out.xml");
    let report = Document::parse(&xml).unwrap();
    let results = report.descendants().filter(|node| node.has_tag_name("OverallResult"));
    let passed = results.filter(|result| result.attribute("success") == Some("true"));
    passed.map(|result| result.parent().unwrap().attribute("name").unwrap().to_owned()).collect()
}

fn cargo(lab: &Lab) -> BTreeSet<String> {
    let said = shell(lab, "cargo test --offline --no-fail-fast --tests --target-dir out 2>&1");
    let (mut passed, mut prefix) = (BTreeSet::new(), String::new());
    for line in said.stdout.lines() {
        if let Some(target) = regex!(r"Running (?:tests/(\w+))?").captures(line) {
            prefix = target.get(1).map_or(String::new(), |name| format!("{}::", name.as_str()));
        } else if let Some(test) = regex!(r"^test (\S+) .*\.\.\. ok$").captures(line) {
            passed.insert(format!("{prefix}{}", &test[1]));
        }
    }
    passed
}

fn jest(lab: &Lab) -> BTreeSet<String> {
    if !lab.path("package.json").exists() {
        lab.write("package.json", "{}");
    }
    shell(lab, "jest --json --outputFile out.json --cacheDirectory cache");
    let report: Value = serde_json::from_str(&lab.read("out.json")).unwrap();
    let (root, mut passed) = (lab.path("").canonicalize().unwrap(), BTreeSet::new());
    for file in report["testResults"].as_array().unwrap() {
        let path = Path::new(file["name"].as_str().unwrap()).strip_prefix(&root).unwrap();
        let tests = file["assertionResults"].as_array().unwrap();
        for test in tests.iter().filter(|test| test["status"] == "passed") {
            let titles = test["ancestorTitles"].as_array().unwrap().iter().chain([&test["title"]]);
            let titles: String = titles.map(|it| format!(" > {}", it.as_str().unwrap())).collect();
            passed.insert(format!("{}{titles}", path.display()));
        }
    }
    passed
}

fn node(lab: &Lab) -> BTreeSet<String> {
    let mut passed = BTreeSet::new();
    for path in files(lab, &[".test.js", ".test.mjs", ".test.cjs"]) {
        let to_file = "--test-reporter=junit --test-reporter-destination=out.xml";
        shell(lab, &format!("node --test {to_file} {path}"));
        for case in passed_cases(&Document::parse(&lab.read("out.xml")).unwrap()) {
            let mut names = Vec::from_iter(case.ancestors().flat_map(|it| it.attribute("name")));
            names.push(&path);
            names.reverse();
            passed.insert(names.join(" > "));
        }
    }
    passed
}

fn go(lab: &Lab) -> BTreeSet<String> {
    let said = shell(lab, "go test -vet=off -json .").stdout;
    let events: Vec<Value> = said.lines().flat_map(serde_json::from_str).collect();
    let tests = |action: &str| -> BTreeSet<String> {
        let events = events.iter().filter(|event| event["Action"] == action);
        events.filter_map(|event| Some(event["Test"].as_str()?.to_owned())).collect()
    };
    let (all, mut passed) = (tests("run"), tests("pass"));
    passed.retain(|test| all.iter().all(|other| !other.starts_with(&format!("{test}/"))));
    passed
}
