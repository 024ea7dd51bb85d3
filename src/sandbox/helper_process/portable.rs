//! Level `none`: limits without isolation, on any system.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::thread;

use super::clock::{Clock, LONGEST_GAP};
use super::laps::LapWatch;
use super::meter::Meter;
use super::relay::{Relay, Replies};
use super::request::{Control, Request, TICK};
use super::terminal::Terminal;
use super::{case_folder, failure};
use crate::sandbox::wire::Setup;
use crate::sandbox::{Ending, Job, Limit, Usage, system};

/// How long to wait for the end of the output, in case a process that got away holds the pipe.
const LAST_READ_MS: u64 = 2000;

type Arrival = io::Result<(Request, File)>;

enum Event {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Closed,
    /// The program and all that it started are gone.
    Ended(io::Result<(Ending, Usage)>),
}

pub fn serve(setup: &Setup, control: Control, replies: &mut Replies) -> io::Result<()> {
    system::prepare_helper()?;
    let case = setup.case_on_host();
    let arrivals = Mutex::new(receive_jobs(control, case.clone(), setup.build_folder.clone()));
    let next = || arrivals.lock().unwrap().recv().ok();
    let served = std::iter::from_fn(next).try_for_each(|arrival: Arrival| {
        let (request, stdin) = arrival?;
        let terminal = request.job.dialogue.as_ref().map(Terminal::open).transpose()?;
        let streams = if let Some(terminal) = &terminal {
            let end = || terminal.programs_end().map(Stdio::from);
            [end()?, end()?, end()?]
        } else if setup.has_pipes {
            let [input, output] = system::passed_pipes()?;
            [input.into(), output.into(), Stdio::piped()]
        } else {
            [stdin.into(), Stdio::piped(), Stdio::piped()]
        };
        run(&request, streams, terminal, &case, replies, &arrivals)
    });
    case_folder::remove(&case).and(served)
}

/// Reading on a thread of its own is how a run learns that `judge` has gone.
fn receive_jobs(mut control: Control, case: PathBuf, build_folder: PathBuf) -> Receiver<Arrival> {
    let (arrive, arrivals) = mpsc::channel();
    thread::spawn(move || {
        while let Ok(request) = Request::receive(&mut control, &case, &build_folder) {
            let stdin = case_folder::remove(&case)
                .and_then(|()| case_folder::lay_out(&case, &request, &mut control));
            let _ = arrive.send(stdin.map(|stdin| (request, stdin)));
        }
    });
    arrivals
}

fn run(
    request: &Request,
    streams: [Stdio; 3],
    mut terminal: Option<Terminal>,
    case: &Path,
    replies: &mut Replies,
    arrivals: &Mutex<Receiver<Arrival>>,
) -> io::Result<()> {
    let (meter, mut child) = Meter::start(request, case, || start(&request.job, streams, case))?;
    let (send, events) = mpsc::sync_channel(4);
    drain(child.stdout.take(), Event::Stdout, send.clone());
    drain(child.stderr.take(), Event::Stderr, send.clone());
    let flooded = Mutex::new(None);
    let mut relay = Relay::new(replies, &request.job);
    let laps = relay.laps.clone();
    let (ending, usage) = thread::scope(|scope| {
        scope.spawn(|| {
            let mut show = |bytes: &[u8]| drop(send.send(Event::Stdout(bytes.to_vec())));
            let must_stop = || {
                let is_wanted =
                    matches!(arrivals.lock().unwrap().try_recv(), Err(TryRecvError::Empty));
                if !is_wanted || terminal.as_mut().is_some_and(|terminal| terminal.tick(&mut show))
                {
                    return Some(Limit::Wall);
                }
                *flooded.lock().unwrap()
            };
            let _ = send.send(Event::Ended(wait(&mut child, meter, &laps, must_stop)));
        });
        relay_until_ended(&events, &mut relay, &flooded)
    })?;
    relay.progress =
        terminal.map(|terminal| terminal.close(&mut |bytes| drop(relay.stdout(bytes))));
    relay.finish(case, ending, usage)
}

/// The command holds copies of the program's streams, so it must not outlive the start.
fn start(job: &Job, [stdin, stdout, stderr]: [Stdio; 3], case: &Path) -> io::Result<Child> {
    let cwd = case.join(&job.cwd);
    let mut command = Command::new(system::program_path(&job.argv[0], &cwd));
    command.args(&job.argv[1..]).current_dir(cwd);
    command.envs(job.env.iter().map(|(name, value)| (name, value)));
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    system::limit(&mut command, job);
    system::retry_while_busy(|| command.spawn())
        .map_err(|error| failure::cannot_start(&job.argv[0], error))
}

/// Passes on the output until the program has ended and its streams have closed.
fn relay_until_ended(
    events: &Receiver<Event>,
    relay: &mut Relay,
    flooded: &Mutex<Option<Limit>>,
) -> io::Result<(Ending, Usage)> {
    let mut open_streams = 2;
    let mut ended = None;
    let mut since_end: Option<Clock> = None;
    while open_streams > 0 || ended.is_none() {
        match events.recv_timeout(LONGEST_GAP) {
            // If `judge` has gone, so has the control pipe, and that stops the run.
            Ok(Event::Stdout(bytes)) => drop(relay.stdout(&bytes)),
            Ok(Event::Stderr(bytes)) => drop(relay.stderr(&bytes)),
            Ok(Event::Closed) => open_streams -= 1,
            Ok(Event::Ended(how)) => {
                ended = Some(how);
                since_end = Some(Clock::start());
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        *flooded.lock().unwrap() = relay.flooded();
        if let Some(clock) = &mut since_end {
            clock.tick();
            if clock.ms() > LAST_READ_MS {
                break;
            }
        }
    }
    ended.expect("the loop only ends after the program")
}

fn drain(
    pipe: Option<impl Read + Send + 'static>,
    event: fn(Vec<u8>) -> Event,
    send: mpsc::SyncSender<Event>,
) {
    let Some(mut pipe) = pipe else { return drop(send.send(Event::Closed)) };
    thread::spawn(move || {
        let mut chunk = vec![0; 64 * 1024];
        while let Ok(length @ 1..) = pipe.read(&mut chunk) {
            if send.send(event(chunk[..length].to_vec())).is_err() {
                return;
            }
        }
        let _ = send.send(Event::Closed);
    });
}

fn wait(
    child: &mut Child,
    mut meter: Meter,
    laps: &LapWatch,
    mut must_stop: impl FnMut() -> Option<Limit>,
) -> io::Result<(Ending, Usage)> {
    let mut over = meter.sample();
    let ending = loop {
        if let Some(limit) = over {
            meter.kill_all(child);
            child.wait()?;
            break Ending::Over(limit);
        }
        if let Some(status) = system::wait_at_most(child, TICK)? {
            meter.kill_all(child);
            break system::ending(status);
        }
        over = must_stop().or_else(|| meter.sample()).or_else(|| laps.sample(meter.so_far()));
    };
    Ok(meter.finish(ending))
}
