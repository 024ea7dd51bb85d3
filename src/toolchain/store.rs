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
    /// Of what goes in the root, the files are copied. The entries of a folder are linked one by
    /// one, since tools keep their caches beside them, as in `node_modules/.vite-temp`.
    pub files: Vec<File>,
    pub links: Vec<(String, String)>,
    folders: Vec<String>,
}

impl Store {
    pub fn unpack(dependencies: &Dependencies, folder: TempDir) -> Result<Store, Fault> {
        let unpack = || {
            tar::Archive::new(fs::File::open(&dependencies.path)?).unpack(folder.path())?;
            let real = fs::canonicalize(folder.path())?;
            let mut links = vec![(LINK.to_owned(), real.to_string_lossy().into_owned())];
            let (mut files, mut folders) = (Vec::new(), vec![LINK.to_owned()]);
            for entry in fs::read_dir(real.join(IN_ROOT)).into_iter().flatten() {
                let path = entry?.path();
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if path.is_dir() {
                    folders.push(format!("work/{name}"));
                    for entry in fs::read_dir(&path)? {
                        let within = format!("{name}/{}", entry?.file_name().to_string_lossy());
                        let target = format!("../../{LINK}/{IN_ROOT}/{within}");
                        links.push((format!("work/{within}"), target));
                    }
                } else {
                    files.push(File::new(format!("work/{name}"), fs::read(&path)?));
                }
            }
            Ok(Store { folder, files, links, folders })
        };
        unpack().map_err(|error| Fault::io("unpack", &dependencies.path, error))
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Whether a path in the case folder is one of the store's, or lies in one of its folders.
    pub fn claims(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.path == path)
            || self.folders.iter().any(|folder| Path::new(path).starts_with(folder))
    }
}
