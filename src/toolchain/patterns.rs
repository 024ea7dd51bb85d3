//! The words with a `*` in a project's commands, which stand for the files that they match.

use globset::GlobBuilder;

use crate::files::base_name;
use crate::sandbox::{Job, Step};

/// Java reads a `*` in the word after these by itself.
const CLASS_PATHS: [&str; 3] = ["-cp", "-classpath", "--class-path"];

/// A `*` in the words of these programs is for them to read.
const READ_THEIR_OWN: [&str; 6] = ["find", "sh", "bash", "grep", "sed", "awk"];

/// Commands that a job runs in turn. Patterns are matched with the job's files, except where an
/// earlier command may make more and the system can match them then.
pub fn steps(commands: &[Vec<String>], job: &Job) -> Vec<Step> {
    let within = format!("{}/", job.cwd);
    let files = job.files.iter().filter_map(|file| file.path.strip_prefix(&within));
    let paths = Vec::from_iter(files);
    let step = |(at, command): (usize, &Vec<String>)| step(command, &paths, at > 0 && cfg!(unix));
    commands.iter().enumerate().map(step).collect()
}

fn step(command: &[String], paths: &[&str], may_wait: bool) -> Step {
    let mut step = Step::default();
    for (at, word) in command.iter().enumerate() {
        if !is_pattern(command, at) {
            step.words.push(word.clone());
        } else if may_wait && !word.contains("**") {
            step.patterns.push(step.words.len());
            step.words.push(word.clone());
        } else {
            step.words.extend(matches(word, paths));
        }
    }
    step
}

fn is_pattern(command: &[String], at: usize) -> bool {
    let word = &command[at];
    at > 0
        && word.contains('*')
        && !word.starts_with('-')
        && !word.contains(char::is_whitespace)
        && !CLASS_PATHS.contains(&&*command[at - 1])
        && !READ_THEIR_OWN.contains(&base_name(&command[0]))
}

/// In order, or the word itself if there are none.
fn matches(word: &str, paths: &[&str]) -> Vec<String> {
    let pattern = word.trim_start_matches("./");
    let start = &word[..word.len() - pattern.len()];
    let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() else {
        return vec![word.to_owned()];
    };
    let matcher = glob.compile_matcher();
    let found = paths.iter().filter(|it| matcher.is_match(it) && !base_name(it).starts_with('.'));
    let mut found = Vec::from_iter(found.map(|path| format!("{start}{path}")));
    found.sort();
    found.dedup();
    if found.is_empty() { vec![word.to_owned()] } else { found }
}

#[test]
fn only_a_word_that_stands_for_files_is_expanded() {
    let paths = ["b.c", "a.c", "src/c.c", "src/x/d.c", "lib/e.jar"];
    let expanded = |line: &str| {
        let command = Vec::from_iter(line.split(' ').map(String::from));
        step(&command, &paths, false).words.join(" ")
    };
    assert_eq!(expanded("cc -c *.c ./src/**/*.c *.h"), "cc -c a.c b.c ./src/c.c ./src/x/d.c *.h");
    for line in ["javac -cp lib/* -D*", "/usr/bin/find . -name *.c", "/bin/sh -c *.c"] {
        assert_eq!(expanded(line), line);
    }
}
