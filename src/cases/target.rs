//! What a case is run on: a program by itself, or one behind a driver.

use crate::basics::Fault;
use crate::compare::{self, Conversation};
use crate::files::{File, Input};
use crate::model::{Cause, Failure, Source, Verdict};
use crate::sandbox::{self, Ending, Limit, Outcome, PROGRESS_FILE};
use crate::settings::{Case, Group, GroupKind, Pattern, RunSettings};
use crate::toolchain::{
    Call, DriverEntry, Program, RESULT_FILE, first_error, overrun, setup_failed,
};

/// A source that no compiler or interpreter takes.
pub const NO_PROGRAM: &str = ") This is no program. (\n";

const OUTPUT_FILE: &str = "output";

#[derive(Clone, Copy)]
pub struct RunTarget<'p, 'a> {
    pub program: &'p Program<'a>,
    pub has_driver: bool,
    /// Its cases are forked from a started interpreter.
    pub is_warm: bool,
    /// Above 0, the run repeats an earlier one and is not recalled from that one's cache entry.
    pub repeat: u8,
    /// It is not given its case's [`matching_copies`].
    pub lacks_copies: bool,
    /// The student's files that it is run without.
    pub left_out: &'p [String],
}

/// The expected files of which the staff give a run a copy that would pass.
pub fn matching_copies(program: &Program, group: &Group, case: &Case) -> Vec<String> {
    let given = || program.sources.provided().iter().chain(&case.files);
    let copies =
        group.expect_of(case).files.iter().filter_map(|name| given().rfind(|it| it.path == *name));
    let matching = copies.filter(|copy| compare::is_as_expected(group, case, copy));
    matching.map(|copy| copy.path.clone()).collect()
}

/// The call that gives a program its input in every way that the problem promises.
pub fn as_program(settings: &RunSettings, input: &Input) -> Call {
    let mut call = Call { stdin: input.clone(), ..Call::default() };
    if let Some(name) = &settings.input_file {
        // For a large input this is an empty stand-in, which keeps the submission's files out of its way.
        call.files.push(File::new(name.clone(), input.held().cloned().unwrap_or_default()));
        call.input_file = input.held().is_none().then(|| name.clone());
    }
    if let Some(variable) = &settings.output_env {
        call.env.push((variable.clone(), format!("{{case}}/{OUTPUT_FILE}")));
        call.collect.push(OUTPUT_FILE.to_owned());
    }
    call
}

/// The submission behind the driver of a group that calls a function, if its language has one.
pub fn function_caller<'a>(plain: &Program<'a>, group: &Group) -> Option<Program<'a>> {
    let drivers = group.drivers()?;
    let function = drivers.function.as_deref().unwrap_or_default();
    let entry = match drivers.sources.get(&plain.language().id) {
        Some(driver) => DriverEntry { driver, function },
        None => {
            DriverEntry::json(plain.language(), function).filter(|_| group.calls_with_json())?
        }
    };
    Some(plain.behind_driver(entry))
}

/// How a run went through its case's dialogue, if there is one.
pub fn conversation<'c>(case: &'c Case, outcome: &Outcome) -> Option<Conversation<'c>> {
    let dialogue = case.dialogue.as_ref()?;
    let progress = serde_json::from_slice(outcome.file(PROGRESS_FILE)?).ok()?;
    Some(Conversation::new(dialogue, &progress, &outcome.stdout))
}

/// None if the run did not exit, as when it is left waiting at the end of a dialogue.
pub fn exit_code(case: &Case, outcome: &Outcome) -> Option<i32> {
    let is_left_waiting = conversation(case, outcome).is_some_and(|talk| talk.is_left_waiting);
    if let Ending::Exit(code) = outcome.ending { (!is_left_waiting).then_some(code) } else { None }
}

impl<'p, 'a> RunTarget<'p, 'a> {
    pub fn plain(program: &'p Program<'a>) -> Self {
        RunTarget {
            program,
            has_driver: false,
            is_warm: false,
            repeat: 0,
            lacks_copies: false,
            left_out: &[],
        }
    }

    pub fn driven(program: &'p Program<'a>) -> Self {
        RunTarget { has_driver: true, ..RunTarget::plain(program) }
    }

