//! Durations, sizes and exact points, as the config writes them.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};

/// A duration, written like `"2s"` or `"500ms"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Millis(pub u64);

/// A size, written like `"256MiB"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

pub const KIB: u64 = 1024;
pub const MIB: u64 = KIB * KIB;

struct Units {
    example: &'static str,
    scales: &'static [(&'static str, u64)],
}

const TIME: Units = Units {
    example: "a time with its unit, such as \"2s\" or \"500ms\"",
    scales: &[
        ("ms", 1),
        ("s", 1000),
        ("m", 60_000),
        ("min", 60_000),
        ("h", 3_600_000),
        ("d", 86_400_000),
    ],
};

const SIZE: Units = Units {
    example: "a size with its unit, such as \"256MiB\" or \"64KiB\"",
    scales: &[
        ("b", 1),
        ("kib", KIB),
        ("mib", MIB),
        ("gib", KIB * MIB),
        ("kb", 1000),
        ("mb", 1_000_000),
        ("gb", 1_000_000_000),
    ],
};

impl Visitor<'_> for Units {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.example)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<u64, E> {
        let (number, unit) =
            text.split_at(text.trim_end().trim_end_matches(char::is_alphabetic).len());
        let scale = self.scales.iter().find(|(name, _)| unit.trim().eq_ignore_ascii_case(name));
        let amount = number.trim().parse::<f64>().ok().zip(scale).map(|(n, s)| n * s.1 as f64);
        match amount {
            Some(amount) if (0.0..1e13).contains(&amount) => Ok(amount.round() as u64),
            _ => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
        }
    }
}

impl<'de> Deserialize<'de> for Millis {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_str(TIME).map(Millis)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_str(SIZE).map(Size)
    }
}

impl Serialize for Millis {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&format_args!("{}ms", self.0))
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&format_args!("{}B", self.0))
    }
}

impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} s", self.0 as f64 / 1000.0)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let units = [(KIB * MIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")];
        let (scale, unit) = units.into_iter().find(|unit| self.0 >= unit.0).unwrap_or((1, "bytes"));
        write!(f, "{} {unit}", (self.0 as f64 / scale as f64 * 10.0).round() / 10.0)
    }
}

/// An exact number of points, or an exact share of something.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(BigRational);

impl Points {
    pub fn whole(number: u64) -> Points {
        Points::ratio(number, 1)
    }

    pub fn ratio(above: u64, below: u64) -> Points {
        Points(BigRational::new(above.into(), below.into()))
    }

    /// The decimal that `number` was written as: 0.1 is one tenth.
    pub fn decimal(number: f64) -> Option<Points> {
        let text = number.to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let digits: BigInt = format!("{whole}{fraction}").parse().ok()?;
        Some(Points(BigRational::new(digits, BigInt::from(10).pow(fraction.len() as u32))))
    }

    pub fn as_f64(&self) -> f64 {
        num_traits::ToPrimitive::to_f64(&self.0).unwrap_or_default()
    }

    /// Serialises it as people write it, for points that a person wrote.
    pub fn as_number<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0.to_integer().to_i64().filter(|_| self.0.is_integer()) {
            Some(whole) => to.serialize_i64(whole),
            None => to.serialize_f64(self.as_f64()),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.0.is_negative()
    }

    pub fn is_percentage(&self) -> bool {
        !self.is_negative() && *self <= Points::whole(100)
    }

    /// A number in a table, where the last `.` or `,` is the decimal mark, as the LMSs read it.
    pub fn from_cell(cell: &str) -> Option<Points> {
        let cell: String = cell.chars().filter(|c| !c.is_whitespace()).collect();
        let (cell, exponent) = cell.split_once(['e', 'E']).unwrap_or((&cell, "0"));
        let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, ""));
        let whole = whole.replace(['.', ','], "");
        let digits = whole.strip_prefix(['-', '+']).unwrap_or(&whole).to_owned() + fraction;
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number
            .then(|| Points::decimal(format!("{whole}.{fraction}e{exponent}").parse().ok()?))?
    }

    /// `self / whole`, or `None` if there is no whole.
    pub fn share_of(&self, whole: &Points) -> Option<Points> {
        (!whole.is_zero()).then(|| Points(&self.0 / &whole.0))
    }

    /// `self` percent of `whole`.
    pub fn percent_of(&self, whole: &Points) -> Points {
        &(self * whole) * &Points::ratio(1, 100)
    }

    /// Rounds to two places, but never up to one of `marks` that was not reached.
    pub fn round_below(&self, marks: &[&Points]) -> Rounded {
        let hundredths = |points: &Points| {
            (&points.0 * BigInt::from(100)).round().to_integer().to_i64().unwrap_or(i64::MAX)
        };
        let unreached = marks.iter().filter(|&&mark| self < mark);
        let ceilings = unreached.map(|mark| (hundredths(mark) - 1).max(0));
        Rounded(ceilings.fold(hundredths(self), i64::min))
    }

    pub fn round(&self) -> Rounded {
        self.round_below(&[])
    }
}

macro_rules! points_operator {
    ($($name:ident $method:ident),*) => {$(
        impl $name for &Points {
            type Output = Points;
            fn $method(self, other: &Points) -> Points {
                Points((&self.0).$method(&other.0))
            }
        }
    )*};
}
points_operator!(Add add, Sub sub, Mul mul);

impl Sum for Points {
    fn sum<I: Iterator<Item = Points>>(parts: I) -> Points {
        Points(parts.map(|part| part.0).sum())
    }
}

/// Records keep points as a fraction in a string, such as `"100/3"`.
impl Serialize for Points {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Number;
        impl Visitor<'_> for Number {
            type Value = Points;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number, such as 10 or 2.5")
            }
            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Points, E> {
                self.visit_f64(number as f64)
            }
            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Points, E> {
                self.visit_f64(number as f64)
            }
            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Points, E> {
                let points = Points::decimal(number).filter(|_| number.abs() <= 1e12);
                points.ok_or_else(|| E::invalid_value(de::Unexpected::Float(number), &self))
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Points, E> {
                let invalid = |_| E::invalid_value(de::Unexpected::Str(text), &self);
                text.parse().map(Points).map_err(invalid)
            }
        }
        from.deserialize_any(Number)
    }
}

/// Points as reports show them, in hundredths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rounded(pub i64);

impl Rounded {
    pub fn as_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_f64().fmt(f)
    }
}

impl Serialize for Rounded {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 % 100 {
            0 => to.serialize_i64(self.0 / 100),
            _ => to.serialize_f64(self.as_f64()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_need_a_known_unit() {
        let time = |text: &str| serde_json::from_str::<Millis>(text).ok();
        assert_eq!(time("\"1.5 s\""), Some(Millis(1500)));
        assert_eq!([time("2"), time("\"2\""), time("\"-1s\""), time("\"2 MiB\"")], [None; 4]);
        assert_eq!(serde_json::from_str::<Size>("\"2mib\"").unwrap(), Size(2 * MIB));
    }

    #[test]
    fn tenths_add_up_exactly() {
        let tenths = [0.1, 0.2].map(|number| Points::decimal(number).unwrap());
        assert_eq!(tenths.into_iter().sum::<Points>(), Points::ratio(3, 10));
    }

    #[test]
    fn rounding_never_reaches_full_marks() {
        let full = Points::whole(100);
        assert_eq!(Points::ratio(99_999, 1000).round_below(&[&full]).to_string(), "99.99");
        assert_eq!(Points::ratio(200, 3).round_below(&[&full]).to_string(), "66.67");
        assert_eq!(full.round_below(&[&full]).to_string(), "100");
    }
}
