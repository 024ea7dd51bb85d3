//! Reads the instructor's own programs.

use crate::basics::{Diagnostic, Fault};
use crate::cases::{StaffPrograms, StaffSources};
use crate::config::{Assignment, Problem};
use crate::settings::StaffProgram;
use crate::toolchain::Sources;
use crate::{intake, syntax};

/// What a command is going to do, which decides the programs that it needs.
#[derive(Clone, Copy)]
pub enum Purpose {
    Grading,
    MakingFixtures,
    Everything,
}

impl Purpose {
    fn programs(self, problem: &Problem) -> Vec<&StaffProgram> {
        match self {
            Purpose::Grading => {
                // Only its reference can tell whether a file that a group expects is also an input.
                let of_files = problem.groups.iter().filter(|group| {
                    let mut inline = group.inline_cases.iter().map(|case| group.expect_of(case));
                    !group.expect.files.is_empty() || inline.any(|it| !it.files.is_empty())
                });
                let references = of_files.flat_map(|group| &group.reference);
                let references = references.chain(problem.project_references());
                problem.judges().into_iter().chain(references).collect()
            }
            Purpose::MakingFixtures => problem.makers(),
            Purpose::Everything => {
                [problem.judges(), problem.makers(), problem.validators.iter().collect()].concat()
            }
        }
    }
}

pub fn read(assignment: &Assignment, purpose: Purpose) -> Result<StaffSources, Diagnostic> {
    let mut all = StaffSources::new();
    for problem in assignment.selected() {
        read_into(&mut all, assignment, problem, purpose)?;
    }
    Ok(all)
}

/// Sees that all of one problem's programs can be read.
pub fn require_staff_programs(
    assignment: &Assignment,
    problem: &Problem,
) -> Result<(), Diagnostic> {
    read_into(&mut StaffSources::new(), assignment, problem, Purpose::Everything)
}

fn read_into(
    all: &mut StaffSources,
    assignment: &Assignment,
    problem: &Problem,
    purpose: Purpose,
) -> Result<(), Diagnostic> {
    for program in purpose.programs(problem) {
        if all.contains_key(&program.key()) {
            continue;
        }
        let sources = intake::staff_sources(program, problem, assignment);
        // Grading can do without a reference.
        let is_spare = matches!(purpose, Purpose::Grading)
            && problem.judges().iter().all(|judge| judge.key() != program.key());
        let sources = match sources {
            Ok(sources) => Ok(prepared(sources, problem)),
            Err(trouble) if is_spare || is_optional(program, problem) => {
                Err(Fault::StaffProgram { path: program.path.clone(), trouble })
            }
            Err(trouble) => return Err(program.error(trouble)),
        };
        all.insert(program.key(), sources);
    }
    Ok(())
}

/// The first reference of a problem's programs, if it has one that can be read.
pub fn reference_of(assignment: &Assignment, problem: &Problem) -> Option<Sources> {
    let mut groups = problem.groups.iter().filter(|group| group.runs_the_program());
    let named = groups.find_map(|group| group.reference.as_ref())?;
    intake::staff_sources(named, problem, assignment).ok().map(|sources| prepared(sources, problem))
}

/// Older packages have validators in Python 2, which only their source gives away.
pub fn allow_fallbacks(staff: &mut StaffPrograms, assignment: &Assignment, purpose: Purpose) {
    for problem in assignment.selected().filter(|problem| problem.is_package()) {
        for program in purpose.programs(problem) {
            let Ok(sources) = staff.sources(program) else { continue };
            let id = sources.language.fallback.as_ref();
            let Some(other) = id.and_then(|id| assignment.languages.get(id)) else { continue };
            let main = sources.files[0].text();
            if syntax::looks_like(other, &main) {
                staff.allow_fallback(program, other);
            }
        }
    }
}

/// A package may have validators in languages of their own, and can be used without them.
fn is_optional(program: &StaffProgram, problem: &Problem) -> bool {
    problem.is_package()
        && problem.validators.iter().any(|validator| validator.path == program.path)
}

fn prepared(sources: Sources, problem: &Problem) -> Sources {
    sources.with_constants(&problem.constants).run_under(&problem.running)
}
