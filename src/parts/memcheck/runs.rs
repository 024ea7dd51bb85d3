//! Runs each kind of group again under a memory tool.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::exits;
use super::watch::{Seen, Watch, log_of};
use crate::basics::Fault;
use crate::cases::{RunTarget, exit_code, function_caller};
use crate::compare;
use crate::parts::groups::call_of_command;
use crate::parts::kind::PartInput;
use crate::parts::memory_error;
use crate::sandbox::Outcome;
use crate::settings::{Case, Group, GroupKind, Suite};
use crate::suites::{self, SuiteRun};
use crate::toolchain::{Build, Call, MemoryTool, Program, Sources, first_error};

/// Why the check does not pass.
pub enum Stop {
    Flaw(String),
    CannotRun(String),
}

pub struct Runs<'r, 'i, 'a> {
    pub input: &'r PartInput<'i, 'a>,
    pub tool: MemoryTool,
    pub counts_globals: bool,
    /// How many cases were searched for leaks, and how many ended in a way that skips the search.
    pub searched: AtomicUsize,
    pub unsearched: AtomicUsize,
}

impl<'a> Runs<'_, '_, 'a> {
    pub fn of_group(&self, group: &Group) -> Result<Option<Stop>, Fault> {
        match &group.kind {
            GroupKind::Cases | GroupKind::Function(_) => match self.of_cases(group)? {
                None => self.of_commands(group),
                stop => Ok(stop),
            },
            GroupKind::Suite(suite) if suite.framework.is_some() => {
                self.of_suite(group, suite, self.tool)
            }
            // Valgrind would follow a command into the compiler.
            GroupKind::Suite(suite) => self.of_suite(group, suite, MemoryTool::Sanitizers),
            GroupKind::Command(_) | GroupKind::OwnCommands => self.of_commands(group),
            GroupKind::StudentTests(_) => Ok(None),
        }
    }

