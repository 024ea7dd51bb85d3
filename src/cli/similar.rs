//! `judge similar`

use std::path::PathBuf;

use anstyle::Style;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen::{self, BOLD};
use crate::model::ProblemSimilarity;
use crate::results::{self, SimilarRequest};
use crate::similarity::Listing;
use crate::{config, text};

const MOST_ROWS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// A folder with a folder, file or archive for each student, or an LMS's zip
    path: PathBuf,
    /// List every pair in similarity.csv, and not only those that are flagged
    #[arg(long)]
    all: bool,
    /// Also compare with an earlier class, its results, or a known solution; repeatable
    #[arg(long, value_name = "PATH")]
    past: Vec<PathBuf>,
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    let has_config =
        options.config.is_some() || !options.problems.is_empty() || config::find().is_ok();
    let mut assignment = if has_config { options.assignment()? } else { config::implied() };
    let request = SimilarRequest {
        submissions: &args.path,
        past: &args.past,
        listing: if args.all { Listing::EveryPair } else { Listing::Flagged },
        folder: options.out(),
        jobs: options.jobs(),
    };
    results::similar(&mut assignment, &request)?.problems.iter().for_each(print);
    let page = options.out().join("similarity.html");
    screen::line(
        BOLD,
        &format!("The pairs are in {}, and in similarity.csv beside it", page.display()),
    );
    Ok(Exit::Done)
}

fn print(found: &ProblemSimilarity) {
    let flagged = Vec::from_iter(found.pairs.iter().filter(|pair| pair.flagged));
    let works = found.works.iter().filter(|work| !work.is_past).count();
    let (works, pairs) = (text::count(works, "work"), text::count(flagged.len(), "pair"));
    screen::line(BOLD, &format!("{}: {works} compared, {pairs} flagged", found.problem));
    for pair in flagged.iter().take(MOST_ROWS) {
        let [a, b] = [pair.a, pair.b].map(|at| &found.works[at as usize].id);
        screen::line(Style::new(), &format!("  {:.2}  {a} and {b}", pair.score));
    }
    if flagged.len() > MOST_ROWS {
        screen::line(Style::new(), &format!("  … and {} more", flagged.len() - MOST_ROWS));
    }
}
