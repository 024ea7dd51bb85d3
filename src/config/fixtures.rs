//! The cases on disk: `<problem>/<group>/<case>.in`, `.args` or `.dialogue`, each with its goldens.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::assignment::Assignment;
use super::problem::Problem;
use super::stand_ins::{self, Given};
use super::{answers, goldens, idle_fixtures, test_list};
use crate::basics::{Diagnostic, Dialogue, Points, text};
use crate::files::{
    File, Input, Mending, files_in, is_hidden_or_litter, read_file, with_empty_folders,
};
use crate::model::Part;
use crate::settings::{Case, Group, GroupKind, Mode, Mutant, PROMPT_ENDS, StudentTests};

/// The group of the cases that lie loose in a problem's folder.
const LOOSE: &str = "main";

/// The extensions of the folders that belong to one case.
const CASE_FOLDERS: [&str; 2] = [".files", ".expected"];

/// An `.in` or `.ans` file.
pub struct Fixture {
    /// For a case that has only arguments or a dialogue, where its `.in` would be.
    pub path: PathBuf,
    pub group: String,
    /// `group/case`.
    pub case: String,
    pub is_input: bool,
}

pub fn list(folder: &Path) -> Result<Vec<Fixture>, Diagnostic> {
    let (mut found, mut implied) = (Vec::new(), Vec::new());
    if !folder.exists() {
        return Ok(found);
    }
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    let is_ours = |name: &str| {
        !is_hidden_or_litter(name) && !CASE_FOLDERS.iter().any(|end| name.ends_with(end))
    };
    for entry in walk.filter_entry(|entry| is_ours(&entry.file_name().to_string_lossy())) {
        let path = entry.map_err(|error| Diagnostic::io("read", folder, error))?.into_path();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let relative = path.strip_prefix(folder).unwrap_or(&path).with_extension("");
        let mut names: Vec<_> = relative.iter().map(|name| name.to_string_lossy()).collect();
        let is_misnamed =
            |name: &str| [".in", ".args", ".dialogue"].iter().any(|end| name.ends_with(end));
        if extension == "txt" && names.last().is_some_and(|name| is_misnamed(name)) {
            let error = Diagnostic::new(format!("{} would not be used as a case", path.display()));
            return Err(error.help("take `.txt` off its name, and off that of its golden"));
        }
        if matches!(&*extension, "in" | "ans" | "args" | "dialogue") && path.is_file() {
            if names.len() == 1 {
                names.insert(0, LOOSE.into());
            }
            let (group, case) = (names[0].to_string(), names.join("/"));
            if matches!(&*extension, "in" | "ans") {
                found.push(Fixture { group, case, is_input: extension == "in", path });
            } else {
                implied.push(Fixture {
                    group,
                    case,
                    is_input: true,
                    path: path.with_extension("in"),
                });
            }
        }
    }
    let inputs = found.iter().filter(|fixture| fixture.is_input);
    let mut cases: HashSet<String> = inputs.map(|fixture| fixture.case.clone()).collect();
    found.extend(implied.into_iter().filter(|fixture| cases.insert(fixture.case.clone())));
    found.sort_by(|a, b| (&a.case, &a.path).cmp(&(&b.case, &b.path)));
    Ok(found)
}

/// The groups of a problem that declares none: `sample` first, then the others by name.
pub(super) fn discover_groups(base: &Group) -> Result<Vec<Group>, Diagnostic> {
    let inputs = list(&base.folder)?.into_iter().filter(|fixture| fixture.is_input);
    let mut names: Vec<String> = inputs.map(|fixture| fixture.group).collect();
    names.sort_by_key(|name| (name != "sample", name.clone()));
    names.dedup();
    let group = |name: String| Group {
        visible: name == "sample",
        folder: base.folder.join(&name),
        part: Part { name, ..Part::default() },
        limits: base.limits,
        comparison: base.comparison.clone(),
        expect: base.expect.clone(),
        reference: base.reference.clone(),
        ..Group::default()
    };
    Ok(names.into_iter().map(group).collect())
}

/// The input that a generator writes for a seed.
pub fn generated_path(group: &Group, seed: u64) -> PathBuf {
    group.folder.join(format!("seed-{seed:03}.in"))
}

