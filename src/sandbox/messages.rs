//! What is kept of a run's standard error.

use std::collections::VecDeque;
use std::path::{MAIN_SEPARATOR, Path};

/// How many bytes are kept from each end, and what stands for the rest.
const KEPT: usize = 8 * 1024;
const GAP: &str = "\n…\n";

#[derive(Default)]
pub struct Messages {
    start: Vec<u8>,
    end: VecDeque<u8>,
    is_cut: bool,
}

impl Messages {
    pub fn add(&mut self, bytes: &[u8]) {
        let (start, rest) = bytes.split_at(bytes.len().min(KEPT - self.start.len()));
        self.start.extend(start);
        self.end.extend(rest);
        let excess = self.end.len().saturating_sub(KEPT);
        self.is_cut |= excess > 0;
        self.end.drain(..excess);
    }

    /// The text does not depend on where the case happened to run. `cwd` is within the `case` folder.
    pub fn into_text(mut self, case: &Path, cwd: &str) -> String {
        if self.is_cut {
            self.start.extend(GAP.as_bytes());
        }
        self.start.extend(self.end);
        let cwd = format!("{}{MAIN_SEPARATOR}", case.join(cwd).display());
        let text = String::from_utf8_lossy(&self.start).replace(&format!("{cwd}./"), "");
        text.replace(&cwd, "").replace(&*case.to_string_lossy(), "/scratch")
    }
}
