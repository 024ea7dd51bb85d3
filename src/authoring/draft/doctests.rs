//! Drafts an assignment from one solved Python module that has doctests.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::regex;
use toml::Value;

use super::frame::{Draft, Inferred, SAMPLE_CLASS, SAMPLE_STUDENT};
use super::vocabulary::{self as words, plain_name};
use crate::basics::folder_around;
use crate::files::{File, base_name, file_name, read_file, stem_and_extension};
use crate::suites;

/// The one module that the `.ok` file in a folder has OK test.
fn named_by_ok(folder: &Path) -> Option<PathBuf> {
    let mut paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    let config = paths.find(|path| path.extension().is_some_and(|it| it == "ok"))?;
    let config: serde_json::Value = serde_json::from_slice(&read_file(&config).ok()?).ok()?;
    let [only] = &config["src"].as_array()?[..] else { return None };
    let mut others = fs::read_dir(folder.join("tests")).into_iter().flatten().flatten();
    let has_others = others.any(|entry| !file_name(&entry.path()).starts_with("__"));
    Some(folder.join(base_name(only.as_str()?))).filter(|_| !has_others)
}

/// The modules beside it that it or its examples import.
fn imported_by(file: &File, folder: &Path) -> Vec<File> {
    let text = file.text();
    let imports = regex!(r"(?m)^[ \t>.]*(?:from|import) (\w+)").captures_iter(&text);
    let names: BTreeSet<String> = imports.map(|found| format!("{}.py", &found[1])).collect();
    let others = names.into_iter().filter(|name| *name != file.path);
    others
        .filter_map(|name| Some(File::new(&*name, read_file(&folder.join(&name)).ok()?)))
        .collect()
}

/// None if `source` is no such module, nor a folder for OK with one.
pub fn draft(source: &Path) -> Option<Draft> {
    let source = &named_by_ok(source).unwrap_or(source.to_owned());
    let own_name = Some(file_name(source)).filter(|name| name.ends_with(".py"))?;
    let path = words::without_affix(&own_name, words::SOLUTION).unwrap_or(own_name.clone());
    let file = File::new(&path, read_file(source).ok()?);
    suites::without_code(std::slice::from_ref(&file)).ok()?;
    let name = Some(plain_name(stem_and_extension(&path).0)).filter(|name| !name.is_empty())?;

    let mut draft = Draft { has_solution: true, ..Draft::titled(&name) };
    let (required, solved) = (Value::from(&*path), Value::from(format!("solution/{path}")));
    draft.config +=
        &format!("\n[problems.{name}]\nrequired = [{required}]\nreference = \"solution\"\n");
    let provided = imported_by(&file, folder_around(source));
    if !provided.is_empty() {
        draft.put_all("staff/", &provided).ok()?;
        draft.set("provided", "staff", "the modules that it imports");
    }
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
