//! The check that a program in C or C++ neither leaks memory nor misuses it.

mod exits;
mod runs;
mod watch;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use serde::Deserialize;

use self::runs::{Runs, Stop};
use self::watch::{Watch, log_of};
use super::kind::{PartInput, PartKind};
use super::memory_error;
use crate::basics::{Fault, text};
use crate::cases::function_caller;
use crate::files::File;
use crate::model::{Concern, PartResult, Risk};
use crate::settings::{Group, Language, Languages, Rules};
use crate::syntax;
use crate::toolchain::{Build, Call, MemoryTool, Sources, Toolchains, first_error};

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
    /// A block that a global variable still points to at the end is a leak too.
    #[serde(default)]
    pub reachable: bool,
}

impl PartKind for Memcheck {
    fn groups(&self) -> &[String] {
        &self.groups
    }

    fn has_only_hidden_cases(&self, groups: &[Group]) -> bool {
        !self.chosen(groups).iter().any(|group| group.visible)
    }

    fn has_a_hidden_case(&self, groups: &[Group]) -> bool {
        self.chosen(groups).into_iter().any(Group::hides_a_case)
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
            let program = caller.as_ref().unwrap_or(input.target.program);
            let build =
                if group.has_fixtures() { program.build()? } else { program.build_tree()? };
            if build.failed() {
                return Ok(Some(PartResult::DidNotBuild));
            }
        }
        Ok(None)
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        let language = input.language();
        let mut words =
            input.sources().iter().flat_map(|source| syntax::words(language, &source.text));
        if let Some(word) = words.find(|word| is_a_switch(word)) {
            let word = text::shorten(word, 60);
            return Ok(PartResult::fail(format!(
                "the source has `{word}`, which could switch this check off"
            )));
        }
        let [searched, unsearched] = [0, 0].map(AtomicUsize::new);
        let runs =
            Runs { input, tool: self.tool, counts_globals: self.reachable, searched, unsearched };
        for group in self.chosen(input.groups) {
            match runs.of_group(group)? {
                Some(Stop::Flaw(what)) => return Ok(PartResult::fail(what)),
                Some(Stop::CannotRun(why)) => return Ok(PartResult::CannotRun { why }),
                None => {}
            }
        }
        let (searched, unsearched) = (runs.searched.into_inner(), runs.unsearched.into_inner());
        if unsearched > 0 {
            let doubt = format!(
                "{} passed, but the program ends in a way that skips the search for leaks",
                input.part_name
            );
            input.hold(Concern::CloseCall, Risk::TooHigh, doubt);
        } else if searched == 0 {
            let why = "`memcheck` has no case that runs a program of this work to its end";
            return Err(Fault::Toolchain(why.to_owned()));
        }
        Ok(PartResult::pass(format!(
            "no leak or memory error in {}",
            text::count(searched, "case")
        )))
    }
}

impl Memcheck {
    /// The visible ones come first, so that a student can reproduce what is reported. A command may
    /// be anything, so by default it is run only where there is nothing else.
    fn chosen<'g>(&self, all: &'g [Group]) -> Vec<&'g Group> {
        let mut chosen = Vec::from_iter(all.iter().filter(|group| group.student_tests().is_none()));
        let has_only_commands = chosen.iter().all(|group| group.command().is_some());
        if self.groups.is_empty() {
            chosen.retain(|group| group.command().is_none() || has_only_commands);
        } else {
            chosen.retain(|group| self.groups.contains(&group.part.name));
        }
        chosen.sort_by_key(|group| !group.visible);
        chosen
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
        let outcome = program.run(&Call {
            sound_exits: &[-1],
            ..Watch { tool: self.tool, ..Watch::default() }.on(Call::default())
        })?;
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
