//! What a student typed into an LMS's editor, read back from the page that the LMS made of it.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::tags;

/// A page as plain text, with its lines and their indentation.
#[derive(Default)]
pub struct TypedText {
    pub whole: String,
    /// The parts that are set as code.
    pub listings: Vec<String>,
    /// It has a picture, a link or the like, which the text does not show.
    points_elsewhere: bool,
}

impl TypedText {
    pub fn of(html: &str) -> TypedText {
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        let mut reader = Reader::default();
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::StartTag(tag) => reader.start(&tag),
                Token::EndTag(tag) => reader.end(&String::from_utf8_lossy(&tag.name)),
                Token::String(words) => reader.words(&String::from_utf8_lossy(&words.value)),
                _ => {}
            }
        }
        reader.end("pre");
        reader.finish()
    }

    /// Whether the box was left empty.
    pub fn is_blank(&self) -> bool {
        self.whole.is_empty() && !self.points_elsewhere
    }
}

#[derive(Default)]
struct Reader {
    read: TypedText,
    /// The line that has not ended yet. Its hard spaces are still told from the page's own layout.
    line: String,
    /// Where in the text the open listing starts.
    listing_start: Option<usize>,
    /// The tag whose content is being passed over.
    unread: Option<String>,
    title: String,
}

impl Reader {
    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name);
        let has = |key: &str| tag.attributes.keys().any(|own| own.as_slice() == key.as_bytes());
        self.read.points_elsewhere |= has("src") || has("data") || name == "a" && has("href");
        if tags::is_unread(&name) && !tag.self_closing {
            self.unread.get_or_insert(name.into_owned());
        } else if name == "br" {
            self.end_line();
        } else if tags::is_block(&name) || tags::is_wrapper(&name) {
            self.end_line_with_text();
            if name == "pre" {
                self.listing_start.get_or_insert(self.read.whole.len());
            }
        }
    }

    fn end(&mut self, name: &str) {
        self.unread.take_if(|unread| unread == name);
        // Canvas heads the page with its title.
        if name == "h1" && self.read.whole.is_empty() && self.line.trim() == self.title.trim() {
            self.line.clear();
        }
        if tags::is_block(name) || tags::is_wrapper(name) {
            self.end_line_with_text();
        }
        if let Some(start) = self.listing_start.take_if(|_| name == "pre") {
            self.read.listings.push(tidied(&self.read.whole[start..]));
        }
    }

    fn words(&mut self, words: &str) {
        match self.unread.as_deref() {
            Some("title") => return self.title.push_str(words),
            Some(_) => return,
            None => {}
        }
        for character in words.chars() {
            match character {
                '\n' if self.listing_start.is_some() => self.end_line(),
                '\n' => self.end_line_with_text(),
                // Editors put these where the cursor has been.
                '\u{200b}' | '\u{feff}' => {}
                other => self.line.push(other),
            }
        }
    }

    fn end_line(&mut self) {
        self.read.whole += &self.line.replace('\u{a0}', " ");
        self.read.whole.push('\n');
        self.line.clear();
    }

    /// White space between two blocks is no line.
    fn end_line_with_text(&mut self) {
        if !self.line.trim_ascii().is_empty() {
            self.end_line();
        }
        self.line.clear();
    }

    fn finish(mut self) -> TypedText {
        self.read.whole = tidied(&self.read.whole);
        self.read.listings.retain(|listing| !listing.is_empty());
        self.read
    }
}

/// Without the white space around it, nor the fence that Markdown has around code.
fn tidied(text: &str) -> String {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let inside = fenced.and_then(|rest| rest.split_once('\n')).map_or(text, |(_, code)| code);
    if inside.trim().is_empty() { String::new() } else { format!("{}\n", inside.trim()) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::basics::fuzz;

    const PAGES: &[&str] = &[
        "<body><pre>if a &lt; b:\r\n    f()\n</pre></body>",
        "<pre class=\"language-python\"><code>if a &lt; b:<br>    f()</code></pre>",
        "<p>if a &lt; b:</p>\n<p>&nbsp; &nbsp; f()</p><p><br></p>",
        "<p dir=\"ltr\">if a &lt; b:<br />\n&nbsp;&nbsp;&nbsp;&nbsp;<b>f</b>()<br></p>",
        "<div>\n <div><span>if</span> a &lt; b:</div>\n <div><span>    </span>f()</div></div>",
        "<head><title>Lab: Ada</title><style>p {}</style></head>\n<h1>Lab: Ada</h1>\n<div>\n  if a &lt; b:\n    f()\n</div>",
        "<p>```python</p><p>if a &lt; b:</p><p>&#160;   f()\u{200b}</p><p>```</p>",
    ];

    #[test]
    fn code_is_the_same_however_an_editor_has_marked_it_up() {
        for page in PAGES {
            assert_eq!(TypedText::of(page).whole, "if a < b:\n    f()\n", "{page}");
        }
        let text = TypedText::of("<p>Mine:</p><pre>a\n\nb</pre><pre> </pre><p>Thanks</p>");
        assert_eq!(text.listings, ["a\n\nb\n"]);
    }

    #[test]
    fn a_box_is_blank_unless_it_has_words_a_picture_or_a_link() {
        for blank in ["", "<body></body>", "<p>&nbsp;<br></p>", "<title>A</title><h1>A</h1>"] {
            assert!(TypedText::of(blank).is_blank(), "{blank}");
        }
        for filled in ["a", "<img src=a.png>", "<a href=x></a>", "<iframe src=x></iframe>"] {
            assert!(!TypedText::of(filled).is_blank(), "{filled}");
        }
    }

    proptest! {
        #![proptest_config(fuzz::config(200))]

        #[test]
        fn fuzz_each_listing_is_part_of_the_text(page in fuzz::damaged(PAGES, "<pre>¦</pre>¦<h1>¦</h1>¦<title>¦&nbsp;¦\n¦é")) {
            let text = TypedText::of(&page.replace('`', ""));
            prop_assert!(text.listings.iter().all(|one| text.whole.contains(one.trim())));
        }
    }
}
