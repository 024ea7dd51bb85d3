//! One run of one case, and its verdict.

mod copies;

use tracing::info;

use self::copies::Copies;
use super::passes::{self, Ran};
use super::services::Services;
use super::target::{RunTarget, conversation, exit_code};
use super::{checker, recall};
use crate::basics::{Fault, MIB, Points, Size, StaffOnly, about, text};
use crate::cache::key;
use crate::compare::{self, Judgement, Written};
use crate::files::File;
use crate::model::{CaseRun, Cause, Excerpt, Failure, Sightings, Slip, Source, Verdict};
use crate::sandbox::{Ending, Limit, Outcome, STDERR_FILE, Usage};
use crate::settings::{Case, Group, Limits, RunSettings};
use crate::syntax::notebook;
use crate::toolchain::{Call, troubles_in};

/// How much of a failed run's output and standard error is kept.
const KEPT_OUTPUT: usize = 2000;
const KEPT_START: usize = 500;
const KEPT_STDERR: usize = 1500;

/// Judges the cases of one submission.
#[derive(Clone, Copy)]
pub struct CaseJudge<'j, 'a> {
    pub services: &'j Services<'a>,
    pub settings: &'j RunSettings,
    /// The student's own sources, to find the line of a crash in.
    pub sources: &'j [Source],
}

/// One case, on one way of running the submission.
struct OneCase<'c, 'a, 'p> {
    judge: CaseJudge<'c, 'a>,
    target: RunTarget<'c, 'p>,
    group: &'c Group,
    case: &'c Case,
}

impl CaseJudge<'_, '_> {
    /// A fault becomes the verdict `judge-error`, which keeps its text from students.
    pub fn judge(&self, target: RunTarget, group: &Group, case: &Case) -> CaseRun {
        if case.waiver.is_some() {
            return CaseRun::waived(&case.name);
        }
        let _about = about(&case.name);
        let run = self.try_to_judge(target, group, case);
        let run = run.unwrap_or_else(|fault| CaseRun::not_judged(&case.name, fault.to_string()));
        info!(target: "result", "{}", run.verdict.words());
        run
    }

    /// The text of a fault may quote the case, so this is for commands that only staff run.
    pub fn try_to_judge(
        &self,
        target: RunTarget,
        group: &Group,
        case: &Case,
    ) -> Result<CaseRun, Fault> {
        let one = OneCase { judge: *self, target, group, case };
        one.judge_in_full(one.run()?)
    }

    /// Whether another run of a case earns something other than the `first` did.
    pub fn earns_otherwise(
        &self,
        target: RunTarget,
        group: &Group,
        case: &Case,
        first: &CaseRun,
    ) -> Result<bool, Fault> {
        let _about = about(&case.name);
        info!(target: "confirm", "repeats the first failure, to see whether it varies");
        let one = OneCase { judge: *self, target, group, case };
        let ran = one.run()?;
        if ran.judgement.is_none() && first.outcome_hash == Some(hash(&ran.outcome)) {
            return Ok(false);
        }
        Ok(one.judge_in_full(ran)?.earned() != first.earned())
    }
}

