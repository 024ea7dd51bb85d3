//! Gathers the works that are compared for similarity: from records, or straight from submissions.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::basics::{Diagnostic, Fault, JobPool, Trouble, about, contain, text};
use crate::config::{Assignment, Problem};
use crate::course::StudentLookup;
use crate::files::{File, base_name, is_header, stem_and_extension};
use crate::intake::{self, Choice, Class, Student, Submission};
use crate::model::{Course, Cut, Directory, ProblemRecord, References, Source, Work, WrongAnswer};
use crate::pipeline::{authors, texts_of, within_budget};
use crate::results::similarity::is_text;
use crate::settings::Languages;
use crate::store::{self, Records};
use crate::syntax::notebook;

/// By problem, in the order of their ids.
pub type Works = BTreeMap<String, Vec<Work>>;

/// A work, with the authors that its header names.
struct Signed {
    work: Work,
    authors: Vec<String>,
}

/// Those who name the same authors are partners. A header may itself be copied, so they must not be
/// more than those authors, nor known to be none of them.
fn in_teams(all: impl IntoIterator<Item = (String, Signed)>, students: &StudentLookup) -> Works {
    let mut all =
        Vec::from_iter(all.into_iter().filter(|(_, signed)| !signed.work.sources.is_empty()));
    let mut uploads: BTreeMap<(String, Vec<String>), usize> = BTreeMap::new();
    for (problem, Signed { work, authors }) in &mut all {
        let found = Vec::from_iter(authors.iter().map(|author| students.exactly(author).ok()));
        let is_another = found.iter().any(Option::is_some) && !found.contains(&Some(&work.id));
        for (author, id) in authors.iter_mut().zip(found) {
            *author = id.unwrap_or(author).to_owned();
        }
        authors.retain(|_| !is_another);
        authors.sort();
        authors.dedup();
        *uploads.entry((problem.clone(), authors.clone())).or_default() += 1;
    }
    let mut works = Works::new();
    for (problem, Signed { mut work, authors }) in all {
        if authors.len() > 1 && uploads[&(problem.clone(), authors.clone())] <= authors.len() {
            work.team = format!("authors {}", authors.join(" "));
        }
        works.entry(problem).or_default().push(work);
    }
    works
}

pub fn of_records(records: &Records, job_pool: &JobPool) -> Result<Works, Fault> {
    let (directory, languages) = (Directory::new(&records.class.course), Languages::built_in());
    let students = job_pool.each(&records.class.recorded, |id| {
        let record = records.student(id)?;
        let person = directory.of_submission(id, &record.origin);
        let group = person.and_then(|person| person.group.as_ref());
        let signed = |(problem, done): (String, ProblemRecord)| {
            let work = Work {
                id: id.clone(),
                name: person.map(|person| person.name.clone()).or(record.origin.name.clone()),
                is_past: false,
                team: group.map_or(format!("alone {id}"), |group| format!("group {group}")),
                wrong_answers: wrong_answers(&done),
                is_cut: done.cut == Some(Cut::Code),
                sources: if done.sources.is_empty() {
                    texts_without_program(&done, records, &languages)
                } else {
                    done.sources
                },
            };
            (problem, Signed { work, authors: done.authors })
        };
        let works = Vec::from_iter(record.problems.into_iter().map(signed));
        Ok::<_, Fault>((works, record.origin))
    })?;
    let (works, origins): (Vec<_>, Vec<_>) = students.into_iter().unzip();
    let ids = records.class.recorded.iter().map(String::as_str);
    let lookup = StudentLookup::new(ids.zip(&origins), &records.class.course);
    Ok(in_teams(works.into_iter().flatten(), &lookup))
}

/// A problem that was graded with no sources is a document.
fn texts_without_program(
    record: &ProblemRecord,
    records: &Records,
    languages: &Languages,
) -> Vec<Source> {
    if !record.was_run() {
        return passed_over(record, records);
    }
    let kept =
        record.files.iter().filter_map(|file| Some(File::new(&file.path, records.bytes_of(file)?)));
    within_budget(texts_of_document(kept), languages).0
}

/// Those of a document's files that are plain text, the shortest first.
fn texts_of_document(files: impl Iterator<Item = File>) -> Vec<Source> {
    let is_prose = |file: &File| {
        !matches!(&*file.extension().to_lowercase(), "pdf" | "rtf" | "svg") && is_text(&file.bytes)
    };
    let mut files = Vec::from_iter(files.filter(is_prose));
    files.sort_by_key(|file| file.bytes.len());
    files.iter().map(|file| source(&file.path, &file.bytes)).collect()
}

