//! The files that go with a program although no source names them, since it may list a folder or
//! read a name from its input. Each is copied for every case, so there is a limit.

use std::collections::HashSet;

use super::candidate::Candidate;
use super::names;
use super::supplied::Supplied;
use crate::basics::MIB;
use crate::files::{folder_of, stem_and_extension};
use crate::settings::Language;

/// The words, in any language, with which a program lists a folder.
const LISTING_WORDS: &[&str] = &[
    "listdir",
    "scandir",
    "glob",
    "iglob",
    "rglob",
    "walk",
    "iterdir",
    "readdir",
    "readdirSync",
    "listFiles",
    "newDirectoryStream",
    "directory_iterator",
    "recursive_directory_iterator",
    "read_dir",
    "ReadDir",
    "WalkDir",
    "Glob",
    "Dir",
];

/// How much more may be added to a program.
#[derive(Clone, Copy)]
pub struct Room {
    pub files: usize,
    pub bytes: u64,
}

impl Room {
    /// For files that a program shows signs of looking for.
    pub const AMPLE: Room = Room { files: 1000, bytes: 32 * MIB };
    /// For those that only lie beside it.
    const SMALL: Room = Room { files: 100, bytes: MIB };

    /// Takes the room for one file, if there is enough.
    pub fn take(&mut self, bytes: usize) -> bool {
        let fits = self.files > 0 && self.bytes >= bytes as u64;
        if fits {
            *self = Room { files: self.files - 1, bytes: self.bytes - bytes as u64 };
        }
        fits
    }
}

/// Files by their indices.
#[derive(Default)]
pub struct Unnamed {
    /// The program lists a folder, or names the folder that they are in.
    pub looked_for: Vec<usize>,
    /// Nothing suggests that the program wants them.
    pub beside: Vec<usize>,
    /// The program may want them, but there was no room.
    pub left_out: Vec<usize>,
}

/// `named` holds the main file, then what it needs. `most_bytes` is a further limit.
pub fn of(
    files: &[Candidate],
    named: &[usize],
    language: &Language,
    supplied: &Supplied,
    most_bytes: u64,
) -> Unnamed {
    let mut unnamed = Unnamed::default();
    if named.len() == files.len() {
        return unnamed;
    }
    let main = &files[named[0]];
    let signs = Signs::in_sources(named.iter().map(|&at| &files[at]));
    let is_named: HashSet<&usize> = named.iter().collect();
    let mut others: Vec<usize> = (0..files.len()).filter(|at| !is_named.contains(at)).collect();
    others.retain(|&at| {
        let file = &files[at];
        !supplied.claims(folder_of(&main.file.path), &file.file.path)
            && (is_plain_data(file, main) || signs.may_load(file, main, language))
    });
    others.sort_by_key(|&at| (!signs.may_look_for(&files[at], main), files[at].file.bytes.len()));
    let (mut in_all, mut beside) = (Room::AMPLE, Room::SMALL);
    in_all.bytes = in_all.bytes.min(most_bytes);
    for at in others {
        let (file, is_looked_for) = (&files[at].file, signs.may_look_for(&files[at], main));
        if (is_looked_for || beside.take(file.bytes.len())) && in_all.take(file.bytes.len()) {
            if is_looked_for { &mut unnamed.looked_for } else { &mut unnamed.beside }.push(at);
        } else if is_looked_for || !names::is_document(&file.path) {
            unnamed.left_out.push(at);
        }
    }
    unnamed
}

/// Whether nothing but the program itself could make anything of a file.
fn is_plain_data(file: &Candidate, main: &Candidate) -> bool {
    let path = &file.file.path;
    (!file.is_source() || stem_and_extension(path).1 == "sql")
        && file.really_is.is_none()
        && !names::has_to_be_named(path)
        && stem_and_extension(path).1 != main.file.extension()
}

/// What a program's sources show of the files that it looks for.
#[derive(Default)]
struct Signs {
    lists_a_folder: bool,
    /// What may be a folder's name in their strings and imports, in lower case.
    folders: HashSet<String>,
}

impl Signs {
    fn in_sources<'a>(files: impl Iterator<Item = &'a Candidate<'a>>) -> Signs {
        let mut signs = Signs::default();
        for outline in files.filter(|file| file.language.is_some()).map(Candidate::outline) {
            signs.lists_a_folder |=
                LISTING_WORDS.iter().any(|word| outline.identifiers.contains(*word));
            let names = outline.imported.iter().chain(&outline.file_names);
            signs.folders.extend(names.map(|name| name.to_lowercase()));
        }
        signs
    }

    fn may_look_for(&self, file: &Candidate, main: &Candidate) -> bool {
        self.lists_a_folder || self.names_the_folder_of(file, main)
    }

    fn names_the_folder_of(&self, file: &Candidate, main: &Candidate) -> bool {
        let around_main: Vec<&str> = folder_of(&main.file.path).split('/').collect();
        let mut folders = folder_of(&file.file.path).split_terminator('/');
        folders
            .any(|name| !around_main.contains(&name) && self.folders.contains(&name.to_lowercase()))
    }

    /// Whether it is a module that the program may find as it runs, such as a plug-in.
    fn may_load(&self, file: &Candidate, main: &Candidate, language: &Language) -> bool {
        language.run_uses("{main}")
            && self.lists_a_folder
            && file.language.is_some_and(|own| own.id == language.id)
            && self.names_the_folder_of(file, main)
            && !file.is_program()
    }
}
