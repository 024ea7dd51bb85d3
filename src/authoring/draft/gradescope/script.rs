//! What an autograder's `run_autograder` and `setup.sh` do, as far as their text shows.

use globset::GlobBuilder;
use regex::regex;

use super::find;
use crate::authoring::draft::flags;
use crate::authoring::draft::installs::Installs;
use crate::files::{File, base_name, folder_of, joined, stem_and_extension};
use crate::syntax::{ShellCommand, shell_commands};

pub const FILE_NAME: &str = "run_autograder";
pub const SOURCE: &str = "/autograder/source";
pub const SUBMISSION: &str = "/autograder/submission";

/// Scripts that call each other may do so for ever.
const MOST_SCRIPTS: usize = 32;

/// Of a range like `{1..20}`.
const MOST_NUMBERS: usize = 1000;

/// These have no bearing on a score.
const HARMLESS: &[&str] = &[
    ":", "[", "cat", "chmod", "chown", "date", "dos2unix", "echo", "exit", "export", "false", "ls",
    "mkdir", "popd", "printf", "pwd", "return", "rm", "set", "sleep", "tee", "test", "touch",
    "true", "tree", "ulimit", "unset", "which",
];

/// What one argument of `cp` does.
pub struct Copied {
    /// A file, a folder or a pattern.
    pub from: String,
    /// The folder of the root that it goes into, with its slash.
    pub into: String,
    pub new_name: Option<String>,
}

#[derive(Default)]
pub struct Script {
    pub of_student: Vec<Copied>,
    pub of_staff: Vec<Copied>,
    /// From where to where a file is copied that may be the student's by then.
    pub copied_again: Vec<(String, String)>,
    /// Shell commands, for the root.
    pub builds: Vec<String>,
    /// The commands that may start tests.
    pub starts: Vec<Vec<String>>,
    pub installs: Installs,
    /// The commands that are none of those.
    pub others: Vec<String>,
    /// The files that it looks for, where it has a way to give a score without the tests.
    pub demanded: Vec<String>,
    /// The scripts that were read.
    pub read: Vec<String>,
    folder: String,
    stops_at_errors: bool,
}

impl Copied {
    /// Where a file ends up, if this copies it.
    pub fn place_of(&self, path: &str) -> Option<String> {
        let glob = GlobBuilder::new(&self.from).literal_separator(true).build().ok()?;
        let matcher = glob.compile_matcher();
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        let matched = ends.map(|end| &path[..end]).find(|start| matcher.is_match(start))?;
        let within = &path[folder_of(matched).len()..];
        Some(format!("{}{}", self.into, self.new_name.as_deref().unwrap_or(within)))
    }

    pub fn is_of_one_file(&self) -> bool {
        let has_extension = !stem_and_extension(&self.from).1.is_empty();
        !self.from.contains(['*', '?', '{', '$'])
            && (has_extension || self.from.ends_with("akefile"))
    }
}

impl Script {
    /// `files` are the autograder's.
    pub fn read(path: &str, files: &[File]) -> Script {
        let mut script = Script { folder: "/autograder".to_owned(), ..Script::default() };
        if let Some(file) = files.iter().find(|file| file.path == path) {
            script.follow(file, files);
        }
        // On Gradescope one test's build serves the later ones. Here each test starts afresh.
        if path == FILE_NAME && script.builds.is_empty() {
            script.builds = makes_in(files);
        }
        script
    }

