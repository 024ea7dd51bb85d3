//! Chooses one file among several, by named rules in order. Each caller lists the rules for its
//! kind of work, and [`Chooser::settle`] ends with those that hold for any.

use std::collections::HashSet;

use tracing::info;

use super::candidate::Candidate;
use crate::basics::text;

/// What a rule asks of a file, in words that follow "since", and whether the file at an index meets it.
pub type FileRule<'r> = (&'r str, &'r dyn Fn(usize) -> bool);

pub struct Chooser<'c, 'a> {
    files: &'c [Candidate<'a>],
    /// What the file is chosen as, such as "the main file".
    role: &'static str,
    /// The indices of the files that are still in question.
    left: Vec<usize>,
    /// The rules that have counted so far.
    reasons: Vec<String>,
}

impl<'c, 'a> Chooser<'c, 'a> {
    pub fn new(role: &'static str, files: &'c [Candidate<'a>], among: Vec<usize>) -> Self {
        Chooser { files, role, left: among, reasons: Vec::new() }
    }

    /// Keeps the files that meet the first rule that any of them meets. If there is none, none is left.
    pub fn first_of(mut self, rules: &[FileRule]) -> Self {
        let met = rules.iter().find(|(_, holds)| self.left.iter().any(|&at| holds(at)));
        match met {
            Some((rule, holds)) => self.keep(rule, holds),
            None => {
                self.keep(&Vec::from_iter(rules.iter().map(|it| it.0)).join("; or "), &|_| false)
            }
        }
        self
    }

    /// Keeps the files that meet a rule, unless none does.
    pub fn prefer(mut self, rule: &str, holds: impl Fn(usize) -> bool) -> Self {
        if self.left.len() > 1 {
            let meeting: HashSet<usize> =
                self.left.iter().copied().filter(|&at| holds(at)).collect();
            if (1..self.left.len()).contains(&meeting.len()) {
                self.keep(rule, &|at| meeting.contains(&at));
            }
        }
        self
    }

    pub fn prefer_least(self, rule: &str, rank: impl Fn(usize) -> usize) -> Self {
        let least = self.left.iter().map(|&at| rank(at)).min();
        self.prefer(rule, |at| Some(rank(at)) == least)
    }

    fn keep(&mut self, rule: &str, holds: &dyn Fn(usize) -> bool) {
        let others: Vec<usize> = self.left.extract_if(.., |at| !holds(*at)).collect();
        if !others.is_empty() {
            info!(target: "file", "rules out {} as {}, for failing the rule \"{rule}\"", self.names(&others), self.role);
        }
        self.reasons.push(rule.to_owned());
    }

    fn names(&self, indices: &[usize]) -> String {
        text::list(indices.iter().map(|&at| self.files[at].handed_in_as))
    }

    /// The file that the others are copies, tests or helpers of. The error names those that remain.
    pub fn settle(self) -> Result<Option<usize>, String> {
        let chooser = self.without_copies_tests_and_helpers();
        if chooser.left.len() > 1 {
            let names = chooser.names(&chooser.left);
            return Err(format!("it is unclear which of {names} to grade"));
        }
        Ok(chooser.first())
    }

    /// For a choice that cannot cost points by itself: where no rule decides, the order does.
    pub fn settle_or_take_the_first(self) -> Option<usize> {
        let first = *self.left.first()?;
        let mut chooser = self.without_copies_tests_and_helpers();
        if chooser.left.len() > 1 {
            chooser.left = vec![first];
            chooser.reasons.push("it comes first among equals".to_owned());
        }
        chooser.first()
    }

    fn without_copies_tests_and_helpers(self) -> Self {
        if self.left.len() < 2 {
            return self;
        }
        let (files, all) = (self.files, self.left.clone());
        let (mut texts, used) = (HashSet::new(), UsedStems::by(files, &all));
        let originals: HashSet<&usize> =
            all.iter().filter(|&&at| texts.insert(&files[at].text)).collect();
        let names = all.iter().map(|&at| (files[at].stem(), files[at].file.extension())).collect();
        self.prefer("it is no copy of another", |at| originals.contains(&at))
            .prefer("it is no test or build script", |at| !files[at].is_sideline())
            .prefer("no other form of it comes first", |at| !gives_way(&files[at], &names))
            .prefer("it is a program", |at| files[at].is_program())
            .prefer("no other file has it as a helper", |at| {
                files[at].is_named_main() || !used.is_helper(&files[at])
            })
    }

    fn first(self) -> Option<usize> {
        let at = *self.left.first()?;
        let why = self.reasons.join(", and ");
        let why = if why.is_empty() { "it is the only one" } else { &why };
        info!(target: "file", "takes {} as {}, since {why}", self.names(&[at]), self.role);
        Some(at)
    }
}

/// Compiled JavaScript gives way to its TypeScript, and a notebook to the script of its name.
/// `names` are the stems and extensions of the files in question.
fn gives_way(file: &Candidate, names: &HashSet<(&str, &str)>) -> bool {
    let first = match file.file.extension() {
        "js" => "ts",
        "ipynb" => "py",
        _ => return false,
    };
    names.contains(&(file.stem(), first))
}

#[derive(Default)]
struct UsedStems<'a> {
    /// Those that a file named `main` refers to.
    by_main: HashSet<&'a str>,
    /// Those that a file of another name imports.
    imported: HashSet<&'a str>,
}

impl<'a> UsedStems<'a> {
    fn by(files: &'a [Candidate], all: &[usize]) -> UsedStems<'a> {
        let mut used = UsedStems::default();
        for file in all.iter().map(|&at| &files[at]) {
            let imported = file.outline().imported.iter().map(String::as_str);
            used.imported.extend(imported.filter(|name| *name != file.stem()));
            if file.is_named_main() {
                used.by_main.extend(file.outline().modules());
            }
        }
        used
    }

    fn is_helper(&self, file: &Candidate) -> bool {
        self.by_main.contains(file.stem())
            || self.imported.contains(file.stem()) && !file.is_program()
    }
}
