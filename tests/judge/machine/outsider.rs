//! Signals to a `judge` that a test has started, and to the processes under it, and to no others.

use std::fs;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::lab::*;

pub struct Running(Child);

impl Running {
    pub fn start(lab: &Lab, line: &str) -> Running {
        Running(lab.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    pub fn pid(&self) -> i32 {
        self.0.id() as i32
    }

    /// Waits for a process of this name under it. `None` once `judge` has ended.
    pub fn next(&mut self, name: &str) -> Option<i32> {
        while self.0.try_wait().unwrap().is_none() {
            let found = descendants(self.pid()).into_iter().find(|&pid| is_running(pid, name));
            if found.is_some() {
                return found;
            }
            sleep(Duration::from_millis(2));
        }
        None
    }

    pub fn signal_every(mut self, name: &str, signal: i32) -> Option<i32> {
        while let Some(pid) = self.next(name) {
            send(pid, signal);
            sleep(Duration::from_millis(2));
        }
        self.exit_code()
    }

    pub fn exit_code(mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }
}

fn descendants(pid: i32) -> Vec<i32> {
    let mut found = Vec::new();
    for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        for child in children.split_whitespace().flat_map(str::parse) {
            found.push(child);
            found.extend(descendants(child));
        }
    }
    found
}

fn stat(pid: i32) -> String {
    fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default()
}

fn is_running(pid: i32, name: &str) -> bool {
    let stat = stat(pid);
    ["R", "S"].iter().any(|state| stat.contains(&format!("({name}) {state}")))
}

/// The helper, if `pid` is a program that has not ended.
pub fn parent(pid: i32) -> Option<i32> {
    stat(pid).rsplit(')').next()?.split_whitespace().nth(1)?.parse().ok().filter(|&pid| pid > 1)
}

pub fn send(pid: i32, signal: i32) {
    assert!(pid > 1);
    // SAFETY: takes no pointers.
    unsafe { libc::kill(pid, signal) };
}

pub fn pause(pid: i32, duration: Duration) {
    send(pid, libc::SIGSTOP);
    sleep(duration);
    send(pid, libc::SIGCONT);
}
