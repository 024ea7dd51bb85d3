//! Flags and holds as the page shows them, each with its place and its remedy.

use serde_json::{Value, json};

use crate::basics::text;
use crate::model::{Concern, Flag, Hold, ScoredProblem, ScoredStudent};
use crate::report::overview::{Attention, flag_of_zero};
use crate::report::plain::sentence;
use crate::report::reason::main_reason;

const LONGEST_MESSAGE: usize = 1000;

/// A student's own, the most urgent first. Those that come of comparing students are the class's.
pub fn of_student(student: &ScoredStudent) -> Vec<Value> {
    let zero = flag_of_zero(student, &main_reason(student));
    // The sum of the score tells of a deduction.
    let own = student.flags.iter().chain(&zero).filter(|flag| !student.is_deduction(flag));
    let mut flags = Vec::from_iter(own.map(|flag| (flag, None)));
    for problem in student.problems.iter().filter(|_| !student.excused) {
        let own = problem.record.flags.iter().filter(|flag| !awaits_marks(flag, problem));
        flags.extend(own.map(|flag| (flag, Some(problem))));
    }
    flags.sort_by_key(|(flag, _)| flag.kind);
    let mut concerns = Vec::new();
    for (flag, problem) in flags {
        let concern = of_flag(flag, problem, student);
        if !concerns.contains(&concern) {
            concerns.push(concern);
        }
    }
    concerns
}

/// Work that has results is ungraded only for want of marks, which is no flag on its own page.
fn awaits_marks(flag: &Flag, problem: &ScoredProblem) -> bool {
    flag.kind == Concern::Ungraded && problem.has_results()
}

fn of_flag(flag: &Flag, problem: Option<&ScoredProblem>, student: &ScoredStudent) -> Value {
    let hold = problem.and_then(|it| it.hold.as_ref()).filter(|_| flag.kind == Concern::Held);
    let mut message = flag.message.for_staff().as_str();
    if let Some(hold) = hold {
        // The whole override is shown in its place.
        message = message.strip_suffix(&hold.how_to_accept()).unwrap_or(message);
    }
    json!({
        "kind": flag.kind,
        "title": flag.kind.title(),
        "message": sentence(&text::shorten(message, LONGEST_MESSAGE)),
        "remedy": flag.kind.remedy(),
        "problem": problem.map(ScoredProblem::name),
        "at": problem.and_then(|it| flag.part.as_deref().or(place_named_in(message, it))),
        "override": hold.map(|hold| accepting(hold, student)),
    })
}

/// The first case or part that a message names.
fn place_named_in<'p>(message: &str, problem: &'p ScoredProblem) -> Option<&'p str> {
    let cases = problem.runs().map(|run| run.name.as_str());
    let places = Vec::from_iter(cases.chain(problem.parts.iter().map(|part| part.name())));
    let mut words = message.split(' ').map(|word| word.trim_end_matches([',', '.', ';', ':']));
    words.find_map(|word| places.iter().find(|place| **place == word).copied())
}

fn accepting(hold: &Hold, student: &ScoredStudent) -> String {
    format!(
        "[[override]]\nstudent = {}\nreason = \"Looked at the work\"\naccept = \"{}\"",
        toml::Value::from(student.id.as_str()),
        hold.code
    )
}

pub fn of_class(item: &Attention) -> Value {
    let finding = item.finding.as_ref();
    json!({
        "kind": item.kind,
        "title": item.kind.title(),
        "message": item.message,
        "finding": finding.map(|_| sentence(&item.message)),
        "remedy": if finding.is_some() { item.kind.remedy() } else { "" },
        "students": item.students,
        "problem": finding.map(|it| &it.problem),
        "at": finding.and_then(|it| it.at.as_ref()),
    })
}
