//! Moodle: a folder `<name>_<number>_assignsubmission_<plugin>` for each student or group, and the
//! assignment's grading worksheet.

mod clock;
mod status;
mod worksheet;

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::export::{Export, Gradebook};
use super::system::{Address, Content, Download, Entry, GROUP_PREFIX, Label, Lms, is_number};
use crate::basics::{Diagnostic, text};
use crate::files::Row;
use crate::model::{ClassRecord, Origin, Person, ScoredStudent};
use crate::settings::GradebookSettings;

/// In English, the group of those who are in none, or in several.
const DEFAULT_GROUP: &str = "Default group";

pub struct Moodle;

impl Lms for Moodle {
    fn name(&self) -> &'static str {
        "Moodle"
    }

    fn recognises(&self, entries: &[Entry], _known_ids: &HashSet<String>) -> bool {
        entries.iter().any(|entry| read_name(entry.name).is_some())
    }

    fn labels(&self, download: &Download) -> Result<Vec<(usize, Label)>, Diagnostic> {
        let mut labels = download.label_each(|entry| read_name(entry.name));
        let mut loose_files: HashMap<String, usize> = HashMap::new();
        for (_, label) in labels.iter().filter(|(_, it)| matches!(it.content, Content::File(_))) {
            *loose_files.entry(label.id.clone()).or_default() += 1;
        }
        for (_, label) in &mut labels {
            label.origin.is_flattened = loose_files.get(&label.id).is_some_and(|files| *files > 1);
        }
        Ok(labels)
    }

    fn gradebook_description(&self) -> Option<&'static str> {
        Some("a Moodle worksheet has Identifier, or what [gradebook.headings] gives for that")
    }

    fn is_heading(&self, row: &Row, settings: &GradebookSettings) -> bool {
        let identifier = settings.headings.get("Identifier").map_or("Identifier", String::as_str);
        // A translation may be `ID`, which a gradebook with a column of sections has too.
        row.cells.len() > 1 && row.find(&[identifier]).is_some() && row.find(&["Section"]).is_none()
    }

    fn read_gradebook(&self, export: &Export) -> Result<Gradebook, Diagnostic> {
        worksheet::read(export, self.id())
    }

    fn shares_ids_with_gradebook(&self) -> bool {
        true
    }

    /// The number may be a group's, which can equal some participant's. Under blind marking
    /// a folder is named as the worksheet's identifier is.
    fn may_be_from(&self, origin: &Origin, person: &Person) -> bool {
        let folder = text::squash(origin.name.as_deref().unwrap_or_default());
        let is_blind =
            person.cells.iter().any(|cell| text::squash(cell) == format!("{folder}{}", person.id));
        // A site may show middle names in one place and not in the other.
        let words = Vec::from_iter(person.name.split_whitespace().map(text::squash));
        is_blind || words.first().into_iter().chain(words.last()).all(|word| folder.contains(word))
    }

    fn is_from_group_of(&self, origin: &Origin, person: &Person) -> bool {
        let names = person.group.as_ref().zip(origin.name.as_ref());
        names.is_some_and(|(group, folder)| {
            as_in_a_download(&escaped(group)) == as_in_a_download(folder)
        })
    }

    /// Its name is translated, but only its folder has no number.
    fn is_in_default_group(&self, person: &Person, group_upload: Option<&str>) -> bool {
        match group_upload.and_then(|id| id.strip_prefix(GROUP_PREFIX)) {
            Some(number) => !is_number(number),
            None => person.group.as_deref() == Some(DEFAULT_GROUP),
        }
    }

    fn upload_caution(&self) -> Option<&'static str> {
        Some(
            "upload gradebook.csv first and feedback.zip second, and see that Moodle's count of \
             updated grades is what you expect. If it skips some, tick \"Allow updating records that \
             have been modified more recently in Moodle than in the spreadsheet\"",
        )
    }

    fn takes_grades_above_maximum(&self) -> bool {
        false
    }

    fn takes_feedback(&self) -> bool {
        true
    }

    /// Moodle reads only the number, and reads it as it does in its download: as a group's if that
    /// has groups, and otherwise as a participant's.
    fn feedback_address(&self, student: &ScoredStudent, class: &ClassRecord) -> Option<Address> {
        let is_ours = |origin: &Origin| origin.lms == Some(self.id());
        if let Some(group) = student.group_upload.as_ref().filter(|group| is_ours(&group.origin)) {
            let number = group.id.strip_prefix(GROUP_PREFIX).filter(|number| is_number(number))?;
            let name = group.origin.name.clone()?;
            return Some(Address { entry: feedback_entry(&name, number), group: Some(name) });
        }
        let has_worksheet = class.course.upload.as_ref().is_some_and(|one| one.lms == self.id());
        let number = match student.person {
            _ if !has_worksheet => Some(&student.id).filter(|id| is_number(id)),
            Some(person) if !would_mean_a_group(&person.id, class) => Some(&person.id),
            _ => None,
        };
        let name = student.name.as_deref().unwrap_or("Participant");
        Some(Address { entry: feedback_entry(name, number?), group: None })
    }
}

