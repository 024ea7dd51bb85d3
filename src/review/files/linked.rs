//! Finds the pictures that a student's Markdown or HTML names, among the files handed in with it.

use std::collections::HashMap;

use super::stored::Stored;
use crate::files::{base_name, folder_of, joined};
use crate::markup::{Picture, picture};
use crate::model::HandedIn;

pub struct LinkedPictures<'s> {
    /// That of the file which names them.
    folder: &'s str,
    by_path: HashMap<&'s str, &'s Stored>,
    /// In lower case. None where different files share a name.
    by_name: HashMap<String, Option<&'s Stored>>,
    /// By content, so that each file is read once.
    measured: HashMap<&'s str, Option<Picture>>,
}

impl<'s> LinkedPictures<'s> {
    pub fn new(document: &'s HandedIn, files: &'s [Stored]) -> LinkedPictures<'s> {
        let mut by_name = HashMap::new();
        for stored in files {
            let holder =
                by_name.entry(base_name(&stored.file.path).to_lowercase()).or_insert(Some(stored));
            holder.take_if(|other| other.file.content != stored.file.content);
        }
        LinkedPictures {
            folder: folder_of(document.path_in_submission()),
            by_path: files
                .iter()
                .map(|stored| (stored.file.path_in_submission(), stored))
                .collect(),
            by_name,
            measured: HashMap::new(),
        }
    }

    /// Nothing is ever fetched: an address on the web means at most a file of that name.
    pub fn find(&mut self, source: &str) -> Option<Picture> {
        if source.starts_with("data:") {
            return picture::embedded(source);
        }
        let path = source.split(['?', '#']).next().unwrap_or_default();
        let path =
            percent_encoding::percent_decode_str(path).decode_utf8_lossy().replace('\\', "/");
        // An LMS takes folders away, and an editor writes the path on the student's own disk.
        let by_name = || *self.by_name.get(&base_name(&path).to_lowercase())?;
        let stored = self.by_path.get(&*joined(self.folder, &path)).copied().or_else(by_name)?;
        self.measured.entry(&stored.file.content).or_insert_with(|| stored.picture().ok()).clone()
    }
}
