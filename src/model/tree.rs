//! Scoring by nested groups, as problem packages have it.

use serde::{Deserialize, Serialize};

use crate::basics::Points;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tree {
    pub name: String,
    pub max: Points,
    pub combine: Combine,
    pub gate: Gate,
    /// What comes after the first child that is not accepted does not count.
    pub stops: bool,
    pub children: Vec<Branch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Branch {
    Case { name: String, accepted: Points, rejected: Points },
    Group(Tree),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Combine {
    Sum,
    Mean,
    Min,
    Max,
}

/// Which of a group's children have to be accepted for it to be. If it is not, it scores nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    All,
    Any,
    None,
}

impl Tree {
    /// The score, or `None` if the group is not accepted. `credit` gives the same for a case.
    pub fn score(&self, credit: &dyn Fn(&str) -> Option<Points>) -> Option<Points> {
        let (mut scores, mut accepted) = (Vec::new(), 0);
        for child in &self.children {
            let (score, otherwise) = match child {
                Branch::Case { name, accepted, rejected } => {
                    (credit(name).map(|share| accepted * &share), rejected.clone())
                }
                Branch::Group(tree) => (tree.score(credit), Points::default()),
            };
            accepted += usize::from(score.is_some());
            scores.push(score.unwrap_or(otherwise));
            if self.stops && accepted < scores.len() {
                break;
            }
        }
        let count = scores.len();
        let scores = scores.into_iter();
        let score = match self.combine {
            Combine::Sum => Some(scores.sum()),
            Combine::Mean => scores.sum::<Points>().share_of(&Points::whole(count as u64)),
            Combine::Min => scores.min(),
            Combine::Max => scores.max(),
        };
        let passes =
            accepted == count || self.gate == Gate::None || self.gate == Gate::Any && accepted > 0;
        passes.then(|| score.unwrap_or_default())
    }

    /// In words, how its score follows from those of its children, each of which is a `child`.
    pub fn rule(&self, child: &str) -> String {
        match self.combine {
            _ if self.gate == Gate::All => format!("every {child} has to pass for any points"),
            Combine::Sum if self.stops => format!("no {child} after the first failure counts"),
            Combine::Sum => format!("each {child} has its own points"),
            Combine::Mean => format!("the mean of each {child}'s points counts"),
            Combine::Min => format!("the worst {child} gives the score"),
            Combine::Max => format!("the best {child} gives the score"),
        }
    }

    /// The score when every case is accepted in full.
    pub fn best(&self) -> Points {
        self.score(&|_| Some(Points::whole(1))).unwrap_or_default()
    }

    /// Multiplies all its points.
    pub fn scale(&mut self, factor: &Points) {
        self.max = &self.max * factor;
        for child in &mut self.children {
            match child {
                Branch::Case { accepted, rejected, .. } => {
                    *accepted = &*accepted * factor;
                    *rejected = &*rejected * factor;
                }
                Branch::Group(tree) => tree.scale(factor),
            }
        }
    }

    pub fn find(&self, name: &str) -> Option<&Tree> {
        let mut groups = self
            .children
            .iter()
            .filter_map(|child| if let Branch::Group(tree) = child { Some(tree) } else { None });
        if self.name == name { Some(self) } else { groups.find_map(|tree| tree.find(name)) }
    }
}
