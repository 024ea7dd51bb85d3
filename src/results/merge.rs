//! Joins the shards of one class.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::publish::{Published, planned_files, publish};
use super::rescore;
use super::similar::Comparing;
use crate::basics::{Diagnostic, Fault, Trouble, fingerprint, text};
use crate::model::{ClassRecord, Shard};
use crate::settings::Languages;
use crate::store::{Out, Records};

/// Every shard of one run, each once.
pub struct Shards(Vec<Records>);

impl Shards {
    pub fn open(folders: &[PathBuf]) -> Result<Shards, Diagnostic> {
        let shards =
            Shards(folders.iter().map(|folder| Records::open(folder)).collect::<Result<_, _>>()?);
        let mut holders = BTreeMap::new();
        for (folder, records) in folders.iter().zip(&shards.0) {
            let folder = folder.display();
            let Some(shard) = records.class.shard else {
                return Err(Diagnostic::new(format!("{folder} was not graded with --shard")));
            };
            if let Some(what) = difference(shards.class(), &records.class) {
                let error = format!("{folder} and {} differ in their {what}", folders[0].display());
                return Err(Diagnostic::new(error)
                    .help("grade every shard with the same files and options"));
            }
            if let Some(other) = holders.insert(shard.part, folder.to_string()) {
                return Err(Diagnostic::new(format!(
                    "{other} and {folder} are both shard {shard}"
                )));
            }
        }
        shards.check_whole(|part| holders.contains_key(&part))?;
        Ok(shards)
    }

    /// What the shards have in common.
    pub fn class(&self) -> &ClassRecord {
        &self.0[0].class
    }

    fn check_whole(&self, has_part: impl Fn(usize) -> bool) -> Result<(), Diagnostic> {
        let of = self.class().shard.map_or(0, |shard| shard.of);
        let missing = (1..=of).filter(|&part| !has_part(part));
        let missing = text::list(missing.map(|part| Shard { part, of }.to_string()));
        if !missing.is_empty() {
            return Err(Diagnostic::new(format!("missing: shard {missing}")));
        }
        let mut recorded: Vec<&String> =
            self.0.iter().flat_map(|shard| &shard.class.recorded).collect();
        recorded.sort();
        if !recorded.into_iter().eq(&self.class().students) {
            let error = Diagnostic::new("the shards do not hold each student once");
            return Err(error.help("grade every shard with the same version of judge"));
        }
        Ok(())
    }

    /// Takes the folder for the joined results.
    pub fn lock(&self, folder: &Path) -> Result<Out, Trouble> {
        let class = self.class();
        let mut for_lms = class.course.upload.is_some();
        for shard in &self.0 {
            if let Some(id) = shard.class.recorded.first() {
                for_lms |= shard.student(id)?.origin.lms.is_some();
            }
        }
        let ids = class.students.iter().chain(class.course.roster.iter().map(|person| &person.id));
        Ok(Out::lock(folder, planned_files(ids.map(String::as_str), for_lms))?)
    }

    /// `out` is the lock on `folder`. With no `config`, all stays as it is stored.
    pub fn join(
        &self,
        out: &Out,
        folder: &Path,
        config: Option<&Path>,
        jobs: usize,
    ) -> Result<Published, Fault> {
        let stage = out.stage()?;
        for shard in &self.0 {
            for id in &shard.class.recorded {
                stage.carry_over(&shard.student(id)?, shard)?;
            }
        }
        let class = self.class().clone();
        let (references, languages) = (&self.0[0].references()?, &Languages::built_in());
        let mut class = ClassRecord { shard: None, recorded: class.students.clone(), ..class };
        if let Some(config) = config {
            class = rescore::after_runs(class, &stage, folder, config, &[folder.to_owned()])?;
        }
        publish(class, stage, Comparing::With { references, languages }, folder, jobs)
    }
}

fn difference(a: &ClassRecord, b: &ClassRecord) -> Option<&'static str> {
    if a.shard.map(|shard| shard.of) != b.shard.map(|shard| shard.of) {
        Some("number of shards")
    } else if a.format != b.format {
        Some("version of judge")
    } else if a.students != b.students {
        Some("class")
    } else if a.rubric.title != b.rubric.title
        || a.rubric.problem_names() != b.rubric.problem_names()
        || !a.has_runs_of(b)
        || !a.is_scored_like(b)
    {
        Some("problems, cases, limits or rubric")
    } else if fingerprint(&a.course) != fingerprint(&b.course) {
        Some("gradebook, overrides, marks or lateness")
    } else if choice_of_work(a) != choice_of_work(b) {
        Some("choice of attempts or commits")
    } else if a.isolation != b.isolation {
        Some("isolation level")
    } else {
        None
    }
}

fn choice_of_work(class: &ClassRecord) -> String {
    let inputs = class.inputs.clone().unwrap_or_default();
    fingerprint(&(inputs.at_due, inputs.attempts, inputs.claims))
}
