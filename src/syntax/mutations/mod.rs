//! The small faults that can be planted in a source. The grammars name their nodes much alike, so
//! one walk serves every language.

mod constants;
mod off_limits;
mod operators;
mod statements;
#[cfg(test)]
mod tests;

use std::ops::Range;

use tree_sitter::Node;

use self::operators::Operators;
use self::statements::Statements;
use super::code::Code;
use super::language::DeclarationKind;
use super::languages;
use super::parse::descendants_where;
use crate::settings::Language;

pub use self::off_limits::test_modules;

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
    fn new(kind: MutationKind, range: Range<usize>, text: &str, words: String) -> Mutation {
        Mutation { kind, range, text: text.to_owned(), words, function: None }
    }

    pub fn applied_to(&self, source: &str) -> String {
        [&source[..self.range.start], &self.text, &source[self.range.end..]].concat()
    }
}

/// In the order of the text. None if the language has no parser, or that gives up on the source.
pub fn mutations(language: &Language, source: &str) -> Option<Vec<Mutation>> {
    let (syntax, rules) = (languages::of(language), language.rules?);
    let live = syntax.live_text(&Code::new(syntax.notation(), source));
    let code = Code::new(syntax.notation(), &live);
    let root = code.root()?;
    let barred = off_limits::ranges(&code, root);
    let is_open = |node: Node| !off_limits::holds(&barred, node);
    let (mut operators, mut statements) = (Operators::new(rules), Statements::new(rules));
    let mut functions: Vec<(usize, &str)> = Vec::new();
    let mut all = Vec::new();
    for node in descendants_where(root, is_open).filter(|node| is_open(*node)) {
        while functions.pop_if(|(end, _)| *end <= node.start_byte()).is_some() {}
        if let Some((DeclarationKind::Function, name)) = syntax.declared_by(node) {
            functions.push((node.end_byte(), code.text_of(name)));
        }
        let function = functions.last().copied();
        let mut found = operators.within(&code, node);
        found.extend(constants::within(&code, node, is_open));
        found.extend(statements.within(&code, node, function.map(|(end, _)| end), is_open));
        let function = function.map(|(_, name)| name.to_owned());
        all.extend(found.into_iter().map(|one| Mutation { function: function.clone(), ..one }));
    }
    all.sort_by_key(|mutation| mutation.range.start);
    Some(all)
}

/// With its punctuation and keywords.
fn all_children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}
