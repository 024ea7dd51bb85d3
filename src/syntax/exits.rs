//! The calls by which a source can end its whole process with the code 0.

use std::ops::Range;

use super::code::{Code, Edit};
use super::languages;
use super::questions::function_names;
use super::scan::{Token, TokenKind};
use crate::settings::{Language, Rules};

const NAMES: &[&str] = &[
    "exit",
    "_exit",
    "_Exit",
    "quick_exit",
    "quit",
    "Exit",
    "SystemExit",
    "halt",
    "exitProcess",
    "reallyExit",
];

/// What may stand before one of those names. After any other, it is a method of the student's.
const OWNERS: &[&str] =
    &["sys", "os", "builtins", "std", "process", "Process", "System", "Environment", "Kernel"];

/// Words after which a name is used. After any other, as in `void quit()`, it is being defined.
const LEADS: &[&str] = &["return", "else", "do", "then", "raise", "and", "or", "in"];

/// How many tokens an exit code may take.
const LONGEST_CODE: usize = 64;

struct Exit {
    /// With its owner, as in `std::exit`.
    name: Range<usize>,
    /// The code, with its brackets if it has any. It is empty for a bare `exit`.
    code: Range<usize>,
}

/// The source with each such call giving another code, or None if it has none.
pub fn with_exit_code(language: &Language, source: &str, code: u8) -> Option<String> {
    let is_shell = language.rules == Some(Rules::Shell);
    let text = if is_shell { format!(" {code}") } else { format!("({code})") };
    edited(language, source, |exit| Edit { range: exit.code, text: text.clone() })
}

/// The source with each such call going to another function, or None if it has none.
pub fn with_exits_calling(language: &Language, source: &str, function: &str) -> Option<String> {
    edited(language, source, |exit| Edit { range: exit.name, text: function.to_owned() })
}

fn edited(language: &Language, source: &str, edit: impl Fn(Exit) -> Edit) -> Option<String> {
    let code = Code::new(languages::of(language).notation(), source);
    let tokens = &with_bare_words(language, &code);
    let mut candidates =
        (0..tokens.len()).filter(|&at| NAMES.iter().any(|it| tokens[at].is(it))).peekable();
    candidates.peek()?;
    let defined = function_names(language, source);
    let mut edits: Vec<Edit> = Vec::new();
    let mut done = 0;
    for at in candidates {
        let Some(start) = start_of_call(&code, tokens, at, &defined).filter(|start| *start >= done)
        else {
            continue;
        };
        let Some(range) = code_that_may_be_zero(language, &code, tokens, at) else { continue };
        done = range.end;
        edits.push(edit(Exit { name: start..tokens[at].end(), code: range }));
    }
    (!edits.is_empty()).then(|| code.edited(edits))
}

/// In a shell, a command and its arguments are scanned as text.
fn with_bare_words<'a>(language: &Language, code: &Code<'a>) -> Vec<Token<'a>> {
    let mut tokens = code.tokens().to_vec();
    if language.rules == Some(Rules::Shell) {
        let texts = tokens.iter_mut().filter(|token| token.kind == TokenKind::Text);
        let is_bare = |token: &&mut Token| !code.text[..token.start].ends_with(['"', '\'']);
        texts.filter(is_bare).for_each(|token| token.kind = TokenKind::Word);
    }
    tokens
}

/// Where the name at `at` begins, with its owner, unless it is no use of the library's function.
fn start_of_call(code: &Code, tokens: &[Token], at: usize, defined: &[String]) -> Option<usize> {
    let (before, name) = (&tokens[..at], &tokens[at]);
    let is_a_joint = |token: &&Token| [".", "::", ":", "->"].iter().any(|mark| token.is(mark));
    let joints = before.iter().rev().take(2).take_while(is_a_joint).count();
    let is_owned = joints == 2 || joints == 1 && !before[at - 1].is(":");
    let Some(previous) = before[..at - joints].last() else { return Some(name.start) };
    if is_owned {
        let is_of_a_runtime = name.is("halt") || name.is("exit") && previous.is(")");
        let is_known = OWNERS.iter().any(|owner| previous.is(owner)) || is_of_a_runtime;
        let is_global =
            !previous.is_word() && !previous.is(")") && code.text[..name.start].ends_with("::");
        return if is_global {
            Some(before[at - joints].start)
        } else {
            is_known.then_some(previous.start)
        };
    }
    let is_defined_here = joints == 0
        && previous.is_word()
        && !LEADS.contains(&previous.text)
        && !code.breaks_line(previous, name);
    (!is_defined_here && defined.iter().all(|own| own != name.text)).then_some(name.start)
}

