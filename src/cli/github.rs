//! What is added to the output under GitHub Actions.

use std::io::Write;
use std::{env, fs};

use super::screen;
use crate::report::github::{LARGEST_SUMMARY, Step};

pub fn publish(step: impl FnOnce() -> Step) {
    if env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return;
    }
    let Step { annotations, summary } = step();
    screen::print(&annotations);
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY") else { return };
    // An earlier command of this step may have used some of the room.
    let mut size = fs::metadata(&path).map_or(0, |file| file.len() as usize);
    let fits = |piece: &&String| {
        size += piece.len();
        size < LARGEST_SUMMARY
    };
    let kept: Vec<&str> = summary.iter().take_while(fits).map(String::as_str).collect();
    let end = if kept.len() < summary.len() { "\nThe rest is left out for size.\n" } else { "\n" };
    let file = fs::File::options().append(true).create(true).open(&path);
    if let Err(error) = file.and_then(|mut file| file.write_all((kept.concat() + end).as_bytes())) {
        screen::warn(&format!("cannot write the step summary: {error}"));
    }
}
