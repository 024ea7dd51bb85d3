//! Holds a run's exit code, standard error and files against their goldens.

use super::judgement::{Judgement, judge_text};
use crate::basics::{Points, text};
use crate::files::File;
use crate::model::{Cause, DiffLine, Failure};
use crate::settings::{Case, Comparison, ExitGolden, Golden, Group, Mode, OtherGoldens};

/// What a run left, besides its standard output.
pub struct Written<'a> {
    /// None if it was still waiting for input at the end of its dialogue.
    pub exit_code: Option<i32>,
    pub stderr: &'a [u8],
    /// One for each file that has a golden.
    pub files: Vec<Option<&'a [u8]>>,
}

/// One thing that is not as expected.
struct Flaw {
    /// What it is in, to head its diff.
    place: String,
    /// None if it fails the case.
    credit: Option<Points>,
    failure: Failure,
}

/// Adds all else that is expected to the judgement on standard output. The least credit stands.
pub fn with_others(
    on_stdout: Judgement,
    comparison: &Comparison,
    goldens: &OtherGoldens,
    written: &Written,
) -> Judgement {
    let mut others =
        Vec::from_iter(goldens.exit.and_then(|golden| in_exit(golden, written.exit_code)));
    for ((name, golden), bytes) in goldens.files.iter().zip(&written.files) {
        others.extend(in_file(comparison, name, golden.as_ref(), *bytes));
    }
    if let Some(golden) = &goldens.stderr {
        let (place, cause) = ("standard error", Cause::WrongStderr);
        others.extend(in_text(comparison, place, cause, golden, written.stderr));
    }
    if others.is_empty() {
        return on_stdout;
    }
    let mut flaws = Vec::from_iter(flaw("standard output", on_stdout));
    flaws.extend(others);
    flaws.sort_by(|a, b| a.credit.cmp(&b.credit));
    joined(flaws)
}

/// Whether a file would earn anything, if a run of the case had written it.
pub fn is_as_expected(group: &Group, case: &Case, file: &File) -> bool {
    let mut goldens = case.other_goldens.files.iter();
    goldens.find(|(name, _)| *name == file.path).is_some_and(|(name, golden)| {
        let flaw = in_file(&group.comparison_of(case), name, golden.as_ref(), Some(&file.bytes));
        flaw.is_none_or(|flaw| flaw.credit.is_some())
    })
}

fn flaw(place: &str, judgement: Judgement) -> Option<Flaw> {
    let (credit, failure) = match judgement {
        Judgement::Right => return None,
        Judgement::Partial(credit, failure) => (Some(credit), failure),
        Judgement::Wrong(failure) => (None, failure),
    };
    Some(Flaw { place: place.to_owned(), credit, failure })
}

fn in_exit(golden: ExitGolden, code: Option<i32>) -> Option<Flaw> {
    let wanted = match golden {
        ExitGolden::Nonzero => "a code other than 0".to_owned(),
        ExitGolden::Any => "any code".to_owned(),
        ExitGolden::Code(code) => format!("code {code}"),
    };
    let message = match code {
        Some(code) if golden.accepts(code) => return None,
        None if golden == ExitGolden::Any => return None,
        Some(code) => format!("the program exits with code {code}, where {wanted} is expected"),
        None => format!("the program waits for more input, where it should exit with {wanted}"),
    };
    flaw("", Judgement::Wrong(Failure::new(Cause::WrongExitCode, message)))
}

fn in_file(
    comparison: &Comparison,
    name: &str,
    golden: Option<&Golden>,
    bytes: Option<&[u8]>,
) -> Option<Flaw> {
    let (cause, message) = match (golden, bytes) {
        (None, None) => return None,
        (Some(golden), Some(bytes)) => {
            return in_text(comparison, name, Cause::WrongFile(name.to_owned()), golden, bytes);
        }
        (Some(_), None) => {
            (Cause::MissingFile(name.to_owned()), format!("the program does not write {name}"))
        }
        (None, Some(_)) => (
            Cause::UnwantedFile(name.to_owned()),
            format!("the program writes {name}, which it should not"),
        ),
    };
    flaw(name, Judgement::Wrong(Failure::new(cause, message)))
}

fn in_text(
    comparison: &Comparison,
    place: &str,
    cause: Cause,
    golden: &Golden,
    bytes: &[u8],
) -> Option<Flaw> {
    if golden.is_binary() {
        let wanted = golden.saved();
        let same = wanted.iter().zip(bytes).take_while(|(a, b)| a == b).count();
        let message = format!(
            "{place} differs from byte {} on; it has {}, and should have {}",
            same + 1,
            text::count(bytes.len(), "byte"),
            wanted.len()
        );
        return flaw(place, Judgement::Wrong(Failure::new(cause, message)))
            .filter(|_| **wanted != *bytes);
    }
    // One group may print JSON and write a log.
    let is_json = || serde_json::from_slice::<serde::de::IgnoredAny>(&golden.bytes).is_ok();
    let fits = comparison.mode != Mode::Json || is_json();
    let comparison = if fits { comparison } else { &Comparison::default() };
    let mut flaw = flaw(place, judge_text(comparison, golden, bytes))?;
    let failure = &mut flaw.failure;
    failure.message = match failure.cause {
        Cause::NoOutput => format!("{place} is empty"),
        _ => format!("in {place}, {}", failure.message),
    };
    if flaw.credit.is_none() {
        failure.cause = cause;
    }
    Some(flaw)
}

/// The first flaw gives the cause. Each of the others adds its sentence and its diff.
fn joined(flaws: Vec<Flaw>) -> Judgement {
    let mut diff = Vec::new();
    for flaw in flaws.iter().filter(|flaw| !flaw.failure.diff.is_empty()) {
        diff.push(DiffLine::remark(format!("{}:", text::inert(&flaw.place))));
        diff.extend(flaw.failure.diff.iter().cloned());
    }
    let Flaw { credit, failure: first, .. } = &flaws[0];
    let mut explanation = Vec::from_iter(first.explanation.lines());
    explanation.extend(flaws[1..].iter().map(|flaw| &*flaw.failure.message));
    let failure = Failure {
        explanation: explanation.join("\n"),
        diff,
        // Both are about standard output alone.
        answer: String::new(),
        if_forgiven: Vec::new(),
        ..first.clone()
    };
    match credit {
        Some(credit) => Judgement::Partial(credit.clone(), failure),
        None => Judgement::Wrong(failure),
    }
}
