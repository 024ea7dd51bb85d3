//! Landlock rulesets: the paths that a program may read, and those that it may write.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use super::view::DEVICES;

/// From this version on Landlock can allow a file to be moved to another folder.
pub const ALLOWS_MOVES: i32 = 2;

/// From this version on Landlock keeps signals within a run.
pub const SCOPES_SIGNALS: i32 = 6;

/// From this version on it also covers connections to named Unix sockets.
pub const COVERS_UNIX_SOCKETS: i32 = 9;

/// What runtimes ask the kernel about the machine.
const MACHINE_FACTS: &[&str] = &["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/sys/vm"];

/// The Landlock version to use, 0 for none. `JUDGE_LANDLOCK_ABI` lowers it, so that the fallbacks
/// for older kernels can be tested on a new one.
pub fn version() -> i32 {
    // SAFETY: with flag 1 and no ruleset, the call only returns the version.
    let kernel = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1u32) };
    let asked = std::env::var("JUDGE_LANDLOCK_ABI").ok().and_then(|text| text.parse().ok());
    (kernel as i32).min(asked.unwrap_or(i32::MAX)).clamp(0, COVERS_UNIX_SOCKETS)
}

pub fn ruleset(
    version: i32,
    readable: &[PathBuf],
    writable: &[&Path],
) -> io::Result<Option<OwnedFd>> {
    if version == 0 {
        return Ok(None);
    }
    let abi = ABI::from(version);
    let (read, all) = (AccessFs::from_read(abi), AccessFs::from_all(abi));
    let build = || -> Result<_, RulesetError> {
        let mut ruleset = Ruleset::default().handle_access(all)?;
        if version >= SCOPES_SIGNALS {
            ruleset = ruleset.scope(Scope::from_all(abi))?;
        }
        ruleset
            .create()?
            .add_rules(path_beneath_rules(readable, read))?
            .add_rules(path_beneath_rules(MACHINE_FACTS, read))?
            .add_rules(path_beneath_rules(DEVICES, all))?
            .add_rules(path_beneath_rules(writable, all))
    };
    build().map(Into::into).map_err(io::Error::other)
}
