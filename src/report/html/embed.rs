//! Puts data into a page for its script to draw.

use serde_json::Value;

/// Data for the script. Without a `<`, nothing in it can end its element.
pub fn embed(attribute: &str, data: Value) -> String {
    format!(
        "<script type=\"application/json\" {attribute}>{}</script>\n",
        data.to_string().replace('<', "\\u003c")
    )
}
