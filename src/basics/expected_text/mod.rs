//! Pieces of text and patterns that have to occur in an output, one after another.

mod whole;

use regex::{Regex, RegexBuilder, regex};
use serde::{Deserialize, Serialize};

pub use self::whole::{Asked, LongerLines};
use super::text::{inert, shorten};

/// An output that has so many of the numbers around the expected one only counts past it.
const NEIGHBOURS: u64 = 20;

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
    /// The output around it, if it is there as part of something else.
    pub only_within: Option<String>,
}

impl NotFound {
    /// The search for `all[index]` began at `start`.
    fn new(all: &[ExpectedText], index: usize, output: &str, start: usize) -> NotFound {
        let (before, rest) = output.split_at(start.min(output.len()));
        let is_at_line_end = start > 0 && rest.starts_with('\n');
        let from_line = before.matches('\n').count() + usize::from(is_at_line_end);
        let only_within = match &all[index] {
            ExpectedText::Text(text) => rest.find(text).map(|at| {
                let at = before.len() + at;
                let back = output[..at].char_indices().rev().take(20).last();
                let on = output[at + text.len()..].char_indices().nth(20);
                let end = on.map_or(output.len(), |(more, _)| at + text.len() + more);
                let (head, tail) =
                    (&output[back.map_or(at, |(from, _)| from)..at], &output[at..end]);
                let line = [head.rsplit('\n').next(), tail.split('\n').next()];
                shorten(&inert(String::from_iter(line.into_iter().flatten()).trim()), 120)
            }),
            ExpectedText::Pattern(_) => None,
        };
        NotFound { index, from_line, only_within }
    }

