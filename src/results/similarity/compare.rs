//! Compares all the works for one problem.

use std::collections::{BTreeMap, HashSet};
use std::convert::Infallible;

use super::evidence::{self, AnswerCounts};
use super::index::Index;
use super::reading::{family, main_languages, with_shapes};
use super::{features, matches};
use crate::basics::{JobPool, contain};
use crate::model::{ComparedWork, Pair, ProblemSimilarity, References, ShownPair, Work};
use crate::settings::{Language, Languages};
use crate::syntax;

/// `docs/similarity.md` says how many independent students reach it.
const THRESHOLD: f32 = 0.55;

/// How many flagged pairs are shown with their evidence, and how many below them.
const MOST_SHOWN: usize = 200;
const SHOWN_BELOW: usize = 5;
/// What their sources may add to a page.
const SOURCES_BUDGET: usize = 3_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Flagged,
    EveryPair,
}

/// Works in one family of languages, by their places among all the works, in order.
struct Family {
    members: Vec<u32>,
    index: Index,
}

struct Comparison<'c> {
    /// The class's come first.
    works: Vec<&'c Work>,
    languages: &'c Languages,
    families: Vec<Family>,
    /// For each work: its family, and its place in that.
    homes: Vec<(usize, usize)>,
    /// The works on which a reader of ours failed. They are like no other.
    unread: HashSet<usize>,
}

/// What one work's scores come to.
struct Findings {
    /// With later works only, so that each pair is found once.
    pairs: Vec<Pair>,
    closest: Option<Pair>,
}

pub fn compare(
    problem: &str,
    class: &[Work],
    references: &References,
    languages: &Languages,
    listing: Listing,
    job_pool: &JobPool,
) -> ProblemSimilarity {
    let past = references.past.get(problem).into_iter().flatten();
    let given = &references.given;
    let comparison =
        Comparison::new(class.iter().chain(past).collect(), given, languages, job_pool);
    let in_class = Vec::from_iter(0..class.len());
    let findings = in_parallel(job_pool, &in_class, |&work| comparison.findings(work, listing));

    let closest = Vec::from_iter(findings.iter().map(|found| found.closest));
    let mut pairs = Vec::from_iter(findings.into_iter().flat_map(|found| found.pairs));
    rank(&mut pairs);
    let answers = AnswerCounts::new(class);
    let shown = in_parallel(job_pool, &to_show(&pairs, &closest), |pair| {
        contain(|| comparison.evidence(*pair, &answers)).unwrap_or_else(|_| ShownPair {
            pair: *pair,
            matches: Vec::new(),
            oddities: Vec::new(),
            wrong_answers: Vec::new(),
        })
    });
    ProblemSimilarity {
        problem: problem.to_owned(),
        works: comparison.listed(&closest, &shown),
        threshold: THRESHOLD,
        clusters: clusters(&pairs, comparison.works.len()),
        pairs,
        shown,
    }
}

fn in_parallel<T: Sync, R: Send>(
    job_pool: &JobPool,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let Ok(results) = job_pool.each(items, |item| Ok::<R, Infallible>(work(item)));
    results
}

fn rank(pairs: &mut [Pair]) {
    pairs.sort_unstable_by(|one, other| {
        other.score.total_cmp(&one.score).then((one.a, one.b).cmp(&(other.a, other.b)))
    });
}

/// The highest pairs that are not flagged show where the rest of the class lies.
fn to_show(pairs: &[Pair], closest: &[Option<Pair>]) -> Vec<Pair> {
    let mut below = Vec::from_iter(
        closest.iter().flatten().filter(|pair| !pair.flagged && pair.score > 0.0).copied(),
    );
    rank(&mut below);
    below.dedup_by_key(|pair| (pair.a, pair.b));
    let flagged = pairs.iter().filter(|pair| pair.flagged).take(MOST_SHOWN);
    flagged.chain(below.iter().take(SHOWN_BELOW)).copied().collect()
}

fn clusters(pairs: &[Pair], works: usize) -> Vec<Vec<u32>> {
    let mut neighbours = vec![Vec::new(); works];
    for pair in pairs.iter().filter(|pair| pair.flagged) {
        neighbours[pair.a as usize].push(pair.b);
        neighbours[pair.b as usize].push(pair.a);
    }
    let mut clusters = Vec::new();
    for first in 0..works {
        let mut cluster = Vec::new();
        let mut ahead = vec![first as u32];
        while let Some(work) = ahead.pop() {
            let next = std::mem::take(&mut neighbours[work as usize]);
            cluster.extend((!next.is_empty()).then_some(work));
            ahead.extend(next);
        }
        cluster.sort_unstable();
        clusters.extend((!cluster.is_empty()).then_some(cluster));
    }
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
    clusters
}

