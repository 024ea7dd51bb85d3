//! What every LMS has to answer.

use std::collections::HashSet;

use super::export::{Export, Gradebook};
use super::index::Index;
use crate::basics::Diagnostic;
use crate::files::{File, Row};
use crate::model::{ClassRecord, LmsId, Origin, Person, ScoredStudent};
use crate::settings::GradebookSettings;

/// Starts the id of a group's submission, since groups and people may be numbered apart.
pub const GROUP_PREFIX: &str = "group-";

pub fn is_group_upload(id: &str, origin: &Origin) -> bool {
    origin.lms.is_some() && id.starts_with(GROUP_PREFIX)
}

pub trait Lms: Sync {
    fn name(&self) -> &'static str;

    /// It is stored with the results.
    fn id(&self) -> LmsId {
        LmsId(self.name().to_lowercase())
    }

    // The download. `known_ids` are those of the gradebook, if there is one.

    fn recognises(&self, entries: &[Entry], known_ids: &HashSet<String>) -> bool;

    /// What each entry is, by its index. One entry may get several labels, or none.
    fn labels(&self, download: &Download) -> Result<Vec<(usize, Label)>, Diagnostic>;

    /// The people and the rules of the class, if the download itself has them.
    fn index(&self, _download: &Download) -> Result<Option<Index>, Diagnostic> {
        Ok(None)
    }

    /// Whether it puts a file of this name into a download, which is nobody's work.
    fn is_own_file(&self, _name: &str) -> bool {
        false
    }

    /// Whether a download holds all of a student's attempts, and not only one.
    fn keeps_attempts(&self) -> bool {
        false
    }

    /// If it adds a suffix to names that it has seen before, the way to take that off.
    fn suffix_remover(&self) -> Option<fn(&str) -> Option<String>> {
        None
    }

    /// The HTML within an entry that is [`Content::Typed`], where the entry itself is none.
    fn typed_page(&self, _entry: &File) -> Option<File> {
        None
    }

    /// Whether the download says which work is late without saying when it came.
    fn marks_late_work(&self) -> bool {
        false
    }

    // The gradebook, and whose each submission is.

    /// What its export is called, and the columns that it is known by, if it has one.
    fn gradebook_description(&self) -> Option<&'static str>;

    fn is_heading(&self, row: &Row, settings: &GradebookSettings) -> bool;

    fn read_gradebook(&self, export: &Export) -> Result<Gradebook, Diagnostic>;

    /// Whether a submission's id is that of its row in the gradebook, and means nothing elsewhere.
    fn shares_ids_with_gradebook(&self) -> bool {
        false
    }

    /// Whether a person has the same id in every assignment, and nobody else ever has it.
    fn has_lasting_ids(&self) -> bool {
        false
    }

    /// Whether a submission that bears this person's id can be theirs.
    fn may_be_from(&self, _origin: &Origin, _person: &Person) -> bool {
        true
    }

    /// Whether a submission is that of this person's group.
    fn is_from_group_of(&self, _origin: &Origin, _person: &Person) -> bool {
        false
    }

    /// Whether this person shares a submission with all others who have no single group.
    fn is_in_default_group(&self, _person: &Person, _group_upload: Option<&str>) -> bool {
        false
    }

    /// Whether this person's submission seems to stand for a group whose members are not known.
    fn hides_a_group(&self, _origin: &Origin, _person: &Person) -> bool {
        false
    }

    // The way back.

    /// The heading to upload the score's column under, where the export's own would not work.
    fn upload_heading(&self, _exported: &str) -> Option<String> {
        None
    }

    fn quotes_every_cell(&self) -> bool {
        false
    }

    /// What its import does that may come as a surprise.
    fn upload_caution(&self) -> Option<&'static str> {
        None
    }

    /// Whether a cell of the export says that the work was not set for this person.
    fn is_unassigned(&self, _cell: &str) -> bool {
        false
    }

    /// The cell that excuses a student, if an upload can.
    fn excused_cell(&self) -> Option<&'static str> {
        None
    }

    fn takes_grades_above_maximum(&self) -> bool {
        true
    }

    /// Whether it takes a zip of everyone's feedback.
    fn takes_feedback(&self) -> bool {
        false
    }

    /// Where in `feedback.zip` a student's feedback goes, if it can reach them that way.
    fn feedback_address(&self, _student: &ScoredStudent, _class: &ClassRecord) -> Option<Address> {
        None
    }
}

pub struct Download<'a> {
    pub entries: &'a [Entry<'a>],
    /// Those of the gradebook, if there is one.
    pub known_ids: &'a HashSet<String>,
    /// The text of an entry, by its index.
    pub read: &'a dyn Fn(usize) -> Result<String, Diagnostic>,
}

impl Download<'_> {
    /// For an LMS whose names say all that there is to know.
    pub fn label_each(&self, label: impl Fn(&Entry) -> Option<Label>) -> Vec<(usize, Label)> {
        let entries = self.entries.iter().enumerate();
        entries.filter_map(|(at, entry)| Some((at, label(entry)?))).collect()
    }
}

/// A name at the top of a download.
pub struct Entry<'a> {
    pub name: &'a str,
    pub is_file: bool,
    /// It is no document or data file, which may lie in any folder.
    pub may_be_work: bool,
}

/// Whose an entry is, and what it holds.
#[derive(Debug, PartialEq, Eq)]
pub struct Label {
    pub id: String,
    pub origin: Origin,
    pub content: Content,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Content {
    /// One file, under the student's own name for it.
    File(String),
    /// One file, of which only the extension is known.
    Nameless(String),
    Folder,
    /// Text or a link typed into the LMS.
    Typed(String),
    /// A file that the entry tells of, and that the download lacks.
    Absent(String),
}

pub struct Address {
    /// The path in the zip.
    pub entry: String,
    /// The name of the group, if all of one will read it.
    pub group: Option<String>,
}

pub fn is_number(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_digit())
}
