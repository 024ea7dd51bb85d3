//! Programs, compilers and helpers that are killed or paused from outside.

use std::time::Duration;

use libc::{SIGKILL, SIGSEGV, SIGSTOP, SIGTERM, SIGXCPU};

use super::outsider::{self, Running};
use super::{c_program, isolated_levels, one_case};
use crate::lab::*;

fn napper(config: &str) -> Lab {
    let lab = one_case(config);
    lab.write("class/a/p.c", c_program("usleep(400000)"));
    lab
}

#[test]
fn a_program_or_a_helper_that_is_killed_once_is_run_again() {
    if !has("c") {
        return;
    }
    for level in isolated_levels().into_iter().chain(["none"]) {
        let lab = napper("");
        let line = format!("grade class --no-cache --isolation {level}");
        for (signal, hits_helper) in
            [(SIGTERM, false), (SIGSEGV, false), (SIGXCPU, false), (SIGKILL, true)]
        {
            let mut judge = Running::start(&lab, &line);
            let program = judge.next("program").unwrap();
            let target = if hits_helper { outsider::parent(program).unwrap() } else { program };
            outsider::send(target, signal);
            // That one may as well be the program's own crash, which comes only now and then.
            let is_in_doubt = signal == SIGSEGV;
            assert_eq!(
                judge.exit_code(),
                Some(if is_in_doubt { 3 } else { 0 }),
                "{level} {signal}"
            );
            let report = lab.report();
            let work = report.work(report.ids()[0]);
            assert_eq!(if is_in_doubt { &work["held"] } else { work }["score"], 100);
        }
    }
}

#[test]
fn a_program_that_is_always_killed_or_stopped_is_ungraded_and_not_cached() {
    if !has("c") {
        return;
    }
    for level in isolated_levels() {
        let lab = napper("limits.time = '100ms'");
        let line = format!("grade class --isolation {level}");
        for signal in [SIGKILL, SIGTERM, SIGSTOP] {
            assert_eq!(Running::start(&lab, &line).signal_every("program", signal), Some(3));
            holds(&lab.report().text("a"), "outside");
        }
        lab.judge(&line).exits(0);
        lab.report().all_score(100.0);
    }
}

#[test]
fn a_build_whose_child_is_killed_is_no_compile_error() {
    for level in isolated_levels() {
        let lab = one_case(
            "[languages.sh]\nextensions = ['sh']\nrun = ['sh', '{main}']\n\
             build = ['sh', '-c', 'sleep 0.4 || exit 1']",
        );
        lab.write("class/a/p.sh", "echo 1");
        let line = format!("grade class --isolation {level}");
        assert_eq!(Running::start(&lab, &line).signal_every("sleep", SIGKILL), Some(3));
        let mut judge = Running::start(&lab, &line);
        outsider::send(judge.next("sleep").unwrap(), SIGKILL);
        assert_eq!(judge.exit_code(), Some(0));
        lab.report().all_score(100.0);
    }
}

#[test]
#[ignore = "slow"]
fn a_pause_of_judge_the_helper_or_the_program_changes_no_score() {
    if !has("c") {
        return;
    }
    // More output than the pipes hold, so that a paused reader blocks the program.
    let lab = one_case("limits.time = '200ms'");
    lab.case("p/1", "", "1\n".repeat(500_001));
    let body = "usleep(300000); for (int i = 0; i < 500000; i++) puts(\"1\")";
    lab.write("class/a/p.c", c_program(body));
    for level in [best_level(), "none"] {
        for whom in 0..3 {
            let mut judge =
                Running::start(&lab, &format!("grade class --no-cache --isolation {level}"));
            let program = judge.next("program").unwrap();
            let target = [judge.pid(), outsider::parent(program).unwrap(), program][whom];
            outsider::pause(target, Duration::from_secs(2));
            assert_eq!(judge.exit_code(), Some(0), "{level} {whom}");
            lab.report().all_score(100.0);
        }
    }
}
