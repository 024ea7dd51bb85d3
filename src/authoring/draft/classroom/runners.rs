//! What the command line of each test framework picks.

use regex::{Regex, regex};

use super::picks::{Line, Picks, Start, Tests, is_plain};
use crate::authoring::draft::code::Source;
use crate::authoring::draft::script::program_of;
use crate::files::base_name;
use crate::settings::Framework;

fn is_at(source: &Source, place: &str) -> bool {
    let folder = format!("{}/", place.trim_end_matches('/'));
    matches!(place, "" | ".") || source.path() == place || source.path().starts_with(&folder)
}

fn with_extensions<'s, 'a>(
    tests: Tests<'_, 's, 'a>,
    extensions: &[&str],
) -> Vec<(&'s Source<'a>, Framework)> {
    let is_meant =
        |(source, _): &&(&Source, Framework)| extensions.contains(&source.item.file.extension());
    tests.iter().filter(is_meant).copied().collect()
}

pub fn of<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let of = |extensions: &[&str]| with_extensions(tests, extensions);
    let scripts = || of(&["js", "mjs", "cjs", "jsx", "ts", "mts", "tsx"]);
    let rest = &words[1..];
    let first = rest.first().map_or("", String::as_str);
    match program_of(words).trim_end_matches(|c: char| !c.is_alphabetic()) {
        "npx" if !rest.is_empty() => self::of(rest, tests),
        "python" if first == "-m" && rest.len() > 1 => self::of(&rest[1..], tests),
        "python" => python_file(rest, &of(&["py"])),
        "pytest" | "py.test" => pytest(rest, &of(&["py"])),
        "unittest" => unittest(rest, &of(&["py"])),
        "jest" => jest(rest, &scripts(), Framework::Jest),
        "vitest" => jest(&rest[usize::from(first == "run")..], &scripts(), Framework::Vitest),
        "node" if first == "--test" => node(&rest[1..], &scripts()),
        "node" => {
            let at = rest.iter().position(|word| regex!(r"jest(\.js)?$").is_match(word))?;
            jest(&rest[at + 1..], &scripts(), Framework::Jest)
        }
        "mvn" | "mvnw" => maven(rest, &of(&["java"])),
        "gradle" | "gradlew" => gradle(rest, &of(&["java"])),
        "java" => junit_runner(rest, &of(&["java"])),
        "go" if first == "test" => go(&rest[1..], &of(&["go"])),
        "cargo" if first == "test" => cargo(&rest[1..], &of(&["rs"])),
        _ => None,
    }
}

/// Classroom's Python grader runs only files that are named so.
pub fn of_python_grader<'s, 'a>(tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let mut picks = Picks::among(tests);
    picks.whole_files(|source| source.path().ends_with("_test.py"))?;
    picks.start(Some(Framework::Pytest))
}

fn pytest<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let idle = regex!(
        r"^(-[vqsxl]+|-r\w+|--(verbose|quiet|no-header|no-summary|disable-warnings|exitfirst))$"
    );
    let mut line = Line::read(
        words,
        idle,
        &["--tb", "--color", "--maxfail", "--junitxml", "--capture", "--import-mode"],
        &["-k"],
    )?;
    let mut picks = Picks::among(tests);
    if line.operands.is_empty() {
        line.operands.push(".");
    }
    for operand in line.operands {
        let (place, name) = operand.split_once("::").unwrap_or((operand, ""));
        let is_collected = |source: &Source| {
            source.path() == place
                || is_at(source, place)
                    && regex!(r"(^|/)test_[^/]*$|_test\.py$").is_match(source.path())
        };
        picks.is_narrowed |= !name.is_empty();
        picks.files(is_collected, |source| {
            if name.is_empty() { source.path() } else { operand }.to_owned()
        })?;
    }
    let names = Vec::from_iter(line.filters.iter().flat_map(|filter| filter.split(" or ")));
    if names.iter().any(|name| name.contains(' ') || picks.is_narrowed) {
        return None;
    }
    picks.narrow(&names, |name| format!("*{name}*"))?;
    picks.start(Some(Framework::Pytest))
}

fn module_of(source: &Source) -> String {
    source.path().trim_end_matches(".py").replace('/', ".")
}

