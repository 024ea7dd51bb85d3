//! Tells starter code from a solution, where its text shows that.

use regex::regex;

use crate::files::is_header;
use crate::intake::Candidate;
use crate::syntax;

/// Whether sources are still to be written: they are blank, most of their functions do nothing,
/// or one that does nothing has a remark that says so.
pub fn are_stubs<'c, 'a: 'c>(sources: impl IntoIterator<Item = &'c Candidate<'a>>) -> bool {
    let readings = Vec::from_iter(sources.into_iter().filter_map(Reading::of));
    let hollow: usize = readings.iter().map(|one| one.hollow).sum();
    let functions: usize = readings.iter().map(|one| one.functions).sum();
    !readings.is_empty() && readings.iter().all(|one| one.is_blank)
        || readings.iter().any(|one| one.has_a_gap)
        || hollow * 2 > functions
}

struct Reading {
    is_blank: bool,
    functions: usize,
    /// How many of them do nothing.
    hollow: usize,
    /// A remark asks for code where there is none.
    has_a_gap: bool,
}

impl Reading {
    /// Functions are known by how R, PHP, Racket, OCaml and Haskell begin them.
    fn without_a_parser(text: &str) -> Reading {
        let code = regex!(r"(?m)^\s*(#|;|//|-- ).*|<\?php|\(\*(?s:.*?)\*\)").replace_all(text, "");
        let head = regex!(
            r"(?m)\bfunction\b[ \w]*\([^{}]*\)[^{}()]*\{|^\(define \([^()]*\)|^let \w[^=\n]*=|^[a-z][^=\n:]*[^<=!>\n]=\s"
        );
        let placeholder = regex!(
            r#"^\s*(\}|(return ?)?\(?(NULL|null|NA)\)?;?\s*\}|(stop\(|throw |\(error |failwith |error ")|undefined\b|\(?(\.\.\.|void)\))"#
        );
        let bodies = Vec::from_iter(head.find_iter(&code).map(|found| &code[found.end()..]));
        let hollow = bodies.iter().filter(|body| placeholder.is_match(body)).count();
        let is_blank = code.trim().is_empty();
        let has_a_gap = (is_blank || hollow > 0) && asks_for_code(text);
        Reading { is_blank, functions: bodies.len(), hollow, has_a_gap }
    }

    fn of(source: &Candidate) -> Option<Reading> {
        let (language, text) = (source.language?, &source.text);
        if language.rules.is_none() {
            return Some(Reading::without_a_parser(text));
        }
        let code = syntax::without_remarks(language, text);
        let names = syntax::function_names(language, text);
        let is_blank = code.trim().is_empty();
        let mut reading = Reading {
            is_blank,
            functions: names.len(),
            hollow: 0,
            has_a_gap: is_blank && asks_for_code(text),
        };
        for (name, place) in hollow_functions(&code) {
            let is_declared = names.iter().any(|own| own.rsplit(':').next() == Some(name));
            reading.hollow += usize::from(is_declared && !is_header(&source.file.path));
            reading.has_a_gap |= is_declared && text.get(place).is_some_and(asks_for_code);
        }
        Some(reading)
    }
}

/// Eclipse leaves its own remark in finished code.
fn asks_for_code(text: &str) -> bool {
    regex!(
        r"(?i)\b(todo|fixme|your (code|solution)|code here|implement (me|this)|fill (this )?in)\b"
    )
    .is_match(text)
        && !text.contains("Auto-generated")
}

