//! Finds a project's root among wrapper folders, IDE exports and flat uploads.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use tracing::info;

use crate::basics::text;
use crate::config::{Assignment, Problem};
use crate::files::{File, base_name, folder_of, stem_and_extension};
use crate::intake::candidate::Candidate;
use crate::intake::names::{self, Likeness};
use crate::intake::submission::Submission;
use crate::intake::suffixes;
use crate::settings::{FileGlob, Framework, Project};
use crate::syntax::{self, notebook};

/// Folders that are part of a project, and never a wrapper around one.
const INNER_FOLDERS: &[&str] = &["src", "source", "include", "lib", "test", "tests"];

/// Where students may keep a file of tests, from the root.
const TEST_FOLDERS: [&str; 5] = ["", "test/", "tests/", "__tests__/", "spec/"];

const RANKING: &str =
    "by the files that it holds, then by its name, then the outermost or shortest";

#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    Student,
    /// It need not have the tests that students write.
    Staff,
}

/// A file of the submission, and its path from the root.
pub struct Placed {
    pub at: usize,
    pub path: String,
}

#[derive(Default)]
pub struct Root {
    /// Within the submission, with its slash.
    pub folder: String,
    /// It is named for another problem.
    pub is_anothers: bool,
    /// Of all the submission's files, without an LMS's suffix.
    pub paths: Vec<String>,
    pub placed: Vec<Placed>,
    /// The index of the file that is to be graded, if one is named.
    pub chosen: Option<usize>,
    /// The required files that are nowhere.
    pub missing: Vec<String>,
    /// What was guessed.
    pub notes: Vec<String>,
    /// The same files in other folders, with other content.
    pub rivals: Vec<String>,
}

pub fn find(
    files: &[Candidate],
    whose: Whose,
    problem: &Problem,
    assignment: &Assignment,
    project: &Project,
    submission: &Submission,
) -> Root {
    let paths = suffixes::paths_in(project, files, submission);
    let named = submission.chosen.get(&problem.name).map(String::as_str);
    let chosen = files.iter().position(|file| Some(file.handed_in_as) == named);
    let search = Search { files, whose, paths: &paths, problem, assignment, project, chosen };
    let mut signs = if project.required.is_empty() {
        search.signs_of_a_root()
    } else {
        project.required.clone()
    };
    let tests = Vec::from_iter(project.named_tests().filter(|it| !project.required.contains(it)));
    // Tests may lie in a folder of their own, so they only show the root where no code does.
    if search.ranked_folders(&signs).is_empty() {
        for test in &tests {
            signs.extend(TEST_FOLDERS.map(|folder| format!("{folder}{test}")));
        }
    }
    let mut root = Root::default();
    let mut ranked = search.ranked_folders(&signs);
    if let Some(named) = named {
        let around =
            ranked.iter().filter(|folder| chosen.is_some_and(|at| paths[at].starts_with(*folder)));
        let innermost = around.max_by_key(|folder| folder.len()).cloned();
        ranked = vec![innermost.unwrap_or(folder_of(named).to_owned())];
    }
    let folder = ranked.first().cloned().unwrap_or_else(|| search.folder_without_signs());
    root.rivals = search.rivals(&folder, ranked.get(1..).unwrap_or_default(), &signs);
    info!(target: "file", "takes ./{folder} as the project's root, since {}", match &ranked[..] {
        _ if named.is_some() => "the chosen file lies there".into(),
        [] => "the likeliest sources lie there".into(),
        [_] => "no other folder holds what is asked for".into(),
        [_, others @ ..] => format!("it ranks above {}: {RANKING}", text::list(others)),
    });
    for (at, path) in paths.iter().enumerate() {
        root.placed
            .extend(path.strip_prefix(&folder).map(|path| Placed { at, path: path.to_owned() }));
    }
    for required in &project.required {
        search.put_in_place(required, &folder, &mut root);
    }
    for path in tests {
        if search.is_misplaced(path, &root) || search.chosen_for(path).is_some() {
            search.put_in_place(path, &folder, &mut root);
        }
    }
    if !project.own_tests.is_empty() {
        search.add_resources_of_tests(&folder, &mut root);
    }

    Root { is_anothers: search.is_anothers(&folder), folder, paths, chosen, ..root }
}

/// How like the problem's name is that of the folder, or of one around it.
fn likeness_of_folder(folder: &str, problem: &Problem) -> Likeness {
    let Some(glob) = FileGlob::any_extension(&problem.name) else { return Likeness::None };
    let names = folder.split_terminator('/');
    names.map(|name| names::likeness(&glob, &format!("{name}.folder"))).max().unwrap_or_default()
}