impl<'c> Comparison<'c> {
    fn new(
        works: Vec<&'c Work>,
        given: &[String],
        languages: &'c Languages,
        job_pool: &JobPool,
    ) -> Comparison<'c> {
        let mut by_family: BTreeMap<_, (Option<&Language>, Vec<u32>)> = BTreeMap::new();
        for (at, language) in (0..).zip(main_languages(&works, languages)) {
            by_family.entry(family(language)).or_insert((language, Vec::new())).1.push(at);
        }
        let mut comparison = Comparison {
            homes: vec![(0, 0); works.len()],
            works,
            languages,
            families: Vec::new(),
            unread: HashSet::new(),
        };
        for (language, members) in by_family.into_values() {
            for (place, &work) in members.iter().enumerate() {
                comparison.homes[work as usize] = (comparison.families.len(), place);
            }
            let index = comparison.index(&members, language, given, job_pool);
            comparison.families.push(Family { members, index });
        }
        comparison
    }

    fn index(
        &mut self,
        members: &[u32],
        language: Option<&Language>,
        given: &[String],
        job_pool: &JobPool,
    ) -> Index {
        let work = |at: &u32| self.works[*at as usize];
        let found = in_parallel(job_pool, members, |at| {
            contain(|| with_shapes(work(at), self.languages, features::of_work)).ok()
        });
        let unread = members.iter().zip(&found).filter(|(_, features)| features.is_none());
        self.unread.extend(unread.map(|(&at, _)| at as usize));
        let found = found.into_iter().map(Option::unwrap_or_default).collect();
        // A given file may be pasted into the work, or only be called from it, which reads otherwise.
        let files = Vec::from_iter(given.iter().map(|text| (language, text.as_str())));
        let readings = files
            .chunks(1)
            .chain([&files[..]])
            .map(|files| features::of_work(&syntax::shapes(files)));
        let given = HashSet::from_iter(readings.flatten().map(|feature| feature.hash));
        Index::new(found, members.iter().filter(|at| !work(at).is_past).count(), &given)
    }

    fn findings(&self, work: usize, listing: Listing) -> Findings {
        let (family, place) = self.homes[work];
        let family = &self.families[family];
        let mut scores = vec![0.0; self.works.len()];
        for (&member, score) in family.members.iter().zip(family.index.scores_of(place)) {
            scores[member as usize] = score;
        }
        let mut findings = Findings { pairs: Vec::new(), closest: None };
        for (other, score) in scores.into_iter().enumerate().filter(|(other, _)| *other != work) {
            let is_higher = findings.closest.is_none_or(|closest| score > closest.score);
            // Most scores matter to nobody, and this spares them the comparison of teams.
            if !is_higher && score < THRESHOLD && listing == Listing::Flagged {
                continue;
            }
            let are_partners =
                !self.works[other].is_past && self.works[other].team == self.works[work].team;
            let flagged = score >= THRESHOLD && !are_partners;
            let pair =
                Pair { a: work.min(other) as u32, b: work.max(other) as u32, score, flagged };
            if other > work && (flagged || listing == Listing::EveryPair) {
                findings.pairs.push(pair);
            }
            if is_higher && !are_partners {
                findings.closest = Some(pair);
            }
        }
        findings
    }

    fn evidence(&self, pair: Pair, answers: &AnswerCounts) -> ShownPair {
        let [a, b] = [pair.a, pair.b].map(|at| self.works[at as usize]);
        let index = &self.families[self.homes[pair.a as usize].0].index;
        with_shapes(a, self.languages, |in_a| {
            with_shapes(b, self.languages, |in_b| ShownPair {
                pair,
                matches: matches::between(in_a, in_b, index),
                oddities: evidence::oddities(in_a, in_b, index),
                wrong_answers: answers.unusual_in_both(a, b),
            })
        })
    }

    /// The higher pairs have their sources first.
    fn listed(&self, closest: &[Option<Pair>], shown: &[ShownPair]) -> Vec<ComparedWork> {
        let listed = |(at, work): (usize, &&Work)| ComparedWork {
            id: work.id.clone(),
            name: work.name.clone(),
            is_past: work.is_past,
            is_cut: work.is_cut,
            is_unread: self.unread.contains(&at),
            closest: closest.get(at).copied().flatten().map_or(0.0, |pair| pair.score),
            sources: Vec::new(),
        };
        let mut works = Vec::from_iter(self.works.iter().enumerate().map(listed));
        let mut room = SOURCES_BUDGET;
        for at in shown.iter().flat_map(|shown| [shown.pair.a as usize, shown.pair.b as usize]) {
            let sources = &self.works[at].sources;
            let size: usize = sources.iter().map(|source| source.text.len()).sum();
            if works[at].sources.is_empty() && size <= room {
                room -= size;
                works[at].sources.clone_from(sources);
            }
        }
        works
    }
}
