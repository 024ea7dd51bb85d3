//! One student's work on one problem, step by step.

use std::collections::HashMap;

use super::approach::Approach;
use super::batch::{Batch, Item, Progress};
use super::case::Subject;
use super::check::Examinee;
use super::{Grader, flags};
use crate::config::{Problem, Step};
use crate::fault::Fault;
use crate::intake::Choice;
use crate::model::{CaseRun, Concern, Flag, Source, Status, Verdict, Work, fingerprint};
use crate::settings::Group;
use crate::sources::{Sources, stem_and_extension};
use crate::text;
use crate::toolchain::{Entry, Program};
use crate::units::Size;

/// How much of a student's source is stored with the results.
const KEPT_SOURCE: usize = 128 * 1024;

impl<'a> Grader<'a> {
    pub(super) fn work(&self, problem: &Problem, choice: Choice) -> Result<Work, Fault> {
        let mut work = Work { name: problem.name.clone(), ..Work::default() };
        match choice {
            Choice::Missing => work.reason = "no source file was handed in".to_owned(),
            Choice::Unclear(why) | Choice::Stray(why) => {
                (work.status, work.reason) = (Status::Ungraded, why)
            }
            Choice::Found { sources, own_name, notes, rivals } => {
                let doubt = format!(
                    "{} was graded, but the student may have meant {}",
                    sources.files[0].path,
                    text::list(&rivals)
                );
                work.flags.extend((!rivals.is_empty()).then(|| Flag::new(Concern::Files, doubt)));
                let texts = texts_of(&sources);
                (work.notes, work.language) = (notes, Some(sources.language.id.clone()));
                match self.examine(problem, &sources, &texts, own_name.as_deref(), &mut work) {
                    Ok(()) => flags::work(&mut work, problem, &texts, &sources.language),
                    Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                    Err(fault) => {
                        (work.status, work.reason) = (Status::Ungraded, fault.to_string())
                    }
                }
                work.fingerprint =
                    fingerprint(&texts.iter().map(|source| source.text.trim()).collect::<Vec<_>>());
                work.is_template = problem.is_template(&texts[0].text);
                work.sources = within_budget(texts);
            }
        }
        if work.status == Status::Ungraded {
            let failed = work.cases.iter().find(|run| run.verdict == Verdict::JudgeError);
            let detail = failed.map_or(String::new(), |run| format!(": {}", run.message()));
            work.flags.push(Flag::new(Concern::Ungraded, format!("{}{detail}", work.reason)));
        }
        Ok(work)
    }

    fn examine(
        &self,
        problem: &Problem,
        sources: &Sources,
        texts: &[Source],
        own_name: Option<&str>,
        work: &mut Work,
    ) -> Result<(), Fault> {
        let size = Size(sources.files.iter().map(|file| file.bytes.len() as u64).sum());
        if let Some(limit) = problem.largest_source.filter(|limit| size > *limit) {
            (work.status, work.reason) =
                (Status::CompileError, format!("the source is {size}, over the limit of {limit}"));
            return Ok(());
        }
        let given = problem
            .cases()
            .flat_map(|(_, case)| &case.files.0)
            .map(|file| &file.0)
            .chain(&problem.input_file);
        let home = crate::sources::folder_of(&texts[0].path);
        let replaces =
            |name: &&String| texts.iter().any(|own| own.path.strip_prefix(home) == Some(name));
        if let Some(name) = given.into_iter().find(replaces) {
            return Err(Fault::NameClash(name.clone()));
        }
        let approach =
            self.approach(problem, &sources.clone().including(&problem.include), texts)?;
        work.language = Some(approach.plain.language().id.clone());
        work.notes.extend(approach.notes.iter().cloned());
        let examinee = Examinee { problem, program: &approach.plain, texts, own_name };
        let (before, mut progress) = (work.clone(), Progress::new(!problem.is_interactive));
        self.run_steps(&approach, &examinee, &mut progress, work)?;
        if progress.warm_differs {
            *work = before;
            self.run_steps(&approach, &examinee, &mut Progress::new(false), work)?;
        }
        Ok(())
    }

