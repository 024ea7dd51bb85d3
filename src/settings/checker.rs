//! Ways of judging output that go beyond a `compare` mode.

use serde::{Deserialize, Serialize};

use super::limits::Budget;
use super::staff_program::StaffProgram;
use crate::basics::Points;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Arguments: input, golden, feedback folder. The output is on standard input. 42 accepts, 43 rejects.
    Kattis,
    /// Arguments: input, output, golden. 0 accepts, 1 and 2 reject, 7 gives points.
    Testlib,
}

/// Whether a Kattis checker writes a score for an accepted case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum CaseScores {
    Forbidden,
    Optional,
    Required,
}

#[derive(Clone, Debug, Serialize)]
pub struct Checker {
    #[serde(skip)]
    pub program: StaffProgram,

    pub protocol: Protocol,
    pub scores: CaseScores,
    pub args: Vec<String>,
    /// The testlib points that mean full credit.
    pub full_points: Points,
    pub budget: Budget,
}

impl Checker {
    pub fn new(program: StaffProgram, protocol: Protocol, scores: CaseScores) -> Checker {
        Checker {
            program,
            protocol,
            scores,
            args: Vec::new(),
            full_points: Points::whole(1),
            budget: Budget::default(),
        }
    }
}

/// The flags of the package format's default validator.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct TokenRules {
    pub case_sensitive: bool,
    pub space_sensitive: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl TokenRules {
    pub fn parse(flags: &[String]) -> Result<TokenRules, String> {
        let (mut rules, mut flags) = (TokenRules::default(), flags.iter());
        while let Some(flag) = flags.next() {
            let mut tolerance = || {
                let number = flags
                    .next()
                    .and_then(|word| word.parse().ok())
                    .filter(|number: &f64| number.is_finite() && *number >= 0.0);
                number
                    .map(Some)
                    .ok_or_else(|| format!("the validator flag `{flag}` needs a number"))
            };
            match flag.as_str() {
                "case_sensitive" => rules.case_sensitive = true,
                "space_change_sensitive" => rules.space_sensitive = true,
                "float_absolute_tolerance" => rules.absolute = tolerance()?,
                "float_relative_tolerance" => rules.relative = tolerance()?,
                "float_tolerance" => [rules.absolute, rules.relative] = [tolerance()?; 2],
                _ => return Err(format!("the default validator has no flag `{flag}`")),
            }
        }
        Ok(rules)
    }
}
