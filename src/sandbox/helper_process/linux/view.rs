//! Which of the host's paths a program may read. The rule nearest to a path decides.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::sandbox::wire::Setup;

const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/var/lib/gems",
    "/var/lib/ghc",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

/// The starts of the names in `/etc` that toolchains read. The rest of it is the host's business.
const SETTINGS: &[&str] = &[
    "alternatives",
    "ld.so.",
    "ld-musl",
    "localtime",
    "java",
    "jvm",
    "python",
    "perl",
    "php",
    "mono",
    "maven",
    "pypy",
    "crypto-policies",
    "fpc",
    "R",
];

/// Where people keep their own work among the system's files.
const SOURCES: &[&str] = &["/usr/src", "/usr/local/src"];

/// What a toolchain needs of a prefix that is also somebody's private folder.
const PREFIX_PARTS: &[&str] = &["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

/// Each run has a session of its own, so `/dev/tty` is its dialogue's terminal or nothing.
pub const DEVICES: &[&str] =
    &["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];

pub struct View {
    /// Real paths, parents first, each readable (true) or not, and unlike the rule above it.
    pub rules: Vec<(PathBuf, bool)>,
    /// The links on the way to readable paths, with their targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl View {
    pub fn new(setup: &Setup) -> View {
        let hidden = SOURCES.iter().map(PathBuf::from).filter(|path| path.exists());
        let mut rules: BTreeMap<PathBuf, bool> =
            hidden.chain(setup.hidden.iter().cloned()).map(|path| (path, false)).collect();
        let is_setting = |entry: &fs::DirEntry| {
            SETTINGS.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
        };
        let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(is_setting);
        let mut wanted: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
        wanted.extend(settings.map(|entry| entry.path()).chain(setup.exposed.iter().cloned()));

        let mut links = BTreeMap::new();
        while let Some(path) = wanted.pop() {
            let Some(real) = resolve(&path, &mut links, 0) else { continue };
            if real.parent().is_none() || rules.get(&real) == Some(&false) {
                wanted.extend(PREFIX_PARTS.iter().map(|part| real.join(part)));
            } else {
                rules.insert(real, true);
            }
        }
        let above =
            |path: &Path| path.ancestors().skip(1).find_map(|a| rules.get(a)) == Some(&true);
        let changes = rules.iter().filter(|(path, readable)| **readable != above(path));
        View { rules: changes.map(|(path, readable)| (path.clone(), *readable)).collect(), links }
    }

    /// The readable paths for Landlock, which can only allow: a folder with something hidden
    /// inside is replaced by its other entries.
    pub fn allowed(&self) -> Vec<PathBuf> {
        let having = |wanted| {
            self.rules
                .iter()
                .filter_map(move |(path, readable)| (*readable == wanted).then_some(path))
        };
        let mut pending: Vec<PathBuf> = having(true).cloned().collect();
        let mut allowed = Vec::new();
        while let Some(path) = pending.pop() {
            if !having(false).any(|hidden| hidden.starts_with(&path)) {
                allowed.push(path);
            } else if !having(false).any(|hidden| *hidden == path) {
                let entries = fs::read_dir(&path).into_iter().flatten().flatten();
                pending.extend(entries.map(|entry| entry.path()).filter(|path| !path.is_symlink()));
            }
        }
        allowed
    }
}

/// Like `canonicalize`, noting each link that it follows.
fn resolve(path: &Path, links: &mut BTreeMap<PathBuf, PathBuf>, depth: u32) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(component);
        if fs::symlink_metadata(&real).ok().filter(|_| depth < 40)?.is_symlink() {
            let target = fs::read_link(&real).ok()?;
            links.insert(real.clone(), target.clone());
            real = resolve(&real.parent()?.join(target), links, depth + 1)?;
        }
    }
    Some(real)
}
