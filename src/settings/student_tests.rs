//! A group that grades the tests that students write, by the faults that those catch.

use std::path::PathBuf;

use globset::GlobSet;

use super::framework::Framework;
use super::staff_program::StaffProgram;
use crate::basics::Diagnostic;

#[derive(Clone, Debug)]
pub struct StudentTests {
    pub files: TestFiles,
    /// The reference.
    pub solution: StaffProgram,
    /// The staff's other right solutions.
    pub other_solutions: Vec<StaffProgram>,
    /// In the order of their names. There are none until staff have filled `folder`.
    pub mutants: Vec<Mutant>,
    pub folder: PathBuf,
    /// How many have to be caught for full points, if not all.
    pub needed: Option<usize>,
    pub most_tests: usize,
    pub named_at: Diagnostic,
}

/// A solution with a fault.
#[derive(Clone, Debug)]
pub struct Mutant {
    pub name: String,
    pub program: StaffProgram,
    pub hint: Option<String>,
}

/// Where a student's tests are, from the root of the project.
#[derive(Clone, Debug)]
pub struct TestFiles {
    pub framework: Framework,
    /// As the config has them: files, folders and globs.
    pub written: Vec<String>,
    pub globs: GlobSet,
}

impl StudentTests {
    /// The reference first.
    pub fn solutions(&self) -> impl Iterator<Item = &StaffProgram> {
        [&self.solution].into_iter().chain(&self.other_solutions)
    }

    /// The right solutions, then the mutants.
    pub fn programs(&self) -> impl Iterator<Item = &StaffProgram> {
        self.solutions().chain(self.mutants.iter().map(|mutant| &mutant.program))
    }
}

impl TestFiles {
    pub fn has(&self, path: &str) -> bool {
        self.globs.is_match(path)
    }

    /// Whether a file is there for its tests alone. Doctests stand in the code that they test.
    pub fn has_as_only_tests(&self, path: &str) -> bool {
        self.has(path) && !(self.framework == Framework::Doctest && path.ends_with(".py"))
    }

    /// Those that name one file each.
    pub fn named(&self) -> impl Iterator<Item = &String> {
        self.written.iter().filter(|path| {
            !path.contains('*') && !crate::files::stem_and_extension(path).1.is_empty()
        })
    }
}
