//! Each setting takes effect or is said to have none, and results under different ones never mix.

use crate::lab::*;

const C_SUM: &str =
    "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }";

fn with_check(check: &str) -> Lab {
    let lab = Lab::sum(&format!(
        "[[problems.sum.groups]]\nname = 'sample'\npoints = 20
         [[problems.sum.groups]]\nname = 'secret'\npoints = 60\nrequires = ['it']
         [[problems.sum.checks]]\nname = 'it'\npoints = 20\n{check}"
    ));
    lab.write("class/right.c", C_SUM).write("class/some.c", "int main() { puts(\"3\"); }");
    lab.write("class/python.py", SUM);
    lab
}

#[test]
fn a_check_that_leaves_a_language_out_counts_as_met_and_its_points_are_shared() {
    if !has("c") {
        return;
    }
    let lab = with_check("languages = ['python3']\nsignatures = ['main()']");
    let report = lab.grade();
    assert_eq!(
        ["right", "some", "python"].map(|id| report.score(id).unwrap()),
        [100.0, 25.0, 20.0]
    );
    assert_eq!(report.student("some")["max_score"], 100);
    holds(
        &lab.read("results/feedback/some.txt"),
        "the points of it are shared among the other parts",
    );

    let lab = Lab::sum(
        "[[problems.sum.checks]]\nname = 'design'\npoints = 50\nmarks = 'm.csv'\nlanguages = ['python3']",
    );
    assert_eq!(lab.write("class/a.c", C_SUM).grade().score("a"), Some(150.0));
}

#[test]
fn a_part_that_cannot_run_in_an_allowed_language_holds_the_score() {
    if !has("c") {
        return;
    }
    let lab = with_check("signatures = ['main()']");
    lab.judge("grade class").exits(3).says("it could not run and counts as failed");
    lab.report().held(&[("right", 20.0)]);

    let lab = Lab::sum(
        "[[problems.sum.groups]]\nname = 'sample'\n[[problems.sum.groups]]\nname = 'secret'\ndrivers.python3 = 'd.py'",
    );
    lab.write("d.py", "")
        .write("class/a.c", C_SUM)
        .judge("grade class")
        .exits(3)
        .says("secret could not run");
}

#[test]
fn a_group_has_its_own_compare_or_checker() {
    let lab = Lab::sum(
        "checker = { program = 'yes.py', protocol = 'testlib' }
         [[problems.sum.groups]]\nname = 'sample'
         [[problems.sum.groups]]\nname = 'secret'\ncompare = 'exact'
         [[problems.sum.groups]]\nname = 'own'\nvisible = true\nchecker = { program = 'no.py', protocol = 'kattis' }",
    );
    lab.case("sum/own/1", "1 1", "2").write("yes.py", "").write("no.py", "exit(43)");
    lab.write("class/a.py", SUM.replace("print(", "print('', "));
    assert_eq!(
        lab.grade().verdicts("a"),
        ["accepted", "wrong-answer", "wrong-answer", "wrong-answer", "wrong-answer"]
    );
    lab.judge("export student repo").exits(0);
    lab.judge("test class/a.py --config repo").exits(1).says("checker rejects");
}

#[test]
fn a_setting_that_has_no_effect_is_named() {
    let groups = "[[problems.sum.groups]]\nname = 'sample'\ncompare = 'lines'\n[[problems.sum.groups]]\nname = 'secret'\ncompare = 'lines'";
    let checker = "checker = { program = 'c.py', protocol = 'kattis'";
    let idle = [
        (format!("{checker} }}\ncompare = 'exact'"), "`compare` has no effect"),
        (format!("{checker}, full_points = 5 }}"), "`full_points` has no effect"),
        (format!("{checker} }}\n{groups}"), "`checker` has no effect"),
        (format!("compare = 'tokens'\ntolerance = 0.1\n{groups}"), "`tolerance` has no effect"),
        ("compare = 'unordered-lines'\nforgive.order = { deduct = 50 }".to_owned(), "`forgive.order` has no effect"),
        ("compare = 'tokens'\nforgive.spacing = { deduct = 50 }".to_owned(), "`forgive.spacing` has no effect"),
        ("function = 'add'".to_owned(), "there are no `drivers`"),
        ("languages = ['python3']\n[[problems.sum.checks]]\nname = 'n'\nfile_name = 'a'\nlanguages = ['c']".to_owned(), "applies to none"),
        ("[languages.python3]\nfallback = 'python1'".to_owned(), "no language `python1`"),
        ("[late]\ndue = 2026-10-01 23:59:00\nzone = 'UTC'".to_owned(), "no time of submission is known"),
    ];
    for (config, warning) in idle {
        let lab = Lab::sum(&config);
        lab.write("c.py", "exit(42)").write("class/a.py", SUM);
        holds(&lab.judge("grade class").exits(0).stderr, warning);
    }
    let lab = Lab::sum("");
    assert!(
        !lab.write("class/a.py", SUM).judge("grade class").exits(0).stderr.contains("no effect")
    );
    lab.write("fixtures/sum/secret/9.args", "-v").judge("grade class").says("9.args has no input");
}

