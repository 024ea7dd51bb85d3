//! Which of an autograder's tests are run, and whether their weights alone give the score.

use globset::Glob;
use regex::regex;

use super::script::{SOURCE, Script};
use crate::authoring::draft::code::{Source, reached_from};
use crate::authoring::draft::stated::framework_of;
use crate::files::{base_name, folder_of};
use crate::settings::Framework;
use crate::syntax;

#[derive(Default)]
pub struct Runner<'s, 'a> {
    pub tests: Vec<&'s Source<'a>>,
    /// The score is the sum of the weights of the tests that pass.
    pub is_by_weights: bool,
    /// Tests that do not say otherwise are hidden.
    pub hides: bool,
    /// The staff's programs that start the tests.
    pub programs: Vec<&'s Source<'a>>,
    /// The commands and programs that may do more to a score.
    pub unknown: Vec<String>,
}

pub fn find<'s, 'a>(script: &Script, sources: &[&'s Source<'a>]) -> Runner<'s, 'a> {
    let mut runner = Runner::default();
    for words in &script.starts {
        let is_named = |source: &&&Source| words.iter().any(|word| names(word, source));
        let named = Vec::from_iter(sources.iter().filter(is_named).copied());
        let is_of_java = regex!("^(java|mvnw?|gradlew?)$").is_match(base_name(&words[0]));
        if let Some(program) = named.iter().find(|source| has_word(source, "JSONTestRunner")) {
            runner.add_unittest(program, sources);
        } else if is_of_java && sources.iter().any(|source| is_graded(source)) {
            runner.add_junit(&named, sources);
        } else if !words.iter().any(|word| regex!("^--?(version|V)$").is_match(word)) {
            runner.unknown.push(words.join(" "));
        }
        runner.programs.extend(named);
    }
    if runner.programs.iter().all(|program| !has_word(program, "JSONTestRunner"))
        && runner.tests.is_empty()
    {
        runner.tests.extend(sources.iter().filter(|source| framework_of(source).is_some()));
    }
    runner.tests.sort_by_key(|test| test.path());
    runner.tests.dedup_by_key(|test| test.path());
    runner
}

/// For tests that come without `run_autograder`. With no runner either, they are hidden unless they say otherwise.
pub fn usual<'s, 'a>(sources: &[&'s Source<'a>]) -> Runner<'s, 'a> {
    let mut runner = Runner::default();
    if let Some(program) = sources.iter().find(|source| has_word(source, "JSONTestRunner")) {
        runner.add_unittest(program, sources);
        runner.programs.push(program);
        return runner;
    }
    let tests = Vec::from_iter(sources.iter().copied().filter(|it| framework_of(it).is_some()));
    if tests.iter().all(|test| framework_of(test) == Some(Framework::Unittest)) {
        runner = Runner { tests, is_by_weights: true, hides: true, ..runner };
    }
    runner
}

/// As a path, a module or a class.
fn names(word: &str, source: &Source) -> bool {
    let is_its_path = word == source.path() || word.ends_with(&format!("/{}", source.path()));
    is_its_path
        || base_name(word) == base_name(source.path())
        || !word.contains('/') && word.rsplit('.').next() == Some(source.read.stem())
}

fn has_word(source: &Source, word: &str) -> bool {
    source.is_code() && source.read.outline().identifiers.contains(word)
}

fn is_graded(source: &Source) -> bool {
    framework_of(source) == Some(Framework::Junit) && has_word(source, "GradedTest")
}

impl<'s, 'a> Runner<'s, 'a> {
    fn add_unittest(&mut self, program: &'s Source<'a>, sources: &[&'s Source<'a>]) {
        let Some(python) = program.read.language else { return };
        let text = syntax::without_remarks(python, &program.read.text);
        let mut tests = reached_from(&[program], sources);
        for call in regex!(r"\bdiscover\(([^\n]*)").captures_iter(&text) {
            tests.extend(sources.iter().filter(|source| is_discovered(&call[1], source, sources)));
        }
        tests.retain(|test| test.path().ends_with(".py") && has_a_class_of_tests(&test.read.text));
        let is_weighted =
            |source: &&Source| has_word(source, "weight") || has_word(source, "partial_credit");
        self.is_by_weights |= reached_from(&tests, sources).iter().any(is_weighted);
        self.tests.extend(tests);
        self.hides |= regex!(r#"\bvisibility\s*=\s*([^'"\s]|['"][^v])"#).is_match(&text);
        let makes_tests = has_word(program, "for") && has_word(program, "addTest");
        if makes_tests
            || ["post_processor", "dump", "dumps"].iter().any(|word| has_word(program, word))
        {
            self.unknown.push(program.path().to_owned());
        }
    }

    /// `named` are the classes in the command. With none, it finds the tests by itself.
    fn add_junit(&mut self, named: &[&'s Source<'a>], sources: &[&'s Source<'a>]) {
        let mut reached = reached_from(named, sources);
        if !reached.iter().any(|source| is_graded(source)) {
            reached = sources.to_vec();
        }
        let graded = Vec::from_iter(sources.iter().filter(|source| is_graded(source)));
        let inherits = |source: &Source| {
            let bases = regex!(r"\bextends\s+(\w+)").captures_iter(&source.read.text);
            bases.into_iter().any(|base| graded.iter().any(|it| it.read.stem() == &base[1]))
        };
        self.tests.extend(reached.iter().filter(|source| is_graded(source) || inherits(source)));
        self.is_by_weights = true;
        // With these, JGrade gives points for other things, or deducts them.
        let scores_more = |source: &&&Source| {
            has_word(source, "Grade")
                && ["addGradedTestResult", "setGraderStrategy", "setScore"]
                    .iter()
                    .any(|it| has_word(source, it))
        };
        self.unknown.extend(reached.iter().filter(scores_more).map(|it| it.path().to_owned()));
    }
}

/// A metaclass only makes tests when the runner calls on it.
fn has_a_class_of_tests(source: &str) -> bool {
    let statements = syntax::python_statements(source).unwrap_or_default();
    let classes = statements.iter().filter(|one| one.is_class && !one.uses.contains("type"));
    let mut names = classes.clone().flat_map(|class| &class.members).flat_map(|one| &one.defines);
    classes.clone().any(|class| class.uses.contains("TestCase"))
        || names.any(|name| name.starts_with("test"))
}

/// Whether unittest's `discover` finds a file, given the text of its arguments.
fn is_discovered(arguments: &str, source: &Source, all: &[&Source]) -> bool {
    let strings = regex!(r#"['"]([^'"]*)['"]"#).captures_iter(arguments);
    let strings = Vec::from_iter(strings.map(|found| found.extract::<1>().1[0]));
    let is_a_pattern = |text: &&str| text.contains('*') || text.ends_with(".py");
    let pattern = strings.iter().copied().find(is_a_pattern).unwrap_or("test*.py");
    let start = strings.iter().copied().find(|text| !is_a_pattern(text)).unwrap_or_default();
    let start =
        start.trim_start_matches(SOURCE).trim_start_matches("source/").trim_matches(['.', '/']);
    let folder = folder_of(source.path());
    let is_a_package = all.iter().any(|other| other.path() == format!("{folder}__init__.py"));
    let is_within = folder.trim_end_matches('/') == start
        || is_a_package && (start.is_empty() || folder.starts_with(&format!("{start}/")));
    let matches = |glob: Glob| glob.compile_matcher().is_match(base_name(source.path()));
    is_within && Glob::new(pattern).is_ok_and(matches)
}
