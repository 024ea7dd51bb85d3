//! What a problem keeps of the package that it was read from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::solutions::entries;
use super::unzip::{self, Unpacked};
use crate::basics::{Diagnostic, Document};
use crate::settings::{Language, Languages};

/// The file that makes a folder a package.
pub const MANIFEST: &str = "problem.yaml";

#[derive(Debug)]
pub struct PackageFacts {
    pub place: Place,
    /// The assignment's languages, with the package's limits.
    pub languages: Languages,
    /// Python 3 as PyPy runs it, unless the config says how Python is run.
    pub pypy: Option<Arc<Language>>,
    /// Shown only if the problem is selected.
    pub warnings: Vec<String>,
    /// What grading can go on with, after a warning, but `verify` fails for.
    pub flaws: Vec<String>,
    /// Why a solution may score less here than its authors expect.
    pub scoring_advice: Option<String>,
}

/// A folder on disk, which may have come out of a zip.
#[derive(Clone)]
pub struct Place {
    pub folder: PathBuf,
    unpacked: Option<Arc<Unpacked>>,
}

impl Place {
    /// A zip that holds only a folder stands for that folder.
    pub fn open(path: &Path) -> Result<Place, Diagnostic> {
        if !unzip::is_zip(path) {
            return Ok(Place { folder: path.to_owned(), unpacked: None });
        }
        let unpacked = unzip::unpack(path)?;
        let mut tops = entries(&unpacked.folder);
        tops.retain(|(_, top)| top.is_dir());
        let has_manifest = unpacked.folder.join(MANIFEST).exists();
        let folder = match &tops[..] {
            [(name, only)] if !has_manifest && name != "data" && name != "problems" => only.clone(),
            _ => unpacked.folder.clone(),
        };
        Ok(Place { folder, unpacked: Some(Arc::new(unpacked)) })
    }

    /// A folder or a zip that lies in this place.
    pub fn open_within(&self, path: &Path) -> Result<Place, Diagnostic> {
        let place = Place::open(path)?;
        Ok(Place { unpacked: place.unpacked.or(self.unpacked.clone()), ..place })
    }

    pub fn manifest(&self) -> Result<String, Diagnostic> {
        Ok(Document::read(&self.folder.join(MANIFEST))?.text.to_string())
    }

    pub fn is_package(&self) -> bool {
        self.folder.join(MANIFEST).exists()
    }

    /// That of the folder, or of a zip without a top folder.
    pub fn name(&self) -> String {
        let real = std::fs::canonicalize(&self.folder).unwrap_or_default();
        let is_whole_zip = self.unpacked.as_ref().is_some_and(|zip| zip.folder == self.folder);
        let name = if is_whole_zip { real.file_stem() } else { real.file_name() };
        name.map_or("problem".into(), |name| name.to_string_lossy()).into_owned()
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.folder.fmt(f)
    }
}
