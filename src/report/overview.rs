//! The class at a glance. It is gathered one student at a time, and keeps little of each.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::model::*;
use crate::text;
use crate::units::{Points, Rounded};

/// Sources shorter than this are alike by nature.
const SHORT_SOURCE: usize = 200;

#[derive(Default)]
pub struct Overview {
    pub rows: Vec<Row>,
    /// What to know before uploading to the LMS.
    pub upload: Vec<String>,
    /// The scores that differ from those of the run before.
    pub changes: Vec<super::changes::Change>,
    flags: Vec<Attention>,
    causes: BTreeMap<(usize, String), Cause>,
    offers: BTreeMap<(usize, Slip), Offer>,
    /// By problem and fingerprint: the students, and whose upload each was graded on.
    sources: BTreeMap<(usize, String), Vec<(String, String)>>,
    /// By problem and case: how those who pass the other cases did on this one.
    votes: BTreeMap<(usize, usize), Votes>,
}

pub struct Row {
    pub id: String,
    pub name: Option<String>,
    pub status: &'static str,
    pub score: Option<Score>,
    pub reason: String,
    /// For each problem, a letter for each case, and one for each part. Empty if it has no result.
    pub cases: Vec<String>,
    pub parts: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Attention {
    pub kind: Concern,
    pub students: Vec<String>,
    pub message: String,
}

#[derive(Clone, Serialize)]
pub struct Cause {
    pub problem: String,
    pub cause: String,
    pub students: Vec<String>,
    /// The first student's case and message.
    pub example: (String, String),
}

#[derive(Default)]
struct Offer {
    students: Vec<String>,
    /// Those for whom it is the only thing wrong with the problem's cases.
    only: usize,
    gain: Points,
    unlocks: bool,
    groups: BTreeSet<usize>,
}

#[derive(Serialize)]
pub struct WhatIf {
    pub sentence: String,
    /// Lines for `judge.toml`.
    pub setting: String,
    pub students: Vec<String>,
}

#[derive(Default)]
struct Votes {
    right: usize,
    /// By answer: who gave it, and how it starts.
    wrong: BTreeMap<String, (Vec<String>, String)>,
}

impl Overview {
    pub fn add(&mut self, rubric: &Rubric, graded: &Graded, reason: String) {
        let mut flag = |kind, message| {
            self.flags.push(Attention { kind, students: vec![graded.id.clone()], message })
        };
        graded.flags.iter().for_each(|own| flag(own.kind, own.message.clone()));
        for work in graded.problems.iter().map(|problem| &problem.work).filter(|_| !graded.excused)
        {
            let problem =
                if graded.problems.len() > 1 { format!("{}: ", work.name) } else { String::new() };
            work.flags.iter().for_each(|own| flag(own.kind, format!("{problem}{}", own.message)));
        }
        if graded.final_score().is_some_and(|score| score.total().is_zero() && !score.max.is_zero())
        {
            flag(Concern::Zero, format!("scored zero: {reason}"));
        }
        let scored = graded
            .problems
            .iter()
            .enumerate()
            .filter(|(_, problem)| problem.final_score().is_some());
        for (at, problem) in scored {
            self.add_causes(at, &graded.id, problem);
            self.add_votes(at, &graded.id, &problem.work);
            if graded.final_score().is_some() {
                self.add_offers(at, &rubric.problems[at], &graded.id, problem);
            }
            let (work, size) = (
                &problem.work,
                problem.work.sources.iter().map(|source| source.text.len()).sum::<usize>(),
            );
            if size >= SHORT_SOURCE && !work.is_template {
                let holder = (graded.id.clone(), graded.team.clone());
                self.sources.entry((at, work.fingerprint.clone())).or_default().push(holder);
            }
        }
        let (id, name, score) =
            (graded.id.clone(), graded.name.clone(), graded.final_score().cloned());
        let cases = graded
            .problems
            .iter()
            .map(|problem| problem.work.cases.iter().map(letter).collect())
            .collect();
        let parts = graded.problems.iter().map(part_letters).collect();
        self.rows.push(Row { id, name, status: graded.status(), score, reason, cases, parts });
    }