fn unittest<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let line = Line::read(words, regex!("^(-[vqbf]|--verbose)$"), &[], &["-s"])?;
    let mut picks = Picks::among(tests);
    if line.operands.first().is_none_or(|first| *first == "discover") {
        let folder = line
            .filters
            .first()
            .or(line.operands.get(1))
            .map_or("", |it| it.trim_start_matches("./"));
        picks.whole_files(|source| {
            is_at(source, folder) && base_name(source.path()).starts_with("test")
        })?;
        return picks.start(Some(Framework::Unittest)).filter(|_| line.operands.len() < 3);
    }
    for name in line.operands {
        let name = name.strip_suffix(".py").map_or(name.to_owned(), |path| path.replace('/', "."));
        picks.files(
            |source| format!("{name}.").starts_with(&(module_of(source) + ".")),
            |_| name.clone(),
        )?;
        picks.is_narrowed |= !tests.iter().any(|(source, _)| module_of(source) == name);
    }
    picks.start(Some(Framework::Unittest))
}

/// `python test_stack.py StackTest.test_pop`
fn python_file<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let line = Line::read(words, regex!("^-[vqbuB]$"), &[], &[])?;
    let (path, names) = line.operands.split_first()?;
    let is_it =
        |source: &Source| source.path() == *path && source.read.text.contains("unittest.main()");
    let mut picks = Picks { is_narrowed: !names.is_empty(), ..Picks::among(tests) };
    for name in names {
        picks.files(is_it, |source| format!("{}.{name}", module_of(source)))?;
    }
    if names.is_empty() {
        picks.whole_files(is_it)?;
    }
    picks.start(Some(Framework::Unittest))
}

fn jest<'s, 'a>(
    words: &[String],
    tests: Tests<'_, 's, 'a>,
    framework: Framework,
) -> Option<Start<'s, 'a>> {
    let idle = regex!(
        r"^(-i|--(verbose|silent|ci|colors?|runInBand|forceExit|detectOpenHandles|watchAll|run|bail|coverage))$"
    );
    let mut line =
        Line::read(words, idle, &["--testTimeout", "--reporter"], &["-t", "--testNamePattern"])?;
    if line.operands.is_empty() {
        line.operands.push("");
    }
    let mut picks = Picks::among(tests);
    for operand in line.operands {
        let pattern = Regex::new(&format!("(?i){operand}")).ok()?;
        let is_collected = regex!(r"__tests__/|(^|[/.])(test|spec)\.\w+$");
        picks.whole_files(|source| {
            is_collected.is_match(source.path()) && pattern.is_match(source.path())
        })?;
    }
    picks.narrow(&line.filters, |name| format!("* > *{name}*"))?;
    picks.start(Some(framework))
}

fn node<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let line = Line::read(
        words,
        regex!("^--no-warnings$"),
        &["--test-reporter"],
        &["--test-name-pattern"],
    )?;
    let mut picks = Picks::among(tests);
    for place in if line.operands.is_empty() { vec![""] } else { line.operands } {
        picks.whole_files(|source| is_at(source, place))?;
    }
    picks.narrow(&line.filters, |name| format!("* > *{name}*"))?;
    picks.start(Some(Framework::Node))
}

/// `class` may have its package before it, and a `*` for any text.
fn is_class(source: &Source, class: &str) -> bool {
    let pieces = Vec::from_iter(class.trim_end_matches(".java").split('*').map(regex::escape));
    let dotted = source.path().trim_end_matches(".java").replace('/', ".");
    Regex::new(&format!(r"(^|\.){}$", pieces.join(".*"))).is_ok_and(|it| it.is_match(&dotted))
}

fn pick_class(picks: &mut Picks, class: &str, method: Option<&str>) -> Option<()> {
    picks.is_narrowed |= method.is_some();
    let ids = |source: &Source| format!("*{}.{}", source.read.stem(), method.unwrap_or("*"));
    picks.files(|source| is_class(source, class), ids)
}

fn maven<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let idle = regex!("^(-[qBeUo]|-ntp|--(quiet|batch-mode|no-transfer-progress)|-Dstyle.color)$");
    let line = Line::read(words, idle, &[], &["-Dtest"])?;
    if !regex!("^(clean )?(compile )?test$").is_match(&line.operands.join(" ")) {
        return None;
    }
    let mut picks = Picks::among(tests);
    if line.filters.is_empty() {
        let is_collected = regex!("^Test|(Test|Tests|TestCase)$");
        picks.whole_files(|source| is_collected.is_match(source.read.stem()))?;
    }
    for filter in line.filters.iter().flat_map(|list| list.split(',')) {
        match filter.trim().split_once('#') {
            Some((class, methods)) => methods
                .split('+')
                .try_for_each(|method| pick_class(&mut picks, class, Some(method)))?,
            None => pick_class(&mut picks, filter.trim(), None)?,
        }
    }
    picks.start(Some(Framework::Junit))
}

