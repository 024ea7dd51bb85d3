//! What one source says about the files around it: all that choosing files needs, without the tree.

use std::collections::HashSet;

use super::code::Code;
use super::language::{DeclarationKind, all_imports};
use super::languages;
use super::scan::{TokenKind, is_in_word};
use crate::files::stem_and_extension;
use crate::settings::Language;

/// No file's name is longer.
const LONGEST_NAME: usize = 255;

#[derive(Debug, Default)]
pub struct Outline {
    /// Each part of each import: `import a.b` and `#include "a/b.h"` both give `a` and `b`.
    pub imported: HashSet<String>,
    /// The names in the code, as opposed to its comments and strings.
    pub identifiers: HashSet<String>,
    /// What may be a file's name in its strings and imports.
    pub file_names: HashSet<String>,
    /// The stems of the strings that are a path and nothing else: `b` for "a/b.js".
    pub path_stems: HashSet<String>,
    /// The extensions of names that are put together as the program runs, as in f"level{n}.txt".
    pub computed_extensions: HashSet<String>,
    /// The classes that other files can use without importing them.
    pub classes: Vec<String>,
}

impl Outline {
    pub fn of(language: &Language, source: &str) -> Outline {
        let syntax = languages::of(language);
        let code = Code::new(syntax.notation(), source);
        let mut outline = Outline::default();
        for import in all_imports(syntax, &code) {
            outline.add_import(&import);
        }
        for token in code.tokens() {
            match token.kind {
                TokenKind::Word => add(&mut outline.identifiers, token.text),
                TokenKind::Text => outline.add_string(token.text),
                TokenKind::Comment | TokenKind::Mark => {}
            }
        }
        if code.notation.grammar.is_none() {
            // Where strings are cannot be told, and a shell names files without any.
            source.split(['\n', '"', '\'']).for_each(|piece| outline.add_string(piece));
        }
        if syntax.uses_neighbours_without_import() {
            let declarations = syntax.declarations(&code).into_iter();
            let classes = declarations.filter(|found| found.kind == DeclarationKind::Class);
            outline.classes = classes.map(|class| class.name).collect();
        }
        outline
    }

    /// What may be a module that the code refers to, by an import, a name or a path.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.imported.iter().chain(&self.identifiers).chain(&self.path_stems).map(String::as_str)
    }

    fn add_import(&mut self, import: &str) {
        for part in import.split(['/', '\\', '.', ':']) {
            add(&mut self.imported, part);
        }
        let name = last_part(import);
        add(&mut self.imported, name);
        add(&mut self.imported, stem_and_extension(name).0);
        add(&mut self.file_names, name);
    }

    fn add_string(&mut self, string: &str) {
        let name = last_part(string);
        add(&mut self.file_names, name);
        add(&mut self.path_stems, stem_and_extension(name).0);
        if !string.contains(char::is_whitespace) {
            // A module's dotted name, as given to a function that imports it.
            string.split(['/', '.']).for_each(|part| add(&mut self.path_stems, part));
        }
        for word in string.split(|c: char| !is_in_word(c) && !".-+".contains(c)) {
            add(&mut self.file_names, word.trim_end_matches('.'));
        }
        if let Some((before, extension)) = name.rsplit_once('.')
            && (before.is_empty() || before.contains(['}', '%', '*', '$']))
        {
            add(&mut self.computed_extensions, extension);
        }
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn add(set: &mut HashSet<String>, name: &str) {
    if (1..=LONGEST_NAME).contains(&name.len()) && !set.contains(name) {
        set.insert(name.to_owned());
    }
}
