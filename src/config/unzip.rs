//! Unpacks zipped problem packages into a temporary folder, which goes when they are no longer used.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use crate::basics::Diagnostic;
use crate::files::archive::{Allowance, BAD_NAME, Kind, Zip};
use crate::sandbox::Scratch;

/// No system has longer paths.
const LONGEST_LINK: u64 = 4096;

pub struct Unpacked {
    /// Named after the zip, so that a message about a file says where that came from.
    pub folder: PathBuf,
    _scratch: Scratch,
}

pub fn is_zip(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["zip", "kpp"].iter().any(|known| extension.eq_ignore_ascii_case(known)) && !path.is_dir()
}

fn open(path: &Path) -> Result<Zip<BufReader<File>>, Diagnostic> {
    let file = File::open(path).map_err(|error| Diagnostic::io("read", path, error))?;
    let mut allowance = Allowance::PACKAGES;
    Zip::open(BufReader::new(file), &mut allowance).map_err(|why| Diagnostic::io("open", path, why))
}

/// The paths in a zip, without unpacking any.
pub fn list(path: &Path) -> Result<Vec<String>, Diagnostic> {
    Ok(open(path)?.members.into_iter().map(|member| member.path).collect())
}

/// Modes are not kept, since the sandbox makes each of a program's files runnable.
pub fn unpack(path: &Path) -> Result<Unpacked, Diagnostic> {
    let mut zip = open(path)?;
    let failed = |error| Diagnostic::io("unpack", path, error);
    let scratch = Scratch::new().map_err(failed)?;
    let folder = scratch.path().join(path.file_name().unwrap_or_default());
    make_private_folder(&folder).map_err(failed)?;
    write_members(&mut zip, &folder).map_err(failed)?;
    Ok(Unpacked { folder, _scratch: scratch })
}

/// Links are made after all files and folders, so that nothing is ever written through one.
fn write_members(zip: &mut Zip<BufReader<File>>, folder: &Path) -> io::Result<()> {
    let members = zip.members.clone();
    let links = members.iter().enumerate().filter(|(_, member)| member.kind == Kind::Special);
    let link_paths: HashSet<&Path> = links.clone().map(|(_, link)| Path::new(&link.path)).collect();
    for (index, member) in members.iter().enumerate() {
        let path = folder.join(&member.path);
        let mut write = || {
            if member.has_bad_name {
                return Err(io::Error::other(BAD_NAME));
            }
            if Path::new(&member.path).ancestors().skip(1).any(|way| link_paths.contains(way)) {
                return Err(io::Error::other("it lies behind a link"));
            }
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            match member.kind {
                Kind::File => zip.copy(index, &mut File::create_new(&path)?),
                Kind::Folder => fs::create_dir_all(&path),
                Kind::Special if member.size > LONGEST_LINK => {
                    Err(io::Error::other("it is too long for a link"))
                }
                Kind::Special => Ok(()),
            }
        };
        write().map_err(|error| about(&member.path, error))?;
    }
    let real_folder = fs::canonicalize(folder)?;
    for (index, link) in links.clone() {
        let target = zip.read(index).map_err(|error| about(&link.path, error))?;
        // On a disk that ignores case, an earlier link may have taken the name of its folder.
        let path = folder.join(&link.path);
        require_within(&real_folder, path.parent().unwrap_or(folder), &link.path)?;
        make_link(&String::from_utf8_lossy(&target), &path)
            .map_err(|error| about(&link.path, error))?;
    }
    links.into_iter().try_for_each(|(_, link)| {
        require_within(&real_folder, &folder.join(&link.path), &link.path)
    })
}

fn require_within(real_folder: &Path, path: &Path, link: &str) -> io::Result<()> {
    if fs::canonicalize(path).is_ok_and(|real| real.starts_with(real_folder)) {
        return Ok(());
    }
    Err(about(link, "it is a link to something that is not in the archive"))
}

fn about(member: &str, error: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("`{member}`: {error}"))
}

#[cfg(unix)]
fn make_private_folder(path: &Path) -> io::Result<()> {
    std::os::unix::fs::DirBuilderExt::mode(&mut fs::DirBuilder::new(), 0o700).create(path)
}

#[cfg(unix)]
fn make_link(target: &str, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// The temporary folder is the user's own there.
#[cfg(windows)]
fn make_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)
}

#[cfg(windows)]
fn make_link(_target: &str, _path: &Path) -> io::Result<()> {
    Err(io::Error::other("it is a link; on Windows, zip the package with copies in their place"))
}
