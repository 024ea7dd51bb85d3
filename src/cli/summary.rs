//! What is printed once a class's reports are written, and the exit code that follows.

use std::path::Path;

use anstyle::Style;
use indexmap::IndexMap;

use super::exit::Exit;
use super::github;
use super::screen::{self, BAD, BOLD, DIM, GOOD, NOTICE};
use crate::basics::{Points, text};
use crate::model::{ClassRecord, Concern, StudentStatus};
use crate::report::changes::Change;
use crate::report::{self, Overview, ScoredControl};
use crate::results::Published;

/// Items of one kind that are listed; the report has the rest.
const MOST_OF_A_KIND: usize = 8;
const MOST_WHAT_IFS: usize = 3;

pub fn conclude(published: &Published, folder: &Path, fail_under: Option<&Points>) -> Exit {
    let Published { class, overview, .. } = published;
    print_students(overview);
    print_attention(class, overview);
    print_controls(class);
    print_advice(class, overview);
    print_totals(published, folder);
    github::publish(|| report::github::class(class, overview));
    if let Some(changes) = &overview.changes {
        print_changes(changes);
    }
    if !overview.slip_changes.is_empty() {
        let who = text::list(&overview.slip_changes);
        let advice =
            "Run `judge report` on any later assignment, whose scores may change with them";
        screen::line(NOTICE, &format!("The slip days spent here have changed for {who}. {advice}"));
    }
    let misses_the_gate = fail_under.is_some_and(|percent| name_those_below(overview, percent));
    if overview.count(StudentStatus::Ungraded) > 0 || published.withholds_upload() {
        Exit::Ungraded
    } else if misses_the_gate {
        Exit::GateFailed
    } else {
        Exit::Done
    }
}

fn print_students(overview: &Overview) {
    let mut rows = Vec::new();
    for row in &overview.rows {
        let style = match &row.score {
            None => NOTICE,
            Some(score) if score.regular >= score.max => GOOD,
            Some(score) if score.total().is_zero() => BAD,
            Some(_) => Style::new(),
        };
        let name = text::shorten(row.name.as_deref().unwrap_or_default(), 28);
        rows.push((
            style,
            vec![row.id.clone(), name, row.score_or_status(), text::shorten(&row.reason, 100)],
        ));
    }
    screen::table(&["Student", "Name", "Score", "Main reason for lost points"], &[2], rows);
}

fn print_attention(class: &ClassRecord, overview: &Overview) {
    let attention = overview.attention(class);
    if !attention.is_empty() {
        screen::print("\n");
        screen::line(NOTICE, "Needs your attention");
    }
    for items in attention.chunk_by(|a, b| a.kind == b.kind) {
        let most = if items[0].kind <= Concern::Held { 3 * MOST_OF_A_KIND } else { MOST_OF_A_KIND };
        for item in items.iter().take(most) {
            let colon = if item.students.is_empty() { "" } else { ": " };
            screen::line(
                Style::new(),
                &format!("  {}{colon}{}", text::list(&item.students), item.message),
            );
        }
        if items.len() > most {
            screen::line(
                DIM,
                &format!("  … and {} more like these, in report.html", items.len() - most),
            );
        }
    }
}

fn print_controls(class: &ClassRecord) {
    let mut controls = ScoredControl::all(&class.rubric, &class.controls);
    controls.retain(|control| control.passes_a_case);
    if !controls.is_empty() {
        screen::print("\n");
        screen::line(BOLD, "Cases that need no solution");
    }
    for control in controls {
        screen::line(Style::new(), &format!("  {}", control.sentence()));
    }
}

fn print_advice(class: &ClassRecord, overview: &Overview) {
    if !overview.upload.is_empty() {
        screen::print("\n");
        screen::line(BOLD, "Before you upload");
        overview.upload.iter().for_each(|line| screen::line(Style::new(), &format!("  {line}")));
    }
    for offer in overview.what_ifs(&class.rubric).iter().take(MOST_WHAT_IFS) {
        screen::print("\n");
        screen::line(Style::new(), &format!("What if: {}", offer.sentence));
        offer.setting.lines().for_each(|line| screen::line(DIM, &format!("  {line}")));
    }
}

pub fn print_totals(Published { overview, edited, .. }: &Published, folder: &Path) {
    edited.iter().for_each(|kept| screen::warn(&kept.to_string()));
    let mut totals = format!("{} graded", overview.count(StudentStatus::Graded));
    totals.extend(overview.mean().map(|mean| format!(" (mean {mean})")));
    for status in [StudentStatus::Missing, StudentStatus::Excused, StudentStatus::Ungraded] {
        if overview.count(status) > 0 {
            totals += &format!(", {} {status}", overview.count(status));
        }
    }
    screen::print("\n");
    screen::line(BOLD, &format!("{totals}. Reports are in {}", folder.display()));
    if overview.held() > 0 {
        let held = text::count(overview.held(), "student");
        let remedy = "accept or change them with `judge review`, or in overrides.toml";
        screen::line(Style::new(), &format!("Scores are held for {held}: {remedy}"));
    }
    if overview.unmarked() > 0 {
        let waiting = text::count(overview.unmarked(), "student");
        screen::line(
            Style::new(),
            &format!("Marks are outstanding for {waiting}: give them with `judge review`"),
        );
    }
}

fn print_changes(changes: &[Change]) {
    let moved = if changes.is_empty() {
        "No score".to_owned()
    } else {
        text::count(changes.len(), "score")
    };
    screen::line(BOLD, &format!("{moved} changed since the last run"));
    let mut by_reason: IndexMap<&str, Vec<&Change>> = IndexMap::new();
    for change in changes {
        by_reason.entry(&change.why).or_default().push(change);
    }
    for (why, changes) in by_reason {
        screen::line(DIM, &format!("  {why}"));
        for Change { id, from, to, .. } in changes {
            screen::line(Style::new(), &format!("    {id}: {from} → {to}"));
        }
    }
}

/// Returns whether there are any.
fn name_those_below(overview: &Overview, percent: &Points) -> bool {
    let below = overview
        .rows
        .iter()
        .filter(|row| row.score.as_ref().is_some_and(|score| score.is_below(percent)));
    let ids = text::list(below.map(|row| &row.id));
    if !ids.is_empty() {
        screen::say(&format!("below {}%: {ids}", percent.round()));
    }
    !ids.is_empty()
}
