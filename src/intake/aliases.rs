//! Puts a data file under each name that a source spells it by, where a Mac or Windows would have
//! found it. The source is left alone, since it may also print such a name, or only hold its parts.

use std::collections::{BTreeSet, HashMap};

use super::respell::{Respelling, parts_of};
use super::supplied::{Places, Supplied};
use super::unnamed::Room;
use crate::files::{folder_of, stem_and_extension};
use crate::syntax;
use crate::toolchain::Sources;

/// Spellings multiply along a path.
const MOST_SPELLINGS: usize = 16;

const LONGEST_NAME: usize = 255;

/// `code` holds, in order, the indices of the files that are sources or headers.
pub fn add(
    sources: &mut Sources,
    code: &[usize],
    supplied: &Supplied,
    most_bytes: u64,
) -> BTreeSet<Respelling> {
    let mut respellings = BTreeSet::new();
    if code.len() == sources.files.len() {
        return respellings;
    }
    let spellings = Spellings::in_code(sources, code);
    let home = sources.home().to_owned();
    let mut places = Places::default();
    sources.files.iter().for_each(|file| places.take(&file.path));
    let mut room = Room { bytes: most_bytes.min(Room::AMPLE.bytes), ..Room::AMPLE };
    for at in (0..sources.files.len()).filter(|at| code.binary_search(at).is_err()) {
        let file = sources.files[at].clone();
        if supplied.claims(&home, &file.path) {
            continue;
        }
        for path in spellings.paths_for(&file.path, &home) {
            let is_valid = path.split('/').all(|name| name.len() <= LONGEST_NAME);
            if is_valid && places.is_free(&path) && room.take(file.bytes.len()) {
                places.take(&path);
                let seen = |path: &str| path.strip_prefix(&home).unwrap_or(path).to_owned();
                respellings.insert(Respelling { written: seen(&path), meant: seen(&file.path) });
                sources.files.push(file.at(path));
            }
        }
    }
    respellings
}

/// How the strings of a program spell what may be the names of files and folders.
#[derive(Default)]
struct Spellings {
    /// By their lower case.
    names: HashMap<String, BTreeSet<String>>,
    /// By the lower case of a name before a backslash, how such strings begin: `.\`, or nothing.
    before_backslash: HashMap<String, BTreeSet<&'static str>>,
}

impl Spellings {
    fn in_code(sources: &Sources, code: &[usize]) -> Spellings {
        let mut spellings = Spellings::default();
        for &at in code {
            let source = sources.files[at].text();
            for path in syntax::written_paths(&sources.language, &source) {
                spellings.add_string(path.text);
            }
        }
        spellings
    }

    fn add_string(&mut self, string: &str) {
        for part in parts_of(string) {
            // What follows may be filled in as the program runs, as in f"Level{n}.txt".
            let start = part.split(['{', '%', '$', '#', '*']).next().unwrap_or(part);
            let extension = &part[stem_and_extension(part).0.len()..];
            let pieces = if start == part { vec![part] } else { vec![part, start, extension] };
            for name in pieces.into_iter().filter(|piece| !piece.is_empty()) {
                self.names.entry(name.to_lowercase()).or_default().insert(name.to_owned());
            }
        }
        if string.contains('\\') {
            let start = if string.starts_with(".\\") { ".\\" } else { "" };
            let first = parts_of(string).find(|part| !matches!(*part, "." | ".."));
            let key = first.unwrap_or_default().to_lowercase();
            self.before_backslash.entry(key).or_default().insert(start);
        }
    }

    fn written(&self, name: &str) -> impl Iterator<Item = &String> {
        self.names.get(&name.to_lowercase()).into_iter().flatten()
    }

    /// The name itself comes first.
    fn of_name(&self, name: &str) -> Vec<String> {
        let mut all = vec![name.to_owned()];
        all.extend(self.written(name).filter(|other| *other != name).cloned());
        // A name may be put together from a word, a number and an extension.
        let stem = stem_and_extension(name).0;
        let word = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        for extension in self.written(&name[stem.len()..]) {
            let number = &stem[word.len()..];
            all.extend(self.written(word).map(|word| format!("{word}{number}{extension}")));
        }
        all
    }

    /// The paths under which a file may be looked for from the folder `home`.
    fn paths_for(&self, path: &str, home: &str) -> Vec<String> {
        let mut shared = home;
        while !path.starts_with(shared) {
            shared = folder_of(shared.trim_end_matches('/'));
        }
        let mut spelt = vec![String::new()];
        for name in path[shared.len()..].split('/') {
            let names = self.of_name(name);
            let longer = spelt
                .iter()
                .flat_map(|start| names.iter().map(move |name| format!("{start}/{name}")));
            spelt = longer.take(MOST_SPELLINGS).collect();
        }
        let first = path[shared.len()..].split('/').next().unwrap_or_default().to_lowercase();
        let up = "..\\".repeat(home[shared.len()..].matches('/').count());
        let mut paths = Vec::new();
        for within in spelt.iter().map(|path| &path[1..]) {
            paths.push(format!("{shared}{within}"));
            // To Linux, a path with backslashes is one long name.
            for start in self.before_backslash.get(&first).into_iter().flatten() {
                paths.push(format!("{home}{start}{up}{}", within.replace('/', "\\")));
            }
        }
        paths
    }
}
