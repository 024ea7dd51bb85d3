//! Lets tests find the solution, though the student's own code lay in other folders or packages.

use std::path::Path;

use regex::{Captures, regex};

use super::helpers::{defined_in, is_code};
use crate::files::{File, base_name, folder_of, joined, stem_and_extension};
use crate::settings::Rules;
use crate::syntax;
use crate::toolchain::Sources;

/// The root comes first meanwhile, since tests may have put the forwarder's own folder on the path.
const FORWARDER: &str = "import importlib, sys
from judge_events import ROOT
del sys.modules[__name__]
sys.path[:0] = [ROOT, ROOT + 'src']
sys.modules[__name__] = importlib.import_module('MODULE')
del sys.path[:2]
";

/// `files` are the tests and their helpers.
pub fn fit(files: &mut Vec<File>, solution: &Sources) {
    match solution.language.rules {
        Some(Rules::Java) => leave_an_ides_package(files, solution),
        Some(Rules::Python) => add_forwarding_modules(files, solution),
        _ => redirect_paths(files, solution),
    }
}

/// The one file of the solution that has this name, with or without its extension.
fn only_one_named<'s>(name: &str, solution: &'s Sources) -> Option<&'s File> {
    let all = solution.files.iter().chain(solution.provided());
    let mut named = all.filter(|File { path, .. }| {
        is_code(path, solution) && (base_name(path) == name || stem_and_extension(path).0 == name)
    });
    named.next().filter(|_| named.next().is_none())
}

/// Makes `src.stack` another name for `stack`, or `stack` for `adt.stack`. An installed package
/// is found before a folder with no `__init__.py`, so `os.path` stays what it is.
fn add_forwarding_modules(files: &mut Vec<File>, solution: &Sources) {
    let sources = files.iter().filter(|file| file.extension() == "py");
    let imported =
        Vec::from_iter(sources.flat_map(|it| syntax::imported(&solution.language, &it.text())));
    for name in imported.iter().filter(|name| regex!(r"^\w+(\.\w+)*$").is_match(name)) {
        let parts = Vec::from_iter(name.split('.'));
        let module_at = |at: usize| Some((at, only_one_named(parts[at], solution)?));
        let Some((at, module)) = (0..parts.len()).find_map(module_at) else { continue };
        let real = module.path.trim_start_matches("src/").trim_end_matches(".py").replace('/', ".");
        let path = parts[..=at].join("/") + ".py";
        // Tests that import `adt.queue` mean Python's own by `queue`.
        let is_another =
            at == 0 && imported.iter().any(|it| it.split('.').next() == real.split('.').next());
        let mut all = files.iter().chain(&solution.files).chain(solution.provided());
        if is_another || all.any(|file| file.path == path) {
            continue;
        }
        let text = FORWARDER.replace("MODULE", &real);
        files.push(File::new(path, text.into_bytes()));
    }
}

/// Points a path such as `../src/stack`, which leads nowhere here, to the solution's file.
fn redirect_paths(files: &mut [File], solution: &Sources) {
    let all = files.iter().chain(&solution.files).chain(solution.provided());
    let paths = Vec::from_iter(all.map(|file| file.path.clone()));
    let uses = regex!(
        r#"(\b(?:require|import|from|include|source|mock|requireActual)\b[ (]*["'])(\.\.?/[^"'\n]*)"#
    );
    for file in files.iter_mut().filter(|file| is_code(&file.path, solution)) {
        let (text, folder) = (file.text(), folder_of(&file.path));
        let redirected = uses.replace_all(&text, |found: &Captures| {
            let (written, name) = (&found[2], base_name(&found[2]));
            let place = joined(folder, written);
            let is_there = |path: &String| {
                let without_extension =
                    format!("{}{}", folder_of(path), stem_and_extension(path).0);
                Path::new(path).starts_with(&place) || without_extension == place
            };
            let stays_inside = written.matches("../").count() <= folder.matches('/').count();
            // TypeScript imports `a.ts` as `a.js`.
            match only_one_named(name.trim_end_matches(".js"), solution) {
                Some(real) if !stays_inside || !paths.iter().any(is_there) => {
                    let up = "../".repeat(folder.matches('/').count());
                    let root = if up.is_empty() { "./" } else { &up };
                    format!("{}{root}{}{name}", &found[1], folder_of(&real.path))
                }
                _ => found[0].to_owned(),
            }
        });
        if redirected != text {
            file.bytes = redirected.as_bytes().into();
        }
    }
}

/// Java's tests cannot reach a solution that is in no package from within one.
fn leave_an_ides_package(files: &mut [File], solution: &Sources) {
    let language = &solution.language;
    if syntax::without_package(language, &solution.files[0].text()).is_some() {
        return;
    }
    let classes = Vec::from_iter(solution.work().flat_map(|file| defined_in(file, solution)));
    let imports = regex!(r"\bimport\s+(\w+)[\w.]*\.(\w+)\s*;");
    for file in files.iter_mut().filter(|file| file.extension() == "java") {
        let text = file.text();
        let text = syntax::without_package(language, &text).map_or(text, |(_, bare)| bare);
        let text = imports.replace_all(&text, |import: &Captures| {
            let is_the_works = &import[1] != "java" && classes.iter().any(|it| *it == import[2]);
            if is_the_works { String::new() } else { import[0].to_owned() }
        });
        file.bytes = text.as_bytes().into();
    }
}
