//! One small fault, as an edit to a source.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MutationKind {
    Boundary,
    Operator,
    Constant,
    Statement,
}

/// One fault: text to put in the place of a range of the source.
#[derive(Clone, Debug)]
pub struct Mutation {
    pub kind: MutationKind,
    pub range: Range<usize>,
    pub text: String,
    /// The change in words that can be part of a file's name, such as `lt-to-le`.
    pub words: String,
    /// The innermost function around it, if there is one.
    pub function: Option<String>,
}

impl Mutation {
    pub(super) fn new(
        kind: MutationKind,
        range: Range<usize>,
        text: &str,
        words: String,
    ) -> Mutation {
        Mutation { kind, range, text: text.to_owned(), words, function: None }
    }

    pub fn applied_to(&self, source: &str) -> String {
        [&source[..self.range.start], &self.text, &source[self.range.end..]].concat()
    }
}
