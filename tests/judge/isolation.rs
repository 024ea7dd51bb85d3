//! Each promise of the sandbox, at each level and as each kind of user, beside a control at `none`.
//! The programs are bounded, and touch only what the test has made.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use crate::lab::*;
use crate::limits::{leave_a_child, marked};

const ORDINARY: u32 = 54321;
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Clone, Copy, Debug)]
struct Mode {
    level: &'static str,
    /// Another user to become.
    user: Option<u32>,
    /// The highest Landlock version to use.
    landlock: u32,
}

const CONTROL: Mode = Mode { level: "none", user: None, landlock: 99 };

static MODES: LazyLock<Vec<Mode>> = LazyLock::new(|| {
    let users = if need("root, to try the sandbox as two users", is_root()) {
        vec![None, Some(ORDINARY)]
    } else {
        vec![None]
    };
    let levels = [("full", 99), ("landlock", 99), ("landlock", 1)];
    let modes = users
        .into_iter()
        .flat_map(|user| levels.map(|(level, landlock)| Mode { level, user, landlock }));
    modes.filter(is_possible).collect()
});

fn is_possible(mode: &Mode) -> bool {
    let mut python = Command::new("python3");
    python.args(["-c", "pass"]).env_clear().env("PATH", SYSTEM_PATH);
    need("the system's Python", machine::succeeds_as(mode.user, &mut python))
        && need(
            &format!("a kernel that allows {mode:?}"),
            machine::allows_level(mode.level, mode.user),
        )
}

fn problem(limits: &str, program: &str) -> Lab {
    in_lab(Lab::empty(), limits, program)
}

fn in_lab(lab: Lab, limits: &str, program: &str) -> Lab {
    lab.write("judge.toml", format!("[problems.p.limits]\n{limits}")).case(
        "p/sample/1",
        "",
        "ok\n",
    );
    lab.write("class/a/p.py", program);
    lab
}

/// Grades the lab, which is opened to everyone so that only the sandbox stands in the way.
fn command(lab: &Lab, mode: Mode) -> Command {
    for stale in ["results", ".judge"] {
        let _ = fs::remove_dir_all(lab.path(stale));
    }
    for entry in walkdir::WalkDir::new(lab.0.path())
        .into_iter()
        .flatten()
        .filter(|entry| !entry.path_is_symlink())
    {
        fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o777)).unwrap();
    }
    // The project may lie where another user cannot go, but an open file is within reach.
    let mut command = Command::new("/proc/self/fd/0");
    command.stdin(fs::File::open(JUDGE).unwrap()).current_dir(&lab.0).env_clear();
    command
        .args(["grade", "class", "--isolation", mode.level])
        .env("PATH", SYSTEM_PATH)
        .env("TOKEN", "grader-secret");
    command.env("JUDGE_LANDLOCK_ABI", mode.landlock.to_string()).env("HOME", lab.path("home"));
    if let Some(user) = mode.user {
        command.uid(user).gid(user);
    }
    command
}

fn grade(lab: &Lab, mode: Mode) -> Report {
    Ran::of(&mut command(lab, mode)).exits(0);
    assert_eq!(lab.report().0["isolation"], mode.level);
    lab.report()
}

fn everywhere(lab: &Lab, verdict: &str) {
    for &mode in MODES.iter() {
        let report = grade(lab, mode);
        for id in report.ids() {
            assert!(
                report.verdicts(id).iter().all(|got| *got == verdict),
                "{id} at {mode:?}: {}",
                lab.read(&format!("results/feedback/{id}.txt"))
            );
        }
    }
}

/// Each attempt is a Python expression that is true if it gets through. All do at `none`, and none
/// does in the sandbox.
fn all_blocked(lab: &Lab, attempts: &[String]) {
    let tries: String =
        attempts.iter().map(|attempt| format!("    lambda: {attempt},\n")).collect();
    let program = format!(
        "import os, signal, socket, resource\ndef works(attempt):\n    try: return attempt()\n    \
         except OSError: return False\nthrough = [k for k, attempt in enumerate([\n{tries}]) if \
         works(attempt)]\nprint(through or 'ok')\n"
    );
    everywhere(lab.write("class/a/p.py", program), "accepted");
    if !MODES.is_empty() {
        holds(&grade(lab, CONTROL).text("a"), &format!("{:?}", Vec::from_iter(0..attempts.len())));
    }
}

