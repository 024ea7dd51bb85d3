//! Drafts an assignment from what an instructor already has. It reads, and writes nothing.

mod cases;
mod classroom;
mod cmake;
mod code;
mod doctests;
mod exercism;
mod flags;
mod foreign;
mod frame;
mod gradescope;
mod inline;
mod installs;
mod items;
mod java_builds;
mod layout;
mod makefile;
mod material;
mod nbgrader;
mod otter;
mod plan;
mod run_files;
mod script;
mod stated;
mod stubs;
mod submitty;
mod suites;
mod tooling;
mod unit_tests;
mod vocabulary;

use std::path::Path;

pub use frame::{Draft, SAMPLE_CLASS, SAMPLE_STUDENT, STARTER};

use crate::basics::Diagnostic;
use crate::settings::Languages;

/// `source` is a file, a folder or an archive. `target` is where the draft will be written.
pub fn from(source: &Path, target: &Path) -> Result<Draft, Diagnostic> {
    let languages = Languages::built_in();
    if let Some(draft) = classroom::draft(source, target, &languages)? {
        return Ok(draft);
    }
    if let Some(draft) = nbgrader::draft(source, target)? {
        return Ok(draft);
    }
    if let Some(draft) = otter::draft(source)?.or_else(|| doctests::draft(source)) {
        return Ok(draft);
    }
    let whole = material::read(source, target)?;
    if let Some(draft) = exercism::draft(source, &whole, &languages)? {
        return Ok(draft);
    }
    if let Some(draft) = gradescope::draft(source, target, &whole, &languages)? {
        return Ok(draft);
    }
    if let Some(draft) = submitty::draft(source, &whole)? {
        return Ok(draft);
    }
    let mut draft = Draft::titled(&whole.name);
    draft.unused.extend(whole.unreadable.iter().cloned());
    let (problems, loose) = whole.split(&languages);
    draft.unused.extend(loose);
    for material in &problems {
        let items = items::of(&material.files, &material.prefix, &languages)?;
        draft.add(&plan::infer(material, &items, &languages)?)?;
    }
    Ok(draft)
}
