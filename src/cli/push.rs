//! `judge push`

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use anstyle::Style;
use indexmap::IndexMap;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen::{self, BAD, BOLD, DIM, NOTICE};
use crate::basics::{Diagnostic, text};
use crate::remote::{self, Outcome, Plan, Round, Row, tokens};
use crate::results::{ScoredClass, StoredClass};

#[derive(clap::Args)]
pub struct Args {
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
    /// Post without asking
    #[arg(long, short)]
    yes: bool,
    /// Post only feedback on the visible parts, once for each attempt, and no grade
    #[arg(long)]
    early: bool,
}

/// `token` is from the environment.
pub fn run(options: &Options, args: &Args, token: Option<&OsString>) -> CommandResult {
    options.warn_that_problems_are_settled("push");
    let mut assignment = options.assignment()?;
    let address = assignment.lms_address()?;
    let stored = StoredClass::open(options.out())?;
    // As `judge report` would, so that no mark or override is newer than what is posted.
    let mut today = stored.as_of_today(&mut assignment, None)?;
    stored.remember_marked_work(&mut today)?;
    assignment.warnings.iter().for_each(|warning| screen::warn(warning));
    let class = ScoredClass::by(&today, &stored.records, &stored.uploads);

    let lms = remote::connect(&address, tokens::find(&address, token)?)?;
    let round = if args.early { Round::Early } else { Round::Final };
    let plan = Plan::new(&*lms, &class, &stored.uploads, options.out(), round)?;
    let planned = print_plan(&plan);
    if planned == 0 || args.dry_run || !args.yes && !agrees(planned)? {
        screen::line(BOLD, "Nothing was changed");
        return Ok(exit_for(&plan.rows));
    }
    let shown = Vec::from_iter(plan.rows.iter().map(|row| row.outcome.clone()));
    let progress = screen::progress(planned, "students");
    let rows = plan.carry_out(|done| progress.set_position(done as u64));
    drop(progress);
    print_result(&rows?, &shown)
}

fn agrees(planned: usize) -> Result<bool, Diagnostic> {
    if !io::stdin().is_terminal() {
        let error = Diagnostic::new("nothing was changed, since there is no terminal to ask on");
        return Err(error.help("pass --yes to post without being asked"));
    }
    Ok(screen::confirm(&format!("Post this for {}?", text::count(planned, "student"))))
}

/// Returns for how many students there is something to post.
fn print_plan(plan: &Plan) -> usize {
    screen::line(BOLD, &plan.title());
    let (mut lines, mut seen_at_once) = (Vec::new(), 0);
    for Row { label, outcome } in &plan.rows {
        let Outcome::Planned(change) = outcome else { continue };
        let is_replaced = change.from != "-" && change.from != change.to;
        let feedback = if change.has_feedback { "new" } else { "none" };
        let cells = [label, &change.from, &change.to, feedback].map(str::to_owned);
        lines.push((if is_replaced { NOTICE } else { Style::new() }, cells.to_vec()));
        seen_at_once += usize::from(change.is_seen_at_once);
    }
    let planned = lines.len();
    if planned > 0 {
        screen::table(&["Student", "Grade now", "After", "Feedback"], &[1, 2], lines);
    }
    print_the_rest(plan.rows.iter());
    let there = plan.rows.iter().filter(|row| row.outcome == Outcome::AlreadyThere).count();
    if there > 0 {
        screen::line(DIM, &format!("Already posted for {}", text::count(there, "student")));
    }
    plan.cautions().iter().for_each(|caution| screen::line(NOTICE, &format!("Note: {caution}")));
    let hidden = "hidden until you post or release it in the LMS";
    match seen_at_once {
        _ if planned == 0 => {}
        0 => screen::line(NOTICE, &format!("Students will not see this yet: it is {hidden}")),
        all if all == planned => screen::line(NOTICE, "Students will see this at once"),
        some => screen::line(
            NOTICE,
            &format!("{some} of them will see this at once. For the others it is {hidden}"),
        ),
    }
    planned
}

/// Those for whom nothing is posted, together where the reason is the same.
fn print_the_rest<'r>(rows: impl Iterator<Item = &'r Row>) {
    let mut by_reason: IndexMap<(Style, String), Vec<&str>> = IndexMap::new();
    for Row { label, outcome } in rows {
        let reason = match outcome {
            Outcome::Nothing(why) => (DIM, format!("Nothing to post ({why})")),
            Outcome::LeftOut(why) => (NOTICE, format!("Left out ({why})")),
            Outcome::NotSaved(why) => (BAD, format!("Not saved ({why})")),
            _ => continue,
        };
        by_reason.entry(reason).or_default().push(label);
    }
    for ((style, reason), labels) in by_reason {
        screen::line(style, &format!("{reason}: {}", labels.join(", ")));
    }
}

/// `shown` has the outcomes of the preview.
fn print_result(rows: &[Row], shown: &[Outcome]) -> CommandResult {
    screen::print("\n");
    print_the_rest(
        rows.iter().zip(shown).filter(|(row, shown)| row.outcome != **shown).map(|it| it.0),
    );
    let count =
        |is_one: fn(&Outcome) -> bool| rows.iter().filter(|row| is_one(&row.outcome)).count();
    let mut totals = format!(
        "Saved and read back for {}",
        text::count(count(|it| *it == Outcome::Saved), "student")
    );
    for (number, words) in [
        (count(|it| matches!(it, Outcome::LeftOut(_))), "left out"),
        (
            count(|it| matches!(it, Outcome::NotSaved(_))),
            "not saved, whom another push will try again",
        ),
    ] {
        totals.extend((number > 0).then(|| format!("; {number} {words}")));
    }
    screen::line(BOLD, &totals);
    Ok(exit_for(rows))
}

fn exit_for(rows: &[Row]) -> Exit {
    let is_amiss = |row: &Row| matches!(row.outcome, Outcome::LeftOut(_) | Outcome::NotSaved(_));
    if rows.iter().any(is_amiss) { Exit::Ungraded } else { Exit::Done }
}
