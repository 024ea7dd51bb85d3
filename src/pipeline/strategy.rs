//! Decides, on the samples, how a submission is run: as a program or through a driver, and in its
//! extension's language or in that one's fallback.

use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;

use tracing::info;

use super::grader::Grader;
use crate::basics::{Fault, Points, StaffOnly, text};
use crate::cases::{CaseJudge, CaseRunner, RunTarget};
use crate::compare;
use crate::config::Problem;
use crate::files::stem_and_extension;
use crate::model::{CaseRun, Source, Verdict};
use crate::settings::{Case, Drivers, Language};
use crate::syntax;
use crate::toolchain::{DriverEntry, Program, Sources, first_error};

pub struct RunStrategy<'a> {
    /// The submission as it is, in the language that was settled on.
    pub plain: Program<'a>,
    /// The driver in front of it, if it is graded that way.
    driver: Option<Program<'a>>,
    /// The runs of the samples that were made on the way.
    pub samples: Vec<CaseRun>,
    pub notes: Vec<String>,
    pub lack_of_driver: Option<LackOfDriver>,
    driver_crashed: bool,
}

/// The work has the problem's function and is no working program, and nothing can call that.
pub enum LackOfDriver {
    /// It has no entry point.
    OnlyFunction(String),
    /// It has one, which does not seem to pass the input to the function.
    IdleProgram(String),
}

/// How well a strategy does, by the most telling sign first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    builds: bool,
    accepted: usize,
    crashes: Reverse<usize>,
}

impl<'a> RunStrategy<'a> {
    pub fn target(&self) -> RunTarget<'_, 'a> {
        self.driver.as_ref().map_or(RunTarget::plain(&self.plain), RunTarget::driven)
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.samples.iter().filter(|run| run.verdict == verdict).count()
    }

    fn works(&self) -> bool {
        !self.samples.is_empty() && self.samples.iter().all(CaseRun::accepted)
    }

    fn merit(&self) -> Result<Merit, Fault> {
        Ok(Merit {
            builds: !self.plain.build()?.failed(),
            accepted: self.count(Verdict::Accepted),
            crashes: Reverse(self.count(Verdict::RuntimeError)),
        })
    }

    /// Whether it fails in a way that the wrong language would explain.
    fn breaks_down(&self) -> Result<bool, Fault> {
        let crashes = self.driver_crashed || self.count(Verdict::RuntimeError) > 0;
        Ok(!self.works() && (crashes || self.plain.build()?.failed()))
    }
}

pub fn choose<'a>(
    grader: &Grader<'a>,
    problem: &Problem,
    sources: &Sources,
    texts: &[Source],
) -> Result<RunStrategy<'a>, Fault> {
    let sources = &sources.clone().run_under(&problem.running);

    let fallback = sources.language.fallback.as_ref().filter(|id| problem.allows(id));
    let fallback =
        fallback.and_then(|id| grader.assignment.languages_of(problem).get(id)).filter(|other| {
            !sources.plan.is_by_commands()
                && !sources.has_notebook()
                && texts.iter().any(|it| syntax::looks_like(other, &it.text))
        });
    let samples = Samples { judge: grader.case_judge(problem, texts), problem };
    let first = samples.in_one_language(sources, fallback.is_some())?;
    let Some(language) = fallback.filter(|_| !first.works() || first.driver.is_some()) else {
        return Ok(first);
    };

    info!(target: "language", "the source has signs of {}, so it is tried as that too", language.name());
    let in_fallback = Sources { language: language.clone(), ..sources.clone() };
    let mut second = match samples.in_one_language(&in_fallback, true) {
        Ok(second) => second,
        Err(Fault::Interrupted) => return Err(Fault::Interrupted),
        Err(_) if !first.breaks_down()? => return Ok(first),
        Err(fault @ Fault::InCase { .. }) => return Err(fault),
        Err(fault) => {
            return Err(Fault::InFallbackLanguage {
                file: texts[0].path.clone(),
                language: language.name().to_owned(),
                fault: Box::new(fault),
            });
        }
    };
    if !second.works() && (first.works() || second.merit()? <= first.merit()?) {
        info!(target: "language", "it does no better so, and stays {}", sources.language.name());
        return Ok(first);
    }
    let (own, other) = (sources.language.name(), language.name());
    let note = format!("it is written in {other}, not {own}, and was graded as that");
    info!(target: "language", "{note}");
    second.notes.insert(0, note);
    Ok(second)
}

/// A problem's samples, on which each way of running the submission is tried.
struct Samples<'s, 'a> {
    judge: CaseJudge<'s, 'a>,
    problem: &'s Problem,
}

