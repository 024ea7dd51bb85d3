//! The `setup.sh` of a Gradescope autograder: what it installs, and what it cannot.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::basics::text;
use crate::config::{Assignment, Problem, python_packages_file};
use crate::files::{File, stem_and_extension};
use crate::parts::Rule;
use crate::settings::{LESS_COMMON, Language, Project, TOOL_MARK, items};
use crate::toolchain::MemoryTool;
use crate::{intake, syntax};

const LINTERS_FROM_PIP: &[&str] = &["ruff", "pycodestyle", "flake8", "pylint"];

/// Programs that Gradescope's image has, or that come with a language's packages.
const ALWAYS_THERE: &[&str] = &[
    "sh", "bash", "env", "cat", "cp", "mv", "rm", "mkdir", "chmod", "test", "true", "diff", "cmp",
    "grep", "sed", "awk", "find", "sort", "ar", "jar", "java", "javac", "ln", "ls", "touch",
    "head", "tail", "tr", "cut", "wc", "uniq", "tee", "seq", "timeout", "xargs",
];

/// Python's packages, where PyPI has them under another name.
const PYPI_NAMES: &[(&str, &str)] = &[
    ("sklearn", "scikit-learn"),
    ("skimage", "scikit-image"),
    ("PIL", "pillow"),
    ("cv2", "opencv-python-headless"),
    ("bs4", "beautifulsoup4"),
    ("yaml", "pyyaml"),
    ("dateutil", "python-dateutil"),
];

#[derive(Default)]
pub struct Setup {
    from_apt: BTreeSet<String>,
    from_pip: BTreeSet<String>,
    /// The problems with a `requirements.txt`, which the image's own Python has to fetch.
    to_fetch: Vec<String>,
    /// What the assignment needs and the script does not install, each as a warning.
    pub lacks: BTreeSet<String>,
}

impl Setup {
    pub fn of(assignment: &Assignment) -> Setup {
        let mut setup = Setup::default();
        for problem in assignment.selected().filter(|problem| !problem.is_document) {
            let asked_for = setup.add_staff_programs(problem, assignment);
            let runs_pypy = problem.allows("python3")
                && problem.package.as_ref().is_some_and(|package| package.pypy.is_some());
            for language in assignment.languages.iter() {
                let is_named = asked_for.contains(&language.id)
                    || language.id == "pypy3" && runs_pypy
                    || problem.languages.is_some() && problem.allows(&language.id);
                if is_named || problem.allows(&language.id) && !LESS_COMMON.contains(&&*language.id)
                {
                    setup.add_language(language, is_named);
                }
            }
            if problem.running.requirements.is_some() {
                setup.to_fetch.push(problem.name.clone());
            }
            problem.project.iter().for_each(|project| setup.add_commands(project));
            let mut languages = problem.project.iter().flat_map(|project| &project.languages);
            if problem.groups.iter().any(|it| it.suite().is_some() || it.student_tests().is_some())
                && languages.any(|language| language.id == "javascript")
            {
                setup.lack("Node.js 20.16 or later for its tests, in place of Ubuntu's 12");
            }
            problem.checks.iter().for_each(|check| setup.add_check(&check.rule));
        }
        if !setup.from_pip.is_empty() || !setup.to_fetch.is_empty() {
            setup.from_apt.insert("python3-pip".to_owned());
        }
        setup
    }

    /// Adds the packages that they import. Returns their languages, and those of a project's files.
    fn add_staff_programs(&mut self, problem: &Problem, assignment: &Assignment) -> Vec<String> {
        let mut ids = Vec::new();
        let references = problem.groups.iter().flat_map(|group| &group.reference);
        let judges = problem.judges();
        for program in references.chain(judges.iter().copied()) {
            let Ok(sources) = intake::staff_sources(program, problem, assignment) else { continue };
            let language = &sources.language;
            if problem.allows(&language.id) || judges.iter().any(|judge| judge.path == program.path)
            {
                ids.push(language.id.clone());
                self.from_pip.extend(sources.has_notebook().then(|| "ipython".to_owned()));
                let code =
                    sources.files.iter().chain(sources.provided()).filter(|file| !file.is_binary());
                code.for_each(|file| {
                    self.add_packages(language, &file.text(), sources.plan.is_by_commands())
                });
            }
        }
        if let Some(project) = &problem.project {
            if project.required.iter().any(|path| syntax::notebook::is_one(path)) {
                self.from_pip.insert("ipython".to_owned());
            }
            let of_required = project
                .required
                .iter()
                .filter_map(|path| assignment.languages.of(stem_and_extension(path).1, b""));
            ids.extend(of_required.chain(&project.languages).map(|language| language.id.clone()));
        }
        ids
    }

