//! `junit.xml`, in the shape that both GitLab and Jenkins read.

use std::collections::HashSet;
use std::fmt::Write;

use super::StudentView;
use super::plain;
use super::sheet::Sheet;
use crate::model::{Rubric, Status, Verdict};
use crate::text;

pub const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
pub const END: &str = "</testsuites>\n";

struct Test {
    name: String,
    millis: u64,
    /// `failure`, `error` or `skipped`, with a message and a longer text.
    problem: Option<(&'static str, String, String)>,
}

/// XML 1.0 forbids control characters even as references, so they are spelt out.
fn escape(text: &str) -> String {
    text::inert_block(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// GitLab tells tests apart only by their ASCII letters and digits, so other names get a hash.
fn distinct(name: &str, seen: Option<&mut HashSet<String>>) -> String {
    let key: String =
        name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
    match seen.map_or(name.is_ascii() && !name.contains('.'), |seen| seen.insert(key)) {
        true => name.to_owned(),
        // Jenkins would take a dot for the end of a package's name.
        false => format!("{}-{}", name.replace('.', "_"), &crate::model::fingerprint(&name)[..6]),
    }
}

/// One suite for each of a student's problems.
pub fn student(rubric: &Rubric, view: &StudentView, sheet: &Sheet) -> String {
    let mut xml = String::new();
    for ((problem, sheet), rubric) in
        view.graded().problems.iter().zip(&sheet.problems).zip(&rubric.problems)
    {
        let (work, mut tests) = (&problem.work, Vec::new());
        if work.status != Status::Graded {
            let kind = if work.status == Status::Ungraded { "error" } else { "failure" };
            let problem = Some((kind, sheet.trouble.clone(), work.compiler_output.clone()));
            tests.push(Test { name: "submission".to_owned(), millis: 0, problem });
        }
        for run in &work.cases {
            let kind = match run.verdict {
                Verdict::Accepted => None,
                Verdict::Skipped => Some("skipped"),
                Verdict::JudgeError => Some("error"),
                _ => Some("failure"),
            };
            let message = || {
                run.failure.as_ref().map_or(run.verdict.words(), |failure| failure.message.clone())
            };
            let detail = || {
                sheet.failures.iter().find(|shown| shown.case.name == run.name).map(plain::failure)
            };
            let problem = kind.map(|kind| (kind, message(), detail().unwrap_or_default()));
            tests.push(Test { name: run.name.clone(), millis: run.wall_ms, problem });
        }
        for check in work.checks.iter().filter(|_| work.status != Status::Ungraded) {
            let is_advice =
                rubric.checks.iter().any(|part| part.name == check.name && part.points.is_zero());
            let kind = if check.skipped || is_advice { "skipped" } else { "failure" };
            let problem = (!check.passed).then(|| (kind, check.message.clone(), String::new()));
            tests.push(Test { name: check.name.clone(), millis: 0, problem });
        }
        let class = escape(&format!(
            "{}.{}",
            distinct(&view.graded().id, None),
            distinct(&work.name, None)
        ));
        suite(&mut xml, &class, &tests);
    }
    xml
}

fn suite(xml: &mut String, class: &str, tests: &[Test]) {
    let seconds = |millis: u64| format!("{}.{:03}", millis / 1000, millis % 1000);
    let count = |kind| {
        tests
            .iter()
            .filter(|test| test.problem.as_ref().is_some_and(|problem| problem.0 == kind))
            .count()
    };
    let (all, failures, errors, skipped) =
        (tests.len(), count("failure"), count("error"), count("skipped"));
    let time = seconds(tests.iter().map(|test| test.millis).sum());
    let _ = writeln!(
        xml,
        r#"  <testsuite name="{class}" tests="{all}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{time}">"#
    );
    let mut seen = HashSet::new();
    for test in tests {
        let (name, time) = (escape(&distinct(&test.name, Some(&mut seen))), seconds(test.millis));
        let _ = write!(xml, r#"    <testcase classname="{class}" name="{name}" time="{time}""#);
        let _ = match &test.problem {
            None => writeln!(xml, "/>"),
            Some((kind, message, detail)) => {
                // GitLab shows only the text, and Jenkins the attribute too.
                let text = escape(if detail.is_empty() { message } else { detail });
                let message = escape(message.lines().next().unwrap_or_default());
                writeln!(xml, r#"><{kind} message="{message}">{text}</{kind}></testcase>"#)
            }
        };
    }
    xml.push_str("  </testsuite>\n");
}
