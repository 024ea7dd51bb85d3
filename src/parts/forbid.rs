//! The check that the source does without certain calls, imports and constructs.

use serde::Deserialize;

use super::features::{self, Feature, Features};
use super::kind::{PartInput, PartKind};
use crate::basics::Fault;
use crate::model::{Part, PartResult};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub struct Forbid(Features);

impl PartKind for Forbid {
    fn mistake(&self, _part: &Part) -> Option<&'static str> {
        self.0.mistake()
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        let usage = match features::usage(input, input.judge.sources) {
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
            return Ok(PartResult::pass("nothing that is forbidden is used"));
        }
        let lines = sure.iter().map(|(feature, sighting)| {
            format!("{feature} is not allowed, and is used at {}", features::place(sighting))
        });
        Ok(PartResult::fail(lines.collect::<Vec<_>>().join("\n")))
    }
}
