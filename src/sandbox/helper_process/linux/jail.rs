//! Sets up the helper's isolation once, and runs each job inside it.

use std::fs::{self, File};
use std::io::{self, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::process::{self, DumpableBehavior, Signal};

use super::access;
use super::filter::Filter;
use super::namespaces::{self, Root};
use super::server::Server;
use super::spawn::{self, Restraints};
use super::supervise::{self, Launched, Supervisor};
use super::syscall::checked;
use super::user::{self, NOBODY};
use super::view::View;
use super::watch::Watch;
use crate::sandbox::helper_process::case_folder;
use crate::sandbox::helper_process::failure::During;
use crate::sandbox::helper_process::relay::{Relay, Replies};
use crate::sandbox::helper_process::request::{Control, Request};
use crate::sandbox::helper_process::terminal::Terminal;
use crate::sandbox::wire::Setup;
use crate::sandbox::{self, Ending, Job, Level, Limit, system};

pub fn serve(setup: &Setup, mut control: Control, replies: &mut Replies) -> io::Result<()> {
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let jail = Jail::new(setup)?;
    let mut server = None;
    // The end of the control pipe is the normal way out.
    while let Ok(request) = Request::receive(&mut control, &jail.case, &jail.build_folder) {
        let ran = jail.run(&request, &mut server, &mut control, replies);
        let closed = jail.close_case(&request.job);
        ran.and(closed)?;
    }
    Ok(())
}

struct Jail {
    /// The case folder and the build folder, as programs see them.
    case: PathBuf,
    build_folder: PathBuf,
    has_pipes: bool,
    walls: Walls,
    exits_filter: Filter,
    witness_filter: Filter,
    closes_filter: Filter,
}

/// What keeps programs in, at the level `full` and at the level `landlock`.
enum Walls {
    Namespaces { root: Root, ruleset: Option<OwnedFd>, as_root: bool },
    Landlock { version: i32, readable: Vec<PathBuf>, filter: Filter },
}

impl Walls {
    fn namespaces(setup: &Setup, as_root: bool) -> io::Result<Walls> {
        let view = View::new(setup);
        let landlock = access::version();
        namespaces::enter(setup, as_root)?;
        let root = Root::build(setup, &view)?;
        // Each case is mounted anew, so the rule is on the folder above.
        let ruleset = access::ruleset(
            landlock,
            &["/".into()],
            &["/run", namespaces::TERMINALS].map(Path::new),
        )?;
        // The mounts keep programs in by themselves, so a Landlock that would break them is left out.
        let ruleset = ruleset.filter(|_| landlock >= access::ALLOWS_MOVES);
        if as_root {
            // SAFETY: these take no pointers. The files and pipes that we make from here on are
            // the program's own.
            unsafe {
                libc::setfsgid(NOBODY);
                libc::setfsuid(NOBODY);
            }
        }
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        checked(Filter::new(setup.level, landlock).install(0)).during("apply seccomp")?;
        Ok(Walls::Namespaces { root, ruleset, as_root })
    }

    fn landlock(setup: &Setup, as_root: bool) -> io::Result<Walls> {
        let version = access::version();
        if version == 0 {
            return Err(io::Error::other("the kernel has no Landlock, or it is turned off"));
        }
        let mut readable = View::new(setup).allowed();
        readable.push(setup.build_folder.clone());
        user::drop_privileges(setup, as_root)?;
        system::prepare_helper()?;
        Ok(Walls::Landlock { version, readable, filter: Filter::new(setup.level, version) })
    }
}

impl Jail {
    fn new(setup: &Setup) -> io::Result<Jail> {
        let as_root = user::is_root();
        if as_root {
            rustix::thread::set_thread_groups(&[]).during("leave root's groups")?;
        }
        rustix::thread::set_no_new_privs(true)?;
        let landlock = access::version();
        let exits_filter = Filter::reporting_exits(setup.level, landlock);
        let witness_filter = Filter::witnessing(setup.level, landlock);
        let closes_filter = Filter::witnessing_closes(setup.level, landlock);
        let jail = if setup.level == Level::Full {
            Jail {
                case: namespaces::CASE.into(),
                build_folder: namespaces::BUILD_FOLDER.into(),
                has_pipes: setup.has_pipes,
                walls: Walls::namespaces(setup, as_root)?,
                exits_filter,
                witness_filter,
                closes_filter,
            }
        } else {
            Jail {
                case: setup.case_on_host(),
                build_folder: setup.build_folder.clone(),
                has_pipes: setup.has_pipes,
                walls: Walls::landlock(setup, as_root)?,
                exits_filter,
                witness_filter,
                closes_filter,
            }
        };
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        Ok(jail)
    }

    /// `server` is the fork server that the last job left, and then the one that this job leaves.
    fn run(
        &self,
        request: &Request,
        server: &mut Option<Server>,
        control: &mut Control,
        replies: &mut Replies,
    ) -> io::Result<()> {
        let job = &request.job;
        if server.take_if(|server| !server.serves(job)).is_some() {
            supervise::kill_all(&mut |_| ());
        }
        let terminal = job.dialogue.as_ref().map(Terminal::open).transpose()?;
        let case_ruleset = self.open_case(request, terminal.as_ref())?;
        let restraints = self.restraints(job, case_ruleset.as_ref());
        if server.is_none()
            && let Some(command) = self.server_of(job)
        {
            // Before the job's files arrive, so that it cannot have read or run any of them.
            fs::create_dir_all(self.case.join(&job.cwd))?;
            *server = Some(Server::start(job, command, &self.case, &restraints)?);
        }
        let stdin = case_folder::lay_out(&self.case, request, control)?;
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = io::pipe()?;
        let watch = Watch::start(request, self.uncapped_case());
        let streams = self.streams(stdin, [stdout_end, stderr_end], terminal.as_ref())?;
        let launched = self.launch(job, server.take(), streams, &restraints)?;
        let is_heard = matches!(&launched, Launched::Own(started) if started.listener.is_some());
        let watch = watch.witnessed(job.is_witnessed && is_heard);

        let mut relay = Relay::new(replies, job);
        let supervisor = Supervisor::new([stdout, stderr], terminal, control, watch, &mut relay);
        let finished = supervisor.see_through(launched, &self.case)?;
        *server = finished.server;
        let ending = if self.case_is_full() { Ending::Over(Limit::Disk) } else { finished.ending };
        relay.finish(&self.case, ending, finished.usage)
    }

    /// Makes the empty case folder, and at `landlock` a ruleset that lets a program write in it.
    fn open_case(
        &self,
        request: &Request,
        terminal: Option<&Terminal>,
    ) -> io::Result<Option<OwnedFd>> {
        match &self.walls {
            Walls::Namespaces { root, .. } => {
                if request.job.has_loopback {
                    namespaces::set_loopback(true)?;
                }
                root.open_case(request).map(|()| None)
            }
            Walls::Landlock { version, readable, .. } => {
                fs::create_dir(&self.case).during("make the case folder")?;
                let mut writable = vec![&*self.case];
                writable.extend(terminal.map(|terminal| &*terminal.path));
                let ruleset = access::ruleset(*version, readable, &writable)?;
                Ok(Some(ruleset.ok_or(io::ErrorKind::Unsupported)?))
            }
        }
    }

    fn close_case(&self, job: &Job) -> io::Result<()> {
        match &self.walls {
            Walls::Namespaces { root, .. } => {
                if job.has_loopback {
                    namespaces::set_loopback(false)?;
                }
                root.close_case()
            }
            Walls::Landlock { .. } => case_folder::remove(&self.case),
        }
    }

    /// The case folder, unless the kernel caps its size.
    fn uncapped_case(&self) -> Option<&Path> {
        matches!(self.walls, Walls::Landlock { .. }).then_some(&self.case)
    }

    fn case_is_full(&self) -> bool {
        matches!(&self.walls, Walls::Namespaces { .. }) && namespaces::case_is_full()
    }

    /// Only `full` has servers.
    fn server_of<'a>(&self, job: &'a Job) -> Option<&'a sandbox::Server> {
        job.server.as_ref().filter(|_| matches!(self.walls, Walls::Namespaces { .. }))
    }

    fn restraints<'a>(&'a self, job: &Job, case_ruleset: Option<&'a OwnedFd>) -> Restraints<'a> {
        let reporting = match (job.is_witnessed, job.may_fill_its_folder) {
            (true, true) => Some(&self.closes_filter),
            (true, false) => Some(&self.witness_filter),
            (false, _) => job.is_measured_at_exit.then_some(&self.exits_filter),
        };
        match &self.walls {
            Walls::Namespaces { ruleset, as_root, .. } => {
                // The helper counts as a process where it is the program's user. So does a server.
                let has_server = self.server_of(job).is_some();
                let ours = u64::from(!as_root) + u64::from(has_server);
                Restraints {
                    become_nobody: *as_root,
                    processes: job.limits.processes + ours,
                    ruleset: ruleset.as_ref().map(AsFd::as_fd),
                    shares_proc: false,
                    // A server outlives the job, and with it whoever would answer the filter.
                    filter: reporting.filter(|_| !has_server),
                    filter_only_reports: true,
                }
            }
            Walls::Landlock { filter, .. } => Restraints {
                become_nobody: false,
                // The kernel counts all the user's processes here, so this is only a backstop.
                processes: threads_on_host() + job.limits.processes + 2048,
                ruleset: case_ruleset.map(AsFd::as_fd),
                shares_proc: true,
                filter: reporting.or(Some(filter)),
                filter_only_reports: false,
            },
        }
    }

    /// The program's standard input, output and error.
    fn streams(
        &self,
        stdin: File,
        [stdout, stderr]: [PipeWriter; 2],
        terminal: Option<&Terminal>,
    ) -> io::Result<[OwnedFd; 3]> {
        if let Some(terminal) = terminal {
            let end = || terminal.programs_end().map(OwnedFd::from);
            return Ok([end()?, end()?, end()?]);
        }
        if self.has_pipes {
            let [input, output] = system::passed_pipes()?;
            return Ok([input.into(), output.into(), stderr.into()]);
        }
        Ok([stdin.into(), stdout.into(), stderr.into()])
    }

    /// Starts the program and closes our copies of its streams, so that their ends can be seen.
    fn launch(
        &self,
        job: &Job,
        server: Option<Server>,
        streams: [OwnedFd; 3],
        restraints: &Restraints,
    ) -> io::Result<Launched> {
        let streams = streams.each_ref().map(AsFd::as_fd);
        match server {
            Some(server) => server.fork(&streams).map(|()| Launched::Forked(server)),
            None => {
                system::retry_while_busy(|| spawn::spawn(job, &self.case, &streams, restraints))
                    .map(Launched::Own)
            }
        }
    }
}

fn threads_on_host() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split([' ', '/']).nth(4).and_then(|total| total.parse().ok()).unwrap_or(1 << 20)
}
