//! The two ways of talking to a checker: Kattis's and testlib's.

use std::sync::Arc;

use regex::regex;

use crate::basics::{Points, text};
use crate::files::{File, Input};
use crate::sandbox::Outcome;
use crate::settings::{Case, CaseScores, Checker, Protocol};
use crate::toolchain::Call;

pub const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;

/// Where a checker leaves the input of another pass.
pub const NEXT_INPUT: &str = "feedback/nextpass.in";

/// What a checker said. Functions that give this fail with how it broke its protocol.
pub struct Ruling {
    /// `None` for a rejection.
    pub credit: Option<Points>,
    pub explanation: String,
    pub staff_note: String,
}

pub fn call(checker: &Checker, case: &Case, output: Arc<[u8]>) -> Call {
    let mut call = Call {
        budget: checker.budget,
        spill: checker.budget.output.is_none(),
        files: case.files.clone(),
        ..Call::default()
    };
    call.inputs = vec![("input".to_owned(), case.input.clone())];
    call.outside = vec![File::new("golden", case.golden.clone())];
    let names = match checker.protocol {
        Protocol::Kattis => {
            call.stdin = Input::Held(output);
            call.folders = vec!["feedback".to_owned()];
            call.collect = call.folders.clone();
            call.sound_exits = &[KATTIS_ACCEPTS, KATTIS_REJECTS];
            ["input", "golden", "feedback/"]
        }
        Protocol::Testlib => {
            call.outside.push(File::new("output", output));
            call.sound_exits = &[0, 1, 2, 7];
            ["input", "output", "golden"]
        }
    };
    call.args = names.map(|name| format!("{{case}}/{name}")).into();
    call.args.extend(checker.args.iter().chain(&case.checker_args).cloned());
    call
}

fn share(text: &str, of: &Points) -> Result<Points, String> {
    let given = text.trim().parse().ok().and_then(Points::decimal);
    let Some(given) = given.filter(|given| !given.is_negative() && given <= of) else {
        let (text, most) = (text::shorten(text.trim(), 40), of.round());
        return Err(format!("gave the score `{text}`, which is not from 0 to {most}"));
    };
    Ok(given.share_of(of).unwrap_or(Points::whole(1)))
}

pub fn read_kattis(
    code: i32,
    checker: &Checker,
    outcome: &Outcome,
    worth: &Points,
) -> Result<Ruling, String> {
    let file = |name: &str| Some(text::excerpt(outcome.file(name)?.trim_ascii(), 1000));
    let (score, factor) = (file("feedback/score.txt"), file("feedback/score_multiplier.txt"));
    let has_score = score.is_some() || factor.is_some();
    let credit = match (code, score, factor) {
        (KATTIS_ACCEPTS, ..) if outcome.file(NEXT_INPUT).is_some() => {
            return Err(
                "asks for another pass, which needs a package of the type `multi-pass`".to_owned()
            );
        }
        (KATTIS_REJECTS, ..) if outcome.file(NEXT_INPUT).is_some() => {
            return Err("rejects the output, and yet asks for another pass".to_owned());
        }
        (KATTIS_REJECTS, None, None) => None,
        // Validators for DOMjudge write this, and it says no more than the rejection does.
        (KATTIS_REJECTS, Some(score), None) if score.parse() == Ok(0.0) => None,
        (KATTIS_ACCEPTS, ..) if checker.scores == CaseScores::Forbidden && has_score => {
            return Err(
                "wrote a score, which problem.yaml has to allow with `type: scoring` and, in \
                        the legacy format, `validation: custom score`"
                    .to_owned(),
            );
        }
        // A sample that does not count is scored like any other case.
        (KATTIS_ACCEPTS, ..) if worth.is_zero() => Some(Points::whole(1)),
        (KATTIS_ACCEPTS, None, None) if checker.scores == CaseScores::Required => {
            return Err("wrote no score".to_owned());
        }
        (KATTIS_ACCEPTS, None, None) => Some(Points::whole(1)),
        (KATTIS_ACCEPTS, Some(score), None) => Some(share(&score, worth)?),
        (KATTIS_ACCEPTS, None, Some(factor)) => Some(share(&factor, &Points::whole(1))?),
        (KATTIS_ACCEPTS | KATTIS_REJECTS, ..) => {
            return Err("wrote a score where it may not".to_owned());
        }
        _ => return Err(format!("exited with {code}, not 42 or 43")),
    };
    Ok(Ruling {
        credit,
        explanation: file("feedback/teammessage.txt").unwrap_or_default(),
        staff_note: file("feedback/judgemessage.txt").unwrap_or_default(),
    })
}

