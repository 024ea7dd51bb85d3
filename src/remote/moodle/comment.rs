//! Moodle has one comment for each attempt, which we may have to share with a person. Our part is a
//! `<pre>` that ends in its stamp. Once a person has edited it, it is theirs.

use std::ops::Range;

use regex::regex;

use crate::markup::TypedText;
use crate::remote::stamp::Stamp;
use crate::remote::system::{Comment, escape};

const HTML: i64 = 1;
pub const PLAIN: i64 = 2;

/// Heads feedback that has had to move, since a person has put a file beside ours.
pub const REPLACES_THE_FILE: &str = "This replaces the earlier feedback.txt.\n\n";

impl Comment {
    pub fn stamp(&self) -> Option<Stamp> {
        Stamp::at_end_of(&self.text).map(|(_, stamp)| stamp)
    }

    /// Moodle heeds it only if the text has changed.
    pub fn format(&self) -> i64 {
        if self.is_plain { PLAIN } else { HTML }
    }

    /// Where our part is, if it is as we wrote it.
    fn ours(&self) -> Option<Range<usize>> {
        let blocks = regex!(r"(?s)<pre\b.*?</pre>").find_iter(&self.text);
        blocks
            .filter(|block| is_untouched(&TypedText::of(block.as_str()).whole))
            .last()
            .map(|it| it.range())
    }

    /// An editor leaves tags with nothing in them where nothing was typed.
    pub fn has_a_persons(&self) -> bool {
        let mut rest = self.text.clone();
        rest.replace_range(self.ours().unwrap_or_default(), "");
        !regex!(r"</?(p|br|div|span)\b[^>]*>|&nbsp;|\s").replace_all(&rest, "").is_empty()
    }

    /// With this as our part, in its place or else at the end. A person's words stay as they are.
    pub fn with(&self, stamped: &str) -> Comment {
        if self.is_plain && self.has_a_persons() {
            return Comment { text: format!("{}\n\n{stamped}", self.text), is_plain: true };
        }
        let mut text = self.text.clone();
        let place = self.ours().unwrap_or(text.len()..text.len());
        let gap = if place.is_empty() && !text.is_empty() { "\n\n" } else { "" };
        text.replace_range(place, &format!("{gap}<pre>{}</pre>", escape(stamped)));
        Comment { text, is_plain: false }
    }
}

/// Whether a text is one of our posts, with nothing changed or added.
pub fn is_untouched(text: &str) -> bool {
    Stamp::at_end_of(text).is_some_and(|(feedback, stamp)| {
        stamp.is_of(feedback.trim_start_matches(REPLACES_THE_FILE.trim_end()))
            && text.trim_end().ends_with(&stamp.to_string())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stamped(feedback: &str) -> String {
        format!("{feedback}\n\n{}\n", Stamp::new(false, None, feedback, None))
    }

    #[test]
    fn only_our_own_untouched_part_is_replaced() {
        let first = Comment::default().with(&stamped("vector<int> & </pre> one"));
        assert!(first.ours().is_some() && !first.has_a_persons());

        let added_to = Comment { text: format!("<p>See me.</p>{}", first.text), is_plain: false };
        let second = added_to.with(&stamped("two"));
        assert!(second.text.starts_with("<p>See me.</p><pre>two") && !second.text.contains("one"));

        for edit in
            [first.text.replace("one", "one, but see me"), first.text.replace("]\n", "] See me")]
        {
            let third = Comment { text: edit.clone(), is_plain: false }.with(&stamped("three"));
            assert!(third.text.starts_with(&edit) && third.text.contains("three"));
        }
    }

    #[test]
    fn a_picture_alone_is_a_persons_comment() {
        let comment = |text: &str| Comment { text: text.to_owned(), is_plain: false };
        assert!(comment("<p><img src=\"@@PLUGINFILE@@/a.png\"></p>").has_a_persons());
        assert!(!comment("<p dir=\"ltr\"><br></p>").has_a_persons());
    }
}
