//! Reads a crate's source, and works out which files each file imports from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::{Attribute, Item};

use super::module::{Module, Segments, is_test_item, name_of};

/// For each file, what it imports from: other files, and paths outside the crate.
pub type Graph = BTreeMap<String, BTreeSet<String>>;

#[derive(Default)]
pub struct Imports {
    pub files: Graph,
    /// Paths such as `std::fs::read`.
    pub external: Graph,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Module(Segments),
    Item { file: String },
    External(String),
}

/// Files are named relative to `src`, which holds `lib.rs`.
pub fn read(src: &Path) -> Imports {
    let mut tree = Tree { src: src.to_owned(), modules: Vec::new() };
    tree.read_file(&src.join("lib.rs"), &[], src);
    let mut imports = Imports::default();
    for module in &tree.modules {
        let files = imports.files.entry(module.file.clone()).or_default();
        let external = imports.external.entry(module.file.clone()).or_default();
        for mention in &module.mentions {
            for target in tree.resolve(&module.path, mention, &mut Vec::new()) {
                match target {
                    Target::Item { file } => _ = files.insert(file),
                    Target::External(path) => _ = external.insert(path),
                    // What is taken from a module counts where it is named.
                    Target::Module(_) => {}
                }
            }
        }
        // Its own file is no import, and nor is the one that replaces it on another system.
        for variant in tree.modules.iter().filter(|other| other.path == module.path) {
            files.remove(&variant.file);
        }
    }
    imports
}

struct Tree {
    src: PathBuf,
    modules: Vec<Module>,
}

/// The names that are being looked up, each in a module. Globs may lead back to one of them.
type Trail = Vec<(Segments, String)>;

impl Tree {
    /// `folder` holds the files of its own modules.
    fn read_file(&mut self, file: &Path, path: &[String], folder: &Path) {
        let parsed = syn::parse_file(&fs::read_to_string(file).unwrap());
        let parsed = parsed.unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        self.read_module(&parsed.items, file, path, folder);
    }

    fn read_module(&mut self, items: &[Item], file: &Path, path: &[String], folder: &Path) {
        let name = file.strip_prefix(&self.src).unwrap().to_string_lossy().into_owned();
        let mut module = Module { path: path.to_vec(), file: name, ..Module::default() };
        for item in items.iter().filter(|item| !is_test_item(item)) {
            if let Item::Mod(inner) = item {
                self.read_inner(inner, file, path, folder);
            } else {
                module.defines.extend(name_of(item));
                module.visit_item(item);
            }
        }
        self.modules.push(module);
    }

    fn read_inner(&mut self, inner: &syn::ItemMod, file: &Path, outer: &[String], folder: &Path) {
        let name = inner.ident.unraw().to_string();
        let folder = folder.join(&name);
        let path = [outer, &[name]].concat();
        let stated: Vec<String> = inner.attrs.iter().filter_map(stated_path).collect();
        if let Some((_, items)) = &inner.content {
            self.read_module(items, file, &path, &folder);
        } else if stated.is_empty() {
            let plain = folder.with_extension("rs");
            let file = if plain.exists() { plain } else { folder.join("mod.rs") };
            self.read_file(&file, &path, &folder);
        }
        for stated in stated {
            let file = file.with_file_name(stated);
            self.read_file(&file, &path, file.parent().unwrap());
        }
    }

    /// What a path that is written in the module `from` stands for.
    fn resolve(&self, from: &[String], path: &[String], trail: &mut Trail) -> BTreeSet<Target> {
        let mut targets = self.look_up(from, &path[0], trail);
        if targets.is_empty() && path[0] == "std" {
            targets.insert(Target::External("std".to_owned()));
        }
        for name in &path[1..] {
            for target in std::mem::take(&mut targets) {
                match target {
                    Target::Module(module) => targets.extend(self.look_up(&module, name, trail)),
                    Target::External(outer) => {
                        _ = targets.insert(Target::External(format!("{outer}::{name}")))
                    }
                    Target::Item { .. } => _ = targets.insert(target),
                }
            }
        }
        targets
    }

    fn look_up(&self, within: &[String], name: &str, trail: &mut Trail) -> BTreeSet<Target> {
        match name {
            "crate" => return [Target::Module(Vec::new())].into(),
            "self" => return [Target::Module(within.to_vec())].into(),
            "super" => return [Target::Module(within[..within.len() - 1].to_vec())].into(),
            _ => {}
        }
        let step = (within.to_vec(), name.to_owned());
        let mut found = BTreeSet::new();
        let child = [within, &[name.to_owned()]].concat();
        if self.modules.iter().any(|module| module.path == child) {
            found.insert(Target::Module(child));
        }
        if !trail.contains(&step) {
            trail.push(step);
            for module in self.modules.iter().filter(|module| module.path == within) {
                found.extend(self.look_up_named(module, name, trail));
            }
            if found.is_empty() {
                found = self.look_up_in_globs(within, name, trail);
            }
            trail.pop();
        }
        found
    }

    fn look_up_named(&self, module: &Module, name: &str, trail: &mut Trail) -> BTreeSet<Target> {
        let mut found = BTreeSet::new();
        if module.defines.contains(name) {
            found.insert(Target::Item { file: module.file.clone() });
        }
        for (_, path) in module.aliases.iter().filter(|(alias, _)| alias == name) {
            found.extend(self.resolve(&module.path, path, trail));
        }
        found
    }

    fn look_up_in_globs(
        &self,
        within: &[String],
        name: &str,
        trail: &mut Trail,
    ) -> BTreeSet<Target> {
        let mut found = BTreeSet::new();
        let modules = self.modules.iter().filter(|module| module.path == within);
        // A glob's own first name is not sought among the globs.
        for glob in modules.flat_map(|module| &module.globs).filter(|glob| glob[0] != name) {
            for target in self.resolve(within, glob, trail) {
                if let Target::Module(source) = target {
                    found.extend(self.look_up(&source, name, trail));
                }
            }
        }
        found
    }
}

/// The file in `#[path = "…"]` or in `#[cfg_attr(…, path = "…")]`.
fn stated_path(attribute: &Attribute) -> Option<String> {
    let mut settings = vec![attribute.meta.clone()];
    if attribute.path().is_ident("cfg_attr") {
        let list = syn::punctuated::Punctuated::<syn::Meta, syn::Token![,]>::parse_terminated;
        settings.extend(attribute.parse_args_with(list).unwrap());
    }
    let path = settings.iter().find(|setting| setting.path().is_ident("path"))?;
    match &path.require_name_value().unwrap().value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(file), .. }) => Some(file.value()),
        _ => None,
    }
}
