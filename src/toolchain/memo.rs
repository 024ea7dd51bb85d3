//! A program's builds and runs in the cache.

use std::sync::Arc;

use crate::cache::{Cache, Key, Pack};
use crate::fault::Fault;
use crate::sandbox::{Ending, Limit, Outcome};

/// The signal with which the kernel, or a person, ends a program from outside.
const SIGKILL: i32 = 9;

pub struct Memo<'a>(pub Option<(&'a Cache, Arc<Pack>)>);

impl Memo<'_> {
    /// The outcome that is stored under `key`, or else that of `run`, which is then stored.
    pub fn outcome(
        &self,
        key: impl FnOnce() -> Key,
        sound_exits: &[i32],
        run: impl FnOnce() -> Result<Outcome, Fault>,
    ) -> Result<Outcome, Fault> {
        let Some((cache, pack)) = &self.0 else { return run() };
        let key = key();
        let (stored, _claim) = pack.claim(key);
        if let Some(outcome) = stored.as_deref().and_then(decode) {
            return Ok(outcome);
        }
        let outcome = run()?;
        let is_doubtful = match outcome.ending {
            Ending::Over(Limit::Wall) => outcome.usage.waited_ms > outcome.usage.wall_ms / 10,
            ending => ending == Ending::Signal(SIGKILL),
        };
        let is_sound = sound_exits.is_empty()
            || matches!(outcome.ending, Ending::Exit(code) if sound_exits.contains(&code));
        if is_sound && !is_doubtful {
            cache.put(pack, key, &encode(&outcome));
        }
        Ok(outcome)
    }
}

/// A line of JSON, then standard output and the files as they are.
fn encode(outcome: &Outcome) -> Vec<u8> {
    let sizes: Vec<_> = outcome.files.iter().map(|(name, bytes)| (name, bytes.len())).collect();
    let head = (outcome.ending, outcome.usage, outcome.spilled, &outcome.stderr, sizes);
    let mut bytes = serde_json::to_vec(&head).expect("plain data");
    bytes.push(b'\n');
    outcome
        .files
        .iter()
        .map(|file| &file.1)
        .chain([&outcome.stdout])
        .for_each(|part| bytes.extend(part));
    bytes
}

fn decode(bytes: &[u8]) -> Option<Outcome> {
    let (head, mut rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
    let (ending, usage, spilled, stderr, sizes): (_, _, _, _, Vec<(String, usize)>) =
        serde_json::from_slice(head).ok()?;
    let files = sizes
        .into_iter()
        .map(|(name, size)| Some((name, rest.split_off(..size)?.to_vec())))
        .collect::<Option<_>>()?;
    Some(Outcome { ending, usage, spilled, stderr, files, stdout: rest.to_vec() })
}
