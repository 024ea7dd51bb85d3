//! The line of feedback on one part: how it went, and by what rule that gives its points.

use super::failures::without_the_case;
use crate::basics::{Points, text};
use crate::model::{
    CaseRun, PartState, ProblemStatus, Score, ScoredCase, ScoredPart, ScoredProblem, Scoring,
    Verdict,
};
use crate::report::audience::Audience;

pub struct PartFeedback {
    pub name: String,
    pub state: PartState,
    pub points: Score,
    /// Empty for advice.
    pub score: String,
    pub badge: Badge,
    pub summary: String,
    pub is_group: bool,
    pub has_hidden_cases: bool,
    pub cases: Vec<CaseFeedback>,
}

pub struct CaseFeedback {
    pub name: String,
    pub verdict: Verdict,
    pub wall_ms: u64,
    /// As much as the reader may know of how it went.
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Badge {
    Pass,
    Part,
    Fail,
    Skip,
    /// Advice that costs nothing.
    Note,
    /// A person has yet to mark it.
    Wait,
}

impl Badge {
    pub fn of(part: &ScoredPart) -> Badge {
        match part.state {
            PartState::Skipped | PartState::Absent => Badge::Skip,
            PartState::AwaitingMark => Badge::Wait,
            PartState::Passed if !part.has_lost_on_a_case() => Badge::Pass,
            _ if !part.score.total().is_zero() => Badge::Part,
            _ if part.is_advice() && !part.is_group() => Badge::Note,
            _ => Badge::Fail,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Badge::Pass => "pass",
            Badge::Part => "part",
            Badge::Fail => "fail",
            Badge::Skip => "skip",
            Badge::Note => "note",
            Badge::Wait => "wait",
        }
    }
}

impl PartFeedback {
    pub(super) fn new(
        problem: &ScoredProblem,
        part: &ScoredPart,
        audience: Audience,
    ) -> PartFeedback {
        let case = |ScoredCase { rubric, run }: &ScoredCase| CaseFeedback {
            name: audience.case_name(rubric).to_owned(),
            verdict: run.verdict,
            wall_ms: run.wall_ms,
            message: match audience.failure(part.rubric, rubric, run) {
                Some(failure) => failure.message,
                None if run.was_run() => without_the_case(run, audience),
                None => run.skip_reason.clone(),
            },
        };
        let how_it_went = if part.runs().any(CaseRun::was_run) || part.message.is_empty() {
            summary(problem, part)
        } else {
            audience.message(problem, part)
        };
        let lines =
            Vec::from_iter([how_it_went].into_iter().chain(remarks(problem, part, audience)));
        PartFeedback {
            name: part.name().to_owned(),
            state: part.state,
            points: part.score.clone(),
            score: match part.state {
                _ if part.is_advice() => String::new(),
                PartState::AwaitingMark => part.score.to_string().replacen('0', "?", 1),
                _ => part.score.to_string(),
            },
            badge: Badge::of(part),
            summary: lines.join("\n"),
            is_group: part.is_group(),
            has_hidden_cases: part.rubric.group().is_some_and(|group| {
                !group.visible || group.cases.iter().any(|case| case.alias.is_some())
            }),
            cases: part.cases.iter().map(case).collect(),
        }
    }
}

/// What the instructor has to say on a part: its waived cases, and its hint if that may help.
fn remarks(problem: &ScoredProblem, part: &ScoredPart, audience: Audience) -> Vec<String> {
    let mut remarks = Vec::new();
    for case in part.cases.iter().filter(|case| case.run.accepted()) {
        let waiver = case.rubric.waiver.as_ref();
        remarks.extend(waiver.map(|why| {
            format!("{} is waived for everyone: {why}", audience.case_name(case.rubric))
        }));
    }
    let has_lost = match part.state {
        PartState::Passed => part.has_lost_on_a_case(),
        PartState::Failed => true,
        PartState::Skipped => {
            !part.is_advice() && problem.record.status != ProblemStatus::CompileError
        }
        PartState::AwaitingMark | PartState::Absent => false,
    };
    let hint = part.rubric.part.hint.as_ref().filter(|_| has_lost && audience != Audience::Staff);
    let of_case = audience.hint_of_first_miss(part.rubric, &Vec::from_iter(part.runs()));
    let hints = hint.map(String::as_str).into_iter().chain(of_case);
    remarks.extend(hints.map(|hint| format!("Hint: {hint}")));
    remarks
}

fn summary_of_mutants(part: &ScoredPart, passed: usize, needed: usize) -> String {
    let waived = part.cases.iter().filter(|case| case.rubric.waiver.is_some()).count();
    let faults = text::count(part.cases.len() - waived, "fault");
    let mut caught = format!("the tests catch {} of {faults}", passed.saturating_sub(waived));
    if waived > 0 {
        caught += &format!(", and {waived} more counts as caught for everyone");
    }
    let is_all_or_nothing = part.rubric.group().is_some_and(|it| it.scoring != Scoring::PerCase);
    let points = if is_all_or_nothing { "any" } else { "full" };
    let has_a_rule = needed < part.cases.len() || is_all_or_nothing;
    if has_a_rule { format!("{caught}; it takes {needed} for {points} points") } else { caught }
}

/// How a part went, in a line or a few. It draws on no case's text.
pub fn summary(problem: &ScoredProblem, part: &ScoredPart) -> String {
    if part.cases.is_empty() {
        return part.message.clone();
    }
    let passed = part.runs().filter(|run| run.accepted()).count();
    if let Some(needed) = part.mutants_needed().filter(|_| part.runs().any(CaseRun::was_run)) {
        return summary_of_mutants(part, passed, needed);
    }
    let mut summary = format!("{passed} of {} passed", text::count(part.cases.len(), "case"));
    let skipped: Vec<&CaseRun> = part.runs().filter(|run| !run.was_run()).collect();
    match skipped.first() {
        Some(first) if skipped.len() == part.cases.len() => return first.skip_reason.clone(),
        Some(first) => summary += &format!("; {} {}", skipped.len(), first.skip_reason),
        None if part.runs().any(|run| run.credit.is_some()) => summary += ", with a deduction",
        None => {}
    }
    summary.extend(rule(problem, part).map(|rule| format!("; {rule}")));
    summary
}

/// How a group's cases give its points, where some were lost and there is more than one way.
fn rule(problem: &ScoredProblem, part: &ScoredPart) -> Option<String> {
    let group =
        part.rubric.group().filter(|group| group.cases.len() > 1 && !part.score.is_full())?;
    if let Some(root) = &problem.rubric.tree {
        return Some(root.find(part.name())?.rule("case"));
    }
    let rule = match group.scoring {
        Scoring::AllOrNothing if part.state == PartState::Passed => {
            "the worst case gives the score"
        }
        Scoring::AllOrNothing => "every case has to pass for any points",
        Scoring::PerCase if group.cases.iter().any(|case| case.weight.is_some()) => {
            "some cases are worth more than others"
        }
        Scoring::PerCase => {
            let all = &part.score.max + &part.score.max_extra;
            let each = all.share_of(&Points::whole(group.cases.len() as u64))?;
            let is_exact =
                Points::decimal(each.round().as_f64()).is_some_and(|shown| shown == each);
            let about = if is_exact { "" } else { "about " };
            return Some(format!("each is worth {about}{}", each.round()));
        }
    };
    Some(rule.to_owned())
}
