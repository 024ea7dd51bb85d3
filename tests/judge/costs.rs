//! What each kind of student costs in builds and runs, as `--verbose` counts them.

use crate::lab::*;
use crate::suites::has_junit;

/// Each student's count, after a student `a` who pays for all that the class shares.
fn costs<const N: usize>(lab: &Lab, ids: [&str; N]) -> [String; N] {
    let said = lab.judge("grade class --jobs 1 --no-cache --verbose").stderr;
    ids.map(|id| {
        let line = said.lines().find_map(|line| line.strip_prefix(&format!("[{id}] cost: ")));
        line.unwrap_or_else(|| panic!("{said}")).replace(" in the sandbox", "")
    })
}

#[test]
fn in_java_a_refusal_is_built_once_and_a_failure_without_chance_is_repeated_once() {
    if !has("java") || !has_full() {
        return;
    }
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\nlanguages = ['java']").case("p/1", "", "1");
    let printing = [
        ("a", "1 / 0"),
        ("broken", "oops"),
        ("chancy", "Math.random()"),
        ("right", "1"),
        ("wrong", "2"),
    ];
    for (id, value) in printing {
        let main =
            format!("public static void main(String[] a) {{ System.out.println({value}); }}");
        lab.write(&format!("class/{id}/P.java"), format!("class P {{ {main} }}"));
    }
    let [broken, right, wrong, chancy] = costs(&lab, ["broken", "right", "wrong", "chancy"]);
    assert_eq!([broken, right], ["1 build and 0 runs", "1 build and 1 run"]);
    assert_eq!(wrong, "1 build and 2 runs");
    // On a slow machine, no start of Java is quick enough for four repeats.
    let slowest = lab.report().work("chancy")["cases"][0].clone();
    let is_quick =
        slowest["cpu_ms"].as_u64() <= Some(250) && slowest["wall_ms"].as_u64() <= Some(1000);
    assert_eq!(chancy, if is_quick { "1 build and 5 runs" } else { "1 build and 2 runs" });
}

fn suite(framework: &str, work: &str, tests: (&str, &str), more: &str) -> Lab {
    let lab = Lab::empty();
    let suite = format!("{{ framework = '{framework}', files = ['{}'] }}", tests.0);
    let group = format!("groups = [{{ name = 'unit', visible = true, suite = {suite} }}]");
    let problem = format!("required = ['{work}']\nreference = 'solution'\n{group}");
    lab.write("judge.toml", format!("[problems.p]\n{problem}\n{more}")).write(tests.0, tests.1);
    lab
}

#[test]
fn only_the_test_that_failed_is_run_again_and_cold_only_if_it_is_in_doubt() {
    let Some(python) = python_with("pytest").filter(|_| has_full()) else { return };
    let tests = "from calc import twice\ndef test_0(): assert twice(0) == 0\n\
                 def test_3(): assert twice(3) == 6\n";
    let lab = suite("pytest", "calc.py", ("test_calc.py", tests), &python);
    lab.write("solution/calc.py", "def twice(n): return 2 * n");
    lab.write("class/wrong/calc.py", "def twice(n): return n");
    lab.write("class/doubtful/calc.py", "import os\ndef twice(n): return n");
    lab.judge("reference").exits(0);
    assert_eq!(costs(&lab, ["wrong", "doubtful"]), ["0 builds and 2 runs"; 2]);
    let said = lab.judge("grade class --no-cache --verbose").exits(0).stderr;
    holds(
        &said,
        "[wrong > p > unit > visible tests] confirm: the tests that failed are run again, forked",
    );
    holds(
        &said,
        "[doubtful > p > unit > visible tests] confirm: the tests that failed are run again, cold",
    );
    holds(&said, "rounds: starts the framework on 1 test");
    lab.grades_alike_with("shortcuts = []").scores(&[("wrong", 50.0), ("doubtful", 50.0)]);
}

