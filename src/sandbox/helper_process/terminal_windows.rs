//! Windows has no terminal for dialogues, so work that needs one is left ungraded.

use std::fs::File;
use std::io;

use crate::basics::{Dialogue, Progress};

pub enum Terminal {}

impl Terminal {
    pub fn open(_dialogue: &Dialogue) -> io::Result<Terminal> {
        Err(io::Error::other("a dialogue needs Linux or macOS"))
    }

    pub fn programs_end(&self) -> io::Result<File> {
        match *self {}
    }

    pub fn tick(&mut self, _show: &mut impl FnMut(&[u8])) -> bool {
        match *self {}
    }

    pub fn close(self, _show: &mut impl FnMut(&[u8])) -> Progress {
        match self {}
    }
}
