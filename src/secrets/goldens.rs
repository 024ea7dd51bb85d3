//! The goldens of hidden cases, and where they show. A file may also have a golden's text because the
//! answer is taken from it: it is an input, a table to look things up in, or code that prints a message.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::{fs, ptr};

use super::code::language_of;
use super::content::{Content, Finder, squeezed};
use super::given::{Given, Readers};
use super::reference::references;
use crate::basics::text;
use crate::config::{Problem, goldens};
use crate::files::{base_name, file_name, stem_and_extension};
use crate::settings::{Case, Languages};
use crate::syntax;

/// A long golden is known by some pieces of this many characters.
const PIECE: usize = 32;
const MOST_PIECES: usize = 8;
/// Any file may happen to say no more than this.
const SHORTEST_ALONE: usize = 8;
/// Short goldens are known in a table, if it has this many of them.
const SHORTEST_IN_A_TABLE: usize = 3;
const FEWEST_IN_A_TABLE: usize = 3;
/// What of an input is looked at for the names of files.
const START_OF_INPUT: usize = 4096;

struct Golden<'a> {
    case: &'a Case,
    is_hidden: bool,
    /// Squeezed, like its pieces.
    size: usize,
    pieces: Vec<String>,
}

/// Those of one problem.
pub struct Goldens<'a> {
    problem: &'a Problem,
    languages: &'a Languages,
    all: Vec<Golden<'a>>,
    /// The text of its references.
    of_references: String,
    /// The commands and the given sources, by their paths, any of which may name a file to read.
    users: Vec<(String, String)>,
}

fn goldens_of(case: &Case) -> Vec<Arc<[u8]>> {
    let others = &case.other_goldens;
    let others = others.files.iter().flat_map(|(_, golden)| golden).chain(&others.stderr);
    let dialogue =
        case.dialogue.iter().flat_map(|_| fs::read(goldens::beside(&case.path, "dialogue")));
    others
        .map(|it| it.bytes.clone())
        .chain([case.golden.clone()])
        .chain(dialogue.map(Arc::from))
        .collect()
}

/// Whether a case has another file in the place of a content, which is not its golden either.
fn has_its_own(case: &Case, content: &Content) -> bool {
    let Some(file) = case.files.iter().find(|file| file.path == content.path) else { return false };
    let own = squeezed(&file.text());
    own != content.squeezed
        && goldens_of(case).iter().all(|golden| squeezed(&text::read(golden)) != own)
}

/// Spread evenly over a squeezed text.
fn pieces_of(text: &str) -> Vec<String> {
    let count = (text.len() / PIECE).clamp(1, MOST_PIECES);
    let starts = (0..count).map(|nth| nth * text.len() / count);
    let rests = starts.filter_map(|start| (start..text.len()).find_map(|at| text.get(at..)));
    Vec::from_iter(BTreeSet::from_iter(
        rests.map(|rest| String::from_iter(rest.chars().take(PIECE))),
    ))
}

