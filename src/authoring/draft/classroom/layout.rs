//! Writes the config of a Classroom repository.

use std::collections::HashSet;

use toml::Table;

use super::offline::is_shell_script;
use super::picks::Start;
use super::roles::Roles;
use super::translate::{Before, Standalone};
use crate::authoring::draft::code::Source;
use crate::authoring::draft::frame::Draft;
use crate::authoring::draft::inline::{number, table};
use crate::authoring::draft::installs::Installs;
use crate::authoring::draft::stated::{Stated, StatedSuite, framework_of};
use crate::authoring::draft::suites::helpers_of;
use crate::authoring::draft::tooling::{self, Tooling};
use crate::basics::{Diagnostic, Millis, text};
use crate::files::File;
use crate::settings::Language;

/// Classroom's time-out is for a whole run. One unit test gets at most this.
const SECONDS_FOR_A_UNIT_TEST: f64 = 10.0;

pub struct Layout<'l, 's, 'a> {
    pub name: String,
    pub roles: Roles<'s, 'a>,
    pub cases: Vec<&'l Standalone>,
    pub suites: Vec<(&'l Standalone, Start<'s, 'a>)>,
    pub tooling: Tooling,
    pub installs: &'l Installs,
    /// That of the first required source.
    pub language: Option<&'l Language>,
}

/// What is known of the code that students write.
pub struct Code {
    pub solution: Vec<File>,
    pub starter: Vec<File>,
}

