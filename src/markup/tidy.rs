//! Reads any HTML tag by tag, and writes only known tags, balanced and not too deep. An HTML
//! parser's time grows with the square of the depth, so none is given a student's own text.

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use pulldown_cmark_escape::escape_html;
use serde::Serialize;

use super::tags;
use crate::basics::text;

/// Deeper tags are left out, and their text is kept.
const DEEPEST: usize = 48;
/// In one whole file.
pub const MOST_TAGS: usize = 60_000;

/// What a page needs to leave room for a picture, and to load it.
#[derive(Clone, Debug, Serialize)]
pub struct Picture {
    pub address: String,
    pub width: u32,
    pub height: u32,
}

/// Gives the picture that a student's `src` means. Its address is trusted.
pub type FindPicture<'f> = &'f mut dyn FnMut(&str) -> Option<Picture>;

/// Some markup, and where in the file it comes from.
#[derive(Default)]
pub struct Piece {
    pub bytes: Range<usize>,
    pub html: String,
}

type Tag = StartTag<usize>;

pub struct Tidier<'f> {
    pictures: FindPicture<'f>,
    tags_left: usize,
    done: Vec<Piece>,
    piece: Piece,
    open: Vec<&'static str>,
    /// The tag whose content is being passed over.
    unread: Option<String>,
}

