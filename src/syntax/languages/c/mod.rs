//! C, and all that C++ shares with it.
//!
//! A parser cannot see through macros, so `main` and includes are read from tokens.

mod portability;
mod preprocessor;

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use self::preprocessor::{Preprocessed, Reach};
use crate::syntax::code::{Code, Edit, Notation};
use crate::syntax::language::{
    Binding, Declaration, DeclarationKind, MisspeltHeader, Prepared, RawSource, Syntax,
    declarations_in, named,
};
use crate::syntax::parse::children;
use crate::syntax::scan::{self, Lexicon, Token};

pub static C: CFamily = CFamily {
    notation: &Notation {
        grammar: Some(|| tree_sitter_c::LANGUAGE.into()),
        lexicon: Lexicon::LIKE_C,
        text_kinds: &[],
        call: ("call_expression", "function"),
        import_words: &[],
    },
};

/// The name that a `void main` gets where it has to stay `void`.
const RENAMED_MAIN: &str = "void_main";

pub struct CFamily {
    pub notation: &'static Notation,
}

impl Syntax for CFamily {
    fn notation(&self) -> &'static Notation {
        self.notation
    }

    /// A `main` under `#ifdef TEST` is a helper's test of itself, and does not count.
    fn is_program(&self, code: &Code) -> bool {
        let source = Preprocessed::of(code);
        let is_compiled = |main: &Main| source.reach[main.name] == Reach::Likely;
        let stands_for_main = |tokens: &Vec<Token>| tokens.iter().skip(1).any(|one| one.is("main"));
        mains(&source.tokens).iter().any(|main| main.is_definition && is_compiled(main))
            || source.macros.iter().any(stands_for_main)
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        Preprocessed::of(code).includes.into_iter().map(|include| include.path).collect()
    }

    fn included_files(&self, code: &Code) -> Vec<String> {
        let includes = Preprocessed::of(code).includes.into_iter();
        includes.filter(|include| include.reach == Reach::Likely).map(|one| one.path).collect()
    }

    fn words_before_own_imports(&self) -> &'static [&'static str] {
        &["include"]
    }

    fn misspelt_headers(&self, code: &Code) -> Vec<MisspeltHeader> {
        portability::misspelt_headers(code)
    }

    fn windows_only_imports(&self) -> &'static [&'static str] {
        portability::WINDOWS_HEADERS
    }

    fn looks_like(&self, code: &Code, id: &str) -> bool {
        id == "c" && portability::is_plain_c(code, &self.imports(code))
    }

    fn bindings_made_by(&self, code: &Code, node: Node) -> Vec<Binding> {
        if !matches!(node.kind(), "using_declaration" | "namespace_alias_definition") {
            return Vec::new();
        }
        match children(node)[..] {
            [namespace]
                if namespace.kind() == "identifier"
                    || code.text_of(node).contains("namespace ") =>
            {
                vec![Binding::all_in(code.text_of(namespace))]
            }
            [name] => vec![Binding::of(code.text_of(name))],
            [alias, name] => vec![Binding::named(code.text_of(alias), code.text_of(name))],
            _ => Vec::new(),
        }
    }

    fn has_implicit_self(&self) -> bool {
        true
    }

    /// What lies under `#if 0` need not be code at all.
    fn live_text(&self, code: &Code) -> String {
        let mut live = code.text.to_owned();
        for range in Preprocessed::of(code).dead {
            let blank = |byte: u8| if byte == b'\n' { '\n' } else { ' ' };
            let blanks: String = code.text[range.clone()].bytes().map(blank).collect();
            live.replace_range(range, &blanks);
        }
        live
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        match node.kind() {
            "function_definition" => Some((DeclarationKind::Function, declared_name(node)?)),
            "class_specifier" | "struct_specifier" => named(DeclarationKind::Class, node)
                .filter(|_| node.child_by_field_name("body").is_some()),
            "preproc_function_def" | "preproc_def" => named(DeclarationKind::Alias, node),
            "init_declarator" => match node.child_by_field_name("value")?.kind() {
                "lambda_expression"
                | "identifier"
                | "qualified_identifier"
                | "pointer_expression" => Some((DeclarationKind::Alias, declared_name(node)?)),
                _ => None,
            },
            _ => None,
        }
    }

    fn declarations(&self, code: &Code) -> Vec<Declaration> {
        declarations_in(self, &Code::new(self.notation, &self.live_text(code)))
    }

    /// `void main` leaves an arbitrary exit code, which would read as a crash, and C++ refuses it.
    fn prepare(&self, code: &Code, raw: &RawSource) -> Prepared {
        let source = Preprocessed::of(code);
        let is_void = |main: &Main| main.name > 0 && source.tokens[main.name - 1].is("void");
        let (void_mains, int_mains): (Vec<_>, Vec<_>) =
            mains(&source.tokens).into_iter().partition(is_void);
        let text = match void_mains.iter().find(|main| has_hidden_return(code, &source, main)) {
            Some(main) => called_from_int_main(code, &source.tokens, main),
            None => {
                let mut edits = made_int(code, &source.tokens, &void_mains);
                // A bare `return` in old C's `main() { ... }` leaves an arbitrary exit code too.
                for main in &int_mains {
                    edits.extend(returning_zero(code, &source.tokens, main));
                }
                code.edited(edits)
            }
        };
        Prepared { stem: raw.stem.to_owned(), text }
    }
}

/// The name at the heart of a declarator such as `*Stack::top()`.
fn declared_name(declaration: Node) -> Option<Node> {
    let mut node = declaration.child_by_field_name("declarator")?;
    while !matches!(node.kind(), "identifier" | "field_identifier") {
        let inner = node.child_by_field_name("declarator").or(node.child_by_field_name("name"));
        node = inner.or(node.named_child(0))?;
    }
    Some(node)
}

