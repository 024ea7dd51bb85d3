//! One of otter's questions, with its rules for points.

use serde::Serialize;
use serde_json::{Value, json};

use crate::basics::text;
use crate::settings::{CellTest, Test};
use crate::syntax::{self, Statement};

#[derive(Default)]
pub struct Question {
    /// What `grader.check` is given.
    pub name: String,
    /// A number, a list with one for each case, or null.
    pub points: Value,
    pub is_all_or_nothing: bool,
    /// What a file of functions has besides its cases.
    pub setup: String,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: Option<String>,
    pub points: Value,
    pub is_hidden: bool,
    pub failure_message: Option<String>,
    pub body: Body,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Body {
    Doctest {
        code: String,
    },
    /// A master's cell, and what it showed.
    Cell {
        code: String,
        output: String,
    },
    /// Source that begins by defining the test.
    Function {
        code: String,
    },
}

impl Case {
    /// `options` are as every format names them.
    pub fn new(body: Body, options: &Value, is_hidden_by_default: bool) -> Case {
        let text = |key: &str| options[key].as_str().filter(|it| !it.is_empty()).map(str::to_owned);
        Case {
            name: text("name"),
            points: options["points"].clone(),
            is_hidden: options.get("hidden").map_or(is_hidden_by_default, is_true),
            failure_message: text("failure_message"),
            body,
        }
    }

    fn code(&self) -> &str {
        let (Body::Doctest { code } | Body::Cell { code, .. } | Body::Function { code }) =
            &self.body;
        code
    }
}

/// As Python takes it.
pub fn is_true(value: &Value) -> bool {
    value.as_bool().or(value.as_f64().map(|number| number != 0.0)).unwrap_or(!value.is_null())
}

fn number(points: &Value) -> Result<Option<f64>, String> {
    match points.as_f64() {
        Some(number) if number >= 0.0 => Ok(Some(number)),
        _ if points.is_null() => Ok(None),
        _ => Err(format!("points have to be a number, 0 or more, and not {points}")),
    }
}

impl Question {
    /// All the code of its hidden cases, or of its public ones.
    pub fn code(&self, is_hidden: bool) -> String {
        let cases = self.cases.iter().filter(|case| case.is_hidden == is_hidden);
        let setup = if is_hidden { self.setup.clone() } else { self.public_setup() };
        cases.fold(setup, |code, case| code + "\n" + case.code())
    }

    /// The points of each case.
    pub fn weights(&self) -> Result<Vec<f64>, String> {
        let (total, stated) = match &self.points {
            Value::Array(each) if each.len() == self.cases.len() => (None, Vec::from_iter(each)),
            Value::Array(_) => return Err("its list of points is not one for each case".to_owned()),
            total => (number(total)?, self.cases.iter().map(|case| &case.points).collect()),
        };
        let stated = stated.into_iter().map(number).collect::<Result<Vec<_>, _>>()?;
        let spent: f64 = stated.iter().flatten().sum();
        let left = match total {
            Some(total) if spent > total + 1e-9 => {
                return Err(format!("its cases have {spent} points, and it has only {total}"));
            }
            Some(total) => (total - spent).max(0.0),
            None if spent == 0.0 => 1.0,
            None => 0.0,
        };
        let share = left / stated.iter().filter(|points| points.is_none()).count().max(1) as f64;
        Ok(stated.into_iter().map(|points| points.unwrap_or(share)).collect())
    }

    /// One for each case, or one for all if they stand or fall together.
    pub fn tests(&self) -> Result<Vec<CellTest>, String> {
        let weights =
            self.weights().map_err(|why| format!("in the question {}, {why}", self.name))?;
        if self.is_all_or_nothing && !self.cases.is_empty() {
            let all = Vec::from_iter(&self.cases);
            return Ok(vec![self.test(self.name.clone(), weights.iter().sum(), &all)]);
        }
        let mut tests = Vec::new();
        for (number, (case, weight)) in (1..).zip(self.cases.iter().zip(weights)) {
            let mut test = self.test(format!("{}-{number}", self.name), weight, &[case]);
            test.test.description = case.name.clone().unwrap_or_default();
            tests.push(test);
        }
        Ok(tests)
    }

    fn test(&self, id: String, weight: f64, cases: &[&Case]) -> CellTest {
        let public = Vec::from_iter(cases.iter().copied().filter(|case| !case.is_hidden));
        let open = (!public.is_empty()).then(|| self.as_given(&public));
        let test =
            Test { id, weight: Some(weight), visible: Some(open.is_some()), ..Test::default() };
        CellTest { test, whole: self.as_given(cases), open }
    }

    /// What `judge_otter.py` is given to run these cases.
    fn as_given(&self, cases: &[&Case]) -> Value {
        let is_public = cases.iter().all(|case| !case.is_hidden);
        let setup = if is_public { self.public_setup() } else { self.setup.clone() };
        let cases =
            cases.iter().map(|it| json!({ "body": it.body, "message": it.failure_message }));
        json!({ "question": self.name, "setup": setup, "cases": Vec::from_iter(cases) })
    }

    /// Without the tables and helpers that no public case comes to.
    fn public_setup(&self) -> String {
        let Some(all) = syntax::python_statements(&self.setup) else { return String::new() };
        let source = |it: &Statement| &self.setup[it.range()];
        let public = self.cases.iter().filter(|case| !case.is_hidden);
        let mut kept = Vec::from_iter(public.map(Case::code));
        let mut others = Vec::from_iter(&all);
        loop {
            let is_named = |name: &String| kept.iter().any(|code| text::mentions(code, name));
            let is_needed =
                |it: &&Statement| it.defines.is_empty() || it.defines.iter().any(is_named);
            let Some(at) = others.iter().position(is_needed) else { break };
            kept.push(source(others.remove(at)));
        }
        let is_kept = |it: &&Statement| others.iter().all(|other| !std::ptr::eq(*other, *it));
        Vec::from_iter(all.iter().filter(is_kept).map(source)).join("\n")
    }
}

#[test]
fn points_are_shared_as_otter_shares_them() {
    let weights = |points: Value, stated: &[Option<f64>]| {
        let body = || Body::Doctest { code: String::new() };
        let cases = stated.iter().map(|it| Case::new(body(), &json!({ "points": it }), true));
        Question { points, cases: cases.collect(), ..Question::default() }.weights().ok()
    };
    assert_eq!(weights(json!(null), &[None, None]), Some(vec![0.5, 0.5]));
    assert_eq!(weights(json!(null), &[Some(0.0), None]), Some(vec![0.0, 1.0]));
    assert_eq!(weights(json!(null), &[Some(2.0), None]), Some(vec![2.0, 0.0]));
    assert_eq!(weights(json!(5), &[Some(2.0), None, None]), Some(vec![2.0, 1.5, 1.5]));
    assert_eq!(weights(json!(5), &[Some(2.0)]), Some(vec![2.0]));
    assert_eq!(weights(json!([1, 3]), &[Some(2.0), None]), Some(vec![1.0, 3.0]));
    assert_eq!(weights(json!(1), &[Some(2.0)]), None);
    assert_eq!(weights(json!([1]), &[None, None]), None);
}
