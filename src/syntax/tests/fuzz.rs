//! Every question, put to random sources and to sources that are one thing many times over.

use proptest::prelude::*;

use super::language;
use crate::basics::fuzz;
use crate::model::Source;
use crate::settings::Language;
use crate::syntax::*;

const IDS: [&str; 13] = [
    "python3",
    "c",
    "cpp",
    "java",
    "javascript",
    "typescript",
    "rust",
    "go",
    "ruby",
    "csharp",
    "kotlin",
    "shell",
    "unknown",
];

const PIECES: &str = "(¦)¦[¦]¦{¦}¦<¦>¦;¦,¦.¦:¦::¦=¦=>¦->¦*¦@¦$¦`¦${¦/¦//¦/*¦*/¦#¦\"\"\"¦R\"x(¦r#\"¦<<A\n¦=begin\n¦\
    f¦a¦main¦Main¦main(¦f(¦self.¦super(¦def ¦fn ¦func ¦fun ¦function ¦class ¦object ¦impl ¦void ¦int ¦\
    public static ¦const ¦return¦import ¦from ¦ as ¦package ¦use ¦mod ¦require(¦export ¦new ¦end¦\
    #include <¦#include \"¦#if 0\n¦#ifdef A\n¦#else\n¦#endif\n¦#define A ¦#!¦#![¦# coding: ¦\n    ¦input()";

const PROGRAMS: &[&str] = &[
    "# Name: Ada\nfrom a.b import c as d\nclass A:\n    @d\n    def f(self, a=1):\n        return self.f(a)\nprint(f'{input()}')\n",
    "#ifndef A_H\n#define A_H\n#include <Stdio.h>\n#if 0\nit's\n#endif\nint f(int a) { return f(a); }\nvoid main() { return; }\n#endif\n",
    "package a;\nimport a.B;\npublic class A { static int f() { return f(); }\npublic static void main(String[] a) { new Scanner(System.in); new Scanner(System.in); } }",
    "import a, { b as c } from './a.js';\nconst g = require('fs').readFileSync(0);\nexport default function f(a) { return `${a}`; }\nconsole.log(f(import.meta.url));",
    "#![allow(unused)]\nmod a;\nuse a::{b as c, d::*};\nimpl A { fn f<'a>() { Self::f(); } }\nfn main() { println!(r#\"a\"#); }",
    "package main\nimport (\n\tf \"fmt\"\n)\nfunc (a A) f() { a.f() }\nfunc main() { f.Println(`a`) }\n",
    "require_relative 'a'\nclass A\n  def self.f(a) = f(a)\nend\nputs <<A\n#{gets}\nA\n",
    "@file:JvmName(\"B\")\npackage a\nimport a.b as c\nobject A { @JvmStatic fun main(a: Array<String>) { f() } }\n",
    "using T = System.Text;\nnamespace N { class A { static void Main() { var a = @\"a\"\"\"; } } }",
];

/// The size of an answer.
type Question = fn(&Language, &str) -> usize;

const QUESTIONS: &[(&str, Question)] = &[
    ("is_program", |language, source| is_program(language, source).into()),
    ("acts", |language, source| acts(language, source).into()),
    ("uncalled", |language, source| uncalled_start(language, source).iter().len()),
    ("looks_like", |language, source| looks_like(language, source).into()),
    ("header", |language, source| header_lines(language, source).concat().len()),
    ("functions", |language, source| function_names(language, source).concat().len()),
    ("signatures", |language, source| signatures(language, source).len()),
    ("includes", |language, source| included_sources(language, source).concat().len()),
    ("without_main", |language, source| without_main(language, source).len()),
    ("package", |language, source| without_package(language, source).map_or(0, |it| it.1.len())),
    ("without_function", |language, source| without_function(language, source, "A", "f", "").len()),
    ("prepare", |language, source| prepared(language, source, false)),
    ("prepare_driven", |language, source| prepared(language, source, true)),
    ("main_class", |language, source| main_class(language, source, "A").map_or(0, |it| it.len())),
    ("guess", |language, source| guess_to_start(language, source, "A", false).iter().len()),
    ("harness", |language, source| harness_data(language, source, "f").map_or(0, |it| it.len())),
    ("tests", |language, source| lines_that_test(language, source).len()),
    ("reader", |language, source| second_reader_of_input(language, source).iter().len()),
    ("outline", |language, source| Outline::of(language, source).modules().count()),
    ("paths", |language, source| written_paths(language, source).len()),
    ("modules", |language, source| file_modules(language, source).len()),
    ("headers", |language, source| misspelt_headers(language, source).len()),
    ("imports", |language, source| opening_imports(language, source).len()),
    ("opening", |language, source| opening_includes(language, source).paths.len()),
    ("highlight", |language, source| highlight(language, source).len()),
    ("shape", |language, source| shapes(&[(Some(language), source)])[0].units.len()),
    ("mutations", |language, source| mutations(language, source).map_or(0, |all| all.len())),
    ("usage", usage),
];

