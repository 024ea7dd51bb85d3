//! The part of an assignment that is stored with the results.

use std::sync::LazyLock;

use super::{Assignment, Case, Group, Pattern, Problem};
use crate::model::{CaseRubric, GroupRubric, ProblemRubric, Rubric};
use crate::text;

/// How much of an input or a golden reports can show.
const EXCERPT: usize = 2000;

/// Common shapes of an answer's lines, narrowest first.
static LINE_SHAPES: LazyLock<[Pattern; 4]> = LazyLock::new(|| {
    [r"^\[.*\]$", r"^-?[0-9]+$", r"^[-+.0-9 ]*[0-9]$", r"^[A-Za-z0-9_]+$"].map(Pattern::trusted)
});

impl Assignment {
    pub fn rubric(&self) -> Rubric {
        let languages: Vec<_> = self.languages.iter().collect();
        let problem = |problem: &Problem| ProblemRubric {
            name: problem.name.clone(),
            fingerprint: crate::model::fingerprint(&(problem, &languages)),
            groups: problem.groups.iter().map(Group::rubric).collect(),
            tree: problem.tree.clone(),
            checks: problem.checks.iter().map(|check| check.part.clone()).collect(),
        };
        Rubric { title: self.title.clone(), problems: self.selected().map(problem).collect() }
    }
}

impl Group {
    fn rubric(&self) -> GroupRubric {
        let case = |case: &Case| CaseRubric {
            name: case.name.clone(),
            input: text::excerpt(&case.input, EXCERPT),
            golden: text::excerpt(&case.golden, EXCERPT),
        };
        GroupRubric {
            part: self.part.clone(),
            scoring: self.scoring,
            visible: self.visible,
            line_pattern: self.line_shape().map(|shape| shape.regex().as_str().to_owned()),
            cases: self.cases.iter().map(case).collect(),
        }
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
