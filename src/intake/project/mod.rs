//! Makes a project of whatever was handed in: finds its root, and lays the staff's files over it.

mod link;
mod main_file;
mod of_staff;
mod package;
mod root;
mod stale;
mod versions;
mod work;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::candidate::Candidate;
use super::choice::{Choice, Guesses, Taken, Work};
use super::submission::Submission;
use super::supplied::Places;
use super::{assemble, companions};
use crate::basics::text;
use crate::config::{Assignment, Problem};
use crate::files::{File, base_name, folder_of, is_header, stem_and_extension};
use crate::model::Unused;
use crate::settings::{Framework, Language, Languages, Project};
use crate::suites::otter;
use crate::syntax::notebook;
use crate::toolchain::{BuildPlan, ProjectTree, Sources};

pub use self::of_staff::{laid_over, of_staff};
pub use self::root::Whose;
use self::root::{Placed, Root};
use self::versions::Versions;

/// Returns the work, and the indices of the files that are in it, the main one first. The error is
/// any choice but `Found`.
pub fn find(
    files: &[Candidate],
    submission: &Submission,
    whose: Whose,
    project: &Arc<Project>,
    problem: &Problem,
    assignment: &Assignment,
) -> Result<(Work, Vec<usize>), Choice> {
    let Root { mut placed, mut missing, mut notes, rivals, folder, is_anothers, paths, chosen } =
        root::find(files, whose, problem, assignment, project, submission);
    missing.retain(|path| whose == Whose::Student || !project.is_own_test(path));
    let has_tests =
        whose == Whose::Student && placed.iter().any(|it| project.is_own_test(&it.path));
    if !missing.is_empty() && missing.len() == project.required.len() && !has_tests {
        return Err(Choice::Lacking(lacking(&missing)));
    }
    let is_lacked =
        |file: &&Candidate| missing.iter().any(|it| base_name(it) == base_name(&file.file.path));
    let mut damaged =
        files.iter().filter(|file| notebook::is_one(&file.file.path)).filter(is_lacked);
    if let Some((path, kind)) = damaged.find_map(|file| Some((file.handed_in_as, file.really_is?)))
    {
        return Err(Choice::Unclear(format!("{path} was not used: it is {kind}")));
    }
    let is_partial = !missing.is_empty();
    let mut guesses = Guesses { rivals, mended: notes.clone(), is_partial, ..Guesses::default() };
    guesses.warnings.extend(is_partial.then(|| lacking(&missing)));
    notes.extend(guesses.warnings.iter().cloned());
    if is_anothers {
        guesses
            .warnings
            .push(format!("{folder} was graded for this problem, though it is named for another"));
    }
    let own_folders = submission.folders.iter().filter_map(|path| path.strip_prefix(&folder));
    let folders = placed.iter().map(|one| folder_of(&one.path)).chain(own_folders);
    let folders: BTreeSet<String> = folders.map(str::to_owned).collect();
    stale::remove(&mut placed, files, project);
    let (replaced, note) = make_way_for_provided(&mut placed, files, project);
    notes.extend(note);

    let (plan, languages) = (BuildPlan::of(project), &assignment.languages);
    let main = main_file::of(&placed, files, whose, project, problem, assignment);
    let main = main.filter(|&main| may_be_work(&files[placed[main].at], project, &plan));
    let versions = Versions { files, project, assignment };
    notes.extend(versions.settle(&mut placed, main.ok_or(Choice::Missing)?, chosen));
    let language =
        language(&placed, files, project, &plan, problem, languages).map_err(Choice::Unclear)?;
    let required = placed.iter().filter(|one| project.required.contains(&one.path));
    let mut tree = ProjectTree {
        settings: project.clone(),
        provided: project.provided.clone(),
        own_names: required
            .map(|one| (one.path.clone(), files[one.at].own_name(&paths[one.at]).to_owned()))
            .collect(),
        empty_folders: stale::empty_folders(folders, &placed, project),
        notebooks: notebooks_as_handed_in(&placed, files, submission),
        ..ProjectTree::default()
    };
    if plan.is_by_commands() {
        // They may work on a notebook itself, and not on the script that is made of it.
        tree.provided.extend(tree.notebooks.clone());
    }
    let mut own = Vec::from_iter(placed.iter().map(|one| files[one.at].file.at(&one.path)));
    let main = &files[placed[0].at];
    if project.frameworks.contains(&Framework::Otter) && main.file.extension() == "py" {
        own[0] = File::new(&own[0].path, otter::as_notebook(&main.text).into_bytes());
    }
    let mut sources = Sources { plan, project: Some(tree.clone()), ..Sources::new(language, own) };
    let mended = mend(&mut sources, &placed, files, problem);
    notes.extend_from_slice(&mended);
    guesses.mended.extend(mended);
    let others = link::choose(&mut tree, &sources, problem, languages).map_err(Choice::Unclear)?;
    if let BuildPlan::Language { other_helpers } = &mut sources.plan {
        *other_helpers = others;
    }
    tree.work = work::of(&sources, &tree, languages);
    guesses.rivals.extend(versions.rivals(&placed, &tree.work));
    sources.project = Some(tree);
    let used = placed.iter().map(|one| one.at).chain(replaced).collect();
    let taken = placed
        .iter()
        .map(|one| Taken { path: one.path.clone(), original: files[one.at].original.clone() });
    Ok((Work { sources, taken: taken.collect(), own_name: None, notes, guesses }, used))
}

