//! One program: built at most once, then run on any number of inputs.

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use super::layout::{Entry, Layout};
use super::memo::Memo;
use super::site::Site;
use super::{Toolchain, Toolchains};
use crate::cache::KeyMaker;
use crate::fault::Fault;
use crate::sandbox::{Ending, Job, Level, Limit, Limits, Outcome};
use crate::settings::{Budget, Language, Pattern};
use crate::sources::{File, Sources};
use crate::units::{MIB, Millis, Size};

/// Has to change with anything in the sandbox or in this module that could change an outcome.
const CACHE_VERSION: (&str, u32) = (env!("CARGO_PKG_VERSION"), 1);

/// How much is kept of the output of a run that was stopped for printing too much.
const FLOOD_SAMPLE: usize = 4096;

/// One run of a program.
#[derive(Clone, Default)]
pub struct Call {
    pub args: Vec<String>,
    pub stdin: Arc<[u8]>,
    /// Files for the working directory.
    pub files: Vec<(String, Arc<[u8]>)>,
    /// Files for the top of the case folder.
    pub outside: Vec<(String, Arc<[u8]>)>,
    pub env: Vec<(String, String)>,
    /// Folders to make, and files to bring back, at the top of the case folder.
    pub folders: Vec<String>,
    pub collect: Vec<String>,
    pub spill: bool,
    /// Only for a program that [`Program::can_run_warm`].
    pub warm: bool,
    /// Before the language's allowances.
    pub limits: Option<crate::settings::Limits>,
    /// For a call without `limits`.
    pub budget: Budget,
    /// If there are any, only runs that end with these exit codes are cached.
    pub sound_exits: &'static [i32],
}

pub struct Program<'a> {
    pub(super) site: Arc<Site<'a>>,
    pub sources: Sources,
    pub(super) layout: Layout,
    /// Its folder on the site's shelf.
    pub(super) slot: usize,
    /// The compiler's complaint, if it has one.
    pub(super) built: OnceLock<Result<Option<String>, Fault>>,
    pub(super) shelved: OnceLock<Result<(), Fault>>,
    memo: OnceLock<Memo<'a>>,
}

