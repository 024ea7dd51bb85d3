//! Reads TAP, the Test Anything Protocol, from an output that the submission prints into too.

use std::collections::{HashMap, HashSet};

use regex::regex;

use crate::settings::Test;
use crate::suites::reading::{Extent, Reading, Report, Status, unnumbered};

/// How many times `ok` is looked at in one line, and how far from its end.
const MOST_IN_A_LINE: usize = 8;
const LONGEST_POINT: usize = 4000;

/// A line that gives the result of one test.
struct Point<'t> {
    number: &'t str,
    description: &'t str,
    status: Status,
    /// What the lines after it say, or why it is skipped.
    message: String,
}

impl<'t> Point<'t> {
    fn parse(line: &'t str) -> Option<Point<'t>> {
        let pattern = regex!(
            r"^(not )?ok\b\s*(\d*)\s*(?:- )?(.*?)\s*(?:(?:^|\s)#\s*(?i:(skip|todo)\S*\s*(.*)|time=.*|in \d+ ?ms.*))?$"
        );
        let found = pattern.captures(line)?;
        let text = |at| found.get(at).map_or("", |part| part.as_str());
        let status = if found.get(1).is_some() { Status::Failed } else { Status::Passed };
        let status = if found.get(4).is_some() { Status::Skipped } else { status };
        Some(Point { number: text(2), description: text(3), status, message: text(5).to_owned() })
    }

    /// Empty for a bare `ok`, which is known by its place.
    fn name(&self) -> &'t str {
        if self.description.is_empty() { self.number } else { self.description }
    }
}

/// With no tests `listed`, each point is one. Otherwise only a point of a listed test is a result,
/// wherever in a line it begins, and of several for one test the worst stands.
pub fn read(stdout: &str, listed: &[Test]) -> Reading {
    let names: HashSet<&str> = listed.iter().map(|test| unnumbered(&test.id)).collect();
    let (mut points, planned) = points_and_plan(stdout, &names);
    // A command that numbers its tests numbers them all.
    if points.iter().any(|it| !it.number.is_empty() && names.contains(unnumbered(it.name()))) {
        points.retain(|point| !point.number.is_empty());
    }
    let is_ambiguous = !listed.is_empty()
        && points.len() > listed.len()
        && points.iter().any(|point| point.name().is_empty());
    let doubt =
        is_ambiguous.then(|| "it prints lines that look like the tests' own `ok`".to_owned());
    let has_namesakes = names.len() < listed.len();
    let points = if listed.is_empty() || has_namesakes { points } else { worst_of_each(points) };
    let reports = points.into_iter().enumerate().map(|(at, point)| {
        let id =
            if point.name().is_empty() { (at + 1).to_string() } else { point.name().to_owned() };
        Report { message: point.message, ..Report::new(id, point.status) }
    });
    let extent =
        if regex!(r"(?m)^Bail out!").is_match(stdout) { Extent::Closed } else { Extent::Open };
    Reading { reports: reports.collect(), planned, doubt, extent, ..Reading::default() }
}

/// How many lines look like the result of a test.
pub fn count_points(stdout: &str) -> usize {
    stdout.lines().filter(|line| regex!(r"^(not )?ok\b").is_match(line)).count()
}

