//! What to run, and how it went.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::units::{KIB, MIB};

/// A program's standard input and output, where another program is at their far ends.
pub type Pipes = (std::io::PipeReader, std::io::PipeWriter);

/// One run. Its case folder holds `work/`, `tmp/` and the input, and is removed afterwards.
///
/// In `argv` and `env`, `{case}` stands for the case folder and `{build_folder}` for the helper's build folder,
/// since where those are depends on the level.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The first item is a path, not a name to look up.
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
    /// The working directory, within the case folder.
    pub cwd: String,
    /// Empty folders to make in the case folder.
    pub folders: Vec<String>,
    /// Top-level files or folders of the case folder to bring back.
    pub collect: Vec<String>,
    /// Drop standard output past the limit instead of stopping the program.
    pub spill: bool,
    /// For a helper with pipes: if the program closes its output, the other side sees that soon,
    /// and not only when the program ends.
    pub may_close_output: bool,
    pub limits: Limits,
    /// At `full`, fork the run from a server: the same command, started once with these variables.
    pub server_env: Option<Vec<(String, String)>>,
    #[serde(skip)]
    pub stdin: Arc<[u8]>,
    /// Files to put in the case folder.
    #[serde(skip)]
    pub files: Vec<(String, Arc<[u8]>)>,
}

impl Job {
    pub fn new(limits: Limits) -> Job {
        Job {
            argv: Vec::new(),
            env: Vec::new(),
            cwd: "work".to_owned(),
            folders: Vec::new(),
            collect: Vec::new(),
            spill: false,
            may_close_output: false,
            limits,
            server_env: None,
            stdin: Arc::default(),
            files: Vec::new(),
        }
    }
}

/// Each limit covers all the processes of a run together. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory: u64,
    /// Standard output, and separately the collected files.
    pub output: u64,
    pub disk: u64,
    /// Processes and threads.
    pub processes: u64,
}

impl Limits {
    /// For compilers and the instructor's own programs.
    pub const GENEROUS: Limits = Limits {
        cpu_ms: 60_000,
        wall_ms: 121_000,
        memory: 2048 * MIB,
        output: 256 * MIB,
        disk: 1024 * MIB,
        processes: 1024,
    };

    /// Files and folders that a run may make.
    #[cfg(target_os = "linux")]
    pub(super) const FILES: u64 = 10_000;

    /// The limit that `usage` is over. Memory comes first, since running out of it wastes time.
    pub(super) fn passed_by(&self, usage: &Usage) -> Option<Limit> {
        let memory = (usage.memory_kib * KIB > self.memory).then_some(Limit::Memory);
        memory.or((usage.cpu_ms > self.cpu_ms).then_some(Limit::Cpu))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    Processes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exit(i32),
    Signal(i32),
    Over(Limit),
}

impl Default for Ending {
    fn default() -> Ending {
        Ending::Exit(0)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_kib: u64,
    /// Roughly how long the run was ready to compute but got no CPU.
    pub waited_ms: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub ending: Ending,
    pub usage: Usage,
    pub stdout: Vec<u8>,
    /// Standard output went past its limit and the rest was dropped.
    pub spilled: bool,
    /// Its start and its end, with the case folder's path taken out.
    pub stderr: String,
    pub files: Vec<(String, Vec<u8>)>,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exit(0)
    }

    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.iter().find(|(found, _)| found == name).map(|(_, bytes)| &bytes[..])
    }
}
