//! Turns one program's commands into jobs for the sandbox, and runs them. Nothing here is cached.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::call::Call;
use super::context::BuildContext;
use super::layout::{DriverEntry, Layout};
use super::limits;
use crate::fault::Fault;
use crate::sandbox::{self, Ending, Job, Limits, Outcome};
use crate::settings::{Language, items};
use crate::sources::Sources;
use crate::units::{KIB, MIB};
use crate::{syntax, text};

/// US English, or where that is not installed, the nearest that every machine has.
pub static LOCALE: LazyLock<&str> =
    LazyLock::new(|| if sandbox::has_locale(c"en_US.UTF-8") { "en_US.UTF-8" } else { "C.UTF-8" });

/// What every build and run gets, unless its language says otherwise.
const USUAL_ENV: [(&str, &str); 7] = [
    ("HOME", "{tmp}"),
    ("TMPDIR", "{tmp}"),
    ("TEMP", "{tmp}"),
    ("TZ", "UTC0"),
    ("USER", "nobody"),
    ("USERNAME", "nobody"),
    ("LOGNAME", "nobody"),
];

pub struct Runner<'a> {
    pub context: Arc<BuildContext<'a>>,
    pub layout: Layout,
    language: Arc<Language>,
    /// Its own folder within the context's build folder.
    slot: usize,
}

impl<'a> Runner<'a> {
    pub fn new(
        context: Arc<BuildContext<'a>>,
        sources: &Sources,
        entry: Option<DriverEntry>,
    ) -> Runner<'a> {
        Runner {
            slot: context.next_slot(),
            context,
            layout: Layout::new(sources, entry),
            language: sources.language.clone(),
        }
    }

    pub fn has_build(&self) -> bool {
        !self.context.toolchain.build.is_empty()
    }

    /// The outcome's files are the build's products.
    pub fn compile(&self) -> Result<Outcome, Fault> {
        let job = self.build_job(&self.context.toolchain.build);
        if let Some(folder) = self.precompiled_header() {
            let mut quick = job.clone();
            quick
                .env
                .push(("CPLUS_INCLUDE_PATH".to_owned(), folder.to_string_lossy().into_owned()));
            // A failure is repeated plainly, so that its message does not depend on who came first.
            if let Some(outcome) = self.context.attempt(&quick) {
                return Ok(outcome);
            }
        }
        let outcome = self.context.build(&job)?;
        let mut plainer = job.clone();
        plainer.argv.retain(|argument| !items(&self.language.optional_flags).contains(argument));
        if !matches!(outcome.ending, Ending::Exit(1..)) || plainer.argv == job.argv {
            return Ok(outcome);
        }
        let second = self.context.build(&plainer)?;
        Ok(if second.succeeded() { second } else { outcome })
    }

    /// Puts a build's products where runs find them.
    pub fn install(&self, products: &[(String, Vec<u8>)]) -> Result<(), Fault> {
        for (name, bytes) in products {
            let name = format!("{}/{name}", self.slot);
            sandbox::put_in_build_folder(self.context.build_folder()?, &name, bytes)?;
        }
        Ok(())
    }

    pub fn execute(&self, call: &Call) -> Result<Outcome, Fault> {
        let job = self.run_job(call);
        if call.warm { self.context.run_warm(&job) } else { self.context.run(&job) }
    }

    pub fn run_job(&self, call: &Call) -> Job {
        let out = format!("{{build_folder}}/{}/out", self.slot);
        let limits = limits::of_call(&self.language, call);
        let mut job = self.job(&self.context.toolchain.run, &out, limits);
        job.argv.extend_from_slice(&call.args);
        job.env.extend_from_slice(&call.env);
        job.files = self.layout.run_files.clone();
        for (name, bytes) in &call.files {
            job.files.push((format!("{}/{name}", job.cwd), bytes.clone()));
        }
        job.files.extend_from_slice(&call.outside);
        Job {
            stdin: call.stdin.clone(),
            spill: call.spill,
            folders: call.folders.clone(),
            collect: call.collect.clone(),
            ..job
        }
    }

    fn build_job(&self, command: &[String]) -> Job {
        Job {
            files: self.layout.files.clone(),
            folders: vec!["out".to_owned()],
            collect: vec!["out".to_owned()],
            ..self.job(command, "{case}/out", limits::of_build(&self.language))
        }
    }

    fn job(&self, command: &[String], out: &str, limits: Limits) -> Job {
        let heap = limits.memory.saturating_sub(self.language.extra_memory.unwrap_or_default().0);
        let memory_mib = (heap / MIB).max(16).to_string();
        // A runtime has to notice an overflow before the real stack ends.
        let stack_kib = (limits.stack().min(heap) / KIB * 7 / 8).max(900).to_string();
        let placeholders = Placeholders { layout: &self.layout, out, memory_mib, stack_kib };
        let mut env = BTreeMap::from(USUAL_ENV);
        env.insert("LANG", *LOCALE);
        for (name, value) in self.context.toolchain.env.iter().chain(&self.layout.env) {
            env.insert(name, value);
        }
        let env = env.into_iter().map(|(name, value)| (name.to_owned(), placeholders.fill(value)));
        Job {
            argv: command.iter().flat_map(|argument| placeholders.expand(argument)).collect(),
            env: env.collect(),
            cwd: self.layout.cwd.clone(),
            ..Job::new(limits)
        }
    }

    /// The folder with the language's precompiled header, if this program can use it.
    fn precompiled_header(&self) -> Option<&Path> {
        let header = self.language.precompile.as_ref()?;
        let precompiled = self.context.toolchain.header.as_ref()?;
        // Under a tight limit, the builds that came before the header was made would fail alone.
        let is_limited = self.language.build_time.is_some() || self.language.build_memory.is_some();
        if is_limited
            || !self
                .layout
                .files
                .iter()
                .any(|(_, bytes)| syntax::imports(&self.language, &text::read(bytes), header))
        {
            return None;
        }
        precompiled.request(header, || self.compile_header(header))
    }

    /// With the build's own flags, since GCC only takes a header that was compiled alike.
    fn compile_header(&self, header: &str) -> Option<Vec<u8>> {
        let build = self.context.toolchain.build.iter();
        let command: Vec<_> =
            build.map(|argument| argument.replace("{sources}", "all.hh")).collect();
        let source = format!("#include <{header}>\n");
        let files = vec![(format!("{}/all.hh", self.layout.cwd), source.as_bytes().into())];
        let outcome = self.context.attempt(&Job { files, ..self.build_job(&command) })?;
        let (_, compiled) = outcome.files.into_iter().next()?;
        Some(compiled)
    }
}

/// What the `{names}` in a language's commands and variables stand for.
struct Placeholders<'a> {
    layout: &'a Layout,
    out: &'a str,
    memory_mib: String,
    stack_kib: String,
}

impl Placeholders<'_> {
    fn fill(&self, text: &str) -> String {
        text.replace("{out}", self.out)
            .replace("{tmp}", "{case}/tmp")
            .replace("{memory_mib}", &self.memory_mib)
            .replace("{stack_kib}", &self.stack_kib)
            .replace("{class}", &self.layout.class)
            .replace("{main}", &self.layout.main)
    }

    /// An argument that names a list is repeated for each item.
    fn expand(&self, argument: &str) -> Vec<String> {
        let filled = self.fill(argument);
        let lists = [("{sources}", &self.layout.sources), ("{folders}", &self.layout.folders)];
        match lists.into_iter().find(|(mark, _)| argument.contains(mark)) {
            Some((mark, paths)) => paths.iter().map(|path| filled.replace(mark, path)).collect(),
            None => vec![filled],
        }
    }
}
