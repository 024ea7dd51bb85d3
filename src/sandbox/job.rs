//! What to run, and how it went.

use serde::{Deserialize, Serialize};

use crate::basics::{Dialogue, Fault, KIB, MIB};
use crate::files::{File, Input};

/// A program's standard input and output, where another program is at their far ends.
pub type Pipes = (std::io::PipeReader, std::io::PipeWriter);

/// The name among an outcome's files of all its standard error.
pub const STDERR_FILE: &str = "/stderr";

/// The name among an outcome's files of its progress through a dialogue, as JSON.
pub const PROGRESS_FILE: &str = "/progress";

/// The name among an outcome's files of the [`Usage`] of each test's lap, as JSON.
pub const LAPS_FILE: &str = "/laps";

/// One run. Its case folder holds `work/`, `tmp/` and the input, and is removed afterwards.
///
/// In `argv`, `env` and `links`, `{case}` stands for the case folder and `{build_folder}` for the helper's build folder,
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
    /// Links to make in the case folder, each with its target.
    pub links: Vec<(String, String)>,
    /// Files or folders of the case folder to bring back.
    pub collect: Vec<String>,
    /// Bring back all of standard error too, within the limit on output.
    pub collects_stderr: bool,
    /// The job builds a tree of files that later jobs are given.
    pub tree: Option<TreeBuild>,
    /// Its files come from such a build.
    pub has_built_tree: bool,
    /// Run on a terminal, and type these replies. Standard output is all that the terminal shows.
    pub dialogue: Option<Dialogue>,
    /// At `full`, let its processes reach each other over a network that holds nothing else.
    pub has_loopback: bool,
    /// Drop standard output past the limit instead of stopping the program.
    pub spill: bool,
    /// For a helper with pipes: if the program closes its output, the other side sees that soon,
    /// and not only when the program ends.
    pub may_close_output: bool,
    pub limits: Limits,
    pub laps: Option<Laps>,
    /// At `full`, hand the job to this server, which is started once for all jobs that are alike.
    pub server: Option<Server>,
    /// Have the kernel report the run's signals and exits, which slows it a little. Only the levels
    /// with seccomp can.
    pub is_witnessed: bool,
    /// In a witnessed run, look at the room in the case folder whenever a file is closed.
    pub may_fill_its_folder: bool,
    /// Hold each process as it exits, which is the only time to read the peak memory of a small one.
    /// A signal that the program handles could make that exit fail.
    pub is_measured_at_exit: bool,
    /// Set for a run on a hidden case: how many words at the end of `argv` are that case's own.
    #[serde(skip)]
    pub hidden_args: Option<usize>,
    #[serde(skip)]
    pub stdin: Input,
    /// It may open its input again for writing, as C++'s `fstream` does, so it shares no copy.
    #[serde(skip)]
    pub reopens_stdin: bool,
    /// More inputs, by their paths in the case folder. Those at its top may be read-only.
    #[serde(skip)]
    pub inputs: Vec<(String, Input)>,
    /// Files to put in the case folder.
    #[serde(skip)]
    pub files: Vec<File>,
}

impl Job {
    pub fn new(limits: Limits) -> Job {
        Job {
            argv: Vec::new(),
            env: Vec::new(),
            cwd: "work".to_owned(),
            folders: Vec::new(),
            links: Vec::new(),
            collect: Vec::new(),
            collects_stderr: false,
            tree: None,
            has_built_tree: false,
            dialogue: None,
            has_loopback: false,
            spill: false,
            may_close_output: false,
            limits,
            laps: None,
            server: None,
            is_witnessed: false,
            may_fill_its_folder: false,
            is_measured_at_exit: false,
            hidden_args: None,
            stdin: Input::default(),
            reopens_stdin: false,
            inputs: Vec::new(),
            files: Vec::new(),
        }
    }

