//! The source is in layers: no files import each other, and scoring reads no disk.

mod imports;
mod module;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::sync::LazyLock;

use self::imports::{Graph, Imports};
use crate::lab::{Lab, PROJECT};

static OURS: LazyLock<Imports> = LazyLock::new(|| imports::read(&Path::new(PROJECT).join("src")));

/// The shortest way from `start` back to itself.
fn circle_through<'a>(graph: &'a Graph, start: &'a str) -> Option<Vec<&'a str>> {
    let mut ways = VecDeque::from([vec![start]]);
    let mut seen = BTreeSet::new();
    while let Some(way) = ways.pop_front() {
        for next in graph.get(*way.last().unwrap()).into_iter().flatten() {
            let longer = [&way[..], &[next.as_str()]].concat();
            if next == start {
                return Some(longer);
            }
            if seen.insert(next) {
                ways.push_back(longer);
            }
        }
    }
    None
}

/// Enough circles to show everything that is in one.
fn circles(graph: &Graph) -> Vec<String> {
    let mut shown = BTreeSet::new();
    let mut circles = Vec::new();
    for start in graph.keys() {
        if !shown.contains(start.as_str())
            && let Some(circle) = circle_through(graph, start)
        {
            circles.push(circle.join(" -> "));
            shown.extend(circle);
        }
    }
    circles
}

fn top_level_module(file: &str) -> &str {
    file.split(['/', '.']).next().unwrap()
}

fn between_top_level_modules(files: &Graph) -> Graph {
    let mut modules: Graph = BTreeMap::new();
    for (file, imported) in files {
        let own = top_level_module(file);
        let others =
            imported.iter().map(|file| top_level_module(file)).filter(|other| *other != own);
        modules.entry(own.to_owned()).or_default().extend(others.map(str::to_owned));
    }
    modules
}

fn disk_use_by_score(imports: &Imports) -> Vec<String> {
    let mut uses = Vec::new();
    for file in imports.files.keys().filter(|file| top_level_module(file) == "score") {
        let of_store = imports.files[file].iter().filter(|used| top_level_module(used) == "store");
        let of_fs = imports.external[file].iter().filter(|used| used.starts_with("std::fs"));
        uses.extend(of_store.chain(of_fs).map(|used| format!("{file} uses {used}")));
    }
    uses
}

#[track_caller]
fn assert_none(found: &[String]) {
    assert!(found.is_empty(), "\n{}\n", found.join("\n"));
}

#[test]
fn no_files_import_each_other() {
    assert!(OURS.files["lib.rs"].contains("sandbox/unix.rs"), "the source was not understood");
    assert_none(&circles(&OURS.files));
}

#[test]
fn no_top_level_modules_import_each_other() {
    assert_none(&circles(&between_top_level_modules(&OURS.files)));
}

#[test]
fn scoring_reads_no_disk() {
    assert!(OURS.files.contains_key("score/mod.rs"));
    assert_none(&disk_use_by_score(&OURS));
}

fn made_up(files: &[(&str, &str)]) -> Imports {
    let lab = Lab::empty();
    for (name, source) in files {
        lab.write(name, source);
    }
    imports::read(lab.0.path())
}

/// `a` imports `b/inner.rs` through a re-export, and that imports `c_unix.rs`, which holds `last`.
fn circles_with(last: &str) -> Vec<String> {
    let imports = made_up(&[
        ("lib.rs", "mod a; mod b; #[cfg_attr(unix, path = \"c_unix.rs\")] mod c; pub use a::A;"),
        ("a.rs", "use crate::b::B; pub struct A(B); pub fn make() {}"),
        ("b/mod.rs", "mod inner; pub use inner::*;"),
        ("b/inner.rs", "pub struct B(crate::c::C);"),
        ("c_unix.rs", &format!("pub struct C; {last}")),
    ]);
    circles(&imports.files)
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    for last in [
        "use crate::a::A;",
        "use crate::{A as Other};",
        "fn f(_: super::a::A) {}",
        "use crate::a::{self}; fn f() { a::make() }",
        "use super::*; fn f(_: A) {}",
        "use crate::a::*; fn f() { make() }",
        "fn f() { use crate::a::make; }",
        "fn f() { println!(\"{:?}\", (1, crate::a::make())) }",
        "mod inline { use super::super::a::A; }",
        "pub use crate::a::A; impl A {}",
    ] {
        assert_eq!(circles_with(last), ["a.rs -> b/inner.rs -> c_unix.rs -> a.rs"], "{last}");
    }
}

#[test]
fn tests_reexports_and_comments_make_no_circle() {
    for last in [
        "",
        "pub use crate::a::A;",
        "#[cfg(test)] mod tests { use crate::a::A; }",
        "impl C { #[cfg(test)] fn f(_: crate::a::A) {} }",
        "/// See [`crate::a::A`].\nconst TEXT: &str = \"crate::a::A\";",
        "use crate::a::*; fn f(make: u8) -> u8 { make }",
    ] {
        assert_none(&circles_with(last));
    }
}

#[test]
fn a_circle_of_modules_is_found_where_no_files_are_in_one() {
    let imports = made_up(&[
        ("lib.rs", "mod a; mod b;"),
        ("a.rs", "pub mod low; use crate::b::B;"),
        ("a/low.rs", "pub struct Low;"),
        ("b.rs", "pub struct B(crate::a::low::Low);"),
    ]);
    assert_none(&circles(&imports.files));
    assert_eq!(circles(&between_top_level_modules(&imports.files)), ["a -> b -> a"]);
}

#[test]
fn disk_use_by_scoring_is_found() {
    for (source, used) in [
        ("use std::{fmt, fs};", "std::fs"),
        ("fn f() { std::fs::read(\"x\"); }", "std::fs::read"),
        ("use crate::store; fn f() { store::open() }", "store.rs"),
    ] {
        let imports = made_up(&[
            ("lib.rs", "mod score; mod store;"),
            ("score.rs", source),
            ("store.rs", "pub fn open() {}"),
        ]);
        assert_eq!(disk_use_by_score(&imports), [format!("score.rs uses {used}")]);
    }
}

#[test]
fn the_files_of_one_module_for_two_systems_make_no_circle() {
    let both = r#"#[cfg_attr(unix, path = "u.rs")] #[cfg_attr(windows, path = "w.rs")] mod os;"#;
    let source = "pub struct Own; impl Own {}";
    let imports = made_up(&[("lib.rs", both), ("u.rs", source), ("w.rs", source)]);
    assert_eq!(imports.files.len(), 3);
    assert_none(&circles(&imports.files));
}
