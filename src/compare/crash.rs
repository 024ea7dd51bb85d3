//! Names a crash from what the runtime wrote to standard error.

use crate::basics::text;
use crate::model::{Cause, Failure, Source};
use crate::settings::{Language, Pattern};
use crate::syntax::{self, notebook};

/// What a harness writes before a sentence of its own about the student's function.
const HARNESS_SAYS: &str = "judge: ";

/// How many lines of a trace are looked up in the sources. On a terminal, all output is the trace.
const DEEPEST_TRACE: usize = 1000;

/// `ending` says how the process ended, for when standard error says nothing better.
pub fn describe_crash(
    language: &Language,
    sources: &[Source],
    stderr: &str,
    ending: &str,
) -> Failure {
    let own_words = stderr.lines().next_back().and_then(|line| line.strip_prefix(HARNESS_SAYS));
    if let Some(sentence) = own_words {
        return Failure::new(Cause::NotCallable, text::shorten(sentence, 200));
    }
    let place =
        own_line(sources, stderr, syntax::traces_end_innermost(language)).unwrap_or_default();
    let failure = if Pattern::finds(&language.past_input, stderr) {
        Failure::new(Cause::ReadsPastInput, Cause::ReadsPastInput.to_string())
    } else {
        exception(language, stderr).unwrap_or_else(|| {
            let in_short = ending.split([':', ',']).next().unwrap_or(ending);
            Failure::new(
                Cause::Ended(in_short.to_owned()),
                format!("the program ended with {ending}"),
            )
        })
    };
    // An ending has its own clause, which the place would seem to belong to.
    let is_apart = matches!(failure.cause, Cause::Ended(_)) && !place.is_empty();
    let link = if is_apart { "; its error output points" } else { "" };
    Failure { message: format!("{}{link}{place}", failure.message), place, ..failure }
}

/// The exception that ended the program.
fn exception(language: &Language, stderr: &str) -> Option<Failure> {
    let mut all = language.exception.as_ref()?.regex().captures_iter(stderr);
    let found = if syntax::traces_end_innermost(language) { all.last() } else { all.next() }?;
    let group = |name| found.name(name).map_or("", |text| text.as_str().trim());
    let kind = if group("kind").is_empty() { "an error" } else { group("kind") };
    let kind = text::shorten(kind, 60);
    let detail = text::shorten(group("detail"), 120);
    let what = if detail.is_empty() { kind.clone() } else { format!("{kind} ({detail})") };
    let Some(written_in) = syntax::older_dialect(language, &detail) else {
        return Some(Failure::new(
            Cause::Exception(kind),
            format!("the program crashed with {what}"),
        ));
    };
    let run_as = language.name().to_owned();
    let message = format!("this is {written_in}, but it was run as {run_as}: {what}");
    Some(Failure::new(Cause::OlderDialect { written_in: written_in.to_owned(), run_as }, message))
}

/// The innermost place in a trace that lies in the student's own files.
pub fn own_line(sources: &[Source], trace: &str, innermost_last: bool) -> Option<String> {
    let OwnLine { source, number, code } = find_own_line(sources, trace, innermost_last)?;
    let name = source.path.rsplit('/').next()?;
    let cell = notebook::place_of(&source.text, number);
    let place = cell.unwrap_or_else(|| format!("line {number}"));
    Some(format!(" at {place} of {name}: `{}`", text::shorten(notebook::as_typed(code).trim(), 80)))
}

pub(super) struct OwnLine<'s> {
    pub source: &'s Source,
    pub number: usize,
    pub code: &'s str,
}

pub(super) fn find_own_line<'s>(
    sources: &'s [Source],
    trace: &str,
    innermost_last: bool,
) -> Option<OwnLine<'s>> {
    let mut lines = Vec::from_iter(trace.lines());
    if innermost_last {
        lines.reverse();
    }
    lines.into_iter().take(DEEPEST_TRACE).find_map(|line| {
        sources.iter().find_map(|source| {
            let name = source.path.rsplit('/').next()?;
            let (before, after) = line.split_once(&notebook::script_path(name))?;
            let in_a_library = before.contains("/lib")
                || before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let mut marks = ["\", line ", ":line ", ": line ", ":"].into_iter();
            let digits =
                marks.find_map(|mark| after.strip_prefix(mark)).filter(|_| !in_a_library)?;
            let number: usize = digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
            let code = source.text.lines().nth(number.checked_sub(1)?)?.trim();
            Some(OwnLine { source, number, code })
        })
    })
}