/// The start of the sources that might have been the work, where none was taken for it.
fn passed_over(record: &ProblemRecord, records: &Records) -> Vec<Source> {
    const MOST_SOURCES: usize = 12;
    const MOST_OF_EACH: usize = 8 * 1024;
    let mut sources = Vec::new();
    for file in record.files.iter().filter(|file| file.can_be_chosen).take(MOST_SOURCES) {
        let whole = text::read(&records.bytes_of(file).unwrap_or_default());
        let text = text::excerpt(whole.as_bytes(), MOST_OF_EACH);
        sources.push(Source { path: file.path.clone(), text });
    }
    sources
}

fn wrong_answers(record: &ProblemRecord) -> Vec<WrongAnswer> {
    let mut answers = Vec::new();
    for run in record.runs() {
        let Some(failure) = run.failure_for_staff() else { continue };
        if !failure.answer.is_empty() && !failure.output.trim().is_empty() {
            let start = text::shorten(failure.output.trim(), 60);
            answers.push(WrongAnswer {
                case: run.name.clone(),
                hash: failure.answer.clone(),
                start,
            });
        }
    }
    answers
}

pub fn of_submissions(
    path: &Path,
    assignment: &mut Assignment,
    job_pool: &JobPool,
) -> Result<Works, Trouble> {
    let class = Class::open_to_compare(path, &assignment.languages, &assignment.private)?;
    class.refuse_unknown_form(assignment)?;
    let works_of = |student: &Student| {
        let _about = about(&student.id);
        let submission = class.read(student);
        let signed = |(problem, sources): (&Problem, Vec<Source>)| {
            let authors = sources
                .first()
                .map(|main| authors::named_in(assignment, problem, &main.path, &main.text));
            let id = student.id.clone();
            let work = Work {
                team: format!("alone {id}"),
                id,
                name: student.origin.name.clone(),
                ..work_of(sources, assignment)
            };
            (problem.name.clone(), Signed { work, authors: authors.unwrap_or_default() })
        };
        let sources = sources_by_problem(&submission, assignment).map(|(problem, found)| {
            (
                problem,
                found.unwrap_or_else(|| all_that_may_be_for(problem, &submission, assignment)),
            )
        });
        Vec::from_iter(sources.map(signed))
    };
    let students = job_pool.each(&class.students, |student| {
        // Whoever has no work is named below.
        let works = contain(|| works_of(student)).unwrap_or_default();
        if crate::sandbox::interrupted() { Err(Fault::Interrupted) } else { Ok(works) }
    })?;
    let lookup = StudentLookup::new(
        class.students.iter().map(|one| (&*one.id, &one.origin)),
        &Course::default(),
    );
    let works = in_teams(students.into_iter().flatten(), &lookup);
    let compared: HashSet<&str> = works.values().flatten().map(|work| &*work.id).collect();
    let left_out = text::list(lookup.ids().filter(|id| !compared.contains(id)));
    if !left_out.is_empty() {
        assignment.warnings.push(format!("nothing was found to compare for {left_out}"));
    }
    Ok(works)
}

