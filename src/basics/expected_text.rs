//! Pieces of text and patterns that have to occur in an output, one after another.

use regex::{Regex, RegexBuilder, regex};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExpectedText {
    Text(String),
    /// A regular expression, in which `^` and `$` match at each line.
    Pattern(String),
}

/// The first of several that does not occur.
#[derive(Debug, PartialEq, Eq)]
pub struct NotFound {
    pub index: usize,
    /// The index of the output's line in which the search for it began.
    pub from_line: usize,
}

impl ExpectedText {
    /// The error says what is wrong with the pattern.
    pub fn pattern(text: &str) -> Result<ExpectedText, String> {
        match compile(text) {
            Ok(_) => Ok(ExpectedText::Pattern(text.to_owned())),
            Err(error) => {
                let error = error.to_string();
                let cause = error.lines().next_back().unwrap_or_default();
                Err(format!("`{text}` is not a pattern: {}", cause.trim_start_matches("error: ")))
            }
        }
    }

    pub fn as_written(&self) -> &str {
        let (ExpectedText::Text(text) | ExpectedText::Pattern(text)) = self;
        text
    }

    /// "`Height:`", or "a match for `^#+$`".
    pub fn in_words(&self) -> String {
        let quoted = format!("`{}`", crate::basics::text::shorten(self.as_written(), 80));
        if let ExpectedText::Text(_) = self { quoted } else { format!("a match for {quoted}") }
    }

    /// Where the search goes on after its first occurrence from `start`.
    fn end_in(&self, output: &str, start: usize) -> Option<usize> {
        match self {
            ExpectedText::Text(text) => {
                let places = output.get(start..)?.match_indices(text).map(|(at, _)| start + at);
                let mut whole = places.filter(|&at| !splits_a_number(output, at, at + text.len()));
                Some(whole.next()? + text.len())
            }
            ExpectedText::Pattern(_) if start > output.len() => None,
            ExpectedText::Pattern(text) => {
                let found = compile(text).ok()?.find_at(output, start)?;
                // Two patterns for an empty line need two empty lines.
                let takes_line_end = found.is_empty() && output[found.end()..].starts_with('\n');
                Some(found.end() + usize::from(takes_line_end))
            }
        }
    }
}

fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).multi_line(true).build()
}

/// Whether a number goes on past either end of `output[start..end]`: 5 is not in 15, -5, .5 or 5/2.
fn splits_a_number(output: &str, start: usize, end: usize) -> bool {
    let (before, found, after) = (&output[..start], &output[start..end], &output[end..]);
    let is_digit = |c: char| c.is_ascii_digit();
    // A dash or a dot is punctuation after a word, or in a row of its kind.
    let opens_with = |mark: char| {
        before
            .strip_suffix(mark)
            .is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || c == mark))
    };
    let is_thousands = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let goes_back = opens_with('-')
        || opens_with('.')
        || before.strip_suffix(['.', '/']).unwrap_or(before).ends_with(is_digit)
        || before.strip_suffix(',').is_some_and(|rest| rest.ends_with(is_digit))
            && is_thousands(&output[start..]);
    let goes_on = regex!("^([./]|[eE][-+]?)?[0-9]").is_match(after)
        || after.strip_prefix(',').is_some_and(is_thousands);
    found.starts_with(is_digit) && goes_back || found.ends_with(is_digit) && goes_on
}

/// `output` has Unix line ends. Spaces at the ends of its lines never stand in the way.
pub fn find_in_order(all: &[ExpectedText], output: &str) -> Result<(), NotFound> {
    find_as_it_is(all, output).or_else(|first| {
        let trimmed: Vec<&str> = output.split('\n').map(str::trim_end).collect();
        let second = find_as_it_is(all, &trimmed.join("\n"));
        second.map_err(|second| if second.index > first.index { second } else { first })
    })
}

fn find_as_it_is(all: &[ExpectedText], output: &str) -> Result<(), NotFound> {
    let mut start = 0;
    for (index, expected) in all.iter().enumerate() {
        start = expected.end_in(output, start).ok_or_else(|| {
            let is_at_line_end = start > 0 && output[start..].starts_with('\n');
            let from_line = output[..start].matches('\n').count() + usize::from(is_at_line_end);
            NotFound { index, from_line }
        })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(all: &[&str]) -> Vec<ExpectedText> {
        all.iter().map(|text| ExpectedText::Text((*text).to_owned())).collect()
    }

    #[test]
    fn texts_have_to_come_in_order() {
        assert_eq!(find_in_order(&texts(&["a", "b"]), "x a\ny b z\n"), Ok(()));
        let missed = find_in_order(&texts(&["b", "a"]), "x a\ny b\nz\n");
        assert_eq!(missed, Err(NotFound { index: 1, from_line: 2 }));
    }

    #[test]
    fn a_number_is_not_found_within_another() {
        for output in
            ["15", "51", "-5", "x = -5", "5.2", "0.5", "5,000", "5e9", ".5", "5e-3", "5/2", "1/5"]
        {
            assert!(find_in_order(&texts(&["5"]), output).is_err(), "{output}");
        }
        for output in
            ["5", "is 5.", "15 5", "1-5", "--5--", "(5)", "...5", "No.5", "5 eggs", "4,5,6"]
        {
            assert_eq!(find_in_order(&texts(&["5"]), output), Ok(()), "{output}");
        }
    }

    #[test]
    fn each_pattern_needs_a_place_of_its_own() {
        let twice =
            |text| [ExpectedText::pattern(text).unwrap(), ExpectedText::pattern(text).unwrap()];
        assert_eq!(find_in_order(&twice("^ *#$"), " # \n#\n"), Ok(()));
        assert!(find_in_order(&twice("^ *#$"), " #\n##\n").is_err());
        assert!(find_in_order(&twice("^$"), "a\n\nb").is_err());
    }
}