impl Layout<'_, '_, '_> {
    pub fn write(&self, mut draft: Draft, code: &Code) -> Result<Draft, Diagnostic> {
        draft.unused.extend(self.roles.unused.iter().cloned());
        self.add_files(&mut draft, code)?;
        let build = self.common_build();
        if let Some(first) = build.first() {
            draft.set("build", Vec::from_iter(build.iter().map(Before::as_command)), "");
            draft.say(
                "Build",
                format!("`{}`", text::shorten(&text::single_spaced(&first.script.text), 80)),
            );
        }
        if let Some(least) =
            self.suites.iter().map(|(one, _)| one.test.minutes * 60.0).reduce(f64::min)
        {
            let time = format!("{}s", least.min(SECONDS_FOR_A_UNIT_TEST));
            let limits = table([("time", Some(time.into())), ("memory", Some("2GiB".into()))]);
            draft.set("limits", limits, "for each unit test");
        }
        self.add_groups(&mut draft, build.len())?;
        draft.add_installs(self.installs)?;
        draft.add_tooling(&self.tooling);
        Ok(draft)
    }

    fn add_files(&self, draft: &mut Draft, code: &Code) -> Result<(), Diagnostic> {
        let place = if code.starter.is_empty() { "the repository's own code" } else { "yours" };
        let stated = Stated {
            required: self.roles.required.clone(),
            solution: code.solution.clone(),
            solution_places: vec![format!("{place}, copied to solution/")],
            starter: code.starter.clone(),
            provided: self.provided(draft),
        };
        draft.add_stated(&self.name, &stated)?;
        // `judge fetch` reads what to fetch from the solution.
        if !self.suites.is_empty() || self.tooling.needs_fetch() {
            draft.await_solution_of(&stated);
        } else if code.solution.is_empty() {
            draft.do_without_solution("solution");
        }
        Ok(())
    }

    fn suite_of(&self, start: &Start) -> StatedSuite {
        let may_help =
            |one: &&Source| !tooling::is_build_file(one.path()) && framework_of(one).is_none();
        let others = Vec::from_iter(self.roles.staff.iter().copied().filter(may_help));
        let helpers = helpers_of(&start.tests, &others, false);
        StatedSuite {
            framework: start.framework,
            tests: start.tests.iter().map(|test| test.item.file.clone()).collect(),
            helpers: helpers.into_iter().map(|item| item.file.clone()).collect(),
            options: Vec::new(),
        }
    }

    /// A command may use any file of the staff's. A suite brings its own, and builds by itself.
    fn provided(&self, draft: &mut Draft) -> Vec<File> {
        let mut given = self.roles.staff.clone();
        if self.cases.is_empty() {
            let suites = self.suites.iter().map(|(_, start)| self.suite_of(start));
            let in_suites =
                Vec::from_iter(suites.flat_map(|suite| [suite.tests, suite.helpers]).flatten());
            given.retain(|source| !in_suites.contains(&source.item.file));
            let is_idle = |source: &mut &Source| {
                tooling::is_build_file(source.path())
                    && !self.tooling.provided.contains(&source.item.file)
                    || framework_of(source).is_some()
                    || is_shell_script(&source.item.file)
                        && !self.roles.staff.iter().any(|test| test.names_file(source.path()))
            };
            let idle = given.extract_if(.., is_idle).map(|source| source.path().to_owned());
            draft.unused.extend(idle.filter(|path| !self.tooling.read.contains(path)));
        }
        given.iter().map(|source| source.item.file.clone()).collect()
    }

    /// What every case starts with need be done only once.
    fn common_build(&self) -> &[Before] {
        let Some(first) = self.cases.first().filter(|_| self.suites.is_empty()) else { return &[] };
        let is_common = |(place, step): &(usize, &Before)| {
            self.cases.iter().all(|case| case.before.get(*place) == Some(step))
        };
        &first.before[..first.before.iter().enumerate().take_while(is_common).count()]
    }

    /// `built` is how many of each case's first steps are in the problem's `build`.
    fn add_groups(&self, draft: &mut Draft, built: usize) -> Result<(), Diagnostic> {
        let tests = self.cases.iter().copied().chain(self.suites.iter().map(|(one, _)| *one));
        let total: f64 = tests.map(|one| one.test.points).sum();
        let mut groups = Groups {
            names: Vec::new(),
            left: self.suites.len() + usize::from(!self.cases.is_empty()),
            has_points: total > 0.0,
        };
        for (one, start) in &self.suites {
            groups.open(draft, &one.test.name, Some(one.test.points), !one.test.is_shared_out);
            draft.set_suite(&self.suite_of(start))?;
            if !start.only.is_empty() {
                draft.set("only", start.only.clone(), "the tests in it that count");
                draft.say("", format!("only {}", text::list(&start.only)));
            }
        }
        if !self.cases.is_empty() {
            groups.open(draft, "tests", None, !groups.has_points);
            if let Some(language) = self.language.filter(|_| self.time_factor() != 1.0) {
                let (name, factor) = (language.name(), self.time_factor());
                draft.config += &format!(
                    "# {name} gets {factor} times each `time`, which makes Classroom's time-out.\n"
                );
            }
            let mut names = HashSet::new();
            let cases =
                self.cases.iter().map(|one| self.case(one, built, groups.has_points, &mut names));
            draft.add_inline_cases(&self.name, cases.collect());
            draft.say("Cases", format!("{}, each with its own command", self.cases.len()));
        }
        let points = if groups.has_points {
            format!("{total} in all")
        } else {
            "none were given, so it is 100 if every test passes, and 0 if not".to_owned()
        };
        draft.say("Points", points);
        Ok(())
    }

    fn case(
        &self,
        one: &Standalone,
        built: usize,
        has_points: bool,
        taken: &mut HashSet<String>,
    ) -> Table {
        let test = &one.test;
        let wanted = text::single_spaced(&test.name)
            .replace(|c: char| c == '/' || c == '\\' || c.is_control(), "-");
        let wanted = if wanted.trim_matches('.').is_empty() { "test" } else { &wanted };
        let name = unique(wanted, |name| taken.insert(name.to_lowercase()));
        let setup = Vec::from_iter(one.before[built..].iter().map(Before::as_command));
        table([
            ("name", Some(name.into())),
            ("points", has_points.then(|| number(test.points))),
            ("setup", (!setup.is_empty()).then(|| setup.into())),
            ("run", Some(test.run.as_command().into())),
            ("input", (!test.input.is_empty()).then(|| test.input.clone().into())),
            ("output", test.expected.as_ref().map(|expected| expected.output.clone().into())),
            ("compare", test.expected.as_ref().map(|expected| expected.compare.into())),
            ("limits", Some(table([("time", Some(self.time_of(test.minutes).into()))]).into())),
        ])
    }

    /// The limit that comes to Classroom's, once it is multiplied by the language's factor.
    fn time_of(&self, minutes: f64) -> String {
        format!("{}s", (minutes * 60.0 / self.time_factor()).ceil())
    }

    fn time_factor(&self) -> f64 {
        self.language.map_or(1.0, |language| language.time_limit(Millis(1000)).0 as f64 / 1000.0)
    }
}

struct Groups {
    /// Of those so far.
    names: Vec<String>,
    left: usize,
    has_points: bool,
}

impl Groups {
    fn open(
        &mut self,
        draft: &mut Draft,
        title: &str,
        points: Option<f64>,
        is_all_or_nothing: bool,
    ) {
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let wanted = Vec::from_iter(words.take(8)).join("-").to_lowercase();
        let wanted =
            if wanted.is_empty() { "tests".to_owned() } else { wanted.chars().take(60).collect() };
        let name = unique(&wanted, |name| !self.names.iter().any(|taken| taken == name));
        self.left -= 1;
        draft.part("groups", &name);
        if let Some(points) = points.filter(|_| self.has_points) {
            draft.set("points", number(points), "");
        } else if !self.has_points {
            draft.set(
                "points",
                if self.left == 0 { 100 } else { 0 },
                "Classroom only said pass or fail",
            );
            if self.left == 0 && !self.names.is_empty() {
                draft.set("requires", self.names.clone(), "");
            }
        }
        if is_all_or_nothing || !self.has_points {
            draft.set("scoring", "all-or-nothing", "");
        }
        draft.set("visible", true, "");
        self.names.push(name);
    }
}

/// `wanted`, or that with a number after it, whichever is first accepted.
fn unique(wanted: &str, mut accepts: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(|name| accepts(name)).unwrap_or_default()
}
