//! `junit.xml`, in the shape that both GitLab and Jenkins read. It is the students' view.

use std::collections::HashSet;
use std::fmt::Write;

use super::feedback::{CaseFeedback, PartFeedback, ProblemFeedback};
use super::format::ClassFormat;
use super::plain;
use super::views::StudentView;
use crate::basics::{fingerprint, text};
use crate::model::{PartState, ProblemStatus, Verdict};

pub const FORMAT: ClassFormat = ClassFormat {
    file: "junit.xml",
    start: |_| "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n".to_owned(),
    student: |result| student(&result.view),
    separator: "",
    end: |_, _| "</testsuites>\n".to_owned(),
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Passed,
    Failure,
    Error,
    Skipped,
}

struct Test {
    name: String,
    millis: u64,
    status: Status,
    message: String,
    detail: String,
}

/// One suite for each of a student's problems.
fn student(view: &StudentView) -> String {
    let mut xml = String::new();
    for problem in &view.problems {
        let mut tests = Vec::from_iter(submission_test(problem));
        let cases = problem.parts.iter().flat_map(|part| &part.cases);
        tests.extend(cases.map(|case| case_test(case, problem)));
        tests.extend(problem.settled_parts().filter(|part| !part.is_group).map(check_test));
        let class = escape(&format!("{}.{}", class_name(&view.id), class_name(&problem.name)));
        write_suite(&mut xml, &class, &tests);
    }
    xml
}

fn submission_test(problem: &ProblemFeedback) -> Option<Test> {
    let status = match problem.status {
        ProblemStatus::Graded => return None,
        ProblemStatus::Ungraded => Status::Error,
        ProblemStatus::Missing | ProblemStatus::CompileError => Status::Failure,
    };
    Some(Test {
        name: "submission".to_owned(),
        millis: 0,
        status,
        message: problem.trouble.clone(),
        detail: problem.compiler_output.clone(),
    })
}

fn case_test(case: &CaseFeedback, problem: &ProblemFeedback) -> Test {
    let shown = problem.failures.in_full.iter().find(|shown| shown.case == case.name);
    Test {
        name: case.name.clone(),
        millis: case.wall_ms,
        status: match case.verdict {
            Verdict::Accepted => Status::Passed,
            Verdict::Skipped => Status::Skipped,
            Verdict::JudgeError => Status::Error,
            _ => Status::Failure,
        },
        message: case.message.clone(),
        detail: shown.map(plain::failure).unwrap_or_default(),
    }
}

fn check_test(part: &PartFeedback) -> Test {
    let status = match part.state {
        PartState::Passed => Status::Passed,
        PartState::Failed if !part.score.is_empty() => Status::Failure,
        _ => Status::Skipped,
    };
    Test {
        name: part.name.clone(),
        millis: 0,
        status,
        message: part.summary.clone(),
        detail: String::new(),
    }
}

/// XML 1.0 forbids control characters even as references, so they are spelt out.
fn escape(text: &str) -> String {
    text::inert_block(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// GitLab tells names apart only by their ASCII letters and digits, and Jenkins takes a dot for the
/// end of a package's name.
fn with_hash(name: &str) -> String {
    format!("{}-{}", name.replace('.', "_"), &fingerprint(&name)[..6])
}

fn class_name(name: &str) -> String {
    if name.is_ascii() && !name.contains('.') { name.to_owned() } else { with_hash(name) }
}

fn test_name(name: &str, seen: &mut HashSet<String>) -> String {
    let key = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
    if seen.insert(key) { name.to_owned() } else { with_hash(name) }
}

fn seconds(millis: u64) -> String {
    format!("{}.{:03}", millis / 1000, millis % 1000)
}

fn write_suite(xml: &mut String, class: &str, tests: &[Test]) {
    let count = |status| tests.iter().filter(|test| test.status == status).count();
    let _ = writeln!(
        xml,
        r#"  <testsuite name="{class}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{}">"#,
        tests.len(),
        count(Status::Failure),
        count(Status::Error),
        count(Status::Skipped),
        seconds(tests.iter().map(|test| test.millis).sum()),
    );
    let mut seen = HashSet::new();
    for test in tests {
        let name = escape(&test_name(&test.name, &mut seen));
        let time = seconds(test.millis);
        let _ = writeln!(
            xml,
            r#"    <testcase classname="{class}" name="{name}" time="{time}"{}"#,
            rest_of_element(test)
        );
    }
    xml.push_str("  </testsuite>\n");
}

fn rest_of_element(test: &Test) -> String {
    let element = match test.status {
        Status::Passed => return "/>".to_owned(),
        Status::Failure => "failure",
        Status::Error => "error",
        Status::Skipped => "skipped",
    };
    // GitLab shows only the text, and Jenkins the attribute too.
    let text = escape(if test.detail.is_empty() { &test.message } else { &test.detail });
    let message = escape(test.message.lines().next().unwrap_or_default());
    format!(r#"><{element} message="{message}">{text}</{element}></testcase>"#)
}
