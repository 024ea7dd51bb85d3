//! The list of checks. A new one is a type that implements [`PartKind`], and a line at the end here.

use serde::Deserialize;

use super::kind::PartKind;
use crate::basics::{Diagnostic, Points};
use crate::model::{Item, Part};
use crate::settings::{Group, Spanned, Text};

#[derive(Debug)]
pub struct Check {
    pub part: Part,
    pub rule: Rule,
    /// It does not apply to submissions in other languages.
    pub languages: Option<Vec<String>>,
    /// For a check that a person marks.
    pub items: Vec<Item>,
    /// Points at the line that names it.
    pub named_at: Diagnostic,
}

/// Makes both the config's keys and [`Rule`] from one list. Each key is also its module's name.
macro_rules! checks {
    ($($(#[$doc:meta])* $key:ident: $kind:ident,)*) => {
        /// A check on the source. It has exactly one of the keys from `file_name` on.
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Check"))]
        pub struct WrittenCheck {
            pub name: Text,
            /// Without points, a check is advice.
            pub points: Option<Spanned<Points>>,
            #[serde(default)]
            pub extra_credit: bool,
            #[serde(default)]
            pub requires: Vec<Text>,
            /// Shown to a student who fails it.
            pub hint: Option<String>,
            /// It does not apply to submissions in other languages.
            pub languages: Option<Vec<Text>>,
            /// With `marks`: remarks that a marker applies, each adding or taking off points.
            #[serde(default)]
            pub items: Vec<Spanned<Item>>,
            $($(#[$doc])* $key: Option<super::$key::$kind>,)*
        }

        impl WrittenCheck {
            pub const RULE_KEYS: &[&str] = &[$(stringify!($key)),*];

            pub fn rules(&self) -> Vec<Rule> {
                [$(self.$key.clone().map(Rule::$kind)),*].into_iter().flatten().collect()
            }
        }

        #[derive(Debug)]
        pub enum Rule {
            $($kind(super::$key::$kind),)*
        }

        impl Rule {
            pub fn kind(&self) -> &dyn PartKind {
                match self {
                    $(Rule::$kind(kind) => kind,)*
                }
            }
        }
    };
}

checks! {
    /// The exact name of the main file.
    file_name: FileName,
    /// The work builds: by the project's `build`, or else by its language's.
    builds: Builds,
    header: Header,
    /// Python functions that have to be defined, such as `area(width, height)`.
    signatures: Signatures,
    line_runs: LineRuns,
    /// Commands, of which the first that is installed is run. Exit code 0 passes.
    linter: Linter,
    /// Runs cases again under a tool that finds leaks and other errors in the use of memory.
    memcheck: Memcheck,
    /// What the source must not have.
    forbid: Forbid,
    /// What the source has to have, all of it.
    uses: Uses,
    /// A CSV file of the points that a person gave.
    marks: Marks,
}

impl Check {
    /// Whether it runs cases again, and none of them is one that students are given.
    pub fn has_only_hidden_cases(&self, groups: &[Group]) -> bool {
        self.rule.kind().has_only_hidden_cases(groups)
    }

    /// The file of a check that a person marks, as the config writes it.
    pub fn marks_file(&self) -> Option<&str> {
        if let Rule::Marks(marks) = &self.rule { Some(&marks.0) } else { None }
    }
}
