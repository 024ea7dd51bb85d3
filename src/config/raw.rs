//! `judge.toml` as it is written.

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{self, Deserializer};

use crate::basics::times::WrittenTime;
use crate::basics::{Millis, Points, Size};
use crate::model::{Scoring, Slip};
use crate::parts::WrittenCheck;
use crate::settings::{
    ExitGolden, GradebookSettings, Language, Mode, Pattern, Protocol, Spanned, SubmissionSettings,
    Text, Tolerance,
};

/// An assignment for `judge`. Paths are relative to this file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Config {
    /// The heading of reports.
    pub title: Option<String>,
    /// The folder that holds a folder of cases for each problem. The default is `fixtures`.
    pub fixtures: Option<String>,
    /// What the cache is trimmed to after a run. The default is 1 GiB.
    pub cache_size: Option<Size>,
    /// Files or folders that students may have, though they are like the reference, a golden or a hidden test.
    #[serde(default)]
    pub not_secret: Vec<Text>,
    #[serde(default)]
    pub limits: Limits,
    /// Whose reading of a legacy package's scoring keys applies. The default is `kattis`.
    pub package_scoring: Option<PackageScoring>,
    /// Changes to built-in languages, and new ones.
    #[serde(default)]
    pub languages: IndexMap<Text, Language>,
    #[serde(default)]
    pub problems: IndexMap<Text, Problem>,
    pub late: Option<Late>,
    pub lms: Option<Lms>,
    #[serde(default)]
    pub gradebook: GradebookSettings,
    #[serde(default)]
    pub submissions: SubmissionSettings,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum PackageScoring {
    /// As the format specifies: `accept_score` is for each case, and a failed group scores nothing.
    #[default]
    Kattis,
    /// `accept_score` is for a whole group, and the groups that pass add up.
    Domjudge,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Late {
    /// A date and a time on the clock in `zone`. With `[lms]`, the default is the LMS's.
    pub due: Option<WrittenTime>,
    /// A name such as `America/Chicago`. Without `due`, the default is UTC.
    pub zone: Option<Text>,
    /// Work within this time after `due` is not late.
    #[serde(default)]
    pub grace: Millis,
    /// The percentage of the maximum to take off for each day begun. The default is 0.
    pub per_day: Option<Spanned<Points>>,
    /// The most to take off, as a percentage. The default is 100.
    pub cap: Option<Spanned<Points>>,
    /// The days that Canvas's LATE mark counts as. With 0 it is only flagged.
    #[serde(default)]
    pub marked_days: u64,
    pub slip_days: Option<SlipDays>,
}

/// Free late days for the term, which are spent before anything is deducted.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SlipDays {
    /// How many each student has.
    pub total: u64,
    /// How many may go on this assignment. The default is `total`.
    pub most: Option<u64>,
    /// The results folders of the earlier assignments. Those that they name count too.
    #[serde(default)]
    pub earlier: Vec<String>,
}

/// Where `judge pull` and `judge push` go.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Lms {
    /// The assignment's page in Canvas or Moodle, as the browser shows its address.
    pub url: Text,
}

