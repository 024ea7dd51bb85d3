//! Zip and tar archives, read in memory. No name in one ever becomes a path on disk unchecked.

use std::collections::HashSet;
use std::io::{BufReader, Cursor, Read, Seek, Write};

use flate2::read::MultiGzDecoder;
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use super::paths::stem_and_extension;
use crate::basics::{MIB, Size};

/// Folders within folders, in any one path.
const DEEPEST_PATH: usize = 64;
const LONGEST_NAME: usize = 255;

/// Why a member with a bad name is not read.
pub const BAD_NAME: &str =
    "its path is over 64 folders deep, or has a name with over 255 bytes or a null byte";

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("the path `{0}` in it leads outside the archive")]
    Escapes(String),
    #[error("it holds `{0}` twice")]
    Repeats(String),
    #[error("it has more than the limit of {0} entries")]
    TooMany(usize),
    #[error("it unpacks to more than the limit of {0}")]
    TooLarge(Size),
}

fn damaged(error: impl ToString) -> Refusal {
    Refusal::Damaged(error.to_string())
}

/// What the archives of a class, of one student or of problem packages may still hold.
pub struct Allowance {
    most_entries: usize,
    most_bytes: u64,
    entries: usize,
    bytes: u64,
}

impl Allowance {
    pub const CLASS: Allowance = Allowance::new(500_000, 16 * 1024 * MIB);
    pub const PACKAGES: Allowance = Allowance::new(200_000, 8 * 1024 * MIB);
    pub const STUDENT: Allowance = Allowance::new(50_000, 512 * MIB);

    const fn new(most_entries: usize, most_bytes: u64) -> Allowance {
        Allowance { most_entries, most_bytes, entries: 0, bytes: 0 }
    }

    fn take(&mut self, entries: usize, bytes: u64) -> Result<(), Refusal> {
        self.entries += entries;
        self.bytes = self.bytes.saturating_add(bytes);
        if self.entries > self.most_entries {
            return Err(Refusal::TooMany(self.most_entries));
        }
        if self.bytes > self.most_bytes {
            return Err(Refusal::TooLarge(Size(self.most_bytes)));
        }
        Ok(())
    }
}

/// An archive's name without its ending, if it is a kind that we open.
pub fn stem(name: &str) -> Option<&str> {
    let cut = |ending: &str| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    };
    // Older Canvas servers turn a second `hw.tar.gz` into `hw.tar-1.gz`.
    let renamed = || cut(".gz")?.rsplit_once(".tar-").map(|(stem, _)| stem);
    [".zip", ".tar.gz", ".tgz", ".tar"].into_iter().find_map(cut).or_else(renamed)
}

/// A member's path with `/` between its parts, composed as keyboards type it.
pub fn safe_path(name: &str) -> Result<String, Refusal> {
    let path: String = name.replace('\\', "/").nfc().collect();
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let has_drive =
        parts.first().is_some_and(|first| matches!(first.as_bytes(), [b'A'..=b'z', b':']));
    if path.starts_with('/') || has_drive || parts.contains(&"..") {
        return Err(Refusal::Escapes(name.to_owned()));
    }
    Ok(parts.join("/"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A link, a device or the like.
    Special,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub path: String,
    pub kind: Kind,
    pub size: u64,
    /// No disk could hold it under its name. `path` is then only good for saying whose it is.
    pub has_bad_name: bool,
}

impl Member {
    pub fn new(name: &str, kind: Kind, size: u64) -> Result<Member, Refusal> {
        let whole = safe_path(name)?;
        let mut parts: Vec<String> = whole.split('/').map(printable_name).collect();
        if parts.len() > DEEPEST_PATH {
            parts.splice(8..parts.len() - 1, ["…".to_owned()]);
        }
        let path = parts.join("/");
        Ok(Member { has_bad_name: path != whole, path, kind, size })
    }
}

/// A long name keeps both its ends, which hold the LMS's label and the extension.
fn printable_name(name: &str) -> String {
    let name = name.replace('\0', "\u{fffd}");
    if name.len() <= LONGEST_NAME {
        return name;
    }
    let start: String =
        name.char_indices().take_while(|(at, _)| *at < 100).map(|(_, c)| c).collect();
    let end: String =
        name.char_indices().skip_while(|(at, _)| at + 60 < name.len()).map(|(_, c)| c).collect();
    format!("{start}…{end}")
}

pub struct Zip<R> {
    archive: ZipArchive<R>,
    pub members: Vec<Member>,
}

impl<R: Read + Seek> Zip<R> {
    /// Checks the whole directory before anything is inflated.
    pub fn open(reader: R, allowance: &mut Allowance) -> Result<Zip<R>, Refusal> {
        let archive = ZipArchive::new(reader).map_err(damaged)?;
        allowance.take(archive.len(), 0)?;
        let member = |index| {
            let entry = archive.by_index_data(index).map_err(damaged)?;
            allowance.take(0, entry.size())?;
            // macOS writes UTF-8 names without saying so.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.into(),
                Err(_) => entry.name().map_err(damaged)?,
            };
            let kind = if name.ends_with(['/', '\\']) {
                Kind::Folder
            } else if entry.is_symlink() {
                Kind::Special
            } else {
                Kind::File
            };
            Member::new(&name, kind, entry.size())
        };
        let members: Vec<Member> = (0..archive.len()).map(member).collect::<Result<_, _>>()?;
        let files = members.iter().filter(|one| one.kind == Kind::File && !one.has_bad_name);
        let mut paths: Vec<_> = files.map(|file| &file.path).collect();
        paths.sort();
        match paths.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Refusal::Repeats(pair[0].clone())),
            None if archive.has_duplicate_names() => Err(damaged("two entries have the same name")),
            None => Ok(Zip { archive, members }),
        }
    }

    pub fn read(&mut self, index: usize) -> Result<Vec<u8>, Refusal> {
        read_exactly(self.archive.by_index(index).map_err(damaged)?, self.members[index].size)
    }

    /// For a member that may be too large to hold.
    pub fn copy(&mut self, index: usize, to: &mut impl Write) -> std::io::Result<()> {
        let size = self.members[index].size;
        if std::io::copy(&mut self.archive.by_index(index)?.take(size + 1), to)? == size {
            return Ok(());
        }
        Err(std::io::Error::other("it is not of its stated size"))
    }
}

