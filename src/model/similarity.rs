//! What a comparison of the class's sources found. It is evidence for staff, and no score rests on it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::record::Source;
use crate::basics::text;

/// What a class is compared with besides itself.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct References {
    /// Templates and provided files.
    pub given: Vec<String>,
    /// By problem.
    pub past: BTreeMap<String, Vec<Work>>,
}

/// One upload for one problem.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub id: String,
    pub name: Option<String>,
    /// It is from an earlier year, or a known solution.
    pub is_past: bool,
    /// The same for partners.
    pub team: String,
    /// The main file comes first.
    pub sources: Vec<Source>,
    /// They lack the end of the code.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_cut: bool,
    pub wrong_answers: Vec<WrongAnswer>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WrongAnswer {
    pub case: String,
    pub hash: String,
    pub start: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Similarity {
    /// A hash of all that was compared, so that the same class is not compared again.
    pub key: String,
    pub problems: Vec<ProblemSimilarity>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ProblemSimilarity {
    pub problem: String,
    /// The class's works, and then the past ones. All else names a work by its place here.
    pub works: Vec<ComparedWork>,
    /// A pair with this score is flagged, unless they are partners.
    pub threshold: f32,
    /// Those that are flagged, or all of them if that was asked for. Highest first.
    pub pairs: Vec<Pair>,
    /// The highest of the flagged pairs, and a few below them, with their evidence.
    pub shown: Vec<ShownPair>,
    /// Works that flagged pairs connect, the largest set first.
    pub clusters: Vec<Vec<u32>>,
}

impl ProblemSimilarity {
    /// A sentence that names the works which could not be compared, if there are any.
    pub fn on_unread(&self) -> Option<String> {
        let ids = text::list(self.works.iter().filter(|work| work.is_unread).map(|work| &work.id));
        let problem = &self.problem;
        (!ids.is_empty()).then(|| {
            format!(
                "judge itself failed on the work of {ids} for {problem}, so it was not compared"
            )
        })
    }
}

impl ProblemSimilarity {
    /// For a work that is cut.
    pub fn words_on_cut(&self, work: &ComparedWork) -> String {
        format!(
            "the work of {} for {} is so long that it was cut, and only its start was compared",
            work.id, self.problem
        )
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ComparedWork {
    pub id: String,
    pub name: Option<String>,
    pub is_past: bool,
    /// `judge` failed on it, so it was compared with nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unread: bool,
    /// It is so long that only its start was compared.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_cut: bool,
    /// Its highest score with anyone but a partner.
    pub closest: f32,
    /// Only if it is in a pair that is shown, and there was room.
    pub sources: Vec<Source>,
}

/// `a` comes before `b` among the works.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pair {
    pub a: u32,
    pub b: u32,
    pub score: f32,
    pub flagged: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ShownPair {
    pub pair: Pair,
    /// Each is a place in `a`, and the place in `b` that is like it.
    pub matches: Vec<[Place; 2]>,
    /// Literals and words that both have, and hardly anyone else.
    pub oddities: Vec<String>,
    /// Those that both gave, and hardly anyone else.
    pub wrong_answers: Vec<WrongAnswer>,
}

/// Lines of one of a work's sources, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: usize,
    pub first: u32,
    pub last: u32,
}
