//! A stand-in with a class in it, and an instructor's folder whose config names it.

use std::cell::RefCell;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;
pub use serde_json::json;

pub use self::System::{Canvas, Moodle};
pub use crate::lab::{Lab, Ran, Report, holds};
use crate::lab::{PROJECT, machine};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Canvas,
    Moodle,
}

pub const BOTH: [System; 2] = [Canvas, Moodle];

/// A stand-in's token is this and a role.
pub const SECRET: &str = "s3cr3t0f";
pub const TOKEN: &str = "s3cr3t0fteacher";

pub const ADA: u64 = 7_304_021;
pub const BO: u64 = 7_304_022;
pub const CY: u64 = 7_304_023;
pub const DI: u64 = 7_304_024;
pub const ED: u64 = 7_304_025;
pub const FAY: u64 = 7_304_026;
pub const GUS: u64 = 7_304_027;
pub const NAMES: [&str; 7] = [
    "Ada Quillon",
    "Bo Marrowby",
    "Cy Núñez",
    "Di O'Larkin",
    "Ed Thistlewood",
    "Fay Underbough",
    "Gus Wintergreen",
];

/// 2024-03-01 12:00 UTC.
pub const DUE: i64 = 1_709_294_400;
pub const HOUR: i64 = 3600;
pub const DAY: i64 = 24 * HOUR;
pub const TEN_A_DAY: &str = "[late]\nzone = 'UTC'\nper_day = 10\n";

/// Of the LMS's 100 points these get 100, 40 (the visible case) and 0. The config has 50 points.
pub const RIGHT: &str = "read a b\necho $((a + b)) # the whole sum\n";
pub const PARTLY: &str = "read a b\necho $(((a + b) % 10)) # its last digit\n";
pub const WRONG: &str = "read a b\necho $((a * b)) # the product\n";

pub fn attempt(source: &str, at: i64) -> Value {
    json!({ "at": at, "files": [{ "name": "sum.sh", "text": source }] })
}

pub fn absent(id: u64) -> Value {
    let name = NAMES[(id - ADA) as usize];
    json!({ "id": id, "name": name, "login": format!("login{}x", id - ADA) })
}

/// One who handed this in on time.
pub fn student(id: u64, source: &str) -> Value {
    with_attempts(id, [attempt(source, DUE - HOUR)])
}

pub fn with_attempts<const N: usize>(id: u64, attempts: [Value; N]) -> Value {
    absent(id).with("attempts", attempts.to_vec())
}

pub fn group(id: u64) -> Value {
    json!({ "id": id, "name": format!("Bits & Bytes {id}") })
}

pub trait With {
    fn with(self, key: &str, value: impl Into<Value>) -> Value;
}

impl With for Value {
    fn with(mut self, key: &str, value: impl Into<Value>) -> Value {
        self[key] = value.into();
        self
    }
}

pub struct Site {
    pub system: System,
    pub lab: Lab,
    /// The assignment's `url`, and the origins `lms` and `files`.
    pub addresses: Value,
    server: Child,
    answers: RefCell<BufReader<ChildStdout>>,
}

impl Site {
    pub fn new(system: System, settings: Value, students: &[Value]) -> Site {
        let script = format!("{PROJECT}/tests/stand_ins/{system:?}.py");
        let (folder, name) = script.rsplit_once('/').unwrap();
        let mut command = Command::new("python3");
        command.args(["-B", "-S", &name.to_lowercase()]).current_dir(folder);
        command.env("PATH", machine::search_path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let answers = RefCell::new(BufReader::new(server.stdout.take().unwrap()));
        let mut site = Site { system, lab: Lab::empty(), addresses: Value::Null, server, answers };
        site.addresses = site.next_answer();
        site.load(settings, students).configure("");
        site.lab.case("sum/sample/1", "1 2\n", "3\n").case("sum/secret/1", "86001 7\n", "86008\n");
        // The test runner shows this if the test fails.
        println!("on {system:?}");
        site
    }

    /// With the class pulled and graded.
    #[track_caller]
    pub fn graded(system: System, settings: Value, students: &[Value]) -> Site {
        let site = Site::new(system, settings, students);
        site.pull_and_grade();
        site
    }

    pub fn load(&self, mut settings: Value, students: &[Value]) -> &Site {
        settings.as_object_mut().unwrap().entry("due").or_insert(DUE.into());
        self.ask(json!({ "do": "load", "settings": settings, "students": students }));
        self
    }

    /// `more` goes under the problem.
    pub fn configure(&self, more: &str) -> &Site {
        let url = &self.addresses["url"];
        let groups =
            "groups = [{ name = 'sample', points = 20 }, { name = 'secret', points = 30 }]";
        self.lab
            .write("judge.toml", format!("[lms]\nurl = {url}\n[problems.sum]\n{groups}\n{more}"));
        self
    }

    fn next_answer(&self) -> Value {
        let mut line = String::new();
        self.answers.borrow_mut().read_line(&mut line).unwrap();
        serde_json::from_str(&line).expect("the stand-in has to answer")
    }

    pub fn ask(&self, command: Value) -> Value {
        writeln!(self.server.stdin.as_ref().unwrap(), "{command}").unwrap();
        self.next_answer()
    }

    pub fn tell(&self, what: &str) -> Value {
        self.ask(json!({ "do": what }))
    }

    pub fn set(&self, setting: &str, value: impl Into<Value>) {
        self.ask(json!({ "do": "set" }).with(setting, value));
    }

    pub fn fail(&self, failure: Value) {
        self.ask(failure.with("do", "fail"));
    }

    pub fn hands_in(&self, id: u64, source: &str) {
        self.ask(hand_in(id, source));
    }

    /// With no teacher to reopen it. On Moodle, that replaces the files of the attempt.
    pub fn hands_in_again(&self, id: u64, source: &str) {
        self.ask(self.either(hand_in(id, source), hand_in(id, source).with("in_place", true)));
    }

    pub fn teacher_grades(&self, id: u64, score: f64) {
        self.ask(json!({ "do": "grade", "student": id, "score": score }));
    }

    pub fn teacher_comments(&self, id: u64, text: &str) {
        self.ask(json!({ "do": "comment", "student": id, "text": text }));
    }

    pub fn teacher_attaches(&self, id: u64, name: &str, text: &str) {
        let file = json!({ "name": name, "text": text });
        self.ask(json!({ "do": "comment", "student": id, "text": "", "file": file }));
    }

    pub fn of(&self, id: u64) -> Value {
        self.tell("state")[id.to_string()].take()
    }

    /// The student's comments and feedback files, as one text.
    pub fn feedback(&self, id: u64) -> String {
        let state = self.of(id);
        let texts = ["feedback", "files"].iter().flat_map(|key| state[key].as_array().unwrap());
        Vec::from_iter(texts.map(|text| text.as_str().unwrap())).join("\n")
    }

    #[track_caller]
    pub fn has_scores(&self, expected: &[(u64, f64)]) {
        for (id, score) in expected {
            assert_eq!(self.of(*id)["score"].as_f64(), Some(*score), "{id}: {}", self.of(*id));
        }
    }

    #[track_caller]
    pub fn has_nothing_for(&self, ids: &[u64]) {
        for id in ids {
            assert_eq!((&self.of(*id)["score"], &*self.feedback(*id)), (&Value::Null, ""), "{id}");
        }
    }

    /// The requests since this was last asked.
    pub fn requests(&self) -> Vec<Value> {
        serde_json::from_value(self.tell("requests")).unwrap()
    }

    /// How many files were served since the requests were last asked for.
    pub fn downloads(&self) -> usize {
        let labels = self.requests().into_iter().map(|request| request["label"].to_string());
        labels.filter(|label| label.contains(self.download_label())).count()
    }

    pub fn download_label(&self) -> &'static str {
        self.either("/signed/", "/pluginfile.php/")
    }

