//! What the page is sent: the report's own data, and with it what marking needs.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::decisions;
use super::desk::Desk;
use crate::basics::Trouble;
use crate::model::{Directory, Hold, Origin, ScoredProblem, ScoredStudent};
use crate::report::{self, Overview, Row, html};
use crate::score;

/// Those whose overrides bear on a student: they themselves, and whoever handed their work in.
fn deciders<'s>(student: &'s ScoredStudent) -> BTreeSet<&'s str> {
    student.problems.iter().map(|problem| &*problem.uploader).chain([&*student.id]).collect()
}

fn hold_view(hold: &Hold) -> Value {
    json!({ "code": hold.code, "score": hold.score.rounded(), "max": hold.score.max.round() })
}

fn row_view(student: &ScoredStudent) -> Value {
    html::row_data(&Row::new(student, String::new()))
}

impl Desk {
    pub(super) fn class_view(&self) -> Result<Value, Trouble> {
        let class = self.scored();
        let mut overview = Overview::default();
        for id in class.scores.ids() {
            let student = class.student(id)?;
            overview.add(&student, report::main_reason(&student));
        }
        overview.upload.clone_from(&self.upload_advice);
        overview.similarity = self.stored.records.similarity()?;
        let mut view = html::class_data(&self.today.class, &overview);
        view["revision"] = self.news.revision.into();
        view["isAheadOfReports"] = self.is_ahead_of_reports().into();
        view["late"] =
            json!(self.today.class.course.late.as_ref().map(|rule| json!({ "zone": rule.zone })));
        Ok(view)
    }

    /// The rows that have changed since a revision. They are `null` if anything may have.
    pub(super) fn news_view(&self, since: Option<u64>) -> Result<Value, Trouble> {
        let marked = since.and_then(|revision| self.news.since(revision));
        let rows = marked.map(|marked| self.rows_around(&marked)).transpose()?;
        let (revision, is_ahead) = (self.news.revision, self.is_ahead_of_reports());
        Ok(json!({ "revision": revision, "isAheadOfReports": is_ahead, "rows": rows }))
    }

    /// Those of some students or teams, and of all who share work with them.
    fn rows_around(&self, marked: &[&str]) -> Result<Vec<Value>, Trouble> {
        if marked.is_empty() {
            return Ok(Vec::new());
        }
        let class = self.scored();
        let mut uploads = BTreeSet::from_iter(marked.iter().copied());
        for id in marked.iter().filter(|id| class.scores.has(id)) {
            uploads.extend(class.scores.uploads_for(id));
        }
        let mut rows = Vec::new();
        for id in class.scores.ids() {
            if uploads.contains(id)
                || class.scores.uploads_for(id).iter().any(|it| uploads.contains(it))
            {
                rows.push(row_view(&class.student(id)?));
            }
        }
        Ok(rows)
    }

    /// A `Detail` of `types.js`.
    pub(super) fn student_view(&self, id: &str, with_sources: bool) -> Result<Value, Trouble> {
        let student = self.student(id)?;
        let course = &self.today.class.course;
        let mut view = html::student_data(&student);
        view["row"] = row_view(&student);
        view["names"] = json!(self.names_around(&student));
        let mut overrides = Vec::new();
        for owner in deciders(&student) {
            for decision in course.overrides.get(owner).into_iter().flatten() {
                let words = score::override_in_words(course, decision);
                overrides.push(
                    json!({ "owner": owner, "id": decisions::id_of(decision), "words": words }),
                );
            }
        }
        view["overrides"] = overrides.into();
        for (at, problem) in student.problems.iter().enumerate() {
            let shown = &mut view["problems"][at];
            let sources = problem.record.sources.iter().filter(|_| with_sources);
            let views = sources.map(|source| self.file_view(problem, &source.path));
            shown["views"] = views.collect::<Result<_, _>>()?;
            shown["files"] = self.files_with_fingerprints(problem);
            shown["uploader"] = problem.uploader.clone().into();
            shown["hold"] = json!(problem.hold.as_ref().map(hold_view));
            shown["sheet"] = self.sheet(id, problem);
        }
        Ok(view)
    }

    fn files_with_fingerprints(&self, problem: &ScoredProblem) -> Value {
        let mut files = self.file_list(problem);
        for file in files.as_array_mut().into_iter().flatten() {
            let path = file["path"].as_str().unwrap_or_default();
            file["fingerprint"] = problem.record.fingerprint_of_file(path).into();
        }
        files
    }

    /// All that could tell whose work it is, for a marker who wants it hidden.
    fn names_around(&self, student: &ScoredStudent) -> BTreeSet<String> {
        let roster = Directory::new(&self.today.class.course);
        let mut ids = BTreeSet::from([student.id.as_str()]);
        for problem in &student.problems {
            ids.extend(
                problem.record.authors.iter().chain([&problem.uploader]).map(String::as_str),
            );
        }
        let people = ids.iter().filter_map(|id| roster.of_submission(id, &Origin::default()));
        let names = people.flat_map(|person| person.names()).chain(student.name.as_deref());
        names.chain(ids.iter().copied()).map(str::to_owned).collect()
    }
}
