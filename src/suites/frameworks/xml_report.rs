//! Reads the JUnit XML that a command writes, which may quote whatever the submission prints.

use std::collections::HashMap;

use regex::{Captures, regex};
use roxmltree::{Document, Node};

use crate::settings::Test;
use crate::suites::reading::{Extent, Reading, Report, Status, unnumbered};

/// The parser holds each attribute of an element, and each namespace, against all the others.
fn is_too_costly(xml: &str) -> bool {
    let crowded = regex!(
        r#"<[^ \t\r\n<>]+([ \t\r\n]+[^ \t\r\n<>=]+[ \t\r\n]*=[ \t\r\n]*("[^"<]*"|'[^'<]*')){100}"#
    );
    xml.matches("xmlns:").count() > 1000 || crowded.is_match(xml)
}

/// A name has no more results than it has tests among those `listed`.
pub fn read(xml: &str, listed: &[Test]) -> Reading {
    let unreadable = Reading { extent: Extent::Unreadable, ..Reading::default() };
    if xml.trim().is_empty() {
        return Reading::default();
    }
    let xml = well_formed(xml);
    if is_too_costly(&xml) {
        return unreadable;
    }
    let Ok(document) = Document::parse(xml.trim_start()) else { return unreadable };
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let results = Vec::from_iter(cases.map(|case| (of_element(case), output_of(case))));
    Reading { reports: without_surplus(results, listed), extent: Extent::Closed, ..unreadable }
}

/// Without colours, a document type, and what XML forbids and tools write all the same.
fn well_formed(xml: &str) -> String {
    let forbidden =
        regex!(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\u{fffe}\u{ffff}]|<!DOCTYPE[^\[<>]*>");
    let xml = forbidden.replace_all(xml, "");
    let loose = regex!(r"&(?:(?:amp|lt|gt|quot|apos);|#(x?)([0-9a-fA-F]+);)?|\]\]>");
    let mut whole = String::new();
    let mut rest = &*xml;
    while !rest.is_empty() {
        let (text, from_data) = rest.split_at(rest.find("<![CDATA[").unwrap_or(rest.len()));
        let length = from_data.find("]]>").map_or(from_data.len(), |at| at + "]]>".len());
        whole += &loose.replace_all(text, |found: &Captures| escaped(found).to_owned());
        whole += &from_data[..length];
        rest = &from_data[length..];
    }
    whole
}

fn escaped<'x>(found: &Captures<'x>) -> &'x str {
    let radix = if found.get(1).is_some_and(|x| !x.is_empty()) { 16 } else { 10 };
    let code = found.get(2).map(|digits| u32::from_str_radix(digits.as_str(), radix));
    match (found.get(0).map_or("", |all| all.as_str()), code) {
        ("&", _) => "&amp;",
        ("]]>", _) => "]]&gt;",
        (all, None | Some(Ok(9 | 10 | 13 | 0x20..0xd800 | 0xe000..0xfffe | 0x10000..0x110000))) => {
            all
        }
        _ => "",
    }
}

fn output_of<'x>(case: Node<'x, '_>) -> Option<&'x str> {
    case.children().find(|child| child.has_tag_name("system-out"))?.text()
}

/// A tool may write one more `testcase` for a warning, or for an error in a tear-down. Passes are
/// the first to go, and of them, those that have output.
fn without_surplus(results: Vec<(Report, Option<&str>)>, listed: &[Test]) -> Vec<Report> {
    let mut room: HashMap<&str, usize> = HashMap::new();
    listed.iter().for_each(|test| *room.entry(unnumbered(&test.id)).or_default() += 1);
    let mut namesakes: HashMap<&str, Vec<usize>> = HashMap::new();
    for (at, (report, _)) in results.iter().enumerate() {
        namesakes.entry(&report.test.id).or_default().push(at);
    }
    let mut is_kept = vec![false; results.len()];
    for (name, mut places) in namesakes {
        let passes = |at: usize| results[at].0.status == Status::Passed;
        // So testthat tells of a warning, which would otherwise count as a check that has passed.
        let warns =
            |at: usize| passes(at) && results[at].1.is_some_and(|it| it.contains("\nBacktrace:\n"));
        if !places.iter().all(|&at| warns(at)) {
            places.retain(|&at| !warns(at));
        }
        places.sort_by_key(|&at| (passes(at), passes(at) && results[at].1.is_some()));
        places.truncate(room.get(name).copied().unwrap_or(usize::MAX));
        places.into_iter().for_each(|at| is_kept[at] = true);
    }
    results.into_iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(it, _)| it.0).collect()
}

fn of_element(case: Node) -> Report {
    let names = ["classname", "name"].map(|key| case.attribute(key).unwrap_or_default().trim());
    let id = if names[0].is_empty() || names[0] == names[1] {
        names[1].to_owned()
    } else {
        names.join(".")
    };
    let test = Test { id, class: names[0].to_owned(), ..Test::default() };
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
        return Report { test, status, ..Report::default() };
    };
    let trace = element.text().unwrap_or_default().trim();
    let message = element.attribute("message").or(trace.lines().next());
    Report {
        kind: element.attribute("type").unwrap_or("an error").to_owned(),
        message: message.unwrap_or_default().to_owned(),
        trace: trace.to_owned(),
        test,
        status,
        ..Report::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each result as its id, with a mark before it unless it passes.
    fn results(cases: &str, listed: &[&str]) -> String {
        let listed = listed.iter().map(|id| Test { id: id.to_string(), ..Test::default() });
        let reports = read(&format!("<a>{cases}</a>"), &Vec::from_iter(listed)).reports;
        let mark = |report: &Report| if report.status == Status::Passed { "" } else { "!" };
        Vec::from_iter(reports.iter().map(|it| format!("{}{}", mark(it), it.test.id))).join(" ")
    }

    #[test]
    fn what_a_tool_fails_to_escape_costs_no_other_test() {
        for said in
            ["\x1b[31mno\x1b[0m", "\0\x08\u{ffff}", "&#27;&#x0;&#xD800;", "a & b &c;", "]]>"]
        {
            let failed =
                format!("<testcase name='b'><error message='{said}'>{said}</error></testcase>");
            assert_eq!(results(&format!("<testcase name='a'/>{failed}"), &[]), "a !b", "{said:?}");
        }
        let kept =
            "<testcase name='a &amp; &#98;'><failure><![CDATA[x & \x1b[1my]]></failure></testcase>";
        let report = &read(&format!("<!DOCTYPE testcase>{kept}"), &[]).reports[0];
        assert_eq!((&*report.test.id, &*report.message), ("a & b", "x & y"));
        assert_eq!(read("<a><testcase", &[]).extent, Extent::Unreadable);
    }

    #[test]
    fn more_results_than_tests_hide_no_failure_and_add_none() {
        let (pass, fail) = ("<testcase name='a'/>", "<testcase name='a'><failure/></testcase>");
        let said = |text| format!("<testcase name='a'><system-out>{text}</system-out></testcase>");
        let (printed, warned) = (said("x"), said("x\nBacktrace:\n"));
        let listed = ["a", "a (2)"];
        assert_eq!(results(&format!("{warned}{pass}{warned}"), &[]), "a");
        assert_eq!(results(&format!("{warned}{fail}"), &listed), "!a");
        assert_eq!(results(&format!("{pass}{printed}{fail}"), &listed), "a !a");
        assert_eq!(results(&format!("{pass}{fail}"), &["a"]), "!a");
        assert_eq!(results(&format!("{fail}{pass}{fail}{fail}"), &listed), "!a !a");
    }
}
