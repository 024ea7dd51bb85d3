//! Groups that run commands: one that passes on exit code 0, or those that their cases have.

use std::sync::Arc;

use regex::regex;
use tracing::info;

use super::{early_exit, meddling, suite_doubts};
use crate::basics::{Fault, text};
use crate::cases::{CaseRunner, NO_PROGRAM, RunTarget};
use crate::files::File;
use crate::model::{CaseRun, Concern, PartResult, Risk};
use crate::parts::kind::PartInput;
use crate::sandbox::Outcome;
use crate::settings::{Case, Group};
use crate::suites::in_the_way;
use crate::toolchain::{Build, Call, Program, Sources, first_error, missing_program};

pub fn run(group: &Group, input: &mut PartInput) -> Result<PartResult, Fault> {
    let left_out = in_the_way(&input.program.sources, None, &[]);
    let target = RunTarget { left_out: &left_out, ..RunTarget::plain(input.program) };
    let mut runner = CaseRunner::for_commands(input.judge);
    let runs = runner.run_group(target, group, &[])?;
    input.runner.varies_on = input.runner.varies_on.take().or(runner.varies_on);
    for (case, run) in group.cases.iter().zip(&runs) {
        if group.command_of(case).is_none() || case.waiver.is_some() || !run.was_run() {
            continue;
        }
        let command = Command { group, case, input };
        if !run.accepted() {
            command.try_on_reference()?;
            if let Some(program) = command.missing_program(run) {
                let doubt = format!("{} calls `{program}`, which the sandbox lacks", case.name);
                input.hold(Concern::MissingPackage, Risk::TooLow, doubt);
            }
        } else if group.command().is_some()
            && let Some(complaint) = command.unnoticed_complaint()?
        {
            input.remarks.compiler_output.get_or_insert(complaint);
            return Ok(PartResult::DidNotBuild);
        } else if group.only_has_to_succeed(case)
            && let Some(doubt) = command.doubt()?
        {
            let doubt = format!("in {}, {doubt}", group.part.name);
            input.hold(Concern::HardCoded, Risk::TooHigh, doubt);
        }
    }
    Ok(PartResult::Ran(runs))
}

/// The call of a case's command, on a program's files.
pub fn call_of(program: &Program, group: &Group, case: &Case, input: &PartInput) -> Call {
    let left_out = in_the_way(&program.sources, None, &[]);
    let target = RunTarget { left_out: &left_out, ..RunTarget::plain(program) };
    target.call(input.judge.settings, group, case)
}

struct Command<'c, 'i, 'a> {
    group: &'c Group,
    case: &'c Case,
    input: &'c PartInput<'i, 'a>,
}

impl<'a> Command<'_, '_, 'a> {
    fn outcome(&self, program: &Program) -> Result<Outcome, Fault> {
        program.run(&call_of(program, self.group, self.case, self.input))
    }

    fn passes(&self, program: &Program) -> Result<bool, Fault> {
        Ok(!program.build_tree()?.failed() && self.outcome(program)?.succeeded())
    }

    /// It is a fault if the reference fails too.
    fn try_on_reference(&self) -> Result<(), Fault> {
        let services = self.input.judge.services;
        services.memo.once(&("reference passes", self.case.path.to_string_lossy()), || {
            let named = self.group.reference.as_ref();
            services.staff.try_reference(named, |it| self.why_it_fails(it)).map(drop)
        })
    }

