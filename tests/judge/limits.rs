//! Programs that misbehave get their verdict and disturb nobody, at every level.

use std::process::{Command, Stdio};

use crate::lab::*;

fn levels() -> Vec<&'static str> {
    let mut levels = vec![best_level(), "none"];
    levels.dedup();
    levels
}

/// The command lines of the processes that have `mark` among their arguments.
pub fn marked(mark: &str) -> Vec<String> {
    let listing = match std::fs::read_dir("/proc") {
        Ok(all) => all
            .flatten()
            .flat_map(|one| std::fs::read_to_string(one.path().join("cmdline")))
            .collect::<Vec<_>>()
            .join("\n"),
        Err(_) => Ran::of(Command::new("ps").args(["-A", "-ww", "-o", "args="])).stdout,
    };
    listing.lines().filter(|line| line.contains(mark)).map(str::to_owned).collect()
}

/// Python that starts a detached sleeper with the lab's path among its arguments.
pub fn leave_a_child(lab: &Lab) -> (String, String) {
    let mark = format!("left-by-{}", lab.0.path().file_name().unwrap().display());
    let code = format!(
        "import subprocess, sys\nchild = subprocess.Popen([sys.executable, '-c', 'import time; \
         print(flush=True); time.sleep(90)', '{mark}'], start_new_session=sys.platform == \
         'linux', stdout=subprocess.PIPE)\nchild.stdout.readline()\n"
    );
    (code, mark)
}

#[test]
fn each_way_of_misbehaving_gets_its_verdict() {
    let lab = Lab::empty();
    lab.write(
        "judge.toml",
        "[problems.p.limits]\ntime = '200ms'\nmemory = '64MiB'\noutput = '1MiB'\ndisk = '2MiB'",
    );
    let (leaves, mark) = leave_a_child(&lab);
    lab.case("p/sample/1", "unread\n".repeat(100_000), "ok");
    let programs = [
        (
            "loops",
            "import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True: pass",
            "time-limit",
        ),
        ("sleeps", "import time\nprint('ok', flush=True)\ntime.sleep(60)", "time-limit"),
        ("floods", "while True: print('x' * 999)", "output-limit"),
        (
            "fills",
            "for n in range(40): open(str(n), 'w').write('x' * 500_000)\nprint('ok')",
            "output-limit",
        ),
        (
            "hogs",
            "import time\nhog = b'x' * 200_000_000\ntime.sleep(0.1)\nprint('ok')",
            "memory-limit",
        ),
        ("greedy", "hog = bytearray(1 << 60)", "memory-limit"),
        ("exits", "print('ok')\nexit(1)", "runtime-error"),
        ("aborts", "import os\nos.abort()", "runtime-error"),
        ("binary", "import sys\nsys.stdout.buffer.write(bytes(range(256)))", "wrong-answer"),
        ("chatty", "import sys\nsys.stderr.write('x' * 3_000_000)\nprint('ok')", "accepted"),
        ("leaves", &format!("{leaves}print('ok')"), "accepted"),
    ];
    for (id, program, _) in &programs {
        lab.write(&format!("class/{id}.py"), program);
    }
    for level in levels() {
        let ran = lab.judge(&format!("grade class --isolation {level}")).exits(0);
        assert_eq!(ran.stderr.contains("isolation is `none`"), level == "none");
        let report = lab.report();
        assert_eq!(report.0["isolation"], level);
        for (id, _, verdict) in
            programs.iter().filter(|program| cfg!(target_os = "linux") || program.0 != "fills")
        {
            assert_eq!(report.verdicts(id), [*verdict], "{id} at {level}");
        }
        holds(&report.text("aborts"), "SIGABRT");
        roxmltree::Document::parse(&lab.read("results/junit.xml")).unwrap();
        assert_eq!(marked(&mark), [""; 0]);
    }
}

#[test]
fn three_time_outs_with_nothing_accepted_skip_the_rest_whatever_the_jobs() {
    let lab = Lab::sum("limits.time = '60ms'");
    lab.case("sum/secret/3", "7005 3\n", "7008")
        .case("sum/secret/4", "0 0000000", "0")
        .write("class/a.py", "while input() != '0 0000000':\n    while True: pass\nprint(0)");
    for jobs in [1, 8] {
        lab.judge(&format!("grade class --no-cache --jobs {jobs}")).exits(0);
        assert_eq!(
            lab.report().verdicts("a"),
            ["time-limit", "time-limit", "time-limit", "skipped", "skipped"]
        );
    }
    lab.write("judge.toml", "[problems.sum]\nlimits.time = '60ms'\nmax_timeouts = 0");
    assert_eq!(lab.grade().score("a"), Some(20.0));
}

