//! Who the helper is, and how it gives up its privileges.

use std::{fs, io};

use rustix::process;
use rustix::thread::{CapabilitySet, CapabilitySets};

use crate::sandbox::helper_process::failure::During;
use crate::sandbox::wire::Setup;

/// The user and group that programs run as when `judge` is root.
pub const NOBODY: u32 = 65534;

/// The lines of our `uid_map` or `gid_map`: first id, first id outside, and count.
pub fn own_id_map(file: &str) -> Vec<[u64; 3]> {
    let map = fs::read_to_string(format!("/proc/self/{file}")).unwrap_or_default();
    let numbers: Vec<u64> = map.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    numbers.as_chunks().0.to_vec()
}

/// Root of a namespace that holds one ordinary user is still that user.
pub fn is_root() -> bool {
    process::geteuid().is_root() && !matches!(own_id_map("uid_map")[..], [[0, (1..), 1]])
}

pub fn become_nobody(setup: &Setup) -> io::Result<()> {
    rustix::thread::set_thread_groups(&[]).during("leave root's groups")?;
    // Some container runtimes lack this, and the change of user matters more.
    let _ = rustix::thread::set_no_new_privs(true);
    drop_privileges(setup, true)
}

/// Without namespaces the helper needs no privilege, so it becomes what its programs will be.
pub fn drop_privileges(setup: &Setup, as_root: bool) -> io::Result<()> {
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
