//! The check that a person marks. The marks are read apart, and joined in when scoring.

use serde::{Deserialize, Serialize, Serializer};

use super::kind::{PartInput, PartKind};
use crate::basics::Fault;
use crate::model::{Basis, Part, PartResult};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub struct Marks(pub String);

/// Where the marks are kept decides no run, and so is no part of the rubric's fingerprint.
impl Serialize for Marks {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_unit()
    }
}

impl PartKind for Marks {
    fn basis(&self) -> Basis {
        Basis::Mark
    }

    fn mistake(&self, part: &Part) -> Option<&'static str> {
        (!part.requires.is_empty()).then_some("a marked check takes no `requires`")
    }

    fn run(&self, _input: &mut PartInput) -> Result<PartResult, Fault> {
        Ok(PartResult::AwaitingMark)
    }
}
