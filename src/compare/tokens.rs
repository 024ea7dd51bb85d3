//! Whether two words are the same, or numbers close enough.

pub fn same_token(got: &[u8], wanted: &[u8], tolerance: Option<f64>) -> bool {
    let close = || {
        let (got, wanted, tolerance) = (number(got)?, number(wanted)?, tolerance?);
        Some((got - wanted).abs() <= tolerance * wanted.abs().max(1.0))
    };
    got == wanted || close() == Some(true)
}

/// A finite decimal number. `nan`, `inf` and what overflows to it are only text.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
