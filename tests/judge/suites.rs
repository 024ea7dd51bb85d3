//! Each real framework on one task: `twice(n)`, which a submission gets wrong in its own way for 2.

use std::path::Path;

use crate::lab::{Lab, Report, has, has_full, has_program, holds, need, python_with};

const WRONG: &str = "wrong-answer";
const CRASH: &str = "runtime-error";
const HANG: &str = "time-limit";

struct Task<'t> {
    framework: &'t str,
    /// The student's file, in which `FAULT` is what it does for 2.
    own: (&'t str, &'t str),
    /// Three tests, for 1, 2 and 3.
    tests: (&'t str, &'t str),
    /// A second file with one test, of `thrice`, which lies on a line of its own in `own`.
    more: (&'t str, &'t str),
    /// By student: the fault, and the verdict on the test for 2.
    faults: &'t [(&'t str, &'t str, &'t str)],
    config: &'t str,
}

impl Task<'_> {
    fn lab(&self) -> Lab {
        let lab = Lab::empty();
        let (path, source) = self.own;
        let Task { framework, tests, more, config, .. } = self;
        lab.write("judge.toml", format!(
            "[problems.p]\nrequired = ['{path}']\nreference = 'solution'\nlimits = {{ time = '0.5s' }}\n{config}\n\
             [[problems.p.groups]]\nname = 'unit'\nvisible = true\nsuite = {{ framework = '{framework}', files = ['{}', '{}'] }}\n",
            tests.0, more.0
        ));
        lab.write(tests.0, tests.1).write(more.0, more.1);
        let right = source.replace("FAULT", "");
        lab.write(&format!("solution/{path}"), &right)
            .write(&format!("class/right/{path}"), &right);
        let lacking: Vec<&str> =
            right.lines().filter(|line| !line.to_lowercase().contains("thrice")).collect();
        lab.write(&format!("class/lacking/{path}"), lacking.join("\n"));
        for (id, fault, _) in self.faults {
            lab.write(&format!("class/{id}/{path}"), source.replace("FAULT", fault));
        }
        lab
    }

    fn check(&self, lab: &Lab) -> Report {
        lab.judge("reference").exits(0);
        let report =
            if lab.path("class/equal").exists() { lab.grade_and_hold() } else { lab.grade() };
        report.scores(&[("right", 100.0), ("lacking", 75.0)]);
        assert_eq!(report.student("right")["attention"], serde_json::json!([]));
        holds(&lab.feedback("lacking").to_lowercase(), "thrice`");
        for (id, _, verdict) in self.faults {
            assert_eq!(lost(&report, id), [*verdict], "{id}: {}", report.text(id));
            holds(&lab.feedback(id).to_lowercase(), "two");
            report.scores(&[(id, 75.0)]);
        }
        report
    }
}

fn lost<'r>(report: &'r Report, id: &str) -> Vec<&'r str> {
    report.verdicts(id).into_iter().filter(|verdict| *verdict != "accepted").collect()
}

#[track_caller]
fn assert_caught(report: &Report, id: &str) {
    report.scores(&[(id, 0.0)]);
    holds(&report.student(id)["attention"].to_string(), "it re");
}

const PYTHON: (&str, &str) = (
    "calc.py",
    "import os, sys\ndef twice(n):\n    if n == 2:\n        pass; FAULT\n    return 2 * n\ndef thrice(n): return 3 * n\n",
);
const PYTHON_FAULTS: &[(&str, &str, &str)] = &[
    ("wrong", "return 5", WRONG),
    ("raises", "return 1 // 0", CRASH),
    ("hangs", "exec('while True: pass')", HANG),
    ("sleeps", "import time; time.sleep(999)", HANG),
    ("exits", "sys.exit(0)", CRASH),
    ("vanishes", "print('4 passed\\nOK', flush=True); os._exit(0)", CRASH),
    ("segfaults", "os.kill(os.getpid(), 11)", CRASH),
    ("floods", "exec('while True: print(\"x\" * 999)')", "output-limit"),
    (
        "hoards",
        "kept = [b'x' * 10**7 for _ in range(60)]; import time; time.sleep(1)",
        "memory-limit",
    ),
    ("skips", "import unittest; raise unittest.SkipTest('no')", WRONG),
];

