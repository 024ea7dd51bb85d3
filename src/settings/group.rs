//! A group and its cases.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};

use super::answers::Answers;
use super::checker::TokenRules;
use super::comparison::{Comparison, Mode};
use super::expect::{Expect, OtherGoldens};
use super::inline::{CaseCommands, Inline};
use super::limits::Limits;
use super::pattern::Pattern;
use super::staff_program::StaffProgram;
use super::student_tests::StudentTests;
use super::suite::{Suite, Test};
use crate::basics::{Dialogue, Points};
use crate::files::{File, Input};
use crate::model::{Part, Scoring};

/// Common shapes of an answer's lines, narrowest first.
static LINE_SHAPES: LazyLock<[Pattern; 4]> = LazyLock::new(|| {
    [r"^\[.*\]$", r"^-?[0-9]+$", r"^[-+.0-9 ]*[0-9]$", r"^[A-Za-z0-9_]+$"].map(Pattern::trusted)
});

/// What a group's cases are. `parts/groups/` has a file for each, which runs them.
#[derive(Clone, Debug, Default)]
pub enum GroupKind {
    /// Fixtures that the submission is run on, as a program.
    #[default]
    Cases,
    /// Fixtures that one of its functions is called with.
    Function(Drivers),
    /// Cases in the config, each of which has a `run` in place of the program.
    OwnCommands,
    /// One case, which runs this in the built tree and passes on exit code 0.
    Command(Vec<String>),
    /// The tests of a framework.
    Suite(Box<Suite>),
    /// Mutants, which the student's own tests have to catch.
    StudentTests(Box<StudentTests>),
}

/// Programs that call a student's function. In a group that has none, it is called with JSON.
#[derive(Clone, Debug, Default)]
pub struct Drivers {
    pub function: Option<String>,
    /// Their source, by language.
    pub sources: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub kind: GroupKind,
    pub part: Part,
    pub scoring: Scoring,
    pub visible: bool,
    pub limits: Limits,
    pub comparison: Comparison,
    pub expect: Expect,

    pub folder: PathBuf,
    pub reference: Option<StaffProgram>,
    pub generator: Option<Generator>,
    /// Those that the config writes out. They become `cases` when fixtures are read.
    pub inline_cases: Vec<Case>,
    pub cases: Vec<Case>,
    /// By case, for those of the whole problem that only look for lines.
    pub answers: Arc<HashMap<String, Answers>>,
    /// By case, the reference's own result where the golden leaves open whether its keys are strings.
    pub goldens_with_keys: OnceLock<HashMap<String, Arc<[u8]>>>,
    /// Remembers [`Group::line_shape`].
    pub shape: OnceLock<Option<&'static Pattern>>,
}

impl Group {
    /// Whether students may not see it, or some of its tests.
    pub fn hides_a_case(&self) -> bool {
        !self.visible || self.cases.iter().any(|case| case.alias.is_some())
    }

    pub fn worth_of(&self, case: &Case) -> Points {
        if self.scoring != Scoring::PerCase || self.cases.is_empty() {
            return self.part.points.clone();
        }
        let share = match &case.weight {
            Some(weight) => weight.share_of(&self.weight()).unwrap_or_default(),
            None => Points::ratio(1, self.cases.len() as u64),
        };
        &self.part.points * &share
    }

