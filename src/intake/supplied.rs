//! The files that an assignment puts beside a program. A student's own never stand in for them.

use std::collections::{BTreeSet, HashSet};

use crate::config::Problem;

pub struct Supplied<'a> {
    /// As seen from the main file's folder.
    pub paths: BTreeSet<&'a str>,
    in_lower_case: Places,
}

impl<'a> Supplied<'a> {
    pub fn of(problem: &'a Problem) -> Supplied<'a> {
        let of_cases = problem.cases().map(|(_, case)| &case.files);
        let all = of_cases.chain(problem.include.values()).chain([&problem.running.support]);
        let all = all.chain(problem.project.iter().map(|project| &project.provided));
        let names = all.flatten().map(|file| &file.path);
        let paths: BTreeSet<&str> =
            names.chain(&problem.running.input_file).map(String::as_str).collect();
        let mut in_lower_case = Places::default();
        for path in &paths {
            in_lower_case.take(&path.to_lowercase());
        }
        Supplied { paths, in_lower_case }
    }

    /// Whether a file at `path` would be in the way of one, or be taken for one on a Mac.
    pub fn claims(&self, home: &str, path: &str) -> bool {
        let within = path.strip_prefix(home);
        within.is_some_and(|path| !self.in_lower_case.is_free(&path.to_lowercase()))
    }
}

/// The paths in a tree of files, to keep a file from lying where a folder is, or under a file.
#[derive(Default)]
pub struct Places {
    files: HashSet<String>,
    folders: HashSet<String>,
}

impl Places {
    pub fn take(&mut self, path: &str) {
        self.files.insert(path.to_owned());
        self.folders.extend(folders_above(path).map(str::to_owned));
    }

    pub fn is_free(&self, path: &str) -> bool {
        !self.files.contains(path)
            && !self.folders.contains(path)
            && !folders_above(path).any(|folder| self.files.contains(folder))
    }
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}
