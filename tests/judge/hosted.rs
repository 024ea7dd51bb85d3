//! GitHub Actions and Gradescope, simulated, and the exports for them.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::lab::*;

#[test]
fn the_action_writes_annotations_and_a_summary_that_no_student_controls() {
    let lab = Lab::sum("");
    let hostile = "print('::add-mask::x\\n ##[error]y\\r::warning::z ``` 100%')";
    (0..12).for_each(|n| _ = lab.write(&format!("class/::error::{n}|<b>/sum.py"), hostile));
    lab.write("my work/sum,1.py", hostile);
    for (command, path, code, annotations) in [("test", "my work", 1, 2), ("grade", "class", 0, 1)]
    {
        let mut action = Command::new(format!("{PROJECT}/scripts/action"));
        let search =
            format!("{}:{}", JUDGE.strip_suffix("/judge").unwrap(), std::env::var("PATH").unwrap());
        action
            .current_dir(&lab.0)
            .env("PATH", search)
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", command);
        action.envs([
            ("JUDGE_COMMAND", command),
            ("JUDGE_PATH", path),
            ("JUDGE_CONFIG", ""),
            ("JUDGE_FAIL_UNDER", ""),
            ("JUDGE_OUT", "results"),
        ]);
        let log = Ran::of(action.env("JUDGE_ARGUMENTS", format!("--isolation\n{}", best_level())))
            .exits(code)
            .all();
        let commands: Vec<&str> =
            log.split(['\n', '\r']).filter(|line| line.trim_start().starts_with("::")).collect();
        assert!(!log.contains("##[") && commands.len() == annotations, "{log}");
        assert!(
            commands
                .iter()
                .all(|line| line.starts_with("::error file=my work/sum%2C1.py,title=sum s")
                    || line.starts_with("::warning title=Needs")),
            "{log}"
        );
    }
    holds(&lab.read("test"), "| sum | secret | fail | 0 / 75 |\n\n````text\n");
    holds(&lab.read("grade"), "11&#124;&#60;b&#62; | 0 / 100 |");
}

#[test]
fn a_students_export_has_only_what_they_may_see() {
    let lab = Lab::empty();
    lab.bundled("export student repo").exits(0);
    let files = lab.tree("repo");
    for (path, text) in &files {
        let is_hidden = ["edge", "random", "is-magic", "general", "reference"]
            .iter()
            .any(|word| path.to_str().unwrap().contains(word));
        assert!(!is_hidden && !text.contains("reference"), "{path:?}");
    }
    lab.write(
        "repo/forming.py",
        std::fs::read(format!("{PROJECT}/fixtures/submissions/sample04-prints-a-table/forming.py"))
            .unwrap(),
    );
    Ran::of(lab.command("test . --problem forming").current_dir(lab.path("repo")))
        .exits(0)
        .says("Score: 10 / 10")
        .says("through a driver");
    lab.bundled("export student repo").exits(2).says("in the way");
}

/// Whether the binary under test could start on Gradescope's Ubuntu 22.04, with its glibc 2.35.
fn is_like_gradescope() -> bool {
    let Ok(symbols) = Command::new("objdump").args(["-p", JUDGE]).output() else { return false };
    let symbols = String::from_utf8_lossy(&symbols.stdout);
    let mut versions =
        symbols.split_whitespace().filter_map(|word| word.strip_prefix("GLIBC_2.")?.parse().ok());
    cfg!(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))
        && versions.all(|minor: u32| minor <= 35)
}

fn gradescope(config: &str) -> Option<Lab> {
    exported(Lab::sum(config))
}

/// Unpacks an export as Gradescope does, in a folder that anyone can enter.
fn exported(lab: Lab) -> Option<Lab> {
    let can_mount =
        Command::new("unshare").args(["-m", "true"]).output().is_ok_and(|ran| ran.status.success());
    let can_run =
        is_root() && can_mount && Path::new("/usr/bin/python3").exists() && is_like_gradescope();
    need("root with mounts, the system's Python, and a binary that Gradescope can run", can_run)
        .then_some(())?;
    lab.judge("export gradescope --hidden after_published").exits(0);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(lab.path("autograder.zip")).unwrap()).unwrap();
    zip.extract(lab.path("autograder/source")).unwrap();
    std::fs::copy(
        lab.path("autograder/source/run_autograder"),
        lab.path("autograder/run_autograder"),
    )
    .unwrap();
    std::fs::remove_dir_all(lab.path("fixtures")).unwrap();
    Ran::of(Command::new("chmod").args(["-R", "a+rX"]).arg(lab.0.path())).exits(0);
    Ran::of(Command::new("bash").arg("-n").arg(lab.path("autograder/source/setup.sh"))).exits(0);
    Some(lab)
}

fn autograde(lab: &Lab, before: &str) -> (Ran, Value) {
    let mut command = Command::new("unshare");
    command.args(["-m", "sh", "-c", &format!("{before} exec autograder/run_autograder")]);
    let ran = Ran::of(command.current_dir(&lab.0).env_clear().env("PATH", "/usr/bin:/bin"));
    (ran, serde_json::from_str(&lab.read("autograder/results/results.json")).unwrap())
}

