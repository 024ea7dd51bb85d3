//! The check that Python functions are defined with the required parameters.

use serde::Deserialize;

use super::kind::{PartInput, PartKind};
use crate::basics::{Fault, text};
use crate::model::{Cause, PartResult, Source};
use crate::syntax::{self, Signature};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub struct Signatures(#[cfg_attr(test, schemars(with = "Vec<String>"))] Vec<Required>);

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Required(Signature);

impl TryFrom<String> for Required {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Required, Self::Error> {
        Signature::parse(&text)
            .map(Required)
            .ok_or("write a signature like \"area(width, height)\"")
    }
}

impl PartKind for Signatures {
    fn obstacle(&self, input: &PartInput) -> Result<Option<PartResult>, Fault> {
        Ok(input.unless_python())
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        if let Some(failure) = input.python_syntax_failure()? {
            return Ok(failure);
        }
        let read = if input.program.sources.project.is_some() {
            input.sources()
        } else {
            &input.sources()[..1]
        };
        // Of two definitions the later holds, and that has to be the main file's.
        let in_source = |source: &Source| syntax::signatures(input.language(), &source.text);
        let found: Vec<Signature> = read.iter().rev().flat_map(in_source).collect();
        let faults: Vec<String> =
            self.0.iter().filter_map(|wanted| fault(&wanted.0, &found)).collect();
        let causes = Vec::from_iter(self.0.iter().filter_map(|wanted| cause(&wanted.0, &found)));
        causes.into_iter().for_each(|cause| input.blame(cause));
        if faults.is_empty() {
            return Ok(PartResult::pass("the signatures are as required"));
        }
        Ok(PartResult::fail(text::shorten(&faults.join("; "), 600)))
    }
}

/// The mistake as a call of the function would show it.
fn cause(wanted: &Signature, found: &[Signature]) -> Option<Cause> {
    let name = wanted.name.clone();
    let Some(own) = found.iter().rfind(|found| found.name == name) else {
        return Some(Cause::NoFunction { name, near: None });
    };
    let (takes, given) = (own.parameters.len(), wanted.parameters.len());
    (takes != given).then_some(Cause::WrongArguments { function: name, takes, given })
}

fn fault(wanted: &Signature, found: &[Signature]) -> Option<String> {
    // Of two definitions, the later one holds.
    if let Some(given) = found.iter().rfind(|found| found.name == wanted.name) {
        return (given != wanted).then(|| format!("{given} should be {wanted}"));
    }
    Some(match text::nearest(&wanted.name, found.iter().map(|found| &*found.name)) {
        Some(near) => format!("{wanted} is missing, though there is a function {near}"),
        None => format!("{wanted} is missing"),
    })
}
