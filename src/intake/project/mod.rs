//! Makes a project of whatever was handed in: finds its root, and lays the staff's files over it.

mod link;
mod package;
mod root;
mod stale;
mod work;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::candidate::Candidate;
use super::fit::Fit;
use super::narrow::{is_named_main, narrow};
use super::submission::Submission;
use super::supplied::Places;
use super::{assemble, companions};
use crate::basics::text;
use crate::config::{Assignment, Problem};
use crate::files::{File, base_name, folder_of, is_header, stem_and_extension};
use crate::model::Unused;
use crate::settings::{Language, Languages, Project};
use crate::syntax::notebook;
use crate::toolchain::{BuildPlan, ProjectTree, Sources};

use self::root::{Placed, Root};

pub struct Found {
    pub sources: Sources,
    /// It has every required file.
    pub is_whole: bool,
    /// The indices of the files that are in it, the main one first.
    pub used: Vec<usize>,
    /// For the student.
    pub notes: Vec<String>,
    /// Other copies of the project that the student may have meant.
    pub rivals: Vec<String>,
    /// For staff, should the program fail.
    pub doubts: Vec<String>,
    /// For staff in any case.
    pub warnings: Vec<String>,
}

pub enum Refusal {
    Missing,
    /// With what to tell the student.
    Lacking(String),
    Unclear(String),
}

pub fn find(
    files: &[Candidate],
    submission: &Submission,
    problem: &Problem,
    assignment: &Assignment,
) -> Result<Found, Refusal> {
    let project = problem.project.as_ref().expect("it is only asked of projects");
    let Root { mut placed, missing, mut notes, mut rivals, folder, is_anothers } =
        root::find(files, problem, assignment, project, submission);
    if !missing.is_empty() && missing.len() == project.required.len() {
        return Err(Refusal::Lacking(lacking(&missing)));
    }
    let mut doubts: Vec<String> =
        notes.iter().map(|note| format!("it fails, perhaps by a guess: {note}")).collect();
    let mut warnings = Vec::from_iter((!missing.is_empty()).then(|| lacking(&missing)));
    notes.extend(warnings.iter().cloned());
    if is_anothers {
        warnings
            .push(format!("{folder} was graded for this problem, though it is named for another"));
    }
    let mut folders: BTreeSet<String> =
        placed.iter().map(|one| folder_of(&one.path).to_owned()).collect();
    folders.extend(
        submission.folders.iter().filter_map(|path| path.strip_prefix(&folder)).map(str::to_owned),
    );
    stale::remove(&mut placed, files, project);
    let (replaced, note) = make_way_for_provided(&mut placed, files, project);
    notes.extend(note);

    let plan = BuildPlan::of(project);
    let main = main_file(&placed, files, problem, assignment).ok_or(Refusal::Missing)?;
    let first = placed.remove(main);
    placed.insert(0, first);
    let language =
        language(&placed, files, problem, &assignment.languages).map_err(Refusal::Unclear)?;
    let own = placed.iter().map(|one| files[one.at].file.at(&one.path));
    let mut sources = Sources { plan, ..Sources::new(language, own.collect()) };
    let mut tree = ProjectTree {
        settings: project.clone(),
        provided: provided(project, &placed, files, submission),

        own_names: own_names(&placed, files, project),
        empty_folders: stale::empty_folders(folders, &placed, project),
        ..ProjectTree::default()
    };
    sources.project = Some(tree.clone());
    let is_code = |at: &usize| {
        let one = &placed[*at];
        companions::is_written_in(&files[one.at], &sources.language) || is_header(&one.path)
    };
    let code: Vec<usize> = (0..placed.len()).filter(is_code).collect();
    let mended =
        [assemble::match_names(&mut sources, &code, problem), package::remove(&mut sources)];
    for note in mended.into_iter().flatten() {
        doubts.push(format!("it fails, perhaps by a guess: {note}"));
        notes.push(note);
    }
    let others = link::choose(&mut tree, &sources, problem, &assignment.languages)
        .map_err(Refusal::Unclear)?;
    if let BuildPlan::Language { other_helpers } = &mut sources.plan {
        *other_helpers = others;
    }
    tree.work = work::of(&sources, &tree, &assignment.languages);
    rivals.extend(work::rivals(&placed, files, &tree));
    sources.project = Some(tree);
    let used = placed.iter().map(|one| one.at).chain(replaced).collect();
    Ok(Found { sources, is_whole: missing.is_empty(), used, notes, rivals, doubts, warnings })
}

