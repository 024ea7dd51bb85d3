//! What a file says, however it was saved or packed.

use std::collections::HashSet;
use std::io::Read;

use aho_corasick::AhoCorasick;
use flate2::read::MultiGzDecoder;

use crate::basics::{MIB, text};
use crate::files::File;
use crate::files::archive::{self, Allowance};

/// Archives within archives.
const DEEPEST: u32 = 3;
const LARGEST_UNPACKED: u64 = 64 * MIB;

/// A text without what differs among its copies: line ends, indentation, the zero bytes of a swap
/// file, and the quotes and escapes that it has within a notebook or a string.
pub fn squeezed(text: &str) -> String {
    let is_kept = |c: &char| !c.is_whitespace() && !c.is_control() && !"\"'\\".contains(*c);
    text.chars().filter(is_kept).collect()
}

/// One file, or one member of an archive.
pub struct Content<'c> {
    /// An archive's path goes before that of its member.
    pub path: &'c str,
    pub text: String,
    pub squeezed: String,
    /// The finder's pieces that are in it.
    pub pieces: HashSet<&'c str>,
}

/// Looks for many squeezed pieces of text in one pass.
pub struct Finder<'p> {
    pieces: Vec<&'p str>,
    automaton: AhoCorasick,
}

impl<'p> Finder<'p> {
    pub fn new(pieces: impl Iterator<Item = &'p str>) -> Finder<'p> {
        let pieces = Vec::from_iter(HashSet::<_>::from_iter(pieces));
        Finder { automaton: AhoCorasick::new(&pieces).expect("they fit in memory"), pieces }
    }

    pub fn read<'c>(&'c self, path: &'c str, bytes: &[u8]) -> Content<'c> {
        let text = text::read(bytes);
        let squeezed = squeezed(&text);
        let found = self.automaton.find_overlapping_iter(&squeezed);
        let pieces = found.map(|found| self.pieces[found.pattern()]).collect();
        Content { path, text, squeezed, pieces }
    }
}

/// The file itself or, if it is an archive under any name, the files in it.
pub fn unpacked(file: &File) -> Vec<File> {
    let (mut files, mut allowance) = (Vec::new(), Allowance::STUDENT);
    unpack_into(&mut files, file.clone(), &mut allowance, DEEPEST);
    files
}

fn unpack_into(files: &mut Vec<File>, file: File, allowance: &mut Allowance, depth: u32) {
    match members(&file, allowance).filter(|_| depth > 0) {
        Some(members) => {
            members.into_iter().for_each(|member| unpack_into(files, member, allowance, depth - 1));
        }
        None => files.push(file),
    }
}

fn members(File { path, bytes }: &File, allowance: &mut Allowance) -> Option<Vec<File>> {
    if bytes.starts_with(b"\x1f\x8b") {
        let mut inner = Vec::new();
        MultiGzDecoder::new(&bytes[..]).take(LARGEST_UNPACKED).read_to_end(&mut inner).ok()?;
        return Some(vec![File::new(path, inner)]);
    }
    if !bytes.starts_with(b"PK\x03\x04") && bytes.get(257..262) != Some(b"ustar") {
        return None;
    }
    // A jar has thousands of classes, and no source in them.
    let members = archive::unpack(bytes, allowance, |it| !it.path.ends_with(".class")).ok()?;
    let files = members
        .into_iter()
        .filter_map(|(member, bytes)| Some(File::new(format!("{path}/{}", member.path), bytes?)));
    Some(files.collect())
}