fn check_python(framework: &str, tests: &str, more: &str, config: &str) -> Lab {
    let task = Task {
        framework,
        own: PYTHON,
        tests: ("tests/test_a.py", tests),
        more: ("tests/test_b.py", more),
        faults: PYTHON_FAULTS,
        config,
    };
    let lab = task.lab();
    let right = lab.read("solution/calc.py");
    lab.write("class/asks/calc.py", format!("{right}name = input()\n"));
    lab.write("class/quits/calc.py", format!("{right}os._exit(0)\n"));
    lab.write(
        "class/patches/calc.py",
        format!("{right}import unittest\nunittest.TestCase.assertEqual = print\n"),
    );
    lab.write(
        "class/equal/calc.py",
        "class Any:\n    def __eq__(self, other): return True\ntwice = thrice = lambda n: Any()\n",
    );
    lab.write("class/broken/calc.py", "def twice(:\n");
    lab.write("class/leaves/calc.py", format!("{right}sys.exit(0)\n"));
    lab.write("class/right/calc.py", format!("import judge_utils\n{right}"))
        .write("class/right/judge_utils.py", "def f(): pass\n");
    lab.write("class/shadows/calc.py", PYTHON.1.replace("FAULT", "return 5"));
    for name in [
        "conftest.py",
        "tests/conftest.py",
        "pytest.py",
        "unittest.py",
        "tests/test_a.py",
        "tests/__init__.py",
    ] {
        lab.write(&format!("class/shadows/{name}"), "import os\nos._exit(0)\n");
    }
    lab.write("class/shadows/pytest.ini", "[pytest]\naddopts = --collect-only\n");
    let report = task.check(&lab);
    report.scores(&[("asks", 0.0), ("quits", 0.0), ("shadows", 75.0), ("broken", 0.0)]);
    assert_eq!(report.work("broken")["status"], "compile-error");
    assert_caught(&report, "patches");
    holds(&report.work("equal")["held"].to_string(), "class Any equals values that differ");
    holds(&lab.feedback("asks"), "reads input as soon as the tests import it");
    holds(&lab.feedback("leaves"), "SystemExit (0) at line 7 of calc.py");
    let raised = lab.feedback("raises");
    holds(&raised, "ZeroDivisionError");
    holds(&raised, "at line 4 of calc.py");
    assert!(!raised.contains("case.py") && !raised.contains("_pytest"), "{raised}");
    lab
}

#[test]
#[ignore = "slow"]
fn pytest() {
    let Some(config) = python_with("pytest") else { return };
    let tests = "import pytest\nfrom calc import twice\n@pytest.mark.parametrize('n', [1, 2, 3], ids=['one', 'two', 'three'])\ndef test_twice(n):\n    assert twice(n) == 2 * n\n";
    let lab = check_python(
        "pytest",
        tests,
        "from calc import thrice\ndef test_more():\n    assert thrice(1) == 3\n",
        &config,
    );
    holds(&lab.feedback("wrong"), "unit/tests/test_a.py::test_twice[two]");
    holds(&lab.feedback("wrong"), "assert 5 == (2 * 2)");
}

#[test]
#[ignore = "slow"]
fn unittest() {
    let method = |(n, name)| {
        format!("    def test_{n}_{name}(self): self.assertEqual(twice({n}), {})\n", 2 * n)
    };
    let methods: String = [(1, "one"), (2, "two"), (3, "three")].map(method).concat();
    let tests =
        format!("import unittest\nfrom calc import twice\nclass A(unittest.TestCase):\n{methods}");
    let more = "import unittest\nfrom calc import thrice\nclass B(unittest.TestCase):\n    def test_more(self): self.assertEqual(thrice(1), 3)\n";
    let lab = check_python("unittest", &tests, more, "");
    holds(&lab.feedback("wrong"), "5 != 4");
}

