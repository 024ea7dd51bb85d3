//! A scratch folder to write an assignment and a class in, and to run `judge` from.

pub mod machine;

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub use self::machine::best_level;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const SUM: &str = "print(sum(map(int, input().split())))\n";

/// At `landlock`, root's programs run as another user, who cannot reach a Python in root's home.
pub const SYSTEM_PYTHON: &str = "[languages.python3]\ntool = ['/usr/bin/python3', 'python3']";

/// Whether a test can go on. If not it says so, and in CI it fails.
pub fn need(what: &str, present: bool) -> bool {
    assert!(present || std::env::var_os("CI").is_none(), "CI has to provide {what}");
    if !present {
        // Written past the test runner's capture, so that the skip is seen.
        let _ = writeln!(std::io::stderr(), "skipped: a test needs {what}");
    }
    present
}

pub fn has(language: &str) -> bool {
    need(language, machine::runs_language(language))
}

pub fn has_program(name: &str) -> bool {
    need(name, which::which(name).is_ok())
}

/// Config that makes `python3` one with this package: that of CI's tools, or the machine's own.
pub fn python_with(package: &str) -> Option<String> {
    let of_ci = format!("{}/python/bin/python", std::env::var("TOOLS").unwrap_or_default());
    let real_path = |python: &str| {
        let ask = format!("import sys, {package}\nprint(sys.executable, end='')");
        let ran = Command::new(python).args(["-c", &ask]).output().ok()?;
        ran.status.success().then(|| String::from_utf8(ran.stdout).unwrap())
    };
    let found = [&of_ci, "python3"].into_iter().find_map(real_path);
    need(&format!("a Python with {package}"), found.is_some());
    found.map(|python| format!("[languages.python3]\ntool = ['{python}']\n"))
}

/// The levels of isolation that this machine has.
pub fn levels() -> impl Iterator<Item = &'static str> {
    ["full", "landlock", "none"].into_iter().filter(|level| machine::allows_level(level, None))
}

pub fn has_full() -> bool {
    need("isolation `full`", best_level() == "full")
}

pub fn is_root() -> bool {
    Ran::of(Command::new("id").arg("-u")).stdout.trim() == "0"
}