impl<'a> Program<'a> {
    pub(super) fn new(
        toolchains: &'a Toolchains,
        toolchain: Arc<Toolchain>,
        sources: &Sources,
    ) -> Program<'a> {
        Program::on(Arc::new(Site::new(toolchains, toolchain)), sources, None)
    }

    fn on(site: Arc<Site<'a>>, sources: &Sources, entry: Option<Entry>) -> Program<'a> {
        let slot = site.programs.fetch_add(1, Ordering::Relaxed);
        Program {
            layout: Layout::new(sources, entry),
            sources: sources.clone(),
            site,
            slot,
            built: OnceLock::new(),
            shelved: OnceLock::new(),
            memo: OnceLock::new(),
        }
    }

    /// The same sources, entered through a driver.
    pub fn through(&self, entry: Entry) -> Program<'a> {
        let program = Program::on(self.site.clone(), &self.sources, Some(entry));
        if !self.language().build_uses("{out}") {
            // That build would only check the driver's syntax.
            let _ = program.built.set(Ok(None));
        }
        program
    }

    /// The main file without the sources that were only linked in on the chance.
    pub fn without_linked_sources(&self) -> Option<Program<'a>> {
        let extension = |file: &File| crate::sources::stem_and_extension(&file.path).1.to_owned();
        let mut sources = self.sources.clone();
        let main = sources.files[0].clone();
        sources.files.retain(|file| file.path == main.path || extension(file) != extension(&main));
        let is_other = self.language().build_uses("{sources}")
            && sources.files.len() < self.sources.files.len();
        is_other.then(|| Program::on(self.site.clone(), &sources, None))
    }

    pub fn language(&self) -> &Language {
        &self.sources.language
    }

    /// Whether its cases can be forked from a started interpreter.
    pub fn can_run_warm(&self) -> bool {
        self.language().warm == Some(true) && self.site.toolchains.sandbox.level() == Level::Full
    }

    pub(super) fn memo(&self) -> &Memo<'a> {
        self.memo.get_or_init(|| {
            let (Site { toolchains, toolchain, .. }, layout) = (&*self.site, &self.layout);
            let key = || {
                let setting = (
                    CACHE_VERSION,
                    toolchains.sandbox.level(),
                    &layout.cwd,
                    &layout.main,
                    &layout.sources,
                    &layout.env,
                    self.build_limits(),
                );
                KeyMaker::default()
                    .bytes(toolchain.identity().as_bytes())
                    .data(&setting)
                    .files(&layout.files)
                    .finish()
            };
            Memo(toolchains.cache.as_ref().map(|cache| (cache, cache.pack(key()))))
        })
    }

    /// A failure only counts against a student if the toolchain can build and run `hello`.
    pub(super) fn check_toolchain(&self) -> Result<(), Fault> {
        self.site.toolchains.check(&self.sources.language)
    }

    /// Builds it and runs it on no input. `Some` says what went wrong.
    pub(super) fn try_once(&self) -> Result<Option<String>, Fault> {
        if !self.site.toolchain.build.is_empty() {
            let built = self.compile()?;
            match super::build::complaint(&built, &self.build_limits()) {
                None => self.shelve(&built.files)?,
                complaint => return Ok(complaint),
            }
        }
        let outcome = self.execute(&Call::default())?;
        Ok((!outcome.succeeded()).then(|| format!("{} {:?}", outcome.stderr, outcome.ending)))
    }

    /// The limits of a call, with the language's allowances.
    pub fn limits(&self, limits: Option<crate::settings::Limits>) -> Limits {
        let Some(limits) = limits else { return Limits::GENEROUS };
        let cpu_ms = self.language().time_limit(limits.time).0;
        Limits {
            cpu_ms,
            wall_ms: wall_ms_for(cpu_ms),
            memory: limits.memory.0 + self.language().extra_memory.unwrap_or_default().0,
            output: limits.output.0,
            disk: limits.disk.0.max(limits.output.0),
            processes: limits.processes,
        }
    }

    pub fn limits_of(&self, call: &Call) -> Limits {
        if call.limits.is_some() { self.limits(call.limits) } else { within(call.budget) }
    }

    pub(super) fn build_limits(&self) -> Limits {
        let Language { build_time, build_memory, .. } = *self.language();
        within(Budget { time: build_time, memory: build_memory, output: None })
    }

    /// Runs it. The caller has seen that it builds.
    pub fn run(&self, call: &Call) -> Result<Outcome, Fault> {
        self.build()?;
        let key = || {
            let setting = (
                &call.args,
                &call.env,
                &call.folders,
                &call.collect,
                call.spill,
                call.warm,
                self.limits_of(call),
            );
            KeyMaker::default()
                .data(&setting)
                .bytes(&call.stdin)
                .files(&call.files)
                .files(&call.outside)
                .finish()
        };
        let crashed =
            |outcome: &Outcome| matches!(outcome.ending, Ending::Exit(1..) | Ending::Signal(_));
        let mut outcome = self.memo().outcome(key, call.sound_exits, || {
            self.make_ready()?;
            let mut outcome = self.execute(call)?;
            if crashed(&outcome) {
                self.check_toolchain()?;
            }
            if outcome.spilled || matches!(outcome.ending, Ending::Over(_)) {
                outcome.stdout.truncate(FLOOD_SAMPLE);
            }
            if outcome.ending == Ending::Over(Limit::Output) {
                outcome.files.iter_mut().for_each(|(_, bytes)| bytes.truncate(FLOOD_SAMPLE));
            }
            Ok(outcome)
        })?;
        if crashed(&outcome) && Pattern::finds(&self.language().out_of_memory, &outcome.stderr) {
            outcome.ending = Ending::Over(Limit::Memory);
        }
        Ok(outcome)
    }

    fn execute(&self, call: &Call) -> Result<Outcome, Fault> {
        let job = self.run_job(call);
        if call.warm { self.site.run_warm(&job) } else { self.site.run(&job) }
    }

    pub(super) fn run_job(&self, call: &Call) -> Job {
        let out = format!("{{shelf}}/{}/out", self.slot);
        let mut job = self.job(&self.site.toolchain.run, &out, self.limits_of(call));
        job.argv.extend(call.args.iter().cloned());
        job.env.extend(call.env.iter().cloned());
        let given =
            call.files.iter().map(|(name, bytes)| (format!("{}/{name}", job.cwd), bytes.clone()));
        job.files = self
            .layout
            .run_files
            .iter()
            .cloned()
            .chain(given)
            .chain(call.outside.iter().cloned())
            .collect();
        (job.stdin, job.spill) = (call.stdin.clone(), call.spill);
        (job.folders, job.collect) = (call.folders.clone(), call.collect.clone());
        job
    }

    pub(super) fn job(&self, command: &[String], out: &str, limits: Limits) -> Job {
        let layout = &self.layout;
        let heap = limits.memory.saturating_sub(self.language().extra_memory.unwrap_or_default().0);
        let heap = (heap / MIB).max(16).to_string();
        let values = [
            ("{out}", out),
            ("{tmp}", "{case}/tmp"),
            ("{memory_mib}", &heap),
            ("{class}", &layout.class),
            ("{main}", &layout.main),
        ];
        let fill = |text: &str| {
            values.iter().fold(text.to_owned(), |text, (mark, value)| text.replace(mark, value))
        };
        let expand = |argument: &String| {
            let lists = [("{sources}", &layout.sources), ("{folders}", &layout.folders)];
            match lists.into_iter().find(|(mark, _)| argument.contains(mark)) {
                Some((mark, paths)) => {
                    paths.iter().map(|path| fill(argument).replace(mark, path)).collect()
                }
                None => vec![fill(argument)],
            }
        };
        let locale = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
        let usual = [
            ("HOME", "{tmp}"),
            ("TMPDIR", "{tmp}"),
            ("TEMP", "{tmp}"),
            ("LANG", locale),
            ("TZ", "UTC0"),
        ];
        let own = self
            .site
            .toolchain
            .env
            .iter()
            .chain(&layout.env)
            .map(|(name, value)| (&**name, &**value));
        let env: std::collections::BTreeMap<&str, &str> = usual.into_iter().chain(own).collect();
        Job {
            argv: command.iter().flat_map(expand).collect(),
            env: env.into_iter().map(|(name, value)| (name.to_owned(), fill(value))).collect(),
            cwd: layout.cwd.clone(),
            ..Job::new(limits)
        }
    }
}

