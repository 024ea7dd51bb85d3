//! Go's standard library, compiled once for the class and kept in the cache. From Go 1.20 it no
//! longer comes compiled.
//!
//! A job's own build cache starts as links to the shared entries. Go names each entry by all that
//! went into it, so it takes one only where it would have made the same.

use std::collections::BTreeSet;
use std::sync::Arc;

use tracing::info;

use crate::basics::Fault;
use crate::sandbox::{Job, Limits};
use crate::settings::Shortcut;
use crate::syntax;
use crate::toolchain::context::BuildContext;
use crate::toolchain::find::AvailableShortcut;
use crate::toolchain::run_cache::RunCache;

/// Where the built-in settings put a job's build cache, in the case folder.
const CACHE: &str = "tmp/go";

/// Nearly every program needs all that this does, so the other packages are compiled on top of it.
const FIRST: &str = "fmt";
const OF_TESTS: &str = "testing/internal/testdeps";

/// Compiling `net/http` takes a minute.
const LIMITS: Limits = Limits { cpu_ms: 300_000, wall_ms: 601_000, ..Limits::GENEROUS };

/// The names of entries in a build cache.
type Entries = Arc<Vec<String>>;

/// Gives a job that starts Go the packages that its sources import.
pub fn add_to(context: &BuildContext, job: &mut Job) -> Result<(), Fault> {
    let mut all = context.toolchain.shortcuts.iter();
    let Some(go) = all.find(|one| one.shortcut == Shortcut::Library) else { return Ok(()) };
    let has_usual_cache =
        job.env.iter().any(|(name, path)| name == "GOCACHE" && path.ends_with(CACHE));
    let starts_go =
        job.argv.iter().any(|word| word.split(' ').any(|it| it == "go" || it.ends_with("/go")));
    let Some(folder) = context.common_folder().filter(|_| has_usual_cache && starts_go) else {
        return Ok(());
    };
    let link =
        |name: &String| (format!("{CACHE}/{name}"), format!("{}/go/{name}", folder.display()));
    let first = compiled(context, go, job, FIRST, Vec::new())?;
    let mut entries = BTreeSet::from_iter(first.iter().cloned());
    for package in imported(go, job) {
        let more = compiled(context, go, job, &package, first.iter().map(link).collect())?;
        entries.extend(more.iter().cloned());
    }
    job.links.extend(entries.iter().map(link));
    Ok(())
}

/// The packages that may be of the standard library: any other has a dot in its first part, or is
/// the work's own, and then is not found.
fn imported(go: &AvailableShortcut, job: &Job) -> BTreeSet<String> {
    let mut packages = BTreeSet::new();
    for source in job.files.iter().filter(|file| file.extension() == "go") {
        packages.extend(syntax::imported(&go.language, &source.text()));
        packages.extend(source.path.ends_with("_test.go").then(|| OF_TESTS.to_owned()));
    }
    let is_plain = regex::regex!("^[a-z][a-z0-9]*(/[a-z][a-z0-9]*)*$");
    let root = go.tool.canonicalize().unwrap_or_default().with_file_name("../src");
    packages.retain(|name| {
        let is_known = !root.is_dir() || root.join(name).is_dir();
        is_plain.is_match(name) && is_known && !matches!(&**name, FIRST | "std" | "all" | "cmd")
    });
    packages
}

/// What compiling one package adds to a build cache that has these `links`.
fn compiled(
    context: &BuildContext,
    go: &AvailableShortcut,
    like: &Job,
    package: &str,
    links: Vec<(String, String)>,
) -> Result<Entries, Fault> {
    // The others hold paths, and the memory limit.
    let is_a_setting = |name: &str| name.starts_with("GO") || name.starts_with("CGO");
    let mut settings = Vec::from_iter(like.env.iter().filter(|(name, _)| is_a_setting(name)));
    settings.retain(|(name, _)| !matches!(&**name, "GOMEMLIMIT" | "GOMODCACHE"));
    let name = ("go library", context.toolchain.identity().to_string(), settings, package);
    context.shared.memo.once(&name, || {
        let argv = [&go.tool.to_string_lossy(), "list", "-e", "-export", package];
        let mut job = Job {
            argv: argv.map(String::from).into(),
            env: like.env.clone(),
            links,
            collect: vec![CACHE.to_owned()],
            ..Job::new(LIMITS)
        };
        job.env.retain(|(name, _)| name != "GOMEMLIMIT");
        let cache =
            RunCache::new(context.shared.cache, go.language.clone(), || crate::cache::key(&name));
        let outcome = match cache.outcome("package", &package, &[0], || {
            info!(target: "shortcut", "compiles Go's package {package} for the whole class");
            context.attempt(&job)
        }) {
            Ok(outcome) if outcome.succeeded() => outcome,
            Err(Fault::Interrupted) => return Err(Fault::Interrupted),
            _ => return Ok(Entries::default()),
        };
        let mut entries = Vec::new();
        for file in &outcome.files {
            let name = &file.path[CACHE.len() + 1..];
            if name.ends_with("-a") || name.ends_with("-d") {
                context.put_in_common(&format!("go/{name}"), &file.bytes)?;
                entries.push(name.to_owned());
            }
        }
        Ok(Arc::new(entries))
    })
}