/// For each problem, the sources that grading would take, if it could tell which.
fn sources_by_problem<'a>(
    submission: &Submission,
    assignment: &'a Assignment,
) -> impl Iterator<Item = (&'a Problem, Option<Vec<Source>>)> + use<'a> {
    let is_told = !assignment.is_implied();
    let choices = if is_told {
        intake::choose(assignment, submission).choices
    } else {
        vec![Choice::Missing]
    };
    assignment.selected().zip(choices).map(|(problem, choice)| {
        let taken = choice.taken().iter().map(|taken| taken.original.clone());
        let of_document = problem.is_document.then(|| texts_of_document(taken));
        (problem, of_document.or_else(|| Some(texts_of(&choice.work()?.sources))))
    })
}

/// The sources that no other problem has the name for. With no source, all such text.
fn all_that_may_be_for(
    problem: &Problem,
    submission: &Submission,
    assignment: &Assignment,
) -> Vec<Source> {
    let is_for_it = |file: &&File| {
        let is_named_for = |one: &Problem| {
            one.files.iter().any(|glob| glob.matcher.is_match(base_name(&file.path)))
        };
        (is_named_for(problem) || !assignment.problems.iter().any(is_named_for))
            && is_text(&file.bytes)
    };
    let is_source = |file: &&File| {
        is_header(&file.path) || assignment.languages.of(file.extension(), &file.bytes).is_some()
    };
    let is_prose = |file: &&File| matches!(file.extension(), "md" | "html" | "htm");
    let all = submission.files.iter().chain(submission.attachments.iter().filter(is_prose));
    let mut files = Vec::from_iter(all.filter(is_for_it));
    if files.iter().any(is_source) {
        files.retain(is_source);
    }
    // A large table must not use up the room.
    files.sort_by_key(|file| file.bytes.len());
    files.into_iter().map(|file| source(&file.path, &file.bytes)).collect()
}

/// Nobody's yet.
fn work_of(sources: Vec<Source>, assignment: &Assignment) -> Work {
    let (sources, cut) = within_budget(sources, &assignment.languages);
    Work { sources, is_cut: cut == Some(Cut::Code), ..Work::default() }
}

fn source(path: &str, bytes: &[u8]) -> Source {
    let text = text::read(bytes);
    let script = notebook::is_one(path).then(|| notebook::as_script(&text)).flatten();
    Source { path: path.to_owned(), text: script.unwrap_or(text) }
}

/// Also makes the `past` paths private, so that no submission holds them or can read them.
pub fn references(assignment: &mut Assignment, past: &[PathBuf]) -> Result<References, Trouble> {
    let mut references = References::default();
    // One problem's files may be handed in for another.
    let mut all_given = Vec::new();
    for problem in &assignment.problems {
        let provided = problem.project.iter().flat_map(|project| &project.provided);
        let files =
            provided.chain(&problem.running.support).chain(problem.include.values().flatten());
        let is_code = |path: &str| {
            is_header(path) || assignment.languages.of(stem_and_extension(path).1, b"").is_some()
        };
        let files = files.filter(|File { path, bytes }| {
            (is_code(path) || bytes.len() < SMALL_FILE) && is_text(bytes)
        });
        let templates =
            problem.templates.iter().map(|text| notebook::as_script(text).unwrap_or(text.clone()));
        let given = files.map(|File { path, bytes }| source(path, bytes).text).chain(templates);
        all_given.extend(given);
    }
    references.given = all_given;
    for path in past {
        for (problem, works) in past_works(path, assignment)? {
            references.past.entry(problem).or_default().extend(works);
        }
    }
    assignment.private.extend_from_slice(past);
    Ok(references)
}

/// A provided file that is no source, and is larger than this, is data.
const SMALL_FILE: usize = 16 * 1024;

/// From a class, from earlier results, or from one file. Their ids start with the path's name.
fn past_works(path: &Path, assignment: &Assignment) -> Result<Works, Trouble> {
    let real = std::fs::canonicalize(path).map_err(|error| Diagnostic::io("read", path, error))?;
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let mut works = Works::new();
    if store::holds_results(path) {
        works = of_records(&Records::open(path)?, &JobPool::new(1))?;
        works.retain(|problem, _| assignment.selected().any(|one| one.name == *problem));
        works.values_mut().flatten().for_each(|work| work.id = format!("{name}/{}", work.id));
    } else if real.is_file() && std::fs::read(path).is_ok_and(|bytes| is_text(&bytes)) {
        add_past(&mut works, &format!("past/{name}"), &Submission::read(path, &[]), assignment);
    } else {
        let class = Class::open_to_compare(path, &assignment.languages, &[])?;
        for student in &class.students {
            let id = format!("{name}/{}", student.id);
            add_past(&mut works, &id, &class.read(student), assignment);
        }
    }
    if works.values().all(Vec::is_empty) {
        let error = format!("{} holds no work for these problems", path.display());
        return Err(Diagnostic::new(error).into());
    }
    works.values_mut().flatten().for_each(|work| work.is_past = true);
    Ok(works)
}

/// A folder may hold many solutions, so each source that is in no problem's work is one by itself.
fn add_past(works: &mut Works, id: &str, submission: &Submission, assignment: &Assignment) {
    let mut add = |problem: &Problem, id: String, sources: Vec<Source>| {
        works
            .entry(problem.name.clone())
            .or_default()
            .push(Work { id, ..work_of(sources, assignment) });
    };
    let mut taken = HashSet::new();
    for (problem, found) in sources_by_problem(submission, assignment) {
        let is_one_work = assignment.is_implied()
            || submission.files.len() == 1 && assignment.selected().count() == 1;
        let whole = || is_one_work.then(|| all_that_may_be_for(problem, submission, assignment));
        if let Some(sources) = found.or_else(whole).filter(|sources| !sources.is_empty()) {
            taken.extend(sources.iter().map(|source| source.text.clone()));
            add(problem, id.to_owned(), sources);
        }
    }
    let is_source = |file: &&File| assignment.languages.of(file.extension(), &file.bytes).is_some();
    for file in submission.files.iter().filter(is_source) {
        let sources = vec![source(&file.path, &file.bytes)];
        for problem in assignment.selected().filter(|_| !taken.contains(&sources[0].text)) {
            let id = if submission.files.len() == 1 {
                id.to_owned()
            } else {
                format!("{id}/{}", file.path)
            };
            add(problem, id, sources.clone());
        }
    }
}
