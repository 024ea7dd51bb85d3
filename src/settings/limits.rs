//! Limits as a config states them, before the allowances of a language.

use serde::Serialize;

use crate::basics::{MIB, Millis, Size};

/// Limits on one case.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    pub time: Millis,
    pub memory: Size,
    pub output: Size,
    pub disk: Size,
    pub processes: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        let [memory, output, disk] = [256, 8, 64].map(|mebibytes| Size(mebibytes * MIB));
        Limits { time: Millis(2000), memory, output, disk, processes: 256 }
    }
}

impl Limits {
    /// A command may compile and test, so each limit that the config leaves alone is a generous one.
    pub fn for_a_command(self) -> Limits {
        fn unless_set<T: PartialEq>(own: T, default: T, generous: T) -> T {
            if own == default { generous } else { own }
        }
        let default = Limits::default();
        Limits {
            time: unless_set(self.time, default.time, Millis(30_000)),
            memory: unless_set(self.memory, default.memory, Size(2048 * MIB)),
            disk: unless_set(self.disk, default.disk, Size(1024 * MIB)),
            ..self
        }
    }
}

/// The limits that one source states.
#[derive(Clone, Copy, Debug, Default)]
pub struct SomeLimits {
    pub time: Option<Millis>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
    pub disk: Option<Size>,
    pub processes: Option<u64>,
}

impl SomeLimits {
    pub fn or(self, other: SomeLimits) -> SomeLimits {
        SomeLimits {
            time: self.time.or(other.time),
            memory: self.memory.or(other.memory),
            output: self.output.or(other.output),
            disk: self.disk.or(other.disk),
            processes: self.processes.or(other.processes),
        }
    }

    pub fn over(self, outer: Limits) -> Limits {
        Limits {
            time: self.time.unwrap_or(outer.time),
            memory: self.memory.unwrap_or(outer.memory),
            output: self.output.unwrap_or(outer.output),
            disk: self.disk.unwrap_or(outer.disk),
            processes: self.processes.unwrap_or(outer.processes),
        }
    }
}

/// Limits for a compiler or an instructor's program. Each that is not given is generous.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Budget {
    pub time: Option<Millis>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
}
