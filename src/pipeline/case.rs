//! One run of one case, and its verdict.

use std::sync::Arc;

use super::Grader;
use crate::compare::{self, Finding};
use crate::config::Problem;
use crate::fault::Fault;
use crate::model::{CaseRun, Failure, Source, Verdict};
use crate::sandbox::{self, Ending, Limit, Outcome};
use crate::settings::{Case, Group, Limits};
use crate::text;
use crate::toolchain::{Call, Program, RESULT_FILE, overrun};

const OUTPUT_FILE: &str = "output";

/// How much of a failed run's output and standard error is kept.
const KEPT_OUTPUT: usize = 2000;
const KEPT_STDERR: usize = 1500;

/// A program, and whether a driver stands in front of it.
#[derive(Clone, Copy)]
pub struct Subject<'p, 'a> {
    pub program: &'p Program<'a>,
    pub driven: bool,
    /// Its cases are forked from a started interpreter.
    pub warm: bool,
}

/// The call that gives a program its input in every way that the problem promises.
pub fn as_program(problem: &Problem, input: &Arc<[u8]>) -> Call {
    let mut call = Call { stdin: input.clone(), ..Call::default() };
    call.files.extend(problem.input_file.iter().map(|name| (name.clone(), input.clone())));
    if let Some(variable) = &problem.output_env {
        call.env.push((variable.clone(), format!("{{case}}/{OUTPUT_FILE}")));
        call.collect.push(OUTPUT_FILE.to_owned());
    }
    call
}

impl<'p, 'a> Subject<'p, 'a> {
    pub fn new(program: &'p Program<'a>, driven: bool) -> Self {
        Subject { program, driven, warm: false }
    }

    /// Runs on a case's input, and returns the outcome with the program's answer as `stdout`.
    pub fn run(&self, problem: &Problem, group: &Group, case: &Case) -> Result<Outcome, Fault> {
        let call = match self.driven {
            // Debug prints may run past the limit, so long as the function returns its answer.
            true => Call {
                stdin: case.input.clone(),
                collect: vec![RESULT_FILE.to_owned()],
                spill: true,
                ..Call::default()
            },
            false => as_program(problem, &case.input),
        };
        // A server is started with one command line.
        let warm = self.warm && case.args.is_empty();
        let files = [&call.files[..], &case.files.0].concat();
        let call =
            Call { args: case.args.clone(), files, limits: Some(group.limits), warm, ..call };
        let mut outcome = self.program.run(&call)?;
        // A template may open the file for a program that then prints instead.
        let written = call
            .collect
            .first()
            .and_then(|name| outcome.file(name))
            .filter(|bytes| !bytes.is_empty());
        match written.map(<[u8]>::to_vec) {
            Some(answer) => outcome.stdout = answer,
            None if self.driven && group.calls_with_json() => outcome.stdout.clear(),
            None if outcome.spilled => outcome.ending = Ending::Over(Limit::Output),
            None => {}
        }
        Ok(outcome)
    }

    /// The verdict on a run that did not end well.
    pub fn mishap(
        &self,
        limits: Option<Limits>,
        outcome: &Outcome,
        sources: &[Source],
    ) -> Option<(Verdict, Failure)> {
        let ending = match outcome.ending {
            Ending::Exit(0) => return None,
            Ending::Exit(code) => format!("exit code {code}, where 0 means success"),
            Ending::Signal(signal) => sandbox::signal_name(signal),
            Ending::Over(limit) => {
                let (verdict, cause) = match limit {
                    Limit::Cpu => (Verdict::TimeLimit, "too slow"),
                    Limit::Wall => (Verdict::TimeLimit, "waits and does not end"),
                    Limit::Memory => (Verdict::MemoryLimit, "too much memory"),
                    Limit::Output => (Verdict::OutputLimit, "too much output"),
                    Limit::Disk => (Verdict::OutputLimit, "too much written to files"),
                    Limit::Processes => (Verdict::RuntimeError, "too many processes"),
                };
                let what = overrun(limit, &self.program.limits(limits));
                return Some((verdict, Failure::new(cause, format!("the program {what}"))));
            }
        };
        Some((
            Verdict::RuntimeError,
            compare::describe_crash(self.program.language(), sources, &outcome.stderr, &ending),
        ))
    }
}

