//! A notebook's text cells and outputs as markup that is safe in any page.

use std::borrow::Cow;

use pulldown_cmark_escape::escape_html;
use regex::regex;
use serde_json::Value;

use super::formulas;
use crate::basics::text;
use crate::markup::{self, Block, FindPicture, Picture, picture};
use crate::syntax::notebook::Cell;

/// Bytes of one output that is plain text. Its middle is what goes.
const LONGEST_TEXT: usize = 20_000;
const MOST_OF_A_CELL: usize = 200;

const PICTURES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/svg+xml"];
const LEFT_OUT: &str = "<p class=\"soft\">Some output is left out here, for its size.</p>";
const NOT_SHOWN: &str =
    "<p class=\"soft\">An output that needs a script, or is damaged, is not shown.</p>";

/// Writes the markup of one notebook, until there is no room for more.
pub struct Writer<'f> {
    /// In bytes. Pictures have room of their own, so that they push no text out.
    pub text_room: usize,
    pub picture_room: usize,
    /// Finds a picture among the files that were handed in with the notebook.
    pub linked: FindPicture<'f>,
}

impl Writer<'_> {
    /// What cannot be set out is shown as it was typed.
    pub fn text_cell(&mut self, markdown: &str, attachments: &Value) -> String {
        let set_out = self.markdown(markdown, attachments);
        set_out.unwrap_or_else(|| preformatted("", markdown))
    }

    pub fn outputs(&mut self, outputs: &[Value]) -> String {
        let mut html = String::new();
        for (count, output) in joined_streams(outputs).iter().enumerate() {
            if self.text_room == 0 || count == MOST_OF_A_CELL {
                return html + LEFT_OUT;
            }
            html += &self.output(output);
        }
        html
    }

    fn output(&mut self, output: &Value) -> String {
        match output["output_type"].as_str() {
            Some("left_out") => LEFT_OUT.to_owned(),
            Some("error") => self.plain("error", &trace_of(output)),
            Some("stream") => {
                let class = if output["name"] == "stderr" { "stderr" } else { "" };
                self.plain(class, &Cell::text_of(&output["text"]))
            }
            _ => self.richest_form(&output["data"]),
        }
    }

    fn richest_form(&mut self, data: &Value) -> String {
        let form = |media: &str| data.get(media).map(Cell::text_of);
        if PICTURES.iter().any(|media| data.get(media).is_some()) {
            if size_of_picture(data) > self.picture_room {
                return LEFT_OUT.to_owned();
            }
            if let Some(picture) = picture_in(data, &mut self.picture_room) {
                return image(&picture);
            }
        }
        let set_out = form("text/html")
            .and_then(|html| self.set_out(&html, &Value::Null, markup::from_html))
            .or_else(|| {
                self.markdown(&form("text/markdown").or_else(|| form("text/latex"))?, &Value::Null)
            });
        // Such a line is Python's name for an object that only a script can draw.
        let plain = form("text/plain").filter(|text| !text.starts_with("<IPython."));
        set_out.or_else(|| Some(self.plain("", &plain?))).unwrap_or_else(|| NOT_SHOWN.to_owned())
    }

    fn markdown(&mut self, markdown: &str, attachments: &Value) -> Option<String> {
        self.set_out(&formulas::as_on_github(markdown), attachments, markup::from_markdown)
    }

    /// None if nothing comes of it, or too much.
    fn set_out(
        &mut self,
        source: &str,
        attachments: &Value,
        read: fn(&str, FindPicture) -> Option<Vec<Block>>,
    ) -> Option<String> {
        if self.text_room == 0 {
            return None;
        }
        let Writer { picture_room, linked, .. } = self;
        let room_before = *picture_room;
        let blocks = read(source, &mut |address| match address.strip_prefix("attachment:") {
            Some(name) => {
                let decoded = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
                picture_in(attachments.get(name).or(attachments.get(&*decoded))?, picture_room)
            }
            None if address.starts_with("data:") => {
                *picture_room = picture_room.checked_sub(address.len())?;
                picture::embedded(address)
            }
            None => linked(address),
        });
        let of_pictures = room_before - self.picture_room;
        let html = String::from_iter(blocks.into_iter().flatten().map(|block| block.markup));
        let size = html.len().saturating_sub(of_pictures);
        let fits = size <= self.text_room;
        // Reading counts too, so that markup which comes to nothing cannot take long.
        let spent = source.len().saturating_sub(of_pictures) / 4 + if fits { size } else { 0 };
        self.text_room = self.text_room.saturating_sub(spent);
        (fits && !html.is_empty()).then(|| format!("<div class=\"set-out\">{html}</div>"))
    }

    fn plain(&mut self, class: &str, text: &str) -> String {
        let html = preformatted(class, &as_on_a_terminal(text));
        self.text_room = self.text_room.saturating_sub(html.len());
        html
    }
}