    fn add_causes(&mut self, at: usize, id: &str, problem: &GradedProblem) {
        let work = &problem.work;
        let build = (work.status == Status::CompileError)
            .then(|| ("does not build".to_owned(), "", &work.reason));
        let ran = work.cases.iter().filter(|run| run.verdict != Verdict::Skipped);
        let cases = ran.filter_map(|run| {
            run.failure
                .as_ref()
                .map(|failure| (failure.cause.clone(), &*run.name, &failure.message))
        });
        let costs = |check: &&CheckRun| {
            !check.skipped
                && problem.parts.iter().any(|part| part.name == check.name && !part.score.is_full())
        };
        let checks =
            work.checks.iter().filter(costs).map(|check| {
                (format!("fails the check {}", check.name), &*check.name, &check.message)
            });
        for (cause, case, message) in build.into_iter().chain(cases).chain(checks) {
            let new = || Cause {
                problem: work.name.clone(),
                cause: cause.clone(),
                students: Vec::new(),
                example: (case.to_owned(), message.clone()),
            };
            let students = &mut self.causes.entry((at, cause.clone())).or_insert_with(new).students;
            if students.last().is_none_or(|last| last != id) {
                students.push(id.to_owned());
            }
        }
    }

    /// A few goldens may be wrong at once, so a student who fails up to a fifth of the cases votes.
    fn add_votes(&mut self, at: usize, id: &str, work: &Work) {
        let ran =
            || work.cases.iter().enumerate().filter(|(_, run)| run.verdict != Verdict::Skipped);
        let failures = ran().filter(|(_, run)| !run.accepted()).count();
        if failures > (ran().count() / 5).max(1) {
            return;
        }
        for (case, run) in ran() {
            let votes = self.votes.entry((at, case)).or_default();
            match run.failure.as_ref().filter(|_| !run.accepted()) {
                Some(failure)
                    if failure.if_forgiven.is_empty()
                        && !failure.output.trim().is_empty()
                        && !failure.answer.is_empty() =>
                {
                    let start = || (Vec::new(), text::shorten(failure.output.trim(), 40));
                    votes
                        .wrong
                        .entry(failure.answer.clone())
                        .or_insert_with(start)
                        .0
                        .push(id.to_owned());
                }
                Some(_) => {}
                None => votes.right += 1,
            }
        }
    }

    fn add_offers(&mut self, at: usize, rubric: &ProblemRubric, id: &str, problem: &GradedProblem) {
        let offered = |run: &CaseRun| {
            run.failure.iter().flat_map(|failure| failure.if_forgiven.clone()).collect::<Vec<_>>()
        };
        for slip in problem
            .work
            .cases
            .iter()
            .flat_map(offered)
            .map(|offer| offer.0)
            .collect::<BTreeSet<_>>()
        {
            let offer = self.offers.entry((at, slip)).or_default();
            let mut work = problem.work.clone();
            let groups = rubric
                .groups
                .iter()
                .enumerate()
                .flat_map(|(at, group)| group.cases.iter().map(move |_| at));
            for (group, run) in groups.zip(&mut work.cases) {
                if let Some((_, credit)) = offered(run).into_iter().find(|offer| offer.0 == slip) {
                    (run.verdict, run.credit) = (Verdict::Accepted, Some(credit));
                    offer.groups.insert(group);
                }
            }
            let was_skipped = |run: &CaseRun| run.verdict == Verdict::Skipped;
            offer.only +=
                usize::from(work.cases.iter().all(|run| run.accepted() || was_skipped(run)));
            offer.unlocks |=
                work.cases.iter().any(was_skipped) || work.checks.iter().any(|check| check.skipped);
            let gain =
                &crate::score::problem((rubric, work)).score.total() - &problem.score.total();
            offer.gain = &offer.gain + &gain;
            offer.students.push(id.to_owned());
        }
    }

    /// Of those who handed something in and have a score.
    fn totals(&self) -> Vec<Points> {
        let present = self.rows.iter().filter(|row| row.status == "graded");
        present.filter_map(|row| row.score.as_ref()).map(Score::total).collect()
    }

    pub fn mean(&self) -> Option<Rounded> {
        self.mean_with(&Points::default())
    }

    fn mean_with(&self, gain: &Points) -> Option<Rounded> {
        let totals = self.totals();
        let count = Points::whole(totals.len() as u64);
        Some((&totals.into_iter().sum() + gain).share_of(&count)?.round())
    }

    /// Largest first.
    pub fn causes(&self) -> Vec<&Cause> {
        let mut causes: Vec<&Cause> = self.causes.values().collect();
        causes.sort_by_key(|cause| std::cmp::Reverse(cause.students.len()));
        causes
    }

