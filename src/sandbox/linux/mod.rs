//! The helper at the levels `full` and `landlock`.

mod access;
mod broker;
mod filter;
mod namespaces;
mod server;
mod spawn;
mod supervise;
pub(super) mod tree;
mod view;
mod watch;

use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::process::{self, DumpableBehavior, Signal};
use rustix::thread::{CapabilitySet, CapabilitySets};

use self::filter::Filter;
use self::namespaces::Root;
use self::server::Server;
use self::spawn::Restraints;
use self::supervise::{Launched, supervise};
use self::view::View;
pub(super) use self::watch::Watch;
use super::helper::{Control, During, Relay, Replies, Request};
use super::wire::Setup;
use super::{Ending, Level, Limit, folder, system};

/// The user and group that programs run as when `judge` is root.
const NOBODY: u32 = 65534;

pub fn serve(setup: &Setup, mut control: Control, replies: &mut Replies) -> io::Result<()> {
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let (jail, mut server) = (Jail::new(setup)?, None);
    // The end of the control pipe is the normal way out.
    while let Ok(request) = Request::receive(&mut control, &jail.case, &jail.shelf) {
        let ran = jail.run(&request, &mut server, &mut control, replies);
        let cleared = match &jail.walls {
            Walls::Namespaces { root, .. } => root.close_case(),
            Walls::Landlock { .. } => folder::remove(&jail.case),
        };
        ran.and(cleared)?;
    }
    Ok(())
}

struct Jail {
    /// The case folder and the shelf, as programs see them.
    case: PathBuf,
    shelf: PathBuf,
    landlock: i32,
    has_pipes: bool,
    walls: Walls,
}

enum Walls {
    Namespaces { root: Root, ruleset: Option<OwnedFd>, as_root: bool },
    Landlock { readable: Vec<PathBuf>, filter: Filter },
}

impl Jail {
    fn new(setup: &Setup) -> io::Result<Jail> {
        let (view, landlock, as_root) = (View::new(setup), access::version(), is_root());
        let filter = Filter::new(setup.level, landlock);
        if as_root {
            rustix::thread::set_thread_groups(&[]).during("leave root's groups")?;
        }
        rustix::thread::set_no_new_privs(true)?;
        let (case, shelf, walls) = if setup.level == Level::Full {
            namespaces::enter(setup, as_root)?;
            let root = Root::build(setup, &view)?;
            // Each case is mounted anew, so the rule is on the folder above.
            let ruleset = access::ruleset(landlock, &["/".into()], Path::new("/run"))?;
            if as_root {
                // SAFETY: these take no pointers. The files and pipes that we make from here on
                // are the program's own.
                unsafe { (libc::setfsgid(NOBODY), libc::setfsuid(NOBODY)) };
            }
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            checked(filter.install(0)).during("apply seccomp")?;
            let walls = Walls::Namespaces { root, ruleset, as_root };
            (namespaces::CASE.into(), namespaces::SHELF.into(), walls)
        } else {
            if landlock == 0 {
                return Err(io::Error::other("the kernel has no Landlock, or it is turned off"));
            }
            let readable = [view.allowed(), vec![setup.shelf.clone()]].concat();
            drop_privileges(setup, as_root)?;
            system::adopt_orphans()?;
            (setup.home.join("case"), setup.shelf.clone(), Walls::Landlock { readable, filter })
        };
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        Ok(Jail { case, shelf, landlock, has_pipes: setup.has_pipes, walls })
    }

