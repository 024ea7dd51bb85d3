//! Works out a suite's list of tests from the reference's run.

use regex::regex;

use super::assess::{Remark, Severity};
use crate::basics::{Fault, Trouble, text};
use crate::config::{Problem, test_list};
use crate::pipeline::{Grader, flags};
use crate::settings::{Group, Suite, Test};
use crate::suites::{self, LeftOut, SuiteRun};

/// The list as it should be saved.
pub fn of_reference(
    grader: &Grader,
    problem: &Problem,
    group: &Group,
    suite: &Suite,
) -> Result<Vec<Test>, Trouble> {
    let tests = passed_by_the_reference(grader, problem, group, suite)?;
    if problem.project.as_ref().is_some_and(|project| project.required.is_empty()) {
        grader.services.warn(format!(
            "`{}` has no `required`, so a file with another name or in another folder fails its tests",
            problem.name
        ));
    }
    // Tests that run side by side end in any order, which is no change.
    let saved = test_list::read(&test_list::path(group)).unwrap_or_default();
    let is_same = saved.len() == tests.len() && tests.iter().all(|test| saved.contains(test));
    Ok(if is_same { saved } else { tests })
}

/// It has to pass all that are neither skipped nor waived.
pub fn passed_by_the_reference(
    grader: &Grader,
    problem: &Problem,
    group: &Group,
    suite: &Suite,
) -> Result<Vec<Test>, Trouble> {
    let name = &group.part.name;
    let Some(named) = &group.reference else {
        let error = suite.named_at.saying(format!("the suite `{name}` needs a `reference`"));
        return Err(error.help("the tests that it passes are the group's cases").into());
    };
    let program = grader.services.staff.get(named)?;
    let run = SuiteRun { judge: grader.case_judge(problem, &[]), program, group, suite };
    let listing = suites::list(run)?;
    let is_waived = |test: &Test| {
        problem.waivers.iter().any(|waiver| waiver.case == format!("{name}/{}", test.id))
    };
    let failed = listing.failed.iter().filter(|(test, _)| !is_waived(test));
    let mut whys: Vec<String> = failed.map(|(test, why)| format!("{}: {why}", test.id)).collect();
    let advice = "a test that is not meant to pass can be set aside with `waive`";
    let advice = (!whys.is_empty()).then(|| advice.to_owned());
    whys.extend(listing.trouble.into_iter().chain(advice));
    if let Some(first) = whys.first() {
        program.blame_hidden_folders()?;
        let advice = flags::advice_on_dependencies(&program.sources, first);
        let error = named.error(format!("fails the suite `{name}`{advice}"));
        return Err(error.help(whys.join("\n")).into());
    }
    if let Some(id) = &listing.unsteady {
        let error = format!("the tests of `{name}` have other names on each run, such as {id}");
        let advice = "a test is known by its name, so keep random values and times out of it: \
            seed the generator, or name the tests yourself, as with pytest's `ids=`";
        return Err(suite.named_at.saying(error).help(advice).into());
    }
    if let Some(one) = listing.left_out.iter().find(|one| lacks_a_package(&one.why)) {
        let error =
            format!("in `{name}`, {} is skipped for a package that this machine lacks", one.name);
        let advice = format!("{}\ninstall it, or take those tests out of the suite", one.why);
        return Err(suite.named_at.saying(error).help(advice).into());
    }
    for LeftOut { name: test, why } in &listing.left_out {
        let why = text::shorten(why.lines().next().unwrap_or("it is skipped"), 200);
        grader.services.warn(format!("in `{name}`, {test} is left out, and is no case: {why}"));
    }
    if listing.tests.is_empty() {
        return Err(suite.named_at.saying(format!("the suite `{name}` runs no test")).into());
    }
    Ok(listing.tests)
}

/// On another machine such a test would be a case, so the list would depend on where it is written.
fn lacks_a_package(why: &str) -> bool {
    regex!("(?i)could not import|no module named|cannot (import|find (module|package))|(not|n't) installed")
        .is_match(why)
}

/// A remark on each suite whose list is not that of the reference.
pub fn verify(grader: &Grader, problem: &Problem) -> Result<Vec<Remark>, Fault> {
    let mut remarks = Vec::new();
    for group in problem.groups.iter().filter(|group| group.reference.is_some()) {
        let Some(suite) = group.suite() else { continue };
        let why = match grader.services.job_pool.one(|| of_reference(grader, problem, group, suite))
        {
            Ok(tests) if tests == suite.tests || suite.is_of_notebooks() => continue,
            Ok(_) => "has a stale list of tests",
            Err(Trouble::Mistake(_)) => "fails on the reference",
            Err(Trouble::Fault(fault)) => return Err(fault),
        };
        let name = &group.part.name;
        remarks.push(
            Severity::Surprise.remark(format!("the suite `{name}` {why}; run `judge reference`")),
        );
    }
    Ok(remarks)
}