struct Search<'s, 'a> {
    files: &'s [Candidate<'a>],
    whose: Whose,
    paths: &'s [String],
    problem: &'s Problem,
    assignment: &'s Assignment,
    project: &'s Project,
    chosen: Option<usize>,
}

impl Search<'_, '_> {
    /// Where no file is required: what the tools and `run` would look for in the root.
    fn signs_of_a_root(&self) -> Vec<String> {
        let of_tools =
            self.project.tools.iter().flat_map(|tool| &tool.build_files).map(String::as_str);
        let words = self.project.all_commands().flatten().map(|word| word.trim_start_matches("./"));
        let paths = words.filter(|word| base_name(word).contains('.'));
        of_tools.chain(paths).map(str::to_owned).collect()
    }

    /// The file that has this path below `folder`, in any case but best in the same.
    fn file_at(&self, folder: &str, path: &str) -> Option<usize> {
        let within = |at: &usize| {
            self.paths[*at].strip_prefix(folder).filter(|_| self.files[*at].really_is.is_none())
        };
        let alike = (0..self.paths.len())
            .filter(|at| within(at).is_some_and(|own| own.eq_ignore_ascii_case(path)));
        alike.min_by_key(|at| within(at) != Some(path))
    }

    fn is_named_for_problem(&self, folder: &str) -> bool {
        folder
            .split_terminator('/')
            .any(|name| text::squash(name) == text::squash(&self.problem.name))
    }

    fn is_anothers(&self, folder: &str) -> bool {
        let own = likeness_of_folder(folder, self.problem);
        self.assignment.problems.iter().any(|other| likeness_of_folder(folder, other) > own)
    }

    /// The outermost comes first, and among equals one with the problem's name in its own.
    fn standing(&self, folder: &str) -> (usize, Reverse<Likeness>) {
        (folder.matches('/').count(), Reverse(likeness_of_folder(folder, self.problem)))
    }

    /// How many of the files a folder has, and how many of those are more than the template.
    fn merit(&self, folder: &str, signs: &[String]) -> (usize, usize, bool) {
        let found: Vec<usize> =
            signs.iter().filter_map(|sign| self.file_at(folder, sign)).collect();
        let own =
            found.iter().filter(|&&at| !self.problem.is_template(&self.files[at].text)).count();
        // Any number of a project's folders may have a build file, and the outermost is the root.
        let most = if self.project.required.is_empty() { 1 } else { usize::MAX };
        (found.len().min(most), own.min(most), self.is_named_for_problem(folder))
    }

    /// The folders that hold any of the files, the likeliest root first.
    fn ranked_folders(&self, signs: &[String]) -> Vec<String> {
        let mut folders = BTreeSet::new();
        for path in self.paths {
            let cuts = signs.iter().filter_map(|sign| {
                Some((path.split_at_checked(path.len().checked_sub(sign.len())?)?, sign))
            });
            let fitting = cuts.filter(|((folder, rest), sign)| {
                folder_of(folder) == *folder && rest.eq_ignore_ascii_case(sign)
            });
            folders.extend(fitting.map(|((folder, _), _)| folder.to_owned()));
        }
        let mut folders = Vec::from_iter(folders);
        folders.sort_by_cached_key(|folder| {
            let merit = Reverse(self.merit(folder, signs));
            (merit, self.is_anothers(folder), self.standing(folder), folder.len())
        });
        folders
    }

    fn rivals(&self, best: &str, others: &[String], signs: &[String]) -> Vec<String> {
        let (depth, named) = self.standing(best);
        let is_out_of_question = |folder: &str| {
            let is_inner = self.project.required.is_empty() && folder.starts_with(best);
            let is_other_work = self.standing(folder).0 == depth && self.standing(folder).1 > named;
            is_inner || is_other_work || self.is_anothers(folder)
        };
        let mut rivals = Vec::new();
        let merit = self.merit(best, signs);
        let is_as_good =
            |other: &str| !is_out_of_question(other) && self.merit(other, signs) == merit;
        for other in others.iter().filter(|other| is_as_good(other)) {
            let in_both = |sign: &String| self.file_at(other, sign).zip(self.file_at(best, sign));
            let differs = |&(theirs, ours): &(usize, usize)| {
                self.project.required.is_empty() || self.files[theirs].text != self.files[ours].text
            };
            let first = signs.iter().filter_map(in_both).find(differs);
            rivals.extend(first.map(|(at, _)| self.files[at].handed_in_as.to_owned()));
        }
        rivals
    }

