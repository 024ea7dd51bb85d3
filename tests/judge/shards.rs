//! One class on many machines.

use std::process::Command;

use crate::lab::*;

fn class() -> Lab {
    let header = "header = { fields = ['EID'], ids = ['EID'] }";
    let lab = Lab::sum(&format!("[[problems.sum.checks]]\nname = 'header'\n{header}"));
    let rows: String = (1..=7).map(|n| format!("S{n},{n},s{n},A,\n")).collect();
    lab.write("export.csv", format!("Student,ID,SIS Login ID,Section,Sum (1)\n{rows}"));
    for (n, code) in (1..).zip([SUM, "print(3)", "1 / 0", "print(3)", "1 / 0"]) {
        let partner = if n < 3 {
            ", s6"
        } else if n == 4 {
            ", s7"
        } else {
            ""
        };
        lab.write(&format!("class/s_{n}_9{n}_sum.py"), format!("# EID: s{n}{partner}\n{code}"));
    }
    lab
}

const GRADE: &str = "grade class --gradebook export.csv";

#[test]
fn merged_shards_give_the_reports_of_one_run() {
    let lab = class();
    // The cache gives both the same timings, so every file can be compared whole.
    let whole = lab
        .judge(&format!("{GRADE} --out whole"))
        .exits(0)
        .says("6 is named as the partner of 1 and 2")
        .stdout;
    let sizes = [1, 2, 3].map(|part| {
        lab.judge(&format!("{GRADE} --shard {part}/3 --out s{part}")).exits(0);
        Report::at(&lab.path(&format!("s{part}"))).ids().len()
    });
    assert_eq!(sizes, [2, 2, 1]);
    assert!(!lab.path("s1/gradebook.csv").exists());
    std::fs::remove_file(lab.path("judge.toml")).unwrap();
    assert_eq!(
        lab.judge("merge s3 s1 s2 --out merged").exits(0).stdout,
        whole.replace("in whole", "in merged")
    );
    assert_eq!(lab.tree("merged"), lab.tree("whole"));
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused_by_name() {
    let lab = class();
    for (shard, out) in [("1/2", "a"), ("1/2", "again"), ("9/9", "empty")] {
        lab.judge(&format!("{GRADE} --shard {shard} --out {out}")).exits(0);
    }
    lab.case("sum/secret/1", "1 1", "2")
        .judge(&format!("{GRADE} --shard 2/2 --out edited"))
        .exits(0);
    let refusals = [
        ("a", "missing: shard 2/2"),
        ("a again", "a and again are both shard 1/2"),
        ("a empty", "empty and a differ in their number of shards"),
        ("a edited", "edited and a differ in their problems, cases"),
        ("a class", "no results in class"),
    ];
    for (shards, said) in refusals {
        lab.judge(&format!("merge {shards}")).exits(2).says(said);
    }
    lab.judge("grade class --shard 0/2").exits(2);
    assert!(!lab.path("results").exists());
}

#[test]
fn merge_does_not_displace_a_feedback_zip_that_is_not_its_own() {
    let lab = class();
    lab.judge("grade class --shard 1/1 --out a").exits(0);
    lab.write("results/feedback.zip", "mine").judge("merge a").exits(2).says("feedback.zip");
    assert_eq!(lab.read("results/feedback.zip"), "mine");
}

#[test]
#[ignore = "slow"]
fn slurm_retries_a_killed_task_merges_and_cancels_on_ctrl_c() {
    if !need("root and Slurm", is_root() && which::which("slurmctld").is_ok()) {
        return;
    }
    let lab = class();
    lab.write("class/s_3_93_sum.py", "# EID: s3\nimport time\ntime.sleep(1)")
        .judge(&format!("{GRADE} --out whole"))
        .exits(0);
    // Slurm calls a task running before it has a process, and can lose a kill that comes between.
    let script = format!(
        "first_task() {{
             until grep -qszx '1/[2]' /proc/[0-9]*/cmdline; do sleep 0.05; done
             squeue -h -r -t R -o '%i %k' | grep '_1 passed-on'
         }}
         set -- '{JUDGE}' {GRADE} --no-cache --slurm 2 --sbatch=--comment=passed-on
         \"$@\" --sbatch=--no-such-option || echo refused with $?
         \"$@\" & scancel --full --signal=KILL $(first_task | cut -d' ' -f1); wait $!
         env --default-signal=INT \"$@\" --out stopped & first_task; kill -INT $!
         wait $! || echo interrupted with $?
         until [ -z \"$(squeue -h)\" ]; do sleep 0.1; done; squeue -h -t all -o %T"
    );
    let mut command = Command::new("timeout");
    command.args(["-s", "KILL", "240", "unshare", "-nmupf", "--mount-proc", "--kill-child", "sh"]);
    command
        .arg(format!("{PROJECT}/tests/data/one-node-slurm.sh"))
        .args(["sh", "-ec", &script])
        .current_dir(&lab.0);
    let ran = Ran::of(command.env_remove("GITHUB_ACTIONS"))
        .exits(0)
        .says("refused with 2")
        .says("shard 1/2 died, and is submitted again");
    ran.says("interrupted with 130").says("CANCELLED");
    assert_eq!(lab.read("results/gradebook.csv"), lab.read("whole/gradebook.csv"));
    assert_eq!(lab.report().without_timings(), Report::at(&lab.path("whole")).without_timings());
    assert!(!lab.path("stopped/report.json").exists() && !lab.path("results/.shards").exists());
}

/// The stand-ins act as Slurm does for a job on another cluster, which is still waiting at first.
#[test]
fn slurm_finds_its_jobs_on_another_cluster_and_behind_default_filters() {
    let lab = class();
    let sbatch = "for word; do script=$word; done; echo \"$script\" >> submitted; echo '7;far'";
    let squeue = "case \"$*\" in *--clusters=far*) ;; *) exit 0;; esac
        echo 'CLUSTER: far'
        [ -n \"$SQUEUE_STATES\" ] && exit 0
        if mkdir asked 2>/dev/null; then echo 1; else SLURM_ARRAY_TASK_ID=1 sh $(cat submitted) >&2; fi";
    for (name, script) in [("bin/sbatch", sbatch), ("bin/squeue", squeue)] {
        lab.write(name, format!("#!/bin/sh\n{script}\n"));
        Ran::of(Command::new("chmod").arg("+x").arg(lab.path(name))).exits(0);
    }
    let path = format!("{}:{}", lab.path("bin").display(), std::env::var("PATH").unwrap());
    let line =
        format!("grade --isolation {} --slurm 1 --sbatch=--clusters=far -- class", best_level());
    Ran::of(lab.command(&line).env("PATH", path).env("SQUEUE_STATES", "FAILED")).exits(0);
    assert_eq!(lab.read("submitted").lines().count(), 1);
    assert_eq!(lab.report().ids().len(), 5);
}
