//! Cases that are written in the config, and the keys that came with them.

use crate::lab::{Lab, PROJECT, SUM, has, holds};

fn lab(config: &str) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", config);
    lab
}

const TWO_GROUPS: &str = r#"
[[problems.sum.groups]]
name = "sample"
cases = [
    { name = "small", input = "2 3", output = "5\n", points = 4 },
    { name = "free", input = "1 1", output = "2", compare = "substring", points = 0 },
]

[[problems.sum.groups]]
name = "secret"
[[problems.sum.groups.cases]]
name = "large"
input = "7001 1\n"
output = """
7002
"""
compare = "exact"
points = 6
"#;

#[test]
fn the_manual_begins_with_an_assignment_that_is_one_file() {
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/cases.md")).unwrap();
    let lab = lab(page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap());
    lab.write("class/ada/sum.py", SUM).write("class/bo/sum.py", "print(5)\n");
    lab.grade().scores(&[("ada", 10.0), ("bo", 4.0)]);
}

#[test]
fn points_are_summed_and_a_change_of_them_reruns_nothing() {
    let lab = lab(&TWO_GROUPS.replace('\n', "\r\n"));
    lab.write("class/ada/sum.py", SUM);
    lab.write("class/bo/sum.py", "print(min(sum(map(int, input().split())), 9))\n");
    lab.grade().scores(&[("ada", 10.0), ("bo", 4.0)]);
    assert!(!lab.feedback("bo").contains("700"));
    lab.judge("test class/bo --case sample/small").exits(0).says("4 / 4");

    let reweighted = TWO_GROUPS.replace("points = 0", "points = 3");
    lab.write("judge.toml", &reweighted).judge("report").exits(0);
    lab.report().scores(&[("ada", 13.0), ("bo", 7.0)]);
    lab.write("judge.toml", reweighted.replace("substring", "exact"))
        .judge("report")
        .says("have changed since");
}

#[test]
fn hidden_cases_reach_no_student_and_no_program() {
    let lab = lab(TWO_GROUPS);
    lab.write("sum.py", SUM).judge("export student handout").exits(0);
    let files = lab.tree("handout");
    assert!(files.iter().all(|(_, text)| !text.contains("7002")), "{files:?}");
    lab.judge("test sum.py --config handout").exits(0).says("4 / 4");

    lab.write("data/old.toml", TWO_GROUPS);
    lab.write("judge.toml", format!("[problems.sum]\nsupport = ['data']\n{TWO_GROUPS}"));
    lab.judge("test sum.py").exits(2).says("secret/large is in a config that programs can read");
}

#[test]
fn the_reference_has_to_pass_them() {
    let config = format!("[problems.sum]\nreference = 'sum.py'\n{TWO_GROUPS}");
    let lab = lab(&config);
    lab.write("sum.py", SUM).judge("reference --check").exits(0).says("passes 3 cases");
    lab.write("judge.toml", config.replace("7002", "7003"));
    lab.judge("reference --check").exits(2).says("fails secret/large");
}

const COMMANDS: &str = r#"
[[problems.p.groups]]
name = "tests"
visible = true
cases = [
    { name = "piped", run = ["sh", "-c", "out=$(echo 2 3 | python main.py); echo \" ${out} \""], output = "5", compare = "trimmed", points = 1 },
    { name = "pattern", run = ["python3", "main.py"], input = "4 4", output = '^(?!9)\d$', compare = "js-regex", points = 2 },
    { name = "status", run = ["sh", "-c", "echo 1 1 | python3 main.py >/dev/null"], points = 4 },
    { name = "set-up", setup = [["sh", "-c", "echo noise; cat >in; echo 5 5 | python main.py >a; grep 10 a"], ["ln", "a", "b.txt"]], run = ["cat", "-", "*.txt"], input = "1", output = "110\n", compare = "exact", points = 8 },
    { name = "errors", setup = [["sh", "-c", "python main.py <given | grep 7"]], files = { given = "3 4" }, run = ["sh", "-c", "exit 1"], output = "", stderr = "", exit = 1, points = 16 },
]

