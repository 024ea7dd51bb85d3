//! Reads a command line, and gathers the tests that it picks.

use regex::{Regex, regex};

use crate::authoring::draft::code::Source;
use crate::settings::Framework;

/// A suite that runs what a command would.
pub struct Start<'s, 'a> {
    pub framework: Framework,
    pub tests: Vec<&'s Source<'a>>,
    /// Patterns of the ids that count, unless all do.
    pub only: Vec<String>,
}

pub type Tests<'t, 's, 'a> = &'t [(&'s Source<'a>, Framework)];

/// A command's words, but for the options that only change how results are shown.
pub struct Line<'w> {
    pub operands: Vec<&'w str>,
    /// The values of the option that picks tests.
    pub filters: Vec<&'w str>,
}

impl<'w> Line<'w> {
    /// None if there is an option that is not known. `with_value` are idle options that take one.
    pub fn read(
        words: &'w [String],
        idle: &Regex,
        with_value: &[&str],
        filter: &[&str],
    ) -> Option<Line<'w>> {
        let mut line = Line { operands: Vec::new(), filters: Vec::new() };
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (option, joined) =
                word.split_once('=').map_or((word, None), |(it, value)| (it, Some(value)));
            if filter.contains(&option) {
                line.filters.push(joined.or_else(|| words.next())?);
            } else if with_value.contains(&option) {
                joined.or_else(|| words.next())?;
            } else if !word.starts_with('-') {
                line.operands.push(word.trim_start_matches("./"));
            } else if !idle.is_match(option) {
                return None;
            }
        }
        Some(line)
    }
}

/// What a command picks, file by file.
pub struct Picks<'t, 's, 'a> {
    pub among: Tests<'t, 's, 'a>,
    /// Each with a pattern of the ids in it that count.
    pub picked: Vec<(&'s Source<'a>, String)>,
    pub is_narrowed: bool,
}

impl<'t, 's, 'a> Picks<'t, 's, 'a> {
    pub fn among(among: Tests<'t, 's, 'a>) -> Self {
        Picks { among, picked: Vec::new(), is_narrowed: false }
    }

    /// None if there is no such file. `ids` gives the pattern for all of a file's tests.
    pub fn files(
        &mut self,
        is_meant: impl Fn(&Source) -> bool,
        ids: impl Fn(&Source) -> String,
    ) -> Option<()> {
        let before = self.picked.len();
        let meant = self.among.iter().map(|(source, _)| *source).filter(|source| is_meant(source));
        self.picked.extend(meant.map(|source| (source, ids(source))));
        (self.picked.len() > before).then_some(())
    }

    pub fn whole_files(&mut self, is_meant: impl Fn(&Source) -> bool) -> Option<()> {
        self.files(is_meant, |_| "*".to_owned())
    }

    /// Keeps the tests whose names hold one of the texts, in whatever case of letters.
    pub fn narrow(&mut self, names: &[&str], pattern: impl Fn(&str) -> String) -> Option<()> {
        if names.is_empty() {
            return Some(());
        }
        let all = Vec::from_iter(self.picked.iter().map(|(source, _)| *source));
        self.picked.clear();
        for name in names {
            let other_case = |source: &&Source| {
                let text = &source.read.text;
                text.to_lowercase().matches(&name.to_lowercase()).count()
                    != text.matches(name).count()
            };
            let has_it =
                |source: &&&Source| source.read.text.contains(name) || source.path().contains(name);
            let before = self.picked.len();
            self.picked.extend(all.iter().filter(has_it).map(|source| (*source, pattern(name))));
            if self.picked.len() == before || all.iter().any(other_case) || !is_plain(name) {
                return None;
            }
        }
        self.is_narrowed = true;
        Some(())
    }

    /// Without a `framework`, it is that of the files.
    pub fn start(self, framework: Option<Framework>) -> Option<Start<'s, 'a>> {
        let is_picked =
            |source: &Source| self.picked.iter().any(|(one, _)| one.path() == source.path());
        let picked = Vec::from_iter(self.among.iter().filter(|(source, _)| is_picked(source)));
        let mut only = Vec::from_iter(self.picked.iter().map(|(_, ids)| ids.clone()));
        only.retain(|_| self.is_narrowed);
        only.sort();
        only.dedup();
        let framework = framework.unwrap_or(picked.first()?.1);
        Some(Start { framework, tests: picked.iter().map(|(source, _)| *source).collect(), only })
    }
}

/// Whether it means itself, as a pattern too.
pub fn is_plain(name: &str) -> bool {
    regex!(r"^[\w ,:'/-]+$").is_match(name)
}
