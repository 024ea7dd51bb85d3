//! Makes the files of a control.
//!
//! A project's are the reference's files with each source replaced. In Python and JavaScript, the
//! work that does nothing has the reference's functions, with empty bodies.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use regex::regex;

use crate::cases::NO_PROGRAM;
use crate::config::Problem;
use crate::files::{File, is_header, stem_and_extension};
use crate::intake::Submission;
use crate::model::ControlWork;
use crate::pipeline::Grader;
use crate::settings::{Language, Project, Rules};
use crate::syntax;
use crate::toolchain::Sources;

/// None if there is no telling what a student would hand in.
pub fn submission(grader: &Grader, problem: &Problem, work: ControlWork) -> Option<Submission> {
    let mut submission = Submission::default();
    if problem.project.is_some() {
        submission.files = of_project(grader, problem, work)?;
    } else {
        let language = quickest_language(grader, problem)?;
        let path = format!("{}.{}", problem.name, language.extension());
        let called = problem.groups.iter().filter_map(|group| group.drivers()?.function.clone());
        let text = source(work, language, &path, true, &called.collect());
        submission.files.push(File::new(&path, text.into_bytes()));
        submission.chosen.insert(problem.name.clone(), path);
    }
    submission.files.sort_by(|a, b| a.path.cmp(&b.path));
    Some(submission)
}

/// Of those that the problem allows and this machine has: Python, which needs no build, or the first.
fn quickest_language<'g>(grader: &'g Grader, problem: &'g Problem) -> Option<&'g Arc<Language>> {
    let all = grader.assignment.languages_of(problem);
    let mut languages = all.get("python3").into_iter().chain(all.iter());
    languages.find(|it| problem.allows(&it.id) && grader.services.toolchains.toolchain(it).is_ok())
}

/// The reference's files with its sources replaced, or without a reference, those that are asked for.
fn of_project(grader: &Grader, problem: &Problem, work: ControlWork) -> Option<Vec<File>> {
    let reference =
        problem.project_reference().and_then(|it| grader.services.staff.sources(it).ok());
    let mut files = match reference {
        Some(Sources { files, .. }) => files.clone(),
        None => asked_for(problem.project.as_ref()?).iter().map(|it| File::new(*it, [])).collect(),
    };
    let mut has_a_source = false;
    for file in &mut files {
        let of_header = || grader.assignment.languages.get("c").filter(|_| is_header(&file.path));
        let language =
            grader.assignment.languages.of(file.extension(), &file.bytes).or_else(of_header);
        let is_first = reference.is_some_and(|it| it.files[0].path == file.path);
        let Some(language) = language.or(reference.filter(|_| is_first).map(|it| &it.language))
        else {
            continue;
        };
        if reference.is_some_and(|it| it.is_build_file(&file.path)) {
            continue;
        }
        let own = file.text();
        let is_program = syntax::is_program(language, &own) || own.is_empty() && !has_a_source;
        let functions = syntax::function_names(language, &own).into_iter().collect();
        file.bytes = source(work, language, &file.path, is_program, &functions).into_bytes().into();
        has_a_source = true;
    }
    has_a_source.then_some(files)
}

/// The required files, or else the words of the commands that may be files of the student's.
fn asked_for(project: &Project) -> IndexSet<&str> {
    if !project.required.is_empty() {
        return project.required.iter().map(String::as_str).collect();
    }
    let is_of_staff =
        |path: &str| project.provided.iter().chain(&project.test_files).any(|it| it.path == path);
    let words = project.all_commands().flatten().map(|word| word.trim_start_matches("./"));
    words
        .filter(|word| regex!(r"^(\w[\w-]*/)*\w[\w-]*\.\w+$").is_match(word) && !is_of_staff(word))
        .collect()
}

/// Where a function can be written without knowing its types, each of `functions` is there.
fn source(
    work: ControlWork,
    language: &Language,
    path: &str,
    is_program: bool,
    functions: &BTreeSet<String>,
) -> String {
    if work == ControlWork::NoProgram {
        return NO_PROGRAM.to_owned();
    }
    let is_plain = |name: &&String| {
        name.chars().all(|c| c.is_alphanumeric() || c == '_') && !name.starts_with("__")
    };
    let each = |text: &str| {
        String::from_iter(functions.iter().filter(is_plain).map(|it| text.replace("NAME", it)))
    };
    let class = stem_and_extension(path).0.replace(|c: char| !c.is_alphanumeric(), "_");
    match language.rules {
        Some(Rules::Python) => format!("pass\n{}", each("def NAME(*given, **named): pass\n")),
        Some(Rules::Javascript) if path.ends_with(".mjs") => {
            each("export function NAME() {}\n") + ";\n"
        }
        Some(Rules::Javascript) => each("function NAME() {}\nexports.NAME = NAME;\n") + ";\n",
        Some(Rules::Java) => {
            format!("class {class} {{ public static void main(String[] given) {{}} }}\n")
        }
        Some(Rules::Csharp) if is_program => {
            format!("class {class} {{ static void Main() {{}} }}\n")
        }
        Some(Rules::C | Rules::Cpp) if is_program && !is_header(path) => {
            "int main(void) { return 0; }\n".to_owned()
        }
        Some(Rules::Go) => "package main\n\nfunc main() {}\n".to_owned(),
        Some(Rules::Kotlin) if is_program => "fun main() {}\n".to_owned(),
        Some(Rules::Rust) if is_program => "fn main() {}\n".to_owned(),
        Some(Rules::Shell) => ":\n".to_owned(),
        Some(Rules::Ruby) => "nil\n".to_owned(),
        Some(_) => "// It does nothing.\n".to_owned(),
        None => "\n".to_owned(),
    }
}
