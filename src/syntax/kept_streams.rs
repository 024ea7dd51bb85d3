//! Variables that take hold of standard input or output once, for the whole life of a program.

use regex::regex;
use tree_sitter::Node;

use super::code::Code;
use super::languages;
use super::parse::descendants_where;
use crate::settings::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
}

/// The line of the first, such as Java's `static Scanner in = new Scanner(System.in)`.
pub fn line_that_keeps(kept: Stream, language: &Language, source: &str) -> Option<usize> {
    let code = Code::new(languages::of(language).notation(), source);
    let stream = match kept {
        Stream::Input => regex!(r"\b(System\.in|stdin|os\.Stdin)\b"),
        Stream::Output => regex!(r"\b(System\.out|stdout|os\.Stdout)\b"),
    };
    let keeps_one = |node: &Node| {
        let text = code.text_of(*node);
        match node.kind() {
            // A static reader may as well be made on its first use.
            "field_declaration" => {
                regex!(r"\bstatic\b").is_match(text)
                    && (stream.is_match(text)
                        || kept == Stream::Input && regex!("Scanner|Reader").is_match(text))
                    && stream.is_match(source)
            }
            "assignment" | "var_declaration" | "import_from_statement" => stream.is_match(text),
            _ => false,
        }
    };
    let runs_when_loaded = |node: Node| {
        !regex!("function|method|constructor|func_literal|lambda|^if_").is_match(node.kind())
    };
    let found = descendants_where(code.root()?, runs_when_loaded).find(keeps_one)?;
    Some(found.start_position().row + 1)
}

#[test]
fn only_what_lasts_beyond_a_call_keeps_a_stream() {
    use crate::settings::Rules::{Go, Java, Python};
    for (rules, source, line) in [
        (Java, "class A {\nstatic Scanner in = new Scanner(System.in); }", Some(2)),
        (Java, "class A { Scanner in = new Scanner(System.in); }", None),
        (Java, "class A { static void f() { var in = new Scanner(System.in); } }", None),
        (Python, "import sys\ninput = sys.stdin.readline", Some(2)),
        (
            Python,
            "def f():\n    read = sys.stdin.read\nif __name__ == '__main__':\n    a = sys.stdin",
            None,
        ),
        (Go, "package a\nvar in = bufio.NewReader(os.Stdin)", Some(2)),
        (Go, "package a\nfunc f() { var in = os.Stdin }", None),
    ] {
        let language = Language { rules: Some(rules), ..Language::default() };
        assert_eq!(line_that_keeps(Stream::Input, &language, source), line, "{source}");
        assert_eq!(line_that_keeps(Stream::Output, &language, source), None, "{source}");
    }
}
