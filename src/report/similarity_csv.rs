//! `similarity.csv`: one row for each pair of works.

use super::scores_csv::cell;
use crate::model::Similarity;

pub const FILE: &str = "similarity.csv";

pub fn render(similarity: &Similarity) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |row: [&str; 7]| writer.write_record(row).expect("it writes to memory");
    write(["problem", "a", "b", "score", "flagged", "cluster", "b_is_past"]);
    for found in &similarity.problems {
        let problem = cell(&found.problem);
        let ids = Vec::from_iter(found.works.iter().map(|work| cell(&work.id)));
        let mut clusters = vec![String::new(); ids.len()];
        for (number, cluster) in (1..).zip(&found.clusters) {
            cluster.iter().for_each(|&work| clusters[work as usize] = format!("{number}"));
        }
        for pair in &found.pairs {
            let (a, b) = (pair.a as usize, pair.b as usize);
            let cluster = if pair.flagged { &clusters[a] } else { "" };
            let [flagged, is_past] =
                [pair.flagged, found.works[b].is_past].map(|is| if is { "true" } else { "false" });
            write([
                &problem,
                &ids[a],
                &ids[b],
                &format!("{:.5}", pair.score),
                flagged,
                cluster,
                is_past,
            ]);
        }
    }
    writer.into_inner().expect("it writes to memory")
}
