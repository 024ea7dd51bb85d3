//! One student's files.

use std::collections::{BTreeMap, HashSet};

use super::candidate::kind_of_document;
use super::supplied::Places;
use crate::basics::fingerprint;
use crate::files::archive;
use crate::files::{File, base_name, hashes_by_path, is_in_hiding};
use crate::markup::TypedText;
use crate::model::{HandedIn, Unused};

/// How many of one student's files are read.
pub const MOST_FILES: usize = 5000;

/// A file's name without the suffix that an LMS adds, if it seems to have one.
pub type WithoutSuffix = fn(&str) -> Option<String>;

/// How much of what was handed in has been read.
#[derive(Clone, Debug, Default)]
pub enum Extent {
    #[default]
    Whole,
    /// It is past a limit, so any file may be lacking.
    CutShort(Unused),
}

#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub extent: Extent,
    /// Sorted by path.
    pub files: Vec<File>,
    /// What cannot be the work, though a program may open it: documents, hidden files, archives.
    pub attachments: Vec<File>,
    /// What was typed into the LMS. No program is given it, but it may be one.
    pub typed: Vec<File>,
    /// The files that are only known by name, size and hash, being past a limit or damaged.
    pub left_out: Vec<HandedIn>,
    /// Each with its slash, as far as they are known to be there besides what the files show.
    pub folders: Vec<String>,
    pub unused: Vec<Unused>,
    /// Archives of a kind that is not opened. These are listed as unused too.
    pub unopened: Vec<Unused>,
    /// What could not be read, and so might have held the work. These are listed as unused too.
    pub damaged: Vec<Unused>,
    /// Set if the LMS may have added a suffix to the names at the top.
    pub without_suffix: Option<WithoutSuffix>,
    /// The LMS did not keep the student's names for the files.
    pub names_lost: bool,
    /// By problem, the path of the file that an override says is the work.
    pub chosen: BTreeMap<String, String>,
}

impl Submission {
    /// With those files of an earlier attempt that it has no new copy of, in any folder.
    pub fn laid_over(mut self, earlier: &Submission) -> Submission {
        let name = |file: &File| base_name(&file.path).to_lowercase();
        let mut places = Places::default();
        let mut names = HashSet::new();
        for file in self.files.iter().chain(&self.attachments) {
            places.take(&file.path);
            names.insert(name(file));
        }
        names.extend(self.left_out.iter().map(|file| base_name(&file.path).to_lowercase()));
        let is_kept = |file: &&File| !names.contains(&name(file)) && places.is_free(&file.path);
        for (own, others) in
            [(&mut self.files, &earlier.files), (&mut self.attachments, &earlier.attachments)]
        {
            let room = MOST_FILES.saturating_sub(own.len());
            own.extend(others.iter().filter(is_kept).take(room).cloned());
            own.sort_by(|a, b| a.path.cmp(&b.path));
        }
        let left_out = earlier.left_out.iter().filter(|file| is_kept(&&File::new(&file.path, [])));
        self.left_out.extend(left_out.cloned());
        if self.typed.is_empty() {
            self.typed.clone_from(&earlier.typed);
        }
        self
    }

    /// A hash of its files' paths and bytes, or where it has only documents, of theirs.
    pub fn fingerprint(&self) -> String {
        let files = if self.files.is_empty() { &self.attachments } else { &self.files };
        fingerprint(&hashes_by_path(files))
    }

    /// All that a marker may read: no litter, and no archives, whose files are there too.
    pub fn files_to_read(&self) -> impl Iterator<Item = &File> {
        let files = self.files.iter().chain(&self.attachments).chain(&self.typed);
        files.filter(|file| {
            !is_in_hiding(&file.path) && archive::stem(base_name(&file.path)).is_none()
        })
    }

    /// Likewise, of those that are only known by name.
    pub fn left_out_to_read(&self) -> impl Iterator<Item = &HandedIn> {
        self.left_out.iter().filter(|file| !is_in_hiding(&file.path))
    }

    /// What was typed into the LMS, as plain text.
    pub fn typed_text(&self) -> Option<TypedText> {
        self.typed.iter().find_map(as_typed_text)
    }

    /// Whether there is any file but documents, under whatever names.
    pub fn has_readable_file(&self) -> bool {
        self.files.iter().any(|file| kind_of_document(&file.bytes).is_none())
    }
}

/// None for a picture or the like, which an editor keeps beside its page.
pub fn as_typed_text(file: &File) -> Option<TypedText> {
    file.extension().eq_ignore_ascii_case("html").then(|| TypedText::of(&file.text()))
}

pub const TYPED: &str = "it was typed into the LMS, not handed in as a file";