/// Jupyter stores a stream in as many pieces as it was flushed in.
fn joined_streams(outputs: &[Value]) -> Vec<Cow<'_, Value>> {
    let is_stream = |output: &Value| output["output_type"] == "stream";
    let mut joined = Vec::new();
    for run in outputs.chunk_by(|a, b| is_stream(a) && is_stream(b) && a["name"] == b["name"]) {
        let mut first = Cow::Borrowed(&run[0]);
        if is_stream(&first) {
            let printed = String::from_iter(run.iter().map(|piece| as_written(&piece["text"])));
            first.to_mut()["text"] = last_drawn(&printed).into();
        }
        joined.push(first);
    }
    joined
}

/// With its carriage returns.
fn as_written(text: &Value) -> String {
    match text {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        whole => whole.as_str().unwrap_or_default().to_owned(),
    }
}

/// A progress bar draws one line again and again.
fn last_drawn(printed: &str) -> String {
    let lines = printed.split('\n').map(|line| line.rsplit('\r').find(|part| !part.is_empty()));
    Vec::from_iter(lines.map(Option::unwrap_or_default)).join("\n")
}

/// Without the codes that colour it.
fn as_on_a_terminal(text: &str) -> Cow<'_, str> {
    regex!(r"\x1b\[[0-9;?]*[A-Za-z]").replace_all(text, "")
}

fn trace_of(error: &Value) -> String {
    let frames = error["traceback"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let trace = Vec::from_iter(frames).join("\n");
    if trace.is_empty() {
        format!("{}: {}", Cell::text_of(&error["ename"]), Cell::text_of(&error["evalue"]))
    } else {
        trace
    }
}

/// `class` is ours.
pub fn preformatted(class: &str, text: &str) -> String {
    let mut shown = Cow::Borrowed(text.trim_end());
    if shown.len() > LONGEST_TEXT {
        let start = shown.floor_char_boundary(LONGEST_TEXT / 2);
        let end = shown.floor_char_boundary(shown.len() - LONGEST_TEXT / 2);
        let gap = text::count(end - start, "byte");
        shown = format!("{}\n[{gap} left out]\n{}", &shown[..start], &shown[end..]).into();
    }
    if shown.is_empty() {
        return String::new();
    }
    let mut html = format!("<pre class=\"{class}\">\n");
    escape_html(&mut html, &text::inert_block(&shown)).expect("a string takes any text");
    html + "</pre>"
}

/// About that of its address, without a look at its bytes.
fn size_of_picture(data: &Value) -> usize {
    let content = PICTURES.iter().find_map(|media| data.get(media)).unwrap_or_default();
    let length = |text: &Value| text.as_str().map_or(0, str::len);
    content.as_array().map_or(length(content), |lines| lines.iter().map(length).sum())
}

/// `data` has a picture's content by its media type, which is not believed.
fn picture_in(data: &Value, room: &mut usize) -> Option<Picture> {
    *room = room.checked_sub(size_of_picture(data))?;
    let content = Cell::text_of(PICTURES.iter().find_map(|media| data.get(media))?);
    if content.trim_start().starts_with('<') {
        picture::within_address(content.into_bytes())
    } else {
        picture::embedded(&format!("data:;base64,{content}"))
    }
}

fn image(Picture { address, width, height }: &Picture) -> String {
    format!(r#"<img alt="A picture" width="{width}" height="{height}" src="{address}">"#)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(outputs: Value, picture_room: usize) -> String {
        let mut writer = Writer { text_room: 100_000, picture_room, linked: &mut |_| None };
        writer.outputs(outputs.as_array().unwrap())
    }

    #[test]
    fn text_is_as_a_terminal_would_leave_it_and_stays_text() {
        let printed =
            |text: &str| json!({ "output_type": "stream", "name": "stdout", "text": text });
        let pieces = json!([printed("1%\r"), printed("99%\r\n\x1b[31m<b>\x1b]0;x\x07")]);
        let html = shown(pieces, 0);
        assert!(html.starts_with("<pre class=\"\">\n99%\n&lt;b&gt;"), "{html}");
        assert!(!html.contains(['\x1b', '\x07']));
        let long = shown(json!([printed(&format!("first{}last", "é".repeat(50_000)))]), 0);
        assert!(long.len() < 21_000 && long.contains("first") && long.contains("last"));
    }

    #[test]
    fn each_output_is_shown_in_the_richest_form_that_is_safe_and_fits() {
        let one = |data: Value, room| {
            shown(json!([{ "output_type": "display_data", "data": data }]), room)
        };
        let drawing =
            json!({ "image/svg+xml": "<svg width='9' height='9'/>", "text/plain": "Figure" });
        assert!(one(drawing.clone(), 99).starts_with("<img "));
        assert_eq!(one(drawing, 9), LEFT_OUT);
        assert!(
            one(json!({ "image/png": "\"><b>", "text/plain": "Figure" }), 99).contains("Figure")
        );
        assert!(one(json!({ "text/latex": "$\\displaystyle x^2$" }), 0).contains("<msup>"));
        assert_eq!(one(json!({ "text/html": "<script>draw()</script>" }), 0), NOT_SHOWN);
        assert_eq!(shown(json!([7, null]), 0), NOT_SHOWN.repeat(2));
    }
}
