//! The right solutions and the mutants of one group, as tests get them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::files::without_tests;
use crate::basics::{Fault, StaffOnly, about};
use crate::cases::Services;
use crate::files::{File, is_header};
use crate::settings::{Framework, Group, Limits, StaffProgram, StudentTests, Suite};
use crate::suites::driver::TestDriver;
use crate::suites::frameworks;
use crate::suites::workspace::{Made, Workspace};
use crate::syntax::{self, notebook};
use crate::toolchain::{Program, Sources, first_error};

/// By its place in the group's settings. The reference is the first right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub enum Version {
    Right(usize),
    Mutant(usize),
}

#[derive(Clone, Copy)]
pub struct Counts {
    pub solutions: usize,
    pub mutants: usize,
}

const REFERENCE: Version = Version::Right(0);

pub struct Versions<'v, 'a> {
    pub services: &'v Services<'a>,
    pub settings: &'v StudentTests,
    pub limits: Limits,
    /// What the class's shared work on this group goes by.
    name: String,
    all: Arc<AllSources>,
    reference: Program<'a>,
}

struct AllSources {
    /// The right ones, then the mutants.
    sources: Vec<Sources>,
    /// The paths of the files in which they differ.
    changed: BTreeSet<String>,
    /// The lines that some of them have and others lack, in no order that tells which.
    telling_lines: Vec<String>,
}

impl AllSources {
    fn read(services: &Services, settings: &StudentTests) -> Result<AllSources, Fault> {
        let mut sources = Vec::new();
        for named in settings.programs() {
            sources.push(without_tests(services.staff.sources(named)?, &settings.files));
        }
        let (mut changed, mut telling_lines) = (BTreeSet::new(), BTreeSet::new());
        for file in sources[1..].iter().flat_map(|other| &other.files) {
            let original = sources[0].files.iter().find(|it| it.path == file.path);
            if original != Some(file) {
                changed.insert(file.path.clone());
                telling_lines.extend(&lines_of(Some(file)) ^ &lines_of(original));
            }
        }
        // A changed file is compiled even if only tests use it.
        for Sources { files, project, .. } in &mut sources {
            let own = files.iter().map(|file| &file.path).filter(|path| changed.contains(*path));
            if let Some(tree) = project {
                tree.work =
                    BTreeSet::from_iter(tree.work.iter().chain(own).cloned()).into_iter().collect();
            }
        }
        Ok(AllSources { sources, changed, telling_lines: telling_lines.into_iter().collect() })
    }
}

fn lines_of(file: Option<&File>) -> BTreeSet<String> {
    let text = file.filter(|file| !file.is_binary()).map(File::text).unwrap_or_default();
    text.lines().map(|line| line.trim().to_owned()).collect()
}

impl<'v, 'a> Versions<'v, 'a> {
    pub fn new(
        services: &'v Services<'a>,
        group: &'v Group,
        settings: &'v StudentTests,
    ) -> Result<Versions<'v, 'a>, Fault> {
        let name = group.folder.to_string_lossy().into_owned();
        let read = || AllSources::read(services, settings).map(Arc::new);
        let all = services.memo.once(&("versions", &name), read)?;
        let reference = services.toolchains.program(&all.sources[0])?;
        Ok(Versions { services, settings, limits: group.limits, name, all, reference })
    }

