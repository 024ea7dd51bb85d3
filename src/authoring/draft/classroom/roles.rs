//! Tells a repository's files that students write from those that its tests rest on. The second
//! always come from the template, so that a student who changes them gains nothing.

use regex::regex;

use super::absent::{absent_modules, absent_sources, is_absent_source};
use super::left_behind::products;
use super::offline::is_shell_script;
use crate::authoring::draft::code::{Source, contains, reached_from};
use crate::authoring::draft::script::{Names, Script, program_of};
use crate::authoring::draft::vocabulary::{self as words, has_word};
use crate::authoring::draft::{makefile, tooling, unit_tests};
use crate::files::{File, base_name, is_in_hiding};
use crate::intake::names;
use crate::settings::Languages;

const TEST_WORDS: &[&str] = &["test", "tests", "tester", "spec", "unittest", "conftest"];
const DRIVER_WORDS: &[&str] = &["driver", "check", "verify", "runner", "autograde", "harness"];
const GOLDEN_WORDS: &[&str] = &["expected", "expect", "golden", "correct", "key", "reference"];
const INPUT_WORDS: &[&str] = &["in", "input", "inputs", "data", "resources", "fixtures"];
const OUTPUT_WORDS: &[&str] = &["out", "output", "outputs", "result", "results"];

#[derive(Default)]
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
    let mut absent = absent_sources(scripts, all, languages);
    absent.extend(absent_modules(all));
    let work = if solution.is_empty() {
        work_among(all, scripts, !absent.is_empty())
    } else {
        all.iter().filter(|source| solution.iter().any(|file| file.path == source.path())).collect()
    };
    let rest = Vec::from_iter(all.iter().filter(|source| !contains(&work, source)));
    let commands = Vec::from_iter(scripts.iter().map(|script| script.text.as_str())).join("\n");
    let names = Names::within(&with_what_they_run(commands, &rest));
    let uses = Uses { scripts, names: &names, work: &work, rest: &rest };

    let mut roles = Roles { work: work.clone(), ..Roles::default() };
    for &source in &rest {
        match uses.role_of(source) {
            Role::Staff => roles.staff.push(source),
            Role::Carried => roles.carried.push(source),
            Role::Unused if is_in_hiding(source.path()) => {}
            Role::Unused => roles.unused.push(source.path().to_owned()),
        }
    }
    if !solution.is_empty() {
        roles.required.extend(solution.iter().map(|file| file.path.clone()));
        roles.required.retain(|path| !names::is_for_reading(path) && path != "requirements.txt");
        return roles;
    }
    if work.is_empty() && absent.is_empty() {
        let named = names.iter().filter(|name| is_absent_source(name, all, languages));
        absent.extend(named.map(str::to_owned));
    }
    roles.required = [used_by_tests(&roles, &names), absent].concat();
    if roles.required.is_empty() {
        roles.required.extend(work.iter().map(|source| source.path().to_owned()));
    }
    roles
}

/// The code that is not for testing, and the files that tests only look at.
fn work_among<'s, 'a>(
    all: &'s [Source<'a>],
    scripts: &[&Script],
    has_other_work: bool,
) -> Vec<&'s Source<'a>> {
    let looks = scripts.iter().filter(|script| only_reads_files(script));
    let looked_at = Vec::from_iter(looks.map(|script| Names::within(&script.text)));
    let is_looked_at = |path: &str| {
        looked_at.iter().any(|names| names.has_file(path)) && !has_word(path, GOLDEN_WORDS)
    };
    let mut work = Vec::from_iter(all.iter().filter(|source| !is_for_testing(source)));
    work.retain(|source| is_written(source) || !source.is_code() && is_looked_at(source.path()));
    let drivers = drivers_among(&work, has_other_work);
    work.retain(|source| !contains(&drivers, source));
    work
}

enum Role {
    Staff,
    Carried,
    Unused,
}

/// All that may name a file which is not the work.
struct Uses<'u, 's, 'a> {
    scripts: &'u [&'u Script],
    names: &'u Names,
    work: &'u [&'s Source<'a>],
    rest: &'u [&'s Source<'a>],
}

impl Uses<'_, '_, '_> {
    fn role_of(&self, source: &Source) -> Role {
        let path = source.path();
        let is_in_commands = self.names.has_file(path) || self.names.has_folder_of(path);
        let is_in_tests = self.rest.iter().any(|one| one.names_file(path));
        let is_in_work = self.work.iter().any(|one| one.names_file(path));
        if is_in_hiding(path) && !tooling::is_build_file(path) {
            let may_be_imported =
                source.is_code() && self.names.iter().any(|name| name.starts_with(".github/"));
            let is_used = (is_in_commands || is_in_tests || may_be_imported)
                && !path.starts_with(".github/workflows/");
            return if is_used { Role::Staff } else { Role::Unused };
        }
        if is_left_from_a_copy(path, self.scripts) || path == "requirements.txt" {
            return Role::Unused;
        }
        if is_written(source)
            || tooling::is_build_file(path)
            || path.ends_with(".jar")
            || unit_tests::is_in_test_folder(path)
        {
            return Role::Staff;
        }
        // Provided, what a solution once wrote would pass for everyone's.
        let (is_golden, is_output) = (has_word(path, GOLDEN_WORDS), has_word(path, OUTPUT_WORDS));
        let mut made = self.scripts.iter().flat_map(|script| &script.commands).flat_map(products);
        if made.any(|name| name == base_name(path)) || is_in_work && is_output && !is_golden {
            return Role::Unused;
        }
        let is_a_document = names::is_document(path) || path.ends_with(".md");
        if !is_a_document
            && (is_in_commands
                || is_golden
                || is_for_testing(source)
                || if is_output { is_in_tests } else { has_word(path, INPUT_WORDS) })
        {
            Role::Staff
        } else if is_in_commands || is_in_tests || is_in_work || !names::is_for_reading(path) {
            // Students may have to fill it in.
            Role::Carried
        } else {
            Role::Unused
        }
    }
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
    let used = roles.work.iter().filter(|source| contains(&reached, source));
    used.map(|source| source.path().to_owned()).collect()
}
