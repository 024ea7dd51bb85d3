//! The `Label: value` lines of a source's opening comment, as students really write them.

use super::Finding;
use crate::config::HeaderRule;
use crate::text;

/// Ways of saying that there is nothing to say.
const NOTHING: &[&str] =
    &["", "na", "none", "no", "nil", "null", "nopartner", "notapplicable", "solo", "alone", "x"];

pub struct Header {
    pub finding: Finding,
    pub note: Option<String>,
    /// The authors' ids, in lower case and sorted.
    pub ids: Vec<String>,
    /// A partner has a name here but no id, and so cannot be credited.
    pub nameless_partner: bool,
}

pub fn read(rule: &HeaderRule, source: &str) -> Header {
    let labels: Vec<&str> =
        rule.fields.iter().chain(&rule.partner_fields).map(String::as_str).collect();
    let values = values(&labels, rule, source);
    let value = |label: &String| values[labels.iter().position(|known| known == label)?].as_deref();
    let is_given = |label: &&String| {
        value(label).is_some_and(|value| {
            if !rule.ids.contains(label) && !rule.partner_fields.contains(label) {
                return !value.is_empty();
            }
            let (squashed, first) = (
                text::squash(value),
                text::squash(value.split_whitespace().next().unwrap_or_default()),
            );
            !NOTHING.contains(&&*squashed)
                && !(rule.partner_fields.contains(label)
                    && (value.contains("/a") || value.contains("/A") || first == "none"))
        })
    };
    let has_partner = rule.partner_fields.iter().any(|label| is_given(&label));
    let needed = rule.fields.iter().chain(rule.partner_fields.iter().filter(|_| has_partner));
    let (blank, absent): (Vec<&String>, Vec<&String>) =
        needed.filter(|label| !is_given(label)).partition(|label| value(label).is_some());
    let left_in = !has_partner && rule.partner_fields.iter().any(|label| value(label).is_some());
    let note = left_in
        .then(|| "there is no partner, so the header's partner lines should be removed".to_owned());

    let mut faults = Vec::new();
    faults
        .extend((!absent.is_empty()).then(|| format!("the header lacks {}", text::list(&absent))));
    faults.extend(
        (!blank.is_empty()).then(|| format!("the header leaves {} blank", text::list(&blank))),
    );
    faults.extend(note.clone().filter(|_| rule.remove_unused));
    let named = rule.ids.iter().filter(is_given).filter_map(value);
    let pieces = named
        .flat_map(|value| value.split([',', ';', '&', '/']).flat_map(|piece| piece.split(" and ")));
    let id = |piece: &str| {
        Some(
            piece
                .split_whitespace()
                .next()?
                .trim_matches(|c: char| !c.is_alphanumeric())
                .to_lowercase(),
        )
    };
    let mut ids: Vec<String> = pieces
        .filter_map(id)
        .filter(|id| !id.is_empty())
        .take(8)
        .map(|id| text::shorten(&id, 80))
        .collect();
    ids.sort();
    ids.dedup();
    Header {
        finding: if faults.is_empty() {
            Ok("the header is complete".to_owned())
        } else {
            Err(faults.join("; "))
        },
        note: note.filter(|_| !rule.remove_unused),
        nameless_partner: has_partner && !rule.ids.is_empty() && ids.len() < 2,
        ids,
    }
}

/// The value of each label, if its line is there.
fn values(labels: &[&str], rule: &HeaderRule, source: &str) -> Vec<Option<String>> {
    let mut values: Vec<Option<String>> = vec![None; labels.len()];
    let lines = comment_lines(source);
    let labelled = |line: &'_ str| {
        line.split_once([':', '：'])
            .and_then(|(label, value)| Some((meant(labels, label)?, value.trim().to_owned())))
    };
    for (at, (label, value)) in
        lines.iter().enumerate().filter_map(|(at, line)| Some((at, labelled(line)?)))
    {
        // A value may start on a later line, so long as that is within the header.
        let mut below = lines[at + 1..].iter().filter(|line| !line.is_empty());
        let is_free_text =
            !rule.ids.iter().chain(&rule.partner_fields).any(|other| other == labels[label]);
        let next = below.next().filter(|next| {
            is_free_text && labelled(next).is_none() && below.any(|line| labelled(line).is_some())
        });
        let value = if value.is_empty() { next.map_or("", |next| next).to_owned() } else { value };
        if values[label].as_ref().is_none_or(String::is_empty) {
            values[label] = Some(value);
        }
    }
    values
}

