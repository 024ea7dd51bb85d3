//! A package's `problem.yaml`: its format's version and the kind of problem that it is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::yaml::Yaml;
use crate::diagnostic::Diagnostic;

pub const FILE_NAME: &str = "problem.yaml";

const KEYS: &str = "problem_format_version type name uuid version author credits source \
                    source_url license rights_owner embargo_until keywords validation \
                    validator_flags grading scoring limits languages allow_file_writing constants";

const SUPPORTED_KINDS: [&str; 6] =
    ["pass-fail", "scoring", "interactive", "default", "custom", "score"];

/// What the steps of the translation share.
pub struct Package {
    pub root: PathBuf,
    pub yaml: Yaml,
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// It says that it has an output validator of its own.
    pub has_custom_validation: bool,
    /// Its groups follow the legacy format's default grader.
    pub has_legacy_groups: bool,
    /// The output validator gives each case a score.
    pub scores_cases: bool,
    pub constants: BTreeMap<String, String>,
}

impl Package {
    pub fn read(root: &Path, warnings: &mut Vec<String>) -> Result<Package, Diagnostic> {
        let yaml = Yaml::read(&root.join(FILE_NAME), &BTreeMap::new())?;
        let is_legacy = is_legacy(&yaml)?;
        let kinds = [yaml.words("type"), yaml.words("validation")].concat();
        refuse_unsupported(root, &yaml, &kinds)?;
        warnings.extend(yaml.unknown_keys(KEYS));
        let has = |kind: &str| kinds.iter().any(|word| word == kind);
        Ok(Package {
            root: root.to_owned(),
            is_legacy,
            is_scoring: has("scoring"),
            is_interactive: has("interactive"),
            has_custom_validation: has("custom"),
            has_legacy_groups: is_legacy,
            scores_cases: has("score"),
            constants: yaml.at("constants").flattened(),
            yaml,
        })
    }

    /// The name of its folder.
    pub fn name(&self) -> String {
        let real = std::fs::canonicalize(&self.root).unwrap_or_default();
        real.file_name().map_or("problem".into(), |name| name.to_string_lossy()).into_owned()
    }

    pub fn title(&self) -> String {
        let stated = self.yaml.text("name").or(self.yaml.at("name").text("en"));
        stated.unwrap_or_else(|| self.name())
    }

    /// `None` allows all.
    pub fn allowed_languages(&self) -> Option<Vec<String>> {
        Some(self.yaml.words("languages")).filter(|ids| !ids.is_empty() && ids[0] != "all")
    }
}

fn is_legacy(yaml: &Yaml) -> Result<bool, Diagnostic> {
    match yaml.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => Ok(true),
        Some("2023-07-draft" | "2023-07" | "2025-09") => Ok(false),
        Some(other) => Err(yaml.error(
            "problem_format_version",
            format!("the format version `{other}` is not supported"),
        )),
    }
}

fn refuse_unsupported(root: &Path, yaml: &Yaml, kinds: &[String]) -> Result<(), Diagnostic> {
    if let Some(kind) = kinds.iter().find(|kind| !SUPPORTED_KINDS.contains(&kind.as_str())) {
        return Err(yaml.error(kind, format!("{kind} problems are not supported")));
    }
    if ["grading", "scoring"]
        .iter()
        .any(|key| yaml.at(key).text("objective").as_deref() == Some("min"))
    {
        return Err(yaml.error("objective", "minimised scores are not supported"));
    }
    if root.join("static_validator").exists() {
        return Err(Diagnostic::new(format!(
            "{} has a static validator, and those are not supported",
            root.display()
        )));
    }
    Ok(())
}
