//! The two ways of talking to a checker: Kattis's and testlib's.

use std::sync::Arc;

use crate::sandbox::Outcome;
use crate::settings::{Case, CaseScores, Checker, Protocol};
use crate::text;
use crate::toolchain::Call;
use crate::units::Points;

const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;

/// What a checker said. Functions that give this fail with how it broke its protocol.
pub struct Reading {
    /// `None` for a rejection.
    pub credit: Option<Points>,
    pub explanation: String,
    pub staff_note: String,
}

pub fn call(checker: &Checker, case: &Case, output: Arc<[u8]>) -> Call {
    let mut call = Call {
        budget: checker.budget,
        spill: checker.budget.output.is_none(),
        files: case.files.0.clone(),
        ..Call::default()
    };
    call.outside =
        vec![("input".to_owned(), case.input.clone()), ("golden".to_owned(), case.golden.clone())];
    let names = match checker.protocol {
        Protocol::Kattis => {
            call.stdin = output;
            call.folders = vec!["feedback".to_owned()];
            call.collect = call.folders.clone();
            call.sound_exits = &[KATTIS_ACCEPTS, KATTIS_REJECTS];
            ["input", "golden", "feedback/"]
        }
        Protocol::Testlib => {
            call.outside.push(("output".to_owned(), output));
            call.sound_exits = &[0, 1, 2, 7];
            ["input", "output", "golden"]
        }
    };
    call.args = names
        .map(|name| format!("{{case}}/{name}"))
        .into_iter()
        .chain(checker.args.iter().chain(&case.checker_args).cloned())
        .collect();
    call
}

fn share(text: &str, of: &Points) -> Result<Points, String> {
    let given = text
        .trim()
        .parse()
        .ok()
        .and_then(Points::decimal)
        .filter(|given| !given.is_negative() && given <= of);
    let given = given.ok_or_else(|| {
        format!(
            "gave the score `{}`, which is not from 0 to {}",
            text::shorten(text.trim(), 40),
            of.round()
        )
    })?;
    Ok(given.share_of(of).unwrap_or(Points::whole(1)))
}

pub fn read_kattis(
    code: i32,
    checker: &Checker,
    outcome: &Outcome,
    worth: &Points,
) -> Result<Reading, String> {
    let file = |name: &str| {
        outcome
            .file(&format!("feedback/{name}"))
            .map(|bytes| text::excerpt(bytes.trim_ascii(), 1000))
    };
    let credit = match (code, file("score.txt"), file("score_multiplier.txt")) {
        _ if file("nextpass.in").is_some() => {
            return Err("asks for another pass, which is not supported".to_owned());
        }
        (KATTIS_REJECTS, None, None) => None,
        // A sample that does not count is scored like any other case.
        (KATTIS_ACCEPTS, ..) if worth.is_zero() && checker.scores != CaseScores::Forbidden => {
            Some(Points::whole(1))
        }
        (KATTIS_ACCEPTS, None, None) if checker.scores == CaseScores::Required => {
            return Err("wrote no score".to_owned());
        }
        (KATTIS_ACCEPTS, None, None) => Some(Points::whole(1)),
        (KATTIS_ACCEPTS, Some(score), None) if checker.scores != CaseScores::Forbidden => {
            Some(share(&score, worth)?)
        }
        (KATTIS_ACCEPTS, None, Some(factor)) if checker.scores != CaseScores::Forbidden => {
            Some(share(&factor, &Points::whole(1))?)
        }
        (KATTIS_ACCEPTS | KATTIS_REJECTS, ..) => {
            return Err("wrote a score where it may not".to_owned());
        }
        _ => return Err(format!("exited with {code}, not 42 or 43")),
    };
    Ok(Reading {
        credit,
        explanation: file("teammessage.txt").unwrap_or_default(),
        staff_note: file("judgemessage.txt").unwrap_or_default(),
    })
}

pub fn read_testlib(code: i32, checker: &Checker, stderr: &str) -> Result<Reading, String> {
    let word_after = |start: &str| {
        stderr.strip_prefix(start).and_then(|rest| rest.split([' ', ')', '\n']).next())
    };
    // A partial result exits with its own number, which may be any code at all.
    let credit = match (code, word_after("partially correct ("), word_after("points ")) {
        (_, Some(percent), _) => Some(share(percent, &Points::whole(100))?),
        (7, _, Some(points)) => Some(share(points, &checker.full_points)?),
        (0, ..) => Some(Points::whole(1)),
        // An interpreter that crashes exits with 1 too.
        (1, ..)
            if [
                "Traceback (most recent call last)",
                "Exception in thread",
                "\n    at ",
                ".rb:",
            ]
            .iter()
            .any(|sign| stderr.contains(sign))
                && !stderr.starts_with("wrong ") =>
        {
            return Err("crashed".to_owned());
        }
        (1 | 2 | 4 | 8, ..) => None,
        (3, ..) => return Err("reports a fault of its own or of the case".to_owned()),
        _ => return Err(format!("exited with {code}, which the protocol does not have")),
    };
    Ok(Reading {
        credit: credit.filter(|credit| !credit.is_zero()),
        explanation: text::excerpt(stderr.as_bytes(), 1000),
        staff_note: String::new(),
    })
}
