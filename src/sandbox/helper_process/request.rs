//! Receives jobs from `judge`.

use std::io::{self, BufReader, Read};
use std::path::Path;
use std::time::Duration;

use crate::sandbox::{Job, wire};

/// How often a job that is still running is measured.
pub const TICK: Duration = Duration::from_millis(10);

/// The pipe from `judge`.
pub type Control = BufReader<std::fs::File>;

/// A job as it arrives, with its files still in the pipe.
pub struct Request {
    pub job: Job,
    pub files: Vec<(String, u64)>,
    /// The inputs that are to be mounted, each with the name of its copy.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub lent: Vec<(String, String)>,
}

impl Request {
    /// Reads the next job and fills in its paths as the program will see them.
    pub fn receive(
        control: &mut impl Read,
        case: &Path,
        build_folder: &Path,
    ) -> io::Result<Request> {
        let (mut job, files, lent): (Job, _, _) = wire::receive_json(control)?;
        let of_server = job.server.iter_mut().flat_map(|server| {
            server.argv.iter_mut().chain(server.env.iter_mut().map(|(_, value)| value))
        });
        let values = job.env.iter_mut().chain(&mut job.links).map(|(_, value)| value);
        for text in job.argv.iter_mut().chain(values).chain(of_server) {
            for (mark, path) in [("{case}", case), ("{build_folder}", build_folder)] {
                if text.contains(mark) {
                    *text = text.replace(mark, &path.to_string_lossy());
                }
            }
        }
        Ok(Request { job, files, lent })
    }

    /// The room that the job's own files take, in whole pages.
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|(_, size)| size.next_multiple_of(4096)).sum()
    }
}
