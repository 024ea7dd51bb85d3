//! Where students write tests, the reference's own stand in for theirs.

use crate::authoring::test_list;
use crate::basics::Trouble;
use crate::config::Assignment;
use crate::pipeline::{Grader, Purpose};
use crate::settings::{Case, GroupKind, Suite, Test};
use crate::suites::of_students;
use crate::toolchain::Toolchains;

/// Makes each group of `student_tests` whose reference has tests an ordinary suite of those, and the
/// first group of its problem. Returns the names of the problems that have one.
pub fn use_the_references_tests(
    assignment: &mut Assignment,
    toolchains: &Toolchains,
) -> Result<Vec<String>, Trouble> {
    // Only the references are read, since the folders of mutants may be in any state.
    for group in assignment.problems.iter_mut().flat_map(|problem| &mut problem.groups) {
        if let GroupKind::StudentTests(tests) = &mut group.kind {
            tests.mutants.clear();
        }
    }
    let mut suites = Vec::new();
    let grader = Grader::new(assignment, toolchains, Purpose::Grading, 1)?;
    for (at, problem) in assignment.problems.iter().enumerate().filter(|(_, it)| it.selected) {
        for (place, group) in problem.groups.iter().enumerate() {
            let Some(settings) = group.student_tests() else { continue };
            let reference = grader.services.staff.sources(&settings.solution)?;
            let mut suite = Suite {
                framework: Some(settings.files.framework),
                files: of_students::own_tests_of(reference, &settings.files).files,
                stated_visible: Some(true),
                named_at: settings.named_at.clone(),
                ..Suite::default()
            };
            if !suite.files.is_empty() {
                let list = || test_list::passed_by_the_reference(&grader, problem, group, &suite);
                suite.tests = grader.services.job_pool.one(list)?;
                suites.push((at, place, suite));
            }
        }
    }
    drop(grader);
    let mut names = Vec::new();
    for (at, place, suite) in suites {
        let problem = &mut assignment.problems[at];
        let group = &mut problem.groups[place];
        let case = |test: &Test| Case {
            name: format!("{}/{}", group.part.name, test.id),
            test: Some(test.clone()),
            ..Case::default()
        };
        group.cases = suite.tests.iter().map(case).collect();
        (group.visible, group.kind) = (true, GroupKind::Suite(Box::new(suite)));
        problem.groups[..=place].rotate_right(1);
        names.push(problem.name.clone());
    }
    Ok(names)
}