/// The seed of a generated input or its golden.
pub fn seed_of(group: &Group, path: &Path) -> Option<u64> {
    let seed = path.file_stem()?.to_str()?.strip_prefix("seed-")?.parse().ok()?;
    (generated_path(group, seed) == path.with_extension("in")).then_some(seed)
}

/// The fixtures of a problem, all of which have to lie in its groups.
pub fn of_problem(problem: &Problem) -> Result<Vec<Fixture>, Diagnostic> {
    let fixtures = list(&problem.folder)?;
    let names = || problem.groups.iter().map(|group| group.part.name.as_str());
    if let Some(stray) =
        fixtures.iter().find(|f| f.is_input && !names().any(|name| name == f.group))
    {
        let message = format!("{} is in no group of `{}`", stray.path.display(), problem.name);
        let advice =
            format!("move it into {}, or declare a group `{}`", text::list(names()), stray.group);
        return Err(Diagnostic::new(message).help(advice));
    }
    if let Some(pair) =
        fixtures.windows(2).find(|p| p[0].case == p[1].case && p[0].is_input == p[1].is_input)
    {
        let (first, second) = (pair[0].path.display(), pair[1].path.display());
        return Err(Diagnostic::new(format!(
            "{first} and {second} are both the case {}",
            pair[0].case
        )));
    }
    Ok(fixtures)
}

/// What it takes for programs to get an input alike, however it was saved.
fn mending(problem: &Problem, group: &Group) -> Mending {
    match group.comparison.mode {
        _ if problem.raw_fixtures => Mending::Nothing,
        Mode::Exact => Mending::Text,
        _ => Mending::WholeLines,
    }
}

/// What a case's `.in` holds, if it has one.
pub fn saved_input(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    if path.exists() { read_file(path) } else { Ok(Vec::new()) }
}

/// What the folder `NAME.files` of a case holds.
pub fn own_files(input: &Path) -> Result<Vec<File>, Diagnostic> {
    let folder = input.with_extension("files");
    files_in(&folder).map(|files| with_empty_folders(&folder, files))
}

/// The one case of a group that runs a command.
pub fn command_case(problem: &Problem, group: &Group) -> Case {
    let name = format!("{}/command", group.part.name);
    Case {
        path: group.folder.join("command"),
        name,
        files: problem.running.support.clone(),
        ..Case::default()
    }
}

/// The cases that the config writes out for a group, with the files that every case gets.
pub fn inline_cases(problem: &Problem, group: &Group) -> Vec<Case> {
    let with_support = |case: &Case| Case {
        files: [&problem.running.support[..], &case.files].concat(),
        ..case.clone()
    };
    group.inline_cases.iter().map(with_support).collect()
}

fn dialogue(group: &Group, input: &Path) -> Result<Option<Dialogue>, Diagnostic> {
    let path = goldens::beside(input, "dialogue");
    if !path.exists() {
        return Ok(None);
    }
    let obstacles = [
        (input.exists(), "the case has an `.in` too, and a terminal has only the dialogue's input"),
        (!group.runs_the_program(), "its group calls a function"),
        (!group.comparison.checkers.is_empty(), "its group has a `checker`"),
        (group.expect.stderr, "its group expects `stderr`, which a terminal mixes with the output"),
    ];
    let dialogue = match obstacles.into_iter().find(|(holds, _)| *holds) {
        Some((_, why)) => Err(why.to_owned()),
        None => Dialogue::parse(&text::read(&read_file(&path)?)),
    };
    dialogue.map(Some).map_err(|why| Diagnostic::io("use", &path, why))
}

/// The case of an input, with its dialogue, `NAME.args` and `NAME.files/` if they lie beside it, but no golden.
pub fn unsolved(
    problem: &Problem,
    group: &Group,
    path: &Path,
    saved: &[u8],
) -> Result<Case, Diagnostic> {
    let listed = Some(goldens::beside(path, "args")).filter(|listed| listed.exists());
    let split = |listed: PathBuf| {
        shlex::split(&text::read(&read_file(&listed)?))
            .ok_or_else(|| Diagnostic::io("read", &listed, "a quote is not closed"))
    };
    let own = own_files(path)?;
    if let Some(project) = &problem.project {
        let folder = path.with_extension("files").display().to_string();
        stand_ins::refuse(project, &own, Given::ToEachRun, &folder)?;
    }
    Ok(Case {
        path: path.to_owned(),
        input: Input::mended(saved, mending(problem, group)),
        dialogue: dialogue(group, path)?,
        args: listed.map(split).transpose()?.unwrap_or_default(),
        files: [problem.running.support.clone(), own].concat(),
        ..Case::default()
    })
}

