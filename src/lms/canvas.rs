//! Canvas: a flat zip of `<name>[_LATE]_<user>_<attachment>_<file>`, and the course's gradebook.

use std::collections::{HashMap, HashSet};

use super::export::{Export, Gradebook, ScoreColumn};
use super::system::{Address, Content, Download, Entry, Label, Lms, is_number};
use crate::basics::{Diagnostic, Points, text};
use crate::files::Row;
use crate::model::{ClassRecord, Origin, Person, ScoredStudent};
use crate::settings::GradebookSettings;

const LOGINS: &[&str] =
    &["SIS Login ID", "SIS User ID", "Integration ID", "Username", "Email address"];

/// The import takes these by position, between the id and the section.
const IDENTITY_COLUMNS: &[&str] =
    &["SIS User ID", "SIS Login ID", "Integration ID", "Root Account"];

pub struct Canvas;

impl Lms for Canvas {
    fn name(&self) -> &'static str {
        "Canvas"
    }

    /// Its names are only words and numbers, so half the entries have to fit, and no two files may
    /// share an attachment's number, as `hw_2024_1_ada.py` and `hw_2024_1_bo.py` would.
    fn recognises(&self, entries: &[Entry], known_ids: &HashSet<String>) -> bool {
        let mut files_by_prefix: HashMap<&str, usize> = HashMap::new();
        for entry in entries {
            if let Some(label) = label(entry, known_ids) {
                let own = if let Content::File(name) = &label.content { name.len() } else { 0 };
                *files_by_prefix.entry(&entry.name[..entry.name.len() - own]).or_default() += 1;
            }
        }
        let fitting = files_by_prefix.values().filter(|&&count| count == 1).count();
        fitting > 0 && 2 * fitting >= entries.iter().filter(|entry| entry.may_be_work).count()
    }

    fn labels(&self, download: &Download) -> Result<Vec<(usize, Label)>, Diagnostic> {
        Ok(download.label_each(|entry| label(entry, download.known_ids)))
    }

    fn has_lasting_ids(&self) -> bool {
        true
    }

    fn suffix_remover(&self) -> Option<fn(&str) -> Option<String>> {
        Some(without_copy_suffix)
    }

    fn marks_late_work(&self) -> bool {
        true
    }

    fn gradebook_description(&self) -> Option<&'static str> {
        Some("a Canvas gradebook has the columns Student and ID")
    }

    fn is_heading(&self, row: &Row, _settings: &GradebookSettings) -> bool {
        row.find(&["ID"]).is_some() && row.find(&["Student", "LastName"]).is_some()
    }

    fn read_gradebook(&self, export: &Export) -> Result<Gradebook, Diagnostic> {
        let columns = Columns::find(export)?;
        let possible = columns.points_possible(export)?;
        let mut upload = export.upload(self.id(), &columns.kept, columns.score, possible);
        upload.headings[0] = "Student".to_owned();
        let mut people = Vec::new();
        for row in export.table.rows.iter().filter(|row| !columns.is_points_row(row)) {
            people.extend(columns.person(export, row)?.map(|person| (row.clone(), person)));
        }
        Ok(Gradebook { people, upload, warnings: Vec::new() })
    }

    fn shares_ids_with_gradebook(&self) -> bool {
        true
    }

    /// A group's file bears the group's name and one member's id. In a group assignment even a
    /// student who has no group is named otherwise than usual: given name first.
    fn hides_a_group(&self, origin: &Origin, person: &Person) -> bool {
        let letters = |name: &str| {
            let mut letters: Vec<char> = text::squash(name).chars().collect();
            // Only a name with a comma is sure to be in Canvas's own order.
            if !person.name.contains(',') {
                letters.sort_unstable();
            }
            letters
        };
        origin.name.as_ref().is_some_and(|name| letters(name) != letters(&person.name))
    }

    /// The import drops a column whose title looks like one of its totals. It goes by the number
    /// in brackets first, so the title is free to differ.
    fn upload_heading(&self, exported: &str) -> Option<String> {
        let mut heading = exported.to_owned();
        for when in ["Current", "Final", "Override"] {
            for what in ["Score", "Points", "Grade"] {
                heading = heading.replace(&format!("{when} {what}"), &format!("{when}-{what}"));
            }
        }
        (heading != exported).then_some(heading)
    }

    fn is_unassigned(&self, cell: &str) -> bool {
        cell == "N/A"
    }

    fn excused_cell(&self) -> Option<&'static str> {
        Some("EX")
    }

    fn takes_feedback(&self) -> bool {
        true
    }

    fn feedback_address(&self, student: &ScoredStudent, _class: &ClassRecord) -> Option<Address> {
        let origin = &student.origin;
        let is_shared = student.person.is_some_and(|person| self.hides_a_group(origin, person));
        Some(Address {
            entry: origin.reply_to.clone()?,
            group: origin.name.clone().filter(|_| is_shared),
        })
    }
}