/// The name and the place of each function with no body but a placeholder. `code` has no remarks.
fn hollow_functions(code: &str) -> Vec<(&str, std::ops::Range<usize>)> {
    let placeholder = regex!(
        r#"(?x) ^ (
            pass | \.\.\.
            | return ( \s+ (-?[01](\.0)? | [Ff]alse | None | null(ptr)? | NULL | nil | undefined | "" | '' | \[\]) )?
            | (raise|throw|panic|todo!|unimplemented!|TODO) .*
        )? ;? $"#
    );
    let mut bodies = Vec::new();
    let in_braces = regex!(r"(\w+)\s*(?:=\s*(?:function)?\s*)?\([^(){};]*\)[^(){};]*\{([^{}]*)\}");
    for found in in_braces.captures_iter(code) {
        bodies.extend(
            found.get(1).zip(found.get(2)).map(|(name, body)| (name.as_str(), body.range())),
        );
    }
    for found in regex!(r"(?m)^([ \t]*)def (\w+)\([^()]*\)[^:\n]*:").captures_iter(code) {
        let start = found.get(0).map_or(0, |head| head.end());
        let is_within = |(number, line): &(usize, &str)| {
            *number == 0
                || line.trim().is_empty()
                || line.len() - line.trim_start().len() > found[1].len()
        };
        let lines = code[start..].split_inclusive('\n').enumerate().take_while(is_within);
        let end = start + lines.map(|(_, line)| line.len()).sum::<usize>();
        bodies.extend(found.get(2).map(|name| (name.as_str(), start..end)));
    }
    bodies.retain(|(_, body)| placeholder.is_match(code[body.clone()].trim()));
    bodies
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::File;
    use crate::settings::Languages;

    fn is_stub(path: &str, text: &str) -> bool {
        are_stubs([&Candidate::new(&File::new(path, text.as_bytes()), &Languages::built_in())])
    }

    #[test]
    fn code_that_is_still_to_be_written_is_a_stub() {
        let stubs = [
            ("a.py", "# Read two numbers.\n"),
            ("a.py", "def add(a, b):\n    \"\"\"Adds.\"\"\"\n    raise NotImplementedError\n"),
            (
                "a.py",
                "def a():\n    return f(1)\ndef b():\n    return f(2)\ndef c():\n    ## ADD YOUR CODE\n    pass\n",
            ),
            ("a.c", "int add(int a, int b) {\n    return 0;\n}\n"),
            ("a.cpp", "Vec::Vec() {\n}\nVec::~Vec() {\n}\n"),
            ("A.java", "class A { int f() { throw new UnsupportedOperationException(\"x\"); } }"),
            ("a.rs", "pub fn f(a: u8) -> u8 {\n    todo!()\n}\n"),
            ("a.js", "function f(a) {\n  // your code here\n}\n"),
        ];
        for (path, text) in stubs {
            assert!(is_stub(path, text), "{text}");
        }
    }

    #[test]
    fn a_solution_may_keep_the_remarks_of_its_stub() {
        let solutions = [
            ("a.py", "# your code here\nprint(1)\n"),
            ("a.py", "def add(a, b):\n    # TODO\n    return a + b\n"),
            ("a.c", "int f(int n) { if (n < 1) { return 0; } while (g()) {} return n; }"),
            ("A.java", "class A { A() {} int f(int n) { return n; } }"),
        ];
        for (path, text) in solutions {
            assert!(!is_stub(path, text), "{text}");
        }
    }
}

#[test]
fn a_stub_is_told_from_a_solution_in_a_language_without_a_parser() {
    let languages = crate::settings::Languages::built_in();
    for (path, stub, solved) in [
        (
            "a.R",
            "f <- function(x) {\n  # Twice.\n  return(NULL)\n}",
            "f <- function(x) {\n  2 * x\n}",
        ),
        (
            "a.rkt",
            "#lang racket\n(define (f x)\n  (error \"later\"))",
            "#lang racket\n(define (f x) x)",
        ),
        ("a.ml", "let f x = failwith \"later\"", "let f x = 2 * x"),
        ("a.hs", "f :: Int -> Int\nf x = undefined", "f :: Int -> Int\nf x = 2 * x"),
        ("a.php", "<?php\nfunction f($x) {}", "<?php function f($x) { return 2 * $x; }"),
    ] {
        let is_stub = |text: &str| {
            are_stubs([&Candidate::new(
                &crate::files::File::new(path, text.as_bytes()),
                &languages,
            )])
        };
        assert_eq!([stub, solved].map(is_stub), [true, false], "{path}");
    }
}
