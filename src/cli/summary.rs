//! What is printed once a class's reports are written, and the exit code that follows.

use std::path::Path;

use anstyle::Style;

use super::Exit;
use super::options::Options;
use super::screen::{self, BAD, BOLD, DIM, GOOD, NOTICE};
use crate::fault::Fault;
use crate::model::{Concern, Run, Score};
use crate::report::{self, Overview, out_of};
use crate::score::Roll;
use crate::store::{Records, Stage};
use crate::text;
use crate::units::Points;

/// Items of one kind that are listed; the report has the rest.
const MOST_OF_A_KIND: usize = 8;

/// Writes the reports of staged records, puts them in place, and prints the class.
pub fn publish(options: &Options, records: &Records, stage: Stage) -> Result<Overview, Fault> {
    let earlier = Records::open(options.out()).ok();
    let earlier = earlier.as_ref().and_then(|earlier| Roll::new(earlier).ok());
    let overview = report::publish(&Roll::new(records)?, earlier.as_ref(), &stage, options.jobs())?;
    super::unless_interrupted()?;
    stage.commit()?;
    print(&records.run, &overview, options.out());
    super::github::publish(|| report::github::class(&records.run, &overview));
    if earlier.is_some() {
        print_changes(&overview);
    }
    Ok(overview)
}

fn print_changes(overview: &Overview) {
    let moved = if overview.changes.is_empty() {
        "No score".to_owned()
    } else {
        text::count(overview.changes.len(), "score")
    };
    screen::line(BOLD, &format!("{moved} changed since the last run"));
    let mut by_reason: indexmap::IndexMap<&str, Vec<_>> = indexmap::IndexMap::new();
    overview
        .changes
        .iter()
        .for_each(|change| by_reason.entry(&change.why).or_default().push(change));
    for (why, changes) in by_reason {
        screen::line(DIM, &format!("  {why}"));
        changes.iter().for_each(|one| {
            screen::line(Style::new(), &format!("    {}: {} → {}", one.id, one.from, one.to))
        });
    }
}

fn print(run: &Run, overview: &Overview, out: &Path) {
    let rows = overview.rows.iter().map(|row| {
        let style = match &row.score {
            None => NOTICE,
            Some(score) if score.regular >= score.max => GOOD,
            Some(score) if score.total().is_zero() => BAD,
            Some(_) => Style::new(),
        };
        let score = row.score.as_ref().map_or(row.status.to_owned(), out_of);
        let name = text::shorten(row.name.as_deref().unwrap_or_default(), 28);
        (style, vec![row.id.clone(), name, score, text::shorten(&row.reason, 100)])
    });
    screen::table(
        &["Student", "Name", "Score", "Main reason for lost points"],
        &[2],
        rows.collect(),
    );

    let attention = overview.attention(run);
    if !attention.is_empty() {
        screen::print("\n");
        screen::line(NOTICE, "Needs your attention");
    }
    for kind in attention.chunk_by(|a, b| a.kind == b.kind) {
        let most =
            if kind[0].kind == Concern::Ungraded { 3 * MOST_OF_A_KIND } else { MOST_OF_A_KIND };
        for item in kind.iter().take(most) {
            let who = if item.students.is_empty() {
                String::new()
            } else {
                format!("{}: ", text::list(&item.students))
            };
            screen::line(Style::new(), &format!("  {who}{}", item.message));
        }
        if kind.len() > most {
            screen::line(
                DIM,
                &format!("  … and {} more like these, in report.html", kind.len() - most),
            );
        }
    }
    if !overview.upload.is_empty() {
        screen::print("\n");
        screen::line(BOLD, "Before you upload");
        overview.upload.iter().for_each(|line| screen::line(Style::new(), &format!("  {line}")));
    }
    for offer in overview.what_ifs(&run.rubric).iter().take(3) {
        screen::print("\n");
        screen::line(Style::new(), &format!("What if: {}", offer.sentence));
        offer.setting.lines().for_each(|line| screen::line(DIM, &format!("  {line}")));
    }
    let count = |status: &str| overview.rows.iter().filter(|row| row.status == status).count();
    let others = ["missing", "excused", "ungraded"].into_iter().filter(|status| count(status) > 0);
    let others: String = others.map(|status| format!(", {} {status}", count(status))).collect();
    let mean = overview.mean().map_or(String::new(), |mean| format!(" (mean {mean})"));
    screen::print("\n");
    screen::line(
        BOLD,
        &format!("{} graded{mean}{others}. Reports are in {}", count("graded"), out.display()),
    );
}

/// Whether a score is below a percentage, extra credit aside.
pub fn is_below(score: &Score, percent: &Points) -> bool {
    score.regular < percent.percent_of(&score.max)
}

pub fn exit(overview: &Overview, fail_under: Option<&Points>) -> Exit {
    let is_below = |score: &Score| fail_under.is_some_and(|percent| is_below(score, percent));
    let below: Vec<&String> = overview
        .rows
        .iter()
        .filter(|row| row.score.as_ref().is_some_and(is_below))
        .map(|row| &row.id)
        .collect();
    if let Some(percent) = fail_under.filter(|_| !below.is_empty()) {
        screen::say(&format!("below {}%: {}", percent.round(), text::list(&below)));
    }
    match () {
        () if overview.rows.iter().any(|row| row.status == "ungraded") => Exit::Ungraded,
        () if !below.is_empty() => Exit::GateFailed,
        () => Exit::Done,
    }
}