pub fn eventually(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub struct Lab(pub TempDir);

impl Lab {
    pub fn empty() -> Lab {
        Lab(tempfile::tempdir().unwrap())
    }

    /// The problem `sum`, with one visible case and three hidden ones. `config` goes under it.
    pub fn sum(config: &str) -> Lab {
        let lab = Lab::empty();
        lab.write("judge.toml", format!("[problems.sum]\n{config}"));
        lab.case("sum/sample/1", "1 2\n", "3\n").case("sum/secret/1", "7001 1\n", "7002\n");
        lab.case("sum/secret/2", "7003 2\n", "7005\n").case("sum/secret/3", "-7 7\n", "0\n");
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Lab {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, golden: impl AsRef<[u8]>) -> &Lab {
        self.write(&format!("fixtures/{name}.in"), input)
            .write(&format!("fixtures/{name}.ans"), golden)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Every file under a folder, with its text. There have to be some, or any check of them would pass.
    #[track_caller]
    pub fn tree(&self, folder: &str) -> Vec<(PathBuf, String)> {
        let entries = walkdir::WalkDir::new(self.path(folder))
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        let read = |path: PathBuf| {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            (path.strip_prefix(self.path(folder)).unwrap().to_owned(), text)
        };
        let mut files: Vec<_> = entries.filter(|path| path.is_file()).map(read).collect();
        assert!(!files.is_empty(), "there are no files in {folder}");
        files.sort();
        files
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(JUDGE);
        command.args(line.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        command.env_remove("GITHUB_ACTIONS").env_remove("GITHUB_STEP_SUMMARY");
        command.env("PATH", machine::search_path());
        if best_level() == "none" && !line.contains("--isolation") {
            command.args(["--isolation", "none"]);
        }
        command
    }

    pub fn judge(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    /// Runs with the bundled assignment, keeping its cache out of the project.
    pub fn bundled(&self, line: &str) -> Ran {
        Ran::of(self.command(line).args(["--cache-dir", "cache", "--config", PROJECT]))
    }

    /// Grades the folder `class`, which has to go well.
    pub fn grade(&self) -> Report {
        self.judge("grade class").exits(0);
        self.report()
    }

    /// Grades the folder `class`, in which some score has to be held.
    #[track_caller]
    pub fn grade_and_hold(&self) -> Report {
        self.judge("grade class").exits(3).says("Scores are held for");
        self.report()
    }

    /// Grades as configured and again with `switch` added, and sees that nobody could tell the two
    /// apart. There is one job, so students come in order and the later ones get what is shared.
    #[track_caller]
    pub fn grades_alike_with(&self, switch: &str) -> Report {
        let config = self.read("judge.toml");
        let [with, without] = [config.clone() + switch, config].map(|config| {
            self.write("judge.toml", config).judge("grade class --jobs 1 --no-cache").exits(0);
            let report = self.report();
            let show = |id: &&str| self.judge(&format!("show {id}")).stdout;
            (Vec::from_iter(report.ids().iter().map(show)), report.without_timings())
        });
        with.0.iter().zip(&without.0).for_each(|(with, without)| assert_eq!(with, without));
        assert_eq!(with.1, without.1);
        self.report()
    }

    /// Grades in order, with `switch` added to the config for this once.
    pub fn grade_with(&self, switch: &str) -> Report {
        let config = self.read("judge.toml");
        self.write("judge.toml", config.clone() + switch).judge("grade class --jobs 1").exits(0);
        self.write("judge.toml", config).report()
    }

    pub fn script(&self, name: &str, commands: &str) -> &Lab {
        self.write(name, format!("#!/bin/sh\n{commands}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn feedback(&self, id: &str) -> String {
        self.read(&format!("results/feedback/{id}.txt"))
    }

    pub fn report(&self) -> Report {
        Report::at(&self.path("results"))
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // A panic lacks every text, so it would pass any check of what is not said.
        assert!(!stderr.contains("panicked at src/"), "{stderr}");
        Ran { code: output.status.code(), stdout, stderr }
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        holds(&self.all(), text);
        self
    }
}

#[track_caller]
pub fn holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

pub struct Report(pub Value);

impl Report {
    pub fn at(folder: &Path) -> Report {
        Report(serde_json::from_slice(&fs::read(folder.join("report.json")).unwrap()).unwrap())
    }

    pub fn students(&self) -> &[Value] {
        let students = self.0["students"].as_array().unwrap();
        assert!(!students.is_empty(), "the report has no students");
        students
    }

    pub fn ids(&self) -> Vec<&str> {
        self.students().iter().map(|student| student["id"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn student(&self, id: &str) -> &Value {
        let found = self.students().iter().find(|student| student["id"] == id);
        found.unwrap_or_else(|| panic!("{id} is not among {:?}", self.ids()))
    }

    pub fn score(&self, id: &str) -> Option<f64> {
        self.student(id)["score"].as_f64()
    }

    /// The student's first problem.
    pub fn work(&self, id: &str) -> &Value {
        &self.student(id)["problems"][0]
    }

    pub fn verdicts(&self, id: &str) -> Vec<&str> {
        self.work(id)["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["verdict"].as_str().unwrap())
            .collect()
    }

    /// All that the report says of a student, to search.
    pub fn text(&self, id: &str) -> String {
        self.student(id).to_string()
    }

    /// Checks the scores of some students, and shows all that is known of one that differs.
    #[track_caller]
    pub fn scores(&self, expected: &[(&str, f64)]) -> &Report {
        for (id, score) in expected {
            assert_eq!(self.score(id), Some(*score), "{id}: {}", self.text(id));
        }
        self
    }

    /// Checks that some students have no score, and what their first problem is held at.
    #[track_caller]
    pub fn held(&self, expected: &[(&str, f64)]) -> &Report {
        for (id, score) in expected {
            let held = self.work(id)["held"]["score"].as_f64();
            assert_eq!((self.score(id), held), (None, Some(*score)), "{id}: {}", self.text(id));
        }
        self
    }

    #[track_caller]
    pub fn all_score(&self, score: f64) {
        for id in self.ids() {
            assert_eq!(
                self.score(id),
                Some(score),
                "{}",
                self.text(id).chars().take(2000).collect::<String>()
            );
        }
    }

    pub fn without_timings(mut self) -> Value {
        fn strip(value: &mut Value) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(strip),
                Value::Object(fields) => {
                    fields.retain(|key, _| !["cpu_ms", "wall_ms", "memory_kib"].contains(&&**key));
                    fields.values_mut().for_each(strip);
                }
                _ => {}
            }
        }
        strip(&mut self.0);
        self.0
    }
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .replace('\n', "\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}
