//! Takes the doctests out of the staff's copy of a module, so that none of its code gets into a run.

use regex::regex;
use serde_json::json;

use crate::files::{File, stem_and_extension};
use crate::syntax::{self, notebook};

/// It takes the place of the module's extension.
pub const ENDING: &str = ".doctests.json";

/// The files of a suite, with the docstrings of each module in its place. The error is a mistake in them.
pub fn without_code(files: &[File]) -> Result<Vec<File>, String> {
    let mut kept = Vec::new();
    for file in files {
        if file.extension() == "py" || notebook::is_one(&file.path) {
            kept.extend(docstrings_of(file)?);
        } else if file.extension() != "pyc" {
            kept.push(file.clone());
        }
    }
    if !kept.iter().any(holds_doctests) {
        return Err("none of these files has a doctest, which begins with `>>>`".to_owned());
    }
    Ok(kept)
}

/// Any other file is data for the doctests.
pub fn holds_doctests(file: &File) -> bool {
    file.path.ends_with(ENDING)
        || matches!(file.extension(), "txt" | "rst" | "md" | "doctest" | "test" | "")
            && has_an_example(&file.text())
}

fn has_an_example(text: &str) -> bool {
    regex!(r"(?m)^[ \t]*>>>").is_match(text)
}

/// For each docstring its test's id, the global name that it belongs to, and its text.
fn docstrings_of(file: &File) -> Result<Option<File>, String> {
    let (path, module) = (&file.path, stem_and_extension(&file.path).0);
    let source =
        if notebook::is_one(path) { notebook::as_script(&file.text()) } else { Some(file.text()) };
    let found = source.and_then(|source| syntax::python_docstrings(&source));
    let found = found.ok_or(format!("{path} cannot be read as Python"))?;
    let mut docstrings = Vec::new();
    for (name, text) in &found.texts {
        let id = if name.is_empty() { module.to_owned() } else { format!("{module}.{name}") };
        let text = text.as_ref().ok_or(format!("the doctest of {id} has to be a plain string"))?;
        let owner = name.split('.').next().filter(|owner| *owner != "__test__").unwrap_or_default();
        docstrings.extend(has_an_example(text).then(|| json!([id, owner, text])));
    }
    let whole = json!({ "docstrings": docstrings, "options": found.options });
    let stem = &path[..path.len() - file.extension().len() - 1];
    let bytes = serde_json::to_vec_pretty(&whole).expect("plain data");
    Ok((!docstrings.is_empty()).then(|| File::new(format!("{stem}{ENDING}"), bytes)))
}

#[test]
fn nothing_but_the_docstrings_is_kept_and_a_second_reading_changes_nothing() {
    let solved = "def twice(x):\n    '''\n    >>> twice(2)\n    4\n    '''\n    return x + x\n";
    let files = [("key/a.py", solved), ("key/b.py", "SECRET = 1\n")];
    let kept = without_code(&files.map(|(path, text)| File::new(path, text.as_bytes()))).unwrap();
    assert_eq!(Vec::from_iter(kept.iter().map(|file| &*file.path)), ["key/a.doctests.json"]);
    assert!(kept[0].text().contains(">>> twice(2)") && !kept[0].text().contains("x + x"));
    assert!(without_code(&kept).unwrap() == kept);
    assert!(without_code(&[File::new("a.py", *b"x = 1")]).is_err());
}