impl<'a> Samples<'_, 'a> {
    /// `must_try` runs the samples even if there is no driver to choose.
    fn in_one_language(&self, sources: &Sources, must_try: bool) -> Result<RunStrategy<'a>, Fault> {
        let Samples { judge, problem } = *self;
        let mut strategy = RunStrategy {
            plain: judge.services.toolchains.program(sources)?,
            driver: None,
            samples: Vec::new(),
            notes: Vec::new(),
            lack_of_driver: None,
            driver_crashed: false,
        };
        let is_built = problem.groups.iter().any(|group| group.has_fixtures());
        if is_built && strategy.plain.build()?.failed() {
            try_other_helpers(&mut strategy)?;
            self.try_without_start(&mut strategy)?;
        }
        let driver = problem.fallback.sources.get(&sources.language.id);
        let function = self.function_to_call(&sources.language);
        if must_try || function.is_some() {
            strategy.samples = self.run(strategy.target())?;
        }
        match (function.filter(|_| !strategy.works()), driver) {
            (None, _) => {}
            (Some(function), Some(driver)) => {
                self.try_driver(DriverEntry { driver, function: &function }, &mut strategy)?;
            }
            (Some(function), None) => {
                strategy.lack_of_driver = self.lack_of_driver(&function, &strategy);
            }
        }
        Ok(strategy)
    }

    /// A broken program beside the main file must not cost the groups that only call its functions.
    fn try_without_start(&self, strategy: &mut RunStrategy) -> Result<(), Fault> {
        let plain = &strategy.plain;
        let calls_functions = self.problem.groups.iter().any(|group| group.drivers().is_some());
        let Some(start) = plain.sources.start.as_ref().filter(|_| calls_functions) else {
            return Ok(());
        };
        let Some(error) = plain.build()?.complaint().map(first_error) else { return Ok(()) };
        let alone = plain.beside(&plain.sources.without_start());
        if !alone.build()?.failed() {
            let note = format!("{start} was left out, since it does not build: {error}");
            info!(target: "helpers", "{note}");
            strategy.notes.push(note);
            strategy.plain = alone;
        }
        Ok(())
    }

    fn has_entry_point(&self, program: &Program) -> bool {
        let mut all = program.sources.files.iter().chain(program.sources.provided());
        let language = program.language();
        program.sources.start.is_some()
            || program.sources.plan.is_by_commands()
            || all.any(|file| {
                language.reads(file.extension()) && syntax::has_entry_point(language, &file.text())
            })
    }

    fn lack_of_driver(&self, function: &str, strategy: &RunStrategy) -> Option<LackOfDriver> {
        let (plain, runs) = (&strategy.plain, &strategy.samples[..]);
        let main = &self.judge.sources[0].text;
        let language = plain.language();
        let has_none = function.is_empty() && syntax::function_names(language, main).is_empty();
        if has_none || self.problem.is_template(main) || self.problem.samples().is_none() {
            return None;
        }
        let function = if function.is_empty() { "a function" } else { function };
        let lack = format!("the assignment has no driver to call that in {}", language.name());
        let is_idle = self.ignores_input(runs);
        // Where the language's syntax is not known, anything may be a program.
        let is_silent = !runs.is_empty() && runs.iter().all(prints_nothing);
        let is_alone = if language.rules.is_none() && language.entry.is_none() {
            is_silent
        } else {
            !self.has_entry_point(plain) && (is_idle || runs.iter().all(crashes))
        };
        if is_alone {
            let why = format!("it has {function} and no program around it, and {lack}");
            return Some(LackOfDriver::OnlyFunction(why));
        }
        let why = format!("its output does not depend on the input; it has {function}, but {lack}");
        is_idle.then_some(LackOfDriver::IdleProgram(why))
    }

    /// Whether it prints nothing, or one answer to samples that have several.
    fn ignores_input(&self, runs: &[CaseRun]) -> bool {
        let cases = self.problem.samples().map_or(&[][..], |group| &group.cases);
        let answer = |(case, run): (&Case, &CaseRun)| match run.failure_for_staff() {
            Some(failure) => failure.answer.clone(),
            None => compare::answer_hash(&case.golden),
        };
        let answers = HashSet::<String>::from_iter(cases.iter().zip(runs).map(answer));
        let goldens_differ = cases.iter().any(|case| case.golden != cases[0].golden);
        !runs.is_empty() && runs.iter().all(prints_nothing)
            || goldens_differ && answers.len() == 1 && !answers.contains("")
    }

    /// The driver is used if it does better. If it does as well, then only where the program is no
    /// real one: a function that misses the same samples either way may still pass other cases.
    fn prefers(&self, driven: &[CaseRun], strategy: &RunStrategy) -> bool {
        let earned = |runs: &[CaseRun]| runs.iter().map(CaseRun::earned).sum::<Points>();
        let plain = &strategy.samples[..];
        if driven.is_empty() {
            return false;
        }
        match earned(driven).cmp(&earned(plain)) {
            Ordering::Greater => true,
            Ordering::Less => false,
            Ordering::Equal => {
                let is_idle = plain.iter().all(crashes) || self.ignores_input(plain);
                let answers = !driven.iter().all(|run| crashes(run) || prints_nothing(run));
                if self.has_entry_point(&strategy.plain) {
                    is_idle && answers || plain.iter().zip(driven).all(adds_words)
                } else {
                    is_idle || answers
                }
            }
        }
    }

    /// The problem's function as the student spells it; empty if the drivers name none.
    fn function_to_call(&self, language: &Language) -> Option<String> {
        let Drivers { function, sources } = &self.problem.fallback;
        let Some(function) = function else { return (!sources.is_empty()).then(String::new) };
        self.judge
            .sources
            .iter()
            .find_map(|source| syntax::spelling_of(language, function, &source.text))
    }

    fn try_driver(&self, entry: DriverEntry, strategy: &mut RunStrategy<'a>) -> Result<(), Fault> {
        info!(target: "driver", "it does not pass the samples as a program, so they are tried through the driver");
        let program = strategy.plain.behind_driver(entry);
        let samples = self.run(RunTarget::driven(&program))?;
        let function = if entry.function.is_empty() { "its function" } else { entry.function };
        if self.prefers(&samples, strategy) {
            let alone =
                if strategy.samples.is_empty() { "does not build" } else { "fails the samples" };
            strategy.notes.push(format!(
                "it {alone} as a program, so it was graded by calling {function} through a driver"
            ));
            info!(target: "driver", "the samples do better through the driver, so all cases are run that way");
            strategy.driver = Some(program);
            strategy.samples = samples;
        } else if let Some(run) = samples.iter().find(|run| !run.accepted()) {
            info!(target: "driver", "the driver fails {} too, so it stays a program", run.name);
            strategy.driver_crashed = run.verdict == Verdict::RuntimeError;
            if self.problem.samples().is_some_and(|group| group.visible) {
                let (case, message) = (&run.name, run.message_for_staff());
                strategy.notes.push(format!(
                    "calling {function} through a driver fails {case} too: {message}"
                ));
            }
        } else {
            info!(target: "driver", "it does not build with the driver, and stays a program");
            let complaint = program.build()?.complaint().map(first_error);
            if let Some(error) = complaint.filter(|_| !self.has_entry_point(&strategy.plain)) {
                strategy.notes.push(format!("{function} cannot be called by a driver: {error}"));
            }
        }
        Ok(())
    }

    /// Nothing if the program does not build. It stops where the rule on time-outs would.
    fn run(&self, target: RunTarget) -> Result<Vec<CaseRun>, Fault> {
        let Some(group) = self.problem.samples() else { return Ok(Vec::new()) };
        if target.program.build()?.failed() {
            return Ok(Vec::new());
        }
        let runs = CaseRunner::for_a_trial(self.judge).run_group(target, group, &[])?;
        match runs.iter().find(|run| run.verdict == Verdict::JudgeError) {
            Some(run) => Err(fault_in(run)),
            None => Ok(runs),
        }
    }
}