    fn run_steps(
        &self,
        approach: &Approach<'a>,
        examinee: &Examinee,
        progress: &mut Progress,
        work: &mut Work,
    ) -> Result<(), Fault> {
        let Examinee { problem, texts, .. } = *examinee;
        let callers: Vec<Option<Program>> =
            problem.groups.iter().map(|group| caller(&approach.plain, group)).collect();

        let mut runs: Vec<Vec<CaseRun>> = vec![Vec::new(); problem.groups.len()];
        let mut passed = HashMap::<&str, bool>::new();
        let mut waiting = &problem.order[..];
        while !waiting.is_empty() {
            // Steps that need nothing of each other share one batch, to keep all the jobs busy.
            let is_ready = |step: &&Step| {
                problem.part(**step).requires.iter().all(|name| passed.contains_key(&**name))
            };
            let (wave, rest) = waiting.split_at(waiting.iter().take_while(is_ready).count());
            waiting = rest;
            let mut batch = Batch { problem, sources: texts, items: Vec::new() };
            for &step in wave {
                let unmet =
                    problem.part(step).requires.iter().filter(|name| !passed[name.as_str()]);
                let unmet = Some(text::list(unmet)).filter(|names| !names.is_empty());
                let unmet =
                    unmet.map(|names| format!("skipped, since it needs {names} to pass first"));
                match step {
                    Step::Check(at) => {
                        let check = self.check(&problem.checks[at], examinee, unmet, work)?;
                        work.checks.push(check);
                    }
                    Step::Group(at) => batch.items.extend(items(
                        approach,
                        &problem.groups[at],
                        callers[at].as_ref(),
                        unmet,
                    )?),
                }
            }
            let mut finished = self.run_batch(&batch, progress)?.into_iter();
            for &step in wave {
                let Step::Group(at) = step else { continue };
                runs[at] = finished.by_ref().take(problem.groups[at].cases.len()).collect();
                passed.insert(&problem.part(step).name, runs[at].iter().all(CaseRun::accepted));
            }
            let checks = problem.checks.iter().map(|check| &*check.part.name);
            passed.extend(checks.filter_map(|name| {
                Some((name, work.checks.iter().find(|run| run.name == name)?.passed))
            }));
        }
        work.cases = runs.concat();
        work.checks
            .sort_by_key(|run| problem.checks.iter().position(|check| check.part.name == run.name));

        // A file with only functions need not build alone if the groups that call them ran.
        let ran = work.cases.iter().any(|run| run.verdict != Verdict::Skipped);
        let programs = [approach.subject().program]
            .into_iter()
            .filter(|_| problem.samples().is_some() || !ran);
        let complaints = programs.chain(callers.iter().flatten()).map(|program| program.build());
        let complaint = complaints.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().next();
        work.compiler_output = complaint.unwrap_or_default().to_owned();
        (work.status, work.reason) =
            match work.cases.iter().find(|run| run.verdict == Verdict::JudgeError) {
                Some(run) => {
                    (Status::Ungraded, format!("the case {} could not be judged", run.name))
                }
                None if complaint.is_some() && !ran => {
                    (Status::CompileError, first_error(&work.compiler_output))
                }
                None => (Status::Graded, String::new()),
            };
        Ok(())
    }
}

/// The submission behind the driver of a group that calls a function, if its language has one.
pub fn caller<'a>(plain: &Program<'a>, group: &Group) -> Option<Program<'a>> {
    let (drivers, language) = (group.through.as_ref()?, plain.language());
    let function = drivers.function.as_deref().unwrap_or_default();
    let entry = match drivers.sources.get(&language.id) {
        Some(driver) => Entry { driver, function },
        None => Entry::json(language, function).filter(|_| group.calls_with_json())?,
    };
    Some(plain.through(entry))
}

fn items<'b, 'a>(
    approach: &'b Approach<'a>,
    group: &'b Group,
    caller: Option<&'b Program<'a>>,
    unmet: Option<String>,
) -> Result<Vec<Item<'b, 'a>>, Fault> {
    let skip = |why: &str| {
        let skipped = |case: &crate::settings::Case| {
            Item::Known(CaseRun::without_run(&case.name, Verdict::Skipped, why))
        };
        Ok(group.cases.iter().map(skipped).collect())
    };
    let subject = match (caller, &group.through) {
        (Some(program), _) => Subject::new(program, true),
        (None, None) => approach.subject(),
        (None, Some(_)) => {
            let language = approach.plain.language().name();
            return skip(&format!(
                "skipped, since this group calls a function and cannot do so in {language}"
            ));
        }
    };
    let has_bad_syntax = !subject.program.language().build_uses("{out}")
        && approach.subject().program.build()?.is_some();
    if has_bad_syntax || subject.program.build()?.is_some() {
        return skip("skipped, since the program does not build");
    }
    if let Some(why) = unmet {
        return skip(&why);
    }
    let item = |case: &'b crate::settings::Case| {
        let tried = approach
            .samples
            .iter()
            .find(|run| run.name == case.name && run.verdict != Verdict::Skipped);
        tried.map_or(Item::Run(subject, group, case), |run| Item::Known(run.clone()))
    };
    Ok(group.cases.iter().map(item).collect())
}

/// The program's source files, decoded, without its data.
pub fn texts_of(sources: &Sources) -> Vec<Source> {
    let main = stem_and_extension(&sources.files[0].path).1;
    let is_code =
        |extension: &str| extension == main || extension.starts_with('h') && extension.len() < 4;
    let code = sources.files.iter().filter(|file| is_code(stem_and_extension(&file.path).1));
    code.map(|file| Source { path: file.path.clone(), text: text::read(&file.bytes) }).collect()
}

fn within_budget(mut sources: Vec<Source>) -> Vec<Source> {
    let mut room = KEPT_SOURCE;
    for source in &mut sources {
        source.text = text::excerpt(source.text.as_bytes(), room);
        room = room.saturating_sub(source.text.len());
    }
    sources
}

/// The line of a compiler's complaint that says most.
fn first_error(complaint: &str) -> String {
    let lines = || {
        complaint.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
    };
    let says = |word: &str| lines().find(|line| line.contains(word));
    let line = ["undefined reference", "Error:", "error:", "error"]
        .into_iter()
        .find_map(says)
        .or(lines().next());
    text::shorten(line.unwrap_or("the build failed"), 160)
}
