//! Works out every generated input and golden, without writing any.

use std::path::{Path, PathBuf};

use super::solve::{Solved, Solver, as_golden, generate};
use super::{student_tests, tolerance_width};
use crate::basics::{Diagnostic, Trouble, text};
use crate::compare::{self, Judgement};
use crate::config::fixtures::{self, Fixture};
use crate::config::{Problem, goldens, test_list};
use crate::files::read_file;
use crate::pipeline::Grader;
use crate::settings::{Case, ExitGolden, Group, GroupKind, Mode, StaffProgram};

/// A fixture as it should be. With no bytes, it should not be there.
pub struct Wanted {
    pub path: PathBuf,
    pub bytes: Option<Vec<u8>>,
    /// The way that it is saved matters.
    is_raw: bool,
}

impl Wanted {
    fn new(problem: &Problem, group: &Group, path: &Path, bytes: Option<Vec<u8>>) -> Wanted {
        let is_raw = problem.raw_fixtures
            || group.comparison.mode == Mode::Exact
            || bytes.as_ref().is_some_and(|bytes| bytes.contains(&0));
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
struct ToMake<'t> {
    problem: &'t Problem,
    group: &'t Group,
    input: PathBuf,
    golden: PathBuf,
    seed: Option<u64>,
}

pub struct Fixtures {
    /// Sorted by path.
    pub wanted: Vec<Wanted>,
    /// How many cases a reference was run on. It passes those whose goldens are written by hand.
    pub solved: usize,
    /// How wide each bare `tolerance` is on these goldens.
    pub tolerances: Vec<String>,
    /// What was seen of each group's mutants.
    pub mutants: Vec<String>,
}

/// What the generators and the references make.
pub fn fixtures(grader: &Grader) -> Result<Fixtures, Trouble> {
    let mut tasks = Vec::new();
    let mut wanted = Vec::new();
    let mut inline = Vec::new();
    for problem in grader.assignment.selected().filter(|problem| !problem.is_package()) {
        let on_disk = fixtures::of_problem(problem)?;
        for group in &problem.groups {
            let own: Vec<&Fixture> =
                on_disk.iter().filter(|fixture| fixture.group == group.part.name).collect();
            tasks.extend(tasks_of(problem, group, &own));
            if let Some(solver) = Solver::of(grader, problem, group) {
                let cases = fixtures::inline_cases(problem, group).into_iter();
                let due = cases.filter(|case| !is_waived(problem, &case.name));
                inline.extend(due.map(|case| (solver, case)));
            }
            let surplus = own.iter().filter(|fixture| {
                generated_seed(group, fixture).is_some_and(|seed| seed > seeds_of(group))
            });
            wanted.extend(surplus.map(|fixture| Wanted::new(problem, group, &fixture.path, None)));
        }
    }
    // Taking the programs in turn lets them build side by side.
    let mut order: Vec<usize> = (0..tasks.len()).collect();
    order.sort_by_key(|&at| at > 0 && std::ptr::eq(tasks[at - 1].group, tasks[at].group));
    let made = grader.services.job_pool.each(&order, |&at| match make(grader, &tasks[at]) {
        // The other suites still have to say what they leave out.
        Err(Trouble::Mistake(mistake)) if tasks[at].group.suite().is_some() => Ok(Err(mistake)),
        made => made.map(Ok),
    })?;
    for files in made {
        wanted.extend(files?);
    }
    grader.services.job_pool.each(&inline, |(solver, case)| solver.require_pass(case))?;
    wanted.sort_by(|a, b| a.path.cmp(&b.path));
    let solved = inline.len() + tasks.iter().filter(|task| task.group.reference.is_some()).count();
    let tolerances = tolerances(&tasks, &wanted);
    let groups = grader.assignment.selected().flat_map(|problem| &problem.groups);
    let with_mutants = Vec::from_iter(groups.filter_map(|it| Some((it, it.student_tests()?))));
    let check = |&(group, tests): &(&Group, _)| student_tests::check(grader, group, tests);
    let mutants = grader.services.job_pool.each(&with_mutants, check)?;
    Ok(Fixtures { wanted, solved, tolerances, mutants })
}

fn tolerances(tasks: &[ToMake], wanted: &[Wanted]) -> Vec<String> {
    let mut sentences = Vec::new();
    for of_group in tasks.chunk_by(|one, next| std::ptr::eq(one.group, next.group)) {
        let ToMake { problem, group, .. } = of_group[0];
        if group.has_fixtures() && group.comparison.tolerance.is_some() {
            let goldens = Vec::from_iter(of_group.iter().filter_map(|it| golden_of(it, wanted)));
            let width = tolerance_width::of(group, goldens.iter().map(Vec::as_slice));
            let place = format!("in `{}` of `{}`", group.part.name, problem.name);
            sentences.extend(width.map(|width| format!("{place}, {width}")));
        }
    }
    sentences
}

/// As it is going to be written, or else as it was by hand.
fn golden_of(task: &ToMake, wanted: &[Wanted]) -> Option<Vec<u8>> {
    match wanted.binary_search_by(|file| file.path.cmp(&task.golden)) {
        Ok(at) => wanted[at].bytes.clone(),
        Err(_) => std::fs::read(&task.golden).ok(),
    }
}

fn is_waived(problem: &Problem, case: &str) -> bool {
    problem.waivers.iter().any(|waiver| waiver.case == case)
}

fn seeds_of(group: &Group) -> u64 {
    group.generator.as_ref().map_or(0, |generator| generator.count)
}

fn generated_seed(group: &Group, fixture: &Fixture) -> Option<u64> {
    group.generator.as_ref().and(fixtures::seed_of(group, &fixture.path))
}

/// The inputs that were written by hand, then those to generate.
fn tasks_of<'t>(problem: &'t Problem, group: &'t Group, on_disk: &[&Fixture]) -> Vec<ToMake<'t>> {
    let mut tasks = Vec::new();
    let only = |path: PathBuf| {
        vec![ToMake { problem, group, input: path.clone(), golden: path, seed: None }]
    };
    match group.kind {
        GroupKind::Cases | GroupKind::Function(_) if group.inline_cases.is_empty() => {}
        GroupKind::Cases | GroupKind::Function(_) | GroupKind::OwnCommands => return tasks,
        GroupKind::Suite(_) => return only(test_list::path(group)),
        GroupKind::StudentTests(_) => return tasks,
        GroupKind::Command(_) => {
            let case = fixtures::command_case(problem, group);
            return if is_waived(problem, &case.name) { tasks } else { only(case.path) };
        }
    }
    let inputs = on_disk.iter().filter(|one| one.is_input && !is_waived(problem, &one.case));
    for input in inputs.filter(|one| generated_seed(group, one).is_none()) {
        let golden = on_disk.iter().find(|other| other.case == input.case && !other.is_input);
        let golden = golden.map_or(input.path.with_extension("ans"), |golden| golden.path.clone());
        tasks.push(ToMake { problem, group, input: input.path.clone(), golden, seed: None });
    }
    for seed in 1..=seeds_of(group) {
        let input = fixtures::generated_path(group, seed);
        let golden = input.with_extension("ans");
        tasks.push(ToMake { problem, group, input, golden, seed: Some(seed) });
    }
    tasks
}

fn make(grader: &Grader, task: &ToMake) -> Result<Vec<Wanted>, Trouble> {
    let ToMake { problem, group, .. } = *task;
    if let Some(suite) = group.suite().filter(|suite| suite.is_of_notebooks()) {
        // It has no list to write, but a reference has to pass it all the same.
        if group.reference.is_some() {
            super::test_list::of_reference(grader, problem, group, suite)?;
        }
        return Ok(Vec::new());
    }
    if let Some(suite) = group.suite() {
        let list =
            test_list::to_bytes(super::test_list::of_reference(grader, problem, group, suite)?);
        return Ok(vec![Wanted::new(problem, group, &task.golden, Some(list))]);
    }
    let mut made = Vec::new();
    let input = match task.seed {
        Some(seed) => {
            let input = generate(grader, group, seed)?;
            made.push(Wanted::new(problem, group, &task.input, Some(input.clone())));
            input
        }
        None => fixtures::saved_input(&task.input)?,
    };
    let case = fixtures::unsolved(problem, group, &task.input, &input)?;
    let Some(solver) = Solver::of(grader, problem, group) else {
        if !group.has_fixtures() {
            return Ok(made);
        }
        let advice = format!("name a `reference` for `{}`, or write it by hand", problem.name);
        let read = goldens::add(problem, group, &mut case.clone(), &task.golden);
        return read.map(|()| made).map_err(|error| error.help(advice).into());
    };
    let solved = solver.solve(&case)?;
    if group.has_fixtures() {
        made.extend(Writer { task, named: solver.named }.goldens(&case, solved)?);
    }
    Ok(made)
}

/// Turns one run of a reference into the files of its case.
struct Writer<'w> {
    task: &'w ToMake<'w>,
    named: &'w StaffProgram,
}

