//! An item of attention for each cluster of similar work.

use super::attention::{Attention, Finding};
use super::row::Row;
use crate::basics::text;
use crate::model::{Concern, Similarity};

/// `rows` are sorted by id.
pub fn items(similarity: &Similarity, rows: &[Row]) -> Vec<Attention> {
    let mut items = Vec::new();
    for found in &similarity.problems {
        if let Some(message) = found.on_unread() {
            let unread = found.works.iter().filter(|work| work.is_unread).map(|work| &work.id);
            let students = unread.filter(|id| rows.binary_search_by_key(id, |row| &row.id).is_ok());
            let students = students.cloned().collect();
            items.push(Attention {
                kind: Concern::Similar,
                students,
                message,
                finding: Finding::at(&found.problem, None),
            });
        }
        for work in found.works.iter().filter(|work| work.is_cut) {
            items.push(Attention {
                kind: Concern::Similar,
                students: Vec::new(),
                message: found.words_on_cut(work),
                finding: None,
            });
        }
        for cluster in &found.clusters {
            let ids = cluster.iter().map(|&work| &found.works[work as usize].id);
            // Past work, and a group's upload, have no row.
            let (students, others): (Vec<_>, Vec<_>) =
                ids.partition(|id| rows.binary_search_by_key(id, |row| &row.id).is_ok());
            let with = if others.is_empty() {
                String::new()
            } else {
                format!(", with {}", text::list(others))
            };
            items.push(Attention {
                kind: Concern::Similar,
                students: students.into_iter().cloned().collect(),
                finding: Finding::at(&found.problem, None),
                message: format!(
                    "similar work for {}{with}: the sources share much that is rare in this class",
                    found.problem
                ),
            });
        }
    }
    items
}
