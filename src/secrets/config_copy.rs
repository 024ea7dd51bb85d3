//! Copies of a config that has hidden cases written in it. Their goldens may be too short to know.

use toml::{Table, Value};

use crate::config::Assignment;

/// The name of a hidden case that a text writes out, if it is a config, however old a copy.
pub fn hidden_case_in(text: &str, assignment: &Assignment) -> Option<String> {
    if !text.contains("problems") || !text.contains("cases") {
        return None;
    }
    let copy = Value::Table(text.parse::<Table>().ok()?);
    for problem in &assignment.problems {
        let Some(written) = copy.get("problems").and_then(|all| all.get(&problem.name)) else {
            continue;
        };
        let hidden = problem.groups.iter().filter(|group| !group.visible);
        let hidden = Vec::from_iter(hidden.flat_map(|group| &group.inline_cases));
        for (group, table) in named(written, "groups") {
            let mut names = named(table, "cases").map(|(case, _)| format!("{group}/{case}"));
            if let Some(name) = names.find(|name| hidden.iter().any(|case| case.name == *name)) {
                return Some(name);
            }
        }
    }
    None
}

/// The tables under a key, each with its `name`.
fn named<'t>(table: &'t Value, key: &str) -> impl Iterator<Item = (&'t str, &'t Value)> + use<'t> {
    let all = table.get(key).and_then(Value::as_array).into_iter().flatten();
    all.filter_map(|one| Some((one.get("name")?.as_str()?, one)))
}
