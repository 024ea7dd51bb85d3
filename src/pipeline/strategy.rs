//! Decides, on the samples, how a submission is run: as a program or through a driver, and in its
//! extension's language or in that one's fallback.

use std::cmp::Reverse;

use tracing::info;

use super::grader::Grader;
use crate::basics::{Fault, StaffOnly, text};
use crate::cases::{CaseJudge, CaseRunner, RunTarget};
use crate::config::Problem;
use crate::files::stem_and_extension;
use crate::model::{CaseRun, Source, Verdict};
use crate::settings::Language;
use crate::syntax;
use crate::toolchain::{DriverEntry, Program, Sources};

pub struct RunStrategy<'a> {
    /// The submission as it is, in the language that was settled on.
    pub plain: Program<'a>,
    /// The driver in front of it, if it is graded that way.
    driver: Option<Program<'a>>,
    /// The runs of the samples that were made on the way.
    pub samples: Vec<CaseRun>,
    pub notes: Vec<String>,
    driver_crashed: bool,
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
    let sources = &Sources { support: problem.running.support.clone(), ..sources.clone() };

    let fallback = sources.language.fallback.as_ref().filter(|id| problem.allows(id));
    let fallback =
        fallback.and_then(|id| grader.assignment.languages_of(problem).get(id)).filter(|other| {
            !sources.plan.is_by_commands()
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
            driver_crashed: false,
        };
        let is_built = problem.groups.iter().any(|group| group.has_fixtures());
        if is_built && strategy.plain.build()?.failed() {
            try_other_helpers(&mut strategy)?;
        }
        let driver = problem.fallback.sources.get(&sources.language.id);
        if must_try || driver.is_some() {
            strategy.samples = self.run(strategy.target())?;
        }
        if let Some(driver) = driver.filter(|_| !strategy.works())
            && let Some(function) = self.function_to_call(&sources.language)
        {
            self.try_driver(DriverEntry { driver, function: &function }, &mut strategy)?;
        }
        Ok(strategy)
    }

    /// The problem's function as the student spells it; empty if the problem names none.
    fn function_to_call(&self, language: &Language) -> Option<String> {
        let Some(function) = &self.problem.fallback.function else { return Some(String::new()) };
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
        match samples.iter().find(|run| !run.accepted()) {
            None if !samples.is_empty() => {
                let alone = if strategy.samples.is_empty() {
                    "does not build"
                } else {
                    "fails the samples"
                };
                strategy.notes.push(format!(
                "it {alone} as a program, so it was graded by calling {function} through a driver"
            ));
                info!(target: "driver", "the samples pass through the driver, so all cases are run that way");
                strategy.driver = Some(program);
                strategy.samples = samples;
            }
            None => {
                info!(target: "driver", "it does not build with the driver, and stays a program")
            }
            Some(run) => {
                info!(target: "driver", "the driver fails {} too, so it stays a program", run.name);
                strategy.driver_crashed = run.verdict == Verdict::RuntimeError;
                if self.problem.samples().is_some_and(|group| group.visible) {
                    let (case, message) = (&run.name, run.message_for_staff());
                    strategy.notes.push(format!(
                        "calling {function} through a driver fails {case} too: {message}"
                    ));
                }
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
