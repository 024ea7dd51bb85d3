//! Failures that come of a function that is not there, or that takes other arguments.
//!
//! A cause is shown for hidden cases too, and a program can word its errors as it likes. So a
//! function is only named if the config, a template or a visible case names it, or if the
//! reference defines it and the tests use it.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::{Regex, regex};

use super::grader::Grader;
use crate::basics::{StaffOnly, text};
use crate::config::Problem;
use crate::files::File;
use crate::model::{CaseRun, Cause, Failure, PartResult, ProblemRecord, Source, Verdict};
use crate::settings::{Group, Language, Rules};
use crate::syntax;

/// A call with more arguments than this is not put into words.
const MOST_ARGUMENTS: usize = 12;

/// How runtimes and compilers say that a name is not defined.
static UNDEFINED: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"does not define a function (\w+)",
        r"(?:cannot import name|has no attribute|an export named|no member named) Q(\w+)Q",
        r"name Q(\w+)Q is not defined",
        r"(\w+)\)? is not (?:a function|defined)",
        r"(?:undefined reference to|declaration of function|undeclared identifier) Q(?:\w+::)*(\w+)",
        r"Q(\w+)Q (?:was not declared|is not a member)",
        r"cannot find symbol: method (\w+)",
        r"undefined: (?:\w+\.)?(\w+)",
        r"\.(\w+) undefined \(type",
        r"(?:cannot find function|no method named|item named|undefined method) Q(\w+)Q",
        r"unresolved import Q(?:\w+::)*(\w+)Q",
    ])
});

/// How compilers say that a function has other parameters than a call needs.
static MISMATCHED: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"method (\w+) in \w+ \S+ cannot be applied|no suitable method found for (\w+)",
        r"(?:too many|not enough) arguments in call to (?:\w+\.)*(\w+)",
        r"too (?:many|few) arguments to function Q(?:[^(]*[ :*&])?(\w+)(?:\(|Q)",
        r"(?:no matching function for call to|undefined reference to) Q(?:[^(]*::)?(\w+)\(",
    ])
});

/// Each wording captures a name. `Q` in it stands for a quotation mark.
fn any_of(wordings: &[&str]) -> Regex {
    Regex::new(&wordings.join("|").replace('Q', "[`'‘’]")).unwrap()
}

fn name_in<'t>(wordings: &Regex, said: &'t str) -> Option<&'t str> {
    Some(wordings.captures(said)?.iter().skip(1).flatten().next()?.as_str())
}

struct Work<'w> {
    sources: &'w [Source],
    language: &'w Language,
    /// The functions that the assignment asks for, as far as students are told.
    asked_for: HashSet<String>,
    /// By a function's name, what is wrong with it, if that has been looked into.
    findings: HashMap<String, Option<Cause>>,
}

pub fn name(
    grader: &Grader,
    record: &mut ProblemRecord,
    problem: &Problem,
    sources: &[Source],
    language: &Language,
) {
    if record.parts.values().all(PartResult::is_met) {
        return;
    }
    let in_templates = problem.templates.iter().flat_map(|it| syntax::function_names(language, it));
    let of_checks = record.clues.causes.values().flatten().filter_map(Cause::function);
    let named = problem.groups.iter().filter_map(function_of).chain(of_checks).map(str::to_owned);
    let asked_for = named.chain(in_templates).chain(tested_functions(grader, problem)).collect();
    let mut work = Work { sources, language, asked_for, findings: HashMap::new() };
    for group in &problem.groups {
        work.name_for_whole_group(record, problem, group);
    }
    for visible in [true, false] {
        for group in &problem.groups {
            let aliased = group.cases.iter().filter(|case| case.alias.is_some());
            let hidden: HashSet<&String> = aliased.map(|case| &case.name).collect();
            let runs = record.parts.get_mut(&group.part.name).map(PartResult::runs_mut);
            for run in runs.into_iter().flatten() {
                let is_its_turn = visible == (group.visible && !hidden.contains(&run.name));
                let crashed = is_its_turn && run.verdict == Verdict::RuntimeError;
                if let Some(failure) = run.failure.as_mut().filter(|_| crashed) {
                    work.name_for_failure(failure.for_staff_mut(), visible);
                }
            }
        }
    }
}

