//! `judge merge`

use std::fs;
use std::path::{Path, PathBuf};

use super::exit::CommandResult;
use super::options::{Options, percentage};
use super::summary;
use crate::basics::{Diagnostic, Points};
use crate::config;
use crate::model::{ClassRecord, Shard};
use crate::results::{self, Shards, config_path};

#[derive(clap::Args)]
pub struct Args {
    /// The results folder of each shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Exit 1 if any student is below this, extra credit aside
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<Points>,
}

/// Parses `I/N`.
pub fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(part, of)| Some(Shard { part: part.parse().ok()?, of: of.parse().ok()? }));
    numbers
        .filter(|shard| (1..=shard.of).contains(&shard.part))
        .ok_or_else(|| "expected I/N with I from 1 to N, such as 2/8".to_owned())
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    let shards = Shards::open(&args.shards)?;
    let folder = options.out();
    options.warn_that_problems_are_settled("merge");
    if args.shards.iter().any(|shard| fs::canonicalize(shard).ok() == fs::canonicalize(folder).ok())
    {
        let error = Diagnostic::new(format!("{} is one of the shards", folder.display()));
        return Err(error.help("choose another folder with --out").into());
    }
    let config = config_of(options, shards.class(), &args.shards[0])?;
    let published =
        shards.join(&shards.lock(folder)?, folder, config.as_deref(), options.jobs())?;
    Ok(summary::conclude(&published, folder, args.fail_under.as_ref()))
}

/// The config that is named, or else the one that a `shard` was graded by, or else the nearest.
/// One that lacks the class's problems is some other assignment's.
fn config_of(
    options: &Options,
    class: &ClassRecord,
    shard: &Path,
) -> Result<Option<PathBuf>, Diagnostic> {
    if let Some(named) = &options.config {
        results::select_problems(class, &mut config::load(named)?)?;
        return Ok(Some(named.clone()));
    }
    for path in config_path::stored(class, shard).into_iter().chain(config::find()) {
        // One that cannot be read may well be the class's, and is then no reason to trust the runs.
        if !config::load(&path)
            .is_ok_and(|mut it| results::select_problems(class, &mut it).is_err())
        {
            return Ok(Some(path));
        }
    }
    Ok(None)
}
