//! The token for an LMS: from the environment, or kept in the user's own config folder.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::basics::{Diagnostic, folder_around, text};
use crate::files::file_stem;
use crate::settings::LmsAddress;

pub const VARIABLE: &str = "JUDGE_LMS_TOKEN";

/// It cannot be printed by accident.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn new(written: &str) -> Result<Token, Diagnostic> {
        let written = written.trim();
        if written.is_empty() || !written.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Diagnostic::new("that is no token, which is one word of ASCII"));
        }
        Ok(Token(written.to_owned()))
    }

    pub(super) fn secret(&self) -> &str {
        &self.0
    }
}

/// Where tokens are kept, if the user has a home.
pub fn folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("judge/tokens"))
}

fn place(address: &LmsAddress) -> Option<PathBuf> {
    Some(folder()?.join(file_stem(&address.origin().replace("://", "_").replace(':', "_"))))
}

/// `given` is the value of [`VARIABLE`]. A CI system makes an empty one of a secret that is not set.
pub fn find(address: &LmsAddress, given: Option<&OsString>) -> Result<Token, Diagnostic> {
    if let Some(given) = given.filter(|given| !given.is_empty()) {
        return Token::new(&given.to_string_lossy())
            .map_err(|error| error.help(format!("check {VARIABLE}")));
    }
    let Some(path) = place(address).filter(|path| path.exists()) else {
        let error = Diagnostic::new(format!("there is no token for {}", address.origin()));
        return Err(error.help(format!("run `judge login`, or set {VARIABLE}")));
    };
    let bytes = fs::read(&path).map_err(|error| Diagnostic::io("read", &path, error))?;
    Token::new(&text::read(&bytes)).map_err(|error| error.help("run `judge login` again"))
}

/// Returns the file, which only its owner can read.
pub fn keep(address: &LmsAddress, token: &Token) -> Result<PathBuf, Diagnostic> {
    let path = place(address).ok_or_else(|| Diagnostic::new("there is no home folder"))?;
    write(&path, token).map_err(|error| Diagnostic::io("write", &path, error))?;
    Ok(path)
}

fn write(path: &Path, token: &Token) -> io::Result<()> {
    fs::create_dir_all(folder_around(path))?;
    let mut file = tempfile::NamedTempFile::new_in(folder_around(path))?;
    writeln!(file, "{}", token.0)?;
    Ok(file.persist(path).map(drop)?)
}
