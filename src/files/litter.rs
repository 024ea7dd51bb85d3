//! What operating systems, editors and tools leave in a folder, without anyone's meaning to.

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

#[test]
fn a_students_own_hidden_file_is_no_litter() {
    assert!(["._sum.py", "__MACOSX", "Thumbs.db"].into_iter().all(is_litter));
    assert!(!is_litter(".env") && is_hidden_or_litter(".env") && !is_hidden_or_litter("_a.py"));
}