    fn run(
        &self,
        request: &Request,
        server: &mut Option<Server>,
        control: &mut Control,
        replies: &mut Replies,
    ) -> io::Result<()> {
        let job = &request.job;
        let server_env =
            job.server_env.as_ref().filter(|_| matches!(self.walls, Walls::Namespaces { .. }));
        if server.take_if(|server| !server.serves(job)).is_some() {
            supervise::kill_all(&mut |_| ());
        }
        match &self.walls {
            Walls::Namespaces { root, .. } => root.open_case(request)?,
            Walls::Landlock { .. } => fs::create_dir(&self.case).during("make the case folder")?,
        }
        let own_ruleset;
        let (restraints, watched) = match &self.walls {
            Walls::Namespaces { ruleset, as_root, .. } => {
                // Where the helper is the same user as the program, it counts as a process. So does a server.
                let processes =
                    job.limits.processes + u64::from(!as_root) + u64::from(server_env.is_some());
                let ruleset = ruleset.as_ref().map(AsFd::as_fd);
                (Restraints { become_nobody: *as_root, processes, ruleset, filter: None }, None)
            }
            Walls::Landlock { readable, filter } => {
                own_ruleset = access::ruleset(self.landlock, readable, &self.case)?;
                let ruleset = own_ruleset.as_ref().ok_or(io::ErrorKind::Unsupported)?.as_fd();
                // The kernel counts all the user's processes here, so this is only a backstop.
                let processes = threads_on_host() + job.limits.processes + 2048;
                let (ruleset, filter) = (Some(ruleset), Some(filter));
                (Restraints { become_nobody: false, processes, ruleset, filter }, Some(&*self.case))
            }
        };
        if let (Some(env), None) = (server_env, &server) {
            // Before the job's files arrive, so that it cannot have read or run any of them.
            fs::create_dir_all(self.case.join(&job.cwd))?;
            *server = Some(Server::start(job, env, &self.case, &restraints)?);
        }
        let stdin = folder::lay_out(&self.case, request, control)?;
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let watch = Watch::start(request, watched);
        let passed = self.has_pipes.then(system::passed_pipes).transpose()?;
        let [input, output] = passed
            .as_ref()
            .map_or([stdin.as_fd(), stdout_end.as_fd()], |pipes| pipes.each_ref().map(AsFd::as_fd));
        let streams = [input, output, stderr_end.as_fd()];
        let launched = match server.take() {
            Some(server) => server.fork(&streams).map(|()| Launched::Forked(server))?,
            None => Launched::Own(system::retry_while_busy(|| {
                spawn::spawn(job, &self.case, &streams, &restraints)
            })?),
        };
        drop((stdin, stdout_end, stderr_end, passed));

        let mut relay = Relay::new(replies, job);
        let (mut ending, usage);
        (ending, usage, *server) =
            supervise(launched, [stdout, stderr], &self.case, control, watch, &mut relay)?;
        if matches!(&self.walls, Walls::Namespaces { root, .. } if root.case_is_full()) {
            ending = Ending::Over(Limit::Disk);
        }
        relay.finish(&self.case, ending, usage)
    }
}

/// The result of a system call, or its `errno`.
fn checked(result: impl Into<i64>) -> io::Result<i32> {
    let result = result.into();
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result as i32) }
}

/// The lines of our `uid_map` or `gid_map`: first id, first id outside, and count.
fn own_id_map(file: &str) -> Vec<[u64; 3]> {
    let map = fs::read_to_string(format!("/proc/self/{file}")).unwrap_or_default();
    let numbers: Vec<u64> = map.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    numbers.as_chunks().0.to_vec()
}

/// Root of a namespace that holds one ordinary user is still that user.
fn is_root() -> bool {
    process::geteuid().is_root() && !matches!(own_id_map("uid_map")[..], [[0, (1..), 1]])
}

pub fn become_nobody(setup: &Setup) -> io::Result<()> {
    rustix::thread::set_thread_groups(&[]).during("leave root's groups")?;
    // Some container runtimes lack this, and the change of user matters more.
    let _ = rustix::thread::set_no_new_privs(true);
    drop_privileges(setup, true)
}

/// Without namespaces the helper needs no privilege, so it becomes what its programs will be.
fn drop_privileges(setup: &Setup, as_root: bool) -> io::Result<()> {
    if as_root {
        let (user, group) = (process::Uid::from_raw(NOBODY), process::Gid::from_raw(NOBODY));
        rustix::fs::chown(&setup.home, Some(user), Some(group)).during("hand over a folder")?;
        rustix::thread::set_thread_res_gid(group, group, group).during("become nobody")?;
        rustix::thread::set_thread_res_uid(user, user, user).during("become nobody")?;
    }
    let none = CapabilitySet::empty();
    let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
    rustix::thread::set_capabilities(None, sets).during("drop capabilities")
}

fn threads_on_host() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split([' ', '/']).nth(4).and_then(|total| total.parse().ok()).unwrap_or(1 << 20)
}
