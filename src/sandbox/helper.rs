//! The helper process: its entry, and what its runners share.

use std::collections::VecDeque;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use super::wire::{self, Done, Kind, Setup};
use super::{Ending, Job, Level, Limit, Usage, folder, portable, system};

pub const ARGUMENT: &str = "--sandbox-helper";

/// How often a run that is still going is measured.
pub const TICK: Duration = Duration::from_millis(10);

/// How much of each end of standard error is kept.
const STDERR_END: usize = 8 * 1024;

pub type Control = BufReader<std::fs::File>;
pub type Replies = BufWriter<std::fs::File>;

/// Becomes a helper if this process was started as one.
pub fn serve_if_asked() -> Option<ExitCode> {
    (std::env::args_os().nth(1)? == ARGUMENT).then(|| {
        let (control, replies) = system::standard_streams();
        let mut replies = BufWriter::new(replies);
        if let Err(error) = serve(BufReader::new(control), &mut replies) {
            let _ = wire::send(&mut replies, Kind::Failed, error.to_string().as_bytes());
        }
        ExitCode::SUCCESS
    })
}

fn serve(mut control: Control, replies: &mut Replies) -> io::Result<()> {
    let setup: Setup = wire::receive_json(&mut control)?;
    match setup.level {
        Level::None if !setup.as_nobody => portable::serve(&setup, control, replies),
        #[cfg(target_os = "linux")]
        Level::None => super::linux::become_nobody(&setup)
            .and_then(|()| portable::serve(&setup, control, replies)),
        #[cfg(target_os = "linux")]
        _ => super::linux::serve(&setup, control, replies),
        #[cfg(not(target_os = "linux"))]
        _ => Err(io::Error::other("isolation needs Linux")),
    }
}

/// Names the step that an error came from.
pub trait During<T> {
    fn during(self, step: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> During<T> for Result<T, E> {
    fn during(self, step: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(Into::into)
            .map_err(|e| io::Error::new(e.kind(), format!("cannot {step}: {e}")))
    }
}

/// A job as it arrives, with its files still in the pipe.
pub struct Request {
    pub job: Job,
    pub files: Vec<(String, u64)>,
}

impl Request {
    /// Reads the next job and fills in its paths as the program will see them.
    pub fn receive(control: &mut impl Read, case: &Path, shelf: &Path) -> io::Result<Request> {
        let (mut job, files): (Job, _) = wire::receive_json(control)?;
        let env = job.env.iter_mut().chain(job.server_env.iter_mut().flatten());
        for text in job.argv.iter_mut().chain(env.map(|(_, value)| value)) {
            for (mark, path) in [("{case}", case), ("{shelf}", shelf)] {
                if text.contains(mark) {
                    *text = text.replace(mark, &path.to_string_lossy());
                }
            }
        }
        Ok(Request { job, files })
    }

    /// The room that the job's own files take, in whole pages.
    #[cfg(target_os = "linux")]
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|(_, size)| size.next_multiple_of(4096)).sum()
    }
}

/// Passes on a program's output as it comes, within the limit.
pub struct Relay<'a> {
    replies: &'a mut Replies,
    job: &'a Job,
    room: u64,
    spilled: bool,
    stderr_start: Vec<u8>,
    stderr_end: VecDeque<u8>,
    stderr_cut: bool,
}

impl<'a> Relay<'a> {
    pub fn new(replies: &'a mut Replies, job: &'a Job) -> Relay<'a> {
        let (stderr_start, stderr_end) = Default::default();
        let room = job.limits.output;
        Relay { replies, job, room, spilled: false, stderr_start, stderr_end, stderr_cut: false }
    }

    pub fn stdout(&mut self, bytes: &[u8]) -> io::Result<()> {
        let kept = &bytes[..bytes.len().min(self.room as usize)];
        self.room -= kept.len() as u64;
        self.spilled |= kept.len() < bytes.len();
        if kept.is_empty() { Ok(()) } else { wire::send(self.replies, Kind::Stdout, kept) }
    }

    pub fn stderr(&mut self, bytes: &[u8]) {
        let (start, rest) = bytes.split_at(bytes.len().min(STDERR_END - self.stderr_start.len()));
        self.stderr_start.extend(start);
        self.stderr_end.extend(rest);
        let excess = self.stderr_end.len().saturating_sub(STDERR_END);
        self.stderr_cut |= excess > 0;
        self.stderr_end.drain(..excess);
    }

    pub fn flooded(&self) -> Option<Limit> {
        (self.spilled && !self.job.spill).then_some(Limit::Output)
    }

    /// Sends the collected files and the result, once all the run's processes are gone.
    pub fn finish(mut self, case: &Path, ending: Ending, usage: Usage) -> io::Result<()> {
        let fits = folder::collect(case, self.job, self.replies)?;
        let over = self.flooded().or((!fits).then_some(Limit::Output));
        let ending = over.or(self.job.limits.passed_by(&usage)).map_or(ending, Ending::Over);
        if self.stderr_cut {
            self.stderr_start.extend("\n…\n".as_bytes());
        }
        self.stderr_start.extend(self.stderr_end);
        // Messages should not depend on where the case happened to run.
        let cwd = format!("{}{}", case.join(&self.job.cwd).display(), std::path::MAIN_SEPARATOR);
        let stderr = String::from_utf8_lossy(&self.stderr_start).replace(&format!("{cwd}./"), "");
        let stderr = stderr.replace(&cwd, "").replace(&*case.to_string_lossy(), "/scratch");
        let done = Done { ending, usage, spilled: self.spilled, stderr };
        wire::send_json(self.replies, Kind::Done, &done)?;
        self.replies.flush()
    }
}
