//! Tests that fail on the reference for want of something that the student's own machine had.

use regex::{Regex, regex};

use super::discovery::{Discovery, LACKS_ROOM};
use crate::settings::Framework;

/// What they may have lacked, in words for staff.
pub fn of(discovery: &Discovery, framework: Framework) -> Option<&'static str> {
    let says = |words: &Regex| discovery.complaints.iter().any(|said| words.is_match(said));
    let of_room = regex!("OutOfMemoryError|MemoryError|can't start new thread");
    let of_plugins = regex!(
        "FixtureLookupError.*'(mocker|benchmark|freezer|snapshot|requests_mock)'|async def functions"
    );
    let of_imports =
        regex!("No module named|attempted relative import|Cannot find module|unresolved import");
    // An unknown name is mostly a slip, unless every test has one.
    let lacks_names = !discovery.has_a_passing_test() && says(regex!("NameError|undefined: "))
        || framework == Framework::Doctest
            && discovery.complaints.iter().any(|it| lacks_a_global(it));
    if says(of_room) || discovery.complaints.iter().any(|said| said.contains(LACKS_ROOM)) {
        Some("a test needs more memory, threads or output than `limits` allow")
    } else if says(of_plugins) {
        Some("a test needs a plug-in for pytest that is not installed")
    } else if says(of_imports) || lacks_names {
        Some("a test uses a module or a name that the student's own project may have had")
    } else {
        None
    }
}

/// A doctest has the solution's global names, and not those of the student's module. That of a
/// function which only the student has is of no use either way.
fn lacks_a_global(complaint: &str) -> bool {
    let found = regex!(r"^(\S+): NameError name '(\w+)'").captures(complaint);
    found.is_some_and(|it| it[1].split('.').all(|part| *part != it[2]))
}
