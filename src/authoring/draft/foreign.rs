//! Refuses work in a language that is not built in, whose sources would pass for inputs and outputs.

use regex::regex;

use super::cases::{self, Case};
use super::code::Source;
use super::items::{Edition, Item};
use crate::basics::Diagnostic;
use crate::files::base_name;
use crate::intake::names;

/// `others` are the files in no known language. Those that are inputs may be in any.
pub fn refuse(others: &[&Source], cases: &[Case]) -> Result<(), Diagnostic> {
    let is_an_input = |item: &Item| {
        cases.iter().any(|case| {
            case.input.is_some_and(|input| input.file.path == item.file.path)
                && case.output.is_some_and(|output| !is_a_source(output))
        })
    };
    let found = others.iter().map(|one| one.item).filter(|it| is_a_source(it) && !is_an_input(it));
    let Some(item) = found.max_by_key(|item| item.edition) else { return Ok(()) };
    let (path, extension) = (&item.found_at, item.file.extension());
    let error = match names::foreign_language(path) {
        Some(language) => format!("{path} is {language}, a language that judge does not know"),
        None => format!("{path} seems to be in a language that judge does not know"),
    };
    Err(Diagnostic::new(error).help(format!(
        "`judge doctor` lists those that it knows. For another, write a config that has a table \
         [languages.NAME] with `extensions = [\"{extension}\"]` and `run`"
    )))
}

fn is_a_source(item: &Item) -> bool {
    let (path, extension) = (&item.file.path, item.file.extension());
    let is_of_no_known_kind = extension.starts_with(char::is_alphabetic)
        && !extension.eq_ignore_ascii_case("txt")
        && !names::is_data(path)
        && !names::is_for_reading(path)
        && !cases::has_a_role(base_name(path));
    let has_a_call = || regex!(r"[a-z] ?\(|\([a-z]+ |:=").is_match(&item.file.text());
    names::foreign_language(path).is_some()
        || item.edition == Edition::Solution && is_of_no_known_kind && has_a_call()
}