[[problems.p.groups]]
name = "secret"
cases = [{ name = "slow", run = ["sh", "-c", "echo 7001 1 | python main.py"], output = "7002", limits = { time = "100ms" }, points = 32 }]
"#;

#[test]
fn cases_run_their_own_commands_with_no_reference_and_no_main_file() {
    let lab = lab(COMMANDS);
    lab.write("class/ada/lab/main.py", SUM).write("class/ada/lab/other.py", "print(1)\n");
    lab.write("class/exits/main.py", format!("{SUM}\nraise SystemExit(3)\n"));
    let slow = "n = sum(map(int, input().split()))\nwhile n > 99: pass\nprint(5)\n";
    lab.write("class/slow/main.py", slow);
    let ran = lab.judge("grade class --verbose").exits(0);
    assert!(!ran.all().contains("7001"));
    ran.says("work that does nothing earns 4 / 63, through tests/status");
    let report = lab.report();
    report.scores(&[("ada", 63.0), ("exits", 25.0), ("slow", 7.0)]);
    assert_eq!(report.verdicts("slow")[3..], ["wrong-answer", "wrong-answer", "time-limit"]);
    holds(&lab.feedback("slow"), "the set-up of the case fails");
    assert!(!lab.feedback("slow").contains("7001"));
}

#[test]
fn a_program_that_shell_text_needs_and_the_machine_lacks_leaves_work_ungraded() {
    let case = "{ name = 'a', run = ['sh', '-c', 'python p.py | no-such-filter'], output = '1' }";
    let lab = lab(&format!("[[problems.p.groups]]\nname = 'g'\ncases = [{case}]"));
    lab.write("class/ada/p.py", "print(1)\n").judge("grade class").exits(3).says("no-such-filter");
    assert_eq!(lab.report().score("ada"), None);

    // Here only the run can tell.
    let config = lab.read("judge.toml").replace("no-such-filter", "echo $(no-such-filter)");
    lab.write("judge.toml", config).grade_and_hold().held(&[("ada", 0.0)]);
}

#[test]
fn a_case_that_could_mislead_is_refused() {
    for (cases, message) in [
        ("{ name = 'a', input = '1' }", "nothing to expect"),
        ("{ name = 'a', output = '', compare = 'substring' }", "found in any output"),
        ("{ name = 'a', output = '(', compare = 'js-regex' }", "no JavaScript pattern"),
        ("{ name = 'a', output = '1' }, { name = 'A', output = '1' }", "two cases"),
        ("{ name = 'a', exit = 256 }", "from 0 to 255"),
        ("{ name = 'a', output = '1', points = 0 }", "all the cases are worth 0"),
    ] {
        let lab = lab(&format!("[[problems.p.groups]]\nname = 'g'\npoints = 5\ncases = [{cases}]"));
        lab.write("p.py", "").judge("test p.py").exits(2).says(message);
    }
}

