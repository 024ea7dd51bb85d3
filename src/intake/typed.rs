//! Finds the program in text that was typed into an LMS, and the language that it is in.

use std::cmp::Reverse;
use std::sync::Arc;

use super::submission::Submission;
use crate::config::{Assignment, Problem};
use crate::files::{File, stem_and_extension};
use crate::markup::TypedText;
use crate::settings::{LESS_COMMON, Language, Languages, Rules};
use crate::syntax;

pub struct TypedProgram {
    pub file: File,
    /// The text may be in another language, or in none.
    pub is_guess: bool,
}

/// How much a text looks like code in one language. The greater looks more so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Signs {
    parses: bool,
    is_program: bool,
    has_functions: bool,
    has_a_call: bool,
}

struct Reading<'a> {
    text: &'a str,
    language: &'a Arc<Language>,
    signs: Signs,
}

/// None if the text does not look like code in any language that the problem takes.
pub fn program(
    submission: &Submission,
    problem: &Problem,
    assignment: &Assignment,
) -> Option<TypedProgram> {
    let typed = submission.typed_text()?;
    let TypedText { whole, listings, .. } = &typed;
    let languages = languages_for(problem, whole, &assignment.languages);
    let is_only_language = languages.len() == 1;
    // There may be a greeting around the code.
    let only_code = listings.concat();
    let texts = [&only_code, whole].into_iter().filter(|text| !text.is_empty());
    let mut readings = Vec::new();
    for text in texts {
        for &language in &languages {
            let signs = Signs::of(language, text);
            if signs.show_code() || is_only_language && takes_prose(language) {
                readings.push(Reading { text, language, signs });
            }
        }
    }
    let best = readings.iter().min_by_key(|one| Reverse((one.signs, one.text.len())))?;
    let is_rival =
        |other: &Reading| other.signs == best.signs && other.language.id != best.language.id;
    let is_told = best.signs.is_program && best.language.rules != Some(Rules::Csharp);
    let is_sure = best.signs.parses
        && (is_only_language || is_told)
        && !takes_prose(best.language)
        && !readings.iter().any(is_rival)
        && listings.len() < 2;
    let path = file_name(problem, best.language, assignment);
    Some(TypedProgram { file: File::new(&path, best.text.as_bytes()), is_guess: !is_sure })
}

impl Signs {
    fn of(language: &Language, text: &str) -> Signs {
        let parses = syntax::parses(language, text);
        let has_grammar = parses.is_some() && language.rules != Some(Rules::Shell);
        // C's grammar reads much of C++.
        let is_cpp = language.id == "c" && !syntax::looks_like(language, text);
        Signs {
            parses: has_grammar && parses == Some(true) && !is_cpp,
            is_program: has_grammar && syntax::is_program(language, text),
            has_functions: !syntax::function_names(language, text).is_empty(),
            has_a_call: syntax::has_a_call(language, text),
        }
    }

    fn show_code(self) -> bool {
        self.is_program || self.parses && (self.has_functions || self.has_a_call)
    }
}

/// Whether a sentence may well pass for a program in it.
fn takes_prose(language: &Language) -> bool {
    matches!(language.rules, None | Some(Rules::Ruby | Rules::Shell))
}

