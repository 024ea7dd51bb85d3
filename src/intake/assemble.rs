//! Makes a program of a main file and the files around it, and says what was guessed on the way.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::aliases;
use super::candidate::Candidate;
use super::companions::{self, Support};
use super::respell::{self, Respelling};
use super::supplied::Supplied;
use super::unnamed::{self, Unnamed};
use crate::basics::text;
use crate::config::Problem;
use crate::files::File;
use crate::settings::Language;
use crate::toolchain::Sources;

pub struct Assembled {
    pub sources: Sources,
    pub unnamed: Unnamed,
    /// What was guessed, in words for the student.
    pub mended: Vec<String>,
}

/// `named` holds the indices of the main file and of all that it refers to.
pub fn program(
    files: &[Candidate],
    named: &[usize],
    language: Arc<Language>,
    problem: &Problem,
) -> Assembled {
    let supplied = Supplied::of(problem);
    let mut own: Vec<File> = named.iter().map(|&at| files[at].file.clone()).collect();
    let unnamed = unnamed::of(files, named, &language, &supplied, bytes_to_spare(problem, &own));
    let added = || unnamed.looked_for.iter().chain(&unnamed.beside);
    own.extend(added().map(|&at| files[at].file.clone()));

    let support = Support::of(&language);
    let mut code = Vec::new();
    for (place, file) in named.iter().chain(added()).map(|&at| &files[at]).enumerate() {
        if companions::is_written_in(file, &language) || support.has(&file.file.path) {
            code.push(place);
        }
    }
    let mut sources = Sources::new(language, own);
    let mut notes = Vec::from_iter(match_names(&mut sources, &code, problem));
    if files[named[0]].has_other_language {
        let (name, language) = (files[named[0]].handed_in_as, sources.language.name());
        notes.push(format!("{name} was built as {language}, which is what it seems to hold"));
    }
    if !unnamed.left_out.is_empty() {
        let names = text::list(unnamed.left_out.iter().map(|&at| files[at].handed_in_as));
        notes.push(format!(
            "the program ran without {names}, as there is a limit on files that no source names"
        ));
    }
    Assembled { sources, unnamed, mended: notes }
}

/// Makes the names in the sources find their files as they would on a Mac or on Windows, and says so.
/// `code` holds the indices of the sources and headers.
pub fn match_names(sources: &mut Sources, code: &[usize], problem: &Problem) -> Option<String> {
    let supplied = Supplied::of(problem);
    let mut respellings = respell::in_sources(sources, code, &supplied);
    let spare = bytes_to_spare(problem, &sources.files);
    respellings.extend(aliases::add(sources, code, &supplied, spare));
    note_on(&respellings)
}

/// What we add must not take a program over the problem's limit on its size.
fn bytes_to_spare(problem: &Problem, files: &[File]) -> u64 {
    let size: u64 = files.iter().map(|file| file.bytes.len() as u64).sum();
    problem.largest_source.map_or(u64::MAX, |limit| limit.0.saturating_sub(size))
}

fn note_on(respellings: &BTreeSet<Respelling>) -> Option<String> {
    let pairs = respellings.iter().map(|one| format!("`{}` for {}", one.written, one.meant));
    (!respellings.is_empty()).then(|| {
        format!(
            "the source has {}, which was accepted; on Linux, the case of a name matters and \
             folders are joined by `/`",
            text::list(pairs)
        )
    })
}
