//! Which of a program's files are its source.

use crate::basics::fingerprint;
use crate::files::{File, base_name, is_header};
use crate::model::Source;
use crate::syntax::notebook;
use crate::toolchain::Sources;

/// The program's source files, decoded, without its data.
pub fn texts_of(sources: &Sources) -> Vec<Source> {
    sources.work().filter(|file| is_code(file, sources)).map(Source::of).collect()
}

/// A hash that is the same for identical work. Where tests are graded, any source may be one.
/// `texts` are its [`texts_of`].
pub fn fingerprint_of(sources: &Sources, texts: &[Source]) -> String {
    let mut beside = Vec::new();
    if sources.settings().is_some_and(|project| !project.own_tests.is_empty()) {
        let is_beside = |file: &&File| sources.work().all(|own| own.path != file.path);
        let others = sources.files.iter().filter(|file| is_beside(file) && is_code(file, sources));
        beside.extend(others.map(Source::of));
    }
    fingerprint(&Vec::from_iter(texts.iter().chain(&beside).map(|source| source.text.trim())))
}

fn is_code(file: &File, sources: &Sources) -> bool {
    let is_required = sources.settings().is_some_and(|it| it.required.contains(&file.path));
    file.extension() == sources.files[0].extension()
        || sources.language.reads(file.extension())
        || is_header(&file.path)
        || notebook::is_one(&file.path)
        || (is_required || sources.is_build_file(base_name(&file.path))) && !file.is_binary()
}
