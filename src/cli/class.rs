//! A class made ready to grade: its submissions, its gradebook and the instructor's decisions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::config::Assignment;
use crate::course::who::Names;
use crate::course::{self, gradebook};
use crate::diagnostic::Diagnostic;
use crate::intake::{self, Choice, Class, Submission};
use crate::model::Course;
use crate::text;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A folder with a folder, file or archive for each student, or an LMS's zip
    pub path: PathBuf,
    /// The LMS's own export: the roster in, gradebook.csv out
    #[arg(long, value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column for the scores, by title or number
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// Upload 0 for those who handed in nothing, instead of leaving them out
    #[arg(long, requires = "gradebook")]
    zero_missing: bool,
    /// Extensions and other decisions [default: overrides.toml beside the config, if it is there]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
}

pub struct Cohort {
    pub class: Class,
    pub course: Course,
    pub names: Names,
    /// By student, what is graded instead of their upload.
    pub corrected: BTreeMap<String, Submission>,
}

impl Cohort {
    /// Also adds all that it reads to the assignment's private paths.
    pub fn open(args: &Args, assignment: &mut Assignment) -> Result<Cohort, Diagnostic> {
        let overrides = args
            .overrides
            .clone()
            .or(Some(assignment.root.join("overrides.toml")).filter(|path| path.exists()));
        assignment.private.extend(args.gradebook.iter().chain(&overrides).cloned());
        assignment.gradebook.zero_for_missing |= args.zero_missing;
        let mut course = Course { late: assignment.late.clone(), ..Course::default() };
        if let Some(path) = &args.gradebook {
            let (roster, upload) = gradebook::read(path, assignment, args.column.as_deref())?;
            (course.roster, course.upload) = (roster, Some(upload));
        }
        let known = course.roster.iter().map(|person| person.id.clone()).collect();
        let mut class =
            Class::open(&args.path, &assignment.languages, &assignment.private, &known)?;
        class.set_groups_apart(&course.roster);
        check_same_people(&class, &course)?;
        check_handed_in(assignment, &class)?;

        let names = Names::new(
            class.students.iter().map(|student| (&*student.id, &student.origin)),
            &course.roster,
        );
        let mut corrected = BTreeMap::new();
        for (id, path) in
            course::add_decisions(&mut course, assignment, overrides.as_deref(), &names)?
        {
            let submission = Submission::read(&path, &[]);
            if !intake::choose(assignment, &submission)
                .0
                .iter()
                .any(|choice| matches!(choice, Choice::Found { .. }))
            {
                let error = Diagnostic::new(format!(
                    "{}, the corrected file of {id}, is not a program for any selected problem",
                    path.display()
                ));
                return Err(error.help("name it as the problem's `files` do"));
            }
            class.enrol_absent(&id);
            corrected.insert(id, submission);
            assignment.private.push(path);
        }
        assignment.private.push(args.path.clone());
        Ok(Cohort { class, course, names, corrected })
    }
}

fn check_same_people(class: &Class, course: &Course) -> Result<(), Diagnostic> {
    let directory = crate::model::Directory::new(&course.roster);
    let mut holders = BTreeMap::new();
    for student in &class.students {
        let Some(person) = directory.of_submission(&student.id, student.origin.lms.is_some())
        else {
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
        for (name, choice) in names.iter().zip(intake::choose(assignment, &class.read(student)).0) {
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