    /// What follows the name of the missing text in a sentence, if anything.
    pub fn aside(&self) -> String {
        match &self.only_within {
            Some(line) => format!("; it does not count within `{line}`"),
            None => String::new(),
        }
    }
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
        let quoted = format!("`{}`", shorten(self.as_written(), 80));
        if let ExpectedText::Text(_) = self { quoted } else { format!("a match for {quoted}") }
    }

    /// Where the search goes on after its first occurrence from `start`.
    fn end_in(&self, output: &str, start: usize, longer: &LongerLines) -> Option<usize> {
        match self {
            ExpectedText::Text(text) => Some(place_of(text, output, start, longer)? + text.len()),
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

/// The first place from `start` on where `text` stands for itself.
fn place_of(text: &str, output: &str, mut start: usize, longer: &LongerLines) -> Option<usize> {
    let around = longer.around(text);
    loop {
        let at = start + output.get(start..)?.find(text)?;
        if whole::stands_alone(output, at..at + text.len(), around) {
            return Some(at);
        }
        start = at + text.chars().next()?.len_utf8();
    }
}

/// `output` has Unix line ends. Spaces at the ends of its lines never stand in the way.
pub fn find_in_order(
    all: &[ExpectedText],
    output: &str,
    longer: &LongerLines,
) -> Result<(), NotFound> {
    find_as_it_is(all, output, longer).or_else(|first| {
        let trimmed: Vec<&str> = output.split('\n').map(str::trim_end).collect();
        let second = find_as_it_is(all, &trimmed.join("\n"), longer);
        second.map_err(|second| if second.index > first.index { second } else { first })
    })?;
    match among_all_numbers(all, output) {
        Some(index) => Err(NotFound::new(all, index, output, 0)),
        None => Ok(()),
    }
}

/// How many times over the texts occur in order.
pub fn times(texts: &[ExpectedText], output: &str, longer: &LongerLines) -> usize {
    let next = |&start: &usize| {
        let end = texts.iter().try_fold(start, |start, text| text.end_in(output, start, longer));
        end.filter(|&end| end > start)
    };
    std::iter::successors(Some(0), next).count() - 1
}

fn find_as_it_is(all: &[ExpectedText], output: &str, longer: &LongerLines) -> Result<(), NotFound> {
    let mut start = 0;
    for (index, expected) in all.iter().enumerate() {
        let end = expected.end_in(output, start, longer);
        start = end.ok_or_else(|| NotFound::new(all, index, output, start))?;
    }
    Ok(())
}

/// The index of the last text with a number, if the output only has such texts by counting past them.
fn among_all_numbers(all: &[ExpectedText], output: &str) -> Option<usize> {
    let times =
        |text: &ExpectedText| times(std::slice::from_ref(text), output, &Default::default());
    let numbered =
        all.iter().enumerate().rev().filter_map(|(at, text)| Some((at, neighbours(text)?)));
    let numbered = Vec::from_iter(numbered.take(3));
    let is_listed = |(at, others): &(usize, Vec<ExpectedText>)| {
        let own = times(&all[*at]).max(1);
        others.iter().all(|other| !all.contains(other) && times(other) >= own)
    };
    numbered.iter().all(is_listed).then_some(numbered.first()?.0)
}

/// The text with its last digits replaced by each of the numbers around them.
fn neighbours(expected: &ExpectedText) -> Option<Vec<ExpectedText>> {
    let ExpectedText::Text(text) = expected else { return None };
    let (_, [before, digits, after]) =
        regex!("^(.*?)([0-9]{1,18})([^0-9]*)$").captures(text)?.extract();
    let own: u64 = digits.parse().ok()?;
    let width = if before.ends_with('.') || digits.starts_with('0') { digits.len() } else { 0 };
    let others = (own.saturating_sub(NEIGHBOURS / 2)..).filter(|&other| other != own);
    let texts = others.map(|other| ExpectedText::Text(format!("{before}{other:0width$}{after}")));
    Some(texts.take(NEIGHBOURS as usize).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_in_order(all: &[ExpectedText], output: &str) -> Result<(), NotFound> {
        super::find_in_order(all, output, &LongerLines::default())
    }

    fn texts(all: &[&str]) -> Vec<ExpectedText> {
        all.iter().map(|text| ExpectedText::Text((*text).to_owned())).collect()
    }

    #[test]
    fn texts_have_to_come_in_order() {
        assert_eq!(find_in_order(&texts(&["a", "b"]), "x a\ny b z\n"), Ok(()));
        let missed = find_in_order(&texts(&["b", "a"]), "x a\ny b\nz\n");
        assert_eq!(missed, Err(NotFound { index: 1, from_line: 2, only_within: None }));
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
    fn a_word_is_not_found_within_another() {
        for output in ["invalid", "validé", "non-valid", "is_valid: no", "valid't"] {
            assert!(find_in_order(&texts(&["valid"]), output).is_err(), "{output}");
        }
        for output in ["invalid valid", "n:valid.", "--valid--", "7valid", "'valid'", "是valid的"]
        {
            assert_eq!(find_in_order(&texts(&["valid"]), output), Ok(()), "{output}");
        }
        assert_eq!(find_in_order(&texts(&["1 1"]), "11 1 1"), Ok(()));
    }

    #[test]
    fn a_line_is_not_found_within_a_longer_one_that_another_input_expects() {
        let is_found = |other_input: &str, output| {
            let asked = [("7", "prime."), (other_input, "Not prime")];
            let asked = asked.map(|(input, line)| Asked { input: input.into(), lines: vec![line] });
            super::find_in_order(&texts(&["prime."]), output, &LongerLines::among(&asked)).is_ok()
        };
        for output in ["7 is not prime.", "NOT  prime."] {
            assert!(!is_found("8", output) && is_found("7", output), "{output}");
        }
        for output in ["or not: prime.", "not\nprime.", "not prime. prime.", "knot prime."] {
            assert!(is_found("8", output), "{output}");
        }
    }

    #[test]
    fn counting_past_a_number_is_no_answer() {
        let up_to = |last: u32| String::from_iter((0..=last).map(|number| format!("{number}\n")));
        for number in ["42", "0"] {
            assert!(find_in_order(&texts(&[number]), &up_to(999)).is_err());
        }
        assert_eq!(find_in_order(&texts(&["42"]), &(up_to(999) + "It is 42")), Ok(()));
        assert_eq!(find_in_order(&texts(&["1", "50", "100"]), &up_to(100)), Ok(()));
        assert_eq!(find_in_order(&texts(&["41", "42"]), &up_to(100)), Ok(()));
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
