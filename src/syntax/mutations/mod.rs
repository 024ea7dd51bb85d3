//! The small faults that can be planted in a source. The grammars name their nodes much alike, so
//! one walk serves every language.

mod constants;
mod mutation;
mod off_limits;
mod operators;
mod statements;
#[cfg(test)]
mod tests;

use tree_sitter::Node;

use self::operators::Operators;
use self::statements::Statements;
use super::code::Code;
use super::language::DeclarationKind;
use super::languages;
use super::parse::descendants_where;
use crate::settings::Language;

pub use self::mutation::{Mutation, MutationKind};
pub use self::off_limits::test_modules;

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
