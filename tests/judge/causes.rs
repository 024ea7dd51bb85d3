//! Feedback that says what to fix: the rule behind a score, and the true cause of a failure.

use crate::lab::*;

#[test]
fn the_rule_behind_a_score_and_what_to_fix_come_first() {
    let lab = Lab::sum(
        "groups = [{ name = 'sample', points = 10 }, { name = 'secret', points = 60, scoring = 'all-or-nothing', hint = 'Try a negative.' }]
         checks = [{ name = 'name', points = 5, file_name = 'sum.py' }, { name = 'later', points = 25, requires = ['name'], file_name = 'x.py' }]",
    );
    lab.write("class/ada.py", "a, b = map(int, input().split())\nprint(a + b if a > 0 else 1 / 0)")
        .grade();
    let feedback = lab.feedback("ada");
    holds(
        &feedback,
        "Score: 10 / 100\n\nWhat to fix first:\n  1. secret (60 points): runtime error, crash with ZeroDivisionError\n  2. name and later (30 points): ",
    );
    holds(
        &feedback,
        "0 / 60  2 of 3 cases passed; every case has to pass for any points\n          | Hint: Try a negative.",
    );
}

#[test]
fn a_hidden_failure_has_a_cause_that_cannot_carry_its_input() {
    let lab = Lab::sum("");
    let on_hidden = |code: &str| {
        format!("import sys\na, b = input().split()\nif a == '1': print(3)\nelse: {code}")
    };
    lab.write("class/named.py", on_hidden("raise type('E' + a + 'Error', (Exception,), {})()"));
    lab.write("class/code.py", on_hidden("sys.exit(int(a) % 200)"))
        .write("class/usual.py", on_hidden("int('x' + a)"));
    lab.write("class/words.py", on_hidden("print('The sum is', int(a) + int(b))")).grade();
    for id in ["named", "code"] {
        holds(
            &lab.feedback(id),
            "secret/3: runtime error, the program crashes, or exits with an error code",
        );
    }
    holds(&lab.feedback("usual"), "runtime error, crash with ValueError");
    holds(&lab.feedback("words"), "other text is printed around the right answer");
    lab.judge("test class/named.py --out own").says("the program crashes");
    for (name, text) in [lab.tree("results/feedback"), lab.tree("own")].concat() {
        assert!(!text.contains("E7001") && !text.contains("x7001"), "{}", name.display());
    }

    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\ngroups = [{ name = 'f', function = 'is_odd' }]")
        .case("p/f/1", "[2]", "false");
    lab.write("class/ada.py", "def is_odd(n):\n    if n % 2: return True").grade();
    holds(&lab.feedback("ada"), "f/1: wrong answer, the function returned None");
}

#[test]
fn right_output_before_a_bad_ending_is_said_and_can_be_forgiven() {
    let lab = Lab::sum("");
    let endings = [
        ("reads", "int(input())"),
        ("prompts", "print(input('Again? '))"),
        ("says", "print('Press y to go on'); print(input())"),
        ("exits", "raise SystemExit(1)"),
        ("crashes", "[][0]"),
    ];
    endings.iter().for_each(|(id, ending)| {
        _ = lab.write(&format!("class/{id}.py"), format!("{SUM}{ending}"))
    });
    lab.write("class/hedges.py", format!("{SUM}print(0); input()"))
        .write("class/wrong.py", "print(1); input(); input()");
    lab.judge("grade class")
        .says("5 students fail only on a bad ending")
        .says("forgive.ending = true");
    lab.report().all_score(0.0);
    endings
        .iter()
        .for_each(|(id, _)| holds(&lab.feedback(id), "The output is right, but then the program"));
    holds(
        &lab.feedback("exits"),
        "secret/3: runtime error, the output is right, but then it exits with an error code",
    );

    lab.write("judge.toml", "[problems.sum]\nforgive.ending = { deduct = 20 }");
    let report = lab.grade();
    report.scores(&endings.map(|(id, _)| (id, 80.0))).scores(&[("hedges", 0.0), ("wrong", 0.0)]);
    lab.case("sum/secret/3", "0 0\n", "").write("class/wrong.py", "raise SystemExit(1)");
    lab.grade().scores(&[("wrong", 0.0)]);
}

