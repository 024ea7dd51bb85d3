//! `judge similar`

use std::path::PathBuf;

use anstyle::Style;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen::{self, BOLD, DIM};
use crate::basics::text;
use crate::config;
use crate::model::{Pair, ProblemSimilarity};
use crate::results::similarity::Listing;
use crate::results::{self, SimilarRequest};

const MOST_ROWS: usize = 20;
const MOST_BELOW: usize = 3;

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
    let found = results::similar(&mut assignment, &request)?;
    assignment.warnings.iter().for_each(|warning| screen::warn(warning));
    found.problems.iter().filter_map(ProblemSimilarity::on_unread).for_each(|it| screen::warn(&it));
    found.problems.iter().for_each(print);
    let page = options.out().join("similarity.html");
    screen::line(
        BOLD,
        &format!("The pairs are in {}, and in similarity.csv beside it", page.display()),
    );
    Ok(Exit::Done)
}

fn print(found: &ProblemSimilarity) {
    for work in found.works.iter().filter(|work| work.is_cut) {
        screen::warn(&found.words_on_cut(work));
    }
    let flagged = Vec::from_iter(found.pairs.iter().filter(|pair| pair.flagged));
    let works = found.works.iter().filter(|work| !work.is_past).count();
    let (works, pairs) = (text::count(works, "work"), text::count(flagged.len(), "pair"));
    screen::line(BOLD, &format!("{}: {works} compared, {pairs} flagged", found.problem));
    flagged.iter().take(MOST_ROWS).for_each(|pair| screen::line(Style::new(), &row(found, pair)));
    if flagged.len() > MOST_ROWS {
        screen::line(Style::new(), &format!("  … and {} more", flagged.len() - MOST_ROWS));
    }
    for shown in found.shown.iter().filter(|shown| !shown.pair.flagged).take(MOST_BELOW) {
        screen::line(DIM, &format!("{} (not flagged)", row(found, &shown.pair)));
    }
}

fn row(found: &ProblemSimilarity, pair: &Pair) -> String {
    let [a, b] = [pair.a, pair.b].map(|at| {
        let work = &found.works[at as usize];
        work.name.as_ref().map_or(work.id.clone(), |name| format!("{name} ({})", work.id))
    });
    // It is never rounded up to the threshold.
    format!("  {:.2}  {a} and {b}", (pair.score * 100.0 + 1e-4).floor() / 100.0)
}
