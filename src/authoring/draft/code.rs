//! Tells the sources that students write from those that the staff give them, and from the rest.

use super::cases::Case;
use super::items::{Edition, Item};
use super::makefile::Make;
use super::stubs::are_stubs;
use super::vocabulary::{self as words, has_word};
use crate::basics::{Diagnostic, text};
use crate::files::{base_name, is_header};
use crate::intake::Candidate;
use crate::settings::{Languages, Rules};
use crate::syntax::allows_one_main;

/// A file that is, or may be, source code.
pub struct Source<'a> {
    pub item: &'a Item,
    pub read: Candidate<'a>,
}

impl<'a> Source<'a> {
    pub fn new(item: &'a Item, languages: &'a Languages) -> Source<'a> {
        let mut read = Candidate::new(&item.file, languages);
        if is_header(&item.file.path) {
            read.language = languages.get("cpp");
        }
        Source { item, read }
    }

    pub fn path(&self) -> &'a str {
        &self.item.file.path
    }

    pub fn is_code(&self) -> bool {
        self.read.language.is_some()
    }

    pub fn is_program(&self) -> bool {
        !is_header(self.path()) && self.read.is_program()
    }

    /// Whether its code has the other file's name in a string or an import.
    pub fn names_file(&self, path: &str) -> bool {
        self.is_code() && self.read.outline().file_names.contains(base_name(path))
    }

    pub fn uses(&self, other: &Source) -> bool {
        let outline = self.read.outline();
        outline.imported.contains(other.read.stem())
            // An annotation is not among a file's classes.
            || other.path().ends_with(".java") && outline.identifiers.contains(other.read.stem())
            || other.read.outline().classes.iter().any(|class| outline.identifiers.contains(class))
    }

    fn is_shell(&self) -> bool {
        self.read.language.is_some_and(|language| language.rules == Some(Rules::Shell))
    }

    fn is_tool(&self) -> bool {
        has_word(self.read.stem(), words::TOOLS) || self.read.is_sideline()
    }
}

pub struct Code<'s, 'a> {
    /// What a student would hand in.
    pub solution: Vec<&'s Source<'a>>,
    pub provided: Vec<&'s Source<'a>>,
}

/// What the sources are run by.
pub struct Runs<'r, 's, 'a> {
    pub tests: &'r [&'s Source<'a>],
    pub cases: &'r [Case<'a>],
    pub make: Option<&'r Make>,
}

pub fn divide<'s, 'a>(
    sources: &[&'s Source<'a>],
    runs: &Runs<'_, 's, 'a>,
) -> Result<Code<'s, 'a>, Diagnostic> {
    let mut own = sources.to_vec();
    let is_handed_out =
        |one: &Source| one.item.edition == Edition::Handout || one.item.is_handed_out;
    // With no other code, students write what they are handed.
    if own.iter().any(|source| !is_handed_out(source) && !source.is_tool()) {
        own.retain(|source| !is_handed_out(source));
    } else {
        keep_unless_none(&mut own, |source| !has_word(&source.item.found_at, words::STAFF));
        keep_unless_none(&mut own, |source| are_stubs([&source.read]));
    }
    keep_unless_none(&mut own, |source| source.item.edition == Edition::Solution);
    // A shell script is more likely to run the cases than to solve them.
    own.retain(|source| !source.is_shell() || source.item.edition == Edition::Solution);
    keep_unless_none(&mut own, |source| !source.is_tool());

    let mut others = sources.to_vec();
    // Another file of the same name is a version of it, such as a wrong solution.
    others.retain(|other| own.iter().all(|one| base_name(one.path()) != base_name(other.path())));
    let sources = [&own[..], &others].concat();
    if let Some(make) = runs.make {
        let is_built = |one: &&Source| make.may_build(one.path(), one.is_program());
        let built = Vec::from_iter(sources.iter().copied().filter(is_built));
        let reached = reached_from(&built, &sources);
        keep_unless_none(&mut own, |source| contains(&reached, source));
        let reached = reached_from(&[&built[..], &own].concat(), &sources);
        others.retain(|source| contains(&reached, source));
        return Ok(Code { solution: own, provided: others });
    }

    refuse_tests_against_a_reference(runs.tests, &own, &others)?;
    let runs_program = !runs.cases.is_empty() || runs.tests.is_empty();
    let mut starts = runs.tests.to_vec();
    if runs_program {
        let is_driver = |other: &&&Source| {
            !other.is_tool() && other.is_program() && own.iter().any(|one| other.uses(one))
        };
        starts.extend(others.iter().filter(is_driver));
        if let Some(main) = main_program(&own, runs.cases)? {
            let links_all = main.read.language.is_some_and(|language| allows_one_main(language));
            let is_linked = |one: &&&Source| links_all && !one.is_program() && is_kin(one, main);
            starts.extend(own.iter().filter(is_linked));
            starts.push(main);
        }
    }
    let reached = reached_from(&starts, &sources);
    keep_unless_none(&mut own, |source| contains(&reached, source));
    let reached = reached_from(&[&starts[..], &own].concat(), &sources);
    others.retain(|source| contains(&reached, source));
    Ok(Code { solution: own, provided: others })
}

