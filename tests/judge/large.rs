//! Inputs and outputs of over a MiB, which are streamed, and searched less for a cause.

use crate::lab::*;

const LINES: usize = 300_000;

fn counting(line_end: &str) -> String {
    (1..=LINES).map(|n| format!("{n}{line_end}")).collect()
}

/// Two cases whose golden is the input's length, once it has Unix line ends.
fn lengths(config: &str) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.p]\n{config}\n{SYSTEM_PYTHON}"));
    let golden = format!("{}\n", counting("\n").len());
    lab.case("p/unix", counting("\n"), &golden);
    lab.case("p/windows", format!("\u{feff}{}", counting("\r\n").trim_end()), &golden);
    lab
}

#[test]
fn a_large_input_is_read_in_all_the_ways_that_a_small_one_is() {
    let lab = lengths("input_file = 'data.txt'");
    let readers = [
        "len(sys.stdin.buffer.read())",
        "len(open('/dev/' + 'stdin', 'rb').read())",
        "len(open('/dev/stdin', 'r+b').read())",
        "os.fstat(0).st_size",
        "len(mmap.mmap(0, 0, prot=mmap.PROT_READ))",
        "len(open('data.txt', 'r+b').read())",
        "(input(), sys.stdin.seek(0), len(sys.stdin.read()))[2]",
    ];
    for (id, reader) in readers.iter().enumerate() {
        lab.write(&format!("class/{id}/p.py"), format!("import mmap, os, sys\nprint({reader})"));
    }
    for level in levels() {
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        lab.report().all_score(100.0);
    }
}

#[test]
fn no_run_can_change_a_large_input_for_the_next() {
    let lab = lengths("input_file = 'data.txt'");
    // A program that names the path outright would get a copy of its own.
    let vandal = "import os, sys\nprint(len(sys.stdin.read()))\n\
                  for name in '/proc/self/fd/' + '0', 'data.txt':\n  \
                  try: os.chmod(name, 0o666)\n  except OSError: pass\n  \
                  try: open(name, 'w')\n  except OSError: pass";
    lab.write("class/a/p.py", vandal);
    lab.write("class/b/p.py", "print(min(len(open(name).read()) for name in (0, 'data.txt')))");
    for level in levels() {
        lab.judge(&format!("grade class --jobs 1 --isolation {level}")).exits(0);
        lab.report().all_score(100.0);
    }
}

#[test]
fn a_checker_and_the_reference_get_the_whole_of_a_large_input() {
    let lab = lengths(
        "checker = { program = 'check.py', protocol = 'kattis' }\nreference = 'solution.py'",
    );
    let checker =
        "import sys\nsys.exit(42 if input() == str(len(open(sys.argv[1]).read())) else 43)";
    let right = "print(len(open(0).read()))";
    lab.write("check.py", checker).write("solution.py", right);
    lab.write("class/right.py", right).write("class/wrong.py", "print(1)");
    lab.judge("reference --check").exits(0);
    lab.grade().scores(&[("right", 100.0), ("wrong", 0.0)]);
}

#[test]
fn a_change_at_the_end_of_a_large_input_is_run_again() {
    let lab = lengths("");
    lab.write("class/a.py", "text = open(0).read()\nprint(len(text) if text[-2] == '0' else 0)");
    lab.grade().all_score(100.0);
    lab.write("fixtures/p/unix.in", counting("\n").replace("300000", "300001"));
    lab.grade().all_score(50.0);
}

#[test]
#[ignore = "slow"]
fn a_large_answer_is_judged_as_a_small_one_is_and_follows_the_config_on_a_regrade() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\n");
    lab.case("p/1", "", counting(" Sheep\n"));
    let students = [
        ("right", "f'{n} Sheep'"),
        ("shouts", "f'{n} SHEEP'"),
        ("spaced", "f'{n}  Sheep'"),
        ("last", "f'{n + (n == 300000)} Sheep'"),
        ("last-and-shouts", "f'{n + (n == 300000)} SHEEP'"),
    ];
    for (id, line) in students {
        let program = format!("print('\\n'.join({line} for n in range(1, {LINES} + 1)))");
        lab.write(&format!("class/{id}.py"), program);
    }
    let scores = |config| {
        let report = lab.grade_with(config);
        students.map(|(id, _)| report.score(id).unwrap())
    };
    assert_eq!(scores(""), [100.0, 0.0, 0.0, 0.0, 0.0]);
    let first = lab.report().without_timings();
    holds(&lab.report().text("last"), "300001 Sheep");
    assert_eq!(scores("forgive = { case = true }"), [100.0, 100.0, 0.0, 0.0, 0.0]);
    assert_eq!(
        scores("forgive = { case = true, spacing = true }"),
        [100.0, 100.0, 100.0, 0.0, 0.0]
    );
    assert_eq!(lab.grade().without_timings(), first);
    lab.case("p/1", "", counting(" SHEEP\n"));
    assert_eq!(scores(""), [0.0, 100.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_large_answer_that_lacks_its_last_line_end_is_told_so() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\ncompare = 'exact'\n");
    lab.case("p/1", "", counting("\n"));
    lab.write("class/a.py", format!("print(*range(1, {LINES} + 1), sep='\\n', end='')"));
    holds(&lab.grade().text("a"), "line ends or trailing space");
}
