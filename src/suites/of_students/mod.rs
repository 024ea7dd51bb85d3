//! Runs a student's own tests on right solutions and on mutants, to see which faults they catch.
//!
//! `files` picks the tests, with their `helpers`, and fits them to the solution's `layout`.
//! `discovery` finds those that pass on the reference, and `catches` decides what they catch, from
//! the runs that `trials` makes on the `versions` of the solution.
//! Nothing that such a run says is fit for the student, since the tests can read the solution.

mod catches;
mod discovery;
mod files;
mod helpers;
mod lacks;
mod layout;
mod names;
mod signs;
mod stoppers;
mod trials;
mod versions;

use tracing::info;

pub use self::discovery::{Discovery, discover};
pub use self::files::{TestsOfWork, own_tests_of, tests_in};
pub use self::names::as_written;
use self::trials::Trials;
pub use self::versions::Versions;
use crate::basics::{Fault, text};
use crate::files::File;

/// What one set of tests has shown. All of its text is for staff.
pub struct Examination {
    pub discovery: Discovery,
    /// For each mutant: if it is caught, the id of a test that did it, or "" if none was under way.
    pub catchers: Vec<Option<String>>,
    /// The ids of tests that passed on the reference, and then failed on a right solution.
    pub dropped: Vec<String>,
    /// One of those failed by chance, or on a solution that differs only as text.
    pub has_unsteady_tests: bool,
    /// The ids of tests that pass, and come after the limit on their number or their time.
    pub surplus: Vec<String>,
    /// Why the tests may catch more than this shows.
    pub unfinished: Option<&'static str>,
    /// A word by which they may read the solution's code, if they have caught anything.
    pub may_read_code: Option<String>,
}

pub fn examine(versions: &Versions, tests: &[File]) -> Result<Examination, Fault> {
    let discovery = discover(versions, versions.reference(), tests)?;
    let (counted, surplus) = discovery.within_limits(versions);
    info!(target: "mutants", "{} pass on the reference, and count", text::count(counted.len(), "test"));
    let is_too_slow = !surplus.is_empty() && counted.len() < versions.settings.most_tests;
    let signs = signs::of(versions, &discovery.files);
    let mut trials = Trials::new(versions, &discovery);
    let found = catches::find(&mut trials, versions.counts(), counted, signs.is_odd)?;
    let doubts = [
        (
            discovery.is_cut_short,
            "so many of its tests crash or hang that the later ones were not run",
        ),
        (is_too_slow, "its tests take so long that the later ones were left out"),
        (found.gave_up, "too many of its tests fail now and then on a right solution"),
        (
            found.has_lost_tests,
            "some tests do not count since they are skipped, or have other names, in another run",
        ),
    ];
    let unfinished = doubts.into_iter().find_map(|(holds, why)| holds.then_some(why));
    let id = |at: usize| discovery.tests[at].id.clone();
    let catcher = |catch: &Option<Option<usize>>| catch.map(|by| by.map(id).unwrap_or_default());
    Ok(Examination {
        catchers: found.by_mutant.iter().map(catcher).collect(),
        dropped: found.dropped.iter().copied().map(id).collect(),
        has_unsteady_tests: found.is_unsteady,
        surplus: surplus.into_iter().map(id).collect(),
        unfinished: unfinished.or_else(|| lacks::of(&discovery, versions.settings.files.framework)),
        may_read_code: signs.reads_code.filter(|_| found.by_mutant.iter().any(Option::is_some)),
        discovery,
    })
}