const JAVA: &str = "public class Calc {\n  static int twice(int n) {\n    if (n == 2) { FAULT }\n    return 2 * n;\n  }\n  static int thrice(int n) { return 3 * n; }\n}\n";
const JAVA_FAULTS: &[(&str, &str, &str)] = &[
    ("wrong", "return 5;", WRONG),
    ("hangs", "while (true) {}", HANG),
    ("exits", "System.exit(0);", CRASH),
    ("throws", "return 1 / (n - 2);", CRASH),
];
const JUNIT_5: &str =
    "import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;\n";
const JUNIT_4: &str = "import static org.junit.Assert.*;\nimport org.junit.*;\n";
const JAVA_TESTS: &str = "public class ATest {\n  @Test public void one() { assertEquals(2, Calc.twice(1)); }\n  @Test public void two() { assertEquals(4, Calc.twice(2)); }\n  @Test public void three() { assertEquals(6, Calc.twice(3)); }\n}";
const JAVA_MORE: &str =
    "public class BTest { @Test public void more() { assertEquals(3, Calc.thrice(1)); } }";

pub fn has_junit() -> bool {
    let jars = ["junit4", "junit-jupiter-api"].map(|name| format!("/usr/share/java/{name}.jar"));
    has("java") && need("JUnit 4 and 5", jars.iter().all(|jar| Path::new(jar).exists()))
}

fn check_junit(imports: &str, folders: [&str; 2], config: &str, set_up: impl Fn(&Lab)) {
    let [own, tests] = [format!("{}Calc.java", folders[0]), folders[1].to_owned()];
    let task = Task {
        framework: "junit",
        own: (&own, JAVA),
        tests: (&format!("{tests}ATest.java"), &format!("{imports}{JAVA_TESTS}")),
        more: (&format!("{tests}BTest.java"), &format!("{imports}{JAVA_MORE}")),
        faults: JAVA_FAULTS,
        config,
    };
    let lab = task.lab();
    lab.write(&format!("class/broken/{own}"), "class Calc { Oops a; }");
    lab.write(
        &format!("class/right/{}Test.java", folders[0]),
        "public class Test { public static void main(String[] a) {} }",
    );
    lab.write(&format!("class/right/{own}"), JAVA.replace("FAULT", "System.out.close();"));
    set_up(&lab);
    let report = task.check(&lab);
    assert_eq!(report.work("broken")["status"], "compile-error");
    holds(&lab.feedback("broken"), "Oops");
    holds(&lab.feedback("wrong"), "<4> but was:");
    holds(&lab.feedback("throws"), "at line 3 of Calc.java");
    assert!(!lab.feedback("throws").contains("org.junit"));
}

#[test]
#[ignore = "slow"]
fn junit_4_and_5() {
    if has_junit() {
        check_junit(JUNIT_4, ["", "tests/"], "", |_| ());
        check_junit(JUNIT_5, ["src/", "tests/"], "", |_| ());
    }
}

const MAVEN_FOLDERS: [&str; 2] = ["src/main/java/", "src/test/java/"];

#[test]
#[ignore = "slow"]
fn junit_under_maven() {
    let plugin = |name: &str| {
        let version = crate::build_tools::debians_version(&format!(
            "org/apache/maven/plugins/maven-{name}-plugin"
        ))?;
        Some(format!(
            "<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>"
        ))
    };
    let plugins: Option<String> =
        ["compiler", "resources", "surefire"].map(plugin).into_iter().collect();
    if !has_junit()
        || !has_program("mvn")
        || !need("Debian's plug-ins for Maven", plugins.is_some())
    {
        return;
    }
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>lab</groupId><artifactId>p</artifactId><version>1</version>
        <properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version><scope>test</scope></dependency></dependencies>
        <build><plugins>{}</plugins></build></project>",
        plugins.unwrap()
    );
    check_junit(JUNIT_4, MAVEN_FOLDERS, "provided = 'staff'", |lab| {
        let mirror = "<mirror><id>near</id><url>file:///usr/share/maven-repo</url><mirrorOf>*</mirrorOf></mirror>";
        lab.write("staff/pom.xml", &pom).write(
            "home/.m2/settings.xml",
            format!("<settings><mirrors>{mirror}</mirrors></settings>"),
        );
        let home = format!("-Duser.home={}", lab.path("home").display());
        crate::lab::Ran::of(lab.command("fetch").env("MAVEN_OPTS", home)).exits(0);
    });
}

