//! Puts data into a page for its script to draw.

use serde_json::Value;

use crate::basics::text;

/// Data for the script. Without a `<`, nothing in it can end its element. Invisible characters are
/// escaped too, so that the file is as safe to print as the page is to show.
pub fn embed(attribute: &str, data: Value) -> String {
    let mut json = String::new();
    for c in data.to_string().chars() {
        if c == '<' || text::is_invisible(c) {
            json += &format!("\\u{:04x}", u32::from(c));
        } else {
            json.push(c);
        }
    }
    format!("<script type=\"application/json\" {attribute}>{json}</script>\n")
}
