//! `judge pull`

use std::ffi::OsString;
use std::path::PathBuf;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen;
use crate::basics::text;
use crate::remote::{self, tokens};

#[derive(clap::Args)]
pub struct Args {
    /// A new folder, or the one that this assignment was last pulled into
    dir: PathBuf,
}

/// `token` is from the environment.
pub fn run(options: &Options, args: &Args, token: Option<&OsString>) -> CommandResult {
    let address = options.assignment()?.lms_address()?;
    let lms = remote::connect(&address, tokens::find(&address, token)?)?;
    let progress = screen::progress(0, "submissions");
    let pulled = remote::pull(&*lms, &args.dir, |done, all| {
        progress.set_length(all as u64);
        progress.set_position(done as u64);
    });
    drop(progress);
    let pulled = pulled?;
    if !pulled.gone.is_empty() {
        let gone = text::list(&pulled.gone);
        screen::warn(&format!(
            "the LMS no longer has the work of {gone}, which is kept and not graded"
        ));
    }
    for failure in &pulled.failures {
        screen::warn(&format!("not downloaded, so the work is ungraded: {failure}"));
    }
    let summary = format!(
        "{}: {} and {}, {} of them new or changed. {} downloaded into {}",
        pulled.title,
        text::count(pulled.index.students.len(), "student"),
        text::count(pulled.index.submissions.len(), "submission"),
        pulled.changed,
        text::count(pulled.downloaded, "file"),
        args.dir.display(),
    );
    screen::line(screen::BOLD, &summary);
    Ok(if pulled.failures.is_empty() { Exit::Done } else { Exit::Ungraded })
}
