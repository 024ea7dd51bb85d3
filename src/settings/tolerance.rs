//! How far a number may be from the golden's.

use std::fmt;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize};

/// The error allowed in a number. With both bounds, either one is enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Bounds {
    /// The largest difference.
    pub absolute: Option<f64>,
    /// The largest difference, as a share of the golden's number.
    pub relative: Option<f64>,
}

/// The key `tolerance`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Tolerance {
    /// One number for both bounds.
    Bare(f64),
    Stated(Bounds),
}

impl Tolerance {
    pub fn bounds(self) -> Bounds {
        match self {
            Tolerance::Bare(both) => Bounds { absolute: Some(both), relative: Some(both) },
            Tolerance::Stated(bounds) => bounds,
        }
    }

    /// The largest difference from `wanted` that passes.
    pub fn around(self, wanted: f64) -> f64 {
        let Bounds { absolute, relative } = self.bounds();
        absolute.unwrap_or(0.0).max(relative.unwrap_or(0.0) * wanted.abs())
    }

    /// What is wrong with it, if anything.
    pub fn mistake(self) -> Option<&'static str> {
        let Bounds { absolute, relative } = self.bounds();
        if absolute.or(relative).is_none() {
            return Some("a tolerance needs `absolute`, `relative` or both");
        }
        let mut bounds = absolute.into_iter().chain(relative);
        bounds
            .any(|bound| !bound.is_finite() || bound < 0.0)
            .then_some("a tolerance cannot be negative or endless")
    }
}

impl<'de> Deserialize<'de> for Tolerance {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Tolerance, D::Error> {
        from.deserialize_any(NumberOrTable)
    }
}

struct NumberOrTable;

impl<'de> de::Visitor<'de> for NumberOrTable {
    type Value = Tolerance;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table such as { absolute = 0.01 }, or a number")
    }

    fn visit_f64<E>(self, both: f64) -> Result<Tolerance, E> {
        Ok(Tolerance::Bare(both))
    }

    fn visit_i64<E>(self, both: i64) -> Result<Tolerance, E> {
        Ok(Tolerance::Bare(both as f64))
    }

    fn visit_map<M: de::MapAccess<'de>>(self, map: M) -> Result<Tolerance, M::Error> {
        Bounds::deserialize(de::value::MapAccessDeserializer::new(map)).map(Tolerance::Stated)
    }
}
