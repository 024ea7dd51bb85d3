//! What a program calls, imports and is made of, for the checks `forbid` and `uses`.

mod constructs;
mod containers;
mod facts;
mod recursion;
mod walk;

use std::collections::{HashMap, HashSet};

pub use self::constructs::Construct;
pub use self::facts::Sighting;
use self::facts::{Facts, Mention, parts};
use super::languages;
use crate::files::{is_header, stem_and_extension};
use crate::model::Source;
use crate::settings::Language;

pub struct Usage<'s> {
    files: Vec<(&'s Source, Facts)>,
    /// A method can be called by its name alone, from within its class.
    has_implicit_self: bool,
    /// What all the files define.
    functions: HashMap<String, Defined>,
    classes: HashSet<String>,
    stems: HashSet<&'s str>,
}

/// How the functions of one name are defined.
#[derive(Clone, Copy, Default)]
struct Defined {
    as_method: bool,
    outside_classes: bool,
}

impl<'s> Usage<'s> {
    /// The error is the path of a source that has no tree.
    pub fn of(language: &Language, sources: &'s [Source]) -> Result<Usage<'s>, &'s str> {
        let syntax = languages::of(language);
        let is_code = |source: &&Source| {
            let path = &source.path;
            language.reads(stem_and_extension(path).1)
                || is_header(path)
                || super::notebook::is_one(path)
        };
        let mut files = Vec::new();
        for source in sources.iter().take(1).chain(sources.iter().skip(1).filter(is_code)) {
            files.push((source, walk::facts_of(syntax, &source.text).ok_or(&*source.path)?));
        }
        let mut functions: HashMap<String, Defined> = HashMap::new();
        for function in files.iter().flat_map(|(_, facts)| &facts.functions) {
            let defined = functions.entry(function.name.clone()).or_default();
            defined.as_method |= function.class.is_some();
            defined.outside_classes |= function.class.is_none();
        }
        let classes = files.iter().flat_map(|(_, facts)| facts.classes.iter().cloned()).collect();
        let stems = files.iter().map(|(source, _)| stem_and_extension(&source.path).0).collect();
        Ok(Usage {
            files,
            has_implicit_self: syntax.has_implicit_self(),
            functions,
            classes,
            stems,
        })
    }

    /// The sources in which the parser had to skip something.
    pub fn partly_read(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|(_, facts)| !facts.is_sound).map(|(source, _)| &*source.path)
    }

    /// A use of a function, whoever defines it.
    pub fn any_call(&self, name: &str) -> Option<Sighting<'s>> {
        let name = parts(name);
        self.surest(|facts, mention| facts.is_use_of(mention, &name).then_some(true))
    }

    /// A use of a function that is not the student's own of that name.
    pub fn library_call(&self, name: &str) -> Option<Sighting<'s>> {
        let name = parts(name);
        self.surest(|facts, mention| {
            facts.is_use_of(mention, &name).then(|| self.is_foreign(facts, mention))?
        })
    }

    pub fn import(&self, name: &str) -> Option<Sighting<'s>> {
        let name = parts(name);
        for (source, facts) in &self.files {
            if let Some((_, line)) =
                facts.imports.iter().find(|(import, _)| import.starts_with(&name))
            {
                return Some(Sighting { source, line: *line, is_sure: true });
            }
        }
        // A name may also be written out in full, or come in through a `*`.
        self.surest(|facts, mention| {
            let is_own = mention.path.len() == 1
                && (facts.variables.contains(mention.name()) || self.defines(mention.name()));
            let is_it = name.len() > 1 && !is_own && facts.may_start_with(mention, &name);
            is_it.then_some(true)
        })
    }

    pub fn construct(&self, construct: Construct) -> Option<Sighting<'s>> {
        if construct == Construct::Recursion {
            return recursion::find(&self.files, self.has_implicit_self);
        }
        self.files.iter().find_map(|(source, facts)| {
            let (_, line) = facts.constructs.iter().find(|(found, _)| construct.covers(*found))?;
            Some(Sighting { source, line: *line, is_sure: true })
        })
    }

    /// The first mention that `test` is sure of, or else the first that it is in doubt about.
    fn surest(&self, test: impl Fn(&Facts, &Mention) -> Option<bool>) -> Option<Sighting<'s>> {
        let mut found = Vec::new();
        for (source, facts) in &self.files {
            for mention in &facts.mentions {
                found.extend(test(facts, mention).map(|is_sure| Sighting {
                    source,
                    line: mention.line,
                    is_sure,
                }));
            }
        }
        found.into_iter().min_by_key(|sighting| !sighting.is_sure)
    }

    fn defines(&self, name: &str) -> bool {
        self.functions.contains_key(name) || self.has_class(name)
    }

    fn has_class(&self, name: &str) -> bool {
        self.classes.contains(name)
    }

    fn has_class_or_file(&self, name: &str) -> bool {
        self.has_class(name) || self.stems.contains(name)
    }

    /// Whether what is called is surely not the student's own, or only perhaps. None if it is theirs.
    fn is_foreign(&self, facts: &Facts, mention: &Mention) -> Option<bool> {
        let name = mention.name();
        let head = &mention.path[0];
        if let Some(target) = facts.imported_as(head).filter(|_| !mention.is_on_a_value) {
            let is_from_own_file = target.iter().any(|part| self.has_class_or_file(part));
            let last = if mention.path.len() == 1 { target.last()? } else { name };
            return (!is_from_own_file || !self.defines(last)).then_some(true);
        }
        let own = self.functions.get(name).copied().unwrap_or_default();
        if mention.is_bare() {
            let is_own = own.outside_classes
                || own.as_method && self.has_implicit_self
                || self.has_class(name);
            return (!is_own).then(|| !facts.parameters.contains(name));
        }
        let receiver = mention.path.len().checked_sub(2).map_or("", |at| &mention.path[at]);
        let is_on_own = mention.is_on_self() || self.has_class(receiver);
        let is_on_library = head == "std"
            || facts.is_on_a_container(mention)
            || receiver.starts_with(char::is_uppercase) && !self.has_class(receiver);
        if is_on_own && self.functions.contains_key(name) {
            return None;
        }
        Some(!own.as_method || is_on_library)
    }
}
