//! The pseudo-terminal that a dialogue runs on.

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr;
use std::time::Instant;

use super::failure::During;
use super::request::TICK;
use super::typist::{Action, Typist, Waiting};
use crate::basics::{Dialogue, Progress};

pub struct Terminal {
    /// The user's end: the screen and the keyboard.
    ours: File,
    theirs: File,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux looks at it"))]
    pub path: PathBuf,
    typist: Typist,
}

impl Terminal {
    pub fn open(dialogue: &Dialogue) -> io::Result<Terminal> {
        let mut size = libc::winsize { ws_row: 24, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
        let (mut ours, mut theirs, mut name) = (-1, -1, [0; 128]);
        // SAFETY: the pointers are valid, the name has room to spare, and the descriptors are new.
        unsafe {
            let settings = ptr::null_mut();
            if libc::openpty(&mut ours, &mut theirs, name.as_mut_ptr(), settings, &raw mut size)
                != 0
            {
                return Err(io::Error::last_os_error()).during("open a terminal for a dialogue");
            }
            libc::fcntl(ours, libc::F_SETFL, libc::O_NONBLOCK);
            libc::fcntl(ours, libc::F_SETFD, libc::FD_CLOEXEC);
            libc::fcntl(theirs, libc::F_SETFD, libc::FD_CLOEXEC);
            Ok(Terminal {
                ours: File::from_raw_fd(ours),
                theirs: File::from_raw_fd(theirs),
                path: OsStr::from_bytes(CStr::from_ptr(name.as_ptr()).to_bytes()).into(),
                typist: Typist::new(dialogue.clone()),
            })
        }
    }

    /// What the program gets as each of its standard streams.
    pub fn programs_end(&self) -> io::Result<File> {
        self.theirs.try_clone()
    }

    /// Passes on what is shown, and types if it is time. Returns whether the run is to be ended.
    pub fn tick(&mut self, show: &mut impl FnMut(&[u8])) -> bool {
        // The program is looked at first, so that all it printed before it blocked is then read.
        let waiting = if is_readable(&self.theirs, 0) { Waiting::No } else { self.waiting() };
        if self.read(show) {
            return false;
        }
        match self.typist.act(waiting) {
            Action::Wait => false,
            Action::Type(keys) => {
                // This only fails if the program has left earlier lines unread.
                let _ = self.ours.write_all(&keys);
                false
            }
            Action::Leave => true,
        }
    }

    /// Call it once the run's processes are gone.
    pub fn close(mut self, show: &mut impl FnMut(&[u8])) -> Progress {
        // A process that got away could print for ever.
        for _ in 0..100 {
            if !self.read(show) {
                break;
            }
        }
        self.typist.progress
    }

    /// Reads for at most a tick, and returns whether there was anything.
    fn read(&mut self, show: &mut impl FnMut(&[u8])) -> bool {
        let (started, mut has_read, mut chunk) = (Instant::now(), false, [0; 4096]);
        while is_readable(&self.ours, has_read.into())
            && let Ok(length @ 1..) = self.ours.read(&mut chunk)
        {
            show(&chunk[..length]);
            self.typist.see(&chunk[..length]);
            has_read = true;
            if started.elapsed() > TICK {
                break;
            }
        }
        has_read
    }

    #[cfg(target_os = "linux")]
    fn waiting(&self) -> Waiting {
        super::waiting::on(&self.path)
    }

    #[cfg(not(target_os = "linux"))]
    fn waiting(&self) -> Waiting {
        Waiting::Perhaps
    }
}

/// Asking also makes the kernel deliver what is on its way through the terminal.
fn is_readable(end: &File, patience_ms: libc::c_int) -> bool {
    let mut source = libc::pollfd { fd: end.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: the pointer is valid for one entry.
    unsafe { libc::poll(&mut source, 1, patience_ms) > 0 && source.revents & libc::POLLIN != 0 }
}