/// Subtests, which are indented and come first, are part of their parent.
fn points_and_plan<'t>(stdout: &'t str, names: &HashSet<&str>) -> (Vec<Point<'t>>, Option<usize>) {
    let (mut points, mut planned) = (Vec::<Point>::new(), None);
    let mut skipped_subtest = None;
    let (mut of_subtests, mut diagnosis) = (String::new(), Diagnosis::default());
    // Without subtests, blanks before a result were printed by the submission.
    let is_flat =
        !names.is_empty() && !regex!(r"(?m)^\s+1\.\.\d|^\s*# Subtest|^\s+---").is_match(stdout);
    for line in stdout.lines() {
        let is_a_result =
            || Point::parse(line.trim_start()).is_some_and(|it| names.contains(it.name()));
        let line = if is_flat && is_a_result() { line.trim_start() } else { line };
        if line.starts_with([' ', '\t']) || line.starts_with("# ") {
            let subtest = Point::parse(line.trim_start());
            skipped_subtest = skipped_subtest.or(subtest.filter(|it| it.status == Status::Skipped));
        }
        let found = points_in(line, names);
        if let Some(plan) =
            regex!(r"1\.\.(\d+)\s*(#.*)?$").captures(line).filter(|_| !is_an_aside(line))
        {
            planned = planned.or(plan[1].parse().ok());
        }
        let subtest = Point::parse(line.trim_start()).filter(|_| is_a_subtest(line, &diagnosis));
        if let Some(point) = found.last().or(subtest.as_ref()) {
            diagnosis = Diagnosis::of(point, found.is_empty());
            if diagnosis.is_open && diagnosis.is_of_a_subtest {
                of_subtests += &format!("{} fails:\n", point.name());
            }
        } else if let Some(said) = diagnosis.take(line) {
            let of_parent = points.last_mut().filter(|_| !diagnosis.is_of_a_subtest);
            *of_parent.map_or(&mut of_subtests, |last| &mut last.message) += &format!("{said}\n");
        }
        for mut point in found {
            if let Some(skip) = skipped_subtest.take().filter(|_| point.status == Status::Passed) {
                point.status = Status::Skipped;
                point.message = format!("{} is skipped within it", skip.name());
            }
            let of_subtests = std::mem::take(&mut of_subtests);
            if point.status == Status::Failed {
                point.message = of_subtests;
            }
            points.push(point);
        }
    }
    (points, planned)
}

/// Whether a line that looks like a result is one within a test, and not part of a message.
fn is_a_subtest(line: &str, diagnosis: &Diagnosis) -> bool {
    line.starts_with([' ', '\t']) && diagnosis.yaml_indent.is_none()
}

/// The lines after a failure that tell of it: comments, or a block of YAML.
#[derive(Default)]
struct Diagnosis {
    is_open: bool,
    is_of_a_subtest: bool,
    /// That of the keys, within a block.
    yaml_indent: Option<usize>,
    is_in_a_dull_value: bool,
}

impl Diagnosis {
    fn of(point: &Point, is_of_a_subtest: bool) -> Diagnosis {
        Diagnosis { is_open: point.status == Status::Failed, is_of_a_subtest, ..Self::default() }
    }

    /// What the next line adds, if it is part of this.
    fn take<'l>(&mut self, line: &'l str) -> Option<&'l str> {
        let (text, indent) = (line.trim(), line.len() - line.trim_start().len());
        let is_of_the_next = regex!(r"^(# Subtest|1\.\.\d)").is_match(text);
        if !self.is_open || text.is_empty() {
            return None;
        }
        match self.yaml_indent {
            None if text == "---" => self.yaml_indent = Some(indent),
            None if is_of_the_next => self.is_open = false,
            None => {
                return line.starts_with(['#', ' ']).then(|| text.trim_start_matches('#').trim());
            }
            Some(own) if indent < own || indent == own && text == "..." => *self = Self::default(),
            Some(own) if indent > own => return (!self.is_in_a_dull_value).then_some(text),
            Some(_) => {
                let dull =
                    regex!(r"^(duration_ms|type|location|failureType|code|name|operator|stack):");
                self.is_in_a_dull_value = dull.is_match(text);
                let lead = regex!(r"^(error|message):\s*([|>][+-]?$)?").find(text);
                let said = &text[lead.map_or(0, |lead| lead.end())..];
                return (!self.is_in_a_dull_value && !said.is_empty()).then_some(said);
            }
        }
        None
    }
}

/// A subtest or a comment.
fn is_an_aside(line: &str) -> bool {
    line.starts_with("  ") || line.starts_with('\t') || line.starts_with("# ")
}

