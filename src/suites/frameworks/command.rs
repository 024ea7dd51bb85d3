//! Any command that writes JUnit XML or prints tap. It cannot be asked for single tests.

use regex::regex;
use roxmltree::{Document, Node};

use crate::basics::{Fault, text};
use crate::files::base_name;
use crate::sandbox::Outcome;
use crate::settings::Test;
use crate::suites::driver::{Built, Runnable, TestDriver};
use crate::suites::reading::{Reading, Report, Status, number_namesakes};
use crate::suites::workspace::{Workspace, from_the_root};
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
        let mut reports = match &workspace.suite.report {
            Some(name) => {
                let written = workspace.program.written(outcome, name).unwrap_or_default();
                from_xml(&from_the_root(&text::read(written)))
            }
            None => from_tap(stdout),
        };
        number_namesakes(&mut reports);
        Reading { reports, is_whole: true, doubt: doubt(workspace), ..Reading::default() }
    }

    fn command_for(&self, workspace: &Workspace, _: &Test) -> Vec<String> {
        workspace.suite.command.clone()
    }
}

/// Nothing tells the command's report from one that the submission wrote, except its source.
fn doubt(workspace: &Workspace) -> Option<String> {
    let tap = regex!(r#"(["'`]|\\n|echo )(ok (\d|[-%${"'])|1\.\.[\d%${"'])"#);
    let is_suspect = |source: &str| match &workspace.suite.report {
        Some(name) => source.contains(base_name(name)) || source.contains("<testcase"),
        None => tap.is_match(source),
    };
    let mut work = workspace.own_files().filter(|file| {
        workspace.is_work(&file.path) && !workspace.project().is_build_file(&file.path)
    });
    let file = work.find(|file| is_suspect(&file.text()))?;
    Some(format!("{} may write the results of the tests itself", file.path))
}

fn from_xml(xml: &str) -> Vec<Report> {
    let Ok(document) = Document::parse(xml.trim_start()) else { return Vec::new() };
    document.descendants().filter(|node| node.has_tag_name("testcase")).map(of_element).collect()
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

/// Subtests, which are indented, are part of their parent.
fn from_tap(stdout: &str) -> Vec<Report> {
    let test_point = regex!(
        r"^(not )?ok\b\s*(\d*)\s*(?:- )?(.*?)\s*(?:(?:^|\s)#\s*(?i:(skip|todo).*|time=.*|in \d+ ?ms.*))?$"
    );
    let mut reports: Vec<Report> = Vec::new();
    for line in stdout.lines().take_while(|line| !line.starts_with("Bail out!")) {
        if let Some(point) = test_point.captures(line) {
            let given = [&point[3], &point[2]].into_iter().find(|name| !name.is_empty());
            let id = given.map_or((reports.len() + 1).to_string(), str::to_owned);
            let status = if point.get(1).is_some() { Status::Failed } else { Status::Passed };
            let status = if point.get(4).is_some() { Status::Skipped } else { status };
            reports.push(Report::new(id, status));
        } else if let Some(last) = reports.last_mut().filter(|last| last.status == Status::Failed)
            && line.starts_with(['#', ' '])
            && !matches!(line.trim(), "---" | "...")
        {
            last.message += &format!("{}\n", line.trim_start_matches('#').trim());
        }
    }
    reports
}