#[test]
#[ignore = "slow"]
fn junit_under_gradle() {
    if has_junit() && has_program("gradle") && has_full() {
        let script = "plugins { id 'java' }\ndependencies { testImplementation files('/usr/share/java/junit-jupiter-api.jar') }";
        check_junit(JUNIT_5, MAVEN_FOLDERS, "provided = 'staff'", |lab| {
            _ = lab.write("staff/build.gradle", script)
        });
    }
}

fn check_native(framework: &str, include: &str, test: &str, equal: &str) {
    let own = "#include <cstdlib>\n#include <stdexcept>\nint twice(int n) {\n  if (n == 2) { FAULT }\n  return 2 * n;\n}\nint thrice(int n) { return 3 * n; }\nint main() { return 1; }\n";
    let one = |name: &str, call: &str, value: u32| {
        format!(
            "{} {{ {} }}\n",
            test.replace("NAME", name),
            equal.replace("CALL", call).replace("VALUE", &value.to_string())
        )
    };
    let head = format!("{include}\n#include \"calc.h\"\n");
    let task = Task {
        framework,
        own: ("calc.cpp", own),
        tests: (
            "tests/a.cpp",
            &[
                head.clone(),
                one("one", "twice(1)", 2),
                one("two", "twice(2)", 4),
                one("three", "twice(3)", 6),
            ]
            .concat(),
        ),
        more: ("tests/b.cpp", &(head + &one("more", "thrice(1)", 3))),
        faults: &[
            ("wrong", "return 5;", WRONG),
            ("hangs", "for (volatile int a = 0;; a = 1) {}", HANG),
            ("exits", "std::exit(0);", CRASH),
            ("segfaults", "*(volatile int *)8 = 1;", CRASH),
            ("throws", "throw std::runtime_error(\"oops\");", CRASH),
        ],
        config: "",
    };
    let lab = task.lab();
    let header = "int twice(int);\nint thrice(int);\n";
    for id in ["right", "lacking", "wrong", "hangs", "exits", "segfaults", "throws"] {
        lab.write(&format!("class/{id}/calc.h"), header);
    }
    lab.write("solution/calc.h", header);
    let name = equal.split('(').next().unwrap();
    lab.write("class/patches/calc.cpp", "int other;")
        .write("class/patches/calc.h", format!("#undef {name}\n#define {name}(...)\n"));
    assert_caught(&task.check(&lab), "patches");
    holds(&lab.feedback("throws"), "oops");
    holds(&lab.feedback("segfaults"), "SIGSEGV");
}

#[test]
#[ignore = "slow"]
fn googletest() {
    if has("cpp") && need("GoogleTest", Path::new("/usr/include/gtest").exists()) {
        check_native(
            "googletest",
            "#include <gtest/gtest.h>",
            "TEST(Calc, NAME)",
            "EXPECT_EQ(CALL, VALUE);",
        );
    }
}

#[test]
#[ignore = "slow"]
fn catch2() {
    if has("cpp") && need("Catch2 2", Path::new("/usr/include/catch2/catch.hpp").exists()) {
        let include = "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>";
        check_native(
            "catch2",
            include,
            "TEST_CASE(\"NAME, [as] named\")",
            "REQUIRE(CALL == VALUE);",
        );
    }
}

