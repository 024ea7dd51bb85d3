//! Runs custom checkers and interactors. One that breaks its protocol is a fault, never a verdict.

use std::sync::Arc;

use super::protocol::{self, KATTIS_REJECTS, Ruling};
use super::staff::StaffPrograms;
use super::target::RunTarget;
use crate::basics::{Fault, Points, text};
use crate::compare::Judgement;
use crate::files::base_name;
use crate::model::{Cause, Failure};
use crate::sandbox::{self, Ending, Outcome};
use crate::settings::{Case, Checker, Group, Protocol};
use crate::toolchain::{Call, Program, overrun};

/// All the checkers have to accept. The least credit stands.
pub fn ask_all(
    staff: &StaffPrograms,
    group: &Group,
    case: &Case,
    output: &[u8],
) -> Result<Judgement, Fault> {
    let mut so_far = Judgement::Right;
    for checker in &group.comparison.checkers {
        let outcome = ask(staff, checker, &protocol::call(checker, case, output.into()))?;
        match (judgement(staff, checker, group, case, &outcome)?, &so_far) {
            (wrong @ Judgement::Wrong(_), _) => return Ok(wrong),
            (Judgement::Partial(credit, _), Judgement::Partial(least, _)) if credit >= *least => {}
            (partial @ Judgement::Partial(..), _) => so_far = partial,
            (Judgement::Right, _) => {}
        }
    }
    Ok(so_far)
}

pub fn ask(staff: &StaffPrograms, checker: &Checker, call: &Call) -> Result<Outcome, Fault> {
    staff.with_fallback(&checker.program, |program| program.run(call), |said| is_sound(call, said))
}

fn is_sound(call: &Call, said: &Outcome) -> bool {
    matches!(said.ending, Ending::Exit(code) if call.sound_exits.contains(&code))
}

/// The program's outcome, then the interactor's, which decides alone if it rejected first.
pub fn interact(
    staff: &StaffPrograms,
    target: RunTarget,
    group: &Group,
    case: &Case,
    their_call: &Call,
) -> Result<(Outcome, Outcome), Fault> {
    let own_call = Call {
        args: case.args.clone(),
        files: case.files.clone(),
        limits: Some(group.limits),
        ..Call::default()
    };
    let rejects = |ending| ending == Ending::Exit(KATTIS_REJECTS);
    let converse =
        |interactor: &Program| target.program.converse(&own_call, interactor, their_call, &rejects);
    let interactor = &group.comparison.checkers[0].program;
    staff.with_fallback(interactor, converse, |(_, said)| is_sound(their_call, said))
}

pub fn judgement(
    staff: &StaffPrograms,
    checker: &Checker,
    group: &Group,
    case: &Case,
    outcome: &Outcome,
) -> Result<Judgement, Fault> {
    let ruling = match (outcome.ending, checker.protocol) {
        (Ending::Exit(code), Protocol::Kattis) => {
            let worth = case.worth.clone().unwrap_or_else(|| group.worth_of(case));
            protocol::read_kattis(code, checker, outcome, &worth)
        }
        (Ending::Exit(code), Protocol::Testlib) => {
            let sources = staff.sources(&checker.program)?;
            let files = Vec::from_iter(sources.files.iter().map(|file| base_name(&file.path)));
            protocol::read_testlib(code, checker, outcome.stderr.trim(), &files)
        }
        (Ending::Signal(signal), _) => Err(format!("ended with {}", sandbox::signal_name(signal))),
        (Ending::Over(limit), _) => {
            let call = protocol::call(checker, case, Arc::default());
            Err(overrun(limit, &staff.get(&checker.program)?.limits_of(&call)))
        }
    };
    ruling.map(worded).map_err(|breach| {
        let last_line = outcome.stderr.trim().lines().next_back();
        let last_words =
            last_line.map_or(String::new(), |line| format!(": {}", text::shorten(line, 200)));
        Fault::Checker { path: checker.program.path.clone(), trouble: breach + &last_words }
    })
}

fn worded(ruling: Ruling) -> Judgement {
    let Ruling { credit, explanation, staff_note } = ruling;
    let failure =
        |cause, message| Failure { explanation, staff_note, ..Failure::new(cause, message) };
    match credit {
        Some(credit) if credit == Points::whole(1) => Judgement::Right,
        Some(credit) => {
            let percent = (&credit * &Points::whole(100)).round();
            let message = format!("the checker gives {percent}% of the points");
            Judgement::Partial(credit, failure(Cause::PartlyRight, message))
        }
        None => {
            Judgement::Wrong(failure(Cause::WrongAnswer, "the checker rejects the output".into()))
        }
    }
}
