//! Sees, before anything is graded, that the machine has what the checks need.

use crate::config::Assignment;
use crate::diagnostic::Diagnostic;
use crate::toolchain::Toolchains;

/// Points cannot hang on a tool that is not there.
pub fn require_tools(assignment: &Assignment, toolchains: &Toolchains) -> Result<(), Diagnostic> {
    for problem in assignment.selected() {
        for check in problem.checks.iter().filter(|check| problem.matters(&check.part)) {
            if let Some(lack) = check.rule.kind().lacks(toolchains) {
                let error = check.named_at.saying(format!("this check carries points, but {lack}"));
                return Err(error.help("install one, or take the points off to make it advice"));
            }
        }
    }
    Ok(())
}
