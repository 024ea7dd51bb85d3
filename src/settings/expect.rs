//! What a case holds a run to, besides its standard output.

use std::fmt;
use std::sync::Arc;

use serde::de::{self, Deserialize, Deserializer, Unexpected};

use crate::basics::text;

/// The list `expect`.
#[derive(Clone, Debug)]
pub struct Expect {
    pub stdout: bool,
    pub stderr: bool,
    pub exit: bool,
    /// Paths within the working directory.
    pub files: Vec<String>,
}

impl Default for Expect {
    fn default() -> Expect {
        Expect { stdout: true, stderr: false, exit: false, files: Vec::new() }
    }
}

/// One case's goldens for all that its group expects but standard output.
#[derive(Clone, Debug, Default)]
pub struct OtherGoldens {
    pub stderr: Option<Golden>,
    pub exit: Option<ExitGolden>,
    /// A file without a golden must not be written.
    pub files: Vec<(String, Option<Golden>)>,
}

#[derive(Clone, Debug, Default)]
pub struct Golden {
    pub bytes: Arc<[u8]>,
    /// As it was saved, if normalising changed it.
    pub as_saved: Option<Arc<[u8]>>,
}

impl Golden {
    pub fn new(saved: Vec<u8>, is_raw: bool) -> Golden {
        let clean = if is_raw { saved.clone() } else { text::clean(&saved) };
        Golden { as_saved: (clean != saved).then(|| saved.into()), bytes: clean.into() }
    }

    pub fn saved(&self) -> &Arc<[u8]> {
        self.as_saved.as_ref().unwrap_or(&self.bytes)
    }

    pub fn is_binary(&self) -> bool {
        self.bytes.contains(&0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitGolden {
    Code(u8),
    Nonzero,
    Any,
}

impl ExitGolden {
    pub fn parse(saved: &[u8]) -> Option<ExitGolden> {
        match &*text::read(saved).trim().to_lowercase() {
            "nonzero" => Some(ExitGolden::Nonzero),
            "any" => Some(ExitGolden::Any),
            number => number.parse().ok().map(ExitGolden::Code),
        }
    }

    pub fn accepts(self, code: i32) -> bool {
        match self {
            // Windows keeps all the bits of `exit(-1)`.
            ExitGolden::Code(wanted) => code as u8 == wanted && (code == 0) == (wanted == 0),
            ExitGolden::Nonzero => code != 0,
            ExitGolden::Any => true,
        }
    }
}

impl fmt::Display for ExitGolden {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ExitGolden::Code(code) => write!(f, "{code}"),
            ExitGolden::Nonzero => f.write_str("nonzero"),
            ExitGolden::Any => f.write_str("any"),
        }
    }
}

impl<'de> Deserialize<'de> for ExitGolden {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<ExitGolden, D::Error> {
        from.deserialize_any(NumberOrWord)
    }
}

struct NumberOrWord;

impl de::Visitor<'_> for NumberOrWord {
    type Value = ExitGolden;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number from 0 to 255, \"nonzero\" or \"any\"")
    }

    fn visit_i64<E: de::Error>(self, code: i64) -> Result<ExitGolden, E> {
        let golden = u8::try_from(code).map(ExitGolden::Code);
        golden.map_err(|_| E::invalid_value(Unexpected::Signed(code), &self))
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<ExitGolden, E> {
        let golden = ExitGolden::parse(word.as_bytes());
        golden.ok_or_else(|| E::invalid_value(Unexpected::Str(word), &self))
    }
}

#[cfg(test)]
impl schemars::JsonSchema for ExitGolden {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Exit".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "anyOf": [
                { "type": "integer", "minimum": 0, "maximum": 255 },
                { "enum": ["nonzero", "any"] },
            ],
        })
    }
}
