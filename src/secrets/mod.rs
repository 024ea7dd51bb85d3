//! The one rule for runs, feedback and exports: no file that a student or their program can read may
//! hold the reference, a hidden case's golden or hidden tests. These are known by their content.

mod code;
mod config_copy;
mod content;
mod given;
mod goldens;
mod hidden_tests;
mod reference;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use self::content::{Content, Finder, unpacked};
use self::given::{Given, Readers};
use self::goldens::Goldens;
use self::hidden_tests::HiddenTests;
use self::reference::Solution;
use crate::basics::{Diagnostic, text};
use crate::config::Assignment;
use crate::files::{File, files_in};

const ADVICE: &str = "take it out; if students may have it, list the file under `not_secret`";

struct Secrets<'a> {
    solutions: Vec<Solution<'a>>,
    tests: Vec<HiddenTests<'a>>,
    goldens: Vec<Goldens<'a>>,
}

/// Refuses an assignment that gives a secret away. `exported` is what else students are about to get.
/// Goldens and tests are only known once the cases are loaded.
pub fn refuse_leaks(assignment: &Assignment, exported: &[File]) -> Result<(), Diagnostic> {
    let mut allowed = HashSet::new();
    for path in &assignment.not_secret {
        allowed.extend(files_in(path)?.iter().map(|file| text::clean(&file.bytes)));
    }
    let is_allowed =
        |one: &Given| !allowed.is_empty() && allowed.contains(&text::clean(&one.file.bytes));
    let mut of_problems = Vec::from_iter(assignment.problems.iter().map(given::of_problem));
    let mut exported = given::in_export(exported);
    let texts = of_problems
        .iter()
        .flatten()
        .filter(|one| one.readers.are_students() && !exported.is_empty());
    let texts = HashSet::<_>::from_iter(texts.map(|one| text::clean(&one.file.bytes)));
    exported.retain(|one| !texts.contains(&text::clean(&one.file.bytes)));
    let mut others = exported.into_iter().chain(given::exposed(assignment)).peekable();
    if of_problems.iter().all(Vec::is_empty) && others.peek().is_none() {
        return Ok(());
    }
    let languages = &assignment.languages;
    let tests = hidden_tests::all(assignment);
    let mut secrets = Secrets { solutions: Vec::new(), tests, goldens: Vec::new() };
    for (problem, given) in assignment.problems.iter().zip(&mut of_problems) {
        secrets.goldens.push(Goldens::of(problem, given, languages));
        given.retain(|one| {
            !matches!(one.readers, Readers::OfTemplate) || problem.selected && !is_allowed(one)
        });
        let solutions = reference::solutions(problem, given, languages);
        secrets.solutions.extend(solutions.map_err(|error| error.help(ADVICE))?);
        given.retain(|_| problem.selected);
    }
    let finder = Finder::new(secrets.pieces());
    for given in of_problems.into_iter().flatten().chain(others).filter(|one| !is_allowed(one)) {
        for File { path, bytes } in unpacked(&given.file) {
            let content = finder.read(&path, &bytes);
            if let Some(case) = config_copy::hidden_case_in(&content.text, assignment) {
                let copy = format!("{path} in {}", given.place);
                let leak = format!(
                    "the hidden case {case} is in a config that programs can read, as {copy}"
                );
                return Err(Diagnostic::new(leak).help(ADVICE));
            }
            if let Some(leak) = secrets.leak_in(&content, &given) {
                return Err(leak.help(ADVICE));
            }
        }
    }
    Ok(())
}

impl Secrets<'_> {
    fn pieces(&self) -> impl Iterator<Item = &str> {
        let of_tests = self.tests.iter().map(|tests| &tests.code);
        let code = self.solutions.iter().map(|solution| &solution.code).chain(of_tests);
        let lines = code.flat_map(|code| &code.lines).map(|line| &*line.squeezed);
        lines.chain(self.goldens.iter().flat_map(Goldens::pieces))
    }

    fn leak_in(&self, content: &Content, given: &Given) -> Option<Diagnostic> {
        let (readers, copy) = (given.readers, format!("{} in {}", content.path, given.place));
        if let Some(Solution { reference, .. }) =
            self.solutions.iter().find(|it| it.is_in(content, readers))
        {
            return Some(if matches!(readers, Readers::OfExport) {
                let path = reference.path.display();
                reference
                    .named_at
                    .saying(format!("the export would bring {path} along, as {}", content.path))
            } else {
                reference.error(format!("has a source that programs can read, as {copy}"))
            });
        }
        if let Some(tests) =
            self.tests.iter().find(|it| readers.are_students() && it.are_in(content))
        {
            let leak = format!("{} has hidden tests that programs can read, as {copy}", tests.path);
            return Some(tests.suite.named_at.saying(leak));
        }
        let case = self.goldens.iter().find_map(|goldens| goldens.case_in(content, readers))?;
        Some(Diagnostic::new(format!(
            "the hidden case {} has a golden that programs can read, as {copy}",
            case.name
        )))
    }
}
