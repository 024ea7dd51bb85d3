//! Reads the workflows that run GitHub Classroom's graders.

use regex::regex;
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use super::autograding::{self, Expected, Step, Test, positive, script_of, text_of};
use crate::authoring::draft::frame::Draft;
use crate::authoring::draft::script::{SH, STRICT_BASH, Script};
use crate::basics::Diagnostic;
use crate::files::File;

const DEFAULT_MINUTES: f64 = 10.0;

/// What a step `uses`.
#[derive(PartialEq)]
enum Action {
    /// The one that runs `autograding.json`.
    OldGrader,
    Command,
    Io,
    Python,
    Reporter,
    Other,
}

impl Action {
    fn of(step: &Value) -> Action {
        let uses = text_of(&step["uses"]).to_lowercase();
        match uses.split(['/', '@']).nth(1).unwrap_or_default() {
            "autograding" => Action::OldGrader,
            "autograding-command-grader" => Action::Command,
            "autograding-io-grader" => Action::Io,
            "autograding-python-grader" => Action::Python,
            "autograding-grading-reporter" => Action::Reporter,
            _ => Action::Other,
        }
    }

    fn is_a_test(&self) -> bool {
        matches!(self, Action::Command | Action::Io | Action::Python)
    }
}

pub fn is_one_that_grades(file: &File) -> bool {
    regex!(r"^\.github/workflows/[^/]+\.ya?ml$").is_match(&file.path)
        && regex!(r#"(?m)^[^#\n]*uses:\s*["']?[\w-]+/autograding"#).is_match(&file.text())
}

/// The steps of each job that grades, each of which has a checkout of its own.
pub fn jobs(files: &[File], draft: &mut Draft) -> Result<Vec<Vec<Step>>, Diagnostic> {
    let mut written = Vec::new();
    for file in files.iter().filter(|file| is_one_that_grades(file)) {
        // An expected `yes` is text, as it is to GitHub.
        let options = serde_saphyr::options! {
            duplicate_keys: DuplicateKeyPolicy::LastWins, strict_booleans: true, with_snippet: false
        };
        let workflow: Value = serde_saphyr::from_str_with_options(&file.text(), options)
            .map_err(|error| Diagnostic::new(format!("{} cannot be read: {error}", file.path)))?;
        written.extend(
            workflow["jobs"].as_object().into_iter().flat_map(|jobs| jobs.values().cloned()),
        );
    }
    let has_graders = written.iter().flat_map(steps_of).any(|step| Action::of(step).is_a_test());
    let mut listed = Vec::new();
    match files.iter().find(|file| file.path == autograding::FILE) {
        Some(_) if has_graders => {
            draft.pass_over(autograding::FILE, "the workflow's own graders are taken instead");
        }
        Some(file) => listed = autograding::steps(file)?,
        None => {}
    }
    let mut jobs = Vec::new();
    for job in &written {
        let is_grader = |step: &Value| {
            let action = Action::of(step);
            if has_graders { action.is_a_test() } else { action == Action::OldGrader }
        };
        if let Some(last) = steps_of(job).iter().rposition(is_grader) {
            jobs.push(Reader { job, draft }.steps(last, &mut listed));
        }
    }
    // No workflow runs them.
    jobs.extend((!listed.is_empty()).then_some(listed));
    Ok(jobs)
}

fn steps_of(job: &Value) -> &[Value] {
    job["steps"].as_array().map_or(&[], Vec::as_slice)
}

fn name_of(step: &Value) -> String {
    let names =
        [&step["with"]["test-name"], &step["name"], &step["id"], &step["uses"], &step["run"]];
    let name = names.into_iter().map(text_of).find(|name| !name.trim().is_empty());
    name.unwrap_or_default().trim().to_owned()
}

struct Reader<'r> {
    job: &'r Value,
    draft: &'r mut Draft,
}

