//! Works out every generated input and golden, without writing any.

use std::path::{Path, PathBuf};

use super::grader::Grader;
use crate::cases::{RunTarget, function_caller};
use crate::config::Problem;
use crate::config::fixtures::{self, Fixture};
use crate::diagnostic::Diagnostic;
use crate::fault::Trouble;
use crate::model::Source;
use crate::settings::{Case, Group, Mode, StaffProgram, read_file};
use crate::toolchain::{Call, Program};
use crate::{syntax, text};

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
    pub fn complaint(&self) -> Option<String> {
        let flaw = match (std::fs::read(&self.path), &self.bytes) {
            (Ok(saved), Some(bytes)) if self.is_as_good(&saved, bytes) => return None,
            (Ok(_), _) => "stale",
            (Err(_), _) => "missing",
        };
        Some(format!("{flaw}: {}", self.path.display()))
    }

    fn is_as_good(&self, saved: &[u8], wanted: &[u8]) -> bool {
        saved == wanted
            || !self.is_raw
                && text::clean(saved).trim_ascii_end() == text::clean(wanted).trim_ascii_end()
    }
}

/// One case to make.
struct Task<'t> {
    problem: &'t Problem,
    group: &'t Group,
    input: PathBuf,
    golden: PathBuf,
    seed: Option<u64>,
}

/// The fixtures that the generators and the references make, sorted by path.
pub fn fixtures(grader: &Grader) -> Result<Vec<Wanted>, Trouble> {
    let mut tasks = Vec::new();
    let mut wanted = Vec::new();
    for problem in grader.assignment.selected().filter(|problem| problem.tree.is_none()) {
        let on_disk = fixtures::of_problem(problem)?;
        for group in &problem.groups {
            let own: Vec<&Fixture> =
                on_disk.iter().filter(|fixture| fixture.group == group.part.name).collect();
            tasks.extend(tasks_of(problem, group, &own));
            let surplus = own.iter().filter(|fixture| {
                generated_seed(group, fixture).is_some_and(|seed| seed > seeds_of(group))
            });
            wanted.extend(surplus.map(|fixture| Wanted::new(problem, group, &fixture.path, None)));
        }
    }
    // Taking the programs in turn lets them build side by side.
    let mut order: Vec<usize> = (0..tasks.len()).collect();
    order.sort_by_key(|&at| at > 0 && std::ptr::eq(tasks[at - 1].group, tasks[at].group));
    let made = grader.services.job_pool.each(&order, |&at| make(grader, &tasks[at]))?;
    wanted.extend(made.into_iter().flatten());
    wanted.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(wanted)
}

fn seeds_of(group: &Group) -> u64 {
    group.generator.as_ref().map_or(0, |generator| generator.count)
}

fn generated_seed(group: &Group, fixture: &Fixture) -> Option<u64> {
    group.generator.as_ref().and(fixtures::seed_of(group, &fixture.path))
}

/// The inputs that were written by hand, then those to generate.
fn tasks_of<'t>(problem: &'t Problem, group: &'t Group, on_disk: &[&Fixture]) -> Vec<Task<'t>> {
    let mut tasks = Vec::new();
    for input in on_disk.iter().filter(|one| one.is_input && generated_seed(group, one).is_none()) {
        let golden = on_disk.iter().find(|other| other.case == input.case && !other.is_input);
        let golden = golden.map_or(input.path.with_extension("ans"), |golden| golden.path.clone());
        tasks.push(Task { problem, group, input: input.path.clone(), golden, seed: None });
    }
    for seed in 1..=seeds_of(group) {
        let input = fixtures::generated_path(group, seed);
        tasks.push(Task {
            problem,
            group,
            golden: input.with_extension("ans"),
            input,
            seed: Some(seed),
        });
    }
    tasks
}

fn make(grader: &Grader, task: &Task) -> Result<Vec<Wanted>, Trouble> {
    let Task { problem, group, .. } = *task;
    let mut made = Vec::new();
    let input = match task.seed {
        Some(seed) => {
            let input = generate(grader, group, seed)?;
            made.push(Wanted::new(problem, group, &task.input, Some(input.clone())));
            input
        }
        None => read_file(&task.input)?,
    };
    let case = fixtures::unsolved(problem, group, &task.input, &input)?;
    if let Some(reference) = &group.reference {
        let golden = solve(grader, reference, problem, group, &case)?;
        if group.comparison.mode == Mode::Json
            && let Err(error) = serde_json::from_slice::<serde_json::Value>(&golden)
        {
            return Err(reference
                .error(format!("gives no JSON value for {}: {error}", task.input.display()))
                .into());
        }
        made.push(Wanted::new(problem, group, &task.golden, Some(golden)));
    } else if !task.golden.exists() {
        let error = Diagnostic::new(format!(
            "{} is missing, and no program can write it",
            task.golden.display()
        ));
        return Err(error.help(format!("name a `reference` for `{}`", problem.name)).into());
    }
    Ok(made)
}

fn buildable<'g, 'a>(
    grader: &'g Grader<'a>,
    named: &StaffProgram,
) -> Result<&'g Program<'a>, Trouble> {
    let program = grader.services.staff.get(named)?;
    match program.build()? {
        Some(complaint) => Err(named.error("does not build").help(complaint).into()),
        None => Ok(program),
    }
}

/// The input that a group's generator prints for a seed.
pub(super) fn generate(grader: &Grader, group: &Group, seed: u64) -> Result<Vec<u8>, Trouble> {
    let named = &group.generator.as_ref().expect("only generated cases have seeds").program;
    let call = Call { args: vec![seed.to_string()], ..Call::default() };
    let outcome = buildable(grader, named)?.run(&call)?;
    if !outcome.succeeded() {
        return Err(named.error(format!("failed on seed {seed}")).help(outcome.stderr).into());
    }
    Ok(outcome.stdout)
}

/// The reference's answer. If it declares the function that a group calls, it is called like a student's.
pub(super) fn solve(
    grader: &Grader,
    named: &StaffProgram,
    problem: &Problem,
    group: &Group,
    case: &Case,
) -> Result<Vec<u8>, Trouble> {
    let plain = grader.services.staff.get(named)?;
    let main = &plain.sources.files[0];
    let source = Source { path: main.path.clone(), text: text::read(&main.bytes) };
    let function = group.function_call.as_ref().and_then(|drivers| drivers.function.as_ref());
    let declares_it = function.is_some_and(|name| {
        syntax::spelling_of(plain.language(), name, &source.text).as_ref() == Some(name)
    });
    let caller = function_caller(plain, group).filter(|_| declares_it);
    let target = match &caller {
        Some(caller) if caller.build()?.is_none() => RunTarget::driven(caller),
        _ => RunTarget::plain(buildable(grader, named)?),
    };
    let outcome = target.run(&problem.running, group, case)?;
    let Some((_, failure)) = target.failure_verdict(group.limits, &outcome, &[source]) else {
        return Ok(outcome.stdout);
    };
    let why = format!("{}\n{}", failure.message, outcome.stderr);
    Err(named.error(format!("failed on {}", case.path.display())).help(why.trim_end()).into())
}
