//! Sees, before anything is graded, that the machine has what the assignment needs.

use crate::config::Assignment;
use crate::diagnostic::Diagnostic;
use crate::settings::Limits;
use crate::toolchain::{self, Toolchains};

/// Points cannot hang on a tool that is not there.
pub fn require_tools(assignment: &Assignment, toolchains: &Toolchains) -> Result<(), Diagnostic> {
    for problem in assignment.selected() {
        for check in problem.checks.iter().filter(|check| problem.matters(&check.part)) {
            if let Some(lack) = check.rule.kind().lacks(toolchains, &assignment.languages) {
                let error = check.named_at.saying(format!("this check carries points, but {lack}"));
                return Err(
                    error.help("install what it needs, or take the points off to make it advice")
                );
            }
        }
    }
    Ok(())
}

/// A limit that `judge` inherits binds every program that it starts, and would fail right ones.
pub fn require_limits(assignment: &Assignment) -> Result<(), Diagnostic> {
    for problem in assignment.selected() {
        let mut of_groups: Vec<Limits> = problem.groups.iter().map(|group| group.limits).collect();
        if of_groups.is_empty() {
            of_groups.push(Limits::default());
        }
        for language in assignment.languages.iter().filter(|language| problem.allows(&language.id))
        {
            let shortfall = of_groups
                .iter()
                .find_map(|limits| toolchain::inherited_shortfall(language, *limits));
            if let Some(shortfall) = shortfall {
                let error = Diagnostic::new(format!("{shortfall} for {}", language.name()));
                return Err(error.help(
                    "right programs would fail under that hard limit: grade from a session that \
                     does not have it, or lower the assignment's limits",
                ));
            }
        }
    }
    Ok(())
}
