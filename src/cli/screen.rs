//! The terminal. Results go to standard output, everything else to standard error. A closed pipe
//! is no error, since the reports are on disk.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use unicode_width::UnicodeWidthStr;

use crate::basics::{Diagnostic, text};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();

/// Prints text that is already safe to show.
pub fn print(text: &str) {
    let _ = anstream::stdout().write_all(text.as_bytes());
}

/// Prints one line of any text.
pub fn line(style: Style, line: &str) {
    print(&format!("{style}{}{style:#}\n", text::inert(line)));
}

pub fn say(message: &str) {
    let _ = writeln!(anstream::stderr(), "{}", text::inert_block(message));
}

pub fn warn(message: &str) {
    let _ =
        writeln!(anstream::stderr(), "{NOTICE}warning{NOTICE:#}: {}", text::inert_block(message));
}

pub fn diagnose(diagnostic: &Diagnostic) {
    let _ = writeln!(anstream::stderr(), "{}", diagnostic.render());
}

pub fn confirm(question: &str) -> bool {
    let _ = write!(anstream::stderr(), "{question} [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).is_ok()
        && matches!(&*answer.trim().to_lowercase(), "y" | "yes")
}

/// A bar that draws only on a terminal, and leaves nothing behind.
pub fn progress(length: usize, what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:32} {pos}/{len} {msg}, {elapsed}")
        .expect("a valid template");
    let bar = ProgressBar::new(length as u64)
        .with_style(style)
        .with_message(what)
        .with_finish(ProgressFinish::AndClear);
    if tracing::enabled!(tracing::Level::INFO) {
        // It would draw over the lines of `--verbose`.
        bar.set_draw_target(ProgressDrawTarget::hidden());
    } else if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(250));
    }
    bar
}

/// Prints aligned columns under a heading row. Those in `right` align to the right, and those
/// with nothing in them are left out.
pub fn table(heading: &[&str], right: &[usize], rows: Vec<(Style, Vec<String>)>) {
    let inert = |(style, cells): (Style, Vec<String>)| {
        (style, cells.iter().map(|cell| text::inert(cell)).collect())
    };
    let mut rows: Vec<(Style, Vec<String>)> = rows.into_iter().map(inert).collect();
    let widest = |column: usize| {
        rows.iter().map(|row| row.1[column].width()).max().filter(|&width| width > 0)
    };
    let columns: Vec<(usize, usize)> = (0..heading.len())
        .filter_map(|at| Some((at, widest(at)?.max(heading[at].width()))))
        .collect();
    rows.insert(0, (BOLD, heading.iter().map(|cell| (*cell).to_owned()).collect()));
    let mut page = String::new();
    for (style, cells) in rows {
        let pad = |&(at, width): &(usize, usize)| {
            let space = " ".repeat(width - cells[at].width());
            if right.contains(&at) { space + &cells[at] } else { cells[at].clone() + &space }
        };
        page += &format!(
            "{style}{}{style:#}\n",
            columns.iter().map(pad).collect::<Vec<_>>().join("  ").trim_end()
        );
    }
    print(&page);
}
