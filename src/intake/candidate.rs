//! A file that may be part of a program, with what can be told of it.

use std::cell::OnceCell;
use std::sync::Arc;

use super::names;
use crate::settings::{Language, Languages};
use crate::sources::{File, base_name, stem_and_extension};
use crate::syntax::{self, Outline};
use crate::text;

pub struct Candidate<'a> {
    /// Under the name that the student meant it to have.
    pub file: File,
    pub handed_in_as: &'a str,
    /// Empty for a binary file.
    pub text: String,
    pub language: Option<&'a Arc<Language>>,
    is_program: OnceCell<bool>,
    outline: OnceCell<Outline>,
}

impl<'a> Candidate<'a> {
    pub fn new(file: &'a File, languages: &'a Languages) -> Candidate<'a> {
        let is_text = |text: &String| !text.chars().take(1024).any(|c| c == '\0');
        let text = Some(text::read(&file.bytes)).filter(is_text).unwrap_or_default();
        let start = &text.as_bytes()[..text.len().min(200)];
        let language_of = |path: &str| languages.of(stem_and_extension(path).1, start);
        // Notepad adds `.txt` to a name that it does not know.
        let path = file
            .path
            .strip_suffix(".txt")
            .filter(|path| base_name(path).contains('.') && language_of(path).is_some())
            .unwrap_or(&file.path);
        Candidate {
            file: File { path: path.to_owned(), bytes: file.bytes.clone() },
            handed_in_as: &file.path,
            language: language_of(path),
            text,
            is_program: OnceCell::new(),
            outline: OnceCell::new(),
        }
    }

    pub fn stem(&self) -> &str {
        stem_and_extension(&self.file.path).0
    }

    pub fn is_source(&self) -> bool {
        self.language.is_some() || names::foreign_language(&self.file.path).is_some()
    }

    pub fn is_sideline(&self) -> bool {
        names::is_sideline(&self.file.path)
    }

    /// Whether it is a program rather than a helper, as far as can be told.
    pub fn is_program(&self) -> bool {
        *self.is_program.get_or_init(|| {
            self.language.is_none_or(|language| syntax::is_program(language, &self.text))
        })
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| match self.language {
            Some(language) => Outline::of(language, &self.text),
            None => Outline::of(&Language::default(), &self.text),
        })
    }
}
