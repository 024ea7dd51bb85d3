//! Which items of one file are stubbed, and which are taken out, in one round of mending.

use std::ops::Range;

use super::compilers::{Place, STUB_MARK};
use crate::files::File;
use crate::settings::Language;
use crate::syntax::{self, Item};

pub struct Change {
    pub range: Range<usize>,
    pub is_a_stub: bool,
    pub complaint: String,
}

/// One file, and what one round is to change in it.
pub struct Draft {
    pub path: String,
    pub text: String,
    pub items: Vec<Item>,
    pub changes: Vec<Change>,
}

impl Draft {
    pub fn of(language: &Language, file: &File) -> Draft {
        let text = file.text();
        let items = syntax::items(language, &text);
        Draft { path: file.path.clone(), text, items, changes: Vec::new() }
    }

    /// The character at a place. Where compilers would count columns differently, its line.
    pub fn span_of(&self, place: &Place) -> Range<usize> {
        let mut lines = self.text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(place.line.saturating_sub(1)).map(str::len).sum();
        let line = lines.next().unwrap_or_default();
        match place.column.filter(|column| line.get(..*column).is_some_and(str::is_ascii)) {
            Some(column @ 1..) => start + column - 1..start + column,
            _ => start..start + line.len(),
        }
    }

    /// Stubs or takes out the innermost items in a span. Returns whether there are any.
    pub fn charge(
        &mut self,
        language: &Language,
        span: Range<usize>,
        complaint: &str,
        may_go: &dyn Fn(&Item) -> bool,
    ) -> bool {
        let meets = |range: &Range<usize>| range.start < span.end && span.start < range.end;
        let is_unmended = |body: &Range<usize>| !self.text[body.clone()].contains(STUB_MARK);
        let mut hits = Vec::new();
        for item in self.items.iter().filter(|item| meets(&item.range)) {
            let body = item.body.clone().filter(|body| meets(body) && is_unmended(body));
            if body.is_some() || may_go(item) {
                hits.retain(|(outer, _): &(Item, _)| outer.range.end < item.range.end);
                hits.push((item.clone(), body));
            }
        }
        for (item, body) in &hits {
            let range = body.clone().unwrap_or(item.range.clone());
            if let Some(known) = self.changes.iter_mut().find(|change| change.range == range) {
                if known.complaint.len() < 1000 && !known.complaint.contains(complaint) {
                    known.complaint.push_str(complaint);
                }
                continue;
            }
            let (is_a_stub, owned) = (body.is_some(), complaint.to_owned());
            self.changes.push(Change { range, is_a_stub, complaint: owned });
            if !is_a_stub && item.may_hide_another {
                let uses = syntax::uses_of(language, &self.text, &item.name).into_iter();
                for start in uses.filter(|start| !item.range.contains(start)) {
                    self.charge(language, start..start + 1, complaint, may_go);
                }
            }
        }
        !hits.is_empty()
    }
}
