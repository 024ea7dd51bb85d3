//! Level `full`: new namespaces, and a read-only root that holds only what programs need.

use std::ffi::{CString, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::net::{AddressFamily, SocketType};
use rustix::process::{self, Pid, WaitOptions};

use super::syscall::checked;
use super::user::{NOBODY, own_id_map};
use super::view::{DEVICES, View};
use crate::sandbox::helper_process::failure::During;
use crate::sandbox::helper_process::request::Request;
use crate::sandbox::wire::{self, Setup};

pub const CASE: &str = wire::CASE_AT_FULL;
pub const BUILD_FOLDER: &str = wire::BUILD_FOLDER_AT_FULL;
pub const TERMINALS: &str = "/dev/pts";

/// `/tmp` belongs to the case, so toolchains under the host's `/tmp` are bound here and linked to.
const HOST_TMP: &str = "/.tmp";

/// The copies of large inputs, in a folder that only the helper's capabilities can enter.
const INPUTS: &str = "/.closed/inputs";

const NAMESPACES: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWUTS;

/// Returns as process 1 of new namespaces. When it ends, the kernel kills everything in them. The
/// calling process stays outside, waits for that, and exits.
pub fn enter(setup: &Setup, as_root: bool) -> io::Result<()> {
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    if version < vec![5, 14] {
        // Before that, the cap on processes counted all those of the user.
        return Err(io::Error::other(format!(
            "it needs Linux 5.14 or later, and this is {release}"
        )));
    }
    let (mut mapped, mut tell) = io::pipe()?;
    // SAFETY: with no new stack this is `fork`, and the helper has only one thread.
    let forked = unsafe { libc::syscall(libc::SYS_clone, NAMESPACES | libc::SIGCHLD, 0, 0, 0, 0) };
    let Some(inner) = Pid::from_raw(checked(forked).during("create a user namespace")?) else {
        drop(tell);
        if mapped.read(&mut [0])? == 0 {
            std::process::exit(1);
        }
        return Ok(());
    };
    if setup.has_pipes {
        crate::sandbox::system::release_passed_output();
    }
    map_ids(inner, as_root).during("map a user into the namespace")?;
    tell.write_all(&[1])?;
    process::waitpid(Some(inner), WaitOptions::empty())?;
    std::process::exit(0)
}

/// Programs are `NOBODY` inside. An ordinary user can only map itself to that. Root maps every id
/// that it has, so that it can still reach any toolchain, and programs really become `NOBODY`.
fn map_ids(inner: Pid, as_root: bool) -> io::Result<()> {
    let at = |file: &str| format!("/proc/{}/{file}", inner.as_raw_nonzero());
    if !as_root {
        fs::write(at("setgroups"), "deny")?;
        fs::write(at("uid_map"), format!("{NOBODY} {} 1", process::geteuid().as_raw()))?;
        return fs::write(at("gid_map"), format!("{NOBODY} {} 1", process::getegid().as_raw()));
    }
    for file in ["uid_map", "gid_map"] {
        let same = |[first, _, count]: [u64; 3]| format!("{first} {first} {count}\n");
        fs::write(at(file), own_id_map(file).into_iter().map(same).collect::<String>())?;
    }
    Ok(())
}

pub struct Root {
    /// The entries of the host's `/tmp` that lead to a toolchain.
    from_host_tmp: Vec<OsString>,
}

impl Root {
    pub fn build(setup: &Setup, view: &View) -> io::Result<Root> {
        let root = &setup.home;
        let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
        mount::mount_change("/", private).during("mount in a user namespace")?;
        tmpfs(root, "mode=755").during("mount in a user namespace")?;

        make_links(root, view)?;
        mount_view(root, view, &setup.build_folder)?;
        mount_inputs(root, &setup.inputs)?;
        name_the_user(root)?;
        fs::create_dir(root.join("proc"))?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        mount::mount("proc", root.join("proc"), "proc", flags, c"hidepid=2")
            .during("mount /proc")?;

        process::chdir(root)?;
        process::pivot_root(".", ".").during("change the root")?;
        mount::unmount(".", UnmountFlags::DETACH)?;
        process::chdir("/")?;
        make_read_only().during("make the root read-only")?;
        rustix::system::sethostname(b"judge")?;
        let entries = fs::read_dir(HOST_TMP).into_iter().flatten().flatten();
        Ok(Root { from_host_tmp: entries.map(|entry| entry.file_name()).collect() })
    }

    /// Mounts an empty case folder with hard caps. One page over the cap tells a program that
    /// used all of it from one that wanted more.
    pub fn open_case(&self, request: &Request) -> io::Result<()> {
        let size = request.job.limits.disk + request.bytes() + 4096;
        let inodes =
            request.job.limits.files() + 2 * (request.files.len() + request.lent.len()) as u64;
        let options = format!("mode=755,uid={NOBODY},gid={NOBODY},size={size},nr_inodes={inodes}");
        tmpfs(CASE.as_ref(), &options).during("mount the case folder")?;
        for name in &self.from_host_tmp {
            fs::create_dir_all(format!("{CASE}/tmp"))?;
            symlink(Path::new(HOST_TMP).join(name), Path::new("/tmp").join(name))?;
        }
        request.lent.iter().try_for_each(|(name, copy)| lend(name, copy))
    }

    pub fn close_case(&self) -> io::Result<()> {
        mount::unmount(CASE, UnmountFlags::DETACH).during("unmount the case folder")
    }
}

fn mount_inputs(root: &Path, inputs: &Path) -> io::Result<()> {
    let at = inside(root, INPUTS.as_ref());
    bind(inputs, &at).during("mount the large inputs")?;
    fs::set_permissions(at.parent().unwrap_or(&at), fs::Permissions::from_mode(0o000))
}

/// Puts a large input in the case folder, read-only like all of the root that it comes from.
fn lend(name: &str, copy: &str) -> io::Result<()> {
    let at = Path::new(CASE).join(name);
    File::create_new(&at)?;
    // SAFETY: these take no pointers. Root's helper has given up passing closed folders, and takes
    // that back for one call. For any other user the first has no effect.
    let mounted = unsafe {
        let user = libc::setfsuid(0);
        let mounted = mount::mount_bind(Path::new(INPUTS).join(copy), &at);
        libc::setfsuid(user as libc::uid_t);
        mounted
    };
    // A change of user undoes this.
    process::set_parent_process_death_signal(Some(process::Signal::KILL))?;
    mounted.during("mount a large input")
}

/// Switches the namespace's one network device, which leads nowhere else.
pub fn set_loopback(is_up: bool) -> io::Result<()> {
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: all-zero is a valid `ifreq`, and the pointer is valid for the call.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
    request.ifr_ifru.ifru_flags = if is_up { libc::IFF_UP as _ } else { 0 };
    let result = unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request) };
    checked(result).map(drop).during("switch the loopback device")
}

