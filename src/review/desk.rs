//! The class as the files say it is now. They are read again whenever any of them changes.
//!
//! It holds nothing that is not on the disk. A change never fails for being out of date: a value
//! that its marker did not see stays beside theirs, as a clash. A conflict in git is read as the
//! same.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::PathBuf;

use super::news::News;
use crate::basics::{Diagnostic, Trouble, fingerprint};
use crate::config::{self, Assignment};
use crate::course::markings::{self, Fields};
use crate::course::{marks, overrides};
use crate::model::{ClassRecord, ScoredStudent};
use crate::results::{self, ClassFiles, Published, ScoredClass, StoredClass};
use crate::store::Stamp;

pub struct Places {
    pub config: PathBuf,
    pub results: PathBuf,
    /// The overrides file, if it was named.
    pub overrides: Option<PathBuf>,
}

/// Grades the students in the class's `to_regrade`, into the results folder.
pub type Regrade = Box<dyn Fn(&ClassRecord) -> Result<(), Trouble> + Send>;

pub struct Desk {
    pub(super) places: Places,
    pub(super) regrade: Regrade,
    jobs: usize,
    pub(super) stored: StoredClass,
    pub(super) today: Today,
    pub(super) news: News,
    /// What to know before uploading, from when the reports were last written here.
    pub(super) upload_advice: Vec<String>,
    /// The upload has been set aside, and not yet written again.
    has_withdrawn: bool,
}

/// All that is read from beside the config.
pub(super) struct Today {
    pub assignment: Assignment,
    pub class: ClassRecord,
    /// By problem.
    pub fields: BTreeMap<String, Fields>,
    /// Of each file that this was read from.
    pub stamps: HashMap<PathBuf, Stamp>,
    /// The results folder has other scores or feedback than these.
    pub is_ahead_of_reports: bool,
}

impl Today {
    fn read(places: &Places, stored: &StoredClass) -> Result<Today, Trouble> {
        let mut assignment = config::load(&places.config)?;
        // Taken first, so that a file which changes while it is read is read again.
        let stamps = stamps(&assignment, places, stored)?;
        let mut class = stored.as_of_today(&mut assignment, places.overrides.as_deref())?;
        stored.remember_marked_work(&mut class)?;
        let is_ahead_of_reports = fingerprint(&class) != fingerprint(&stored.records.class);
        let mut fields = BTreeMap::new();
        for problem in assignment.selected() {
            fields.insert(
                problem.name.clone(),
                Fields::read(&assignment, problem, &stored.students)?,
            );
        }
        Ok(Today { assignment, class, fields, stamps, is_ahead_of_reports })
    }
}

fn overrides_file(assignment: &Assignment, places: &Places, stored: &StoredClass) -> PathBuf {
    let named = stored.overrides_file(assignment, places.overrides.as_deref());
    named.unwrap_or_else(|| overrides::usual_file(assignment))
}

fn stamps(
    assignment: &Assignment,
    places: &Places,
    stored: &StoredClass,
) -> Result<HashMap<PathBuf, Stamp>, Diagnostic> {
    let mut paths = vec![assignment.config.clone(), overrides_file(assignment, places, stored)];
    paths.extend(overrides::saved_files(assignment)?);
    paths.extend(results::earlier::files_to_watch(assignment));
    let inputs = stored.records.class.inputs.as_ref();
    paths.extend(inputs.and_then(|inputs| ClassFiles::from_stored(inputs, assignment).gradebook));
    for problem in &assignment.problems {
        paths.extend(problem.checks.iter().filter_map(|check| marks::file_of(assignment, check)));
        paths.extend(markings::files(assignment, &problem.name)?);
    }
    Ok(paths.into_iter().map(|path| (path.clone(), Stamp::of(&path))).collect())
}

impl Desk {
    pub fn open(places: Places, jobs: usize, regrade: Regrade) -> Result<Desk, Trouble> {
        let stored = StoredClass::open(&places.results)?;
        let today = Today::read(&places, &stored)?;
        let mut desk = Desk {
            places,
            regrade,
            jobs,
            stored,
            today,
            news: News::default(),
            upload_advice: Vec::new(),
            has_withdrawn: false,
        };
        desk.withdraw_outdated_upload()?;
        Ok(desk)
    }

    pub fn warnings(&self) -> &[String] {
        &self.today.assignment.warnings
    }

    pub fn is_ahead_of_reports(&self) -> bool {
        self.today.is_ahead_of_reports || self.has_withdrawn
    }

    /// Sees that no upload lies in the results folder with other scores than the page shows.
    pub(super) fn withdraw_outdated_upload(&mut self) -> Result<(), Trouble> {
        if self.today.is_ahead_of_reports {
            self.has_withdrawn |= results::withdraw_uploads(&self.places.results)?;
        }
        Ok(())
    }

    /// Like [`Desk::refresh`], but it also reads what is too much to watch, such as the cases.
    pub fn read_again(&mut self) -> Result<(), Trouble> {
        self.today.stamps.clear();
        self.refresh()
    }

    /// Takes in what an editor, git or another `judge` has written.
    pub fn refresh(&mut self) -> Result<(), Trouble> {
        if self.stored.records.is_replaced() {
            self.stored = StoredClass::open(&self.places.results)?;
            self.today.stamps.clear();
            self.has_withdrawn = false;
        }
        if self.today.stamps != stamps(&self.today.assignment, &self.places, &self.stored)? {
            self.today = Today::read(&self.places, &self.stored)?;
            self.news.note_everything();
            self.withdraw_outdated_upload()?;
        }
        Ok(())
    }

    /// Keeps another `judge review` out until the result is dropped, where a folder can be locked.
    pub(super) fn begin_change(&mut self) -> Result<Option<File>, Trouble> {
        let folder = File::open(&self.today.assignment.root).ok();
        let lock = folder.filter(|folder| folder.lock().is_ok());
        self.refresh()?;
        Ok(lock)
    }

    /// Does what `judge report` does.
    pub fn write_reports(&mut self) -> Result<Published, Trouble> {
        let Places { config, results, overrides } = &self.places;
        let mut assignment = config::load(config)?;
        let published =
            results::rescore(results, Some(&mut assignment), overrides.as_deref(), self.jobs)?;
        self.upload_advice = published.overview.upload.clone();
        self.upload_advice.extend(published.edited.iter().map(ToString::to_string));
        self.refresh()?;
        Ok(published)
    }

    pub(super) fn overrides_file(&self) -> PathBuf {
        overrides_file(&self.today.assignment, &self.places, &self.stored)
    }

    pub(super) fn scored(&self) -> ScoredClass<'_> {
        ScoredClass::by(&self.today.class, &self.stored.records, &self.stored.uploads)
    }

    pub(super) fn student(&self, id: &str) -> Result<ScoredStudent<'_>, Trouble> {
        let class = self.scored();
        if !class.scores.has(id) {
            return Err(Diagnostic::new(format!("there is no student `{id}`")).into());
        }
        Ok(class.student(id)?)
    }
}
