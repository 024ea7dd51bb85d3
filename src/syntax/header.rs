//! The text of comments and docstrings, without the marks around it.

use super::scan::{Lexicon, Token, TokenKind};

/// No header is longer. The limit keeps a huge comment from costing its reader much.
const MOST_LINES: usize = 1000;

/// What people frame and underline their comments with.
const DECORATION: [char; 5] = ['#', '/', '*', ' ', '\t'];

pub fn lines(lexicon: &Lexicon, header: &[Token]) -> Vec<String> {
    let is_shebang = |token: &&Token| token.start == 0 && token.text.starts_with("#!");
    let texts = header.iter().filter(|token| !is_shebang(token));
    let lines = texts.flat_map(|token| inside(lexicon, token).split('\n'));
    lines.take(MOST_LINES).map(undecorated).collect()
}

fn inside<'a>(lexicon: &Lexicon, token: &Token<'a>) -> &'a str {
    if token.kind != TokenKind::Comment {
        return token.text;
    }
    let comment = token.text.trim_end();
    for (opener, closer) in lexicon.block_comments {
        if let Some(rest) = comment.strip_prefix(opener) {
            return rest.strip_suffix(closer).unwrap_or(rest).trim_start_matches('!');
        }
    }
    let mut openers = lexicon.line_comments.iter();
    let Some(opener) = openers.find(|opener| comment.starts_with(*opener)) else { return comment };
    comment.trim_start_matches(|c| opener.contains(c)).trim_start_matches('!')
}

fn undecorated(line: &str) -> String {
    line.trim().trim_start_matches(DECORATION).trim_end_matches(['#', '*', ' ']).to_owned()
}
