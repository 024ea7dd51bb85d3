//! Takes back passes that rest on text which the program prints whatever its input.
//!
//! An output that only has to contain the answer can hold every answer, as a prompt may. So a pass
//! is evidence only if the answer occurs more often than in some output where it would be wrong.

use std::collections::{HashMap, HashSet};

use crate::basics::StaffOnly;
use crate::config::Problem;
use crate::model::{
    CaseRun, Cause, Concern, Failure, Flag, PartResult, ProblemRecord, Risk, Sighting, Sightings,
    Verdict,
};

/// The names of the cases that were passed with no evidence, or with doubtful evidence.
pub fn weak_passes(record: &ProblemRecord) -> HashSet<String> {
    let evidence = Evidence::of(record);
    let is_weak = |seen: &Sightings| !matches!(evidence.weigh(seen), Pass::Stands);
    let weak =
        record.runs().filter(|run| run.accepted() && run.sightings.as_deref().is_some_and(is_weak));
    weak.map(|run| run.name.clone()).collect()
}

/// Fails each case that was passed with no evidence, and blocks the parts that require it. The
/// `spared` ones look for text that the reference, if there is one, prints whatever its input.
pub fn take_back(record: &mut ProblemRecord, problem: &Problem, spared: Option<&HashSet<String>>) {
    let evidence = Evidence::of(record);
    for run in record.parts.values_mut().flat_map(PartResult::runs_mut) {
        let Some(seen) = run.sightings.as_deref().filter(|_| run.accepted()) else { continue };
        if spared.is_some_and(|names| names.contains(&run.name)) {
            continue;
        }
        match evidence.weigh(seen) {
            Pass::Stands => {}
            Pass::Greeting if spared.is_none() && may_be_a_greeting(&run.name, problem) => {}
            Pass::Greeting | Pass::Doubtful => {
                let why = "only with text that it prints whatever the input";
                run.doubt = Some(format!("it passes {} {why}", run.name));
            }
            Pass::Empty => fail(run),
        }
    }
    let doubt = record.runs().find_map(|run| run.doubt.clone());
    record
        .flags
        .extend(doubt.map(|doubt| Flag::new(Concern::HardCoded, doubt).holding(Risk::TooHigh)));
    block_what_requires_a_failure(record, problem);
}

/// A number is no greeting, and nobody looks for one greeting in several cases.
fn may_be_a_greeting(name: &str, problem: &Problem) -> bool {
    let Some((_, case)) = problem.cases().find(|(_, case)| case.name == name) else { return true };
    let alike = problem.cases().filter(|(_, other)| other.golden == case.golden);
    case.dialogue.is_some()
        || case.golden.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
            && alike.count() == 1
}

fn fail(run: &mut CaseRun) {
    let message = "the program prints the expected text whatever the input, so that is no answer";
    run.failure = Some(StaffOnly::new(Box::new(Failure::new(Cause::SameOutput, message))));
    (run.verdict, run.credit) = (Verdict::WrongAnswer, None);
}

fn block_what_requires_a_failure(record: &mut ProblemRecord, problem: &Problem) {
    for next in problem.parts_in_order().unwrap_or_default() {
        let mut needs = next.part.requires.clone();
        needs.retain(|name| {
            record.parts.get(name).is_some_and(|result| !problem.is_met(name, result))
        });
        if let Some(result) = record.parts.get_mut(&next.part.name)
            && !needs.is_empty()
            && (result.is_met() || matches!(result, PartResult::Ran(_)))
            && !matches!(result, PartResult::NotApplicable { .. })
        {
            *result = PartResult::Blocked { needs };
        }
    }
}

enum Pass {
    Stands,
    /// The program's answers are printed only where they are right, so this text may be none of them.
    Greeting,
    /// The text may be a greeting that the case looks for, or one of the answers in a prompt.
    Doubtful,
    Empty,
}

/// What the outputs of all cases show together. Answers go by their ids.
struct Evidence {
    /// The fewest times that each answer occurs in an output where it is wrong.
    anyway: HashMap<usize, usize>,
    /// The answers that occur more often than that in a case that they pass.
    given: HashSet<usize>,
    is_one_output: bool,
}

impl Evidence {
    fn of(record: &ProblemRecord) -> Evidence {
        let all = Vec::from_iter(record.runs().filter_map(|run| run.sightings.as_deref()));
        let mut anyway = HashMap::new();
        for rival in all.iter().flat_map(|seen| &seen.rivals) {
            let fewest = anyway.entry(rival.answer).or_insert(rival.times);
            *fewest = rival.times.min(*fewest);
        }
        let passed = record.runs().filter(|run| run.accepted());
        let mut given = Vec::from_iter(passed.filter_map(|run| run.sightings.as_ref()?.own));
        given.retain(|own| anyway.get(&own.answer).is_some_and(|&times| own.times > times));
        let is_one_output = all.len() > 1
            && !anyway.is_empty()
            && all.iter().all(|seen| seen.output == all[0].output);
        Evidence { anyway, given: given.iter().map(|own| own.answer).collect(), is_one_output }
    }

    fn anyway(&self, answer: usize) -> usize {
        self.anyway.get(&answer).copied().unwrap_or(0)
    }

    fn weigh(&self, seen: &Sightings) -> Pass {
        if self.is_one_output {
            return Pass::Empty;
        }
        let is_printed_anyway = |own: &Sighting| (1..=self.anyway(own.answer)).contains(&own.times);
        let Some(own) = seen.own.filter(is_printed_anyway) else { return Pass::Stands };
        let gives_another = seen.rivals.iter().any(|rival| rival.times > self.anyway(rival.answer));
        let lists_answers = self.given.iter().any(|&answer| self.anyway(answer) > 0);
        if self.given.is_empty() || self.given.contains(&own.answer) && gives_another {
            Pass::Empty
        } else if lists_answers {
            Pass::Doubtful
        } else {
            Pass::Greeting
        }
    }
}
