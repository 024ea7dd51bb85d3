//! Turns plans into the files of an assignment, and says what was inferred.

use std::sync::Arc;

use toml::Value;

use super::cmake;
use super::frame::{Draft, SAMPLE_CLASS, SAMPLE_STUDENT};
use super::items::{Edition, Item};
use super::makefile::Make;
use super::plan::Plan;
use super::suites::Suite;
use crate::basics::{Diagnostic, text};
use crate::files::stem_and_extension;

impl Draft {
    pub fn add(&mut self, plan: &Plan) -> Result<(), Diagnostic> {
        self.problem(&plan.name);
        self.unused.extend(plan.unused.iter().cloned());
        self.add_solution(plan)?;
        self.add_staff_files(plan)?;
        self.add_program_for_shell(plan);
        self.add_cases(plan)?;
        self.add_run_cases(&plan.name, &plan.run_cases)?;
        for suite in &plan.suites {
            self.add_suite(plan, suite)?;
        }
        if let Some(make) = &plan.make {
            self.add_own_tests(plan, make);
        }
        self.add_tooling(&plan.tooling);
        Ok(())
    }

    /// The tests that the build file itself runs.
    fn add_own_tests(&mut self, plan: &Plan, make: &Make) {
        let Some(target) = make.test_target else { return };
        self.group(plan, "tests");
        if make.is_cmake {
            self.set("visible", true, "students can read their sources");
            self.config += &format!("suite = {}\n", cmake::SUITE);
            self.say("Tests", "each of those that `ctest` runs".to_owned());
        } else {
            self.set("command", vec!["make", target], "passes if it exits with 0");
            self.say("Tests", format!("`make {target}`, of which only the exit code counts"));
        }
    }

    fn add_solution(&mut self, plan: &Plan) -> Result<(), Diagnostic> {
        let (work, folder) = (plan.work(), folder_for(plan, "solution"));
        let own_folder =
            if plan.is_one_of_several { format!("{}/", plan.name) } else { String::new() };
        self.add_starter(&own_folder, plan.starter.iter().map(|item| &item.file))?;
        let is_one_file = work.len() == 1 && !plan.is_project();
        if !plan.solution.is_empty() {
            self.has_solution = true;
            self.copy(&format!("{folder}/"), work)?;
            self.copy(&format!("{SAMPLE_CLASS}/{SAMPLE_STUDENT}/{own_folder}"), work)?;
            let language =
                plan.language.as_ref().map(|name| format!(", in {name}")).unwrap_or_default();
            self.say("Solution", format!("{}{language}", places(work)));
            let reference =
                if is_one_file { format!("{folder}/{}", work[0].file.path) } else { folder };
            self.set("reference", reference, "your solution");
        } else if plan.needs_a_solution()
            || plan.tooling.needs_fetch()
            || plan.is_one_of_several && !work.is_empty()
        {
            let names = Vec::from_iter(work.iter().map(|item| item.file.path.clone()));
            self.await_solution(&folder, &names);
        } else {
            self.do_without_solution(&folder);
        }
        if !plan.starter.is_empty() {
            self.say("Starter code", places(&plan.starter));
        }
        let Some(first) = work.first() else { return Ok(()) };
        if plan.is_project() {
            self.set("required", paths(work), "the files that students hand in");
            self.say("Students hand in", text::list(paths(work)));
            if work.len() > 1 && first.edition == Edition::Unmarked {
                self.cautions.push(format!(
                    "Students have to hand in every file of `{}`. If you supply some, draft again with theirs in a folder `solution`.",
                    plan.name
                ));
            }
            return Ok(());
        }
        let stem = stem_and_extension(&first.file.path).0;
        if is_one_file && plan.is_one_of_several && !stem.eq_ignore_ascii_case(&plan.name) {
            let names = vec![format!("{}.*", plan.name), format!("{}.*", globset::escape(stem))];
            self.set("files", names, "what students may call their file");
        }
        self.say("Students hand in", "a program in any language".to_owned());
        Ok(())
    }

    /// Shell commands start the program by its name, so a build has to leave it there.
    fn add_program_for_shell(&mut self, plan: &Plan) {
        let Some(program) = &plan.run_cases.program else { return };
        if !plan.run_cases.need_a_shell() || plan.make.is_some() {
            return;
        }
        let assumed = format!("{program}.c");
        let mut sources = paths(&[plan.work(), &plan.provided].concat());
        if plan.work().is_empty() {
            self.set("required", vec![&*assumed], "the files that students hand in");
            self.say("Students hand in", format!("{assumed}, which is a guess"));
            sources.push(&assumed);
        }
        let extension = |path: &&str| stem_and_extension(path).1.to_owned();
        sources.retain(|path| matches!(&*extension(path), "c" | "cc" | "cpp"));
        if sources.is_empty() {
            return self.leave_out(format!("./{program}"), "set a `build` that makes it");
        }
        let compiler =
            if sources.iter().all(|path| extension(path) == "c") { "gcc" } else { "g++" };
        let build = [&[compiler, "-O2", "-o", program], &sources[..], &["-lm"]].concat();
        self.say("Build", format!("`{}`", build.join(" ")));
        self.set("build", vec![build], "");
        self.set("run", vec![format!("./{program}")], "");
    }

