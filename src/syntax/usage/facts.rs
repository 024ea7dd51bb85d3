//! What is known of one source: its functions, calls, imports and constructs.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::constructs::Construct;
use crate::model::Source;
use crate::syntax::language::Binding;

/// Where something was found.
#[derive(Clone, Copy)]
pub struct Sighting<'s> {
    pub source: &'s Source,
    pub line: usize,
    /// If not, only the types of the values could tell, and those are not known.
    pub is_sure: bool,
}

pub struct Function {
    pub name: String,
    pub class: Option<String>,
    pub parameters: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Called {
        arguments: Option<usize>,
    },
    /// Assigned or passed on, as in `key = sorted`.
    Value,
    Other,
}

/// A name in the code.
pub struct Mention {
    pub path: Vec<String>,
    /// Something that is no name comes before the path, as in `f(x).sort`.
    pub is_on_a_value: bool,
    pub role: Role,
    pub line: usize,
    /// The index of the function that it is in.
    pub within: Option<usize>,
}

impl Mention {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn is_bare(&self) -> bool {
        self.path.len() == 1 && !self.is_on_a_value
    }

    pub fn is_on_self(&self) -> bool {
        self.path.len() == 2 && matches!(&*self.path[0], "self" | "this" | "Self" | "cls")
    }
}

#[derive(Default)]
pub struct Facts {
    pub is_sound: bool,
    pub functions: Vec<Function>,
    pub classes: HashSet<String>,
    /// The names that the source gives to values of its own, and of those the parameters.
    pub variables: HashSet<String>,
    pub parameters: HashSet<String>,
    /// Those that hold a list, a set or a map of the library's.
    pub containers: HashSet<String>,
    pub mentions: Vec<Mention>,
    /// These two have the number of the line.
    pub imports: Vec<(Vec<String>, usize)>,
    pub constructs: Vec<(Construct, usize)>,
    /// What imports have made names stand for.
    aliases: HashMap<String, Vec<String>>,
    /// The modules whose names are all brought in, each with its last part first.
    opened: BTreeSet<Vec<String>>,
}

impl Facts {
    pub fn is_on_a_container(&self, mention: &Mention) -> bool {
        matches!(&mention.path[..], [.., receiver, _] if self.containers.contains(receiver))
    }

    /// A later import of a name replaces an earlier one.
    pub fn add_binding(&mut self, Binding { name, target }: Binding) {
        match name {
            Some(name) => _ = self.aliases.insert(name, parts(&target)),
            None => _ = self.opened.insert(reversed(&parts(&target))),
        }
    }

    /// What an import has made a name stand for.
    pub fn imported_as(&self, name: &str) -> Option<&[String]> {
        self.aliases.get(name).map(Vec::as_slice)
    }

    /// A mention's path with its import spelt out. None if it may as well come through a `*`.
    fn full_name(&self, mention: &Mention) -> Option<Vec<String>> {
        if mention.is_on_a_value {
            return Some(mention.path.clone());
        }
        Some([self.imported_as(&mention.path[0])?, &mention.path[1..]].concat())
    }

    /// Whether a mention may be of something within the module `name`, given the imports.
    pub fn may_start_with(&self, mention: &Mention, name: &[String]) -> bool {
        if let Some(full) = self.full_name(mention) {
            return full.starts_with(name);
        }
        (0..name.len()).any(|cut| {
            mention.path.starts_with(&name[cut..])
                && (cut == 0 || self.opened.contains(&reversed(&name[..cut])))
        })
    }

    fn may_end_with(&self, mention: &Mention, name: &[String]) -> bool {
        if let Some(full) = self.full_name(mention) {
            return full.ends_with(name);
        }
        mention.path.ends_with(name)
            || name.strip_suffix(&mention.path[..]).map(reversed).is_some_and(|module| {
                self.opened.range(module.clone()..).next().is_some_and(|it| it.starts_with(&module))
            })
    }

    /// Whether a mention calls a function whose name ends so, or takes it in order to call it later.
    pub fn is_use_of(&self, mention: &Mention, name: &[String]) -> bool {
        let head = &mention.path[0];
        let may_be_a_function = match mention.role {
            Role::Called { .. } => true,
            // What follows a variable and a dot may as well be a field.
            Role::Value => {
                !self.variables.contains(head) && !mention.is_on_self() && !mention.is_on_a_value
                    || self.imported_as(head).is_some()
            }
            Role::Other => false,
        };
        may_be_a_function && self.may_end_with(mention, name)
    }
}

fn reversed(path: &[String]) -> Vec<String> {
    path.iter().rev().cloned().collect()
}

/// `a.b`, `a::b` and `a/b` are all `a` and `b`.
pub fn parts(name: &str) -> Vec<String> {
    let name = name.trim_start_matches("node:").trim_end_matches("()");
    let parts =
        name.split(['.', ':', '/', '<', '>', '!']).map(str::trim).filter(|part| !part.is_empty());
    parts.map(str::to_owned).collect()
}
