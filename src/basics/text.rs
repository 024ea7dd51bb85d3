//! Text as people save it, and text made safe to show.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// Decodes a file, keeping its line ends, and tells its encoding. A byte-order mark comes first.
/// Nothing is guessed from the letters, since a wrong guess would change a grade.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, encoding, _) = unmarked.decode(bytes);
    (text, encoding)
}

/// Decodes a file and turns every line end into `\n`.
pub fn read(bytes: &[u8]) -> String {
    unix_lines(&decode(bytes).0)
}

pub fn unix_lines(text: &str) -> String {
    if !text.contains('\r') {
        return text.to_owned();
    }
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Like [`read`], but leaves binary data as it is.
pub fn clean(bytes: &[u8]) -> Vec<u8> {
    let text = read(bytes);
    if text.contains('\0') { bytes.to_vec() } else { text.into_bytes() }
}

/// A name reduced to lower-case letters and digits, for forgiving matches.
pub fn squash(name: &str) -> String {
    name.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `word` stands in `text` with no letter, digit or underscore on either side.
pub fn mentions(text: &str, word: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(in_word) && !text[at + word.len()..].starts_with(in_word)
        })
}

/// Characters that draw nothing, move the cursor or reorder the text around them.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}')
        || matches!(c, '\u{2028}'..='\u{202f}' | '\u{2060}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// One line of untrusted text, with invisible characters spelt out. The markers that CI runners
/// take for commands are broken up, since any output may end in a CI log.
pub fn inert(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let _ = match c {
            '\n' => write!(shown, "\\n"),
            '\r' => write!(shown, "\\r"),
            '\t' => write!(shown, "\\t"),
            '\0'..='\x7f' if c.is_control() => write!(shown, "\\x{:02x}", u32::from(c)),
            _ if is_invisible(c) => write!(shown, "\\u{{{:x}}}", u32::from(c)),
            '[' if shown.ends_with("##") || shown.ends_with("##vso") => write!(shown, "\\["),
            ':' if shown.ends_with(':') && shown.trim_start() == ":" => write!(shown, "\\:"),
            _ => shown.write_char(c),
        };
    }
    shown
}

/// Like [`inert`], for text that keeps its line breaks and tabs.
pub fn inert_block(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(inert).collect::<Vec<_>>().join("\t");
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// At most `limit` characters, ending in an ellipsis if there were more.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The start of some bytes as text: at most `limit` bytes, then a line that counts the rest.
pub fn excerpt(bytes: &[u8], limit: usize) -> String {
    excerpt_of_start(bytes, bytes.len(), limit)
}

/// The same, given at least `limit` bytes of something of this `size`.
pub fn excerpt_of_start(bytes: &[u8], size: usize, limit: usize) -> String {
    if size <= limit {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let line_end = bytes[..limit].iter().rposition(|&byte| byte == b'\n');
    let end = line_end.filter(|&end| end > limit / 2).unwrap_or(limit);
    format!("{}\n… {} more bytes\n", String::from_utf8_lossy(&bytes[..end]), size - end)
}

/// With one space wherever there was white space.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Words as one would type them in a shell.
pub fn command<'w>(words: impl IntoIterator<Item = &'w String>) -> String {
    shlex::try_join(words.into_iter().map(String::as_str)).unwrap_or_default()
}

/// "1 line", "2 lines".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and c", naming at most eight.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > 8 {
        let more = items.split_off(7).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |candidate: &str| strsim::jaro_winkler(&squash(word), &squash(candidate));
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// Text in which each byte that is not UTF-8 is written as an escape.
pub fn spelt(bytes: &[u8]) -> String {
    bytes
        .utf8_chunks()
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let wide = |to: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(to).collect();
        let saved: [Vec<u8>; 6] = [
            "é = 1\nb\n".into(),
            "\u{feff}é = 1\r\nb\r\n".into(),
            "é = 1\rb\r".into(),
            b"\xe9 = 1\r\nb\r\n".into(),
            wide(u16::to_le_bytes, "\u{feff}é = 1\r\nb\r\n"),
            wide(u16::to_be_bytes, "\u{feff}é = 1\nb\n"),
        ];
        for bytes in saved {
            assert_eq!(read(&bytes), "é = 1\nb\n");
        }
    }

    #[test]
    fn binary_data_is_not_cleaned() {
        assert_eq!(clean(b"\0\0\xff\r\n"), b"\0\0\xff\r\n");
    }

    #[test]
    fn escapes_and_ci_commands_become_plain_text() {
        assert_eq!(inert("\x1b[2J\u{202e}\r"), "\\x1b[2J\\u{202e}\\r");
        assert_eq!(inert("  ::error::x ##[group]"), "  :\\:error::x ##\\[group]");
        assert_eq!(inert_block("a\n\t::x"), "a\n\t:\\:x");
    }
}
