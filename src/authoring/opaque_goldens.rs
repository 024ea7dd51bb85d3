//! Refuses stored goldens that hold a result's type, or a part of it, in place of its content.
//!
//! A golden such as `"<Node>"` may as well be a string that the function really returns, so where
//! there is a reference, that is asked. It also settles whether a key such as `"1"` is a string.

use std::collections::HashMap;

use crate::basics::{Diagnostic, Fault, Trouble, text};
use crate::compare::{self, Judgement};
use crate::config::Assignment;
use crate::pipeline::{Grader, Purpose};
use crate::settings::{Case, Comparison, Golden, Group, Mode, Rules, StaffProgram};
use crate::toolchain::Toolchains;
use crate::{intake, syntax};
use regex::regex;

use super::solve::{Solved, Solver};

/// Python's types that are not plain data, and whose names have no capital.
const BUILT_IN_TYPES: &str = "set frozenset bytes bytearray complex range deque generator map filter \
                              zip dict_keys dict_values dict_items datetime date timedelta function";

pub fn refuse_opaque_goldens(
    assignment: &Assignment,
    toolchains: &Toolchains,
    jobs: usize,
) -> Result<(), Trouble> {
    for problem in assignment.selected() {
        for group in problem.groups.iter().filter(|group| group.drivers().is_some()) {
            let reference = group.reference.as_ref().filter(|reference| reference.path.exists());
            let opaque = match reference {
                Some(named) => {
                    let suspects = suspects(assignment, named, group);
                    if suspects.is_empty() {
                        continue;
                    }
                    let grader =
                        &Grader::new(assignment, toolchains, Purpose::MakingFixtures, jobs)?;
                    first_with_more(Solver { grader, problem, group, named }, &suspects)?
                }
                None => group.cases.iter().find(|case| is_plainly_opaque(case)),
            };
            let Some(case) = opaque else { continue };
            let error = Diagnostic::new(format!(
                "the golden of {} in `{}` does not hold the content of its result, so wrong results \
                 could match it",
                case.name, problem.name
            ));
            let advice = if reference.is_some() {
                "run `judge reference` to write it again"
            } else {
                "name a `reference` and run `judge reference`; if the function really returns this \
                 string, write its `<` as \\u003c"
            };
            return Err(error.help(advice).into());
        }
    }
    Ok(())
}

fn suspects<'g>(
    assignment: &Assignment,
    reference: &StaffProgram,
    group: &'g Group,
) -> Vec<&'g Case> {
    let is_any = could_lose_content(assignment, reference);
    let is_suspect =
        |case: &&Case| is_any || !type_names(case).is_empty() || lacks_keys(group, case);
    group.cases.iter().filter(is_suspect).collect()
}

fn lacks_keys(group: &Group, case: &Case) -> bool {
    group.compares_results() && compare::has_unclear_keys(&case.golden)
}

/// Whether a result says the same as the golden, and the types of its keys as well.
fn adds_keys(group: &Group, case: &Case, result: &[u8]) -> bool {
    let golden = Golden { bytes: case.golden.clone(), as_saved: None };
    let strictly = Comparison { mode: Mode::Json, ..Comparison::default() };
    lacks_keys(group, case)
        && matches!(compare::judge_text(&strictly, &golden, result), Judgement::Right)
}

/// The first case for which the reference gives more than its golden holds. Where that is only
/// the types of its keys, the group is told them.
fn first_with_more<'g>(solver: Solver, cases: &[&'g Case]) -> Result<Option<&'g Case>, Fault> {
    let results = solver.grader.services.job_pool.each(cases, |case| match solver.solve(case) {
        Ok(Solved { stdout, .. }) => Ok(Some(stdout)),
        Err(Trouble::Fault(Fault::Interrupted)) => Err(Fault::Interrupted),
        // Grading needs no reference that runs.
        Err(_) => Ok(None),
    })?;
    let mut with_keys = HashMap::new();
    for (&case, result) in cases.iter().zip(results) {
        match result {
            Some(now)
                if classes_in(&now) > classes_in(&case.golden) || has_lost_a_map(&now, case) =>
            {
                return Ok(Some(case));
            }
            Some(now) if adds_keys(solver.group, case, &now) => {
                with_keys.insert(case.name.clone(), now.into());
            }
            None if is_plainly_opaque(case) => return Ok(Some(case)),
            _ => {}
        }
    }
    solver.group.goldens_with_keys.get_or_init(|| with_keys);
    Ok(None)
}

/// JavaScript's sets and maps, and the index of a pandas series, left no trace in a golden.
fn could_lose_content(assignment: &Assignment, reference: &StaffProgram) -> bool {
    let Ok(sources) = intake::program(&reference.path, &assignment.languages) else { return false };
    let imports_pandas =
        |bytes: &[u8]| syntax::imports(&sources.language, &text::read(bytes), "pandas");
    sources.language.rules == Some(Rules::Javascript)
        || sources.files.iter().any(|file| imports_pandas(&file.bytes))
}

fn occurrences(bytes: &[u8], text: &str) -> usize {
    String::from_utf8_lossy(bytes).matches(text).count()
}

/// How many values in a result are not plain data.
fn classes_in(result: &[u8]) -> usize {
    occurrences(result, "\"<class>\"")
}

fn has_lost_a_map(now: &[u8], case: &Case) -> bool {
    occurrences(&case.golden, "{}") > occurrences(now, "{}")
}

/// The `Node` of each `"<Node>"` or `[object Node]` in a golden.
fn type_names(case: &Case) -> Vec<String> {
    let golden = String::from_utf8_lossy(&case.golden);
    let found = regex!(r#""<(\w+)>"|\[object (\w+)\]"#).captures_iter(&golden);
    let names = found.map(|found| found.extract::<1>().1[0].to_owned());
    names.filter(|name| !matches!(&**name, "class" | "NaN" | "Infinity")).collect()
}

/// Whether a golden names something that is written like a type, and is not taken from the input.
fn is_plainly_opaque(case: &Case) -> bool {
    let input = String::from_utf8_lossy(case.input.start());
    let is_a_type = |name: &str| {
        name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
            || BUILT_IN_TYPES.split(' ').any(|known| known == name)
    };
    type_names(case).iter().any(|name| is_a_type(name) && !text::mentions(&input, name))
}
