//! How much of a work's sources is stored with the results, and compared with other works.

use crate::basics::text;
use crate::files::{is_header, stem_and_extension};
use crate::model::{Cut, Source};
use crate::settings::Languages;
use crate::syntax;

const KEPT_SOURCE: usize = 512 * 1024;

/// The sources as they are stored, with what had to go to make them fit. Comments go first, so that
/// padding cannot push the code out.
pub fn within_budget(
    mut sources: Vec<Source>,
    languages: &Languages,
) -> (Vec<Source>, Option<Cut>) {
    if fit(&sources) {
        return (sources, None);
    }
    for source in &mut sources {
        let extension =
            if is_header(&source.path) { "cpp" } else { stem_and_extension(&source.path).1 };
        let language = languages.of(extension, source.text.as_bytes()).map(|language| &**language);
        let code = syntax::shapes(&[(language, &source.text)])[0].without_remarks(&source.text);
        source.text = code.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    }
    // Until now, each line has kept its number.
    if !fit(&sources) {
        for source in &mut sources {
            source.text = source.text.split_inclusive('\n').filter(|line| *line != "\n").collect();
        }
    }
    let cut = if fit(&sources) { Cut::Comments } else { Cut::Code };
    (cut_to(sources, KEPT_SOURCE), Some(cut))
}

fn fit(sources: &[Source]) -> bool {
    sources.iter().map(|source| source.text.len()).sum::<usize>() <= KEPT_SOURCE
}

/// The first so many bytes of some sources.
fn cut_to(mut sources: Vec<Source>, mut room: usize) -> Vec<Source> {
    for source in &mut sources {
        source.text = text::excerpt(source.text.as_bytes(), room);
        room = room.saturating_sub(source.text.len());
    }
    sources
}

#[test]
fn comments_and_blank_lines_go_before_any_code_does() {
    let kept = |path: &str, text: String| {
        let source = Source { path: path.to_owned(), text };
        let (sources, cut) = within_budget(vec![source], &Languages::built_in());
        (sources[0].text.lines().position(|line| line == "last = 1"), cut)
    };
    let (line, comments) = ("x".repeat(600) + "\n", Some(Cut::Comments));
    assert_eq!(kept("a.py", "# a\nlast = 1".to_owned()), (Some(1), None));
    assert_eq!(kept("a.py", format!("# {line}").repeat(1000) + "last = 1"), (Some(1000), comments));
    assert_eq!(
        kept("a.py", format!("{0}{1}{0}\nlast = 1", "'".repeat(3), line.repeat(1000))),
        (Some(1001), comments)
    );
    assert_eq!(kept("a.c", format!("/*{}*/\nlast = 1", line.repeat(1000))), (Some(1001), comments));
    assert_eq!(kept("a.py", "\n".repeat(600_000) + "last = 1"), (Some(0), comments));
    assert_eq!(kept("a.py", line.repeat(1000) + "last = 1"), (None, Some(Cut::Code)));
}