#[test]
#[ignore = "slow"]
fn junit_gives_the_same_results_and_errors_with_its_shortcuts() {
    if !has_junit() || !has_full() {
        return;
    }
    let each = |n| {
        format!("@Test void of{n}() {{ Assertions.assertEquals({n} * 2, Calc.twice({n})); }}\n")
    };
    // So many, that the errors for a missing method are longer than what is kept of them.
    let tests = String::from_iter((0..80).map(each));
    let tests = format!(
        "import org.junit.jupiter.api.*;\nclass CalcTest {{\n{tests}@Test void free() {{}} }}"
    );
    let lab = suite("junit", "Calc.java", ("CalcTest.java", &tests), "[languages.java]\n");
    let bodies = [
        ("a", "static int twice(int n) { return 2 * n; }"),
        ("broken", "static int twice(int n) { return }"),
        ("lacking", ""),
        ("wrong", "static int twice(int n) { return 2 * (n % 79); }"),
        (
            "tells",
            "static int twice(int n) { return java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains(\"junit-\") ? 2 * n : 1; }",
        ),
    ];
    for (id, body) in &bodies[..4] {
        lab.write(&format!("class/{id}/Calc.java"), format!("class Calc {{ {body} }}"));
    }
    lab.write("solution/Calc.java", lab.read("class/a/Calc.java")).judge("reference").exits(0);
    lab.grades_alike_with("shortcuts = []").scores(&[
        ("a", 100.0),
        ("lacking", 1.23),
        ("wrong", 98.77),
    ]);
    assert_eq!(costs(&lab, ["wrong"]), ["1 build and 2 runs"]);

    lab.write("class/tells/Calc.java", format!("class Calc {{ {} }}", bodies[4].1));
    let scores = ["", "shortcuts = ['compiler']"].map(|it| lab.grade_with(it).score("tells"));
    assert_eq!(scores, [Some(100.0), Some(1.23)]);
}

#[test]
fn a_small_program_is_reported_with_its_own_memory() {
    if !has("c") || !cfg!(target_os = "linux") {
        return;
    }
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]").case("p/0", "0", "1").case("p/3", "3", "1");
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main() { int n; scanf(\"%d\", &n); \
                  volatile char *all = malloc((n << 20) + 1); \
                  for (int at = 0; at < n << 20; at += 512) all[at] = 1; free((char *)all); puts(\"1\"); }";
    lab.write("class/a/p.c", source);
    for level in levels().filter(|level| *level != "none") {
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        let kib =
            |case: usize| lab.report().work("a")["cases"][case]["memory_kib"].as_u64().unwrap();
        assert!((300..3000).contains(&kib(0)), "{level}: {}", kib(0));
        assert!((2500..3700).contains(&(kib(1) - kib(0))), "{level}: {}", kib(1));
    }
}

#[test]
fn the_control_that_does_nothing_is_run_once_for_all_plain_cases() {
    let lab = Lab::sum("");
    lab.write("class/a/sum.py", SUM);
    let said = lab.judge("grade class --verbose").exits(0).stderr;
    let of_control = said.lines().filter(|line| line.starts_with("[work that does nothing"));
    assert_eq!(
        of_control.filter(|line| line.contains("./sum.py (") && !line.contains("compile(")).count(),
        1
    );
}

#[test]
fn a_program_with_a_busy_timer_always_gets_to_exit() {
    if !has("c") || !cfg!(target_os = "linux") {
        return;
    }
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\nlimits.time = '0.2s'");
    (0..60).for_each(|case| _ = lab.case(&format!("p/{case}"), case.to_string(), "1"));
    let source = "#include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n#include <sys/time.h>\n\
        #include <unistd.h>\nvoid tick(int n) {}\nvoid *idle(void *none) { for (;;) pause(); }\n\
        int main() { pthread_t other; pthread_create(&other, 0, idle, 0); puts(\"1\"); fflush(stdout);\n\
        sigaction(SIGALRM, &(struct sigaction){ .sa_handler = tick }, 0);\n\
        setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 50 }, { 0, 50 } }, 0); }";
    lab.write("class/a/p.c", source).judge("grade class");
    assert_eq!(lab.report().verdicts("a"), ["accepted"; 60]);
}
