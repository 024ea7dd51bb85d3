//! Names a crash from what the runtime wrote to standard error.

use crate::model::{Failure, Source};
use crate::settings::{Language, Pattern, Rules};
use crate::text;

/// What a harness writes before a sentence of its own about the student's function.
const HARNESS_SAYS: &str = "judge: ";

/// Names that Python 3 no longer has, as its errors mention them.
const PYTHON_2_NAMES: &[&str] = &[
    "name 'raw_input'",
    "name 'xrange'",
    "name 'unicode'",
    "name 'long'",
    "attribute 'has_key'",
    "attribute 'iteritems'",
    "attribute 'itervalues'",
    "attribute 'maxint'",
];

/// `ending` says how the process ended, for when standard error says nothing better.
pub fn describe_crash(
    language: &Language,
    sources: &[Source],
    stderr: &str,
    ending: &str,
) -> Failure {
    let own_words = stderr.lines().next_back().and_then(|line| line.strip_prefix(HARNESS_SAYS));
    if let Some(sentence) = own_words {
        return Failure::new("the function could not be called", text::shorten(sentence, 200));
    }
    let is_python = language.rules == Some(Rules::Python);
    let place = own_line(sources, stderr, is_python).unwrap_or_default();
    if Pattern::finds(&language.past_input, stderr) {
        let cause = "the program reads past the end of the input";
        return Failure::new(cause, format!("{cause}{place}"));
    }
    // Python's last exception is the one that ended it; other runtimes put that one first.
    let found = language.exception.as_ref().and_then(|pattern| {
        let mut all = pattern.regex().captures_iter(stderr);
        if is_python { all.last() } else { all.next() }
    });
    let Some(found) = found else {
        let cause =
            format!("the program ended with {}", ending.split([':', ',']).next().unwrap_or(ending));
        return Failure::new(cause, format!("the program ended with {ending}{place}"));
    };
    let group = |name| found.name(name).map_or("", |text| text.as_str().trim());
    let (kind, detail) = (text::shorten(group("kind"), 60), text::shorten(group("detail"), 120));
    let what = if detail.is_empty() { kind.clone() } else { format!("{kind} ({detail})") };
    if language.id == "python3" && PYTHON_2_NAMES.iter().any(|name| detail.contains(name)) {
        let message = format!("this is Python 2, but it was run as Python 3: {what}{place}");
        return Failure::new("Python 2 run as Python 3", message);
    }
    Failure::new(format!("crash with {kind}"), format!("the program crashed with {what}{place}"))
}

/// The innermost place in a trace that lies in the student's own files.
fn own_line(sources: &[Source], trace: &str, innermost_last: bool) -> Option<String> {
    let mut places = trace.lines().filter_map(|line| {
        sources.iter().find_map(|source| {
            let name = source.path.rsplit('/').next()?;
            let (before, after) = line.split_once(name)?;
            let in_a_library = before.contains("/lib")
                || before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let digits = after
                .strip_prefix("\", line ")
                .or(after.strip_prefix(':'))
                .filter(|_| !in_a_library)?;
            let number: usize = digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
            let code = source.text.lines().nth(number.checked_sub(1)?)?.trim();
            Some(format!(" at line {number} of {name}: `{}`", text::shorten(code, 80)))
        })
    });
    if innermost_last { places.next_back() } else { places.next() }
}
