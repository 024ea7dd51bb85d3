//! Sees that a group of `student_tests` can be passed: that its mutants build, and that the
//! reference's own tests, if it has any, catch each of them.

use crate::basics::{Trouble, text};
use crate::pipeline::Grader;
use crate::settings::{Group, StudentTests};
use crate::suites::of_students::{self, Versions};

/// Returns what was seen, in a sentence.
pub fn check(grader: &Grader, group: &Group, settings: &StudentTests) -> Result<String, Trouble> {
    let name = &group.part.name;
    if settings.mutants.is_empty() {
        return Ok(format!(
            "`{name}` has no mutants yet; `judge mutants --write {}` makes some",
            settings.folder.display()
        ));
    }
    let versions = Versions::new(&grader.services, group, settings)?;
    for version in versions.others() {
        if let Some(complaint) = versions.complaint_on(version)? {
            return Err(versions.named(version).error("does not build").help(complaint).into());
        }
    }
    let mutants = text::count(settings.mutants.len(), "mutant");
    let whole = grader.services.staff.sources(&settings.solution)?;
    let tests = of_students::own_tests_of(whole, &settings.files);
    if tests.files.is_empty() {
        if let Some(complaint) = versions.complaint_on_the_reference()? {
            return Err(settings.solution.error("does not build").help(complaint).into());
        }
        let wanted = text::list(&settings.files.written);
        return Ok(format!(
            "`{name}` has {mutants} that build; add {wanted} to the reference to see that each can be caught"
        ));
    }

    let found = of_students::examine(&versions, &tests.files)?;
    let own = text::list(&tests.paths);
    if !found.discovery.complaints.is_empty() || !found.discovery.has_a_passing_test() {
        let error = settings.solution.error(format!("does not pass its own tests in {own}"));
        return Err(error.help(found.discovery.complaints.join("\n")).into());
    }
    if !found.dropped.is_empty() {
        let tests = text::list(&found.dropped);
        let error =
            settings.named_at.saying(format!("a right solution fails the reference's {tests}"));
        let advice =
            "a test has to pass every time, on the reference and on each folder in `right`";
        return Err(error.help(advice).into());
    }
    let missed = settings.mutants.iter().zip(&found.catchers).filter(|(_, by)| by.is_none());
    let missed = text::list(missed.map(|(mutant, _)| mutant.program.path.display().to_string()));
    if !missed.is_empty() {
        let error = settings.named_at.saying(format!("the tests in {own} do not catch {missed}"));
        let advice =
            "add a test to the reference that does, or delete a mutant that changes nothing";
        return Err(error.help(advice).into());
    }
    Ok(format!("`{name}` has {mutants}, and the reference's tests catch each"))
}
