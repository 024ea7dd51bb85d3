//! The helper process's end: it reads its setup, then runs jobs with the runner for its level.

mod case_folder;
mod clock;
mod disk;
mod failure;
mod laps;
#[cfg(target_os = "linux")]
mod linux;
#[cfg_attr(target_os = "linux", path = "meter_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "meter_sampled.rs")]
mod meter;
mod portable;
#[cfg(not(target_os = "linux"))]
#[cfg_attr(unix, path = "processes_macos.rs")]
#[cfg_attr(windows, path = "processes_windows.rs")]
mod processes;
#[cfg(not(target_os = "linux"))]
mod reading;
mod relay;
mod request;
#[cfg_attr(unix, path = "terminal_unix.rs")]
#[cfg_attr(windows, path = "terminal_windows.rs")]
mod terminal;
#[cfg(unix)]
mod typist;
#[cfg(target_os = "linux")]
mod waiting;

use std::io::{self, BufReader, BufWriter};
use std::process::ExitCode;

pub(super) use self::case_folder::remove as remove_folder;
use self::relay::Replies;
use self::request::Control;
use super::wire::{self, Setup};
use super::{Level, system};

/// Becomes a helper if this process was started as one.
pub fn serve_if_asked() -> Option<ExitCode> {
    #[cfg(windows)]
    system::keep_streams_from_children();
    #[cfg(windows)]
    system::run_in_turn_if_asked();
    if std::env::args_os().nth(1)? != wire::HELPER_ARGUMENT {
        return None;
    }
    let (control, replies) = system::standard_streams();
    let mut replies = BufWriter::new(replies);
    if let Err(error) = serve(BufReader::new(control), &mut replies) {
        let _ = wire::send(&mut replies, failure::frame_for(&error), error.to_string().as_bytes());
    }
    Some(ExitCode::SUCCESS)
}

fn serve(mut control: Control, replies: &mut Replies) -> io::Result<()> {
    let setup: Setup = wire::receive_json(&mut control)?;
    match setup.level {
        Level::None if !setup.as_nobody => portable::serve(&setup, control, replies),
        #[cfg(target_os = "linux")]
        Level::None => {
            linux::become_nobody(&setup).and_then(|()| portable::serve(&setup, control, replies))
        }
        #[cfg(target_os = "linux")]
        _ => linux::serve(&setup, control, replies),
        #[cfg(not(target_os = "linux"))]
        _ => Err(io::Error::other("isolation needs Linux")),
    }
}