fn gradle<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let idle = regex!("^(-[qi]|--(quiet|info|no-daemon|stacktrace|rerun-tasks|continue))$");
    let line = Line::read(words, idle, &["--console"], &["--tests"])?;
    if !regex!("^(clean |cleanTest )?:?test$").is_match(&line.operands.join(" ")) {
        return None;
    }
    let mut picks = Picks::among(tests);
    if line.filters.is_empty() {
        picks.whole_files(|_| true)?;
    }
    for filter in line.filters {
        if pick_class(&mut picks, filter.trim_end_matches(".*"), None).is_none() {
            let (class, method) = filter.rsplit_once('.')?;
            pick_class(&mut picks, class, Some(method))?;
        }
    }
    picks.start(Some(Framework::Junit))
}

/// `java ... org.junit.runner.JUnitCore StackTest`, or JUnit 5's console.
fn junit_runner<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let is_runner = regex!(r"JUnitCore$|ConsoleLauncher$|^[^:]*console-standalone[^:]*\.jar$");
    let rest = &words[words.iter().rposition(|word| is_runner.is_match(word))? + 1..];
    let idle = regex!("^--(scan-class-?path|disable-banner|disable-ansi-colors|fail-if-no-tests)$");
    let picking = ["-c", "--select-class", "-m", "--select-method"];
    let line =
        Line::read(rest, idle, &["-cp", "--class-path", "--classpath", "--details"], &picking)?;
    let named = Vec::from_iter(
        line.filters.iter().chain(&line.operands).filter(|word| **word != "execute"),
    );
    let mut picks = Picks::among(tests);
    if named.is_empty() {
        picks.whole_files(|source| regex!("^Test|Tests?$").is_match(source.read.stem()))?;
    }
    for name in named {
        let (class, method) =
            name.split_once('#').map_or((*name, None), |(class, method)| (class, Some(method)));
        pick_class(&mut picks, class, method)?;
    }
    picks.start(Some(Framework::Junit))
}

fn go<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let line = Line::read(words, regex!("^-(v|cover)$"), &["-count", "-timeout"], &["-run"])?;
    let mut picks = Picks::among(tests);
    for place in if line.operands.is_empty() { vec![""] } else { line.operands } {
        let is_in = |source: &Source| match place.strip_suffix("...") {
            Some(top) => is_at(source, top),
            None => {
                crate::files::folder_of(source.path()).trim_end_matches('/')
                    == place.trim_end_matches(['/', '.'])
            }
        };
        picks.whole_files(is_in)?;
    }
    // The other files of a package may hold its tests' helpers, so all stay.
    let mut start = picks.start(Some(Framework::Go))?;
    for filter in line.filters {
        let name = filter.trim_start_matches('^').trim_end_matches('$');
        let end = if filter.ends_with('$') { "" } else { "*" };
        start.only.push(is_plain(name).then(|| format!("*{name}{end}"))?);
    }
    Some(start)
}

fn cargo<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let line = Line::read(
        words,
        regex!("^(--|-[qv]|--(quiet|verbose|nocapture|release))$"),
        &[],
        &["--test"],
    )?;
    let mut picks = Picks::among(tests);
    // Without `--test`, it also runs the tests within the student's own sources.
    for name in &line.filters {
        picks.whole_files(|source| source.path() == format!("tests/{name}.rs"))?;
    }
    picks.narrow(&line.operands, |name| format!("*::*{name}*"))?;
    picks.start(None)
}

/// A program that has GoogleTest's, Catch2's or Unity's `main`.
pub fn of_program<'s, 'a>(words: &[String], tests: Tests<'_, 's, 'a>) -> Option<Start<'s, 'a>> {
    let idle = regex!("^(-[sa]|--(success|abort|gtest_color|gtest_brief))$");
    let line = Line::read(
        &words[1..],
        idle,
        &["-r", "--reporter", "--use-colour", "-d"],
        &["--gtest_filter"],
    )?;
    let mut picks = Picks::among(tests);
    picks.whole_files(|_| true)?;
    let mut start = picks.start(None)?;
    let names = match start.framework {
        Framework::Googletest => {
            Vec::from_iter(line.filters.iter().flat_map(|list| list.split(':')))
        }
        Framework::Catch2 if line.operands.len() < 2 => {
            line.operands.iter().flat_map(|list| list.split(',')).collect()
        }
        Framework::Unity if words.len() == 1 => Vec::new(),
        _ => return None,
    };
    // Tags and exceptions have no pattern.
    for name in names {
        start.only.push(regex!(r"^[\w .*/]+$").is_match(name).then(|| name.to_owned())?);
    }
    Some(start)
}
