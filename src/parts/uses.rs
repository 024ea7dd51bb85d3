//! The check that the source has certain calls, imports and constructs.

use serde::Deserialize;

use super::features::{self, Feature, Features};
use super::kind::{PartInput, PartKind};
use crate::basics::{Fault, text};
use crate::model::{Part, PartResult};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub struct Uses(Features);

impl PartKind for Uses {
    fn mistake(&self, _part: &Part) -> Option<&'static str> {
        self.0.mistake()
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        let sources = features::own_code(input);
        let usage = match features::usage(input, &sources) {
            Ok(usage) => usage,
            Err(result) => return Ok(result),
        };
        let mut lacking = Vec::new();
        for feature in self.0.all() {
            let sighting = match feature {
                Feature::Call(name) => usage.any_call(name),
                Feature::Import(name) => usage.import(name),
                Feature::Construct(construct) => usage.construct(construct),
            };
            match sighting {
                Some(sighting) if sighting.is_sure => {}
                Some(sighting) => features::flag_doubt(input, feature, &sighting),
                None => lacking.push(feature.to_string()),
            }
        }
        if lacking.is_empty() {
            let all = text::list(self.0.all().map(|feature| feature.to_string()));
            return Ok(PartResult::pass(format!("it uses {all}")));
        }
        features::flag_unread(input, &usage);
        Ok(PartResult::fail(format!("it has to use {}, and does not", text::list(lacking))))
    }
}
