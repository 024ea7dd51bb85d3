//! A package's `problem.yaml`: its format's version and the kind of problem that it is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::yaml::Yaml;
use crate::basics::Diagnostic;
use crate::config::package_place::MANIFEST;
use crate::config::raw::PackageScoring;

const KEYS: &str = "problem_format_version type name uuid version author credits source \
                    source_url license rights_owner embargo_until keywords validation \
                    validator_flags grading scoring limits languages allow_file_writing constants";

const GRADING_KEYS: &str =
    "objective show_test_data_groups custom_scoring accept_score reject_score range on_reject";

const SUPPORTED_KINDS: [&str; 7] =
    ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];

/// What the steps of the translation share.
pub struct Package {
    pub root: PathBuf,
    pub yaml: Yaml,
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    /// It says that it has an output validator of its own.
    pub has_custom_validation: bool,
    /// Its groups follow the legacy format's default grader.
    pub has_legacy_groups: bool,
    /// Whose reading of those groups applies.
    pub scoring: PackageScoring,
    /// The output validator gives each case a score.
    pub scores_cases: bool,
    pub constants: BTreeMap<String, String>,
}

impl Package {
    pub fn read(root: &Path, warnings: &mut Vec<String>) -> Result<Package, Diagnostic> {
        if !root.join(MANIFEST).exists() {
            return Err(Diagnostic::new(format!("{} has no {MANIFEST}", root.display())));
        }
        let yaml = Yaml::read(&root.join(MANIFEST), &BTreeMap::new())?;
        let is_legacy = is_legacy(&yaml)?;
        let kinds = [yaml.words("type"), yaml.words("validation")].concat();
        refuse_unsupported(root, &yaml, &kinds)?;
        warnings.extend(yaml.unknown_keys(KEYS));
        for key in ["grading", "scoring"] {
            warnings.extend(yaml.at(key).unknown_keys(GRADING_KEYS));
        }
        let has_custom_scoring =
            yaml.at("grading").text("custom_scoring").as_deref() == Some("true");
        let has = |kind: &str| kinds.iter().any(|word| word == kind);
        Ok(Package {
            root: root.to_owned(),
            is_legacy,
            is_scoring: has("scoring"),
            is_interactive: has("interactive"),
            is_multi_pass: has("multi-pass"),
            scoring: PackageScoring::Kattis,
            has_custom_validation: has("custom"),
            has_legacy_groups: is_legacy,
            scores_cases: has("score") || has_custom_scoring,
            constants: yaml.at("constants").flattened(),
            yaml,
        })
    }

    /// Scoring keys in `problem.yaml`. As in the format's own tool, they outrank every group's.
    pub fn grading(&self) -> Yaml {
        self.yaml.at("grading").over(&self.yaml.at("scoring"), |_| true)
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
