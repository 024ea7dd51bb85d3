//! What mending has to know of each compiled language: where its errors are, and how to write a stub.

use regex::{Captures, regex};
use serde_json::Value;

/// What a stub writes before its reason.
pub const STUB_MARK: &str = "judge cannot go on: ";

/// A path as the compiler gives it. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub path: String,
    pub line: usize,
    pub column: Option<usize>,
}

#[derive(Debug, Default)]
pub struct CompileError {
    /// Where it is, and where that code is used from: the outermost use first.
    pub places: Vec<Place>,
    pub text: String,
}

#[derive(Clone, Copy)]
pub enum Compiler {
    Javac,
    /// For tests in C++, and in C.
    Gcc,
    Cc,
    Rustc,
    Go,
}

impl Compiler {
    pub fn language(self) -> &'static str {
        match self {
            Compiler::Javac => "java",
            Compiler::Gcc => "cpp",
            Compiler::Cc => "c",
            Compiler::Rustc => "rust",
            Compiler::Go => "go",
        }
    }

    /// A function's body that writes a line and ends the process. An exception
    /// would not do, since a test may catch it, or even expect it.
    pub fn stub(self, line: &str) -> String {
        let stub = match self {
            Compiler::Javac => {
                r#"{ new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.err), true)
                    .println("LINE"); java.lang.Runtime.getRuntime().halt(0); throw new java.lang.Error(); }"#
            }
            Compiler::Gcc => r#"{ __builtin_puts("LINE"); ::exit(0); }"#,
            Compiler::Cc => r#"{ extern void exit(int); __builtin_puts("LINE"); exit(0); }"#,
            Compiler::Rustc => {
                r#"{ #![allow(warnings)] let _ = ::std::io::Write::write_all(&mut ::std::io::stderr(), b"LINE");
                    ::std::process::exit(0) }"#
            }
            Compiler::Go => r#"{ go func() { panic("LINE") }(); select {} }"#,
        };
        regex!(r"\n *").replace_all(stub, "").replace("LINE", line)
    }

    pub fn errors(self, said: &str) -> Vec<CompileError> {
        match self {
            Compiler::Javac => of_javac(said),
            Compiler::Gcc | Compiler::Cc => of_gcc(said),
            Compiler::Rustc => said.lines().filter_map(of_rustc).flatten().collect(),
            Compiler::Go => of_go(said),
        }
    }
}

/// From a match whose groups are the path, the line and perhaps the column.
fn place(found: &Captures) -> Place {
    let number = |at: usize| found.get(at)?.as_str().parse().ok();
    Place { path: found[1].to_owned(), line: number(2).unwrap_or(0), column: number(3) }
}

fn of_javac(said: &str) -> Vec<CompileError> {
    let error = regex!(r"(?m)^(.+\.java):(\d+): error: .*\n(?:.*\n( *)\^\n)?(?: .*\n)*");
    let read = |found: Captures| {
        let column = found.get(3).map(|before_the_caret| before_the_caret.len() + 1);
        CompileError { places: vec![Place { column, ..place(&found) }], text: found[0].to_owned() }
    };
    error.captures_iter(said).map(read).collect()
}

fn of_go(said: &str) -> Vec<CompileError> {
    let error = regex!(r"(?m)^(\S.*?\.go):(\d+):(\d+): .*\n(?:\t.*\n)*");
    let read = |found| CompileError { places: vec![place(&found)], text: found[0].to_owned() };
    error.captures_iter(said).map(read).collect()
}

/// An error in a template or a macro is charged to the code that uses it. GCC tells of a template's
/// uses once, before its errors, and of a macro's after each. Clang tells of both after each.
fn of_gcc(said: &str) -> Vec<CompileError> {
    let mut errors: Vec<CompileError> = Vec::new();
    let (mut uses, mut is_in_an_error) = (Vec::new(), false);
    for line in said.split_inclusive('\n') {
        let Some(found) = regex!(r"^(\S.*?):(\d+):(\d+): +(.*)").captures(line) else {
            if regex!(r"^\S.*: (In |At global)").is_match(line) {
                uses.clear();
            } else if is_in_an_error
                && line.starts_with(' ')
                && let Some(error) = errors.last_mut().filter(|it| it.text.lines().count() < 3)
            {
                error.text.push_str(line);
            }
            continue;
        };
        let what = &found[4];
        if regex!("^(fatal )?error: ").is_match(what) {
            is_in_an_error = true;
            let places = [uses.clone(), vec![place(&found)]].concat();
            errors.push(CompileError { places, text: line.to_owned() });
        } else if what.starts_with("warning: ") {
            is_in_an_error = false;
        } else if regex!("^((recursively )?required (from|by)|in .constexpr. expansion)")
            .is_match(what)
        {
            uses.insert(0, place(&found));
        } else if regex!("^note: (in expansion of macro|in inst.* requested here)").is_match(what)
            && let Some(error) = errors.last_mut().filter(|_| is_in_an_error)
        {
            error.places.insert(uses.len().min(error.places.len()), place(&found));
        }
    }
    errors
}

/// One line of Cargo's JSON. It is one error for each of its places, as in a `use` of several names.
fn of_rustc(line: &str) -> Option<Vec<CompileError>> {
    let message = serde_json::from_str::<Value>(line).ok()?["message"].take();
    let text = message["rendered"].as_str().filter(|_| message["level"] == "error")?;
    let spans = message["spans"].as_array()?.iter().filter(|span| span["is_primary"] == true);
    let read = |span: &Value| {
        let uses = std::iter::successors(Some(span), |span| span["expansion"].get("span"));
        let mut places = Vec::from_iter(uses.filter_map(place_of_span));
        places.reverse();
        CompileError { places, text: text.to_owned() }
    };
    Some(spans.map(read).collect())
}

fn place_of_span(span: &Value) -> Option<Place> {
    let number = |key: &str| span[key].as_u64().map(|number| number as usize);
    let path = span["file_name"].as_str()?.to_owned();
    Some(Place { path, line: number("line_start")?, column: number("column_start") })
}

#[test]
fn an_error_in_a_template_is_charged_to_its_use_and_a_warning_to_nothing() {
    let said = "box.h: In instantiation of 'T Box<T>::get()':\n\
                t.cpp:4:9:   required from 'void check(T)'\n\
                t.cpp:9:3:   required from here\n\
                box.h:2:5: error: no match\n\
                box.h:3:5: error: no value\n\
                t.cpp: In function 'void f()':\n\
                lib.h:7:1: warning: odd\n\
                t.cpp:12:1: note: in expansion of macro 'M'\n\
                lib.h:8:1: error: bad\n\
                t.cpp:13:1: note: in expansion of macro 'M'\n\
                t.cpp:2:1: note: declared here\n";
    let lines = |error: &CompileError| Vec::from_iter(error.places.iter().map(|place| place.line));
    let all = Vec::from_iter(of_gcc(said).iter().map(lines));
    assert_eq!(all, [vec![9, 4, 2], vec![9, 4, 3], vec![13, 8]]);
}
