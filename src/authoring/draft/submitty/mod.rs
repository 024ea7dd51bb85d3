//! Drafts an assignment from Submitty's `config.json`.

mod step;

use std::fs;
use std::path::Path;

use regex::regex;
use serde_json::Value as Json;
use toml::Value;

use self::step::{Step, steps_of, texts};
use super::frame::Draft;
use super::material::Material;
use super::stated::{self, Stated, StatedSuite};
use super::vocabulary::{self as words, has_word};
use crate::basics::{Diagnostic, text};
use crate::files::{File, file_name, folder_of, stem_and_extension};
use crate::intake::Submission;
use crate::settings::Framework;

const FILE_NAME: &str = "config.json";

struct Gradeable<'j> {
    steps: Vec<Step<'j>>,
    /// The code and the inputs that the staff provide.
    given: Vec<File>,
    outputs: Vec<File>,
}

/// None if `source` has no such config.
pub fn draft(source: &Path, whole: &Material) -> Result<Option<Draft>, Diagnostic> {
    let is_config = |file: &&File| {
        [FILE_NAME, "config/config.json"].contains(&&*file.path)
            && file.text().contains("\"testcases\"")
    };
    let Some(config) = whole.files.iter().find(is_config) else { return Ok(None) };
    let json: Json = serde_json::from_str(&without_comments(&config.text()))
        .map_err(|error| Diagnostic::io("read", Path::new(&config.path), error))?;
    let folder = |name: &str| within(&whole.files, &format!("{}{name}/", folder_of(&config.path)));
    let gradeable = Gradeable {
        steps: steps_of(&json),
        given: [folder("provided_code"), folder("test_input")].concat(),
        outputs: folder("test_output"),
    };
    if gradeable.steps.iter().all(|step| step.commands.is_empty()) {
        return Ok(None);
    }

    let mut problem = gradeable.problem();
    (problem.solution, problem.solution_places) =
        solution(source, whole, folder("instructor_solution"));
    if let ([file], [path]) = (&mut problem.solution[..], &problem.required[..]) {
        file.path.clone_from(path);
    }
    let title = if whole.name == "config" { file_name(source) } else { whole.name.clone() };
    let mut draft = Draft::titled(&title);
    draft.add_stated(&stated::problem_name(&title), &problem)?;
    if gradeable.steps.iter().any(|step| !gradeable.tests_of(step).is_empty()) {
        draft.await_solution_of(&problem);
    }
    gradeable.add_build(&mut draft);
    for step in &gradeable.steps {
        gradeable.add(step, &mut draft)?;
    }
    if !draft.config.contains("\npoints = ") {
        let error = format!("no test case of {} can be translated", config.path);
        let reasons = Vec::from_iter(draft.untranslated.iter().map(|entry| entry.line.as_str()));
        return Err(Diagnostic::new(error).help(reasons.join("\n")));
    }
    Ok(Some(draft))
}

