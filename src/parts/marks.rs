//! The check that a person marks. The marks are read apart, and joined in when scoring.

use serde::Deserialize;

use super::kind::{PartInput, PartKind};
use crate::basics::Fault;
use crate::model::{Basis, Part, PartResult};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub struct Marks(pub String);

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
