//! One object file for all the submissions in which a source, and all that it can include, are the
//! same: a file of tests, say, where the students have left the header as it was given.

use std::collections::BTreeMap;
use std::path::Path;

use super::gcc_command::{GccCommand, own_folder_in};
use super::headers;
use crate::basics::Fault;
use crate::cache::Quota;
use crate::files::{File, base_name, is_header};
use crate::sandbox::{Job, Outcome};
use crate::settings::Shortcut;
use crate::toolchain::context::BuildContext;
use crate::toolchain::find::AvailableShortcut;

/// Only an object that a second submission wants is kept, and no more than so many.
const QUOTA: Quota = Quota { kind: "objects", wanted_by: 2, most: 64 };

pub fn attempt(
    context: &BuildContext,
    available: &AvailableShortcut,
    job: &Job,
) -> Option<Result<Outcome, Fault>> {
    let command = GccCommand::of(available, job).filter(|command| command.flags.contains(&"-c"))?;
    // A project's own build hands on its whole tree, with the files that are out of reach here.
    if job.collect != ["out"] {
        return None;
    }
    let files = in_reach(&job.files, &command.sources);
    let is_idle = |word: &String| {
        let folder = own_folder_in(word).map(|folder| Path::new(&job.cwd).join(folder));
        folder.is_some_and(|folder| {
            !word.contains("..")
                && !files.iter().any(|file| Path::new(&file.path).starts_with(&folder))
        })
    };
    let argv = job.argv.iter().filter(|word| !is_idle(word)).cloned().collect();
    let bare = Job { argv, files, folders: vec!["out".to_owned()], ..job.clone() };
    let shared = context.shared.memo.want(&(&bare, &bare.files), &QUOTA, || {
        Some((preprocessed(context, &bare)?, compile(context, available, &bare)?))
    })?;
    let (text, outcome) = &*shared;
    // A file that is out of reach can matter just by being there, as to `__has_include`.
    (preprocessed(context, job)? == *text).then(|| Ok(outcome.clone()))
}

/// A hash of all the text that the compiler takes in for a job, by its own account.
fn preprocessed(context: &BuildContext, job: &Job) -> Option<blake3::Hash> {
    let mut job = job.clone();
    // Macros are left as they are, which is quicker, and keeps the time of day out.
    job.argv.splice(1..1, ["-E", "-fdirectives-only"].map(String::from));
    let outcome = context.attempt(&job).ok().filter(Outcome::succeeded)?;
    let [text] = &outcome.files[..] else { return None };
    Some(blake3::hash(&text.bytes))
}

fn compile(context: &BuildContext, available: &AvailableShortcut, job: &Job) -> Option<Outcome> {
    let may_precompile = available.language.takes(Shortcut::Headers);
    let quick = may_precompile.then(|| headers::attempt(context, available, job)).flatten();
    let is_sound =
        |outcome: &Outcome| outcome.succeeded() && outcome.usage.observed.handicap.is_none();
    quick.unwrap_or_else(|| context.attempt(job)).ok().filter(is_sound)
}

/// The sources, every header, and each other file whose name any of those holds. The object is
/// compiled from these alone, so it is of no use to a build that reaches a file in some other way.
fn in_reach(all: &[File], sources: &[&File]) -> Vec<File> {
    // Of two files with one path, the later is the one that the build gets.
    let all = BTreeMap::from_iter(all.iter().map(|file| (&file.path, file.clone())));
    let is_given = |path: &str| is_header(path) || sources.iter().any(|file| file.path == path);
    let (mut reached, mut rest): (Vec<File>, Vec<File>) =
        all.into_values().partition(|file| is_given(&file.path));
    let mut read = 0;
    while let Some(File { bytes, .. }) = reached.get(read).cloned() {
        let is_named = |file: &mut File| {
            memchr::memmem::find(&bytes, base_name(&file.path).as_bytes()).is_some()
        };
        reached.extend(rest.extract_if(.., is_named));
        read += 1;
    }
    reached
}
