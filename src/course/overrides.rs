//! The overrides file: the instructor's decisions about single students.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::who::Names;
use crate::config::times::Written;
use crate::diagnostic::{Diagnostic, Document};
use crate::model::{Course, Override};
use crate::units::Points;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "override")]
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    student: Spanned<toml::Value>,
    reason: Spanned<String>,
    due: Option<Written>,
    submitted: Option<Written>,
    #[serde(default)]
    excused: bool,
    adjust: Option<Points>,
    comment: Option<String>,
    file: Option<Spanned<String>>,
}

pub fn read(
    path: &Path,
    course: &mut Course,
    names: &Names,
) -> Result<BTreeMap<String, PathBuf>, Diagnostic> {
    let document = Document::read(path)?;
    let mut corrected = BTreeMap::new();
    for entry in document.parse_toml::<File>()?.entries {
        let place = entry.student.span();
        let who = entry.student.get_ref().as_str().unwrap_or(&document.text[place.clone()]);
        let id = names.exactly(who).map_err(|error| error.at(&document, place.clone()))?;
        if entry.reason.get_ref().trim().is_empty() {
            return Err(document.error(entry.reason.span(), "an override needs a reason"));
        }
        let time = |written: &Written| match &course.late {
            Some(rule) => written.resolve(&document, Some(&rule.zone)),
            None => {
                Err(document.error(written.span(), "a time needs a [late] table in the config"))
            }
        };
        let decision = Override {
            due: entry.due.as_ref().map(time).transpose()?,
            submitted: entry.submitted.as_ref().map(time).transpose()?,
            file: entry.file.as_ref().map(|file| file.get_ref().clone()),
            reason: entry.reason.into_inner(),
            excused: entry.excused,
            adjust: entry.adjust,
            comment: entry.comment,
        };
        let earlier = course.overrides.entry(id.to_owned()).or_default();
        let sets =
            |one: &Override| [one.due.is_some(), one.submitted.is_some(), one.file.is_some()];
        if earlier
            .iter()
            .any(|other| sets(other).into_iter().zip(sets(&decision)).any(|(a, b)| a && b))
        {
            return Err(document.error(
                place,
                format!("an earlier override already gives {id} a `due`, `submitted` or `file`"),
            ));
        }
        if let Some(file) = entry.file {
            let path = document.folder().join(file.get_ref().replace('\\', "/"));
            std::fs::metadata(&path)
                .map_err(|error| Diagnostic::io("read", &path, error).at(&document, file.span()))?;
            corrected.insert(id.to_owned(), path);
        }
        earlier.push(decision);
    }
    Ok(corrected)
}
