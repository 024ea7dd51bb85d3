//! Which files students hand in to an autograder, and the staff's copies of them.

use regex::regex;

use super::script::{Copied, Script};
use crate::authoring::draft::code::Source;
use crate::authoring::draft::vocabulary::{self as words, has_word};
use crate::files::{File, base_name, folder_of};

/// One file of a student's.
pub struct Work {
    /// From the root.
    pub path: String,
    /// Where the script puts it, which is the same unless it is renamed.
    pub place: String,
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
/// that the tests ask for, or else that a solution has, or else that the tests import.
pub fn find(script: &Script, tests: &[&Source], staff: &[&Source], all: &[File]) -> Vec<Work> {
    let everything = [Copied { from: "*".to_owned(), into: String::new(), new_name: None }];
    let copies = if script.of_student.is_empty() { &everything[..] } else { &script.of_student };
    let mut work = Vec::new();
    for copy in copies {
        let names = if copy.is_of_one_file() {
            vec![copy.from.clone()]
        } else {
            matching(copy, tests, staff, all)
        };
        for name in names {
            let place = copy.place_of(&name).unwrap_or_default();
            let is_renamed = copy.new_name.is_some();
            let path = if is_renamed { base_name(&name).to_owned() } else { place.clone() };
            if work.iter().all(|other: &Work| other.path != path) {
                work.push(Work { path, place });
            }
        }
    }
    work
}

fn matching(copy: &Copied, tests: &[&Source], staff: &[&Source], all: &[File]) -> Vec<String> {
    let is_a_test = |path: &str| tests.iter().any(|test| base_name(test.path()) == base_name(path));
    let in_folder = |list: &[&str]| {
        let files =
            all.iter().filter(|file| crate::intake::names::unreadable_kind(&file.path).is_none());
        let paths = files.filter_map(|file| marked(&file.path, list));
        Vec::from_iter(paths.filter(|path| !is_a_test(path) && path != "requirements.txt"))
    };
    let is_imported = |source: &&&Source| {
        !regex!("(?i)test|util|help|common|config|grade|^ref|solution|^__")
            .is_match(source.read.stem())
            && folder_of(source.path()) == copy.into
            && tests.iter().any(|test| test.uses(source))
    };
    let imported = staff.iter().filter(|source| source.is_code()).filter(is_imported);
    let choices = [
        tests.iter().flat_map(|test| asked_for(&test.read.text)).collect(),
        in_folder(words::SOLUTION),
        in_folder(words::HANDOUT),
        in_folder(&["submission"]),
        imported
            .map(|source| format!("{}{}", folder_of(&copy.from), base_name(source.path())))
            .collect(),
    ];
    let copied = |mut names: Vec<String>| {
        names.retain(|name| copy.place_of(name).is_some());
        Some(names).filter(|names| !names.is_empty())
    };
    choices.into_iter().find_map(copied).unwrap_or_default()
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
