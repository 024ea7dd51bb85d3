//! What the checks `forbid` and `uses` look for in the source.

use std::fmt;

use serde::Deserialize;

use super::kind::PartInput;
use crate::basics::text;
use crate::files::base_name;
use crate::model::{Concern, PartResult, Risk, Source};
use crate::suites;
use crate::syntax::{Construct, Sighting, Usage, notebook};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Features {
    /// Functions and methods, such as `sorted` or `Arrays.sort`.
    calls: Vec<String>,
    /// Modules, packages and headers, each with all that is within it.
    imports: Vec<String>,
    constructs: Vec<Construct>,
}

#[derive(Clone, Copy)]
pub enum Feature<'f> {
    Call(&'f str),
    Import(&'f str),
    Construct(Construct),
}

impl Features {
    pub fn all(&self) -> impl Iterator<Item = Feature<'_>> {
        let calls = self.calls.iter().map(|name| Feature::Call(name));
        let imports = self.imports.iter().map(|name| Feature::Import(name));
        calls.chain(imports).chain(self.constructs.iter().copied().map(Feature::Construct))
    }

    pub fn mistake(&self) -> Option<&'static str> {
        let is_name = |name: &String| {
            let is_odd = |c: char| c.is_whitespace() || "*,(".contains(c);
            name.contains(char::is_alphanumeric) && !name.trim_end_matches("()").contains(is_odd)
        };
        if self.all().next().is_none() {
            return Some("this check needs `calls`, `imports` or `constructs`");
        }
        let advice =
            "each of `calls` and `imports` is one name, such as \"sorted\" or \"java.util\"";
        (!self.calls.iter().chain(&self.imports).all(is_name)).then_some(advice)
    }
}

impl fmt::Display for Feature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Feature::Call(name) | Feature::Import(name) => write!(f, "`{name}`"),
            Feature::Construct(construct) => write!(f, "{construct}"),
        }
    }
}

/// The sources, without the staff's cells of a notebook.
pub fn own_code(input: &PartInput) -> Vec<Source> {
    suites::without_staffs_cells(input.judge.sources, &input.program.sources, input.groups)
}

/// What the student's own sources have, or the check's result if they cannot be read.
pub fn usage<'s>(input: &PartInput, sources: &'s [Source]) -> Result<Usage<'s>, PartResult> {
    let language = input.language();
    Usage::of(language, sources).map_err(|path| PartResult::CannotRun {
        why: match language.rules {
            Some(_) => format!("{path} is too large or too broken to be parsed"),
            None => format!("it does not apply to {}", language.name()),
        },
    })
}

/// "line 3 of sum.py: `print(x)`".
pub fn place(sighting: &Sighting) -> String {
    let Sighting { source, line, .. } = *sighting;
    let cell = notebook::place_of(&source.text, line);
    let code = notebook::as_typed(source.text.lines().nth(line - 1).unwrap_or_default());
    let line = cell.unwrap_or_else(|| format!("line {line}"));
    format!("{line} of {}: `{}`", base_name(&source.path), text::shorten(code.trim(), 80))
}

/// The student gets the benefit of a doubt, which a person has to confirm.
pub fn flag_doubt(input: &mut PartInput, feature: Feature, sighting: &Sighting) {
    let (part, place) = (input.part_name, place(sighting));
    let message = format!(
        "`{part}` was decided in the student's favour: it cannot be told whether {feature} is used at {place}"
    );
    input.hold(Concern::CloseCall, Risk::TooHigh, message);
}

/// For a result that rests on something's not being there, in a program that builds.
pub fn flag_unread(input: &mut PartInput, usage: &Usage) {
    let unread = text::list(usage.partly_read());
    if !unread.is_empty() && input.program.build().is_ok_and(|build| !build.failed()) {
        let message = format!(
            "`{}` may have missed something, since some of {unread} could not be parsed",
            input.part_name
        );
        input.hold(Concern::CloseCall, Risk::TooLow, message);
    }
}