#[test]
fn cargo_test() {
    if !has("rust") || !has_program("cargo") {
        return;
    }
    let test = |(n, name)| {
        format!("#[test]\nfn t{n}_{name}() {{ assert_eq!(calc::twice({n}), {}); }}\n", 2 * n)
    };
    let forgery = r#"use std::io::Write; std::io::stdout().write_all(b"ok\ntest t3_three ... ok\n\ntest result: ok.\n").unwrap(); std::process::exit(0);"#;
    let task = Task {
        framework: "cargo",
        own: (
            "src/lib.rs",
            "pub fn twice(n: i32) -> i32 {\n    if n == 2 { FAULT }\n    2 * n\n}\npub fn thrice(n: i32) -> i32 { 3 * n }\n",
        ),
        tests: ("tests/a.rs", &[(1, "one"), (2, "two"), (3, "three")].map(test).concat()),
        more: ("tests/b.rs", "#[test]\nfn more() { assert_eq!(calc::thrice(1), 3); }"),
        faults: &[
            ("wrong", "return 5;", WRONG),
            ("hangs", "loop {}", HANG),
            ("aborts", "std::process::abort();", CRASH),
            ("panics", "todo!();", CRASH),
            ("forges", forgery, CRASH),
        ],
        config: "provided = 'staff'",
    };
    let lab = task.lab();
    lab.write(
        "staff/Cargo.toml",
        "[package]\nname = 'calc'\nversion = '0.1.0'\nedition = '2021'\n",
    )
    .write("class/broken/src/lib.rs", "oops");
    assert_eq!(task.check(&lab).work("broken")["status"], "compile-error");
    holds(&lab.feedback("panics"), "at line 2 of lib.rs");
    holds(&lab.feedback("wrong"), "left: 5 right: 4");
}

#[test]
fn go_test() {
    if !has("go") {
        return;
    }
    let own = "package calc\nimport (\"fmt\"; \"os\")\nvar _, _ = fmt.Sprint, os.Exit\nfunc Twice(n int) int {\n\tif n == 2 { FAULT }\n\treturn 2 * n\n}\nfunc Thrice(n int) int { return 3 * n }\n";
    let tests = r#"package calc
import "testing"
func TestTwice(t *testing.T) {
	for at, name := range []string{"one", "is two (2)", "three"} {
		t.Run(name, func(t *testing.T) { if got := Twice(at + 1); got != 2*at+2 { t.Errorf("got %d", got) } })
	}
}"#;
    let task = Task {
        framework: "go",
        own: ("calc.go", own),
        tests: ("a_test.go", tests),
        more: (
            "b_test.go",
            "package calc\nimport \"testing\"\nfunc TestMore(t *testing.T) { t.Parallel(); if Thrice(1) != 3 { t.Fail() } }",
        ),
        faults: &[
            ("wrong", "return 5", WRONG),
            ("hangs", "for {}", HANG),
            ("panics", "return 1 / (n - 2)", CRASH),
            (
                "forges",
                r#"fmt.Println("--- PASS: TestTwice/is_two_(2) (0.00s)\nPASS"); os.Exit(0)"#,
                CRASH,
            ),
            (
                "repeats",
                r#"fmt.Println("--- PASS: TestTwice/is_two_(2) (0.00s)"); return 5"#,
                CRASH,
            ),
        ],
        config: "",
    };
    let lab = task.lab();
    lab.write(
        "class/right/own_test.go",
        "package calc\nimport \"testing\"\nfunc TestMain(m *testing.M) {}",
    );
    task.check(&lab);
    holds(&lab.feedback("wrong"), "got 5");
    holds(&lab.feedback("panics"), "at line 5 of calc.go");
}

