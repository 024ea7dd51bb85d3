//! Drafts an assignment from one solved Python module that has doctests.

use std::path::Path;

use toml::Value;

use super::frame::{Draft, Inferred, SAMPLE_CLASS, SAMPLE_STUDENT};
use super::vocabulary::{self as words, plain_name};
use crate::files::{File, file_name, read_file, stem_and_extension};
use crate::suites;

/// None if `source` is no such module.
pub fn draft(source: &Path) -> Option<Draft> {
    let own_name = Some(file_name(source)).filter(|name| name.ends_with(".py"))?;
    let path = words::without_affix(&own_name, words::SOLUTION).unwrap_or(own_name.clone());
    let file = File::new(&path, read_file(source).ok()?);
    suites::without_code(std::slice::from_ref(&file)).ok()?;
    let name = Some(plain_name(stem_and_extension(&path).0)).filter(|name| !name.is_empty())?;

    let mut draft = Draft { has_solution: true, ..Draft::titled(&name) };
    let (required, solved) = (Value::from(&*path), Value::from(format!("solution/{path}")));
    draft.config +=
        &format!("\n[problems.{name}]\nrequired = [{required}]\nreference = \"solution\"\n");
    draft.config += &format!("\n[[problems.{name}.groups]]\nname = \"doctests\"\n");
    draft.config += "visible = true    # whether students see each example and its failure\n";
    draft.config += &format!("suite = {{ framework = \"doctest\", files = [{solved}] }}\n");
    for folder in ["solution".to_owned(), format!("{SAMPLE_CLASS}/{SAMPLE_STUDENT}")] {
        draft.files.insert(format!("{folder}/{path}"), file.bytes.clone());
    }
    let tests = "its doctests, which students see".to_owned();
    let lines = vec![("Solution", own_name), ("Students hand in", path), ("Tests", tests)];
    draft.problems.push(Inferred { problem: name, lines });
    Some(draft)
}