    /// The folder of a file that is like a required one, or of the problem, or around all the sources.
    fn folder_without_signs(&self) -> String {
        if let Some(at) =
            self.project.required.iter().find_map(|required| self.stand_in(required, ""))
        {
            return folder_of(&self.paths[at]).to_owned();
        }
        let sources = (0..self.paths.len()).filter(|&at| self.files[at].is_source());
        let mut folders: Vec<&str> = sources.map(|at| folder_of(&self.paths[at])).collect();
        let best = folders.iter().map(|folder| likeness_of_folder(folder, self.problem)).max();
        // A folder such as `stack_old` may lie beside the work, but not beside another problem's.
        if best > Some(Likeness::Near) || folders.iter().any(|folder| self.is_anothers(folder)) {
            folders.retain(|folder| Some(likeness_of_folder(folder, self.problem)) == best);
        }
        let is_provided =
            |name: &str| self.project.provided.iter().any(|file| file.path.starts_with(name));
        let mut root = String::new();
        for name in folders.first().into_iter().flat_map(|first| first.split_inclusive('/')) {
            let deeper = format!("{root}{name}");
            let is_inner = INNER_FOLDERS.contains(&name.trim_end_matches('/'))
                || is_provided(name)
                || self.is_a_package_to_tests(&deeper);
            if is_inner || !folders.iter().all(|folder| folder.starts_with(&deeper)) {
                break;
            }
            root = deeper;
        }
        root
    }

    /// Whether tests in Python reach a folder's modules by its name, as in `adt.queue`.
    fn is_a_package_to_tests(&self, folder: &str) -> bool {
        let Some(python) = self.assignment.languages.get("python3") else { return false };
        let name = base_name(folder.trim_end_matches('/'));
        let has = |module: &str| self.file_at(folder, &format!("{module}.py")).is_some();
        let is_imported_by = |file: &File| {
            file.extension() == "py"
                && syntax::imported(python, &file.text()).iter().any(|import| {
                    let mut parts = import.split('.');
                    parts.next() == Some(name) && !has(name) && parts.next().is_some_and(has)
                })
        };
        // Students' tests are not yet known, so the solution itself has to show it.
        let is_for_own_tests = self.whose == Whose::Staff && !self.project.own_tests.is_empty();
        self.project.test_files.iter().any(is_imported_by)
            || is_for_own_tests
                && (has("__init__") || self.files.iter().any(|it| is_imported_by(&it.file)))
    }

    /// The one file, best within `folder`, that has a required file's name or nearly so.
    fn stand_in(&self, required: &str, folder: &str) -> Option<usize> {
        let glob = FileGlob::new(&globset::escape(base_name(required))).ok()?;
        let rank = |at: usize| {
            Some((self.likeness_to(required, &glob, at)?, self.paths[at].starts_with(folder)))
        };
        let best = (0..self.paths.len()).filter_map(rank).max()?;
        let mut equals = (0..self.paths.len()).filter(|&at| rank(at) == Some(best));
        let first = equals.next()?;
        equals.all(|other| self.files[other].text == self.files[first].text).then_some(first)
    }

    /// None if the file at an index cannot stand in for the required one, whose name is `glob`.
    fn likeness_to(&self, required: &str, glob: &FileGlob, at: usize) -> Option<Likeness> {
        let (path, likeness) = (&self.paths[at], names::likeness(glob, &self.paths[at]));
        // Notepad adds `.txt` to a name that has no extension.
        let is_alike =
            match (&*stem_and_extension(path).1.to_lowercase(), stem_and_extension(required).1) {
                ("txt", "") | ("ipynb", "py") => likeness == Likeness::Same,
                (own, wanted) => own.eq_ignore_ascii_case(wanted) && likeness > Likeness::None,
            };
        let provided = self.project.provided.iter().map(|file| &file.path);
        let mut others = self.project.required.iter().chain(provided).filter(|it| *it != required);
        let is_another = others.any(|it| base_name(it).eq_ignore_ascii_case(base_name(path)));
        let is_test = names::is_sideline(path) && !names::is_sideline(required);
        (is_alike && !is_another && !is_test && self.files[at].really_is.is_none())
            .then_some(likeness)
    }

