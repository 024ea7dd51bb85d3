//! The check on the `Label: value` lines of a source's opening comment, as students really write
//! them. It also finds who the authors are.
//!
//! A label may differ from the staff's in case, spacing, a possessive, a slip of spelling or one
//! word, unless that word makes it another label: `File Name` is not `Name`.

use std::collections::HashMap;

use regex::regex;
use serde::Deserialize;

use super::kind::{PartInput, PartKind};
use crate::basics::{Fault, text};
use crate::model::{Concern, Flag, Part, PartResult};
use crate::settings::Language;
use crate::syntax;

/// Ways of saying that there is nothing to say.
const NOTHING: &[&str] =
    &["", "na", "none", "no", "nil", "null", "nopartner", "notapplicable", "solo", "alone", "x"];

/// Words that say that a label is the student's, or only dress it up.
const FILLERS: &[&str] = &["student", "students", "author", "your", "my", "full", "the", "of"];

/// In front of a label, these make it another's: "Due Date" is not "Date".
const OTHERS: &str = "partner partners teammate team group instructor teacher professor ta course \
                      class section due";

/// In front of "Name" or "ID", these make it a thing's: "File Name" is not "Name".
const THINGS: &str = "file program project assignment homework lab problem exercise script module \
                      package function school";

const PARTNER_LINES_LEFT: &str =
    "there is no partner, so the header's partner lines should be removed";

/// The `Label: value` lines of the opening comment.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "HeaderRule"))]
pub struct Header {
    /// Labels that need a value.
    fields: Vec<String>,
    /// Labels that a pair fills in and someone working alone does not.
    #[serde(default)]
    partner_fields: Vec<String>,
    /// The labels whose values are the authors' logins or SIS ids.
    #[serde(default)]
    ids: Vec<String>,
    /// Fail a header whose partner lines were left blank and not removed.
    #[serde(default)]
    remove_unused: bool,
}

impl PartKind for Header {
    fn mistake(&self, _part: &Part) -> Option<&'static str> {
        (!self.ids.iter().all(|id| self.labels().any(|label| label == id)))
            .then_some("each of `ids` has to be among `fields` or `partner_fields`")
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        let filled = self.read(input.language(), &input.sources()[0].text);
        let remarks = &mut input.remarks;
        let authors = filled.authors();
        if filled.has_partner() && !self.ids.is_empty() && authors.len() < 2 {
            let message = "the header names a partner but gives no id, so nobody else is credited";
            remarks.flags.push(Flag::new(Concern::Partner, message));
            remarks.has_unknown_author = true;
        }
        if authors.is_empty() && self.names_a_partner_anywhere(&input.judge.sources[0].text) {
            let message = "a partner is named outside the header, so nobody else is credited";
            remarks.flags.push(Flag::new(Concern::Partner, message));
            remarks.has_unknown_author = true;
        }
        remarks.authors.extend(authors);
        if filled.has_unused_partner_lines() && !self.remove_unused {
            remarks.notes.push(PARTNER_LINES_LEFT.to_owned());
        }
        let faults = filled.faults();
        if faults.is_empty() {
            return Ok(PartResult::pass("the header is complete"));
        }
        Ok(PartResult::fail(faults.join("; ")))
    }

    fn authors(&self, language: &Language, source: &str) -> Option<Vec<String>> {
        (!self.ids.is_empty()).then(|| self.read(language, source).authors())
    }
}

impl Header {
    fn labels(&self) -> impl Iterator<Item = &String> + Clone {
        self.fields.iter().chain(&self.partner_fields)
    }

    /// Whether a label's value says who someone is, and so is not free text.
    fn names_someone(&self, label: &String) -> bool {
        self.ids.contains(label) || self.partner_fields.contains(label)
    }