/// The text of the comments and docstrings above the first definition.
fn comment_lines(source: &str) -> Vec<&str> {
    let mut closer = None;
    let mut lines = Vec::new();
    for line in source.lines().map(str::trim).take(200) {
        let opens = [("\"\"\"", "\"\"\""), ("'''", "'''"), ("/*", "*/")]
            .into_iter()
            .find(|(open, _)| closer.is_none() && line.starts_with(open));
        let line = opens.map_or(line, |(open, _)| &line[open.len()..]);
        closer = closer.or(opens.map(|pair| pair.1));
        let line = match closer {
            Some(end) => line.split_once(end).map_or(line, |(inside, _)| {
                closer = None;
                inside
            }),
            None if line.starts_with('#') || line.starts_with("//") => line,
            None if line.starts_with("def ") || line.starts_with("class ") => break,
            None => continue,
        };
        lines.push(
            line.trim_start_matches(['#', '/', '*', ' ', '\t']).trim_end_matches(['#', '*', ' ']),
        );
    }
    lines
}

/// The label that `written` stands for: the same, or misspelt, or with a word more or less.
fn meant(labels: &[&str], written: &str) -> Option<usize> {
    let words = |label: &str| -> Vec<String> {
        let plain = label.to_lowercase().replace("'s", "").replace("’s", "");
        plain
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect()
    };
    let given = words(written);
    let within = |few: &[String], many: &[String]| {
        !few.is_empty() && many.len() <= few.len() + 1 && few.iter().all(|word| many.contains(word))
    };
    let distance = |label: &[String]| strsim::osa_distance(&label.concat(), &given.concat());
    let tests = [
        &(|label: &[String]| distance(label) == 0) as &dyn Fn(&[String]) -> bool,
        &|label| distance(label) <= label.concat().len() / 7,
        &|label| within(label, &given) || within(&given, label),
    ];
    tests.iter().find_map(|test| labels.iter().position(|label| test(&words(label))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(source: &str) -> Header {
        let list = |text: &str| text.split(',').map(str::to_owned).collect();
        let rule = HeaderRule {
            fields: list("File,Description,Student Name,Student UT EID"),
            partner_fields: list("Partner Name,Partner UT EID"),
            ids: list("Student UT EID,Partner UT EID"),
            remove_unused: false,
        };
        read(&rule, source)
    }

    #[test]
    fn untidy_headers_are_accepted() {
        let sources = [
            "#File:a.py\n#Description:x\n#Student's Name:Ada\n#Student UTEID:AQ1\n",
            "import os\n\"\"\" File name: a.py\nDescription:\n  on two\n  lines\nStudent’s name: \
             Ada\nStudent EID: aq1 \"\"\"",
            "/*\n * File: a.c\n * Descripton: x\n * Name: Ada\n * Student UT EID: aq1 (me)\n */",
        ];
        for source in sources {
            let header = header(source);
            assert_eq!(
                (header.finding.err(), header.ids),
                (None, vec!["aq1".to_owned()]),
                "{source}"
            );
        }
    }

    #[test]
    fn what_is_absent_or_blank_is_named() {
        let finding = header(
            "# File: a.py\n# Student Name:\n# Student UT EID: n/a\ndef f():\n  # Description: x",
        )
        .finding;
        assert_eq!(
            finding.unwrap_err(),
            "the header lacks Description; the header leaves Student Name and Student UT EID blank"
        );
    }

    #[test]
    fn partner_lines_give_a_pair_or_a_note() {
        let with = |name: &str, id: &str| {
            header(&format!(
                "# File: a\n# Description: x\n# Student Name: Bo\n# Student UT EID: bo2\n# \
                 Partner Name: {name}\n# Partner UT EID: {id}"
            ))
        };
        assert_eq!(with("Ada", "AQ1").ids, ["aq1", "bo2"]);
        for solo in [with("", ""), with("N/A (worked alone)", "n/a"), with("None", "-")] {
            assert!(solo.finding.is_ok() && solo.note.is_some() && solo.ids == ["bo2"]);
        }
        assert!(with("Ada", "").finding.is_err() && with("Ada", "").nameless_partner);
    }
}