/// What a program did to be stopped, to follow "the program" or "the build".
pub fn overrun(limit: Limit, limits: &Limits) -> String {
    match limit {
        Limit::Cpu => format!("used more than {} of CPU time", Millis(limits.cpu_ms)),
        Limit::Wall => format!(
            "had not ended after {} on the clock; it may be waiting for something",
            Millis(limits.wall_ms)
        ),
        Limit::Memory => format!("needed more than {} of memory", Size(limits.memory)),
        Limit::Output => format!("printed more than {}", Size(limits.output)),
        Limit::Disk => format!("wrote more than {} of files, or too many files", Size(limits.disk)),
        Limit::Processes => format!("started more than {} processes and threads", limits.processes),
    }
}

fn within(budget: Budget) -> Limits {
    let usual = Limits::GENEROUS;
    let cpu_ms = budget.time.map_or(usual.cpu_ms, |time| time.0);
    Limits {
        cpu_ms,
        wall_ms: wall_ms_for(cpu_ms),
        memory: budget.memory.map_or(usual.memory, |size| size.0),
        output: budget.output.map_or(usual.output, |size| size.0),
        ..usual
    }
}

/// The backstop on the clock for a run with this much CPU time.
fn wall_ms_for(cpu_ms: u64) -> u64 {
    2 * cpu_ms + 1000
}
