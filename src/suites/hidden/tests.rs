use super::*;

const TESTS: &str = r#"import sys, json
import unittest
from calc import (double,
    secret_function)
from tests.shared import SMALL, SECRET_SHARED as BIG
from tests import secret_module

sys.path.insert(0, ".")
# About the SECRET table
cases = [("SECRET", 1)]  # and SECRET again
cases.append(("SECRET", 2))
for n in range(3):
    cases += [("SECRET", n)]

def secret_model(n):
    return secret_inner(n)

def secret_inner(n):
    return "SECRET"

def both(cases):
    return cases

class Fake:
    def read(self): return "the student's code calls this"

class T(unittest.TestCase):
    ROWS = ["SECRET"]

    def setUp(self):
        self.small = 1
        self.large = "SECRET"

    def check(self): return self.ROWS, self.large

    def test_open(self):
        cases = [both(SMALL), self.small, open("tests/data/small.txt")]
        double(cases, Fake())

    def test_closed(self):
        secret_function(secret_model(cases), both(BIG), self.check(), Fake().read())
        json.load(open("tests/data/secret.json"), secret_module.X, "tests/secret_folder")

class Closed(unittest.TestCase):
    def setUp(self): self.n = open("SECRET").read()
    def test_alone(self): double(self.n)
"#;

fn visible() -> Vec<File> {
    let test = |class: &str, name: &str, visible| Test {
        id: format!("tests.test_calc.{class}.{name}"),
        class: format!("tests.test_calc.{class}"),
        file: "tests/test_calc.py".to_owned(),
        visible: Some(visible),
        ..Test::default()
    };
    let files = [
        ("test_calc.py", TESTS),
        ("test_calc.py~", TESTS),
        ("test_calc.py.bak", TESTS),
        (".test_calc.py.swp", TESTS),
        (".ipynb_checkpoints/test_calc-checkpoint.py", TESTS),
        ("shared.py", "SMALL = 1\nSECRET_SHARED = 7001\n"),
        ("secret_module.py", "X = 1\n"),
        ("data/small.txt", ""),
        ("data/small.txt.bak", ""),
        ("data/secret.json", ""),
        ("secret_folder/1.txt", ""),
    ];
    let suite = Suite {
        files: files.map(|(name, text)| File::new(format!("tests/{name}"), text.as_bytes())).into(),
        tests: vec![
            test("T", "test_open", true),
            test("T", "test_closed", false),
            test("Closed", "test_alone", false),
        ],
        ..Suite::default()
    };
    visible_files(&suite, "unit")
}

#[test]
fn backups_and_files_that_only_hidden_tests_use_are_left_out() {
    let paths = Vec::from_iter(visible().into_iter().map(|file| file.path.replace("tests/", "")));
    assert_eq!(paths, ["test_calc.py", "shared.py", "data/small.txt", "data/small.txt.bak"]);
}

#[test]
fn code_that_only_hidden_tests_use_is_left_out_and_the_rest_keeps_its_lines() {
    let files = visible();
    let all = code_text(&files);
    assert!(!all.to_lowercase().contains("secret") && !all.contains("json"), "{all}");
    for kept in [
        "import sys\n",
        "from calc import double\n",
        "from tests.shared import SMALL\n",
        "SMALL = 1",
        "sys.path.insert",
        "def both",
        "def read",
        "self.small = 1",
    ] {
        assert!(all.contains(kept), "{kept} is not in:\n{all}");
    }
    assert_eq!(files[0].text().lines().count(), TESTS.lines().count());
    let line_of_test = |text: &str| text.lines().position(|line| line.contains("def test_open"));
    assert_eq!(line_of_test(&files[0].text()), line_of_test(TESTS));
}
