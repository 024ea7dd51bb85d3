//! `judge review`

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::{grade, screen, summary};
use crate::basics::Diagnostic;
use crate::review::{Desk, Places, Regrade, Server};
use crate::sandbox;

#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1 [default: any that is free]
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

    let port = args.port.unwrap_or(0);
    let cannot_serve = |error| {
        Diagnostic::new(format!("cannot serve on port {port}: {error}"))
            .help("choose another with --port")
    };
    let server = Server::listen(port).map_err(cannot_serve)?;
    screen::print(&format!("{}\n", server.address()));
    screen::say(
        "Whoever has this address can change grades. Ctrl-C writes the reports, and stops.",
    );
    if !args.no_open && open::that_detached(server.address()).is_err() {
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