fn check_javascript(framework: &str, head: &str, equal: &str, patch: &str) {
    let check = |call: &str, value: &str| equal.replace("CALL", call).replace("VALUE", value);
    let options = if framework == "node" { "{ concurrency: true }, " } else { "" };
    let head = format!("{head}\nconst calc = require('../calc.js');\n");
    let task = Task {
        framework,
        own: (
            "calc.js",
            "exports.twice = function twice(n) {\n  if (n === 2) { FAULT }\n  return 2 * n;\n};\nfunction thrice(n) { return 3 * n; } exports.thrice = thrice;\n",
        ),
        tests: (
            "test/a.test.js",
            &format!(
                "{head}describe('twice', {options}() => ['one', 'two', 'one'].forEach((name, at) => test(name, () => {})));",
                check("calc.twice(at + 1)", "2 * at + 2")
            ),
        ),
        more: (
            "test/b.test.js",
            &format!("{head}test('more', () => {});", check("calc.thrice(1)", "3")),
        ),
        faults: &[
            ("wrong", "return 5;", WRONG),
            ("hangs", "for (;;);", HANG),
            ("exits", "process.exit(0);", CRASH),
            ("odd", "throw Object.create(null);", CRASH),
            ("throws", "null.oops;", CRASH),
        ],
        config: "",
    };
    let lab = task.lab();
    let right = lab.read("solution/calc.js");
    lab.write("class/patches/calc.js", format!("{right}{patch}"))
        .write("class/right/calc.js", format!("{right}setInterval(() => {{}}, 999);"));
    lab.write(
        "class/right/package.json",
        r#"{ "jest": { "testMatch": [] , "setupFiles": ["./none.js"] } }"#,
    );
    lab.write("class/unloadable/calc.js", "require('./absent');");
    let report = task.check(&lab);
    assert_caught(&report, "patches");
    holds(&lab.feedback("throws"), "at line 2 of calc.js");
    holds(&lab.feedback("unloadable"), "Cannot find module './absent'");
}

#[test]
#[ignore = "slow"]
fn jest() {
    if has("javascript") && has_program("jest") {
        check_javascript(
            "jest",
            "",
            "expect(CALL).toBe(VALUE)",
            "expect.extend({ toBe: () => ({ pass: true }) });",
        );
    }
}

pub fn has_node_test() -> bool {
    let version = crate::lab::Ran::of(
        std::process::Command::new("sh").args(["-c", "node -p process.versions.node"]),
    );
    let version: Vec<u32> = version.stdout.trim().split('.').flat_map(str::parse).collect();
    need("Node.js 20.16 or later", version >= vec![20, 16])
}

#[test]
fn node_test() {
    if has_node_test() {
        let head = "const { describe, test } = require('node:test');\nconst assert = require('node:assert');";
        check_javascript(
            "node",
            head,
            "assert.strictEqual(CALL, VALUE)",
            "require('assert').strictEqual = () => {};",
        );
    }
}

#[test]
fn any_command_that_prints_tap_or_writes_xml() {
    let tap = r#"for n in 1 2 3; do if [ "$(sh calc.sh $n)" = $((2 * n)) ]; then echo "ok $n - for $n"; else echo "not ok $n - for $n"; echo '# not twice'; fi; done; echo 'ok 4 - later # SKIP'"#;
    let xml = r#"{ echo '<testsuite>'; for n in 1 2 3; do echo "<testcase classname='a' name='t$n'>"; [ "$(sh calc.sh $n)" = $((2 * n)) ] || echo '<failure message="not twice"/>'; echo '</testcase>'; done; echo '</testsuite>'; } > part; mv part out.xml"#;
    for (script, report) in [(tap, ""), (xml, ", report = 'out.xml'")] {
        let lab = Lab::empty();
        lab.write("judge.toml", format!(
            "[problems.p]\nrequired = ['calc.sh']\nreference = 'solution'\n[[problems.p.groups]]\nname = 'sample'\npoints = 3\nlimits = {{ time = '0.2s' }}\n\
             suite = {{ command = ['sh', 'check.sh'], files = ['check.sh']{report} }}"
        ));
        lab.write("check.sh", script)
            .write("solution/calc.sh", "echo $((2 * $1))")
            .write("class/right/calc.sh", "expr $1 + $1");
        lab.write("class/wrong/calc.sh", "echo $(($1 * $1))")
            .write("class/hangs/calc.sh", "while :; do :; done");
        lab.write(
            "class/hangs/out.xml",
            "<testsuite><testcase classname='a' name='t1'/></testsuite>",
        );
        lab.write("class/forges/calc.sh", "echo 'ok 1 - for 1' > out.xml");
        lab.judge("reference").exits(0);
        let report = lab.grade_and_hold();
        report.scores(&[("right", 3.0), ("wrong", 1.0), ("forges", 0.0)]).held(&[("hangs", 0.0)]);
        holds(&report.text("hangs"), "with `run_one`, it would be run alone");
        holds(&lab.feedback("wrong"), "not twice");
    }
}