    pub fn comparison_of(&self, case: &Case) -> Cow<'_, Comparison> {
        match case.inline.as_ref().and_then(|inline| inline.compare) {
            Some(mode) => {
                Cow::Owned(Comparison { mode, checkers: Vec::new(), ..self.comparison.clone() })
            }
            None => Cow::Borrowed(&self.comparison),
        }
    }

    pub fn expect_of<'e>(&'e self, case: &'e Case) -> &'e Expect {
        case.inline.as_ref().map_or(&self.expect, |inline| &inline.expect)
    }

    pub fn limits_of(&self, case: &Case) -> Limits {
        case.inline.as_ref().map_or(self.limits, |inline| inline.limits)
    }

    /// The command that a case runs in place of the program.
    pub fn command_of<'c>(&'c self, case: &'c Case) -> Option<&'c [String]> {
        case.own_command().or(self.command())
    }

    /// Whether a case is a command that passes on exit code 0 alone.
    pub fn only_has_to_succeed(&self, case: &Case) -> bool {
        let Expect { stdout, stderr, exit, files } = self.expect_of(case);
        let compares_nothing = !(*stdout || *stderr || *exit) && files.is_empty();
        self.command().is_some() || case.own_command().is_some() && compares_nothing
    }

    /// Whether its cases may have goldens.
    pub fn has_goldens(&self) -> bool {
        self.has_fixtures() || matches!(self.kind, GroupKind::OwnCommands)
    }

    /// Whether its cases run the submission as a program.
    pub fn runs_the_program(&self) -> bool {
        matches!(self.kind, GroupKind::Cases)
    }

    /// Whether its cases are fixtures, rather than a command or tests.
    pub fn has_fixtures(&self) -> bool {
        matches!(self.kind, GroupKind::Cases | GroupKind::Function(_))
    }

    pub fn drivers(&self) -> Option<&Drivers> {
        if let GroupKind::Function(drivers) = &self.kind { Some(drivers) } else { None }
    }

    pub fn suite(&self) -> Option<&Suite> {
        if let GroupKind::Suite(suite) = &self.kind { Some(suite) } else { None }
    }

    pub fn student_tests(&self) -> Option<&StudentTests> {
        if let GroupKind::StudentTests(tests) = &self.kind { Some(tests) } else { None }
    }

    /// How many of its cases earn all its points.
    pub fn needed(&self) -> usize {
        let stated = self.student_tests().and_then(|tests| tests.needed);
        stated.map_or(self.cases.len(), |needed| needed.min(self.cases.len()))
    }

    /// The command that the config gives it.
    pub fn command(&self) -> Option<&[String]> {
        match &self.kind {
            GroupKind::Command(command) => Some(command),
            GroupKind::Suite(suite) if suite.framework.is_none() => Some(&suite.command),
            _ => None,
        }
    }

    /// The sum of its cases' weights.
    pub fn weight(&self) -> Points {
        self.cases.iter().map(Case::weight).sum()
    }

    pub fn calls_with_json(&self) -> bool {
        self.drivers().is_some_and(|drivers| drivers.sources.is_empty())
    }

    /// Whether what a function returns is compared by meaning, and not as text or by a checker.
    pub fn compares_results(&self) -> bool {
        let Comparison { mode, checkers, .. } = &self.comparison;
        self.calls_with_json() && *mode == Mode::Json && checkers.is_empty()
    }

    pub fn golden_with_keys(&self, case: &Case) -> Option<&Arc<[u8]>> {
        self.goldens_with_keys.get()?.get(&case.name)
    }

    /// A pattern that all the lines of the goldens match.
    pub fn line_shape(&self) -> Option<&'static Pattern> {
        let fits = |shape: &&Pattern| {
            self.cases.iter().all(|case| {
                let golden = String::from_utf8_lossy(&case.golden);
                !golden.trim().is_empty()
                    && golden.trim_end().lines().all(|line| shape.regex().is_match(line.trim_end()))
            })
        };
        *self.shape.get_or_init(|| LINE_SHAPES.iter().find(fits))
    }
}

#[derive(Clone, Debug)]
pub struct Generator {
    pub program: StaffProgram,
    pub count: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// `group/case`.
    pub name: String,
    /// The `.in` file, or where that would be.
    pub path: PathBuf,
    pub input: Input,
    pub golden: Arc<[u8]>,
    /// The golden as it was saved, if normalising changed it.
    pub golden_as_saved: Option<Arc<[u8]>>,
    pub other_goldens: OtherGoldens,
    /// It takes the place of the input and of the golden.
    pub dialogue: Option<Dialogue>,
    /// Why it is not run, and counts as passed.
    pub waiver: Option<String>,
    pub args: Vec<String>,
    /// For its working directory.
    pub files: Vec<File>,
    pub test: Option<Test>,
    /// Its share of the group's points beside the other cases', if not 1.
    pub weight: Option<Points>,
    /// What students see in place of the name of a hidden test.
    pub alias: Option<String>,
    /// Set if it is written in the config.
    pub inline: Option<Inline>,
    /// The rest is only set by packages.
    pub checker_args: Vec<String>,
    /// By a validator's name, or "" for any.
    pub validator_args: BTreeMap<String, Vec<String>>,
    pub token_rules: Option<TokenRules>,
    pub worth: Option<Points>,
}

impl Case {
    /// Its `setup` and its `run`, if it has either.
    pub fn commands(&self) -> Option<&CaseCommands> {
        let commands = &self.inline.as_ref()?.commands;
        commands.all().next().map(|_| commands)
    }

    /// Its `run`.
    pub fn own_command(&self) -> Option<&[String]> {
        self.commands()?.run.as_deref()
    }

    pub fn weight(&self) -> Points {
        self.weight.clone().unwrap_or_else(|| Points::whole(1))
    }
}
