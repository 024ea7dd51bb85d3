//! Warnings on fixtures that decide nothing.

use std::collections::HashSet;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::goldens;
use super::problem::Problem;
use crate::basics::text;
use crate::files::is_hidden_or_litter;
use crate::settings::{Group, Mode};

/// For a problem whose cases have been read.
pub fn warnings(problem: &Problem) -> Vec<String> {
    let mut warnings = without_a_case(problem);
    warnings.extend(unexpected_goldens(problem));
    warnings.extend(empty_goldens(problem));
    warnings.extend(problem.groups.iter().filter_map(ignored_by_dialogues));
    warnings
}

fn ignored_by_dialogues(group: &Group) -> Option<String> {
    let comparison = &group.comparison;
    let dialogues = group.cases.iter().filter(|case| case.dialogue.is_some()).count();
    let has_idle_mode = dialogues == group.cases.len()
        && group.expect.files.is_empty()
        && !matches!(comparison.mode, Mode::Lines | Mode::Contains);
    (dialogues > 0 && (has_idle_mode || !comparison.forgive.is_empty() || comparison.tolerance.is_some())).then(|| {
        format!(
            "`compare`, `tolerance` and `forgive` have no effect on the dialogues of `{}`; there, use a pattern such as `<~ (?i)name`",
            group.part.name
        )
    })
}

fn unexpected_goldens(problem: &Problem) -> Option<String> {
    let paths = problem.cases().flat_map(|(group, case)| goldens::unexpected(group, case));
    let paths = text::list(paths.map(|path| path.display().to_string()));
    (!paths.is_empty())
        .then(|| format!("nothing is compared with {paths}: see the group's `expect`"))
}

/// Goldens, arguments and files that belong to no case.
fn without_a_case(problem: &Problem) -> Vec<String> {
    let cases: HashSet<PathBuf> =
        problem.cases().map(|(_, case)| case.path.with_extension("")).collect();
    let mut strays = Vec::new();
    let walk = WalkDir::new(&problem.folder).min_depth(1).follow_links(true);
    let mut walk = walk.sort_by_file_name().into_iter();
    while let Some(Ok(entry)) = walk.next() {
        let extension =
            entry.path().extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_litter = is_hidden_or_litter(&entry.file_name().to_string_lossy());
        if entry.file_type().is_dir()
            && (is_litter || extension == "files" || extension == "expected")
        {
            walk.skip_current_dir();
        }
        let is_beside_a_case = !is_litter
            && matches!(&*extension, "ans" | "args" | "err" | "exit" | "expected" | "files");
        if is_beside_a_case && !cases.contains(&entry.path().with_extension("")) {
            let lacks = if extension == "args" { "no input and no golden" } else { "no input" };
            strays.push(format!("{} has {lacks}, so it is no case", entry.path().display()));
        }
    }
    strays
}

fn empty_goldens(problem: &Problem) -> Option<String> {
    let compared = problem.cases().filter(|(group, case)| {
        // Printing nothing is the usual thing where something else is expected.
        let expects_more =
            group.expect.exit || group.expect.stderr || !group.expect.files.is_empty();
        let is_compared = group.has_fixtures() && case.dialogue.is_none() && case.inline.is_none();
        group.comparison.checkers.is_empty() && is_compared && !expects_more
    });
    let empty = compared.filter(|(_, case)| case.golden.trim_ascii().is_empty());
    let names = text::list(empty.map(|(_, case)| &case.name));
    (!names.is_empty()).then(|| format!("in `{}`, the golden is empty for {names}", problem.name))
}
