//! Recognises a source by its lines of code. Their order does not count, since a swap file has
//! them backwards.

use std::collections::{HashMap, HashSet};

use regex::regex;

use super::content::{Content, squeezed};
use crate::files::{File, is_header, stem_and_extension};
use crate::settings::{Language, Languages};
use crate::syntax::{self, notebook};

/// A shorter line is in any source, and a source with less in all gives nothing away.
const SHORTEST_LINE: usize = 4;
const SHORTEST_SOURCE: usize = 12;

/// Stands for a name that only one of two sources has.
const RENAMED: &str = "?";

/// A name that has the code of a notebook's sheet read as Python.
pub const CODE_OF_SHEETS: &str = "cells.py";

/// One line of code, without its comment.
#[derive(Clone)]
pub struct Line {
    text: String,
    pub squeezed: String,
}

/// A source that has to be kept from students.
pub struct Code {
    pub lines: Vec<Line>,
    text: String,
}

/// The language that a file is read in, going by its name.
pub fn language_of<'l>(path: &str, languages: &'l Languages) -> Option<&'l Language> {
    let extension = if is_header(path) { "cpp" } else { stem_and_extension(path).1 };
    languages.of(extension, b"").map(|language| &**language)
}

/// The lines that do something: no comments, imports or lone brackets.
pub fn lines_of(text: &str, language: Option<&Language>) -> Vec<Line> {
    let script = notebook::as_script(text);
    let text = script.as_deref().unwrap_or(text);
    let shape = syntax::shapes(&[(language, text)]).remove(0);
    let with_code = HashSet::<u32>::from_iter(shape.units.iter().map(|unit| unit.line));
    let mut lines = Vec::new();
    for (number, text) in (1..).zip(shape.without_remarks(text).lines()) {
        // A brace may as well stand on a line of its own.
        let squeezed = squeezed(text).trim_matches(['{', '}', ';']).to_owned();
        if with_code.contains(&number) && squeezed.len() >= SHORTEST_LINE {
            lines.push(Line { text: text.to_owned(), squeezed });
        }
    }
    lines
}

impl Code {
    /// None if there is too little of it.
    pub fn of(file: &File, languages: &Languages) -> Option<Code> {
        let text = file.text();
        Code { lines: lines_of(&text, language_of(&file.path, languages)), text }.without(&[])
    }

    /// Without the lines that students have anyway. None if too little is left.
    pub fn without(mut self, public: &[Line]) -> Option<Code> {
        let public = HashSet::<&str>::from_iter(public.iter().map(|line| &*line.squeezed));
        self.lines.retain(|line| !public.contains(&*line.squeezed));
        let size: usize = self.lines.iter().map(|line| line.squeezed.len()).sum();
        (size >= SHORTEST_SOURCE).then_some(self)
    }

    /// How many of its lines are in a content, as they are.
    pub fn lines_in(&self, content: &Content) -> usize {
        self.lines.iter().filter(|line| content.pieces.contains(&*line.squeezed)).count()
    }

    pub fn is_whole_in(&self, content: &Content) -> bool {
        self.lines_in(content) == self.lines.len()
    }

    /// Starter code may lack a single line, or have a single fault. So it gives the source away only
    /// if it has every line in order, as code or in comments.
    pub fn is_given_away_by(&self, template: &str, language: Option<&Language>) -> bool {
        let raw = template.lines().map(|it| squeezed(it).trim_end_matches(['{', '}', ';']).into());
        let of_code = lines_of(template, language).into_iter().map(|line| line.squeezed);
        [Vec::from_iter(raw), Vec::from_iter(of_code)].into_iter().any(|lines: Vec<String>| {
            let mut rest = lines.iter();
            self.lines.iter().all(|own| rest.any(|line| line.ends_with(&own.squeezed)))
        })
    }

