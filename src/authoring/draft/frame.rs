//! What every reader fills in: a config, its files, and what to tell the instructor.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use toml::Value;

use super::flags::Flags;
use crate::basics::{Diagnostic, text};
use crate::files::File;

/// A class of one, who hands in the solution.
pub const SAMPLE_CLASS: &str = "fixtures/submissions";
pub const SAMPLE_STUDENT: &str = "sample-solution";
/// The folder of what students start with.
pub const STARTER: &str = "starter";

/// A list that would make a longer line gets a line for each item.
const WIDEST_LINE: usize = 100;

#[derive(Clone, Default)]
pub struct Draft {
    pub config: String,
    /// By their paths from the config.
    pub files: BTreeMap<String, Arc<[u8]>>,
    pub problems: Vec<Inferred>,
    /// The instructor's files that the draft has no use for.
    pub unused: Vec<String>,
    /// What the instructor should not miss, though the draft grades.
    pub cautions: Vec<String>,
    pub untranslated: Vec<Untranslated>,
    /// What the instructor has yet to supply or run.
    pub needs: Vec<String>,
    pub has_solution: bool,
    pub has_starter: bool,
    /// Nothing can be tried until `judge fetch` has run.
    pub awaits_fetch: bool,
    /// It lists Python packages, which this machine may have already.
    pub may_need_fetch: bool,
    /// Those that the config has so far.
    pub flags: Flags,
    /// Nothing can be tried until the folder that `reference` names has a solution.
    pub awaits_solution: bool,
    /// The draft to write instead, if what was taken for the solution does not get full marks.
    pub if_unsolved: Option<Box<Draft>>,
}

/// What was inferred of one problem, as a topic and a sentence each.
#[derive(Clone)]
pub struct Inferred {
    pub problem: String,
    pub lines: Vec<(&'static str, String)>,
}

/// Something that the assignment says and the config does not.
#[derive(Clone, PartialEq)]
pub struct Untranslated {
    /// What it is, and why.
    pub line: String,
    pub changes_scores: bool,
}

impl Draft {
    pub fn titled(title: &str) -> Draft {
        Draft { config: format!("title = {}\n", Value::from(title)), ..Draft::default() }
    }

    /// Starts a problem's table, and its list of findings.
    pub fn problem(&mut self, name: &str) {
        self.table(&format!("[problems.{name}]"));
        self.problems.push(Inferred { problem: name.to_owned(), lines: Vec::new() });
    }

    pub fn table(&mut self, header: &str) {
        self.config += &format!("\n{header}\n");
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>, comment: &str) {
        let comment = if comment.is_empty() { String::new() } else { format!("    # {comment}") };
        let value = value.into();
        let line = format!("{key} = {value}");
        self.config += &match value.as_array() {
            Some(items) if line.len() > WIDEST_LINE => {
                let lines: String = items.iter().map(|item| format!("    {item},\n")).collect();
                format!("{key} = [{comment}\n{lines}]\n")
            }
            _ => format!("{line}{comment}\n"),
        };
    }

    pub fn say(&mut self, topic: &'static str, finding: String) {
        self.problems.last_mut().expect("a problem was added").lines.push((topic, finding));
    }

    pub fn put(&mut self, path: String, bytes: Arc<[u8]>) -> Result<(), Diagnostic> {
        match self.files.entry(path) {
            Entry::Occupied(taken) if *taken.get() != bytes => {
                let error = format!("two different files would both be {}", taken.key());
                Err(Diagnostic::new(error).help("rename one, or draft each problem by itself"))
            }
            entry => {
                entry.or_insert(bytes);
                Ok(())
            }
        }
    }

    pub fn put_all<'f>(
        &mut self,
        prefix: &str,
        files: impl IntoIterator<Item = &'f File>,
    ) -> Result<(), Diagnostic> {
        for file in files {
            self.put(format!("{prefix}{}", file.path), file.bytes.clone())?;
        }
        Ok(())
    }

    /// Adds what students start with, which the trial grades as if one of them handed it in.
    pub fn add_starter<'f>(
        &mut self,
        prefix: &str,
        files: impl IntoIterator<Item = &'f File>,
    ) -> Result<(), Diagnostic> {
        for file in files {
            self.has_starter = true;
            self.put(format!("{STARTER}/{prefix}{}", file.path), file.bytes.clone())?;
        }
        Ok(())
    }

    /// Lists something without which scores differ from the assignment's own.
    pub fn leave_out(&mut self, what: impl AsRef<str>, why: impl AsRef<str>) {
        self.list(what.as_ref(), why.as_ref(), true);
    }

    /// Lists something that has no effect on scores.
    pub fn pass_over(&mut self, what: impl AsRef<str>, why: impl AsRef<str>) {
        self.list(what.as_ref(), why.as_ref(), false);
    }

    fn list(&mut self, what: &str, why: &str, changes_scores: bool) {
        let what = text::shorten(&text::single_spaced(what), 200);
        let entry = Untranslated { line: text::inert(&format!("{what}: {why}")), changes_scores };
        if !self.untranslated.contains(&entry) {
            self.untranslated.push(entry);
        }
    }

    pub fn need(&mut self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        if !self.needs.contains(&sentence) {
            self.needs.push(sentence);
        }
    }

    /// Says where the solution goes, for a problem that cannot be graded without one.
    pub fn await_solution(&mut self, folder: &str, required: &[String]) {
        self.awaits_solution = true;
        self.say("Solution", "none".to_owned());
        self.set("reference", folder, "put your solution there");
        let names = text::list(required.iter().map(|path| format!("{folder}/{path}")));
        self.need(format!("Put a solution in {names}, and run `judge reference`."));
    }

    /// For a problem whose cases say what they expect, and so can do without a solution.
    pub fn do_without_solution(&mut self, folder: &str) {
        self.say("Solution", "none, so your outputs are taken as right, untried".to_owned());
        self.need(format!(
            "A solution, to be sure that the tests can be passed: put it in {folder}/, and run `judge test {folder}`."
        ));
    }

    /// Whether it gives the scores that the assignment gave.
    pub fn is_whole(&self) -> bool {
        !self.untranslated.iter().any(|entry| entry.changes_scores)
    }

    /// The config, which ends with what it does not say.
    pub fn config_file(&self) -> String {
        let mut file = self.config.clone();
        if !self.untranslated.is_empty() {
            file += "\n# Not translated:\n";
        }
        for entry in &self.untranslated {
            let mark = if entry.changes_scores { "TO DO: " } else { "" };
            file += &format!("# - {mark}{}\n", entry.line);
        }
        file
    }
}
