//! Jupyter takes more for a formula than GitHub does: `$ x $`, an environment with no dollars around
//! it, and a display with lines that look like a list.

use std::borrow::Cow;

use regex::{Captures, regex};

/// Each formula as GitHub would have it. Every opening may also be ended by the end of the text, so
/// that none is searched from twice.
pub fn as_on_github(markdown: &str) -> Cow<'_, str> {
    let code_or_formula = regex!(
        r"(?sx)
        ```.*?(?:```|\z) | `[^`\n]*`? | \\\$
        | \$\$ (?<display>.*?) (?:(?<end>\$\$)|\z)
        | (?<environment> \\begin\{(?:equation|align|alignat|eqnarray|gather|multline)\*?\} .*?
            (?:\\end\{(?:equation|align|alignat|eqnarray|gather|multline)\*?\}|\z) )
        | \$ (?<inline>[^$\n]*) (?<closing>\$\d?)?"
    );
    code_or_formula.replace_all(markdown, |found: &Captures| {
        let part = |name| found.name(name).map(|it| it.as_str());
        let display = part("display").filter(|_| part("end").is_some());
        let environment = part("environment").filter(|tex| tex.ends_with('}'));
        if let Some(tex) = display.or(environment) {
            format!("$${}$$", tex.trim().replace('\n', " ").replace("{eqnarray", "{align"))
        } else if let (Some(tex), Some("$")) = (part("inline"), part("closing")) {
            format!("${}$", tex.trim())
        } else {
            found[0].to_owned()
        }
    })
}

#[test]
fn jupyters_formulas_are_found_but_not_in_code_or_prices() {
    assert_eq!(as_on_github("so $ x^2 $."), "so $x^2$.");
    assert_eq!(as_on_github("$$\na\n- b\n$$"), "$$a - b$$");
    let bare = "\\begin{eqnarray}\na\n\\end{eqnarray}";
    assert_eq!(as_on_github(bare), "$$\\begin{align} a \\end{align}$$");
    for same in ["`$ x $`", "```\n$ ls $\n```", "from $5 to $6", "\\$ 1 \\$", "$$ open"] {
        assert_eq!(as_on_github(same), same);
    }
}
