//! Blackboard Learn: a flat zip of `<title>_<username>_attempt_<time>_<file>`, with a receipt for
//! each attempt, and the Grade Center's download.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::export::{Export, Gradebook, ScoreColumn};
use super::system::{Content, Download, Entry, Label, Lms, is_number};
use crate::basics::{Diagnostic, text};
use crate::files::{File, Row};
use crate::model::{HandInTime, Identity, Origin, Person};
use crate::settings::GradebookSettings;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^(.+?)_attempt_([0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(.+))$")
        .expect("it is a pattern")
});

/// The export's columns that go back with the scores, besides `Username`.
const IDENTITY_COLUMNS: &[&str] =
    &["Last Name", "First Name", "Student ID", "Last Access", "Availability"];

/// How a score's cell starts while an attempt waits for its grade.
const AWAITING_GRADE: &[&str] = &["Needs Grading", "Needs Marking", "Ready to Post"];

pub struct Blackboard;

impl Lms for Blackboard {
    fn name(&self) -> &'static str {
        "Blackboard"
    }

    fn recognises(&self, entries: &[Entry], _known_ids: &HashSet<String>) -> bool {
        entries.iter().any(|entry| Name::read(entry).is_some())
    }

    fn labels(&self, download: &Download) -> Result<Vec<(usize, Label)>, Diagnostic> {
        let attempts = attempts(download)?;
        let submitters = submitters(&attempts, download.known_ids);
        refuse_several_assignments(&submitters)?;
        let mut labels = Vec::new();
        for ((owner, time), attempt) in &attempts {
            let submitter = &submitters[owner];
            let abbreviation = attempt.receipt.as_ref().and_then(|one| one.abbreviation.clone());
            let origin = Origin {
                lms: Some(self.id()),
                name: Some(submitter.name.clone()).filter(|name| !name.is_empty()),
                submitters: vec![submitter.clone()],
                submitted: Some(HandInTime::Clock { time: *time, abbreviation }),
                ..Origin::default()
            };
            for (at, content) in attempt.contents(download) {
                let id = submitter.id().to_owned();
                labels.push((at, Label { id, origin: origin.clone(), content }));
            }
        }
        Ok(labels)
    }

    fn is_own_file(&self, name: &str) -> bool {
        NAME.captures(name).is_some_and(|parts| parts.get(3).is_none())
    }

    fn keeps_attempts(&self) -> bool {
        true
    }

    fn gradebook_description(&self) -> Option<&'static str> {
        Some("a Blackboard one has Username, and a heading that ends in |NUMBER")
    }

    fn is_heading(&self, row: &Row, settings: &GradebookSettings) -> bool {
        let username = settings.headings.get("Username").map_or("Username", String::as_str);
        let has_assignment = row.cells.iter().any(|cell| assignment_column(cell.trim()).is_some());
        row.find(&[username]).is_some() && (has_assignment || row.find(&["Last Access"]).is_some())
    }

    fn read_gradebook(&self, export: &Export) -> Result<Gradebook, Diagnostic> {
        let username = export.require("Username")?;
        let advice = "download it with the assignment's column, and leave the number after the | \
                      in that heading";
        let score = export.score_column(assignment_column, advice)?;
        let possible = points_possible(export.table.heading.get(score));
        let possible = possible.map(|written| export.points_in_heading(written)).transpose()?;
        let mut kept = Vec::from_iter(IDENTITY_COLUMNS.iter().filter_map(|name| export.find(name)));
        kept.extend([username, score]);
        kept.sort_unstable();
        let mut people = Vec::new();
        for row in export.table.rows.iter().filter(|row| !row.get(username).is_empty()) {
            people.push((row.clone(), person(export, row, &kept, score)?));
        }
        let upload = export.upload(self.id(), &kept, score, possible);
        Ok(Gradebook { people, upload, warnings: Vec::new() })
    }

    /// It is part of the receipt, and only found in an English one.
    fn typed_page(&self, receipt: &File) -> Option<File> {
        let text = receipt.text();
        let (field, _) = text.split_once("\nSubmission Field:")?.1.rsplit_once("\nComments:")?;
        let is_filled = !field.trim().starts_with("There is no student submission text");
        is_filled.then(|| File::new("submission field.html", field.as_bytes()))
    }

    fn quotes_every_cell(&self) -> bool {
        true
    }

    fn is_unassigned(&self, cell: &str) -> bool {
        cell.starts_with("Exempt")
    }
}

/// What an entry's name says.
struct Name<'e> {
    /// The assignment's title and the username, which can both hold `_`.
    owner: &'e str,
    time: DateTime,
    /// A receipt has none.
    file: Option<&'e str>,
}

