//! How a group holds output against its goldens.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::checker::Checker;
use super::js_pattern::JsPattern;
use super::pattern::Pattern;
use super::tolerance::Tolerance;
use crate::basics::expected_text::LongerLines;
use crate::basics::{ExpectedText, Points};
use crate::model::Slip;

/// What a prompt ends in.
pub const PROMPT_ENDS: [char; 3] = [':', '?', '>'];

/// How output is compared with the golden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Mode {
    /// Byte for byte.
    Exact,
    /// Ignoring a BOM, line-end style, trailing spaces and trailing blank lines.
    #[default]
    Lines,
    /// As words, whatever the space between them.
    Tokens,
    /// Like `lines`, in any order.
    UnorderedLines,
    /// As one JSON value.
    Json,
    /// The golden's lines occur in the output, in order.
    Contains,
    /// The golden's lines are patterns that occur in the output, in order.
    Regex,
    /// Equal, but for CRLF and for space at the two ends.
    Trimmed,
    /// The whole golden, trimmed, occurs anywhere in the output.
    Substring,
    /// The whole golden is one JavaScript pattern, which occurs in the trimmed output.
    JsRegex,
}

impl Mode {
    /// Whether the golden is only what has to occur, and so may be written by hand.
    pub fn searches(self) -> bool {
        matches!(self, Mode::Contains | Mode::Regex | Mode::Substring | Mode::JsRegex)
    }

    pub fn has_patterns(self) -> bool {
        matches!(self, Mode::Regex | Mode::JsRegex)
    }

    /// What is wrong with the patterns of a golden, if it has any.
    pub fn mistake_in(self, golden: &[u8]) -> Option<String> {
        match self {
            Mode::Regex => self.expected_in(golden).err(),
            Mode::JsRegex => JsPattern::new(&String::from_utf8_lossy(golden)).err(),
            _ => None,
        }
    }

    /// What a golden asks for in such a mode, each with the number of its line.
    pub fn expected_in(self, golden: &[u8]) -> Result<Vec<(usize, ExpectedText)>, String> {
        let golden = String::from_utf8_lossy(golden);
        let lines = (1..).zip(golden.trim_start_matches('\u{feff}').lines().map(str::trim_end));
        let expected = |(number, line): (usize, &str)| match self {
            Mode::Regex => ExpectedText::pattern(line).map(|pattern| (number, pattern)),
            _ => Ok((number, ExpectedText::Text(line.to_owned()))),
        };
        lines.filter(|(_, line)| !line.is_empty()).map(expected).collect()
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    pub mode: Mode,
    pub tolerance: Option<Tolerance>,
    pub forgive: Vec<Pardon>,
    /// If there are any, they decide instead.
    pub checkers: Vec<Checker>,
    /// Lines that end like a prompt and are in all of the problem's goldens, and so are no answers.
    #[serde(skip)]
    pub fixed_lines: Vec<String>,
    /// For `contains`: the problem's expected lines that hold another.
    pub longer_lines: Arc<LongerLines>,
}

/// A slip that is accepted, at a price.
#[derive(Clone, Debug, Serialize)]
pub struct Pardon {
    pub slip: Slip,
    /// A percentage of the case.
    pub deduct: Points,
    pub keep: Option<Pattern>,
}
