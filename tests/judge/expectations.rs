//! What cases expect besides standard output, `contains` and `regex`, hints and waivers.

use crate::lab::{Lab, SUM, SYSTEM_PYTHON, has, holds, levels, utf16};

const COPY: &str = "import sys
if len(sys.argv) < 2:
    print('usage: copy WORD', file=sys.stderr)
    sys.exit(2)
open('out.txt', 'w').write(sys.argv[1] + '\\n')
print('done')
";

fn copy() -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.copy]\nreference = 'answer.py'\nexpect = ['stdout', 'exit', 'stderr', 'out.txt']");
    lab.write("answer.py", COPY)
        .write("fixtures/copy/sample/none.args", "")
        .write("fixtures/copy/sample/word.args", "'a b'");
    lab.judge("reference").exits(0);
    lab
}

#[test]
fn each_expected_thing_has_its_golden_its_cause_and_its_diff() {
    if !has("python3") {
        return;
    }
    let lab = copy();
    assert_eq!(lab.read("fixtures/copy/sample/none.exit"), "2\n");
    assert_eq!(lab.read("fixtures/copy/sample/none.err"), "usage: copy WORD\n");
    assert_eq!(lab.read("fixtures/copy/sample/word.expected/out.txt"), "a b\n");
    lab.write("fixtures/copy/sample/word.expected/out.txt", utf16("a b\n"));
    lab.write("class/right/copy.py", COPY)
        .write("class/code/copy.py", COPY.replace("exit(2)", "exit(1)"));
    lab.write("class/stream/copy.py", COPY.replace(", file=sys.stderr", ""));
    lab.write("class/content/copy.py", COPY.replace("argv[1] +", "argv[1].upper() +"));
    lab.write("class/stale/copy.py", COPY.replace("open('out.txt', 'w').write", "'out.txt', "))
        .write("class/stale/out.txt", "a b\n");
    lab.write("class/early/copy.py", format!("open('out.txt', 'w')\n{COPY}"));
    lab.write("class/crash/copy.py", COPY.replace("< 2", "< 0"));
    let report = lab.grade();
    report.scores(&[
        ("right", 100.0),
        ("code", 50.0),
        ("stream", 50.0),
        ("content", 50.0),
        ("stale", 50.0),
        ("early", 50.0),
        ("crash", 50.0),
    ]);
    assert_eq!(report.verdicts("code")[0], "wrong-answer");
    assert_eq!(report.verdicts("crash")[0], "runtime-error");
    for (id, said) in [
        ("code", "The program exits with code 1, where code 2 is expected."),
        ("stream", "Standard error is empty."),
        ("stream", "standard error:\n        1 - usage: copy WORD"),
        ("content", "out.txt:\n        1 - a b\n        1 + A B"),
        ("content", "(arguments: 'a b')"),
        ("stale", "The program does not write out.txt."),
        ("early", "The program writes out.txt, which it should not."),
    ] {
        holds(&lab.feedback(id), said);
    }
    lab.judge("export student handout").exits(0);
    lab.judge("test class/right --config handout").exits(0);
    lab.judge("test class/early --config handout").exits(1);
}

#[test]
fn an_exit_code_by_hand_is_kept_and_checked() {
    if !has("python3") {
        return;
    }
    let lab = copy();
    lab.write("fixtures/copy/sample/none.exit", "nonzero\r\n").judge("reference").exits(0);
    assert_eq!(lab.read("fixtures/copy/sample/none.exit"), "nonzero\r\n");
    lab.write("class/other/copy.py", COPY.replace("exit(2)", "exit(-1)"))
        .write("class/zero/copy.py", COPY.replace("exit(2)", "exit()"));
    lab.grade().scores(&[("other", 100.0), ("zero", 50.0)]);
    lab.write("fixtures/copy/sample/none.exit", "any").grade().all_score(100.0);
    lab.write("fixtures/copy/sample/word.exit", "nonzero")
        .judge("reference")
        .exits(2)
        .says("does not match");
    lab.write("fixtures/copy/sample/word.exit", "one")
        .judge("grade class")
        .exits(2)
        .says("a number from 0 to 255");
}

#[test]
fn a_programs_own_path_is_the_same_at_every_level() {
    if has("c") {
        let lab = Lab::empty();
        let source = "#include <stdio.h>\nint main(int n, char **v) { fprintf(stderr, \"usage: %s\\n\", v[0]); return 1; }";
        lab.write("judge.toml", "[problems.a]\nreference = 'a.c'\nexpect = ['stderr', 'exit']");
        lab.write("a.c", source)
            .write("class/ada/a.c", source)
            .write("fixtures/a/1.args", "")
            .judge("reference")
            .exits(0);
        for level in levels() {
            lab.judge(&format!("grade class --isolation {level}")).exits(0);
            lab.report().all_score(100.0);
        }
    }
}

