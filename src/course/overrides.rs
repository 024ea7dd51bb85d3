//! The overrides file: the instructor's decisions about single students.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::student_lookup::StudentLookup;
use crate::diagnostic::{Diagnostic, Document};
use crate::model::{Course, Override};
use crate::times::WrittenTime;
use crate::units::Points;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "override")]
    entries: Vec<WrittenOverride>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOverride {
    student: Spanned<toml::Value>,
    reason: Spanned<String>,
    due: Option<WrittenTime>,
    submitted: Option<WrittenTime>,
    #[serde(default)]
    excused: bool,
    adjust: Option<Points>,
    comment: Option<String>,
    file: Option<Spanned<String>>,
}

/// Enters the overrides in `course`. Returns, by student, what is to be graded instead.
pub fn read(
    path: &Path,
    course: &mut Course,
    students: &StudentLookup,
) -> Result<BTreeMap<String, PathBuf>, Diagnostic> {
    let document = Document::read(path)?;
    let mut corrected = BTreeMap::new();
    for entry in document.parse_toml::<File>()?.entries {
        let place = entry.student.span();
        let who = entry.student.get_ref().as_str().unwrap_or(&document.text[place.clone()]);
        let id = students.exactly(who).map_err(|error| error.at(&document, place.clone()))?;
        let decision = decision(&entry, &document, course)?;
        let earlier = course.overrides.entry(id.to_owned()).or_default();
        if earlier.iter().any(|other| clash(other, &decision)) {
            let error =
                format!("an earlier override already gives {id} a `due`, `submitted` or `file`");
            return Err(document.error(place, error));
        }
        earlier.push(decision);
        if let Some(file) = entry.file {
            let path = document.folder().join(file.get_ref().replace('\\', "/"));
            std::fs::metadata(&path)
                .map_err(|error| Diagnostic::io("read", &path, error).at(&document, file.span()))?;
            corrected.insert(id.to_owned(), path);
        }
    }
    Ok(corrected)
}

fn decision(
    entry: &WrittenOverride,
    document: &Document,
    course: &Course,
) -> Result<Override, Diagnostic> {
    if entry.reason.get_ref().trim().is_empty() {
        return Err(document.error(entry.reason.span(), "an override needs a reason"));
    }
    let time = |written: &WrittenTime| match &course.late {
        Some(rule) => written.resolve(document, Some(&rule.zone)),
        None => Err(document.error(written.span(), "a time needs a [late] table in the config")),
    };
    Ok(Override {
        reason: entry.reason.get_ref().clone(),
        due: entry.due.as_ref().map(time).transpose()?,
        submitted: entry.submitted.as_ref().map(time).transpose()?,
        excused: entry.excused,
        adjust: entry.adjust.clone(),
        comment: entry.comment.clone(),
        file: entry.file.as_ref().map(|file| file.get_ref().clone()),
        file_fingerprint: None,
    })
}

fn clash(a: &Override, b: &Override) -> bool {
    a.due.is_some() && b.due.is_some()
        || a.submitted.is_some() && b.submitted.is_some()
        || a.file.is_some() && b.file.is_some()
}
