//! Recognises a test that does nothing but start a known framework, and which tests it picks.

use regex::regex;

use super::left_behind::is_a_build;
use super::offline::script_started_by;
use super::picks::Start;
use super::runners;
use crate::authoring::draft::code::Source;
use crate::authoring::draft::script::{Names, Script, program_of};
use crate::authoring::draft::{flags, makefile, stated};
use crate::files::stem_and_extension;
use crate::settings::Framework;
use crate::syntax::shell_commands;

/// Scripts and targets that call each other are followed this far.
const DEEPEST: usize = 4;

type Words = Vec<String>;

/// The files of a repository that hold unit tests, each with its framework.
pub fn unit_tests_in<'s, 'a>(all: &'s [Source<'a>]) -> Vec<(&'s Source<'a>, Framework)> {
    all.iter().filter_map(|source| Some((source, stated::framework_of(source)?))).collect()
}

/// `scripts` are all that the test runs, in order.
pub fn of<'s, 'a>(scripts: &[&Script], all: &'s [Source<'a>]) -> Option<Start<'s, 'a>> {
    let mut commands = Vec::new();
    for script in scripts {
        commands.extend(simple_commands(&script.text, all, 0)?);
    }
    commands.retain(|words| !is_harmless(words));
    let (runner, builds) = commands.split_last()?;
    let tests = unit_tests_in(all);
    let start = match linked_into(runner, builds, &tests) {
        Some(linked) => runners::of_program(runner, &linked),
        None => runners::of(runner, &tests),
    }?;
    builds.iter().all(|words| is_done_by(start.framework, words)).then_some(start)
}

/// The flags of the compilers that the scripts themselves call.
pub fn flags_in(scripts: &[&Script]) -> flags::Flags {
    let mut words = flags::Flags::new();
    for command in scripts.iter().flat_map(|script| &script.commands) {
        if let Some(language) = flags::language_of(&command.words[0]) {
            words.entry(language).or_default().extend(command.words.clone());
        }
    }
    words.into_iter().map(|(language, words)| (language, flags::among(&words))).collect()
}

fn is_harmless(words: &[String]) -> bool {
    regex!(r"^(echo|true|set|chmod|mkdir|rm|\$\(RM\)|ls|pwd)$").is_match(program_of(words))
}

/// Whether a suite does the work of this command by itself.
fn is_done_by(framework: Framework, words: &[String]) -> bool {
    let program = program_of(words);
    is_a_build(words)
        && match framework {
            Framework::Googletest | Framework::Catch2 | Framework::Unity => {
                flags::language_of(program).is_some() || program == "ar"
            }
            Framework::Junit => regex!("^(javac|mvnw?|gradlew?)$").is_match(program),
            Framework::Cargo => program == "cargo",
            Framework::Go => program == "go",
            _ => false,
        }
}

