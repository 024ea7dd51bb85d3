//! Reads the log of a memory tool. What comes out is in our own words, or from the student's source,
//! so it can be told of a hidden case too.

use crate::compare;
use crate::model::Source;

/// What the sanitizers or valgrind write, the particular before the general, and what it means.
const KINDS: &[(&[&str], &str)] = &[
    (&["heap-use-after-free", "free'd"], "a use of memory after it was freed"),
    (
        &["heap-buffer-overflow", "after a block of size", "before a block of size"],
        "a heap buffer overflow (an access outside an allocated block)",
    ),
    (
        &["stack-buffer-overflow", "stack-buffer-underflow"],
        "a stack buffer overflow (an access outside a local array)",
    ),
    (&["global-buffer-overflow"], "a global buffer overflow (an access outside a global array)"),
    (&["stack-use-after"], "a use of a local variable after its end"),
    (&["stack-overflow", "Stack overflow"], "a stack overflow"),
    (&["param-overlap", "Source and destination overlap"], "a copy between areas that overlap"),
    (&["uninitialised"], "a use of an uninitialised value"),
    (
        &["SEGV", "Invalid read", "Invalid write", "Jump to the invalid"],
        "an access through a null or invalid pointer",
    ),
    (
        &["detected memory leaks", "definitely lost", "indirectly lost"],
        "a memory leak (a block that is never freed), allocated",
    ),
];

/// These name a bad `free`, whatever else the report goes on to say of the block.
const BAD_FREES: &[(&[&str], &str)] = &[
    (&["double-free"], "a double free"),
    (
        &["alloc-dealloc-mismatch", "new-delete-type-mismatch", "Mismatched free"],
        "a block that is released in the wrong way (`free`, `delete` or `delete[]`)",
    ),
    (&["attempting free on address", "Invalid free"], "an invalid or double free"),
];

/// What these allocate is the library's to keep, whichever line first makes it do so.
const KEPT_BY_LIBRARIES: &[&str] = &[
    "_IO_file_doallocate",
    "_IO_wfile_doallocate",
    "tzset",
    "__tz",
    "locale",
    "sync_with_stdio",
    "_dl_",
    "testing::internal::MakeAndRegister",
    "static_initialization",
    "Catch::",
];

/// The first error in a log, and the student's line: "a double free at line 3 of list.c: `free(p);`".
pub fn describe(log: &str, sources: &[Source]) -> Option<String> {
    let (report, kind) = reports(log).find_map(|report| Some((report, kind_of(report)?)))?;
    let place = compare::own_line(sources, report, false);
    Some(format!("{kind}{}", place.as_deref().unwrap_or(" outside the student's own lines")))
}

/// The first block that the student's code has allocated and not freed, whatever still points to it.
pub fn describe_unfreed(log: &str, sources: &[Source]) -> Option<String> {
    let mut blocks = reports(log).flat_map(|report| report.split("\n\n")).filter(|block| {
        let is_unfreed = ["leak of", "still reachable", "possibly lost"];
        is_unfreed.iter().any(|sign| block.contains(sign))
            && !KEPT_BY_LIBRARIES.iter().any(|function| block.contains(function))
    });
    let place = blocks.find_map(|block| compare::own_line(sources, block, false))?;
    Some(format!("a block that is still in use at the end, and never freed, allocated{place}"))
}

/// A sanitizer's log is one report. Valgrind ends each with a line that has only its prefix.
fn reports(log: &str) -> impl Iterator<Item = &str> {
    log.split("== \n")
}

fn kind_of(report: &str) -> Option<&'static str> {
    let mut known = BAD_FREES.iter().chain(KINDS);
    let found = known.find(|(signs, _)| signs.iter().any(|sign| report.contains(sign)));
    let is_other = report.contains("ERROR: AddressSanitizer") || report.contains("Syscall param");
    found.map(|(_, kind)| *kind).or(is_other.then_some("an invalid use of memory"))
}
