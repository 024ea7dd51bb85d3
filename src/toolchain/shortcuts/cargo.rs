//! A Cargo project's dependencies, built once for all the submissions that ask for the same.
//!
//! They are built for an empty crate, and copied into `target`. Cargo then checks them as it does
//! its own, and builds again whatever does not fit.

use toml::{Table, Value};

use crate::basics::Fault;
use crate::cache::Quota;
use crate::files::File;
use crate::sandbox::{Job, Outcome, TreeBuild};
use crate::toolchain::context::BuildContext;

/// They are held in memory, so only for a second submission that wants them, and only so many sets.
const QUOTA: Quota = Quota { kind: "dependencies", wanted_by: 2, most: 4 };

const EMPTY_CRATE: &str = "judge_dependencies";

/// The parts of a manifest that decide how dependencies are built.
const TABLES: [&str; 4] = ["dependencies", "dev-dependencies", "features", "profile"];
const PACKAGE_KEYS: [&str; 2] = ["edition", "resolver"];

pub fn attempt(context: &BuildContext, job: &Job) -> Option<Result<Outcome, Fault>> {
    let store = context.toolchain.store.as_ref()?;
    let argv = command_like(job, context.toolchain.named_programs.get("cargo")?.to_str()?)?;
    let manifest = job.files.iter().rfind(|file| file.path == "work/Cargo.toml")?;
    let manifest = empty_crate(&manifest.text())?;
    let is_setting = |path: &str| path == ".cargo/config.toml" || store.claims(path);
    let mut files = Vec::from_iter(job.files.iter().filter(|file| is_setting(&file.path)).cloned());
    files.push(File::new("work/Cargo.toml", manifest.as_bytes()));
    files.push(File::new("work/src/lib.rs", []));
    let bare = Job {
        argv,
        env: job.env.clone(),
        links: store.links.clone(),
        files,
        collect: vec!["work/target".to_owned()],
        tree: Some(TreeBuild::default()),
        spill: true,
        ..Job::new(job.limits)
    };
    let built =
        context.shared.memo.want(&(&bare, &bare.files), &QUOTA, || build(context, &bare))?;
    let mut quick = job.clone();
    quick.files.extend_from_slice(&built);
    quick.tree.as_mut()?.scraps.extend(built.iter().map(|file| file.path.clone()));
    Some(context.attempt(&quick))
}

/// A plain `cargo build` or `cargo test` in the profile that the job's own command uses.
fn command_like(job: &Job, cargo: &str) -> Option<Vec<String>> {
    let words: Vec<&str> = job.argv.iter().flat_map(|word| word.split_whitespace()).collect();
    let verb = words.windows(2).find(|pair| [cargo, "cargo"].contains(&pair[0]))?[1];
    let mut argv = match verb {
        "build" => vec![cargo, "build"],
        "test" => vec![cargo, "test", "--no-run"],
        _ => return None,
    };
    argv.extend(words.iter().find(|word| matches!(**word, "--release" | "-r")));
    Some(argv.into_iter().map(String::from).collect())
}

fn empty_crate(manifest: &str) -> Option<String> {
    let mut table: Table = manifest.parse().ok()?;
    let mut package = table.get("package")?.as_table()?.clone();
    package.retain(|key, _| PACKAGE_KEYS.contains(&key));
    package.insert("name".to_owned(), EMPTY_CRATE.into());
    package.insert("version".to_owned(), "0.0.0".into());
    table.retain(|key, _| TABLES.contains(&key));
    table.insert("package".to_owned(), Value::Table(package));
    Some(table.to_string())
}

fn build(context: &BuildContext, bare: &Job) -> Option<Vec<File>> {
    let folder = context.shared.sandbox.new_build_folder().ok()?;
    let outcome = context.attempt_beside(folder.path(), bare).ok().filter(Outcome::succeeded)?;
    let is_kept = |path: &str| {
        let folder = path.split('/').nth(3);
        matches!(folder, Some("deps" | "build" | ".fingerprint"))
            && !path.ends_with('/')
            && !path.contains(EMPTY_CRATE)
    };
    Some(outcome.files.into_iter().filter(|file| is_kept(&file.path)).collect())
}
