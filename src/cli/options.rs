//! The options that all commands share, and the set-up that follows from them.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use tracing::info;

use super::screen;
use crate::basics::{Diagnostic, Fault, Points, Trouble};
use crate::cache::Cache;
use crate::config::{self, Assignment};
use crate::remote::tokens;
use crate::sandbox::{Level, Sandbox};
use crate::toolchain::Toolchains;
use crate::{authoring, pipeline, secrets};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Shared options")]
pub struct Options {
    /// A judge.toml, its folder, a problem package, or a folder of packages [default: the nearest judge.toml upward]
    #[arg(long, global = true, value_name = "PATH")]
    pub config: Option<PathBuf>,
    /// Only this problem; repeatable
    #[arg(long = "problem", global = true, value_name = "NAME")]
    pub problems: Vec<String>,
    /// Where reports go [default: results; for `test`, nowhere]
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Parallel runs [default: the usable cores]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Demand this level [default: the best there is, but never `none` unasked]
    #[arg(long, global = true, value_name = "LEVEL")]
    pub isolation: Option<Level>,
    /// Where builds and runs are cached [default: .judge beside the config]
    #[arg(long, global = true, value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
    /// Build and run everything, and keep nothing
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// Say on stderr what is chosen and why, and each command that runs
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

impl Options {
    pub fn out(&self) -> &Path {
        self.out.as_deref().unwrap_or(Path::new("results"))
    }

    pub fn jobs(&self) -> usize {
        self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }

    pub fn cache_dir(&self, assignment: &Assignment) -> PathBuf {
        self.cache_dir.clone().unwrap_or_else(|| assignment.root.join(".judge"))
    }

    /// For a command that works on results, which have their own problems.
    pub fn warn_that_problems_are_settled(&self, command: &str) {
        if !self.problems.is_empty() {
            screen::warn(&format!("--problem has no effect on {command}; give it when grading"));
        }
    }

    /// The config that is named, or else the nearest.
    pub fn config_path(&self) -> Result<PathBuf, Diagnostic> {
        self.config.clone().map_or_else(config::find, Ok)
    }

    /// The config with its problems selected, but without cases.
    pub fn assignment(&self) -> Result<Assignment, Diagnostic> {
        let mut assignment = config::load(&self.config_path()?)?;
        assignment.select(&self.problems)?;
        assignment.private.extend([self.out().to_owned(), self.cache_dir(&assignment)]);
        assignment.private.extend(tokens::folder().filter(|folder| folder.exists()));
        Ok(assignment)
    }

    /// The toolchains, once all that grading needs of this machine is known to be there.
    pub fn ready_to_grade(&self, assignment: &mut Assignment) -> Result<Toolchains, Trouble> {
        let toolchains = self.toolchains(assignment)?;
        pipeline::require_tools(assignment, &toolchains)?;
        let derived = authoring::derive_time_limits(assignment, &toolchains, self.jobs())?;
        derived.iter().for_each(|said| screen::say(said));
        Ok(toolchains)
    }

    pub fn toolchains(&self, assignment: &Assignment) -> Result<Toolchains, Trouble> {
        assignment.warnings.iter().for_each(|warning| screen::warn(warning));
        pipeline::require_limits(assignment)?;
        secrets::refuse_leaks(assignment, &[])?;
        let sandbox = self
            .sandbox(&[&assignment.private[..], &[assignment.root.clone(), ".".into()]].concat())?;
        info!(target: "sandbox", "isolation is `{}`", sandbox.level());
        if sandbox.level() == Level::None {
            screen::warn(
                "isolation is `none`: programs can read and change your files, and use the network",
            );
        }
        let cache = (!self.no_cache)
            .then(|| Cache::new(&self.cache_dir(assignment), assignment.cache_size.0));
        Ok(Toolchains::new(sandbox, cache))
    }

    fn sandbox(&self, private: &[PathBuf]) -> Result<Sandbox, Trouble> {
        let refused =
            |level: Level, fault: Fault| format!("isolation `{level}` is not available: {fault}");
        if let Some(level) = self.isolation {
            let advice = "`judge doctor` says how to get it";
            return Ok(Sandbox::open(level, private)
                .map_err(|fault| Diagnostic::new(refused(level, fault)).help(advice))?);
        }
        let mut reasons = Vec::new();
        for level in [Level::Full, Level::Landlock] {
            match Sandbox::open(level, private) {
                Ok(sandbox) => return Ok(sandbox),
                Err(fault) => {
                    reasons.push(refused(level, fault));
                    info!(target: "sandbox", "{}", reasons[reasons.len() - 1]);
                }
            }
        }
        super::exit::unless_interrupted()?;
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            reasons.iter().for_each(|reason| screen::warn(reason));
            if screen::confirm("Run the programs without isolation, with access to all your files?")
            {
                return Ok(Sandbox::open(Level::None, private)?);
            }
        }
        let advice = "to run programs without isolation, pass --isolation none; `judge doctor` \
                      has other ways";
        Err(Diagnostic::new(reasons.join("\n")).help(advice).into())
    }
}

/// Parses a percentage, for `--fail-under`.
pub fn percentage(text: &str) -> Result<Points, String> {
    let number =
        text.trim_end_matches('%').parse().ok().filter(|number| (0.0..=100.0).contains(number));
    number.and_then(Points::decimal).ok_or_else(|| "expected a number from 0 to 100".to_owned())
}