#[test]
fn a_link_is_not_a_written_file() {
    if has("python3") {
        let lab = Lab::empty();
        lab.write("judge.toml", format!("[problems.a]\nexpect = ['out/1.ans']\n{SYSTEM_PYTHON}"))
            .write("fixtures/a/1.in", "");
        lab.write("fixtures/a/1.expected/out/1.ans", "secret\n");
        let target = lab.path("fixtures/a/1.expected/out");
        lab.write("class/link/a.py", format!("import os\nos.symlink({target:?}, 'out')"));
        lab.write(
            "class/right/a.py",
            "import os\nos.mkdir('out')\nprint('secret', file=open('out/1.ans', 'w'))",
        );
        for level in levels() {
            lab.judge(&format!("grade class --isolation {level}")).exits(0);
            lab.report().scores(&[("link", 0.0), ("right", 100.0)]);
        }
    }
}

#[test]
fn contains_and_regex_look_for_lines_in_order() {
    if !has("python3") {
        return;
    }
    for (mode, golden) in [("contains", "Sum\n3\n"), ("regex", "^Sum\\b\n\\b3$\n")] {
        let lab = Lab::empty();
        lab.write("judge.toml", format!("[problems.sum]\ncompare = '{mode}'\nreference = 'class/right/sum.py'\nforgive.case = {{ deduct = 10 }}"));
        lab.case("sum/sample/1", "", utf16(golden));
        for (id, printed) in [
            ("right", "Hi\\nSum of both:\\nit is 3 "),
            ("order", "3\\nSum"),
            ("longer", "Sum 13"),
            ("case", "SUM 3"),
        ] {
            lab.write(&format!("class/{id}/sum.py"), format!("print('{printed}')"));
        }
        lab.write("answer.py", lab.read("class/right/sum.py"));
        lab.write("judge.toml", lab.read("judge.toml").replace("class/right/sum.py", "answer.py"));
        lab.judge("reference").exits(0).says("0 changed");
        lab.grade().scores(&[("right", 100.0), ("order", 0.0), ("longer", 0.0), ("case", 90.0)]);
        holds(&lab.feedback("order"), "` after line 2.");
        lab.write("answer.py", "print('[a+b]')")
            .judge("reference")
            .exits(2)
            .says("never overwritten");
        std::fs::remove_file(lab.path("fixtures/sum/sample/1.ans")).unwrap();
        lab.judge("reference").exits(0);
        lab.judge("test answer.py").exits(0);
    }
    let lab = Lab::sum("compare = 'regex'");
    lab.write("fixtures/sum/secret/1.ans", "(").write("class/ada/sum.py", SUM);
    lab.judge("grade class").exits(2).says("`(` is not a pattern");
}

#[test]
fn a_waived_case_counts_as_passed_and_says_why() {
    if !has("python3") {
        return;
    }
    let lab = Lab::sum("waive = { 'secret/3' = 'negative numbers were not in the handout' }");
    lab.write(
        "class/ada/sum.py",
        "a, b = input().split()\nassert a.isdigit()\nprint(int(a) + int(b))",
    );
    lab.write("class/broken/sum.py", "(").grade().scores(&[("ada", 100.0), ("broken", 0.0)]);
    holds(
        &lab.feedback("ada"),
        "secret/3 is waived for everyone: negative numbers were not in the handout",
    );
    lab.judge("export student handout").exits(0);
    lab.judge("test class/ada --config handout").exits(0);
    lab.write("judge.toml", "[problems.sum]\nwaive = { 'secret/9' = 'x' }")
        .judge("grade class")
        .exits(2)
        .says("there is no case `secret/9`");
}

#[test]
fn a_golden_that_nothing_is_compared_with_is_named() {
    let lab = Lab::sum("");
    lab.write("fixtures/sum/sample/1.exit", "1").write("class/ada/sum.py", SUM);
    lab.judge("grade class").says("nothing is compared with fixtures/sum/sample/1.exit");
}

#[test]
fn an_empty_folder_of_a_case_is_there_also_after_an_export() {
    if has("python3") {
        let lab = Lab::empty();
        lab.write("judge.toml", "[problems.a]")
            .case("a/sample/1", "", "[]")
            .write("class/ada/a.py", "import os\nprint(os.listdir('out'))");
        std::fs::create_dir_all(lab.path("fixtures/a/sample/1.files/out")).unwrap();
        lab.grade().all_score(100.0);
        lab.judge("export student handout").exits(0);
        lab.judge("test class/ada --config handout").exits(0);
    }
}

