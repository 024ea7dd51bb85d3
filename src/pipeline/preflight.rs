//! Sees, before anything is graded, that the machine has what the assignment needs.

use crate::basics::{Diagnostic, Size};
use crate::config::{Assignment, Problem};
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

/// Refuses limits that would fail right programs: the assignment's own, and those that `judge`
/// inherits, which bind every program that it starts.
pub fn require_limits(assignment: &Assignment) -> Result<(), Diagnostic> {
    for problem in assignment.selected() {
        require_room_for_goldens(problem)?;
        let mut of_groups: Vec<Limits> = problem.groups.iter().map(|group| group.limits).collect();
        of_groups
            .extend(problem.cases().filter_map(|(_, case)| Some(case.inline.as_ref()?.limits)));
        if of_groups.is_empty() {
            of_groups.push(Limits::default());
        }
        let languages = assignment.languages_of(problem).iter();
        for language in languages.filter(|language| problem.allows(&language.id)) {
            let shortfall = |limits: &Limits| toolchain::inherited_shortfall(language, *limits);
            if let Some(shortfall) = of_groups.iter().find_map(shortfall) {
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

/// A checker's golden and a pattern need not be like the output, so their size says nothing.
fn require_room_for_goldens(problem: &Problem) -> Result<(), Diagnostic> {
    let compared = problem.cases().filter(|(group, case)| {
        !group.comparison_of(case).mode.has_patterns()
            && case.waiver.is_none()
            && case.dialogue.is_none()
    });
    for (group, case) in compared {
        let on_stdout = group.comparison_of(case).checkers.is_empty().then_some(&case.golden);
        let others = &case.other_goldens;
        let files = others.files.iter().flat_map(|(_, golden)| golden).chain(&others.stderr);
        let goldens = files.map(|golden| &golden.bytes).chain(on_stdout);
        let size =
            Size(goldens.map(|bytes| bytes.trim_ascii_end().len() as u64).max().unwrap_or(0));
        if size > group.limits_of(case).output {
            let (case, name, limit) = (&case.name, &problem.name, group.limits_of(case).output);
            let error = Diagnostic::new(format!(
                "the golden of {case} in `{name}` is {size}, over the output limit of {limit}, so \
                 no program could pass"
            ));
            return Err(error.help("raise `output` in the problem's `limits`"));
        }
    }
    Ok(())
}