fn prepared(language: &Language, source: &str, is_driven: bool) -> usize {
    prepare(language, &RawSource { stem: "A", bytes: source.as_bytes(), is_driven, function: "f" })
        .text
        .len()
}

fn usage(language: &Language, source: &str) -> usize {
    let sources = [Source { path: format!("A.{}", language.extension()), text: source.to_owned() }];
    let Ok(usage) = Usage::of(language, &sources) else { return 0 };
    let calls = [usage.any_call("g"), usage.library_call("f"), usage.import("a.b")];
    calls.into_iter().chain([usage.construct(Construct::Recursion)]).flatten().count()
}

fn check(language: &Language, source: &str) {
    for (name, question) in QUESTIONS {
        assert!(question(language, source) <= 300 * (source.len() + 1), "{name}");
    }
    let pieces = highlight(language, source).into_iter().map(|(_, piece)| piece);
    assert!(String::from_iter(pieces) == source);
}

const MAGICS: &str = "%%capture¦%%time¦%%writefile ¦ -a ¦%time ¦%¦!¦?¦a = ¦pip install ¦\\\n¦(¦)¦\"\"\"¦  ¦#¦  # added¦display";

proptest! {
    #![proptest_config(fuzz::config(150))]

    #[test]
    fn any_source_is_read_and_kept_whole(
        id in prop::sample::select(&IDS[..]),
        source in prop_oneof![fuzz::text(PIECES, 40), fuzz::damaged(PROGRAMS, PIECES)],
    ) {
        check(&language(id), &source);
    }

    #[test]
    fn any_cells_make_a_script_that_stays_as_it_is(cells in prop::collection::vec(fuzz::text(MAGICS, 12), 1..4)) {
        let cell = |source| serde_json::json!({ "cell_type": "code", "source": source });
        let whole = serde_json::json!({ "cells": Vec::from_iter(cells.iter().map(cell)) });
        let script = notebook::as_script(&whole.to_string()).unwrap();
        prop_assert!(notebook::place_of(&script, script.lines().count()).is_some());
        let typed = cells.iter().map(|cell| crate::basics::text::unix_lines(cell).trim_end().to_owned());
        let kept = notebook::cells_of(&script).into_iter().map(|cell| cell.source.trim_end().to_owned());
        prop_assert_eq!(Vec::from_iter(kept), Vec::from_iter(typed));
        prop_assert_eq!(notebook::as_script(&script), Some(script));
    }
}

/// `piece` so many times, each with its number in place of `§`.
fn numbered(piece: &str, times: usize) -> String {
    String::from_iter((0..times).map(|number| piece.replace('§', &number.to_string())))
}

/// Each takes minutes if the work on one piece grows with the number of the others.
#[test]
fn thousands_of_imports_namesakes_and_nested_calls_are_read_once_each() {
    let python = language("python3");
    assert_eq!(usage(&python, &(numbered("from a§ import *\nb(c)\n", 4000) + "g()")), 1);
    assert_eq!(usage(&python, &numbered("def f(): f()\n", 8000)), 1);
    let nested = format!("{}'import a'{}", "exec(".repeat(10_000), ")".repeat(10_000));
    assert!(imports(&python, &nested, "a"));
    let opening = numbered("class A { void f§() { g(); ", 2000);
    let java = format!("{opening} new Scanner(System.in); {}", "}}".repeat(2000));
    assert!(second_reader_of_input(&language("java"), &java).is_none());
}
