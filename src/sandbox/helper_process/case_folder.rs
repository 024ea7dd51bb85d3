//! The case folder: filled before a run, read back and removed after it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::failure::During;
use super::request::Request;
use crate::sandbox::wire::{self, Kind, STDIN};
use crate::sandbox::{Job, system};

/// The time of a tree build's files: 2020, which a zip file can hold.
const SOURCE_TIME: Duration = Duration::from_secs(1_600_000_000);
const OUTDATED_TIME: Duration = Duration::from_secs(1_500_000_000);

/// Fills `case` from the control pipe, and opens the run's standard input.
pub fn lay_out(case: &Path, request: &Request, control: &mut impl Read) -> io::Result<File> {
    let folders = request.job.folders.iter().map(String::as_str);
    for folder in folders.chain(["tmp", &request.job.cwd]) {
        fs::create_dir_all(case.join(folder)).during("make the case folder")?;
    }
    for (name, size) in &request.files {
        let path = case.join(name);
        let mut bytes = control.take(*size);
        let mut start = Vec::new();
        bytes.by_ref().take(4).read_to_end(&mut start).during(format_args!("receive {name}"))?;
        let is_runnable = could_be_started(&path, &start);
        let created = system::create(&path, is_runnable).or_else(|_| {
            fs::create_dir_all(path.parent().unwrap_or(case))?;
            system::create(&path, is_runnable)
        });
        let written = created.and_then(|mut file| {
            io::copy(&mut start.as_slice().chain(bytes), &mut file)?;
            let Some(tree) = &request.job.tree else { return Ok(()) };
            let age = if tree.outdated.contains(name) { OUTDATED_TIME } else { SOURCE_TIME };
            file.set_modified(SystemTime::UNIX_EPOCH + age)
        });
        written.during(format_args!("write {name} in the case folder"))?;
    }
    for (name, target) in &request.job.links {
        make_link(case, name, target).during(format_args!("link {name} in the case folder"))?;
    }
    File::open(case.join(STDIN))
}

/// Uploads lose their modes, so whatever looks like a program or a script may be run. Linters
/// object to any other source that may.
fn could_be_started(path: &Path, start: &[u8]) -> bool {
    const MARKS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    MARKS.iter().any(|mark| start.starts_with(mark))
        || path.extension().is_none_or(|extension| extension == "sh" || extension == "bash")
}

/// The helper may write where programs may not, so it never writes through a link. That is why
/// links are made last. One whose place is taken is left out.
fn make_link(case: &Path, name: &str, target: &str) -> io::Result<()> {
    let path = case.join(name);
    if is_behind_a_link(case, &path) || path.symlink_metadata().is_ok() {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(case))?;
    system::link(Path::new(target), &path)
}

/// Whether something other than a folder is on the way from `case` to `path`.
fn is_behind_a_link(case: &Path, path: &Path) -> bool {
    let mut way = path.ancestors().skip(1).take_while(|folder| *folder != case);
    way.any(|folder| folder.symlink_metadata().is_ok_and(|found| !found.is_dir()))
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

/// Sends the files that the job asks for. Returns whether they fit the output limit.
pub fn collect(case: &Path, job: &Job, replies: &mut impl Write) -> io::Result<bool> {
    let found = to_collect(case, job);
    let sizes = found.iter().filter(|(_, metadata)| metadata.is_file());
    let fits = sizes.map(|(_, metadata)| metadata.len()).sum::<u64>() <= job.limits.output;
    let mut room = job.limits.output;
    for (path, metadata) in found {
        let name = path.strip_prefix(case).unwrap_or(&path).to_string_lossy();
        let name = name.replace(std::path::MAIN_SEPARATOR, "/");
        if metadata.is_dir() {
            wire::send(replies, Kind::File, format!("{name}/").as_bytes())?;
        } else if metadata.is_symlink() {
            let target = fs::read_link(&path)?;
            let within = target.strip_prefix(case).map(|within| Path::new("{case}").join(within));
            wire::send(replies, Kind::File, format!("{name}//").as_bytes())?;
            wire::send(replies, Kind::Data, within.unwrap_or(target).to_string_lossy().as_bytes())?;
        } else if let Ok(file) = File::open(&path) {
            wire::send(replies, Kind::File, name.as_bytes())?;
            let (mut file, mut chunk) = (file.take(room), [0; 16 * 1024]);
            while let length @ 1.. = file.read(&mut chunk)? {
                wire::send(replies, Kind::Data, &chunk[..length])?;
            }
            room = file.limit();
        }
    }
    Ok(fits)
}

/// Regular files by name; or of a tree, its files, links and empty folders by age.
fn to_collect(case: &Path, job: &Job) -> Vec<(PathBuf, fs::Metadata)> {
    let mut found = Vec::new();
    let is_wanted = |path: &Path, metadata: &fs::Metadata| {
        let Some(tree) = &job.tree else { return metadata.is_file() };
        let is_empty_folder = || fs::read_dir(path).is_ok_and(|mut all| all.next().is_none());
        let within = path.strip_prefix(case).unwrap_or(path);
        !tree.scraps.iter().any(|scrap| within.starts_with(scrap))
            && (metadata.is_file()
                || metadata.is_symlink()
                || metadata.is_dir() && is_empty_folder())
    };
    for root in job.collect.iter().map(|name| case.join(name)) {
        if !is_behind_a_link(case, &root) {
            walk(&root, |path, metadata| {
                found
                    .extend(is_wanted(path, metadata).then(|| (path.to_owned(), metadata.clone())));
                true
            });
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    if job.tree.is_some() {
        found.sort_by_key(|(_, metadata)| metadata.modified().ok());
    }
    found
}

pub fn remove(case: &Path) -> io::Result<()> {
    if fs::remove_dir_all(case).is_err() && case.exists() {
        walk(case, |_, _| true);
        system::retry_while_busy(|| fs::remove_dir_all(case)).during("remove the case folder")?;
    }
    Ok(())
}
