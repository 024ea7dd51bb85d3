//! What a file is, going by its name, and how well that name matches a problem's.

use crate::basics::text::squash;
use crate::files::{
    base_name, is_header, is_legal_on_windows, is_litter, is_named_as_a_test, stem_and_extension,
    words_of_name,
};
use crate::settings::FileGlob;

const DOCUMENTS: &[&str] = &[
    "pdf", "doc", "docx", "odt", "rtf", "pages", "ppt", "pptx", "xls", "xlsx", "html", "htm", "md",
    "png", "jpg", "jpeg", "gif", "heic", "mov", "mp4", "mp3",
];
/// These are read like any other file, since they may be a program's data or a source renamed.
const ALSO_FOR_READING: &[&str] = &[
    "txt", "markdown", "rmd", "qmd", "rst", "tex", "typ", "odp", "ods", "key", "svg", "webp",
    "bmp", "tif", "tiff", "heif", "webm",
];
const CLOSED_ARCHIVES: &[&str] =
    &["rar", "7z", "xz", "bz2", "zst", "gz", "dmg", "jar", "tbz", "tbz2", "txz", "zipx"];
const BUILT: &[&str] = &["class", "pyc", "o", "obj", "exe", "so", "dll", "gch"];

/// In lower case, the files that would change how a build or a linter works just by being there.
const TOOL_SETTINGS: &[&str] = &[
    "makefile",
    "gnumakefile",
    "setup.cfg",
    "tox.ini",
    "pyproject.toml",
    "ruff.toml",
    "pylintrc",
    "mypy.ini",
    "cpplint.cfg",
    "package.json",
    "go.mod",
    "go.work",
    "rust-toolchain",
    "rust-toolchain.toml",
];
const DATA: &[&str] = &[
    "in", "out", "ans", "log", "csv", "tsv", "json", "dat", "toml", "yml", "yaml", "xml", "iml",
    "h",
];

/// Languages that are not built in, so that work in them is reported and not taken for nothing.
const FOREIGN: &[(&str, &str)] = &[
    ("kts", "a Kotlin script"),
    ("swift", "Swift"),
    ("pl", "Perl"),
    ("scala", "Scala"),
    ("fs", "F#"),
    ("m", "MATLAB or Objective-C"),
    ("jl", "Julia"),
    ("lua", "Lua"),
    ("dart", "Dart"),
    ("pas", "Pascal"),
    ("f90", "Fortran"),
    ("scm", "Scheme"),
    ("lisp", "Lisp"),
    ("clj", "Clojure"),
    ("ex", "Elixir"),
    ("exs", "Elixir"),
    ("erl", "Erlang"),
    ("zig", "Zig"),
    ("nim", "Nim"),
    ("vb", "Visual Basic"),
    ("groovy", "Groovy"),
    ("asm", "assembly"),
];

fn extension(path: &str) -> String {
    stem_and_extension(path).1.to_lowercase()
}

/// Whether a file is hidden, and yet may be the student's own.
pub fn is_dotfile(name: &str) -> bool {
    name.starts_with('.') && !is_litter(name)
}

pub fn is_document(path: &str) -> bool {
    DOCUMENTS.contains(&&*extension(path))
}

/// Whether a file is for people to read or look at, though a program might open it too.
pub fn is_for_reading(path: &str) -> bool {
    let is_readme = squash(stem_and_extension(path).0) == "readme";
    is_document(path) || is_readme || ALSO_FOR_READING.contains(&&*extension(path))
}

pub fn is_closed_archive(path: &str) -> bool {
    CLOSED_ARCHIVES.contains(&&*extension(path))
}

/// Whether a file only goes with a program that names it: it is of no use as data, a tool
/// would act on it, or this system cannot hold it.
pub fn has_to_be_named(path: &str) -> bool {
    let name = base_name(path).to_lowercase();
    let is_of_kind = |kind: &&[&str]| kind.contains(&&*extension(path));
    [CLOSED_ARCHIVES, BUILT, &["zip", "tar", "tgz"]].iter().any(is_of_kind)
        || is_header(path)
        || TOOL_SETTINGS.contains(&&*name)
        || name.starts_with('.')
        || cfg!(windows) && !path.split('/').all(is_legal_on_windows)
}

