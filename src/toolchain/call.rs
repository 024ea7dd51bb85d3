//! What a caller asks of one run of a program.

use serde::Serialize;

use super::warm::Preloads;
use crate::basics::Dialogue;
use crate::files::{File, Input};
use crate::sandbox::LapMarks;
use crate::settings::{Budget, CaseCommands};

/// One run of a program. Every field is in the cache's key, unless it says otherwise.
#[derive(Clone, Default, Serialize)]
pub struct Call {
    /// One of the project's commands, to run in place of the program.
    pub command: Option<Vec<String>>,
    /// Those of a case in the config. If it has a `run`, that is `command`.
    pub of_case: Option<CaseCommands>,
    pub args: Vec<String>,
    /// `--verbose` may show its arguments and its exit code. It changes no outcome.
    #[serde(skip)]
    pub is_visible: bool,
    pub dialogue: Option<Dialogue>,
    pub stdin: Input,
    /// This one of `files` stands in for a large input, and is given `stdin`'s bytes.
    pub input_file: Option<String>,
    /// Files for the working directory.
    pub files: Vec<File>,
    /// Files of the project's tree that it does not get, and folders, which end in a slash.
    pub left_out: Vec<String>,
    /// Files for the top of the case folder.
    pub outside: Vec<File>,
    /// Inputs for the case folder. Those at its top may be read-only.
    pub inputs: Vec<(String, Input)>,
    pub env: Vec<(String, String)>,
    /// Folders to make, and files to bring back, at the top of the case folder.
    pub folders: Vec<String>,
    pub collect: Vec<String>,
    /// Files to bring back from the working directory.
    pub written: Vec<String>,
    pub collects_stderr: bool,
    /// Output past the limit is dropped, and does not stop it.
    pub spill: bool,
    /// Only for a program that can run warm: forked from a started interpreter.
    pub warm: Option<Preloads>,
    /// Runs that differ in this number are cached apart, so that each is really made.
    pub repeat: u8,
    /// As the config states them. The language's allowances are added to these.
    pub limits: Option<crate::settings::Limits>,
    /// The limits on time and output hold for each of so many tests, which begin at these marks.
    pub laps: Option<(LapMarks, u64)>,
    /// Its output is wanted whole, even if a limit stops it.
    pub keeps_output: bool,
    /// It compiles something. The files that it collects are its products.
    pub is_build: bool,
    /// Some of its files are products, and so have to be executable.
    pub has_products: bool,
    /// For a call without `limits`.
    pub budget: Budget,
    /// If there are any, only runs that end with these exit codes are cached.
    pub sound_exits: &'static [i32],
}

impl Call {
    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Call {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }
}

#[test]
fn the_key_follows_what_a_run_is_given_but_not_who_may_see_it() {
    let key = |call: Call| crate::cache::key(&call);
    let with = |bytes: &[u8]| key(Call { files: vec![File::new("a", bytes)], ..Call::default() });
    assert_ne!(with(b"1"), with(b"2"));
    assert_eq!(key(Call { is_visible: true, ..Call::default() }), key(Call::default()));
}