impl Grader<'_> {
    pub(super) fn case(
        &self,
        subject: Subject,
        sources: &[Source],
        (problem, group, case): (&Problem, &Group, &Case),
    ) -> Result<CaseRun, Fault> {
        let (outcome, heard) = match problem.is_interactive {
            true => self
                .interact(subject, group, case)
                .map(|(outcome, finding)| (outcome, Some(finding)))?,
            false => (subject.run(problem, group, case)?, None),
        };
        let finding = || match heard {
            Some(finding) => Ok(finding),
            None if group.comparison.checkers.is_empty() => {
                Ok(compare::judge(group, case, &outcome.stdout))
            }
            None => self.ask_checkers(group, case, &outcome.stdout),
        };
        let (verdict, credit, failure) = match subject.mishap(Some(group.limits), &outcome, sources)
        {
            Some((verdict, failure)) => (verdict, None, Some(failure)),
            None => match finding()? {
                Finding::Right => (Verdict::Accepted, None, None),
                Finding::Partial(credit, failure) => {
                    (Verdict::Accepted, Some(credit), Some(failure))
                }
                Finding::Wrong(mut failure) => {
                    if group.visible && group.through.is_none() && failure.explanation.is_empty() {
                        failure.explanation = self.explain(problem, case, &outcome.stdout)?;
                    }
                    (Verdict::WrongAnswer, None, Some(failure))
                }
            },
        };
        // What a stopped program had written by then differs from run to run.
        let is_whole = !matches!(outcome.ending, Ending::Over(limit) if limit != Limit::Output);
        let failure = failure.map(|failure| match is_whole {
            true => Failure {
                output: text::excerpt(&outcome.stdout, KEPT_OUTPUT),
                stderr: tail(&outcome.stderr),
                ..failure
            },
            false => failure,
        });
        let sandbox::Usage { cpu_ms, wall_ms, memory_kib, .. } = outcome.usage;
        let (name, failure) = (case.name.clone(), failure.map(Box::new));
        Ok(CaseRun { name, verdict, credit, cpu_ms, wall_ms, memory_kib, failure })
    }

    /// What the problem's explainer says of a wrong answer. If it fails, there is only less to say.
    fn explain(&self, problem: &Problem, case: &Case, output: &[u8]) -> Result<String, Fault> {
        let Some(explainer) = &problem.explainer else { return Ok(String::new()) };
        let files = [
            ("input", case.input.clone()),
            ("output", output.into()),
            ("golden", case.golden.clone()),
        ];
        let files: Vec<_> = files.map(|(name, bytes)| (name.to_owned(), bytes)).into();
        let args = files.iter().map(|file| file.0.clone()).collect();
        let limits = Limits { memory: crate::units::Size(1 << 30), ..Default::default() };
        let call = Call { args, files, limits: Some(limits), ..Call::default() };
        let trouble = match self
            .staff
            .built(self.toolchains, explainer)
            .and_then(|program| program.run(&call))
        {
            Ok(outcome) if outcome.succeeded() => {
                return Ok(text::excerpt(outcome.stdout.trim_ascii(), 1000));
            }
            Ok(_) => "it crashed or ran out of time".to_owned(),
            Err(Fault::Interrupted) => return Err(Fault::Interrupted),
            Err(fault) => fault.to_string(),
        };
        self.warn(format!(
            "the explainer {} gave no explanation: {trouble}",
            explainer.path.display()
        ));
        Ok(String::new())
    }
}

/// The end of standard error, where the cause of a crash is.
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
