//! What is decided about a submission's files.

use std::collections::{HashMap, HashSet};

use crate::files::File;
use crate::model::Unused;
use crate::toolchain::Sources;

pub struct Chosen {
    /// One for each selected problem.
    pub choices: Vec<Choice>,
    pub unused: Vec<Unused>,
    /// Those of the unused files that may hold the work, whatever else was found.
    pub may_hold_work: Vec<Unused>,
    /// The paths of the files that the config says are for no problem.
    pub ignored: HashSet<String>,
    /// By its path as handed in, the name that a file was meant to have, where that is another.
    pub meant_names: HashMap<String, String>,
}

pub enum Choice {
    Found(Box<Work>),
    /// Something was handed in for a problem that is only marked by hand.
    Document(Document),
    Missing,
    /// None of a project's required files is there, and this says which they are.
    Lacking(String),
    /// Something was handed in for this problem, but it cannot be graded as it is.
    Unclear(String),
    /// Something was handed in that may or may not be for this problem.
    Stray(String),
}

/// One problem's program, as it was found.
pub struct Work {
    pub sources: Sources,
    /// The files that it was made of.
    pub taken: Vec<Taken>,
    /// The student's own name for the main file, unless the LMS lost it.
    pub own_name: Option<String>,
    /// For the student.
    pub notes: Vec<String>,
    pub guesses: Guesses,
}

/// The files of a problem that has no program.
pub struct Document {
    /// Empty if they were all too large to hold.
    pub taken: Vec<Taken>,
    /// None is named for the problem, so other problems' markers see them too.
    pub is_guess: bool,
}

/// A file that is part of the work.
#[derive(Clone)]
pub struct Taken {
    /// Within the work.
    pub path: String,
    /// As it was handed in.
    pub original: File,
}

/// For staff.
#[derive(Default)]
pub struct Guesses {
    /// The main file's path as it was handed in.
    pub main_as_handed_in: String,
    /// Other programs that the student may have meant instead.
    pub rivals: Vec<String>,
    /// The main file has the very name that was asked for, and no rival has one like it.
    pub is_plain_choice: bool,
    /// What was mended in the files, and so may be the cause if the program fails.
    pub mended: Vec<String>,
    /// What a person should look at, however the program does.
    pub warnings: Vec<String>,
    /// It is a project without some of its required files.
    pub is_partial: bool,
    /// Present if it was typed into the LMS.
    pub typing: Option<Typing>,
}

/// How it is known that typed text is a program in its language.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Told,
    Guessed,
}

impl Choice {
    /// The files that the problem took for its own.
    pub fn taken(&self) -> &[Taken] {
        match self {
            Choice::Found(work) => &work.taken,
            Choice::Document(document) => &document.taken,
            _ => &[],
        }
    }

    /// Whether there is work to grade or to mark.
    pub fn is_found(&self) -> bool {
        matches!(self, Choice::Found(_) | Choice::Document(_))
    }

    /// Whether files were taken for want of any with the problem's name.
    pub fn is_guessed_document(&self) -> bool {
        matches!(self, Choice::Document(Document { is_guess: true, .. }))
    }

    pub fn work(&self) -> Option<&Work> {
        if let Choice::Found(work) = self { Some(work) } else { None }
    }
}
