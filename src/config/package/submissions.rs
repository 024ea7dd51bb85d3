//! A package's example solutions, and what `submissions.yaml` expects of them.

use globset::{GlobBuilder, GlobMatcher};

use super::manifest::Package;
use super::yaml::Yaml;
use crate::basics::{Diagnostic, Points};
use crate::config::solutions::{self, ANY, Expectation, Solution};
use crate::model::Verdict;

const ABOUT_THE_SOLUTION: &[&str] =
    &["language", "entrypoint", "authors", "model_solution", "use_for_time_limit"];
const ABOUT_THE_RESULT: &[&str] = &["permitted", "required", "score", "message"];

/// Expected scores are multiplied by `factor`, as the package's own were.
pub fn read(package: &Package, factor: &Points) -> Result<Vec<Solution>, Diagnostic> {
    let folder = package.root.join("submissions");
    let yaml = Yaml::read(&folder.join("submissions.yaml"), &Default::default())?;
    let mut solutions = solutions::read(&folder, !package.is_legacy);
    for solution in &mut solutions {
        solution
            .expectations
            .iter_mut()
            .for_each(|expected| expected.by_first_failure |= package.is_legacy);
        let mut for_time_limit = None;
        for key in yaml.keys() {
            if !glob(&yaml, key)?.is_match(&solution.name) {
                continue;
            }
            if !yaml.at(key).keys().all(|key| ABOUT_THE_SOLUTION.contains(&key)) {
                solution.expectations.retain(|expected| !expected.is_by_alias);
            }
            add_expectations(solution, &yaml, key)?;
            let rule = yaml.at(key);
            solution.language = rule.text("language").or(solution.language.take());
            solution.entry = rule.text("entrypoint").or(solution.entry.take());
            for_time_limit = rule.text("use_for_time_limit").or(for_time_limit);
        }
        let is_timely = |expected: &Expectation| {
            expected.scope.is_none()
                && !expected.permitted.contains(&Verdict::TimeLimit)
                && !expected.may_not_build
        };
        if !package.is_legacy {
            solution.bounds_time = for_time_limit
                .map_or(solution.expectations.iter().any(is_timely), |word| word == "lower");
        }
        let has_score =
            |expected: &Expectation| expected.scope.is_none() && expected.score.is_some();
        let states_its_score = solution.expectations.iter().any(has_score);
        for expected in &mut solution.expectations {
            expected.full &= !states_its_score;
            expected.score =
                expected.score.take().map(|(low, high)| (&low * factor, &high * factor));
        }
    }
    Ok(solutions)
}

/// Gives a solution what the rule under `key` expects of it.
fn add_expectations(solution: &mut Solution, yaml: &Yaml, key: &str) -> Result<(), Diagnostic> {
    let rule = yaml.at(key);
    // A bare category changes that category's defaults. Any other rule adds to them.
    let is_category =
        solution.name.split('/').next() == Some(key) && !solution.expectations.is_empty();
    let base =
        if is_category { solution.expectations.remove(0) } else { Expectation::new(&ANY, &ANY) };
    let at = if is_category { 0 } else { solution.expectations.len() };
    solution.expectations.insert(at, expectation(&rule, base)?);
    for scope in rule
        .keys()
        .filter(|key| !ABOUT_THE_SOLUTION.contains(key) && !ABOUT_THE_RESULT.contains(key))
    {
        let base = Expectation { scope: Some(glob(yaml, scope)?), ..Expectation::new(&ANY, &ANY) };
        solution.expectations.push(expectation(&rule.at(scope), base)?);
    }
    Ok(())
}

/// Matching a folder matches what is in it.
fn glob(yaml: &Yaml, text: &str) -> Result<GlobMatcher, Diagnostic> {
    let built = GlobBuilder::new(&format!("{}{{,/**}}", text.trim_end_matches('/')))
        .literal_separator(true)
        .empty_alternates(true)
        .build();
    built.map(|glob| glob.compile_matcher()).map_err(|error| yaml.error(text, error.to_string()))
}

fn expectation(rule: &Yaml, base: Expectation) -> Result<Expectation, Diagnostic> {
    let verdicts = |key: &str, otherwise: Vec<Verdict>| {
        let one = |word: &String| {
            solutions::verdict(word)
                .ok_or_else(|| rule.error(word, format!("`{word}` is not AC, WA, TLE or RTE")))
        };
        if rule.has(key) { rule.words(key).iter().map(one).collect() } else { Ok(otherwise) }
    };
    let bounds: Option<Vec<Points>> =
        rule.words("score").iter().map(|word| Points::decimal(word.parse().ok()?)).collect();
    let bounds =
        bounds.ok_or_else(|| rule.error("score", "a score is a number, or a pair of them"))?;
    Ok(Expectation {
        permitted: verdicts("permitted", base.permitted)?,
        required: verdicts("required", base.required)?,
        score: bounds.first().cloned().zip(bounds.last().cloned()).or(base.score),
        message: rule.text("message"),
        ..base
    })
}
