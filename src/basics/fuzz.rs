//! Random inputs for the tests of readers. They are the same on every run.
//!
//! For a long run, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`, and run the tests named `fuzz`.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// What tends to break a reader of any format: characters of several bytes, whose other case has
/// another length, odd line ends, and numbers too large for any type.
const AWKWARD: &[&str] = &[
    "\n",
    "\n",
    " ",
    " ",
    "\t",
    "\r",
    "\0",
    "\\",
    "\"",
    "'",
    "é",
    "İ",
    "ß",
    "٣",
    "語",
    "🦀",
    "\u{301}",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
    "0",
    "1",
    "-1",
    "99999999999999999999999",
];

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Up to `most` of a format's own `pieces`, which are parted by `¦`, mixed with awkward ones and with any bytes.
pub fn bytes(pieces: &'static str, most: usize) -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![
        16 => select(Vec::from_iter(pieces.split('¦'))).prop_map(Vec::from),
        4 => select(AWKWARD).prop_map(Vec::from),
        1 => prop::collection::vec(any::<u8>(), 1..4),
    ];
    prop_oneof![
        9 => prop::collection::vec(piece, 0..most).prop_map(|pieces| pieces.concat()),
        1 => any::<Vec<u8>>(),
    ]
}

/// Like [`bytes`], as text.
pub fn text(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    bytes(pieces, most).prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

/// One of some sound `samples` with a few [`text`]s spliced in, so that most of it can still be read.
pub fn damaged(
    samples: &'static [&'static str],
    pieces: &'static str,
) -> impl Strategy<Value = String> {
    let edit = (any::<prop::sample::Index>(), 0..6usize, text(pieces, 3));
    (select(samples), prop::collection::vec(edit, 0..4)).prop_map(|(sample, edits)| {
        let mut chars = Vec::from_iter(sample.chars());
        for (place, removed, added) in edits {
            let at = place.index(chars.len() + 1);
            chars.splice(at..chars.len().min(at + removed), added.chars().take(24));
        }
        String::from_iter(chars)
    })
}
