//! The files that go with a main file: helpers, headers and data.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::candidate::Candidate;
use crate::files::{base_name, folder_of, stem_and_extension};
use crate::settings::{FileGlob, Language, items};
use crate::syntax::{self, Outline};

/// What shows that a source needs another one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Import,
    /// An import, a name in the code, or a path in a string.
    AnyReference,
}

/// The files that every build of a language gets, such as headers.
pub struct Support(Vec<FileGlob>);

impl Support {
    pub fn of(language: &Language) -> Support {
        Support(items(&language.support).iter().filter_map(|one| FileGlob::new(one).ok()).collect())
    }

    pub fn has(&self, path: &str) -> bool {
        self.has_name(base_name(path)) || self.has_name(&base_name(path).to_lowercase())
    }

    fn has_name(&self, name: &str) -> bool {
        self.0.iter().any(|glob| glob.matcher.is_match(name))
    }
}

/// The indices of `main` and of all that it needs. In the languages that link, the sources that
/// `may_link` accepts are taken even if nothing refers to them.
pub fn of(
    files: &[Candidate],
    main: usize,
    language: &Language,
    may_link: impl Fn(usize) -> bool,
    evidence: Evidence,
) -> Vec<usize> {
    if files.len() == 1 {
        return vec![main];
    }
    let support = Support::of(language);
    let is_linked = |at: usize| may_link(at) && is_linkable(&files[at], &files[main], language);
    let goes_along =
        |at: &usize| *at == main || is_linked(*at) || support.has(&files[*at].file.path);
    let mut pending: Vec<usize> = (0..files.len()).filter(goes_along).collect();
    let mut chosen: BTreeSet<usize> = pending.iter().copied().collect();
    let mut index = ByName::of(files, main, language);
    while chosen.len() < files.len()
        && let Some(user) = pending.pop()
    {
        let user = &files[user];
        let needed = if is_written_in(user, language) {
            index.take_needed_by(user.outline(), evidence)
        } else if support.has(&user.file.path) {
            index.take_needed_by(&Outline::of(language, &user.text), evidence)
        } else {
            continue;
        };
        pending.extend(needed.into_iter().filter(|at| chosen.insert(*at)));
    }
    chosen.remove(&main);
    [main].into_iter().chain(chosen).collect()
}

fn is_linkable(file: &Candidate, main: &Candidate, language: &Language) -> bool {
    let is_a_source = language.build_uses("{sources}") && is_written_in(file, language);
    is_a_source && !file.is_sideline() && !file.is_program() && file.text != main.text
}

pub fn is_written_in(file: &Candidate, language: &Language) -> bool {
    file.language.is_some_and(|own| {
        own.extension() == language.extension() || own.fallback.as_ref() == Some(&language.id)
    })
}

type FilesBy<'a> = HashMap<&'a str, Vec<usize>>;

/// The files by each name that a source may know them by, so that none is compared with every other.
#[derive(Default)]
struct ByName<'a> {
    by_module: FilesBy<'a>,
    /// These three are keyed in lower case, as names match on a Mac or on Windows.
    by_import: HashMap<String, Vec<usize>>,
    by_file_name: HashMap<String, Vec<usize>>,
    by_extension: HashMap<String, Vec<usize>>,
}

impl<'a> ByName<'a> {
    fn of(files: &'a [Candidate], main: usize, language: &Language) -> ByName<'a> {
        let mut index = ByName::default();
        let goes_by_class = syntax::uses_neighbours_without_import(language);
        let allows_one_main = language.build_uses("{sources}") && syntax::allows_one_main(language);
        let mut classes = HashSet::new();
        if goes_by_class {
            classes.extend(files[main].outline().classes.iter().map(String::as_str));
            let sources = files.iter().filter(|file| is_written_in(file, language));
            classes.extend(sources.map(Candidate::stem));
        }
        for (at, file) in files.iter().enumerate() {
            let path = &file.file.path;
            if !is_written_in(file, language) {
                index.by_file_name.entry(base_name(path).to_lowercase()).or_default().push(at);
                if file.language.is_none() && file.really_is.is_none() {
                    let extension = stem_and_extension(path).1.to_lowercase();
                    index.by_extension.entry(extension).or_default().push(at);
                }
            } else if file.stem() != files[main].stem() && !(allows_one_main && file.is_program()) {
                index.by_module.entry(module_name(path)).or_default().push(at);
                index.by_import.entry(module_name(path).to_lowercase()).or_default().push(at);
                // A class in a file of another name, unless some other file is the likelier home.
                if goes_by_class && !file.is_sideline() {
                    let own = file.outline().classes.first();
                    if let Some(class) = own.filter(|class| classes.insert(class.as_str())) {
                        index.by_module.entry(class).or_default().push(at);
                    }
                }
            }
        }
        index
    }

    /// Each file is given out once for each of its names.
    fn take_needed_by(&mut self, source: &Outline, evidence: Evidence) -> Vec<usize> {
        let mut needed = take(&mut self.by_module, &source.imported);
        if evidence == Evidence::AnyReference {
            needed.extend(take_in_any_case(&mut self.by_import, &source.imported));
            needed.extend(take(&mut self.by_module, &source.identifiers));
            needed.extend(take(&mut self.by_module, &source.path_stems));
        }
        needed.extend(take_in_any_case(&mut self.by_file_name, &source.file_names));
        needed.extend(take_in_any_case(&mut self.by_extension, &source.computed_extensions));
        needed
    }
}

fn take(files: &mut FilesBy, names: &HashSet<String>) -> Vec<usize> {
    names.iter().filter_map(|name| files.remove(name.as_str())).flatten().collect()
}

fn take_in_any_case(
    files: &mut HashMap<String, Vec<usize>>,
    names: &HashSet<String>,
) -> Vec<usize> {
    names.iter().filter_map(|name| files.remove(&name.to_lowercase())).flatten().collect()
}

/// A package's own file goes by the name of its folder.
fn module_name(path: &str) -> &str {
    match stem_and_extension(path).0 {
        "__init__" | "mod" | "index" if path.contains('/') => {
            base_name(folder_of(path).trim_end_matches('/'))
        }
        stem => stem,
    }
}
