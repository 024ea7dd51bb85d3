//! Takes a test that stops the run out of its source, where the tests are compiled.

use super::versions::Versions;
use crate::basics::text;
use crate::files::{File, stem_and_extension};
use crate::syntax;

/// The first try takes out one row of a table, or else empties the function that the `id` names.
/// If that has not helped, the function goes whole. Returns whether there is such a function.
pub fn take_out(files: &mut [File], versions: &Versions, id: &str, is_first_try: bool) -> bool {
    let language = versions.reference().language();
    let mut candidates = Vec::new();
    for (at, file) in files.iter().enumerate().filter(|(_, file)| !file.is_binary()) {
        let mut functions = syntax::items(language, &file.text());
        functions
            .retain(|it| it.body.is_some() && !it.name.is_empty() && text::mentions(id, &it.name));
        candidates.extend(functions.into_iter().map(|function| (at, function)));
    }
    // An id may also name a class, which a constructor is named for, or a subtest.
    let best = candidates.into_iter().max_by_key(|(at, function)| {
        let is_its_owner = !function.owner.is_empty() && text::mentions(id, &function.owner);
        let is_its_file = text::mentions(id, stem_and_extension(&files[*at].path).0);
        (function.name != function.owner, is_its_owner, is_its_file, function.name.len())
    });
    let Some((at, function)) = best else { return false };
    let file = &mut files[at];
    let replacing = |range, new: &str| {
        syntax::with_replaced(language, &file.text(), vec![(range, new.to_owned())])
    };
    let text = match function.body {
        Some(body) if is_first_try => {
            let opening = file.text()[body.clone()].find('{').map(|at| body.start + at + 1);
            let without_row = opening.and_then(|at| versions.driver().without_row(file, at, id));
            without_row.unwrap_or_else(|| replacing(body, "{}"))
        }
        _ => replacing(function.range, ""),
    };
    file.bytes = text.into_bytes().into();
    true
}
