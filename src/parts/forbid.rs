//! The check that the source does without certain calls, imports and constructs.

use serde::Deserialize;

use super::features::{self, Feature, Features};
use super::kind::{PartInput, PartKind};
use crate::basics::{Fault, text};
use crate::model::{Concern, Part, PartResult, Risk, Source};
use crate::syntax;

/// These reach a function or a module by a name that is only text.
const LOOK_UPS: &[&str] =
    &["eval", "exec", "getattr", "__import__", "import_module", "getMethod", "forName"];

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub struct Forbid(Features);

impl PartKind for Forbid {
    fn mistake(&self, _part: &Part) -> Option<&'static str> {
        self.0.mistake()
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        let sources = features::own_code(input);
        let usage = match features::usage(input, &sources) {
            Ok(usage) => usage,
            Err(result) => return Ok(result),
        };
        let seen = self.0.all().filter_map(|feature| {
            let sighting = match feature {
                Feature::Call(name) => usage.library_call(name),
                Feature::Import(name) => usage.import(name),
                Feature::Construct(construct) => usage.construct(construct),
            };
            Some((feature, sighting?))
        });
        let (sure, doubtful): (Vec<_>, Vec<_>) = seen.partition(|(_, sighting)| sighting.is_sure);
        if sure.is_empty() {
            for (feature, sighting) in &doubtful {
                features::flag_doubt(input, *feature, sighting);
            }
            if let Some(name) = self.0.all().find_map(|feature| named_in_a_string(input, feature)) {
                let doubt = format!(
                    "`{}` passed, but a string names `{name}`, and the source turns strings into code",
                    input.part_name
                );
                input.hold(Concern::CloseCall, Risk::TooHigh, doubt);
            }
            return Ok(PartResult::pass("nothing that is forbidden is used"));
        }
        let lines = sure.iter().map(|(feature, sighting)| {
            format!("{feature} is not allowed, and is used at {}", features::place(sighting))
        });
        Ok(PartResult::fail(lines.collect::<Vec<_>>().join("\n")))
    }
}

/// The name of a forbidden call or import, if the work may reach it through a string.
fn named_in_a_string<'f>(input: &PartInput, feature: Feature<'f>) -> Option<&'f str> {
    let (Feature::Call(name) | Feature::Import(name)) = feature else { return None };
    let last = name.trim_end_matches("()").rsplit(['.', ':']).next()?;
    let language = input.language();
    let may_reach_it = |Source { text: source, .. }: &Source| {
        let is_it = |string: &&str| {
            *string == last
                || string.contains(&format!("{last}("))
                || string.contains("import") && text::mentions(string, last)
        };
        LOOK_UPS.iter().any(|function| syntax::calls(language, source, function))
            && syntax::strings(language, source).iter().any(is_it)
    };
    input.sources().iter().any(may_reach_it).then_some(name)
}
