//! The dependencies that staff have fetched, unpacked where builds can read and not change them.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::basics::Fault;
use crate::files::File;
use crate::settings::Dependencies;

/// The link to the store, within a case folder. Unlike the store's own path, it never changes.
pub const LINK: &str = "store";

/// The folder of the store whose entries go in the root of every submission.
pub const IN_ROOT: &str = "root";

#[derive(Debug)]
pub struct Store {
    folder: TempDir,
    /// Of what goes in the root, the files are copied and the folders linked.
    pub files: Vec<File>,
    pub links: Vec<(String, String)>,
}

impl Store {
    pub fn unpack(dependencies: &Dependencies, folder: TempDir) -> Result<Store, Fault> {
        let unpack = || {
            tar::Archive::new(fs::File::open(&dependencies.path)?).unpack(folder.path())?;
            let real = fs::canonicalize(folder.path())?;
            let mut links = vec![(LINK.to_owned(), real.to_string_lossy().into_owned())];
            let mut files = Vec::new();
            for entry in fs::read_dir(real.join(IN_ROOT)).into_iter().flatten() {
                let path = entry?.path();
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if path.is_dir() {
                    links.push((format!("work/{name}"), format!("../{LINK}/{IN_ROOT}/{name}")));
                } else {
                    files.push(File::new(format!("work/{name}"), fs::read(&path)?));
                }
            }
            Ok((files, links))
        };
        let (files, links) =
            unpack().map_err(|error| Fault::io("unpack", &dependencies.path, error))?;
        Ok(Store { folder, files, links })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Whether a path in the case folder is one of the store's, or lies behind one of its links.
    pub fn claims(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.path == path)
            || self.links.iter().any(|(link, _)| Path::new(path).starts_with(link))
    }
}
