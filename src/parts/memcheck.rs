//! The check that a program in C or C++ neither leaks memory nor misuses it.

use std::sync::Arc;

use serde::Deserialize;

use super::kind::{PartInput, PartKind};
use super::memory_error;
use crate::basics::{Fault, MIB, Millis, Size, text};
use crate::cases::{RunTarget, function_caller};
use crate::files::File;
use crate::model::{PartResult, Source};
use crate::sandbox::{Ending, Outcome};
use crate::settings::{Case, Group, Language, Languages, Limits, Rules};
use crate::toolchain::{
    Build, Call, MEMORY_LOGS, MemoryTool, Program, Sources, Toolchains, first_error, overrun,
};
use crate::{compare, syntax};

/// With a name that starts so, underscores aside, a source could switch the tools off.
const SWITCHES: &[&str] = &[
    "asan_",
    "lsan_",
    "no_sanitize",
    "disable_sanitizer",
    "SANITIZE_",
    "RUNNING_ON_VALGRIND",
    "VALGRIND_",
];

/// The ways to end a program while its variables are still in use.
const EXITS: &[&str] = &["exit", "err", "errx", "error"];

/// Shows that leaks are found on this machine.
const LEAKS: &str = "#include <stdlib.h>\nint main(void) { return !malloc(7); }\n";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Memcheck {
    /// The groups whose cases are run. The default is all.
    #[serde(default)]
    pub groups: Vec<String>,
    #[serde(default)]
    pub tool: MemoryTool,
}

impl PartKind for Memcheck {
    fn groups(&self) -> &[String] {
        &self.groups
    }

    fn lacks(&self, toolchains: &Toolchains, languages: &Languages) -> Option<String> {
        self.try_on_a_leak(toolchains, languages).err().map(|fault| fault.to_string())
    }

    fn obstacle(&self, input: &PartInput) -> Result<Option<PartResult>, Fault> {
        if !matches!(input.language().rules, Some(Rules::C | Rules::Cpp)) {
            let why = format!("it does not apply to {}", input.language().name());
            return Ok(Some(PartResult::CannotRun { why }));
        }
        for group in self.chosen(input.groups) {
            let caller = function_caller(input.program, group);
            if caller.as_ref().unwrap_or(input.target.program).build()?.failed() {
                return Ok(Some(PartResult::DidNotBuild));
            }
        }
        Ok(None)
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        if self.chosen(input.groups).iter().all(|group| group.cases.is_empty()) {
            let why = "`memcheck` has no cases to run: it runs neither suites nor commands";
            return Err(Fault::Toolchain(why.to_owned()));
        }
        let language = input.language();
        let mut words =
            input.sources().iter().flat_map(|source| syntax::words(language, &source.text));
        if let Some(word) = words.find(|word| is_a_switch(word)) {
            let word = text::shorten(word, 60);
            return Ok(PartResult::fail(format!(
                "the source has `{word}`, which could switch this check off"
            )));
        }
        let sources = Sources { memory_tool: Some(self.tool), ..input.program.sources.clone() };
        let checked = input.judge.services.toolchains.program(&sources)?;
        let as_program = input.target.program.entry().map(|entry| checked.behind_driver(entry));
        let mut count = 0;
        for group in self.chosen(input.groups) {
            let caller = function_caller(&checked, group);
            let driven = caller.as_ref().or(as_program.as_ref());
            let target = driven.map_or(RunTarget::plain(&checked), RunTarget::driven);
            if let Some(why) = self.obstacle_in(target.program)? {
                return Ok(PartResult::CannotRun { why });
            }
            let cases: Vec<&Case> =
                group.cases.iter().filter(|case| case.waiver.is_none()).collect();
            if let Some(finding) = self.first_finding(input, target, group, &cases)? {
                return Ok(PartResult::fail(finding));
            }
            count += cases.len();
        }
        Ok(PartResult::pass(format!("no leak or memory error in {}", text::count(count, "case"))))
    }
}

