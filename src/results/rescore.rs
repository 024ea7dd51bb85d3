//! Scores stored records again, by today's config, marks and overrides. Nothing is run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::class_files::{ClassFiles, path_to_store};
use super::publish::{Published, planned_files, publish};
use super::scored_class::{ScoredClass, Uploads};
use super::similar::Comparing;
use super::{config_path, earlier, marked_work, outdated, weights, works};
use crate::basics::{Diagnostic, Fault, Trouble};
use crate::config::{self, Assignment, MARKS_FOLDER, fixtures};
use crate::course::{StudentLookup, markings, marks, overrides, pulled};
use crate::intake::Submission;
use crate::model::{ClassRecord, Course, References};
use crate::report::UPLOAD_FILES;
use crate::settings::Languages;
use crate::store::{Out, Records, Stage};

/// A results folder's records, and who is in them.
pub struct StoredClass {
    pub records: Records,
    pub uploads: Uploads,
    pub students: StudentLookup,
}

impl StoredClass {
    pub fn open(folder: &Path) -> Result<StoredClass, Trouble> {
        let records = Records::open(folder)?;
        if let Some(shard) = records.class.shard {
            let error = format!("{} holds only shard {shard} of a class", folder.display());
            return Err(Diagnostic::new(error).help("join the shards with `judge merge`").into());
        }
        Ok(StoredClass::of(records)?)
    }

    fn of(records: Records) -> Result<StoredClass, Fault> {
        let uploads = Uploads::read(&records)?;
        let students = StudentLookup::new(uploads.origins(), &records.class.course);
        Ok(StoredClass { records, uploads, students })
    }

    /// The overrides file that was `named`, or else the one that the class was graded with.
    pub fn overrides_file(&self, assignment: &Assignment, named: Option<&Path>) -> Option<PathBuf> {
        let inputs = self.records.class.inputs.as_ref();
        let as_graded = || ClassFiles::from_stored(inputs?, assignment).overrides;
        named.map(Path::to_owned).or_else(as_graded)
    }

    /// The class as it is stored, with all that can change without a run as it is today. This
    /// selects the class's problems in the assignment, and reads their cases.
    pub fn as_of_today(
        &self,
        assignment: &mut Assignment,
        named_overrides: Option<&Path>,
    ) -> Result<ClassRecord, Diagnostic> {
        let stored = &self.records.class;
        select_problems(stored, assignment)?;
        fixtures::load(assignment)?;
        let files = stored.inputs.as_ref().map(|it| ClassFiles::from_stored(it, assignment));
        assignment.private.extend(files.into_iter().flat_map(ClassFiles::paths));
        assignment.private.push(assignment.root.join(MARKS_FOLDER));
        assignment.private.push(overrides::usual_file(assignment));
        let mut class = stored.clone();
        class.outdated = outdated::changes(stored, assignment);
        weights::adopt(&mut class, assignment)?;
        outdated::read_gradebook_again(&mut class, assignment);
        class.course = Course {
            late: pulled::late_rule(assignment, stored.course.pull())?,
            marks: marks::read_all(assignment, &self.students)?,
            roster: class.course.roster,
            owners: class.course.owners,
            unclaimed_teams: class.course.unclaimed_teams,
            upload: class.course.upload,
            ..Course::default()
        };
        earlier::enter(&mut class.course, self.uploads.origins(), assignment)?
            .refuse(self.records.folder())?;
        markings::enter_all(assignment, &self.students, &mut class.course)?;
        let usual = Some(overrides::usual_file(assignment)).filter(|path| path.exists());
        let file = self.overrides_file(assignment, named_overrides).or(usual);
        if file.is_none() && stored.inputs.is_none() && !stored.course.overrides.is_empty() {
            let error = "these results were made with overrides, and there is no overrides.toml";
            return Err(Diagnostic::new(error).help("name the file with --overrides"));
        }
        self.enter_overrides(file.as_deref(), assignment, &mut class.course)?;
        if let Some((inputs, named)) = class.inputs.as_mut().zip(named_overrides) {
            inputs.overrides = Some(path_to_store(named, assignment));
        }
        find_who_to_regrade(&stored.course, &mut class.course);
        Ok(class)
    }