    fn program(&self, sources: &Sources, tool: MemoryTool) -> Result<Program<'a>, Fault> {
        let sources = Sources { memory_tool: Some(tool), ..sources.clone() };
        self.input.judge.services.toolchains.program(&sources)
    }

    /// The work as `group` runs it, behind its driver if it has one.
    fn entered(&self, sources: &Sources, group: &Group) -> Result<Program<'a>, Fault> {
        let plain = self.program(sources, self.tool)?;
        let as_program =
            || self.input.target.program.entry().map(|entry| plain.behind_driver(entry));
        let driven = function_caller(&plain, group).or_else(as_program);
        Ok(driven.unwrap_or(plain))
    }

    fn of_cases(&self, group: &Group) -> Result<Option<Stop>, Fault> {
        let sources = &self.input.program.sources;
        let original = self.entered(sources, group)?;
        if let Some(why) = obstacle_in(&original, self.tool)? {
            return Ok(Some(Stop::CannotRun(why)));
        }
        let (may_exit, may_split) = (exits::may_exit(sources), exits::may_split(sources));
        let returning =
            (may_exit && !may_split).then(|| self.entered(&exits::as_returns(sources), group));
        let mut returning = returning.transpose()?;
        if let Some(program) = &returning
            && program.build()?.failed()
        {
            returning = None;
        }
        let cases = Vec::from_iter(
            group.cases.iter().filter(|case| case.waiver.is_none() && case.own_command().is_none()),
        );
        let flaw = self.input.judge.services.job_pool.first(cases.len(), |at| {
            let case = cases[at];
            let settled = returning.as_ref().map(|it| self.as_if_returning(it, group, case));
            let (seen, outcome) = match settled.transpose()?.flatten() {
                Some(settled) => settled,
                None => self.of_case(&original, group, case, may_exit)?,
            };
            // A dialogue may leave the program waiting, which is none of its doing.
            let has_ended = exit_code(case, &outcome).is_some();
            let flaw =
                if has_ended || matches!(seen, Seen::Flaw(_)) { self.count(seen, 1) } else { None };
            Ok(flaw.map(|what| format!("on {}, {what}", case.name)))
        })?;
        Ok(flaw.map(Stop::Flaw))
    }

    /// None if that run does not settle it. An exit with an error may leave memory in use.
    fn as_if_returning(
        &self,
        program: &Program,
        group: &Group,
        case: &Case,
    ) -> Result<Option<(Seen, Outcome)>, Fault> {
        let (seen, outcome) = self.of_case(program, group, case, false)?;
        let is_settled = !matches!(seen, Seen::Flaw(_)) || self.ends_well(program, group, case)?;
        Ok(is_settled.then_some((seen, outcome)))
    }

    /// A leak checker changes the exit code, so this is a run in which it keeps quiet.
    fn ends_well(&self, program: &Program, group: &Group, case: &Case) -> Result<bool, Fault> {
        let mut call = self.watch(self.tool, true).on(self.call(program, group, case));
        call.env.retain(|(name, _)| name != "LSAN_OPTIONS");
        call.env.push(("LSAN_OPTIONS".to_owned(), "detect_leaks=0".to_owned()));
        Ok(program.run(&call)?.succeeded())
    }

    fn call(&self, program: &Program, group: &Group, case: &Case) -> Call {
        let target = if program.entry().is_some() {
            RunTarget::driven(program)
        } else {
            RunTarget::plain(program)
        };
        target.call(self.input.judge.settings, group, case)
    }

    fn of_case(
        &self,
        program: &Program,
        group: &Group,
        case: &Case,
        spares_the_stack: bool,
    ) -> Result<(Seen, Outcome), Fault> {
        self.watched(self.watch(self.tool, spares_the_stack), program, |watch| {
            let call = watch.on(self.call(program, group, case));
            Ok((program.run(&call)?, call))
        })
    }

    fn of_commands(&self, group: &Group) -> Result<Option<Stop>, Fault> {
        for case in &group.cases {
            let is_due =
                group.command().is_some() || case.own_command().is_some() && case.waiver.is_none();
            if is_due && let Some(stop) = self.of_command(group, case)? {
                return Ok(Some(stop));
            }
        }
        Ok(None)
    }

    fn of_command(&self, group: &Group, case: &Case) -> Result<Option<Stop>, Fault> {
        let sources = &self.input.program.sources;
        let program = self.program(sources, MemoryTool::Sanitizers)?;
        if let Build::Failed(complaint) = program.build_tree()? {
            return Ok(Some(Stop::CannotRun(does_not_build(complaint))));
        }
        let watch = self.watch(MemoryTool::Sanitizers, exits::may_exit(sources));
        let (seen, outcome) = self.watched(watch, &program, |watch| {
            let call = watch.on(call_of_command(&program, group, case, self.input));
            Ok((program.run(&call)?, call))
        })?;
        // It may be a command that runs no program, such as a linter.
        let has_ended_well = outcome.succeeded() || group.expect_of(case).exit;
        if matches!(seen, Seen::Unsearched) && has_ended_well {
            return Ok(None);
        }
        Ok(self.of_tests(group, seen, &outcome, 1))
    }

    fn of_suite(
        &self,
        group: &Group,
        suite: &Suite,
        tool: MemoryTool,
    ) -> Result<Option<Stop>, Fault> {
        let program = &self.program(&self.input.program.sources, tool)?;
        let run = SuiteRun { judge: self.input.judge, program, group, suite };
        let runs_under = |watch: Watch| suites::run_whole(run, |call| watch.on(call));
        // A framework ends the process while its own objects are on the stack.
        let watch = self.watch(tool, true);
        let Some(runs) = runs_under(watch)? else {
            let what = format!("the tests of {} do not build against this work", group.part.name);
            return Ok(Some(Stop::Flaw(what)));
        };
        let mut tests = group.cases.iter().filter(|case| case.waiver.is_none()).count();
        for (at, first) in runs.iter().enumerate() {
            let (seen, outcome) = self.watched(watch, program, |watch| {
                if !watch.has_whole_traces {
                    return Ok((first.outcome.clone(), first.call.clone()));
                }
                let again = runs_under(watch)?.and_then(|runs| runs.into_iter().nth(at));
                again
                    .map(|it| (it.outcome, it.call))
                    .ok_or(Fault::Toolchain("the tests built before, but do not now".to_owned()))
            })?;
            let seen = match seen {
                Seen::Clean if !first.is_whole => {
                    Seen::Flaw("the tests do not come to their end".to_owned())
                }
                seen => seen,
            };
            if let Some(stop) = self.of_tests(group, seen, &outcome, std::mem::take(&mut tests)) {
                return Ok(Some(stop));
            }
        }
        Ok(None)
    }

    /// A test's name may be hidden, so only its group is named.
    fn of_tests(&self, group: &Group, seen: Seen, outcome: &Outcome, tests: usize) -> Option<Stop> {
        let seen = match seen {
            Seen::Unsearched if !outcome.succeeded() => {
                Seen::Flaw("the tests fail before memory can be checked".to_owned())
            }
            Seen::Unsearched if group.command().is_some() => return None,
            seen => seen,
        };
        self.count(seen, tests).map(|what| Stop::Flaw(format!("in {}, {what}", group.part.name)))
    }

    fn watch(&self, tool: MemoryTool, spares_the_stack: bool) -> Watch {
        Watch { tool, spares_the_stack, ..Watch::default() }
    }

    /// Runs once more where that finds the student's line, or the blocks that globals reach.
    fn watched(
        &self,
        watch: Watch,
        program: &Program,
        run: impl Fn(Watch) -> Result<(Outcome, Call), Fault>,
    ) -> Result<(Seen, Outcome), Fault> {
        let sources = self.input.sources();
        let see = |watch: Watch| {
            let (outcome, call) = run(watch)?;
            Ok::<_, Fault>((watch.read(program, &call, &outcome, sources)?, outcome))
        };
        let (seen, outcome) = see(watch)?;
        let log = log_of(&outcome);
        let lacks_a_line = memory_error::describe(&log, sources).is_some()
            && compare::own_line(sources, &log, false).is_none();
        let counts_globals = self.counts_globals && matches!(seen, Seen::Clean);
        let may_find_the_line = lacks_a_line && watch.tool == MemoryTool::Sanitizers;
        if !counts_globals && !may_find_the_line {
            return Ok((seen, outcome));
        }
        Ok(match see(Watch { has_whole_traces: true, counts_globals, ..watch })? {
            (Seen::Flaw(what), _) => (Seen::Flaw(what), outcome),
            _ => (seen, outcome),
        })
    }

    /// Returns the flaw, if that is what was seen.
    fn count(&self, seen: Seen, cases: usize) -> Option<String> {
        match seen {
            Seen::Clean => self.searched.fetch_add(cases, Ordering::Relaxed),
            Seen::Unsearched => self.unsearched.fetch_add(1, Ordering::Relaxed),
            Seen::Flaw(what) => return Some(what),
        };
        None
    }
}

fn obstacle_in(program: &Program, tool: MemoryTool) -> Result<Option<String>, Fault> {
    if let Build::Failed(complaint) = program.build()? {
        return Ok(Some(does_not_build(complaint)));
    }
    // Only code that was compiled for the sanitizer checks its version; linking with it is not enough.
    let is_checked =
        tool == MemoryTool::Valgrind || program.is_built_with(b"__asan_version_mismatch_check")?;
    let why = "its build names the compiler by a path, which leaves the sanitizer out";
    Ok((!is_checked).then(|| why.to_owned()))
}

fn does_not_build(complaint: &str) -> String {
    format!("it does not build for this check: {}", first_error(complaint))
}