/// `<name>_<participant>_assignsubmission_<plugin>[_<file>]`. The default group has no number.
fn read_name(entry: &str) -> Option<Label> {
    let (owner, rest) = entry.split_once("_assignsubmission_")?;
    let (name, id) =
        owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, owner));
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    let content = match (plugin, file) {
        ("file", "") => Content::Folder,
        ("file", file) => Content::File(file.to_owned()),
        (_, "") => Content::Typed(plugin.to_owned()),
        (_, file) => Content::Typed(file.to_owned()),
    };
    let name = Some(name.to_owned());
    Some(Label {
        id: id.to_owned(),
        origin: Origin { lms: Some(Moodle.id()), name, ..Origin::default() },
        content,
    })
}

/// Moodle makes HTML of a group's name before it cleans that.
fn escaped(group: &str) -> String {
    group.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A name as Moodle cleans it for a folder.
fn as_in_a_download(name: &str) -> String {
    let kept: String =
        name.nfc().filter(|c| !c.is_ascii_control() && !"&'\"`:/\\<>|".contains(*c)).collect();
    Vec::from_iter(kept.replace('_', " ").split_whitespace()).join(" ")
}

fn would_mean_a_group(number: &str, class: &ClassRecord) -> bool {
    let has_only_groups =
        class.students.iter().all(|id| id.starts_with(GROUP_PREFIX) || !is_number(id));
    has_only_groups && class.course.roster.iter().any(|person| person.group.is_some())
        || class.students.binary_search(&format!("{GROUP_PREFIX}{number}")).is_ok()
}

fn feedback_entry(name: &str, number: &str) -> String {
    let name: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { ' ' }).collect();
    format!("{}_{number}_assignsubmission_file/feedback.txt", name.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str) -> Content {
        Content::File(name.to_owned())
    }

    #[test]
    fn every_moodle_form_is_read() {
        let forms = [
            ("Ada Quill_5531_assignsubmission_file_my_main.py", "5531", file("my_main.py")),
            ("Ada Quill_5531_assignsubmission_file_", "5531", Content::Folder),
            ("aq_12_Ada Quill_5531_assignsubmission_file", "5531", Content::Folder),
            (
                "Ada Quill_5531_assignsubmission_onlinetext",
                "5531",
                Content::Typed("onlinetext".into()),
            ),
            ("Default group_assignsubmission_file", "Default group", Content::Folder),
        ];
        for (entry, id, content) in forms {
            let label = read_name(entry).unwrap();
            assert_eq!((&*label.id, label.content), (id, content), "{entry}");
        }
    }

    #[test]
    fn names_are_compared_as_moodle_cleans_them() {
        let folder = |name: &str| Origin { name: Some(name.to_owned()), ..Origin::default() };
        let member = |group: &str| Person {
            name: "Sam O'Lee".to_owned(),
            group: Some(group.to_owned()),
            ..Person::default()
        };
        for (group, name) in [
            ("Byte's", "Bytes"),
            ("Team_1", "Team 1"),
            ("R & D: 2/3", "R amp; D 23"),
            ("a < b > \"c\"", "a lt; b gt; c"),
        ] {
            assert!(Moodle.is_from_group_of(&folder(name), &member(group)), "{group}");
        }
        assert!(!Moodle.is_from_group_of(&folder("Team 11"), &member("Team 1 1")));
        assert!(!Moodle.is_from_group_of(&folder("R D"), &member("R & D")));
        assert!(Moodle.may_be_from(&folder("Fig-Sam OLee"), &member("Fig")));
        assert!(!Moodle.may_be_from(&folder("Bytes"), &member("Fig")));
        assert!(!Moodle.may_be_from(&folder("Team Sam"), &member("Fig")));
    }
}
