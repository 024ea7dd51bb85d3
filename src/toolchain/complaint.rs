//! What a failed build has to say, fit for a report.

use std::sync::LazyLock;

use regex::{Regex, regex};

use super::limits::overrun;
use crate::basics::text;
use crate::sandbox::{self, Ending, Limits, Outcome};

/// How much of a compiler's complaint is kept.
const COMPLAINT: usize = 6000;

/// `None` if the build succeeded.
pub(super) fn complaint(outcome: &Outcome, limits: &Limits) -> Option<String> {
    // Linkers quote the random names of temporary files, and Gradle its time. Each report would differ.
    let temporary = regex!(r"/scratch/(tmp|out)/(cc|rustc|go-build)[A-Za-z0-9]+");
    let build_time = regex!(r"(?m)^BUILD FAILED in .*$");
    let cause = match outcome.ending {
        Ending::Exit(0) => return None,
        Ending::Exit(_) => String::new(),
        Ending::Over(limit) => format!("error: the build {}\n", overrun(limit, limits)),
        Ending::Signal(signal) => {
            format!("error: the build ended with {}\n", sandbox::signal_name(signal))
        }
    };
    // A build tool may print pages before the compiler's complaint, and either to any stream.
    let printed = String::from_utf8_lossy(&outcome.stdout).replace("/run/case/work/", "");
    let said =
        format!("{cause}{}", from_first_error(&(printed + &outcome.stderr))).replace("\"./", "\"");
    let said: String =
        said.split_inclusive('\n').map(|line| line.strip_prefix("./").unwrap_or(line)).collect();
    let said = temporary.replace_all(&said, "(temporary)");
    // An older GCC remarks on the flags that are meant for a newer one.
    let said =
        regex!(r"(?m)^.*may have been intended to silence earlier.*\n").replace_all(&said, "");
    Some(text::excerpt(build_time.replace_all(&said, "BUILD FAILED").as_bytes(), COMPLAINT))
}

/// The warnings of a build that succeeded, each with the lines of source that it quotes.
pub(super) fn warnings(outcome: &Outcome) -> String {
    let warning =
        regex!(r"(?m)^(?:\./)?([^/\s][^:\n]*:\d+:(?:\d+:)? warning: .*\n(?: +\d* \|.*\n)*)");
    if !outcome.succeeded() || outcome.stderr.is_empty() {
        return String::new();
    }
    let found = warning.captures_iter(&outcome.stderr).filter_map(|found| found.get(1));
    // Some systems ask this of every `scanf`.
    let telling = found.map(|one| one.as_str()).filter(|one| !one.contains("-Wunused-result"));
    text::excerpt(String::from_iter(telling).as_bytes(), COMPLAINT / 2)
}

/// Whether warnings tell of a function that can end without its value. In C++ anything may follow.
pub fn warns_of_missing_return(warnings: &str) -> bool {
    warnings.contains("[-Wreturn-type]")
}

/// How make and the shell say that there is no such program.
const NO_PROGRAM: &str = r"(?m)^(?:g?make(?:\[\d+\])?|[\w./-]*sh(?:: (?:line )?\d+)?): ([\w.+-]+): (?:No such file or directory|(?:[Cc]ommand )?not found)$";

/// A program that a build called and did not find, unless the system's own folders have it.
pub fn missing_program(complaint: &str) -> Option<&str> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(NO_PROGRAM).unwrap());
    let program = PATTERN.captures(complaint)?.get(1)?.as_str();
    let folders = std::env::join_paths(sandbox::system_folders()).ok();
    which::which_in(program, folders, "/").is_err().then_some(program)
}

/// How tools word an error, the most telling first.
static ERRORS: LazyLock<[Regex; 8]> = LazyLock::new(|| {
    [
        "undefined reference|multiple definition",
        r"^\[ERROR\] .*:\[\d+,\d+\]|^e: ",
        r"Error:|\berror(\[E\d+\]| [A-Z]{2}\d+)?:",
        r"\.go:\d+:\d+: |^CMake Error",
        NO_PROGRAM,
        r"^\S*[Mm]ake\S*: \*\*\*|\*\*\* missing",
        r"^\[ERROR\] \S",
        "error",
    ]
    .map(|pattern| Regex::new(pattern).unwrap())
});

/// The index of the line that says most.
fn error_line(lines: &[&str]) -> Option<usize> {
    let is_telling = |line: &str| !line.starts_with('#');
    ERRORS
        .iter()
        .find_map(|error| lines.iter().position(|line| is_telling(line) && error.is_match(line)))
}

/// A long text without what comes well before its first error.
fn from_first_error(said: &str) -> String {
    const LEAD: usize = 5;
    let lines: Vec<&str> = said.split_inclusive('\n').collect();
    let kept = match error_line(&lines) {
        Some(at) if at > 3 * LEAD => format!("…\n{}", lines[at - LEAD..].concat()),
        _ => said.to_owned(),
    };
    text::excerpt(kept.as_bytes(), COMPLAINT)
}

/// The line of a complaint that says most.
pub fn first_error(complaint: &str) -> String {
    let lines: Vec<&str> =
        complaint.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let first = || lines.iter().position(|line| !line.starts_with('#'));
    let Some(at) = error_line(&lines).or_else(first) else { return "the build failed".to_owned() };
    let symbol = lines[at..].iter().take(4).find_map(|line| line.split_once("symbol:"));
    if let Some((_, symbol)) = symbol.filter(|_| lines[at].ends_with("cannot find symbol")) {
        return text::shorten(&format!("{}: {}", lines[at], symbol.trim()), 160);
    }
    // CMake gives the place on one line, and the cause on the next.
    let goes_on = lines[at].starts_with("CMake Error") && at + 1 < lines.len();
    text::shorten(&lines[at..=at + usize::from(goes_on)].join(" "), 160)
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::basics::fuzz::config(200))]

    #[test]
    fn fuzzed_complaints_have_one_short_first_error(
        said in crate::basics::fuzz::text("#¦error: ¦CMake Error¦cannot find symbol¦symbol:¦\n\n\n\n¦a.c:1:", 40),
    ) {
        let error = first_error(&from_first_error(&said));
        assert!(error.chars().count() <= 161 && !error.contains('\n'));
    }
}
