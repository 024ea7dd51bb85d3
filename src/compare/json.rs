//! JSON values compared by meaning. Whole numbers are compared by their digits, however long.

use std::collections::BTreeMap;

use regex::bytes::regex;
use serde_json::value::RawValue;

use super::tokens::{number, same_token};
use crate::settings::Tolerance;

/// The key under which the harnesses name the class of a result that is not plain data.
const CLASS: &str = "<class>";

/// The key of the items of a container that has fields as well.
const ITEMS: &str = "<items>";

/// The key of the list of a dict's own keys, where JSON's names would not tell `1` from `"1"`.
const KEYS: &str = "<keys>";

type Fields<'a> = BTreeMap<String, &'a RawValue>;

pub fn matches(output: &[u8], golden: &[u8], tolerance: Option<Tolerance>) -> bool {
    match (serde_json::from_slice(output), serde_json::from_slice(golden)) {
        (Ok(got), Ok(wanted)) => same(got, wanted, tolerance),
        _ => false,
    }
}

fn same(got: &RawValue, wanted: &RawValue, tolerance: Option<Tolerance>) -> bool {
    let (got, wanted) = (got.get(), wanted.get());
    // A golden that is a plain container asks for no fields beside the items.
    let got = field(got, ITEMS).filter(|_| field(wanted, ITEMS).is_none()).unwrap_or(got);
    let is_whole = |text: &str| !text.contains(['.', 'e', 'E']);
    match wanted.as_bytes()[0] {
        b'[' => same_items(got, wanted, tolerance) == Some(true),
        b'{' => same_fields(got, wanted, tolerance) == Some(true),
        b'"' => parse::<String>(got).is_some_and(|got| Some(got) == parse(wanted)),
        _ if tolerance.is_none() && is_whole(got) && is_whole(wanted) => got == wanted,
        _ if tolerance.is_none() && is_whole(wanted) => is_exactly(got, wanted),
        _ if tolerance.is_none() && is_whole(got) => is_exactly(wanted, got),
        _ => {
            same_token(got.as_bytes(), wanted.as_bytes(), tolerance.or(Some(Tolerance::Bare(0.0))))
        }
    }
}

/// Past 2^53, several whole numbers round to one float.
fn is_exactly(float: &str, whole: &str) -> bool {
    let value = number(float.as_bytes()).filter(|value| value.fract() == 0.0);
    float == whole || value.is_some_and(|value| format!("{:.0}", value + 0.0) == whole)
}

fn field<'a>(object: &'a str, key: &str) -> Option<&'a str> {
    let fields: Fields = parse(Some(object).filter(|text| text.starts_with('{'))?)?;
    fields.get(key).map(|value| value.get())
}

fn parse<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Option<T> {
    serde_json::from_str(text).ok()
}

fn same_items(got: &str, wanted: &str, tolerance: Option<Tolerance>) -> Option<bool> {
    let got: Vec<&RawValue> = parse(values_of_series(got).unwrap_or(got))?;
    let wanted: Vec<&RawValue> = parse(wanted)?;
    Some(got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| same(a, b, tolerance)))
}

/// A golden that is a plain list asks for no index.
fn values_of_series(text: &str) -> Option<&str> {
    field(text, "values").filter(|_| field(text, CLASS) == Some("\"Series\""))
}

fn same_fields(got: &str, wanted: &str, tolerance: Option<Tolerance>) -> Option<bool> {
    let mut got: Fields = parse(got)?;
    let mut wanted: Fields = parse(wanted)?;
    // A golden that names no class asks for none.
    got.retain(|key, _| key != CLASS || wanted.contains_key(CLASS));
    let keys = (got.remove(KEYS), wanted.remove(KEYS));
    // A golden may be written without them, and an object of JavaScript has only strings for keys.
    if let (Some(got), Some(wanted)) = keys
        && !same(got, wanted, None)
    {
        return Some(false);
    }
    let is_dict = keys.0.or(keys.1).is_some();
    let (got, wanted) = (by_name(got, is_dict), by_name(wanted, is_dict));
    let mut pairs = got.iter().zip(&wanted);
    Some(
        got.len() == wanted.len()
            && pairs.all(|((name, got), (other, wanted))| {
                name == other && same(got, wanted, tolerance)
            }),
    )
}

/// In a dict, `1.0` and `1` are one key.
fn by_name(fields: Fields<'_>, is_dict: bool) -> Vec<(String, &RawValue)> {
    let mut fields = Vec::from_iter(fields);
    for (name, _) in fields.iter_mut().filter(|(name, _)| is_dict && name.contains(['.', 'e'])) {
        if let Some(whole) = number(name.as_bytes()).filter(|value| value.fract() == 0.0) {
            *name = format!("{:.0}", whole + 0.0);
        }
    }
    fields.sort_by(|(one, _), (other, _)| one.cmp(other));
    fields
}

/// Whether a golden has a key such as `"1"`, and does not say if that is a string.
pub fn has_unclear_keys(golden: &[u8]) -> bool {
    regex!(r#""(-?[0-9][-+.0-9e]*|true|false|null)"\s*:"#).is_match(golden)
        && memchr::memmem::find(golden, KEYS.as_bytes()).is_none()
}
