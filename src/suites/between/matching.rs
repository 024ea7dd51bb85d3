//! Which of a student's cells are copies of which of the staff's.

use std::collections::{BTreeSet, HashMap};

use crate::settings::{CellRole, StaffCell};
use crate::syntax::notebook::ScriptCell;

pub struct OwnCell {
    pub cell: ScriptCell,
    /// As in a [`StaffCell`]. Either may have been lost, or copied to other cells.
    pub name: String,
    pub id: String,
}

/// What shows a cell to be a copy, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// It has most of the lines, and may have the student's own besides.
    Alike,
    /// It has some of the lines, and no others.
    Piece,
    SameText,
    Name,
    Id,
}

#[derive(Clone, Copy)]
struct Match {
    own: usize,
    staffs: usize,
    evidence: Evidence,
}

pub struct Matching {
    /// For each of the staff's cells, the copy that stands for it.
    pub copy: Vec<Option<usize>>,
    /// For each of the staff's cells, whether that copy is where the staff have it, among the others.
    pub is_in_order: Vec<bool>,
    /// For each of the student's cells, whether it is run.
    pub runs: Vec<bool>,
}

/// The lines that say something. In code, those are its comments only if it has nothing else.
type Lines<'t> = BTreeSet<&'t str>;

fn lines_of(text: &str) -> Lines<'_> {
    let all = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let code = Lines::from_iter(all.clone().filter(|line| !line.starts_with('#')));
    if code.is_empty() { all.collect() } else { code }
}

pub fn of(staffs: &[StaffCell], own: &[OwnCell]) -> Matching {
    let texts = Texts {
        staffs: staffs.iter().map(|cell| lines_of(&cell.text)).collect(),
        own: own.iter().map(|one| lines_of(&one.cell.source)).collect(),
    };
    let mut matches = by_metadata(staffs, own, &texts);
    matches.extend(by_text(staffs, own, &texts, &matches));
    matches.sort_by_key(|one| (one.own, std::cmp::Reverse(one.staffs)));

    let mut chosen: Vec<Option<Match>> = vec![None; staffs.len()];
    let mut is_taken = vec![false; own.len()];
    for one in in_order(&matches, staffs.len()) {
        (chosen[one.staffs], is_taken[one.own]) = (Some(one), true);
    }
    let is_in_order = chosen.iter().map(Option::is_some).collect();
    matches.sort_by_key(|one| (std::cmp::Reverse(one.evidence), one.own, one.staffs));
    for one in &matches {
        if chosen[one.staffs].is_none() && !is_taken[one.own] {
            (chosen[one.staffs], is_taken[one.own]) = (Some(*one), true);
        }
    }

    let mut runs = Vec::from_iter(own.iter().map(|one| one.cell.is_code));
    let mut is_work = vec![false; own.len()];
    for one in chosen.iter().flatten() {
        is_work[one.own] = matches!(staffs[one.staffs].role, CellRole::Code | CellRole::Answer);
    }
    for one in &matches {
        let role = staffs[one.staffs].role;
        let is_chosen = chosen[one.staffs].is_some_and(|it| it.own == one.own);
        // A student may repeat a given cell, or a part of it, to start afresh.
        let is_repeat = texts.own[one.own].is_subset(&texts.staffs[one.staffs]);
        let is_needed = role == CellRole::Given && is_repeat && !is_chosen;
        if role.is_the_staffs() && one.evidence > Evidence::Alike && !is_work[one.own] && !is_needed
        {
            runs[one.own] = false;
        } else if role == CellRole::Answer && one.evidence >= Evidence::Name && is_chosen {
            // It may have been turned into text.
            runs[one.own] = true;
        }
    }
    let copy = chosen.iter().map(|one| one.map(|it| it.own)).collect();
    let mut matching = Matching { copy, is_in_order, runs };
    matching.count_off_answers(staffs, &is_taken);
    matching
}

impl Matching {
    /// Between two known cells, as many unknown cells as there are lost answers are those answers.
    fn count_off_answers(&mut self, staffs: &[StaffCell], is_taken: &[bool]) {
        let known = (0..staffs.len()).filter(|&at| self.is_in_order[at]);
        let mut bounds = Vec::from_iter(known.filter_map(|at| Some((at, self.copy[at]?))));
        bounds.push((staffs.len(), self.runs.len()));
        let mut from = (0, 0);
        for to in bounds {
            let is_lost =
                |at: &usize| staffs[*at].role == CellRole::Answer && self.copy[*at].is_none();
            let lost = Vec::from_iter((from.0..to.0).filter(is_lost));
            let unknown =
                Vec::from_iter((from.1..to.1).filter(|&at| self.runs[at] && !is_taken[at]));
            if lost.len() == unknown.len() && lost.len() > 1 {
                for (answer, own) in lost.into_iter().zip(unknown) {
                    (self.copy[answer], self.is_in_order[answer]) = (Some(own), true);
                }
            }
            from = to;
        }
    }
}

