//! What all the processes of a run are using, at one moment.

#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub cpu_ms: u64,
    pub memory_kib: u64,
    pub threads: u64,
}
