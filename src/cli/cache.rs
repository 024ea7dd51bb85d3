//! `judge cache`

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen;
use crate::basics::{Fault, Size};
use crate::cache::Cache;

#[derive(clap::Args)]
pub struct Args {
    /// Remove every cached build and run
    #[arg(long)]
    clear: bool,
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    let folder = match &options.cache_dir {
        Some(folder) => folder.clone(),
        None => options.cache_dir(&options.assignment()?),
    };
    let cache = Cache::new(&folder, u64::MAX);
    if args.clear {
        cache.trim_to(0).map_err(|error| Fault::io("clear", &folder, error))?;
    }
    screen::line(
        anstyle::Style::new(),
        &format!("{} holds {}", folder.display(), Size(cache.size())),
    );
    Ok(Exit::Done)
}
