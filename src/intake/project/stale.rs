//! Keeps what a student's own build left behind out of ours, so that only source is graded.
//!
//! A built file that has to stay gets an old date, so that `make` builds it anew.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use regex::regex;

use super::root::Placed;
use crate::files::{File, archive, is_machine_code, stem_and_extension};
use crate::intake::candidate::{Candidate, kind_of_document};
use crate::intake::names;
use crate::intake::supplied::Places;
use crate::settings::Project;

/// Also takes out archives and documents, which would only be copied for every case.
pub fn remove(placed: &mut Vec<Placed>, files: &[Candidate], project: &Project) {
    let sources = placed.iter().filter(|one| files[one.at].is_source()).map(|one| &one.path);
    let sources = sources.chain(&project.required);
    let stems: HashSet<String> = sources.map(|it| stem_and_extension(it).0.to_owned()).collect();
    let outputs =
        project.tools.iter().filter(|_| !project.build.is_empty()).flat_map(|tool| &tool.outputs);
    let holds_required =
        |folder: &&String| project.required.iter().any(|path| Path::new(path).starts_with(folder));
    let outputs: Vec<&String> = outputs.filter(|folder| !holds_required(folder)).collect();
    placed.retain(|one| {
        let file = &files[one.at].file;
        let is_left_out = if stem_and_extension(&one.path).1 == "jar" {
            archive::has_classes_of(&file.bytes, &stems).unwrap_or(true)
        } else {
            is_compiled(file)
                || archive::stem(&one.path).is_some()
                || kind_of_document(&file.bytes).is_some()
        };
        let is_output = outputs.iter().any(|folder| Path::new(&one.path).starts_with(folder));
        project.required.contains(&one.path) || !is_left_out && !is_output
    });
}

/// Those of the student's `folders` that no file is left in, apart from a tool's own.
pub fn empty_folders(
    folders: BTreeSet<String>,
    placed: &[Placed],
    project: &Project,
) -> Vec<String> {
    let mut taken = Places::default();
    placed.iter().for_each(|one| taken.take(&one.path));
    project.provided.iter().for_each(|file| taken.take(&file.path));
    let outputs = || project.tools.iter().flat_map(|tool| &tool.outputs);
    let is_kept = |folder: &String| {
        !folder.is_empty()
            && taken.is_free(folder.trim_end_matches('/'))
            && !outputs().any(|output| Path::new(folder).starts_with(output))
    };
    folders.into_iter().filter(is_kept).collect()
}

pub fn is_compiled(file: &File) -> bool {
    // A compiler's list of a source's headers names the folders of the student's machine.
    let lists_headers = file.extension() == "d" && regex!(r"^.*\.o:").is_match(&file.text());
    names::is_built(&file.path) || is_machine_code(&file.bytes) || lists_headers
}
