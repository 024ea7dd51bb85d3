//! A package's validators, and the files that it adds to submissions.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::constants::with_constants;
use super::limits;
use super::manifest::Package;
use crate::basics::Diagnostic;
use crate::config::solutions::entries;
use crate::files::{File, files_in};
use crate::settings::{CaseScores, Checker, Protocol, StaffProgram};

fn program(path: PathBuf) -> StaffProgram {
    StaffProgram::new(path, Diagnostic::new(""))
}

/// Headers, notes and the templates that BAPCtools starts a package with are no programs.
fn is_program(name: &str) -> bool {
    let extension = name.rsplit('.').next().unwrap_or_default();
    !["h", "hpp", "md", "txt", "template"].contains(&extension) && name != "README"
}

pub fn in_folder(package: &Package, folder: &str) -> Vec<StaffProgram> {
    let listed = entries(&package.root.join(folder)).into_iter();
    listed.filter(|(name, _)| is_program(name)).map(|(_, path)| program(path)).collect()
}

pub fn input_validators(package: &Package) -> Vec<StaffProgram> {
    let folders = ["input_validators", "input_format_validators"];
    folders.iter().flat_map(|folder| in_folder(package, folder)).collect()
}

fn output_validators(package: &Package) -> Vec<StaffProgram> {
    let single = package.root.join("output_validator");
    if !single.is_dir() {
        return in_folder(package, "output_validators");
    }
    // Drafts of the newer format kept the program in a folder of its own.
    match &entries(&single)[..] {
        [(_, only)] if only.is_dir() => vec![program(only.clone())],
        _ => vec![program(single)],
    }
}

pub fn checkers(package: &Package, warnings: &mut Vec<String>) -> Result<Vec<Checker>, Diagnostic> {
    let mut programs = output_validators(package);
    if package.is_legacy && !package.has_custom_validation && !programs.is_empty() {
        warnings.push(
            "`validation` is not `custom`, so the package's output validator is not used"
                .to_owned(),
        );
        programs.clear();
    }
    let is_missing = package.has_custom_validation && programs.is_empty();
    if is_missing || (package.is_interactive || package.is_multi_pass) && programs.len() != 1 {
        return Err(package.yaml.error("validation", "this problem needs one output validator"));
    }
    let budget = limits::budget(package, "validation")?;
    let mut checkers = Vec::new();
    for program in programs {
        let mut checker = Checker::new(program, Protocol::Kattis, case_scores(package));
        checker.budget = budget;
        checkers.push(checker);
    }
    Ok(checkers)
}

fn case_scores(package: &Package) -> CaseScores {
    if package.scores_cases {
        CaseScores::Required
    } else if package.is_scoring && !package.has_legacy_groups {
        CaseScores::Optional
    } else {
        CaseScores::Forbidden
    }
}

/// The files under `include/`, by language.
pub fn included_files(package: &Package) -> Result<BTreeMap<String, Vec<File>>, Diagnostic> {
    let mut by_language = BTreeMap::new();
    for (language, folder) in entries(&package.root.join("include")) {
        let mut files = files_in(&folder)?;
        for File { bytes, .. } in &mut files {
            *bytes = with_constants(bytes, &package.constants);
        }
        by_language.insert(language, files);
    }
    Ok(by_language)
}
