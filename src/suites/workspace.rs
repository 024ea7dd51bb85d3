//! A submission with a suite's files laid over it, where commands build and run the tests.

use std::borrow::Cow;
use std::sync::Arc;

use regex::regex;

use super::in_the_way::in_the_way;
use crate::basics::{Fault, MIB, Millis, Size, text};
use crate::cache::key;
use crate::cases::Services;
use crate::files::{File, base_name, is_header, stem_and_extension};
use crate::model::Source;
use crate::sandbox::Outcome;
use crate::settings::{Budget, Framework, Language, Project, Suite, Unfit};
use crate::syntax;
use crate::toolchain::{Call, Program, ProjectTree, Sources, first_error};

const BUILD_TIME: Millis = Millis(300_000);

/// What a build made, or the compiler's complaint.
pub type Made = Result<Vec<File>, String>;

pub struct Workspace<'t, 'a> {
    pub services: &'t Services<'a>,
    pub program: &'t Program<'a>,
    pub suite: &'t Suite,
    /// The suite's files, as far as this run may have them.
    pub files: Vec<File>,
    pub is_hidden: bool,
    /// It follows from all the files, so that runs can be cached and a source cannot hold it.
    pub secret: String,
    /// The student's files that the tests are run without.
    left_out: Vec<String>,
}

impl<'t, 'a> Workspace<'t, 'a> {
    pub fn new(
        services: &'t Services<'a>,
        program: &'t Program<'a>,
        suite: &'t Suite,
        files: &[File],
        is_hidden: bool,
    ) -> Workspace<'t, 'a> {
        let sources = &program.sources;
        let is_code = |path: &str| {
            let mut languages =
                sources.settings().into_iter().flat_map(|project| &project.languages);
            is_header(path) || languages.any(|language| language.reads(stem_and_extension(path).1))
        };
        let mut files = files.to_vec();
        for file in files.iter_mut().filter(|file| is_code(&file.path)) {
            file.bytes = text::clean(&file.bytes).into();
        }
        let secret = Workspace::secret_of(program, &files);
        let left_out = in_the_way(sources, suite.framework, &suite.files);
        Workspace { services, program, suite, files, is_hidden, secret, left_out }
    }

    pub fn secret_of(program: &Program, files: &[File]) -> String {
        format!("judge{}", &key(&(&program.sources.files, files)).to_hex()[..24])
    }

    pub fn project(&self) -> &Arc<Project> {
        self.program.sources.settings().expect("a problem with a suite is a project")
    }

    /// A language that the framework's programs name.
    pub fn language(&self, id: &str) -> &Arc<Language> {
        let mut all = self.project().languages.iter();
        all.find(|language| language.id == id).expect("frameworks.toml names it")
    }

    /// The student's files that are there when the tests run.
    pub fn own_files(&self) -> impl Iterator<Item = &File> {
        let is_replaced = |path: &str| self.suite.files.iter().any(|file| file.path == path);
        let all = self.program.sources.files.iter();
        all.filter(move |file| !self.left_out.contains(&file.path) && !is_replaced(&file.path))
    }

    pub fn is_work(&self, path: &str) -> bool {
        self.program.sources.work().any(|file| file.path == path)
    }

    /// The suite's files, then those that every program gets.
    pub fn staff_files(&self) -> impl Iterator<Item = &File> {
        self.files.iter().chain(&self.project().provided).chain(&self.program.sources.support)
    }

    /// The suite's files with one of these extensions.
    pub fn sources(&self, extensions: &[&str]) -> Vec<Source> {
        self.files
            .iter()
            .filter(|file| extensions.contains(&file.extension()))
            .map(Source::of)
            .collect()
    }