#[test]
fn time_outs_on_large_cases_do_not_skip_small_ones() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\nlimits.time = '60ms'");
    for name in ["large/1", "large/2", "large/3", "large/4", "small/1"] {
        lab.case(&format!("p/{name}"), "90", "ok");
    }
    lab.case("p/large/5", "50", "ok").case("p/small/2", "10", "ok").case("p/small/3", "11", "ok");
    for (id, most) in [("slow", 20), ("middling", 50), ("endless", 0)] {
        let program = format!("n = int(input())\nwhile n > {most}: pass\nprint('ok')");
        lab.write(&format!("class/{id}.py"), program);
    }
    let report = lab.grade();
    let initials = |id| String::from_iter(report.verdicts(id).iter().map(|it| &it[..1]));
    assert_eq!(["slow", "middling", "endless"].map(initials), ["tttsttaa", "ttttataa", "tttststs"]);
}

#[test]
fn verdicts_do_not_depend_on_the_number_of_jobs() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\nlimits.time = '100ms'").case("p/1", "", "ok");
    let jobs = 4 * std::thread::available_parallelism().unwrap().get().min(4);
    for n in 0..jobs + 2 {
        let seconds = if n < 2 { 9.0 } else { 0.3 };
        lab.write(
            &format!("class/{n}.py"),
            format!("import time\nwhile time.process_time() < {seconds}: {n}\nprint('ok')"),
        );
    }
    let reports = [1, jobs].map(|jobs| {
        lab.judge(&format!("grade class --no-cache --jobs {jobs} --out {jobs}")).exits(0);
        let report = Report::at(&lab.path(&jobs.to_string()));
        report.ids().into_iter().map(|id| report.verdicts(id).concat()).collect::<Vec<_>>()
    });
    assert_eq!(reports[0], reports[1]);
    assert_eq!(reports[0].iter().filter(|verdict| *verdict == "time-limit").count(), 2);
}

/// Twelve programs share one core, so the clock runs out before any has had its CPU time.
#[test]
fn a_run_that_was_starved_of_cpu_is_run_again() {
    if !need("taskset", which::which("taskset").is_ok()) {
        return;
    }
    let lab = Lab::empty();
    lab.write(
        "judge.toml",
        "languages.python3.time_factor = 1\n[problems.p]\nlimits.time = '400ms'",
    );
    for n in 0..12 {
        let program = format!("import time\nwhile time.process_time() < 0.25: {n}\nprint('ok')");
        lab.write(&format!("class/{n}.py"), program);
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:").unwrap().1.trim_start();
    let core = allowed.split(['-', ',', '\n']).next().unwrap();
    lab.case("p/1", "", "ok");
    let mut pinned = Command::new("taskset");
    pinned.args(["-c", core, JUDGE, "grade", "class", "--jobs", "12", "--isolation", best_level()]);
    Ran::of(pinned.current_dir(&lab.0)).exits(0);
    lab.report().all_score(100.0);
}

#[test]
fn ctrl_c_stops_every_child_and_keeps_the_previous_reports() {
    for level in levels() {
        let lab = Lab::sum("limits.time = '20s'");
        lab.write("class/a.py", SUM).grade();
        let (before, (leaves, mark)) = (lab.tree("results"), leave_a_child(&lab));
        lab.write("class/a.py", format!("{leaves}child.wait()"));
        let mut judge = lab
            .command(&format!("grade class --isolation {level}"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        eventually("the program runs", || !marked(&mark).is_empty());
        lab.judge("grade class").exits(2).says("another judge is writing");
        Ran::of(Command::new("sh").args(["-c", &format!("kill -INT {}", judge.id())])).exits(0);
        assert_eq!(judge.wait().unwrap().code(), Some(130));
        assert_eq!(marked(&mark), [""; 0]);
        assert_eq!(lab.tree("results"), before);
    }
}

#[test]
#[ignore = "slow"]
fn doctor_agrees_with_what_the_machine_can_do() {
    let said = Ran::of(Command::new(JUDGE).arg("doctor").current_dir("/")).exits(0).stdout;
    assert_eq!(said.lines().next().unwrap(), format!("Isolation: {}", best_level()));
    let rows = said.lines().skip_while(|line| !line.starts_with("Language")).skip(1);
    let mut listed = Vec::new();
    for row in rows {
        let words: Vec<&str> = row.split_whitespace().collect();
        assert_eq!(words[1] == "ok", machine::runs_language(words[0]), "{row}");
        listed.push(words[0]);
    }
    for hello in &machine::HELLOS {
        assert!(listed.contains(&hello.language), "{} is not in:\n{said}", hello.language);
    }
}

#[test]
fn only_a_start_that_is_denied_gets_advice_about_access() {
    const ADVICE: &str = "the sandbox's user has to be able to reach";
    for level in levels() {
        // The second is no file at all, under a name that reads like a denial.
        for (program, is_denied) in [("{tmp}", true), ("{tmp}/denied", false)] {
            let lab =
                Lab::sum(&format!("[languages.odd]\nextensions = ['odd']\nrun = ['{program}']"));
            lab.write("class/a/sum.odd", "text");
            lab.judge(&format!("grade class --isolation {level}"));
            let said = lab.report().text("a");
            assert_eq!(lab.report().score("a"), None, "{said}");
            holds(&said, "cannot start");
            assert_eq!(said.contains(ADVICE), is_denied, "at {level}: {said}");
        }
    }
}
