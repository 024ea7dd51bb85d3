//! Gives each mutant of one reference its fate, from all of that reference's groups.

use tracing::info;

use super::reference::Reference;
use super::trial::{Depth, GroupPlan, Ran, Trial, is_stopped};
use crate::basics::{Fault, Trouble, about, text};
use crate::config::Problem;
use crate::files::File;
use crate::model::{CaseRun, Verdict};
use crate::pipeline::{Grader, texts_of};
use crate::settings::Group;
use crate::toolchain::Program;

pub enum Fate {
    Survives,
    Caught(Catch),
    /// A limit stopped it before any case had found it wrong.
    Hangs,
    Unbuilt,
    /// The machine's or a staff program's.
    Fault(String),
}

/// It is only complete at [`Depth::Whole`].
#[derive(Default)]
pub struct Catch {
    /// The names of the cases.
    pub failed: Vec<String>,
    /// Some case got an answer from it, right or wrong.
    pub loads: bool,
    /// A failure did not come again.
    pub varies: bool,
}

pub struct Bench<'b, 'a> {
    pub grader: &'b Grader<'a>,
    pub problem: &'b Problem,
    pub reference: Reference<'b>,
    pub plans: Vec<GroupPlan<'b>>,
    /// Its language's own build takes it, so that a command's failure can be put down to that.
    builds_alone: bool,
}

impl<'b, 'a> Bench<'b, 'a> {
    /// Refuses a reference that does not pass.
    pub fn of(
        grader: &'b Grader<'a>,
        problem: &'b Problem,
        reference: Reference<'b>,
    ) -> Result<Self, Trouble> {
        let _about = about(&reference.shown);
        let program = &grader.services.toolchains.program(&reference.sources)?;
        let texts = texts_of(&reference.sources);
        let judge = grader.case_judge(problem, &texts);
        let trial = Trial { judge, program, depth: Depth::FirstCatch };
        let plans = grader
            .services
            .job_pool
            .each(&reference.groups, |group| trial.plan(group, &reference))?;
        let has_commands = problem.cases().any(|(group, case)| group.command_of(case).is_some());
        let builds_alone = has_commands && !program.build()?.failed();
        Ok(Bench { grader, problem, reference, plans, builds_alone })
    }

    /// Of the reference with these files laid over it. Only an interruption is an error.
    pub fn fate_of(&self, changed: &[File], depth: Depth) -> Result<Fate, Fault> {
        match self.try_groups(changed, depth) {
            Err(Fault::Interrupted) => Err(Fault::Interrupted),
            Err(fault) => Ok(Fate::Fault(fault.in_full().for_staff().clone())),
            fate => fate,
        }
    }

    fn try_groups(&self, changed: &[File], depth: Depth) -> Result<Fate, Fault> {
        let sources = self.reference.overlaid(changed);
        let program = &self.grader.services.toolchains.program(&sources)?;
        let texts = texts_of(&sources);
        let trial = Trial { judge: self.grader.case_judge(self.problem, &texts), program, depth };
        let (mut catch, mut is_wrong, mut has_hung) = (Catch::default(), false, false);
        for plan in &self.plans {
            let (runs, varies) = match trial.run(plan)? {
                Ran::Unbuilt(_) => return Ok(Fate::Unbuilt),
                Ran::Hung => {
                    catch.failed.push(plan.group.part.name.clone());
                    has_hung = true;
                    break;
                }
                Ran::Cases { runs, varies } => (runs, varies),
            };
            if self.is_refused_by_a_command(plan.group, &runs, program)? {
                return Ok(Fate::Unbuilt);
            }
            for run in &runs {
                catch.loads |= matches!(run.verdict, Verdict::Accepted | Verdict::WrongAnswer);
                if run.lost_points() {
                    catch.failed.push(run.name.clone());
                    has_hung |= is_stopped(run);
                    is_wrong |= !is_stopped(run);
                }
            }
            catch.varies |= varies;
            if has_hung || is_wrong && depth == Depth::FirstCatch {
                break;
            }
        }
        info!(target: "result", "it fails {}", text::count(catch.failed.len(), "case"));
        Ok(match (is_wrong, has_hung) {
            (true, _) => Fate::Caught(catch),
            (false, true) => Fate::Hangs,
            (false, false) => Fate::Survives,
        })
    }

    /// A command that compiles the work fails on a compile error as it does on a wrong answer.
    fn is_refused_by_a_command(
        &self,
        group: &Group,
        runs: &[CaseRun],
        program: &Program,
    ) -> Result<bool, Fault> {
        let has_commands = group.cases.iter().any(|case| group.command_of(case).is_some());
        let Some(failure) = runs.iter().find_map(CaseRun::failure_for_staff) else {
            return Ok(false);
        };
        if !has_commands || runs.iter().any(CaseRun::accepted) {
            return Ok(false);
        }
        if self.builds_alone && program.build()?.failed() {
            return Ok(true);
        }
        let is_by_a_compiler =
            regex::regex!(r"(?m)^\S+(:\d+:\d+|\.java:\d+): (fatal )?error\b|^error\[E\d+\]");
        Ok(is_by_a_compiler.is_match(&failure.stderr) || is_by_a_compiler.is_match(&failure.output))
    }
}