    fn follow(&mut self, file: &File, files: &[File]) {
        self.read.push(file.path.clone());
        let text = crate::basics::text::unix_lines(&file.text());
        if regex!("^#!.*python").is_match(&text) {
            return self.starts.push(vec!["python3".to_owned(), file.path.clone()]);
        }
        let demands =
            regex!(r#"(?s)!\s+-[efs]\s+"?([\w./-]+)"?\s*\](.*?)\bfi\b"#).captures_iter(&text);
        let with_a_score = demands.filter(|demand| demand[2].contains("results.json"));
        self.demanded.extend(with_a_score.map(|demand| base_name(&demand[1]).to_owned()));
        match shell_commands(&text).filter(|_| self.read.len() <= MOST_SCRIPTS) {
            Some(commands) => commands.iter().for_each(|command| self.add(command, files)),
            None => self.others.push(file.path.clone()),
        }
    }

    fn add(&mut self, command: &ShellCommand, files: &[File]) {
        let is_lead_in = |word: &&String| {
            regex!(r"^(sudo|exec|time|timeout|env|nice|[\d.]+[sm]?|\w+=.*)$").is_match(word)
        };
        let words = Vec::from_iter(command.words.iter().skip_while(is_lead_in).cloned());
        let Some(program) = words.first().map(|word| base_name(word)) else { return };
        let operands = Vec::from_iter(words[1..].iter().filter(|word| !word.starts_with('-')));
        if self.installs.read(&words, files) {
            return;
        }
        if let Some(called) = self.script_in(&words, files) {
            let folder = self.folder.clone();
            self.follow(called, files);
            self.folder = folder;
            return;
        }
        let sets_the_score = command.writes.iter().any(|path| path.ends_with("results.json"))
            && !command.is_conditional
            && !self.starts.is_empty()
            && program != "cat";
        match (program, &operands[..]) {
            ("cd" | "pushd", [to, ..]) => self.folder = self.absolute(to),
            ("cp" | "mv" | "rsync" | "ln", [from @ .., to]) => {
                for one in from {
                    let one = find::substituted(one).unwrap_or_else(|| (*one).clone());
                    for to in numbered(to) {
                        self.copy(&one, &to, from.len() > 1, files);
                    }
                }
            }
            ("find", _) => match find::as_a_copy(&words) {
                Some((from, to)) => self.copy(&from, &to, false, files),
                None => self.others.push(words.join(" ")),
            },
            ("set", _) => {
                self.stops_at_errors |= words[1..].iter().any(|it| regex!(r"^-\w*e").is_match(it))
            }
            ("rm", _) if operands.iter().any(|path| self.is_a_test(path, files)) => {
                self.others.push(words.join(" "));
            }
            ("make" | "cmake" | "javac", _) => self.add_build(&words),
            _ if flags::language_of(program).is_some() => self.add_build(&words),
            ("source" | ".", [file]) if file.ends_with("/activate") => {}
            _ if regex!(r"^(python[\d.]*|pytest|java|mvnw?|gradlew?|np[mx]|node|jest)$|\.py$")
                .is_match(program) =>
            {
                self.starts.push(words.clone());
            }
            _ if HARMLESS.contains(&program) && !sets_the_score => {}
            _ => self.others.push(words.join(" ")),
        }
    }

    fn is_a_test(&self, path: &str, files: &[File]) -> bool {
        let own = within(&self.absolute(path), SOURCE).unwrap_or_default();
        base_name(&own).to_lowercase().contains("test") && files.iter().any(|file| file.path == own)
    }

    /// The autograder's own shell script that a command starts.
    fn script_in<'f>(&self, words: &[String], files: &'f [File]) -> Option<&'f File> {
        let is_a_shell = matches!(base_name(&words[0]), "bash" | "sh" | "source" | ".");
        let word = words[usize::from(is_a_shell)..].iter().find(|word| !word.starts_with('-'))?;
        let path = within(&self.absolute(word), SOURCE)?;
        let file = files.iter().find(|file| file.path == path)?;
        let is_shell = file.extension() == "sh" || regex!(r"^#!.*sh\b").is_match(&file.text());
        Some(file).filter(|_| (is_a_shell || is_shell) && !path.ends_with('w'))
    }

    fn add_build(&mut self, words: &[String]) {
        let quoted = |word: &String| {
            let word = word.replace(SOURCE, ".").replace(SUBMISSION, ".");
            let is_plain =
                !word.contains([' ', '"', '\'', ';', '&', '|', '<', '>']) || word.contains("$(");
            if is_plain { word } else { shlex::try_quote(&word).unwrap_or_default().into_owned() }
        };
        let command = Vec::from_iter(words.iter().map(quoted)).join(" ");
        let folder = in_the_root(&self.folder);
        let before = if folder.is_empty() {
            String::new()
        } else {
            format!("mkdir -p {folder}; cd {folder}; ")
        };
        // The script goes on to the tests, of which some may pass all the same.
        let after = if self.stops_at_errors { "" } else { " || true" };
        self.builds.push(format!("{before}{command}{after}"));
    }

    fn copy(&mut self, from: &str, to: &str, is_one_of_several: bool, files: &[File]) {
        let (source, target) = (self.absolute(from), self.absolute(to));
        if target.starts_with("/autograder/results") {
            return;
        }
        let place = in_the_root(&target);
        let is_a_folder = is_one_of_several
            || stem_and_extension(&place).1.is_empty() && base_name(&place) != base_name(&source)
            || files.iter().any(|file| file.path.starts_with(&format!("{place}/")));
        let (mut into, new_name) = if !is_a_folder {
            (folder_of(&place).to_owned(), Some(base_name(&place).to_owned()))
        } else {
            (format!("{place}/").trim_start_matches('/').to_owned(), None)
        };
        if let Some(path) = within(&source, SOURCE).filter(|_| !self.of_student.is_empty()) {
            let name = new_name.as_deref().unwrap_or(base_name(&path));
            self.copied_again.push((path.clone(), format!("{into}{name}")));
        }
        let (list, mut inner) = match (within(&source, SUBMISSION), within(&source, SOURCE)) {
            (Some(inner), _) => (&mut self.of_student, without_wrappers(&inner)),
            (_, Some(inner)) => (&mut self.of_staff, inner),
            _ => return,
        };
        if inner.is_empty() && !from.ends_with(['.', '/']) && target == SOURCE {
            into += "submission/";
        }
        if inner.is_empty() || from.ends_with("/.") {
            inner = format!("{inner}/*").trim_start_matches('/').to_owned();
        }
        let new_name = new_name.filter(|name| name != base_name(&inner));
        list.push(Copied { from: inner, into, new_name });
    }

    fn absolute(&self, path: &str) -> String {
        let start = if path.starts_with('/') { "" } else { &self.folder };
        format!("/{}", joined(start, path))
    }
}

