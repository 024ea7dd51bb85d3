//! From an address to the API behind it.

use super::system::Remote;
use super::tokens::Token;
use super::{canvas, moodle};
use crate::basics::Trouble;
use crate::settings::{LmsAddress, LmsPage};

/// Reads the assignment's settings, and so also tests the token.
pub fn connect(address: &LmsAddress, token: Token) -> Result<Box<dyn Remote>, Trouble> {
    Ok(match &address.page {
        LmsPage::Canvas { course, assignment } => {
            Box::new(canvas::Canvas::open(address, course, assignment, token)?)
        }
        LmsPage::Moodle { module } => Box::new(moodle::Moodle::open(address, module, token)?),
    })
}

/// The name of the token's owner.
pub fn identify(address: &LmsAddress, token: Token) -> Result<String, Trouble> {
    Ok(match address.page {
        LmsPage::Canvas { .. } => canvas::owner(address, token)?,
        LmsPage::Moodle { .. } => moodle::owner(address, token)?,
    })
}
