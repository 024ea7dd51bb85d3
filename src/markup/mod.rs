//! Turns a student's Markdown or HTML into markup that is safe to put in a page: it runs nothing,
//! fetches nothing, and has no class, id or style.
//!
//! `tidy` keeps known tags to a bounded depth, in linear time. `ammonia` then has the last word.

mod formula;
mod markdown;
pub mod picture;
mod tags;
#[cfg(test)]
mod tests;
mod tidy;
mod typed;

use std::ops::Range;
use std::thread;

use serde::Serialize;

pub use self::tidy::{FindPicture, Picture};
use self::tidy::{Piece, Tidier};
pub use self::typed::TypedText;

/// Longer text is not set out.
const LONGEST: usize = 4 * 1024 * 1024;

/// Formulas are read by recursion, which `formula` bounds to fit in this.
const STACK: usize = 64 * 1024 * 1024;

/// A paragraph, list item, table or the like, and the lines that it comes from, counted from 1.
#[derive(Debug, Serialize)]
pub struct Block {
    pub first: usize,
    pub last: usize,
    pub markup: String,
}

/// None if there is too much of it. No two blocks share a line.
pub fn from_markdown(text: &str, pictures: FindPicture) -> Option<Vec<Block>> {
    if text.len() > LONGEST {
        return None;
    }
    let raw = thread::scope(|scope| {
        let reader = thread::Builder::new().stack_size(STACK);
        reader.spawn_scoped(scope, || markdown::blocks(text)).ok()?.join().ok()?
    })?;
    let mut tidier = Tidier::new(pictures);
    let mut pieces = Vec::new();
    for Piece { bytes, html } in raw {
        let html = tidier.pieces(&html)?.into_iter().map(|piece| piece.html).collect();
        pieces.push(Piece { bytes, html });
    }
    Some(blocks(text, pieces))
}

/// Likewise.
pub fn from_html(text: &str, pictures: FindPicture) -> Option<Vec<Block>> {
    if text.len() > LONGEST {
        return None;
    }
    Some(blocks(text, Tidier::new(pictures).pieces(text)?))
}

fn blocks(text: &str, pieces: Vec<Piece>) -> Vec<Block> {
    let line_ends = Vec::from_iter(memchr::memchr_iter(b'\n', text.as_bytes()));
    let cleaner = tags::cleaner();
    let mut blocks: Vec<Block> = Vec::new();
    for Piece { bytes, html } in pieces {
        let markup = cleaner.clean(&html).to_string();
        if markup.trim().is_empty() {
            continue;
        }
        let Range { start, end } = without_blank_ends(text, bytes);
        let [first, last] =
            [start, end - 1].map(|at| line_ends.partition_point(|&end| end < at) + 1);
        match blocks.last_mut() {
            Some(before) if before.last >= first => {
                before.last = before.last.max(last);
                before.markup += &markup;
            }
            _ => blocks.push(Block { first, last, markup }),
        }
    }
    blocks
}

/// It is never empty.
fn without_blank_ends(text: &str, range: Range<usize>) -> Range<usize> {
    let whole = text.as_bytes().get(range.clone()).unwrap_or_default();
    let start = range.start + whole.len() - whole.trim_ascii_start().len();
    start..start + whole.trim_ascii().len().max(1)
}