    /// A notebook of any name will do where one is asked for, and otter also takes a script. Among
    /// several problems, a file has to be named like the one that it stands for.
    fn under_any_name(&self, required: &str) -> Vec<usize> {
        let is_otters = self.project.frameworks.contains(&Framework::Otter);
        let is_only_one = self.project.frameworks.contains(&Framework::Nbgrader)
            && self.project.required.iter().filter(|it| notebook::is_one(it)).count() == 1;
        if !(is_otters || is_only_one) || !notebook::is_one(required) {
            return Vec::new();
        }
        let stem = |path| text::squash(stem_and_extension(path).0);
        let of_staff = self.project.provided.iter().chain(&self.project.test_files);
        let known = Vec::from_iter(of_staff.map(|file| &file.path).chain(&self.project.required));
        let mut found = Vec::from_iter(0..self.paths.len());
        found.retain(|&at| {
            let path = &self.paths[at];
            (self.assignment.problems.len() == 1 || stem(path) == stem(required))
                && known.iter().all(|other| base_name(other) != base_name(path))
        });
        if !is_otters || found.iter().any(|&at| notebook::is_one(&self.paths[at])) {
            found.retain(|&at| notebook::is_one(&self.paths[at]));
        } else {
            found.retain(|&at| {
                self.paths[at].ends_with(".py") && !names::is_sideline(&self.paths[at])
            });
        }
        found.retain(|&at| self.files[at].really_is.is_none());
        found
    }

    /// The chosen file, if it is another version of this required one more than of any other.
    fn chosen_for(&self, required: &str) -> Option<usize> {
        let at = self.chosen?;
        let likeness = |required: &String| {
            self.likeness_to(
                required,
                &FileGlob::new(&globset::escape(base_name(required))).ok()?,
                at,
            )
        };
        let wanted = self.project.named_tests().chain(self.project.required.iter().rev());
        let alike = wanted.filter(|it| likeness(it).is_some());
        alike.max_by_key(|it| likeness(it)).filter(|it| *it == required).map(|_| at)
    }

    /// Whether the student's tests have the name that is asked for, and cannot stay where they are.
    /// In a folder of the student's choice, they may find the code by a relative path.
    fn is_misplaced(&self, tests: &str, root: &Root) -> bool {
        let is_it = |path: &str| base_name(path).eq_ignore_ascii_case(base_name(tests));
        let is_well_placed = |path: &str| {
            path == tests || is_it(path) && path.contains('/') && !tests.ends_with(".rs")
        };
        self.paths.iter().any(|path| is_it(path))
            && self.stand_in(tests, "").is_some()
            && !root.placed.iter().any(|one| is_well_placed(&one.path))
    }

    /// Where Maven's folder of Java sources is taken for the root, these lie outside that.
    fn add_resources_of_tests(&self, folder: &str, root: &mut Root) {
        let Some((around, _)) = folder.rsplit_once("src/") else { return };
        for (at, path) in self.paths.iter().enumerate() {
            let path = path.strip_prefix(around).filter(|it| it.starts_with("src/test/resources/"));
            let is_new = |path: &&str| root.placed.iter().all(|it| it.at != at && it.path != *path);
            let found = path.filter(is_new).map(|path| Placed { at, path: path.to_owned() });
            root.placed.extend(found);
        }
    }

    fn put_in_place(&self, required: &str, folder: &str, root: &mut Root) {
        let others = self.under_any_name(required);
        let mut found = self
            .chosen
            .filter(|at| others.contains(at))
            .or_else(|| self.chosen_for(required))
            .or_else(|| self.file_at(folder, required))
            .or_else(|| self.stand_in(required, folder));
        if let (None, [first, rivals @ ..]) = (found, &others[..]) {
            found = Some(*first);
            root.rivals.extend(rivals.iter().map(|&at| self.files[at].handed_in_as.to_owned()));
        }
        let Some(at) = found else { return root.missing.push(required.to_owned()) };
        let path = &self.paths[at];
        if path.strip_prefix(folder) == Some(required) {
            return;
        }
        if others != [at] {
            root.notes.push(format!("{} was taken as {required}", self.files[at].handed_in_as));
        }
        root.placed.retain(|one| one.at != at && one.path != required);
        root.placed.push(Placed { at, path: required.to_owned() });
        // The sources beside it go with it, as they do when an upload has lost its folders.
        let Some(from) =
            folder_of(path).strip_prefix(folder).filter(|from| *from != folder_of(required))
        else {
            return;
        };
        let taken: BTreeSet<String> = root.placed.iter().map(|one| one.path.clone()).collect();
        for one in &mut root.placed {
            let is_beside = folder_of(&one.path) == from
                && stem_and_extension(&one.path).1 == stem_and_extension(required).1;
            let moved = format!("{}{}", folder_of(required), base_name(&one.path));
            if is_beside && !self.project.required.contains(&one.path) && !taken.contains(&moved) {
                one.path = moved;
            }
        }
    }
}
