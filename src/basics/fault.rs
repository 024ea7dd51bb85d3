//! Faults of ours, of the machine or of a staff program. A fault leaves work ungraded: it is never
//! a zero, and never cached.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::diagnostic::Diagnostic;
use super::staff_only::StaffOnly;
use super::text;

const HOW_TO_FETCH: &str = ". `judge fetch` installs what the reference's requirements.txt names";

/// Its `Display` is fit for a student to read; [`Fault::in_full`] has the rest.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("interrupted")]
    Interrupted,
    #[error("cannot {action} {}: {error}", path.display())]
    Io { action: &'static str, path: PathBuf, error: Arc<io::Error> },
    #[error("{language} is not installed ({why}): {advice}")]
    NotInstalled { language: String, why: String, advice: String },
    #[error("judge cannot work with {found}: install {wanted}")]
    UnfitVersion { found: String, wanted: String },
    /// A compiler, an interpreter or a linter is there, but does not work.
    #[error("{0}")]
    Toolchain(String),
    #[error("{0}")]
    Sandbox(String),
    /// The sandbox's user may not reach or run the program.
    #[error("{0}")]
    StartDenied(String),
    #[error("the sandbox hides {}, which the tool needs: set {key}", text::list(folders))]
    HiddenFolders { folders: Vec<String>, key: String },
    #[error("the machine was too busy to give the program its time, even running alone")]
    TooBusy,
    #[error("the disk that holds {} is full, or nearly so", .0.display())]
    DiskFull(PathBuf),
    #[error("the sandbox's helper died")]
    HelperDied,
    #[error("something outside the sandbox killed the program or its compiler, on every try")]
    Killed,
    #[error("the run was paused from outside, on every try")]
    Paused,
    #[error(
        "the program tried to {0}, which isolation `landlock` cannot allow on this kernel; grade it \
         at `full`, or on a newer kernel"
    )]
    OldKernel(&'static str),
    #[error(
        "it uses {package}, which this machine lacks: install it, or if it is not allowed, list \
         only those that are as `packages` under [languages.{language}]. If it is no package, \
         but misspelt or a file that was not handed in, do that too{}",
        if language == "python3" { HOW_TO_FETCH } else { "" }
    )]
    MissingPackage { package: String, language: String },
    /// With the reference's first error, which may quote its source.
    #[error(
        "the reference solution fails here too, so the fault is in the toolchain or the staff's files"
    )]
    ReferenceFails(StaffOnly<String>),
    /// With its path and its first error.
    #[error("one of the staff's solutions for students' tests does not build")]
    UnbuiltVersion(StaffOnly<String>),
    /// A checker, a validator or another of the instructor's programs failed.
    #[error("{} {trouble}", path.display())]
    StaffProgram { path: PathBuf, trouble: String },
    #[error("the checker {} {trouble}", path.display())]
    Checker { path: PathBuf, trouble: String },
    #[error("the assignment's file {0} would replace the student's source of that name")]
    NameClash(String),
    #[error("{0}")]
    Cluster(String),
    /// An LMS's server did not answer as it should.
    #[error("{0}")]
    Server(String),
    /// Any fault while a case was run or checked, since it may quote that case.
    #[error("the case {case} could not be judged")]
    InCase { case: String, why: StaffOnly<String> },
    /// With the message of a panic, which may quote anything.
    #[error("judge itself failed on this work; please report that as a bug")]
    Bug(StaffOnly<String>),
    #[error("{file} looks like {language}, and {fault}")]
    InFallbackLanguage { file: String, language: String, fault: Box<Fault> },
}

impl Fault {
    pub fn io(action: &'static str, path: &Path, error: io::Error) -> Fault {
        Fault::Io { action, path: path.to_owned(), error: Arc::new(error) }
    }

    pub fn in_full(&self) -> StaffOnly<String> {
        match self {
            Fault::InCase { why, .. }
            | Fault::ReferenceFails(why)
            | Fault::UnbuiltVersion(why)
            | Fault::Bug(why) => why.map(|why| format!("{self}: {why}")),
            _ => StaffOnly::new(self.to_string()),
        }
    }
}

/// Makes a fault of a panic, so that one student's files cannot end the work on the others'.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Fault::Bug(StaffOnly::new(text::shorten(message, 200)))
    })
}

/// A mistake or a fault, where it ends a whole command.
#[derive(Debug)]
pub enum Trouble {
    Mistake(Diagnostic),
    Fault(Fault),
}

impl From<Diagnostic> for Trouble {
    fn from(diagnostic: Diagnostic) -> Trouble {
        Trouble::Mistake(diagnostic)
    }
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Trouble {
        Trouble::Fault(fault)
    }
}
