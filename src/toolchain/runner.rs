//! Turns one program's commands into jobs for the sandbox, and runs them. Nothing here is cached.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use memchr::memmem;

use super::built_tree::{self, BuiltTree, entry_of};
use super::call::Call;
use super::context::BuildContext;
use super::layout::{DriverEntry, Layout};
use super::placeholders::Placeholders;
use super::sources::{BuildPlan, MemoryTool, Sources};
use super::{case_commands, commands, instrument, limits, other_builds, patterns, pip, shortcuts};
use crate::basics::Fault;
use crate::files::{EMPTY_FOLDER, File};
use crate::sandbox::{self, Ending, Job, Limits, Outcome, Step, TreeBuild};
use crate::settings::{Language, Project, Rules};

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
    pub plan: BuildPlan,
    language: Arc<Language>,
    project: Option<Arc<Project>>,
    memory_tool: Option<MemoryTool>,
    built_tree: OnceLock<BuiltTree>,
    names_signals: OnceLock<bool>,
    /// Its own folder within the context's build folder.
    slot: usize,
}

impl<'a> Runner<'a> {
    pub fn new(
        context: Arc<BuildContext<'a>>,
        sources: &Sources,
        entry: Option<DriverEntry>,
    ) -> Runner<'a> {
        // A project's commands know nothing of a driver.
        let plan = if entry.is_some() { BuildPlan::default() } else { sources.plan.clone() };
        Runner {
            slot: context.next_slot(),
            context,
            layout: Layout::new(sources, &plan, entry),
            plan,
            language: sources.language.clone(),
            project: sources.settings().cloned(),
            memory_tool: sources.memory_tool,
            built_tree: OnceLock::new(),
            names_signals: OnceLock::new(),
        }
    }

    pub fn has_build(&self) -> bool {
        match &self.plan {
            BuildPlan::Commands(project) => !project.build.is_empty(),
            BuildPlan::Language { .. } => !self.context.toolchain.build.is_empty(),
        }
    }

    /// Whether runs need what the build makes.
    pub fn has_products(&self) -> bool {
        if self.plan.is_by_commands() {
            self.has_build()
        } else {
            self.language.build_uses("{out}")
        }
    }

    pub fn build_limits(&self) -> Limits {
        match &self.plan {
            BuildPlan::Commands(project) => limits::of_project_build(&self.language, project),
            BuildPlan::Language { .. } => limits::of_build(&self.language),
        }
    }

    /// The outcome's files are the build's products.
    pub fn compile(&self) -> Result<Outcome, Fault> {
        match &self.plan {
            BuildPlan::Commands(project) => self.build_tree(project),
            BuildPlan::Language { .. } => self.build_by_language(),
        }
    }

    fn build_by_language(&self) -> Result<Outcome, Fault> {
        let job = Job { is_witnessed: true, ..self.build_job(&self.context.toolchain.build) };
        let outcome = shortcuts::build(&self.context, &job)?;
        other_builds::of_language(&self.context, &self.language, &job, outcome)
    }

    fn build_tree(&self, project: &Project) -> Result<Outcome, Fault> {
        let limits = self.build_limits();
        let placeholders = Placeholders::new(&self.language, &self.layout, "", &limits, &[]);
        let mut steps = Vec::new();
        for command in project.build.iter().filter(|one| !commands::is_needless(one, project)) {
            let resolved = commands::resolved(command, project, &self.context.toolchain);
            let mut argv = resolved.iter().flat_map(|word| placeholders.expand(word)).collect();
            self.memory_tool.inspect(|&tool| instrument::add_flags(&mut argv, tool));
            steps.push(argv);
        }
        let mut job = Job { spill: true, ..self.job(&[], "", limits, &[]) };
        job.files = self.layout.files.clone();
        job.is_witnessed = !self.names_signals(&[]);
        job.argv = match &patterns::steps(&steps, &job)[..] {
            [only] if Path::new(&only.words[0]).is_absolute() => only.words.clone(),
            steps => sandbox::in_turn(steps),
        };
        job.collect = vec!["work".to_owned()];
        self.memory_tool.inspect(|&tool| instrument::add_stand_ins(&mut job, tool));
        self.add_surroundings(&mut job);
        job.tree = Some(built_tree::settings(project, &self.layout, &job));
        let outcome = shortcuts::build(&self.context, &job)?;
        let mut outcome = other_builds::of_project(&self.context, project, &job, outcome)?;
        let store = self.context.toolchain.store.as_ref();
        if outcome.succeeded()
            && let Some(program) = built_tree::program_not_made(project, store, &outcome)
        {
            outcome.ending = Ending::Exit(1);
            outcome.stderr = format!("error: the build did not make {program}\n{}", outcome.stderr);
        }
        if !outcome.succeeded() {
            outcome.files.clear();
        }
        Ok(outcome)
    }

    /// Adds what lies around the tree: our harness, and a project's folders and dependencies.
    fn add_surroundings(&self, job: &mut Job) {
        job.files.extend_from_slice(&self.layout.harness);
        let Some(project) = &self.project else { return };
        if !job.has_built_tree {
            job.folders.extend_from_slice(&self.layout.empty_folders);
        }
        job.has_loopback = project.tools.iter().any(|tool| tool.needs_loopback);
        let Some(store) = &self.context.toolchain.store else { return };
        if !job.has_built_tree {
            job.files.retain(|file| !store.claims(&file.path));
            job.files.extend_from_slice(&store.files);
        }
        job.links.splice(..0, store.links.iter().cloned());
        let settings =
            project.tools.iter().flat_map(|tool| &tool.store).flat_map(|store| &store.files);
        job.files.extend(settings.map(|(path, text)| File::new(path.clone(), text.as_bytes())));
    }

    /// Puts a build's products where runs find them.
    pub fn install(&self, products: &[File]) -> Result<(), Fault> {
        if self.plan.is_by_commands() {
            let folder = self.context.build_folder()?;
            let tree = BuiltTree::install(products, &self.layout.files, folder, self.slot)?;
            let _ = self.built_tree.set(tree);
            return Ok(());
        }
        for File { path: name, bytes } in products {
            let name = format!("{}/{name}", self.slot);
            sandbox::put_in_build_folder(self.context.build_folder()?, &name, bytes)?;
        }
        Ok(())
    }

    pub fn execute(&self, call: &Call) -> Result<Outcome, Fault> {
        let mut job = self.run_job(call);
        if call.is_build {
            return shortcuts::build(&self.context, &job);
        }
        if call.command.is_some() {
            shortcuts::add_shared_work(&self.context, &mut job)?;
        }
        let mut outcome = match &call.warm {
            Some(preloads) => self.context.run_warm(&job, preloads)?,
            None => self.context.run(&job)?,
        };
        if let Some(of_case) = &call.of_case {
            case_commands::settle_log(of_case, &mut outcome);
        }
        if let Some(folder) = &self.context.toolchain.python_packages {
            pip::shorten_paths(&mut outcome, folder);
        }
        if cfg!(windows) {
            outcome.stdout = without_text_mode(&outcome.stdout);
            for file in &mut outcome.files {
                file.bytes = without_text_mode(&file.bytes).into();
            }
            outcome.stderr = outcome.stderr.replace("\r\n", "\n");
        }
        Ok(outcome)
    }

    pub fn run_job(&self, call: &Call) -> Job {
        let out = format!("{{build_folder}}/{}/out", self.slot);
        let limits = limits::of_call(&self.language, call);
        let mut job = self.job(&self.command_of(call), &out, limits, &call.files);
        job.argv.extend_from_slice(&call.args);
        job.env.retain(|(name, _)| call.env.iter().all(|(own, _)| own != name));
        job.env.extend_from_slice(&call.env);
        if call.command.is_some() {
            job.cwd = "work".to_owned();
        }
        self.add_files(&mut job, call);
        if let Some(tool) = self.memory_tool.filter(|_| call.command.is_some()) {
            instrument::add_flags(&mut job.argv, tool);
            instrument::add_stand_ins(&mut job, tool);
        }
        if self.memory_tool == Some(MemoryTool::Valgrind) && !call.is_build {
            let valgrind = &self.context.toolchain.named_programs["valgrind"];
            job.argv.splice(..0, instrument::valgrind(valgrind));
        } else if !commands::is_sure_to_start(&job) {
            job.argv = sandbox::in_turn(&[Step::from(job.argv)]);
        }
        job.folders.extend_from_slice(&call.folders);
        job.collect = call.written.iter().map(|name| self.in_cwd(name)).collect();
        job.collect.extend_from_slice(&call.collect);
        let mut hidden_args = call.args.len();
        if let Some((of_case, project)) = call.of_case.as_ref().zip(self.project.as_ref()) {
            case_commands::add(&mut job, of_case, &call.args, project, &self.context.toolchain);
            hidden_args = job.argv.len() - 1;
        }
        if call.dialogue.is_some() {
            job.env.push(("TERM".to_owned(), "dumb".to_owned()));
        }
        if let Some((marks, tests)) = &call.laps {
            let (laps, whole) = limits::in_laps(limits, marks, *tests);
            (job.laps, job.limits) = (Some(laps), whole);
        }
        let of_command = if call.command.is_some() { &call.files[..] } else { &[] };
        Job {
            hidden_args: (!call.is_visible).then_some(hidden_args),
            tree: call.is_build.then(TreeBuild::default),
            has_built_tree: job.has_built_tree || call.has_products,
            stdin: call.stdin.clone(),
            reopens_stdin: call.stdin.held().is_none() && self.names_stdin_as_a_file(),
            is_witnessed: call.is_build && !self.names_signals(&call.files),
            is_measured_at_exit: self.has_no_timers() && !self.names_signals(of_command),
            spill: call.spill,
            collects_stderr: call.collects_stderr,
            dialogue: call.dialogue.clone(),
            ..job
        }
    }

    fn names_stdin_as_a_file(&self) -> bool {
        let names = |bytes: &[u8], path: &str| memmem::find(bytes, path.as_bytes()).is_some();
        let mut files = self.layout.files.iter();
        files.any(|file| names(&file.bytes, "/dev/stdin") || names(&file.bytes, "/fd/0"))
    }

    /// The runtimes of the other languages may send themselves signals.
    fn has_no_timers(&self) -> bool {
        use Rules::{C, Cpp, Go, Python, Rust};
        matches!(self.language.rules, Some(C | Cpp | Go | Python | Rust))
    }

    /// A handled signal can fail a call that waits for the sandbox, so such work is watched less.
    fn names_signals(&self, more: &[File]) -> bool {
        let signs = regex::bytes::regex!("(?i-u)signal|sigact|itimer|alarm|asyncio");
        let names_one = |files: &[File]| files.iter().any(|file| signs.is_match(&file.bytes));
        *self.names_signals.get_or_init(|| names_one(&self.layout.files)) || names_one(more)
    }

    fn command_of(&self, call: &Call) -> Vec<String> {
        let toolchain = &self.context.toolchain;
        match (call.command.as_ref().zip(self.project.as_ref()), &self.plan) {
            (Some((command, project)), _) => commands::resolved(command, project, toolchain),
            (None, BuildPlan::Commands(project)) => {
                commands::resolved(&project.run, project, toolchain)
            }
            (None, BuildPlan::Language { .. }) => toolchain.run.clone(),
        }
    }

    fn add_files(&self, job: &mut Job, call: &Call) {
        let given: Vec<File> =
            call.files.iter().map(|file| file.at(self.in_cwd(&file.path))).collect();
        let written: Vec<String> = call.written.iter().map(|name| self.in_cwd(name)).collect();
        match self.built_tree.get() {
            Some(tree) => tree.lay_out(job, |entry| {
                let mut touched = written.iter().chain(given.iter().map(|file| &file.path));
                call.command.is_some()
                    || call.of_case.is_some()
                    || touched.any(|path| entry_of(path) == entry)
            }),
            None if call.command.is_some() => job.files = self.layout.tree.clone(),
            None => job.files = self.layout.run_files.clone(),
        }
        let left_out = LeftOut(call.left_out.iter().map(|name| self.in_cwd(name)).collect());
        job.files.retain(|file| !left_out.has(&file.path));
        // What a run has to write must not be there from the student's own trials, or their build.
        job.files.retain(|file| !written.contains(&file.path));
        job.links.retain(|(link, _)| !written.contains(link));
        let of_staff = self.layout.provided.iter().filter(|file| call.written.contains(&file.path));
        let of_staff = of_staff.map(|file| file.at(self.in_cwd(&file.path)));
        job.files.extend(of_staff.filter(|file| !left_out.has(&file.path)));
        // Nor may anything be in the way of the case's own files.
        if self.project.is_some() {
            for given in given.iter().map(|file| Path::new(&file.path)) {
                job.folders.retain(|folder| !Path::new(folder).starts_with(given));
                job.files.retain(|it| {
                    !Path::new(&it.path).starts_with(given) && !given.starts_with(&it.path)
                });
            }
        }
        for file in given {
            let folder = file.path.strip_suffix(EMPTY_FOLDER).filter(|it| it.ends_with('/'));
            match folder {
                Some(folder) if file.bytes.is_empty() => job.folders.push(folder.to_owned()),
                _ => job.files.push(file),
            }
        }
        job.files.extend_from_slice(&call.outside);
        job.inputs = call.inputs.clone();
        if let Some(path) = call.input_file.as_ref().map(|name| self.in_cwd(name)) {
            job.files.retain(|file| file.path != path);
            job.inputs.push((path, call.stdin.clone()));
        }
        self.add_surroundings(job);
        job.folders.retain(|folder| !left_out.has(folder));
    }

    /// The path in the case folder of a file in the working directory.
    pub fn in_cwd(&self, name: &str) -> String {
        format!("{}/{name}", self.layout.cwd)
    }

    fn build_job(&self, command: &[String]) -> Job {
        let mut job = self.job(command, "{case}/out", self.build_limits(), &[]);
        job.files = self.layout.files.clone();
        if let Some(tool) = self.memory_tool {
            instrument::add_flags(&mut job.argv, tool);
            instrument::add_stand_ins(&mut job, tool);
        }
        self.add_surroundings(&mut job);
        job.folders.push("out".to_owned());
        Job { collect: vec!["out".to_owned()], ..job }
    }

    /// Fetched packages come after what the config states, and before this machine's.
    fn python_path(&self, stated: Option<&str>) -> Option<String> {
        let fetched = self.context.toolchain.python_packages.as_ref()?.to_string_lossy();
        let folders = Vec::from_iter(stated.into_iter().chain([&*fetched]));
        Some(folders.join(if cfg!(windows) { ";" } else { ":" }))
    }

    fn job(&self, command: &[String], out: &str, limits: Limits, given: &[File]) -> Job {
        let placeholders = Placeholders::new(&self.language, &self.layout, out, &limits, given);
        let mut env = BTreeMap::from(USUAL_ENV);
        env.insert("LANG", *LOCALE);
        if cfg!(windows) {
            env.extend([("TMP", "{tmp}"), ("USERPROFILE", "{tmp}"), ("LOCALAPPDATA", "{tmp}")]);
        }
        for (name, value) in self.context.toolchain.env.iter().chain(&self.layout.env) {
            env.insert(name, value);
        }
        let python_path = self.python_path(env.get("PYTHONPATH").copied());
        env.extend(python_path.as_deref().map(|path| ("PYTHONPATH", path)));
        let env = env.into_iter().map(|(name, value)| (name.to_owned(), placeholders.fill(value)));
        Job {
            argv: command.iter().flat_map(|argument| placeholders.expand(argument)).collect(),
            env: env.collect(),
            cwd: self.layout.cwd.clone(),
            ..Job::new(limits)
        }
    }
}

/// Paths in the case folder. One that ends in a slash stands for all that is within it.
struct LeftOut(HashSet<String>);

impl LeftOut {
    fn has(&self, path: &str) -> bool {
        self.0.contains(path)
            || path.match_indices('/').any(|(at, _)| self.0.contains(&path[..=at]))
    }
}

/// On Windows, a program that prints `\n` gives `\r\n`.
fn without_text_mode(bytes: &[u8]) -> Vec<u8> {
    let mut kept = bytes.to_vec();
    if !bytes.contains(&0) {
        let mut next = bytes.iter().skip(1);
        kept.retain(|&byte| (byte, next.next()) != (b'\r', Some(&b'\n')));
    }
    kept
}
