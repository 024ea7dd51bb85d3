//! JSON values compared by meaning. Whole numbers are compared by their digits, however long.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::tokens::same_token;

pub fn matches(output: &[u8], golden: &[u8], tolerance: Option<f64>) -> bool {
    match (serde_json::from_slice(output), serde_json::from_slice(golden)) {
        (Ok(got), Ok(wanted)) => same(got, wanted, tolerance),
        _ => false,
    }
}

fn same(got: &RawValue, wanted: &RawValue, tolerance: Option<f64>) -> bool {
    fn both<'a, T: serde::Deserialize<'a>>(a: &'a str, b: &'a str) -> Option<(T, T)> {
        serde_json::from_str(a).ok().zip(serde_json::from_str(b).ok())
    }
    let (got, wanted) = (got.get(), wanted.get());
    let is_whole = |text: &str| !text.contains(['.', 'e', 'E']);
    match wanted.as_bytes()[0] {
        b'[' => both::<Vec<&RawValue>>(got, wanted).is_some_and(|(got, wanted)| {
            got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| same(a, b, tolerance))
        }),
        b'{' => both::<BTreeMap<String, &RawValue>>(got, wanted).is_some_and(|(got, wanted)| {
            got.keys().eq(wanted.keys())
                && got.iter().all(|(key, a)| same(a, wanted[key], tolerance))
        }),
        b'"' => both::<String>(got, wanted).is_some_and(|(got, wanted)| got == wanted),
        _ if tolerance.is_none() && is_whole(got) && is_whole(wanted) => got == wanted,
        _ => same_token(got.as_bytes(), wanted.as_bytes(), tolerance.or(Some(0.0))),
    }
}
