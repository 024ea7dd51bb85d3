//! Makes a file of tests compile against unfinished work, so that a missing function costs only the
//! tests that need it.
//!
//! A function with an error gets a *stub* for its body, which ends the run. Any other item with an
//! error is taken out, and its users fail in the next round. A test that is stubbed or taken out is
//! not run. One that reaches a stub, through a helper or a hook, is stopped there.

mod clashes;
mod compilers;
mod draft;

use std::collections::HashMap;

use tracing::info;

pub use self::clashes::is_about_a_new_name;
use self::compilers::{CompileError, Place};
pub use self::compilers::{Compiler, STUB_MARK};
use self::draft::{Change, Draft};
use super::driver::Built;
use super::workspace::{Made, Workspace, from_the_root, products};
use crate::basics::{Fault, text};
use crate::files::File;
use crate::sandbox::{Outcome, STDERR_FILE};
use crate::settings::{Language, Test};
use crate::syntax::{self, Item};
use crate::toolchain::{Call, first_error};

/// The names of a test's class or module, and of its function.
pub type NamesOf = fn(&Test) -> (&str, &str);

/// Why a stub ended the run that wrote this.
pub fn reason_of_stub(written: &str) -> Option<&str> {
    written.split_once(STUB_MARK)?.1.lines().next()
}

/// An item, by what stays the same while its file is mended.
#[derive(PartialEq, Eq, Hash)]
struct ItemKey {
    path: String,
    line: usize,
    owner: String,
    name: String,
}

impl ItemKey {
    fn of(path: &str, source: &str, item: &Item) -> ItemKey {
        let line = source[..item.range.start].matches('\n').count();
        ItemKey { path: path.to_owned(), line, owner: item.owner.clone(), name: item.name.clone() }
    }
}

pub struct Mender<'m, 'a> {
    workspace: &'m Workspace<'m, 'a>,
    compiler: Compiler,
    names_of: NamesOf,
    /// The suite's sources as they came, and as they are now.
    given: Vec<File>,
    files: Vec<File>,
    /// What the compiler said of each item that has been stubbed or taken out.
    broken: HashMap<ItemKey, String>,
    first_complaint: Option<String>,
}

impl<'m, 'a> Mender<'m, 'a> {
    pub fn new(
        workspace: &'m Workspace<'m, 'a>,
        compiler: Compiler,
        names_of: NamesOf,
        files: Vec<File>,
    ) -> Mender<'m, 'a> {
        let (given, broken) = (files.clone(), HashMap::new());
        Mender { workspace, compiler, names_of, given, files, broken, first_complaint: None }
    }

    fn language(&self) -> &Language {
        self.workspace.language(self.compiler.language())
    }

    /// The call, with the sources as they are now in place of those that it has.
    pub fn in_call(&self, mut call: Call) -> Call {
        for file in &mut call.files {
            if let Some(at) = self.given.iter().position(|given| given.path == file.path) {
                *file = self.files[at].clone();
            }
        }
        call
    }

    /// Runs a build, mending what it complains of until it works. If it never does, this is its
    /// first complaint.
    pub fn build(&mut self, call: Call) -> Result<Made, Fault> {
        let mut first = None;
        loop {
            let call = Call { collects_stderr: true, ..self.in_call(call.clone()) };
            let (mut outcome, complaint) = self.workspace.attempt(call)?;
            let said = take_stderr(&mut outcome);
            let Some(complaint) = complaint else { return Ok(Ok(products(&outcome))) };
            let first = first.get_or_insert(complaint);
            if !self.rename_clashes(&said) && !self.mend(&said) {
                return Ok(Err(first.clone()));
            }
        }
    }

    /// Mends the errors in a compiler's output. Returns whether it changed anything.
    pub fn mend(&mut self, said: &str) -> bool {
        if self.workspace.suite.has_to_build_whole() {
            return false;
        }
        let mut drafts = Vec::from_iter(self.files.iter().map(|it| Draft::of(self.language(), it)));
        for error in self.compiler.errors(said) {
            self.charge(&error, &mut drafts);
        }
        let mut has_changed = false;
        for (at, draft) in drafts.into_iter().enumerate().filter(|(_, it)| !it.changes.is_empty()) {
            self.files[at].bytes = self.apply(draft).into_bytes().into();
            has_changed = true;
        }
        if has_changed {
            info!(target: "rounds", "some tests do not compile, so the others are built without them");
        }
        has_changed
    }

    /// Charges an error to the first of its places that is in an item.
    fn charge(&self, error: &CompileError, drafts: &mut [Draft]) {
        let text = error.text.trim_start_matches("./");
        for place in &error.places {
            let Some(draft) = drafts.iter_mut().find(|draft| is_at(&draft.path, place)) else {
                continue;
            };
            if draft.charge(self.language(), draft.span_of(place), text, &|it| self.may_go(it)) {
                return;
            }
        }
    }

