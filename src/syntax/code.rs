//! One source in one language: its tree, tokens and calls, each worked out when first wanted.

use std::cell::OnceCell;
use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::parse::{children, descendants, descendants_where, is_comment, parse};
use super::scan::{Lexicon, Token, TokenKind, is_in_word};

/// What has to be known of a language to split its sources into tokens and calls.
pub struct Notation {
    pub grammar: Option<fn() -> tree_sitter::Language>,
    pub lexicon: Lexicon,
    /// The kinds of node that are a string's content. With none, tokens always come from the
    /// scanner, which is right for a language whose strings hold no code.
    pub text_kinds: &'static [&'static str],
    /// The kind of node that is a call, and its field for what is called, if that is not its first child.
    pub call: (&'static str, &'static str),
    /// The words that begin an import, for where there is no sound tree.
    pub import_words: &'static [&'static str],
}

pub struct Call<'a> {
    /// The last name before the arguments: `read` in `sys.stdin.read()`.
    pub name: &'a str,
    /// Whether it is called on something, as `read` is there.
    pub has_receiver: bool,
    /// Without quotes, if it is a string.
    pub first_argument: Option<&'a str>,
}

/// Text to put in the place of a range of a source.
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

pub struct Code<'a> {
    pub text: &'a str,
    pub notation: &'static Notation,
    tree: OnceCell<Option<Tree>>,
    tokens: OnceCell<Vec<Token<'a>>>,
}

impl<'a> Code<'a> {
    pub fn new(notation: &'static Notation, text: &'a str) -> Code<'a> {
        Code { text, notation, tree: OnceCell::new(), tokens: OnceCell::new() }
    }

    pub fn root(&self) -> Option<Node<'_>> {
        let tree = self.tree.get_or_init(|| parse(self.notation.grammar?(), self.text));
        tree.as_ref().map(Tree::root_node)
    }

    /// Whether there is a tree, and it has no errors. If not, the source may still be right.
    pub fn is_sound(&self) -> bool {
        self.root().is_some_and(|root| !root.has_error())
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().into_iter().flat_map(descendants)
    }

    pub fn text_of(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of a node's field; empty if it has no such field.
    pub fn field_text(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.text_of(child))
    }

    /// The tokens, less comments.
    pub fn tokens(&self) -> &[Token<'a>] {
        self.tokens.get_or_init(|| {
            let mut tokens = self.tokens_and_comments();
            tokens.retain(|token| token.kind != TokenKind::Comment);
            tokens
        })
    }

    pub fn tokens_and_comments(&self) -> Vec<Token<'a>> {
        // While it recovers from an error, the parser may take a string's content for code.
        if self.notation.text_kinds.is_empty() || !self.is_sound() {
            return self.notation.lexicon.scan(self.text);
        }
        let is_whole = |node: Node| {
            node.child_count() == 0 || is_comment(node) || self.is_string_content(node)
        };
        let nodes = self.root().into_iter();
        let nodes = nodes.flat_map(|root| descendants_where(root, |node| !is_whole(node)));
        let tokens = nodes.filter(|node| is_whole(*node)).map(|node| self.token_of(node));
        tokens.filter(|token| !token.text.is_empty()).collect()
    }

    fn is_string_content(&self, node: Node) -> bool {
        self.notation.text_kinds.contains(&node.kind())
    }

    fn token_of(&self, node: Node) -> Token<'a> {
        let text = self.text_of(node);
        let kind = if is_comment(node) {
            TokenKind::Comment
        } else if self.is_string_content(node) {
            TokenKind::Text
        } else if text.chars().all(is_in_word) {
            TokenKind::Word
        } else {
            TokenKind::Mark
        };
        Token { kind, text, start: node.start_byte() }
    }

    /// Whether a line ends between two tokens.
    pub fn breaks_line(&self, before: &Token, after: &Token) -> bool {
        self.text[before.end()..after.start].contains('\n')
    }

    /// Whether a comment stands behind a statement, as in `int n; // name: the player's`.
    pub fn trails_code(&self, comment: &Token) -> bool {
        let before = self.text[..comment.start].trim_end_matches([' ', '\t']);
        before.ends_with([';', ',', ')'])
    }

    pub fn calls(&self) -> Vec<Call<'a>> {
        if !self.is_sound() {
            return calls_among(self.tokens());
        }
        self.nodes().filter_map(|node| self.call_at(node)).collect()
    }

    /// What a node calls, if it is a call.
    pub fn callee_of<'tree>(&self, node: Node<'tree>) -> Option<Node<'tree>> {
        match self.notation.call {
            (kind, _) if node.kind() != kind => None,
            (_, "") => node.child(0),
            (_, field) => node.child_by_field_name(field),
        }
    }

    fn call_at(&self, node: Node) -> Option<Call<'a>> {
        let callee = self.callee_of(node)?;
        let name = self.text_of(callee).rsplit(|c| !is_in_word(c)).next()?;
        let arguments = node.child_by_field_name("arguments").map(children).unwrap_or_default();
        Some(Call {
            name,
            has_receiver: callee.end_byte() - name.len() > node.start_byte(),
            first_argument: arguments.first().map(|first| unquoted(self.text_of(*first))),
        })
    }

    /// The text with edits made, which must not overlap. Every line keeps its number.
    pub fn edited(&self, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|edit| edit.range.start);
        self.edited_within(0..self.text.len(), &edits)
    }

    /// Like [`Code::edited`], for a part of the text and for edits that are in order.
    pub fn edited_within(&self, part: Range<usize>, edits: &[Edit]) -> String {
        let mut result = String::new();
        let mut at = part.start;
        for edit in &edits[edits.partition_point(|edit| edit.range.start < part.start)..] {
            if edit.range.end > part.end {
                break;
            }
            if edit.range.start >= at {
                result.push_str(&self.text[at..edit.range.start]);
                result.push_str(&edit.text);
                result.extend(self.text[edit.range.clone()].matches('\n'));
                at = edit.range.end;
            }
        }
        result + &self.text[at..part.end]
    }
}

/// Takes every name before a parenthesis for a call.
fn calls_among<'a>(tokens: &[Token<'a>]) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    for (at, pair) in tokens.windows(2).enumerate() {
        if pair[0].is_word() && pair[1].is("(") {
            let first = tokens[at + 2..].iter().take(2).take_while(|token| !token.is(")"));
            let mut first = first.filter(|token| token.kind != TokenKind::Mark);
            calls.push(Call {
                name: pair[0].text,
                has_receiver: at > 0 && tokens[at - 1].is("."),
                first_argument: first.next().map(|token| token.text),
            });
        }
    }
    calls
}

pub fn unquoted(literal: &str) -> &str {
    literal.trim_matches(['"', '\'', '`'])
}
