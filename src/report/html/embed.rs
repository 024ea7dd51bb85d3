//! Puts data into a page for its script to draw.

use serde_json::Value;

use crate::text;

/// Data for the script. Without a `<`, nothing in it can end its element.
pub fn embed(attribute: &str, mut data: Value) -> String {
    fn disarm(value: &mut Value) {
        match value {
            Value::String(text)
                if text.contains(|c: char| c != '\n' && !c.is_ascii_graphic() && c != ' ') =>
            {
                *text = text::inert_block(text)
            }
            Value::Array(items) => items.iter_mut().for_each(disarm),
            Value::Object(fields) => fields.values_mut().for_each(disarm),
            _ => {}
        }
    }
    disarm(&mut data);
    format!(
        "<script type=\"application/json\" {attribute}>{}</script>\n",
        data.to_string().replace('<', "\\u003c")
    )
}
