//! Any command that writes JUnit XML or prints TAP. It cannot be asked for single tests.

use regex::regex;
use roxmltree::{Document, Node};

use super::tap;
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
                from_xml(&from_the_root(&text::read(written)))
            }
            None => tap::read(stdout, &workspace.suite.tests),
        };
        number_namesakes(&mut reading.reports);
        let doubt = reading.doubt.take().or_else(|| doubt(workspace, &reading, stdout, outcome));
        Reading { is_whole: true, doubt, ..reading }
    }

    fn command_for(&self, workspace: &Workspace, _: &Test) -> Vec<String> {
        workspace.suite.command.clone()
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

/// The parser holds each attribute of an element, and each namespace, against all the others.
fn is_too_costly(xml: &str) -> bool {
    let crowded = regex!(
        r#"<[^ \t\r\n<>]+([ \t\r\n]+[^ \t\r\n<>=]+[ \t\r\n]*=[ \t\r\n]*("[^"<]*"|'[^'<]*')){100}"#
    );
    xml.matches("xmlns:").count() > 1000 || crowded.is_match(xml)
}

fn from_xml(xml: &str) -> Reading {
    if is_too_costly(xml) {
        return Reading::default();
    }
    let Ok(document) = Document::parse(xml.trim_start()) else { return Reading::default() };
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    Reading { reports: cases.map(of_element).collect(), ..Reading::default() }
}

fn of_element(case: Node) -> Report {
    let names = ["classname", "name"].map(|key| case.attribute(key).unwrap_or_default().trim());
    let id = if names[0].is_empty() || names[0] == names[1] {
        names[1].to_owned()
    } else {
        names.join(".")
    };
    let kinds =
        [("error", Status::Error), ("failure", Status::Failed), ("skipped", Status::Skipped)];
    let found = kinds.iter().find_map(|(tag, status)| {
        Some((case.children().find(|child| child.has_tag_name(*tag))?, *status))
    });
    let Some((element, status)) = found else {
        let status = match case.attribute("status") {
            Some("notrun" | "disabled" | "skipped") => Status::Skipped,
            Some("fail" | "failed") => Status::Failed,
            _ => Status::Passed,
        };
        return Report::new(id, status);
    };
    let trace = element.text().unwrap_or_default().trim();
    let message = element.attribute("message").or(trace.lines().next());
    Report {
        kind: element.attribute("type").unwrap_or("an error").to_owned(),
        message: message.unwrap_or_default().to_owned(),
        trace: trace.to_owned(),
        ..Report::new(id, status)
    }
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
            assert!(from_xml(&xml).reports.len() <= xml.matches("testcase").count());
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
        assert_eq!(from_xml(&deep).reports.len(), 1);
        let attributes = String::from_iter((0..200_000).map(|at| format!(" a{at}=''")));
        assert!(from_xml(&format!("<testcase{attributes}/>")).reports.is_empty());
    }
}
