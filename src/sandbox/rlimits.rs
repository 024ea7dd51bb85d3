//! The kernel's resource limits: those that `judge` inherits, and those that it sets for a run.

use std::io;

use super::Limits;
use crate::basics::{KIB, MIB};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
type Resource = libc::__rlimit_resource_t;
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
type Resource = libc::c_int;

const OPEN_FILES: u64 = 1024;

/// What GCC asks for.
const BUILD_STACK: u64 = 64 * MIB;

/// Address space that runtimes such as Java's, Go's and Node's reserve and never touch.
const RESERVED: u64 = 16 * 1024 * MIB;

/// For `judge`, its helpers and the compilers.
const OWN_PROCESSES: u64 = 256;

fn get(resource: Resource) -> libc::rlimit {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is valid. The call only fails for an unknown resource.
    unsafe { libc::getrlimit(resource, &mut limit) };
    limit
}

fn set(resource: Resource, limit: libc::rlimit) -> io::Result<()> {
    // SAFETY: the pointer is valid.
    if unsafe { libc::setrlimit(resource, &limit) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// Lifts the soft limits that runs would inherit. `inherited_shortfall` reports one that stays low.
pub fn raise_soft_limits() {
    use libc::{RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_NPROC};
    for resource in [RLIMIT_AS, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_CPU, RLIMIT_NPROC, RLIMIT_NOFILE]
    {
        let limit = get(resource);
        // macOS refuses more open files than this, whatever its hard limit says.
        let most =
            if resource == RLIMIT_NOFILE { limit.rlim_max.min(10_240) } else { limit.rlim_max };
        if limit.rlim_cur < most {
            let _ = set(resource, libc::rlimit { rlim_cur: most, ..limit });
        }
    }
}

struct Need {
    resource: Resource,
    /// The option of `ulimit`, what it limits, and the unit that it counts in.
    option: char,
    what: &'static str,
    unit: u64,
    amount: u64,
}

fn needs(case: &Limits, build: &Limits) -> Vec<Need> {
    // Each thread reserves a whole stack.
    let address_space = case
        .processes
        .saturating_mul(case.stack())
        .saturating_add(case.memory.max(build.memory) + RESERVED);
    let need = |resource, option, what, unit, amount| Need { resource, option, what, unit, amount };
    let mut needs = vec![
        need(libc::RLIMIT_AS, 'v', "KiB of address space", KIB, address_space),
        need(libc::RLIMIT_DATA, 'd', "KiB of data", KIB, address_space),
        need(libc::RLIMIT_FSIZE, 'f', "KiB in a file", KIB, case.disk.max(build.output) + 1),
        need(
            libc::RLIMIT_CPU,
            't',
            "seconds of CPU time",
            1,
            case.cpu_ms.max(build.cpu_ms) / 1000 + 2,
        ),
        need(libc::RLIMIT_NPROC, 'u', "processes", 1, case.processes + OWN_PROCESSES),
        need(libc::RLIMIT_NOFILE, 'n', "open files", 1, OPEN_FILES),
    ];
    // No Mac allows a stack of more than 64 MiB.
    if !cfg!(target_os = "macos") {
        needs.push(need(
            libc::RLIMIT_STACK,
            's',
            "KiB of stack",
            KIB,
            case.stack().max(BUILD_STACK),
        ));
    }
    needs
}

/// Names an inherited limit that would fail a case or a build which keeps within its own limits.
pub fn inherited_shortfall(case: &Limits, build: &Limits) -> Option<String> {
    for Need { resource, option, what, unit, amount } in needs(case, build) {
        let limit = get(resource);
        // The soft limit of the stack is set for each run. The others are as high as they will go.
        let allowed = if resource == libc::RLIMIT_STACK { limit.rlim_max } else { limit.rlim_cur };
        if allowed < amount {
            let (allowed, needed) = (allowed / unit, amount.div_ceil(unit));
            return Some(format!(
                "`ulimit -{option}` allows {allowed} {what}, and this assignment needs {needed}"
            ));
        }
    }
    None
}

/// Sets the calling process's limits for a run. Safe between `fork` and `exec`.
pub fn apply(limits: &Limits) -> io::Result<()> {
    // This only ends a loop whose helper was killed. The kernel charges it by whole ticks, which
    // beside a busy neighbour run well ahead of the true time, so it lies far past the limit.
    cap(libc::RLIMIT_CPU, 4 * limits.cpu_ms / 1000 + 10)?;
    cap(libc::RLIMIT_FSIZE, limits.disk + 1)?;
    cap(libc::RLIMIT_NOFILE, OPEN_FILES)?;
    cap(libc::RLIMIT_CORE, 0)?;
    // Programs that recurse deeply raise this themselves, and memory is capped anyway.
    let stack = get(libc::RLIMIT_STACK);
    set(libc::RLIMIT_STACK, libc::rlimit { rlim_cur: stack.rlim_max.min(limits.stack()), ..stack })
}

/// Lowers both the soft and the hard limit to `value`, unless the hard one is lower already.
pub fn cap(resource: Resource, value: u64) -> io::Result<()> {
    let value = get(resource).rlim_max.min(value);
    set(resource, libc::rlimit { rlim_cur: value, rlim_max: value })
}