    pub fn call(&self, settings: &RunSettings, group: &Group, case: &Case) -> Call {
        let mut call = as_program(settings, &case.input);
        if self.has_driver {
            call.collect.insert(0, RESULT_FILE.to_owned());
            // Debug prints may run past the limit, so long as the function returns its answer.
            call.spill = true;
        }
        if self.has_driver && group.compares_results() {
            call.env.push(("JUDGE_LISTS_KEYS".to_owned(), "1".to_owned()));
        }
        call.files.extend(case.files.iter().cloned());
        if self.lacks_copies {
            call.left_out = matching_copies(self.program, group, case);
            call.files.retain(|file| !call.left_out.contains(&file.path));
        }
        call.args = case.args.clone();
        call.is_visible = group.visible;
        call.limits = Some(group.limits_of(case));
        call.repeat = self.repeat;
        call.left_out.extend_from_slice(self.left_out);
        // A server is started with one command line.
        let is_warm = self.is_warm
            && case.args.is_empty()
            && case.dialogue.is_none()
            && case.commands().is_none();
        call.warm = is_warm.then(|| self.program.preloads().clone());
        call.dialogue = case.dialogue.clone();
        call.of_case = case.commands().cloned();
        if let GroupKind::Command(command) = &group.kind {
            call.command = Some(command.clone());
            call.spill = true;
        } else if let Some(command) = case.own_command() {
            call.command = Some(command.to_vec());
            call.spill = !group.expect_of(case).stdout;
        }
        if call.command.is_some() || call.of_case.is_some() {
            // A failure is not cached, since it may turn out to be the toolchain's.
            call.sound_exits = &[0];
        }
        call.collects_stderr = group.expect_of(case).stderr;
        call.written = group.expect_of(case).files.clone();
        call
    }

    /// Runs on a case's input, and returns the outcome with the program's answer as `stdout`.
    pub fn run(
        &self,
        settings: &RunSettings,
        group: &Group,
        case: &Case,
    ) -> Result<Outcome, Fault> {
        let call = self.call(settings, group, case);
        let mut outcome = self.program.run(&call)?;

        if let Some(conversation) = conversation(case, &outcome) {
            // A crash is described on the terminal too.
            outcome.stderr = conversation.last_words().to_owned();
            return Ok(outcome);
        }
        // A template may open the file for a program that then prints instead.
        let mut written = call.collect.iter().filter_map(|name| outcome.file(name));
        match written.find(|bytes| !bytes.is_empty()).map(<[u8]>::to_vec) {
            Some(answer) => outcome.stdout = answer,
            None if self.has_driver && group.calls_with_json() => outcome.stdout.clear(),
            None if outcome.spilled && call.command.is_none() => {
                outcome.ending = Ending::Over(Limit::Output)
            }
            None => {}
        }
        Ok(outcome)
    }

    /// The verdict on a run that did not end well.
    pub fn failure_verdict(
        &self,
        group: &Group,
        case: &Case,
        outcome: &Outcome,
        sources: &[Source],
    ) -> Option<(Verdict, Failure)> {
        if case.commands().is_some_and(|commands| setup_failed(commands, outcome)) {
            let mut message = Cause::SetupFails.to_string();
            if !outcome.stderr.trim().is_empty() {
                message += &format!(": {}", first_error(&outcome.stderr));
            }
            return Some((Verdict::WrongAnswer, Failure::new(Cause::SetupFails, message)));
        }
        let language = self.program.language();
        // Where the code is compared, a wrong one is only a crash if the runtime says so.
        let is_compared = |code| {
            group.expect_of(case).exit
                && (case.other_goldens.exit.is_none_or(|golden| golden.accepts(code))
                    || !Pattern::finds(&language.exception, &outcome.stderr))
        };
        let ending = match outcome.ending {
            Ending::Exit(0) => return None,
            Ending::Exit(code) if is_compared(code) => return None,
            Ending::Exit(code) if group.only_has_to_succeed(case) => {
                let message = format!("the command exits with code {code}");
                return Some((Verdict::WrongAnswer, Failure::new(Cause::CommandFails, message)));
            }
            Ending::Exit(code) => format!("exit code {code}, where 0 means success"),
            Ending::Signal(signal) => sandbox::signal_name(signal),
            Ending::Over(limit) => {
                return Some(over_limit(limit, &self.program.limits(Some(group.limits_of(case)))));
            }
        };
        let crash = compare::describe_crash(language, sources, &outcome.stderr, &ending);
        Some((Verdict::RuntimeError, crash))
    }
}

pub fn over_limit(limit: Limit, limits: &sandbox::Limits) -> (Verdict, Failure) {
    let (verdict, cause) = match limit {
        Limit::Cpu => (Verdict::TimeLimit, Cause::TooSlow),
        Limit::Wall => (Verdict::TimeLimit, Cause::Waits),
        Limit::Memory => (Verdict::MemoryLimit, Cause::TooMuchMemory),
        Limit::Output => (Verdict::OutputLimit, Cause::TooMuchOutput),
        Limit::Disk => (Verdict::OutputLimit, Cause::TooMuchWritten),
        Limit::Processes => (Verdict::RuntimeError, Cause::TooManyProcesses),
    };
    (verdict, Failure::new(cause, format!("the program {}", overrun(limit, limits))))
}
