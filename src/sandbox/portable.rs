//! Level `none`: limits without isolation, on any system.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::helper::{Control, During, Relay, Replies, Request, TICK};
use super::system::{self, Tally};
use super::wire::Setup;
use super::{Ending, Limit, folder};

/// How long to wait for the end of the output, in case a process that got away holds the pipe.
const LAST_READ: Duration = Duration::from_secs(2);

type Arrival = io::Result<(Request, File)>;

enum Event {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Closed,
    /// The program and all that it started are gone.
    Ended(io::Result<(Ending, super::Usage)>),
}

pub fn serve(setup: &Setup, mut control: Control, replies: &mut Replies) -> io::Result<()> {
    system::adopt_orphans()?;
    let case = setup.home.join("case");
    let (arrive, arrivals) = mpsc::channel();
    let (folder, shelf) = (case.clone(), setup.shelf.clone());
    // Reading on a thread of its own is how a run learns that `judge` has gone.
    thread::spawn(move || {
        while let Ok(request) = Request::receive(&mut control, &folder, &shelf) {
            let stdin = folder::remove(&folder)
                .and_then(|()| folder::lay_out(&folder, &request, &mut control));
            let _ = arrive.send(stdin.map(|stdin| (request, stdin)));
        }
    });
    let arrivals = Mutex::new(arrivals);
    let next = || arrivals.lock().unwrap().recv().ok();
    let served = std::iter::from_fn(next).try_for_each(|arrival: Arrival| {
        let (request, stdin) = arrival?;
        let streams = match setup.has_pipes {
            true => system::passed_pipes()?.map(Stdio::from),
            false => [stdin.into(), Stdio::piped()],
        };
        run(&request, streams, &case, replies, &arrivals)
    });
    folder::remove(&case).and(served)
}

fn run(
    request: &Request,
    [stdin, stdout]: [Stdio; 2],
    case: &Path,
    replies: &mut Replies,
    arrivals: &Mutex<Receiver<Arrival>>,
) -> io::Result<()> {
    let job = &request.job;
    let mut command = Command::new(&job.argv[0]);
    command.args(&job.argv[1..]).current_dir(case.join(&job.cwd));
    command.envs(job.env.iter().map(|(name, value)| (name, value)));
    command.stdin(stdin).stdout(stdout).stderr(Stdio::piped());
    system::limit(&mut command, &job.limits);
    let tally = Tally::start(request, case);
    let spawned = system::retry_while_busy(|| command.spawn());
    let mut child = spawned.during(format_args!("start {}", job.argv[0]))?;
    // It holds copies of the program's streams.
    drop(command);

    let (send, events) = mpsc::sync_channel(4);
    drain(child.stdout.take(), Event::Stdout, send.clone());
    drain(child.stderr.take(), Event::Stderr, send.clone());
    let stop = Arc::new(Mutex::new(None));
    let mut relay = Relay::new(replies, job);
    let ended = thread::scope(|scope| {
        scope.spawn(|| {
            let must_stop = || match arrivals.lock().unwrap().try_recv() {
                Err(TryRecvError::Empty) => *stop.lock().unwrap(),
                _ => Some(Limit::Wall),
            };
            let _ = send.send(Event::Ended(wait(&mut child, tally, must_stop)));
        });
        let (mut open, mut ended, mut deadline) = (2, None, None::<Instant>);
        while open > 0 || ended.is_none() {
            let left =
                deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
            match events.recv_timeout(left) {
                // If `judge` has gone, so has the control pipe, and that stops the run.
                Ok(Event::Stdout(bytes)) => drop(relay.stdout(&bytes)),
                Ok(Event::Stderr(bytes)) => relay.stderr(&bytes),
                Ok(Event::Closed) => open -= 1,
                Ok(Event::Ended(how)) => {
                    (ended, deadline) = (Some(how), Some(Instant::now() + LAST_READ))
                }
                Err(_) => break,
            }
            *stop.lock().unwrap() = relay.flooded();
            if left.is_zero() {
                break;
            }
        }
        ended.expect("the loop only ends after the program")
    });
    let (ending, usage) = ended?;
    relay.finish(case, ending, usage)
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
    mut tally: Tally,
    must_stop: impl Fn() -> Option<Limit>,
) -> io::Result<(Ending, super::Usage)> {
    let mut over = tally.sample();
    let ending = loop {
        if let Some(limit) = over {
            system::kill_tree(child);
            child.wait()?;
            break Ending::Over(limit);
        }
        if let Some(status) = child.wait_timeout(TICK)? {
            system::kill_tree(child);
            break system::ending(status);
        }
        over = must_stop().or_else(|| tally.sample());
    };
    Ok(tally.finish(ending))
}
