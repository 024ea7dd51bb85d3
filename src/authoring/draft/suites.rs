//! Divides unit tests into a visible and a hidden suite, each with the files that it needs.

use super::code::{Source, contains, reached_from};
use super::items::Item;
use super::tooling::is_build_file;
use super::unit_tests;
use super::vocabulary::is_visible;
use crate::basics::Diagnostic;
use crate::files::is_header;
use crate::settings::Framework;

pub struct Suite<'a> {
    pub framework: Framework,
    pub is_visible: bool,
    pub tests: Vec<&'a Item>,
    pub helpers: Vec<&'a Item>,
}

impl<'a> Suite<'a> {
    pub fn files(&self) -> Vec<&'a Item> {
        [&self.tests[..], &self.helpers].concat()
    }
}

pub fn find<'a>(all: &[Source<'a>]) -> Result<Vec<Suite<'a>>, Diagnostic> {
    let (Some(framework), tests) = find_tests(&Vec::from_iter(all))? else { return Ok(Vec::new()) };
    let (visible, hidden): (Vec<&Source>, Vec<&Source>) =
        tests.iter().partition(|test| is_visible(test.path()));
    let mut suites = Vec::new();
    for (own, is_visible) in [(visible, true), (hidden, false)] {
        if !own.is_empty() {
            let others = Vec::from_iter(all.iter().filter(|one| !contains(&tests, one)));
            let helpers = helpers_of(&own, &others, is_visible);
            let tests = own.iter().map(|test| test.item).collect();
            suites.push(Suite { framework, is_visible, tests, helpers });
        }
    }
    Ok(suites)
}

/// Students get the files of a visible suite, so that has only those that it names.
pub fn helpers_of<'a>(
    tests: &[&Source<'a>],
    others: &[&Source<'a>],
    is_visible: bool,
) -> Vec<&'a Item> {
    let is_beside = |one: &Source| unit_tests::is_in_test_folder(one.path());
    let beside = Vec::from_iter(others.iter().copied().filter(|one| is_beside(one)));
    let settings = others.iter().copied().filter(|one| unit_tests::is_settings(one.path()));
    let used = reached_from(&Vec::from_iter(tests.iter().copied().chain(settings)), &beside);
    let is_data = |one: &Source| {
        let is_named = used.iter().any(|user| user.names_file(one.path()));
        !one.is_code() && !is_build_file(one.path()) && (is_named || !is_visible && is_beside(one))
    };
    others.iter().filter(|one| contains(&used, one) || is_data(one)).map(|one| one.item).collect()
}

fn find_tests<'s, 'a>(
    sources: &[&'s Source<'a>],
) -> Result<(Option<Framework>, Vec<&'s Source<'a>>), Diagnostic> {
    let mut chosen: Option<(Framework, &Source)> = None;
    let mut tests = Vec::new();
    let has_vitest = sources.iter().any(|one| unit_tests::asks_for_vitest(&one.item.file));
    for &source in sources.iter().filter(|it| !is_header(it.path()) && !is_build_file(it.path())) {
        let Some(framework) = unit_tests::framework_of(&source.read) else { continue };
        let framework =
            if framework == Framework::Jest && has_vitest { Framework::Vitest } else { framework };
        tests.push(source);
        match (chosen, framework) {
            // pytest runs the tests of unittest too.
            (None, _) | (Some((Framework::Unittest, _)), Framework::Pytest) => {
                chosen = Some((framework, source));
            }
            (Some((Framework::Pytest, _)), Framework::Unittest) => {}
            (Some((earlier, _)), _) if earlier == framework => {}
            (Some((_, other)), _) => {
                let (one, another) = (&other.item.found_at, &source.item.found_at);
                let error = format!("{one} and {another} are tests for different frameworks");
                return Err(Diagnostic::new(error).help("give each problem a folder of its own"));
            }
        }
    }
    Ok((chosen.map(|(framework, _)| framework), tests))
}
