//! `judge merge`

use std::fs;
use std::path::PathBuf;

use super::exit::CommandResult;
use super::options::{Options, percentage};
use super::summary;
use crate::basics::{Diagnostic, Points};
use crate::model::Shard;
use crate::results::Shards;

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
    let published = shards.join(&shards.lock(folder)?, folder, options.jobs())?;
    Ok(summary::conclude(&published, folder, args.fail_under.as_ref()))
}