/// Whether the mounted case folder has reached one of its caps.
pub fn case_is_full() -> bool {
    rustix::fs::statvfs(CASE).is_ok_and(|room| room.f_bavail == 0 || room.f_ffree == 0)
}

/// Where a path that programs see lies, while `root` is still being built.
fn inside(root: &Path, path: &Path) -> PathBuf {
    match path.strip_prefix("/tmp") {
        Ok(rest) => root.join(&HOST_TMP[1..]).join(rest),
        Err(_) => root.join(path.strip_prefix("/").unwrap_or(path)),
    }
}

fn make_links(root: &Path, view: &View) -> io::Result<()> {
    let case_tmp = format!("{CASE}/tmp");
    let in_dev = [
        ("/dev/stdin", "/proc/self/fd/0"),
        ("/dev/stdout", "/proc/self/fd/1"),
        ("/dev/stderr", "/proc/self/fd/2"),
        ("/dev/fd", "/proc/self/fd"),
        ("/dev/shm", &case_tmp),
        ("/dev/ptmx", "pts/ptmx"),
    ];
    let in_dev = in_dev.map(|(link, target)| (PathBuf::from(link), PathBuf::from(target)));
    for (link, target) in in_dev.into_iter().chain(view.links.clone()) {
        let link = inside(root, &link);
        fs::create_dir_all(link.parent().unwrap_or(root))?;
        symlink(target, link)?;
    }
    symlink(case_tmp, root.join("tmp"))
}

/// Programs look up who and where they are, and the host's list of users is none of their business.
fn name_the_user(root: &Path) -> io::Result<()> {
    let etc = root.join("etc");
    fs::create_dir_all(&etc)?;
    let user = format!("nobody:x:{NOBODY}:{NOBODY}:nobody:{CASE}/tmp:/bin/sh\n");
    let group = format!("nogroup:x:{NOBODY}:\n");
    let hosts = "127.0.0.1 localhost judge\n".to_owned();
    for (name, line) in [("passwd", user), ("group", group), ("hosts", hosts)] {
        // If the config exposes the host's own file, that is mounted here and must not be written.
        if fs::symlink_metadata(etc.join(name)).is_err() {
            File::create_new(etc.join(name))?.write_all(line.as_bytes())?;
        }
    }
    Ok(())
}

fn mount_view(root: &Path, view: &View, build_folder: &Path) -> io::Result<()> {
    for (path, readable) in &view.rules {
        let shown = match (readable, path.is_dir()) {
            (true, _) => bind(path, &inside(root, path)),
            (false, true) => tmpfs(&inside(root, path), "mode=755"),
            (false, false) => bind(Path::new("/dev/null"), &inside(root, path)),
        };
        shown.during(format_args!("mount {}", path.display()))?;
    }
    for device in DEVICES.iter().map(Path::new).filter(|device| device.exists()) {
        bind(device, &inside(root, device)).during("mount a device")?;
    }
    let terminals = inside(root, TERMINALS.as_ref());
    fs::create_dir_all(&terminals)?;
    // Only dialogues need this, and they say so if it is not there.
    let options = c"newinstance,ptmxmode=0666,max=16";
    let _ = mount::mount("devpts", terminals, "devpts", MountFlags::NOSUID, options);
    bind(build_folder, &inside(root, BUILD_FOLDER.as_ref())).during("mount the built program")?;
    fs::create_dir_all(inside(root, CASE.as_ref()))
}

fn tmpfs(at: &Path, options: &str) -> io::Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount::mount("tmpfs", at, "tmpfs", flags, &*CString::new(options)?)?)
}

fn bind(from: &Path, at: &Path) -> io::Result<()> {
    if from.is_dir() {
        fs::create_dir_all(at)?;
    } else if !at.exists() {
        fs::create_dir_all(at.parent().unwrap_or(at))?;
        File::create(at)?;
    }
    Ok(mount::mount_bind_recursive(from, at)?)
}

fn make_read_only() -> io::Result<()> {
    // `struct mount_attr`: flags to set, flags to clear, propagation, and a user namespace.
    let change: [u64; 4] = [libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID, 0, 0, 0];
    let (call, root, size) = (libc::SYS_mount_setattr, c"/".as_ptr(), size_of_val(&change));
    // SAFETY: the path and the structure are valid for the call.
    checked(unsafe {
        libc::syscall(call, libc::AT_FDCWD, root, libc::AT_RECURSIVE, &change, size)
    })?;
    Ok(())
}