    pub fn words<'s>(&self, language: &str, source: &'s str) -> Vec<&'s str> {
        syntax::words(self.language(language), source)
    }

    /// A command in the root, with the suite's files there.
    pub fn call(&self, command: &[&str]) -> Call {
        Call {
            command: Some(command.iter().map(|&word| word.to_owned()).collect()),
            files: [&self.program.sources.support[..], &self.files].concat(),
            is_visible: !self.is_hidden,
            left_out: self.left_out.clone(),
            ..Call::default()
        }
    }

    /// The call that starts tests which a build has compiled.
    pub fn call_of_product(&self, command: &[&str], outside: Vec<File>) -> Call {
        Call { has_products: true, ..self.call_of_compiled(command, outside) }
    }

    /// A call without the sources of hidden tests, which it would only be able to crib from.
    pub fn call_of_compiled(&self, command: &[&str], outside: Vec<File>) -> Call {
        let mut call = Call { outside, ..self.call(command) };
        let holds_tests = |path: &str| self.suite.tests.iter().any(|test| test.file == path);
        call.files.retain(|file| !self.is_hidden || !holds_tests(&file.path));
        call
    }

    /// A command without any hidden test, so that what it prints can be shown to the student.
    pub fn own_call(&self, command: &[&str]) -> Call {
        let mut call = self.call(command);
        let is_kept = |path: &str| {
            // A build tool would compile what lies there.
            let may_be_shown = !self.is_hidden && !path.contains("src/test/");
            may_be_shown || path.ends_with(".jar") || self.project().is_build_file(base_name(path))
        };
        call.files.retain(|file| !self.files.contains(file) || is_kept(&file.path));
        call.left_out.extend(self.suite.files.iter().map(|file| file.path.clone()));
        call
    }

    /// Runs a call as a build, which writes to `{case}/out` unless the call collects elsewhere.
    pub fn attempt(&self, call: Call) -> Result<(Outcome, Option<String>), Fault> {
        attempt_on(self.program, call)
    }

    pub fn build(&self, call: Call) -> Result<Made, Fault> {
        let (outcome, complaint) = self.attempt(call)?;
        Ok(complaint.map_or_else(|| Ok(products(&outcome)), Err))
    }

    /// Runs a call once for the whole class, with the staff's files alone.
    pub fn shared(&self, mut call: Call) -> Result<(Outcome, Option<String>), Fault> {
        call.left_out.clear();
        let name = (&self.project().name, key(&call).to_string());
        self.services.memo.once(&name, || {
            let language =
                self.project().languages.first().unwrap_or(&self.program.sources.language);
            let sources = without_a_student(self.project(), language);
            attempt_on(&self.services.toolchains.program(&sources)?, call)
        })
    }

    /// The same, where a failure means that the framework is not there.
    pub fn required(&self, call: Call) -> Result<Outcome, Fault> {
        match (self.shared(call)?, self.suite.framework) {
            ((_, Some(complaint)), Some(framework)) => {
                Err(framework.needs().not_installed(first_error(&complaint)))
            }
            ((outcome, _), _) => Ok(outcome),
        }
    }

    /// The first line that a command prints about the framework, if that is of a version that can work.
    pub fn ask(&self, call: Call) -> Result<String, Fault> {
        let said = text::read(&self.required(call)?.stdout);
        let line = said.lines().next().unwrap_or_default().trim();
        if let Some(needs) = self.suite.framework.map(Framework::needs) {
            Unfit::refuse(&needs.unfit, &needs.name, line)?;
        }
        Ok(line.to_owned())
    }
}

fn attempt_on(program: &Program, mut call: Call) -> Result<(Outcome, Option<String>), Fault> {
    let stated = program.sources.settings().map(|project| project.build_budget).unwrap_or_default();
    call.budget =
        Budget { time: stated.time.or(Some(BUILD_TIME)), output: Some(Size(512 * MIB)), ..stated };
    call.folders.push("out".to_owned());
    call.collect.push("out".to_owned());
    // A failure is not cached, since it may turn out to be the toolchain's.
    let call = Call { is_build: true, is_visible: true, spill: true, sound_exits: &[0], ..call };
    let outcome = program.run(&call)?;
    let complaint = program.complaint_of(&call, &outcome);
    Ok((outcome, complaint.map(|said| from_the_root(&said).into_owned())))
}

/// The files that a build made, by their paths in the case folder.
pub fn products(outcome: &Outcome) -> Vec<File> {
    outcome.files.iter().filter(|file| !file.path.ends_with('/')).cloned().collect()
}

/// A file of ours, in the folder beside the root.
pub fn harness(name: &str, text: &str) -> File {
    File::new(format!("judge/{name}"), text.as_bytes())
}

/// Text with its paths given from the root, wherever the case folder was.
pub fn from_the_root(text: &str) -> Cow<'_, str> {
    regex!(r"(file://)?/[\w./@+-]*?/case/work/(\./)?").replace_all(text, "")
}

/// A project that has nothing but the staff's files, and needs no build.
pub fn without_a_student(project: &Project, language: &Arc<Language>) -> Sources {
    let settings = Project { build: Vec::new(), run: Vec::new(), ..project.clone() };
    let main = File::new("judge_nothing.txt", []);
    let tree = ProjectTree {
        settings: Arc::new(Project { name: format!("{} alone", project.name), ..settings }),
        provided: project.provided.clone(),
        linked: vec![main.path.clone()],
        ..ProjectTree::default()
    };
    Sources { project: Some(tree), ..Sources::new(language.clone(), vec![main]) }
}
