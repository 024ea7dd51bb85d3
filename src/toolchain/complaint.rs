//! What a failed build has to say, fit for a report.

use std::sync::LazyLock;

use regex::Regex;

use super::limits::overrun;
use crate::sandbox::{self, Ending, Limits, Outcome};
use crate::text;

/// How much of a compiler's complaint is kept.
const COMPLAINT: usize = 6000;

/// `None` if the build succeeded.
pub(super) fn complaint(outcome: &Outcome, limits: &Limits) -> Option<String> {
    /// Linkers quote the random names of temporary files, which would make each report differ.
    static TEMPORARY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"/scratch/(tmp|out)/(cc|rustc|go-build)[A-Za-z0-9]+").unwrap()
    });
    let cause = match outcome.ending {
        Ending::Exit(0) => return None,
        Ending::Exit(_) => String::new(),
        Ending::Over(limit) => format!("error: the build {}\n", overrun(limit, limits)),
        Ending::Signal(signal) => {
            format!("error: the build ended with {}\n", sandbox::signal_name(signal))
        }
    };
    let said = format!("{cause}{}{}", text::excerpt(&outcome.stdout, COMPLAINT), outcome.stderr)
        .replace("\"./", "\"");
    let said: String =
        said.split_inclusive('\n').map(|line| line.strip_prefix("./").unwrap_or(line)).collect();
    Some(text::excerpt(TEMPORARY.replace_all(&said, "(temporary)").as_bytes(), COMPLAINT))
}
