//! What a program does to itself stays its own failure, however much it looks like the machine's.

use super::{c_program, isolated_levels, one_case};
use crate::lab::*;

#[test]
fn a_program_cannot_pass_its_failure_off_as_the_machines() {
    if !has("c") {
        return;
    }
    let timer = "timer_t t; struct sigevent e = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = 9 }; \
                 timer_create(CLOCK_MONOTONIC, &e, &t); \
                 timer_settime(t, 0, &(struct itimerspec){ .it_value.tv_nsec = 1 }, 0); pause()";
    let programs = [
        ("raise(SIGKILL)", "runtime-error"),
        ("kill(getpid(), SIGTERM)", "runtime-error"),
        ("abort()", "runtime-error"),
        ("raise(SIGXCPU)", "runtime-error"),
        ("ualarm(1, 0); pause()", "runtime-error"),
        (timer, "runtime-error"),
        ("if (!fork()) kill(getppid(), SIGKILL); pause()", "runtime-error"),
        ("raise(SIGSTOP)", "time-limit"),
        ("fputs(\"No space left on device\", stderr); return 1", "runtime-error"),
    ];
    let lab = one_case("limits.time = '100ms'");
    for (id, (body, _)) in programs.iter().enumerate() {
        lab.write(&format!("class/{id}/p.c"), c_program(body));
    }
    lab.write(
        "class/liar/p.c",
        "#error Killed signal terminated program cc1: No space left on device\nint main() {}",
    );
    for level in isolated_levels().into_iter().chain(["none"]) {
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        let report = lab.report();
        report.all_score(0.0);
        for (id, (body, verdict)) in programs.iter().enumerate() {
            assert_eq!(report.verdicts(&id.to_string()), [*verdict], "{level}: {body}");
        }
    }
}

/// A shell that could not close a pipe would wait for it for ever.
#[test]
fn a_signal_fails_no_close_in_the_run_that_is_looked_at_closely() {
    if !has("c") {
        return;
    }
    let body = "sigaction(SIGALRM, &(struct sigaction){ .sa_handler = (void (*)(int))abs }, 0); \
                ualarm(200, 200); \
                for (int i = 0; i < 20000; i++) if (close(dup(0))) return 1; \
                ualarm(0, 0); puts(\"1\"); return 130";
    let lab = one_case("expect = ['stdout', 'exit']");
    lab.write("fixtures/p/1.exit", "130").write("class/a/p.c", c_program(body));
    for level in isolated_levels() {
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        assert_eq!(lab.report().verdicts("a"), ["accepted"], "{level}");
    }
}

#[test]
fn children_that_nobody_waits_for_are_charged() {
    if !has("c") {
        return;
    }
    let children = "for (int i = 0; i < 250; i++) { if (!fork()) { while (clock() < 2000); _exit(0); } wait(0); }";
    let no_wait = "sigaction(SIGCHLD, &(struct sigaction){ .sa_flags = SA_NOCLDWAIT }, 0)";
    let lab = one_case("limits.time = '400ms'");
    lab.write("class/ignores/p.c", c_program(&format!("signal(SIGCHLD, SIG_IGN); {children}")));
    lab.write("class/no-wait/p.c", c_program(&format!("{no_wait}; {children}")));
    for level in isolated_levels() {
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        for id in ["ignores", "no-wait"] {
            assert_eq!(lab.report().verdicts(id), ["time-limit"], "{level} {id}");
        }
    }
}

#[test]
fn the_kernels_cpu_limit_lies_far_past_ours() {
    if !has("c") {
        return;
    }
    let lab = one_case("limits.time = '20s'");
    let body = "struct rlimit cpu; getrlimit(RLIMIT_CPU, &cpu); if (cpu.rlim_cur < 60) return 1";
    lab.write("class/a/p.c", c_program(body)).grade().all_score(100.0);
}
