//! Compares a class's works with each other, as a part of its results or by itself.

use std::path::{Path, PathBuf};

use super::works::{self, Works};
use crate::basics::{Diagnostic, Fault, JobPool, Trouble, fingerprint};
use crate::config::Assignment;
use crate::model::{References, Similarity};
use crate::report::{html, similarity_csv};
use crate::results::similarity::{Listing, compare};
use crate::settings::Languages;
use crate::store::{Out, Records};

/// Has to change with anything that changes what a comparison finds.
const METHOD: u32 = 1;

const PAGE: &str = "similarity.html";

/// What becomes of the comparison when a class's reports are written.
pub enum Comparing<'c> {
    /// The results are one student's own.
    Never,
    With {
        references: &'c References,
        languages: &'c Languages,
    },
    /// No work has changed since this was found.
    AsBefore(Similarity),
}

/// `earlier` is taken as it is, if it is of the same works.
pub fn of_records(
    records: &Records,
    references: &References,
    languages: &Languages,
    earlier: Option<Similarity>,
    jobs: usize,
) -> Result<Similarity, Fault> {
    let job_pool = JobPool::new(jobs);
    let works = works::of_records(records, &job_pool)?;
    let rules =
        Vec::from_iter(languages.iter().map(|language| (&language.extensions, language.rules)));
    let key = fingerprint(&(METHOD, &works, references, rules));
    if let Some(earlier) = earlier.filter(|earlier| earlier.key == key) {
        return Ok(earlier);
    }
    let problems = records.class.rubric.problem_names();
    Ok(Similarity {
        key,
        ..compare_all(&problems, &works, references, languages, Listing::Flagged, &job_pool)
    })
}

fn compare_all(
    problems: &[&str],
    works: &Works,
    references: &References,
    languages: &Languages,
    listing: Listing,
    job_pool: &JobPool,
) -> Similarity {
    let one = |problem: &&str| {
        Some(compare(problem, works.get(*problem)?, references, languages, listing, job_pool))
    };
    Similarity { key: String::new(), problems: problems.iter().filter_map(one).collect() }
}

/// What `judge similar` is asked to do.
pub struct SimilarRequest<'r> {
    pub submissions: &'r Path,
    pub past: &'r [PathBuf],
    pub listing: Listing,
    pub folder: &'r Path,
    pub jobs: usize,
}

/// Writes its two files, and leaves whatever results the folder holds as they are.
pub fn similar(
    assignment: &mut Assignment,
    request: &SimilarRequest,
) -> Result<Similarity, Trouble> {
    let references = works::references(assignment, request.past)?;
    let job_pool = JobPool::new(request.jobs);
    let works = works::of_submissions(request.submissions, assignment, &job_pool)?;
    if works.is_empty() {
        let error =
            format!("nothing in {} is work for these problems", request.submissions.display());
        let advice = if assignment.selected().any(|problem| problem.is_document) {
            "only plain text, Markdown and HTML are compared, and no PDF or Word document"
        } else {
            "check the path, and --problem"
        };
        return Err(Diagnostic::new(error).help(advice).into());
    }
    let out = Out::lock(request.folder, [similarity_csv::FILE, PAGE].map(str::to_owned))?;
    let problems = Vec::from_iter(assignment.selected().map(|problem| problem.name.as_str()));
    let (languages, listing) = (&assignment.languages, request.listing);
    let found = compare_all(&problems, &works, &references, languages, listing, &job_pool);
    if crate::sandbox::interrupted() {
        return Err(Fault::Interrupted.into());
    }
    let table = out.add(similarity_csv::FILE, &similarity_csv::render(&found))?;
    let page = out.add(PAGE, html::similarity_page(&assignment.title, &found).as_bytes())?;
    assignment.warnings.extend(table.iter().chain(&page).map(ToString::to_string));
    Ok(found)
}
