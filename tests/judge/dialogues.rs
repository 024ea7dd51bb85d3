//! Dialogues, which run on a terminal.

use crate::lab::{Lab, SYSTEM_PYTHON, has, holds, levels, utf16};

const GREET: &str = "< Name:\n> Ada\n< Age:\n> 7\n<~ ^Ada is 7$\n";
const PYTHON: &str = "name = input('Name: ')\nprint(name, 'is', input('Age: '))\n";

fn greet(config: &str, dialogue: impl AsRef<[u8]>) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.greet]\n{config}"))
        .write("fixtures/greet/sample/1.dialogue", dialogue);
    lab
}

#[test]
fn unflushed_prompts_are_seen_in_each_language_at_every_level() {
    let lab = greet(SYSTEM_PYTHON, utf16(GREET));
    for (language, file, source) in [
        ("python3", "greet.py", PYTHON),
        (
            "c",
            "greet.c",
            "#include <stdio.h>\nint main(void) { char n[9]; int a; printf(\"Name: \"); scanf(\"%s\", n); printf(\"Age: \"); scanf(\"%d\", &a); printf(\"%s is %d\", n, a); }",
        ),
        (
            "java",
            "Greet.java",
            "class Greet { public static void main(String[] a) { var s = new java.util.Scanner(System.in); System.out.print(\"Name: \"); var n = s.nextLine(); System.out.print(\"Age: \"); System.out.println(n + \" is \" + s.nextInt()); } }",
        ),
        (
            "javascript",
            "greet.js",
            "const r = require('readline').createInterface({ input: process.stdin, output: process.stdout });\nr.question('Name: ', (n) => r.question('Age: ', (a) => { console.log(n, 'is', a); r.close(); }));",
        ),
        ("shell", "greet.sh", "read -p 'Name: ' n\nread -p 'Age: ' a\necho \"$n is $a\""),
        (
            "go",
            "greet.go",
            "package main\nimport \"fmt\"\nfunc main() { var n, a string; fmt.Print(\"Name: \"); fmt.Scan(&n); fmt.Print(\"Age: \"); fmt.Scan(&a); fmt.Println(n, \"is\", a) }",
        ),
    ] {
        if has(language) {
            lab.write(&format!("class/{language}/{file}"), source);
        }
    }
    for level in levels() {
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        lab.report().all_score(100.0);
    }
}

#[test]
fn waiting_is_told_from_being_slow() {
    if !has("python3") || !has("javascript") {
        return;
    }
    let lab = greet("", GREET);
    lab.write("class/sleeps/greet.py", format!("import time\ntime.sleep(2.5)\n{PYTHON}"));
    lab.write("class/timer/greet.js", "process.stdin.on('data', (d) => console.log(`${d}`[0] == 'A' ? 'Age:' : 'Ada is 7'));\nsetTimeout(() => console.log('Name:'), 2500);");
    lab.write("class/password/greet.py", format!("from getpass import getpass as input\n{PYTHON}"));
    lab.write(
        "class/silent/greet.py",
        "name = input()\nprint('Name: Age:')\nprint(name, 'is', input())",
    );
    lab.write("class/readline/greet.py", "import readline\ninput('Who? ')");
    lab.write("class/all-at-once/greet.py", "print('Name: Age:\\nAda is 7')");
    lab.write("class/crashes/greet.py", "int(input('Name: '))");
    let report = lab.grade();
    report.scores(&[
        ("sleeps", 100.0),
        ("timer", 100.0),
        ("password", 100.0),
        ("silent", 0.0),
        ("all-at-once", 0.0),
    ]);
    if cfg!(target_os = "linux") {
        assert_eq!([report.verdicts("silent"), report.verdicts("readline")], [["wrong-answer"]; 2]);
        holds(
            &lab.feedback("silent"),
            "The program waits for input without having printed `Name:`.",
        );
    }
    holds(&lab.feedback("all-at-once"), "The program ends before it has read `Ada`.");
    holds(&lab.feedback("crashes"), "crashed with ValueError");
    holds(&lab.read("results/feedback/crashes.html"), "Conversation");
}

#[test]
fn the_echo_of_a_reply_is_not_the_programs_answer() {
    if has("python3") {
        let lab = greet("", "> 42\n< 42\n");
        lab.write("class/mute/greet.py", "input()").write("class/right/greet.py", "print(input())");
        lab.grade().scores(&[("mute", 0.0), ("right", 100.0)]);
    }
}

#[test]
fn a_dialogue_can_end_the_input_and_expect_an_exit_code() {
    if has("python3") {
        let lab = greet("expect = ['stdout', 'exit']", "> a\n> b\n>^D\n< 2 lines\n");
        lab.write("fixtures/greet/sample/1.exit", "3");
        let count = "import sys\nprint(len(sys.stdin.readlines()), 'lines')\n";
        lab.write("class/right/greet.py", format!("{count}exit(3)"))
            .write("class/waits/greet.py", format!("{count}input()"));
        lab.grade().scores(&[("right", 100.0), ("waits", 0.0)]);
        holds(&lab.feedback("waits"), "waits for more input, where it should exit with code 3");
    }
}

#[test]
fn a_flood_is_stopped_and_a_hidden_dialogue_stays_hidden() {
    if has("python3") {
        let lab = greet("limits.output = '64KiB'", GREET);
        lab.write("fixtures/greet/secret/1.dialogue", "< Name:\n> Zebedee\n< Wombat");
        lab.write("class/flood/greet.py", "while True: print('x' * 99)")
            .write("class/ada/greet.py", PYTHON);
        assert_eq!(lab.grade().verdicts("flood")[0], "output-limit");
        assert!(
            lab.tree("results/feedback")
                .iter()
                .all(|(_, text)| !text.contains("Zebedee") && !text.contains("Wombat"))
        );
    }
}

#[test]
fn mistakes_in_a_dialogue_are_named() {
    let lab = greet("", "< Name:\nAda\n");
    lab.write("class/ada/greet.py", PYTHON)
        .judge("grade class")
        .exits(2)
        .says("1.dialogue: line 2: a line starts with");
    lab.write("fixtures/greet/sample/1.dialogue", GREET).write("fixtures/greet/sample/1.in", "");
    lab.judge("grade class").exits(2).says("has an `.in` too");
    if has("python3") {
        let lab = greet("reference = 'answer.py'", GREET);
        lab.write("answer.py", "input('Who? ')")
            .judge("reference")
            .exits(2)
            .says("without having printed `Name:`");
    }
}