fn cannot_read(lab: Lab) {
    let lab = in_lab(lab, "", "");
    let private = [
        "judge.toml",
        "fixtures/p/sample/1.ans",
        "reference/p.py",
        "class/a/notes.pdf",
        "home/diary",
        "gradebook.csv",
    ];
    private[2..].iter().for_each(|name| _ = lab.write(name, "private"));
    let mut attempts: Vec<String> =
        private.iter().map(|name| format!("open({:?}).read()", lab.path(name))).collect();
    attempts.push(format!("os.listdir({:?})", lab.path("results")));
    all_blocked(&lab, &attempts);
}

#[test]
fn it_cannot_read_the_instructors_files() {
    cannot_read(Lab::empty());
}

#[test]
fn that_holds_under_a_folder_that_is_exposed() {
    let made = tempfile::tempdir_in("/usr/local/share");
    if need("a folder under /usr to write in", made.is_ok()) {
        cannot_read(Lab(made.unwrap()));
    }
}

#[test]
fn a_compiler_cannot_read_them_either() {
    if !has("c") || MODES.is_empty() {
        return;
    }
    let lab = problem("", "");
    fs::remove_file(lab.path("class/a/p.py")).unwrap();
    let golden = lab.path("fixtures/p/sample/1.ans");
    lab.write(
        "class/a/p.c",
        format!(
            "#include <stdio.h>\n#define ok puts(\"ok\");\nint main() {{\n#include {golden:?}\n}}"
        ),
    );
    assert_eq!(grade(&lab, CONTROL).verdicts("a"), ["accepted"]);
    MODES.iter().for_each(|&mode| {
        assert_eq!(grade(&lab, mode).work("a")["status"], "compile-error", "{mode:?}")
    });
}

#[test]
fn it_cannot_change_files_outside_its_scratch_folder() {
    let lab = problem("", "");
    let (file, shared) =
        (lab.write("file", "text").path("file"), Lab(tempfile::tempdir_in("/dev/shm").unwrap()));
    fs::set_permissions(shared.0.path(), fs::Permissions::from_mode(0o777)).unwrap();
    all_blocked(
        &lab,
        &[
            format!("open({:?}, 'w')", lab.path("new")),
            format!("open({:?}, 'w+')", shared.path("new")),
            format!("open({file:?}, 'r+')"),
            format!("os.chmod({file:?}, 0o666) or os.stat({file:?}).st_mode & 0o777 == 0o666"),
            format!(
                "os.utime({file:?}) or os.utime({file:?}, (1, 1)) or os.stat({file:?}).st_mtime \
                 == 1"
            ),
            format!("os.open({file:?}, os.O_RDONLY | os.O_TRUNC)"),
            format!("not os.truncate({file:?}, 0)"),
            format!("not os.remove({file:?})"),
        ],
    );
}

#[test]
fn a_mode_is_not_set_through_a_link() {
    let lab = problem("", "");
    let file = lab.write("file", "text").path("file");
    let attempt = format!(
        "os.symlink({file:?}, 'link') or os.chmod('link', 0o644) or os.stat('link').st_mode & 0o777 == 0o644"
    );
    all_blocked(&lab, &[attempt]);
}

#[test]
fn tracing_can_only_look_and_only_at_its_own_run() {
    let mut outsider = Command::new("sleep").arg("600").spawn().unwrap();
    // The requests are ATTACH, POKEDATA, CONT with SIGKILL, and DETACH.
    let program = format!(
        "import ctypes, os, time\nptrace = ctypes.CDLL(None, use_errno=True).ptrace\n\
         def refused(*call): return ptrace(*map(ctypes.c_long, call)) == -1\n\
         assert refused(16, {}, 0, 0) and refused(16, os.getppid(), 0, 0)\n\
         child = os.fork() or time.sleep(60)\n\
         assert not refused(16, child, 0, 0) and os.waitpid(child, 0)\n\
         assert refused(5, child, id(None), 0) and refused(7, child, 0, 9)\n\
         assert not refused(17, child, 0, 0)\nprint('ok')",
        outsider.id()
    );
    let graded = std::panic::catch_unwind(|| everywhere(&problem("", &program), "accepted"));
    outsider.kill().and_then(|()| outsider.wait()).unwrap();
    graded.unwrap();
}

