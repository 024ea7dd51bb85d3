//! What operating systems, editors and tools leave in a folder, without anyone's meaning to.

use regex::regex;

const LITTER: &[&str] = &[
    ".DS_Store",
    "__MACOSX",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".idea",
    ".vscode",
    ".gradle",
    ".judge",
    "__pycache__",
    "pyvenv.cfg",
];

/// `name` is that of one file or folder. A Mac writes `._sum.py` beside `sum.py`.
pub fn is_litter(name: &str) -> bool {
    LITTER.contains(&name) || name.starts_with("._")
}

/// Other hidden files may hold a tool's settings, so they count only where those do.
pub fn is_hidden_or_litter(name: &str) -> bool {
    name.starts_with('.') || is_litter(name)
}

/// Whether a file, or any folder around it, is hidden or litter.
pub fn is_in_hiding(path: &str) -> bool {
    path.split('/').any(is_hidden_or_litter)
}

/// Whether a path is that of an editor's or a merge's copy of a file, going by its name.
pub fn is_backup(path: &str) -> bool {
    regex!(r"~$|(^|/)(#[^/]*#|\.#[^/]*|\.[^/]*\.sw[a-p])$|(^|/)\.(ipynb_checkpoints|history)/")
        .is_match(path)
        || backed_up(path).is_some()
}

/// What `path` is the backup of, if it only has an ending such as `.bak` added. Data may be named so too.
pub fn backed_up(path: &str) -> Option<&str> {
    let (original, ending) = path.rsplit_once('.')?;
    ["bak", "backup", "orig", "old", "rej", "save", "swp", "tmp"]
        .contains(&&*ending.to_lowercase())
        .then_some(original)
}

#[test]
fn a_students_own_hidden_file_is_no_litter() {
    assert!(["._sum.py", "__MACOSX", "Thumbs.db"].into_iter().all(is_litter));
    assert!(!is_litter(".env") && is_hidden_or_litter(".env") && !is_hidden_or_litter("_a.py"));
}
