//! Regular expressions as JavaScript reads them when it is given no flags.

use fancy_regex::{Regex, RegexBuilder};
use regex::{Captures, regex};

/// Steps of backtracking, which take some seconds. A match that needs more is not found.
const MOST_STEPS: usize = 100_000_000;

const WORD_EDGE: &str = "(?:(?<=[0-9A-Za-z_])(?![0-9A-Za-z_])|(?<![0-9A-Za-z_])(?=[0-9A-Za-z_]))";

pub struct JsPattern(Regex);

impl JsPattern {
    /// The error says what is wrong with the pattern.
    pub fn new(text: &str) -> Result<JsPattern, String> {
        let built = RegexBuilder::new(&translated(text)).backtrack_limit(MOST_STEPS).build();
        built.map(JsPattern).map_err(|error| format!("this is no JavaScript pattern: {error}"))
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.is_match(text).unwrap_or(false)
    }
}

fn translated(pattern: &str) -> String {
    let pieces = regex!(
        r"(?s)\[(?<not>\^?)(?<class>(?:\\.|[^\]\\])*)\]|(?<escape>\\(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|k<\w+>|.))|\{\d+(?:,\d*)?\}|[{}.]"
    );
    let translate = |found: &Captures| {
        if let Some(members) = found.name("class") {
            return class(members.as_str(), !found["not"].is_empty());
        }
        match &found[0] {
            "." => r"[^\n\r\x{2028}\x{2029}]".to_owned(),
            "{" | "}" => format!(r"\{}", &found[0]),
            r"\b" => WORD_EDGE.to_owned(),
            r"\B" => format!("(?!{WORD_EDGE})"),
            group if regex!(r"^\\([1-9]|k<)").is_match(group) => group.to_owned(),
            other if found.name("escape").is_some() => escape(other),
            repetition => repetition.to_owned(),
        }
    };
    pieces.replace_all(pattern, translate).into_owned()
}

/// JavaScript has no classes within classes, no operations on them, and no range from `\w`.
fn class(members: &str, is_negated: bool) -> String {
    if members.is_empty() {
        return if is_negated { r"[\s\S]" } else { r"[^\s\S]" }.to_owned();
    }
    let member = regex!(r"(?s)\\(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|.)|.");
    let members = Vec::from_iter(member.find_iter(members).map(|found| found.as_str()));
    let is_one_character = |member: &str| !regex!(r"^\\[dDwWsS]$").is_match(member);
    let (mut translated, mut rest) = (String::new(), &members[..]);
    while !rest.is_empty() {
        if let [from, "-", to, after @ ..] = rest
            && is_one_character(from)
            && is_one_character(to)
        {
            translated += &format!("{}-{}", in_a_class(from), in_a_class(to));
            rest = after;
        } else {
            translated += &in_a_class(rest[0]);
            rest = &rest[1..];
        }
    }
    format!("[{}{translated}]", if is_negated { "^" } else { "" })
}

fn in_a_class(member: &str) -> String {
    match member {
        r"\b" => r"\x08".to_owned(),
        _ if member.starts_with('\\') => escape(member),
        _ => literal(member),
    }
}

/// Digits and words are those of ASCII, and an unknown escape stands for its character.
fn escape(written: &str) -> String {
    match &written[1..] {
        "d" => "[0-9]".to_owned(),
        "D" => "[^0-9]".to_owned(),
        "w" => "[0-9A-Za-z_]".to_owned(),
        "W" => "[^0-9A-Za-z_]".to_owned(),
        "0" => r"\x00".to_owned(),
        "s" | "S" | "n" | "r" | "t" | "f" | "v" => written.to_owned(),
        code if code.chars().count() > 1 => format!(r"\x{{{}}}", &code[1..]),
        other => literal(other),
    }
}

fn literal(text: &str) -> String {
    text.chars().map(|c| format!(r"\x{{{:x}}}", c as u32)).collect()
}

#[test]
fn a_pattern_means_what_it_does_in_javascript() {
    let table = [
        (r"^\d+$", "12", "12\n13"),
        (r"^\d$", "3", "٣"),
        (r"a.b", "a-b", "a\nb"),
        (r"a[^]b", "a\nb", "ab"),
        (r"(?<!no )5(?= cats)", "5 cats", "no 5 cats"),
        (r"(\w)\1", "abba", "abab"),
        (r"{x} a{2}", "{x} aa", "{x} a"),
        (r"^[[\]&&~\w-.]+$", "[a-&.]", "a,"),
        (r"^[^a-c\D]$", "1", "d"),
        (r"\<b\>\/\A\u00e9\x21", "<b>/Aé!", "b/é!"),
        (r"\bcaf\b", "café", "cafe"),
    ];
    for (text, with, without) in table {
        let pattern = JsPattern::new(text).unwrap();
        assert_eq!([pattern.is_in(with), pattern.is_in(without)], [true, false], "{text}");
    }
    assert!(JsPattern::new("(a").is_err());
}