impl<'a> Goldens<'a> {
    pub fn of(problem: &'a Problem, given: &[Given], languages: &'a Languages) -> Goldens<'a> {
        let mut all = Vec::new();
        for (group, case) in problem.cases().filter(|(group, _)| group.has_goldens()) {
            for golden in goldens_of(case) {
                let text = squeezed(&text::read(&golden));
                all.push(Golden {
                    case,
                    is_hidden: !group.visible,
                    size: text.len(),
                    pieces: pieces_of(&text),
                });
            }
        }
        let sources = references(problem).into_iter().flat_map(|(_, files)| files);
        let of_references = sources.filter(|it| !it.is_binary()).map(|it| it.text()).collect();
        let is_user = |one: &&Given| {
            language_of(&one.file.path, languages).is_some()
                || languages.get(&one.file.path).is_some()
                || matches!(one.readers, Readers::OfTemplate)
                || problem.project.iter().any(|it| it.is_build_file(base_name(&one.file.path)))
        };
        let mut users = Vec::from_iter(
            given.iter().filter(is_user).map(|it| (it.file.path.clone(), it.file.text())),
        );
        let commands = problem.project.iter().flat_map(|project| project.all_commands());
        users.extend(commands.map(|command| (String::new(), command.join(" "))));
        let mut goldens = Goldens { problem, languages, all, of_references, users };
        goldens.drop_what_is_shown();
        goldens
    }

    /// What a visible golden has too is no secret.
    fn drop_what_is_shown(&mut self) {
        let pieces = Vec::from_iter(self.pieces().map(str::to_owned));
        let finder = Finder::new(pieces.iter().map(String::as_str));
        let mut shown = HashSet::new();
        for (_, case) in self.problem.cases().filter(|(group, _)| group.visible) {
            for golden in goldens_of(case) {
                let Content { squeezed, pieces, .. } = finder.read("", &golden);
                // A short one is in many a longer one by chance.
                shown.extend(pieces.into_iter().filter(|it| it.len() >= PIECE || **it == squeezed));
            }
        }
        for golden in self.all.iter_mut().filter(|golden| golden.is_hidden) {
            golden.pieces.retain(|piece| !shown.contains(&**piece));
        }
    }

    /// What a content has to have been searched for.
    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        let pieces = self.all.iter().flat_map(|golden| &golden.pieces).map(String::as_str);
        pieces.filter(|piece| piece.len() >= SHORTEST_IN_A_TABLE)
    }

    /// A hidden case whose golden the content gives away to these readers.
    pub fn case_in(&self, content: &Content, readers: Readers) -> Option<&'a Case> {
        let is_kept_from_them = |golden: &&Golden| match readers {
            Readers::OfHiddenCase(case) => ptr::eq(case, golden.case),
            _ => readers.are_students(),
        };
        let hidden = self.all.iter().filter(|golden| golden.is_hidden && !golden.pieces.is_empty());
        let hidden = Vec::from_iter(hidden.filter(is_kept_from_them));
        let mut copied = hidden.iter().filter(|golden| golden.is_copied_as(content));
        if let Some(golden) = copied.find(|golden| !self.is_an_input(content, golden.case)) {
            return Some(golden.case);
        }
        let mut within = Vec::from_iter(hidden.iter().copied().filter(|it| it.is_within(content)));
        within.extend(in_a_table(&hidden, content));
        if matches!(readers, Readers::OfTemplate) && !within.is_empty() {
            // A message that the solution has is a part of the task.
            let solution = squeezed(&self.of_references);
            within.retain(|it| {
                !solution.is_empty() && !it.pieces.iter().any(|it| solution.contains(it))
            });
        }
        within.retain(|golden| !self.is_an_input(content, golden.case));
        within.first().filter(|_| !self.may_be_drawn_on(content)).map(|golden| golden.case)
    }

    /// Whether the solution opens a file on a case: something names it, or other cases have theirs.
    fn is_an_input(&self, content: &Content, case: &Case) -> bool {
        let name = base_name(content.path);
        let written = case.other_goldens.files.iter().map(|(name, _)| name);
        self.is_named(name, content.path)
            || case.args.iter().chain(written).any(|word| text::mentions(word, name))
            || text::mentions(&case.input.excerpt(START_OF_INPUT), name)
            || self.problem.cases().any(|(_, other)| has_its_own(other, content))
    }

    /// Whether the reference, a command or a given source other than that at `path` has the name.
    fn is_named(&self, name: &str, path: &str) -> bool {
        let others = self.users.iter().filter(|(own, _)| own != path).map(|(_, text)| text);
        others.chain([&self.of_references]).any(|text| text::mentions(text, name))
    }

    /// Whether it is code that runs with the solution. Without a reference to tell what is opened,
    /// a file that has the visible answers too is taken for where all answers come from.
    fn may_be_drawn_on(&self, content: &Content) -> bool {
        let runs = language_of(content.path, self.languages).is_some_and(|language| {
            syntax::is_program(language, &content.text)
                || self.is_named(stem_and_extension(content.path).0, content.path)
        });
        let mut shown = self.all.iter().filter(|golden| !golden.is_hidden);
        runs || self.languages.get(content.path).is_some()
            || self.of_references.is_empty() && shown.any(|golden| golden.is_mostly_in(content))
    }
}

impl Golden<'_> {
    fn is_mostly_in(&self, content: &Content) -> bool {
        let found = self.pieces.iter().filter(|piece| content.pieces.contains(&***piece)).count();
        found > 0 && 2 * found >= self.pieces.len()
    }

    fn is_within(&self, content: &Content) -> bool {
        self.size >= PIECE && self.is_mostly_in(content)
    }

    /// Whether the content is little else. A tiny golden is known by its name as well.
    fn is_copied_as(&self, content: &Content) -> bool {
        if self.size >= PIECE {
            return self.is_mostly_in(content)
                && content.squeezed.len() <= self.size + self.size / 4;
        }
        self.pieces == [&*content.squeezed]
            && (self.size >= SHORTEST_ALONE
                || base_name(content.path)
                    .contains(&file_name(&goldens::beside(&self.case.path, "ans"))))
    }
}

/// One of the short goldens, if a content has nearly all of them as words, and is not much larger
/// than they are with their inputs.
fn in_a_table<'g, 'a>(hidden: &[&'g Golden<'a>], content: &Content) -> Option<&'g Golden<'a>> {
    let mut short = hidden.to_vec();
    short.retain(|golden| (SHORTEST_IN_A_TABLE..PIECE).contains(&golden.size));
    let room: usize = short.iter().map(|it| 2 * (it.size + it.case.input.size()) + 64).sum();
    if content.squeezed.len() > room || content.pieces.len() < FEWEST_IN_A_TABLE {
        return None;
    }
    short.sort_by_key(|golden| &golden.pieces);
    short.dedup_by_key(|golden| &golden.pieces);
    let all = short.len();
    short.retain(|it| {
        it.is_mostly_in(content)
            && text::mentions(&content.text, text::read(&it.case.golden).trim())
    });
    short
        .first()
        .copied()
        .filter(|_| short.len() >= FEWEST_IN_A_TABLE && 5 * short.len() >= 4 * all)
}
