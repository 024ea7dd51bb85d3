//! Gradescope's Export Submissions: a folder for each submission, and one file that says whose
//! they are. It has no gradebook that takes scores.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;

use super::export::{Export, Gradebook};
use super::system::{Content, Download, Entry, Label, Lms};
use crate::basics::Diagnostic;
use crate::files::Row;
use crate::model::{HandInTime, Identity, Origin};
use crate::settings::GradebookSettings;

const METADATA: &str = "submission_metadata.yml";

pub struct Gradescope;

/// The active submission of a student or a group. The export lacks the files of their others.
#[derive(Deserialize)]
struct Submission {
    #[serde(rename = ":submitters")]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at")]
    created_at: String,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    sid: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

impl Lms for Gradescope {
    fn name(&self) -> &'static str {
        "Gradescope"
    }

    fn recognises(&self, entries: &[Entry], _known_ids: &HashSet<String>) -> bool {
        entries.iter().any(is_metadata)
    }

    fn labels(&self, download: &Download) -> Result<Vec<(usize, Label)>, Diagnostic> {
        let metadata = download.entries.iter().position(is_metadata).expect("it was recognised");
        let places = download.entries.iter().enumerate();
        let places = BTreeMap::from_iter(places.map(|(at, entry)| (entry.name, at)));
        let mut origins = Vec::new();
        let mut uses: BTreeMap<String, usize> = BTreeMap::new();
        for (key, submission) in submissions(&(download.read)(metadata)?)? {
            let origin = submission.origin(&key)?;
            for submitter in &origin.submitters {
                *uses.entry(submitter.id().to_owned()).or_default() += 1;
            }
            origins.push((key, origin));
        }
        let mut labels = Vec::new();
        for (key, origin) in origins {
            // Students type their own SIS ids, so two may have the same.
            let id = match &origin.submitters[..] {
                [only] if !only.keys.is_empty() && uses[only.id()] == 1 => only.id().to_owned(),
                _ => key.clone(),
            };
            let (at, content) = match places.get(&*key) {
                Some(&at) if download.entries[at].is_file => (at, Content::File(key)),
                Some(&at) => (at, Content::Folder),
                None => (metadata, Content::Absent(key)),
            };
            labels.push((at, Label { id, origin, content }));
        }
        Ok(labels)
    }

    fn is_own_file(&self, name: &str) -> bool {
        name == METADATA
    }

    fn gradebook_description(&self) -> Option<&'static str> {
        None
    }

    fn is_heading(&self, row: &Row, _settings: &GradebookSettings) -> bool {
        ["SID", "Total Score", "Submission ID"].iter().all(|name| row.find(&[name]).is_some())
    }

    fn read_gradebook(&self, export: &Export) -> Result<Gradebook, Diagnostic> {
        let error = "this is from Gradescope, which cannot import scores";
        Err(export.table.error(&export.table.heading, error).help("give your LMS's gradebook"))
    }
}

fn is_metadata(entry: &Entry) -> bool {
    entry.is_file && entry.name == METADATA
}

/// By their folders' names. A `...` between two of them starts another YAML document.
fn submissions(text: &str) -> Result<Vec<(String, Submission)>, Diagnostic> {
    // The autograder's results for a large class outgrow the default budget.
    let options = serde_saphyr::options! { budget: None, with_snippet: false };
    let documents: Vec<BTreeMap<String, Submission>> =
        serde_saphyr::from_multiple_with_options(text, options)
            .map_err(|error| Diagnostic::io("read", METADATA.as_ref(), error))?;
    let submissions = Vec::from_iter(documents.into_iter().flatten());
    if submissions.is_empty() {
        return Err(Diagnostic::new(format!("{METADATA} lists no submissions")));
    }
    Ok(submissions)
}

impl Submission {
    fn origin(&self, key: &str) -> Result<Origin, Diagnostic> {
        let time = crate::basics::times::parse(&self.created_at, None)
            .map_err(|why| Diagnostic::io("read", METADATA.as_ref(), format!("in {key}, {why}")))?;
        let submitters = Vec::from_iter(self.submitters.iter().map(Submitter::identity));
        let names = crate::basics::text::list(submitters.iter().map(|submitter| &submitter.name));
        Ok(Origin {
            lms: Some(Gradescope.id()),
            name: Some(names).filter(|names| !names.is_empty()),
            submitters,
            submitted: Some(HandInTime::Exact(time)),
            ..Origin::default()
        })
    }
}

impl Submitter {
    fn identity(&self) -> Identity {
        let keys = [&self.sid, &self.email].into_iter().flatten().map(String::as_str);
        Identity::new(self.name.as_deref().unwrap_or_default(), keys)
    }
}
