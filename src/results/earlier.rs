//! Works out from the results of earlier assignments what slip days each student has spent.
//!
//! Only their days of lateness are taken from there. The spending is gone through again from the
//! first assignment on, so it is right even if one in between has not been reported since a regrade.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::basics::{Diagnostic, text};
use crate::config::Assignment;
use crate::course::same_student::{self, Found};
use crate::lms;
use crate::model::{
    AssignmentName, Course, Days, Directory, LateDays, Origin, ScoredStudent, SlipHistory,
    SlipRule, Spending, Traits,
};
use crate::store::{self, Records};

/// The real paths of the results folders that were read.
#[derive(Default)]
pub struct EarlierFolders(Vec<PathBuf>);

impl EarlierFolders {
    /// `own` is where this assignment's results go.
    pub fn refuse(&self, own: &Path) -> Result<(), Diagnostic> {
        if fs::canonicalize(own).is_ok_and(|own| self.0.contains(&own)) {
            return Err(circle(own));
        }
        Ok(())
    }
}

fn circle(folder: &Path) -> Diagnostic {
    let error = format!("`slip_days` makes {} earlier than itself", folder.display());
    Diagnostic::new(error).help("`earlier` names only the results of assignments that came before")
}

/// The files that change when the earlier results do.
pub fn files_to_watch(assignment: &Assignment) -> Vec<PathBuf> {
    let rules = assignment.late.iter().flat_map(|late| &late.slip_days);
    let folders = rules.flat_map(|rule| &rule.earlier).map(|path| assignment.root.join(path));
    folders.map(|folder| store::class_file(&folder)).collect()
}

/// What later assignments will read of a student, if this one has slip days.
pub fn late_days(course: &Course, student: &ScoredStudent) -> Option<LateDays> {
    let slip = student.slip_days.as_ref()?;
    let traits = same_student::traits(course, &student.id, student.person, &student.origin);
    Some(LateDays { id: student.id.clone(), traits, late: slip.days_late, used: slip.used })
}

/// Fills in the course's slip history, and adds to the assignment's warnings and private paths.
pub fn enter<'s>(
    course: &mut Course,
    submissions: impl Iterator<Item = (&'s str, &'s Origin)>,
    assignment: &mut Assignment,
) -> Result<EarlierFolders, Diagnostic> {
    let Some(rule) = course.slip_rule() else { return Ok(EarlierFolders::default()) };
    let mut term = Term::default();
    let mut listed = Vec::new();
    for path in &rule.earlier {
        listed.push(term.open(&assignment.root.join(path), Some(path))?);
    }
    term.listed = term.all.len();
    let before = term.with_all_before(&listed, &mut Vec::new())?;
    let students = students(course, submissions);
    let traits = Vec::from_iter(students.values());
    let spent = term.spending(&traits, &before);
    if !course.roster.is_empty() {
        term.warn_of_strangers(&traits, &before);
    }
    course.slip_history = Some(SlipHistory {
        earlier: listed.iter().map(|&at| term.all[at].name.clone()).collect(),
        spent: students.into_keys().zip(spent).collect(),
    });
    let folders = Vec::from_iter(term.all.into_iter().map(|earlier| earlier.folder));
    assignment.private.extend_from_slice(&folders);
    assignment.warnings.extend(term.warnings);
    Ok(EarlierFolders(folders))
}

/// Everyone in the class, by their key in [`SlipHistory::spent`].
fn students<'s>(
    course: &Course,
    submissions: impl Iterator<Item = (&'s str, &'s Origin)>,
) -> BTreeMap<String, Traits> {
    let (directory, nothing) = (Directory::new(course), Origin::default());
    let mut all = BTreeMap::new();
    for person in &course.roster {
        let traits = same_student::traits(course, &person.id, Some(person), &nothing);
        all.insert(person.id.clone(), traits);
    }
    for (id, origin) in submissions {
        let team = course.team_of(id);
        for stranger in team.iter().filter(|owner| !owner.is_on_roster) {
            let traits = same_student::traits(course, &stranger.id, None, &nothing);
            all.entry(stranger.id.clone()).or_insert(traits);
        }
        if team.is_empty() && !lms::is_group_upload(id, origin) {
            let person = directory.of_submission(id, origin);
            let key = person.map_or(id, |person| &person.id);
            all.insert(key.to_owned(), same_student::traits(course, id, person, origin));
        }
    }
    all
}