impl<'f> Tidier<'f> {
    pub fn new(pictures: FindPicture<'f>) -> Tidier<'f> {
        let (done, piece, open) = Default::default();
        Tidier { pictures, tags_left: MOST_TAGS, done, piece, open, unread: None }
    }

    /// One for each block at the top. None once there have been too many tags.
    pub fn pieces(&mut self, html: &str) -> Option<Vec<Piece>> {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::StartTag(tag) if self.unread.is_none() => {
                    self.tags_left = self.tags_left.checked_sub(1)?;
                    self.start(&tag);
                }
                Token::EndTag(tag) => self.end(&String::from_utf8_lossy(&tag.name), tag.span.end),
                Token::String(words) if self.unread.is_none() => {
                    self.words(
                        &String::from_utf8_lossy(&words.value),
                        words.span.start..words.span.end,
                    );
                }
                _ => {}
            }
        }
        self.unread = None;
        self.close_down_to(0);
        self.finish_piece();
        Some(std::mem::take(&mut self.done))
    }

    fn start(&mut self, tag: &Tag) {
        let name = String::from_utf8_lossy(&tag.name);
        let bytes = tag.span.start..tag.span.end;
        if tags::is_unread(&name) && !tag.self_closing {
            self.unread = Some(name.into_owned());
        } else if tags::is_wrapper(&name) {
            self.part();
        } else if name == "img" {
            self.cover(bytes);
            self.picture(tag);
        } else if name == "input" && attribute(tag, "type").is_some_and(|kind| kind == "checkbox") {
            self.words(if attribute(tag, "checked").is_some() { "☑" } else { "☐" }, bytes);
        } else if matches!(&*name, "svg" | "video" | "audio" | "object" | "embed" | "canvas") {
            self.words(&format!("[{name}, not shown] "), bytes);
        } else if let Some(kept) = tags::kept_as(&name) {
            self.open_tag(kept, tag);
        }
    }

    fn open_tag(&mut self, name: &'static str, tag: &Tag) {
        if tags::is_block(name) {
            self.close_what_is_implied(name);
            self.finish_piece();
        }
        if self.open.len() >= DEEPEST {
            return;
        }
        self.cover(tag.span.start..tag.span.end);
        self.piece.html += &format!("<{name}");
        for &key in tags::attributes_of(name) {
            let value = match key {
                // A link leads nowhere, but a marker can see where it would.
                "title" => attribute(tag, "href").map(|link| text::shorten(&link, 300)),
                "data-align" => alignment(tag).map(str::to_owned),
                _ => attribute(tag, key).filter(|value| is_modest(value)),
            };
            if let Some(value) = value {
                self.write_attribute(key, &value);
            }
        }
        self.piece.html.push('>');
        if !tags::is_void(name) {
            self.open.push(name);
        }
        if tag.self_closing && tags::is_math(name) {
            self.close_down_to(self.open.len() - 1);
        }
    }

    /// HTML lets a paragraph, an item, a row or a cell be ended by the next.
    fn close_what_is_implied(&mut self, name: &str) {
        let (siblings, parents): (&[&str], &[&str]) = match name {
            "li" => (&["li"], &["ul", "ol"]),
            "dt" | "dd" => (&["dt", "dd"], &["dl"]),
            "td" | "th" => (&["td", "th"], &["table"]),
            "tr" => (&["tr"], &["table"]),
            _ => (&[], &[]),
        };
        for ended in [siblings, &["p"]] {
            let nearest =
                self.open.iter().rposition(|it| ended.contains(it) || parents.contains(it));
            if let Some(depth) = nearest.filter(|&depth| ended.contains(&self.open[depth])) {
                self.close_down_to(depth);
            }
        }
    }

    fn end(&mut self, name: &str, end: usize) {
        if self.unread.is_some() {
            self.unread.take_if(|unread| unread == name);
        } else if tags::is_wrapper(name) {
            self.part();
        } else if let Some(name) = tags::kept_as(name)
            && let Some(depth) = self.open.iter().rposition(|open| *open == name)
        {
            self.piece.bytes.end = end;
            self.close_down_to(depth);
            if tags::is_block(name) {
                self.finish_piece();
            }
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        for name in self.open.drain(depth..).rev() {
            self.piece.html += &format!("</{name}>");
        }
    }

    /// Keeps what comes next off the line of what came before.
    fn part(&mut self) {
        let html = self.piece.html.trim_end();
        if !html.is_empty() && !html.ends_with("<br>") && !html.ends_with("</p>") {
            self.piece.html += "<br>";
        }
        self.finish_piece();
    }

    /// Only where no tag is open.
    fn finish_piece(&mut self) {
        if self.open.is_empty() && !self.piece.html.is_empty() {
            self.done.push(std::mem::take(&mut self.piece));
        }
    }

    /// To be called before the markup for these bytes is written.
    fn cover(&mut self, bytes: Range<usize>) {
        if self.piece.html.is_empty() {
            self.piece.bytes.start = bytes.start;
        }
        self.piece.bytes.end = bytes.end;
    }

    fn words(&mut self, words: &str, bytes: Range<usize>) {
        if !self.piece.html.is_empty() || !words.trim().is_empty() {
            self.cover(bytes);
            self.write_text(words);
        }
    }

    /// A character that reorders the text around it could make a passage read as another.
    fn write_text(&mut self, words: &str) {
        let shown = words.replace(
            |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
            "\u{fffd}",
        );
        escape_html(&mut self.piece.html, &shown).expect("a string takes any text");
    }

    fn write_attribute(&mut self, key: &str, value: &str) {
        self.piece.html += &format!(" {key}=\"");
        self.write_text(value);
        self.piece.html.push('"');
    }

    fn picture(&mut self, tag: &Tag) {
        let [source, alt] = ["src", "alt"].map(|key| attribute(tag, key).unwrap_or_default());
        let Some(Picture { address, width, height }) = (self.pictures)(&source) else {
            let what = text::shorten(if alt.is_empty() { &source } else { &alt }, 80);
            self.piece.html += "<a";
            self.write_attribute("title", &text::shorten(&source, 300));
            self.piece.html.push('>');
            self.write_text(&format!("[picture not shown: {what}]"));
            self.piece.html += "</a>";
            return;
        };
        let wanted = attribute(tag, "width").and_then(|it| it.trim_end_matches("px").parse().ok());
        let shown_width: u32 =
            wanted.filter(|&it| it >= 16).unwrap_or(width).clamp(1, width.max(1));
        let shown_height = u64::from(height) * u64::from(shown_width) / u64::from(width.max(1));
        self.piece.html +=
            &format!(r#"<img loading="lazy" width="{shown_width}" height="{shown_height}""#);
        self.write_attribute("alt", &alt);
        self.write_attribute("src", &address);
        self.piece.html.push('>');
    }
}

fn attribute(tag: &Tag, key: &str) -> Option<String> {
    tag.attributes.get(key.as_bytes()).map(|it| String::from_utf8_lossy(&it.value).into_owned())
}

/// Whether a value is a short word, or a length or a count too small to push the page about.
fn is_modest(value: &str) -> bool {
    let digits = value.split('.').next().unwrap_or_default().matches(|c: char| c.is_ascii_digit());
    value.len() <= 12
        && digits.count() <= 3
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
}

/// All that is kept of a cell's style.
fn alignment(tag: &Tag) -> Option<&'static str> {
    let style = attribute(tag, "style").unwrap_or_default();
    let by_style = style.split_once("text-align:").map(|(_, rest)| rest.to_owned());
    let stated = by_style.or(attribute(tag, "align"))?;
    let value = stated.split(';').next()?;
    ["left", "center", "right"].into_iter().find(|side| value.contains(side))
}
