//! Runs one check on one submission. Whatever reads or runs the source does so in the sandbox.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::Grader;
use super::case::Subject;
use crate::checks::{self, Finding, Hottest};
use crate::config::{Assignment, Check, Problem, Rule, Signature};
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::model::{CheckRun, Concern, Flag, Source, Work};
use crate::sandbox::Ending;
use crate::settings::{Language, Limits, Rules};
use crate::sources::Sources;
use crate::text;
use crate::toolchain::{Call, Entry, Program, RESULT_FILE, Toolchains};
use crate::units::Millis;

/// Counting lines makes Python several times slower.
const TRACING_COST: u64 = 4;

/// The submission that a check looks at.
pub struct Examinee<'e, 'a> {
    pub problem: &'e Problem,
    pub program: &'e Program<'a>,
    pub texts: &'e [Source],
    pub own_name: Option<&'e str>,
}

/// The first of a check's linters that is installed, as a language whose programs it runs on.
fn linter(
    toolchains: &Toolchains,
    commands: &[Vec<String>],
    of: &Language,
) -> Option<Arc<Language>> {
    let language = |command: &Vec<String>| {
        let id = format!("{} on {}", command.join(" "), of.id);
        let (name, run) = (Some(command[0].clone()), Some(command.clone()));
        Arc::new(Language {
            id,
            name,
            run,
            extensions: of.extensions.clone(),
            rules: of.rules,
            ..Language::default()
        })
    };
    commands.iter().map(language).find(|language| toolchains.toolchain(language).is_ok())
}

fn not_installed(commands: &[Vec<String>]) -> String {
    format!(
        "no linter is installed (tried {})",
        text::list(commands.iter().map(|command| &command[0]))
    )
}

/// Points cannot hang on a linter that is not there.
pub fn require_linters(assignment: &Assignment, toolchains: &Toolchains) -> Result<(), Diagnostic> {
    for check in assignment.selected().flat_map(|problem| &problem.checks) {
        let is_required = assignment.selected().any(|problem| {
            problem.steps().any(|step| problem.part(step).requires.contains(&check.part.name))
        });
        if let Rule::Linter(commands) = &check.rule
            && (is_required || !check.part.points.is_zero())
            && linter(toolchains, commands, &Language::default()).is_none()
        {
            let message = format!("this check carries points, but {}", not_installed(commands));
            return Err(check
                .named_at
                .saying(message)
                .help("install one, or take the points off to make it advice"));
        }
    }
    Ok(())
}