/// None if the name at `at` is not called, or is called with a code that is surely not 0.
fn code_that_may_be_zero(
    language: &Language,
    code: &Code,
    tokens: &[Token],
    at: usize,
) -> Option<Range<usize>> {
    let (name, after) = (&tokens[at], &tokens[at + 1..]);
    let next = after.first().filter(|next| !code.breaks_line(name, next));
    if next.is_some_and(|next| next.is("(")) {
        let mut depth = 0;
        let last = after.iter().take(LONGEST_CODE).position(|token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            depth == 0
        })?;
        return may_be_zero(&after[1..last]).then(|| name.end()..after[last].end());
    }
    let needs_no_brackets =
        matches!(language.rules, Some(Rules::Ruby | Rules::Shell)) && name.is("exit");
    let is_raised = name.is("SystemExit") && tokens[..at].last().is_some_and(|it| it.is("raise"));
    match next.filter(|next| next.is_word() && !["if", "unless", "from"].contains(&next.text)) {
        _ if !needs_no_brackets && !is_raised => None,
        Some(word) => word.is("0").then(|| name.end()..word.end()),
        None if next.is_some_and(|next| !next.is(";") && !next.is("}") && !next.is_word()) => None,
        None => Some(name.end()..name.end()),
    }
}

fn may_be_zero(code: &[Token]) -> bool {
    let is_a_failure = |token: &Token| {
        token.is("EXIT_FAILURE") || token.text.parse::<u32>().is_ok_and(|number| number != 0)
    };
    match code {
        [only] => !is_a_failure(only),
        [sign, number] if sign.is("-") => !is_a_failure(number),
        _ => code.iter().all(|token| token.kind != TokenKind::Text),
    }
}

#[test]
fn only_the_librarys_exits_that_may_give_zero_are_changed() {
    let languages = crate::settings::Languages::built_in();
    for (language, source, changed) in [
        (
            "c",
            "void f(int n) { if (n) exit(1); else exit(0); _exit(n); }",
            Some("void f(int n) { if (n) exit(1); else exit(9); _exit(9); }"),
        ),
        ("c", "void f() { exit(EXIT_FAILURE); exit(-1); /* exit(0) */ puts(\"exit(0)\"); }", None),
        ("cpp", "void quit() {}\nvoid f(Menu m) { quit(); m.exit(); }", None),
        (
            "cpp",
            "void f() { std::exit(EXIT_SUCCESS); ::_Exit(0); }",
            Some("void f() { std::exit(9); ::_Exit(9); }"),
        ),
        (
            "python3",
            "x = y\nquit()\nif x: sys.exit(f(0))\nraise SystemExit\n",
            Some("x = y\nquit(9)\nif x: sys.exit(9)\nraise SystemExit(9)\n"),
        ),
        ("python3", "def exit(self): sys.exit('no')\ntry: pass\nexcept SystemExit: pass\n", None),
        (
            "java",
            "class A { void f() { Runtime.getRuntime().halt(0); System.exit(0); } }",
            Some("class A { void f() { Runtime.getRuntime().halt(9); System.exit(9); } }"),
        ),
        ("ruby", "exit if done\nexit 1\nexit\n", Some("exit(9) if done\nexit 1\nexit(9)\n")),
        ("shell", "f() { exit 0; }\nexit 2\n", Some("f() { exit 9; }\nexit 2\n")),
    ] {
        let language = languages.get(language).unwrap();
        assert_eq!(with_exit_code(language, source, 9).as_deref(), changed, "{source}");
    }
}
