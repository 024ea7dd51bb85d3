//! Times, as configs and worksheets write them.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::Spanned;

use super::diagnostic::{Diagnostic, Document};

/// Forms that cannot be read two ways, after the weekday and the commas are dropped.
const FORMS: &[&str] = &[
    "%d %B %Y %I:%M %p",
    "%d %B %Y %H:%M",
    "%B %d %Y %I:%M %p",
    "%B %d %Y %H:%M",
    "%d %b %Y %I:%M %p",
    "%d %b %Y %H:%M",
];

/// A TOML date-time, or a string.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct WrittenTime(Spanned<toml::Value>);

impl WrittenTime {
    pub fn span(&self) -> Range<usize> {
        self.0.span()
    }

    pub fn resolve(
        &self,
        document: &Document,
        zone: Option<&str>,
    ) -> Result<Timestamp, Diagnostic> {
        let text = self.0.get_ref().as_str().unwrap_or(&document.text[self.span()]);
        parse(text, zone).map_err(|why| {
            document.error(self.span(), why).help("write it like 2020-10-19 23:00:00")
        })
    }
}

/// A time with its own offset, or else a time on the clock in `zone`.
pub fn parse(text: &str, zone: Option<&str>) -> Result<Timestamp, String> {
    let text = text.trim();
    // GitHub, Gradescope and git put a space before the zone.
    if let Ok(time) =
        text.replace(" UTC", "Z").replace(" Z", "Z").replace(" +", "+").replace(" -", "-").parse()
    {
        return Ok(time);
    }
    let words = text
        .split(|c: char| c == ',' || c.is_whitespace())
        .filter(|word| !word.is_empty() && !word.ends_with("day"));
    let bare = words.collect::<Vec<_>>().join(" ").replace(".m.", "m");
    let in_words = || FORMS.iter().find_map(|form| DateTime::strptime(form, &bare).ok());
    // A date alone would mean its first minute, which nobody intends.
    let clock = text.parse::<DateTime>().ok().filter(|_| text.contains(':')).or_else(in_words);
    let zoned = clock
        .zip(zone.and_then(|zone| TimeZone::get(zone).ok()))
        .and_then(|(clock, zone)| zone.to_timestamp(clock).ok());
    zoned.ok_or_else(|| format!("`{text}` cannot be read as a date with a time of day"))
}
