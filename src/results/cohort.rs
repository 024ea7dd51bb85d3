//! A class made ready to grade: its submissions, its gradebook and the instructor's decisions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::Timestamp;

use super::class_files::ClassFiles;
use super::earlier::{self, EarlierFolders};
use super::publish::planned_files;
use super::{outdated, works};
use crate::basics::{Diagnostic, Trouble, contain, fingerprint, text, unexplained};
use crate::config::Assignment;
use crate::course::owners::{self, Settled};
use crate::course::roster::{Claim, Roster};
use crate::course::{StudentLookup, gradebook, markings, marks, overrides, pulled};
use crate::intake::{self, Choice, Class, Submission};
use crate::lms;
use crate::model::{AttemptRule, Course, Directory, Inputs, References};
use crate::store::Out;

pub struct Cohort {
    pub class: Class,
    pub course: Course,
    pub students: StudentLookup,
    /// By student, what is graded instead of their upload.
    pub corrected: BTreeMap<String, Submission>,
    /// By student, what the roster says of their submission.
    pub claims: BTreeMap<String, Claim>,
    pub inputs: Inputs,
    pub references: References,
    earlier: EarlierFolders,
}

impl Cohort {
    /// Also adds all that it reads to the assignment's private paths, and to its warnings.
    pub fn open(files: &ClassFiles, assignment: &mut Assignment) -> Result<Cohort, Trouble> {
        let usual = Some(overrides::usual_file(assignment)).filter(|path| path.exists());
        let overrides = files.overrides.clone().or(usual);
        assignment
            .private
            .extend(files.gradebook.iter().chain(&files.roster).chain(&overrides).cloned());
        let mut course = Course { late: assignment.late.clone(), ..Course::default() };
        if let Some(path) = &files.gradebook {
            let roster = gradebook::read(path, assignment, files.column.as_deref())?;
            course.roster = roster.people;
            course.upload = Some(roster.upload);
            assignment.warnings.extend(roster.warnings);
        }
        let references = works::references(assignment, &files.past)?;
        let known = course.roster.iter().map(|person| person.id.clone()).collect();
        let mut class = Class::open(&files.submissions, assignment, &known)?;
        class.refuse_unknown_form(assignment)?;
        enter_any_pull(files, &class, assignment, &mut course)?;
        check_choice_of_attempts(files, &class, assignment)?;
        let claims = find_owners(files, &mut class, &mut course, &mut assignment.warnings)?;
        check_same_people(&class, &course)?;
        match check_handed_in(assignment, &class) {
            Err(_) if class.students.is_empty() => {}
            Err(unseen) if is_still_open(&course) => assignment.warnings.push(unseen.in_one_line()),
            checked => checked?,
        }

        let submitters = class.students.iter().map(|student| (&*student.id, &student.origin));
        let students = StudentLookup::new(submitters.clone(), &course);
        let earlier = earlier::enter(&mut course, submitters, assignment)?;
        course.marks = marks::read_all(assignment, &students)?;
        markings::enter_all(assignment, &students, &mut course)?;
        let inputs = Inputs { claims: fingerprints(&claims), ..files.to_store(assignment) };
        let mut cohort = Cohort {
            class,
            course,
            students,
            corrected: BTreeMap::new(),
            claims,
            inputs,
            references,
            earlier,
        };
        for entry in overrides::read_all(overrides.as_deref(), assignment, &cohort.students)? {
            cohort.add_override(entry, assignment)?;
        }
        if cohort.course.late.is_some() && !cohort.can_tell_lateness() {
            let warning =
                "[late] is set, but no time of submission is known, so nobody counts as late";
            assignment.warnings.push(warning.to_owned());
        }
        assignment.private.push(files.submissions.clone());
        outdated::note_inputs(&mut cohort.inputs, files, assignment);
        Ok(cohort)
    }

    /// Takes the folder for this class's results.
    pub fn lock(&self, folder: &Path) -> Result<Out, Diagnostic> {
        self.earlier.refuse(folder)?;
        let is_from_lms = self.class.students.iter().any(|student| student.origin.lms.is_some());
        Out::lock(
            folder,
            planned_files(self.students.ids(), is_from_lms || self.course.upload.is_some()),
        )
    }

    fn add_override(
        &mut self,
        entry: overrides::Entry,
        assignment: &mut Assignment,
    ) -> Result<(), Diagnostic> {
        let overrides::Entry { student: id, mut decision, corrected } = entry;
        if let Some(number) = decision.attempt {
            let student = self.class.students.iter().find(|student| student.id == id);
            let made = student.map_or(0, |student| student.attempts().len().max(1));
            if number > made {
                let made = text::count(made, "attempt");
                let error = format!("an override chooses attempt {number} of {id}, who has {made}");
                return Err(Diagnostic::new(error).help("give it for whoever handed the work in"));
            }
        }
        if let Some(overrides::CorrectedFile { path, absence }) = corrected {
            absence.map_or(Ok(()), Err)?;
            let _silent = unexplained();
            let submission = Submission::read(&path, &[]);
            let choices = intake::choose(assignment, &submission).choices;
            if !choices.iter().any(Choice::is_found) {
                let error = Diagnostic::new(format!(
                    "{}, the corrected file of {id}, is not a program for any selected problem",
                    path.display()
                ));
                return Err(error.help("name it as the problem's `files` do"));
            }
            decision.file_fingerprint = Some(submission.fingerprint());
            self.class.enrol_absent(&id);
            self.corrected.insert(id.clone(), submission);
            assignment.private.push(path);
        }
        self.course.overrides.entry(id).or_default().push(decision);
        Ok(())
    }

