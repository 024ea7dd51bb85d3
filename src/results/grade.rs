//! Grades a class, or some of it, into a results folder.

use std::path::Path;

use super::attempts::Grading;
use super::cohort::Cohort;
use super::publish::{Published, publish};
use super::similar::Comparing;
use super::{config_path, regrade, rescore};
use crate::basics::{Diagnostic, Trouble};
use crate::intake::Student;
use crate::model::{ClassRecord, Directory, FORMAT, Inputs, Shard};
use crate::pipeline::{Grader, controls};

/// Who is graded.
pub struct Selection<'c> {
    pub students: Vec<&'c Student>,
    shard: Option<Shard>,
    /// The others keep the results that they have.
    keeps_others: bool,
    /// Even if points or hints have changed since, which then hold for them too.
    pub allows_other_weights: bool,
}

impl<'c> Selection<'c> {
    /// Those whom `names` mean, or with no names everyone, as far as they are in the `shard`.
    pub fn new(
        cohort: &'c Cohort,
        names: &[String],
        shard: Option<Shard>,
    ) -> Result<Selection<'c>, Diagnostic> {
        let wanted: Vec<&str> =
            names.iter().map(|who| cohort.students.loosely(who)).collect::<Result<_, _>>()?;
        let all = &cohort.class.students;
        let mut students = Vec::new();
        for (at, student) in all.iter().enumerate() {
            let team = cohort.course.owners.get(&student.id).filter(|owners| owners.len() > 1);
            let mut ids = team.into_iter().flatten().map(|owner| &owner.id).chain([&student.id]);
            let is_wanted = wanted.is_empty() || ids.any(|id| wanted.contains(&&**id));
            if is_wanted && shard.is_none_or(|shard| shard.holds(at, all.len())) {
                students.push(student);
            }
        }
        Ok(Selection {
            students,
            shard,
            keeps_others: !names.is_empty(),
            allows_other_weights: false,
        })
    }
}

/// `config` is where the grader's assignment was read from. `on_graded` is called after each student.
pub fn grade(
    grader: &Grader,
    config: &Path,
    cohort: &Cohort,
    selection: &Selection,
    folder: &Path,
    on_graded: impl Fn() + Sync,
) -> Result<Published, Trouble> {
    let (rubric, runs) = grader.rubric_to_store();
    let mut class = ClassRecord {
        format: FORMAT,
        isolation: grader.services.toolchains.sandbox.level().to_string(),
        rubric,
        course: cohort.course.clone(),
        students: cohort.class.students.iter().map(|student| student.id.clone()).collect(),
        recorded: selection.students.iter().map(|student| student.id.clone()).collect(),
        unused: cohort.class.unused.clone(),
        shard: selection.shard,
        inputs: Some(Inputs { runs, ..cohort.inputs.clone() }),
        ..ClassRecord::default()
    };
    let out = cohort.lock(folder)?;
    let earlier = if selection.keeps_others {
        regrade::earlier_results(&out, folder, &class, selection.allows_other_weights)?
    } else {
        None
    };
    class.controls = controls::run(grader)?;
    let stage = out.stage()?;
    let job_pool = &grader.services.job_pool;
    let directory = Directory::new(&cohort.course);
    let grading = Grading { grader, cohort, rubric: &class.rubric, directory };
    job_pool.each(&selection.students, |student| {
        let record = grading.record(student)?;
        on_graded();
        stage.put_student(&record)
    })?;
    if let Some(earlier) = earlier {
        regrade::keep_others(&earlier, &mut class, &stage)?;
    }
    if class.shard.is_none() {
        class = rescore::after_runs(class, &stage, folder, config, &grader.assignment.private)?;
    } else {
        config_path::store(&mut class, folder, config);
    }
    let languages = &grader.assignment.languages;
    let comparing = Comparing::With { references: &cohort.references, languages };
    Ok(publish(class, stage, comparing, folder, job_pool.jobs())?)
}
