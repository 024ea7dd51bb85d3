//! Tells a repository's files that students write from those that its tests rest on. The second
//! always come from the template, so that a student who changes them gains nothing.

use regex::regex;

use super::left_behind::products;
use super::offline::is_shell_script;
use crate::authoring::draft::code::{Source, contains, reached_from};
use crate::authoring::draft::script::{Names, Script, is_end_of, program_of};
use crate::authoring::draft::vocabulary::{self as words, has_word};
use crate::authoring::draft::{makefile, tooling, unit_tests};
use crate::files::{File, base_name, is_in_hiding};
use crate::intake::{Candidate, names};
use crate::settings::Languages;

const TEST_WORDS: &[&str] = &["test", "tests", "tester", "spec", "unittest", "conftest"];
const DRIVER_WORDS: &[&str] = &["driver", "check", "verify", "runner", "autograde", "harness"];
const GOLDEN_WORDS: &[&str] = &["expected", "expect", "golden", "correct", "key", "reference"];

pub struct Roles<'s, 'a> {
    /// What students write.
    pub work: Vec<&'s Source<'a>>,
    /// The paths of those that the tests use, whether or not the template has them.
    pub required: Vec<String>,
    /// Data that goes with the work.
    pub carried: Vec<&'s Source<'a>>,
    pub staff: Vec<&'s Source<'a>>,
    pub unused: Vec<String>,
}

/// `scripts` are all that the tests run. `solution` is the staff's, if it is apart.
pub fn divide<'s, 'a>(
    all: &'s [Source<'a>],
    scripts: &[&Script],
    solution: &[File],
    languages: &Languages,
) -> Roles<'s, 'a> {
    let commands = Vec::from_iter(scripts.iter().map(|script| script.text.as_str())).join("\n");
    let inspected = Vec::from_iter(
        scripts.iter().filter(|it| only_reads_files(it)).map(|it| Names::within(&it.text)),
    );
    let is_inspected = |path: &str| {
        inspected.iter().any(|names| names.has_file(path)) && !has_word(path, GOLDEN_WORDS)
    };
    let mut absent = absent_sources(scripts, all, languages);

    let (mut work, mut rest): (Vec<&Source>, Vec<&Source>) = all.iter().partition(|source| {
        if solution.is_empty() {
            is_written(source) && !is_for_testing(source)
                || !source.is_code() && is_inspected(source.path()) && !is_for_testing(source)
        } else {
            solution.iter().any(|file| file.path == source.path())
        }
    });
    if solution.is_empty() {
        let drivers = drivers_among(&work, !absent.is_empty());
        work.retain(|source| !contains(&drivers, source));
        rest.extend(drivers);
    }

    let text = with_what_they_run(commands, &rest);
    let names = Names::within(&text);
    let made =
        Vec::from_iter(scripts.iter().flat_map(|script| &script.commands).flat_map(products));
    let mut roles = Roles {
        work,
        required: Vec::new(),
        carried: Vec::new(),
        staff: Vec::new(),
        unused: Vec::new(),
    };
    for &source in &rest {
        let path = source.path();
        let is_opened_by = |sources: &[&Source]| sources.iter().any(|one| one.names_file(path));
        let is_named = names.has_file(path) || is_opened_by(&rest);
        let is_a_product = made.iter().any(|name| name == base_name(path))
            || is_opened_by(&roles.work)
                && has_word(path, &["out", "output", "result", "results"])
                && !has_word(path, GOLDEN_WORDS);
        if is_in_hiding(path) && !tooling::is_build_file(path) {
            let is_used = is_named
                || names.has_folder_of(path)
                || source.is_code() && text.contains(".github/");
            roles
                .staff
                .extend((is_used && !path.starts_with(".github/workflows/")).then_some(source));
        } else if is_left_from_a_copy(path, scripts) {
            roles.unused.push(path.to_owned());
        } else if is_written(source) || tooling::is_build_file(path) || path.ends_with(".jar") {
            roles.staff.push(source);
        } else if is_a_product && !unit_tests::is_in_test_folder(path) || path == "requirements.txt"
        {
            roles.unused.push(path.to_owned());
        } else if is_for_testing(source)
            || (is_named || names.has_folder_of(path)) && !path.ends_with(".md")
        {
            roles.staff.push(source);
        } else if is_named || is_opened_by(&roles.work) || !names::is_for_reading(path) {
            roles.carried.push(source);
        } else {
            roles.unused.push(path.to_owned());
        }
    }
    if roles.work.is_empty() && absent.is_empty() {
        absent.extend(
            names.iter().filter(|name| is_absent_source(name, all, languages)).map(str::to_owned),
        );
    }
    roles.required = if solution.is_empty() {
        [used_by_tests(&roles, &names), absent].concat()
    } else {
        solution
            .iter()
            .map(|file| file.path.clone())
            .filter(|path| !names::is_for_reading(path))
            .collect()
    };
    roles
}

