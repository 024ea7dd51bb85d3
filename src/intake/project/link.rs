//! For a project that is built by its language's own commands: which file to start, and which
//! sources to build with it.
//!
//! The start is the file that `files` names; or else a provided program; or else, of the required
//! programs that no other imports, the one named `main` or like the problem, or the only one. If
//! the sources do not build together, those that nothing refers to are left out.

use crate::config::Problem;
use crate::files::base_name;
use crate::intake::candidate::Candidate;
use crate::intake::chooser::{Chooser, FileRule};
use crate::intake::companions::{self, Evidence};
use crate::settings::{Group, Language, Languages};
use crate::syntax;
use crate::toolchain::{Helpers, ProjectTree, Sources};

/// The student's files, then the staff's.
struct Merged<'m> {
    files: Vec<Candidate<'m>>,
    own: usize,
    language: &'m Language,
    problem: &'m Problem,
    required: &'m [String],
}

/// Fills in which sources the tree links. Returns the other guesses at that.
pub fn choose(
    tree: &mut ProjectTree,
    sources: &Sources,
    problem: &Problem,
    languages: &Languages,
) -> Result<Vec<Helpers>, String> {
    let is_run =
        problem.groups.iter().any(Group::runs_the_program) && !sources.plan.is_by_commands();
    let all = sources.files.iter().chain(sources.provided());
    let merged = Merged {
        files: all.map(|file| Candidate::new(file, languages)).collect(),
        own: sources.files.len(),
        language: &sources.language,
        problem,
        required: &tree.settings.required,
    };
    let start = if is_run { merged.start()? } else { 0 };
    let mut tries = if sources.language.build_uses("{sources}") {
        vec![merged.linked(start, |_| true), merged.linked(start, |at| merged.is_asked_for(at))]
    } else {
        vec![merged.paths(start, merged.sources())]
    };
    tries.dedup();
    tree.linked = tries.remove(0);
    Ok(tries.into_iter().map(Helpers::Linked).collect())
}

impl Merged<'_> {
    fn sources(&self) -> impl Iterator<Item = usize> {
        (0..self.files.len())
            .filter(|&at| companions::is_written_in(&self.files[at], self.language))
    }

    fn is_required(&self, at: usize) -> bool {
        at < self.own && self.required.contains(&self.files[at].file.path)
    }

    fn is_asked_for(&self, at: usize) -> bool {
        at >= self.own || self.is_required(at)
    }

    fn start(&self) -> Result<usize, String> {
        let is_named = |at: usize| self.problem.names_file(&self.files[at].file.path);
        let is_program = |at: usize| self.files[at].is_program();
        // In an interpreted language, any file can be started.
        let may_start = |at: usize| at < self.own && (is_program(at) || !self.is_compiled());
        let counts = |at: usize| {
            self.is_required(at)
                || self.required.is_empty() && at < self.own && !self.files[at].is_sideline()
        };
        let is_imported = |at: usize| {
            let imports_it =
                |other: usize| self.files[other].outline().imported.contains(self.files[at].stem());
            !self.is_compiled()
                && self.sources().any(|other| other != at && counts(other) && imports_it(other))
        };
        let is_outermost = |at: usize| may_start(at) && counts(at) && !is_imported(at);
        let has_one_main = self.is_compiled() && syntax::allows_one_main(self.language);
        let is_stated = |at: usize| self.problem.names_its_files && is_named(at);
        let rules: [FileRule; 8] = [
            ("it is provided, and `files` names it", &|at| is_stated(at) && at >= self.own),
            ("it is a program that `files` names", &|at| {
                is_stated(at) && at < self.own && is_program(at) && !has_one_main
            }),
            ("it is a provided program", &|at| self.is_staff_main(at)),
            ("`files` names it", &|at| is_stated(at) && may_start(at)),
            ("nothing imports it, and it is named `main` or for the problem", &|at| {
                is_outermost(at) && (is_named(at) || self.files[at].is_named_main())
            }),
            ("nothing imports it", &is_outermost),
            ("it is a program that was asked for", &|at| counts(at) && is_program(at)),
            ("it has a `main`", &|at| {
                may_start(at) && !self.files[at].is_sideline() && self.is_compiled()
            }),
        ];
        let start = Chooser::new("the file to start", &self.files, self.sources().collect())
            .first_of(&rules)
            .prefer("it is named `main`", |at| self.files[at].is_named_main())
            .settle()
            .map_err(|why| format!("{why}; `files` in the config can name the one to start"))?;
        Ok(start.unwrap_or(0))
    }

    fn is_compiled(&self) -> bool {
        self.language.build_uses("{sources}")
    }

    /// A library may have a `main` of its own to test itself with, but does not use the student's work.
    fn is_staff_main(&self, at: usize) -> bool {
        let file = &self.files[at];
        if at < self.own || self.language.run_uses("{setup}") {
            return false;
        }
        if self.is_compiled() && syntax::allows_one_main(self.language) {
            return file.is_program();
        }
        let is_the_work = |own: &usize| self.is_required(*own) || self.required.is_empty();
        let mut work = self.sources().filter(|&own| own < self.own).filter(is_the_work);
        let uses_the_work =
            work.any(|own| file.outline().modules().any(|name| name == self.files[own].stem()));
        let is_imported = self
            .sources()
            .any(|other| other != at && self.files[other].outline().imported.contains(file.stem()));
        let may_start = file.is_program() || !self.is_compiled() && !file.is_sideline();
        may_start && !is_imported && (uses_the_work || file.is_named_main())
    }

    /// What `start` and the required files refer to, and the other helpers that `may_link` accepts.
    fn linked(&self, start: usize, may_link: impl Fn(usize) -> bool) -> Vec<String> {
        let name = |at: usize| base_name(&self.files[at].file.path);
        let is_a_copy = |at: usize| {
            !self.is_asked_for(at)
                && self.sources().any(|other| self.is_asked_for(other) && name(other) == name(at))
        };
        let (mut chosen, evidence) = (Vec::new(), Evidence::AnyReference);
        for user in self.sources().filter(|&at| at == start || at == 0 || self.is_required(at)) {
            chosen.extend(companions::of(&self.files, user, self.language, &may_link, evidence));
        }
        // A student's helper may have a `main` left in it, which is renamed.
        let is_helper_with_main = |at: usize| {
            let stem = self.files[at].stem();
            at < self.own && self.files[start].outline().imported.contains(stem)
        };
        let is_chosen =
            |&at: &usize| (chosen.contains(&at) || is_helper_with_main(at)) && !is_a_copy(at);
        self.paths(start, self.sources().filter(is_chosen))
    }

    fn paths(&self, start: usize, others: impl Iterator<Item = usize>) -> Vec<String> {
        let all = [start].into_iter().chain(others.filter(|&at| at != start));
        all.map(|at| self.files[at].file.path.clone()).collect()
    }
}
