//! Markdown as GitHub reads it, to HTML that is not yet safe, block by block.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, html};

use super::tidy::{MOST_TAGS, Piece};
use super::{formula, tags};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

/// A piece for each block at the top, and for each item of a list there. None if there is too much.
pub fn blocks(text: &str) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    let mut block = Vec::new();
    let mut depth = 0;
    // While in a list at the top: the next item's number, if its items have any.
    let mut list: Option<Option<u64>> = None;
    let mut room = 4 * MOST_TAGS;
    for (event, bytes) in Parser::new_ext(text, OPTIONS).into_offset_iter() {
        room = room.checked_sub(1)?;
        match (&event, depth) {
            (Event::Start(Tag::List(first)), 0) => list = Some(*first),
            (Event::End(TagEnd::List(_)), 0) => list = None,
            _ => {
                depth += usize::from(matches!(event, Event::Start(_)));
                depth -= usize::from(matches!(event, Event::End(_)));
                block.push(event);
            }
        }
        if depth > 0 || block.is_empty() {
            continue;
        }
        if let Some(number) = &mut list {
            block.insert(0, Event::Start(Tag::List(*number)));
            block.push(Event::End(TagEnd::List(number.is_some())));
            *number = number.map(|number| number + 1);
        }
        let piece = piece(std::mem::take(&mut block), bytes);
        // A formula makes many tags of little text.
        room = room.checked_sub(piece.html.matches("<m").count())?;
        pieces.push(piece);
    }
    Some(pieces)
}

fn piece(events: Vec<Event>, bytes: Range<usize>) -> Piece {
    let mut html = String::new();
    html::push_html(&mut html, plain_events(events).into_iter());
    Piece { bytes, html }
}

/// Replaces what would need an id, a style or a script, or would not be shown at all.
fn plain_events(events: Vec<Event>) -> Vec<Event> {
    let mut plain = Vec::new();
    let mut fenced_formula: Option<String> = None;
    let mut footnote = None;
    for event in events {
        if let Some(tex) = &mut fenced_formula {
            match event {
                Event::Text(more) => *tex += &more,
                _ => plain.extend(fenced_formula.take().map(|tex| math(&tex, true))),
            }
            continue;
        }
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) if &*kind == "math" => {
                fenced_formula = Some(String::new());
            }
            Event::InlineMath(tex) => plain.push(math(tex.trim_matches('`'), false)),
            Event::DisplayMath(tex) => plain.push(math(&tex, true)),
            Event::InlineHtml(tag) if !is_known_tag(&tag) => plain.push(Event::Text(tag)),
            Event::FootnoteReference(name) => plain.extend(footnote_mark(&name)),
            Event::Start(Tag::FootnoteDefinition(name)) => footnote = Some(name),
            Event::End(TagEnd::FootnoteDefinition) => {}
            Event::Start(Tag::MetadataBlock(_)) => {
                plain.push(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)))
            }
            Event::End(TagEnd::MetadataBlock(_)) => plain.push(Event::End(TagEnd::CodeBlock)),
            other => {
                plain.push(other);
                plain.extend(footnote.take().iter().flat_map(|name| footnote_mark(name)));
            }
        }
    }
    plain
}

/// Students write `List<String>` without backticks, and a marker should see all of it.
fn is_known_tag(html: &str) -> bool {
    let mut words = html.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphanumeric());
    let name = words.next().unwrap_or_default().to_lowercase();
    let is_only_styling = matches!(&*name, "span" | "font" | "picture" | "source" | "input");
    html.starts_with("<!--")
        || is_only_styling
        || tags::kept_as(&name).is_some()
        || tags::is_wrapper(&name)
}

fn math(tex: &str, is_display: bool) -> Event<'static> {
    Event::InlineHtml(formula::to_html(tex, is_display).into())
}

fn footnote_mark(name: &str) -> [Event<'static>; 3] {
    [
        Event::Start(Tag::Superscript),
        Event::Text(format!("[{name}] ").into()),
        Event::End(TagEnd::Superscript),
    ]
}
