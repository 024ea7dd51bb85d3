//! Problems whose validator has the program run again on a new input.

use crate::lab::*;
use crate::packages::{CURRENT, GRADE, package};

/// The program has to encode a word, and in a second pass to decode what it made.
const VALIDATOR: &str = "
import os, sys
step, word = open(sys.argv[1]).read().split()
feedback = sys.argv[3]
TALK
said = input()
assert not os.path.exists(feedback + 'nextpass.in')
open(feedback + 'steps', 'a').write(step)
if step == 'encode':
    if said == word: sys.exit(43)
    open(feedback + 'nextpass.in', 'w').write('decode ' + said + '\\n')
    sys.exit(42)
assert open(feedback + 'steps').read() == 'encodedecode'
sys.exit(42 if said == open(sys.argv[2]).read() else 43)
";

const REVERSES: &str = "print(input().split()[1][::-1])";

fn cipher(yaml: &str, validator: &str) -> Lab {
    let lab = package(yaml, &[]);
    lab.write("echo/data/sample/1.in", "encode stop\n").write("echo/data/sample/1.ans", "stop");
    lab.write("echo/data/secret/1.in", "encode wolf\n").write("echo/data/secret/1.ans", "wolf");
    lab.write("echo/output_validator/v.py", validator).write("class/all.py", REVERSES);
    lab
}

#[test]
#[ignore = "slow"]
fn every_pass_has_to_go_well_and_nothing_of_the_program_lasts() {
    let remembers = "import os\nstep, word = input().split()\n\
                     if step == 'encode': open('kept', 'w').write(word)\n\
                     print('x' if step == 'encode' else open('kept').read())";
    let kinds = [
        ("validation: custom multi-pass".to_owned(), ""),
        (format!("{CURRENT}type: [multi-pass, interactive]"), "print(step, word, flush=True)"),
    ];
    for (yaml, talk) in kinds {
        let validator =
            VALIDATOR.replace("TALK", talk).replace("input()", "sys.stdin.readline().strip()");
        let lab = cipher(&yaml, &validator);
        lab.write("class/copies.py", "print(input().split()[1])");
        lab.write("class/garbles.py", "input()\nprint('x')").write("class/remembers.py", remembers);
        lab.write("class/quits.py", format!("{REVERSES}\nexit(1)"));
        lab.judge(GRADE).exits(0);
        let report = lab.report();
        report.scores(&[("all", 100.0), ("remembers", 0.0)]);
        let failures = [
            ("copies", "wrong-answer", 1),
            ("garbles", "wrong-answer", 2),
            ("quits", "runtime-error", 1),
        ];
        for (id, verdict, pass) in failures {
            assert_eq!(report.verdicts(id), [verdict; 2], "{id}");
            holds(&lab.feedback(id), &format!("(in pass {pass})"));
        }
    }
}

#[test]
fn a_validator_that_breaks_the_rules_of_passes_leaves_work_ungraded() {
    let asks = |code| {
        format!("import sys\nopen(sys.argv[3] + 'nextpass.in', 'w').write('a b')\nexit({code})")
    };
    let breaches = [
        ("custom multi-pass\nlimits: {validation_passes: 3}", 42, "more than the 3 passes"),
        ("custom multi-pass", 43, "yet asks for another pass"),
        ("custom", 42, "of the type `multi-pass`"),
    ];
    for (validation, code, said) in breaches {
        let lab = cipher(&format!("validation: {validation}"), &asks(code));
        lab.judge(GRADE).exits(3);
        holds(&lab.report().text("all"), said);
    }
    let lab = cipher("validation: custom multi-pass\nlimits: {validation_passes: 1}", "");
    lab.judge(GRADE).exits(2).says("2 or more");
}

#[test]
fn the_last_pass_gives_the_score() {
    let validator = VALIDATOR
        .replace("TALK", "")
        .replace("assert open", "open(feedback + 'score.txt', 'w').write('7')\nassert open");
    let lab = cipher("type: scoring\nvalidation: custom score multi-pass", &validator);
    lab.write("echo/data/testdata.yaml", "range: 0 10\ngrader_flags: ignore_sample");
    lab.judge(GRADE).exits(0);
    lab.report().all_score(7.0);
}
