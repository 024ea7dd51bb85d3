//! Takes the hidden tests out of Java's files, with the members and classes that only they use.

use std::collections::HashSet;
use std::ops::Range;

use regex::regex;

use crate::files::{File, stem_and_extension};
use crate::settings::{Language, Rules, Test};
use crate::suites::reading::unnumbered;
use crate::syntax::{self, Item};

fn java() -> Language {
    Language { rules: Some(Rules::Java), ..Language::default() }
}

fn is_java(file: &File) -> bool {
    file.extension() == "java"
}

/// The names of a test's class and of its method.
fn place_of(test: &Test) -> (&str, &str) {
    let method = unnumbered(test.without_parameters()).rsplit('.').next().unwrap_or_default();
    (test.class.rsplit(['.', '$']).next().unwrap_or_default(), method)
}

pub fn remove(files: &mut Vec<File>, hidden: &[&Test], shown: &[&Test]) {
    let is_hidden = |item: &Item| {
        // A test that a class inherits is defined in another.
        let is_only_hidden = shown.iter().all(|test| place_of(test).1 != item.name);
        let mut places = hidden.iter().map(|test| place_of(test));
        item.body.is_some()
            && places.any(|(class, method)| {
                method == item.name && (is_only_hidden || class == item.owner)
            })
    };
    let mut lost: HashSet<String> = hidden.iter().map(|test| place_of(test).0.to_owned()).collect();
    for file in files.iter_mut().filter(|file| is_java(file)) {
        take_out(file, is_hidden, &mut lost);
    }
    let holds_tests = |file: &File| hidden.iter().chain(shown).any(|test| test.file == file.path);
    loop {
        let texts = Vec::from_iter(
            files.iter().map(|it| if is_java(it) { without_imports(it) } else { String::new() }),
        );
        let uses = |name: &str, text: &String| {
            regex!(r"\w+").find_iter(text).filter(|it| it.as_str() == name).count()
        };
        let is_idle = |at: usize| {
            let (file, name) = (&files[at], stem_and_extension(&files[at].path).0);
            is_java(file)
                && lost.contains(name)
                && shown.iter().all(|test| test.file != file.path)
                && texts
                    .iter()
                    .enumerate()
                    .all(|(other, text)| other == at || uses(name, text) == 0)
        };
        if let Some(at) = (0..files.len()).find(|at| is_idle(*at)) {
            let gone = files.remove(at);
            lost.extend(words_of(&gone.text()));
            let class = stem_and_extension(&gone.path).0;
            files.iter_mut().filter(|it| is_java(it)).for_each(|it| drop_imports(it, class));
            continue;
        }
        let known = lost.clone();
        let is_unused = |item: &Item| {
            !item.acts_by_itself
                && !item.owner.is_empty()
                && known.contains(&item.name)
                && shown.iter().all(|test| place_of(test).0 != item.name)
                && texts.iter().map(|text| uses(&item.name, text)).sum::<usize>() == 1
        };
        let mut has_changed = false;
        for file in files.iter_mut().filter(|file| holds_tests(file)) {
            has_changed |= take_out(file, is_unused, &mut lost);
        }
        if !has_changed {
            return;
        }
    }
}

fn words_of(text: &str) -> Vec<String> {
    regex!(r"\w+").find_iter(text).map(|word| word.as_str().to_owned()).collect()
}

/// Its code, in which a name is a use.
fn without_imports(file: &File) -> String {
    let code = syntax::without_remarks(&java(), &file.text());
    regex!(r"(?m)^\s*import\s+[\w.]+;").replace_all(&code, "").into_owned()
}

fn drop_imports(file: &mut File, class: &str) {
    let is_its = |item: &Item| item.owner.is_empty() && item.name == class;
    take_out(file, is_its, &mut HashSet::new());
}

/// Returns whether any item went. `lost` gains their words.
fn take_out(file: &mut File, goes: impl Fn(&Item) -> bool, lost: &mut HashSet<String>) -> bool {
    let source = file.text();
    let items = syntax::items(&java(), &source);
    let code = syntax::without_remarks(&java(), &source);
    let ranges = items
        .iter()
        .filter(|item| goes(item))
        .map(|item| with_comments(&source, &code, &item.range));
    let edits = Vec::from_iter(ranges.map(|range| (range, String::new())));
    lost.extend(edits.iter().flat_map(|(range, _)| words_of(&source[range.clone()])));
    let has_any = !edits.is_empty();
    if has_any {
        file.bytes = syntax::with_replaced(&java(), &source, edits).into_bytes().into();
    }
    has_any
}

/// With the comments on the lines above, and behind it. `code` is the source with blanks for all comments.
fn with_comments(source: &str, code: &str, range: &Range<usize>) -> Range<usize> {
    let after_code = code[..range.start].trim_end().len();
    let start =
        source[after_code..range.start].find('\n').map_or(range.start, |at| after_code + at);
    let behind = regex!(r"^[ \t]*(//[^\n]*)?").find(&source[range.end..]).map_or(0, |it| it.len());
    start..range.end + behind
}

#[cfg(test)]
mod tests {
    use super::*;

    const TESTS: &str = r#"import lab.Model;
class T {
    static final int SMALL = 1;
    // The SECRET rows
    static final String[] ROWS = {"SECRET"};
    @Test public void open() { check(SMALL); }

    /** About
      * the SECRET. */
    @Test @GradedTest(name = "SECRET", visibility = "hidden")
    public void closed() { check(deep()); }  // SECRET
    void check(int n) {}
    int deep() { return Model.of(ROWS); }
}
"#;

    #[test]
    fn nothing_of_a_hidden_method_is_left() {
        let test = |class: &str, method: &str| Test {
            id: format!("{class}.{method}"),
            file: format!("{class}.java"),
            class: class.to_owned(),
            ..Test::default()
        };
        let sources = [
            ("T.java", TESTS),
            ("U.java", "class U { int SECRET; @Test void open() {} }"),
            ("lab/Model.java", "class Model { int SECRET; }"),
        ];
        let mut files = Vec::from(sources.map(|(path, text)| File::new(path, text.as_bytes())));
        remove(&mut files, &[&test("T", "closed"), &test("U", "open")], &[&test("T", "open")]);
        assert_eq!(files.len(), 1);
        let left = files[0].text();
        assert!(!left.contains("SECRET") && !left.contains("Model"), "{left}");
        assert!(
            ["SMALL = 1", "void open", "void check"].iter().all(|it| left.contains(it)),
            "{left}"
        );
        assert_eq!(left.lines().count(), TESTS.lines().count());
    }
}
