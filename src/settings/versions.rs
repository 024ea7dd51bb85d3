//! The versions of a tool, and what the tables say of some of them.

use std::fmt;

use regex::regex;
use serde::{Deserialize, Serialize};

use super::pattern::Pattern;
use crate::basics::Fault;

/// Numbers with dots between them. `3.12` is before `3.12.1`, and after `3.9`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(try_from = "String")]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct Version(Vec<u32>);

impl Version {
    /// The version in what a tool says of itself. Its name may hold a number too, as in `x86_64-gcc`.
    pub fn within(said: &str) -> Option<Version> {
        let found = regex!(r"\d+(\.\d+)+").find(said).or(regex!(r"\b\d+\b").find(said))?;
        found.as_str().to_owned().try_into().ok()
    }

    /// Whether it is at least `from` and below `before`, as far as those are given.
    fn is_between(&self, from: &Option<Version>, before: &Option<Version>) -> bool {
        from.as_ref().is_none_or(|from| self >= from)
            && before.as_ref().is_none_or(|before| self < before)
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Version, String> {
        let numbers: Result<_, _> = text.split('.').map(str::parse).collect();
        numbers.map(Version).map_err(|_| format!("`{text}` is no version, as \"3.12\" is"))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(u32::to_string)).join("."))
    }
}

/// Versions that `judge` cannot work with.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Unfit {
    /// The first such version.
    from: Option<Version>,
    /// The first later one that works.
    before: Option<Version>,
}

impl Unfit {
    /// `said` is what the tool says of itself. One that names no version is given a try.
    pub fn refuse(all: &[Unfit], name: &str, said: &str) -> Result<(), Fault> {
        let Some(version) = Version::within(said) else { return Ok(()) };
        let Some(unfit) = all.iter().find(|it| version.is_between(&it.from, &it.before)) else {
            return Ok(());
        };
        let wanted = match (&unfit.from, &unfit.before) {
            (_, Some(before)) => format!("{before} or later"),
            (Some(from), None) => format!("one before {from}"),
            (None, None) => "another".to_owned(),
        };
        Err(Fault::UnfitVersion { found: format!("{name} at version {version}"), wanted })
    }
}

/// Arguments that make newer versions run a program as older ones do.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RunFlags {
    /// The first version that needs them.
    pub from: Version,
    /// Put after the first word of `run`.
    pub flags: Vec<String>,
}

/// Another level of the language, for a source that does not build at the usual one.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct OtherBuild {
    /// Matches the errors that it may cure. Without this, it is tried after any.
    pub error: Option<Pattern>,
    /// They take the place of the `optional_flags`.
    pub flags: Vec<String>,
}

/// A sign that work fails here, and would not with another version of the tool. All its keys have to hold.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Difference {
    /// The first version that fails so.
    from: Option<Version>,
    /// The first later one that does not.
    before: Option<Version>,
    /// Matches what the build or a failed run says.
    error: Option<Pattern>,
    /// Matches one of the sources.
    pub source: Option<Pattern>,
}

impl Difference {
    /// Whether a failure with these errors fits it, under this version.
    pub fn fits(&self, errors: &[&str], version: Option<&Version>) -> bool {
        let is_of_any_version = self.from.is_none() && self.before.is_none();
        (is_of_any_version || version.is_some_and(|it| it.is_between(&self.from, &self.before)))
            && (self.error.is_none() || errors.iter().any(|said| Pattern::finds(&self.error, said)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_found_in_what_tools_say() {
        let said = [
            ("x86_64-conda-linux-gnu-gcc (conda-forge gcc 16.1.0-1) 16.1.0", "16.1.0"),
            ("go version go1.19.8 linux/amd64", "1.19.8"),
            ("javac 25", "25"),
            ("v20.20.2", "20.20.2"),
            ("ruby 3.1.2p20 (2022-04-12 revision 4491bb740a)", "3.1.2"),
        ];
        for (said, version) in said {
            assert_eq!(Version::within(said).unwrap().to_string(), version);
        }
        assert_eq!(Version::within("unknown version"), None);
    }

    #[test]
    fn only_the_versions_between_the_bounds_are_refused() {
        let unfit: Vec<Unfit> =
            serde_json::from_str(r#"[{"before": "20.16"}, {"from": "21", "before": "22.3"}]"#)
                .unwrap();
        let works = |said| Unfit::refuse(&unfit, "Node.js", said).is_ok();
        assert_eq!(["v20.9.0", "v21.0.0", "v22.2.9"].map(works), [false; 3]);
        assert_eq!(["v20.16.0", "v22.3.0", "v100.0.0", "unknown"].map(works), [true; 4]);
    }
}