/// A reference or a known solution, as a submission. A lone file may have any name.
pub fn of_staff(
    path: &Path,
    problem: &Problem,
    assignment: &Assignment,
) -> Result<Sources, String> {
    let mut submission = Submission::read(path, &[]);
    if let Some(damaged) = submission.damaged.first() {
        return Err(format!("cannot be read: {}", damaged.reason));
    }
    if let [only] = &mut submission.files[..] {
        let required = problem.project.iter().flat_map(|project| &project.required);
        let is_alike = |path: &&String| stem_and_extension(path).1 == only.extension();
        if let [required] = required.filter(is_alike).collect::<Vec<_>>()[..] {
            only.path = required.clone();
        }
    }
    let sources = submission.files.iter().map(|file| Candidate::new(file, &assignment.languages));
    let files: Vec<_> =
        sources.chain(submission.attachments.iter().map(Candidate::attachment)).collect();
    match find(&files, &submission, problem, assignment) {
        Ok(found) if found.is_whole => Ok(found.sources),
        Ok(found) => Err(format!("is not a whole submission: {}", found.warnings[0])),
        Err(Refusal::Missing) => Err("holds no source".to_owned()),
        Err(Refusal::Lacking(why) | Refusal::Unclear(why)) => {
            Err(format!("is not a whole submission: {why}"))
        }
    }
}

pub fn why_unused(file: &Candidate) -> &'static str {
    if stale::is_compiled(&file.file) {
        "it is a compiled file"
    } else {
        "it lies outside the project, or is left over from a build"
    }
}

fn own_names(placed: &[Placed], files: &[Candidate], project: &Project) -> Vec<(String, String)> {
    let own_name = |one: &Placed| {
        let (given, wanted) = (base_name(files[one.at].handed_in_as), base_name(&one.path));
        // What an LMS has added is not the student's doing.
        let has_suffix = given
            .strip_prefix(stem_and_extension(wanted).0)
            .is_some_and(|rest| rest.starts_with('-'));
        (one.path.clone(), if has_suffix { wanted } else { given }.to_owned())
    };
    placed.iter().filter(|one| project.required.contains(&one.path)).map(own_name).collect()
}

fn lacking(missing: &[String]) -> String {
    match missing {
        [only] => format!("the required file {only} was not handed in"),
        _ => format!("the required files {} were not handed in", text::list(missing)),
    }
}

/// Takes out the student's files that a staff file replaces. Returns them, and a note on those
/// that differ from it.
fn make_way_for_provided(
    placed: &mut Vec<Placed>,
    files: &[Candidate],
    project: &Project,
) -> (Vec<usize>, Option<String>) {
    let mut places = Places::default();
    for File { path, .. } in &project.provided {
        places.take(&path.to_lowercase());
        // A tool reads the first build file that it finds, which has to be the staff's.
        let rivals =
            project.tools.iter().map(|tool| &tool.build_files).filter(|names| names.contains(path));
        rivals.flatten().for_each(|name| places.take(&name.to_lowercase()));
    }
    let is_in_the_way = |one: &mut Placed| {
        !project.required.contains(&one.path) && !places.is_free(&one.path.to_lowercase())
    };
    let replaced: Vec<Placed> = placed.extract_if(.., is_in_the_way).collect();
    let is_changed = |one: &&Placed| {
        let is_same = |bytes: &[u8]| text::clean(bytes) == text::clean(&files[one.at].file.bytes);
        !project.provided.iter().any(|File { path, bytes }| *path == one.path && is_same(bytes))
    };
    let changed = text::list(replaced.iter().filter(is_changed).map(|one| &one.path));
    let note = (!changed.is_empty())
        .then(|| format!("the staff's version was used in place of {changed}"));
    (replaced.iter().map(|one| one.at).collect(), note)
}

/// The staff's files; and for the project's commands, each notebook as it was handed in.
fn provided(
    project: &Arc<Project>,
    placed: &[Placed],
    files: &[Candidate],
    submission: &Submission,
) -> Vec<File> {
    let mut provided = project.provided.clone();
    for one in placed
        .iter()
        .filter(|one| BuildPlan::of(project).is_by_commands() && notebook::is_one(&one.path))
    {
        let original = submission.files.iter().find(|file| file.path == files[one.at].handed_in_as);
        provided.extend(original.map(|file| file.at(&one.path)));
    }
    provided
}

