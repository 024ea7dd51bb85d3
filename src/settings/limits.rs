//! Limits as a config states them, before the allowances of a language.

use serde::Serialize;

use crate::units::{MIB, Millis, Size};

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

/// Limits for a compiler or an instructor's program. Each that is not given is generous.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Budget {
    pub time: Option<Millis>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
}
