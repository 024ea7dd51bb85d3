//! `judge report`

use std::path::PathBuf;

use super::exit::CommandResult;
use super::options::{Options, percentage};
use super::{screen, summary};
use crate::basics::Points;
use crate::results::{self, config_path};
use crate::store::Records;

#[derive(clap::Args)]
pub struct Args {
    /// Extensions and other decisions [default: the file that the class was graded with]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Exit 1 if any student is below this, extra credit aside
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<Points>,
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    options.warn_that_problems_are_settled("report");
    let config = options
        .config_path()
        .ok()
        .or_else(|| config_path::stored(&Records::open(options.out()).ok()?.class, options.out()));
    let has_config = config.is_some() || args.overrides.is_some();
    let options = &Options { config, ..options.clone() };
    let mut assignment = has_config.then(|| options.assignment()).transpose()?;
    let overrides = args.overrides.as_deref();
    let published =
        results::rescore(options.out(), assignment.as_mut(), overrides, options.jobs())?;
    match &assignment {
        Some(assignment) => assignment.warnings.iter().for_each(|warning| screen::warn(warning)),
        None => screen::warn(
            "there is no judge.toml here, so the marks and overrides are those stored with the \
             results; name one with --config",
        ),
    }
    Ok(summary::conclude(&published, options.out(), args.fail_under.as_ref()))
}