fn label(entry: &Entry, known_ids: &HashSet<String>) -> Option<Label> {
    read_name(entry.name, known_ids).filter(|_| entry.is_file)
}

fn is_late(token: &str) -> bool {
    token.eq_ignore_ascii_case("late")
}

/// `known_ids` settle a name that itself ends in a number.
fn read_name(entry: &str, known_ids: &HashSet<String>) -> Option<Label> {
    let tokens: Vec<&str> = entry.split('_').collect();
    let anonymous_id_at = match tokens[..] {
        ["anon", ..] => Some(1),
        [late, "anon", ..] if is_late(late) => Some(2),
        _ => None,
    };
    let places =
        (1..tokens.len()).filter(|&at| is_number(tokens[at]) || anonymous_id_at == Some(at));
    let readings = places.filter_map(|id_at| label_with_id_at(&tokens, id_at));
    readings.min_by_key(|label| !known_ids.contains(&label.id))
}

fn label_with_id_at(tokens: &[&str], id_at: usize) -> Option<Label> {
    let content = content(&tokens[id_at + 1..])?;
    let (first, others) = tokens[..id_at].split_first()?;
    let name: Vec<&str> = [*first]
        .into_iter()
        .chain(others.iter().copied().filter(|token| !is_late(token)))
        .collect();
    let origin = Origin {
        lms: Some(Canvas.id()),
        name: (tokens[id_at - 1] != "anon").then(|| name.join("_")),
        marked_late: *first == "LATE" || others.last().is_some_and(|token| is_late(token)),
        reply_to: (!matches!(content, Content::Typed(_))).then(|| reply_name(tokens, id_at)),
        ..Origin::default()
    };
    Some(Label { id: tokens[id_at].to_owned(), origin, content })
}

fn content(after_id: &[&str]) -> Option<Content> {
    match after_id {
        [typed @ ("text.html" | "link.html")] => Some(Content::Typed((*typed).to_owned())),
        [last] => {
            let (attachment, extension) = last.split_once('.')?;
            is_number(attachment).then(|| Content::Nameless(extension.to_owned()))
        }
        [attachment, file @ ..] => is_number(attachment).then(|| Content::File(file.join("_"))),
        [] => None,
    }
}

/// Canvas passes over uploaded feedback whose last token starts with `link`.
fn reply_name(tokens: &[&str], id_at: usize) -> String {
    let last = tokens[tokens.len() - 1];
    if !last.starts_with("link") || tokens.len() <= id_at + 2 {
        return tokens.join("_");
    }
    let endings = last.find('.').map_or("", |dot| &last[dot..]);
    format!("{}_feedback{endings}", tokens[..id_at + 2].join("_"))
}

/// A file's name without the `-1` or `-<UUID>` that Canvas adds to a name it has seen before. That
/// stands before the last dot, or on newer servers before the first.
fn without_copy_suffix(name: &str) -> Option<String> {
    let dots: Vec<usize> =
        name.rmatch_indices('.').map(|(at, _)| at).filter(|&at| at > 0).collect();
    let stem_ends = if dots.is_empty() { vec![name.len()] } else { dots };
    stem_ends
        .into_iter()
        .find_map(|end| Some(format!("{}{}", without_number(&name[..end])?, &name[end..])))
}

