//! A group and its cases. They serialise only to be hashed, so they skip all that does not decide
//! a grade.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};

use serde::{Serialize, Serializer};

use super::checker::TokenRules;
use super::comparison::Comparison;
use super::expect::{Expect, OtherGoldens};
use super::limits::Limits;
use super::pattern::Pattern;
use super::staff_program::StaffProgram;
use super::suite::{Suite, Test};
use crate::basics::{Dialogue, Points};
use crate::files::{File, Input};
use crate::model::{Part, Scoring};

/// Common shapes of an answer's lines, narrowest first.
static LINE_SHAPES: LazyLock<[Pattern; 4]> = LazyLock::new(|| {
    [r"^\[.*\]$", r"^-?[0-9]+$", r"^[-+.0-9 ]*[0-9]$", r"^[A-Za-z0-9_]+$"].map(Pattern::trusted)
});

/// Programs that call a student's function.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Drivers {
    pub function: Option<String>,
    /// Their source, by language.
    pub sources: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Group {
    pub part: Part,
    pub scoring: Scoring,
    pub visible: bool,
    pub limits: Limits,
    pub comparison: Comparison,
    pub expect: Expect,
    /// Its one case runs this in the built tree, and passes on exit code 0.
    pub command: Option<Vec<String>>,
    pub suite: Option<Suite>,
    /// The cases call a function: through these drivers or, if there are none, with JSON.
    pub function_call: Option<Drivers>,
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub reference: Option<StaffProgram>,
    #[serde(skip)]
    pub generator: Option<Generator>,
    pub cases: Vec<Case>,
    /// Remembers [`Group::line_shape`].
    #[serde(skip)]
    pub shape: OnceLock<Option<&'static Pattern>>,
}

impl Group {
    pub fn case_worth(&self) -> Points {
        let shares = if self.scoring == Scoring::PerCase { self.cases.len().max(1) } else { 1 };
        &self.part.points * &Points::ratio(1, shares as u64)
    }

    /// Whether its cases run the submission as a program.
    pub fn is_plain(&self) -> bool {
        self.function_call.is_none() && self.has_inputs()
    }

    /// Whether its cases are fixtures, rather than a command or tests.
    pub fn has_inputs(&self) -> bool {
        self.command.is_none() && self.suite.is_none()
    }

    /// The sum of its cases' weights.
    pub fn weight(&self) -> Points {
        self.cases.iter().map(Case::weight).sum()
    }

    pub fn calls_with_json(&self) -> bool {
        self.function_call.as_ref().is_some_and(|drivers| drivers.sources.is_empty())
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

#[derive(Clone, Debug, Default, Serialize)]
pub struct Case {
    /// `group/case`.
    pub name: String,
    /// The `.in` file, or where that would be.
    #[serde(skip)]
    pub path: PathBuf,
    pub input: Input,
    #[serde(serialize_with = "hashed")]
    pub golden: Arc<[u8]>,
    /// The golden as it was saved, if normalising changed it.
    #[serde(skip)]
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
    /// The rest is only set by packages.
    pub checker_args: Vec<String>,
    /// By a validator's name, or "" for any.
    #[serde(skip)]
    pub validator_args: BTreeMap<String, Vec<String>>,
    pub token_rules: Option<TokenRules>,
    pub worth: Option<Points>,
}

impl Case {
    pub fn weight(&self) -> Points {
        self.weight.clone().unwrap_or_else(|| Points::whole(1))
    }
}

fn hashed<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&blake3::hash(bytes).to_hex())
}
