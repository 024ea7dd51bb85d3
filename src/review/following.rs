//! Finds a comment's lines again in a later version of its file.

use crate::basics::text;
use crate::syntax::notebook;

/// The first and the last line of the one place that has the quoted lines, however they are indented.
/// None if there is no such place, or more than one.
pub fn place_of(quote: &[String], file: &str) -> Option<(usize, usize)> {
    // A notebook's cell may have another number by now.
    let words = |line: &str| {
        if notebook::is_script(file) {
            text::single_spaced(&notebook::quoted_as_typed(line).unwrap_or_default())
        } else {
            text::single_spaced(line)
        }
    };
    let wanted =
        Vec::from_iter(quote.iter().map(|line| words(line)).filter(|line| !line.is_empty()));
    let numbered = (1..).zip(file.lines().map(words));
    let (numbers, lines): (Vec<usize>, Vec<String>) =
        numbered.filter(|(_, line)| !line.is_empty()).unzip();
    if wanted.is_empty() {
        return None;
    }
    let mut found =
        lines.windows(wanted.len()).enumerate().filter(|(_, window)| **window == wanted[..]);
    let (at, _) = found.next()?;
    found.next().is_none().then(|| (numbers[at], numbers[at + wanted.len() - 1]))
}

#[test]
fn lines_are_followed_only_where_there_is_no_doubt() {
    let place = |quote: &[&str], file| {
        place_of(&Vec::from_iter(quote.iter().map(|it| it.to_string())), file)
    };
    assert_eq!(place(&["a = 1", "b = 2"], "new\n\n    a = 1\n\n    b  = 2\n"), Some((3, 5)));
    assert_eq!(place(&["}"], "}\n}\n"), None);
    assert_eq!(place(&["a = 1"], "a = 2\n"), None);
    assert_eq!(place(&[""], "\n"), None);
    let moved = "# The cells of a notebook.\n# %% cell 1\n# %% cell 2, text\n#  Why\n";
    assert_eq!(place(&["# %% cell 1", "#  Why"], moved), Some((4, 4)));
}