impl OneCase<'_, '_, '_> {
    fn run(&self) -> Result<Ran, Fault> {
        let OneCase { judge: CaseJudge { services, settings, .. }, target, group, case } = *self;
        if settings.is_led_by_checker() {
            return passes::run(&services.staff, settings, target, group, case);
        }
        Ok(Ran { outcome: target.run(settings, group, case)?, judgement: None, pass: None })
    }

    /// A pass must not rest on the staff's own copy of an expected file.
    fn judge_in_full(&self, ran: Ran) -> Result<CaseRun, Fault> {
        let OneCase { judge, target, group, case } = *self;
        let copies = Copies {
            services: judge.services,
            settings: judge.settings,
            group,
            case,
            judge: &|target| {
                let other = OneCase { judge, target, group, case };
                other.judge_fairly(other.run()?)
            },
        };
        copies.weigh(target, self.judge_fairly(ran)?)
    }

    /// Where the machine held a run back, as with too little disk, a pass counts and a failure is a fault.
    fn judge_fairly(&self, ran: Ran) -> Result<CaseRun, Fault> {
        let outcome = &ran.outcome;
        let mut run = self.judge_outcome(outcome, ran.judgement)?;
        if let Some(better) = self.judge_without_key_wait(outcome, &run)? {
            run = better;
        }
        if let Some(clearer) = self.judge_by_a_cell(outcome, &run)? {
            run = clearer;
        }
        if let Some((failure, pass)) = run.failure.as_mut().zip(ran.pass) {
            failure.for_staff_mut().message += &format!(" (in pass {pass})");
        }
        run.crashed_before = outcome.usage.observed.crashed_before;
        if run.lost_points() {
            let overused = matches!(outcome.ending, Ending::Over(limit) if limit != Limit::Wall);
            if let Some(handicap) = outcome.usage.observed.handicap.filter(|_| !overused) {
                return Err(handicap.fault());
            }
            run.outcome_hash = Some(hash(outcome));
        }
        Ok(run)
    }

    /// A notebook goes on past a cell that fails. Where the answer is missing, that cell is why.
    fn judge_by_a_cell(&self, outcome: &Outcome, run: &CaseRun) -> Result<Option<CaseRun>, Fault> {
        if run.verdict != Verdict::WrongAnswer || self.target.has_driver {
            return Ok(None);
        }
        let is_cut_short = self.case.golden.starts_with(outcome.stdout.trim_ascii_end());
        let mut troubles = troubles_in(outcome).into_iter();
        let Some(trouble) = troubles.find(|it| is_cut_short || it.at.is_after_input) else {
            return Ok(None);
        };
        let ended = Outcome { ending: trouble.ending, stderr: trouble.trace, ..outcome.clone() };
        Ok(Some(self.judge_outcome(&ended, None)?).filter(|other| other.earned() == run.earned()))
    }

    /// The run as if it had ended before it asked or waited for a last key, if that earns more.
    fn judge_without_key_wait(
        &self,
        outcome: &Outcome,
        run: &CaseRun,
    ) -> Result<Option<CaseRun>, Fault> {
        let OneCase { judge, target, group, case } = *self;
        let has_exited = matches!(outcome.ending, Ending::Exit(_) | Ending::Signal(_));
        let is_strict = judge.settings.is_package || case.own_command().is_some();
        if !run.lost_points() || !has_exited || !self.is_about_output() || is_strict {
            return Ok(None);
        }
        let is_waiting = !outcome.succeeded();
        let language = target.program.language();
        if is_waiting
            && !compare::failed_waiting_for_a_key(language, judge.sources, &outcome.stderr)
        {
            return Ok(None);
        }
        let shorter = compare::without_request_for_a_key(&outcome.stdout, is_waiting, &group.cases);
        let readings = shorter.into_iter().chain(is_waiting.then_some(&outcome.stdout[..]));
        // Printing nothing is no sign of having got to the end, even where nothing is expected.
        for stdout in readings.filter(|output| !output.trim_ascii().is_empty()) {
            let ended =
                Outcome { ending: Ending::Exit(0), stdout: stdout.to_vec(), ..outcome.clone() };
            match self.judge_outcome(&ended, None) {
                Ok(other) if other.earned() > run.earned() => {
                    return Ok(Some(CaseRun { waits_for_a_key: true, ..other }));
                }
                Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                // The first verdict stands, whatever a checker makes of half an output.
                _ => {}
            }
        }
        Ok(None)
    }

    /// Whether the case is about what a whole program prints, and not about how it ends.
    fn is_about_output(&self) -> bool {
        let OneCase { judge, target, group, case } = *self;
        (group.runs_the_program() || case.own_command().is_some())
            && group.expect_of(case).stdout
            && !group.expect_of(case).exit
            && !target.has_driver
            && !judge.settings.is_led_by_checker()
            && case.dialogue.is_none()
    }

    fn judge_outcome(
        &self,
        outcome: &Outcome,
        by_checker: Option<Judgement>,
    ) -> Result<CaseRun, Fault> {
        let OneCase { judge, target, group, case } = *self;
        let (if_wrong, judgement) =
            match target.failure_verdict(group, case, outcome, judge.sources) {
                Some((Verdict::RuntimeError, crash)) => {
                    (Verdict::RuntimeError, self.judge_crash(outcome, crash)?)
                }
                Some((verdict, failure)) => (verdict, Judgement::Wrong(failure)),
                None => {
                    let on_stdout = by_checker.map_or_else(|| self.judge_stdout(outcome), Ok)?;
                    (Verdict::WrongAnswer, self.with_others(on_stdout, outcome))
                }
            };
        let (verdict, credit, failure) = match judgement {
            Judgement::Right => (Verdict::Accepted, None, None),
            Judgement::Partial(credit, failure) => (Verdict::Accepted, Some(credit), Some(failure)),
            Judgement::Wrong(failure) => (if_wrong, None, Some(failure)),
        };
        let failure = failure.map(|failure| self.with_output(failure, outcome));
        let sightings = self.sightings(outcome).map(Box::new);
        Ok(CaseRun { credit, failure, sightings, ..case_run(&case.name, verdict, outcome.usage) })
    }

    /// What a stopped run had printed may be lost in its buffers, so that is not counted.
    fn sightings(&self, outcome: &Outcome) -> Option<Sightings> {
        let OneCase { target, group, case, .. } = *self;
        let answers = group.answers.get(&case.name)?;
        if matches!(outcome.ending, Ending::Over(_)) {
            return None;
        }
        let said = conversation(case, outcome).map(|conversation| conversation.all_said());
        let stdout = said.as_ref().map_or(&outcome.stdout[..], String::as_bytes);
        let expect = group.expect_of(case);
        let mut written = Vec::from_iter(expect.stdout.then_some(stdout));
        written.extend(outcome.file(STDERR_FILE));
        written.extend(expect.files.iter().flat_map(|it| target.program.written(outcome, it)));
        Some(compare::sightings(&group.comparison_of(case), answers, &written.join(&b'\n')))
    }

    /// Adds the exit code, standard error and files to the judgement on standard output.
    fn with_others(&self, on_stdout: Judgement, outcome: &Outcome) -> Judgement {
        let OneCase { target, group, case, .. } = *self;
        let files = group.expect_of(case).files.iter();
        let written = Written {
            exit_code: exit_code(case, outcome),
            stderr: outcome.file(STDERR_FILE).unwrap_or_default(),
            files: files.map(|name| target.program.written(outcome, name)).collect(),
        };
        compare::with_others(on_stdout, &group.comparison_of(case), &case.other_goldens, &written)
    }

    /// If the output was right before the crash, feedback says so, and the group may forgive the crash.
    fn judge_crash(&self, outcome: &Outcome, crash: Failure) -> Result<Judgement, Fault> {
        let OneCase { group, case, .. } = *self;
        if !self.is_about_output() || matches!(outcome.ending, Ending::Over(_)) {
            return Ok(Judgement::Wrong(crash));
        }
        let mut readings = vec![&outcome.stdout[..]];
        if crash.cause == Cause::ReadsPastInput {
            readings.push(compare::without_last_prompt(&outcome.stdout));
        }
        // Printing nothing is no sign of having got to the end, even where nothing is expected.
        readings.retain(|output| !output.trim_ascii().is_empty());
        let mut best = None;
        for output in readings {
            let on_stdout = match self.compare_stdout(output) {
                Ok(judgement) => judgement,
                Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                // The crash stands, whatever a checker makes of half an output.
                Err(_) => continue,
            };
            best = best.max(match self.with_others(on_stdout, outcome) {
                Judgement::Right => Some(Points::whole(1)),
                Judgement::Partial(credit, _) if group.comparison_of(case).checkers.is_empty() => {
                    Some(credit)
                }
                _ => None,
            });
        }
        let Some(credit) = best else { return Ok(Judgement::Wrong(crash)) };
        let is_exit = matches!(outcome.ending, Ending::Exit(_));
        let mut judgement =
            compare::judge_ending(&group.comparison_of(case), &credit, crash, is_exit);
        let can_be_forgiven =
            group.comparison_of(case).checkers.is_empty() && case.token_rules.is_none();
        if let (Judgement::Wrong(failure), true) = (&mut judgement, can_be_forgiven) {
            failure.if_forgiven.push((Slip::Ending, credit));
        }
        Ok(judgement)
    }

    fn compare_stdout(&self, output: &[u8]) -> Result<Judgement, Fault> {
        let OneCase { judge: CaseJudge { services, .. }, group, case, .. } = *self;
        if group.comparison_of(case).checkers.is_empty() {
            return Ok(recall::judgement(services.toolchains.cache.as_ref(), group, case, output));
        }
        checker::ask_all(&services.staff, group, case, output)
    }

    fn judge_stdout(&self, outcome: &Outcome) -> Result<Judgement, Fault> {
        let OneCase { target, group, case, .. } = *self;
        if let Some(conversation) = conversation(case, outcome) {
            return Ok(conversation.judge());
        }
        if !group.expect_of(case).stdout || group.command().is_some() {
            return Ok(Judgement::Right);
        }
        let mut judgement = self.compare_stdout(&outcome.stdout)?;
        let Judgement::Wrong(failure) = &mut judgement else { return Ok(judgement) };
        if target.has_driver && failure.cause == Cause::NoOutput {
            failure.cause = Cause::NoResult;
            failure.message = failure.cause.to_string();
        } else if group.calls_with_json() && outcome.stdout.trim_ascii() == b"null" {
            failure.cause = Cause::ReturnsNull;
            failure.explanation = "see that every path through it ends in a `return`".to_owned();
        } else if group.visible && group.runs_the_program() && failure.explanation.is_empty() {
            failure.explanation = self.explain(&outcome.stdout)?;
        }
        Ok(judgement)
    }

    /// Adds what the program wrote, unless it was stopped: how far it had got differs from run to run.
    fn with_output(&self, mut failure: Failure, outcome: &Outcome) -> StaffOnly<Box<Failure>> {
        let was_stopped = matches!(outcome.ending, Ending::Over(limit) if limit != Limit::Output);
        if let Some(conversation) = conversation(self.case, outcome) {
            failure.excerpts.push(conversation.excerpt());
        } else if !was_stopped {
            failure.output = text::excerpt(&outcome.stdout, KEPT_OUTPUT);
            let stderr = notebook::with_cells(&outcome.stderr, self.judge.sources);
            failure.stderr = both_ends(&stderr);
        }
        if self.group.only_has_to_succeed(self.case) && !was_stopped {
            let text = tail(&String::from_utf8_lossy(&outcome.stdout));
            failure.excerpts.push(Excerpt { heading: "The end of its output".to_owned(), text });
        }
        StaffOnly::new(Box::new(failure))
    }

    /// What the problem's explainer says of a wrong answer. If it fails, there is only less to say.
    fn explain(&self, output: &[u8]) -> Result<String, Fault> {
        let OneCase { judge: CaseJudge { services, settings, .. }, case, .. } = *self;
        let Some(explainer) = &settings.explainer else { return Ok(String::new()) };
        let files = vec![File::new("output", output), File::new("golden", case.golden.clone())];
        let inputs = vec![("work/input".to_owned(), case.input.clone())];
        let args = ["input", "output", "golden"].map(String::from).into();
        let limits = Limits { memory: Size(1024 * MIB), ..Limits::default() };
        let call = Call { args, files, inputs, limits: Some(limits), ..Call::default() };
        let trouble = match services.staff.built(explainer).and_then(|program| program.run(&call)) {
            Ok(outcome) if outcome.succeeded() => {
                return Ok(text::excerpt(outcome.stdout.trim_ascii(), 1000));
            }
            Ok(_) => "it crashed or ran out of time".to_owned(),
            Err(Fault::Interrupted) => return Err(Fault::Interrupted),
            Err(fault) => fault.to_string(),
        };
        let path = explainer.path.display();
        services.warn(format!("the explainer {path} gave no explanation: {trouble}"));
        Ok(String::new())
    }
}