/// The index in `placed` of the file that checks read first, and that drivers call.
fn main_file(
    placed: &[Placed],
    files: &[Candidate],
    problem: &Problem,
    assignment: &Assignment,
) -> Option<usize> {
    let project = problem.project.as_ref()?;
    let is_source = |one: &Placed| files[one.at].is_source();
    let may_be_for_it = |one: &&Placed| {
        let own = Fit::of(&files[one.at], problem);
        project.required.contains(&one.path)
            || assignment.problems.iter().all(|other| Fit::of(&files[one.at], other) <= own)
    };
    let rank = |one: &Placed| {
        let name = base_name(&one.path);
        let is_named = problem
            .files
            .iter()
            .any(|glob| glob.matcher.is_match(name) || glob.matcher.is_match(&one.path));
        let required_at = project.required.iter().position(|path| *path == one.path);
        let is_work = is_source(one) || is_header(&one.path);
        let is_allowed = files[one.at]
            .language
            .is_none_or(|own| problem.takes(own, &assignment.languages).is_some());
        let is_beside_the_work = files[one.at].is_sideline()
            && required_at.is_none()
            && !(is_named && name.ends_with(".sql"));
        let is_provided_for = project
            .provided
            .iter()
            .any(|file| stem_and_extension(&file.path).1 == stem_and_extension(name).1);
        let wishes = [
            is_work && is_named && problem.names_its_files,
            is_work && required_at.is_some(),
            is_allowed,
            is_source(one) && !is_beside_the_work,
            is_work,
            is_named,
            is_named_main(&files[one.at]),
            is_provided_for || required_at.is_some(),
        ];
        (wishes.map(|is_met| !is_met), required_at.unwrap_or(usize::MAX))
    };
    let best = placed.iter().filter(may_be_for_it).map(rank).min()?;
    let equals: Vec<usize> = placed
        .iter()
        .filter(may_be_for_it)
        .filter(|one| rank(one) == best)
        .map(|one| one.at)
        .collect();
    let at = narrow(files, &equals).ok().flatten().unwrap_or(equals[0]);
    let is_work = files[at].is_source() || is_header(&files[at].file.path);
    let is_taken = is_work
        || !project.required.is_empty()
        || !files[at].text.is_empty() && BuildPlan::of(project).is_by_commands();
    placed.iter().position(|one| one.at == at).filter(|_| is_taken)
}

/// That of the main file, which is the first of `placed`.
fn language(
    placed: &[Placed],
    files: &[Candidate],
    problem: &Problem,
    languages: &Languages,
) -> Result<Arc<Language>, String> {
    let project = problem.project.as_ref().expect("it is only asked of projects");
    let main = &files[placed[0].at];
    if is_header(&placed[0].path) {
        let paths = placed
            .iter()
            .map(|one| &one.path)
            .chain(project.provided.iter().map(|file| &file.path));
        let of_sources = paths.filter_map(|path| languages.of(stem_and_extension(path).1, b""));
        let usual = ["cpp", "c"].into_iter().filter_map(|id| languages.get(id));
        let extension = stem_and_extension(&placed[0].path).1;
        let mut candidates = of_sources.chain(usual);
        if let Some(language) =
            candidates.find(|one| one.reads(extension) && problem.allows(&one.id))
        {
            return Ok(language.clone());
        }
    }
    let needs_none = BuildPlan::of(project).is_by_commands()
        || problem.groups.iter().all(|group| !group.has_fixtures());
    match main.language_for(problem, languages) {
        Ok(language) => Ok(language.clone()),
        // The project's commands may build any language.
        Err(_) if main.language.is_none() && needs_none => Ok(Arc::new(Language {
            id: "other".to_owned(),
            extensions: Some(vec![stem_and_extension(&placed[0].path).1.to_owned()]),
            ..Language::default()
        })),
        Err(why) => Err(why),
    }
}

/// A corrected project that is only some of the files, with the rest from what was handed in.
pub fn overlaid(handed_in: &Sources, corrected: &Sources) -> Submission {
    let is_replaced = |file: &&File| corrected.files.iter().any(|new| new.path == file.path);
    let mut files: Vec<File> = handed_in
        .files
        .iter()
        .filter(|file| !is_replaced(file))
        .chain(&corrected.files)
        .cloned()
        .collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Submission { files, ..Submission::default() }
}

/// A list of unused files, in which a folder stands for its files if they are many and none is used.
pub fn by_folder<'u>(unused: Vec<Unused>, used: impl Iterator<Item = &'u str>) -> Vec<Unused> {
    const MANY: usize = 4;
    let mut in_use = Places::default();
    used.for_each(|path| in_use.take(path));
    let mut by_folder: BTreeMap<String, Vec<Unused>> = BTreeMap::new();
    for file in unused {
        let mut ends = file.path.match_indices('/').map(|(at, _)| at);
        let folder = ends
            .find(|&end| in_use.is_free(&file.path[..end]))
            .map_or("", |end| &file.path[..=end]);
        by_folder.entry(folder.to_owned()).or_default().push(file);
    }
    let listed = |(folder, files): (String, Vec<Unused>)| {
        let stands_for_them = !folder.is_empty() && files.len() >= MANY;
        if stands_for_them {
            vec![Unused::new(folder, "it is no part of a project that was graded")]
        } else {
            files
        }
    };
    by_folder.into_iter().flat_map(listed).collect()
}
