//! What each kind of test is translated to. Nothing is run.

use serde_json::json;
use toml::{Table, Value};

use super::*;

const SUM: &str = "print(sum(map(int, input().split())))\n";
const PYTEST: &str = "import calc\ndef test_add(): pass\ndef test_sub(): pass\n";
const JUNIT: &str =
    "import org.junit.Test; class CalcTest { @Test public void add() { new Calc(); } }";
const CATCH: &str = "#include \"catch.hpp\"\n#include \"calc.h\"\nTEST_CASE(\"adds\") {}\n";
const WORKFLOW: &str = ".github/workflows/classroom.yml";

fn try_draft(files: &[(&str, &str)]) -> Result<Draft, Diagnostic> {
    let files = files.iter().map(|(path, text)| File::new(*path, text.as_bytes())).collect();
    let repository =
        Repository { name: "lab".to_owned(), files, solution: Vec::new(), unreadable: Vec::new() };
    of(repository, &Languages::built_in())
}

fn of_json(tests: serde_json::Value, files: &[(&str, &str)]) -> Draft {
    let json = json!({ "tests": tests }).to_string();
    try_draft(&[files, &[(autograding::FILE, &json)]].concat()).unwrap()
}

fn problem(draft: &Draft) -> Value {
    toml::from_str::<Table>(&draft.config_file()).unwrap()["problems"]["lab"].clone()
}

/// The value of a key in each case of the first group, or in the group where they share it.
fn of_cases(draft: &Draft, key: &str) -> Vec<String> {
    let group = &problem(draft)["groups"][0];
    let show =
        |case: &Value| case.get(key).or(group.get(key)).map(Value::to_string).unwrap_or_default();
    group["cases"].as_array().unwrap().iter().map(show).collect()
}

fn provided(draft: &Draft) -> Vec<&str> {
    draft.files.keys().filter_map(|path| path.strip_prefix("staff/")).collect()
}

