//! Build tools as data: what each needs in order to work in the sandbox, with no network.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::pattern::Pattern;
use super::versions::{Difference, Unfit};
use crate::basics::Millis;

/// In flags and variables, `{store}` is the folder of the fetched dependencies.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default)]
pub struct BuildTool {
    /// The commands that start it.
    pub programs: Vec<String>,
    /// Scripts that would download it. The installed tool is run in their place.
    pub wrappers: Vec<String>,
    /// The languages whose toolchains it calls.
    pub languages: Vec<String>,
    /// Programs that its build files often name. Those on the user's `PATH` are on the build's too.
    pub may_call: Vec<String>,
    /// The Ubuntu packages that a Gradescope autograder installs for it.
    pub apt: Vec<String>,
    /// The names of its build file, of which it reads only one.
    pub build_files: Vec<String>,
    /// What it makes in the root. A student's copies of these are stale.
    pub outputs: Vec<String>,
    /// What it makes that no run needs.
    pub scraps: Vec<String>,
    /// Put before a command's own arguments.
    pub flags: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub build_time: Option<Millis>,
    /// Its processes talk over the network, if only to each other.
    pub needs_loopback: bool,
    /// Matches what it says when it would have to download something.
    pub lacks_dependency: Option<Pattern>,
    pub store: Option<Store>,
    /// The argument that prints its version, if that is not `--version`.
    pub version: Option<String>,
    /// Versions that cannot work.
    pub unfit: Vec<Unfit>,
    /// Signs of a project that is written for another version. They name no version.
    pub differences: Vec<Difference>,
    pub newer_version: Option<NewerVersion>,
}

/// An IDE writes its own version of the tool into a build file, which seldom needs that.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct NewerVersion {
    /// Matches the tool's refusal.
    pub error: Pattern,
    /// Matches the demand in a build file, and what replaces it for another try.
    pub demand: Pattern,
    pub relaxed: String,
    /// Matches the errors of that try that the older version may be behind.
    pub doubtful: Pattern,
}

/// How a tool's dependencies are fetched, and how builds are given them.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default)]
pub struct Store {
    /// Matches a build file that needs anything downloaded.
    pub declared_by: Option<Pattern>,
    /// The commands that fill it. With none, the problem's own commands are run.
    pub fetch: Vec<Vec<String>>,
    pub fetch_flags: Vec<String>,
    pub fetch_env: BTreeMap<String, String>,
    /// The folders of the store that are kept.
    pub kept: Vec<String>,
    /// What fetching leaves in the root, and every submission gets in place of its own.
    pub in_root: Vec<String>,
    /// Subcommands that install dependencies, and so have nothing left to do.
    pub needless: Vec<String>,
    /// Variables, and files above the root, that point the tool at the store.
    pub env: BTreeMap<String, String>,
    pub files: BTreeMap<String, String>,
}

impl BuildTool {
    pub fn all() -> impl Iterator<Item = &'static BuildTool> {
        static TABLE: LazyLock<IndexMap<String, BuildTool>> = LazyLock::new(|| {
            toml::from_str(include_str!("build_tools.toml")).expect("the table is valid")
        });
        TABLE.values()
    }

    pub fn is_started_by(&self, word: &str) -> bool {
        let name =
            if word.starts_with('/') { word.rsplit('/').next().unwrap_or(word) } else { word };
        self.programs.iter().chain(&self.wrappers).any(|known| known == name)
    }
}
