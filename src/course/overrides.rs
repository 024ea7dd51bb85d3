//! Overrides: the instructor's decisions about single students.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use walkdir::WalkDir;

use super::student_lookup::StudentLookup;
use crate::basics::times::WrittenTime;
use crate::basics::{Diagnostic, Document, Points};
use crate::config::{Assignment, MARKS_FOLDER};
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

/// Where `judge review` saves overrides. Each has a file of its own, so that git merges them.
pub fn saved_folder(assignment: &Assignment) -> PathBuf {
    assignment.root.join(MARKS_FOLDER).join("overrides.d")
}

/// Sorted.
pub fn saved_files(assignment: &Assignment) -> Result<Vec<PathBuf>, Diagnostic> {
    let folder = saved_folder(assignment);
    let mut paths = Vec::new();
    if !folder.is_dir() {
        return Ok(paths);
    }
    for entry in WalkDir::new(&folder).min_depth(1).max_depth(1).sort_by_file_name() {
        let entry = entry.map_err(|error| Diagnostic::io("read", &folder, error))?;
        let name = entry.file_name().to_string_lossy();
        if name.ends_with(".toml") && !name.starts_with('.') {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

/// Those of the overrides file, and then those that `judge review` saved. Like marks, a saved one
/// may be for a student of another section, and is then only warned of.
pub fn read_all(
    file: Option<&Path>,
    assignment: &mut Assignment,
    students: &StudentLookup,
) -> Result<Vec<Entry>, Diagnostic> {
    let mut entries = Vec::new();
    if let Some(file) = file {
        entries = parse(&Document::read(file)?, assignment, students)?;
    }
    for path in saved_files(assignment)? {
        let document = Document::read(&path)?;
        match stranger_in(&document, students)? {
            Some(who) => assignment
                .warnings
                .push(format!("{} is not used: `{who}` is not in this class", path.display())),
            None => entries.extend(parse(&document, assignment, students)?),
        }
    }
    Ok(entries)
}

/// A student whom a file names, and who is not in the class.
pub fn stranger_in(
    document: &Document,
    students: &StudentLookup,
) -> Result<Option<String>, Diagnostic> {
    let entries = document.parse_toml::<WrittenOverrides>()?.entries;
    let mut named = entries.iter().map(|written| written.who(document));
    Ok(named.find(|who| students.exactly(who).is_err()).map(str::to_owned))
}

impl WrittenOverride {
    /// An id that is a number may have been written without quotes.
    fn who<'w>(&'w self, document: &'w Document) -> &'w str {
        self.student.get_ref().as_str().unwrap_or(&document.text[self.student.span()])
    }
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
        let id = students
            .exactly(written.who(document))
            .map_err(|error| error.at(document, place.clone()))?;
        let decision = decision(&written, document, assignment)?;
        let mut earlier = entries.iter().filter(|other| other.student == id);
        if let Some(key) = earlier.find_map(|other| other.decision.shared_key(&decision)) {
            let error = format!("an earlier override already gives {id} `{key}`");
            return Err(document.error(place, error).help("keep one of the two"));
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