    pub fn save_label(&self) -> &'static str {
        self.either("PUT ", "mod_assign_save_grade")
    }

    pub fn either<T>(&self, canvas: T, moodle: T) -> T {
        if self.system == Canvas { canvas } else { moodle }
    }

    /// The students for whom anything was stored since this was last asked.
    pub fn written(&self) -> Vec<u64> {
        let writes: Vec<Value> = serde_json::from_value(self.tell("writes")).unwrap();
        let mut ids = Vec::from_iter(writes.iter().map(|write| write["student"].as_u64().unwrap()));
        ids.sort();
        ids.dedup();
        ids
    }

    #[track_caller]
    pub fn wrote_nothing(&self) {
        assert_eq!(self.written(), [0; 0]);
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.lab.command(line);
        command.env("JUDGE_LMS_TOKEN", TOKEN).env("JUDGE_LMS_PAUSE_MS", "1");
        command.env("XDG_CONFIG_HOME", self.lab.path("user-config"));
        for proxy in ["http_proxy", "https_proxy", "all_proxy"] {
            command.env_remove(proxy).env_remove(proxy.to_uppercase());
        }
        command
    }

    pub fn judge(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    pub fn judge_as(&self, role: &str, line: &str) -> Ran {
        Ran::of(self.command(line).env("JUDGE_LMS_TOKEN", format!("{SECRET}{role}")))
    }

    pub fn pull(&self) -> Ran {
        self.judge("pull class")
    }

    pub fn push(&self) -> Ran {
        self.judge("push --yes")
    }

    #[track_caller]
    pub fn pull_and_grade(&self) -> Report {
        self.pull().exits(0);
        self.judge("grade class").exits(0);
        self.lab.report()
    }

    /// Leaves only the assignment, as on a new machine.
    pub fn forget(&self) {
        for entry in fs::read_dir(self.lab.path("")).unwrap().map(Result::unwrap) {
            if entry.path().is_dir() && entry.file_name() != "fixtures" {
                fs::remove_dir_all(entry.path()).unwrap();
            }
        }
    }

    /// Whether some file under the folder has exactly this text.
    pub fn has_file(&self, folder: &str, text: &str) -> bool {
        self.lab.tree(folder).iter().any(|(_, found)| found == text)
    }

    /// The names and texts of all files under the folder.
    pub fn all_in(&self, folder: &str) -> String {
        let files = self.lab.tree(folder).into_iter();
        files.map(|(path, text)| format!("{}\n{text}\n", path.display())).collect()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// The command by which a student hands in another attempt, now.
pub fn hand_in(id: u64, source: &str) -> Value {
    json!({ "do": "submit", "student": id, "files": [{ "name": "sum.sh", "text": source }] })
}

/// Checks scores in the results, as percentages.
#[track_caller]
pub fn has_percentages(report: &Report, expected: &[(u64, f64)]) {
    for (id, percentage) in expected {
        report.scores(&[(&id.to_string(), percentage / 2.0)]);
    }
}

/// The score in the results, of one who may not be in them.
pub fn score_in(report: &Report, id: u64) -> Option<f64> {
    let id = id.to_string();
    report.students().iter().find(|student| student["id"] == *id)?["score"].as_f64()
}

#[track_caller]
pub fn lacks(text: &str, part: &str) {
    let found = text.lines().find(|line| line.contains(part));
    let start = found.map(|line| line.chars().take(300).collect::<String>());
    assert_eq!(start, None, "{part:?} has to be absent");
}
