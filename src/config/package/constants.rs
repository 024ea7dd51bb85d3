//! A package's constants, which its files name as `{{name}}`.

use std::collections::BTreeMap;
use std::sync::Arc;

/// Fills in `{{name}}`. Unknown names stay as they are.
pub fn with_constants(bytes: &Arc<[u8]>, constants: &BTreeMap<String, String>) -> Arc<[u8]> {
    let Some(text) = str::from_utf8(bytes).ok().filter(|_| !constants.is_empty()) else {
        return bytes.clone();
    };
    let mut text = text.to_owned();
    for (name, value) in constants {
        text = text.replace(&format!("{{{{{name}}}}}"), value);
    }
    text.into_bytes().into()
}