fn keep_unless_none(sources: &mut Vec<&Source>, is_kept: impl Fn(&Source) -> bool) {
    if sources.iter().any(|source| is_kept(source)) {
        sources.retain(|source| is_kept(source));
    }
}

pub fn contains(sources: &[&Source], wanted: &Source) -> bool {
    sources.iter().any(|source| source.path() == wanted.path())
}

/// Whether two sources can be parts of one program.
fn is_kin(one: &Source, other: &Source) -> bool {
    let family = |source: &Source| match source.read.language.map(|language| language.id.as_str()) {
        Some("c") => Some("cpp".to_owned()),
        Some("typescript") => Some("javascript".to_owned()),
        id => id.map(str::to_owned),
    };
    family(one) == family(other)
}

/// The `starts`, and the sources that they use, directly or not.
pub fn reached_from<'s, 'a>(
    starts: &[&'s Source<'a>],
    sources: &[&'s Source<'a>],
) -> Vec<&'s Source<'a>> {
    let mut reached = starts.to_vec();
    let mut at = 0;
    while let Some(&user) = reached.get(at) {
        for &source in sources {
            if is_kin(user, source) && user.uses(source) && !contains(&reached, source) {
                reached.push(source);
            }
        }
        at += 1;
    }
    reached
}

/// Tests that compare a student's file with `reference.py` would have the two taken for each other.
fn refuse_tests_against_a_reference(
    tests: &[&Source],
    own: &[&Source],
    others: &[&Source],
) -> Result<(), Diagnostic> {
    let is_tested = |source: &&&Source| tests.iter().any(|test| test.uses(source));
    let reference =
        own.iter().filter(is_tested).find(|one| has_word(one.read.stem(), &["reference", "ref"]));
    let Some((reference, other)) = reference.zip(others.iter().find(is_tested)) else {
        return Ok(());
    };
    let (reference, other) = (&reference.item.found_at, &other.item.found_at);
    let error = format!(
        "the tests use both {reference} and {other}, so it is unclear which students write"
    );
    Err(Diagnostic::new(error)
        .help("put what students write in a folder `solution`, and the other with the tests"))
}

/// A guess among several is safe only where the outputs of all the cases will test it.
fn main_program<'s, 'a>(
    own: &[&'s Source<'a>],
    cases: &[Case],
) -> Result<Option<&'s Source<'a>>, Diagnostic> {
    let mut programs: Vec<&Source> = own.to_vec();
    programs.retain(|one| !is_header(one.path()));
    keep_unless_none(&mut programs, |one| one.is_program());
    let is_used = |one: &Source| {
        own.iter().any(|other| other.read.stem() != one.read.stem() && other.uses(one))
    };
    keep_unless_none(&mut programs, |one| !is_used(one));
    if !cases.is_empty() && cases.iter().all(|case| case.output.is_some()) {
        keep_unless_none(&mut programs, |one| one.read.is_named_main());
        if programs.iter().all(|one| one.item.edition == Edition::Solution) {
            programs.truncate(1);
        }
    }
    if programs.len() > 1 {
        let names = text::list(programs.iter().map(|one| &one.item.found_at));
        return Err(Diagnostic::new(format!("it is unclear which of {names} is the solution")).help(
            "keep it alone in a folder `solution`; for several problems, give each a folder with its solution and cases",
        ));
    }
    Ok(programs.first().copied())
}