/// Reads the cases of the selected problems, and refuses a set that is not whole.
pub fn load(assignment: &mut Assignment) -> Result<(), Diagnostic> {
    if let Some(refusal) = assignment.refusal() {
        return Err(refusal);
    }
    let has_several = assignment.problems.len() > 1;
    for problem in assignment.problems.iter_mut().filter(|problem| problem.selected) {
        if let Some(package) = &problem.package {
            let place =
                if has_several { format!("in `{}`, ", problem.name) } else { String::new() };
            let warnings = package.warnings.iter().chain(&package.flaws);
            assignment.warnings.extend(warnings.map(|warning| format!("{place}{warning}")));
            waive(problem)?;
            continue;
        }
        if problem.is_document {
            continue;
        }
        let fixtures = of_problem(problem)?;
        for index in 0..problem.groups.len() {
            problem.groups[index].cases = cases_of(problem, &problem.groups[index], &fixtures)?;
            test_list::load(&mut problem.groups[index])?;
        }
        if problem.groups.is_empty() {
            return Err(no_cases(&format!("problem `{}`", problem.name), &problem.folder));
        }
        waive(problem)?;
        assignment.warnings.extend(idle_fixtures::warnings(problem));
        note_fixed_lines(problem);
        answers::note(problem);
        if problem.shares_points {
            share_points(problem);
        }
    }
    test_list::refuse_leaks(&Vec::from_iter(assignment.selected()))
}

fn waive(problem: &mut Problem) -> Result<(), Diagnostic> {
    for waiver in &problem.waivers {
        let mut cases = problem.groups.iter_mut().flat_map(|group| &mut group.cases);
        let Some(case) = cases.find(|case| case.name == waiver.case) else {
            let error = waiver.named_at.saying(format!("there is no case `{}`", waiver.case));
            return Err(error.suggest(&waiver.case, problem.cases().map(|(_, case)| &*case.name)));
        };
        case.waiver = Some(waiver.reason.clone());
    }
    Ok(())
}

/// Lines that look like prompts, and that stand in every golden though the goldens differ.
fn note_fixed_lines(problem: &mut Problem) {
    let plain = problem.cases().filter(|(group, case)| {
        group.runs_the_program() && group.expect_of(case).stdout && case.dialogue.is_none()
    });
    let goldens: Vec<&[u8]> = plain.map(|(_, case)| &*case.golden).collect();
    let Some(first) = goldens.first().filter(|first| goldens.iter().any(|other| other != *first))
    else {
        return;
    };
    let mut fixed = prompt_like_lines(first);
    for golden in &goldens {
        if fixed.is_empty() {
            return;
        }
        fixed = &fixed & &prompt_like_lines(golden);
    }
    for group in &mut problem.groups {
        group.comparison.fixed_lines = fixed.iter().cloned().collect();
    }
}

fn prompt_like_lines(golden: &[u8]) -> HashSet<String> {
    let golden = String::from_utf8_lossy(golden);
    let lines = golden.lines().map(str::trim_end);
    lines.filter(|line| line.ends_with(PROMPT_ENDS)).map(str::to_owned).collect()
}

fn share_points(problem: &mut Problem) {
    let regular = problem.groups.iter().filter(|group| !group.part.extra_credit);
    let all: Points = regular.map(Group::weight).sum();
    for group in &mut problem.groups {
        let share = group.weight().share_of(&all).unwrap_or_else(|| group.weight());
        group.part.points = &share * &Points::whole(100);
    }
}

fn no_cases(what: &str, folder: &Path) -> Diagnostic {
    Diagnostic::new(format!("{what} has no cases")).help(format!(
        "put NAME.in and NAME.ans files in {}, or run `judge reference`",
        folder.display()
    ))
}

