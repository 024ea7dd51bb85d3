//! Takes out of a file of tests whatever disables a test on every machine.

use std::sync::LazyLock;

use regex::{Captures, Regex, regex};

use super::code::{Code, Edit};
use super::languages;
use super::scan::{Token, TokenKind};
use crate::settings::{Language, Rules};

/// A mark in the code, and what stands in its place.
struct Mark {
    rules: &'static [Rules],
    /// It starts at a token. If its group `call` matches, the arguments that follow are a part of it.
    pattern: Regex,
    replacement: &'static str,
}

static MARKS: LazyLock<Vec<Mark>> = LazyLock::new(|| {
    const JVM: &[Rules] = &[Rules::Java, Rules::Kotlin];
    const JS: &[Rules] = &[Rules::Javascript, Rules::Typescript];
    const PYTHON: &[Rules] = &[Rules::Python];
    let table: [(&[Rules], &str, &str); 9] = [
        (JVM, r"(?<call>@(org\.junit\.(jupiter\.api\.)?)?(Disabled|Ignore)\b)", ""),
        (&[Rules::Rust], r#"#\[\s*ignore\s*(=\s*"(\\.|[^"\\])*"\s*)?\]"#, ""),
        (JS, r"x(?<rest>(it|test|describe)(\s*\(|\.each\b))", "$rest"),
        (JS, r"(?<rest>(it|test|describe|suite)(\.concurrent)?)\.skip\b", "$rest"),
        (
            JS,
            r#"(?<rest>(it|test|describe|suite)\(\s*('.*?'|".*?"|`.*?`)\s*,\s*\{\s*skip:\s*)(true|'.*?'|".*?")"#,
            "${rest}false",
        ),
        (PYTHON, r"(?<call>@(unittest\.|pytest\.mark\.|mark\.)?skip\b)", ""),
        // As a value, it becomes a mark that does nothing.
        (PYTHON, r"(?<call>pytest\.mark\.skip\b)", "pytest.mark.filterwarnings()"),
        (
            &[Rules::C, Rules::Cpp],
            r#"TEST_IGNORE(_MESSAGE)?\s*\(\s*("(\\.|[^"\\])*")?\s*\)\s*;"#,
            ";",
        ),
        (&[Rules::Ruby], r"(?m)skip[ \t]*$", ""),
    ];
    let mark = |(rules, pattern, replacement)| {
        let pattern = Regex::new(&format!(r"\A(?:{pattern})")).expect("the table is valid");
        Mark { rules, pattern, replacement }
    };
    table.into_iter().map(mark).collect()
});

/// The source with its disabled tests enabled, or None if it has none. Lines keep their numbers.
pub fn with_tests_enabled(language: &Language, source: &str) -> Option<String> {
    let rules = language.rules?;
    let code = Code::new(languages::of(language).notation(), source);
    let tokens = code.tokens();
    let mut edits = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_a_member = at > 0 && tokens[at - 1].is(".");
        if token.kind != TokenKind::Text && !is_a_member {
            let mut marks = MARKS.iter().filter(|mark| mark.rules.contains(&rules));
            edits.extend(marks.find_map(|mark| mark.edit(source, &tokens[at..])));
        }
    }
    if matches!(rules, Rules::C | Rules::Cpp) {
        edits.extend(in_names_and_tags(tokens));
    }
    (!edits.is_empty()).then(|| code.edited(edits))
}

impl Mark {
    fn edit(&self, source: &str, tokens: &[Token]) -> Option<Edit> {
        let start = tokens[0].start;
        let found = self.pattern.captures(&source[start..])?;
        let mut end = start + found[0].len();
        if found.name("call").is_some() {
            let after = &tokens[tokens.partition_point(|token| token.start < end)..];
            end = arguments(after).last().map_or(end, Token::end);
        }
        let mut text = String::new();
        found.expand(self.replacement, &mut text);
        // The line ends of what is replaced are put back after it.
        Some(Edit { range: start..end, text: text.replace('\n', " ") })
    }
}

/// The tokens up to the parenthesis that closes the first one. Empty if they start otherwise.
fn arguments<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        if depth <= 0 {
            return if at == 0 { &[] } else { &tokens[..=at] };
        }
    }
    &[]
}

/// GoogleTest disables by a name, which a fixture's class shares, and Catch2 hides by a tag.
fn in_names_and_tags(tokens: &[Token]) -> Vec<Edit> {
    let mut heads: Vec<&Token> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.is_word() && regex!(r"^(\w+_)?(TEST|SCENARIO)(_\w+)?$").is_match(token.text) {
            heads.extend(arguments(&tokens[at + 1..]));
        }
    }
    let mut edits = Vec::new();
    for token in tokens.iter().filter(|token| token.is_word()) {
        let name = token.text.strip_prefix("DISABLED_");
        if let Some(name) = name.filter(|_| heads.iter().any(|head| head.is(token.text))) {
            edits.push(Edit { range: token.range(), text: name.to_owned() });
        }
    }
    for token in heads.iter().filter(|token| token.kind == TokenKind::Text) {
        let tag = regex!(r"\[(?:\.|!?hide)\]|(\[)\.(\w)");
        let shown = |found: &Captures| {
            String::from_iter(found.iter().skip(1).flatten().map(|it| it.as_str()))
        };
        if token.text.starts_with('[') && tag.is_match(token.text) {
            edits.push(Edit {
                range: token.range(),
                text: tag.replace_all(token.text, shown).into_owned(),
            });
        }
    }
    edits
}

#[test]
fn only_what_always_disables_a_test_is_taken_out() {
    let table = [
        (
            "java",
            "class T { «@Disabled(\"a (b\")» @DisabledOnOs(MAC) «@Ignore» void f() { g(\"@Ignore\"); } }",
        ),
        ("rust", "#[test] «#[ignore]» «#[ignore = \"slow\"]» fn f() {} // #[ignore]"),
        (
            "javascript",
            "«x»it('xit(', f); test«.skip».each([1])('a', f); a.xit(1); test.skipIf(a); exit(1)",
        ),
        (
            "python3",
            "«@unittest.skip('a')»\n«@pytest.mark.skip»\n@unittest.skipIf(a, 'b')\ndef f(): pass\n",
        ),
        ("c", "#define TEST_IGNORE() stop()\nvoid f(void) { «TEST_IGNORE()»; }"),
        (
            "cpp",
            "class «DISABLED_»A {};\nTEST_F(«DISABLED_»A, «DISABLED_»b) { f(DISABLED_STATE); }",
        ),
        ("cpp", "TEST_CASE(\"a [.]\", \"«[.]»[«.»slow]«[!hide]»\") { f(\"[.]\"); }"),
    ];
    let all = crate::settings::Languages::built_in();
    let enabled = |id: &str, source: &str| with_tests_enabled(all.get(id).unwrap(), source);
    for (id, marked) in table {
        let wanted = regex!("«.*?»").replace_all(marked, "");
        assert_eq!(enabled(id, &marked.replace(['«', '»'], "")).as_deref(), Some(&*wanted));
        assert_eq!(enabled(id, &wanted), None);
    }
    let node = enabled("javascript", "test('a', { skip: true }, f)").unwrap();
    assert_eq!(node, "test('a', { skip: false }, f)");
    let all_of_a_file = enabled("python3", "pytestmark = pytest.mark.skip(reason='a')").unwrap();
    assert_eq!(all_of_a_file, "pytestmark = pytest.mark.filterwarnings()");
}