/// Limits on each case. A group's keys override its problem's, and those the assignment's.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Limits {
    /// CPU time, times the language's factor.
    pub time: Option<Spanned<Millis>>,
    /// Resident memory of all processes together.
    pub memory: Option<Spanned<Size>>,
    /// Standard output, or the output file.
    pub output: Option<Spanned<Size>>,
    /// Files written to the scratch folder.
    pub disk: Option<Spanned<Size>>,
    /// Processes and threads.
    pub processes: Option<Spanned<u64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Problem {
    /// A problem package, as a folder or a zip. The keys beside this one override it.
    pub package: Option<Text>,
    /// With `package`: what its best score is scaled to.
    pub points: Option<Spanned<Points>>,
    /// With `package`: replaces the assignment's `package_scoring`.
    pub package_scoring: Option<Spanned<PackageScoring>>,
    /// Globs for the main file's name. The default is the problem's name with any extension.
    #[serde(default)]
    pub files: Vec<Text>,
    /// The languages that submissions may use. The default is all.
    pub languages: Option<Vec<Text>>,
    /// The student's files in a project. They locate its root in whatever was handed in.
    #[serde(default)]
    pub required: Vec<Text>,
    /// A folder that is laid over the root, for builds and runs. The staff's copy of a file wins.
    pub provided: Option<Text>,
    /// Commands that build the project, run in its root.
    #[serde(default)]
    pub build: Vec<Spanned<Vec<String>>>,
    /// The CPU time for all of `build`. The default is 60 s, or 300 s for the slower build tools.
    pub build_time: Option<Millis>,
    /// The memory for `build`. The default is 2 GiB.
    pub build_memory: Option<Size>,
    /// The command that runs the project, in its root.
    pub run: Option<Spanned<Vec<String>>>,
    /// What is compared: `stdout`, `stderr`, `exit`, and files by their paths. The default is `stdout`.
    pub expect: Option<Spanned<Vec<Text>>>,
    /// By the name of a case, such as `secret/3`, why it counts as passed for everyone.
    #[serde(default)]
    pub waive: IndexMap<Text, Text>,
    /// The solution that `judge reference` makes the goldens with: a file or a folder.
    pub reference: Option<Text>,
    /// A program that is asked to explain a wrong answer.
    pub explainer: Option<Text>,
    /// A program that judges the output, instead of `compare`.
    pub checker: Option<Checker>,
    /// A program that reads an input and exits with 0 if it is valid.
    pub validator: Option<Text>,
    /// The folder of known solutions. The default is `solutions/NAME`.
    pub solutions: Option<String>,
    /// Files or folders that are copied into the working directory of every case.
    #[serde(default)]
    pub support: Vec<Text>,
    pub compare: Option<Mode>,
    /// With `tokens` or `json`: the error allowed in numbers.
    pub tolerance: Option<Spanned<Tolerance>>,
    #[serde(default)]
    pub forgive: Forgive,
    /// The input is on standard input and also in this file.
    pub input_file: Option<Text>,
    /// This variable names a file. If the program writes it, that is its output.
    pub output_env: Option<Text>,
    /// The function that the drivers call.
    pub function: Option<String>,
    /// By language, a program that calls the student's function when the submission fails alone.
    #[serde(default)]
    pub drivers: IndexMap<Text, Text>,
    /// Skip the remaining cases after this many time-outs with nothing accepted. 0 never skips.
    pub max_timeouts: Option<usize>,
    /// Use fixtures byte for byte, without normalising encodings and line ends.
    #[serde(default)]
    pub raw_fixtures: bool,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub groups: Vec<Group>,
    #[serde(default)]
    pub checks: Vec<WrittenCheck>,
    /// Files that students start from, so that identical copies of them are not flagged.
    #[serde(default)]
    pub templates: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Group {
    /// Also the name of its folder.
    pub name: Text,
    pub points: Option<Spanned<Points>>,
    /// The points add to the score but not to the maximum.
    #[serde(default)]
    pub extra_credit: bool,
    #[serde(default)]
    pub scoring: Scoring,
    /// Whether students see its cases. The default is true only for `sample`.
    pub visible: Option<bool>,
    /// Groups or checks that have to pass first.
    #[serde(default)]
    pub requires: Vec<Text>,
    /// Shown to a student who loses points here.
    pub hint: Option<String>,
    /// Replaces the problem's `expect`.
    pub expect: Option<Spanned<Vec<Text>>>,
    /// Its cases, in place of a folder of them.
    pub cases: Option<Spanned<Vec<Case>>>,
    /// Makes the group one case, which runs this in the built project and passes on exit code 0.
    pub command: Option<Spanned<Vec<String>>>,
    /// Makes each test of a framework a case.
    pub suite: Option<Spanned<Suite>>,
    /// Grades the student's own tests. Each mutant is a case, which passes if they catch it.
    pub student_tests: Option<Spanned<StudentTests>>,
    /// The weights of a suite's tests, by patterns in which `*` is any text. The default is 1.
    #[serde(default)]
    pub weights: IndexMap<Text, Spanned<Points>>,
    /// Patterns of the tests of a suite that are its cases. The default is all.
    #[serde(default)]
    pub only: Vec<Text>,
    pub generator: Option<Generator>,
    /// Replaces the problem's reference.
    pub reference: Option<Text>,
    /// The cases call this function: inputs are JSON arrays of arguments, goldens JSON results.
    pub function: Option<Text>,
    /// By language, a program that the cases always run through.
    #[serde(default)]
    pub drivers: IndexMap<Text, Text>,
    /// Replaces the problem's `compare` or `checker`.
    pub compare: Option<Mode>,
    /// Replaces the problem's `compare` or `checker`.
    pub checker: Option<Checker>,
    pub tolerance: Option<Spanned<Tolerance>>,
    #[serde(default)]
    pub forgive: Forgive,
    #[serde(default)]
    pub limits: Limits,
}

/// One run. Only what it gives a golden for is compared.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Case {
    pub name: Text,
    /// Where its group has `points`, its weight in those.
    pub points: Option<Spanned<Points>>,
    /// Standard input.
    pub input: Option<Text>,
    #[serde(default)]
    pub args: Vec<String>,
    /// By path, the text of files for its working directory.
    #[serde(default)]
    pub files: IndexMap<Text, String>,
    /// Commands that run first, in the same folder. If one fails, so does the case.
    #[serde(default)]
    pub setup: Vec<Spanned<Vec<String>>>,
    /// A command in place of the program.
    pub run: Option<Spanned<Vec<String>>>,
    /// The expected standard output.
    pub output: Option<Text>,
    /// The expected standard error.
    pub stderr: Option<Text>,
    /// The expected exit code. The default is 0.
    pub exit: Option<ExitGolden>,
    /// By path, the text of files that it has to write.
    #[serde(default)]
    pub writes: IndexMap<Text, Text>,
    /// Replaces the group's `compare` or `checker`.
    pub compare: Option<Mode>,
    #[serde(default)]
    pub limits: Limits,
}