/// Where nothing is required, the main file has to be code, or text that the project's commands may build.
fn may_be_work(main: &Candidate, project: &Project, plan: &BuildPlan) -> bool {
    main.is_source()
        || is_header(&main.file.path)
        || !project.required.is_empty()
        || !main.text.is_empty() && plan.is_by_commands()
        || project.commands.iter().flatten().any(|word| word == base_name(&main.file.path))
}

/// Mends what only worked on the student's own machine, and says what that was.
fn mend(
    sources: &mut Sources,
    placed: &[Placed],
    files: &[Candidate],
    problem: &Problem,
) -> Vec<String> {
    let is_code = |one: &Placed| {
        companions::is_written_in(&files[one.at], &sources.language) || is_header(&one.path)
    };
    let code: Vec<usize> = (0..placed.len()).filter(|&at| is_code(&placed[at])).collect();
    let matched = assemble::match_names(sources, &code, problem);
    matched.into_iter().chain(package::remove(sources)).collect()
}

pub fn why_unused(file: &Candidate) -> &'static str {
    if stale::is_compiled(&file.file) {
        "it is a compiled file"
    } else {
        "it lies outside the project, or is left over from a build"
    }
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

fn notebooks_as_handed_in(
    placed: &[Placed],
    files: &[Candidate],
    submission: &Submission,
) -> Vec<File> {
    let original = |one: &Placed| {
        let file = submission.files.iter().find(|file| file.path == files[one.at].handed_in_as)?;
        Some(file.at(&one.path))
    };
    placed.iter().filter(|one| notebook::is_one(&one.path)).filter_map(original).collect()
}

/// That of the main file, which is the first of `placed`.
fn language(
    placed: &[Placed],
    files: &[Candidate],
    project: &Project,
    plan: &BuildPlan,
    problem: &Problem,
    languages: &Languages,
) -> Result<Arc<Language>, String> {
    let main = &files[placed[0].at];
    if is_header(&placed[0].path) {
        let paths = placed.iter().map(|one| &one.path);
        let paths = paths.chain(project.provided.iter().map(|file| &file.path));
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
    let needs_none =
        plan.is_by_commands() || problem.groups.iter().all(|group| !group.has_fixtures());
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
    let kept = handed_in.files.iter().filter(|file| !is_replaced(file));
    let mut files: Vec<File> = kept.chain(&corrected.files).cloned().collect();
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
        let free = ends.find(|&end| in_use.is_free(&file.path[..end]));
        let folder = free.map_or("", |end| &file.path[..=end]);
        by_folder.entry(folder.to_owned()).or_default().push(file);
    }
    for (folder, files) in &mut by_folder {
        if !folder.is_empty() && files.len() >= MANY {
            *files = vec![Unused::new(folder, "it is no part of a project that was graded")];
        }
    }
    by_folder.into_values().flatten().collect()
}
