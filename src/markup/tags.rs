//! The tags and attributes that a student's markup may have.

use std::collections::{HashMap, HashSet};

use ammonia::Builder;

/// These start on a new line.
const BLOCKS: &[&str] = &[
    "p",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "blockquote",
    "pre",
    "hr",
    "ul",
    "ol",
    "li",
    "dl",
    "dt",
    "dd",
    "table",
    "caption",
    "thead",
    "tbody",
    "tfoot",
    "tr",
    "th",
    "td",
];
const INLINE: &[&str] = &[
    "a", "b", "strong", "i", "em", "u", "s", "del", "ins", "sub", "sup", "small", "q", "cite",
    "code", "samp", "var", "br", "img",
];
const MATH: &[&str] = &[
    "math",
    "mi",
    "mn",
    "mo",
    "mtext",
    "mspace",
    "mrow",
    "mfrac",
    "msqrt",
    "mroot",
    "msub",
    "msup",
    "msubsup",
    "munder",
    "mover",
    "munderover",
    "mmultiscripts",
    "mprescripts",
    "mtable",
    "mtr",
    "mtd",
    "mpadded",
    "mphantom",
    "mstyle",
    "semantics",
];

/// They only part what is in them from what is around them.
const WRAPPERS: &[&str] = &[
    "div",
    "section",
    "article",
    "main",
    "header",
    "footer",
    "nav",
    "aside",
    "center",
    "figure",
    "figcaption",
    "details",
    "summary",
    "form",
    "fieldset",
    "address",
];

/// What is in these is not for a reader.
const UNREAD: &[&str] =
    &["script", "style", "title", "iframe", "noembed", "annotation", "annotation-xml"];

const OF_MATH: &[&str] = &[
    "display",
    "displaystyle",
    "scriptlevel",
    "mathvariant",
    "form",
    "stretchy",
    "symmetric",
    "largeop",
    "movablelimits",
    "accent",
    "accentunder",
    "linethickness",
    "lspace",
    "rspace",
    "minsize",
    "maxsize",
    "width",
    "data-align",
];

/// The tag that is written for one that was read, if any is.
pub fn kept_as(name: &str) -> Option<&'static str> {
    let name = match name {
        "kbd" | "tt" => "code",
        "strike" => "s",
        "mark" => "u",
        other => other,
    };
    BLOCKS.iter().chain(INLINE).chain(MATH).copied().find(|known| *known == name)
}

pub fn is_block(name: &str) -> bool {
    BLOCKS.contains(&name)
}

pub fn is_math(name: &str) -> bool {
    MATH.contains(&name)
}

pub fn is_wrapper(name: &str) -> bool {
    WRAPPERS.contains(&name)
}

pub fn is_unread(name: &str) -> bool {
    UNREAD.contains(&name)
}

/// It has no end tag.
pub fn is_void(name: &str) -> bool {
    matches!(name, "br" | "hr" | "img")
}

/// Those that a kept tag may have.
pub fn attributes_of(tag: &str) -> &'static [&'static str] {
    match tag {
        "a" => &["title"],
        "img" => &["src", "alt", "width", "height", "loading"],
        "ol" => &["start"],
        "td" | "th" => &["colspan", "rowspan", "data-align"],
        _ if is_math(tag) => OF_MATH,
        _ => &[],
    }
}

/// Removes all else, as a browser would read it.
pub fn cleaner() -> Builder<'static> {
    let tags = || BLOCKS.iter().chain(INLINE).chain(MATH).copied();
    let attributes = tags().map(|tag| (tag, attributes_of(tag).iter().copied().collect()));
    let mut cleaner = Builder::empty();
    cleaner
        .tags(tags().collect())
        .generic_attributes(HashSet::new())
        .tag_attributes(HashMap::from_iter(attributes))
        .url_schemes(HashSet::from(["data"]))
        .link_rel(None);
    cleaner
}
