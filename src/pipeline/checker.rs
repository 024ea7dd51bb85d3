//! Custom checkers and interactors. One that breaks its protocol is a fault, never a verdict.

use std::sync::Arc;

use super::Grader;
use super::case::Subject;
use crate::compare::Finding;
use crate::fault::Fault;
use crate::model::Failure;
use crate::sandbox::{Ending, Outcome};
use crate::settings::{Case, CaseScores, Checker, Group, Protocol};
use crate::text;
use crate::toolchain::{Call, overrun};
use crate::units::Points;

const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;

fn call(checker: &Checker, case: &Case, output: Arc<[u8]>) -> Call {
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
            (call.stdin, call.folders, call.collect) =
                (output, vec!["feedback".to_owned()], vec!["feedback".to_owned()]);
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

impl Grader<'_> {
    /// All the checkers have to accept. The least credit stands.
    pub(super) fn ask_checkers(
        &self,
        group: &Group,
        case: &Case,
        output: &[u8],
    ) -> Result<Finding, Fault> {
        let mut verdict = Finding::Right;
        for checker in &group.comparison.checkers {
            let outcome = self.staff.built(self.toolchains, &checker.program)?.run(&call(
                checker,
                case,
                output.into(),
            ))?;
            match (self.finding(checker, group, case, &outcome)?, &verdict) {
                (wrong @ Finding::Wrong(_), _) => return Ok(wrong),
                (Finding::Partial(credit, _), Finding::Partial(least, _)) if credit >= *least => {}
                (partial @ Finding::Partial(..), _) => verdict = partial,
                (Finding::Right, _) => {}
            }
        }
        Ok(verdict)
    }

    /// The program's outcome and the interactor's finding, which decides alone if it rejected first.
    pub(super) fn interact(
        &self,
        subject: Subject,
        group: &Group,
        case: &Case,
    ) -> Result<(Outcome, Finding), Fault> {
        let checker = &group.comparison.checkers[0];
        let own = Call {
            args: case.args.clone(),
            files: case.files.0.clone(),
            limits: Some(group.limits),
            ..Call::default()
        };
        let (interactor, theirs) = (
            self.staff.built(self.toolchains, &checker.program)?,
            call(checker, case, Arc::default()),
        );
        let rejects = |ending| ending == Ending::Exit(KATTIS_REJECTS);
        let (outcome, said) = subject.program.converse(&own, interactor, &theirs, &rejects)?;
        Ok((outcome, self.finding(checker, group, case, &said)?))
    }

    fn finding(
        &self,
        checker: &Checker,
        group: &Group,
        case: &Case,
        outcome: &Outcome,
    ) -> Result<Finding, Fault> {
        let read = match (outcome.ending, checker.protocol) {
            (Ending::Exit(code), Protocol::Kattis) => kattis(
                code,
                checker,
                outcome,
                &case.worth.clone().unwrap_or_else(|| group.case_worth()),
            ),
            (Ending::Exit(code), Protocol::Testlib) => {
                testlib(code, checker, outcome.stderr.trim())
            }
            (Ending::Signal(signal), _) => {
                Err(format!("ended with {}", crate::sandbox::signal_name(signal)))
            }
            (Ending::Over(limit), _) => Err(overrun(
                limit,
                &self.staff.get(self.toolchains, &checker.program)?.limits_of(&call(
                    checker,
                    case,
                    Arc::default(),
                )),
            )),
        };
        let last_words = outcome
            .stderr
            .trim()
            .lines()
            .next_back()
            .map_or(String::new(), |line| format!(": {}", text::shorten(line, 200)));
        let (credit, mut failure) = read.map_err(|why| Fault::Checker {
            path: checker.program.path.clone(),
            trouble: format!("{why}{last_words}"),
        })?;
        let all = Points::whole(1);
        (failure.cause, failure.message) = match &credit {
            Some(credit) if *credit == all => return Ok(Finding::Right),
            Some(credit) => (
                "partly right".to_owned(),
                format!(
                    "the checker gives {}% of the points",
                    (credit * &Points::whole(100)).round()
                ),
            ),
            None => ("wrong answer".to_owned(), "the checker rejects the output".to_owned()),
        };
        Ok(match credit {
            Some(credit) => Finding::Partial(credit, failure),
            None => Finding::Wrong(failure),
        })
    }
}

/// The credit, or `None` for a rejection, and what the checker said; or how it broke the protocol.
type Reading = Result<(Option<Points>, Failure), String>;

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

fn kattis(code: i32, checker: &Checker, outcome: &Outcome, worth: &Points) -> Reading {
    let file = |name: &str| {
        outcome
            .file(&format!("feedback/{name}"))
            .map(|bytes| text::excerpt(bytes.trim_ascii(), 1000))
    };
    let said = Failure {
        explanation: file("teammessage.txt").unwrap_or_default(),
        for_staff: file("judgemessage.txt").unwrap_or_default(),
        ..Failure::default()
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
    Ok((credit, said))
}

fn testlib(code: i32, checker: &Checker, stderr: &str) -> Reading {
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
    Ok((
        credit.filter(|credit| !credit.is_zero()),
        Failure { explanation: text::excerpt(stderr.as_bytes(), 1000), ..Failure::default() },
    ))
}