/// One earlier assignment.
struct Earlier {
    folder: PathBuf,
    /// Its path as this assignment's config has it, or else its title.
    label: String,
    name: AssignmentName,
    rule: Option<SlipRule>,
    /// The results that it names as earlier in its turn.
    names: Vec<(PathBuf, AssignmentName)>,
    students: Vec<LateDays>,
    /// The places of all that come before it, once those are known.
    before: Option<BTreeSet<usize>>,
    /// What each of its students spends on it, from then on.
    used: Vec<Days>,
}

impl Earlier {
    fn read(folder: PathBuf, written: Option<&String>) -> Result<Earlier, Diagnostic> {
        let records = Records::open(&folder)?;
        let (class, course) = (&records.class, &records.class.course);
        let label = written.unwrap_or(&class.rubric.title).clone();
        if let Some(shard) = class.shard {
            let error =
                format!("the earlier results in {label} hold only shard {shard} of a class");
            return Err(Diagnostic::new(error).help("join the shards with `judge merge`"));
        }
        if class.recorded.len() < class.students.len() {
            let error = format!("the earlier results in {label} hold only some of the students");
            return Err(Diagnostic::new(error).help("grade that whole class, without --student"));
        }
        let rule = course.slip_rule().cloned();
        let students = if rule.is_some() { records.late_days() } else { Ok(Vec::new()) };
        let config = class.inputs.as_ref().and_then(|inputs| inputs.config.as_ref());
        let root = folder.join(config.map_or("../judge.toml", String::as_str)).with_file_name("");
        let paths = rule.iter().flat_map(|rule| &rule.earlier).map(|path| root.join(path));
        let names = course.slip_history.iter().flat_map(|history| history.earlier.iter().cloned());
        Ok(Earlier {
            name: AssignmentName {
                title: class.rubric.title.clone(),
                due: course.late.as_ref().map(|late| late.due),
            },
            names: paths.zip(names).collect(),
            students: students.map_err(|fault| Diagnostic::new(fault.to_string()))?,
            folder,
            label,
            rule,
            before: None,
            used: Vec::new(),
        })
    }

    fn traits(&self) -> Vec<&Traits> {
        self.students.iter().map(|student| &student.traits).collect()
    }
}

/// The earlier assignments, each once. They go by their places in `all`.
#[derive(Default)]
struct Term {
    all: Vec<Earlier>,
    /// How many of them, from the first, this assignment's config names.
    listed: usize,
    warnings: Vec<String>,
}

impl Term {
    fn place_of(&self, folder: &Path) -> Option<usize> {
        let real = fs::canonicalize(folder).ok()?;
        self.all.iter().position(|earlier| earlier.folder == real)
    }

    /// `written` is its path in this assignment's config, if that names it.
    fn open(&mut self, folder: &Path, written: Option<&String>) -> Result<usize, Diagnostic> {
        if let Some(at) = self.place_of(folder) {
            return Ok(at);
        }
        let real = fs::canonicalize(folder)
            .ok()
            .filter(|real| store::holds_results(real) || Records::open(real).is_ok());
        let Some(real) = real else {
            let shown = written.cloned().unwrap_or(folder.display().to_string());
            let who = if written.is_some() {
                "`slip_days`"
            } else {
                "an earlier assignment's `slip_days`"
            };
            let error = format!("{who} names {shown} as earlier, but there are no results there");
            let advice = "under `earlier`, give the --out folder of each earlier assignment, from this config's folder";
            return Err(Diagnostic::new(error).help(advice));
        };
        let mut earlier = Earlier::read(real, written)?;
        if self.all.iter().any(|other| other.label == earlier.label) {
            earlier.label = format!("{} ({})", earlier.label, self.all.len() + 1);
        }
        if earlier.rule.is_none() {
            self.warnings.push(format!(
                "{} was graded without `slip_days`, so nobody has spent any there; if they should \
                 have, add it to that config and run `judge report` there",
                earlier.label
            ));
        }
        self.all.push(earlier);
        Ok(self.all.len() - 1)
    }

