//! Under any fault, each score is the undisturbed one or absent, and a rerun gives the undisturbed one.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::outsider::{self, Running};
use super::{c_program, host, one_case};
use crate::lab::*;

/// Each student's id, the body of their program, and their undisturbed score.
const CLASS: [(&str, &str, f64); 4] = [
    ("right", "usleep(60000)", 100.0),
    ("wrong", "usleep(20000); puts(\"0\")", 0.0),
    ("crashes", "usleep(20000); abort()", 0.0),
    ("broken", "no such code", 0.0),
];

#[derive(Clone, Debug)]
enum Injected {
    /// Signal 0 stands for a pause.
    Signal {
        name: &'static str,
        signal: i32,
        hits_parent: bool,
        times: usize,
    },
    Limit(&'static str),
    Disk {
        kib: u64,
    },
}

fn faults() -> impl Strategy<Value = Injected> {
    let signals = select(vec![0, libc::SIGKILL, libc::SIGTERM, libc::SIGHUP, libc::SIGUSR1]);
    let signal = (select(vec!["program", "cc1"]), signals, any::<bool>(), 1..6usize).prop_map(
        |(name, signal, hits_parent, times)| Injected::Signal { name, signal, hits_parent, times },
    );
    let limits = select(vec!["-s 512", "-v 900000", "-f 8", "-S -f 8", "-S -v 900000", "-t 1"]);
    prop_oneof![
        3 => signal,
        1 => limits.prop_map(Injected::Limit),
        1 => (4..4096u64).prop_map(|kib| Injected::Disk { kib }),
    ]
}

fn grade_under(lab: &Lab, fault: &Injected) {
    match *fault {
        Injected::Limit(limit) => drop(host::grade_after(lab, &format!("ulimit {limit}"))),
        Injected::Disk { kib } => drop(host::grade_on_small_disk(lab, kib)),
        Injected::Signal { name, signal, hits_parent, times } => {
            let mut judge = Running::start(lab, "grade class --isolation landlock");
            for _ in 0..times {
                let found = judge.next(name);
                match found
                    .and_then(|pid| if hits_parent { outsider::parent(pid) } else { Some(pid) })
                {
                    Some(pid) if signal == 0 => outsider::pause(pid, Duration::from_millis(1300)),
                    Some(pid) => outsider::send(pid, signal),
                    None => {}
                }
            }
            judge.exit_code();
        }
    }
}

#[test]
fn no_fault_changes_a_score_or_outlasts_a_rerun() {
    if !has("c") || !host::can_fill_a_disk() {
        return;
    }
    let config = Config {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let checked = TestRunner::new(config).run(&faults(), |fault| {
        let lab = one_case("limits.time = '100ms'");
        for (id, body, _) in CLASS {
            lab.write(&format!("class/{id}/p.c"), c_program(body));
        }
        grade_under(&lab, &fault);
        if lab.path("results/report.json").exists() {
            for (id, _, undisturbed) in CLASS {
                prop_assert!(
                    lab.report().score(id).is_none_or(|score| score == undisturbed),
                    "{}",
                    id
                );
            }
        }
        // The same level as before, since each has its own entries in the cache.
        let level = if matches!(fault, Injected::Limit(_)) { best_level() } else { "landlock" };
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        for (id, _, undisturbed) in CLASS {
            prop_assert_eq!(lab.report().score(id), Some(undisturbed), "{}", id);
        }
        Ok(())
    });
    checked.unwrap();
}
