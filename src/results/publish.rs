//! Writes every report from staged records, and puts them all in place together.

use std::path::Path;
use std::thread;

use super::scored_class::ScoredClass;
use super::similar::{self, Comparing};
use super::{earlier, marked_work};
use crate::basics::{Fault, contain};
use crate::files::file_stem;
use crate::model::{ClassRecord, HandedIn, ScoredStudent, Similarity};
use crate::report::changes::{self, Change};
use crate::report::{
    CLASS_FORMATS, ClassFormat, FEEDBACK_FORMATS, Overview, Returns, StudentResult, UPLOAD_FILES,
    similarity_csv,
};
use crate::sandbox;
use crate::store::{Edited, Out, Records, Stage, Staged};
use crate::syntax::notebook;

/// Students that one thread renders before they are written out and forgotten.
const STRETCH: usize = 16;
const MOST_THREADS: usize = 8;

pub struct Published {
    pub class: ClassRecord,
    pub overview: Overview,
    /// Where the old reports that a person had edited are kept.
    pub edited: Vec<Edited>,
}

impl Published {
    /// Whether there would be an upload, if the results were not out of date.
    pub fn withholds_upload(&self) -> bool {
        !self.class.outdated.is_empty() && !self.overview.upload.is_empty()
    }
}

/// Sets aside what `folder` has for an LMS, once that is out of date. Returns whether it had any.
pub fn withdraw_uploads(folder: &Path) -> Result<bool, Fault> {
    if !UPLOAD_FILES.iter().any(|name| folder.join(name).exists()) {
        return Ok(false);
    }
    // Whoever has the lock is about to replace them.
    Out::lock(folder, []).map_or(Ok(false), |out| out.withdraw(&UPLOAD_FILES))
}

/// The files that [`publish`] writes for these students.
pub fn planned_files<'a>(ids: impl Iterator<Item = &'a str>, for_lms: bool) -> Vec<String> {
    let mut files: Vec<String> =
        CLASS_FORMATS.iter().map(|format| format.file.to_owned()).collect();
    files.push(similarity_csv::FILE.to_owned());
    if for_lms {
        files.extend(UPLOAD_FILES.map(str::to_owned));
    }
    for id in ids {
        files.extend(FEEDBACK_FORMATS.iter().map(|format| feedback_file(id, format.extension)));
    }
    files
}

fn feedback_file(id: &str, extension: &str) -> String {
    format!("feedback/{}.{extension}", file_stem(id))
}

/// `stage` holds the record of each student that `class` lists. If `folder`, which it is going to
/// replace, holds results, the overview says how the scores have changed.
pub fn publish(
    class: ClassRecord,
    stage: Stage,
    comparing: Comparing,
    folder: &Path,
    jobs: usize,
) -> Result<Published, Fault> {
    let earlier = Records::open(folder).ok();
    let earlier_scores = earlier.as_ref().and_then(|earlier| ScoredClass::new(earlier).ok());
    let mut staged = stage.records(class);
    // A shard's marks have to be like those of the others.
    if staged.class.shard.is_none() && !staged.class.course.marks.is_empty() {
        let (course, now) = (&staged.class.course, ScoredClass::new(&staged)?);
        staged.class.course.marks = marked_work::remember(course, &now, earlier_scores.as_ref())?;
    }
    let records = stage.put_class(staged.class)?;
    let similarity = match comparing {
        Comparing::Never => None,
        Comparing::AsBefore(similarity) => Some(similarity),
        // Only the whole class shows what is rare, so a shard leaves it to the merge.
        Comparing::With { references, .. } if records.class.shard.is_some() => {
            stage.put_references(references)?;
            None
        }
        Comparing::With { references, languages } => {
            let before = earlier.as_ref().and_then(|earlier| earlier.similarity().ok()?);
            Some(similar::of_records(&records, references, languages, before, jobs)?)
        }
    };
    if let Some(similarity) = &similarity {
        stage.put_similarity(similarity)?;
        stage.write(similarity_csv::FILE, &similarity_csv::render(similarity))?;
    }
    let renderer =
        Renderer { now: ScoredClass::new(&records)?, earlier: earlier_scores, stage: &stage };
    let overview = renderer.write_reports(similarity, jobs)?;
    if sandbox::interrupted() {
        return Err(Fault::Interrupted);
    }
    let edited = stage.commit()?;
    Ok(Published { class: records.class, overview, edited })
}

struct Renderer<'r> {
    now: ScoredClass<'r>,
    earlier: Option<ScoredClass<'r>>,
    stage: &'r Stage<'r>,
}

struct ClassFile {
    format: &'static ClassFormat,
    staged: Staged,
}

