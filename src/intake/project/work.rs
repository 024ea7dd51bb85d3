//! Tells a project's work from the tests, notes and other exercises that lie beside it.

use std::collections::{BTreeSet, HashMap};

use crate::files::{base_name, is_header};
use crate::intake::candidate::Candidate;
use crate::settings::{Language, Languages};
use crate::syntax::{self, Outline};
use crate::toolchain::{ProjectTree, Sources};

/// The paths of the student's files that are required, that the commands and build files name, or
/// that any of those or of the staff's sources uses.
pub fn of(sources: &Sources, tree: &ProjectTree, languages: &Languages) -> Vec<String> {
    let all = sources.files.iter().chain(sources.provided());
    let files: Vec<Candidate> = all.map(|file| Candidate::new(file, languages)).collect();
    let own = sources.files.len();

    let (mut pending, mut left): (Vec<usize>, Vec<usize>) = (0..files.len())
        .partition(|&at| at == 0 || at >= own || is_asked_for(&files[at].file.path, sources, tree));
    let is_code = |&at: &usize| files[at].is_code();
    left.retain(is_code);
    let mut work = BTreeSet::from_iter(pending.iter().copied());
    let mut offers = Offers::of(&files, &left, &sources.language);
    while !pending.is_empty() && !left.is_empty() {
        let users = pending.iter().filter(|at| is_code(at)).map(|&at| &*files[at].text);
        pending = offers.take_needed_by(users);
        pending.retain(|&at| work.insert(at));
    }
    work.into_iter().filter(|&at| at < own).map(|at| files[at].file.path.clone()).collect()
}

fn is_asked_for(path: &String, sources: &Sources, tree: &ProjectTree) -> bool {
    let project = &tree.settings;
    project.required.contains(path)
        || project.is_build_file(path)
        || project.all_commands().flatten().any(|word| word.trim_start_matches("./") == path)
        || !sources.plan.is_by_commands() && tree.linked.first() == Some(path)
}

/// The files that are not yet part of the work, by what would bring each in.
struct Offers<'l> {
    language: &'l Language,
    /// In lower case.
    by_import: HashMap<String, Vec<usize>>,
    /// A linker finds a function in any file, and Java a class.
    by_definition: HashMap<String, Vec<usize>>,
}

impl<'l> Offers<'l> {
    fn of(files: &[Candidate], left: &[usize], language: &'l Language) -> Offers<'l> {
        let mut offers =
            Offers { language, by_import: HashMap::new(), by_definition: HashMap::new() };
        for &at in left {
            let (file, path) = (&files[at], &files[at].file.path);
            offers.by_import.entry(base_name(path).to_lowercase()).or_default().push(at);
            if is_header(path) {
                continue;
            }
            if language.build_uses("{sources}") {
                let mut defined = file.outline().classes.clone();
                if defined.is_empty() {
                    defined = syntax::function_names(language, &file.text);
                }
                defined
                    .into_iter()
                    .for_each(|name| offers.by_definition.entry(name).or_default().push(at));
            } else {
                let module = match file.stem() {
                    "__init__" | "mod" | "index" => path.rsplit('/').nth(1).unwrap_or_default(),
                    stem => stem,
                };
                offers.by_import.entry(module.to_lowercase()).or_default().push(at);
            }
        }
        offers
    }

    /// What the `users` refer to, and neither they nor earlier ones define themselves.
    fn take_needed_by<'f>(&mut self, users: impl Iterator<Item = &'f str>) -> Vec<usize> {
        let (mut needed, mut used) = (Vec::new(), Vec::new());
        for user in users {
            let outline = Outline::of(self.language, user);
            let by_path = outline.file_names.iter().filter(|name| name.contains('.'));
            for name in outline.imported.iter().chain(by_path) {
                needed.extend(self.by_import.remove(&name.to_lowercase()).unwrap_or_default());
            }
            for own in syntax::function_names(self.language, user).iter().chain(&outline.classes) {
                self.by_definition.remove(own);
            }
            used.extend(outline.identifiers);
        }
        needed.extend(used.iter().filter_map(|name| self.by_definition.remove(name)).flatten());
        needed
    }
}
