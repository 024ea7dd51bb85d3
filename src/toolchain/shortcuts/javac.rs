//! Java builds in a compiler that stays up. `harness/CompileServer.java` is the other end.

use std::fs;
use std::path::Path;

use crate::basics::Fault;
use crate::files::File;
use crate::sandbox::{CASE_AT_FULL, Ending, Job, Messages, Outcome, STDERR_FILE, Server};
use crate::toolchain::context::BuildContext;
use crate::toolchain::find::AvailableShortcut;
use crate::toolchain::servers::JAVAC_SERVER_FOLDER;

/// A build that takes longer is left to a plain `javac` and its limits.
const LONGEST_MS: u64 = 15_000;

const ARGUMENTS_FILE: &str = "javac-arguments";
const MESSAGES_FILE: &str = "javac-messages";

/// Java can only reach the control socket as its standard streams. It has to leave the case
/// folder, since each job has a new one.
const START: &str = r#"cd / && exec "$@" <&3 >&3 2>/dev/null 3>&-"#;

const PATH_FLAGS: [&str; 4] = ["-cp", "-classpath", "-sourcepath", "-d"];
const VALUE_FLAGS: [&str; 4] = ["-encoding", "--release", "-source", "-target"];
const PLAIN_FLAGS: [&str; 8] = [
    "-proc:none",
    "-XDstringConcat",
    "-nowarn",
    "-g",
    "-Xlint",
    "-Werror",
    "-parameters",
    "-deprecation",
];

pub fn attempt(
    context: &BuildContext,
    available: &AvailableShortcut,
    job: &Job,
) -> Option<Result<Outcome, Fault>> {
    let (program, words) = job.argv.split_first()?;
    let (of_jvm, words): (Vec<&String>, _) = words.iter().partition(|word| word.starts_with("-J"));
    let arguments = absolute(&words, &job.cwd).filter(|_| available.tool == Path::new(program))?;
    if job.env.iter().any(|(name, _)| name == "JDK_JAVAC_OPTIONS") {
        return None;
    }
    let java = fs::canonicalize(program).ok()?.with_file_name("java");
    let mut argv = ["/bin/sh", "-c", START, "sh", java.to_str()?].map(String::from).to_vec();
    argv.extend(of_jvm.iter().map(|flag| flag["-J".len()..].to_owned()));
    let source = format!("{JAVAC_SERVER_FOLDER}/CompileServer.java");
    argv.extend([&source, "{case}", JAVAC_SERVER_FOLDER].map(String::from));

    let mut quick = job.clone();
    quick.server = Some(Server { argv, env: job.env.clone() });
    quick.folders.push(std::mem::replace(&mut quick.cwd, "work".to_owned()));
    quick.files.push(File::new(ARGUMENTS_FILE, arguments.join("\0").as_bytes()));
    quick.collect.push(MESSAGES_FILE.to_owned());
    quick.limits.wall_ms = LONGEST_MS;
    match context.attempt(&quick) {
        Ok(outcome) if matches!(outcome.ending, Ending::Exit(0 | 1)) => {
            with_messages(outcome, job).map(Ok)
        }
        other => Some(other),
    }
}

/// `javac` exits with 1 for errors in the sources, and with more for troubles of its own.
pub fn is_a_plain_refusal(outcome: &Outcome) -> bool {
    outcome.ending == Ending::Exit(1)
        && regex::regex!(r"(?m)^\S.*\.java:\d+: error: ").is_match(&outcome.stderr)
        && !regex::regex!("error while writing|error reading").is_match(&outcome.stderr)
}

/// The arguments with no relative path among them. None unless each is understood, and they keep
/// annotation processors from running.
pub fn absolute(words: &[&String], cwd: &str) -> Option<Vec<String>> {
    let path = |path: &str| match path.starts_with(['/', '{']) {
        true => path.to_owned(),
        false => format!("{{case}}/{cwd}/{path}"),
    };
    let has = |flags: &[&str]| words.iter().any(|word| flags.contains(&word.as_str()));
    // Only `javac`'s own launcher expands a `*`.
    let has_star = words.iter().any(|word| word.contains('*'));
    if !has(&["-proc:none"]) || !has(&["-cp", "-classpath"]) || has_star {
        return None;
    }
    let (mut words, mut arguments) = (words.iter(), Vec::new());
    while let Some(&word) = words.next() {
        if PATH_FLAGS.contains(&word.as_str()) {
            let paths: Vec<String> = words.next()?.split(':').map(path).collect();
            arguments.extend([word.clone(), paths.join(":")]);
        } else if VALUE_FLAGS.contains(&word.as_str()) {
            arguments.extend([word.clone(), (*words.next()?).clone()]);
        } else if PLAIN_FLAGS.iter().any(|flag| word.starts_with(flag)) {
            arguments.push(word.clone());
        } else if word.ends_with(".java") && !word.starts_with(['-', '@']) {
            arguments.push(path(word));
        } else {
            return None;
        }
    }
    Some(arguments)
}

/// Moves the compiler's messages to standard error, as a plain build leaves them there.
fn with_messages(mut outcome: Outcome, job: &Job) -> Option<Outcome> {
    let at = outcome.files.iter().position(|file| file.path == MESSAGES_FILE)?;
    let messages = outcome.files.remove(at).text();
    let whole = messages.replace(&format!("{CASE_AT_FULL}/{}/", job.cwd), "");
    let mut kept = Messages::default();
    kept.add(whole.as_bytes());
    outcome.stderr = kept.into_text(Path::new(CASE_AT_FULL), &job.cwd);
    outcome.files.retain(|file| file.path != STDERR_FILE);
    outcome.files.extend(job.collects_stderr.then(|| File::new(STDERR_FILE, whole.as_bytes())));
    Some(outcome)
}