/// With what `make`, `npm` and scripts would run in their place. None if the text does more than list commands.
fn simple_commands(text: &str, all: &[Source], depth: usize) -> Option<Vec<Words>> {
    // These change nothing that a test could notice.
    let text = regex!(r"\b(CI|FORCE_COLOR|NODE_OPTIONS)=\S+ |\bPYTHONPATH=\./? | 2>&1")
        .replace_all(text, "");
    let unquoted = regex!(r#"(?m)^\s*#.*|'[^']*'|"[^"$`]*""#).replace_all(&text, "");
    let does_more = regex!(r"[|<>$`!(]|(^|[;&\n])\s*(\w+=|(if|for|while|case) )");
    // After a `;` or a line end, a last `echo` would hide that the tests failed.
    let hides_failure = regex!(r"[;\n]\s*(echo|rm|true|exit)\b[^;\n]*\s*$");
    if depth > DEEPEST || does_more.is_match(&unquoted) || hides_failure.is_match(&unquoted) {
        return None;
    }
    let mut commands = Vec::new();
    for command in shell_commands(&text)? {
        match program_of(&command.words) {
            "make" => commands.extend(of_make(&command.words[1..], all, depth)?),
            "npm" | "yarn" => commands.extend(of_npm(&command.words[1..], all, depth)?),
            _ => match script_started_by(&command.words, all.iter().map(|one| &one.item.file)) {
                Some(file) => commands.extend(simple_commands(&file.text(), all, depth + 1)?),
                None => commands.push(command.words),
            },
        }
    }
    Some(commands)
}

fn of_make(arguments: &[String], all: &[Source], depth: usize) -> Option<Vec<Words>> {
    let file = &all.iter().find(|source| makefile::is_one(source.path()))?.item.file;
    let mut targets = Vec::from_iter(arguments.iter().map(String::as_str));
    targets.retain(|word| !regex!(r"^-([sB]|j\d*)$").is_match(word));
    let mut commands = Vec::new();
    for line in makefile::recipes(&file.bytes, &targets)? {
        let line = line.trim_start_matches(['\t', ' ', '@']);
        // Such a line may hold what only make can expand.
        let words =
            Vec::from_iter(line.trim_start_matches('-').split_whitespace().map(str::to_owned));
        if words.is_empty() || is_harmless(&words) && !line.contains(['&', ';', '>']) {
            continue;
        }
        if flags::language_of(&words[0]).is_some() && !line.contains(['&', ';']) {
            commands.push(words);
        } else {
            commands.extend(simple_commands(line, all, depth + 1)?);
        }
    }
    Some(commands)
}

fn of_npm(arguments: &[String], all: &[Source], depth: usize) -> Option<Vec<Words>> {
    let package = all.iter().find(|source| source.path() == "package.json")?.item.file.text();
    let package: serde_json::Value = serde_json::from_str(&package).ok()?;
    let (name, rest) = match arguments {
        [run, name, rest @ ..] if run == "run" || run == "run-script" => (name.as_str(), rest),
        [name, rest @ ..] => (if name == "t" { "test" } else { name.as_str() }, rest),
        [] => return None,
    };
    let scripts = &package["scripts"];
    if ["pre", "post"].iter().any(|hook| !scripts[format!("{hook}{name}")].is_null()) {
        return None;
    }
    let mut commands = simple_commands(scripts[name].as_str()?, all, depth + 1)?;
    // Before `--`, options are npm's own.
    let own = rest.iter().position(|word| word == "--").unwrap_or(rest.len());
    let passed =
        rest[..own].iter().filter(|word| !word.starts_with('-')).chain(rest.iter().skip(own + 1));
    commands.last_mut()?.extend(passed.cloned());
    Some(commands)
}

/// The tests in the program that `runner` starts, if one of the `builds` links it.
fn linked_into<'s, 'a>(
    runner: &[String],
    builds: &[Words],
    tests: &[(&'s Source<'a>, Framework)],
) -> Option<Vec<(&'s Source<'a>, Framework)>> {
    let program = runner[0].trim_start_matches("./");
    let links_it = |words: &&Words| {
        let output = words.windows(2).find(|pair| pair[0] == "-o").map_or("a.out", |pair| &pair[1]);
        flags::language_of(&words[0]).is_some() && output.trim_start_matches("./") == program
    };
    let line = builds.iter().rfind(links_it)?.join(" ");
    let names = Names::within(&line);
    let is_linked = |source: &Source| {
        let object = format!("{}.o", source.read.stem());
        names.has_file(source.path())
            || names.iter().any(|name| name.rsplit('/').next() == Some(&object))
    };
    let mut linked = tests.to_vec();
    linked.retain(|(source, _)| is_linked(source));
    let is_of_tests = stem_and_extension(program).0.to_lowercase().contains("test");
    let takes_the_only_file =
        linked.is_empty() && tests.len() == 1 && is_of_tests && line.contains('$');
    Some(if takes_the_only_file { tests.to_vec() } else { linked })
}