/// One of each syntax, and that of the reference first.
fn languages_for<'l>(problem: &Problem, text: &str, all: &'l Languages) -> Vec<&'l Arc<Language>> {
    let allowed = || all.iter().filter(|language| problem.allows(&language.id));
    if let Some(named) = all.of("", text.as_bytes()).filter(|named| problem.allows(&named.id)) {
        return vec![named];
    }
    let is_of = |language: &Language, path: &str| language.reads(stem_and_extension(path).1);
    let is_named = |language: &&Arc<Language>| names_of(problem).any(|name| is_of(language, name));
    let references = problem.groups.iter().flat_map(|group| &group.reference);
    let references = Vec::from_iter(references.filter_map(|reference| reference.path.to_str()));
    let is_staffs = |language: &Language| references.iter().any(|path| is_of(language, path));
    let mut languages = Vec::from_iter(allowed().filter(is_named));
    if languages.is_empty() {
        let is_usual = |language: &Language| !LESS_COMMON.contains(&&*language.id);
        let is_likely =
            |it: &&Arc<Language>| problem.languages.is_some() || is_usual(it) || is_staffs(it);
        languages.extend(allowed().filter(is_likely));
    }
    languages.sort_by_key(|language| !is_staffs(language));
    let mut rules_seen = Vec::new();
    languages.retain(|language| {
        let is_new = language.rules.is_none() || !rules_seen.contains(&language.rules);
        rules_seen.push(language.rules);
        is_new
    });
    languages
}

/// The names and patterns that the problem gives for its files.
fn names_of(problem: &Problem) -> impl Iterator<Item = &str> {
    let required = problem.project.iter().flat_map(|project| &project.required);
    required.chain(problem.files.iter().map(|glob| &glob.text)).map(String::as_str)
}

/// The one that the problem asks for. Among several problems, it must not say which it is for.
fn file_name(problem: &Problem, language: &Language, assignment: &Assignment) -> String {
    let extension = language.extension();
    if assignment.selected().filter(|one| !one.is_document).count() > 1 {
        return format!("typed.{extension}");
    }
    let is_plain = |name: &&str| !name.contains(['*', '?', '[', '{']);
    let mut names = names_of(problem).filter(is_plain);
    let asked_for = names.find(|name| stem_and_extension(name).1 == extension);
    asked_for.map_or_else(|| format!("{}.{extension}", problem.name), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The file's name, and whether it is a guess.
    fn found(keys: &str, page: &str) -> Option<(String, bool)> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("judge.toml"), format!("[problems.p]\n{keys}")).unwrap();
        let assignment = crate::config::load(folder.path()).unwrap();
        let typed = vec![File::new("text.html", page.as_bytes())];
        let submission = Submission { typed, ..Submission::default() };
        let found = program(&submission, &assignment.problems[0], &assignment)?;
        Some((found.file.path, found.is_guess))
    }

    #[test]
    fn the_language_is_told_from_the_text_and_from_what_the_problem_allows() {
        let c = "#include &lt;stdio.h&gt;\nint main(void) { puts(\"a\"); }";
        let cpp =
            "#include &lt;iostream&gt;\nusing namespace std;\nint main() { cout &lt;&lt; 1; }";
        for (keys, page, name, is_guess) in [
            ("", "print(int(input()))", "p.py", false),
            ("", "<p>Here it is, thanks</p><pre>print(int(input()))</pre>", "p.py", false),
            ("", "print(int(input())", "p.py", true),
            ("", "print(3)", "p.py", true),
            ("", c, "p.c", true),
            ("languages = ['cpp']", c, "p.cpp", false),
            ("", cpp, "p.cpp", false),
            ("", "class A { public static void main(String[] a) { f(); } }", "p.java", false),
            ("", "console.log(require('fs').readFileSync(0, 'utf8'));", "p.js", false),
            ("", "puts gets.split.map(&amp;:to_i).sum", "p.rb", true),
            ("", "#!/bin/bash\necho 3", "p.sh", true),
            ("files = ['add.py']", "def add(a, b):\n    return a + b", "add.py", false),
            ("languages = ['sql']", "SELECT 1;", "p.sql", true),
        ] {
            assert_eq!(found(keys, page), Some((name.to_owned(), is_guess)), "{page}");
        }
    }

    #[test]
    fn prose_and_links_are_no_program() {
        for keys in ["", "languages = ['python3']", "languages = ['javascript']"] {
            for page in ["done", "see my repository", "https://example.edu/a", "Sorry, I was ill."]
            {
                assert_eq!(found(keys, page), None, "{page}");
            }
        }
    }
}
