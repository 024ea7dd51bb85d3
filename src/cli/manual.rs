//! `judge completions` and `judge man`

use std::path::Path;

use super::exit::{CommandResult, Exit};
use super::screen;
use crate::basics::Fault;

pub fn completions(mut command: clap::Command, shell: clap_complete::Shell) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "judge", &mut script);
    screen::print(&String::from_utf8_lossy(&script));
    Ok(Exit::Done)
}

pub fn man(command: clap::Command, folder: &Path) -> CommandResult {
    let written =
        std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder));
    written.map_err(|error| Fault::io("write", folder, error))?;
    Ok(Exit::Done)
}
