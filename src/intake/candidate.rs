//! A file that may be part of a program, with what can be told of it.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::names;
use crate::basics::text;
use crate::config::{Assignment, Problem};
use crate::files::{File, base_name, is_header, stem_and_extension};
use crate::settings::{Group, Language, Languages, Rules};
use crate::syntax::{self, Outline, notebook};

pub struct Candidate<'a> {
    /// Under the name that the student meant it to have.
    pub file: File,
    pub handed_in_as: &'a str,
    /// As it was handed in.
    pub original: &'a File,
    /// Empty for a binary file.
    pub text: String,
    pub language: Option<&'a Arc<Language>>,
    /// The kind of document that it is, if it only has the name of a source.
    pub really_is: Option<&'static str>,
    /// Its language is not the one that its extension stands for.
    pub has_other_language: bool,
    /// The config says that it is the work for no problem.
    pub is_ignored: bool,
    is_program: OnceCell<bool>,
    outline: OnceCell<Outline>,
}

impl<'a> Candidate<'a> {
    pub fn new(file: &'a File, languages: &'a Languages) -> Candidate<'a> {
        let is_text = |text: &String| !text.chars().take(1024).any(|c| c == '\0');
        let text = Some(file.text()).filter(is_text).unwrap_or_default();
        let start = &text.as_bytes()[..text.len().min(200)];
        let language_of = |path: &str| languages.of(stem_and_extension(path).1, start);
        // Notepad adds `.txt` to a name that it does not know.
        let bare = file.path.strip_suffix(".txt").filter(|path| base_name(path).contains('.'));
        let path = bare.filter(|path| language_of(path).is_some()).unwrap_or(&file.path);
        let language = language_of(path);
        let is_wide = text.is_empty() && matches!(*file.bytes, [0, _, 0, ..] | [_, 0, _, 0, ..]);
        let kind = kind_of_document(&file.bytes).or(is_wide.then_some("UTF-16 without its mark"));
        let plain = Candidate::attachment(file);
        if let Some(kind) = language.and(kind) {
            return Candidate { really_is: Some(kind), ..plain };
        }
        if notebook::is_one(path) {
            let Some(text) = notebook::as_script(&text) else {
                return Candidate { really_is: Some("a damaged notebook"), ..plain };
            };
            let script = File::new(path, text.as_bytes());
            return Candidate { file: script, language, text, ..plain };
        }
        Candidate { file: file.at(path), language, text, ..plain }
    }

    /// A file that a program may open, but that cannot be one.
    pub fn attachment(file: &'a File) -> Candidate<'a> {
        Candidate {
            file: file.clone(),
            handed_in_as: &file.path,
            original: file,
            text: String::new(),
            language: None,
            really_is: None,
            has_other_language: false,
            is_ignored: false,
            is_program: OnceCell::new(),
            outline: OnceCell::new(),
        }
    }

    pub fn stem(&self) -> &str {
        stem_and_extension(&self.file.path).0
    }

    pub fn is_named_main(&self) -> bool {
        text::squash(self.stem()) == "main"
    }

    /// The name that the student gave it: without an LMS's suffix, but with Notepad's `.txt`.
    pub fn own_name<'s>(&'s self, path_without_suffix: &'s str) -> &'s str {
        let is_of_notepad = self.handed_in_as.ends_with(".txt") && self.file.extension() != "txt";
        base_name(if is_of_notepad { self.handed_in_as } else { path_without_suffix })
    }

    pub fn is_source(&self) -> bool {
        self.language.is_some() || names::foreign_language(&self.file.path).is_some()
    }

    /// A source or a header.
    pub fn is_code(&self) -> bool {
        self.is_source() || is_header(&self.file.path)
    }

    /// The language that a problem takes it in, or why it takes it in none.
    pub fn language_for(
        &self,
        problem: &Problem,
        languages: &'a Languages,
    ) -> Result<&'a Arc<Language>, String> {
        let name = self.handed_in_as;
        let Some(own) = self.language else {
            let language = names::foreign_language(name).unwrap_or("in an unknown language");
            return Err(format!(
                "{name} is {language}, which is not set up: add it under [languages] in the config"
            ));
        };
        let taken = problem.takes(own, languages);
        taken.ok_or_else(|| format!("{name} is {}, which this problem does not take", own.name()))
    }

    /// Whether it is a test, a build script or an ignored file, which lie beside the work.
    pub fn is_sideline(&self) -> bool {
        self.is_ignored || names::is_sideline(&self.file.path) || self.is_script()
    }

    pub fn is_script(&self) -> bool {
        let has_shell_rules =
            self.language.is_some_and(|language| language.rules == Some(Rules::Shell));
        has_shell_rules || names::is_script(&self.file.path)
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

/// Gives a header a language where it is the work for a problem that has a driver to include it.
pub fn settle_lone_headers<'a>(files: &mut [Candidate<'a>], assignment: &'a Assignment) {
    let sources = files.iter().filter(|file| file.is_source());
    let mut stems: HashSet<String> = sources.map(|file| file.stem().to_owned()).collect();
    for file in files {
        let path = file.file.path.clone();
        if !is_header(&path) || stems.contains(file.stem()) {
            continue;
        }
        for problem in assignment.selected() {
            let of_groups = problem.groups.iter().filter_map(Group::drivers);
            let driven: Vec<&String> =
                of_groups.chain([&problem.fallback]).flat_map(|one| one.sources.keys()).collect();
            let is_asked_for = problem.files.iter().any(|glob| {
                glob.matcher.is_match(base_name(&path))
                    && (is_header(&glob.text) || stems.is_empty())
            });
            let is_driven = |id: &&str| driven.iter().any(|one| one == id);
            let id = ["cpp", "c"].into_iter().filter(is_driven).find(|id| problem.allows(id));
            if let Some(id) = id.filter(|_| is_asked_for) {
                file.language = assignment.languages.get(id);
                stems.insert(file.stem().to_owned());
            }
        }
    }
}

/// `.C` stands for C++, but on Windows it is also C in capitals. Files with such an extension get
/// the language of its lower case if that is what they all hold, or if the other is not allowed.
pub fn settle_capital_extensions<'a>(files: &mut [Candidate<'a>], assignment: &'a Assignment) {
    let is_allowed =
        |language: &Language| assignment.selected().all(|one| one.allows(&language.id));
    let in_lower_case = |file: &Candidate| {
        let extension = file.file.extension();
        let lower = extension.to_lowercase();
        let other = assignment.languages.of(&lower, b"").filter(|_| lower != extension)?;
        (file.language?.id != other.id && is_allowed(other)).then_some(other)
    };
    let Some(other) = files.iter().find_map(in_lower_case) else { return };
    let holds_it = |file: &Candidate| {
        let is_c_header = file.file.extension().eq_ignore_ascii_case("h");
        in_lower_case(file).is_none() && !is_c_header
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