    /// Gives the marks of `class`, which is this one as of today, the work that they were for.
    pub fn remember_marked_work(&self, class: &mut ClassRecord) -> Result<(), Fault> {
        let stored = ScoredClass::by(&self.records.class, &self.records, &self.uploads);
        let today = ScoredClass::by(class, &self.records, &self.uploads);
        class.course.marks = marked_work::remember(&class.course, &today, Some(&stored))?;
        Ok(())
    }

    fn enter_overrides(
        &self,
        file: Option<&Path>,
        assignment: &mut Assignment,
        course: &mut Course,
    ) -> Result<(), Diagnostic> {
        for entry in overrides::read_all(file, assignment, &self.students)? {
            let overrides::Entry { student, mut decision, corrected } = entry;
            if let Some(file) = corrected {
                // It may have gone with the submissions, which are not needed.
                let as_graded = self.records.class.course.graded_choice(&student).file_fingerprint;
                let as_it_is = || Some(Submission::read(&file.path, &[]).fingerprint());
                decision.file_fingerprint =
                    if file.absence.is_some() { as_graded } else { as_it_is() };
            }
            course.overrides.entry(student).or_default().push(decision);
        }
        Ok(())
    }

    /// Takes the folder that the records are in, to write its reports again.
    fn lock(&self, folder: &Path) -> Result<Out, Diagnostic> {
        let for_lms = self.records.class.course.upload.is_some()
            || self.uploads.origins().any(|(_, origin)| origin.lms.is_some());
        Out::lock(folder, planned_files(self.students.ids(), for_lms))
    }
}

/// Selects the class's problems, which the assignment has to have.
pub fn select_problems(class: &ClassRecord, assignment: &mut Assignment) -> Result<(), Diagnostic> {
    let problems = Vec::from_iter(class.rubric.problem_names().into_iter().map(str::to_owned));
    assignment.select(&problems).map_err(|error| {
        error.help("the results have it; name the config that they were graded by with --config")
    })
}

/// A whole class whose runs are staged for `folder`, by the files as they are now: people go on
/// marking and editing while it is graded. If those cannot be read, the runs are kept and it is outdated.
pub(super) fn after_runs(
    class: ClassRecord,
    stage: &Stage,
    folder: &Path,
    config: &Path,
    private: &[PathBuf],
) -> Result<ClassRecord, Fault> {
    let stored = StoredClass::of(stage.records(class))?;
    let today = config::load(config).and_then(|mut assignment| {
        assignment.private.extend_from_slice(private);
        stored.as_of_today(&mut assignment, None)
    });
    let mut class = today.unwrap_or_else(|mistake| {
        let change = format!("a file has changed since grading began: {}", mistake.in_one_line());
        ClassRecord { outdated: vec![change], ..stored.records.class }
    });
    config_path::store(&mut class, folder, config);
    Ok(class)
}

fn find_who_to_regrade(stored: &Course, today: &mut Course) {
    let decided =
        stored.overrides.keys().chain(stored.to_regrade.keys()).chain(today.overrides.keys());
    for student in BTreeSet::from_iter(decided.cloned()) {
        let graded = stored.graded_choice(&student);
        if !graded.is_like(&today.file_choice(&student)) {
            today.to_regrade.insert(student, graded);
        }
    }
}

/// Writes the reports in `folder` again. With no assignment, all stays as it is stored.
pub fn rescore(
    folder: &Path,
    assignment: Option<&mut Assignment>,
    overrides: Option<&Path>,
    jobs: usize,
) -> Result<Published, Trouble> {
    let stored = StoredClass::open(folder)?;
    let out = stored.lock(folder)?;
    if stored.records.is_replaced() {
        let error = format!("another judge has just written to {}", folder.display());
        return Err(Diagnostic::new(error).help("try again").into());
    }
    let (class, references) = match assignment {
        Some(assignment) => {
            select_problems(&stored.records.class, assignment)?;
            let today = stored.as_of_today(assignment, overrides);
            if today.is_err() {
                out.withdraw(&UPLOAD_FILES)?;
            }
            (today?, works::references(assignment, &[])?)
        }
        None => (stored.records.class.clone(), References::default()),
    };
    // Results from an earlier version have no comparison yet.
    let afresh = Comparing::With { references: &references, languages: &Languages::built_in() };
    let comparing = stored.records.similarity()?.map_or(afresh, Comparing::AsBefore);
    let stage = out.stage()?;
    for id in &class.recorded {
        stage.carry_over(&stored.records.student(id)?, &stored.records)?;
    }
    Ok(publish(class, stage, comparing, folder, jobs)?)
}