    /// The assignments that one names. A folder that has been moved or copied is known by its name,
    /// if this assignment's config lists it.
    fn named_by(&mut self, at: usize) -> Result<Vec<usize>, Diagnostic> {
        let mut places = Vec::new();
        for (folder, name) in self.all[at].names.clone() {
            let moved = (0..self.listed).find(|&other| other != at && self.all[other].name == name);
            let is_told_by_name = name != self.all[at].name || !folder.exists();
            places.push(match self.place_of(&folder).or(moved.filter(|_| is_told_by_name)) {
                Some(place) => place,
                None => self.open(&folder, None)?,
            });
        }
        Ok(places)
    }

    /// These and all that come before them, each with its spending worked out. `later` are those
    /// that wait for it.
    fn with_all_before(
        &mut self,
        places: &[usize],
        later: &mut Vec<usize>,
    ) -> Result<BTreeSet<usize>, Diagnostic> {
        let mut all = BTreeSet::from_iter(places.iter().copied());
        for &at in places {
            if later.contains(&at) {
                return Err(circle(&self.all[at].folder));
            }
            if self.all[at].before.is_none() {
                let named = self.named_by(at)?;
                later.push(at);
                let before = self.with_all_before(&named, later)?;
                later.pop();
                self.spend_on(at, before);
            }
            all.extend(self.all[at].before.iter().flatten());
        }
        Ok(all)
    }

    fn spend_on(&mut self, at: usize, before: BTreeSet<usize>) {
        let earlier = &self.all[at];
        let (mut used, mut changed) = (Vec::new(), Vec::new());
        for (student, spent) in
            earlier.students.iter().zip(self.spending(&earlier.traits(), &before))
        {
            let spent = spent.into_values().sum();
            let days = earlier
                .rule
                .as_ref()
                .map(|rule| rule.used(student.late, spent))
                .unwrap_or_default();
            changed.extend((days.most != student.used).then_some(&student.id));
            used.push(days);
        }
        if !changed.is_empty() {
            self.warnings.push(format!(
                "the slip days of {} in {} have changed with an assignment before it; they count \
                 here as they are now, but run `judge report` there too",
                text::list(changed),
                earlier.label
            ));
        }
        self.all[at].used = used;
        self.all[at].before = Some(before);
    }

    /// For each of the `students`, what they spent on the assignments at these places.
    fn spending(&self, students: &[&Traits], places: &BTreeSet<usize>) -> Vec<Spending> {
        let mut all = vec![Spending::new(); students.len()];
        for earlier in places.iter().map(|&at| &self.all[at]) {
            for (spending, found) in
                all.iter_mut().zip(same_student::find_all(students, &earlier.traits()))
            {
                let days = match found {
                    Found::Surely(at) => earlier.used[at],
                    Found::Perhaps(any) => {
                        let most = any.into_iter().map(|at| earlier.used[at].most).max();
                        Days { least: 0, most: most.unwrap_or(0) }
                    }
                };
                spending.extend((days.most > 0).then(|| (earlier.label.clone(), days)));
            }
        }
        all
    }

    /// Days that are charged to nobody, while somebody here is not found there, may be that person's.
    fn warn_of_strangers(&mut self, students: &[&Traits], places: &BTreeSet<usize>) {
        for earlier in places.iter().map(|&at| &self.all[at]) {
            let mut unclaimed = BTreeSet::from_iter(
                (0..earlier.used.len()).filter(|&at| earlier.used[at].most > 0),
            );
            let mut has_newcomer = false;
            for found in same_student::find_all(students, &earlier.traits()) {
                match found {
                    Found::Surely(at) => {
                        unclaimed.remove(&at);
                    }
                    Found::Perhaps(any) => {
                        has_newcomer = true;
                        unclaimed.retain(|at| any.binary_search(at).is_err());
                    }
                }
            }
            if has_newcomer && !unclaimed.is_empty() {
                self.warnings.push(format!(
                    "the slip days that {} spent in {} count for nobody, since nobody here has \
                     that login or name",
                    text::list(unclaimed.iter().map(|&at| &earlier.students[at].id)),
                    earlier.label
                ));
            }
        }
    }
}
