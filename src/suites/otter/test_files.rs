//! otter's two formats of tests, as files and in a notebook's metadata. They are read, and never run.

use indexmap::IndexMap;
use regex::regex;
use serde_json::{Map, Value};

use super::question::{Body, Case, Question, is_true};
use crate::syntax::{self, Decorated, Literals};

/// The parameters of `@test_case`, in order.
const OPTIONS: [&str; 5] = ["name", "points", "hidden", "success_message", "failure_message"];

/// None if the source is no test, but a module that goes with the tests.
pub fn read(name: &str, source: &str) -> Result<Option<Question>, String> {
    if !regex!(r"(?m)^(OK_FORMAT|test)\s*=|^@.*test_case\b").is_match(source) {
        return Ok(None);
    }
    let found = syntax::python_literals(source).ok_or("it cannot be read as Python")?;
    let is_ok_format = match value_of(&found, "OK_FORMAT")? {
        // Old versions had no other format.
        Value::Null => !source.contains("test_case("),
        stated => is_true(&stated),
    };
    if is_ok_format {
        in_ok_format(name, &value_of(&found, "test")?).map(Some)
    } else {
        of_functions(name, source, &found).map(Some)
    }
}

fn value_of(found: &Literals, name: &str) -> Result<Value, String> {
    let value = found.variables.get(name).cloned().unwrap_or(Some(Value::Null));
    value.ok_or_else(|| computed(&format!("`{name}`")))
}

fn computed(what: &str) -> String {
    format!("{what} is computed; write it out, since a file of tests is read and not run")
}

pub fn in_ok_format(name: &str, test: &Value) -> Result<Question, String> {
    let mut cases = Vec::new();
    for suite in test["suites"].as_array().ok_or("its `test` has no `suites`")? {
        let has = |key: &str| suite[key].as_str().is_some_and(|code| !code.trim().is_empty());
        if has("setup") || has("teardown") || has("type") && suite["type"] != "doctest" {
            return Err("otter runs only doctests, with no `setup` or `teardown`".to_owned());
        }
        for case in suite["cases"].as_array().ok_or("a suite has no `cases`")? {
            let code = case["code"].as_str().ok_or("a case has no `code`")?.to_owned();
            cases.push(Case::new(Body::Doctest { code }, case, true));
        }
    }
    Ok(Question {
        name: name.to_owned(),
        points: test["points"].clone(),
        is_all_or_nothing: is_true(&test["all_or_nothing"]),
        setup: String::new(),
        cases,
    })
}

fn of_functions(name: &str, source: &str, found: &Literals) -> Result<Question, String> {
    // As in Python, a later function takes the place of one with its name.
    let mut cases = IndexMap::new();
    let (mut setup, mut start) = (String::new(), 0);
    for function in found.functions.iter().filter(|it| it.decorator == "test_case") {
        let body = Body::Function { code: function.definition.clone() };
        cases.insert(&function.name, Case::new(body, &options_of(function)?, false));
        setup += &source[start..function.range.start];
        start = function.range.end;
    }
    setup += &source[start..];
    if regex!(r"(?m)^[^#\n]*\btest_case\s*\(").is_match(&setup) {
        return Err(computed("a case"));
    }
    Ok(Question {
        name: name.to_owned(),
        points: value_of(found, "points")?,
        is_all_or_nothing: is_true(&value_of(found, "all_or_nothing")?),
        setup,
        cases: cases.into_values().collect(),
    })
}

fn options_of(function: &Decorated) -> Result<Value, String> {
    let mut options = Map::new();
    for ((keyword, value), by_place) in function.arguments.iter().zip(OPTIONS) {
        let key = keyword.as_deref().unwrap_or(by_place);
        let value =
            value.clone().ok_or_else(|| computed(&format!("`{key}` of {}", function.name)))?;
        options.insert(key.to_owned(), value);
    }
    Ok(options.into())
}

#[test]
fn what_only_hidden_functions_use_is_not_given_with_the_public_ones() {
    let source = "from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q'\nSMALL = 2\nLARGE = 7001\n\
        def near(a):\n    return a == SMALL\n@test_case(points=1)\ndef one(x):\n    assert near(x)\n\
        @test_case(None, 3, True)\ndef two(x):\n    assert x < LARGE\n";
    let tests = read("q", source).unwrap().unwrap().tests().unwrap();
    let open = tests[0].open.as_ref().unwrap().to_string();
    assert!(open.contains("SMALL = 2") && !open.contains("LARGE"), "{open}");
    assert_eq!((tests[1].test.weight, &tests[1].open), (Some(3.0), &None));
    assert!(tests[1].whole.to_string().contains("7001"));
}

#[test]
fn an_old_file_is_read_and_a_computed_one_is_refused() {
    let old =
        read("q", "test = {'suites': [{'cases': [{'code': '>>> 1\\n1'}]}]}").unwrap().unwrap();
    assert!(old.cases[0].is_hidden);
    assert!(read("q", "test = make()").is_err_and(|why| why.contains("computed")));
    assert!(read("helper", "def near(a): ...").unwrap().is_none());
}
