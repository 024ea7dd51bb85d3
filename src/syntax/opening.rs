//! The imports that a source opens with: those that take effect before any code of its own can.

use regex::regex;
use tree_sitter::Node;

use super::code::Code;
use super::languages;
use super::parse::children;
use crate::settings::Language;

/// The modules, in order, as `numpy.linalg`. A relative import ends the list.
pub fn opening_imports(python: &Language, source: &str) -> Vec<String> {
    let code = Code::new(languages::of(python).notation(), source);
    let mut modules = Vec::new();
    for statement in code.root().map(children).unwrap_or_default() {
        let module = code.field_text(statement, "module_name");
        match statement.kind() {
            _ if statement.has_error() => break,
            "import_statement" => modules.extend(children(statement).into_iter().map(|item| {
                code.text_of(item.child_by_field_name("name").unwrap_or(item)).to_owned()
            })),
            "import_from_statement" if !module.starts_with('.') => modules.push(module.to_owned()),
            "future_import_statement" => {}
            "expression_statement" if code.text_of(statement).starts_with(['"', '\'']) => {
                if children(statement).iter().any(|part| part.kind() != "string") {
                    break;
                }
            }
            _ => break,
        }
    }
    modules
}

#[derive(Debug, Default, PartialEq)]
pub struct OpeningIncludes {
    /// The macro of the include guard that they lie within.
    pub guard: Option<String>,
    /// Without their quotes or brackets.
    pub paths: Vec<String>,
}

pub fn opening_includes(cpp: &Language, source: &str) -> OpeningIncludes {
    let code = Code::new(languages::of(cpp).notation(), source);
    let mut lines = code.root().map(children).unwrap_or_default();
    lines.retain(|line| !code.text_of(*line).split_whitespace().take(2).eq(["#pragma", "once"]));
    let guard = lines.first().and_then(|first| guard_of(&code, *first));
    if guard.is_some() {
        lines = children(lines[0]).split_off(2);
    }
    // GCC may join or end lines otherwise than the parser does: at a backslash that ends a line,
    // however it is spelt, and at a lone carriage return.
    let odd_line_end = regex!(r"(\\|\?\?/)[\s\x00]*\n|\r[^\n]");
    let sure_until = odd_line_end.find(source).map_or(usize::MAX, |odd| odd.start());
    lines.retain(|line| line.end_byte() <= sure_until);
    let path = |line: &Node| {
        let is_include = line.kind() == "preproc_include" && !line.has_error();
        let written =
            code.field_text(*line, "path").strip_prefix(['<', '"']).filter(|_| is_include);
        Some(written?.strip_suffix(['>', '"'])?.to_owned())
    };
    OpeningIncludes { guard, paths: lines.iter().map_while(path).collect() }
}

/// `NAME_H`, if the node begins `#ifndef NAME_H` and `#define NAME_H`. A name that starts with an
/// underscore may be one that the system's headers use.
fn guard_of(code: &Code, node: Node) -> Option<String> {
    let name = code.field_text(node, "name");
    let definition = *children(node).get(1)?;
    let is_guard = code.text_of(node).starts_with("#ifndef")
        && definition.kind() == "preproc_def"
        && code.field_text(definition, "name") == name
        && code.field_text(definition, "value").trim().is_empty();
    let is_its_own = !name.starts_with('_') && name.to_uppercase().contains("_H");
    (is_guard && is_its_own).then(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Languages;

    #[test]
    fn only_imports_before_all_other_code_open_a_source() {
        let languages = Languages::built_in();
        let of = |source| opening_imports(languages.get("python3").unwrap(), source).join(" ");
        assert_eq!(
            of("'''Sums.'''\n# x\nimport a.b as c, d\nfrom e import *\nx = 1\nimport f"),
            "a.b d e"
        );
        assert_eq!(of("import os; os.environ['A'] = '1'; import numpy"), "os");
        assert_eq!(of("'a'.join(b)\nimport numpy"), "");
        assert_eq!(of("from . import a\nimport numpy"), "");
        assert_eq!(of("if 0:\n    import numpy"), "");
    }

    #[test]
    fn only_includes_before_all_other_code_open_a_source() {
        let languages = Languages::built_in();
        let of = |source| opening_includes(languages.get("cpp").unwrap(), source).paths.join(" ");
        assert_eq!(
            of("/* a */\n#include <a> // b\n#include \"b.h\"\nint x;\n#include <c>\n"),
            "a b.h"
        );
        assert_eq!(of("#pragma once\n#include <a>\n"), "a");
        assert_eq!(of("#ifndef A_H\n#define A_H\n#include <a>\n#endif\n"), "a");
        let comments = ["// a \\", "// a \\ ", "// a ??/", "// a\r#if 0"];
        for before in
            ["#define int long", "#pragma GCC optimize(\"O3\")", "#if 0"].iter().chain(&comments)
        {
            let source = format!("{before}\n#include <a>\n#endif\n");
            assert_eq!(opening_includes(languages.get("cpp").unwrap(), &source).paths, [""; 0]);
        }
        assert_eq!(of("#ifndef _STRING_H\n#define _STRING_H\n#include <a>\n#endif\n"), "");
    }
}
