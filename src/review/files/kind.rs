//! What kind of file something is, which decides how it is shown.

use serde::Serialize;

use crate::basics::text;
use crate::files::{is_header, stem_and_extension};
use crate::markup::picture;
use crate::settings::Languages;

/// In the order in which files are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Pdf,
    Notebook,
    Markdown,
    Html,
    Picture,
    Text,
    Code,
    /// It can only be downloaded.
    Other,
}

impl Kind {
    /// `start` is the file's first bytes, if it is kept. They count for more than its name.
    pub fn of(path: &str, start: Option<&[u8]>, languages: &Languages) -> Kind {
        let extension = stem_and_extension(path).1;
        let by_name = match &*extension.to_lowercase() {
            "pdf" => Kind::Pdf,
            "ipynb" => Kind::Notebook,
            "md" | "markdown" | "rmd" | "qmd" => Kind::Markdown,
            "html" | "htm" => Kind::Html,
            "png" | "jpg" | "jpeg" | "gif" | "webp" | "bmp" | "svg" => Kind::Picture,
            _ if is_header(path) => Kind::Code,
            _ if languages.of(extension, start.unwrap_or_default()).is_some() => Kind::Code,
            _ if start.is_some() => Kind::Text,
            _ => Kind::Other,
        };
        let Some(start) = start else { return by_name };
        let has_mark_of_pdf = memchr::memmem::find(start, b"%PDF-").is_some();
        if start.starts_with(b"%PDF-") || has_mark_of_pdf && by_name == Kind::Pdf {
            Kind::Pdf
        } else if picture::media_type(start).is_some() {
            Kind::Picture
        } else if text::read(start).contains('\0') || start.starts_with(b"{\\rtf") {
            Kind::Other
        } else if by_name == Kind::Pdf
            || by_name == Kind::Picture && !extension.eq_ignore_ascii_case("svg")
        {
            Kind::Text
        } else {
            by_name
        }
    }

    /// What a comment's numbers count.
    pub fn unit(self) -> &'static str {
        match self {
            Kind::Notebook | Kind::Markdown | Kind::Html | Kind::Text | Kind::Code => "line",
            Kind::Pdf => "page",
            Kind::Picture | Kind::Other => "file",
        }
    }
}
