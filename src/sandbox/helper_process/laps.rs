//! Holds each lap of a run to its limits, so that one start of a framework can run many tests.

use std::sync::{Arc, Mutex};

use memchr::memmem;

use crate::sandbox::{Job, Laps, Limit, Usage};

/// The times of later laps are not kept.
const MOST_LAPS: usize = 100_000;

/// For a job without laps it does nothing. Its clones are the same watch.
#[derive(Clone)]
pub struct LapWatch(Option<Arc<Mutex<State>>>);

struct State {
    laps: Laps,
    /// The end of the output so far, which may be the start of a mark.
    tail: Vec<u8>,
    is_test: bool,
    printed: u64,
    /// The run's usage when this lap began, and when it was last measured.
    began: Usage,
    latest: Usage,
    of_tests: Vec<Usage>,
    over: Option<Limit>,
}

impl LapWatch {
    pub fn of(job: &Job) -> LapWatch {
        let state = |laps| State {
            laps,
            tail: Vec::new(),
            is_test: false,
            printed: 0,
            began: Usage::default(),
            latest: Usage::default(),
            of_tests: Vec::new(),
            over: None,
        };
        LapWatch(job.laps.clone().map(|laps| Arc::new(Mutex::new(state(laps)))))
    }

    fn with<T>(&self, work: impl FnOnce(&mut State) -> T) -> Option<T> {
        self.0.as_ref().map(|state| work(&mut state.lock().unwrap()))
    }

    /// Returns whether the output is still wanted.
    pub fn see(&self, bytes: &[u8]) -> bool {
        self.with(|state| state.see(bytes)).unwrap_or(true)
    }

    /// The limit that the lap is over, given the usage of the whole run.
    pub fn sample(&self, so_far: Usage) -> Option<Limit> {
        self.with(|state| state.sample(so_far)).flatten()
    }

    /// The usage of each test, and the limit that a lap passed. `usage` then becomes that lap's.
    pub fn finish(&self, usage: &mut Usage) -> Option<(Vec<Usage>, Option<Limit>)> {
        self.with(|state| {
            if state.over.is_some() {
                let Usage { cpu_ms, wall_ms, waited_ms, .. } = state.of_lap();
                *usage = Usage { cpu_ms, wall_ms, waited_ms, ..*usage };
            }
            state.begin(false);
            (std::mem::take(&mut state.of_tests), state.over)
        })
    }
}

impl State {
    fn see(&mut self, bytes: &[u8]) -> bool {
        if self.over.is_some() {
            return false;
        }
        let seen = self.tail.len();
        let window = [&self.tail, bytes].concat();
        let marks = &self.laps.marks;
        let (mut ends, mut longest) = (Vec::new(), 0);
        for (of_kind, is_test) in [(&marks.test, true), (&marks.between, false)] {
            for mark in of_kind {
                let found = memmem::find_iter(&window, mark).map(|at| at + mark.len());
                ends.extend(found.filter(|&end| end > seen).map(|end| (end, is_test)));
                longest = longest.max(mark.len());
            }
        }
        ends.sort_unstable();
        self.printed += bytes.len() as u64;
        for (end, is_test) in ends {
            self.begin(is_test);
            self.printed = (window.len() - end) as u64;
        }
        self.tail = window[window.len().saturating_sub(longest)..].to_vec();
        self.over = (self.printed > self.laps.output).then_some(Limit::Output);
        true
    }

    fn begin(&mut self, is_test: bool) {
        if self.is_test && self.of_tests.len() < MOST_LAPS {
            self.of_tests.push(self.of_lap());
        }
        (self.is_test, self.began) = (is_test, self.latest);
    }

    fn sample(&mut self, so_far: Usage) -> Option<Limit> {
        if self.over.is_none() {
            self.latest = so_far;
            let lap = self.of_lap();
            let is_slow = (lap.cpu_ms > self.laps.cpu_ms).then_some(Limit::Cpu);
            self.over = is_slow.or((lap.wall_ms > self.laps.wall_ms).then_some(Limit::Wall));
        }
        self.over
    }

    fn of_lap(&self) -> Usage {
        let (free, free_wall) =
            if self.is_test { (0, 0) } else { (self.laps.marks.extra_ms, self.laps.extra_wall_ms) };
        Usage {
            cpu_ms: self.latest.cpu_ms.saturating_sub(self.began.cpu_ms + free),
            wall_ms: self.latest.wall_ms.saturating_sub(self.began.wall_ms + free_wall),
            waited_ms: self.latest.waited_ms.saturating_sub(self.began.waited_ms),
            ..Usage::default()
        }
    }
}
