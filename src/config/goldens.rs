//! The goldens of a case on disk, one for each thing that its group expects.

use std::path::{Path, PathBuf};

use super::problem::Problem;
use crate::basics::Diagnostic;
use crate::files::read_file;
use crate::settings::{Case, ExitGolden, Golden, Group};

/// After a file's name under `NAME.expected/`, it says that the file must not be written.
const ABSENT: &str = "absent";

/// The file of a case with this extension, in whichever case it was saved.
pub fn beside(input: &Path, extension: &str) -> PathBuf {
    let (lower, upper) =
        (input.with_extension(extension), input.with_extension(extension.to_uppercase()));
    if !lower.exists() && upper.exists() { upper } else { lower }
}

/// The golden of a file that the program writes, and the mark that it writes none.
pub fn of_file(input: &Path, name: &str) -> [PathBuf; 2] {
    let folder = input.with_extension("expected");
    [folder.join(name), folder.join(format!("{name}.{ABSENT}"))]
}

pub fn missing(group: &Group, what: &str, path: &Path) -> Diagnostic {
    let advice = match group.reference {
        Some(_) => "run `judge reference` to write it",
        None => "write it, or name a `reference` solution and run `judge reference`",
    };
    Diagnostic::new(format!("the {what} {} is missing", path.display())).help(advice)
}

/// Reads into `case` all that it is held to. `answer` is where its `.ans` is.
pub fn add(
    problem: &Problem,
    group: &Group,
    case: &mut Case,
    answer: &Path,
) -> Result<(), Diagnostic> {
    let expect = &group.expect;
    if expect.stdout && case.dialogue.is_none() {
        let golden = read(problem, group, answer)?;
        (case.golden, case.golden_as_saved) = (golden.bytes, golden.as_saved);
    }
    if expect.stderr {
        case.other_goldens.stderr = Some(read(problem, group, &beside(&case.path, "err"))?);
    }
    if expect.exit {
        case.other_goldens.exit = Some(read_exit(group, &beside(&case.path, "exit"))?);
    }
    for name in &expect.files {
        let [path, mark] = of_file(&case.path, name);
        let is_absent = mark.exists() && !path.exists();
        let golden = if is_absent { None } else { Some(read(problem, group, &path)?) };
        case.other_goldens.files.push((name.clone(), golden));
    }
    Ok(())
}

pub fn read(problem: &Problem, group: &Group, path: &Path) -> Result<Golden, Diagnostic> {
    if !path.exists() {
        return Err(missing(group, "golden", path));
    }
    let golden = Golden::new(read_file(path)?, problem.raw_fixtures);
    if !golden.is_binary()
        && let Some(why) = group.comparison.mode.mistake_in(&golden.bytes)
    {
        return Err(Diagnostic::io("use", path, why));
    }
    Ok(golden)
}

pub fn read_exit(group: &Group, path: &Path) -> Result<ExitGolden, Diagnostic> {
    if !path.exists() {
        return Err(missing(group, "golden", path));
    }
    ExitGolden::parse(&read_file(path)?).ok_or_else(|| {
        let path = path.display();
        Diagnostic::new(format!("{path} has to hold a number from 0 to 255, `nonzero` or `any`"))
    })
}

/// Arguments that have neither an input nor a golden may be left over from a case that was removed.
pub fn has_any(case: &Case) -> bool {
    ["ans", "err", "exit", "expected"]
        .iter()
        .any(|extension| beside(&case.path, extension).exists())
}

/// The goldens beside a case that its group does not expect.
pub fn unexpected(group: &Group, case: &Case) -> Vec<PathBuf> {
    let expect = &group.expect;
    let kinds = [
        ("ans", expect.stdout && case.dialogue.is_none()),
        ("err", expect.stderr),
        ("exit", expect.exit),
        ("expected", !expect.files.is_empty()),
    ];
    let unexpected = kinds.into_iter().filter(|(_, is_expected)| !is_expected);
    let paths = unexpected.map(|(extension, _)| case.path.with_extension(extension));
    paths.filter(|path| path.exists()).collect()
}
