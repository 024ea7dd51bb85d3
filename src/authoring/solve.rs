//! Runs the programs that make a case: its group's generator, and its reference.

use crate::basics::{Trouble, about, text};
use crate::cases::{RunTarget, conversation, exit_code, function_caller};
use crate::compare::Judgement;
use crate::config::Problem;
use crate::model::{Cause, Source};
use crate::pipeline::{Grader, flags};
use crate::sandbox::{Ending, STDERR_FILE};
use crate::settings::{Case, ExitGolden, Golden, Group, OtherGoldens, StaffProgram};
use crate::syntax;
use crate::toolchain::{Build, Call, Program};

/// What a reference printed, as the golden that it matches.
pub fn as_golden(group: &Group, printed: Vec<u8>) -> Vec<u8> {
    if !group.comparison.mode.has_patterns() || printed.contains(&0) {
        return printed;
    }
    let lines = text::read(&printed);
    lines.lines().map(|line| regex::escape(line.trim_end()) + "\n").collect::<String>().into_bytes()
}

fn buildable<'g, 'a>(
    grader: &'g Grader<'a>,
    named: &StaffProgram,
) -> Result<&'g Program<'a>, Trouble> {
    let program = grader.services.staff.get(named)?;
    match program.build()? {
        Build::Failed(complaint) => {
            program.blame_hidden_folders()?;
            let advice = flags::advice_on_dependencies(&program.sources, complaint);
            Err(named.error(format!("does not build{advice}")).help(complaint).into())
        }
        Build::Succeeded => Ok(program),
    }
}

/// The input that a group's generator prints for a seed.
pub fn generate(grader: &Grader, group: &Group, seed: u64) -> Result<Vec<u8>, Trouble> {
    let named = &group.generator.as_ref().expect("only generated cases have seeds").program;
    let _about = about(&format!("the generator of {}, on seed {seed}", group.part.name));
    let call = Call { args: vec![seed.to_string()], ..Call::default() };
    let outcome = buildable(grader, named)?.run(&call)?;
    if !outcome.succeeded() {
        return Err(named.error(format!("failed on seed {seed}")).help(outcome.stderr).into());
    }
    Ok(outcome.stdout)
}

/// The file with the function that a group calls, or else the main one.
fn called_source(plain: &Program, group: &Group) -> Source {
    let function = group.drivers().and_then(|drivers| drivers.function.as_ref());
    Source::of(&plain.sources.files[function.map_or(0, |name| plain.holder_of(name))])
}

/// If a reference declares the function that the group calls, it is called like a student's.
pub fn caller_of<'a>(plain: &Program<'a>, group: &Group) -> Option<Program<'a>> {
    let name = group.drivers()?.function.as_ref()?;
    let spelling = syntax::spelling_of(plain.language(), name, &called_source(plain, group).text);
    function_caller(plain, group).filter(|_| spelling.as_ref() == Some(name))
}

/// All that a reference's run left.
pub struct Solved {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// None if it was left waiting at the end of a dialogue.
    pub exit_code: Option<i32>,
    /// One for each file that the group expects.
    pub files: Vec<Option<Vec<u8>>>,
}

/// A group's reference.
#[derive(Clone, Copy)]
pub struct Solver<'s, 'a> {
    pub grader: &'s Grader<'a>,
    pub problem: &'s Problem,
    pub group: &'s Group,
    pub named: &'s StaffProgram,
}

impl<'s, 'a> Solver<'s, 'a> {
    pub fn of(grader: &'s Grader<'a>, problem: &'s Problem, group: &'s Group) -> Option<Self> {
        Some(Solver { grader, problem, group, named: group.reference.as_ref()? })
    }

