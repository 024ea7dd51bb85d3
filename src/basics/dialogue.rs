//! A dialogue: what a program has to print on a terminal, and what is typed in reply.

use regex::regex;
use serde::{Deserialize, Serialize};

use super::expected_text::{self, ExpectedText, LongerLines, NotFound};

/// A terminal drops what is typed past this many bytes of a line, on a Mac.
const LONGEST_LINE: usize = 1000;

/// The last turn, and only that one, has no reply.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dialogue(pub Vec<Turn>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Turn {
    /// What the program has to print before it reads again.
    pub expected: Vec<ExpectedText>,
    pub reply: Option<Reply>,
    /// What other turns expect, where that holds one of these texts.
    pub longer_lines: LongerLines,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    Line(String),
    EndOfInput,
}

/// How far a run got through a dialogue.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// For each reply that was typed, how many bytes the terminal had shown by then.
    pub typed_at: Vec<usize>,
    /// The program was stopped while it waited for input.
    pub is_left_waiting: bool,
}

impl Dialogue {
    /// The error names the line.
    pub fn parse(text: &str) -> Result<Dialogue, String> {
        let mut turns = Vec::new();
        let mut turn = Turn::default();
        for (number, line) in (1..).zip(text.lines()) {
            add_line(&mut turn, line).map_err(|why| format!("line {number}: {why}"))?;
            if turn.reply.is_some() {
                turns.push(std::mem::take(&mut turn));
            }
        }
        turns.push(turn);
        if turns.iter().all(|turn| turn.expected.is_empty()) {
            return Err("it has no line with `<` or `<~`, so any program would pass".to_owned());
        }
        Ok(Dialogue(turns))
    }

    /// What the program printed in a turn, given all that the terminal showed in it.
    pub fn said(&self, turn: usize, shown: &[u8]) -> String {
        let control =
            regex!(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)|\x1b[=>]|\r");
        let shown = String::from_utf8_lossy(shown);
        let plain = control.replace_all(&shown, "");
        let typed = turn.checked_sub(1).and_then(|before| self.0[before].reply.as_ref());
        let Some(Reply::Line(typed)) = typed else { return plain.into_owned() };
        // The terminal repeats what is typed. For a password, only the line's end is repeated.
        let after_echo = plain.strip_prefix(&format!("{typed}\n")).or(plain.strip_prefix('\n'));
        after_echo.unwrap_or(&plain).to_owned()
    }

    pub fn check(&self, turn: usize, said: &str) -> Result<(), NotFound> {
        let Turn { expected, longer_lines, .. } = &self.0[turn];
        expected_text::find_in_order(expected, said, longer_lines)
    }
}

fn add_line(turn: &mut Turn, line: &str) -> Result<(), String> {
    let line = line.trim_start();
    let without_space = |rest: &str| rest.strip_prefix(' ').unwrap_or(rest).to_owned();
    if line.is_empty() || line.starts_with('#') {
        return Ok(());
    }
    if line.trim_end() == ">^D" {
        turn.reply = Some(Reply::EndOfInput);
    } else if let Some(typed) = line.strip_prefix('>') {
        if typed.len() > LONGEST_LINE {
            return Err(format!("a terminal takes at most {LONGEST_LINE} bytes in a line"));
        }
        turn.reply = Some(Reply::Line(without_space(typed)));
    } else if matches!(line.trim_end(), "<" | "<~") {
        return Err("there is nothing to wait for; for an empty line, write `<~ ^$`".to_owned());
    } else if let Some(pattern) = line.strip_prefix("<~") {
        turn.expected.push(ExpectedText::pattern(without_space(pattern).trim_end())?);
    } else if let Some(text) = line.strip_prefix('<') {
        turn.expected.push(ExpectedText::Text(without_space(text).trim_end().to_owned()));
    } else {
        return Err("a line starts with `<`, `<~`, `>` or `#`".to_owned());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_typed_is_not_what_the_program_said() {
        let dialogue = Dialogue::parse("< Name:\n> Ada\n< Ada\n").unwrap();
        assert!(dialogue.check(1, &dialogue.said(1, b"Ada\r\nHello\r\n")).is_err());
        assert_eq!(dialogue.said(1, b"Ada\r\n\x1b[1mHello, Ada\x1b[0m\r\n"), "Hello, Ada\n");
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, error) in [
            ("< a\nb\n", "line 2: a line starts with"),
            ("# note\n\n<~ (\n", "line 3: `(` is not a pattern"),
            ("<\n", "line 1: there is nothing to wait for"),
            ("> 1\n", "it has no line with"),
        ] {
            assert!(Dialogue::parse(text).unwrap_err().starts_with(error), "{text}");
        }
    }
}
