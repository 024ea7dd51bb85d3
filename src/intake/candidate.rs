//! A file that may be part of a program, with what can be told of it.

use std::cell::OnceCell;
use std::sync::Arc;

use super::names;
use crate::config::Assignment;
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
    /// The kind of document that it is, if it only has the name of a source.
    pub really_is: Option<&'static str>,
    /// Its language is not the one that its extension stands for.
    pub has_other_language: bool,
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
        let language = language_of(path);
        if let Some(kind) = language.and(kind_of_document(&file.bytes)) {
            return Candidate { really_is: Some(kind), ..Candidate::attachment(file) };
        }
        Candidate {
            file: File { path: path.to_owned(), bytes: file.bytes.clone() },
            language,
            text,
            ..Candidate::attachment(file)
        }
    }

    /// A file that a program may open, but that cannot be one.
    pub fn attachment(file: &'a File) -> Candidate<'a> {
        Candidate {
            file: file.clone(),
            handed_in_as: &file.path,
            text: String::new(),
            language: None,
            really_is: None,
            has_other_language: false,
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

/// Going by how it begins.
pub fn kind_of_document(bytes: &[u8]) -> Option<&'static str> {
    let signatures: [(&[u8], &str); 4] = [
        (b"%PDF-", "a PDF document"),
        (b"{\\rtf", "a rich text (RTF) document"),
        (b"\xd0\xcf\x11\xe0", "a Word document"),
        (b"PK\x03\x04", "a Word document or another zipped file"),
    ];
    signatures.into_iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, kind)| kind)
}

/// `.C` stands for C++, but on Windows it is also C in capitals. Files with such an extension get
/// the language of its lower case if that is what they all hold, or if the other is not allowed.
pub fn settle_capital_extensions<'a>(files: &mut [Candidate<'a>], assignment: &'a Assignment) {
    let is_allowed =
        |language: &Language| assignment.selected().all(|one| one.allows(&language.id));
    let in_lower_case = |file: &Candidate| {
        let extension = stem_and_extension(&file.file.path).1;
        let lower = extension.to_lowercase();
        let other = assignment.languages.of(&lower, b"").filter(|_| lower != extension)?;
        (file.language?.id != other.id && is_allowed(other)).then_some(other)
    };
    let Some(other) = files.iter().find_map(in_lower_case) else { return };
    let holds_it = |file: &Candidate| {
        let is_header = stem_and_extension(&file.file.path).1.eq_ignore_ascii_case("h");
        in_lower_case(file).is_none() && !is_header
            || file.language.is_some_and(|own| !is_allowed(own))
            || syntax::looks_like(other, &file.text)
    };
    if files.iter().all(holds_it) {
        for file in files.iter_mut().filter(|file| in_lower_case(file).is_some()) {
            file.language = Some(other);
            file.has_other_language = true;
        }
    }
}
