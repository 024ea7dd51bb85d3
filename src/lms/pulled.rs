//! The folder that `judge pull` writes: a folder for each attempt, and an index that says whose they
//! are. The index is the class's gradebook too.

use std::collections::{HashMap, HashSet};

use regex::regex;

use super::canvas::Canvas;
use super::export::{Export, Gradebook};
use super::index::Index;
use super::moodle::Moodle;
use super::system::{Content, Download, Entry, Label, Lms};
use crate::basics::Diagnostic;
use crate::files::Row;
use crate::model::{HandInTime, LmsId, Origin};
use crate::settings::GradebookSettings;

/// Work from the API of this system.
pub struct Pulled(&'static dyn Lms);

pub const FROM_CANVAS: Pulled = Pulled(&Canvas);
pub const FROM_MOODLE: Pulled = Pulled(&Moodle);

impl Pulled {
    pub fn index_name(&self) -> String {
        format!("pulled-from-{}.json", self.0.id().0)
    }

    fn place_of_index(&self, entries: &[Entry]) -> Option<usize> {
        let name = self.index_name();
        entries.iter().position(|entry| entry.is_file && entry.name == name)
    }
}

impl Lms for Pulled {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn id(&self) -> LmsId {
        LmsId(format!("{}-api", self.0.id().0))
    }

    fn recognises(&self, entries: &[Entry], _known_ids: &HashSet<String>) -> bool {
        self.place_of_index(entries).is_some()
    }

    fn index(&self, download: &Download) -> Result<Option<Index>, Diagnostic> {
        let at = self.place_of_index(download.entries).expect("it was recognised");
        let index = Index::parse(&(download.read)(at)?, self.index_name().as_ref())?;
        if !index.is_complete {
            let error = Diagnostic::new("the last pull into this folder did not finish");
            return Err(error.help("run `judge pull` again; it goes on from where it stopped"));
        }
        Ok(Some(index))
    }

    fn labels(&self, download: &Download) -> Result<Vec<(usize, Label)>, Diagnostic> {
        let places = download.entries.iter().enumerate();
        let places: HashMap<&str, usize> = places.map(|(at, entry)| (entry.name, at)).collect();
        let of_index = places[&*self.index_name()];
        let mut labels = Vec::new();
        for submission in self.index(download)?.into_iter().flat_map(|index| index.submissions) {
            for attempt in submission.attempts {
                let origin = Origin {
                    lms: Some(self.id()),
                    name: Some(submission.name.clone()).filter(|name| !name.is_empty()),
                    submitted: Some(HandInTime::Exact(attempt.time)),
                    members: submission.members.clone(),
                    version: Some(submission.version.clone()),
                    ..Origin::default()
                };
                let files = attempt.folder.map(|folder| (folder, Content::Folder));
                let typed = attempt.typed.map(|typed| (typed.file, Content::Typed(typed.name)));
                let held = files.into_iter().chain(typed).map(|(name, content)| {
                    places
                        .get(&*name)
                        .map_or((of_index, Content::Absent(name)), |&at| (at, content))
                });
                let lacking = attempt.lacking.into_iter().map(|it| (of_index, Content::Absent(it)));
                for (at, content) in held.chain(lacking) {
                    let (id, origin) = (submission.id.clone(), origin.clone());
                    labels.push((at, Label { id, origin, content }));
                }
            }
        }
        Ok(labels)
    }

    /// Work that the LMS no longer lists stays in the folder, and is not graded.
    fn is_own_file(&self, name: &str) -> bool {
        name == self.index_name() || regex!(r"_attempt-[0-9]+_[0-9a-f]+(\.html)?$").is_match(name)
    }

    fn keeps_attempts(&self) -> bool {
        true
    }

    fn suffix_remover(&self) -> Option<fn(&str) -> Option<String>> {
        self.0.suffix_remover()
    }

    fn gradebook_description(&self) -> Option<&'static str> {
        None
    }

    fn is_heading(&self, _row: &Row, _settings: &GradebookSettings) -> bool {
        false
    }

    fn read_gradebook(&self, _export: &Export) -> Result<Gradebook, Diagnostic> {
        unreachable!("no heading is one of its own")
    }

    /// Moodle's API gives a user's own number, where its download has one for each assignment.
    fn has_lasting_ids(&self) -> bool {
        true
    }

    fn shares_ids_with_gradebook(&self) -> bool {
        true
    }

    fn excused_cell(&self) -> Option<&'static str> {
        self.0.excused_cell()
    }

    fn takes_grades_above_maximum(&self) -> bool {
        self.0.takes_grades_above_maximum()
    }
}

/// The name of an attempt's folder. `content` tells apart what one attempt has held at different times.
pub fn attempt_name(submission: &str, number: u32, content: &str) -> String {
    format!("{submission}_attempt-{number}_{}", &content[..8])
}
