//! Runs each framework as its own manual says, and reads which tests passed from its own report.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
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
    Vitest,
    Unity,
    Testthat,
    Rackunit,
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
            Tool::Vitest => has_program("vitest"),
            Tool::Unity => {
                has("cpp") && crate::lab::need("Unity's sources", !self.vendored_files().is_empty())
            }
            Tool::Testthat => has("r") && crate::lab::need("testthat", has_testthat()),
            Tool::Rackunit => has("racket"),
        }
    }

    /// The framework's own sources, where they come with the tests. CI puts them among its tools.
    pub fn vendored_files(self) -> Vec<(String, String)> {
        let Tool::Unity = self else { return Vec::new() };
        let tools = std::env::var_os("TOOLS").map(PathBuf::from);
        let entries = tools.into_iter().flat_map(|it| fs::read_dir(it.join("unity"))).flatten();
        let read = |entry: fs::DirEntry| {
            (
                format!("unity/{}", entry.file_name().display()),
                fs::read_to_string(entry.path()).unwrap(),
            )
        };
        entries.flatten().map(read).collect()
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
            Tool::Vitest => vitest(lab),
            Tool::Unity => unity(lab),
            Tool::Testthat => testthat(lab),
            Tool::Rackunit => rackunit(lab),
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
    passed_in_jests_report(lab)
}

fn vitest(lab: &Lab) -> BTreeSet<String> {
    shell(lab, "vitest run --reporter json --outputFile out.json");
    passed_in_jests_report(lab)
}

fn passed_in_jests_report(lab: &Lab) -> BTreeSet<String> {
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

fn unity(lab: &Lab) -> BTreeSet<String> {
    // What Unity's script would write for the file that has no `main`.
    let runner = "int main(void) { UNITY_BEGIN(); RUN_TEST(test_five); return UNITY_END(); }";
    lab.write("test_plain.c", lab.read("test_plain.c") + runner);
    shell(lab, "gcc -w -c calc.c unity/*.c").exits(0);
    let mut passed = BTreeSet::new();
    for path in ["test_calc.c", "test_fixture.c", "test_plain.c"] {
        let said = shell(lab, &format!("gcc -w {path} *.o && ./a.out -v")).stdout;
        for found in regex!(r"(?m)(?::(\w+):|^TEST\((\w+), (\w+)\) )PASS$").captures_iter(&said) {
            let names = Vec::from_iter(found.iter().skip(1).flatten().map(|name| name.as_str()));
            passed.insert(format!("{path}:{}", names.join(".")));
        }
    }
    passed
}

fn has_testthat() -> bool {
    shell(&Lab::empty(), "Rscript -e 'packageVersion(\"testthat\")'").code == Some(0)
}

fn testthat(lab: &Lab) -> BTreeSet<String> {
    let script = "local({
        all <- as.data.frame(testthat::test_dir('tests', reporter = 'silent', stop_on_failure = FALSE))
        names <- make.unique(sub(': ', ' > ', all$test), sep = '#')
        writeLines(sprintf('tests/%s > %s', all$file, names)[!all$failed & !all$skipped & !all$error])
    })";
    let said = shell(lab.write("all.R", script), "Rscript all.R").exits(0).stdout;
    said.lines().map(|line| line.replace("#1", " (2)")).collect()
}

/// RackUnit names only the tests that fail, so these are the scenario's others.
fn rackunit(lab: &Lab) -> BTreeSet<String> {
    let said = shell(lab, "raco test calc-test.rkt").all();
    assert!(said.contains("3 test(s) run"), "{said}");
    let has_failed = |name: &&str| match name.strip_prefix("line ") {
        Some(line) => said.contains(&format!("calc-test.rkt:{line}:")),
        None => said.lines().any(|line| line == *name),
    };
    let all = ["line 6", "one", "outer > two", "outer > inner > three", "outer > inner > no half"];
    all.iter()
        .filter(|name| !has_failed(name))
        .map(|name| format!("calc-test.rkt > {name}"))
        .collect()
}