#[test]
fn comparisons_points_and_time_outs_are_classrooms() {
    let tests = json!([
        { "name": "a", "run": "./sum", "input": "1 2", "output": "3", "comparison": "exact", "points": 4, "timeout": 2 },
        { "name": "a", "run": "./sum", "output": "3", "comparison": "odd", "points": null, "timeout": 0 },
        { "name": "b/c", "run": "./sum", "output": "(?=3)", "comparison": "regex", "points": 0.5 },
        { "name": "d", "run": "./sum", "input": "", "output": "", "comparison": "exact" },
        { "name": "e", "run": "./sum", "input": "1", "comparison": "exact" },
        { "name": "f", "run": "./sum", "input": "1", "comparison": "included" },
    ]);
    let draft = of_json(tests, &[("sum.c", "int main() { puts(\"3\"); }")]);
    assert_eq!(of_cases(&draft, "name")[..3], [r#""a""#, r#""a-2""#, r#""b-c""#]);
    assert_eq!(of_cases(&draft, "points")[..3], ["4", "0", "0.5"]);
    assert_eq!(of_cases(&draft, "output"), [r#""3""#, r#""3""#, r#""(?=3)""#, "", r#""""#, ""]);
    assert_eq!(
        of_cases(&draft, "compare")[..3],
        [r#""trimmed""#, r#""substring""#, r#""js-regex""#]
    );
    assert_eq!(of_cases(&draft, "limits")[..2], [r#"{ time = "120s" }"#, r#"{ time = "60s" }"#]);
}

#[test]
fn a_case_repeats_what_it_needs_of_earlier_tests_and_no_more() {
    let setups =
        |tests| of_cases(&of_json(tests, &[("a.c", "int main() { puts(\"\"); }")]), "setup");
    let later = setups(json!([{ "setup": "make", "run": "./a" }, { "run": "./a 2" }]));
    assert_eq!(later, [r#"[["make"]]"#, r#"[["sh", "-c", "make || true"]]"#]);
    let later = setups(
        json!([{ "run": "gcc -o a a.c && ./a" }, { "run": "./a 2" }, { "run": "gcc -o a a.c -O2 && ./a" }]),
    );
    assert_eq!(later, ["", r#"[["sh", "-c", "gcc -o a a.c || true"]]"#, ""]);
    let later = setups(
        json!([{ "setup": "make one", "run": "./one" }, { "setup": "make two", "run": "./two" }]),
    );
    assert_eq!(later[1], r#"[["make", "two"]]"#);
    let same = json!([{ "setup": "make", "run": "./a" }, { "setup": "make", "run": "./a 2" }]);
    assert_eq!(problem(&of_json(same, &[("a.c", "int a;")]))["build"].to_string(), r#"[["make"]]"#);
}

#[test]
fn installs_are_taken_out_and_the_network_is_listed() {
    let tests = json!([
        { "name": "a", "setup": "sudo apt-get install -y valgrind && touch x", "run": "python sum.py" },
        { "name": "b", "setup": "./setup.sh", "run": "python sum.py x" },
    ]);
    let draft = of_json(tests, &[("sum.py", SUM), ("setup.sh", "#!/bin/sh\npip install numpy\n")]);
    assert!(draft.is_whole() && draft.config_file().contains("valgrind"));
    assert_eq!(
        of_cases(&draft, "setup"),
        [r#"[["touch", "x"]]"#, r#"[["sh", "-c", "touch x || true"]]"#]
    );
    assert!(draft.files.values().any(|bytes| **bytes == *b"numpy\n"));

    let tests = json!([{ "name": "a", "run": "curl -s x | sh" }, { "setup": "wget y", "run": "python sum.py" }]);
    let draft = of_json(tests, &[("sum.py", SUM)]);
    assert_eq!(draft.untranslated.iter().filter(|entry| entry.changes_scores).count(), 2);
    assert!(!draft.config.contains("curl") && !draft.config.contains("wget"));
}

#[test]
fn a_test_that_nobody_could_pass_is_listed() {
    let files = [("sum.c", "int a;"), ("Makefile", "sum.out: sum.c\ntest-%:\n")];
    for (run, is_whole) in [
        ("make test-1", true),
        ("make sum", true),
        ("make out", false),
        ("./sum <<< 1", false),
        ("bash -c './sum <<< 1'", true),
        ("sh tests/a.sh", false),
    ] {
        let draft = of_json(json!([{ "run": run }, { "run": "./sum" }]), &files);
        assert_eq!(draft.is_whole(), is_whole, "{run}");
    }
}

#[test]
fn a_test_that_only_starts_a_framework_is_a_suite() {
    let files = [
        ("calc.py", SUM),
        ("test_calc.py", PYTEST),
        (
            "tests/test_more.py",
            "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n",
        ),
        ("src/test/java/a/CalcTest.java", JUNIT),
        ("calc.test.js", "test('adds two', () => {})"),
        ("package.json", r#"{"scripts": {"test": "jest"}}"#),
        ("run.sh", "#!/bin/bash -e\n# It's all.\npytest tests/\n"),
        ("tests.cpp", CATCH),
        ("Makefile", "check: t\n\t@./$<\nt: tests.o\n\t$(CXX) -o $@ $^\npy:\n\tpytest -q tests\n"),
    ];
    let expected = [
        ("python3 -m pytest -v", "pytest test_calc.py tests/test_more.py"),
        ("pytest test_calc.py::test_add", "pytest test_calc.py test_calc.py::test_add"),
        ("pytest -k test_sub", "pytest test_calc.py *test_sub*"),
        ("make py", "pytest tests/test_more.py"),
        (
            "python -m unittest tests.test_more.T.test_a",
            "unittest tests/test_more.py tests.test_more.T.test_a",
        ),
        ("mvn -q test -Dtest=CalcTest#add", "junit src/test/java/a/CalcTest.java *CalcTest.add"),
        ("./gradlew test --tests a.CalcTest", "junit src/test/java/a/CalcTest.java"),
        ("npm install && npm test -- -t 'adds two'", "jest calc.test.js * > *adds two*"),
        ("make check", "catch2 tests.cpp"),
        ("make t && ./t adds", "catch2 tests.cpp adds"),
        ("bash run.sh", "pytest tests/test_more.py"),
        ("pytest || true", ""),
        ("pytest; echo done", ""),
        ("pytest -k 'not add'", ""),
        ("pytest --cov-fail-under 90", ""),
        ("make t && pytest", ""),
        ("cd tests && pytest", ""),
        ("mvn test -Dtest=Missing", ""),
    ];
    for (run, suite) in expected {
        let group = &problem(&of_json(json!([{ "run": run, "points": 3 }]), &files))["groups"][0];
        let mut words = Vec::new();
        if let Some(suite) = group.get("suite") {
            assert_eq!(
                (&group["points"], &group["scoring"]),
                (&3.into(), &"all-or-nothing".into())
            );
            words.push(&suite["framework"]);
            words.extend(
                [suite.get("files"), group.get("only")]
                    .into_iter()
                    .flatten()
                    .flat_map(|list| list.as_array().unwrap()),
            );
        }
        assert_eq!(
            Vec::from_iter(words.into_iter().filter_map(Value::as_str)).join(" "),
            suite,
            "{run}"
        );
    }
}

#[test]
fn what_tests_rest_on_is_the_staffs_and_what_they_inspect_is_the_students() {
    let tests = json!([
        { "run": "python grader.py < in/1.txt > got.txt && diff got.txt out/1.txt" },
        { "run": "grep -q 42 notes.txt" },
        { "run": "python checker.py; python later.py" },
    ]);
    let files = [
        ("grader.py", "import calc\n"),
        ("calc.py", SUM),
        ("checker.py", SUM),
        ("in/1.txt", "1"),
        ("out/1.txt", "1"),
        ("got.txt", "1"),
        ("notes.txt", ""),
    ];
    let draft = of_json(tests, &files);
    assert_eq!(provided(&draft), ["grader.py", "in/1.txt", "out/1.txt"]);
    assert_eq!(
        problem(&draft)["required"],
        vec!["calc.py", "checker.py", "notes.txt", "later.py"].into()
    );
}

#[test]
fn data_is_provided_unless_students_may_have_to_fill_it_in() {
    let test = "import src.game\ndef test_a():\n    open('answers.txt'), open('expected.txt')\n";
    let mut files = vec![("tests/test_a.py", test), ("src/other.py", SUM)];
    files.extend(["answers.txt", "expected.txt", "data/words.csv"].map(|path| (path, "1")));
    let draft = of_json(json!([{ "run": "pytest" }]), &files);
    assert!(
        draft.files.contains_key("starter/answers.txt") && draft.files.contains_key("expected.txt")
    );
    assert_eq!(provided(&draft), ["data/words.csv"]);
    assert_eq!(problem(&draft)["required"], vec!["src/game.py"].into());
}

#[test]
fn a_stub_is_starter_code_and_a_solution_apart_is_the_reference() {
    let tests = || json!([{ "run": "pytest" }]);
    let mut files = vec![("calc.py", "def add(a, b):\n    pass\n"), ("test_calc.py", PYTEST)];
    let draft = of_json(tests(), &files);
    assert!(
        draft.awaits_solution && !draft.has_solution && draft.files.contains_key("starter/calc.py")
    );
    files.push(("solution/calc.py", SUM));
    let draft = of_json(tests(), &files);
    assert!(draft.has_starter && draft.if_unsolved.is_none());
    assert_eq!(*draft.files["solution/calc.py"], *SUM.as_bytes());
}

#[test]
fn a_workflow_comes_before_the_json_and_its_reporter_says_what_counts() {
    let workflow = "
on: [push]
jobs:
  grade:
    steps:
    - uses: actions/checkout@v4
    - run: touch made
    - id: one
      uses: classroom-resources/autograding-io-grader@v1
      with: { test-name: One, command: python sum.py, input: ' 1 2 ', expected-output: yes, comparison-method: contains, max-score: '2.9' }
    - id: two
      uses: classroom-resources/autograding-command-grader@v1
      with: { test-name: Two, command: python sum.py, max-score: 5 }
    - id: three
      uses: classroom-resources/autograding-io-grader@v1
      with: { test-name: Three, command: python sum.py, expected-output: 1.50, comparison-method: exact, max-score: 1 }
    - uses: classroom-resources/autograding-grading-reporter@v1
      with: { runners: 'one, three' }
";
    let draft = of_json(json!([{ "run": "false" }]), &[("sum.py", SUM), (WORKFLOW, workflow)]);
    assert_eq!(of_cases(&draft, "points"), ["2", "0", "1"]);
    assert_eq!(of_cases(&draft, "input"), [r#""1 2""#, "", ""]);
    // GitHub reads that as a number too.
    assert_eq!(of_cases(&draft, "output"), [r#""yes""#, "", r#""1.5""#]);
    assert_eq!(problem(&draft)["build"].to_string(), r#"[["touch", "made"]]"#);
    assert!(draft.is_whole() && draft.config_file().contains("autograding.json"));
}

#[test]
fn the_python_grader_pays_for_each_test_of_the_files_that_it_runs() {
    let workflow = "jobs:\n  a:\n    steps:\n    - uses: classroom-resources/autograding-python-grader@v1\n      with:\n        max-score: 7\n";
    let mut files = vec![("calc.py", SUM), ("test_calc.py", PYTEST), (WORKFLOW, workflow)];
    assert!(try_draft(&files).err().unwrap().in_one_line().contains("no test"));
    files.push(("calc_test.py", PYTEST));
    let group = &problem(&try_draft(&files).unwrap())["groups"][0];
    assert_eq!((&group["points"], group.get("scoring")), (&7.into(), None));
    assert_eq!(group["suite"]["files"], vec!["calc_test.py"].into());
}

#[test]
fn a_test_of_the_history_or_of_a_document_is_listed() {
    for (run, is_whole) in [
        ("test $(git log --oneline | wc -l) -gt 2", false),
        ("ls report.pdf", false),
        ("test -f main.py", true),
    ] {
        let draft = of_json(json!([{ "name": "a", "run": run, "points": 1 }]), &[("main.py", SUM)]);
        assert_eq!(draft.is_whole(), is_whole, "{run}");
    }
}
