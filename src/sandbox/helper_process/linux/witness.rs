//! What the processes of a run did, as far as the kernel or a sample has shown it.
//!
//! A wait status does not say who sent a signal, and the kernel forgets the CPU time of a child
//! that nobody waits for. So in a witnessed run the filter reports each wait, exit and signal.

use std::collections::{BTreeMap, BTreeSet};

use libc::{SIGABRT, SIGIO, SIGPIPE, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGXFSZ};

use super::tree::{self, Process};
use crate::sandbox::job::Observed;
use crate::sandbox::{Ending, Handicap, system};

/// A system call that the broker has let through, or refused.
pub enum Event {
    /// It is about to collect a child, which until then can still be seen.
    Waiting,
    /// It is about to close a file, which frees the room of a nameless one.
    Closing,
    Exiting {
        thread: i32,
    },
    Sent {
        signal: i32,
    },
    /// It set a timer or a limit, for which the kernel will send one of these signals.
    Arranged(&'static [i32]),
    /// The same, where the signal could be any.
    ArrangedAny,
    Refused(Handicap),
}

#[derive(Default)]
pub struct Witness {
    own_signals: BTreeSet<i32>,
    may_send_any: bool,
    /// Processes that have asked to exit. One that is gone without asking died of a signal.
    exited: BTreeSet<i32>,
    has_lost_one: bool,
    /// The CPU time of each process when it was last seen, and the sum of these.
    cpu_micros_of: BTreeMap<i32, u64>,
    pub cpu_micros: u64,
    pub handicap: Option<Handicap>,
}

impl Witness {
    pub fn note(&mut self, event: Event) {
        match event {
            Event::Waiting | Event::Closing => {}
            Event::Exiting { thread } => {
                if let Some(pid) = tree::process_of(thread) {
                    self.exited.insert(pid);
                    self.measure(pid);
                }
            }
            Event::Sent { signal } => _ = self.own_signals.insert(signal),
            Event::Arranged(signals) => self.own_signals.extend(signals),
            Event::ArrangedAny => self.may_send_any = true,
            Event::Refused(handicap) => self.handicap = Some(handicap),
        }
    }

    /// Charges the CPU time that a process has used since it was last seen.
    pub fn measure(&mut self, pid: i32) {
        let last = self.cpu_micros_of.entry(pid).or_default();
        let Some(now) = tree::own_cpu_micros(pid) else { return };
        let before = std::mem::replace(last, now);
        // Less than before means a new process with the same id.
        self.cpu_micros += now.checked_sub(before).unwrap_or(now);
    }

    pub fn count_the_dead(&mut self) {
        let is_lost = |pid: &i32| !self.exited.contains(pid) && Process::read(*pid).is_none();
        self.has_lost_one = self.cpu_micros_of.keys().any(is_lost);
    }

    /// Adds what only a witnessed run can show.
    pub fn testify(&self, ending: Ending, observed: &mut Observed) {
        observed.was_witnessed = true;
        if let Ending::Signal(signal) = ending {
            // The kernel raises these for what a program does, with no call that could be seen.
            let is_kernels = system::is_crash(signal) && signal != SIGABRT
                || [SIGPIPE, SIGXFSZ, SIGIO].contains(&signal);
            observed.killed_by_outsider = !is_kernels && !self.may_have_sent(signal);
        }
        let stopped_itself =
            [SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU].into_iter().any(|stop| self.may_have_sent(stop));
        observed.stopped_by_outsider = observed.was_stopped && !stopped_itself;
        observed.lost_a_child =
            matches!(ending, Ending::Exit(_)) && self.has_lost_one && self.own_signals.is_empty();
    }

    fn may_have_sent(&self, signal: i32) -> bool {
        self.may_send_any || self.own_signals.contains(&signal)
    }
}
