//! Any command that writes JUnit XML or prints TAP.

use std::collections::HashSet;

use regex::regex;

use super::{tap, xml_report};
use crate::basics::{Fault, text};
use crate::files::base_name;
use crate::sandbox::{Ending, Outcome};
use crate::settings::Test;
use crate::suites::driver::{Built, Runnable, TestDriver};
use crate::suites::reading::{Reading, Report, Status, number_namesakes};
use crate::suites::workspace::{Workspace, from_the_root};
use crate::syntax;
use crate::toolchain::Call;

pub struct Command;

impl TestDriver for Command {
    fn find(&self, _: &Workspace) -> Result<String, Fault> {
        Ok(String::new())
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let written = Vec::from_iter(workspace.suite.report.clone());
        let command = Some(workspace.suite.command.clone());
        let mut call = Call { command, written, spill: true, ..workspace.call(&[]) };
        // A report that the staff left among their files is not this run's.
        call.files.retain(|file| !call.written.contains(&file.path));
        call.left_out.extend_from_slice(&call.written);
        Ok(Built::one(Vec::new(), call))
    }

    fn select(&self, _: &Workspace, _: &Runnable, _: &[&Test], _: &mut Call) {}

    fn marks(&self, _: &Workspace) -> Option<[Vec<String>; 2]> {
        None
    }

    fn read(
        &self,
        workspace: &Workspace,
        _: &Runnable,
        stdout: &str,
        outcome: &Outcome,
    ) -> Reading {
        let mut reading = match &workspace.suite.report {
            Some(name) => {
                let written = workspace.program.written(outcome, name).unwrap_or_default();
                xml_report::read(&from_the_root(&text::read(written)), &workspace.suite.tests)
            }
            None => tap::read(stdout, &workspace.suite.tests),
        };
        for (at, Report { test, .. }) in reading.reports.iter_mut().enumerate() {
            if workspace.suite.run_one.is_empty() {
                test.class.clear();
            } else {
                let name = test.id.strip_prefix(&format!("{}.", test.class)).unwrap_or(&test.id);
                test.selector = format!("{} {name}", at + 1);
            }
        }
        number_namesakes(&mut reading.reports);
        match_by_place(&mut reading, &workspace.suite.tests);
        let doubt = reading.doubt.take().or_else(|| doubt(workspace, &reading, stdout, outcome));
        Reading { is_whole: true, doubt, ..reading }
    }

    fn command_for(&self, workspace: &Workspace, test: &Test) -> Vec<String> {
        let suite = workspace.suite;
        if suite.run_one.is_empty() { suite.command.clone() } else { suite.command_for_one(test) }
    }
}

/// Where a report has as many results as the list has tests, one with an unknown name is for the test
/// in its place. A name may hold what the submission computed, as in `twice(2) is 5`.
fn match_by_place(reading: &mut Reading, listed: &[Test]) {
    let ids: HashSet<&str> = listed.iter().map(|test| &*test.id).collect();
    let reported: HashSet<String> = reading.reports.iter().map(|it| it.test.id.clone()).collect();
    let mut results = Vec::from_iter(&mut reading.reports);
    results.retain(|one| one.status != Status::Skipped || ids.contains(&*one.test.id));
    if results.len() != listed.len() {
        return;
    }
    let without_numbers = |id: &str| regex!(r"-?\d[\d.e+-]*").replace_all(id, "0").into_owned();
    for (result, test) in results.into_iter().zip(listed) {
        if !ids.contains(&*result.test.id) && !reported.contains(&test.id) {
            let own = std::mem::replace(&mut result.test.id, test.id.clone());
            if result.status == Status::Passed && without_numbers(&own) != without_numbers(&test.id)
            {
                let (own, id) = (text::shorten(&own, 60), &test.id);
                reading.doubt = Some(format!("the command reports `{own}` in the place of `{id}`"));
            }
        }
    }
}

/// Why the results may be the submission's, and not the command's.
fn doubt(
    workspace: &Workspace,
    reading: &Reading,
    stdout: &str,
    outcome: &Outcome,
) -> Option<String> {
    let suite = workspace.suite;
    let passes = reading.reports.iter().filter(|report| report.status == Status::Passed).count();
    if passes >= suite.tests.len() && matches!(outcome.ending, Ending::Signal(_)) {
        return Some("the command reports that every test passes, and then crashes".to_owned());
    }
    // Where the output has more than a line for each test, the command's own are among them.
    let has_others = tap::count_points(stdout) > suite.tests.len() && suite.report.is_none();
    let point = regex!(r#"(["'`]|\\n|echo )(ok( (\d|[-%${"'])|["'],)|1\.\.[\d%${"'])"#);
    let is_suspect = |source: &str| match &suite.report {
        Some(name) => source.contains(base_name(name)) || source.contains("<testcase"),
        None => !has_others && point.is_match(source),
    };
    let mut work = workspace.own_files().filter(|file| {
        workspace.is_work(&file.path) && !workspace.project().is_build_file(&file.path)
    });
    let language = workspace.program.language();
    let file = work.find(|file| is_suspect(&syntax::without_remarks(language, &file.text())))?;
    Some(format!("{} may write the results of the tests itself", file.path))
}

#[cfg(test)]
mod fuzz {
    use super::*;
    use crate::basics::fuzz;

    const REPORTS: &[&str] = &[
        r#"<a><testcase classname="A" name="b"><failure type="c">d&amp;</failure></testcase><testcase name="e"/></a>"#,
    ];

    proptest::proptest! {
        #![proptest_config(fuzz::config(200))]

        #[test]
        fn any_xml_has_no_more_results_than_cases(xml in fuzz::damaged(REPORTS, "<¦>¦/¦&#0;¦<![CDATA[¦<skipped/>")) {
            assert!(xml_report::read(&xml, &[]).reports.len() <= xml.matches("testcase").count());
        }

        #[test]
        fn any_tap_passes_no_more_tests_than_it_says_ok(
            stdout in fuzz::text("ok¦\nok ¦\nnot ok ¦2¦ - a¦ # SKIP¦\n1..¦\n    ¦\n# ¦Bail out!", 20),
            count in 0..3usize,
        ) {
            let listed = ["1", "a"].map(|id| Test { id: id.to_owned(), ..Test::default() });
            let reports = tap::read(&stdout, &listed[..count]).reports;
            let passed = reports.iter().filter(|report| report.status == Status::Passed);
            assert!(passed.count() <= stdout.matches("ok").count());
        }
    }

    #[test]
    fn a_report_may_be_deep_but_no_element_crowded() {
        let deep = format!("{}<testcase/>{}", "<a>".repeat(50_000), "</a>".repeat(50_000));
        assert_eq!(xml_report::read(&deep, &[]).reports.len(), 1);
        let attributes = String::from_iter((0..200_000).map(|at| format!(" a{at}=''")));
        assert!(xml_report::read(&format!("<testcase{attributes}/>"), &[]).reports.is_empty());
    }
}
