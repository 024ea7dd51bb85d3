//! The instructor's mistakes, each shown at its place in the file.

use std::fmt::Display;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::text;

/// The folder that holds a path, which for a bare name is `.`.
pub fn folder_around(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file that the instructor wrote, decoded.
#[derive(Clone, Debug)]
pub struct Document {
    pub path: Arc<Path>,
    pub text: Arc<str>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Document, Diagnostic> {
        let bytes = fs::read(path).map_err(|error| Diagnostic::io("read", path, error))?;
        Ok(Document { path: path.into(), text: text::read(&bytes).into() })
    }

    /// The folder that paths in this file are relative to.
    pub fn folder(&self) -> PathBuf {
        folder_around(&self.path).to_owned()
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self, span)
    }

    pub fn parse_toml<T: serde::de::DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        toml::from_str(&self.text).map_err(|error| {
            let (span, message) = (error.span().unwrap_or(0..0), error.message());
            // serde words these as "unknown field `a`, expected one of `b`, `c`".
            let mut quoted = message.split('`').skip(1).step_by(2);
            let kinds = [("unknown field", "key"), ("unknown variant", "value")];
            match (kinds.iter().find(|kind| message.starts_with(kind.0)), quoted.next()) {
                (Some((_, kind)), Some(word)) => {
                    self.error(span, format!("unknown {kind} `{word}`")).suggest(word, quoted)
                }
                _ => self.error(span, message.replace("missing field", "missing key")),
            }
        })
    }
}

/// A mistake in the usage, the config or the input, with advice.
#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    message: String,
    help: Option<String>,
    place: Option<Box<(Document, Range<usize>)>>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), help: None, place: None }
    }

    pub fn io(action: &str, path: &Path, error: impl Display) -> Diagnostic {
        Diagnostic::new(format!("cannot {action} {}: {error}", path.display()))
    }

    pub fn at(self, document: &Document, span: Range<usize>) -> Diagnostic {
        Diagnostic { place: Some(Box::new((document.clone(), span))), ..self }
    }

    /// Another message at the same place.
    pub fn saying(&self, message: String) -> Diagnostic {
        Diagnostic { message, ..self.clone() }
    }

    pub fn help(self, advice: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(advice.into()), ..self }
    }

    /// Advises the nearest of the `choices` to a wrong `word`, or else lists them.
    pub fn suggest<'a>(self, word: &str, choices: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        let choices: Vec<&str> = choices.into_iter().collect();
        match text::nearest(word, choices.iter().copied()) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if choices.is_empty() => self,
            None => self.help(format!("the choices are: {}", choices.join(", "))),
        }
    }

    /// The message with its place and its advice, without colour.
    pub fn in_one_line(&self) -> String {
        let place = self.place.as_deref().map(|(document, span)| {
            let line =
                document.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
            format!(" ({}, line {line})", document.path.display())
        });
        let help = self.help.as_ref().map(|help| format!("; {help}"));
        format!("{}{}{}", self.message, place.unwrap_or_default(), help.unwrap_or_default())
    }

    /// The message with its source line, in colour.
    pub fn render(&self) -> String {
        let message = text::inert_block(&self.message);
        let mut group = annotate_snippets::Group::with_title(Level::ERROR.primary_title(&message));
        if let Some((document, span)) = self.place.as_deref() {
            let snippet = Snippet::source(&*document.text).path(document.path.to_string_lossy());
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span.clone())));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(text::inert_block(help)));
        }
        // The quoted line may be a student's name, and this mark is a command to a CI runner.
        Renderer::styled().render(&[group]).replace("##[", "##\\[")
    }
}
