//! Pictures, which the browser draws itself.

use imagesize::ImageType;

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
