//! `judge login`

use std::io::{self, IsTerminal, Write};

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen;
use crate::basics::{Diagnostic, Trouble};
use crate::remote;
use crate::remote::tokens::{self, Token};
use crate::settings::{LmsAddress, LmsPage};

pub fn run(options: &Options) -> CommandResult {
    let address = options.assignment()?.lms_address()?;
    let token = ask(&address)?;
    let owner = remote::identify(&address, token.clone())?;
    let path = tokens::keep(&address, &token)?;
    let said =
        format!("{} knows you as {owner}. The token is in {}", address.origin(), path.display());
    screen::line(screen::BOLD, &said);
    Ok(Exit::Done)
}

fn ask(address: &LmsAddress) -> Result<Token, Trouble> {
    let is_moodle = matches!(address.page, LmsPage::Moodle { .. });
    if io::stdin().is_terminal() {
        screen::say(if is_moodle {
            "Paste a token, or press Enter to get one with your username and password."
        } else {
            "Make a token in Canvas, under Account, Settings, New Access Token."
        });
    }
    let answer = secret(&format!("Token for {}: ", address.origin()))?;
    if is_moodle && answer.trim().is_empty() {
        let username = line("Username: ")?;
        return remote::token_by_password(address, username.trim(), &secret("Password: ")?);
    }
    Ok(Token::new(&remote::token_in_link(&answer).unwrap_or(answer))?)
}

/// A terminal does not show it.
fn secret(prompt: &str) -> Result<String, Diagnostic> {
    if io::stdin().is_terminal() {
        rpassword::prompt_password(prompt).map_err(unread)
    } else {
        line(prompt)
    }
}

fn line(prompt: &str) -> Result<String, Diagnostic> {
    if io::stdin().is_terminal() {
        let _ = write!(io::stderr(), "{prompt}");
    }
    let answer = io::stdin().lines().next().unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()));
    answer.map_err(unread)
}

fn unread(error: io::Error) -> Diagnostic {
    Diagnostic::new(format!("no answer was given: {error}"))
}
