//! A run's processes on macOS: the members of its process group.

use std::io;
use std::process::Child;

use super::reading::Reading;
use crate::sandbox::Limits;
use crate::sandbox::system::{self, Spent, spent_by_children};

pub struct Processes {
    group: i32,
    most: usize,
    /// `wait-timeout` reaps the program and drops its figures,
    /// so they come from the helper's totals over all its children, before and after.
    before: Spent,
}

impl Processes {
    pub fn start(
        limits: &Limits,
        start: impl FnOnce() -> io::Result<Child>,
    ) -> io::Result<(Processes, Child)> {
        let before = spent_by_children();
        let child = start()?;
        let most = limits.processes as usize + 1;
        Ok((Processes { group: child.id() as i32, most, before }, child))
    }

    pub fn read(&mut self) -> Reading {
        let mut total = Reading::default();
        for member in kernel::members(self.group, self.most) {
            total.cpu_ms += member.cpu_ms;
            total.memory_kib += member.memory_kib;
            total.threads += member.threads;
        }
        total
    }

    pub fn kill_all(&mut self, child: &mut Child) {
        system::kill_tree(child);
    }

    /// Once the program has been reaped.
    pub fn totals(&self) -> Reading {
        let spent = spent_by_children().since(self.before);
        Reading { cpu_ms: spent.cpu_micros / 1000, memory_kib: spent.peak_kib, threads: 0 }
    }
}

#[cfg(target_os = "macos")]
mod kernel {
    use std::mem;

    use super::Reading;

    unsafe extern "C" {
        /// Gives the nanoseconds in one unit of CPU time, as a numerator and a denominator.
        fn mach_timebase_info(fraction: &mut [u32; 2]) -> libc::c_int;
    }

    pub fn members(group: i32, most: usize) -> Vec<Reading> {
        let mut ids = vec![0; most];
        let size = mem::size_of_val::<[libc::pid_t]>(&ids) as libc::c_int;
        // SAFETY: the buffer has that size.
        unsafe { libc::proc_listpgrppids(group, ids.as_mut_ptr().cast(), size) };
        ids.into_iter().filter(|&id| id > 0).filter_map(read).collect()
    }

    /// None if it has just ended.
    fn read(id: libc::pid_t) -> Option<Reading> {
        let mut fraction = [1, 1];
        // SAFETY: all-zero is valid for both, and each call is given the type that its flavour writes.
        let (usage, task) = unsafe {
            let mut usage: libc::rusage_info_v2 = mem::zeroed();
            let mut task: libc::proc_taskinfo = mem::zeroed();
            if libc::proc_pid_rusage(id, libc::RUSAGE_INFO_V2, (&raw mut usage).cast()) != 0 {
                return None;
            }
            let size = mem::size_of_val(&task) as libc::c_int;
            libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
            mach_timebase_info(&mut fraction);
            (usage, task)
        };
        let [numerator, denominator] = fraction.map(u64::from);
        let nanoseconds = (usage.ri_user_time + usage.ri_system_time) * numerator / denominator;
        Some(Reading {
            cpu_ms: nanoseconds / 1_000_000,
            // Unlike the resident size, this has compressed pages and lacks shared libraries.
            memory_kib: usage.ri_phys_footprint / 1024,
            threads: task.pti_threadnum as u64,
        })
    }
}

/// On any other Unix a run is measured only when it ends.
#[cfg(not(target_os = "macos"))]
mod kernel {
    pub fn members(_group: i32, _most: usize) -> Vec<super::Reading> {
        Vec::new()
    }
}