fn without_number(stem: &str) -> Option<&str> {
    const UUID_GROUPS: [usize; 5] = [8, 4, 4, 4, 12];
    let mut pieces: Vec<&str> = stem.rsplitn(UUID_GROUPS.len() + 1, '-').collect();
    pieces.reverse();
    let is_hex = |piece: &&str| piece.bytes().all(|byte| byte.is_ascii_hexdigit());
    if pieces[1..].iter().all(is_hex) && pieces[1..].iter().map(|piece| piece.len()).eq(UUID_GROUPS)
    {
        return Some(pieces[0]);
    }
    stem.rsplit_once('-').filter(|(_, number)| is_number(number)).map(|(own, _)| own)
}

/// Where things are in an export.
struct Columns {
    /// The whole name, or the last name if there is a `given_name`.
    name: usize,
    given_name: Option<usize>,
    id: usize,
    score: usize,
    logins: Vec<usize>,
    /// Those of the upload, in its order.
    kept: Vec<usize>,
}

impl Columns {
    fn find(export: &Export) -> Result<Columns, Diagnostic> {
        let id = export.require("ID")?;
        let advice = "publish the assignment in Canvas, then export again";
        let score = export.score_column(assignment_column, advice)?;
        let name = export.find("Student").map_or_else(|| export.require("LastName"), Ok)?;
        let mut kept = vec![name, id];
        kept.extend(IDENTITY_COLUMNS.iter().filter_map(|name| export.find(name)));
        kept.extend([export.require("Section")?, score]);
        Ok(Columns {
            name,
            given_name: export.find("FirstName").filter(|_| export.find("Student").is_none()),
            id,
            score,
            logins: LOGINS.iter().filter_map(|name| export.find(name)).collect(),
            kept,
        })
    }

    fn is_points_row(&self, row: &Row) -> bool {
        text::squash(row.get(self.name)) == "pointspossible"
            || row.get(self.id).is_empty() && Points::from_cell(row.get(self.score)).is_some()
    }

    fn points_possible(&self, export: &Export) -> Result<Option<Points>, Diagnostic> {
        let row = export.table.rows.iter().find(|row| self.is_points_row(row));
        let Some(row) = row.filter(|row| !row.get(self.score).is_empty()) else { return Ok(None) };
        match Points::from_cell(row.get(self.score)) {
            Some(points) if !points.is_zero() => Ok(Some(points)),
            _ => Err(export
                .table
                .error(row, "the column's points possible have to be a number above 0")),
        }
    }

    /// `None` for a row that is no student's.
    fn person(&self, export: &Export, row: &Row) -> Result<Option<Person>, Diagnostic> {
        let name = match self.given_name {
            Some(given) => format!("{}, {}", row.get(self.name), row.get(given)),
            None => row.get(self.name).to_owned(),
        };
        let id = &*export.id(row, self.id)?;
        if id.is_empty() || name == "Student, Test" {
            return Ok(None);
        }
        if !id.chars().all(char::is_alphanumeric) {
            return Err(export.not_an_id(row, id));
        }
        let shown =
            name.strip_prefix("=\"").and_then(|name| name.strip_suffix('"')).unwrap_or(&name);
        let mut person = export.person(row, id, shown.to_owned(), &self.logins, &self.kept);
        person.cells[0] = name;
        person.cells[1] = id.to_owned();
        Ok(Some(person))
    }
}

/// A column that is headed `<title> (<number>)`.
fn assignment_column(heading: &str) -> Option<ScoreColumn<'_>> {
    let (title, number) = heading.strip_suffix(')')?.rsplit_once('(')?;
    is_number(number).then_some(ScoreColumn { title, number: Some(number) })
}

#[cfg(test)]
mod tests;
