//! The program to start, where the file that has the problem's name is only a helper.

use std::collections::HashSet;

use super::candidate::Candidate;
use super::chooser::Chooser;
use super::companions::{self, Evidence};
use crate::settings::Language;
use crate::syntax;

/// More programs than this beside one helper are not looked into.
const MOST_PROGRAMS: usize = 32;

/// The one program, `among` these files, that uses the `main` file, if that has no entry point.
pub fn program_using(
    files: &[Candidate],
    main: usize,
    language: &Language,
    among: impl Iterator<Item = usize>,
) -> Option<usize> {
    if files.len() == 1 || syntax::has_entry_point(language, &files[main].text) {
        return None;
    }
    let is_a_program = |&at: &usize| {
        let file = &files[at];
        at != main
            && !file.is_sideline()
            && companions::is_written_in(file, language)
            && syntax::acts(language, &file.text)
    };
    let programs = among.filter(is_a_program).take(MOST_PROGRAMS);
    let users = Vec::from_iter(programs.filter(|&at| uses(files, at, main, language)));
    // A script may read its input in a way that is not known, so beside one, a program has to read.
    let may_be_one = syntax::is_script(language) && syntax::acts(language, &files[main].text);
    let users = users.into_iter().filter(|&at| !may_be_one || files[at].is_program());
    let chooser = Chooser::new("the file to start", files, users.collect());
    chooser.prefer("it is named `main`", |at| files[at].is_named_main()).settle().ok()?
}

fn uses(files: &[Candidate], program: usize, helper: usize, language: &Language) -> bool {
    let is_linked = language.build_uses("{sources}");
    let evidence = if is_linked { Evidence::AnyReference } else { Evidence::Import };
    let functions = |at: usize| -> HashSet<String> {
        syntax::function_names(language, &files[at].text).into_iter().collect()
    };
    let (own, names) = (functions(program), &files[program].outline().identifiers);
    is_linked && functions(helper).difference(&own).any(|name| names.contains(name))
        || companions::of(files, program, language, |_| false, evidence).contains(&helper)
}
