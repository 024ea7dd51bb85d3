//! The names that a source gives to the library's own lists, sets and maps.
//!
//! A method that is called on one is the library's, even if the student has one of that name, as in
//! `def pop(self): return self.items.pop()`.

use std::collections::HashSet;

use crate::syntax::scan::Token;

const TYPES: &[&str] = &[
    "list",
    "dict",
    "set",
    "deque",
    "defaultdict",
    "vector",
    "map",
    "unordered_map",
    "unordered_set",
    "queue",
    "stack",
    "Array",
    "List",
    "ArrayList",
    "LinkedList",
    "ArrayDeque",
    "Deque",
    "Map",
    "HashMap",
    "TreeMap",
    "Set",
    "HashSet",
    "TreeSet",
    "Dictionary",
    "Vec",
    "VecDeque",
];

/// How many tokens a type's parameters may take.
const LONGEST_TYPE: usize = 16;

/// A type among the student's own `classes` is no library's.
pub fn names(tokens: &[Token], classes: &HashSet<String>) -> HashSet<String> {
    let is_a_type =
        |token: &Token| TYPES.iter().any(|it| token.is(it)) && !classes.contains(token.text);
    let mut names = HashSet::new();
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_word()) {
        let after = &tokens[at + 1..];
        let is_given_one = match after {
            [sign, new, made, ..] if sign.is("=") && new.is("new") => is_a_type(made),
            [sign, value, ..] if sign.is("=") => value.is("[") || is_a_type(value),
            [sign, kind, ..] if sign.is(":") => is_a_type(kind),
            _ => false,
        };
        let declared = if is_a_type(token) { name_after_parameters(after) } else { None };
        names.extend(is_given_one.then_some(token.text).or(declared).map(str::to_owned));
    }
    names
}

/// `items` in `<int> items`.
fn name_after_parameters<'t>(tokens: &[Token<'t>]) -> Option<&'t str> {
    let mut depth = 0;
    let end = tokens.iter().take(LONGEST_TYPE).position(|token| {
        depth += token.text.matches('<').count() as i32 - token.text.matches('>').count() as i32;
        depth <= 0
    })?;
    tokens.get(end + 1).filter(|name| end > 0 && name.is_word()).map(|name| name.text)
}

#[test]
fn a_container_is_known_by_its_type_or_its_value() {
    use crate::syntax::{code::Code, languages};
    let all = crate::settings::Languages::built_in();
    for (language, source) in [
        ("python3", "self.items = []\nself.other = Stack()\nself.own = List()"),
        ("java", "class A { ArrayList<Map<K, V>> items; A other; List<K> own = new List<>(); }"),
        ("cpp", "struct A { std::vector<int> items; A *other; };"),
        ("rust", "struct A { items: Vec<i32>, other: Box<A> }"),
    ] {
        let code = Code::new(languages::of(all.get(language).unwrap()).notation(), source);
        let found = names(code.tokens(), &HashSet::from(["List".to_owned()]));
        assert_eq!(Vec::from_iter(found), ["items"], "{source}");
    }
}
