//! One program: built at most once, then run on any number of inputs.

use std::sync::{Arc, Mutex, OnceLock};

use super::call::Call;
use super::complaint::{complaint, warnings};
use super::context::BuildContext;
use super::converse::{self, Participant, Rejects};
use super::layout::DriverEntry;
use super::notebooks::{CellTrouble, IPYTHON};
use super::run_cache::RunCache;
use super::runner::{LOCALE, Runner};
use super::sources::Sources;
use super::unseen::Failed;
use super::warm::{HARNESS_MODULE, Preloads, heavy_imports};
use super::{health, limits, packages};
use crate::basics::{Fault, text};
use crate::cache::{Key, Memo, key};
use crate::files::{File, is_machine_code};
use crate::sandbox::{Ending, Level, Limit, Limits, Outcome};
use crate::settings::{Group, GroupKind, Language, Pattern};
use crate::syntax;

/// Has to change with anything in the sandbox or in this module that could change an outcome.
const CACHE_VERSION: (&str, u32) = (env!("CARGO_PKG_VERSION"), 8);

/// How much is kept of the output of a run that was stopped for printing too much.
const FLOOD_SAMPLE: usize = 4096;

#[derive(Clone, Copy)]
pub enum Build<'p> {
    /// Or there was nothing to build.
    Succeeded,
    /// With the compiler's complaint.
    Failed(&'p str),
}

impl<'p> Build<'p> {
    pub fn complaint(self) -> Option<&'p str> {
        if let Build::Failed(complaint) = self { Some(complaint) } else { None }
    }

    pub fn failed(self) -> bool {
        self.complaint().is_some()
    }
}

pub struct Program<'a> {
    pub sources: Sources,
    /// The source of the driver in front of it, and the function that this calls.
    driver: Option<(String, String)>,
    runner: Runner<'a>,
    /// The compiler's complaint, if it has one.
    built: OnceLock<Result<Option<String>, Fault>>,
    /// What the compiler said of a build that succeeded.
    warnings: OnceLock<String>,
    /// Whether the build's products are in the build folder.
    installed: OnceLock<Result<(), Fault>>,
    run_cache: OnceLock<RunCache<'a>>,
    lacking: OnceLock<Result<Vec<String>, Fault>>,
    preloads: OnceLock<Preloads>,
    /// The runs of a program that ignores its input.
    by_any_input: Memo,
    /// The latest run that has failed, and what it said.
    last_failure: Mutex<Option<(Call, String)>>,
}

