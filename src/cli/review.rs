//! `judge review`

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::{grade, screen, summary};
use crate::basics::Diagnostic;
use crate::review::{Desk, Memory, Places, Regrade, Server};
use crate::sandbox;

#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1 [default: the last one, or any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Extensions and other decisions [default: the file that the class was graded with]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    options.warn_that_problems_are_settled("review");
    let places = Places {
        config: options.config_path()?,
        results: options.out().to_owned(),
        overrides: args.overrides.clone(),
    };
    let own_options = options.clone();
    let regrade: Regrade = Box::new(move |class| grade::again(&own_options, class));
    let desk = Desk::open(places, options.jobs(), regrade)?;
    desk.warnings().iter().for_each(|warning| screen::warn(warning));

    let cannot_serve = |error| {
        let port = args.port.map_or(String::new(), |port| format!(" on port {port}"));
        Diagnostic::new(format!("cannot serve{port}: {error}")).help("choose another with --port")
    };
    let memory = Memory::of(options.out()).map_err(cannot_serve)?;
    let server = Server::listen(args.port, memory).map_err(cannot_serve)?;
    if let Err(error) = server.remember() {
        screen::warn(&format!(
            "your share and any unsaved text will not outlast a restart: {error}"
        ));
    }
    screen::print(&format!("{}\n", server.address()));
    screen::say(
        "Whoever has this address can change grades. Ctrl-C writes the reports, and stops.",
    );
    if !args.no_open && server.open_browser().is_err() {
        screen::say("No browser could be started; open the address in one.");
    }
    let desk = Arc::new(Mutex::new(desk));
    server.run(&desk).map_err(cannot_serve)?;

    sandbox::carry_on();
    let mut desk = desk.lock().unwrap_or_else(PoisonError::into_inner);
    desk.read_again()?;
    if desk.is_ahead_of_reports() {
        let published = desk.write_reports()?;
        published.class.outdated.iter().for_each(|change| screen::warn(change));
        summary::print_totals(&published, options.out());
    }
    Ok(Exit::Done)
}