    /// Gives a case the goldens that follow from the reference's run.
    pub fn answer(&self, case: &mut Case) -> Result<(), Trouble> {
        let Solved { stdout, stderr, exit_code, files } = self.solve(case)?;
        let expect = &self.group.expect;
        let golden = |bytes: Vec<u8>| Golden::new(as_golden(self.group, bytes), true);
        let files = files.into_iter().map(|file| file.map(golden));
        case.golden = golden(stdout).bytes;
        case.other_goldens = OtherGoldens {
            stderr: expect.stderr.then(|| golden(stderr)),
            exit: exit_code.filter(|_| expect.exit).map(|code| ExitGolden::Code(code as u8)),
            files: expect.files.iter().cloned().zip(files).collect(),
        };
        Ok(())
    }

    /// Sees that the reference passes a case whose goldens are written in the config.
    pub fn require_pass(&self, case: &Case) -> Result<(), Trouble> {
        let Solver { grader, problem, group, named } = *self;
        let _about = about(&format!("the reference, on {}", case.name));
        let run = self.with_target(|target, source| {
            Ok(grader.case_judge(problem, &[source]).try_to_judge(target, group, case)?)
        })?;
        let Some(failure) = run.failure_for_staff() else { return Ok(()) };
        let why = format!("{}\n{}", failure.message, failure.stderr);
        let advice =
            flags::advice_on_dependencies(&grader.services.staff.get(named)?.sources, &why);
        Err(named.error(format!("fails {}{advice}", case.name)).help(why.trim_end()).into())
    }

    fn with_target<T>(
        &self,
        work: impl FnOnce(RunTarget, Source) -> Result<T, Trouble>,
    ) -> Result<T, Trouble> {
        let Solver { grader, group, named, .. } = *self;
        let plain = grader.services.staff.get(named)?;
        let caller = caller_of(plain, group);
        let target = match &caller {
            Some(caller) if !caller.build()?.failed() => RunTarget::driven(caller),
            _ if !group.has_fixtures() && !plain.build_tree()?.failed() => RunTarget::plain(plain),
            _ => RunTarget::plain(buildable(grader, named)?),
        };
        work(target, called_source(plain, group))
    }

    pub fn solve(&self, case: &Case) -> Result<Solved, Trouble> {
        let _about = about(&format!("the reference, on {}", case.path.display()));
        self.with_target(|target, source| self.solve_on(target, source, case))
    }

    fn solve_on(&self, target: RunTarget, source: Source, case: &Case) -> Result<Solved, Trouble> {
        let Solver { problem, group, named, .. } = *self;
        let outcome = target.run(&problem.running, group, case)?;
        let conversation = conversation(case, &outcome);
        let astray = conversation.as_ref().and_then(|conversation| match conversation.judge() {
            Judgement::Wrong(failure) => Some(failure),
            _ => None,
        });
        let crash =
            target.failure_verdict(group, case, &outcome, &[source]).map(|(_, failure)| failure);
        if let Some(failure) = crash.or(astray) {
            target.program.blame_hidden_folders()?;
            let said = match &conversation {
                Some(conversation) => conversation.excerpt().text,
                None if !group.has_fixtures() => {
                    text::excerpt(&outcome.stdout, 2000) + &outcome.stderr
                }
                None => outcome.stderr.clone(),
            };
            let mut why = format!("{}\n{said}", failure.message).trim_end().to_owned();
            if matches!(failure.cause, Cause::Ended(_)) && matches!(outcome.ending, Ending::Exit(_))
            {
                why += "\nif that exit code is meant, set expect = [\"stdout\", \"exit\"]";
            }
            let case =
                if case.path.exists() { case.path.clone() } else { case.path.with_extension("") };
            let advice = flags::advice_on_dependencies(&target.program.sources, &why);
            return Err(named
                .error(format!("failed on {}{advice}", case.display()))
                .help(why)
                .into());
        }
        let written = |name: &String| target.program.written(&outcome, name).map(<[u8]>::to_vec);
        Ok(Solved {
            stderr: outcome.file(STDERR_FILE).unwrap_or_default().to_vec(),
            exit_code: exit_code(case, &outcome),
            files: group.expect.files.iter().map(written).collect(),
            stdout: outcome.stdout,
        })
    }
}