fn without_comments(json: &str) -> String {
    regex!(r#"(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/"#).replace_all(json, "$1").into_owned()
}

fn within(files: &[File], folder: &str) -> Vec<File> {
    files.iter().filter_map(|file| Some(file.at(file.path.strip_prefix(folder)?))).collect()
}

/// Its files, and where they are. Among sample submissions, it is the one whose name says so.
fn solution(source: &Path, whole: &Material, stated: Vec<File>) -> (Vec<File>, Vec<String>) {
    for (files, place) in
        [(stated, "instructor_solution"), (within(&whole.files, "solution/"), "solution")]
    {
        if !files.is_empty() {
            return (files, vec![place.to_owned()]);
        }
    }
    let entries = fs::read_dir(source.join("submissions")).into_iter().flatten().flatten();
    let is_right = |name: &str| {
        has_word(name, &["correct"]) && !name.contains(['_', '-'])
            || words::SOLUTION.contains(&name)
    };
    let paths = entries.map(|entry| entry.path());
    let right = paths.filter(|path| is_right(stem_and_extension(&file_name(path)).0)).min();
    let Some(path) = right else { return Default::default() };
    (Submission::read(&path, &[]).files, vec![format!("submissions/{}", file_name(&path))])
}

impl Gradeable<'_> {
    /// The first compilation, which becomes the problem's `build`.
    fn build(&self) -> Option<&Step<'_>> {
        self.steps.iter().find(|step| step.compiles())
    }

    fn is_like_the_build(&self, step: &Step) -> bool {
        step.compiles() && self.build().is_some_and(|build| build.recipe() == step.recipe())
    }

    /// The files of the JUnit classes that a step runs, if their share of passes is its score.
    fn tests_of(&self, step: &Step) -> Vec<File> {
        let is_of_junit =
            matches!(step.validations()[..], [only] if only["method"] == "JUnitTestGrader");
        let classes =
            Vec::from_iter(step.commands.iter().flatten().filter_map(|it| it.rsplit('.').next()));
        let is_run = |file: &&File| {
            is_of_junit
                && file.extension() == "java"
                && classes.contains(&stem_and_extension(&file.path).0)
        };
        self.given.iter().filter(is_run).cloned().collect()
    }

    fn hidden_tests(&self) -> Vec<File> {
        self.steps.iter().filter(|it| it.is_hidden()).flat_map(|it| self.tests_of(it)).collect()
    }

    fn problem(&self) -> Stated {
        let mut required =
            Vec::from_iter(self.steps.iter().flat_map(Step::sources).map(str::to_owned));
        required.retain(|path| !path.contains('*') && self.given.iter().all(|it| it.path != *path));
        required.sort();
        required.dedup();
        let hidden = self.hidden_tests();
        let provided = self.given.iter().filter(|file| !hidden.contains(file)).cloned().collect();
        Stated { required, provided, ..Stated::default() }
    }

    /// The program that the build makes.
    fn program(&self) -> Option<String> {
        let name = *texts(&self.build()?.json["executable_name"]).first()?;
        (!name.ends_with(".class")).then(|| format!("./{name}"))
    }

    fn add_build(&self, draft: &mut Draft) {
        let Some(build) = self.build() else { return };
        draft.set("build", build.commands.clone(), "");
        draft.say(
            "Build",
            text::list(build.commands.iter().map(|it| format!("`{}`", it.join(" ")))),
        );
        if let Some(program) = self.program() {
            draft.set("run", vec![program], "");
        }
    }

    /// The other compilations that make what a command starts.
    fn compilations_for(&self, command: &[String]) -> Vec<&Step<'_>> {
        let is_needed = |step: &&Step| {
            command.iter().any(|word| step.makes(word) || step.makes(&format!("{word}.class")))
        };
        self.steps.iter().filter(|it| !self.is_like_the_build(it)).filter(is_needed).collect()
    }

    fn starts_the_program(&self, command: &[String]) -> bool {
        self.steps.iter().any(|step| self.is_like_the_build(step) && step.makes(&command[0]))
    }

    fn add(&self, step: &Step, draft: &mut Draft) -> Result<(), Diagnostic> {
        let tests = self.tests_of(step);
        let has_shell_marks =
            step.commands.iter().flatten().any(|word| regex!(r"^\d?[<>]").is_match(word));
        let under_a_debugger = step.checked_for_memory().filter(|it| self.starts_the_program(it));
        if step.points() < 0.0 || has_shell_marks || step.commands.is_empty() {
            list(step, "judge has no test case of this kind", draft);
        } else if step.compiles() {
            self.add_compilation(step, draft);
        } else if !tests.is_empty() {
            step.start("groups", draft);
            let needed = self.compilations_for(&step.commands.concat());
            if !step.is_hidden() && !needed.is_empty() {
                draft.set("requires", Vec::from_iter(needed.iter().map(|it| &*it.name)), "");
            }
            let (helpers, options) = (Vec::new(), Vec::new());
            draft.set_suite(&StatedSuite {
                framework: Framework::Junit,
                tests,
                helpers,
                options,
            })?;
        } else if let Some(command) = under_a_debugger {
            add_memcheck(step, command, draft);
        } else {
            self.add_comparison(step, draft);
        }
        Ok(())
    }

    fn add_compilation(&self, step: &Step, draft: &mut Draft) {
        if step.json["warning_deduction"].as_f64().is_some_and(|it| it > 0.0)
            || !step.validations().is_empty()
        {
            list(step, "judge asks only whether it builds", draft);
        }
        if self.is_like_the_build(step) {
            step.start("checks", draft);
            draft.set("builds", true, "");
        } else if self.hidden_tests().iter().any(|it| step.sources().contains(&&*it.path)) {
            return list(step, "it compiles hidden tests, which only their suite may have", draft);
        } else {
            step.start("groups", draft);
            self.add_case(step, draft);
        }
        draft.say("Compiles", format!("{}, for {}", step.title(), step.points()));
    }

    fn add_comparison(&self, step: &Step, draft: &mut Draft) {
        let expected = match step.validations()[..] {
            [only] if only["method"] == "diff" && only["actual_file"] == "STDOUT.txt" => {
                self.outputs.iter().find(|file| only["expected_file"] == *file.path)
            }
            _ => None,
        };
        let Some(expected) = expected else {
            return list(step, "judge does not know its validation", draft);
        };
        step.start("groups", draft);
        self.add_case(step, draft);
        draft.set("output", expected.text(), "");
        draft.set("exit", "any", "");
        draft.say("Case", format!("{}, for {}", step.title(), step.points()));
        list(
            step,
            "Submitty gives a share of the points for output that is partly right, and judge none",
            draft,
        );
    }

    /// Starts the one case of a step's group, which runs its commands.
    fn add_case(&self, step: &Step, draft: &mut Draft) {
        let Some((run, before)) = step.commands.split_last() else { return };
        draft.part("groups.cases", "run");
        if before.is_empty() && self.starts_the_program(run) {
            return draft.set("args", run[1..].to_vec(), "");
        }
        let needed = if step.compiles() { Vec::new() } else { self.compilations_for(run) };
        let setup = needed.iter().flat_map(|other| &other.commands).chain(before);
        let setup = Vec::from_iter(setup.cloned());
        if !setup.is_empty() {
            draft.set("setup", setup, "");
        }
        draft.set("run", run.clone(), "");
    }
}