    fn read(&self, language: &Language, source: &str) -> FilledHeader<'_> {
        self.read_lines(&syntax::header_lines(language, source))
    }

    fn names_a_partner_anywhere(&self, source: &str) -> bool {
        let lines: Vec<String> = source.lines().map(str::to_owned).collect();
        !self.ids.is_empty() && self.read_lines(&lines).has_partner()
    }

    fn read_lines(&self, lines: &[String]) -> FilledHeader<'_> {
        let mut values: HashMap<&String, String> = HashMap::new();
        for (at, line) in lines.iter().enumerate() {
            let Some((label, mut value)) = self.labelled(line) else { continue };
            if value.is_empty() && !self.names_someone(label) {
                value = self.continued_value(&lines[at + 1..]).unwrap_or_default();
            }
            if value.is_empty() && self.ids.contains(label) {
                let is_an_id = |next: &&String| next.chars().all(char::is_alphanumeric);
                value = lines.get(at + 1).filter(is_an_id).map_or("", String::as_str);
            }
            let held = values.entry(label).or_default();
            if held.is_empty() {
                *held = value.to_owned();
            } else if self.ids.contains(label) && !says_nothing(value) && !says_nothing(held) {
                // A team of three repeats the line.
                *held = text::shorten(&format!("{held}, {value}"), 1000);
            }
        }
        FilledHeader { rule: self, values }
    }

    /// A value may start on a later line, so long as that is within the header.
    fn continued_value<'l>(&self, below: &'l [String]) -> Option<&'l str> {
        let mut below = below.iter().filter(|line| !line.is_empty());
        let next = below.next().filter(|next| self.labelled(next).is_none())?;
        below.any(|line| self.labelled(line).is_some()).then_some(next)
    }

    /// The label that a line stands for, with its value.
    fn labelled<'l>(&self, line: &'l str) -> Option<(&String, &'l str)> {
        let (written, value) = line.split_once([':', '：'])?;
        let given = words(written);
        let likenesses = [is_same, is_misspelt, has_a_word_more, has_a_word_less];
        let label = likenesses
            .iter()
            .find_map(|is_like| self.labels().find(|label| is_like(&words(label), &given)))?;
        // In a notebook's text, the label or the value may be in bold.
        Some((label, value.trim_matches(|c: char| c.is_whitespace() || "*`".contains(c))))
    }
}

/// One student's header.
struct FilledHeader<'h> {
    rule: &'h Header,
    /// For the labels whose lines are there.
    values: HashMap<&'h String, String>,
}

impl FilledHeader<'_> {
    fn is_given(&self, label: &String) -> bool {
        let Some(value) = self.values.get(label) else { return false };
        if !self.rule.names_someone(label) {
            return !value.is_empty();
        }
        let first_word = text::squash(value.split_whitespace().next().unwrap_or_default());
        let denies_a_partner = self.rule.partner_fields.contains(label)
            && (text::mentions(&value.to_lowercase(), "n/a") || first_word == "none");
        !says_nothing(value) && !denies_a_partner
    }

    fn has_partner(&self) -> bool {
        self.rule.partner_fields.iter().any(|label| self.is_given(label))
    }

    fn has_unused_partner_lines(&self) -> bool {
        !self.has_partner()
            && self.rule.partner_fields.iter().any(|label| self.values.contains_key(label))
    }

    fn faults(&self) -> Vec<String> {
        let partner_fields = self.rule.partner_fields.iter().filter(|_| self.has_partner());
        let lacking =
            self.rule.fields.iter().chain(partner_fields).filter(|label| !self.is_given(label));
        let (blank, absent): (Vec<_>, Vec<_>) =
            lacking.partition(|label| self.values.contains_key(label));
        let mut faults = Vec::new();
        if !absent.is_empty() {
            faults.push(format!("the header lacks {}", text::list(absent)));
        }
        if !blank.is_empty() {
            faults.push(format!("the header leaves {} blank", text::list(blank)));
        }
        if self.rule.remove_unused && self.has_unused_partner_lines() {
            faults.push(PARTNER_LINES_LEFT.to_owned());
        }
        faults
    }

    /// The ids, in lower case and sorted.
    fn authors(&self) -> Vec<String> {
        let given = self.rule.ids.iter().filter(|label| self.is_given(label));
        let pieces = given.flat_map(|label| regex!("[,;&/]| and ").split(&self.values[label]));
        let mut ids: Vec<String> = pieces.filter_map(id_in).take(8).collect();
        ids.sort();
        ids.dedup();
        ids
    }
}

