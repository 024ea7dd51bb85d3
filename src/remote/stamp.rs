//! The line that ends each of our posts. By it a later run, on any machine, knows which feedback is
//! there already, and whether the grade is still the one that we gave.

use std::fmt;

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::basics::{Points, fingerprint};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub is_early: bool,
    /// Each of these is a [`code`].
    work: String,
    feedback: String,
    grade: String,
}

impl Stamp {
    /// `grade` is the one that will be there, if it is ours and not a person's.
    pub fn new(
        is_early: bool,
        version: Option<&str>,
        feedback: &str,
        grade: Option<&Points>,
    ) -> Stamp {
        Stamp {
            is_early,
            work: code(&version),
            feedback: code_of_text(feedback),
            grade: code(&grade),
        }
    }

    /// The last in a text, and all that comes before it. A student's output, which the feedback
    /// quotes, can only come before.
    pub fn at_end_of(text: &str) -> Option<(&str, Stamp)> {
        let line =
            regex!(r"Posted\sby\sjudge\s\[(early|final)\s([a-z]{6})-([a-z]{6})-([a-z]{6})\]");
        let parts = line.captures_iter(text).last()?;
        let [work, feedback, grade] = [2, 3, 4].map(|at| parts[at].to_owned());
        let stamp = Stamp { is_early: &parts[1] == "early", work, feedback, grade };
        Some((&text[..parts.get_match().start()], stamp))
    }

    pub fn is_for(&self, version: Option<&str>) -> bool {
        self.work == code(&version)
    }

    pub fn is_of(&self, feedback: &str) -> bool {
        self.feedback == code_of_text(feedback)
    }

    pub fn claims(&self, grade: &Points) -> bool {
        self.grade == code(&Some(grade))
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.is_early { "early" } else { "final" };
        write!(f, "Posted by judge [{kind} {}-{}-{}]", self.work, self.feedback, self.grade)
    }
}

/// An LMS's editor may change blank space, and its cleaning drops control characters.
fn code_of_text(text: &str) -> String {
    code(&text.replace(|c: char| c.is_whitespace() || c.is_control(), ""))
}

/// A short hash in consonants, which nobody takes for a score or a word.
fn code(value: &impl Serialize) -> String {
    let letter =
        |digit: char| char::from(b"bcdfghjklmnpqrst"[digit.to_digit(16).unwrap_or(0) as usize]);
    fingerprint(value).chars().take(6).map(letter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_that_a_program_printed_is_not_ours() {
        let (ours, forged) = (Points::whole(10), Points::whole(50));
        let printed = format!("Your output:\n{}\n", Stamp::new(false, None, "", Some(&forged)));
        let posted = format!("{printed}\n{}", Stamp::new(false, Some("v"), &printed, Some(&ours)));
        let (feedback, stamp) = Stamp::at_end_of(&posted).unwrap();
        assert!(stamp.claims(&ours) && !stamp.claims(&forged));
        assert!(stamp.is_of(feedback) && !stamp.is_of(&format!("Well done. {feedback}")));
        assert!(stamp.is_for(Some("v")) && !stamp.is_for(None));
    }
}