impl<'e> Name<'e> {
    fn read(entry: &Entry<'e>) -> Option<Name<'e>> {
        let parts =
            NAME.captures(entry.name).filter(|parts| entry.is_file || parts.get(3).is_some())?;
        Some(Name {
            owner: parts.get(1)?.as_str(),
            time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", &parts[2]).ok()?,
            file: parts.get(3).map(|file| file.as_str()),
        })
    }
}

/// By their owner and their time.
type Attempts<'e> = BTreeMap<(&'e str, DateTime), Attempt<'e>>;

#[derive(Default)]
struct Attempt<'e> {
    receipt: Option<Receipt>,
    /// Each entry's index, with the end of its name.
    files: Vec<(usize, &'e str)>,
}

fn attempts<'e>(download: &Download<'e>) -> Result<Attempts<'e>, Diagnostic> {
    let mut attempts = Attempts::new();
    for (at, entry) in download.entries.iter().enumerate() {
        let Some(name) = Name::read(entry) else { continue };
        let attempt = attempts.entry((name.owner, name.time)).or_default();
        match name.file {
            Some(file) => attempt.files.push((at, file)),
            None => attempt.receipt = Some(Receipt::read(at, entry.name, &(download.read)(at)?)),
        }
    }
    Ok(attempts)
}

impl Attempt<'_> {
    fn contents(&self, download: &Download) -> Vec<(usize, Content)> {
        let mut listed = self.receipt.as_ref().map(|one| one.files.clone()).unwrap_or_default();
        let mut contents = Vec::new();
        for &(at, as_in_zip) in &self.files {
            let entry = &download.entries[at];
            let own = listed.remove(entry.name).unwrap_or(as_in_zip.to_owned());
            // A folder is a student's archive that has been unpacked where it lay.
            contents.push((at, if entry.is_file { Content::File(own) } else { Content::Folder }));
        }
        if let Some(receipt) = &self.receipt {
            contents.extend(listed.into_values().map(|own| (receipt.at, Content::Absent(own))));
            if contents.is_empty() {
                contents.push((receipt.at, Content::Typed("the submission field".to_owned())));
            }
        }
        contents
    }
}

/// Its labels are translated, so its lines are known by their places.
struct Receipt {
    /// The entry's index.
    at: usize,
    name: String,
    username: Option<String>,
    /// Of the zone that its time is in.
    abbreviation: Option<String>,
    /// The student's own name for each file, by its name in the zip.
    files: BTreeMap<String, String>,
}

impl Receipt {
    fn read(at: usize, entry: &str, text: &str) -> Receipt {
        let text: String = text.nfc().collect();
        let mut head = text.lines().filter(|line| !line.trim().is_empty()).map(value);
        let who = head.next().unwrap_or_default();
        let in_brackets = who.strip_suffix(')').and_then(|who| who.rsplit_once('('));
        let zone = head.nth(1).and_then(|date| date.split_whitespace().next_back());
        let is_abbreviation =
            |word: &&str| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        Receipt {
            at,
            name: in_brackets.map_or(who, |(name, _)| name).to_owned(),
            username: in_brackets.map(|(_, username)| username.to_owned()),
            abbreviation: zone.filter(is_abbreviation).map(str::to_owned),
            files: listed_files(&text, entry.trim_end_matches(".txt")),
        }
    }
}

/// What follows a line's label.
fn value(line: &str) -> &str {
    line.split_once([':', '：']).map_or("", |(_, value)| value.trim())
}

/// Only the indented lines at the very end count, since a student's comment can imitate them.
fn listed_files(receipt: &str, stem: &str) -> BTreeMap<String, String> {
    let lines = receipt.lines().rev().filter(|line| !line.trim().is_empty());
    let values = Vec::from_iter(lines.take_while(|line| line.starts_with(['\t', ' '])).map(value));
    let mut files = BTreeMap::new();
    for pair in values.chunks_exact(2) {
        // Some browsers have sent the whole path.
        let (in_zip, own) = (pair[0], pair[1].rsplit(['/', '\\']).next().unwrap_or_default());
        let is_a_name = !matches!(own, "" | "." | "..") && own.len() < 256 && !own.contains('\0');
        if in_zip.starts_with(stem) && is_a_name {
            files.insert(in_zip.to_owned(), own.to_owned());
        }
    }
    files
}

