//! What a repository's tests name, and it does not have: work for students to make, or a mistake.

use regex::regex;

use super::left_behind::products;
use crate::authoring::draft::code::Source;
use crate::authoring::draft::makefile;
use crate::authoring::draft::script::{Script, is_end_of};
use crate::authoring::draft::vocabulary::has_word;
use crate::files::{File, base_name};
use crate::intake::{Candidate, names};
use crate::settings::Languages;

/// The sources that the commands name, and that students have to make.
pub fn absent_sources(scripts: &[&Script], all: &[Source], languages: &Languages) -> Vec<String> {
    let made =
        Vec::from_iter(scripts.iter().flat_map(|script| &script.commands).flat_map(products));
    let mut absent = Vec::new();
    for script in scripts {
        let mut folder = String::new();
        for command in &script.commands {
            if let [cd, place] = &command.words[..]
                && cd == "cd"
            {
                folder += &format!("{}/", place.trim_start_matches("./").trim_end_matches('/'));
            }
            for word in command.words.iter().map(|word| word.trim_start_matches("./")) {
                let path = format!("{folder}{word}");
                let is_made = made.iter().any(|name| name == base_name(word));
                if is_absent_source(word, all, languages)
                    && !is_made
                    && !path.contains("..")
                    && !absent.contains(&path)
                {
                    absent.push(path);
                }
            }
        }
    }
    absent
}

/// The modules of the repository's own packages that Python tests import, and that students have to make.
pub fn absent_modules(all: &[Source]) -> Vec<String> {
    let has = |start: &str| all.iter().any(|source| source.path().starts_with(start));
    let mut absent = Vec::new();
    for test in
        all.iter().filter(|source| source.path().ends_with(".py") && source.read.is_sideline())
    {
        for found in
            regex!(r"(?m)^\s*(?:from|import) (\w+)\.([\w.]+)").captures_iter(&test.read.text)
        {
            let module = format!("{}/{}", &found[1], found[2].replace('.', "/"));
            let path = format!("{module}.py");
            if has(&format!("{}/", &found[1]))
                && !has(&path)
                && !has(&format!("{module}/"))
                && !absent.contains(&path)
            {
                absent.push(path);
            }
        }
    }
    absent
}

/// A test program or script that these commands run, and that the repository lacks.
pub fn missing_test<'n>(
    scripts: &[&'n Script],
    all: &[Source],
    languages: &Languages,
) -> Option<&'n str> {
    let commands = || scripts.iter().flat_map(|script| &script.commands);
    let made = Vec::from_iter(commands().flat_map(products));
    let is_missing = |name: &&str| {
        regex!(r"^\w[\w./-]*$").is_match(name)
            && has_word(name, &["test", "tests", "tester"])
            && !made.iter().any(|own| own == base_name(name))
            && !all.iter().any(|source| base_name(source.path()) == base_name(name))
            && Candidate::new(&File::new(*name, []), languages).language.is_some()
    };
    commands()
        .flat_map(|command| &command.words)
        .map(|word| word.trim_start_matches("./"))
        .find(is_missing)
}

/// A target that these commands ask for, and that the Makefile has no way to make.
pub fn missing_target<'n>(scripts: &[&'n Script], all: &[Source]) -> Option<&'n str> {
    let text = all.iter().find(|source| makefile::is_one(source.path()))?.item.file.text();
    let own = Vec::from_iter(text.split(|c: char| c.is_whitespace() || ":=,()".contains(c)));
    let may_be = |word: &&str, target: &str| match word.split_once('%') {
        Some((start, end)) => target.starts_with(start) && target.ends_with(end),
        None => *word == target || *word == "include",
    };
    let is_missing = |target: &&str| {
        regex!(r"^\w[\w-]*$").is_match(target)
            && !own.iter().any(|word| may_be(word, target))
            && !all.iter().any(|source| source.read.stem() == *target)
    };
    let plain = scripts.iter().filter(|script| regex!(r"^make \S+$").is_match(&script.text));
    plain.map(|script| &script.text["make ".len()..]).find(is_missing)
}

/// What these commands look at in a student's repository, and that is not among the files of their work.
pub fn not_in_a_run(scripts: &[&Script], all: &[Source]) -> Option<String> {
    let commands = || scripts.iter().flat_map(|script| &script.commands);
    let of_history =
        regex!(r"\bgit (log|rev-list|rev-parse|shortlog|status|branch|tag|show|ls-files)\b");
    if scripts.iter().any(|script| of_history.is_match(&script.text)) {
        return Some("the repository's history".to_owned());
    }
    let made = Vec::from_iter(commands().flat_map(products));
    let is_absent = |name: &&String| {
        regex!(r"(?i)\.(pdf|docx?|odt|pptx?|md)$").is_match(name)
            && !made.iter().any(|own| own == base_name(name))
            && !all.iter().any(|source| is_end_of(source.path(), name))
    };
    commands().flat_map(|command| &command.words).find(is_absent).cloned()
}

pub fn is_absent_source(name: &str, all: &[Source], languages: &Languages) -> bool {
    regex!(r"^\w[\w./-]*$").is_match(name)
        && !names::is_sideline(name)
        && !all.iter().any(|source| is_end_of(source.path(), name))
        && Candidate::new(&File::new(name, []), languages).language.is_some()
}
