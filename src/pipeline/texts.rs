//! Which of a program's files are its source.

use crate::files::{File, base_name, is_header};
use crate::model::Source;
use crate::syntax::notebook;
use crate::toolchain::Sources;

/// The program's source files, decoded, without its data.
pub fn texts_of(sources: &Sources) -> Vec<Source> {
    sources.work().filter(|file| is_code(file, sources)).map(Source::of).collect()
}

fn is_code(file: &File, sources: &Sources) -> bool {
    let is_required = sources.settings().is_some_and(|it| it.required.contains(&file.path));
    file.extension() == sources.files[0].extension()
        || sources.language.reads(file.extension())
        || is_header(&file.path)
        || notebook::is_one(&file.path)
        || (is_required || sources.is_build_file(base_name(&file.path))) && !file.is_binary()
}