struct Texts<'t> {
    staffs: Vec<Lines<'t>>,
    own: Vec<Lines<'t>>,
}

impl Texts<'_> {
    fn shared(&self, staffs: usize, own: usize) -> usize {
        self.staffs[staffs].intersection(&self.own[own]).count()
    }
}

fn by_metadata(staffs: &[StaffCell], own: &[OwnCell], texts: &Texts) -> Vec<Match> {
    let places = |key: fn(&StaffCell) -> &str| {
        let keys = staffs.iter().map(key).zip(0..);
        HashMap::<&str, usize>::from_iter(keys.filter(|(key, _)| !key.is_empty()))
    };
    let (by_name, by_id) = (places(|cell| &cell.name), places(|cell| &cell.id));
    let mut matches = Vec::new();
    for (at, cell) in own.iter().enumerate() {
        let (named, same) = (by_name.get(&*cell.name), by_id.get(&*cell.id));
        // Some tools number a notebook's cells anew, so an id that is a number proves nothing.
        let same = same.filter(|_| named.is_some() || !is_a_count(&cell.id));
        if let Some(&staffs) = named.or(same) {
            let evidence = if same == Some(&staffs) { Evidence::Id } else { Evidence::Name };
            matches.push(Match { own: at, staffs, evidence });
        }
    }
    // Students copy any cell to get a new one. So of several, those that have been written over
    // are their own.
    let mut most_alike = vec![None; staffs.len()];
    let likeness = |one: &Match| (texts.shared(one.staffs, one.own), one.evidence);
    for one in &matches {
        most_alike[one.staffs] = most_alike[one.staffs].max(Some(likeness(one)));
    }
    matches.retain(|one| {
        !staffs[one.staffs].role.is_the_staffs()
            || most_alike[one.staffs] == Some(likeness(one))
            || texts.own[one.own].is_subset(&texts.staffs[one.staffs])
    });
    matches
}

fn is_a_count(id: &str) -> bool {
    let digits = id.strip_prefix("cell-").unwrap_or(id);
    digits.len() < 5 && digits.parse::<u32>().is_ok()
}

/// For the cells that are not `known` by their metadata.
fn by_text(staffs: &[StaffCell], own: &[OwnCell], texts: &Texts, known: &[Match]) -> Vec<Match> {
    let (mut is_known, mut is_found) = (vec![false; own.len()], vec![false; staffs.len()]);
    for one in known {
        (is_known[one.own], is_found[one.staffs]) = (true, true);
    }
    let mut matches = Vec::new();
    for at in (0..own.len()).filter(|&at| !is_known[at] && !texts.own[at].is_empty()) {
        let mut found = Vec::new();
        for (place, cell) in staffs.iter().enumerate() {
            let shared = texts.shared(place, at);
            let (theirs, mine) = (texts.staffs[place].len(), texts.own[at].len());
            let evidence = if shared == mine && shared == theirs {
                Evidence::SameText
            } else if shared == mine && cell.role.is_the_staffs() {
                Evidence::Piece
            } else if shared > 0 && 2 * shared >= theirs {
                Evidence::Alike
            } else {
                continue;
            };
            // A student may repeat a given cell on purpose, to start afresh.
            let is_stray_test = cell.role == CellRole::Test && evidence == Evidence::SameText;
            let is_of_its_kind = own[at].cell.is_code == (cell.role != CellRole::Text);
            if is_of_its_kind && (!is_found[place] || is_stray_test) {
                found.push(Match { own: at, staffs: place, evidence });
            }
        }
        let best = found.iter().map(|one| one.evidence).max();
        matches.extend(found.into_iter().filter(|one| Some(one.evidence) == best));
    }
    matches
}

/// The strongest set of matches that has the same order in both notebooks. They come by the
/// student's order, and then against the staff's.
fn in_order(matches: &[Match], staffs: usize) -> Vec<Match> {
    // For each of the staff's cells, the best chain that ends there: its worth, and its last match.
    let mut best: Vec<Option<(usize, usize)>> = vec![None; staffs];
    let strongest = |chains: &[Option<(usize, usize)>]| {
        chains.iter().flatten().copied().rev().max_by_key(|(worth, _)| *worth)
    };
    let mut previous = Vec::new();
    for (at, one) in matches.iter().enumerate() {
        let before = strongest(&best[..one.staffs]);
        let worth = before.map_or(0, |(worth, _)| worth) + 10 + one.evidence as usize;
        previous.push(before.map(|(_, last)| last));
        if best[one.staffs].is_none_or(|(other, _)| worth > other) {
            best[one.staffs] = Some((worth, at));
        }
    }
    let last = strongest(&best).map(|(_, last)| last);
    std::iter::successors(last, |&at| previous[at]).map(|at| matches[at]).collect()
}