/// The different `make` commands that tests in Python run, but for those that clean or run.
fn makes_in(files: &[File]) -> Vec<String> {
    let mut commands = Vec::new();
    for file in files.iter().filter(|file| file.extension() == "py") {
        let text = file.text();
        for call in regex!(r#"\((?:\[["']make["']([^\]]*)\]|\[?["']make( [^"']*)?["'])"#)
            .captures_iter(&text)
        {
            let rest = call.get(1).or(call.get(2)).map_or("", |rest| rest.as_str());
            let goal = rest.trim_matches([',', ' ', '"', '\'']);
            let is_plain = regex!(r"^\w[\w.-]*$").is_match(goal)
                && !regex!("clean|^(run|test|check)$").is_match(goal);
            let command =
                if is_plain { format!("make {goal} || true") } else { "make || true".to_owned() };
            if !commands.contains(&command) {
                commands.push(command);
            }
        }
    }
    commands
}

/// A word for each number of its range, as in `a{1..3}.py`.
fn numbered(word: &str) -> Vec<String> {
    let range = regex!(r"^(.*)\{(0|[1-9]\d{0,5})\.\.(\d{1,6})\}(.*)$").captures(word);
    let Some((_, [before, first, last, after])) = range.map(|found| found.extract()) else {
        return vec![word.to_owned()];
    };
    let [first, last] = [first, last].map(|number| number.parse::<usize>().unwrap_or_default());
    (first..=last).take(MOST_NUMBERS).map(|number| format!("{before}{number}{after}")).collect()
}

/// A folder of any name around the work, as in `*/a.py`, is one that judge looks into anyway.
fn without_wrappers(path: &str) -> String {
    regex!(r"^([^/]*\*[^/]*/)+").replace(path, "").into_owned()
}

fn within(path: &str, folder: &str) -> Option<String> {
    let rest = path.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
    Some(rest.trim_start_matches('/').to_owned())
}

/// The student's and the staff's files share one root, which stands for any folder in `/autograder` too.
fn in_the_root(path: &str) -> String {
    let rest = within(path, "/autograder").unwrap_or_default();
    match rest.split_once('/') {
        Some((_, inner)) => inner.to_owned(),
        None if rest.contains('.') => rest,
        None => String::new(),
    }
}