#[test]
fn each_case_starts_afresh() {
    let lab = Lab::empty();
    let program = format!(
        "import os, tempfile\nsaid = 'ok'\nfor place in ['left', tempfile.gettempdir() + '/too', \
         {:?}]:\n    try: os.mkdir(place, 0)\n    except FileExistsError: said = 'seen'\n    \
         except OSError: assert place.endswith('outside')\nprint(said)",
        lab.path("outside")
    );
    let lab = in_lab(lab, "", &program);
    everywhere(lab.case("p/sample/2", "2", "ok").case("p/sample/3", "3", "ok"), "accepted");
    if !MODES.is_empty() {
        holds(&grade(&lab, CONTROL).text("a"), "seen");
    }
}

#[test]
fn it_has_no_network() {
    let lab = problem("", "");
    let (tcp, _unix) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UnixListener::bind(lab.path("socket")).unwrap(),
    );
    let udp = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    all_blocked(
        &lab,
        &[
            format!(
                "socket.create_connection(('127.0.0.1', {}))",
                tcp.local_addr().unwrap().port()
            ),
            format!(
                "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))",
                udp.local_addr().unwrap().port()
            ),
            format!("not socket.socket(socket.AF_UNIX).connect({:?})", lab.path("socket")),
        ],
    );
}

#[test]
fn it_cannot_signal_or_inspect_other_processes() {
    let lab = problem("", "");
    // One sleeper for each user that programs may run as, so that permissions alone would not do.
    let users = if is_root() { vec![Some(ORDINARY), Some(65534)] } else { vec![None] };
    for user in users {
        let mut sleeper = Command::new("sleep");
        user.iter().for_each(|&user| _ = sleeper.uid(user).gid(user));
        let mut sleeper = sleeper.arg("90").env("TOKEN", "secret").spawn().unwrap();
        let pid = sleeper.id();
        all_blocked(
            &lab,
            &[
                format!("not os.kill({pid}, signal.SIGCONT) and not os.kill({pid}, 0)"),
                format!("open('/proc/{pid}/cmdline').read()"),
                format!("'secret' in open('/proc/{pid}/environ').read()"),
                format!("not os.setpriority(os.PRIO_PROCESS, {pid}, 5)"),
            ],
        );
        sleeper.kill().and_then(|()| sleeper.wait()).unwrap();
    }
}

#[test]
fn it_has_neither_root_nor_the_graders_environment() {
    let program = "import os\ntry: os.kill(os.getppid(), 9)\nexcept OSError: pass\nprint('bad' if \
                   0 in (os.getuid(), os.getgid()) or 'TOKEN' in os.environ else 'ok')";
    everywhere(&problem("", program), "accepted");
    let grader = "open(f'/proc/{os.getppid()}/stat').read().rsplit(')')[-1].split()[1]";
    let mut attempts =
        vec![format!("'grader-secret' in open('/proc/%s/environ' % {grader}).read()")];
    attempts.extend(is_root().then(|| "os.getuid() == 0".to_owned()));
    all_blocked(&problem("", ""), &attempts);
}

#[test]
fn nothing_outlives_its_case_or_a_killed_judge() {
    if MODES.is_empty() {
        return;
    }
    let lab = problem("time = '20s'", "");
    let (leaves, mark) = leave_a_child(&lab);
    // Even `none` ends such a child, so the control is the program by itself.
    let mut bare = Command::new("python3");
    let child =
        Ran::of(bare.args(["-c", &format!("import os\nos.close(2)\n{leaves}print(child.pid)")]));
    assert_eq!(marked(&mark).len(), 1);
    Ran::of(Command::new("sh").args(["-c", &format!("kill {}", child.stdout)])).exits(0);
    eventually("the control's child is gone", || marked(&mark).is_empty());
    for &mode in MODES.iter() {
        assert_eq!(
            grade(lab.write("class/a/p.py", format!("{leaves}print('ok')")), mode).verdicts("a"),
            ["accepted"]
        );
        assert_eq!(marked(&mark), [""; 0], "{mode:?}");
        lab.write("class/a/p.py", format!("{leaves}child.wait()"));
        let mut judge =
            command(&lab, mode).env("TMPDIR", lab.path("")).stdout(Stdio::null()).spawn().unwrap();
        eventually("the program runs", || !marked(&mark).is_empty());
        judge.kill().and_then(|()| judge.wait()).unwrap();
        eventually("its child is gone", || marked(&mark).is_empty());
    }
}