    fn add_packages(&mut self, language: &Arc<Language>, source: &str, may_have_a_store: bool) {
        let is_imported =
            |name: &&String| source.contains(&**name) && syntax::imports(language, source, name);
        for name in items(&language.packages).iter().filter(is_imported) {
            if language.id == "python3" && name != "tkinter" {
                let other = PYPI_NAMES.iter().find(|(own, _)| own == name);
                self.from_pip.insert(other.map_or(name.clone(), |(_, other)| (*other).to_owned()));
            } else if !may_have_a_store || language.id != "javascript" {
                self.lack(&format!("{name} for {}", language.name()));
            }
        }
    }

    fn add_language(&mut self, language: &Language, is_named: bool) {
        self.from_apt.extend(items(&language.apt).iter().cloned());
        if is_named && items(&language.apt).is_empty() {
            self.lack(language.name());
        }
    }

    fn add_commands(&mut self, project: &Project) {
        self.from_apt.extend(project.tools.iter().flat_map(|tool| tool.apt.iter().cloned()));
        for needs in project.frameworks.iter().map(|framework| framework.needs()) {
            self.from_apt.extend(needs.apt.iter().cloned());
            self.from_pip.extend(needs.pip.iter().cloned());
        }
        for source in project.test_files.iter().map(File::text) {
            project
                .languages
                .iter()
                .for_each(|language| self.add_packages(language, &source, true));
            if source.contains("gradescope_utils") {
                self.from_pip.insert("gradescope-utils".to_owned());
            }
        }
        for command in project.all_commands() {
            let Some(word) = project.installed_program(command) else { continue };
            let word = word.trim_start_matches(TOOL_MARK);
            let is_of_a_language = project
                .languages
                .iter()
                .any(|one| one.id == word || items(&one.tool).iter().any(|tool| tool == word));
            let has_package = project.tool_of(command).is_some_and(|tool| !tool.apt.is_empty());
            if !is_of_a_language && !has_package && !ALWAYS_THERE.contains(&word) {
                self.lack(&format!("`{word}`"));
            }
        }
    }

    fn add_check(&mut self, rule: &Rule) {
        match rule {
            Rule::Linter(linter) => {
                match linter.commands[0].iter().find(|word| LINTERS_FROM_PIP.contains(&&***word)) {
                    Some(name) => _ = self.from_pip.insert(name.clone()),
                    None => self.lack(&format!("the linter `{}`", linter.commands[0].join(" "))),
                }
            }
            Rule::Memcheck(check) => {
                self.from_apt.extend(["gcc", "libc6-dev"].map(String::from));
                self.from_apt
                    .extend((check.tool == MemoryTool::Valgrind).then(|| "valgrind".to_owned()));
            }
            _ => {}
        }
    }

    fn lack(&mut self, what: &str) {
        self.lacks.insert(format!("the autograder needs {what}, which its setup.sh does not install: add a line for it there"));
    }

    pub fn script(&self) -> String {
        let line = |command: &str, words: &BTreeSet<String>| {
            if words.is_empty() {
                return String::new();
            }
            format!("{command} {}\n", text::command(words))
        };
        let start = "#!/usr/bin/env bash\nset -euo pipefail\nexport DEBIAN_FRONTEND=noninteractive\napt-get update\n";
        format!(
            "{start}{}{}{}",
            line("apt-get install -y --no-install-recommends", &self.from_apt),
            line("pip3 install", &self.from_pip),
            String::from_iter(self.to_fetch.iter().map(fetch_lines))
        )
    }
}

/// The packages that came along stay if pip fails, as it does on a list that names the staff's files.
fn fetch_lines(problem: &String) -> String {
    let archive = format!("/autograder/source/assignment/{}", python_packages_file(problem));
    format!(
        "chmod +x /autograder/source/judge\n\
         /autograder/source/judge fetch --config /autograder/source/assignment --problem {} || test -f {}\n",
        text::command([problem]),
        text::command([&archive])
    )
}
