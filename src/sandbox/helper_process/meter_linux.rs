//! Measures a run of the portable runner on Linux.

use std::io;
use std::path::Path;
use std::process::Child;

use super::linux::{Watch, tree};
use super::request::Request;
use crate::sandbox::system::{self, Spent, spent_by_children};
use crate::sandbox::{Ending, Limit, Usage};

/// `wait-timeout` reaps the program and drops its figures,
/// so they come from the helper's totals over all its children, before and after.
pub struct Meter {
    before: Spent,
    watch: Watch,
}

impl Meter {
    pub fn start(
        request: &Request,
        case: &Path,
        start: impl FnOnce() -> io::Result<Child>,
    ) -> io::Result<(Meter, Child)> {
        let meter = Meter { before: spent_by_children(), watch: Watch::start(request, Some(case)) };
        Ok((meter, start()?))
    }

    pub fn sample(&mut self) -> Option<Limit> {
        self.watch.sample(0)
    }

    pub fn so_far(&self) -> Usage {
        self.watch.so_far()
    }

    pub fn kill_all(&mut self, child: &mut Child) {
        system::kill_tree(child);
    }

    pub fn finish(mut self, ending: Ending) -> (Ending, Usage) {
        tree::kill_descendants(&mut |_| ());
        let spent = spent_by_children().since(self.before);
        self.watch.finish(ending, spent.cpu_micros, tree::unless_the_helpers(spent.peak_kib))
    }
}