    pub fn what_ifs(&self, rubric: &Rubric) -> Vec<WhatIf> {
        let mut offers: Vec<_> = self.offers.iter().collect();
        offers.sort_by(|a, b| b.1.gain.cmp(&a.1.gain));
        let describe = |(&(at, slip), offer): (&(usize, Slip), &Offer)| {
            let (problem, count) = (&rubric.problems[at], offer.students.len());
            let (fail, them) = if count == 1 { ("fails", "that") } else { ("fail", "them") };
            let how = if offer.only == count { "only on" } else { "some cases on" };
            let (now, then) =
                (self.mean().unwrap_or_default(), self.mean_with(&offer.gain).unwrap_or_default());
            let more = if offer.unlocks { " or more, as skipped parts would run" } else { "" };
            let sentence = format!(
                "{} {fail} {how} {} in {}; this setting would accept {them} and move the mean \
                 from {now} to {then}{more}",
                text::count(count, "student"),
                slip.words(),
                problem.name,
            );
            let line = |group: &GroupRubric| match group
                .line_pattern
                .as_ref()
                .filter(|_| slip == Slip::OtherLines)
            {
                Some(pattern) => format!(
                    "forgive.other_lines = {{ keep = '{pattern}' }}  # in the group {} of {}",
                    group.part.name, problem.name
                ),
                None => {
                    format!("forgive.{} = true  # under [problems.{}]", slip.key(), problem.name)
                }
            };
            let mut lines: Vec<String> =
                offer.groups.iter().map(|&group| line(&problem.groups[group])).collect();
            let patterns: BTreeSet<_> =
                problem.groups.iter().map(|group| &group.line_pattern).collect();
            if let (Slip::OtherLines, [Some(pattern)]) = (slip, &Vec::from_iter(patterns)[..]) {
                lines = vec![format!(
                    "forgive.other_lines = {{ keep = '{pattern}' }}  # under [problems.{}]",
                    problem.name
                )];
            }
            lines.dedup();
            WhatIf { sentence, setting: lines.join("\n"), students: offer.students.clone() }
        };
        offers.into_iter().map(describe).collect()
    }

    /// Most urgent first. Students with the same message share an item.
    pub fn attention(&self, run: &Run) -> Vec<Attention> {
        let item = |kind, students, message| Attention { kind, students, message };
        let mut items: Vec<Attention> = run
            .unused
            .iter()
            .map(|file| item(Concern::Files, Vec::new(), file.to_string()))
            .collect();
        let mut shared: BTreeMap<(Concern, &str), Vec<String>> = BTreeMap::new();
        for flag in &self.flags {
            shared.entry((flag.kind, &flag.message)).or_default().extend(flag.students.clone());
        }
        items.extend(
            shared
                .into_iter()
                .map(|((kind, message), students)| item(kind, students, message.to_owned())),
        );
        for ((at, _), holders) in &self.sources {
            if holders.iter().any(|holder| holder.1 != holders[0].1) {
                let message = format!(
                    "identical sources for {}, from students who are not partners",
                    run.rubric.problems[*at].name
                );
                items.push(item(
                    Concern::Identical,
                    holders.iter().map(|holder| holder.0.clone()).collect(),
                    message,
                ));
            }
        }
        for (&(at, case), votes) in &self.votes {
            let voters =
                votes.right + votes.wrong.values().map(|wrong| wrong.0.len()).sum::<usize>();
            let Some((students, answer)) =
                votes.wrong.values().find(|wrong| wrong.0.len() >= 3 && 2 * wrong.0.len() > voters)
            else {
                continue;
            };
            let problem = &run.rubric.problems[at];
            let name = problem.cases().nth(case).map_or("", |(_, case)| &case.name);
            let message = format!(
                "the golden of {name} in {} is doubtful: {} of the {voters} students who pass the \
                 other cases agree on `{answer}`",
                problem.name,
                students.len()
            );
            items.push(item(Concern::DoubtfulGolden, students.clone(), message));
        }
        items.sort_by_key(|item| item.kind);
        items
    }
}

fn letter(run: &CaseRun) -> char {
    match run.credit {
        Some(_) => 'P',
        None => run.verdict.name().chars().next().map_or('?', |first| first.to_ascii_uppercase()),
    }
}

/// `A` for a part that passes.
fn part_letters(problem: &GradedProblem) -> String {
    let work = &problem.work;
    let passes = |part: &GradedPart| match &part.evidence {
        Evidence::Cases(range) => {
            !range.is_empty() && work.cases[range.clone()].iter().all(CaseRun::accepted)
        }
        Evidence::Check => work.checks.iter().any(|check| check.name == part.name && check.passed),
    };
    let parts = problem
        .parts
        .iter()
        .filter(|_| matches!(work.status, Status::Graded | Status::CompileError));
    parts.map(|part| if passes(part) { 'A' } else { 'W' }).collect()
}