    /// Whether a content is the source with small edits: nine lines in ten are there, perhaps with
    /// other names or in another order of words. That has to hold too of those that are not `public`.
    pub fn is_nearly_in(&self, content: &Content, public: &[Line]) -> bool {
        let is_worth_a_look = 2 * self.lines_in(content) >= self.lines.len()
            || content.text.len() <= 3 * self.text.len() + 1024;
        if !is_worth_a_look || gaps_in(&content.text) > gaps_in(&self.text) {
            return false;
        }
        let own = Vec::from_iter(self.lines.iter().map(|line| tokens(&line.text)));
        // Its language is not known, so a comment is whatever looks like one behind some code.
        let theirs = content.text.split(['\n', '\0']);
        let theirs = Vec::from_iter(
            theirs.map(|it| tokens(regex!(r"\s(#|//) ").split(it.trim()).next().unwrap_or(it))),
        );
        let (gone, new) = (only_in(&own, &theirs), only_in(&theirs, &own));
        // With many other names, any lines would be alike.
        let is_renamed = 3 * gone.len() <= names_in(&own).len();
        let (own, theirs) =
            if is_renamed { (renamed(&own, &gone), renamed(&theirs, &new)) } else { (own, theirs) };
        // A test of a one-line function has most of that line's words too.
        let quarters = if self.lines.len() == 1 { 4 } else { 3 };
        let mut lacking = Vec::new();
        for (line, tokens) in self.lines.iter().zip(&own) {
            if !content.pieces.contains(&*line.squeezed)
                && !theirs.iter().any(|other| is_like(tokens, other, quarters))
            {
                lacking.push(line);
            }
            if 10 * lacking.len() > self.lines.len() {
                return false;
            }
        }
        let is_secret = |line: &&Line| public.iter().all(|it| it.squeezed != line.squeezed);
        10 * lacking.into_iter().filter(is_secret).count()
            <= self.lines.iter().filter(is_secret).count()
    }
}

/// The places that starter code leaves for the student to fill.
fn gaps_in(text: &str) -> usize {
    regex!(r"(?im)\b(todo|fixme)\b|your (code|solution)|not ?implemented|unimplemented|^\s*(pass|\.\.\.)\s*$")
        .find_iter(text)
        .count()
}

/// Words, numbers and operators.
fn tokens(line: &str) -> Vec<&str> {
    regex!(r"[A-Za-z0-9_]+|[-+*/%<>=!&|^~]").find_iter(line).map(|token| token.as_str()).collect()
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// Each with the number of its uses.
fn names_in<'t>(lines: &[Vec<&'t str>]) -> HashMap<&'t str, usize> {
    let mut uses = HashMap::new();
    for name in lines.iter().flatten().filter(|token| is_name(token)) {
        *uses.entry(*name).or_default() += 1;
    }
    uses
}

/// The names that are used more than once, and never in the `other` source.
fn only_in<'t>(lines: &[Vec<&'t str>], other: &[Vec<&str>]) -> HashSet<&'t str> {
    let (mut own, others) = (names_in(lines), names_in(other));
    own.retain(|name, uses| *uses > 1 && !others.contains_key(name));
    own.into_keys().collect()
}

fn renamed<'t>(lines: &[Vec<&'t str>], names: &HashSet<&str>) -> Vec<Vec<&'t str>> {
    let rename = |token: &&'t str| if names.contains(token) { RENAMED } else { *token };
    lines.iter().map(|line| line.iter().map(rename).collect()).collect()
}

/// Whether `other` has every number and operator of a line, so many `quarters` of all its tokens,
/// and little else.
fn is_like(line: &[&str], other: &[&str], quarters: usize) -> bool {
    if 4 * other.len() < 3 * line.len() || 2 * other.len() > 3 * line.len() + 2 {
        return false;
    }
    let (mut rest, mut lacking) = (other.to_vec(), 0);
    for token in line {
        match rest.iter().position(|it| it == token) {
            Some(at) => drop(rest.swap_remove(at)),
            None if is_name(token) => lacking += 1,
            None => return false,
        }
    }
    4 * lacking <= (4 - quarters) * line.len()
}