impl Memcheck {
    /// The visible ones come first, so that a student can reproduce what is reported.
    pub(super) fn chosen<'g>(&self, all: &'g [Group]) -> Vec<&'g Group> {
        let is_chosen =
            |group: &&Group| self.groups.is_empty() || self.groups.contains(&group.part.name);
        let mut chosen: Vec<&Group> =
            all.iter().filter(|group| group.has_fixtures()).filter(is_chosen).collect();
        chosen.sort_by_key(|group| !group.visible);
        chosen
    }

    fn obstacle_in(&self, program: &Program) -> Result<Option<String>, Fault> {
        if let Build::Failed(complaint) = program.build()? {
            let error = first_error(complaint);
            return Ok(Some(format!("it does not build for this check: {error}")));
        }
        // Only code that was compiled for the sanitizer checks its version; linking with it is not enough.
        let is_checked = self.tool == MemoryTool::Valgrind
            || program.is_built_with(b"__asan_version_mismatch_check")?;
        let why = "its build names the compiler by a path, which leaves the sanitizer out";
        Ok((!is_checked).then(|| why.to_owned()))
    }

    fn first_finding(
        &self,
        input: &PartInput,
        target: RunTarget,
        group: &Group,
        cases: &[&Case],
    ) -> Result<Option<String>, Fault> {
        let (judge, may_exit) = (input.judge, may_exit(target.program));
        judge.services.job_pool.first(cases.len(), |at| {
            let call = self.watching(target.call(judge.settings, group, cases[at]), may_exit);
            let outcome = target.program.run(&call)?;
            let (mut what, log) =
                (finding(target.program, &call, &outcome, judge.sources)?, log_of(&outcome));
            let lacks_a_line =
                !log.is_empty() && compare::own_line(judge.sources, &log, false).is_none();
            if self.tool == MemoryTool::Sanitizers && lacks_a_line {
                let again = target.program.run(&with_whole_traces(call))?;
                let error = memory_error::describe(&log_of(&again), judge.sources);
                what = error.map(|error| format!("there is {error}")).or(what);
            }
            Ok(what.map(|what| format!("on {}, {what}", cases[at].name)))
        })
    }

    /// The call with the tool's settings, and with room for what the tool costs.
    fn watching(&self, mut call: Call, may_exit: bool) -> Call {
        let limits = call.limits.unwrap_or_default();
        let slower = if self.tool == MemoryTool::Valgrind { 40 } else { 10 };
        call.limits = Some(Limits {
            time: Millis(limits.time.0 * slower + 2000),
            memory: Size(limits.memory.0 * 3 + 256 * MIB),
            ..limits
        });
        // Once `main` has returned, a pointer on the stack is a leftover that would hide a leak.
        let roots = u8::from(may_exit);
        let options = format!(
            "log_path={{case}}/{MEMORY_LOGS}/log:detect_leaks=1:allocator_may_return_null=1:\
             detect_stack_use_after_return=1:quarantine_size_mb=64"
        );
        call.env.push(("ASAN_OPTIONS".to_owned(), options));
        call.env
            .push(("LSAN_OPTIONS".to_owned(), format!("use_stacks={roots}:use_registers={roots}")));
        call.folders.push(MEMORY_LOGS.to_owned());
        call.collect.push(MEMORY_LOGS.to_owned());
        call.spill = true;
        call
    }

    fn try_on_a_leak(&self, toolchains: &Toolchains, languages: &Languages) -> Result<(), Fault> {
        let stock = Languages::built_in();
        let own = languages.get("c").filter(|c| c.built_in.is_none());
        let c = own.or(stock.get("c")).expect("C is built in");
        let language = Arc::new(Language { id: "c for memcheck".to_owned(), ..(**c).clone() });
        let sources = Sources::new(language, vec![File::new("leak.c", LEAKS.as_bytes())]);
        let program = toolchains.program(&Sources { memory_tool: Some(self.tool), ..sources })?;
        let fails =
            |why: String| Fault::Toolchain(format!("the memory tool does not work here: {why}"));
        if let Build::Failed(complaint) = program.build()? {
            return Err(fails(first_error(complaint)));
        }
        let outcome =
            program.run(&Call { sound_exits: &[-1], ..self.watching(Call::default(), false) })?;
        let log = log_of(&outcome);
        let is_found = log.contains("leak of 7 byte") || log.contains("7 bytes in 1 blocks");
        if is_found && memory_error::describe(&log, &[]).is_some() {
            return Ok(());
        }
        let said = first_error(&(log + &outcome.stderr));
        Err(fails(format!("it finds no leak in a program that has one ({said})")))
    }
}

fn is_a_switch(word: &str) -> bool {
    SWITCHES.iter().any(|start| word.trim_start_matches('_').starts_with(start))
}

/// The quick way of tracing an allocation stops within the C library, as in `getline`.
fn with_whole_traces(mut call: Call) -> Call {
    for (_, options) in call.env.iter_mut().filter(|(name, _)| name == "ASAN_OPTIONS") {
        options.push_str(":fast_unwind_on_malloc=0");
    }
    call
}

fn may_exit(program: &Program) -> bool {
    let sources = &program.sources;
    let is_code = |file: &&File| sources.language.reads(file.extension());
    sources.files.iter().chain(sources.provided()).filter(is_code).any(|file| {
        let source = file.text();
        EXITS.iter().any(|name| syntax::calls(&sources.language, &source, name))
    })
}

fn log_of(outcome: &Outcome) -> String {
    let logs = outcome.files.iter().filter(|file| file.path.starts_with(MEMORY_LOGS));
    logs.map(|file| String::from_utf8_lossy(&file.bytes)).collect::<Vec<_>>().join("== \n")
}

/// What is wrong with one run. Its output plays no part.
fn finding(
    program: &Program,
    call: &Call,
    outcome: &Outcome,
    sources: &[Source],
) -> Result<Option<String>, Fault> {
    let log = log_of(outcome);
    if let Some(error) = memory_error::describe(&log, sources) {
        return Ok(Some(format!("there is {error}")));
    }
    if log.contains("LeakSanitizer has encountered a fatal error")
        || log.contains("Can't open /proc/")
    {
        let why = "the leak checker cannot watch a program that `run` does not start itself, except at isolation `full`";
        return Err(Fault::Toolchain(why.to_owned()));
    }
    Ok(match outcome.ending {
        Ending::Exit(_) => None,
        Ending::Signal(_) => {
            Some("the program crashes, so its use of memory cannot be checked".to_owned())
        }
        Ending::Over(limit) => {
            Some(format!("the program {}", overrun(limit, &program.limits_of(call))))
        }
    })
}