/// The stated size is what the limits were checked against, so a member has to keep to it.
fn read_exactly(member: impl Read, size: u64) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    member.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 == size {
        Ok(bytes)
    } else {
        Err(damaged("a file is not of its stated size"))
    }
}

/// A member, with its bytes if it is a file that was wanted.
pub type Unpacked = (Member, Option<Vec<u8>>);

/// Reads a whole archive of either kind, told apart by content.
pub fn unpack(
    bytes: &[u8],
    allowance: &mut Allowance,
    wanted: impl Fn(&Member) -> bool,
) -> Result<Vec<Unpacked>, Refusal> {
    let wanted =
        |member: &Member| member.kind == Kind::File && !member.has_bad_name && wanted(member);
    if bytes.starts_with(b"\x1f\x8b") {
        // Headers are inflated too, and a long name is read whole before we see it.
        let most = allowance.most_bytes + 2048 * allowance.most_entries as u64;
        return untar(BufReader::new(MultiGzDecoder::new(bytes)).take(most), allowance, wanted);
    }
    if bytes.get(257..262) == Some(b"ustar") && !bytes.starts_with(b"PK\x03\x04") {
        return untar(bytes, allowance, wanted);
    }
    let mut zip = Zip::open(Cursor::new(bytes), allowance)?;
    let members = zip.members.clone().into_iter().enumerate();
    let unpack = |(index, member)| {
        let bytes = wanted(&member).then(|| zip.read(index)).transpose()?;
        Ok((member, bytes))
    };
    members.map(unpack).collect()
}

fn untar(
    reader: impl Read,
    allowance: &mut Allowance,
    wanted: impl Fn(&Member) -> bool,
) -> Result<Vec<Unpacked>, Refusal> {
    let mut archive = tar::Archive::new(reader);
    let mut members = Vec::new();
    for entry in archive.entries().map_err(damaged)? {
        let entry = entry.map_err(damaged)?;
        allowance.take(1, entry.size())?;
        let kind = match entry.header().entry_type() {
            tar::EntryType::Regular | tar::EntryType::Continuous => Kind::File,
            tar::EntryType::Directory | tar::EntryType::XGlobalHeader => Kind::Folder,
            _ => Kind::Special,
        };
        let member =
            Member::new(&crate::basics::text::decode(&entry.path_bytes()).0, kind, entry.size())?;
        let bytes = wanted(&member).then(|| read_exactly(entry, member.size)).transpose()?;
        members.push((member, bytes));
    }
    // The checksum of a gzip stream comes after the end of the tar.
    std::io::copy(&mut archive.into_inner(), &mut std::io::sink()).map_err(damaged)?;
    Ok(members)
}

/// Whether a jar was built from sources with these stems, as opposed to being a library.
/// None if it cannot be read.
pub fn has_classes_of(jar: &[u8], stems: &HashSet<String>) -> Option<bool> {
    let jar = zip::ZipArchive::new(Cursor::new(jar)).ok()?;
    let is_own = |path: &str| {
        let (stem, extension) = stem_and_extension(path);
        extension == "class" && stems.contains(stem.strip_suffix("Kt").unwrap_or(stem))
    };
    let names: Vec<String> = jar.file_names().flatten().map(|name| name.into_owned()).collect();
    let classes =
        names.iter().filter(|name| name.ends_with(".class") && !name.contains('$')).count();
    // A large library may have a class of any common name.
    Some(
        names
            .iter()
            .any(|name| is_own(name) && (!name.contains('/') || classes <= 4 * stems.len())),
    )
}

#[cfg(test)]
mod tests {
    use std::path::{Component, Path};

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn paths_that_escape_are_refused() {
        for name in ["../a", "a/../../b", "a\\..\\..\\b", "/etc/a", "\\a", "C:\\a", "./C:/a"] {
            assert!(matches!(safe_path(name), Err(Refusal::Escapes(_))), "{name}");
        }
        assert_eq!(safe_path(".\\Zoe\u{308}//a..b.py").unwrap(), "Zoë/a..b.py");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]

        #[test]
        fn an_accepted_path_only_goes_down(name in r"(\.\.|\.|/|\\|C:|a|é| ){0,8}") {
            if let Ok(path) = safe_path(&name) {
                prop_assert!(Path::new(&path).components().all(|part| matches!(part, Component::Normal(_))));
                prop_assert!(!path.contains('\\'));
                prop_assert_eq!(safe_path(&path).unwrap(), path);
            }
        }
    }
}
