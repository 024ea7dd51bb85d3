//! Formulas in TeX, as the MathML that browsers draw by themselves.

use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark_escape::escape_html;

// These bound the converter's recursion. No formula that a person wrote comes near them.
const LONGEST: usize = 8 * 1024;
const MOST_COMMANDS: usize = 400;
const DEEPEST: usize = 32;

/// One that cannot be set out truly is shown as it was typed.
pub fn to_html(tex: &str, is_display: bool) -> String {
    to_mathml(tex, is_display).unwrap_or_else(|| {
        let fence = if is_display { "$$" } else { "$" };
        let mut html = "<code>".to_owned();
        escape_html(&mut html, &format!("{fence}{tex}{fence}")).expect("a string takes any text");
        html + "</code>"
    })
}

fn to_mathml(tex: &str, is_display: bool) -> Option<String> {
    if tex.len() > LONGEST
        || tex.matches(['\\', '^', '_']).count() > MOST_COMMANDS
        || depth(tex) > DEEPEST
    {
        return None;
    }
    let display = if is_display { MathDisplay::Block } else { MathDisplay::Inline };
    let mathml = LatexToMathML::default().convert_with_local_state(tex, display).ok()?.mathml;
    // Strokes through a term are drawn by styles, and without them it would say something else.
    (!mathml.contains("<menclose")).then_some(mathml)
}

fn depth(tex: &str) -> usize {
    let (mut depth, mut deepest, mut is_escaped) = (0usize, 0, false);
    for byte in tex.bytes() {
        match byte {
            b'{' if !is_escaped => depth += 1,
            b'}' if !is_escaped => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
        deepest = deepest.max(depth);
    }
    deepest
}
