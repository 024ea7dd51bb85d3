//! A test of GitHub Classroom's, and the older of its two forms: `autograding.json`.

use serde_json::Value;

use crate::authoring::draft::script::{SH, Script};
use crate::basics::Diagnostic;
use crate::files::File;

pub const FILE: &str = ".github/classroom/autograding.json";

#[derive(Clone)]
pub struct Test {
    pub name: String,
    pub setup: Option<Script>,
    pub run: Script,
    pub input: String,
    pub expected: Option<Expected>,
    pub minutes: f64,
    pub points: f64,
    /// It is the Python grader, which pays for each of pytest's tests.
    pub is_shared_out: bool,
}

#[derive(Clone)]
pub struct Expected {
    pub output: String,
    /// The config's name for the comparison.
    pub compare: &'static str,
}

/// One thing that happens in a checkout.
#[derive(Clone)]
pub enum Step {
    /// Unless it may fail, no later test runs without it.
    Prepare {
        script: Script,
        may_fail: bool,
    },
    Test(Test),
}

impl Expected {
    /// None where any output would match.
    pub fn new(output: String, comparison: &str) -> Option<Expected> {
        let compare = match comparison {
            "exact" => "trimmed",
            "regex" => "js-regex",
            _ => "substring",
        };
        let is_empty =
            if comparison == "regex" { output.is_empty() } else { output.trim().is_empty() };
        (comparison == "exact" || !is_empty).then_some(Expected { output, compare })
    }
}

pub fn steps(file: &File) -> Result<Vec<Step>, Diagnostic> {
    let unreadable = |why: String| Diagnostic::new(format!("{FILE} cannot be read: {why}"));
    let whole: Value =
        serde_json::from_str(&file.text()).map_err(|error| unreadable(error.to_string()))?;
    let tests = whole["tests"].as_array().ok_or_else(|| unreadable("it has no `tests`".into()))?;
    Ok(tests.iter().map(|written| Step::Test(test(written))).collect())
}

fn test(written: &Value) -> Test {
    let (input, output) = (text_of(&written["input"]), text_of(&written["output"]));
    let is_compared = !input.is_empty() || !output.is_empty();
    let expected = Expected::new(output, &text_of(&written["comparison"]));
    Test {
        name: text_of(&written["name"]),
        setup: script_of(&written["setup"]),
        run: Script::new(&text_of(&written["run"]), SH),
        input,
        expected: expected.filter(|_| is_compared),
        minutes: positive(&written["timeout"]).unwrap_or(1.0),
        points: positive(&written["points"]).unwrap_or_default(),
        is_shared_out: false,
    }
}

/// A value may be quoted or not. One that is absent is empty.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

pub fn positive(value: &Value) -> Option<f64> {
    text_of(value).trim().parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0)
}

pub fn script_of(value: &Value) -> Option<Script> {
    Some(Script::new(&text_of(value), SH)).filter(|script| !script.text.is_empty())
}
