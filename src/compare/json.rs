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

/// The share of a float by which another way of working it out may miss it.
const ROUNDING: f64 = 1e-11;
/// No rounding comes to this much, unless it is only a few steps from one float to the next.
const MOST_ROUNDING: f64 = 1e-3;
const MOST_RESIDUE: f64 = 1e-9;
/// Past this, several whole numbers round to one float.
const LAST_WHOLE: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// How far a number may be from the golden's.
#[derive(Clone, Copy, Default)]
struct Leeway {
    /// Without one, they may differ by rounding.
    tolerance: Option<Tolerance>,
    /// What may be left, by rounding, where the input's numbers cancel out.
    residue: f64,
}

pub fn matches(output: &[u8], golden: &[u8], tolerance: Option<Tolerance>) -> bool {
    matches_within(output, golden, Leeway { tolerance, residue: 0.0 })
}

/// Whether a function's result is the golden, once what is left of `0.1 + 0.2 - 0.3` counts as zero.
pub fn matches_but_for_residue(output: &[u8], golden: &[u8], arguments: &[u8]) -> bool {
    let found = regex!(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?").find_iter(arguments);
    let numbers = Vec::from_iter(found.filter_map(|one| number(one.as_bytes())));
    let size: f64 = numbers.iter().map(|number| number.abs()).sum();
    let residue = (4.0 * f64::EPSILON * size).min(MOST_RESIDUE);
    let cancel_out = numbers.iter().sum::<f64>().abs() <= residue;
    cancel_out && matches_within(output, golden, Leeway { tolerance: None, residue })
}

fn matches_within(output: &[u8], golden: &[u8], leeway: Leeway) -> bool {
    match (serde_json::from_slice(output), serde_json::from_slice(golden)) {
        (Ok(got), Ok(wanted)) => same(got, wanted, leeway),
        _ => false,
    }
}

fn same(got: &RawValue, wanted: &RawValue, leeway: Leeway) -> bool {
    let (got, wanted) = (got.get(), wanted.get());
    // A golden that is a plain container asks for no fields beside the items.
    let got = field(got, ITEMS).filter(|_| field(wanted, ITEMS).is_none()).unwrap_or(got);
    match wanted.as_bytes()[0] {
        b'[' => same_items(got, wanted, leeway) == Some(true),
        b'{' => same_fields(got, wanted, leeway) == Some(true),
        b'"' => parse::<String>(got).is_some_and(|got| Some(got) == parse(wanted)),
        _ if leeway.tolerance.is_some() => {
            same_token(got.as_bytes(), wanted.as_bytes(), leeway.tolerance)
        }
        _ => got == wanted || differ_by_rounding(got, wanted, leeway.residue),
    }
}

fn differ_by_rounding(got: &str, wanted: &str, residue: f64) -> bool {
    let (Some(value), Some(golden)) = (number(got.as_bytes()), number(wanted.as_bytes())) else {
        return false;
    };
    let is_whole = |text: &str| !text.contains(['.', 'e', 'E']);
    let (difference, size) = ((value - golden).abs(), golden.abs());
    // A golden far below the residue is a small number in its own right.
    let is_zero = (residue / 1e4..=residue).contains(&size);
    match (is_whole(got), is_whole(wanted)) {
        (true, true) => false,
        (true, false) if size >= LAST_WHOLE => is_exactly(wanted, got),
        (false, true) if size >= LAST_WHOLE => is_exactly(got, wanted),
        _ if size >= LAST_WHOLE => difference <= ROUNDING * size,
        _ if golden == 0.0 => difference <= residue.max(8.0 * f64::EPSILON),
        _ if is_zero => difference <= residue,
        _ => difference <= (ROUNDING * size).min(MOST_ROUNDING.max(4.0 * f64::EPSILON * size)),
    }
}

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

fn same_items(got: &str, wanted: &str, leeway: Leeway) -> Option<bool> {
    let got: Vec<&RawValue> = parse(values_of_series(got).unwrap_or(got))?;
    let wanted: Vec<&RawValue> = parse(wanted)?;
    Some(got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| same(a, b, leeway)))
}

/// A golden that is a plain list asks for no index.
fn values_of_series(text: &str) -> Option<&str> {
    field(text, "values").filter(|_| field(text, CLASS) == Some("\"Series\""))
}

fn same_fields(got: &str, wanted: &str, leeway: Leeway) -> Option<bool> {
    let mut got: Fields = parse(got)?;
    let mut wanted: Fields = parse(wanted)?;
    // A golden that names no class asks for none.
    got.retain(|key, _| key != CLASS || wanted.contains_key(CLASS));
    let keys = (got.remove(KEYS), wanted.remove(KEYS));
    // A golden may be written without them, and an object of JavaScript has only strings for keys.
    if let (Some(got), Some(wanted)) = keys
        && !same(got, wanted, Leeway::default())
    {
        return Some(false);
    }
    let is_dict = keys.0.or(keys.1).is_some();
    let (got, wanted) = (by_name(got, is_dict), by_name(wanted, is_dict));
    let mut pairs = got.iter().zip(&wanted);
    Some(
        got.len() == wanted.len()
            && pairs
                .all(|((name, got), (other, wanted))| name == other && same(got, wanted, leeway)),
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

#[test]
fn floats_may_differ_by_rounding_and_by_no_more() {
    for (wanted, near, far) in [
        ("0.20000000000000004", "0.2", "0.2000000001"),
        ("[{\"a\": 1}]", "[{\"a\": 0.9999999999999999}]", "[{\"a\": 0.999999999}]"),
        ("2.9999999999999996", "3", "2"),
        ("0.0", "5.551115123125783e-17", "1e-9"),
        ("6.626e-34", "6.626000000000001e-34", "0.0"),
        ("1000000000000.5", "1000000000000.5001", "1000000000000.0"),
        ("28222243966226.566", "28222243966226.562", "28222243966226.5"),
        ("1e30", "1.0000000000000002e30", "1.000001e30"),
        ("2432902008176640001", "2432902008176640001", "2.43290200817664e18"),
    ] {
        let passes = |got: &str| matches(got.as_bytes(), wanted.as_bytes(), None);
        assert!(passes(near) && !passes(far), "{wanted}");
    }
    assert!(!matches(b"0.2", b"0.20000000000000004", Some(Tolerance::Bare(0.0))));
    assert!(matches_but_for_residue(b"0.0", b"1.850371707708594e-17", b"[[0.1, 0.2, -0.3]]"));
    assert!(!matches_but_for_residue(b"0", b"8.673617379884035e-19", b"[0.5, 60]"));
    assert!(!matches_but_for_residue(b"0", b"2.76e-5", b"[5.97e24, 1.0, 3.8e9]"));
    assert!(!matches_but_for_residue(b"0", b"1.33e-14", b"[1.0, 2.0, 100.0]"));
    assert!(!matches_but_for_residue(b"0", b"1e-30", b"[0.1, 30.0]"));
}