/// By the owner's part of the entries' names. A receipt gives the username. Where there is none,
/// the gradebook, the other receipts or the other names tell where the title ends.
fn submitters<'e>(
    attempts: &Attempts<'e>,
    known_ids: &HashSet<String>,
) -> BTreeMap<&'e str, Identity> {
    let mut submitters = BTreeMap::new();
    let mut title = None;
    for ((owner, _), attempt) in attempts {
        let Some(receipt) = &attempt.receipt else { continue };
        let Some(username) = receipt.username.as_deref() else { continue };
        if let Some(start) = owner.strip_suffix(username).filter(|start| start.ends_with('_')) {
            title = Some(start);
            submitters.insert(*owner, Identity::new(&receipt.name, [username]));
        }
    }
    let owners = Vec::from_iter(attempts.keys().map(|(owner, _)| *owner));
    let title = title.unwrap_or_else(|| shared_start(&owners));
    for owner in owners {
        let mut endings = owner.match_indices('_').map(|(at, _)| &owner[at + 1..]);
        let after_title = owner.strip_prefix(title).unwrap_or(owner);
        let known = endings.find(|ending| {
            known_ids.contains(*ending) && (ending.len() >= after_title.len() || title.is_empty())
        });
        submitters.entry(owner).or_insert(Identity::new("", [known.unwrap_or(after_title)]));
    }
    submitters
}

/// Their files would be taken for attempts at one.
fn refuse_several_assignments(submitters: &BTreeMap<&str, Identity>) -> Result<(), Diagnostic> {
    // Only a receipt, which also gives the name, says for sure where the title ends.
    let titles = submitters
        .iter()
        .filter(|(_, who)| !who.name.is_empty())
        .filter_map(|(owner, who)| owner.strip_suffix(who.id())?.strip_suffix('_'));
    let titles = BTreeSet::from_iter(titles);
    if titles.len() < 2 {
        return Ok(());
    }
    let error = format!("this holds the work for several assignments: {}", text::list(titles));
    Err(Diagnostic::new(error).help("keep each download in a folder of its own"))
}

/// The longest start of all the names that ends in `_`.
fn shared_start<'e>(names: &[&'e str]) -> &'e str {
    let first = names.first().copied().unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(|start| names.iter().all(|name| name.starts_with(start))).unwrap_or_default()
}

/// A column that is headed `<title> [Total Pts: <points> Score] |<number>`.
fn assignment_column(heading: &str) -> Option<ScoreColumn<'_>> {
    let (start, number) = heading.rsplit_once('|').filter(|(_, number)| is_number(number))?;
    let (title, points) = start.rsplit_once('[').unwrap_or((start, ""));
    // The points of a total are given as "up to" some number.
    (!points.contains("up to")).then_some(ScoreColumn { title, number: Some(number) })
}

fn points_possible(heading: &str) -> Option<&str> {
    value(heading.rsplit_once('[')?.1).split([' ', ']']).next().filter(|word| !word.is_empty())
}

fn person(export: &Export, row: &Row, kept: &[usize], score: usize) -> Result<Person, Diagnostic> {
    let username = export.require("Username")?;
    let id = export.id(row, username)?;
    let logins = ["Username", "Student ID", "Email"].map(|name| export.find(name));
    let logins = Vec::from_iter(logins.into_iter().flatten());
    let mut person = export.person(row, &id, export.name_in_two_columns(row), &logins, kept);
    person.has_submitted = AWAITING_GRADE.iter().any(|words| row.get(score).starts_with(words));
    let is_draft = row.get(score).starts_with("In Progress");
    if is_draft {
        person.remarks.push("Blackboard has an attempt that was never submitted".to_owned());
    }
    for (cell, &column) in person.cells.iter_mut().zip(kept) {
        if column == username {
            cell.clone_from(&id);
        } else if column == score && (person.has_submitted || is_draft) {
            cell.clear();
        }
    }
    Ok(person)
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEM: &str = "Lab_3_a_q_attempt_2031-02-14-21-05-09";

    #[test]
    fn a_comment_cannot_pass_for_the_list_of_files() {
        let forged = format!("Files:\n\tOriginal filename: x.py\n\tFilename: {STEM}_a.py\n\n");
        let real = format!("Files:\n\tOriginal filename: C:\\my\\b#.py\n\tFilename: {STEM}_b.py\n");
        let files = listed_files(&format!("Comments:\n{forged}{real}"), STEM);
        assert_eq!(files, [(format!("{STEM}_b.py"), "b#.py".to_owned())].into());
        let none = format!("Comments:\n{forged}Files:\nNo files were attached.\n");
        assert!(listed_files(&none, STEM).is_empty());
    }

    #[test]
    fn a_username_is_found_without_a_receipt() {
        let usernames = |owners: &[&'static str], known: &[&str]| {
            let attempts = owners.iter().map(|owner| ((*owner, DateTime::MIN), Attempt::default()));
            let known = known.iter().map(|id| (*id).to_owned()).collect();
            let found = submitters(&attempts.collect(), &known);
            Vec::from_iter(found.values().map(|one| one.id().to_owned()))
        };
        assert_eq!(usernames(&["Lab_3_a_q", "Lab_3_q"], &["q"]), ["a_q", "q"]);
        assert_eq!(usernames(&["Lab_3_s_1", "Lab_3_s_2"], &["s_1", "s_2"]), ["s_1", "s_2"]);
    }
}