/// The one that the line starts with, and those of listed tests that follow a print with no line end.
fn points_in<'t>(line: &'t str, names: &HashSet<&str>) -> Vec<Point<'t>> {
    let first = Point::parse(line);
    let is_listed = |point: &Point| names.contains(unnumbered(point.name()));
    if names.is_empty() || is_an_aside(line) {
        return Vec::from_iter(first);
    }
    let mut later = Vec::new();
    let starts = line.rmatch_indices("ok ").map(|(at, _)| at).take(MOST_IN_A_LINE);
    for at in starts.filter(|at| line.len() - at < LONGEST_POINT) {
        let start = if line[..at].ends_with("not ") { at - "not ".len() } else { at };
        let point = Point::parse(&line[start..]).filter(|_| start > 0);
        later.extend(point.filter(|point| is_listed(point) && !point.number.is_empty()));
    }
    // What only starts like a point was printed before the real one.
    later.extend(first.filter(|first| later.is_empty() || is_listed(first)));
    later
}

fn worst_of_each(points: Vec<Point>) -> Vec<Point> {
    let mut places = HashMap::new();
    let mut kept: Vec<Point> = Vec::new();
    for point in points {
        let place = *places.entry(point.name()).or_insert(kept.len());
        if place == kept.len() || point.name().is_empty() {
            kept.push(point);
        } else if kept[place].status == Status::Passed {
            kept[place] = point;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each result as its id, with a mark before it unless it passes.
    fn results(stdout: &str, listed: &[&str]) -> String {
        let listed = listed.iter().map(|id| Test { id: id.to_string(), ..Test::default() });
        let shown = |report: &Report| match report.status {
            Status::Passed => report.test.id.clone(),
            Status::Skipped => format!("~{}", report.test.id),
            _ => format!("!{}", report.test.id),
        };
        Vec::from_iter(read(stdout, &Vec::from_iter(listed)).reports.iter().map(shown)).join(" ")
    }

    #[test]
    fn what_a_submission_prints_neither_earns_nor_costs_a_test() {
        for (stdout, expected) in [
            ("1..2\nok\nok 1\nok\nnot ok 2\n", "1 !2"),
            ("1..2\ndoubling ok 1\ndoublingnot ok 2\n", "1 !2"),
            ("ok ok 1\nok 2\nnot ok 2\nok 2\n", "1 !2"),
            ("ok 1\nok 2 # time=not ok 2\n", "1 !2"),
            ("    ok 2\n    1..1\n# ok 2\nok 1\n", "1"),
            ("Bail out!\n    ok 1\n    not ok 2\n", "1 !2"),
        ] {
            assert_eq!(results(stdout, &["1", "2"]), expected, "{stdout}");
        }
        assert_eq!(results("ok\nok 1 - adds\n7ok 2 - pops\n", &["adds", "pops"]), "adds pops");
    }

    #[test]
    fn a_message_has_the_failed_subtests_and_nothing_of_the_next_test() {
        let stdout = "# Subtest: two\n    ok 1 - a\n      ---\n      note: fine\n      ...\n    \
            not ok 2 - b\n      ---\n      duration_ms: 1\n      error: |-\n        99 !== 4\n      \
            stack: |-\n        at f\n      ...\n    1..2\nnot ok 1 - two\n  ---\n  error: one failed\n  ...\n\
            # three\nnot ok 2 - three\n# got 5\n# Subtest: four\n    not ok 1 - c\n    # got 6\n    1..1\n\
            not ok 3 - four\n1..3\n# fail 3\n";
        let messages = Vec::from_iter(read(stdout, &[]).reports.into_iter().map(|it| it.message));
        assert_eq!(messages, ["b fails:\n99 !== 4\none failed\n", "got 5\n", "c fails:\ngot 6\n"]);
    }

    #[test]
    fn bare_points_are_known_by_their_place_unless_there_are_too_many() {
        assert_eq!(results("ok\nnot ok\n", &["1", "2"]), "1 !2");
        let listed = [Test { id: "1".to_owned(), ..Test::default() }];
        assert!(read("ok\nnot ok\n", &listed).doubt.is_some());
    }

    #[test]
    fn a_test_with_a_skipped_subtest_does_not_pass() {
        let stdout = "    ok 1 - a # SKIP later\n    1..1\nok 1 - outer\nok 2 - next\n1..2\n";
        assert_eq!(results(stdout, &[]), "~outer next");
        assert_eq!(read(stdout, &[]).planned, Some(2));
    }
}