/// A definition or prototype of the global `main`, by the indices of its tokens.
struct Main {
    name: usize,
    parameters: Range<usize>,
    is_definition: bool,
    /// Empty for a prototype.
    body: Range<usize>,
}

/// A source has one for each branch of an `#if` at most.
const MOST_MAINS: usize = 16;

fn mains(tokens: &[Token]) -> Vec<Main> {
    let closing = scan::closing_brackets(tokens);
    let count = |brace: &str| tokens.iter().filter(|token| token.is(brace)).count();
    // Macros and the branches of an `#if` can leave braces unpaired.
    let braces_pair_up = count("{") == count("}");
    let mut found = Vec::new();
    let mut at = 0;
    while at < tokens.len() && found.len() < MOST_MAINS {
        let is_member = at > 0 && [".", ">", ":"].iter().any(|mark| tokens[at - 1].is(mark));
        let opens_extern_c = at >= 4 && tokens[at - 4].is("extern");
        if tokens[at].is("{") && braces_pair_up && !opens_extern_c {
            at = closing[at].unwrap_or(at);
        } else if !is_member
            && scan::starts_with(&tokens[at..], &["main", "("])
            && let Some(close) = closing[at + 1]
        {
            let is_definition = tokens.get(close + 1).is_some_and(|next| !next.is(";"));
            let open = (close..tokens.len()).find(|&at| is_definition && tokens[at].is("{"));
            let body = open.map_or(0..0, |open| open..closing[open].unwrap_or(tokens.len()));
            found.push(Main { name: at, parameters: at + 2..close, is_definition, body });
        }
        at += 1;
    }
    found
}

/// Turns `void main` into `int main`, and its bare returns into `return 0`.
fn made_int(code: &Code, tokens: &[Token], mains: &[Main]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for main in mains {
        edits.push(Edit { range: tokens[main.name - 1].range(), text: "int".to_owned() });
        edits.extend(static_removed(tokens, main));
        edits.extend(returning_zero(code, tokens, main));
    }
    edits
}

fn returning_zero(code: &Code, tokens: &[Token], main: &Main) -> Vec<Edit> {
    let body = &tokens[main.body.clone()];
    if !scan::contains(body, &["return", ";"]) {
        return Vec::new();
    }
    let inner = inner_functions(code, body[0].start);
    let mut edits = Vec::new();
    for pair in body.windows(2).filter(|pair| scan::starts_with(pair, &["return", ";"])) {
        let next = inner.partition_point(|function| function.end <= pair[0].start);
        if !inner.get(next).is_some_and(|function| function.contains(&pair[0].start)) {
            edits.push(Edit { range: pair[0].range(), text: "return 0".to_owned() });
        }
    }
    edits
}

/// The linker would not see a `static` main.
fn static_removed(tokens: &[Token], main: &Main) -> Option<Edit> {
    let before = tokens[..main.name - 1].last().filter(|token| token.is("static"))?;
    Some(Edit { range: before.range(), text: String::new() })
}

/// The outermost lambdas, classes and `void` functions that begin after an offset.
fn inner_functions(code: &Code, after: usize) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for node in code.nodes() {
        // A macro before a block, as in `FOR(i) { ... }`, parses as a function of another type.
        let is_inner = matches!(node.kind(), "lambda_expression" | "field_declaration_list")
            || node.kind() == "function_definition" && code.field_text(node, "type") == "void";
        if is_inner && node.start_byte() >= found.last().map_or(after, |last| last.end) {
            found.push(node.byte_range());
        }
    }
    found
}

/// Whether `main` returns nothing in a way that cannot be edited where it stands: through a macro,
/// as in `return print_usage();`, or where no sound tree tells its returns from a lambda's.
fn has_hidden_return(code: &Code, source: &Preprocessed, main: &Main) -> bool {
    let body = &source.tokens[main.body.clone()];
    if scan::contains(body, &["return", ";"]) && !code.is_sound() {
        return true;
    }
    let mut suspects = HashSet::new();
    for definition in &source.macros {
        let returns_nothing = scan::contains(definition, &["return", ";"])
            || definition.last().is_some_and(|last| last.is("return"));
        if returns_nothing {
            suspects.insert(definition[0].text);
        }
    }
    let declarations =
        source.tokens.windows(3).filter(|three| three[0].is("void") && three[2].is("("));
    let void_functions: HashSet<&str> = declarations.map(|three| three[1].text).collect();
    body.windows(2).any(|pair| {
        pair[1].is_word()
            && (suspects.contains(pair[1].text)
                || pair[0].is("return") && void_functions.contains(pair[1].text))
    })
}

/// Renames `main`, and adds one at the end that calls it.
fn called_from_int_main(code: &Code, tokens: &[Token], main: &Main) -> String {
    let uses = tokens.iter().filter(|token| token.is("main"));
    let renamed = uses.map(|token| Edit { range: token.range(), text: RENAMED_MAIN.to_owned() });
    let parameters = &tokens[main.parameters.clone()];
    let commas = parameters.iter().filter(|token| token.is(",")).count();
    let takes_nothing = parameters.iter().all(|token| token.is("void"));
    let count = if takes_nothing { 0 } else { 3.min(commas + 1) };
    let declared = ["int count", "char **words", "char **environment"][..count].join(", ");
    let passed = ["count", "words", "environment"][..count].join(", ");
    let source = code.edited(renamed.collect());
    format!("{source}\nint main({declared}) {{ {RENAMED_MAIN}({passed}); return 0; }}\n")
}