/// The reference's functions that the problem's suites use.
fn tested_functions(grader: &Grader, problem: &Problem) -> Vec<String> {
    let suites = problem.groups.iter().filter_map(Group::suite);
    let tests: String = suites.flat_map(|suite| &suite.files).map(File::text).collect();
    let named = problem.project_reference().filter(|_| !tests.is_empty());
    let Some(Ok(reference)) = named.map(|it| grader.services.staff.sources(it)) else {
        return Vec::new();
    };
    let texts = reference.work().filter(|file| !file.is_binary()).map(File::text);
    let all = texts.flat_map(|text| syntax::function_names(&reference.language, &text));
    all.filter(|name| text::mentions(&tests, name)).collect()
}

fn function_of(group: &Group) -> Option<&str> {
    group.drivers()?.function.as_deref()
}

impl Work<'_> {
    /// A function that is not there fails every call, even where loading the file takes too long.
    fn name_for_whole_group(&self, record: &mut ProblemRecord, problem: &Problem, group: &Group) {
        let (part, function) = (&group.part.name, function_of(group).unwrap_or_default());
        let Some(result) = record.parts.get_mut(part) else { return };
        if function.is_empty() || result.is_met() || self.defines(function) {
            return;
        }
        let cause = self.lack_of(function);
        if matches!(result, PartResult::DidNotBuild) && record.compiler_output.contains(function) {
            record.notes.push(cause.to_string());
            record.clues.causes.insert(part.clone(), vec![cause]);
            return;
        }
        let may_be_elsewhere = self.sources.iter().any(|source| source.text.contains("import *"))
            || problem.project.as_ref().is_some_and(|project| !project.provided.is_empty());
        let shows_it = |run: &CaseRun| match run.verdict {
            Verdict::Skipped | Verdict::TimeLimit | Verdict::MemoryLimit => !may_be_elsewhere,
            Verdict::RuntimeError => run.failure_for_staff().is_some_and(|failure| {
                failure.place.is_empty() && text::mentions(&failure.message, function)
            }),
            _ => false,
        };
        let runs = result.runs_mut().iter_mut().zip(&group.cases);
        let runs = Vec::from_iter(runs.filter(|(_, case)| case.waiver.is_none()).map(|it| it.0));
        if runs.iter().all(|run| shows_it(run)) {
            for run in runs {
                let stderr =
                    run.failure_for_staff().map(|it| it.stderr.clone()).unwrap_or_default();
                let failure = Failure { stderr, ..Failure::new(cause.clone(), cause.to_string()) };
                run.failure = Some(StaffOnly::new(Box::new(failure)));
                (run.verdict, run.skip_reason) = (Verdict::RuntimeError, String::new());
            }
        }
    }

    fn name_for_failure(&mut self, failure: &mut Failure, is_visible: bool) {
        if failure.cause.function().is_some() {
            return;
        }
        let cause = self.mismatch_behind(failure, is_visible);
        let cause = cause.or_else(|| self.lack_behind(failure, is_visible));
        let Some(cause) = cause.or_else(|| self.wrong_call_behind(failure, is_visible)) else {
            return;
        };
        // The words of the runtime or the compiler would only say the same again.
        let says_the_same = matches!(
            failure.cause,
            Cause::Exception(_) | Cause::NotCallable | Cause::TestsDoNotBuild(_)
        );
        failure.message = if says_the_same {
            let link = if failure.place.is_empty() { "" } else { "; it is called" };
            format!("{cause}{link}{}", failure.place)
        } else {
            format!("{cause}: {}", failure.message)
        };
        failure.cause = cause;
    }

    fn lack_behind(&mut self, failure: &Failure, is_visible: bool) -> Option<Cause> {
        let name = name_in(&UNDEFINED, &failure.message)?;
        if let Some(known) = self.findings.get(name) {
            return known.clone().filter(|cause| !matches!(cause, Cause::WrongArguments { .. }));
        }
        let is_wanted_by_a_test = is_visible
            && failure.place.is_empty()
            && failure.cause != Cause::DoesNotBuild
            && is_a_function(name, failure);
        if !self.asked_for.contains(name) && !is_wanted_by_a_test {
            return None;
        }
        let cause = if failure.cause == Cause::NotCallable || !self.defines(name) {
            Some(self.lack_of(name))
        } else {
            self.out_of_reach(name).filter(|_| failure.place.is_empty())
        };
        self.findings.insert(name.to_owned(), cause.clone());
        cause
    }

    /// Why a test cannot get at a function that the work has.
    fn out_of_reach(&self, name: &str) -> Option<Cause> {
        let [source] = self.sources else { return None };
        let is_at_the_top = || {
            let all = syntax::signatures(self.language, &source.text);
            all.iter().any(|own| own.name.rsplit('.').next() == Some(name))
        };
        let words = syntax::words(self.language, &source.text);
        let exports = words.iter().any(|word| matches!(*word, "export" | "exports"));
        let is_named_once = words.iter().filter(|word| **word == name).count() == 1;
        let is_a_function =
            syntax::function_names(self.language, &source.text).iter().any(|own| own == name);
        match self.language.rules? {
            Rules::Python if is_a_function && !is_at_the_top() => Some(self.lack_of(name)),
            Rules::Javascript | Rules::Typescript
                if !words.contains(&"class")
                    && (!exports || is_named_once && !words.contains(&"default")) =>
            {
                Some(Cause::NotExported(name.to_owned()))
            }
            _ => None,
        }
    }

    /// A compiler's complaint about a test's call.
    fn mismatch_behind(&self, failure: &Failure, is_visible: bool) -> Option<Cause> {
        let name = name_in(&MISMATCHED, &failure.message)?;
        let may_be_named = is_visible || self.asked_for.contains(name);
        (matches!(failure.cause, Cause::TestsDoNotBuild(_)) && may_be_named && self.defines(name))
            .then(|| Cause::OtherParameters(name.to_owned()))
    }

    /// Python's complaint about a call that the student did not write.
    fn wrong_call_behind(&mut self, failure: &Failure, is_visible: bool) -> Option<Cause> {
        let too_many = regex!(
            r"(\w+)\(\) takes (?:from \d+ to |exactly |at most |at least )?(\d+|no) (?:positional )?arguments? (?:but |\()(\d+) "
        );
        let too_few = regex!(r"(\w+)\(\) missing (\d+) required positional arguments?: '(\w+)'");
        let said = Some(&failure.message).filter(|_| failure.place.is_empty())?;
        let (_, [name, count, more]) =
            too_many.captures(said).or(too_few.captures(said))?.extract();
        if !self.findings.contains_key(name) && (is_visible || self.asked_for.contains(name)) {
            let count = count.parse().unwrap_or(0);
            self.findings.insert(name.to_owned(), self.wrong_call(name, count, more));
        }
        self.findings.get(name)?.clone().filter(|it| matches!(it, Cause::WrongArguments { .. }))
    }

    /// `count` parameters are given `more` arguments, or lack one from the parameter `more` on.
    fn wrong_call(&self, name: &str, count: usize, more: &str) -> Option<Cause> {
        let all =
            self.sources.iter().rev().flat_map(|it| syntax::signatures(self.language, &it.text));
        let own = all.filter(|own| own.name.rsplit('.').next() == Some(name)).last()?;
        let (takes, given) = match own.parameters.iter().position(|parameter| parameter == more) {
            Some(given) => (given.checked_add(count)?, given),
            None => (count, more.parse().ok()?),
        };
        let is_likely = takes <= own.parameters.len() && given <= MOST_ARGUMENTS;
        is_likely.then_some(Cause::WrongArguments { function: own.name, takes, given })
    }

    fn defines(&self, function: &str) -> bool {
        let spelling = |source: &Source| syntax::spelling_of(self.language, function, &source.text);
        self.sources.iter().filter_map(spelling).any(|own| own == function)
    }

    fn lack_of(&self, function: &str) -> Cause {
        let all =
            self.sources.iter().flat_map(|it| syntax::function_names(self.language, &it.text));
        let others =
            Vec::from_iter(all.filter(|own| own == function || !self.asked_for.contains(own)));
        let is_near = |own: &&String| {
            strsim::osa_distance(&text::squash(own), &text::squash(function)) <= function.len() / 5
        };
        let near = others.iter().filter(is_near).min_by_key(|own| *own != function);
        Cause::NoFunction { name: function.to_owned(), near: near.cloned() }
    }
}

/// As opposed to a class, a constant or a field.
fn is_a_function(name: &str, failure: &Failure) -> bool {
    let mut said = failure.excerpts.iter().map(|it| &it.text).chain([&failure.message]);
    let is_of_a_module =
        regex!("import|export|module '|function|method").is_match(&failure.message);
    name.starts_with(char::is_lowercase) && is_of_a_module
        || said.any(|text| {
            text.contains(&format!("{name}(")) && !text.contains(&format!("new {name}("))
        })
}
