//! Runs tree-sitter within a budget of work, and walks its trees without recursion.
//!
//! A source that does not parse, is too large or takes too many steps is read token by token
//! instead, and still goes to its compiler. Entry points in C, C++, Java and Go are always read
//! from tokens, so that macros and new syntax do not hide them.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tree_sitter::{Language, LogType, Node, ParseOptions, ParseState, Parser, Tree};

/// A tree takes over a hundred times the memory of its text.
const LARGEST_PARSED: usize = 512 * 1024;

/// The parser is fed this many bytes at a time, so that reading the same text again is counted.
const CHUNK: usize = 128;

/// The parser reports once in a hundred steps. This many are enough for a few hundred lines.
const UNWATCHED_REPORTS: usize = 80;

/// How many trees each thread keeps. One student's files are asked about several times in a row.
const REMEMBERED: usize = 8;

struct Parsed {
    grammar: Language,
    text: String,
    tree: Option<Tree>,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
    static RECENT: RefCell<VecDeque<Parsed>> = const { RefCell::new(VecDeque::new()) };
}

/// The tree of a text, errors and all. There is none for a text that is too large or too costly.
pub fn parse(grammar: Language, text: &str) -> Option<Tree> {
    if text.len() > LARGEST_PARSED {
        return None;
    }
    RECENT.with_borrow_mut(|recent| {
        if let Some(known) = recent.iter().find(|old| old.grammar == grammar && old.text == text) {
            return known.tree.clone();
        }
        let tree = PARSER.with_borrow_mut(|parser| parse_within_budget(parser, &grammar, text));
        recent.truncate(REMEMBERED - 1);
        recent.push_front(Parsed { grammar, text: text.to_owned(), tree: tree.clone() });
        tree
    })
}

/// Work is counted in chunks read and in the parser's steps, never in time, so that a busy machine
/// gives the same answer.
fn parse_within_budget(parser: &mut Parser, grammar: &Language, text: &str) -> Option<Tree> {
    parser.reset();
    parser.set_language(grammar).expect("the grammars match the version of tree-sitter");
    let chunks_left = Cell::new(2_000 + text.len() / 2);
    let has_failed = Arc::new(AtomicBool::new(false));
    let mut tree = advance(parser, text, &chunks_left, UNWATCHED_REPORTS, &has_failed);
    if tree.is_none() {
        // Recovering from errors takes far more than linear time, so a long parse ends at its next
        // error. Only the log tells of one, and that is too slow to keep for every source.
        let flag = has_failed.clone();
        parser.set_logger(Some(Box::new(move |kind, message| {
            let is_recovery =
                ["resume version", "skip_token"].iter().any(|one| message.starts_with(one));
            if kind == LogType::Parse && is_recovery {
                flag.store(true, Ordering::Relaxed);
            }
        })));
        tree = advance(parser, text, &chunks_left, 200 + text.len() / 25, &has_failed);
        parser.set_logger(None);
    }
    tree.filter(|_| chunks_left.get() > 0)
}

/// Parses on from where the parser last stopped.
fn advance(
    parser: &mut Parser,
    text: &str,
    chunks_left: &Cell<usize>,
    mut reports_left: usize,
    has_failed: &AtomicBool,
) -> Option<Tree> {
    let mut read = |at: usize, _| {
        chunks_left.set(chunks_left.get().saturating_sub(1));
        let rest = text.as_bytes().get(at..).filter(|_| chunks_left.get() > 0).unwrap_or_default();
        &rest[..rest.len().min(CHUNK)]
    };
    let mut report = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        let stops = reports_left == 0 || has_failed.load(Ordering::Relaxed);
        if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut report);
    parser.parse_with_options(&mut read, None, Some(options))
}

/// A node and all below it, in the order of the text.
pub fn descendants(root: Node) -> impl Iterator<Item = Node> {
    descendants_where(root, |_| true)
}

/// Like [`descendants`], but only looks inside the nodes that `enters` accepts.
pub fn descendants_where<'tree>(
    root: Node<'tree>,
    enters: impl Fn(Node) -> bool,
) -> impl Iterator<Item = Node<'tree>> {
    let mut cursor = root.walk();
    let mut is_done = false;
    std::iter::from_fn(move || {
        if is_done {
            return None;
        }
        let node = cursor.node();
        if !(enters(node) && cursor.goto_first_child()) {
            while !is_done && !cursor.goto_next_sibling() {
                is_done = !cursor.goto_parent();
            }
        }
        Some(node)
    })
}

/// The children of a node, less punctuation, keywords and comments.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !is_comment(*child)).collect()
}

/// The children of a node, with all of those.
pub fn all_children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

pub fn is_comment(node: Node) -> bool {
    node.is_named() && node.kind().ends_with("comment")
}

/// The nodes around one, outermost first. `Node::parent` would start from the root for each.
pub fn ancestors<'tree>(root: Node<'tree>, node: Node<'tree>) -> impl Iterator<Item = Node<'tree>> {
    let path = std::iter::successors(Some(root), move |above| above.child_with_descendant(node));
    path.take_while(move |above| *above != node)
}
