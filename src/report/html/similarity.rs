//! The pairs of similar work, as data for the report's page and as a page of their own.

use askama::Template;
use serde_json::{Value, json};

use super::embed::embed;
use super::modules::page_end;
use crate::basics::text;
use crate::model::{ProblemSimilarity, Similarity};

#[derive(Template)]
#[template(path = "similarity.html")]
struct Start<'a> {
    title: &'a str,
}

pub fn similarity_page(title: &str, similarity: &Similarity) -> String {
    let start = Start { title: &text::inert(title) }.render().expect("it writes to memory");
    let data = embed("id=\"found\"", similarity_data(similarity));
    start + &data + &page_end("similar_alone.js")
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
