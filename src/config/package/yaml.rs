//! A package's YAML files, read forgivingly: a number may be quoted, and a list may be one string.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::constants::with_constants;
use crate::basics::{Diagnostic, Document, Points};

#[derive(Clone)]
pub struct Yaml {
    document: Document,
    value: Value,
}

#[derive(serde::Deserialize)]
struct Arguments {
    args: Option<Vec<String>>,
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

impl Yaml {
    /// A file that is not there has no keys.
    pub fn read(path: &Path, constants: &BTreeMap<String, String>) -> Result<Yaml, Diagnostic> {
        let document = if path.exists() {
            Document::read(path)?
        } else {
            Document { path: path.into(), text: "".into() }
        };
        let text = with_constants(&document.text.as_bytes().into(), constants);
        let text = String::from_utf8_lossy(&text);
        let is_blank = text
            .lines()
            .all(|line| matches!(line.trim(), "" | "---") || line.trim().starts_with('#'));
        let mut value = if is_blank {
            Value::Null
        } else {
            serde_saphyr::from_str(&text).map_err(|error| Diagnostic::io("read", path, error))?
        };
        // An argument is passed as it is written, even if it looks like a number.
        if let Ok(Arguments { args: Some(args) }) = serde_saphyr::from_str(&text) {
            value["args"] = args.into();
        }
        match value {
            Value::Null | Value::Object(_) => Ok(Yaml { document, value }),
            _ => Err(Diagnostic::io("read", path, "it has to hold keys with values")),
        }
    }

    /// Points at the first place where `word` stands.
    pub fn error(&self, word: &str, message: impl Into<String>) -> Diagnostic {
        match self.document.text.find(word) {
            Some(at) => self.document.error(at..at + word.len(), message),
            None => {
                Diagnostic::new(format!("{}: {}", self.document.path.display(), message.into()))
            }
        }
    }

    pub fn at(&self, key: &str) -> Yaml {
        Yaml { document: self.document.clone(), value: self.value[key].clone() }
    }

    pub fn has(&self, key: &str) -> bool {
        !self.value[key].is_null()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.value.as_object().into_iter().flatten().map(|(key, _)| key.as_str())
    }

    /// A warning for each key that is not among the `known`, which are given a space apart.
    pub fn unknown_keys(&self, known: &str) -> Vec<String> {
        let unknown = self.keys().filter(|key| !known.split(' ').any(|known| known == *key));
        let warning = |key| {
            let near = crate::basics::text::nearest(key, known.split(' '))
                .map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            format!(
                "{}: the key `{key}` is unknown, and is passed over{near}",
                self.document.path.display()
            )
        };
        unknown.map(warning).collect()
    }

    /// These keys, and those of `outer` that are not among them.
    pub fn over(mut self, outer: &Yaml, inherits: impl Fn(&str) -> bool) -> Yaml {
        if !self.value.is_object() {
            self.value = Value::Null;
        }
        for key in outer.keys().filter(|key| inherits(key)) {
            if !self.has(key) {
                self.value[key] = outer.value[key].clone();
            }
        }
        self
    }

    pub fn set(&mut self, key: &str, text: &str) {
        self.value[key] = text.into();
    }

    pub fn text(&self, key: &str) -> Option<String> {
        scalar(&self.value[key])
    }

    /// A list, or the words of a string, or those under `flags` in a map.
    pub fn words(&self, key: &str) -> Vec<String> {
        match &self.value[key] {
            Value::Array(items) => items.iter().filter_map(scalar).collect(),
            Value::Object(_) => self.at(key).words("flags"),
            other => {
                scalar(other).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
            }
        }
    }

    /// Above 0.
    pub fn number(&self, key: &str) -> Result<Option<f64>, Diagnostic> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let number = text.parse().ok().filter(|number| (1e-3..1e9).contains(number));
        number.map(Some).ok_or_else(|| self.error(key, "this has to be a number above 0"))
    }

    pub fn points(&self, key: &str) -> Result<Option<Points>, Diagnostic> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let points =
            text.trim().parse().ok().and_then(Points::decimal).filter(|it| !it.is_negative());
        points.map(Some).ok_or_else(|| self.error(key, "this has to be a number, 0 or more"))
    }

    /// Constants by `name` and `name.variant`.
    pub fn flattened(&self) -> BTreeMap<String, String> {
        let mut all = BTreeMap::new();
        for name in self.keys() {
            let variants = self.at(name);
            let plain = self.text(name).or(variants.text("value"));
            all.extend(plain.into_iter().flat_map(|value| {
                [(name.to_owned(), value.clone()), (format!("{name}.value"), value)]
            }));
            all.extend(variants.keys().filter_map(|variant| {
                Some((format!("{name}.{variant}"), variants.text(variant)?))
            }));
        }
        all
    }
}
