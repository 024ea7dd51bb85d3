//! A class made ready to grade: its submissions, its gradebook and the instructor's decisions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::publish::planned_files;
use crate::config::Assignment;
use crate::course::{StudentLookup, gradebook, marks, overrides};
use crate::diagnostic::Diagnostic;
use crate::intake::{self, Choice, Class, Submission};
use crate::model::{Course, Directory, fingerprint};
use crate::settings::Files;
use crate::store::Out;
use crate::{lms, text};

/// Where a class is read from.
pub struct ClassFiles {
    pub submissions: PathBuf,
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column for the scores, where the config does not give it.
    pub column: Option<String>,
    /// By default, `overrides.toml` beside the config.
    pub overrides: Option<PathBuf>,
}

pub struct Cohort {
    pub class: Class,
    pub course: Course,
    pub students: StudentLookup,
    /// By student, what is graded instead of their upload.
    pub corrected: BTreeMap<String, Submission>,
}

impl Cohort {
    /// Also adds all that it reads to the assignment's private paths, and to its warnings.
    pub fn open(files: &ClassFiles, assignment: &mut Assignment) -> Result<Cohort, Diagnostic> {
        let usual = Some(assignment.root.join("overrides.toml")).filter(|path| path.exists());
        let overrides = files.overrides.clone().or(usual);
        assignment.private.extend(files.gradebook.iter().chain(&overrides).cloned());
        let mut course = Course { late: assignment.late.clone(), ..Course::default() };
        if let Some(path) = &files.gradebook {
            let roster = gradebook::read(path, assignment, files.column.as_deref())?;
            course.roster = roster.people;
            course.upload = Some(roster.upload);
            assignment.warnings.extend(roster.warnings);
        }
        let known = course.roster.iter().map(|person| person.id.clone()).collect();
        let mut class =
            Class::open(&files.submissions, &assignment.languages, &assignment.private, &known)?;
        class.set_groups_apart(&course.roster);
        check_same_people(&class, &course)?;
        check_handed_in(assignment, &class)?;

        let submitters = class.students.iter().map(|student| (&*student.id, &student.origin));
        let students = StudentLookup::new(submitters, &course.roster);
        course.marks = marks::read_all(assignment, &students)?;
        let mut cohort = Cohort { class, course, students, corrected: BTreeMap::new() };
        if let Some(path) = overrides {
            for (id, path) in overrides::read(&path, &mut cohort.course, &cohort.students)? {
                cohort.add_correction(id, &path, assignment)?;
                assignment.private.push(path);
            }
        }
        if cohort.course.late.is_some() && !cohort.can_tell_lateness() {
            let warning =
                "[late] is set, but no time of submission is known, so nobody counts as late";
            assignment.warnings.push(warning.to_owned());
        }
        assignment.private.push(files.submissions.clone());
        Ok(cohort)
    }

    /// Takes the folder for this class's results.
    pub fn lock(&self, folder: &Path) -> Result<Out, Diagnostic> {
        let is_from_lms = self.class.students.iter().any(|student| student.origin.lms.is_some());
        Out::lock(
            folder,
            planned_files(self.students.ids(), is_from_lms || self.course.upload.is_some()),
        )
    }

    fn add_correction(
        &mut self,
        id: String,
        path: &Path,
        assignment: &Assignment,
    ) -> Result<(), Diagnostic> {
        let submission = Submission::read(path, &[]);
        let (choices, _) = intake::choose(assignment, &submission);
        if !choices.iter().any(|choice| matches!(choice, Choice::Found { .. })) {
            let error = Diagnostic::new(format!(
                "{}, the corrected file of {id}, is not a program for any selected problem",
                path.display()
            ));
            return Err(error.help("name it as the problem's `files` do"));
        }
        let files = Files(
            submission.files.iter().map(|file| (file.path.clone(), file.bytes.clone())).collect(),
        );
        let decisions = self.course.overrides.get_mut(&id).into_iter().flatten();
        for decision in decisions.filter(|decision| decision.file.is_some()) {
            decision.file_fingerprint = Some(fingerprint(&files));
        }
        self.class.enrol_absent(&id);
        self.corrected.insert(id, submission);
        Ok(())
    }

    fn can_tell_lateness(&self) -> bool {
        let mut systems = self.class.students.iter().filter_map(|student| lms::of(&student.origin));
        systems.any(|system| system.marks_late_work())
            || self.course.roster.iter().any(|person| person.submitted.is_some())
            || self.course.has_times_by_hand()
    }
}

fn check_same_people(class: &Class, course: &Course) -> Result<(), Diagnostic> {
    let directory = Directory::new(&course.roster);
    let mut holders = BTreeMap::new();
    for student in &class.students {
        let Some(person) = directory.of_submission(&student.id, &student.origin) else {
            continue;
        };
        if let Some(other) = holders.insert(&person.id, &student.id) {
            return Err(Diagnostic::new(format!(
                "the submissions {other} and {} are both from {}",
                student.id, person.name
            )));
        }
    }
    Ok(())
}

/// A problem that nobody handed in would cut every grade, so it is taken for a mistake.
fn check_handed_in(assignment: &Assignment, class: &Class) -> Result<(), Diagnostic> {
    let names: Vec<&str> = assignment.selected().map(|problem| &*problem.name).collect();
    let mut unseen: BTreeSet<&str> = names.iter().copied().collect();
    for student in &class.students {
        let (choices, _) = intake::choose(assignment, &class.read(student));
        for (name, choice) in names.iter().zip(choices) {
            let may_be_another = matches!(choice, Choice::Stray(_)) && names.len() > 1;
            if !matches!(choice, Choice::Missing) && !may_be_another {
                unseen.remove(name);
            }
        }
        if unseen.is_empty() {
            return Ok(());
        }
    }
    let seen: Vec<String> = names
        .iter()
        .filter(|name| !unseen.contains(*name))
        .map(|name| format!("--problem {name}"))
        .collect();
    let advice = match (&seen[..], &names[..]) {
        ([], [_]) => {
            "there are no submissions with a source file; check the path, and --problem".to_owned()
        }
        ([], _) => "say which problem these files are for with --problem NAME".to_owned(),
        _ => format!("to grade only what was handed in, add {}", seen.join(" ")),
    };
    Err(Diagnostic::new(format!("nobody in this class handed in {}", text::list(unseen)))
        .help(advice))
}
