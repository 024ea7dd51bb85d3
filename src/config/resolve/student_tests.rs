//! A group's `student_tests`, and the folders of mutants and of right solutions that it names.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSetBuilder};

use super::resolver::{Checked, Resolver};
use crate::basics::{Diagnostic, text};
use crate::config::raw;
use crate::files::{file_name, is_hidden_or_litter, read_file};
use crate::settings::{Mutant, Spanned, StaffProgram, StudentTests, TestFiles, Text};

const USUAL_FOLDER: &str = "mutants";
const USUAL_MOST_TESTS: usize = 1000;

pub fn resolve(
    resolver: &mut Resolver,
    spanned: &Spanned<raw::StudentTests>,
    problem: &str,
    reference: Option<&StaffProgram>,
) -> Checked<StudentTests> {
    let written = spanned.get_ref();
    let named_at = resolver.document.error(spanned.span(), "");
    let require = |holds, message| resolver.require(holds, spanned.span(), message);
    require(
        !written.framework.is_of_notebooks(),
        "students cannot write tests for this framework; name a framework of unit tests",
    )?;
    require(
        !written.files.is_empty(),
        "name the student's tests, as in files = [\"test_stack.py\"]",
    )?;
    require(written.needed != Some(0), "with `needed = 0`, work without tests would pass")?;
    require(written.most_tests != Some(0), "with `most_tests = 0`, no test would count")?;
    let Some(reference) = reference else {
        let error = named_at.saying("`student_tests` needs a `reference`".to_owned());
        return Err(error.help("the students' tests have to pass on it"));
    };
    let solution = StaffProgram { project_of: Some(problem.to_owned()), ..reference.clone() };
    let laid_over = |path: PathBuf| StaffProgram {
        path,
        named_at: named_at.clone(),
        laid_over: Some(solution.path.clone()),
        ..solution.clone()
    };

    let folder = resolver.path(written.mutants.as_deref().unwrap_or(USUAL_FOLDER));
    let mut mutants = Vec::new();
    for path in folders_in(&folder, &solution, &named_at)? {
        mutants.push(Mutant {
            name: file_name(&path),
            hint: hint_in(&path)?,
            program: laid_over(path),
        });
    }
    let mut other_solutions = Vec::new();
    if let Some(named) = &written.right {
        let folders = folders_in(&resolver.path(named.get_ref()), &solution, &named_at)?;
        let advice = "this has to hold a folder for each other right solution";
        resolver.require(!folders.is_empty(), named.span(), advice)?;
        other_solutions.extend(folders.into_iter().map(laid_over));
    }
    Ok(StudentTests {
        files: test_files(resolver, written)?,
        solution,
        other_solutions,
        mutants,
        folder,
        needed: written.needed,
        most_tests: written.most_tests.unwrap_or(USUAL_MOST_TESTS),
        named_at,
    })
}

fn test_files(resolver: &Resolver, written: &raw::StudentTests) -> Checked<TestFiles> {
    let (mut paths, mut globs) = (Vec::new(), GlobSetBuilder::new());
    for named in &written.files {
        let path = path_from_the_root(resolver, named)?;
        let pieces = Vec::from_iter(path.split('*').map(globset::escape));
        let pattern = pieces.join("*");
        for pattern in [format!("{pattern}/**"), pattern] {
            let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
            globs.add(glob.map_err(|why| resolver.document.error(named.span(), why.to_string()))?);
        }
        paths.push(path);
    }
    let globs = globs.build().map_err(|why| Diagnostic::new(why.to_string()))?;
    Ok(TestFiles { framework: written.framework, written: paths, globs })
}

fn path_from_the_root(resolver: &Resolver, named: &Text) -> Checked<String> {
    let path = named.get_ref().replace('\\', "/");
    let path = path.trim_start_matches("./").trim_end_matches('/');
    let is_inner = path.split('/').all(|name| !matches!(name, "" | "." | ".."));
    let advice = "this has to be a path within the student's work, such as \"test_stack.py\"";
    resolver.require(is_inner, named.span(), advice)?;
    Ok(path.to_owned())
}

/// In the order of their names. A folder that is not there yet has none.
fn folders_in(
    folder: &Path,
    solution: &StaffProgram,
    named_at: &Diagnostic,
) -> Checked<Vec<PathBuf>> {
    let Ok(real) = folder.canonicalize() else { return Ok(Vec::new()) };
    if solution.path.canonicalize().is_ok_and(|it| real.starts_with(&it) || it.starts_with(&real)) {
        let (folder, reference) = (folder.display(), solution.path.display());
        let error = named_at.saying(format!("{folder} and {reference} lie one within the other"));
        return Err(error.help("keep the reference in a folder of its own"));
    }
    let unreadable = |error| Diagnostic::io("read", folder, error);
    let mut folders = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        if is_hidden_or_litter(&file_name(&path)) {
            continue;
        }
        if path.is_dir() {
            folders.push(path);
        } else if path.extension().is_none_or(|it| it != "md" && it != "txt") {
            let error = named_at.saying(format!("{} would not be used", path.display()));
            return Err(
                error.help("give it a folder of its own there, under the reference's name for it")
            );
        }
    }
    folders.sort();
    Ok(folders)
}

fn hint_in(folder: &Path) -> Checked<Option<String>> {
    let mut entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let Some(path) = entries.find(|path| StaffProgram::is_a_hint(&file_name(path))) else {
        return Ok(None);
    };
    let hint = text::unix_lines(&text::read(&read_file(&path)?)).trim().to_owned();
    Ok(Some(hint).filter(|hint| !hint.is_empty()))
}