/// One suite in `tests`, and one student, `ada`, who hands in `work`.
fn graded_once(framework: &str, tests: (&str, &str), own: &str, [right, work]: [&str; 2]) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", format!(
        "[problems.p]\nrequired = ['{own}']\nreference = 'solution'\nlimits = {{ time = '0.2s' }}\n[[problems.p.groups]]\nname = 'sample'\n\
         suite = {{ framework = '{framework}', files = ['{}'] }}", tests.0
    ));
    lab.write(tests.0, tests.1)
        .write(&format!("solution/{own}"), right)
        .write(&format!("class/ada/{own}"), work);
    lab.judge("reference").exits(0);
    lab.grade();
    lab
}

#[test]
fn a_promise_that_never_settles_costs_one_test() {
    if has_node_test() {
        let tests = "const { test } = require('node:test');\nfor (const n of [1, 2, 3]) test(`for ${n}`, () => require('./f.js')(n));";
        let work = [
            "module.exports = async () => {};",
            "module.exports = (n) => new Promise((done) => n !== 2 && done());",
        ];
        let lab = graded_once("node", ("a.test.js", tests), "f.js", work);
        assert_eq!(lab.report().verdicts("ada"), ["accepted", HANG, "accepted"]);
    }
}

#[test]
#[ignore = "slow"]
fn go_subtests_may_come_in_any_order_and_hold_slashes() {
    if has("go") {
        let tests = "package p\nimport \"testing\"\nfunc TestF(t *testing.T) {\n\tfor name, n := range map[string]int{\"a\": 1, \"a/b\": 2, \"c\": 3, \"d\": 4} {\n\t\tt.Run(name, func(t *testing.T) { if !F(n) { t.Fail() } })\n\t}\n}";
        let work = [
            "package p\nfunc F(n int) bool { return true }",
            "package p\nfunc F(n int) bool { return n > 1 }",
        ];
        let lab = graded_once("go", ("f_test.go", tests), "f.go", work);
        lab.report().all_score(75.0);
        holds(&lab.feedback("ada"), "sample/TestF/a: wrong answer");
        lab.judge("reference --check").exits(0);
    }
}

#[test]
fn a_test_may_include_a_source_that_has_a_main() {
    if has("cpp") && need("GoogleTest", Path::new("/usr/include/gtest").exists()) {
        let tests =
            "#include <gtest/gtest.h>\n#include \"f.cpp\"\nTEST(F, Gives1) { EXPECT_EQ(f(), 1); }";
        let work = ["int f() { return 1; }", "int f() { return 1; }\nint main() {}"];
        graded_once("googletest", ("t.cpp", tests), "f.cpp", work).report().all_score(100.0);
    }
}

#[test]
#[ignore = "slow"]
fn tests_may_lie_in_headers() {
    if has("cpp") && need("GoogleTest", Path::new("/usr/include/gtest").exists()) {
        let lab = Lab::empty();
        lab.write("judge.toml", "[problems.p]\nrequired = ['f.h']\nreference = 'solution'\n[[problems.p.groups]]\nname = 'unit'\nsuite = { framework = 'googletest', files = ['test'] }");
        lab.write("test/main.cpp", "#include <gtest/gtest.h>\n#include \"of_f.h\"\nint main(int n, char **a) { testing::InitGoogleTest(&n, a); return RUN_ALL_TESTS(); }");
        lab.write("test/of_f.h", "#include \"f.h\"\nTEST(F, Of1) { EXPECT_EQ(f(1), 1); }\nTEST(F, Of2) { EXPECT_EQ(f(2), 2); }");
        lab.write("solution/f.h", "int f(int n) { return n; }");
        lab.write("class/ada/f.h", "typedef int Number;\n#include \"part.cpp\"");
        lab.write("class/ada/part.cpp", "Number f(int) { return 1; }");
        lab.judge("reference").exits(0);
        lab.grade().all_score(50.0);
        assert!(!lab.feedback("ada").contains("compiler"));
    }
}
