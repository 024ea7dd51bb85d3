//! What a case is run on: a program by itself, or one behind a driver.

use std::sync::Arc;

use crate::compare;
use crate::fault::Fault;
use crate::model::{Cause, Failure, Source, Verdict};
use crate::sandbox::{self, Ending, Limit, Outcome};
use crate::settings::{Case, Group, Limits, RunSettings};
use crate::toolchain::{Call, DriverEntry, Program, RESULT_FILE, overrun};

const OUTPUT_FILE: &str = "output";

#[derive(Clone, Copy)]
pub struct RunTarget<'p, 'a> {
    pub program: &'p Program<'a>,
    pub has_driver: bool,
    /// Its cases are forked from a started interpreter.
    pub is_warm: bool,
    /// Above 0, the run repeats an earlier one and is not recalled from that one's cache entry.
    pub repeat: u8,
}

/// The call that gives a program its input in every way that the problem promises.
pub fn as_program(settings: &RunSettings, input: &Arc<[u8]>) -> Call {
    let mut call = Call { stdin: input.clone(), ..Call::default() };
    call.files.extend(settings.input_file.iter().map(|name| (name.clone(), input.clone())));
    if let Some(variable) = &settings.output_env {
        call.env.push((variable.clone(), format!("{{case}}/{OUTPUT_FILE}")));
        call.collect.push(OUTPUT_FILE.to_owned());
    }
    call
}

/// The submission behind the driver of a group that calls a function, if its language has one.
pub fn function_caller<'a>(plain: &Program<'a>, group: &Group) -> Option<Program<'a>> {
    let drivers = group.function_call.as_ref()?;
    let function = drivers.function.as_deref().unwrap_or_default();
    let entry = match drivers.sources.get(&plain.language().id) {
        Some(driver) => DriverEntry { driver, function },
        None => {
            DriverEntry::json(plain.language(), function).filter(|_| group.calls_with_json())?
        }
    };
    Some(plain.behind_driver(entry))
}

impl<'p, 'a> RunTarget<'p, 'a> {
    pub fn plain(program: &'p Program<'a>) -> Self {
        RunTarget { program, has_driver: false, is_warm: false, repeat: 0 }
    }

    pub fn driven(program: &'p Program<'a>) -> Self {
        RunTarget { program, has_driver: true, is_warm: false, repeat: 0 }
    }

    /// Runs on a case's input, and returns the outcome with the program's answer as `stdout`.
    pub fn run(
        &self,
        settings: &RunSettings,
        group: &Group,
        case: &Case,
    ) -> Result<Outcome, Fault> {
        let mut call = as_program(settings, &case.input);
        if self.has_driver {
            call.collect.insert(0, RESULT_FILE.to_owned());
            // Debug prints may run past the limit, so long as the function returns its answer.
            call.spill = true;
        }
        call.files.extend(case.files.0.iter().cloned());
        call.args = case.args.clone();
        call.limits = Some(group.limits);
        call.repeat = self.repeat;
        // A server is started with one command line.
        call.warm = self.is_warm && case.args.is_empty();
        let mut outcome = self.program.run(&call)?;

        // A template may open the file for a program that then prints instead.
        let mut written = call.collect.iter().filter_map(|name| outcome.file(name));
        match written.find(|bytes| !bytes.is_empty()).map(<[u8]>::to_vec) {
            Some(answer) => outcome.stdout = answer,
            None if self.has_driver && group.calls_with_json() => outcome.stdout.clear(),
            None if outcome.spilled => outcome.ending = Ending::Over(Limit::Output),
            None => {}
        }
        Ok(outcome)
    }

    /// The verdict on a run that did not end well.
    pub fn failure_verdict(
        &self,
        limits: Limits,
        outcome: &Outcome,
        sources: &[Source],
    ) -> Option<(Verdict, Failure)> {
        let ending = match outcome.ending {
            Ending::Exit(0) => return None,
            Ending::Exit(code) => format!("exit code {code}, where 0 means success"),
            Ending::Signal(signal) => sandbox::signal_name(signal),
            Ending::Over(limit) => {
                let (verdict, cause) = over_limit(limit);
                let what = overrun(limit, &self.program.limits(Some(limits)));
                return Some((verdict, Failure::new(cause, format!("the program {what}"))));
            }
        };
        let language = self.program.language();
        let crash = compare::describe_crash(language, sources, &outcome.stderr, &ending);
        Some((Verdict::RuntimeError, crash))
    }
}

fn over_limit(limit: Limit) -> (Verdict, Cause) {
    match limit {
        Limit::Cpu => (Verdict::TimeLimit, Cause::TooSlow),
        Limit::Wall => (Verdict::TimeLimit, Cause::Waits),
        Limit::Memory => (Verdict::MemoryLimit, Cause::TooMuchMemory),
        Limit::Output => (Verdict::OutputLimit, Cause::TooMuchOutput),
        Limit::Disk => (Verdict::OutputLimit, Cause::TooMuchWritten),
        Limit::Processes => (Verdict::RuntimeError, Cause::TooManyProcesses),
    }
}
