//! `init`, checkers, `verify` and `stress`.

use crate::lab::*;

#[test]
fn init_writes_an_assignment_that_grades_and_overwrites_nothing() {
    let lab = Lab::empty();
    lab.judge("init .").exits(0);
    lab.judge("grade fixtures/submissions").exits(0).says("100 / 100");
    lab.judge("verify").exits(0).says("wrong_answer/no_signs.py: wrong answer");
    lab.write("other/reference/sum.py", "mine")
        .judge("init other")
        .exits(2)
        .says("other/reference/sum.py is in the way");
    assert_eq!(lab.tree("other").len(), 1);
    lab.judge("init magic --example magic-squares").exits(0);
    lab.judge("test magic/template/MagicSquare.py --config magic").exits(1).says("Score: 10 / 100");
}

#[test]
fn a_case_may_have_arguments_and_files() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\nsupport = ['data']").write("data/all.txt", "everyone");
    lab.case("p/1", "", "['a b', '-c'] own everyone")
        .write("fixtures/p/1.args", "'a b' -c\r\n")
        .write("fixtures/p/1.files/own.txt", "own");
    lab.write(
        "class/a.py",
        "import sys\nprint(sys.argv[1:], open('own.txt').read(), open('data/all.txt').read())",
    )
    .grade()
    .all_score(100.0);
    lab.write("fixtures/p/1.files/a.py", "")
        .judge("grade class")
        .exits(3)
        .says("would replace the student's source");
}

/// One student prints `said`, and the checker is `code` with that in `out`.
fn checked(protocol: &str, code: &str) -> (Lab, Ran) {
    let lab = Lab::empty();
    lab.write(
        "judge.toml",
        format!(
            "[problems.p]\nchecker = {{ program = 'check.py', protocol = '{protocol}', args = \
             ['x'], time = '500ms' }}"
        ),
    );
    let read = if protocol == "kattis" {
        "[open(a[1]).read(), sys.stdin.read(), open(a[2]).read()]"
    } else {
        "[open(p).read() for p in a[1:4]]"
    };
    let start = format!(
        "import sys\na = sys.argv\nif ({read}, a[4]) != (['in\\n', 'out\\n', 'ans'], 'x'): \
         exit(99)\n"
    );
    lab.write(
        "check.py",
        format!("{start}def put(name, text): open(a[3] + name, 'w').write(text)\n{code}"),
    );
    let ran = lab
        .case("p/sample/1", "in", "ans")
        .write("class/a.py", "print('out')")
        .judge("grade class");
    (lab, ran)
}

#[test]
#[ignore = "slow"]
fn checkers_accept_reject_and_give_partial_credit() {
    let rows = [
        ("kattis", "exit(42)", 100.0),
        ("kattis", "exit(43)", 0.0),
        ("kattis", "put('score_multiplier.txt', '0.25'); exit(42)", 25.0),
        ("kattis", "put('score.txt', '60'); exit(42)", 60.0),
        ("testlib", "exit(0)", 100.0),
        ("testlib", "exit('wrong answer')", 0.0),
        ("testlib", "exit(2)", 0.0),
        ("testlib", "sys.stderr.write('points 0.5 half'); exit(7)", 50.0),
        ("testlib", "sys.stderr.write('partially correct (3) few'); exit(3)", 3.0),
        ("testlib", "sys.stderr.write('ok so far\\npartially correct (0)')", 0.0),
        ("testlib", "sys.stderr.write('n = 2\\npartially correct (50) half'); exit(50)", 50.0),
        ("testlib", "sys.stderr.write('n = 2partially correct (1)'); exit(1)", 1.0),
        ("testlib", "sys.stderr.write('points read\\npoints 0.25 some'); exit(7)", 25.0),
        ("testlib", "exit('read partially correct (100)\\nwrong answer')", 0.0),
        ("testlib", "exit('ValueError: not a number')", 0.0),
    ];
    for (protocol, code, score) in rows {
        let (lab, ran) = checked(protocol, code);
        ran.exits(0);
        assert_eq!(lab.report().score("a"), Some(score), "{code}");
    }
    let (lab, _) = checked(
        "kattis",
        "put('teammessage.txt', 'for you'); put('judgemessage.txt', 'for us'); exit(43)",
    );
    let feedback = lab.read("results/feedback/a.txt");
    assert!(feedback.contains("For you") && !feedback.contains("for us"));
    lab.judge("show a").says("for us");
}