    fn add_staff_files(&mut self, plan: &Plan) -> Result<(), Diagnostic> {
        let given = [&plan.provided[..], &plan.data].concat();
        if given.is_empty() {
            return Ok(());
        }
        let folder = folder_for(plan, "staff");
        self.copy(&format!("{folder}/"), &given)?;
        self.say("You provide", format!("{}, which students can read", places(&given)));
        if plan.is_project() {
            self.set("provided", folder, "added to each student's files");
        } else {
            let tops = given.iter().filter_map(|item| item.file.path.split('/').next());
            let mut support: Vec<String> = tops.map(|top| format!("{folder}/{top}")).collect();
            support.dedup();
            self.set("support", support, "there for the program to open");
        }
        let build = plan.make.as_ref().map(Make::commands).unwrap_or_default();
        if let Some(last) = build.last() {
            self.say("Build", format!("`{}`", last.join(" ")));
            self.set("build", build, "");
        }
        if let Some(program) = plan.make.as_ref().and_then(|make| make.program.as_ref()) {
            let run = format!("./{}", program.path.trim_start_matches("./"));
            self.say("", format!("then `{run}` is run"));
            self.set("run", vec![run], "");
        }
        Ok(())
    }

    fn add_cases(&mut self, plan: &Plan) -> Result<(), Diagnostic> {
        let Some(first) = plan.cases.first() else {
            if plan.suites.is_empty() && plan.run_cases.is_empty() && plan.test_target().is_none() {
                self.group(plan, "sample");
                self.put(format!("fixtures/{}/sample/1.in", plan.name), Arc::default())?;
                self.say("Cases", "none found, so there is one with no input".to_owned());
                self.cautions.push(format!(
                    "One case with no input can hardly tell right from wrong. Add inputs as fixtures/{}/sample/NAME.in, and run `judge reference`.",
                    plan.name
                ));
            }
            return Ok(());
        };
        let examples = text::list(first.files().map(|(_, item)| &item.found_at));
        self.say("Cases", format!("{}, such as {examples}", plan.cases.len()));
        if plan.cases.iter().any(|case| case.input.is_some()) {
            self.say("", "the program reads each from standard input".to_owned());
        }
        let unsolved = plan.cases.iter().filter(|case| case.output.is_none()).count();
        if unsolved > 0 {
            self.say("", format!("{unsolved} with no output, which the solution gives"));
        }
        for (group, is_visible) in [("sample", true), ("secret", false)] {
            let cases: Vec<_> =
                plan.cases.iter().filter(|case| case.is_visible == is_visible).collect();
            if cases.is_empty() {
                continue;
            }
            self.group(plan, group);
            let firsts =
                Vec::from_iter(cases.iter().filter_map(|case| case.input.or(case.arguments)));
            let seen = if is_visible {
                format!("see: {}", places(&firsts))
            } else {
                "do not see".to_owned()
            };
            self.say("", format!("{} in the group `{group}`, which students {seen}", cases.len()));
            for case in cases {
                for (extension, item) in case.files() {
                    let path = format!("fixtures/{}/{group}/{}.{extension}", plan.name, case.name);
                    self.put(path, item.file.bytes.clone())?;
                }
            }
        }
        Ok(())
    }

    fn add_suite(&mut self, plan: &Plan, suite: &Suite) -> Result<(), Diagnostic> {
        let framework = Value::try_from(suite.framework).expect("a name");
        let (group, seen) =
            if suite.is_visible { ("visible-tests", "visible") } else { ("tests", "hidden") };
        self.copy("", &suite.files())?;
        self.group(plan, group);
        self.set("visible", suite.is_visible, "whether students see each test's name and failure");
        let files = Value::from(paths(&suite.files()));
        self.config += &format!("suite = {{ framework = {framework}, files = {files} }}\n");
        let name = framework.as_str().unwrap_or_default();
        self.say("Tests", format!("{}, for {name}, {seen}", places(&suite.tests)));
        if !suite.helpers.is_empty() {
            self.say("", format!("with {}", places(&suite.helpers)));
        }
        Ok(())
    }

    fn group(&mut self, plan: &Plan, name: &str) {
        self.config += &format!("\n[[problems.{}.groups]]\n", plan.name);
        self.set("name", name, "");
        self.config += "# points = 50    # until the groups have points, all cases share 100\n";
    }

    fn copy(&mut self, prefix: &str, items: &[&Item]) -> Result<(), Diagnostic> {
        self.put_all(prefix, items.iter().map(|item| &item.file))
    }
}

fn folder_for(plan: &Plan, kind: &str) -> String {
    if plan.is_one_of_several { format!("{kind}/{}", plan.name) } else { kind.to_owned() }
}

fn paths<'a>(items: &[&'a Item]) -> Vec<&'a str> {
    items.iter().map(|item| item.file.path.as_str()).collect()
}

/// Where the instructor has them.
fn places(items: &[&Item]) -> String {
    text::list(items.iter().map(|item| &item.found_at))
}