    /// Whether every test that would miss an item then fails.
    fn may_go(&self, item: &Item) -> bool {
        let tests = &self.workspace.suite.tests;
        let uses = |file: &File| {
            syntax::words(self.language(), &file.text())
                .iter()
                .filter(|word| **word == item.name)
                .count()
        };
        // A variable that nothing names is there for what making it does.
        let is_a_guard = || item.is_a_variable && self.given.iter().map(uses).sum::<usize>() == 1;
        tests.iter().any(|test| (self.names_of)(test).1 == item.name)
            || !item.acts_by_itself && !is_a_guard()
    }

    /// A draft's text with its changes made.
    fn apply(&mut self, draft: Draft) -> String {
        let mut edits = Vec::new();
        for Change { range, is_a_stub, complaint } in &draft.changes {
            let is_hit = |item: &&Item| {
                item.body.as_ref() == Some(range) || range.contains(&item.range.start)
            };
            for item in draft.items.iter().filter(is_hit) {
                let key = ItemKey::of(&draft.path, &draft.text, item);
                self.broken.entry(key).or_insert(complaint.clone());
            }
            self.first_complaint.get_or_insert(complaint.clone());
            let stub = || self.compiler.stub(&(STUB_MARK.to_owned() + &as_literal(complaint)));
            edits.push((range.clone(), if *is_a_stub { stub() } else { String::new() }));
        }
        // Of two edits that begin together, the larger is made.
        edits.sort_by_key(|(range, _)| usize::MAX - range.end);
        syntax::with_replaced(self.language(), &draft.text, edits)
    }

    /// Renames what the tests define for themselves, where a compiler says that the work has that
    /// name too. Returns whether there was any.
    pub fn rename_clashes(&mut self, said: &str) -> bool {
        clashes::names_in(said).iter().filter(|name| self.rename(name)).count() > 0
    }

    /// Renames a function, type or variable of the tests, if the work mentions one of that name.
    pub fn rename(&mut self, name: &str) -> bool {
        let workspace = self.workspace;
        let tests = &workspace.suite.tests;
        let is_of_a_test = |test: &Test| <[&str; 2]>::from((self.names_of)(test)).contains(&name);
        let mut work = workspace.own_files().filter(|file| workspace.is_work(&file.path));
        let is_renamed = !workspace.suite.has_to_build_whole()
            && !tests.iter().any(is_of_a_test)
            && work.any(|file| text::mentions(&file.text(), name))
            && clashes::rename(workspace.language(self.compiler.language()), &mut self.files, name);
        if is_renamed {
            info!(target: "rounds", "the work has a name that the tests use for a helper, so theirs is renamed");
        }
        is_renamed
    }

    /// Adds the tests that are not to be run.
    pub fn tell(self, built: &mut Built) {
        if self.broken.is_empty() {
            return;
        }
        let mut functions = Vec::new();
        for file in &self.given {
            let text = file.text();
            let items = syntax::items(self.language(), &text);
            let items = items.iter().filter(|item| item.body.is_some());
            functions.extend(items.map(|item| ItemKey::of(&file.path, &text, item)));
        }
        for test in &self.workspace.suite.tests {
            let own = functions_of(test, (self.names_of)(test), &functions);
            let complaints: Option<Vec<_>> = own.iter().map(|it| self.broken.get(it)).collect();
            if let Some(complaint) = complaints.unwrap_or_default().first() {
                built.lost.insert(test.id.clone(), (*complaint).clone());
            }
        }
        built.why_mended = self.first_complaint;
    }
}

/// The functions that a test may be. One that a class inherits is in another class, or another file.
fn functions_of<'f>(test: &Test, names: (&str, &str), all: &'f [ItemKey]) -> Vec<&'f ItemKey> {
    let (owner, name) = names;
    let fit = |key: &ItemKey| (key.path == test.file, key.owner == owner);
    let mut named = Vec::from_iter(all.iter().filter(|key| key.name == name));
    let best = named.iter().map(|key| fit(key)).max();
    named.retain(|key| Some(fit(key)) == best);
    named
}

/// All that a call wrote to standard error, if it collects that.
pub fn take_stderr(outcome: &mut Outcome) -> String {
    let whole = outcome.files.extract_if(.., |file| file.path == STDERR_FILE).next();
    from_the_root(&whole.map_or(outcome.stderr.clone(), |file| file.text())).into_owned()
}

fn is_at(path: &str, place: &Place) -> bool {
    let mut parts = Vec::new();
    for part in place.path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop().is_none() {
            parts.push(part);
        }
    }
    parts.join("/") == path
}

/// A complaint's gist, fit to stand between quotes in any language.
fn as_literal(complaint: &str) -> String {
    let plain = |c: char| match c {
        '"' | '‘' | '’' => '\'',
        '\\' | '?' => ' ',
        ' '..='~' => c,
        _ => ' ',
    };
    first_error(complaint).chars().map(plain).collect()
}
