//! Careful ways to write among the user's own files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::basics::{Diagnostic, Fault, Trouble};

/// Writes all of the files or, if any is in the way, none.
pub fn write_new(files: &[(PathBuf, &[u8])]) -> Result<(), Trouble> {
    let in_the_way =
        |path: &'_ Path| path.symlink_metadata().is_ok() || path.ancestors().any(Path::is_file);
    if let Some((taken, _)) = files.iter().find(|(path, _)| in_the_way(path)) {
        let error = format!("{} is in the way, so nothing was written", taken.display());
        return Err(Diagnostic::new(error).help("choose another folder").into());
    }
    for (path, bytes) in files {
        let written =
            fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, bytes));
        written.map_err(|error| Fault::io("write", path, error))?;
    }
    Ok(())
}
