//! The frames between `judge` and a helper. Data is streamed, so that the helper stays small:
//! the kernel counts its peak memory into that of each program that it starts.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Ending, Level, Usage};

/// Makes this binary a helper, as its first argument.
pub const HELPER_ARGUMENT: &str = "--sandbox-helper";

pub const CASE_AT_FULL: &str = "/run/case";
pub const BUILD_FOLDER_AT_FULL: &str = "/build";

/// The name under which a job's standard input is sent among its files.
pub const STDIN: &str = "stdin";

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub level: Level,
    /// An empty folder of the helper's own.
    pub home: PathBuf,
    pub build_folder: PathBuf,
    /// The copies of large inputs.
    pub inputs: PathBuf,
    pub exposed: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    /// The helper has inherited a standard input and output for its program.
    pub has_pipes: bool,
    /// At `none`, become another user all the same.
    pub as_nobody: bool,
}

impl Setup {
    /// The case folder, at the levels below `full`.
    pub fn case_on_host(&self) -> PathBuf {
        self.home.join("case")
    }
}

/// The helper's last frame about a job.
#[derive(Serialize, Deserialize)]
pub struct Done {
    pub ending: Ending,
    pub usage: Usage,
    pub spilled: bool,
    pub stderr: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Setup,
    /// A job, the names and sizes of its files, and the names of its lent inputs with those of
    /// their copies. The files' bytes follow, outside any frame.
    Job,
    Stdout,
    Stderr,
    /// The name of a collected file, whose `Data` follows.
    File,
    Data,
    Done,
    /// Why the helper gives up.
    Failed,
    /// The same, where the system denied access to the program to start.
    StartDenied,
}

pub fn send(to: &mut impl Write, kind: Kind, payload: &[u8]) -> io::Result<()> {
    to.write_all(&[kind as u8])?;
    to.write_all(&(payload.len() as u32).to_le_bytes())?;
    to.write_all(payload)
}

pub fn send_json(to: &mut impl Write, kind: Kind, value: &impl Serialize) -> io::Result<()> {
    send(to, kind, &serde_json::to_vec(value)?)
}

pub fn receive(from: &mut impl Read) -> io::Result<(Kind, Vec<u8>)> {
    use Kind::*;
    let mut head = [0; 5];
    from.read_exact(&mut head)?;
    let [kind, length @ ..] = head;
    let kinds = [Setup, Job, Stdout, Stderr, File, Data, Done, Failed, StartDenied];
    let kind = *kinds.get(usize::from(kind)).ok_or(io::ErrorKind::InvalidData)?;
    let mut payload = vec![0; u32::from_le_bytes(length) as usize];
    from.read_exact(&mut payload)?;
    Ok((kind, payload))
}

pub fn receive_json<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    Ok(serde_json::from_slice(&receive(from)?.1)?)
}