/// `files` are the names of the checker's sources. Its verdict may follow lines of debug text.
pub fn read_testlib(
    code: i32,
    checker: &Checker,
    stderr: &str,
    files: &[&str],
) -> Result<Ruling, String> {
    let says_wrong = stderr.lines().any(|line| line.starts_with("wrong "));
    let credit = match (code, partial_percentage(code, stderr, says_wrong)) {
        (_, Some(percent)) => Some(share(percent, &Points::whole(100))?),
        (0, _) => Some(Points::whole(1)),
        (7, _) => Some(share(points(stderr)?, &checker.full_points)?),
        // Runtimes end a crash with these codes too.
        (1 | 2, _) if !says_wrong && shows_a_crash(stderr, files) => {
            return Err("crashed".to_owned());
        }
        (1 | 2 | 4 | 8, _) => None,
        (3, _) => return Err("reports a fault of its own or of the case".to_owned()),
        _ => return Err(format!("exited with {code}, which the protocol does not have")),
    };
    Ok(Ruling {
        credit: credit.filter(|credit| !credit.is_zero()),
        explanation: text::excerpt(stderr.as_bytes(), 1000),
        staff_note: String::new(),
    })
}

/// The word after each place where `start` stands.
fn words_after<'t>(text: &'t str, start: &str) -> impl Iterator<Item = &'t str> {
    text.split(start).skip(1).filter_map(|rest| rest.split([' ', ')', '\n', '\r']).next())
}

/// testlib exits with the percentage itself, or 50 more. A checker may quote the program's output,
/// so the words count only with such a code, or where nothing else could have put them.
fn partial_percentage(code: i32, stderr: &str, says_wrong: bool) -> Option<&str> {
    const WORDS: &str = "partially correct (";
    let fits_the_code = |percent: &&str| {
        percent.parse().is_ok_and(|percent: i32| percent == code || percent == code - 50)
    };
    let is_trusted = matches!(code, 0 | 7) || stderr.starts_with(WORDS) && !says_wrong;
    let fitting = words_after(stderr, WORDS).find(fits_the_code).filter(|_| !says_wrong);
    fitting.or_else(|| words_after(stderr, WORDS).next().filter(|_| is_trusted))
}

fn points(stderr: &str) -> Result<&str, String> {
    if stderr.starts_with("points ") && stderr.lines().count() == 1 {
        return Ok(words_after(stderr, "points ").next().unwrap_or_default());
    }
    let at_line_starts = stderr.lines().filter_map(|line| {
        words_after(line, "points ").next().filter(|_| line.starts_with("points "))
    });
    let is_number = |word: &&str| word.parse::<f64>().is_ok();
    let mut given: Vec<&str> = at_line_starts.filter(is_number).collect();
    if given.is_empty() {
        // Debug text may have left its line open.
        given.extend(words_after(stderr, "points ").filter(is_number));
    }
    given.dedup();
    match given[..] {
        [points] => Ok(points),
        [] => Err("exited with 7, but gave no points".to_owned()),
        _ => Err("gave points more than once".to_owned()),
    }
}

/// Whether standard error has a runtime's trace, or a complaint about the checker's arguments.
fn shows_a_crash(stderr: &str, files: &[&str]) -> bool {
    const SIGNS: &[&str] = &[
        "Traceback (most recent call last)",
        "Exception in thread",
        "\n    at ",
        "\ngoroutine ",
        "Sanitizer: ",
    ];
    let line_number = regex!("^(:| line |: line |: )[0-9]");
    let names_a_line_of =
        |file: &&str| stderr.split(file).skip(1).any(|rest| line_number.is_match(rest));
    SIGNS.iter().any(|sign| stderr.contains(sign))
        || stderr.to_lowercase().starts_with("usage")
        || files.iter().any(names_a_line_of)
}

#[test]
fn a_checkers_crash_is_told_from_its_rejection() {
    for crash in ["check.rb:3:in `/'", "./check.sh: line 9: x", "Traceback (most recent call last)"]
    {
        assert!(shows_a_crash(crash, &["check.rb", "check.sh"]), "{crash}");
    }
    assert!(!shows_a_crash("check.rb: the sum is 3", &["check.rb"]));
}
