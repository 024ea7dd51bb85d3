//! `judge completions` and `judge man`

use std::path::Path;

use clap::CommandFactory;

use super::{Cli, Exit, Outcome, screen};
use crate::fault::Fault;

pub fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
    screen::print(&String::from_utf8_lossy(&script));
    Ok(Exit::Done)
}

pub fn man(folder: &Path) -> Outcome {
    let written = std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
    written.map_err(|error| Fault::io("write", folder, error))?;
    Ok(Exit::Done)
}