/// Why a file cannot be the work itself.
pub fn unreadable_kind(path: &str) -> Option<&'static str> {
    let extension = extension(path);
    if DOCUMENTS.contains(&&*extension) {
        Some("it is a document or a picture, not source code")
    } else if CLOSED_ARCHIVES.contains(&&*extension) {
        Some("only .zip and .tar.gz archives are opened")
    } else {
        BUILT.contains(&&*extension).then_some("it is a compiled file")
    }
}

pub fn is_built(path: &str) -> bool {
    BUILT.contains(&&*extension(path))
}

pub fn is_data(path: &str) -> bool {
    DATA.contains(&&*extension(path))
}

pub fn foreign_language(path: &str) -> Option<&'static str> {
    let extension = extension(path);
    FOREIGN.iter().find(|(known, _)| *known == extension).map(|(_, name)| *name)
}

/// Shell and SQL are more often beside a program than the program itself.
pub fn is_script(path: &str) -> bool {
    matches!(&*extension(path), "sh" | "bash" | "sql")
        || matches!(base_name(path), "gradlew" | "mvnw" | "configure")
}

/// Tests and build scripts, which lie beside a solution without being one.
pub fn is_sideline(path: &str) -> bool {
    let stem = stem_and_extension(path).0;
    is_named_as_a_test(path)
        || is_script(path)
        || path.ends_with(".gradle.kts")
        || path.ends_with(".d.ts")
        || matches!(stem, "setup" | "conftest" | "build" | "__init__")
}

/// How surely a file is meant for a problem, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    #[default]
    None,
    /// The name with something added, or with one slip.
    Near,
    /// The name but for case, punctuation and the extension.
    Same,
    /// The file holds the function that the problem asks for.
    Function,
    Exact,
}

pub fn likeness(glob: &FileGlob, path: &str) -> Likeness {
    if glob.matcher.is_match(base_name(path))
        || glob.text.contains('/') && glob.matcher.is_match(path)
    {
        return Likeness::Exact;
    }
    let (pattern, stem) = (stem_and_extension(&glob.text).0, stem_and_extension(path).0);
    let (wanted, given) = (squash(pattern), squash(stem));
    let words = words_of_name(stem);
    let runs = (0..words.len()).flat_map(|from| (from..words.len()).map(move |to| from..=to));
    let is_wanted = |run: String| run == wanted || run.strip_suffix('s') == Some(&wanted);
    // `lab1` and `lab2` are one slip apart, and are different work.
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let one_slip = wanted.len() > 4
        && digits(&wanted) == digits(&given)
        && strsim::osa_distance(&wanted, &given) == 1;
    if wanted.is_empty() {
        Likeness::None
    } else if wanted == given {
        Likeness::Same
    } else if one_slip || runs.map(|run| words[run].concat()).any(is_wanted) {
        Likeness::Near
    } else {
        Likeness::None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_forgivingly_but_not_by_chance() {
        let like = |glob, path| likeness(&FileGlob::new(glob).unwrap(), path);
        assert_eq!(like("WordCount.py", "src/WordCount.py"), Likeness::Exact);
        assert_eq!(like("WordCount.py", "word_count.PY"), Likeness::Same);
        for near in ["WordCount-4.py", "wordcounts.py", "Ada WordCount (1).py", "WordConut.py"] {
            assert_eq!(like("WordCount.py", near), Likeness::Near, "{near}");
        }
        for (glob, other) in [("sum.*", "summary.py"), ("part1.*", "part2.py"), ("*.py", "a.c")] {
            assert_eq!(like(glob, other), Likeness::None, "{other}");
        }
    }
}
