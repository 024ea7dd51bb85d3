//! What C and C++ may hold that builds only where the case of a name does not matter.

use std::collections::HashSet;

use crate::syntax::code::Code;
use crate::syntax::language::MisspeltHeader;
use crate::syntax::scan;

pub const WINDOWS_HEADERS: &[&str] =
    &["conio.h", "windows.h", "dos.h", "direct.h", "io.h", "process.h", "tchar.h", "graphics.h"];

const C_HEADERS: &str = "assert ctype errno float inttypes limits locale malloc math memory signal \
    stdarg stdbool stddef stdint stdio stdlib string strings time unistd wchar";

const CPP_HEADERS: &str = "algorithm array bits/stdc++.h bitset chrono deque exception fstream \
    functional iomanip iostream iterator limits list map memory numeric queue random set sstream \
    stack stdexcept string tuple unordered_map unordered_set utility vector";

const CPP_WORDS: &[&str] = &[
    "auto",
    "class",
    "constexpr",
    "delete",
    "namespace",
    "new",
    "nullptr",
    "operator",
    "template",
    "using",
    "and",
    "or",
    "not",
];

pub fn misspelt_headers(code: &Code) -> Vec<MisspeltHeader> {
    let mut found = Vec::new();
    for three in code.tokens().windows(3) {
        if !scan::starts_with(three, &["#", "include", "<"]) {
            continue;
        }
        let start = three[2].end();
        let Some(length) = code.text[start..].find(['>', '\n']) else { continue };
        let written = &code.text[start..start + length];
        let proper = written.to_lowercase().replace('\\', "/");
        if proper != written && is_standard(&proper) {
            found.push(MisspeltHeader { range: start..start + length, proper });
        }
    }
    found
}

fn is_standard(header: &str) -> bool {
    let of_c = header.strip_suffix(".h").or(header.strip_prefix('c'));
    CPP_HEADERS.split(' ').any(|name| name == header)
        || C_HEADERS.split(' ').any(|name| Some(name) == of_c)
}

/// Whether a source, read as C, shows nothing that needs C++.
pub fn is_plain_c(code: &Code, includes: &[String]) -> bool {
    let tokens = code.tokens();
    let has = |word: &&str| scan::contains(tokens, &[word]);
    let has_cpp_bool = ["bool", "true", "false"].iter().any(has)
        && !includes.iter().any(|name| name.eq_ignore_ascii_case("stdbool.h"));
    code.is_sound()
        && includes.iter().all(|name| name.to_lowercase().ends_with(".h") && !name.contains("++"))
        && !CPP_WORDS.iter().any(has)
        && !has_cpp_bool
        && !names_a_type_by_its_tag(code)
}

/// C++ lets `struct Node` be called `Node`, which in C takes a `typedef`.
fn names_a_type_by_its_tag(code: &Code) -> bool {
    let (mut tags, mut aliases, mut types) = (HashSet::new(), HashSet::new(), HashSet::new());
    for node in code.nodes() {
        match node.kind() {
            "struct_specifier" | "enum_specifier" => tags.insert(code.field_text(node, "name")),
            "type_definition" => aliases.insert(code.field_text(node, "declarator")),
            _ => types.insert(code.field_text(node, "type")),
        };
    }
    tags.iter().any(|tag| !tag.is_empty() && types.contains(tag) && !aliases.contains(tag))
}
