//! The helper at the levels `full` and `landlock`.

mod access;
mod broker;
mod filter;
mod jail;
mod namespaces;
mod server;
mod spawn;
mod supervise;
mod syscall;
pub(super) mod tree;
mod user;
mod view;
mod watch;
mod witness;

pub(super) use self::jail::serve;
pub(super) use self::user::become_nobody;
pub(super) use self::watch::Watch;