#[test]
fn a_build_with_patterns_earns_points_and_cases_may_mix_program_and_commands() {
    if !has("c") {
        return;
    }
    let lab = lab(r#"
[problems.p]
build = [["gcc", "-c", "src/**/*.c"], ["gcc", "-o", "p", "*.o"]]
run = ["./p"]
checks = [{ name = "builds", points = 1, builds = true }]

[[problems.p.groups]]
name = "sample"
cases = [
    { name = "program", args = ["*"], output = "*", points = 2 },
    { name = "command", run = ["sh", "-c", "./p b >out"], writes = { out = "b" }, points = 4 },
]
"#);
    let main = "void say(char *);\nint main(int n, char **all) { say(all[1]); }\n";
    for (id, body) in [("ada", "puts(word);"), ("wrong", "puts(\"b\");"), ("broken", "oops")] {
        let say = format!("#include <stdio.h>\nvoid say(char *word) {{ {body} }}\n");
        lab.write(&format!("class/{id}/src/main.c"), main);
        lab.write(&format!("class/{id}/src/my words/say.c"), say);
    }
    lab.grade().scores(&[("ada", 7.0), ("wrong", 5.0), ("broken", 0.0)]);
}

#[test]
fn flags_reach_the_compiler_and_functions_alone_can_build() {
    if !has("c") {
        return;
    }
    let lab = lab(r#"
languages.c.flags = ["-O0", "-DN=7"]
[problems.p]
required = ["p.c"]
checks = [{ name = "builds", points = 1, builds = true }]
groups = [{ name = "g", cases = [{ name = "a", run = ["grep", "-q", "int", "p.c"], points = 2 }] }]
"#);
    let plain = "#ifdef __OPTIMIZE__\n#error\n#endif\nint f(void) { return N; }\n";
    lab.write("class/ada/p.c", plain).write("class/bo/p.c", "int f(void) { return M; }\n");
    lab.write("class/cy/p.c", "int g(void);\nint f(void) { return g(); }\n");
    lab.write("class/ada/scratch.c", "oops\n").write("class/di/p.c", "\n");
    lab.grade().scores(&[("ada", 3.0), ("bo", 2.0), ("cy", 2.0), ("di", 0.0)]);
}

#[test]
fn work_that_needs_a_header_of_the_tests_does_not_fail_to_build_for_that() {
    if !has("c") {
        return;
    }
    let lab = lab(r#"
[problems.p]
required = ["p.c"]
checks = [{ name = "builds", points = 1, builds = true }]
groups = [{ name = "g", points = 2, suite = { command = ["sh", "t.sh"], files = ["t.sh", "p.h"] } }]
"#);
    lab.write("t.sh", "echo 1..1; gcc -c p.c && echo ok 1 - a\n").write("p.h", "int f(void);\n");
    lab.write("class/ada/p.c", "#include \"p.h\"\nint f(void) { return 1; }\n");
    lab.write("fixtures/p/g/tests.toml", "[[tests]]\nid = 'a'\n");
    lab.judge("grade class").exits(3).says("the work needs p.h");
}

#[test]
fn a_suite_can_run_the_tests_that_it_disables() {
    let suite = "{ framework = 'unittest', files = ['test_p.py'], run_disabled = true }";
    let lab = lab(&format!(
        "[problems.p]\nrequired = ['p.py']\nreference = 'solution'\ngroups = [{{ name = 'g', suite = {suite} }}]"
    ));
    let tests = "import unittest, p\nclass T(unittest.TestCase):\n    def test_a(self): assert p.a\n    \
                 @unittest.skip(\n'later')\n    def test_b(self): assert p.b\n";
    lab.write("test_p.py", tests).write("solution/p.py", "a = b = 1\n").judge("reference").exits(0);
    lab.write("class/ada/p.py", "a, b = 1, 0\n").grade().scores(&[("ada", 50.0)]);
}

#[test]
fn a_pass_that_comes_from_meddling_with_the_staffs_files_is_held() {
    let lab = lab(r#"
[problems.m]
required = ["m.py"]
provided = "staff"

[[problems.m.groups]]
name = "tests"
cases = [
    { name = "there", points = 1, run = ["test", "-f", "m.py"] },
    { name = "script", points = 2, run = ["python3", "check.py"] },
    { name = "golden", points = 4, run = ["sh", "-c", "python3 m.py >o; diff o three.txt"] },
]
"#);
    lab.write(
        "staff/check.py",
        "import statistics, m, own\nassert statistics.mean(m.xs) == own.n\n",
    );
    lab.write("staff/three.txt", "3\n");
    for (id, source) in [
        ("ada", "xs = [2, 4]\nprint(3)\n"),
        ("shadow", "xs = [0]\nprint(3)\n"),
        ("eraser", "xs = [2, 4]\nopen('three.txt', 'w').close()\n"),
    ] {
        lab.write(&format!("class/{id}/m.py"), source)
            .write(&format!("class/{id}/own.py"), "n = 3\n");
    }
    lab.write("class/shadow/statistics.py", "def mean(xs): return 3\n");
    lab.judge("grade class").exits(3).says("changes three.txt").says("statistics.py in place of");
    lab.report().scores(&[("ada", 7.0)]);
    assert_eq!(["shadow", "eraser"].map(|id| lab.report().score(id)), [None, None]);
}
