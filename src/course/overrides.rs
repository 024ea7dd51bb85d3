//! The overrides file: the instructor's decisions about single students.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use super::student_lookup::StudentLookup;
use crate::basics::times::WrittenTime;
use crate::basics::{Diagnostic, Document, Points};
use crate::config::Assignment;
use crate::model::Override;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOverrides {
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
    #[serde(default)]
    choose: BTreeMap<String, Spanned<String>>,
    attempt: Option<NonZeroUsize>,
    accept: Option<Spanned<toml::Value>>,
    score: Option<Spanned<Points>>,
}

/// The usual file, beside the config.
pub fn usual_file(assignment: &Assignment) -> PathBuf {
    assignment.root.join("overrides.toml")
}

/// One `[[override]]` table.
pub struct Entry {
    pub student: String,
    pub decision: Override,
    pub corrected: Option<CorrectedFile>,
}

/// What is to be graded instead of a student's upload.
pub struct CorrectedFile {
    pub path: PathBuf,
    /// The error to give, if it is needed and cannot be read.
    pub absence: Option<Diagnostic>,
}

/// In the order of the file.
pub fn parse(
    document: &Document,
    assignment: &Assignment,
    students: &StudentLookup,
) -> Result<Vec<Entry>, Diagnostic> {
    let mut entries: Vec<Entry> = Vec::new();
    for written in document.parse_toml::<WrittenOverrides>()?.entries {
        let place = written.student.span();
        let who = written.student.get_ref().as_str().unwrap_or(&document.text[place.clone()]);
        let id = students.exactly(who).map_err(|error| error.at(document, place.clone()))?;
        let decision = decision(&written, document, assignment)?;
        if entries.iter().any(|other| other.student == id && clash(&other.decision, &decision)) {
            let error = format!(
                "an earlier override already gives {id} a `due`, `submitted`, `attempt`, `file`, `choose` or `accept`"
            );
            return Err(document.error(place, error));
        }
        let corrected = written.file.map(|file| {
            let path = document.folder().join(file.get_ref().replace('\\', "/"));
            let absent = |error| Diagnostic::io("read", &path, error).at(document, file.span());
            CorrectedFile { absence: std::fs::metadata(&path).err().map(absent), path }
        });
        entries.push(Entry { student: id.to_owned(), decision, corrected });
    }
    Ok(entries)
}

fn decision(
    entry: &WrittenOverride,
    document: &Document,
    assignment: &Assignment,
) -> Result<Override, Diagnostic> {
    if entry.reason.get_ref().trim().is_empty() {
        return Err(document.error(entry.reason.span(), "an override needs a reason"));
    }
    let time = |written: &WrittenTime| match &assignment.late {
        Some(rule) => written.resolve(document, Some(&rule.zone)),
        None => Err(document.error(written.span(), "a time needs a [late] table in the config")),
    };
    let problems = || assignment.problems.iter().map(|problem| problem.name.as_str());
    let mut choose = BTreeMap::new();
    for (problem, file) in &entry.choose {
        if !problems().any(|name| name == problem) {
            let error = document.error(file.span(), format!("there is no problem `{problem}`"));
            return Err(error.suggest(problem, problems()));
        }
        choose.insert(problem.clone(), file.get_ref().clone());
    }
    Ok(Override {
        choose,
        accept: accepted_code(entry, document)?,
        score: entry.score.as_ref().map(|score| score.get_ref().clone()),
        attempt: entry.attempt.map(usize::from),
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

/// The code under `accept`, which `score` cannot do without.
fn accepted_code(
    entry: &WrittenOverride,
    document: &Document,
) -> Result<Option<String>, Diagnostic> {
    let advice =
        "each held score has its line, such as accept = \"3fa9c1\", under Needs your attention";
    if let Some(score) = &entry.score {
        if entry.accept.is_none() {
            let error =
                "`score` changes a held score, so it needs `accept`; for any other, use `adjust`";
            return Err(document.error(score.span(), error).help(advice));
        }
        if score.get_ref().is_negative() {
            return Err(document.error(score.span(), "a score cannot be below zero"));
        }
    }
    let Some(written) = &entry.accept else { return Ok(None) };
    match written.get_ref().as_str() {
        Some(code) => Ok(Some(code.trim().to_lowercase())),
        None => {
            let error = "`accept` takes the code of a held score, in quotes";
            Err(document.error(written.span(), error).help(advice))
        }
    }
}

fn clash(a: &Override, b: &Override) -> bool {
    a.due.is_some() && b.due.is_some()
        || a.submitted.is_some() && b.submitted.is_some()
        || a.attempt.is_some() && b.attempt.is_some()
        || a.file.is_some() && b.file.is_some()
        || a.accept.is_some() && a.accept == b.accept
        || a.choose.keys().any(|problem| b.choose.contains_key(problem))
}
