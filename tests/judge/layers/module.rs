//! The names that one module defines, brings in and mentions.

use std::collections::BTreeSet;

use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree};

/// `a::b` is `["a", "b"]`. A module is named by its path from the crate's root.
pub type Segments = Vec<String>;

/// One module in one file. With a file for each system, several have the same path.
#[derive(Default)]
pub struct Module {
    pub path: Segments,
    pub file: String,
    pub defines: BTreeSet<String>,
    /// The name that each `use` brings in, with what it stands for.
    pub aliases: Vec<(String, Segments)>,
    pub globs: Vec<Segments>,
    /// Every path in its code and in its private `use` items.
    pub mentions: BTreeSet<Segments>,
}

impl Module {
    fn add_use(&mut self, tree: &UseTree, mut path: Segments, is_reexport: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.unraw().to_string());
                return self.add_use(&step.tree, path, is_reexport);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.add_use(tree, path.clone(), is_reexport));
            }
            UseTree::Glob(_) => {
                self.mentions.extend((!is_reexport).then(|| path.clone()));
                return self.globs.push(path);
            }
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.unraw().to_string())),
        };
        if name != "self" {
            path.push(name.unraw().to_string());
        }
        self.mentions.extend((!is_reexport).then(|| path.clone()));
        self.aliases.push((alias.unwrap_or_else(|| path.last().unwrap().clone()), path));
    }

    /// A macro's arguments need not be Rust, so paths are picked from their tokens.
    fn add_paths_among(&mut self, mut tokens: syn::buffer::Cursor) {
        let mut path = Segments::new();
        let mut colons = 0;
        let mut is_field = false;
        while let Some((token, rest)) = tokens.token_tree() {
            let text = token.to_string();
            if let Some((inside, ..)) = tokens.any_group() {
                self.add_paths_among(inside);
            } else if tokens.ident().is_some() && !is_field {
                if colons != 2 {
                    self.add_path(std::mem::take(&mut path));
                }
                path.push(text.clone());
            }
            colons = if text == ":" { colons + 1 } else { 0 };
            is_field = text == ".";
            tokens = rest;
        }
        self.add_path(path);
    }

    /// A lone name in lower case is most often a variable, so it only counts when it is called.
    fn add_path(&mut self, path: Segments) {
        if path.len() > 1 || path.first().is_some_and(|name| name.starts_with(char::is_uppercase)) {
            self.mentions.insert(path);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        if !is_test_item(item) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
        if !is_for_tests(&function.attrs) {
            visit::visit_impl_item_fn(self, function);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&item.tree, Vec::new(), !matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if let syn::Expr::Path(called) = &*call.func {
            self.mentions.insert(segments(&called.path));
        }
        visit::visit_expr_call(self, call);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_path(segments(path));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.add_path(segments(&call.path));
        self.add_paths_among(syn::buffer::TokenBuffer::new2(call.tokens.clone()).begin());
    }
}

fn segments(path: &syn::Path) -> Segments {
    path.segments.iter().map(|segment| segment.ident.unraw().to_string()).collect()
}

pub fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        Item::Union(item) => &item.ident,
        _ => return None,
    };
    Some(name.unraw().to_string())
}

pub fn is_test_item(item: &Item) -> bool {
    is_for_tests(match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => return false,
    })
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions
        .any(|condition| condition.parse_args::<syn::Ident>().is_ok_and(|name| name == "test"))
}
