//! The part of an assignment that is stored with the results.

use super::{Assignment, Problem};
use crate::model::{CaseRubric, GroupRubric, ProblemRubric, Rubric};
use crate::settings::{Case, Group};
use crate::text;

/// How much of an input or a golden reports can show.
const EXCERPT: usize = 2000;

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
}