struct Rendered<'r> {
    result: StudentResult<'r>,
    change: Option<Change>,
    slip_change: Option<String>,
    /// Their share of each of the [`CLASS_FORMATS`].
    pieces: Vec<String>,
}

impl<'r> Renderer<'r> {
    fn write_reports(
        &self,
        similarity: Option<Similarity>,
        jobs: usize,
    ) -> Result<Overview, Fault> {
        let class = &self.now.records.class;
        let mut files = Vec::new();
        for format in CLASS_FORMATS {
            let mut staged = self.stage.create(format.file)?;
            staged.append((format.start)(class))?;
            files.push(ClassFile { format, staged });
        }
        let mut overview = Overview::default();
        let mut returns = Returns::new(class, self.stage);
        let (mut changes, mut late_days) = (Vec::new(), Vec::new());
        let ids = self.now.scores.ids();
        for round in ids.chunks(STRETCH * jobs.min(MOST_THREADS)) {
            for Rendered { result, change, slip_change, pieces } in
                self.render_all(round, ids.len())?
            {
                for (file, piece) in files.iter_mut().zip(pieces) {
                    file.staged.append(if overview.rows.is_empty() {
                        ""
                    } else {
                        file.format.separator
                    })?;
                    file.staged.append(piece)?;
                }
                returns.add(&result)?;
                changes.extend(change);
                overview.slip_changes.extend(slip_change);
                late_days.extend(earlier::late_days(&class.course, &result.scored));
                overview.add(&result.scored, result.reason);
            }
        }
        if class.course.slip_rule().is_some() {
            self.stage.put_late_days(&late_days)?;
        }
        overview.similarity = similarity;
        let was_graded = |earlier: &ScoredClass| ids.iter().any(|id| earlier.scores.has(id));
        overview.changes = self.earlier.as_ref().is_some_and(was_graded).then_some(changes);
        overview.upload = returns.finish()?;
        for ClassFile { format, mut staged } in files {
            staged.append((format.end)(class, &overview))?;
            staged.close()?;
        }
        Ok(overview)
    }

    fn render_all(&self, ids: &[&str], class_size: usize) -> Result<Vec<Rendered<'r>>, Fault> {
        thread::scope(|scope| {
            let mut threads = Vec::new();
            for stretch in ids.chunks(STRETCH) {
                threads.push(scope.spawn(move || {
                    Vec::from_iter(stretch.iter().map(|id| self.render(id, class_size)))
                }));
            }
            threads
                .into_iter()
                .flat_map(|thread| thread.join().expect("a renderer panicked"))
                .collect()
        })
    }

    /// If a student's record breaks a report, they are reported as ungraded. The record is kept.
    fn render(&self, id: &str, class_size: usize) -> Result<Rendered<'r>, Fault> {
        contain(|| self.render_as(id, self.now.student(id)?, class_size))
            .unwrap_or_else(|bug| self.render_as(id, self.now.ungraded(id, &bug)?, class_size))
    }

    /// Also writes the student's own files.
    fn render_as(
        &self,
        id: &str,
        mut scored: ScoredStudent<'r>,
        class_size: usize,
    ) -> Result<Rendered<'r>, Fault> {
        let title = &self.now.records.class.rubric.title;
        let mut has_notebooks = false;
        for file in notebooks_of(&mut scored) {
            file.bytes = self.now.records.bytes_of(file);
            has_notebooks = true;
        }
        let mut result = StudentResult::new(title, scored, class_size);
        for format in FEEDBACK_FORMATS {
            let feedback = (format.render)(&result.view);
            self.stage.write(&feedback_file(id, format.extension), feedback.as_bytes())?;
        }
        let earlier = self.earlier.as_ref().filter(|earlier| earlier.scores.has(id));
        let before = earlier.and_then(|earlier| contain(|| earlier.student(id)).ok()?.ok());
        let slip_change =
            before.as_ref().and_then(|before| changes::in_slip_days(before, &result.scored));
        let change = before.and_then(|before| changes::between(&before, &result.scored));
        let pieces = CLASS_FORMATS.iter().map(|format| (format.student)(&result)).collect();
        if has_notebooks {
            // They may be large, and a whole round of students is held at once.
            notebooks_of(&mut result.scored).for_each(|file| file.bytes = None);
            result = StudentResult::new(title, result.scored, class_size);
        }
        Ok(Rendered { change, slip_change, pieces, result })
    }
}

/// The only files that were handed in and that the pages show.
fn notebooks_of<'s>(student: &'s mut ScoredStudent) -> impl Iterator<Item = &'s mut HandedIn> {
    let works = Vec::from_iter(student.problems.iter_mut().map(|problem| &mut problem.record));
    works.into_iter().flat_map(|work| &mut work.files).filter(|file| notebook::is_one(&file.path))
}
