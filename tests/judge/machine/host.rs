//! Inherited limits, a full disk, a refused system call, and what a killed run leaves behind.

use std::fs;
use std::process::Command;

use super::{c_program, one_case};
use crate::lab::*;

/// Grades `class` from a shell that has run `setup`.
pub fn grade_after(lab: &Lab, setup: &str) -> Ran {
    let script = format!("{setup} && exec '{JUDGE}' grade class --isolation {}", best_level());
    Ran::of(Command::new("bash").args(["-c", &script]).current_dir(&lab.0))
}

pub fn can_fill_a_disk() -> bool {
    let mounts = machine::succeeds_as(None, Command::new("unshare").args(["-m", "true"]));
    need(
        "root, mounts and Landlock",
        is_root() && mounts && machine::allows_level("landlock", None),
    )
}

/// Grades `class` with a private temporary folder of this size.
pub fn grade_on_small_disk(lab: &Lab, kib: u64) -> Ran {
    let script = format!(
        "chmod 755 . && mkdir -p small && mount -t tmpfs -o size={kib}k,mode=1777 small small && \
         TMPDIR=$PWD/small exec '{JUDGE}' grade class --isolation landlock"
    );
    Ran::of(Command::new("unshare").args(["-m", "sh", "-c", &script]).current_dir(&lab.0))
}

#[test]
fn a_low_hard_limit_is_refused_by_name_and_a_soft_one_is_raised() {
    let lab = one_case("");
    let program = "open('big', 'w').write('x' * 5000000)\nimport mmap\nmmap.mmap(-1, 1 << 31, prot=0)\nprint(1)";
    lab.write("class/a/p.py", program);
    for limit in ["s 8192", "v 1500000", "d 1500000", "f 1000", "t 5", "u 100", "n 200"] {
        grade_after(&lab, &format!("ulimit -{limit}"))
            .exits(2)
            .says(&format!("`ulimit -{}`", &limit[..1]));
    }
    assert!(!lab.path("results/report.json").exists());
    grade_after(&lab, "ulimit -S -s 1024 -v 1500000 -f 1000 -n 100").exits(0);
    lab.report().all_score(100.0);
}

#[test]
fn a_disk_without_room_leaves_work_ungraded_until_there_is_some() {
    if !has("c") || !can_fill_a_disk() {
        return;
    }
    // It hides the evidence at once: the file is gone before any sample.
    let body = "static char big[3 << 20]; FILE *f = fopen(\"f\", \"w\"); \
                int is_short = fwrite(big, 1, sizeof big, f) < sizeof big; \
                fclose(f); remove(\"f\"); if (is_short) return 0";
    let lab = one_case("");
    lab.write("class/a/p.c", c_program(body));
    for kib in [100, 2048] {
        grade_on_small_disk(&lab, kib).exits(3);
        holds(&lab.report().text("a"), "is full");
    }
    lab.judge("grade class --isolation landlock").exits(0);
    lab.report().all_score(100.0);
}

#[test]
fn a_host_that_refuses_sendto_still_grades() {
    if !has("c") {
        return;
    }
    let wrapper = "#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>
        #include <sys/syscall.h>\n#include <unistd.h>
        int main(int count, char **words) {
            struct sock_filter rules[] = {
                BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sendto, 0, 1),
                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | 1),
                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
            };
            prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
            return prctl(PR_SET_SECCOMP, 2, &(struct sock_fprog){4, rules}) || execv(words[1], words + 1);
        }";
    let lab = one_case("");
    lab.write("wrapper.c", wrapper).write("class/a/p.py", "print(1)");
    let script = format!("cc wrapper.c && ./a.out '{JUDGE}' grade class --isolation none");
    Ran::of(Command::new("sh").args(["-c", &script]).current_dir(&lab.0)).exits(0);
    lab.report().all_score(100.0);
}

#[test]
fn the_next_run_removes_a_killed_runs_folders_and_no_others() {
    let lab = one_case("limits.time = '60s'");
    let waits = format!("import time\nopen({:?}, 'w')\ntime.sleep(100)", lab.path("started"));
    lab.write("slow/a/p.py", waits)
        .write("class/a/p.py", "print(1)")
        .write("tmp/judge-notes/mine", "");
    let command = |line: &str| {
        let mut command = lab.command(&format!("{line} --isolation none"));
        command.env("TMPDIR", lab.path("tmp"));
        command
    };
    let folders = || fs::read_dir(lab.path("tmp")).unwrap().count();
    let mut slow =
        command("grade slow --out other").stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually("the program has started", || lab.path("started").exists());
    Ran::of(&mut command("grade class")).exits(0);
    assert_eq!(folders(), 2, "a live run keeps its folder");
    slow.kill().and_then(|()| slow.wait()).unwrap();
    assert_eq!(folders(), 2);
    Ran::of(&mut command("grade class")).exits(0);
    assert_eq!(folders(), 1);
    assert!(lab.path("tmp/judge-notes/mine").exists());
}