impl Group {
    pub fn cases(&self) -> &[Case] {
        self.cases.as_ref().map_or(&[], |cases| cases.get_ref())
    }

    /// Whether it, one of its cases or its suite states points.
    pub fn has_points(&self) -> bool {
        self.points.is_some()
            || self.cases().iter().any(|case| case.points.is_some())
            || self.suite.as_ref().is_some_and(|suite| suite.get_ref().own_points)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Suite {
    pub framework: Option<crate::settings::Framework>,
    /// For any other framework: runs the tests in the root.
    pub command: Option<Spanned<Vec<String>>>,
    /// Runs one test as `command` runs them all, if that never reports it. `{test}` is its name,
    /// `{pattern}` that as a regular expression, `{classname}` its class, and `{number}` its place.
    pub run_one: Option<Spanned<Vec<String>>>,
    /// The JUnit XML that the command writes. Without it, the command prints TAP.
    pub report: Option<Text>,
    /// The group is worth the sum of its tests' weights, and a test that is given none is worth nothing.
    #[serde(default)]
    pub own_points: bool,
    /// The tests and what they need: files, folders or globs. They keep their paths under the root.
    #[serde(default)]
    pub files: Vec<Text>,
    /// Also run the tests that those files disable, as with `@Disabled`, `xit` or `#[ignore]`.
    #[serde(default)]
    pub run_disabled: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct StudentTests {
    pub framework: crate::settings::Framework,
    /// The student's tests: files, folders or globs, from the root of their work.
    pub files: Vec<Text>,
    /// Holds a folder for each mutant, which is laid over the reference. The default is `mutants`.
    pub mutants: Option<String>,
    /// Holds a folder for each other right solution, on which a test has to pass too.
    pub right: Option<Text>,
    /// How many mutants have to be caught for full points. The default is all.
    pub needed: Option<usize>,
    /// Only so many tests count: the first that pass. The default is 1,000.
    pub most_tests: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Checker {
    pub program: Text,
    pub protocol: Protocol,
    /// Arguments after those of the protocol.
    #[serde(default)]
    pub args: Vec<String>,
    /// The testlib points that mean full credit. The default is 1.
    pub full_points: Option<Points>,
    /// Its CPU time for one case. The default is 10 s.
    pub time: Option<Millis>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Generator {
    /// Prints one input. Its argument is the seed, from 1 to `count`.
    pub program: Text,
    pub count: Spanned<u64>,
}

/// Differences from the golden to accept. Each is `true`, `false` or a table.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Forgive {
    /// Text before an answer that ends in `:`, `?` or `>`.
    pub prompts: Option<Spanned<Switch>>,
    /// Upper and lower case.
    pub case: Option<Spanned<Switch>>,
    /// The amount of space, and blank lines.
    pub spacing: Option<Spanned<Switch>>,
    /// The order of lines.
    pub order: Option<Spanned<Switch>>,
    /// Lines that do not match the pattern `keep`.
    pub other_lines: Option<Spanned<Switch>>,
    /// A crash, or an exit code other than 0, after output that is right.
    pub ending: Option<Spanned<Switch>>,
}

impl Forgive {
    pub fn of(&self, slip: Slip) -> &Option<Spanned<Switch>> {
        match slip {
            Slip::Prompts => &self.prompts,
            Slip::Case => &self.case,
            Slip::Spacing => &self.spacing,
            Slip::Order => &self.order,
            Slip::OtherLines => &self.other_lines,
            Slip::Ending => &self.ending,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Terms {
    /// The percentage of the case's points to take off.
    #[serde(default)]
    pub deduct: Points,
    /// For `other_lines`: matches the lines of the answer.
    pub keep: Option<Pattern>,
}

/// `true` and `false`, or a table that means `true`.
pub struct Switch(pub Option<Terms>);

impl<'de> Deserialize<'de> for Switch {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Switch, D::Error> {
        struct Either;
        impl<'de> de::Visitor<'de> for Either {
            type Value = Switch;
            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("true, false or a table such as { deduct = 10 }")
            }
            fn visit_bool<E>(self, on: bool) -> Result<Switch, E> {
                Ok(Switch(on.then(Terms::default)))
            }
            fn visit_map<M: de::MapAccess<'de>>(self, map: M) -> Result<Switch, M::Error> {
                Terms::deserialize(de::value::MapAccessDeserializer::new(map)).map(Some).map(Switch)
            }
        }
        from.deserialize_any(Either)
    }
}
