//! The check that a linter has no remarks. It runs in the sandbox, like anything that reads source.

mod switches;

use std::sync::Arc;

use serde::Deserialize;

use self::switches::{Allowed, is_settings, without_switches};
use super::kind::{PartInput, PartKind};
use crate::basics::{Fault, text};
use crate::files::File;
use crate::model::{Part, PartResult};
use crate::sandbox::{Ending, Outcome};
use crate::settings::{Language, Languages, items};
use crate::toolchain::{Call, Sources, Toolchains};

/// Lines of a linter's remarks that are shown.
const SHOWN: usize = 10;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(transparent)]
pub struct Linter {
    pub commands: Vec<Vec<String>>,
    /// The problem's. What they say to turn the linter off is the staff's word, and stands.
    #[serde(skip)]
    pub templates: Vec<String>,
}

impl PartKind for Linter {
    fn mistake(&self, _part: &Part) -> Option<&'static str> {
        (self.commands.is_empty() || self.commands.iter().any(Vec::is_empty))
            .then_some("`linter` is a list of commands, such as [[\"pycodestyle\", \"{sources}\"]]")
    }

    fn lacks(&self, toolchains: &Toolchains, _languages: &Languages) -> Option<String> {
        let linter = self.installed(toolchains, &any_text());
        let started = linter.and_then(|linter| check_that_it_starts(toolchains, &linter));
        started.err().map(|fault| fault.to_string())
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        let toolchains = input.judge.services.toolchains;
        let linter = self.installed(toolchains, input.language())?;
        let Shown { files, had_switches } =
            shown_to(&linter, &input.program.sources, &self.templates);
        // Or `python3 -m flake8` would start a student's `flake8.py`.
        let env = vec![("PYTHONSAFEPATH".to_owned(), "1".to_owned())];
        let call = Call { is_visible: true, env, ..Call::default() };
        let outcome = toolchains.program(&Sources::new(linter.clone(), files))?.run(&call)?;
        if outcome.succeeded() {
            return Ok(PartResult::pass(format!("{} finds nothing", linter.name())));
        }
        let printed = String::from_utf8_lossy(&outcome.stdout);
        let is_silent = printed.trim().is_empty();
        // Linters exit with 1, or print, when they have remarks. Anything else is their own failure.
        let has_remarks = matches!(outcome.ending, Ending::Exit(code) if code == 1 || !is_silent);
        if !has_remarks || outcome.stderr.contains("Traceback (most recent call last)") {
            let why = outcome.stderr.trim().lines().next_back().unwrap_or("it did not say why");
            return Err(Fault::Toolchain(format!("{} failed: {why}", linter.name())));
        }
        if is_silent {
            check_that_it_starts(toolchains, &linter)?;
        }
        // A syntax error is among its remarks, and is one mistake with the build that fails.
        input.python_syntax_failure()?;
        let remarks = first_lines(if is_silent { &outcome.stderr } else { &printed });
        let aside =
            if had_switches { " (what the source says to turn it off has no effect)" } else { "" };
        Ok(PartResult::fail(format!("{} has remarks{aside}{remarks}", linter.name())))
    }
}

/// The work as a linter gets it.
struct Shown {
    files: Vec<File>,
    had_switches: bool,
}

/// The student has no say in what the linter looks for, unless its command names their settings.
fn shown_to(linter: &Language, sources: &Sources, templates: &[String]) -> Shown {
    let mut allowed = Allowed::by(templates);
    let mut shown = Shown { files: Vec::new(), had_switches: false };
    for file in sources.work() {
        let is_named = items(&linter.run).iter().any(|word| word.ends_with(&file.path));
        if is_settings(file) && !is_named && !shown.files.is_empty() {
            continue;
        }
        let changed = without_switches(&file.text(), &mut allowed);
        shown.had_switches |= changed.is_some();
        shown
            .files
            .push(changed.map_or(file.clone(), |text| File::new(&file.path, text.into_bytes())));
    }
    shown
}

impl Linter {
    /// The first command that is installed, as a language whose programs are the sources to lint.
    fn installed(&self, toolchains: &Toolchains, of: &Language) -> Result<Arc<Language>, Fault> {
        for command in &self.commands {
            let language = Arc::new(Language {
                id: format!("{} on {}", command.join(" "), of.id),
                name: Some(command[0].clone()),
                run: Some(command.clone()),
                extensions: of.extensions.clone(),
                rules: of.rules,
                ..Language::default()
            });
            if toolchains.toolchain(&language).is_ok() {
                return Ok(language);
            }
        }
        let tried = text::list(self.commands.iter().map(|command| &command[0]));
        Err(Fault::Toolchain(format!("no linter is installed (tried {tried})")))
    }
}

fn any_text() -> Language {
    Language { extensions: Some(vec!["txt".to_owned()]), ..Language::default() }
}

/// A command can be there while the linter is not, as with `python3 -m flake8`. Then it fails with
/// the same complaint whether or not its file exists. No student's text has a part in this.
fn check_that_it_starts(toolchains: &Toolchains, linter: &Language) -> Result<(), Fault> {
    let on_a_file = trial(toolchains, linter, "trial")?;
    if on_a_file.succeeded() || !on_a_file.stdout.is_empty() || on_a_file.stderr.trim().is_empty() {
        return Ok(());
    }
    let on_no_file = trial(toolchains, linter, "absent")?;
    if on_no_file.stderr.replace("absent.", "trial.") != on_a_file.stderr {
        return Ok(());
    }
    let why = on_a_file.stderr.trim().lines().next_back().unwrap_or_default();
    Err(Fault::Toolchain(format!("`{}` does not start: {why}", items(&linter.run).join(" "))))
}

/// Runs a linter on the file with this stem, in a folder that holds only an empty `trial`.
fn trial(toolchains: &Toolchains, linter: &Language, stem: &str) -> Result<Outcome, Fault> {
    let name = |stem: &str| format!("{stem}.{}", linter.extension());
    let fill = |argument: &String| {
        argument.replace("{sources}", &name(stem)).replace("{main}", &name(stem))
    };
    let run: Vec<String> = items(&linter.run).iter().map(fill).collect();
    let language =
        Language { id: format!("{} on {stem}", linter.id), run: Some(run), ..linter.clone() };
    let file = File::new(name("trial"), []);
    let program = toolchains.program(&Sources::new(Arc::new(language), vec![file]))?;
    // The run's command names no source, so the file has to be given.
    program.run(&Call { files: vec![File::new(name("trial"), [])], ..Call::default() })
}

fn first_lines(remarks: &str) -> String {
    let lines: Vec<&str> = remarks.lines().filter(|line| !line.trim().is_empty()).collect();
    let mut shown = String::new();
    for line in lines.iter().take(SHOWN) {
        shown += &format!("\n{}", text::shorten(line.trim_start_matches("./"), 160));
    }
    if lines.len() > SHOWN {
        shown += &format!("\n… and {}", text::count(lines.len() - SHOWN, "more line"));
    }
    shown
}