/// Whether a test copies a file of this name into the folder that it lies in.
fn is_left_from_a_copy(path: &str, scripts: &[&Script]) -> bool {
    scripts.iter().flat_map(|script| &script.commands).any(|command| match &command.words[..] {
        [cp, from, to] if cp == "cp" => {
            let to = to.trim_start_matches("./").trim_end_matches('/');
            to == path || format!("{to}/{}", base_name(from)).trim_start_matches("./") == path
        }
        _ => false,
    })
}

/// Whether it is code of some kind, and no build tool's.
fn is_written(source: &Source) -> bool {
    let file = &source.item.file;
    let is_code = source.is_code()
        || is_shell_script(file)
        || names::foreign_language(&file.path).is_some()
        || matches!(file.extension(), "html" | "css" | "sql" | "ipynb" | "s");
    is_code && !tooling::is_build_file(&file.path)
}

fn is_for_testing(source: &Source) -> bool {
    let path = source.path();
    is_in_hiding(path)
        || unit_tests::is_in_test_folder(path)
        || unit_tests::is_settings(path)
        || has_word(source.read.stem(), TEST_WORDS)
        || regex!(r"(?i)(^|/)(catch2?(_amalgamated)?|doctest|gtest|googletest|acutest|unity(_internals)?)(\.\w+$|/)").is_match(path)
        || unit_tests::framework_of(&source.read).is_some()
}

/// Scripts beside other code, and programs that are named like a grader and use the rest.
fn drivers_among<'s, 'a>(work: &[&'s Source<'a>], has_other_work: bool) -> Vec<&'s Source<'a>> {
    let is_shell = |source: &Source| is_shell_script(&source.item.file);
    let has_programs = has_other_work || work.iter().any(|source| !is_shell(source));
    let is_driver = |source: &&Source| {
        let uses = |other: &&Source| {
            other.read.stem() != source.read.stem()
                && (source.uses(other) || source.names_file(other.path()))
        };
        let is_named_so =
            [words::TOOLS, DRIVER_WORDS].iter().any(|list| has_word(source.read.stem(), list));
        let is_used =
            work.iter().any(|other| other.read.stem() != source.read.stem() && other.uses(source));
        is_shell(source) && has_programs || is_named_so && !is_used && work.iter().any(uses)
    };
    work.iter().copied().filter(is_driver).collect()
}

/// Whether it runs nothing of the student's, so that the files it reads have to be their work.
fn only_reads_files(script: &Script) -> bool {
    let reads =
        regex!(r"^(e?grep|cat|test|wc|head|tail|diff|cmp|sort|tr|cut|echo|exit|true|false)$");
    let looks =
        script.commands.iter().any(|it| it.words[0] != "echo") || script.text.starts_with('[');
    looks
        && script
            .commands
            .iter()
            .all(|it| reads.is_match(program_of(&it.words)) && it.writes.is_empty())
}

/// The commands, and the text of the staff's scripts and Makefile that they start.
fn with_what_they_run(mut text: String, staff: &[&Source]) -> String {
    let mut waiting = Vec::from_iter(staff.iter().map(|source| &source.item.file));
    loop {
        let names = Names::within(&text);
        let is_run = |file: &File| {
            is_shell_script(file) && names.has_file(&file.path)
                || makefile::is_one(base_name(&file.path))
                    && names.iter().any(|name| name == "make")
        };
        let Some(at) = waiting.iter().position(|file| is_run(file)) else { return text };
        text = format!("{text}\n{}", waiting.remove(at).text());
    }
}

fn used_by_tests(roles: &Roles, names: &Names) -> Vec<String> {
    let is_named = |source: &&Source| {
        let is_class = |name: &str| name.rsplit('.').next() == Some(source.read.stem());
        names.has_file(source.path())
            || names.iter().any(is_class)
            || roles.staff.iter().any(|one| one.names_file(source.path()))
    };
    let starts = Vec::from_iter(
        roles.work.iter().copied().filter(is_named).chain(roles.staff.iter().copied()),
    );
    let reached = reached_from(&starts, &roles.work);
    let mut used = roles.work.clone();
    if used.iter().any(|source| contains(&reached, source)) {
        used.retain(|source| contains(&reached, source));
    }
    used.iter().map(|source| source.path().to_owned()).collect()
}

/// The sources that the commands name, and that students have to make.
fn absent_sources(scripts: &[&Script], all: &[Source], languages: &Languages) -> Vec<String> {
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
            && has_word(name, TEST_WORDS)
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

fn is_absent_source(name: &str, all: &[Source], languages: &Languages) -> bool {
    regex!(r"^\w[\w./-]*$").is_match(name)
        && !names::is_sideline(name)
        && !all.iter().any(|source| is_end_of(source.path(), name))
        && Candidate::new(&File::new(name, []), languages).language.is_some()
}