fn says_nothing(value: &str) -> bool {
    NOTHING.contains(&&*text::squash(value))
}

fn id_in(piece: &str) -> Option<String> {
    let id = piece.split_whitespace().next()?.trim_matches(|c: char| !c.is_alphanumeric());
    (!id.is_empty()).then(|| text::shorten(&id.to_lowercase(), 80))
}

fn words(label: &str) -> Vec<String> {
    let plain = label.to_lowercase().replace("'s", "").replace("’s", "");
    let words = plain.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn is_same(label: &[String], given: &[String]) -> bool {
    label.concat() == given.concat()
}

fn is_misspelt(label: &[String], given: &[String]) -> bool {
    strsim::osa_distance(&label.concat(), &given.concat()) <= label.concat().len() / 7
}

/// A word may follow ("File name" for "File"), stand within ("Date Last Modified" for "Date
/// Modified"), or stand in front ("Brief description") unless it makes the label another's.
fn has_a_word_more(label: &[String], given: &[String]) -> bool {
    if !is_within(label, given) {
        return false;
    }
    let is_first_among = |words: &str| words.split(' ').any(|word| word == given[0]);
    let is_anothers = is_first_among(OTHERS) || is_name_or_id(label) && is_first_among(THINGS);
    label.contains(&given[0]) || !is_anothers
}

/// "Name" stands for "Student Name", and not for "Course Name" or "Partner Name".
fn has_a_word_less(label: &[String], given: &[String]) -> bool {
    is_within(given, label)
        && (given.contains(&label[0])
            || FILLERS.contains(&&*label[0])
            || !is_name_or_id(given) && label[0] != "partner")
}

/// Alone, these do not say whose they are.
fn is_name_or_id(label: &[String]) -> bool {
    label == ["name"] || label == ["id"]
}

/// Whether `many` has all the words of `few`, and at most one more.
fn is_within(few: &[String], many: &[String]) -> bool {
    !few.is_empty() && many.len() <= few.len() + 1 && few.iter().all(|word| many.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basics::fuzz;
    use crate::settings::Languages;

    fn rule(fields: &str) -> Header {
        let list = |text: &str| text.split(',').map(str::to_owned).collect();
        Header {
            fields: list(fields),
            partner_fields: list("Partner Name,Partner UT EID"),
            ids: list("Student UT EID,Partner UT EID"),
            remove_unused: false,
        }
    }

    fn usual() -> Header {
        rule("File,Description,Student Name,Student UT EID")
    }

    fn read<'h>(rule: &'h Header, language: &str, source: &str) -> FilledHeader<'h> {
        rule.read(Languages::built_in().get(language).unwrap(), source)
    }

    #[test]
    fn untidy_headers_are_accepted() {
        let sources = [
            ("python3", "#File:a.py\n#Description:x\n#Student's Name:Ada\n#Student UTEID:AQ1\n"),
            (
                "python3",
                "import os\n\"\"\" File name: a.py\nDescription:\n  on two\n  lines\nStudent’s name: \
             Ada\nStudent EID: aq1 \"\"\"",
            ),
            (
                "c",
                "/*\n * File: a.c\n * Descripton: x\n * Name: Ada\n * Student UT EID: aq1 (me)\n */",
            ),
        ];
        let rule = usual();
        for (language, source) in sources {
            let header = read(&rule, language, source);
            assert_eq!(header.faults(), [""; 0], "{source}");
            assert_eq!(header.authors(), ["aq1"], "{source}");
        }
    }

    #[test]
    fn a_label_of_something_else_does_not_pass() {
        let passes = |field: &str, written: &str| {
            read(&rule(field), "python3", &format!("# {written}: x\n")).faults().is_empty()
        };
        for written in ["File Name", "Course name", "Program Name", "Partner Name", "Filename"] {
            assert!(!passes("Name", written), "{written}");
        }
        assert!(!passes("Course Name", "Name") && !passes("Date", "Due Date"));
        for written in ["Student Name", "Full name", "Your Name", "Name(s)"] {
            assert!(passes("Name", written), "{written}");
        }
        let dressed = [
            ("Description", "Program Description"),
            ("Description", "Brief description"),
            ("EID", "UT EID"),
            ("Name", "Programmer Name"),
            ("Name", "1. Name"),
            ("Date", "Today's Date"),
            ("Date", "Submission date"),
        ];
        for (field, written) in dressed {
            assert!(passes(field, written), "{written}");
        }
        assert!(passes("Date Last Modified", "Last Modified") && passes("Course Name", "Course"));
    }

    #[test]
    fn what_is_absent_or_blank_is_named() {
        let source = "# File: a.py\n# Student Name:\n# Student UT EID: n/a\ndef f():\n  pass # Description: x";
        assert_eq!(
            read(&usual(), "python3", source).faults(),
            [
                "the header lacks Description",
                "the header leaves Student Name and Student UT EID blank"
            ]
        );
    }

    #[test]
    fn every_partner_is_read_however_the_lines_are_laid_out() {
        let rule = usual();
        for partners in [
            "# Partner UT EID: bo2\n# Partner UT EID: cy3",
            "# Partner 1 UT EID: bo2\n# Partner 2 UT EID: cy3\n# Partner 3 UT EID: n/a",
            "# Partner UT EID:\n#   bo2\n# Partner UT EID: cy3",
        ] {
            let source = format!("# Student UT EID: aq1\n{partners}\n");
            assert_eq!(read(&rule, "python3", &source).authors(), ["aq1", "bo2", "cy3"]);
        }
        assert!(rule.names_a_partner_anywhere("def f(): pass\n# Partner UT EID: bo2"));
        assert!(!rule.names_a_partner_anywhere("def f(): pass\n# Partner UT EID: none"));
    }

    #[test]
    fn partner_lines_give_a_pair_or_a_note() {
        let rule = usual();
        let with = |name: &str, id: &str| {
            let own = "# File: a\n# Description: x\n# Student Name: Bo\n# Student UT EID: bo2";
            read(
                &rule,
                "python3",
                &format!("{own}\n# Partner Name: {name}\n# Partner UT EID: {id}"),
            )
        };
        assert_eq!(with("Ada", "AQ1").authors(), ["aq1", "bo2"]);
        assert_eq!(with("Ada/Al", "aq1/al2").authors(), ["al2", "aq1", "bo2"]);
        for solo in [with("", ""), with("N/A (worked alone)", "n/a"), with("None", "-")] {
            assert!(solo.faults().is_empty() && solo.has_unused_partner_lines());
            assert_eq!(solo.authors(), ["bo2"]);
        }
        assert_eq!(with("Ada", "").faults(), ["the header leaves Partner UT EID blank"]);
    }

    proptest::proptest! {
        #![proptest_config(fuzz::config(200))]

        #[test]
        fn fuzzed_headers_name_few_authors(text in fuzz::text("Partner ¦Student ¦Name¦UT EID¦File¦'s¦: ¦：¦a,¦n/a", 30)) {
            let (rule, lines) = (usual(), Vec::from_iter(text.lines().map(str::to_owned)));
            let header = rule.read_lines(&lines);
            assert!(header.authors().len() <= 8 && header.faults().len() <= 2);
        }
    }
}
