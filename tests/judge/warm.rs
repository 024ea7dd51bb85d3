//! Python cases forked from a started interpreter, held against cold starts.

use crate::lab::*;

const COLD: &str = "[languages.python3]\nwarm = false\n";
const IS_WARM: &str = "__import__('os').getppid() != 1";

/// Enough cases to be worth warming; the golden is the input.
fn echo() -> Option<Lab> {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\nlimits = { time = '100ms', memory = '64MiB' }\n");
    (1..=8).for_each(|n| _ = lab.case(&format!("p/{n}"), n.to_string(), n.to_string()));
    has_full().then_some(lab)
}

#[test]
#[ignore = "slow"]
fn warm_runs_are_cold_runs_in_all_that_a_program_can_tell() {
    let Some(lab) = echo() else { return };
    let behaviours = [
        "import atexit; atexit.register(print, n)",
        "import threading, time; threading.Thread(target=lambda: (time.sleep(0.05), \
         print(n))).start()",
        "out = open(1, 'w', closefd=False); out.write(n)",
        "class Last:\n        def __del__(self): print(n)\n    last = Last()",
        "def later():\n        try: yield\n        finally: print(n)\n    it = later(); next(it)",
        "print(n); sys.exit(3)",
        "print(n); sys.exit('bye')",
        "print(n); raise KeyboardInterrupt",
        "print(n); [][0]",
        "print(n); sys.stdout.close()",
        "import ctypes; ctypes.CDLL(None).puts(n.encode())",
        "import random, gc; print(random.MINE, gc.isenabled())",
        "print(hash('a'), sys.argv, sys.path, __file__, __name__, sorted(globals()), \
         sorted(os.environ.items()))",
        "print(sorted(set(sys.modules) - {'sitecustomize'}), os.listdir('/proc/self/fd'), \
         os.getuid(), os.getsid(0) == os.getpid())",
        "print(sys.stdin.seekable(), sys.stdin.buffer.read(), open(0).read(), sys.stdout.encoding)",
        "print([line for line in open('/proc/self/status') if line.startswith(('Cap', 'NoNew', \
         'Seccomp', 'Sig', 'Groups')) and 'SigQ' not in line], \
         open('/proc/self/limits').read().replace('257', '256').replace('258', '256'))",
        "down = lambda k: down(k + 1) if print(k, end='\\r', file=sys.stderr) is None else 0\n    \
         down(0)",
        "print(hasattr(sys, 'seen'), os.listdir('.'), os.listdir('/tmp')); sys.seen = \
         open('left', 'w')",
        "import multiprocessing\n    with multiprocessing.Pool(2) as pool: print(pool.map(abs, \
         [-int(n)])[0])",
        "import time\n    if not os.fork(): time.sleep(9)\n    print(n)",
        "print(n); os.kill(os.getpid(), 11)",
        "hog = b'x' * 100_000_000",
        "try: os.kill(os.getppid(), 9)\n    except OSError: pass\n    print(n)",
        "try: os.kill(os.getppid(), 19)\n    except OSError: pass\n    print(n)",
        "while n == '8': pass",
    ];
    for (id, behaviour) in behaviours.iter().enumerate() {
        // The first pass and the first failure are plain, so that confirming them hides nothing.
        let program = format!(
            "import os, sys\nn = input()\nif n < '7': print(n if n > '1' else 0)\nelse:\n    \
             {behaviour}\n"
        );
        lab.write(&format!("class/{id:02}/p.py"), program).write(
            &format!("class/{id:02}/random.py"),
            if behaviour.contains("MINE") { "MINE = 1" } else { "" },
        );
    }
    lab.grades_alike_with(COLD);
}

#[test]
fn cases_do_run_warm_unless_that_is_turned_off() {
    let Some(lab) = echo() else { return };
    lab.write(
        "class/a.py",
        format!("n = input()\nprint(n if n > '1' and (n < '8' or {IS_WARM}) else 0)"),
    );
    assert_eq!(lab.grade().verdicts("a")[7], "accepted");
    assert_eq!(
        lab.write("judge.toml", lab.read("judge.toml") + COLD).grade().verdicts("a")[7],
        "wrong-answer"
    );
}

#[test]
fn a_submission_that_differs_cold_is_run_cold_throughout() {
    let Some(lab) = echo() else { return };
    lab.write("class/passes-warm.py", format!("print(input() if {IS_WARM} else 0)"));
    lab.write("class/fails-warm.py", format!("print(0 if {IS_WARM} else input())"));
    assert_eq!(
        [lab.grade().score("passes-warm"), lab.report().score("fails-warm")],
        [Some(0.0), Some(100.0)]
    );
}
