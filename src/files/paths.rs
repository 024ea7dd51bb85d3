//! The parts of a path within a submission, which has `/` between them on every system.

/// Whether a file is a header of C or C++, going by its name.
pub fn is_header(path: &str) -> bool {
    ["h", "hpp", "hh", "hxx", "inc", "tpp"].contains(&&*stem_and_extension(path).1.to_lowercase())
}

/// The last part of a path within a submission.
pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder of a path within a submission, with its slash; empty at the top.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - base_name(path).len()]
}

/// A file's name without its extension, and the extension without its dot.
pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = base_name(path);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}
