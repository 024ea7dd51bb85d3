//! Which files students hand in to an autograder, and the staff's copies of them.
//!
//! A staff copy is the solution if it is in a folder `solution` or passes every test, and otherwise
//! the starter code.

use regex::regex;

use super::lacking;
use super::script::{Copied, Script};
use crate::authoring::draft::code::Source;
use crate::authoring::draft::stubs::are_stubs;
use crate::authoring::draft::vocabulary::{self as words, has_word};
use crate::files::{File, base_name, folder_of, stem_and_extension};

/// One file of a student's.
pub struct Work {
    /// From the root.
    pub path: String,
    /// Where the script puts it, which is the same unless it is renamed.
    pub place: String,
    /// Nothing says so, but that the autograder needs it and does not have it.
    pub is_inferred: bool,
}

/// The staff's copies of the work, each at the path that it is required at.
#[derive(Default)]
pub struct Copies {
    pub solution: Vec<Found>,
    pub starter: Vec<Found>,
    /// These may be either.
    pub unmarked: Vec<Found>,
}

#[derive(Clone)]
pub struct Found {
    pub file: File,
    pub found_at: String,
}

/// A file's path in the work, if its folder or its name has one of the words.
fn marked(path: &str, list: &[&str]) -> Option<String> {
    let at = words::folders(path).position(|folder| has_word(folder, list));
    let inner = at.and_then(|at| path.splitn(at + 2, '/').last()).map(str::to_owned);
    words::without_affix(inner.as_deref().unwrap_or(path), list).or(inner)
}

/// The files that the script copies by name. Where it copies by a pattern or not at all, those
/// that the tests ask for, or else that a solution has, or else that the autograder lacks,
/// or else that the tests import.
pub fn find(script: &Script, tests: &[&Source], staff: &[&Source], all: &[File]) -> Vec<Work> {
    let everything = [Copied { from: "*".to_owned(), into: String::new(), new_name: None }];
    let copies = if script.of_student.is_empty() { &everything[..] } else { &script.of_student };
    let mut work = Vec::new();
    for copy in copies {
        let (names, is_inferred) = if copy.is_of_one_file() {
            (vec![copy.from.clone()], false)
        } else {
            matching(script, copy, tests, staff, all)
        };
        for name in names {
            let place = copy.place_of(&name).unwrap_or_default();
            let is_renamed = copy.new_name.is_some();
            let path = if is_renamed { base_name(&name).to_owned() } else { place.clone() };
            if work.iter().all(|other: &Work| other.path != path) {
                work.push(Work { path, place, is_inferred });
            }
        }
    }
    work
}

/// Also whether they are those that the autograder lacks.
fn matching(
    script: &Script,
    copy: &Copied,
    tests: &[&Source],
    staff: &[&Source],
    all: &[File],
) -> (Vec<String>, bool) {
    let is_a_test = |path: &str| tests.iter().any(|test| base_name(test.path()) == base_name(path));
    let in_folder = |list: &[&str]| {
        let files =
            all.iter().filter(|file| crate::intake::names::unreadable_kind(&file.path).is_none());
        let paths = files
            .filter(|file| !is_compared_with(&file.path, tests))
            .filter_map(|file| marked(&file.path, list));
        Vec::from_iter(paths.filter(|path| !is_a_test(path) && path != "requirements.txt"))
    };
    let copied = |mut names: Vec<String>| {
        names.retain(|name| copy.place_of(name).is_some());
        Some(names).filter(|names| !names.is_empty())
    };
    let stated = [
        tests.iter().flat_map(|test| asked_for(&test.read.text)).collect(),
        in_folder(words::SOLUTION),
        in_folder(words::HANDOUT),
        in_folder(&["submission"]),
    ];
    if let Some(names) = stated.into_iter().find_map(copied) {
        return (names, false);
    }
    let handed_in = |path: &str| format!("{}{}", folder_of(&copy.from), base_name(path));
    let imported =
        staff.iter().filter(|it| folder_of(it.path()) == copy.into && may_be_work(it, tests));
    let lacking = lacking::sources(script, copy, tests, staff);
    if let Some(mut names) = copied(lacking.iter().map(|name| handed_in(name)).collect()) {
        let stubs = imported.filter(|source| are_stubs([&source.read]));
        names.extend(copied(stubs.map(|it| handed_in(it.path())).collect()).unwrap_or_default());
        return (names, true);
    }
    (copied(imported.map(|it| handed_in(it.path())).collect()).unwrap_or_default(), false)
}

/// Whether a file that is marked as a solution is one that the tests compare the work with, such
/// as `reference/1.txt` or an imported `sum_solution.py`. It says nothing of the work's names.
fn is_compared_with(path: &str, tests: &[&Source]) -> bool {
    let (stem, extension) = stem_and_extension(path);
    let is_data = regex!("^(txt|out|output|ans|expected|ref|dat|csv|json|)$").is_match(extension);
    let has_an_affix = words::without_affix(path, words::SOLUTION).is_some();
    tests.iter().map(|test| test.read.outline()).any(|outline| {
        let is_opened = |it: &str| has_word(it, words::SOLUTION) && outline.path_stems.contains(it);
        has_an_affix && (is_data || outline.imported.contains(stem))
            || is_data && words::folders(path).any(is_opened)
    })
}

/// Whether the tests use a source of the staff's whose name does not mark it as a helper.
pub fn may_be_work(source: &Source, tests: &[&Source]) -> bool {
    source.is_code()
        && !regex!("(?i)test|util|help|common|config|grade|^ref|solution|^__")
            .is_match(source.read.stem())
        && tests.iter().any(|test| test.uses(source))
}

fn asked_for(test: &str) -> Vec<String> {
    let lists = regex!(r"check_submitted_files\(\s*\[([^\]]*)").captures_iter(test);
    let names = lists
        .flat_map(|list| regex!(r#"['"]([^'"]+)['"]"#).captures_iter(list.extract::<1>().1[0]));
    names.map(|name| name[1].to_owned()).collect()
}

impl Work {
    /// Whether a file of the staff's is this one, or a version of it.
    pub fn is_like(&self, path: &str) -> bool {
        let unmarked =
            [words::SOLUTION, words::HANDOUT].map(|list| words::without_affix(path, list));
        let mut names = unmarked.iter().flatten().map(String::as_str).chain([path]).map(base_name);
        names.any(|name| name == base_name(&self.path) || name == base_name(&self.place))
    }
}

/// `root` is where the autograder lies among `all` the files.
pub fn copies(work: &[Work], all: &[File], root: &str) -> Copies {
    let mut copies = Copies::default();
    for one in work {
        let versions = Vec::from_iter(all.iter().filter(|file| one.is_like(&file.path)));
        let found = |file: &&File| Found { file: file.at(&*one.path), found_at: file.path.clone() };
        let with = |list: &[&str]| {
            let own = versions.iter().filter(|file| marked(&file.path, list).is_some());
            own.min_by_key(|file| (!file.path.starts_with(root), file.path.len())).map(found)
        };
        let in_place = versions.iter().find(|file| file.path == format!("{root}{}", one.place));
        let beside =
            versions.iter().find(|file| file.path == format!("{root}{}", base_name(&one.path)));
        copies.solution.extend(with(words::SOLUTION));
        copies.starter.extend(with(words::HANDOUT));
        copies.unmarked.extend(in_place.or(beside).map(found).or_else(|| with(&["submission"])));
    }
    copies
}
