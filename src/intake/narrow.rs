//! Among several files, finds the one that the others are copies, tests or helpers of.

use std::collections::HashSet;

use super::candidate::Candidate;
use crate::basics::text;

/// `all` and the result are indices into `files`. It is an error if more than one is left.
pub fn narrow(files: &[Candidate], all: &[usize]) -> Result<Option<usize>, String> {
    let mut texts = HashSet::new();
    let mut left: Vec<usize> =
        all.iter().copied().filter(|&at| texts.insert(&files[at].text)).collect();
    prefer(&mut left, |at| !files[at].is_sideline());
    prefer(&mut left, |at| !all.iter().any(|&other| gives_way(&files[at], &files[other])));
    prefer(&mut left, |at| files[at].is_program());
    if left.len() > 1 {
        let used = used_stems(files, all);
        prefer(&mut left, |at| is_named_main(&files[at]) || !used.is_helper(&files[at]));
    }
    if left.len() > 1 {
        let names = text::list(left.iter().map(|&at| files[at].handed_in_as));
        return Err(format!("it is unclear which of {names} to grade"));
    }
    Ok(left.pop())
}

/// Compiled JavaScript gives way to its TypeScript, and a notebook to the script of its name.
fn gives_way(file: &Candidate, other: &Candidate) -> bool {
    let [own, others] = [file, other].map(|one| one.file.extension());
    matches!((own, others), ("js", "ts") | ("ipynb", "py")) && file.stem() == other.stem()
}

pub fn is_named_main(file: &Candidate) -> bool {
    text::squash(file.stem()) == "main"
}

/// Keeps those that pass a test, unless none does.
fn prefer(left: &mut Vec<usize>, test: impl Fn(usize) -> bool) {
    if left.len() > 1 && left.iter().any(|&at| test(at)) {
        left.retain(|&at| test(at));
    }
}

#[derive(Default)]
struct UsedStems<'a> {
    /// Those that a file named `main` refers to.
    by_main: HashSet<&'a str>,
    /// Those that a file of another name imports.
    imported: HashSet<&'a str>,
}

impl UsedStems<'_> {
    fn is_helper(&self, file: &Candidate) -> bool {
        self.by_main.contains(file.stem())
            || self.imported.contains(file.stem()) && !file.is_program()
    }
}

fn used_stems<'a>(files: &'a [Candidate], all: &[usize]) -> UsedStems<'a> {
    let mut used = UsedStems::default();
    for file in all.iter().map(|&at| &files[at]) {
        let imported = file.outline().imported.iter().map(String::as_str);
        used.imported.extend(imported.filter(|name| *name != file.stem()));
        if is_named_main(file) {
            used.by_main.extend(file.outline().modules());
        }
    }
    used
}