#[test]
fn the_autograder_scores_by_the_submissions_own_time() {
    let Some(lab) =
        gradescope("[late]\ndue = 2020-10-19 23:00:00\nzone = 'America/Chicago'\nper_day = 10")
    else {
        return;
    };
    lab.write(
        "autograder/submission/sum.py",
        "a, b = map(int, input().split())\nprint('<b>' if a == 1 else a + b)",
    );
    for (time, score) in
        [("2020-10-19T20:59:00.000000-07:00", 75), ("2020-10-20T21:30:00.123456-07:00", 55)]
    {
        lab.write(
            "autograder/submission_metadata.json",
            format!(r#"{{"created_at": "{time}", "new": 1}}"#),
        );
        let (ran, results) = autograde(&lab, "");
        ran.exits(0);
        assert_eq!(
            [&results["score"], &results["test_output_format"]],
            [&Value::from(score), &"text".into()]
        );
        let tests = results["tests"].as_array().unwrap();
        assert_eq!(
            tests.iter().map(|test| &test["visibility"]).collect::<Vec<_>>(),
            ["visible", "after_published"]
        );
        holds(tests[0]["output"].as_str().unwrap(), "Expected `3` but got `<b>`");
    }
}

#[test]
fn without_isolation_programs_are_another_user_and_a_cut_leaves_a_valid_file() {
    let Some(lab) = gradescope("") else { return };
    let tries = ["source/assignment/judge.toml", "results/results.json"]
        .map(|name| lab.path("autograder").join(name));
    lab.write(
        "autograder/submission/sum.py",
        format!(
            "import os\nassert os.getuid() and not any(os.access(p, os.R_OK) for p in \
             {tries:?})\n{SUM}"
        ),
    );
    // A covered file in /proc keeps `full` from mounting its own, as in a container.
    let (ran, results) = autograde(
        &lab,
        "mount --bind /dev/null /proc/version; mount -t tmpfs none /proc/sys; export \
         JUDGE_LANDLOCK_ABI=0;",
    );
    ran.exits(0).says("isolation: none");
    assert_eq!(results["score"], 100);

    lab.write("autograder/submission/sum.py", "import time\ntime.sleep(15)");
    let (_, results) =
        autograde(&lab, &format!("export TMPDIR={:?}; (sleep 1; kill -9 $$) &", lab.path("")));
    holds(results["output"].as_str().unwrap(), "stopped before it finished");
}

#[test]
fn a_binary_that_gradescope_cannot_run_is_refused() {
    let lab = Lab::sum("");
    let elf = |needs: &str| {
        format!("\x7fELF{}\x3e\0/lib64/ld-linux-x86-64.so.2\0GLIBC_2.4\0{needs}\0", "\0".repeat(14))
    };
    lab.write("new", elf("GLIBC_2.39"))
        .judge("export gradescope --binary new")
        .exits(2)
        .says("needs glibc 2.39")
        .says("scripts/release");
    lab.write("mac", "other")
        .judge("export gradescope --binary mac")
        .exits(2)
        .says("not for x86-64 Linux");
    lab.write("old", elf("GLIBC_2.34")).judge("export gradescope --binary old").exits(0);
}

#[test]
fn an_exported_checker_brings_only_what_it_imports_and_never_the_reference() {
    let lab =
        Lab::sum("reference = 'ref.py'\nchecker = { program = 'check.py', protocol = 'testlib' }");
    lab.write("ref.py", SUM).write("brute.py", "x = 1").write("lib/codes.py", "OK = 0");
    lab.write("check.py", "# not brute force\nfrom lib.codes import OK\nref = OK\nexit(ref)");
    assert!(!lab.judge("export student a").exits(0).says("lib/codes.py").stdout.contains("brute"));
    lab.judge("test brute.py --config a").exits(0);
    lab.write("check.py", "import ref")
        .judge("export student b")
        .exits(2)
        .says("would bring ref.py along");
}

#[test]
fn the_autograder_shows_the_visible_tests_of_a_suite_that_hides_others() {
    let lab = Lab::empty();
    let group = "name = 'sample'\nsuite = { framework = 'unittest', files = ['tests'] }";
    lab.write("judge.toml", format!("[problems.p]\nrequired = ['calc.py']\nreference = 'solution'\n[[problems.p.groups]]\n{group}"));
    let tests = "import unittest\nfrom calc import twice\ndef hide(test):\n    test.__visibility__ = 'hidden'\n    return test
class T(unittest.TestCase):
    def test_1(self): self.assertEqual(twice(1), 2)
    def test_2(self): self.assertEqual(twice(2), 4)
    @hide
    def test_7001(self): self.assertEqual(twice(7001), 14002)\n";
    lab.write("tests/test_a.py", tests).write("solution/calc.py", "def twice(n): return 2 * n\n");
    lab.judge("reference").exits(0);
    let Some(lab) = exported(lab) else { return };
    lab.write("autograder/submission/calc.py", "def twice(n): return n * n\n");
    let (ran, results) = autograde(&lab, "");
    ran.exits(0);
    let [whole, visible] = [&results["tests"][0], &results["tests"][1]];
    assert_eq!(results["score"], 33.33);
    assert_eq!([&whole["visibility"], &visible["visibility"]], ["after_published", "visible"]);
    holds(visible["output"].as_str().unwrap(), "1 != 2");
    assert!(!results.to_string().contains("7001"), "{results}");
}
