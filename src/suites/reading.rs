//! What one start of a framework said of its tests.

use std::collections::HashMap;

use serde::Deserialize;

use crate::settings::Test;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    /// An assertion failed.
    Failed,
    /// Any other exception ended it.
    #[default]
    Error,
    Skipped,
    /// It passed a time limit that the test itself sets.
    TimedOut,
}

/// On one test, or on a file or a class that failed as a whole.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Report {
    #[serde(flatten)]
    pub test: Test,
    pub status: Status,
    /// The type of the exception.
    pub kind: String,
    pub message: String,
    /// Without the framework's own frames.
    pub trace: String,
    /// The share of its points that the test gave, if it chose one.
    pub credit: Option<f64>,
    /// The exception came of reading standard input.
    pub reads_input: bool,
    /// The test asks that nothing be shown but its message.
    pub is_quiet: bool,
}

impl Report {
    pub fn new(id: String, status: Status) -> Report {
        Report { test: Test { id, ..Test::default() }, status, ..Report::default() }
    }

    pub fn passes_in_full(&self) -> bool {
        self.status == Status::Passed && self.credit.is_none_or(|credit| credit >= 1.0)
    }
}

/// Tests that share code, such as a class's set-up or the loading of a file.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Block {
    /// Among those that are [collected](Reading::collected).
    places: Vec<usize>,
    /// Or those of this file whose ids begin with `within`.
    file: Option<String>,
    within: String,
}

#[derive(Debug, Default)]
pub struct Reading {
    /// All that the framework has in the files that it loaded, if it tells. Of their statuses,
    /// only `Skipped` means anything.
    pub collected: Vec<Report>,
    /// One for each mark that begins a test's lap: the id, and what was printed in that lap.
    pub laps: Vec<(String, String)>,
    pub reports: Vec<Report>,
    pub broken: Vec<Report>,
    /// What the framework knows of and did not come to, apart from the tests that it skipped.
    pub left_out: Vec<Report>,
    /// How many tests a command said that it has, if it did.
    pub planned: Option<usize>,
    /// What a command's own report shows of how far it got.
    pub extent: Extent,
    /// The test that was under way when the output ended.
    pub running: Option<String>,
    /// Or the block whose shared code was.
    pub in_hook: Option<Block>,
    /// The run came to its end, as shown by a secret that the submission is not told.
    pub is_whole: bool,
    /// A check that has to fail did not.
    pub tampering: Option<String>,
    /// Something that could pass a test unfairly, or be an honest mistake.
    pub doubt: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// It reports each test as that ends, or has reported nothing.
    #[default]
    Open,
    /// It has closed its report, so no test was under way.
    Closed,
    /// It has written a report that cannot be read.
    Unreadable,
}

impl Reading {
    /// Whether the output ended in code that this test shares with others.
    pub fn is_in_a_hook_of(&self, test: &Test) -> bool {
        let Some(Block { places, file, within }) = &self.in_hook else { return false };
        let mut placed = places.iter().filter_map(|&at| self.collected.get(at));
        file.as_ref() == Some(&test.file) && test.id.starts_with(within)
            || placed.any(|one| one.test.id == test.id)
    }

    /// The ids, or the start of the ids, of the tests in whose shared code the output ended.
    pub fn ids_in_hook(&self) -> Vec<String> {
        let Some(Block { places, within, .. }) = &self.in_hook else { return Vec::new() };
        let placed = places.iter().filter_map(|&at| self.collected.get(at));
        let ids = placed.map(|one| one.test.id.clone());
        ids.chain((!within.is_empty()).then(|| within.clone())).collect()
    }

    pub fn file_in_hook(&self) -> Option<&str> {
        self.in_hook.as_ref()?.file.as_deref()
    }

    /// Gives tests other ids, wherever they are spoken of. `names` is by the id that they have.
    pub fn rename(&mut self, names: &HashMap<String, String>) {
        let reports = self.collected.iter_mut().chain(&mut self.reports);
        let ids = reports.map(|report| &mut report.test.id).chain(&mut self.running);
        for id in ids.chain(self.laps.iter_mut().map(|(id, _)| id)) {
            if let Some(name) = names.get(id) {
                id.clone_from(name);
            }
        }
    }

    pub fn has_started(&self, test: &Test) -> bool {
        self.laps.iter().any(|(id, _)| *id == test.id)
    }
}

/// Tests that share a name are told apart as `name`, `name (2)` and so on.
pub fn number_namesakes(reports: &mut [Report]) {
    let mut counts = HashMap::new();
    for report in reports {
        let count = counts.entry(report.test.id.clone()).or_insert(0);
        *count += 1;
        if *count > 1 {
            report.test.id += &format!(" ({count})");
        }
    }
}

/// An id without the number that tells it from its namesakes.
pub fn unnumbered(id: &str) -> &str {
    let parts = id.strip_suffix(')').and_then(|id| id.rsplit_once(" ("));
    parts.filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(id, |(name, _)| name)
}