#[test]
fn results_from_before_and_after_an_edit_do_not_mix() {
    let edits = [("rules.py", "VERDICT = 43"), ("start.py", "# new"), ("fixed/sum.py", "print(0)")];
    for (file, edited) in edits {
        let lab = Lab::sum(
            "checker = { program = 'check.py', protocol = 'kattis' }\ntemplates = ['start.py']",
        );
        lab.write("check.py", "import rules\nexit(rules.VERDICT)")
            .write("rules.py", "VERDICT = 42");
        lab.write("start.py", "")
            .write("class/a.py", SUM)
            .write("class/b.py", SUM)
            .write("fixed/sum.py", SUM);
        lab.write(
            "overrides.toml",
            "[[override]]\nstudent = 'b'\nfile = 'fixed/sum.py'\nreason = 'x'",
        );
        lab.grade();
        lab.judge("grade class --student a").exits(0);
        lab.judge("grade class --shard 1/2 --out s1").exits(0);
        lab.write(file, edited)
            .judge("grade class --student a")
            .exits(2)
            .says("grade the whole class");
        lab.judge("grade class --shard 2/2 --out s2").exits(0);
        lab.judge("merge s1 s2 --out merged").exits(2).says("differ in their");
    }
}

#[test]
fn printing_every_answer_earns_nothing_and_a_fixed_label_is_no_answer() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\nforgive.prompts = true");
    lab.case("p/1", "1", "Result:\n<17>").case("p/2", "2", "Result:\n<4>");
    lab.write("class/all.py", "print('Result:')\nfor n in range(99): print('maybe: <%d>' % n)");
    lab.write(
        "class/polite.py",
        "print('Number:')\nprint('Result:\\n<%d>' % [17, 4][int(input()) - 1])",
    );
    assert_eq!(["all", "polite"].map(|id| lab.grade().score(id).unwrap()), [0.0, 100.0]);
}

#[test]
fn a_linter_whose_command_is_there_but_does_not_start_costs_nobody_points() {
    for command in [
        "['python3', '-m', 'no_such_linter', '{sources}']",
        "['sh', '-c', 'no-such-linter $0', '{main}']",
    ] {
        let check =
            format!("[[problems.sum.checks]]\nname = 'it'\nlinter = [{command}, ['true']]\n");
        let lab = Lab::sum(&format!("{check}points = 20"));
        lab.write("class/a.py", SUM)
            .judge("grade class")
            .exits(2)
            .says("does not start")
            .says("such");
        let lab = Lab::sum(&check);
        lab.write("class/a.py", SUM).judge("grade class").exits(0).says("is skipped");
        assert_eq!(lab.report().work("a")["checks"][0]["skipped"], true);
    }
    let strict = "['sh', '-c', 'grep -q Author $0 || { echo no author >&2; exit 1; }', '{main}']";
    let lab = Lab::sum(&format!(
        "[[problems.sum.checks]]\nname = 'it'\npoints = 20\nlinter = [{strict}]"
    ));
    assert_eq!(lab.write("class/a.py", SUM).grade().score("a"), Some(100.0));
}

#[test]
fn a_driver_gets_the_input_file_and_the_output_variable() {
    let lab = Lab::sum(
        "input_file = 'in.txt'\noutput_env = 'OUT'\nfunction = 'add'\ndrivers.python3 = 'd.py'",
    );
    let driver = "import judge_harness, os\nnumbers = map(int, open('in.txt').read().split())\n\
                  print(judge_harness.load()(*numbers), file=open(os.environ['OUT'], 'w'))";
    lab.write("d.py", driver).write("class/ada.py", "def add(a, b): return a + b");
    lab.grade().all_score(100.0);
}