impl<'a> Program<'a> {
    pub(super) fn new(
        context: Arc<BuildContext<'a>>,
        sources: &Sources,
        entry: Option<DriverEntry>,
    ) -> Program<'a> {
        Program {
            sources: sources.clone(),
            driver: entry.map(|entry| (entry.driver.to_owned(), entry.function.to_owned())),
            runner: Runner::new(context, sources, entry),
            built: OnceLock::new(),
            warnings: OnceLock::new(),
            installed: OnceLock::new(),
            run_cache: OnceLock::new(),
            lacking: OnceLock::new(),
            preloads: OnceLock::new(),
            by_any_input: Memo::default(),
            last_failure: Mutex::default(),
        }
    }

    pub fn entry(&self) -> Option<DriverEntry<'_>> {
        self.driver.as_ref().map(|(driver, function)| DriverEntry { driver, function })
    }

    /// The same sources, entered through a driver.
    pub fn behind_driver(&self, entry: DriverEntry) -> Program<'a> {
        let mut sources = self.sources.without_start();
        // The driver calls the first file, and in a project any may be the one with the function.
        sources.files.swap(0, self.holder_of(entry.function));
        self.driven(&sources, entry)
    }

    /// The same sources, behind a driver that runs them as the program that they are.
    pub fn watched_by(&self, driver: &str) -> Program<'a> {
        let mut sources = self.sources.clone();
        let start = sources.files.iter().position(|file| file.path == *self.sources.started());
        sources.files.swap(0, start.unwrap_or(0));
        self.driven(&sources, DriverEntry { driver, function: "" })
    }

    fn driven(&self, sources: &Sources, entry: DriverEntry) -> Program<'a> {
        let program = Program::new(self.runner.context.clone(), sources, Some(entry));
        if !self.language().build_uses("{out}") {
            // That build would only check the driver's syntax.
            let _ = program.built.set(Ok(None));
        }
        program
    }

    /// The index of the file to call a function in.
    pub fn holder_of(&self, function: &str) -> usize {
        let Some(tree) = &self.sources.project else { return 0 };
        let names_in = |file: &File| syntax::function_names(self.language(), &file.text());
        let defines_it = |file: &File| {
            tree.work.contains(&file.path) && names_in(file).iter().any(|name| name == function)
        };
        self.sources.files.iter().position(defines_it).unwrap_or(0)
    }

    /// Another program that shares this one's sandbox.
    pub fn beside(&self, sources: &Sources) -> Program<'a> {
        Program::new(self.runner.context.clone(), sources, None)
    }

    /// Puts a file that is made of no student's work into [`COMMON_FOLDER`](super::COMMON_FOLDER).
    pub fn share(&self, name: &str, bytes: &[u8]) -> Result<(), Fault> {
        self.runner.context.put_in_common(name, bytes)
    }

    pub fn language(&self) -> &Language {
        &self.sources.language
    }

    /// The well-known packages that it imports and this machine lacks.
    pub fn lacking_packages(&self) -> Result<&[String], Fault> {
        let lacking =
            self.lacking.get_or_init(|| packages::lacking(&self.runner.context, &self.sources));
        lacking.as_deref().map_err(Fault::clone)
    }

    /// Any other package that it imports, and that its errors rightly call missing.
    pub fn missing_package_in(&self, errors: &[&str]) -> Result<Option<String>, Fault> {
        packages::named_in(&self.runner.context, &self.sources, errors)
    }

    /// Whether its cases can be forked from a started interpreter.
    pub fn can_run_warm(&self) -> bool {
        self.language().warm == Some(true)
            && !self.runner.plan.is_by_commands()
            && self.runner.context.shared.sandbox.level() == Level::Full
    }

    /// What may be imported before those forks.
    pub fn preloads(&self) -> &Preloads {
        self.preloads.get_or_init(|| {
            let main = format!("work/{}", self.sources.started());
            let mut files = self.runner.layout.run_files.clone();
            files.extend(self.sources.notebooks().map(|it| it.at(format!("work/{}", it.path))));
            let mut of_program = heavy_imports(self.language(), &files, &main);
            of_program.extend(self.sources.has_notebook().then(|| IPYTHON.to_owned()));
            of_program.extend(self.driver.as_ref().map(|_| HARNESS_MODULE.to_owned()));
            Preloads { of_program, ..Preloads::default() }
        })
    }

    /// The limits of a call, with the language's allowances.
    pub fn limits(&self, limits: Option<crate::settings::Limits>) -> Limits {
        limits.map_or(Limits::GENEROUS, |limits| limits::of_case(self.language(), limits))
    }

    pub fn limits_of(&self, call: &Call) -> Limits {
        limits::of_call(self.language(), call)
    }

    /// Builds it, once, and only as far as the cache leaves a need.
    pub fn build(&self) -> Result<Build<'_>, Fault> {
        let built = self.built.get_or_init(|| {
            if !self.runner.has_build() {
                return Ok(None);
            }
            // The verdict is kept apart from the products, which a regrade has no use for.
            let build = || self.compile_and_install();
            let verdict =
                self.run_cache().outcome("build", &"verdict", self.cached_exits(), build)?;
            self.warnings.get_or_init(|| warnings(&verdict));
            Ok(complaint(&verdict, &self.runner.build_limits()))
        });
        Ok(built.as_ref().map_err(Fault::clone)?.as_deref().map_or(Build::Succeeded, Build::Failed))
    }

    /// The build that a command or a test needs: the project's own. They have no use for a language's.
    pub fn build_tree(&self) -> Result<Build<'_>, Fault> {
        if self.runner.plan.is_by_commands() { self.build() } else { Ok(Build::Succeeded) }
    }

    /// The build that has to succeed before a group can run.
    pub fn build_for(&self, group: &Group) -> Result<Build<'_>, Fault> {
        match group.kind {
            // A compiled file with only functions need not build alone. A syntax error stops any use.
            GroupKind::Function(_) if self.language().build_uses("{out}") => Ok(Build::Succeeded),
            // They are run on the staff's code.
            GroupKind::StudentTests(_) => Ok(Build::Succeeded),
            _ if group.has_fixtures() => self.build(),
            _ => self.build_tree(),
        }
    }

    /// What the compiler warned of. Empty unless it has been built, and without errors.
    pub fn warnings(&self) -> &str {
        self.warnings.get().map_or("", String::as_str)
    }

    /// Runs it. The caller has seen that it builds.
    pub fn run(&self, call: &Call) -> Result<Outcome, Fault> {
        let is_plain = call.command.is_none() && call.of_case.is_none() && call.dialogue.is_none();
        if self.sources.ignores_its_input && self.driver.is_none() && is_plain {
            let (stdin, args) = Default::default();
            let call = Call { stdin, args, repeat: 0, warm: None, ..call.clone() };
            return self.by_any_input.once(&call, || self.run_once(&call));
        }
        if call.is_build || !self.sources.has_notebook() {
            return self.run_once(call);
        }
        self.require_ipython()?;
        let stoppers = &self.runner.context.stoppers;
        stoppers.run(&self.sources, self.driver.is_some(), call, |call| self.run_once(call))
    }

    pub fn require_ipython(&self) -> Result<(), Fault> {
        if !self.sources.has_notebook()
            || packages::is_installed(&self.runner.context, &self.sources, "IPython")?
        {
            return Ok(());
        }
        let python = self.runner.context.toolchain.tool.display();
        Err(Fault::NotInstalled {
            language: "IPython".to_owned(),
            why: "it runs the cells of a notebook".to_owned(),
            advice: format!(
                "{python} -m pip install ipython, or name it in the reference's requirements.txt and run `judge fetch`"
            ),
        })
    }

    /// Each cell of the submission's notebooks that has failed in any run.
    pub fn cell_troubles(&self) -> Vec<CellTrouble> {
        self.runner.context.stoppers.troubles()
    }

    fn run_once(&self, call: &Call) -> Result<Outcome, Fault> {
        if self.needs_build(call) {
            self.build()?;
        }
        let (what, name) =
            (if call.is_build { "build" } else { "run" }, (call, self.limits_of(call)));
        let mut outcome =
            self.run_cache().outcome(what, &name, call.sound_exits, || self.run_afresh(call))?;
        if crashed(&outcome) {
            let said = text::excerpt(&outcome.stdout, FLOOD_SAMPLE) + &outcome.stderr;
            *self.last_failure.lock().unwrap() = Some((call.clone(), said));
        }
        if crashed(&outcome) && Pattern::finds(&self.language().out_of_memory, &outcome.stderr) {
            outcome.ending = Ending::Over(Limit::Memory);
        }
        Ok(outcome)
    }

    /// The complaint of a call that is a build, if it failed.
    pub fn complaint_of(&self, call: &Call, outcome: &Outcome) -> Option<String> {
        complaint(outcome, &self.limits_of(call))
    }

    /// A file of its working directory that a call asked for.
    pub fn written<'o>(&self, outcome: &'o Outcome, name: &str) -> Option<&'o [u8]> {
        outcome.file(&self.runner.in_cwd(name))
    }

    /// Whether any of its build's products holds these bytes.
    pub fn is_built_with(&self, mark: &[u8]) -> Result<bool, Fault> {
        if !self.runner.has_products() {
            return Ok(false);
        }
        let is_in =
            |bytes: &[u8]| is_machine_code(bytes) && memchr::memmem::find(bytes, mark).is_some();
        Ok(self.compile_or_recall()?.files.iter().any(|file| is_in(&file.bytes)))
    }

    /// A command runs on the tree as it is, unless the project has a build of its own.
    fn needs_build(&self, call: &Call) -> bool {
        call.command.is_none() || self.runner.plan.is_by_commands()
    }

    /// A project's failed build is not cached, since it may turn out to be the toolchain's fault.
    fn cached_exits(&self) -> &'static [i32] {
        if self.sources.project.is_some() { &[0] } else { &[] }
    }

    /// Runs this program with its output feeding `partner`'s input, and the other way round, and
    /// returns both outcomes. If the partner ends first in a way that `rejects`, how this program
    /// ends does not count.
    pub fn converse(
        &self,
        call: &Call,
        partner: &Program,
        their_call: &Call,
        rejects: Rejects,
    ) -> Result<(Outcome, Outcome), Fault> {
        converse::run(self.participant(call)?, partner.participant(their_call)?, rejects)
    }

    fn participant(&self, call: &Call) -> Result<Participant<'_>, Fault> {
        self.require_ipython()?;
        self.make_ready()?;
        Ok(Participant { context: &self.runner.context, job: self.runner.run_job(call) })
    }

    fn run_afresh(&self, call: &Call) -> Result<Outcome, Fault> {
        if self.needs_build(call) {
            self.make_ready()?;
        }
        let mut outcome = self.runner.execute(call)?;
        if crashed(&outcome) {
            self.check_toolchain(Some(call))?;
        }
        if call.keeps_output {
            return Ok(outcome);
        }
        let is_flood = outcome.spilled || outcome.ending == Ending::Over(Limit::Output);
        // A conversation is shown up to where the program was stopped.
        if is_flood || matches!(outcome.ending, Ending::Over(_)) && call.dialogue.is_none() {
            outcome.stdout.truncate(FLOOD_SAMPLE);
        }
        if outcome.ending == Ending::Over(Limit::Output) {
            for file in outcome.files.iter_mut().filter(|file| file.bytes.len() > FLOOD_SAMPLE) {
                file.bytes = file.bytes[..FLOOD_SAMPLE].into();
            }
        }
        Ok(outcome)
    }

    /// The build's outcome, without its products.
    fn compile_and_install(&self) -> Result<Outcome, Fault> {
        let mut outcome = self.compile_or_recall()?;
        let products = std::mem::take(&mut outcome.files);
        if outcome.succeeded() {
            self.installed.get_or_init(|| self.runner.install(&products)).clone()?;
        }
        Ok(outcome)
    }

    /// Sees that the build's products are in the build folder, for a run that is not in the cache.
    fn make_ready(&self) -> Result<(), Fault> {
        if !self.runner.has_products() {
            return Ok(());
        }
        self.installed.get_or_init(|| self.install_as_built_before()).clone()
    }

    fn install_as_built_before(&self) -> Result<(), Fault> {
        let why = "the program built before, but does not now; run `judge cache --clear`";
        let built = Some(self.compile_or_recall()?).filter(Outcome::succeeded);
        self.runner.install(&built.ok_or(Fault::Toolchain(why.to_owned()))?.files)
    }

    fn compile_or_recall(&self) -> Result<Outcome, Fault> {
        self.run_cache().outcome("built program", &"products", self.cached_exits(), || {
            let outcome = self.runner.compile()?;
            if !outcome.succeeded() {
                self.check_toolchain(None)?;
            }
            Ok(outcome)
        })
    }

    /// After a call has failed, or with none, the build.
    fn check_toolchain(&self, call: Option<&Call>) -> Result<(), Fault> {
        let context = &self.runner.context;
        health::check(context.shared, &context.toolchain, &self.sources.language)?;
        self.failed(call).blame_unknown_tools()
    }

    /// For a program of the staff's that has failed: a fault if that is for want of a hidden folder.
    pub fn blame_hidden_folders(&self) -> Result<(), Fault> {
        let last_failure = self.last_failure.lock().unwrap().clone();
        match (&last_failure, self.built.get()) {
            (Some((call, said)), _) => self.failed(Some(call)).blame_any_tool(said),
            (None, Some(Ok(Some(complaint)))) => self.failed(None).blame_any_tool(complaint),
            _ => Ok(()),
        }
    }

    fn failed<'f>(&'f self, call: Option<&'f Call>) -> Failed<'f, 'a> {
        let needs_build = call.is_none_or(|call| self.needs_build(call));
        let (context, sources) = (&*self.runner.context, &self.sources);
        Failed { context, sources, entry: self.entry(), needs_build, call }
    }

    fn run_cache(&self) -> &RunCache<'a> {
        self.run_cache.get_or_init(|| {
            RunCache::new(self.runner.context.shared.cache, self.sources.language.clone(), || {
                self.key()
            })
        })
    }

    /// Covers all that could change how it builds or runs, apart from the call.
    pub fn key(&self) -> Key {
        let Runner { context, layout, .. } = &self.runner;
        let setting = (
            CACHE_VERSION,
            context.shared.sandbox.level(),
            self.runner.build_limits(),
            (self.sources.settings(), self.sources.memory_tool),
            // Products may hold the path of a case folder, which only one as long can replace.
            self.sources.settings().map(|_| std::env::temp_dir().as_os_str().len()),
            (&self.language().optional_flags, &self.language().other_builds),
            *LOCALE,
            // What failed for want of a package must not be recalled once that is installed.
            self.lacking_packages().ok(),
        );
        key(&(context.toolchain.identity().as_bytes(), setting, layout))
    }
}

fn crashed(outcome: &Outcome) -> bool {
    matches!(outcome.ending, Ending::Exit(1..) | Ending::Signal(_))
}