    fn can_tell_lateness(&self) -> bool {
        let mut systems = self.class.students.iter().filter_map(|student| lms::of(&student.origin));
        systems.any(|system| system.marks_late_work())
            || self.course.pull().is_some()
            || self.course.roster.iter().any(|person| person.submitted.is_some())
            || self.course.has_times_by_hand()
            || self.class.students.iter().any(|student| {
                student.origin.submitted.is_some() || self.class.repository(student).is_some()
            })
    }
}

fn enter_any_pull(
    files: &ClassFiles,
    class: &Class,
    assignment: &mut Assignment,
    course: &mut Course,
) -> Result<(), Diagnostic> {
    if let Some((index, system)) = class.index.as_ref().zip(class.lms) {
        if files.gradebook.is_some() {
            let error = Diagnostic::new("a class that was pulled has its own gradebook");
            return Err(error.help("leave out --gradebook, and post the scores with `judge push`"));
        }
        pulled::enter(index, system, assignment, course);
    }
    course.late = pulled::late_rule(assignment, course.pull())?;
    Ok(())
}

/// Whether a pulled class has yet to reach its due time, so that any problem may still come in.
fn is_still_open(course: &Course) -> bool {
    course.pull().and_then(|pull| pull.due).is_some_and(|due| Timestamp::now() < due)
}

/// Returns what the roster says of each submission.
fn find_owners(
    files: &ClassFiles,
    class: &mut Class,
    course: &mut Course,
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<String, Claim>, Diagnostic> {
    let roster = files.roster.as_ref().map(|path| Roster::read(path, course.late.as_ref()));
    class.set_groups_apart(&course.roster);
    let submissions = Vec::from_iter(class.students.iter().map(|one| (&*one.id, &one.origin)));
    let Settled { claims, renamed } =
        owners::settle(course, &submissions, roster.transpose()?.as_ref())?;
    if let Some(path) = files.roster.as_ref().filter(|_| claims.is_empty() && class.lms.is_none()) {
        let error = format!("no row of {} names a submission of this class", path.display());
        let advice =
            format!("give it a column `folder`, with names such as {}", class.students[0].id);
        return Err(Diagnostic::new(error).help(advice));
    }
    class.rename(&renamed);
    let claims: BTreeMap<String, Claim> = claims
        .into_iter()
        .map(|(id, claim)| (renamed.get(&id).cloned().unwrap_or(id), claim))
        .collect();
    let mut timed = class.students.iter().filter(|student| student.origin.submitted.is_some());
    if timed.any(|student| claims.get(&student.id).is_some_and(|claim| claim.submitted.is_some())) {
        let warning = "the download's times count, and not the roster's; an override's `submitted` replaces one";
        warnings.push(warning.to_owned());
    }
    for student in class.students.iter_mut().filter(|student| student.origin.submitted.is_none()) {
        student.origin.submitted =
            claims.get(&student.id).and_then(|claim| claim.submitted.clone());
    }
    Ok(claims)
}

/// Of those claims that go into a student's record.
fn fingerprints(claims: &BTreeMap<String, Claim>) -> BTreeMap<String, String> {
    let recorded = claims.iter().filter(|(_, one)| one.commit.is_some() || one.submitted.is_some());
    recorded.map(|(id, one)| (id.clone(), fingerprint(&(&one.commit, &one.submitted)))).collect()
}

/// Sees that `--at-due` and `attempts` have something to go by.
fn check_choice_of_attempts(
    files: &ClassFiles,
    class: &Class,
    assignment: &mut Assignment,
) -> Result<(), Diagnostic> {
    let rule = assignment.submissions.attempts;
    if assignment.late.is_none() && (files.at_due || rule == AttemptRule::LastOnTime) {
        let what = if files.at_due { "--at-due" } else { "attempts = \"last-on-time\"" };
        let error = Diagnostic::new(format!("{what} needs a due time"));
        return Err(error.help("give the config a [late] table, with `due` and `zone`"));
    }
    if files.at_due && class.students.iter().all(|student| class.repository(student).is_none()) {
        let error =
            format!("--at-due needs git clones, and {} has none", files.submissions.display());
        return Err(Diagnostic::new(error).help("each student's folder has to keep its .git"));
    }
    if rule != AttemptRule::Last && !class.lms.is_some_and(|lms| lms.keeps_attempts()) {
        let source =
            class.lms.map_or("this class".to_owned(), |lms| format!("a {} download", lms.name()));
        assignment.warnings.push(format!(
            "`attempts` has no effect, since {source} has one attempt for each student"
        ));
    }
    Ok(())
}

fn check_same_people(class: &Class, course: &Course) -> Result<(), Diagnostic> {
    let directory = Directory::new(course);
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
        let _silent = unexplained();
        // Grading meets the same fault, and names the student.
        let Ok(choices) = contain(|| intake::choose(assignment, &class.read(student)).choices)
        else {
            return Ok(());
        };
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
    let seen = names.iter().filter(|name| !unseen.contains(*name));
    let seen: Vec<String> = seen.map(|name| format!("--problem {name}")).collect();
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