impl Grader<'_> {
    /// `unmet` says why the check has to be skipped, if it has.
    pub(super) fn check(
        &self,
        check: &Check,
        of: &Examinee,
        unmet: Option<String>,
        work: &mut Work,
    ) -> Result<CheckRun, Fault> {
        let name = check.part.name.clone();
        let skip = |message: String| {
            Ok(CheckRun { name: name.clone(), skipped: true, message, ..CheckRun::default() })
        };
        let language = of.program.language();
        let needs_python = matches!(check.rule, Rule::Signatures(_) | Rule::LineRuns(_));
        let is_listed = check.languages.as_ref().is_none_or(|ids| ids.contains(&language.id));
        if !is_listed || needs_python && language.rules != Some(Rules::Python) {
            return skip(format!("skipped, since it does not apply to {}", language.name()));
        }
        if let Some(why) = unmet {
            return skip(why);
        }
        let finding = match &check.rule {
            Rule::FileName(wanted) => checks::file_name(wanted, of.own_name),
            Rule::Header(rule) => {
                let header = checks::header::read(rule, &of.texts[0].text);
                let unknown = Flag::new(
                    Concern::Partner,
                    "the header names a partner but gives no id, so nobody else is credited",
                );
                work.flags.extend(header.nameless_partner.then_some(unknown));
                work.notes.extend(header.note);
                work.authors.extend(header.ids);
                header.finding
            }
            _ if needs_python && of.program.build()?.is_some() => {
                Err("Python cannot parse the file".to_owned())
            }
            Rule::Signatures(wanted) => {
                let found = ask::<Vec<Signature>>(of, checks::SIGNATURES_DRIVER, Call::default())?;
                checks::signatures(
                    wanted,
                    &found.map_err(|why| {
                        Fault::Toolchain(format!("the signatures could not be read: {why}"))
                    })?,
                )
            }
            Rule::LineRuns(rule) => {
                let limits = Limits {
                    time: Millis(of.problem.limits.time.0 * TRACING_COST),
                    ..of.problem.limits
                };
                let mut call = super::case::as_program(
                    of.problem,
                    &format!("{}\n", rule.input.trim_end()).as_bytes().into(),
                );
                call.files.extend(of.problem.support.0.clone());
                (call.args, call.limits) = (vec![rule.at_most.to_string()], Some(limits));
                ask::<Hottest>(of, checks::LINE_RUNS_DRIVER, call)?.and_then(|hottest| {
                    let close = format!(
                        "{name} is a close call: the hottest line runs {} times",
                        hottest.runs
                    );
                    work.flags.extend(
                        checks::is_close(rule, hottest.runs)
                            .then(|| Flag::new(Concern::CloseCall, close)),
                    );
                    checks::line_runs(rule, &hottest, of.texts)
                })
            }
            Rule::Linter(commands) => match self.lint(commands, of) {
                Err(why @ Fault::Toolchain(_)) if check.part.points.is_zero() => {
                    self.warn(format!("the check `{name}` is skipped: {why}"));
                    return skip(format!("skipped, since {why}"));
                }
                finding => finding?,
            },
            Rule::Marked(_) => return skip("to be marked by a person".to_owned()),
        };
        Ok(CheckRun {
            name,
            passed: finding.is_ok(),
            message: finding.unwrap_or_else(|fault| fault),
            ..CheckRun::default()
        })
    }

    fn lint(&self, commands: &[Vec<String>], of: &Examinee) -> Result<Finding, Fault> {
        let language = linter(self.toolchains, commands, of.program.language())
            .ok_or_else(|| Fault::Toolchain(not_installed(commands)))?;
        let sources =
            Sources { language: language.clone(), files: of.program.sources.files.clone() };
        let outcome = self.toolchains.program(&sources)?.run(&Call::default())?;
        let said = String::from_utf8_lossy(&outcome.stdout);
        // Linters exit with 1, or print, when they have remarks. Anything else is their own failure.
        let has_remarks =
            matches!(outcome.ending, Ending::Exit(code) if code == 1 || !said.trim().is_empty());
        if !outcome.succeeded()
            && (!has_remarks || outcome.stderr.contains("Traceback (most recent call last)"))
        {
            return Err(Fault::Toolchain(format!(
                "{} failed: {}",
                language.name(),
                outcome.stderr.trim().lines().next_back().unwrap_or("it did not say why")
            )));
        }
        Ok(checks::lint(
            language.name(),
            outcome.succeeded(),
            if said.trim().is_empty() { &outcome.stderr } else { &said },
        ))
    }
}

/// What one of our drivers reports of the submission, or why the run gave no report.
fn ask<T: DeserializeOwned>(
    of: &Examinee,
    driver: &str,
    mut call: Call,
) -> Result<Result<T, String>, Fault> {
    let program = of.program.through(Entry { driver, function: "" });
    (call.collect, call.spill) = (vec![RESULT_FILE.to_owned()], true);
    let outcome = program.run(&call)?;
    if let Some((_, failure)) = Subject::new(&program, true).mishap(call.limits, &outcome, of.texts)
    {
        return Ok(Err(failure.message));
    }
    let report = outcome.file(RESULT_FILE).and_then(|json| serde_json::from_slice(json).ok());
    Ok(report
        .ok_or_else(|| "the program ended in a way that left no count of its lines".to_owned()))
}