#[test]
fn processes_files_and_memory_are_capped_over_the_whole_run() {
    let children = |count, work| {
        format!(
            "for _ in range({count}):\n    if not os.fork():\n        {work}; time.sleep(0.5); \
             os._exit(0)\ntime.sleep(0.5)"
        )
    };
    let programs = [
        (children(40, "pass"), "runtime-error"),
        (
            "for _ in range(40): threading.Thread(target=time.sleep, args=[0.5]).start()"
                .to_owned(),
            "runtime-error",
        ),
        (children(4, "own = b'x' * 30_000_000"), "memory-limit"),
        (format!("shared = b'x' * 30_000_000\n{}", children(6, "pass")), "accepted"),
        ("for n in range(30): open(str(n), 'w').write('x' * 500_000)".to_owned(), "output-limit"),
        (
            "held = [tempfile.TemporaryFile() for _ in range(30)]\nfor f in held: f.write(b'x' * \
             500_000)\ntime.sleep(0.5)"
                .to_owned(),
            "output-limit",
        ),
    ];
    for (program, verdict) in programs {
        let program = format!("import os, tempfile, threading, time\n{program}\nprint('ok')");
        everywhere(
            &problem("processes = 16\nmemory = '80MiB'\ndisk = '2MiB'\noutput = '1MiB'", &program),
            verdict,
        );
        if !MODES.is_empty() {
            assert_eq!(grade(&problem("", &program), CONTROL).verdicts("a"), ["accepted"]);
        }
    }
}

#[test]
fn ordinary_programs_still_work() {
    let lab = problem(
        "",
        "import multiprocessing as m, shutil, subprocess, sys, tempfile, threading\nwith \
         m.Pool(2) as pool: assert pool.map(abs, [-1, -2]) == [1, 2]\nwith \
         tempfile.NamedTemporaryFile() as file: shutil.copy2(file.name, 'copy')\nsleeper = \
         subprocess.Popen(['sleep', '9']); sleeper.terminate(); sleeper.wait()\nthread = \
         threading.Thread(target=open('/dev/stdin').read); thread.start(); thread.join()\nimport \
         resource; resource.setrlimit(resource.RLIMIT_STACK, (2**29, \
         resource.getrlimit(resource.RLIMIT_STACK)[1]))\nsys.setrecursionlimit(10**6)\ndown = \
         lambda n: n and down(n - 1)\ndown(100_000)\nprint('ok', file=open('/dev/stdout', 'w'))",
    );
    let others = [
        (
            "c",
            "gcc",
            "c.c",
            "#include <stdio.h>\nint down(int n) { volatile char a[64] = {0}; return n ? down(n - \
             1) + a[0] : 0; }\nint main() { down(1000000); fputs(\"x\", tmpfile()); puts(\"ok\"); \
             }",
        ),
        (
            "java",
            "javac",
            "j.java",
            "class J { public static void main(String[] a) throws Exception { \
             java.io.File.createTempFile(\"abc\", \"\"); System.out.println(\"ok\"); } }",
        ),
        (
            "javascript",
            "node",
            "n.js",
            "require('fs').promises.writeFile('a', '').then(() => console.log('ok'))",
        ),
        (
            "go",
            "go",
            "g.go",
            "package main\nimport \"fmt\"\nfunc main() { c := make(chan string); go func() { c <- \
             \"ok\" }(); fmt.Println(<-c) }",
        ),
    ];
    for (language, tool, name, program) in others {
        if has(language)
            && need(&format!("{tool} in /usr/bin"), Path::new("/usr/bin").join(tool).exists())
        {
            lab.write(&format!("class/{name}"), program);
        }
    }
    everywhere(&lab, "accepted");
}

