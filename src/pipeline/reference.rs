//! Works out every generated input and golden, without writing any.

use std::path::{Path, PathBuf};

use super::Grader;
use super::case::Subject;
use crate::config::{Problem, fixtures};
use crate::diagnostic::Diagnostic;
use crate::fault::Trouble;
use crate::model::Source;
use crate::settings::{Case, Group, Mode, StaffProgram};
use crate::text;
use crate::toolchain::{Call, Program};

/// A fixture as it should be. With no bytes, it should not be there.
pub struct Wanted {
    pub path: PathBuf,
    pub bytes: Option<Vec<u8>>,
    /// The way that it is saved matters.
    is_raw: bool,
}

impl Wanted {
    fn new(problem: &Problem, group: &Group, path: &Path, bytes: Option<Vec<u8>>) -> Wanted {
        let is_raw = problem.raw_fixtures || group.comparison.mode == Mode::Exact;
        Wanted { path: path.to_owned(), bytes, is_raw }
    }

    pub fn differs(&self) -> bool {
        std::fs::read(&self.path).ok() != self.bytes
    }

    /// What is wrong with the file on disk, whatever system saved it.
    pub fn fault(&self) -> Option<&'static str> {
        match (std::fs::read(&self.path), &self.bytes) {
            (Ok(saved), Some(bytes)) if saved == *bytes => None,
            (Ok(saved), Some(bytes))
                if !self.is_raw
                    && text::clean(&saved).trim_ascii_end()
                        == text::clean(bytes).trim_ascii_end() =>
            {
                None
            }
            (Ok(_), _) => Some("stale"),
            (Err(_), _) => Some("missing"),
        }
    }
}

struct Task<'t> {
    problem: &'t Problem,
    group: &'t Group,
    input: PathBuf,
    golden: PathBuf,
    seed: Option<u64>,
}

impl<'a> Grader<'a> {
    /// The fixtures that the generators and the references make, sorted by path.
    pub fn fixtures(&self) -> Result<Vec<Wanted>, Trouble> {
        let (mut tasks, mut wanted) = (Vec::new(), Vec::new());
        for problem in self.assignment.selected().filter(|problem| problem.tree.is_none()) {
            let on_disk = fixtures::of_problem(problem)?;
            for group in &problem.groups {
                let count = group.generator.as_ref().map(|generator| generator.count);
                let own = || on_disk.iter().filter(|fixture| fixture.group == group.part.name);
                let task = |input: PathBuf, golden: Option<PathBuf>, seed| Task {
                    problem,
                    group,
                    golden: golden.unwrap_or(input.with_extension("ans")),
                    input,
                    seed,
                };
                for fixture in own() {
                    match count.zip(fixtures::seed_of(group, &fixture.path)) {
                        Some((count, seed)) if seed > count => {
                            wanted.push(Wanted::new(problem, group, &fixture.path, None))
                        }
                        None if fixture.is_input => {
                            let golden =
                                own().find(|other| other.case == fixture.case && !other.is_input);
                            tasks.push(task(
                                fixture.path.clone(),
                                golden.map(|golden| golden.path.clone()),
                                None,
                            ));
                        }
                        _ => {}
                    }
                }
                let seeds = 1..=count.unwrap_or(0);
                tasks.extend(
                    seeds.map(|seed| task(fixtures::generated_path(group, seed), None, Some(seed))),
                );
            }
        }
        // Taking the programs in turn lets them build side by side.
        let mut order: Vec<usize> = (0..tasks.len()).collect();
        order.sort_by_key(|&at| at > 0 && std::ptr::eq(tasks[at - 1].group, tasks[at].group));
        wanted
            .extend(self.job_pool.each(&order, |&at| self.make(&tasks[at]))?.into_iter().flatten());
        wanted.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(wanted)
    }

    fn make(&self, task: &Task) -> Result<Vec<Wanted>, Trouble> {
        let Task { problem, group, .. } = *task;
        let mut made = Vec::new();
        let input = match task.seed {
            Some(seed) => {
                let input = self.generate(group, seed)?;
                made.push(Wanted::new(problem, group, &task.input, Some(input.clone())));
                input
            }
            None => crate::settings::read_file(&task.input)?,
        };
        let case = fixtures::unsolved(problem, group, &task.input, &input)?;
        match &group.reference {
            Some(reference) => {
                made.push(Wanted::new(
                    problem,
                    group,
                    &task.golden,
                    Some(self.solve(reference, problem, group, &case)?),
                ));
            }
            None if !task.golden.exists() => {
                let error = Diagnostic::new(format!(
                    "{} is missing, and no program can write it",
                    task.golden.display()
                ));
                return Err(error
                    .help(format!("name a `reference` for `{}`", problem.name))
                    .into());
            }
            None => {}
        }
        Ok(made)
    }

    fn buildable(&self, named: &StaffProgram) -> Result<&Program<'a>, Trouble> {
        let program = self.staff.get(self.toolchains, named)?;
        match program.build()? {
            Some(complaint) => Err(named.error("does not build").help(complaint).into()),
            None => Ok(program),
        }
    }

    /// The input that a group's generator prints for a seed.
    pub(super) fn generate(&self, group: &Group, seed: u64) -> Result<Vec<u8>, Trouble> {
        let named = &group.generator.as_ref().expect("only generated cases have seeds").program;
        let program = self.buildable(named)?;
        let outcome = program.run(&Call { args: vec![seed.to_string()], ..Call::default() })?;
        match outcome.succeeded() {
            true => Ok(outcome.stdout),
            false => Err(named.error(format!("failed on seed {seed}")).help(outcome.stderr).into()),
        }
    }

    /// The reference's answer. If it holds the function that a group calls, it is called like a student's.
    pub(super) fn solve(
        &self,
        named: &StaffProgram,
        problem: &Problem,
        group: &Group,
        case: &Case,
    ) -> Result<Vec<u8>, Trouble> {
        let plain = self.staff.get(self.toolchains, named)?;
        let main = &plain.sources.files[0];
        let source = Source { path: main.path.clone(), text: text::read(&main.bytes) };
        let function = group.through.as_ref().and_then(|drivers| drivers.function.as_ref());
        let caller = super::work::caller(plain, group)
            .filter(|_| function.is_some_and(|name| text::mentions(&source.text, name)));
        let program = match &caller {
            Some(caller) if caller.build()?.is_none() => caller,
            _ => self.buildable(named)?,
        };
        let subject = Subject::new(program, !std::ptr::eq(program, plain));
        let outcome = subject.run(problem, group, case)?;
        let why = match subject.mishap(Some(group.limits), &outcome, &[source]) {
            Some((_, failure)) => format!("{}\n{}", failure.message, outcome.stderr),
            None => return Ok(outcome.stdout),
        };
        Err(named.error(format!("failed on {}", case.path.display())).help(why.trim_end()).into())
    }
}
