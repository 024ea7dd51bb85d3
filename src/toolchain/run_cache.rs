//! A program's builds and runs in the cache.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tracing::info;

use super::describe;
use crate::basics::Fault;
use crate::cache::{Cache, Key, Pack, key};
use crate::files::File;
use crate::sandbox::{Ending, Limit, Outcome, Usage};
use crate::settings::{Language, Pattern};

const SEARCHED_OUTPUT: usize = 16 * 1024;

/// Without a cache, it remembers nothing.
pub struct RunCache<'a> {
    entries: Option<(&'a Cache, Arc<Pack>)>,
    language: Arc<Language>,
}

impl<'a> RunCache<'a> {
    /// The entries of the program that has this key.
    pub fn new(
        cache: Option<&'a Cache>,
        language: Arc<Language>,
        program: impl FnOnce() -> Key,
    ) -> RunCache<'a> {
        RunCache { entries: cache.map(|cache| (cache, cache.pack(program()))), language }
    }

    /// The package may be installed by the next run, and no key would show that.
    fn misses_a_package(&self, outcome: &Outcome) -> bool {
        let names_one = |said: &str| Pattern::finds(&self.language.missing_package, said);
        // Some compilers complain on standard output.
        let start = &outcome.stdout[..outcome.stdout.len().min(SEARCHED_OUTPUT)];
        !outcome.stderr.is_empty() && names_one(&outcome.stderr)
            || !outcome.succeeded() && names_one(&String::from_utf8_lossy(start))
    }

    /// The outcome of `what` that is stored under `name`, or else that of `run`, which is then stored.
    pub fn outcome(
        &self,
        what: &str,
        name: &impl Serialize,
        sound_exits: &[i32],
        run: impl FnOnce() -> Result<Outcome, Fault>,
    ) -> Result<Outcome, Fault> {
        let Some((cache, pack)) = &self.entries else { return run() };
        let key = key(name);
        let (stored, _claim) = pack.claim(key);
        if let Some(outcome) = stored.as_deref().and_then(decode) {
            info!(target: "cache", "has the {what}, which {}", describe::outcome(&outcome, true));
            return Ok(outcome);
        }
        let outcome = run()?;
        let Usage { wall_ms, waited_ms, observed, .. } = outcome.usage;
        let was_hindered = outcome.ending == Ending::Over(Limit::Wall) && waited_ms > wall_ms / 10;
        let is_doubtful =
            was_hindered || observed.handicap.is_some() || self.misses_a_package(&outcome);
        let is_sound = sound_exits.is_empty()
            || matches!(outcome.ending, Ending::Exit(code) if sound_exits.contains(&code));
        if is_sound && !is_doubtful {
            cache.put(pack, key, &encode(&outcome));
        }
        Ok(outcome)
    }
}

/// An outcome without its bytes.
#[derive(Serialize, Deserialize)]
struct Head<'a> {
    ending: Ending,
    usage: Usage,
    spilled: bool,
    stderr: Cow<'a, str>,
    /// The name and size of each file.
    sizes: Vec<(String, usize)>,
}

/// A line of JSON, then standard output and the files as they are.
fn encode(outcome: &Outcome) -> Vec<u8> {
    let sizes = outcome.files.iter().map(|file| (file.path.clone(), file.bytes.len())).collect();
    let Outcome { ending, usage, spilled, .. } = *outcome;
    let head = Head { ending, usage, spilled, stderr: outcome.stderr.as_str().into(), sizes };
    let mut bytes = serde_json::to_vec(&head).expect("plain data");
    bytes.push(b'\n');
    for file in &outcome.files {
        bytes.extend(&*file.bytes);
    }
    bytes.extend(&outcome.stdout);
    bytes
}

fn decode(bytes: &[u8]) -> Option<Outcome> {
    let (head, mut rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
    let Head { ending, usage, spilled, stderr, sizes } = serde_json::from_slice(head).ok()?;
    let file = |(name, size): (String, usize)| Some(File::new(name, rest.split_off(..size)?));
    let files = sizes.into_iter().map(file).collect::<Option<_>>()?;
    Some(Outcome { ending, usage, spilled, stderr: stderr.into(), files, stdout: rest.to_vec() })
}
