//! The pairs of similar work, as data for the report's page and as a page of their own.

use askama::Template;
use serde_json::{Value, json};

use super::embed::embed;
use crate::basics::text;
use crate::model::{ProblemSimilarity, Similarity};

const SCRIPT: &str = concat!(
    include_str!("scripts/dom.js"),
    include_str!("scripts/address.js"),
    include_str!("scripts/source.js"),
    include_str!("scripts/similar.js"),
    include_str!("scripts/pair.js"),
    include_str!("scripts/similar_alone.js"),
);

#[derive(Template)]
#[template(path = "similarity.html")]
struct Start<'a> {
    title: &'a str,
}

pub fn similarity_page(title: &str, similarity: &Similarity) -> String {
    let start = Start { title: &text::inert(title) }.render().expect("it writes to memory");
    let data = embed("id=\"found\"", similarity_data(similarity));
    format!("{start}{data}<script>\n'use strict';\n{SCRIPT}</script>\n</body>\n</html>\n")
}

pub fn similarity_data(similarity: &Similarity) -> Value {
    let problem = |found: &ProblemSimilarity| {
        json!({
            "problem": found.problem,
            "works": found.works,
            "threshold": found.threshold,
            "flagged": found.pairs.iter().filter(|pair| pair.flagged).count(),
            "shown": found.shown,
            "clusters": found.clusters,
        })
    };
    similarity.problems.iter().map(problem).collect()
}