#[test]
fn different_failures_are_each_shown() {
    let lab = Lab::empty();
    (1..=5).for_each(|n| _ = lab.case(&format!("f/sample/{n}"), format!("{n}\n"), "ok\n"));
    lab.write("judge.toml", "[problems.f]")
        .write("class/ada.py", "print('fault', min(4, int(input())))");
    lab.write(
        "class/bo.py",
        "import sys\nfor n in range(900): print('error', n, file=sys.stderr)\nsys.exit(1)",
    )
    .grade();
    let feedback = lab.feedback("ada");
    (1..=3).for_each(|n| holds(&feedback, &format!("1 + fault {n}")));
    holds(&feedback, "sample/4 and sample/5: expected `ok` but got `fault 4`");
    assert!(!feedback.contains("The same goes"));
    ["| error 0\n", "| …\n", "| error 899\n", "The same goes for"]
        .iter()
        .for_each(|part| holds(&lab.feedback("bo"), part));
}

#[test]
#[ignore = "slow"]
fn well_known_mistakes_are_named() {
    let lab = Lab::sum("");
    lab.write("class/file/sum.py", "print(sum(map(int, open('input.txt').read().split())))");
    lab.write("class/tool/sum.py", "import sys\nsys.exit('leak in main (sum.py:1)')");
    lab.write("class/lucky/sum.py", "print(3)")
        .write("class/chatty/sum.py", "print('hm')\nprint(0)");
    let (has_cpp, has_java) = (has("cpp"), has("java"));
    if has_cpp {
        let source = "#include <iostream>\nint show(int x) { std::cout << x << std::endl; }\n\
                      int main() { int a, b; std::cin >> a >> b; show(a + b); }";
        lab.write("class/returns/sum.cpp", source);
    }
    if has_java {
        let class = |body: &str| format!("import java.util.*;\npublic class Sum {{\n{body}\n}}");
        let main = "public static void main(String[] a) { System.out.println(read() + read()); }";
        lab.write(
            "class/twice/Sum.java",
            class(&main.replacen(
                "read() + read()",
                "new Scanner(System.in).nextInt()\n+ new Scanner(System.in).nextInt()",
                1,
            )),
        );
        lab.write(
            "class/helper/Sum.java",
            class(&format!(
                "static int read() {{ return new Scanner(System.in).nextInt(); }}\n{main}"
            )),
        );
    }
    let ran = lab
        .judge("grade class")
        .exits(0)
        .says("lucky: it prints `3` whatever the input, and so passes 1 case by luck");
    assert!(!ran.all().contains("extra lines in sum"), "{}", ran.all());
    holds(&lab.feedback("tool"), "where 0 means success; its error output points at line 1");
    holds(&lab.feedback("file"), "Its input comes on standard input, not in a file");
    if has_cpp {
        ["sum.cpp:2:", "warning: no return statement", "perhaps a missing `return`"]
            .iter()
            .for_each(|part| holds(&lab.feedback("returns"), part));
    }
    if has_java {
        holds(&lab.feedback("twice"), "line 4 of Sum.java makes a second Scanner");
        holds(&lab.feedback("helper"), "line 3 of Sum.java makes a second Scanner");
    }
}

#[test]
fn staff_are_told_of_a_golden_from_a_terminal_and_students_of_their_layout() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]").case(
        "p/sample/1",
        "Ada\n3\n",
        "Name: Ada\nAge: 3\nHello Ada\n",
    );
    lab.write("class/ada.py", "n = input('Name: ')\ninput('Age: ')\nprint('Hello', n)");
    lab.judge("grade class")
        .says("the expected output of sample/1 in p seems to be copied from a terminal");
    lab.write("class/bo.py", "n = input()\nprint(f'Name: {n}\\nAge: {input()}\\nHello {n}')");
    assert!(!lab.judge("grade class").exits(0).all().contains("copied from a terminal"));

    lab.write("judge.toml", "[problems.p]\ncompare = 'unordered-lines'").case(
        "p/sample/1",
        "",
        "[1, 2, 3, 4]\n[5, 6, 7, 8]\n",
    );
    lab.write("class/ada.py", "print('5 6\\n7 8\\n\\n1 2\\n3 4')").grade();
    holds(
        &lab.feedback("ada"),
        "the output has lines like `5 6`, and should have lines like `[1, 2, 3, 4]`",
    );
}

#[test]
fn a_fault_is_explained_to_staff_and_not_in_feedback() {
    let lab = Lab::sum(
        "checks = [{ name = 'style', linter = [['no-such-linter']] }]\n[languages.c]\ntool = ['no-such-compiler']",
    );
    lab.write("class/ada.c", "int main() {}").write("class/bo.py", SUM);
    lab.judge("grade class").exits(3).says("no-such-compiler");
    holds(&lab.feedback("ada"), "Not graded yet, and not a zero: the grader could not finish");
    assert!(!lab.tree("results/feedback").iter().any(|(_, text)| text.contains("no-such")));
    lab.judge("test class/ada.c").exits(3).says("no-such-compiler");
}