/// A check looks at the runs of a group, so it gets one that is worth nothing.
fn add_memcheck(step: &Step, command: &[String], draft: &mut Draft) {
    let group = format!("{}-run", step.name);
    draft.part("groups", &group);
    draft.set("points", 0, "");
    let arguments = Value::from(command[1..].to_vec());
    draft.config +=
        &format!("cases = [{{ name = \"run\", args = {arguments}, exit = \"any\" }}]\n");
    step.start("checks", draft);
    draft.config += &format!("memcheck = {{ groups = [\"{group}\"], tool = \"valgrind\" }}\n");
    draft.say("Memory", format!("{}, for {}, by Valgrind", step.title(), step.points()));
}

fn list(step: &Step, why: &str, draft: &mut Draft) {
    if step.points() == 0.0 {
        draft.pass_over(step.title(), why);
    } else {
        draft.leave_out(step.title(), why);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drafted(steps: &str, more: &[&str]) -> Draft {
        let config = format!("{{ \"testcases\": [ // a comment\n {steps} ] }}");
        let mut files = vec![File::new("config/config.json", config.into_bytes())];
        files.extend(more.iter().map(|path| File::new(*path, *b"text")));
        let whole = Material { name: "lab".to_owned(), files, ..Material::default() };
        draft(Path::new("no such folder"), &whole).unwrap().unwrap()
    }

    #[test]
    fn compiling_and_memory_become_checks() {
        let draft = drafted(
            r#"{"type": "Compilation", "title": "One", "command": "clang++ -o a *.cpp", "executable_name": "a", "points": 2},
            {"type": "Compilation", "title": "Two", "command": "clang++ -o b *.cpp", "executable_name": "b", "points": 1},
            {"title": "Clean", "command": "valgrind -q ./b //x", "points": 5,
             "validation": [{"method": "warnIfEmpty"}, {"method": "searchToken", "data": ["SUMMARY: 0 errors"]}]}"#,
            &[],
        );
        let config: toml::Table = toml::from_str(&draft.config).unwrap();
        let problem = &config["problems"]["lab"];
        assert_eq!(problem["build"].to_string(), r#"[["c++", "-o", "a", "*.cpp"]]"#);
        assert_eq!(problem["groups"][0]["cases"][0]["args"].to_string(), r#"["//x"]"#);
        assert_eq!(
            problem["checks"][1].to_string(),
            r#"{ name = "two", points = 1, builds = true }"#
        );
        assert_eq!(problem["checks"][2]["memcheck"]["groups"][0].as_str(), Some("clean-run"));
        assert!(draft.is_whole());
    }

    #[test]
    fn junit_needs_its_compilation_and_the_unknown_is_listed() {
        let draft = drafted(
            r#"{"type": "Compilation", "title": "Own", "command": "javac A.java", "executable_name": "A.class", "points": 2},
            {"type": "Compilation", "title": "Tests", "command": "javac T.java", "executable_name": ["T.class"], "points": 2},
            {"title": "Unit", "command": "java org.junit.runner.JUnitCore T", "points": 6, "validation": [{"method": "JUnitTestGrader"}]},
            {"title": "Odd", "command": "java A", "points": 1, "validation": [{"method": "custom_validator"}]}"#,
            &["config/provided_code/T.java"],
        );
        for line in
            [r#"required = ["A.java"]"#, r#"requires = ["tests"]"#, r#"run = ["javac", "T.java"]"#]
        {
            assert!(draft.config.contains(line), "{}", draft.config);
        }
        assert!(draft.awaits_solution && draft.config_file().contains("TO DO: Odd"));
    }
}