impl Reader<'_> {
    /// `last` is the place of its last grader. `listed` are the tests of `autograding.json`.
    fn steps(&mut self, last: usize, listed: &mut Vec<Step>) -> Vec<Step> {
        for key in ["container", "services", "strategy"] {
            if !self.job[key].is_null() {
                self.draft
                    .leave_out(format!("the job's `{key}`"), "tests run once, on this machine");
            }
        }
        let mut steps = Vec::new();
        for (place, step) in steps_of(self.job).iter().enumerate() {
            let what = format!("the step `{}`", name_of(step));
            if text_of(&step["if"]) == "false" {
                continue;
            }
            match Action::of(step) {
                Action::OldGrader => steps.append(listed),
                Action::Reporter => {}
                Action::Other if place > last => {
                    self.draft.pass_over(what, "it comes after the tests")
                }
                Action::Other if step["uses"].is_null() => steps.push(self.plain_step(step)),
                Action::Other => self.other_action(step, what),
                action => steps.extend(self.test(step, &action).map(Step::Test)),
            }
        }
        steps
    }

    fn plain_step(&mut self, step: &Value) -> Step {
        let mut lines = Vec::new();
        for (name, value) in
            [&self.job["env"], &step["env"]].into_iter().filter_map(Value::as_object).flatten()
        {
            let value = text_of(value);
            if !value.contains("${{") {
                lines.push(format!(
                    "export {name}={}",
                    shlex::try_quote(&value).unwrap_or_default()
                ));
            }
        }
        let folders =
            [&step["working-directory"], &self.job["defaults"]["run"]["working-directory"]];
        let folder = folders.into_iter().find_map(Value::as_str);
        lines.extend(
            folder.map(|folder| format!("cd {}", shlex::try_quote(folder).unwrap_or_default())),
        );
        lines.push(text_of(&step["run"]));
        let what = format!("the step `{}`", name_of(step));
        if !matches!(step["shell"].as_str(), None | Some("bash" | "sh")) {
            self.draft.leave_out(&what, "its `shell` is not bash");
        }
        if regex!(r"GITHUB_(ENV|PATH)").is_match(&text_of(&step["run"])) {
            self.draft.leave_out(&what, "it sets variables for later steps");
        }
        let may_fail = text_of(&step["continue-on-error"]) == "true";
        Step::Prepare { script: Script::new(&lines.join("\n"), STRICT_BASH), may_fail }
    }

    fn other_action(&mut self, step: &Value, what: String) {
        let uses = text_of(&step["uses"]);
        if uses.starts_with("actions/checkout") {
            if !step["with"]["repository"].is_null() {
                self.draft
                    .leave_out(what, "it fetches another repository; copy its files into staff/");
            }
        } else if regex!("(?i)setup|toolchain|install").is_match(&uses) {
            self.draft.pass_over(uses, "the version on the machine that grades is used");
        } else if !regex!("(?i)cache|upload").is_match(&uses) {
            self.draft.leave_out(what, format!("judge does not know {uses}"));
        }
    }

    fn test(&mut self, step: &Value, action: &Action) -> Option<Test> {
        let (with, name) = (&step["with"], name_of(step));
        let what = format!("the test `{name}`");
        let field = |key: &str| text_of(&with[key]).trim().to_owned();
        let mut test = Test {
            name,
            setup: script_of(&with["setup-command"]),
            run: Script::new(&field("command"), SH),
            input: String::new(),
            expected: None,
            minutes: positive(&with["timeout"]).unwrap_or(DEFAULT_MINUTES),
            points: positive(&with["max-score"]).unwrap_or_default().trunc(),
            is_shared_out: *action == Action::Python,
        };
        if *action == Action::Io {
            let (output, method) = (field("expected-output"), field("comparison-method"));
            if output.is_empty() || !regex!("^(exact|contains|regex|included)$").is_match(&method) {
                self.draft.leave_out(
                    what,
                    "Classroom refuses its `expected-output` or `comparison-method`",
                );
                return None;
            }
            if method == "included" {
                let why = "Classroom fails everyone for that; here it means `contains`";
                self.draft.pass_over(format!("`included` in {what}"), why);
            }
            (test.input, test.expected) = (field("input"), Expected::new(output, &method));
        }
        if !regex!(r"^(\$\{\{)?\s*(always\(\)|success\(\)|!cancelled\(\)|true)?\s*(\}\})?$")
            .is_match(&text_of(&step["if"]))
        {
            self.draft.leave_out(format!("the `if` of {what}"), "here the test always runs");
        }
        if !self.is_reported(step) {
            self.draft.pass_over(format!("the points of {what}"), "the reporter does not list it");
            test.points = 0.0;
        }
        Some(test)
    }

    fn is_reported(&self, step: &Value) -> bool {
        let reporters = steps_of(self.job).iter().filter(|one| Action::of(one) == Action::Reporter);
        let lists = Vec::from_iter(reporters.map(|reporter| text_of(&reporter["with"]["runners"])));
        let id = text_of(&step["id"]);
        let mut listed = lists.iter().flat_map(|list| list.split(','));
        lists.is_empty() || listed.any(|runner| runner.trim().eq_ignore_ascii_case(&id))
    }
}
