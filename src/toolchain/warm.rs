//! Python runs that are forked from a started interpreter, and what that may import beforehand.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::servers::{HARNESS_FOLDER, PYTHON_HOOK_FOLDER};
use crate::basics::{KIB, MIB, text};
use crate::files::{File, folder_of, stem_and_extension};
use crate::sandbox::{Ending, Job, Limit, Outcome, Server};
use crate::settings::{Language, items};
use crate::syntax;

/// What drivers import. A server has its own copy, so that it is not compiled again for each case.
pub const HARNESS_MODULE: &str = "judge_harness";

/// Beyond the server's own size, more than a cold start could need and a fork could not.
const MEMORY_MARGIN: u64 = 8 * MIB;

/// The modules that a server imports before it forks.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Preloads {
    /// Those that our harness imports while the submission is still out of reach.
    pub of_harness: Vec<String>,
    pub of_program: BTreeSet<String>,
    /// The harness is started in the server, and says itself when to fork.
    pub is_forked_late: bool,
}

/// Of the packages that may be preloaded, the modules that the file `first` imports before any
/// other code runs. Loading them earlier therefore hides no forgotten import, and overtakes no setting.
pub fn heavy_imports(python: &Language, files: &[File], first: &str) -> BTreeSet<String> {
    let (packages, mut found) = (items(&python.preload), BTreeSet::new());
    let file = |path: &str| files.iter().rfind(|file| file.path == path);
    let own_names: HashSet<&str> =
        files.iter().flat_map(|file| stem_and_folders(&file.path)).collect();
    let (mut next, mut seen) = (file(first), HashSet::new());
    while let Some(File { path, bytes }) = next.take().filter(|file| seen.insert(&file.path)) {
        for module in syntax::opening_imports(python, &text::read(bytes)) {
            let package = module.split('.').next().unwrap_or_default();
            if own_names.contains(package) {
                // That file's own code runs next.
                let places = [folder_of(path), "work/", ""];
                next = places.iter().find_map(|folder| file(&format!("{folder}{module}.py")));
                break;
            }
            if packages.iter().any(|heavy| heavy == package) {
                found.insert(module);
            }
        }
    }
    found
}

fn stem_and_folders(path: &str) -> impl Iterator<Item = &str> {
    folder_of(path).split('/').chain([stem_and_extension(path).0])
}

/// The job as a fork of a server.
pub fn forked(job: &Job, preloads: &Preloads) -> Job {
    let mut env = job.env.clone();
    match env.iter_mut().find(|(name, _)| name == "PYTHONPATH") {
        Some((_, path)) => *path = format!("{PYTHON_HOOK_FOLDER}:{path}"),
        None => env.push(("PYTHONPATH".to_owned(), PYTHON_HOOK_FOLDER.to_owned())),
    }
    let of_program = Vec::from_iter(preloads.of_program.iter().map(String::as_str));
    let modules = format!("{};{}", preloads.of_harness.join(" "), of_program.join(" "));
    env.push(("JUDGE_PRELOADS".to_owned(), modules));
    let mut argv = job.argv.clone();
    if preloads.is_forked_late {
        env.push(("JUDGE_FORKS_LATE".to_owned(), "1".to_owned()));
        argv.iter_mut().for_each(|word| *word = word.replace("{case}/judge", HARNESS_FOLDER));
    }
    env.push(("JUDGE_ROOT".to_owned(), "{case}/work".to_owned()));
    Job { server: Some(Server { argv, env }), ..job.clone() }
}

/// Whether the memory limit would have decided alike on a cold run. A fork is not charged for
/// those of the server's pages that it never touches, and may hold modules that it has no use for.
pub fn is_clear_of_the_limit(outcome: &Outcome, job: &Job) -> bool {
    let most_kib = outcome.usage.memory_kib + outcome.usage.observed.server_kib;
    most_kib * KIB + MEMORY_MARGIN < job.limits.memory
        && outcome.ending != Ending::Over(Limit::Memory)
}