fn cases_of(
    problem: &Problem,
    group: &Group,
    fixtures: &[Fixture],
) -> Result<Vec<Case>, Diagnostic> {
    let own: Vec<&Fixture> = fixtures.iter().filter(|f| f.group == group.part.name).collect();
    let (instead, cases) = match &group.kind {
        GroupKind::Cases | GroupKind::Function(_) if group.inline_cases.is_empty() => {
            return read_cases(problem, group, &own);
        }
        GroupKind::Cases | GroupKind::Function(_) | GroupKind::OwnCommands => {
            ("has `cases` in the config", inline_cases(problem, group))
        }
        GroupKind::Command(_) => ("runs a `command`", vec![command_case(problem, group)]),
        // They come from its list of tests.
        GroupKind::Suite(_) => ("runs a `suite`", Vec::new()),
        GroupKind::StudentTests(tests) => ("has `student_tests`", mutant_cases(group, tests)?),
    };
    let Some(stray) = own.first() else { return Ok(cases) };
    let message = format!("`{}` {instead}, so it has no case {}", group.part.name, stray.case);
    Err(Diagnostic::new(message).help("move that case into another group"))
}

/// A mutant's name tells what its fault is, so students see a number unless the group is visible.
fn mutant_cases(group: &Group, tests: &StudentTests) -> Result<Vec<Case>, Diagnostic> {
    let (name, folder, count) = (&group.part.name, tests.folder.display(), tests.mutants.len());
    if count == 0 {
        let error = tests.named_at.saying(format!("`{name}` has no mutants"));
        return Err(error.help(format!(
            "put a folder for each into {folder}, or run `judge mutants --write {folder}`"
        )));
    }
    if let Some(needed) = tests.needed.filter(|needed| *needed > count) {
        let mutants = text::count(count, "mutant");
        return Err(tests
            .named_at
            .saying(format!("`needed` is {needed}, and {folder} has {mutants}")));
    }
    let case = |(number, mutant): (usize, &Mutant)| Case {
        name: format!("{name}/{}", mutant.name),
        alias: (!group.visible).then(|| format!("{name}/fault-{number}")),
        ..Case::default()
    };
    Ok((1..).zip(&tests.mutants).map(case).collect())
}

fn read_cases(problem: &Problem, group: &Group, own: &[&Fixture]) -> Result<Vec<Case>, Diagnostic> {
    let seeds = 1..=group.generator.as_ref().map_or(0, |generator| generator.count);
    if let Some(path) = seeds.map(|seed| generated_path(group, seed)).find(|path| !path.exists()) {
        return Err(goldens::missing(group, "generated input", &path));
    }
    let mut cases = Vec::new();
    for files in own.chunk_by(|a, b| a.case == b.case) {
        let Some(input) = files.iter().find(|file| file.is_input) else { continue };
        let golden = files.iter().find(|file| !file.is_input);
        let answer = golden.map_or(input.path.with_extension("ans"), |golden| golden.path.clone());
        let mut case = unsolved(problem, group, &input.path, b"")?;
        let unreadable = |error| Diagnostic::io("read", &input.path, error);
        if input.path.exists() {
            case.input = Input::read(&input.path, mending(problem, group)).map_err(unreadable)?;
        }
        case.name = input.case.clone();
        // What is wrong with a waived case may be that it has no golden.
        if problem.waivers.iter().any(|waiver| waiver.case == case.name) && golden.is_none() {
            cases.push(case);
            continue;
        }
        if !input.path.exists() && case.dialogue.is_none() && !goldens::has_any(&case) {
            continue;
        }
        goldens::add(problem, group, &mut case, &answer)?;
        if group.calls_with_json() {
            let bytes = case.input.whole().map_err(unreadable)?;
            check_json::<Vec<serde_json::Value>>(&bytes, &input.path, "a JSON array of arguments")?;
        }
        if group.comparison.mode == Mode::Json && group.expect.stdout && case.dialogue.is_none() {
            check_json::<serde_json::Value>(&case.golden, &answer, "one JSON value")?;
        }
        cases.push(case);
    }
    if cases.is_empty() {
        return Err(no_cases(
            &format!("group `{}` of `{}`", group.part.name, problem.name),
            &group.folder,
        ));
    }
    Ok(cases)
}

fn check_json<T: serde::de::DeserializeOwned>(
    bytes: &[u8],
    path: &Path,
    what: &str,
) -> Result<T, Diagnostic> {
    serde_json::from_slice(bytes)
        .map_err(|error| Diagnostic::new(format!("{} has to hold {what}: {error}", path.display())))
}