pub fn case_run(name: &str, verdict: Verdict, usage: Usage) -> CaseRun {
    let Usage { cpu_ms, wall_ms, memory_kib, .. } = usage;
    CaseRun { name: name.to_owned(), verdict, cpu_ms, wall_ms, memory_kib, ..CaseRun::default() }
}

fn hash(outcome: &Outcome) -> [u8; 32] {
    key(&(outcome.ending, blake3::hash(&outcome.stdout).as_bytes(), &outcome.files)).into()
}

/// The first error is at the start of standard error, and the one that ended the program at its end.
fn both_ends(stderr: &str) -> String {
    if stderr.len() <= KEPT_START + KEPT_STDERR {
        return stderr.to_owned();
    }
    let start = memchr::memrchr(b'\n', &stderr.as_bytes()[..KEPT_START]);
    start.map_or("", |end| &stderr[..=end]).to_owned() + &tail(stderr)
}

fn tail(stderr: &str) -> String {
    let start = (stderr.len().saturating_sub(KEPT_STDERR)..)
        .find(|&at| stderr.is_char_boundary(at))
        .unwrap_or(0);
    match stderr[start..].split_once('\n') {
        _ if start == 0 => stderr.to_owned(),
        Some((_, whole_lines)) if !whole_lines.is_empty() => format!("…\n{whole_lines}"),
        _ => format!("…{}", &stderr[start..]),
    }
}
