//! The check that the main file has exactly the required name.

use serde::Deserialize;

use super::kind::{PartInput, PartKind};
use crate::basics::Fault;
use crate::files::base_name;
use crate::model::PartResult;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub struct FileName(String);

impl PartKind for FileName {
    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        let wanted = &self.0;
        let mut of_required = input.program.sources.project.iter().flat_map(|tree| &tree.own_names);
        let in_project =
            of_required.find(|(path, _)| base_name(path) == wanted).map(|(_, own)| own.as_str());
        Ok(match input.own_name.map(|main| in_project.unwrap_or(main)) {
            None => {
                PartResult::pass("the LMS did not keep the file's name, so it is taken as right")
            }
            Some(given) if given == wanted => {
                PartResult::pass(format!("the file is named {wanted}"))
            }
            Some(given) if given.eq_ignore_ascii_case(wanted) => {
                PartResult::fail(format!("the file is named {given}, not {wanted}; case matters"))
            }
            Some(given) => PartResult::fail(format!("the file is named {given}, not {wanted}")),
        })
    }
}
