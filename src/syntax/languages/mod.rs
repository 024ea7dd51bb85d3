//! One module for each language, and the list of them.

mod c;
mod cpp;
mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod python;
mod ruby;
mod rust;
mod shell;
mod typescript;
mod unknown;

pub use self::unknown::comments as usual_comments;
use super::language::Syntax;
use crate::settings::{Language, Rules};

pub fn of(language: &Language) -> &'static dyn Syntax {
    match language.rules {
        // In a config, `rules = "c"` also stands for C++.
        Some(Rules::C) if language.extension() != "c" => &cpp::CPP,
        Some(Rules::C) => &c::C,
        Some(Rules::Cpp) => &cpp::CPP,
        Some(Rules::Csharp) => &csharp::Csharp,
        Some(Rules::Go) => &go::Go,
        Some(Rules::Java) => &java::Java,
        Some(Rules::Javascript) => &javascript::Javascript,
        Some(Rules::Kotlin) => &kotlin::Kotlin,
        Some(Rules::Python) => &python::Python,
        Some(Rules::Ruby) => &ruby::Ruby,
        Some(Rules::Rust) => &rust::Rust,
        Some(Rules::Shell) => &shell::Shell,
        Some(Rules::Typescript) => &typescript::Typescript,
        None => &unknown::Unknown,
    }
}
