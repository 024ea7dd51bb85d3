//! Mends the names in a source that only a Mac or Windows would match to a file: those in another
//! case, and those with backslashes. Only names that cannot be meant as output are changed.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::supplied::Supplied;
use crate::files::{File, base_name, folder_of, stem_and_extension};
use crate::syntax::{self, PathUse, WrittenPath};
use crate::toolchain::Sources;

/// A name as the student wrote it, and what it was taken to mean.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Respelling {
    pub written: String,
    pub meant: String,
}

/// `code` holds the indices of the files that are sources or headers.
pub fn in_sources(
    sources: &mut Sources,
    code: &[usize],
    supplied: &Supplied,
) -> BTreeSet<Respelling> {
    let language = sources.language.clone();
    let texts: Vec<String> = code.iter().map(|&at| sources.files[at].text()).collect();
    let written: Vec<_> = texts.iter().map(|text| syntax::written_paths(&language, text)).collect();
    let known = Known::new(sources, supplied, written.iter().flatten());
    let mut respellings = BTreeSet::new();
    for ((&at, text), paths) in code.iter().zip(&texts).zip(&written) {
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        for path in paths {
            let meant = known.meaning_of(path).filter(|meant| meant != path.text);
            edits.extend(meant.map(|meant| (path.range.clone(), meant)));
        }
        for header in syntax::misspelt_headers(&language, text) {
            if !known.has_file_named(&text[header.range.clone()]) {
                edits.push((header.range, header.proper));
            }
        }
        if !edits.is_empty() {
            sources.files[at].bytes = edited(text, edits, &mut respellings).into_bytes().into();
        }
    }
    if sources.files.len() > 1 {
        let modules = texts.iter().flat_map(|text| syntax::file_modules(&language, text));
        rename_modules(&mut sources.files, code, &modules.collect(), &mut respellings);
    }
    respellings
}

fn edited(
    text: &str,
    mut edits: Vec<(Range<usize>, String)>,
    respellings: &mut BTreeSet<Respelling>,
) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut result, mut at) = (String::new(), 0);
    for (range, meant) in edits {
        if range.start >= at {
            result.extend([&text[at..range.start], &meant]);
            at = range.end;
            respellings.insert(Respelling { written: text[range].to_owned(), meant });
        }
    }
    result + &text[at..]
}

/// A module's name stands all over the code, so its file is renamed instead.
fn rename_modules(
    files: &mut [File],
    code: &[usize],
    modules: &BTreeSet<String>,
    respellings: &mut BTreeSet<Respelling>,
) {
    let home = folder_of(&files[0].path).to_owned();
    let in_lower_case: HashMap<String, &String> =
        modules.iter().rev().map(|module| (module.to_ascii_lowercase(), module)).collect();
    let mut taken: BTreeSet<String> = files.iter().map(|file| file.path.clone()).collect();
    let as_declared = |part: &str| {
        let stem = stem_and_extension(part).0;
        let module = modules.get(stem).or(in_lower_case.get(&stem.to_ascii_lowercase()).copied());
        format!("{}{}", module.map_or(stem, String::as_str), &part[stem.len()..])
    };
    for &at in code.iter().filter(|&&at| at > 0) {
        let Some(within) = files[at].path.strip_prefix(&home) else { continue };
        let written = within.split('/').map(as_declared).collect::<Vec<_>>().join("/");
        let path = format!("{home}{written}");
        if taken.insert(path.clone()) {
            respellings.insert(Respelling { written, meant: within.to_owned() });
            files[at].path = path;
        }
    }
}

/// The parts of a path, whichever way its slashes lean.
pub fn parts_of(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !part.is_empty())
}

/// A path as a Mac or Windows sees it.
fn folded(path: &str) -> String {
    parts_of(path).filter(|part| *part != ".").collect::<Vec<_>>().join("/").to_lowercase()
}

/// What the names in a program may mean. Each map is keyed by a folded path.
struct Known {
    /// Each ending of each file's and folder's path, with and without its extension.
    endings: HashMap<String, BTreeSet<String>>,
    supplied: HashMap<String, BTreeSet<String>>,
    /// How the sources spell what they open.
    opened: HashMap<String, BTreeSet<String>>,
}

impl Known {
    fn new<'a>(
        sources: &Sources,
        supplied: &Supplied,
        written: impl Iterator<Item = &'a WrittenPath<'a>>,
    ) -> Known {
        let own = sources.files.iter().map(|file| &*file.path);
        let opened = written.filter(|path| path.usage == PathUse::Opened).map(|path| path.text);
        Known {
            endings: by_folded(own.chain(supplied.paths.iter().copied()).flat_map(endings_of)),
            supplied: by_folded(supplied.paths.iter().copied()),
            opened: by_folded(opened.filter(|path| base_name(path).contains('.'))),
        }
    }

    fn has_file_named(&self, name: &str) -> bool {
        self.endings.get(&folded(name)).is_some_and(|spellings| spellings.contains(name))
    }

    fn meaning_of(&self, path: &WrittenPath) -> Option<String> {
        if path.usage == PathUse::OwnImport {
            return self.imported_as(path.text);
        }
        let key = folded(path.text);
        if let Some(spellings) = self.supplied.get(&key) {
            let is_a_path = path.usage == PathUse::Opened || key.contains('.');
            let is_right = spellings.contains(path.text.trim_start_matches("./"));
            let is_relative = !path.text.starts_with(['/', '\\']);
            return spellings.first().filter(|_| is_a_path && is_relative && !is_right).cloned();
        }
        // A file that is written under one spelling and read under another has to be one file.
        let spellings = self.opened.get(&key).filter(|_| path.usage == PathUse::Opened)?;
        let is_handed_in_twice = self.endings.get(&key).is_some_and(|files| files.len() > 1);
        let differs_in_case = |first: &&String| first.eq_ignore_ascii_case(path.text);
        spellings.first().filter(differs_in_case).filter(|_| !is_handed_in_twice).cloned()
    }

    fn imported_as(&self, import: &str) -> Option<String> {
        let is_step = |part: &&str| matches!(*part, "." | "..");
        let steps: String = parts_of(import).take_while(is_step).flat_map(|s| [s, "/"]).collect();
        let rest = parts_of(import).skip_while(is_step).collect::<Vec<_>>().join("/");
        let spellings = self.endings.get(&rest.to_lowercase())?;
        let is_right = spellings.contains(&rest) && !import.contains('\\');
        let meant = spellings.get(&rest).or(spellings.first())?;
        (!is_right && !import.starts_with('/')).then(|| format!("{steps}{meant}"))
    }
}

fn by_folded<'a>(paths: impl Iterator<Item = &'a str>) -> HashMap<String, BTreeSet<String>> {
    let mut map: HashMap<String, BTreeSet<String>> = HashMap::new();
    for path in paths {
        map.entry(folded(path)).or_default().insert(path.to_owned());
    }
    map
}

/// `a/b.js` may be imported as `a/b.js`, `a/b`, `b.js` or `b`, or through its folder as `a`.
fn endings_of(path: &str) -> Vec<&str> {
    let folder = folder_of(path);
    let without_extension = &path[..folder.len() + stem_and_extension(path).0.len()];
    let mut endings = Vec::new();
    for whole in [path, without_extension, folder.trim_end_matches('/')] {
        endings.push(whole);
        endings.extend(whole.match_indices('/').map(|(at, _)| &whole[at + 1..]));
    }
    endings
}