    /// All that a server takes from the job that starts it. It serves any job with the same.
    pub fn recipe(&self) -> String {
        serde_json::to_string(&(&self.server, &self.cwd, self.limits)).expect("plain data")
    }

    /// Whether it can only be run by a helper of its own submission.
    pub fn uses_build_folder(&self) -> bool {
        let values = self.env.iter().chain(&self.links).map(|(_, value)| value);
        self.argv.iter().chain(values).any(|text| text.contains("{build_folder}"))
    }
}

/// The command that starts a server. `helper_process/linux/server.rs` says how it is talked to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Server {
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
}

/// Divides a run into laps at marks in its standard output, each with limits of its own. A run that
/// passes one is stopped, its output ends there, and its usage is that of the lap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Laps {
    pub marks: LapMarks,
    pub cpu_ms: u64,
    pub wall_ms: u64,
    /// What a lap between tests gets beyond that on the clock.
    pub extra_wall_ms: u64,
    pub output: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LapMarks {
    /// Each of these begins a test's lap.
    pub test: Vec<String>,
    /// These begin a lap between tests, as the start of the run does.
    pub between: Vec<String>,
    /// The CPU time that such a lap gets beyond a test's.
    pub extra_ms: u64,
}

/// The job's files all get one time, so that a build tool takes none for newer than another. What is
/// collected comes oldest first, with empty folders as `name/`, and links as `name//`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TreeBuild {
    /// Files that get an earlier time, so that they are made anew.
    pub outdated: Vec<String>,
    /// Files and folders that are not collected.
    pub scraps: Vec<String>,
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
    pub(super) fn files(&self) -> u64 {
        if self.disk >= Limits::GENEROUS.disk { 100_000 } else { 10_000 }
    }

    /// The size of the main thread's stack.
    pub fn stack(&self) -> u64 {
        let most = match std::env::consts::OS {
            "macos" => 63 * MIB,
            "windows" => 8 * MIB,
            _ => 1024 * MIB,
        };
        self.memory.min(most)
    }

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
    #[serde(default)]
    pub observed: Observed,
}

/// What the helper saw that bears on whose doing the outcome is. None of it comes from output.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Observed {
    /// `judge` or the helper stood still for so long that the clock cannot have been fair.
    pub was_paused: bool,
    /// One of the run's processes was seen stopped by a signal.
    pub was_stopped: bool,
    pub had_children: bool,
    /// Its children were busy enough to pass the time limit, if nobody waited for them.
    pub may_hide_cpu: bool,
    /// The job asked for that, and the kernel could do it.
    pub was_witnessed: bool,
    /// In a witnessed run: the signal that ended it was not its own.
    pub killed_by_outsider: bool,
    /// In a witnessed run: the signal that stopped it was not its own.
    pub stopped_by_outsider: bool,
    /// In a witnessed run: a child died of a signal, and the run sent none.
    pub lost_a_child: bool,
    /// An earlier try crashed, and this one did not.
    pub crashed_before: bool,
    pub handicap: Option<Handicap>,
    /// The memory of the server that the run was forked from.
    pub server_kib: u64,
}

/// Something that a run is promised, and that this machine did not give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Handicap {
    /// The disk had less room than the run may use.
    DiskShort,
    DiskFull,
    /// The first Landlock refuses to move or link a file into another folder.
    NoMoves,
    /// A Landlock that cannot confine named Unix sockets, so that they are refused.
    NoUnixSockets,
}

impl Handicap {
    /// For a run that failed with this handicap.
    pub fn fault(self) -> Fault {
        match self {
            Handicap::DiskShort | Handicap::DiskFull => Fault::DiskFull(std::env::temp_dir()),
            Handicap::NoMoves => Fault::OldKernel("move a file to another folder"),
            Handicap::NoUnixSockets => Fault::OldKernel("open a Unix socket"),
        }
    }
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
    pub files: Vec<File>,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exit(0)
    }

    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.iter().find(|file| file.path == name).map(|file| &file.bytes[..])
    }
}