#[test]
fn a_checker_that_breaks_its_protocol_is_a_judge_error() {
    let rows = [
        ("kattis", "exit(0)"),
        ("kattis", "while True: pass"),
        ("kattis", "put('score.txt', '101'); exit(42)"),
        ("kattis", "put('score.txt', 'nan'); exit(42)"),
        ("kattis", "put('score.txt', '1'); exit(43)"),
        ("testlib", "1 / 0"),
        ("testlib", "exit(3)"),
        ("testlib", "import os; os.abort()"),
        ("testlib", "does not parse"),
        ("testlib", "print('debug', file=sys.stderr); 1 / 0"),
        ("testlib", "import argparse; argparse.ArgumentParser().parse_args()"),
        ("testlib", "sys.stderr.write('points 1\\npoints 0'); exit(7)"),
    ];
    for (protocol, code) in rows {
        let (lab, ran) = checked(protocol, code);
        ran.exits(3).says("check.py");
        assert_eq!(
            (lab.report().verdicts("a"), lab.report().score("a")),
            (vec!["judge-error"], None),
            "{code}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_checkers_crash_is_no_rejection_in_any_language() {
    let checkers = [
        ("go", "check.go", "package main\nfunc main() { var none []int; println(none[1]) }"),
        ("ruby", "check.rb", "nil.size"),
        ("javascript", "check.js", "null.length"),
        (
            "java",
            "Check.java",
            "class Check { public static void main(String[] a) { a[9].trim(); } }",
        ),
    ];
    for (_, file, source) in checkers.into_iter().filter(|(language, ..)| has(language)) {
        let lab = Lab::sum(&format!("checker = {{ program = '{file}', protocol = 'testlib' }}"));
        lab.write(file, source)
            .write("class/a.py", SUM)
            .judge("grade class")
            .exits(3)
            .says("crashed");
    }
}

#[test]
fn numbers_may_differ_by_a_tolerance() {
    let lab = Lab::sum("compare = 'tokens'\ntolerance = 1e-3");
    lab.write("class/near.py", SUM.replace("print(", "print(0.0009 + "))
        .write("class/nan.py", "print('nan')");
    assert_eq!([lab.grade().score("near"), lab.report().score("nan")], [Some(100.0), Some(0.0)]);
}

#[test]
fn verify_reports_surprises_and_weak_spots() {
    let lab = Lab::sum("reference = 'ref.py'\nvalidator = 'valid.py'");
    lab.write("ref.py", SUM)
        .write("valid.py", "assert len(input().split()) == 2")
        .write("solutions/sum/accepted/a.py", SUM);
    lab.write(
        "solutions/sum/wrong_answer/b.py",
        "print(sum(abs(int(n)) for n in input().split()))",
    )
    .write("solutions/sum/accepted/c.swift", "x");
    lab.case("sum/secret/4", "1 2", "3");
    let ran = lab
        .judge("verify")
        .exits(0)
        .says("only one case catches it: secret/3")
        .says("secret/4 has the same input as sample/1");
    ran.says("suggests a time limit of").says("c.swift: skipped");

    let surprises = [
        ("solutions/sum/wrong_answer/b.py", SUM, "no case gives wrong answer"),
        ("solutions/sum/accepted/a.py", "1 / 0", "unexpected runtime error on sample/1"),
        ("fixtures/sum/secret/4.in", "1 1 1", "the input of secret/4 is invalid"),
        ("ref.py", "print(0)", "stale: fixtures/sum/sample/1.ans"),
    ];
    for (name, text, said) in surprises {
        let before = lab.read(name);
        lab.write(name, text).judge("verify").exits(1).says(said);
        lab.write(name, before);
    }
}

#[test]
fn stress_finds_shrinks_and_saves_an_input() {
    let lab = Lab::empty();
    lab.judge("init .").exits(0);
    lab.judge("stress solutions/sum/accepted/loop.py --runs 10")
        .exits(0)
        .says("no difference in 10 inputs");
    let stress = "stress solutions/sum/wrong_answer/no_signs.py --save sign";
    lab.judge(stress).exits(1).says("Input\n1\n-1\n");
    assert_eq!(
        [lab.read("fixtures/sum/random/sign.in"), lab.read("fixtures/sum/random/sign.ans")],
        ["1\n-1\n", "-1\n"]
    );
    lab.judge(stress).exits(2).says("is there already");
}

#[test]
fn stress_does_not_say_that_it_shrank_a_functions_arguments() {
    let lab = Lab::empty();
    let group = "name = 'g'\nfunction = 'f'\ngenerator = { program = 'gen.py', count = 1 }";
    let problem = "reference = 'ref.py'\nvalidator = 'valid.py'";
    lab.write("judge.toml", format!("[problems.p]\n{problem}\n[[problems.p.groups]]\n{group}"));
    lab.write("gen.py", "print([50])").write("ref.py", "print(1)").write("valid.py", "pass");
    lab.write("p.py", "def f(n): return 0").judge("reference").exits(0);
    lab.judge("stress p.py").exits(1).says("seed 1, not shrunk").says("Input\n[50]");
}

#[test]
fn stress_catches_a_solution_that_lacks_a_square() {
    let lab = Lab::empty();
    lab.write(
        "forming.py",
        std::fs::read(format!("{PROJECT}/solutions/forming/wrong_answer/seven_squares.py"))
            .unwrap(),
    );
    lab.bundled("stress forming.py").exits(1).says("wrong answer on seed");
}

#[test]
fn a_tolerance_is_absolute_or_relative_and_a_bare_one_is_told_how_wide_it_is() {
    let lab = Lab::sum("compare = 'tokens'\ntolerance = 0.01\nreference = 'ref.py'");
    lab.write("ref.py", SUM).write("class/off.py", "print(sum(map(int, input().split())) + 1)");
    lab.judge("reference").exits(0).says("an error of up to 70.05 where the golden has 7005");
    for (tolerance, score) in [("absolute = 0.01", 0.0), ("relative = 0.01", 50.0)] {
        let config = format!("[problems.sum]\ncompare = 'tokens'\ntolerance = {{ {tolerance} }}");
        lab.write("judge.toml", config).grade().all_score(score);
    }
    for (table, why) in [("{}", "needs `absolute`"), ("{ absolut = 1 }", "`absolute`")] {
        let config = format!("[problems.sum]\ncompare = 'tokens'\ntolerance = {table}");
        lab.write("judge.toml", config).judge("grade class").exits(2).says(why);
    }
}
