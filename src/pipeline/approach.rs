//! Decides, on the samples, how a submission is run: as a program or through a driver, and in its
//! extension's language or in that one's fallback.

use super::Grader;
use super::batch::Batch;
use super::case::Subject;
use crate::config::Problem;
use crate::fault::Fault;
use crate::model::{CaseRun, Source, Verdict};
use crate::settings::Pattern;
use crate::sources::Sources;
use crate::toolchain::{Entry, Program, spelling_of};

pub struct Approach<'a> {
    /// The submission as it is, in the language that was settled on.
    pub plain: Program<'a>,
    /// The driver in front of it, if it is graded that way.
    pub driver: Option<Program<'a>>,
    /// The runs of the samples that were made on the way.
    pub samples: Vec<CaseRun>,
    pub notes: Vec<String>,
    driver_crashed: bool,
}

impl<'a> Approach<'a> {
    pub fn subject(&self) -> Subject<'_, 'a> {
        Subject::new(self.driver.as_ref().unwrap_or(&self.plain), self.driver.is_some())
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.samples.iter().filter(|run| run.verdict == verdict).count()
    }

    fn works(&self) -> bool {
        !self.samples.is_empty() && self.count(Verdict::Accepted) == self.samples.len()
    }
}

impl<'a> Grader<'a> {
    pub(super) fn approach(
        &self,
        problem: &Problem,
        sources: &Sources,
        texts: &[Source],
    ) -> Result<Approach<'a>, Fault> {
        let fallback = sources.language.fallback.as_ref().filter(|id| problem.allows(id));
        let fallback = fallback.and_then(|id| self.assignment.languages.get(id));
        let fallback = fallback
            .filter(|other| texts.iter().any(|source| Pattern::finds(&other.signs, &source.text)));
        let first = self.approach_in(problem, sources, texts, fallback.is_some())?;
        let builds = first.plain.build()?.is_none();
        let Some(language) = fallback.filter(|_| !first.works() || first.driver.is_some()) else {
            return Ok(first);
        };

        let (own, other) = (sources.language.name(), language.name());
        let sources = Sources { language: language.clone(), ..sources.clone() };
        let mut second = match self.approach_in(problem, &sources, texts, true) {
            Err(Fault::Interrupted) => return Err(Fault::Interrupted),
            Err(_) if first.works() => return Ok(first),
            Err(fault)
                if !builds || first.driver_crashed || first.count(Verdict::RuntimeError) > 0 =>
            {
                return Err(Fault::InFallbackLanguage {
                    file: texts[0].path.clone(),
                    language: other.to_owned(),
                    fault: Box::new(fault),
                });
            }
            Err(_) => return Ok(first),
            Ok(second) => second,
        };
        let merit = |approach: &Approach, builds: bool| {
            (
                approach.works(),
                builds,
                approach.count(Verdict::Accepted),
                -(approach.count(Verdict::RuntimeError) as i64),
            )
        };
        if !second.works()
            && merit(&second, second.plain.build()?.is_none()) <= merit(&first, builds)
        {
            return Ok(first);
        }
        second
            .notes
            .insert(0, format!("it is written in {other}, not {own}, and was graded as that"));
        Ok(second)
    }

    /// `must_try` runs the samples even if there is no driver to choose.
    fn approach_in(
        &self,
        problem: &Problem,
        sources: &Sources,
        texts: &[Source],
        must_try: bool,
    ) -> Result<Approach<'a>, Fault> {
        let mut plain = self.toolchains.program(sources)?;
        let mut notes = Vec::new();
        if plain.build()?.is_some()
            && let Some(alone) = plain.without_linked_sources()
            && alone.build()?.is_none()
        {
            notes.push(format!(
                "{} was built alone, since it does not build with the other sources",
                texts[0].path
            ));
            plain = alone;
        }
        let driver = problem.fallback.sources.get(&sources.language.id);
        let function = match &problem.fallback.function {
            Some(function) => texts.iter().find_map(|source| spelling_of(function, &source.text)),
            None => Some(String::new()),
        };
        let driver =
            driver.zip(function.as_deref()).map(|(driver, function)| Entry { driver, function });
        let mut approach =
            Approach { plain, driver: None, samples: Vec::new(), notes, driver_crashed: false };
        if must_try || driver.is_some() {
            approach.samples = self.try_samples(problem, approach.subject(), texts)?;
        }
        let Some(entry) = driver.filter(|_| !approach.works()) else { return Ok(approach) };

        let program = approach.plain.through(entry);
        let samples = self.try_samples(problem, Subject::new(&program, true), texts)?;
        let function = if entry.function.is_empty() { "its function" } else { entry.function };
        let alone =
            if approach.samples.is_empty() { "does not build" } else { "fails the samples" };
        match samples.iter().find(|run| !run.accepted()) {
            None if !samples.is_empty() => {
                approach.notes.push(format!(
                    "it {alone} as a program, so it was graded by calling {function} through a \
                     driver"
                ));
                (approach.driver, approach.samples) = (Some(program), samples);
            }
            Some(run) if problem.samples().is_some_and(|group| group.visible) => {
                approach.notes.push(format!(
                    "calling {function} through a driver fails {} too: {}",
                    run.name,
                    run.message()
                ));
                approach.driver_crashed = run.verdict == Verdict::RuntimeError;
            }
            _ => {}
        }
        Ok(approach)
    }

    /// Nothing if the program does not build. It stops where the rule on time-outs would.
    fn try_samples(
        &self,
        problem: &Problem,
        subject: Subject,
        texts: &[Source],
    ) -> Result<Vec<CaseRun>, Fault> {
        let Some(group) = problem.samples() else { return Ok(Vec::new()) };
        if subject.program.build()?.is_some() {
            return Ok(Vec::new());
        }
        let runs = self
            .run_batch(&Batch::of_group(problem, group, subject, texts), &mut Default::default())?;
        match runs.iter().find(|run| run.verdict == Verdict::JudgeError) {
            Some(run) => Err(Fault::InCase {
                case: run.name.clone(),
                why: crate::staff_only::StaffOnly::new(run.message().to_owned()),
            }),
            None => Ok(runs),
        }
    }
}
