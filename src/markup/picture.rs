//! Pictures, which the browser draws itself.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use html5gum::{Token, Tokenizer};
use imagesize::ImageType;

use super::tidy::Picture;
use crate::basics::text;

pub const SVG: &str = "image/svg+xml";

/// A browser needs four bytes for each.
const MOST_PIXELS: u64 = 120_000_000;
/// No picture is given more room than this many times its width.
const TALLEST: u32 = 20;
/// For an SVG that states none.
const USUAL_SIZE: [f64; 2] = [800.0, 600.0];

/// The picture in a `data:` address, which is written anew so that it says truly what it holds.
pub fn embedded(address: &str) -> Option<Picture> {
    let encoded = address.split_once(";base64,")?.1.replace(char::is_whitespace, "");
    within_address(BASE64_STANDARD.decode(encoded).ok()?)
}

/// A picture whose address holds all of it.
pub fn within_address(bytes: Vec<u8>) -> Option<Picture> {
    let [width, height] = size(&bytes).ok()?;
    let (media_type, bytes) = safe_form(bytes)?;
    Some(Picture { address: data_address(media_type, &bytes), width, height })
}

pub fn data_address(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// What a browser may be given for a picture, and its media type.
///
/// An SVG runs no script and fetches nothing while it is an image, but does both as a document. So
/// it becomes the image in an SVG of ours, and stays one in a tab of its own or saved to a disk.
pub fn safe_form(bytes: Vec<u8>) -> Option<(&'static str, Vec<u8>)> {
    if let Some(media_type) = media_type(&bytes) {
        return Some((media_type, bytes));
    }
    let [width, height] = size_of_svg(&bytes)?;
    let image = image_element(&data_address(SVG, &bytes));
    Some((SVG, svg([width, height], &image)))
}

/// An SVG of ours, around some elements of ours.
pub fn svg([width, height]: [u32; 2], elements: &str) -> Vec<u8> {
    let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size}>{elements}</svg>"#).into_bytes()
}

/// An element of an SVG, which fills it.
pub fn image_element(address: &str) -> String {
    format!(r#"<image width="100%" height="100%" href="{address}"/>"#)
}

/// As it is drawn. The error says why it cannot be shown.
pub fn size(bytes: &[u8]) -> Result<[u32; 2], &'static str> {
    const DAMAGED: &str = "This picture is damaged.";
    let [width, height] = match media_type(bytes) {
        Some(_) => size_in_pixels(bytes),
        None => size_of_svg(bytes),
    }
    .ok_or(DAMAGED)?;
    match u64::from(width) * u64::from(height) {
        0 => Err(DAMAGED),
        1..=MOST_PIXELS => Ok([width, height.min(width.saturating_mul(TALLEST))]),
        _ => Err("This picture has too many pixels to be shown here."),
    }
}

/// A phone stores a photo as its sensor saw it, with a note of how to turn it.
fn size_in_pixels(bytes: &[u8]) -> Option<[u32; 2]> {
    let size = imagesize::blob_size(bytes).ok()?;
    let [width, height] = [size.width.try_into().ok()?, size.height.try_into().ok()?];
    let is_turned =
        media_type(bytes) == Some("image/jpeg") && matches!(orientation(bytes), Some(5..=8));
    Some(if is_turned { [height, width] } else { [width, height] })
}

fn orientation(bytes: &[u8]) -> Option<u32> {
    let notes = exif::Reader::new().read_from_container(&mut Cursor::new(bytes)).ok()?;
    notes.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}

/// None if it is no SVG.
fn size_of_svg(bytes: &[u8]) -> Option<[u32; 2]> {
    let text = text::read(bytes);
    let root = Tokenizer::new(&*text).find_map(|Ok(token)| match token {
        Token::StartTag(tag) => Some(tag),
        _ => None,
    });
    let root = root.filter(|tag| tag.name.ends_with(b"svg"))?;
    let attribute = |key: &str| str::from_utf8(root.attributes.get(key.as_bytes())?).ok();
    let stated = attribute("width").and_then(pixels).zip(attribute("height").and_then(pixels));
    let corners = attribute("viewbox").unwrap_or_default().split([' ', ',', '\n']);
    let [width, height] =
        match (stated, &Vec::from_iter(corners.filter_map(|it| it.parse::<f64>().ok()))[..]) {
            (Some((width, height)), _) => [width, height],
            (None, &[_, _, width, height]) if width > 0.0 => {
                [USUAL_SIZE[0], USUAL_SIZE[0] * height / width]
            }
            _ => USUAL_SIZE,
        };
    let shrink = (width.max(height) / 4000.0).max(1.0);
    Some([width, height].map(|side| ((side / shrink).round() as u32).max(1)))
}

/// A length of CSS, unless it depends on what is around it.
fn pixels(length: &str) -> Option<f64> {
    let units = [
        ("px", 1.0),
        ("pt", 96.0 / 72.0),
        ("in", 96.0),
        ("cm", 96.0 / 2.54),
        ("mm", 96.0 / 25.4),
        ("", 1.0),
    ];
    units.iter().find_map(|(unit, size)| {
        Some(length.trim().strip_suffix(unit)?.parse::<f64>().ok()? * size)
    })
}

/// For the kinds of picture made of pixels that every browser can draw.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match imagesize::image_type(bytes).ok()? {
        ImageType::Png => Some("image/png"),
        ImageType::Jpeg => Some("image/jpeg"),
        ImageType::Gif => Some("image/gif"),
        ImageType::Webp => Some("image/webp"),
        // Text may begin with `BM` too.
        ImageType::Bmp if bytes.contains(&0) => Some("image/bmp"),
        _ => None,
    }
}

#[test]
fn a_picture_has_the_size_at_which_it_is_drawn() {
    let svg =
        |attributes: &str| size(format!("<?xml version='1.0'?><svg {attributes}/>").as_bytes());
    assert_eq!(svg("width='72pt' height='1in'"), Ok([96, 96]));
    assert_eq!(svg("width='100%' viewBox='0 0 2,1'"), Ok([800, 400]));
    assert_eq!(svg("width='NaN' height='1e99'"), Ok([1, 20]));
    assert!(size(b"<html><svg/>").is_err());

    let turned =
        b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let jpeg = |notes: &[u8]| {
        [b"\xff\xd8", notes, b"\xff\xc0\0\x0b\x08\0\x03\0\x04\x01\x01\x11\0"].concat()
    };
    assert_eq!([size(&jpeg(b"")), size(&jpeg(turned))], [Ok([4, 3]), Ok([3, 4])]);
}