#[test]
fn text_that_is_printed_whatever_the_input_is_no_answer() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\ncompare = 'contains'");
    lab.case("p/1", "7", "prime").case("p/2", "8", "not prime").case("p/3", "11", "prime");
    lab.write("fixtures/p/4.dialogue", "< Number:\n> 5\n< prime\n");
    let chatty = "n = int(input('Is it prime or not prime? Number: '))\nprint(n, ";
    let programs = [
        ("right", format!("{chatty}'is', 'not prime' if n == 8 else 'prime')"), 100.0),
        ("one-wrong", format!("{chatty}'is', 'not prime' if n > 7 else 'prime')"), 75.0),
        ("inverted", format!("{chatty}'is', 'prime' if n == 8 else 'not prime')"), 0.0),
        ("only-prompt", format!("{chatty})"), 0.0),
        ("both", format!("{chatty}'is prime, not prime')"), 0.0),
        ("constant", "input('Number: ')\nprint('not prime')".to_owned(), 0.0),
    ];
    programs.iter().for_each(|(id, source, _)| _ = lab.write(&format!("class/{id}.py"), source));
    lab.grade().scores(&programs.map(|(id, _, score)| (id, score)));
}

#[test]
fn a_case_may_look_for_a_greeting_and_a_pass_that_is_taken_back_meets_no_requirement() {
    let check =
        "checks = [{ name = 'c', points = 10, requires = ['main'], forbid.calls = ['eval'] }]";
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.p]\ncompare = 'contains'\n{check}"));
    lab.case("p/1", "1", "Welcome").case("p/2", "2", "even").case("p/3", "3", "odd");
    lab.write("class/right.py", "print('Welcome', ['even', 'odd'][int(input()) % 2])");
    lab.write("class/all.py", "print('Welcome, even or odd', input())");
    lab.grade().scores(&[("right", 110.0), ("all", 0.0)]);
}

#[test]
fn a_leftover_copy_of_an_expected_file_passes_nobody() {
    for (key, copy) in [
        ("provided = 'staff'", "staff/out.txt"),
        ("support = ['out.txt']", "out.txt"),
        ("", "fixtures/p/1.files/out.txt"),
    ] {
        let lab = Lab::empty();
        lab.write("judge.toml", format!("[problems.p]\nexpect = ['out.txt']\n{key}"));
        lab.write("fixtures/p/1.in", "1").write("fixtures/p/1.expected/out.txt", "1");
        lab.write(copy, "1").write("class/idle/p.py", "input()");
        lab.write("class/right/p.py", "open('out.txt', 'w').write(input())");
        lab.grade().scores(&[("right", 100.0), ("idle", 0.0)]);
    }
}

#[test]
fn the_reference_tells_an_input_that_has_to_stay_from_a_leftover() {
    let lab = Lab::empty();
    let config = "[problems.p]\nexpect = ['db']\nsupport = ['db']\nreference = 'ref.py'";
    lab.write("judge.toml", config).write("db", "a").write("class/idle.py", "input()");
    for (case, golden) in [("a", "a"), ("b", "b")] {
        lab.write(&format!("fixtures/p/{case}.in"), case);
        lab.write(&format!("fixtures/p/{case}.expected/db"), golden);
    }
    lab.write("ref.py", "if input() == 'b': open('db', 'w').write('b')").grade().all_score(50.0);
    lab.write("ref.py", "open('db', 'w').write(input())").grade().all_score(0.0);
    std::fs::remove_file(lab.path("ref.py")).unwrap();
    lab.judge("grade class").exits(3).says("neither reads nor writes");
}

#[test]
fn what_a_build_writes_over_a_provided_file_is_not_what_a_run_wrote() {
    let lab = Lab::empty();
    let commands = "build = [['python3', 'p.py']]\nrun = ['true']";
    let config = format!("[problems.p]\nexpect = ['out']\nprovided = 'staff'\n{commands}");
    lab.write("judge.toml", config).write("staff/out", "0").write("fixtures/p/1.in", "");
    lab.write("fixtures/p/1.expected/out", "1")
        .write("class/a/p.py", "open('out', 'w').write('1')");
    lab.grade().all_score(0.0);
}

#[test]
fn a_case_may_look_for_text_that_the_reference_always_prints() {
    let lab = Lab::empty();
    let right = "print('Welcome')\nprint(input())\nprint('Goodbye')\n";
    lab.write("judge.toml", "[problems.p]\ncompare = 'contains'\nreference = 'p.py'")
        .write("p.py", right);
    lab.case("p/1", "a", "Welcome").case("p/2", "b", "Goodbye").write("class/right/p.py", right);
    lab.write("class/rude/p.py", "print('Welcome')\nprint(input())\n");
    lab.grade().scores(&[("right", 100.0), ("rude", 50.0)]);
}

#[test]
fn a_number_in_a_prompt_is_no_answer() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\ncompare = 'contains'")
        .case("p/1", "1 1", "2")
        .case("p/2", "3 4", "7");
    let program = |answer: &str| {
        format!("a, b = map(int, input('Enter 2 numbers: ').split())\nprint({answer})")
    };
    lab.write("class/right/p.py", program("a + b"))
        .write("class/wrong/p.py", program("7 * (a > 1)"));
    lab.grade_and_hold().scores(&[("right", 100.0)]).held(&[("wrong", 100.0)]);
}