impl Writer<'_> {
    fn goldens(&self, case: &Case, solved: Solved) -> Result<Vec<Wanted>, Diagnostic> {
        let ToMake { group, input, golden, .. } = self.task;
        let mut made = Vec::new();
        if group.expect.stdout && case.dialogue.is_none() {
            if group.comparison.mode == Mode::Json
                && let Err(error) = serde_json::from_slice::<serde_json::Value>(&solved.stdout)
            {
                let why = format!("gives no JSON value for {}: {error}", input.display());
                return Err(self.named.error(why));
            }
            made.push(self.text(golden, solved.stdout)?);
        }
        if group.expect.stderr {
            made.push(self.text(&goldens::beside(input, "err"), solved.stderr)?);
        }
        if group.expect.exit {
            made.push(self.exit(&goldens::beside(input, "exit"), solved.exit_code)?);
        }
        for (name, bytes) in group.expect.files.iter().zip(solved.files) {
            let [path, mark] = goldens::of_file(input, name);
            let (wanted, unwanted) = match bytes {
                Some(bytes) => (self.text(&path, bytes)?, mark),
                None => (self.wanted(&mark, Some(Vec::new())), path),
            };
            made.push(wanted);
            made.extend(unwanted.exists().then(|| self.wanted(&unwanted, None)));
        }
        Ok(made)
    }

    fn wanted(&self, path: &Path, bytes: Option<Vec<u8>>) -> Wanted {
        Wanted::new(self.task.problem, self.task.group, path, bytes)
    }

    /// A golden that is only searched for may have been written by hand, so it is kept.
    fn text(&self, path: &Path, printed: Vec<u8>) -> Result<Wanted, Diagnostic> {
        let ToMake { problem, group, .. } = self.task;
        if !group.comparison.mode.searches() || !path.exists() || printed.contains(&0) {
            return Ok(self.wanted(path, Some(as_golden(group, printed))));
        }
        let golden = goldens::read(problem, group, path)?;
        match compare::judge_text(&group.comparison, &golden, &printed) {
            Judgement::Right => Ok(self.wanted(path, Some(read_file(path)?))),
            Judgement::Partial(_, failure) | Judgement::Wrong(failure) => {
                Err(self.mismatch(path, &failure.message))
            }
        }
    }

    fn exit(&self, path: &Path, code: Option<i32>) -> Result<Wanted, Diagnostic> {
        let golden =
            path.exists().then(|| goldens::read_exit(self.task.group, path)).transpose()?;
        match (golden, code) {
            (Some(ExitGolden::Nonzero), Some(0)) => Err(self.mismatch(path, "it exits with 0")),
            (Some(ExitGolden::Any), _) | (Some(ExitGolden::Nonzero), Some(_)) => {
                Ok(self.wanted(path, Some(read_file(path)?)))
            }
            (_, Some(code)) => {
                Ok(self.wanted(path, Some(format!("{}\n", code as u8).into_bytes())))
            }
            (_, None) => Ok(self.wanted(path, Some(b"any\n".to_vec()))),
        }
    }

    fn mismatch(&self, path: &Path, why: &str) -> Diagnostic {
        let error = self.named.error(format!("does not match {}: {why}", path.display()));
        error.help(
            "such a golden is never overwritten; correct it, or delete it to have it written anew",
        )
    }
}