    pub fn reference(&self) -> &Program<'a> {
        &self.reference
    }

    pub(super) fn counts(&self) -> Counts {
        Counts {
            solutions: self.settings.solutions().count(),
            mutants: self.settings.mutants.len(),
        }
    }

    pub(super) fn changed_files(&self) -> &BTreeSet<String> {
        &self.all.changed
    }

    /// All but the reference.
    pub fn others(&self) -> impl Iterator<Item = Version> + use<> {
        let Counts { solutions, mutants } = self.counts();
        (1..solutions).map(Version::Right).chain((0..mutants).map(Version::Mutant))
    }

    fn place_of(&self, version: Version) -> usize {
        match version {
            Version::Right(at) => at,
            Version::Mutant(at) => self.counts().solutions + at,
        }
    }

    pub fn named(&self, version: Version) -> &StaffProgram {
        self.settings.programs().nth(self.place_of(version)).expect("it is one of them")
    }

    /// The student's tests, before they are listed.
    pub(super) fn suite(&self, files: &[File]) -> Suite {
        let framework = Some(self.settings.files.framework);
        Suite { framework, files: files.to_vec(), is_a_students: true, ..Suite::default() }
    }

    /// Whether the tests are compiled before they are started.
    pub(super) fn is_compiled(&self) -> bool {
        use Framework::{Cargo, Catch2, Go, Googletest, Junit, Unity};
        matches!(self.settings.files.framework, Junit | Googletest | Catch2 | Unity | Cargo | Go)
    }

    pub(super) fn driver(&self) -> &'static dyn TestDriver {
        frameworks::of(Some(self.settings.files.framework))
    }

    /// Look 0 is the version as it is written. Each other look differs as text, and does the same.
    pub(super) fn program(&self, version: Version, look: usize) -> Result<Program<'a>, Fault> {
        let changes_code = look > 0 && self.can_be_disguised()?;
        self.program_of(&self.sources(version, look, changes_code))
    }

    fn program_of(&self, sources: &Sources) -> Result<Program<'a>, Fault> {
        // A built tree's path would tell one program of a sandbox from another.
        if sources.plan.is_by_commands() {
            return self.services.toolchains.program(sources);
        }
        Ok(self.reference.beside(sources))
    }

    fn sources(&self, version: Version, look: usize, changes_code: bool) -> Sources {
        self.services.memo.once(&("look", &self.name, version, look, changes_code), || {
            let mut sources = self.all.sources[self.place_of(version)].clone();
            let language = sources.language.clone();
            let is_disguised = |file: &&mut File| {
                look > 0
                    && self.all.changed.contains(&file.path)
                    && (language.reads(file.extension()) || is_header(&file.path))
                    && !notebook::is_script(&file.bytes)
            };
            for file in sources.files.iter_mut().filter(is_disguised) {
                let mut text = file.text();
                if changes_code {
                    text = syntax::disguised(&language, &text, look);
                }
                let comments = [&self.all.telling_lines[..], &[look.to_string()]].concat();
                file.bytes = syntax::with_comments(&language, &text, &comments).into_bytes().into();
            }
            sources
        })
    }

    /// A strict compiler may refuse the statements of a disguise. Then only comments are added.
    fn can_be_disguised(&self) -> Result<bool, Fault> {
        self.services.memo.once(&("can be disguised", &self.name), || {
            let program = self.program_of(&self.sources(REFERENCE, 1, true))?;
            Ok(self.products(&program)?.is_ok())
        })
    }

    /// A version's code compiled by itself, once for the whole class.
    pub(super) fn products(&self, program: &Program<'a>) -> Result<Made, Fault> {
        self.services.memo.once(&("products", &self.name, &program.sources.files), || {
            if let Some(complaint) = program.build_tree()?.complaint() {
                return Ok(Err(complaint.to_owned()));
            }
            let no_tests = self.suite(&[]);
            self.driver().build_alone(&Workspace::new(self.services, program, &no_tests, &[], true))
        })
    }

    /// Why the reference does not build, if it does not.
    pub fn complaint_on_the_reference(&self) -> Result<Option<String>, Fault> {
        let _about = about("the reference");
        Ok(self.products(&self.reference)?.err())
    }

    /// Why a version does not build, where the reference does.
    pub fn complaint_on(&self, version: Version) -> Result<Option<String>, Fault> {
        let Err(complaint) = self.products(&self.program(version, 0)?)? else { return Ok(None) };
        Ok(self.complaint_on_the_reference()?.is_none().then_some(complaint))
    }

    /// Any test would fail on a mutant that does not build, and that would be no catch.
    pub fn require_builds(&self) -> Result<(), Fault> {
        self.services.memo.once(&("all build", &self.name), || {
            for version in self.others() {
                let path = self.named(version).path.display().to_string();
                let _about = about(&path);
                if let Some(complaint) = self.complaint_on(version)? {
                    let why = format!("{path}: {}", first_error(&complaint));
                    return Err(Fault::UnbuiltVersion(StaffOnly::new(why)));
                }
            }
            Ok(())
        })
    }
}
