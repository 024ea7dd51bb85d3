//! Plays the user's part in a dialogue: decides, tick by tick, when to type and when to give up.

use crate::basics::{Dialogue, Progress, Reply};

/// What the kernel shows of whether a run is blocked on its terminal, least sure first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux shows this"))]
pub enum Waiting {
    No,
    /// It would take input, but it may also go on by itself, after a timer.
    Perhaps,
    /// One thread waits for input alone. Others are asleep, such as those of a runtime.
    AmongOtherThreads,
    Surely,
}

/// For how many quiet ticks a doubt has to last before it is acted on.
const PATIENCE: u32 = 100;

pub enum Action {
    Wait,
    Type(Vec<u8>),
    /// The program waits for input, and none will come.
    Leave,
}

pub struct Typist {
    dialogue: Dialogue,
    pub progress: Progress,
    /// What the terminal has shown in this turn, and how many bytes in all.
    shown: Vec<u8>,
    shown_in_all: usize,
    /// Whether that is all that the turn expects, if it has been looked at since it last grew.
    is_met: Option<bool>,
    quiet_ticks: u32,
    blocked_ticks: u32,
}

impl Typist {
    pub fn new(dialogue: Dialogue) -> Typist {
        Typist {
            dialogue,
            progress: Progress::default(),
            shown: Vec::new(),
            shown_in_all: 0,
            is_met: None,
            quiet_ticks: 0,
            blocked_ticks: 0,
        }
    }

    pub fn see(&mut self, bytes: &[u8]) {
        self.shown.extend(bytes);
        self.shown_in_all += bytes.len();
        self.start_counting();
    }

    fn start_counting(&mut self) {
        (self.is_met, self.quiet_ticks, self.blocked_ticks) = (None, 0, 0);
    }

    /// For a tick in which nothing more was shown.
    pub fn act(&mut self, waiting: Waiting) -> Action {
        self.quiet_ticks += 1;
        self.blocked_ticks =
            if waiting == Waiting::AmongOtherThreads { self.blocked_ticks + 1 } else { 0 };
        // A program that polls its input is never seen to wait, so in the end it is typed ahead of.
        if waiting == Waiting::No && self.quiet_ticks < PATIENCE {
            return Action::Wait;
        }
        let (dialogue, turn) = (&self.dialogue, self.progress.typed_at.len());
        let check = || dialogue.check(turn, &dialogue.said(turn, &self.shown)).is_ok();
        let is_met = *self.is_met.get_or_insert_with(check);
        if let Some(reply) = dialogue.0[turn].reply.as_ref().filter(|_| is_met) {
            let keys = match reply {
                Reply::Line(line) => format!("{line}\n").into_bytes(),
                Reply::EndOfInput => vec![4],
            };
            self.progress.typed_at.push(self.shown_in_all);
            self.shown.clear();
            self.start_counting();
            return Action::Type(keys);
        }
        let is_all_done = is_met && waiting > Waiting::No && self.quiet_ticks >= PATIENCE;
        if waiting == Waiting::Surely || self.blocked_ticks >= PATIENCE || is_all_done {
            self.progress.is_left_waiting = true;
            return Action::Leave;
        }
        Action::Wait
    }
}
