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

/// Where a `relative` path leads from a folder, without `.` and `..`.
pub fn joined(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

/// Whether a file holds tests, going by its name and its folders.
pub fn is_named_as_a_test(path: &str) -> bool {
    let mut folders = path.split('/').rev().skip(1);
    let words = words_of_name(stem_and_extension(path).0);
    folders.any(|folder| matches!(folder, "test" | "tests"))
        || words.iter().any(|word| matches!(&**word, "test" | "tests" | "tester" | "spec"))
}

/// `myWord_count2` is my, word, count and 2.
pub fn words_of_name(stem: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for (before, c) in std::iter::once(' ').chain(stem.chars()).zip(stem.chars()) {
        let goes_on = before.is_alphanumeric()
            && before.is_numeric() == c.is_numeric()
            && !(before.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(word) if goes_on => word.extend(c.to_lowercase()),
            _ => words.push(c.to_lowercase().collect()),
        }
    }
    words
}
