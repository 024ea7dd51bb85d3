//! Problem packages in which the program talks to the validator.

use crate::lab::*;
use crate::packages::{CURRENT, GRADE, package, scores};

#[test]
#[ignore = "slow"]
fn an_interactive_problem_is_decided_by_who_fails_first() {
    let interactor = "import sys\nsecret = int(open(sys.argv[1]).read())\nfor _ in range(7):\n    line = \
         sys.stdin.readline()\n    if not line.strip().isdigit(): exit(43)\n    \
         print('=<>'[(int(line) > secret) - (int(line) < secret)], flush=True)\n    if int(line) \
         == secret: exit(42)\nexit(43)";
    let students = [
        (
            "halves",
            "low, high = 1, 100\nwhile True:\n    n = (low + high) // 2\n    print(n, \
             flush=True)\n    said = input()\n    if said == '=': break\n    low, high = (low, n \
             - 1) if said == '<' else (n + 1, high)",
            "accepted",
        ),
        ("stubborn", "while True: print(1, flush=True); input()", "wrong-answer"),
        ("crashes", "1 / 0", "runtime-error"),
        ("quits", "print(1)", "wrong-answer"),
        ("waits", "input()", "time-limit"),
    ];
    let versions = [
        ("validation: custom interactive".to_owned(), "output_validators/v/v.py", best_level()),
        (format!("{CURRENT}type: interactive"), "output_validator/v.py", "none"),
    ];
    for (yaml, path, level) in versions {
        let lab = package(&yaml, &[]);
        lab.write("echo/data/secret/1.in", "37")
            .write(&format!("echo/{path}"), interactor)
            .write("echo/.timelimit", "0.5");
        students
            .iter()
            .for_each(|(id, program, _)| _ = lab.write(&format!("class/{id}.py"), program));
        lab.judge(&format!("{GRADE} --isolation {level}")).exits(0);
        students
            .iter()
            .for_each(|(id, _, verdict)| assert_eq!(lab.report().verdicts(id), [*verdict], "{id}"));
    }
}

fn interactive(interactor: &str) -> Lab {
    let lab = package(&format!("{CURRENT}type: interactive"), &[]);
    lab.write("echo/data/secret/1.in", "").write("echo/output_validator/v.py", interactor);
    lab
}

#[test]
#[ignore = "slow"]
fn only_the_interactors_early_close_is_the_end_of_the_others_input() {
    let close = "sys.stdout.flush(); os.close(1)";
    let lab = interactive(&format!(
        "import os, sys\nprint(1, 2); {close}\nexit(42 if sys.stdin.read() == '3\\n' else 43)"
    ));
    let sum = "import os, sys, time\nprint(sum(map(int, sys.stdin.read().split())))";
    lab.write("class/all.py", sum)
        .write("class/crashes.py", format!("{sum}\nprint(4); {close}\ntime.sleep(0.3); 1 / 0"));
    if !need("Linux", cfg!(target_os = "linux")) {
        return;
    }
    for level in [best_level(), "none"] {
        lab.judge(&format!("{GRADE} --isolation {level}")).exits(0);
        assert_eq!(lab.report().verdicts("all"), ["accepted"]);
        assert_eq!(lab.report().verdicts("crashes"), ["runtime-error"]);
    }
}

#[test]
fn a_program_that_is_rejected_is_not_left_to_use_up_its_time() {
    let lab = interactive("exit(43)");
    lab.write("echo/.timelimit", "20").write("class/all.py", "while True: pass");
    for level in [best_level(), "none"] {
        lab.judge(&format!("{GRADE} --isolation {level}")).exits(0);
        let report = lab.report();
        assert_eq!(report.verdicts("all"), ["wrong-answer"]);
        assert!(report.work("all")["cases"][0]["cpu_ms"].as_u64().unwrap() < 20_000);
    }
}

#[test]
#[ignore = "slow"]
fn an_interactors_computing_is_not_held_against_the_program() {
    let lab = interactive(
        "import sys, time\nwhile time.process_time() < 1.8: pass\nprint(7, flush=True)\nexit(42 \
         if sys.stdin.readline() else 43)",
    );
    lab.write("echo/.timelimit", "0.3").write("class/waits.py", "input(); input()");
    assert_eq!(scores(&lab), [100.0, 0.0]);
}
