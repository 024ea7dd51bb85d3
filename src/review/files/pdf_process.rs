//! The process that reads a PDF: this binary, started again under limits for one question.
//!
//! A browser's own viewer would run the PDF's scripts, so its pages become pictures here.

use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_interpret::InterpreterWarning::{ImageDecodeFailure, UnsupportedFont};
use hayro::hayro_syntax::object::dict::keys;
use hayro::hayro_syntax::object::{self, Array, Dict, Name};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

/// With a page's number after it, the process writes that page as a PNG. With none, it writes
/// every page's size as JSON. The PDF is its standard input.
pub const ARGUMENT: &str = "--internal-draw-pdf";

// Exit codes.
pub const NEEDS_PASSWORD: u8 = 10;
pub const DAMAGED: u8 = 11;
/// The page was written, but a picture, a font or a note on it could not be drawn.
pub const INCOMPLETE: u8 = 12;

/// In pixels, of a page of any ordinary shape. It is sharp on a dense screen.
const WIDTH: f32 = 1500.0;
const TALLEST: f32 = 6000.0;

/// Becomes that process, if this one was started as it.
pub fn draw_pdf_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != ARGUMENT {
        return None;
    }
    let number = arguments.next().and_then(|number| number.to_str()?.parse().ok());
    Some(answer(number).map_or(ExitCode::FAILURE, ExitCode::from))
}

fn answer(number: Option<usize>) -> io::Result<u8> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let pdf = match Pdf::new(bytes) {
        Ok(pdf) => pdf,
        Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected)) => {
            return Ok(NEEDS_PASSWORD);
        }
        Err(_) => return Ok(DAMAGED),
    };
    let Some(number) = number else {
        let sizes = Vec::from_iter(pdf.pages().iter().map(size_in_pixels));
        io::stdout().write_all(&serde_json::to_vec(&sizes)?)?;
        return Ok(if sizes.is_empty() { DAMAGED } else { 0 });
    };
    match pdf.pages().get(number.wrapping_sub(1)) {
        Some(page) => draw(page),
        None => Ok(DAMAGED),
    }
}

fn scale(page: &Page) -> f32 {
    let (width, height) = page.render_dimensions();
    (WIDTH / width).min(TALLEST / height)
}

fn size_in_pixels(page: &Page) -> [u32; 2] {
    let (width, height) = page.render_dimensions();
    [width, height].map(|side| ((side * scale(page)) as u32).max(1))
}

/// Whether something was typed or drawn onto a page, by a program that left it to the viewer to
/// work out how it looks.
fn has_undrawn_writing(page: &Page) -> bool {
    let is_undrawn = |note: Dict| {
        let is_filled_in =
            note.get::<object::String>(keys::V).is_some_and(|it| !it.as_bytes().is_empty());
        let kind = note.get::<Name>(keys::SUBTYPE);
        let is_writing = matches!(kind.as_deref(), Some(b"FreeText" | b"Ink"));
        // The text of a sticky note is never drawn.
        kind.as_deref() == Some(b"Text")
            || (is_filled_in || is_writing) && !note.contains_key(keys::AP)
    };
    let notes = page.raw().get::<Array>(keys::ANNOTS);
    notes.is_some_and(|notes| notes.filter_iter::<Dict>().any(is_undrawn))
}

fn draw<'a>(page: &'a Page<'a>) -> io::Result<u8> {
    let lacks_something = Arc::new(AtomicBool::new(has_undrawn_writing(page)));
    let noted = lacks_something.clone();
    let settings = InterpreterSettings {
        warning_sink: Arc::new(move |warning| {
            noted.fetch_or(
                matches!(warning, ImageDecodeFailure | UnsupportedFont),
                Ordering::Relaxed,
            );
        }),
        ..InterpreterSettings::default()
    };
    let paper = PixmapSettings { x_scale: scale(page), y_scale: scale(page), bg_color: WHITE };
    let pixels =
        hayro::render(page, &RenderCache::new(), &settings, &RenderSettings::default(), &paper);
    let mut output = io::stdout();
    output.write_all(&pixels.into_png().map_err(io::Error::other)?)?;
    output.flush()?;
    Ok(if lacks_something.load(Ordering::Relaxed) { INCOMPLETE } else { 0 })
}