fn crashes(run: &CaseRun) -> bool {
    run.verdict == Verdict::RuntimeError
}

/// Whether the program prints the function's wrong answer among other text, such as a prompt.
fn adds_words((plain, driven): (&CaseRun, &CaseRun)) -> bool {
    let Some((whole, bare)) = plain.failure_for_staff().zip(driven.failure_for_staff()) else {
        return false;
    };
    let (whole, bare) = (whole.output.trim(), bare.output.trim());
    driven.verdict == Verdict::WrongAnswer
        && !bare.is_empty()
        && whole != bare
        && text::mentions(whole, bare)
}

fn prints_nothing(run: &CaseRun) -> bool {
    run.verdict == Verdict::WrongAnswer
        && run
            .failure_for_staff()
            .is_some_and(|failure| failure.answer == compare::answer_hash(b""))
}

fn try_other_helpers(strategy: &mut RunStrategy) -> Result<(), Fault> {
    for other in strategy.plain.sources.with_other_helpers() {
        info!(target: "helpers", "it does not build, so it is tried with other helpers");
        let other = strategy.plain.beside(&other);
        if other.build()?.failed() {
            continue;
        }
        let paths: Vec<&String> = match &other.sources.project {
            Some(tree) => tree.linked.iter().collect(),
            None => other.sources.files.iter().map(|file| &file.path).collect(),
        };
        let main = paths[0];
        let is_helper = |path: &&String| {
            *path != main && stem_and_extension(path).1 == stem_and_extension(main).1
        };
        let helpers = text::list(paths.iter().copied().filter(is_helper));
        strategy.notes.push(if helpers.is_empty() {
            format!("{main} was built alone, since it does not build with the other sources")
        } else {
            format!("{main} was built with {helpers}, since that is how it builds")
        });
        info!(target: "helpers", "{}", strategy.notes[strategy.notes.len() - 1]);
        strategy.plain = other;
        break;
    }
    Ok(())
}

/// The fault behind a run that could not be judged.
pub fn fault_in(run: &CaseRun) -> Fault {
    Fault::InCase {
        case: run.name.clone(),
        why: StaffOnly::new(run.message_for_staff().to_owned()),
    }
}