    /// A program that the staff's own text names, and that the shell did not find.
    fn missing_program<'r>(&self, run: &'r CaseRun) -> Option<&'r str> {
        let program = missing_program(&run.failure_for_staff()?.stderr)?;
        let commands = self.case.commands()?.all().map(|command| command.join(" "));
        let scripts = self.input.program.sources.provided().iter().filter(|it| !it.is_binary());
        let mut texts = commands.chain(scripts.map(File::text));
        (!program.contains('/') && texts.any(|text| text::mentions(&text, program)))
            .then_some(program)
    }

    fn why_it_fails(&self, reference: &Program) -> Result<Option<String>, Fault> {
        if let Build::Failed(complaint) = reference.build_tree()? {
            return Ok(Some(first_error(complaint)));
        }
        let case = &self.case.name;
        if !self.group.only_has_to_succeed(self.case) {
            let target = RunTarget::plain(reference);
            let run = self.input.judge.try_to_judge(target, self.group, self.case)?;
            return Ok((!run.accepted()).then(|| format!("on {case}, {}", run.message_for_staff())));
        }
        let outcome = self.outcome(reference)?;
        let said = format!("{}{}", outcome.stderr, String::from_utf8_lossy(&outcome.stdout));
        Ok((!outcome.succeeded()).then(|| format!("on {case}, {}", first_error(&said))))
    }

    fn reference(&self) -> Result<Option<&Program<'a>>, Fault> {
        self.input.judge.services.staff.try_reference(self.group.reference.as_ref(), |_| Ok(None))
    }

    /// A command that passes on what is no program builds nothing, so the language's build decides.
    fn unnoticed_complaint(&self) -> Result<Option<String>, Fault> {
        let (program, services) = (self.input.program, self.input.judge.services);
        if program.sources.plan.is_by_commands() || !self.passes_on_no_program()? {
            return Ok(None);
        }
        info!(target: "confirm", "the command passes on work that is no program, so the work has to build too");
        let Build::Failed(complaint) = program.build()? else { return Ok(None) };
        // Where the work is only functions, the reference does not build alone either.
        let name = ("reference builds", self.group.folder.to_string_lossy());
        let has_to_build = services.memo.once(&name, || match self.reference()? {
            Some(reference) => reference.build().map(|build| !build.failed()),
            None => Ok(true),
        })?;
        Ok(has_to_build.then(|| complaint.to_owned()))
    }

    fn passes_on_no_program(&self) -> Result<bool, Fault> {
        let program = self.input.program;
        let mut sources: Sources = program.sources.clone();
        let is_code = |path: &str| self.input.sources().iter().any(|source| source.path == path);
        for file in &mut sources.files {
            if is_code(&file.path) && !program.sources.is_build_file(&file.path) {
                file.bytes = NO_PROGRAM.as_bytes().into();
            }
        }
        let name = ("no program", self.group.folder.to_string_lossy(), &sources.files);
        self.input.judge.services.memo.once(&name, || self.passes(&program.beside(&sources)))
    }

    /// Why a command that exits with 0 may not have come to its end.
    fn doubt(&self) -> Result<Option<String>, Fault> {
        let program = self.input.program;
        let call = call_of(program, self.group, self.case, self.input);
        if let Some(doubt) = meddling::doubt(program, &call)? {
            return Ok(Some(doubt));
        }
        if let Some(doubt) =
            self.skips()?.or(suite_doubts::on_equality(self.input.judge, program, self.group)?)
        {
            return Ok(Some(doubt));
        }
        if early_exit::may_share_a_process(
            &program.sources,
            self.group.command_of(self.case).unwrap_or_default(),
        ) && let Some(loud) = early_exit::with_loud_exits(program)
            && !self.passes(&loud)?
            && early_exit::would_pass(program, |it| self.passes(it))?
        {
            return Ok(Some(early_exit::DOUBT.to_owned()));
        }
        let Some(closing) = self.closing_line()? else { return Ok(None) };
        if text::read(&self.outcome(program)?.stdout).contains(&*closing)
            || !early_exit::would_pass(program, |it| self.passes(it))?
        {
            return Ok(None);
        }
        let closing = text::shorten(&closing, 60);
        Ok(Some(format!(
            "the command exits with 0, but never prints `{closing}`, as it does last on the reference"
        )))
    }

    /// Test tools exit with 0 when tests are skipped, which the code that they test can bring about.
    fn skips(&self) -> Result<Option<String>, Fault> {
        let own = skips_in(&self.outcome(self.input.program)?);
        let Some(first) = own.first() else { return Ok(None) };
        let is_usual = match self.reference()? {
            Some(reference) => {
                !self.passes(reference)? || skips_in(&self.outcome(reference)?) == own
            }
            None => self
                .input
                .sources()
                .iter()
                .all(|source| !source.text.to_lowercase().contains("skip")),
        };
        Ok((!is_usual).then(|| format!("the command exits with 0, but says `{first}`")))
    }

    /// The last line that the command prints on the reference, if it stands in a file of the staff's.
    fn closing_line(&self) -> Result<Option<Arc<str>>, Fault> {
        let name = ("closing line", self.case.path.to_string_lossy());
        self.input.judge.services.memo.once(&name, || {
            let Some(reference) = self.reference()? else { return Ok(None) };
            if !self.passes(reference)? {
                return Ok(None);
            }
            let printed = text::read(&self.outcome(reference)?.stdout);
            let last = printed.lines().map(str::trim).rfind(|line| !line.is_empty());
            let mut of_staff = reference.sources.provided().iter();
            Ok(last.filter(|line| of_staff.any(|file| file.text().contains(line))).map(Arc::from))
        })
    }
}

/// What the usual test tools say of tests that they skipped.
fn skips_in(outcome: &Outcome) -> Vec<String> {
    let said = text::read(&outcome.stdout) + &outcome.stderr;
    let skip = regex!(
        r"[1-9]\d* (skipped|xfailed|pending)\b|[Ss]kipped(=|: )[1-9]\d*|# SKIP|--- SKIP|\[  SKIPPED \]"
    );
    skip.find_iter(&said).map(|found| found.as_str().to_owned()).collect()
}
