//! How a run on a terminal went, held against its dialogue.

use super::judgement::Judgement;
use crate::basics::{Dialogue, ExpectedText, Progress, Reply, text};
use crate::model::{Cause, Excerpt, Failure};

/// How many of a conversation's last lines are shown.
const SHOWN: usize = 30;

pub struct Conversation<'d> {
    dialogue: &'d Dialogue,
    /// What the program printed in each turn that it got to.
    said: Vec<String>,
    pub is_left_waiting: bool,
}

impl<'d> Conversation<'d> {
    /// `shown` is all that the terminal showed.
    pub fn new(dialogue: &'d Dialogue, progress: &Progress, shown: &[u8]) -> Conversation<'d> {
        let mut cuts = vec![0];
        cuts.extend(progress.typed_at.iter().map(|&at| at.min(shown.len())));
        cuts.push(shown.len());
        let turns = cuts.windows(2).enumerate();
        let said = turns.map(|(turn, cut)| dialogue.said(turn, &shown[cut[0]..cut[1]])).collect();
        Conversation { dialogue, said, is_left_waiting: progress.is_left_waiting }
    }

    /// What the program printed after the last line that was typed.
    pub fn last_words(&self) -> &str {
        self.said.last().map_or("", String::as_str)
    }

    /// All that the program printed.
    pub fn all_said(&self) -> String {
        self.said.join("\n")
    }

    /// A reply is only typed once all before it is printed, so only the last turn can be wrong.
    fn missing(&self) -> Option<&ExpectedText> {
        let turn = self.said.len() - 1;
        let not_found = self.dialogue.check(turn, self.last_words()).err()?;
        Some(&self.dialogue.0[turn].expected[not_found.index])
    }

    pub fn judge(&self) -> Judgement {
        let turn = self.said.len() - 1;
        let when =
            match turn.checked_sub(1).and_then(|before| self.dialogue.0[before].reply.as_ref()) {
                Some(reply) => format!("after {} is typed, ", in_words(reply)),
                None => String::new(),
            };
        let (cause, what) = match (self.missing(), &self.dialogue.0[turn].reply) {
            (None, None) => return Judgement::Right,
            (Some(expected), _) if self.is_left_waiting => (
                Cause::ReadsTooSoon,
                format!("waits for input without having printed {}", expected.in_words()),
            ),
            (Some(expected), _) => {
                (Cause::MissingText, format!("ends without having printed {}", expected.in_words()))
            }
            (None, Some(reply)) => {
                (Cause::EndsTooSoon, format!("ends before it has read {}", in_words(reply)))
            }
        };
        let aside = self.dialogue.check(turn, self.last_words()).err().map(|it| it.aside());
        let message = format!("{when}the program {what}{}", aside.unwrap_or_default());
        Judgement::Wrong(Failure::new(cause, message))
    }

    /// Written like a dialogue, with what was expected next at its end.
    pub fn excerpt(&self) -> Excerpt {
        let mut lines = Vec::new();
        for (said, turn) in self.said.iter().zip(&self.dialogue.0) {
            lines.extend(said.lines().map(|line| format!("< {}", text::shorten(line, 160))));
            lines.push(match &turn.reply {
                Some(Reply::Line(line)) => format!("> {line}"),
                _ => ">^D".to_owned(),
            });
        }
        // The last turn had no reply.
        lines.pop();
        lines.extend(
            self.missing().map(|expected| format!("! expected here: {}", expected.in_words())),
        );
        if lines.len() > SHOWN {
            lines.splice(..lines.len() - SHOWN, ["…".to_owned()]);
        }
        Excerpt { heading: "Conversation (< printed, > typed)".to_owned(), text: lines.join("\n") }
    }
}

fn in_words(reply: &Reply) -> String {
    match reply {
        Reply::Line(line) if line.is_empty() => "an empty line".to_owned(),
        Reply::Line(line) => format!("`{}`", text::shorten(line, 60)),
        Reply::EndOfInput => "the end of the input".to_owned(),
    }
}
