//! The levels of isolation.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How much isolation runs get, best first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Namespaces, Landlock and seccomp
    Full,
    /// Landlock and seccomp, for hosts that refuse user namespaces
    Landlock,
    /// Limits only: programs can read and change your files
    None,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Level::Full => "full",
            Level::Landlock => "landlock",
            Level::None => "none",
        })
    }
}
