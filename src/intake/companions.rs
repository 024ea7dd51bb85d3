//! The files that go with a main file: helpers, headers and data.

use super::select::Seen;
use crate::settings::{FileGlob, Language, Rules, items};
use crate::sources::{base_name, folder_of, stem_and_extension};
use crate::text;

/// Whether a line of `source` seems to import the module `name`.
pub fn imports(source: &str, name: &str) -> bool {
    let keywords = ["import", "require", "require_relative", "include", "mod", "load"];
    source.lines().any(|line| {
        text::mentions(line, name) && keywords.iter().any(|word| text::mentions(line, word))
    })
}

pub fn is_support(language: &Language, path: &str) -> bool {
    let globs = items(&language.support).iter().filter_map(|glob| FileGlob::new(glob).ok());
    globs.into_iter().any(|glob| glob.matcher.is_match(base_name(path)))
}

/// The indices of `main` and of all that it needs. Sources that are `free` are linked in even if
/// nothing names them, in the languages that link. `names` tells whether a source names a module.
pub fn of(
    seen: &[Seen],
    main: usize,
    language: &Language,
    free: impl Fn(&Seen) -> bool,
    names: fn(&str, &str) -> bool,
) -> Vec<usize> {
    let links = language.build_uses("{sources}");
    let is_kin = |file: &Seen| {
        let related = |other: &Language| {
            other.id == language.id || other.fallback.as_ref() == Some(&language.id)
        };
        file.language.is_some_and(|other| related(other))
    };
    let goes_along = |file: &Seen| {
        let is_part =
            links && is_kin(file) && !file.is_entry() && free(file) && file.text != seen[main].text;
        is_part && !super::names::is_sideline(&file.file.path)
            || is_support(language, &file.file.path)
    };
    let mut chosen = vec![main];
    chosen.extend((0..seen.len()).filter(|&at| at != main && goes_along(&seen[at])));
    let mut next = 0;
    while let Some(&user) = chosen.get(next) {
        let source = &seen[user].text;
        let is_needed = |file: &Seen| {
            let (path, (stem, extension)) = (&file.file.path, stem_and_extension(&file.file.path));
            let package = base_name(folder_of(path).trim_end_matches('/'));
            let module = if matches!(stem, "__init__" | "mod" | "index") { package } else { stem };
            let is_second_main = links && file.is_entry() && language.rules != Some(Rules::Java);
            match file.language {
                Some(_) if !is_kin(file) => text::mentions(source, base_name(path)),
                Some(_) => !is_second_main && stem != seen[main].stem() && names(source, module),
                // A name may be put together as the program runs: f"level{n}.txt".
                None => {
                    text::mentions(source, base_name(path))
                        || ["\"", "'"].iter().any(|quote| {
                            !extension.is_empty()
                                && ["}", "\"", "'", "%d", "%s"].iter().any(|before| {
                                    source.contains(&format!("{before}.{extension}{quote}"))
                                })
                        })
                }
            }
        };
        if is_kin(&seen[user]) || is_support(language, &seen[user].file.path) {
            let needed: Vec<usize> = (0..seen.len())
                .filter(|at| !chosen.contains(at) && is_needed(&seen[*at]))
                .collect();
            chosen.extend(needed);
        }
        next += 1;
    }
    chosen[1..].sort_unstable();
    chosen
}
