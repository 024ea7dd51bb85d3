//! The case folder: filled before a run, read back and removed after it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::failure::During;
use super::request::Request;
use crate::sandbox::wire::{self, Kind, STDIN};
use crate::sandbox::{Job, system};

/// Fills `case` from the control pipe, and opens the run's standard input.
pub fn lay_out(case: &Path, request: &Request, control: &mut impl Read) -> io::Result<File> {
    let folders = request.job.folders.iter().map(String::as_str);
    for folder in folders.chain(["tmp", &request.job.cwd]) {
        fs::create_dir_all(case.join(folder)).during("make the case folder")?;
    }
    for (name, size) in &request.files {
        let path = case.join(name);
        let created = system::create_runnable(&path).or_else(|_| {
            fs::create_dir_all(path.parent().unwrap_or(case))?;
            system::create_runnable(&path)
        });
        let written = created.and_then(|mut file| io::copy(&mut control.take(*size), &mut file));
        written.during(format_args!("write {name} in the case folder"))?;
    }
    File::open(case.join(STDIN))
}

/// Calls `visit` on `root` and all below it, never following a link, until it returns false.
/// What a program has made unreadable is opened up; what it removes meanwhile is passed over.
pub fn walk(root: &Path, mut visit: impl FnMut(&Path, &fs::Metadata) -> bool) {
    let mut pending: Vec<PathBuf> = vec![root.to_owned()];
    while let Some(path) = pending.pop() {
        let Ok(metadata) = fs::symlink_metadata(&path) else { continue };
        if !visit(&path, &metadata) {
            return;
        }
        if metadata.is_dir() {
            system::open_up(&path, &metadata);
            pending.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|e| e.path()));
        }
    }
}

/// Sends the regular files that the job asks for. Returns whether they fit the output limit.
pub fn collect(case: &Path, job: &Job, replies: &mut impl Write) -> io::Result<bool> {
    let mut found = Vec::new();
    for name in &job.collect {
        walk(&case.join(name), |path, metadata| {
            found.extend(metadata.is_file().then(|| (path.to_owned(), metadata.len())));
            true
        });
    }
    found.sort();
    let fits = found.iter().map(|(_, size)| size).sum::<u64>() <= job.limits.output;
    let mut room = job.limits.output;
    for (path, _) in found {
        let Ok(file) = File::open(&path) else { continue };
        let name = path.strip_prefix(case).unwrap_or(&path).to_string_lossy();
        wire::send(replies, Kind::File, name.replace(std::path::MAIN_SEPARATOR, "/").as_bytes())?;
        let (mut file, mut chunk) = (file.take(room), [0; 16 * 1024]);
        while let length @ 1.. = file.read(&mut chunk)? {
            wire::send(replies, Kind::Data, &chunk[..length])?;
        }
        room = file.limit();
    }
    Ok(fits)
}

pub fn remove(case: &Path) -> io::Result<()> {
    if fs::remove_dir_all(case).is_err() && case.exists() {
        walk(case, |_, _| true);
        fs::remove_dir_all(case).during("remove the case folder")?;
    }
    Ok(())
}