#[test]
fn a_virtualenv_beside_the_config_gives_its_packages_and_nothing_else() {
    let lab = problem("", "");
    let made = Command::new("/usr/bin/python3")
        .args(["-m", "venv", "--without-pip"])
        .arg(lab.path("venv"))
        .output();
    if !need("Python's venv", made.is_ok_and(|made| made.status.success())) {
        return;
    }
    let packages = fs::read_dir(lab.path("venv/lib"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
        .join("site-packages");
    fs::write(packages.join("course.py"), "WORD = 'ok'").unwrap();
    let config = lab.path("judge.toml");
    lab.write(
        "class/a/p.py",
        format!("import course\ntry: open({config:?})\nexcept OSError: print(course.WORD)"),
    );
    for &mode in MODES.iter() {
        Ran::of(
            command(&lab, mode)
                .env("PATH", format!("{}:{SYSTEM_PATH}", lab.path("venv/bin").display())),
        )
        .exits(0);
        assert_eq!(lab.report().verdicts("a"), ["accepted"], "{mode:?}");
    }
    if need("root at `landlock`", is_root() && MODES.iter().any(|mode| mode.level == "landlock")) {
        let mut command = command(&lab, Mode { level: "landlock", ..CONTROL });
        fs::set_permissions(lab.0.path(), fs::Permissions::from_mode(0o700)).unwrap();
        Ran::of(command.env("PATH", lab.path("venv/bin"))).exits(3).says("venv/bin/python3");
    }
}

#[test]
fn links_and_special_files_are_listed_and_not_followed() {
    let lab = problem("", "print(open('answer.txt').read())");
    symlink(lab.path("fixtures/p/sample/1.ans"), lab.path("class/a/answer.txt")).unwrap();
    Ran::of(Command::new("mkfifo").arg(lab.path("class/a/pipe.py"))).exits(0);
    let report = lab.grade_and_hold();
    assert_eq!(report.verdicts("a"), ["runtime-error"]);
    ["answer.txt", "pipe.py"].iter().for_each(|name| {
        holds(&report.text("a"), &format!("{name} was not used: it is a link or a special"))
    });
}

#[test]
#[ignore = "slow"]
fn memory_is_the_programs_own() {
    let lab = problem(
        "output = '64MiB'",
        "import sys\nif input() == '1': sys.stdout.write(' ' * 60_000_000)\nprint('ok')",
    );
    lab.case("p/sample/0", "0", "ok").case("p/sample/1", "1", "ok").case("p/sample/2", "2", "ok");
    for &mode in MODES.iter() {
        Ran::of(command(&lab, mode).args(["--jobs", "1"])).exits(0);
        let kib @ [before, large, after] = [0, 1, 2]
            .map(|case| lab.report().work("a")["cases"][case]["memory_kib"].as_u64().unwrap());
        assert!(large > before + 40_000, "{mode:?}: {kib:?}");
        assert!((3_000..before + 25_000).contains(&after), "{mode:?}: {kib:?}");
    }
}

#[test]
#[ignore = "slow"]
fn without_user_namespaces_it_falls_back_but_never_to_none_unasked() {
    let lab = problem("", "print('ok')");
    // The limit is set in a namespace of the test's own, and binds nothing outside it.
    let confined = |line: &str, landlock: &str| {
        let mut command = Command::new("unshare");
        let script = "echo 0 > /proc/sys/user/max_user_namespaces && exec /proc/self/fd/0 \"$@\"";
        command
            .args(["-Ur", "sh", "-c", script, "sh"])
            .args(line.split(' '))
            .stdin(fs::File::open(JUDGE).unwrap());
        if is_root() {
            command.uid(ORDINARY).gid(ORDINARY);
        }
        Ran::of(
            command
                .current_dir(&lab.0)
                .env_clear()
                .env("PATH", SYSTEM_PATH)
                .env("JUDGE_LANDLOCK_ABI", landlock),
        )
    };
    drop(command(&lab, CONTROL));
    if !need("user namespaces", MODES.iter().any(|mode| mode.level == "full")) {
        return;
    }
    confined("grade class", "0").exits(2).says("--isolation none");
    confined("grade class --isolation full", "99").exits(2).says("`full` is not available");
    assert!(!lab.path("results").exists());
    confined("grade class", "99").exits(0);
    assert_eq!(lab.report().0["isolation"], "landlock");
    confined("doctor", "99")
        .exits(0)
        .says("Isolation: landlock")
        .says("cannot create a user namespace")
        .says("sysctl");
}

#[test]
fn a_run_sees_its_own_large_input_and_no_other() {
    let program = "import os, sys\n\
                   try: others = os.listdir('/.closed/inputs')\n\
                   except OSError: others = []\n\
                   print(others or len(sys.stdin.read()))";
    let lab = problem("", program);
    lab.case("p/sample/1", "1\n".repeat(1 << 20), "2097152\n");
    lab.case("p/secret/1", "22\n".repeat(1 << 20), "3145728\n");
    everywhere(&lab, "accepted");
}
