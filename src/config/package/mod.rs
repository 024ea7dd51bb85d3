//! A Kattis/ICPC problem package, legacy or 2025-09, translated into an assignment. What real
//! packages bend gets a warning; what would be graded wrongly is refused by name.

mod data;
mod limits;
mod scoring;
mod submissions;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::yaml::Yaml;
use super::known::entries;
use super::*;
use crate::settings::*;
use crate::units::{KIB, Size};

pub const FILE_NAME: &str = "problem.yaml";

const KEYS: &str = "problem_format_version type name uuid version author credits source \
                    source_url license rights_owner embargo_until keywords validation \
                    validator_flags grading scoring limits languages allow_file_writing constants";

/// What the parts of the translation share.
struct Package {
    root: PathBuf,
    yaml: Yaml,
    is_legacy: bool,
    is_scoring: bool,
    /// Its groups follow the legacy format's default grader.
    has_legacy_groups: bool,
    /// The output validator gives each case a score.
    scores_cases: bool,
    constants: BTreeMap<String, String>,
}

pub fn load(root: &Path) -> Result<Assignment, Diagnostic> {
    let yaml = Yaml::read(&root.join(FILE_NAME), &BTreeMap::new())?;
    let is_legacy = match yaml.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2023-07-draft" | "2023-07" | "2025-09") => false,
        Some(other) => {
            return Err(yaml.error(
                "problem_format_version",
                format!("the format version `{other}` is not supported"),
            ));
        }
    };
    let kinds = [yaml.words("type"), yaml.words("validation")].concat();
    let has = |kind: &str| kinds.iter().any(|word| word == kind);
    let supported = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
    if let Some(kind) = kinds.iter().find(|kind| !supported.contains(&kind.as_str())) {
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
    let mut warnings =
        [yaml.unknown_keys(KEYS), yaml.at("limits").unknown_keys(limits::KEYS)].concat();
    let constants = yaml.at("constants").flattened();
    let mut package = Package {
        root: root.to_owned(),
        is_legacy,
        is_scoring: has("scoring"),
        has_legacy_groups: is_legacy,
        scores_cases: has("score"),
        constants,
        yaml: yaml.clone(),
    };
    if package.is_scoring {
        scoring::choose_rules(&mut package, &mut warnings)?;
    }

    let name = std::fs::canonicalize(root)
        .ok()
        .and_then(|real| Some(real.file_name()?.to_string_lossy().into_owned()));
    let name = name.unwrap_or_else(|| "problem".to_owned());
    let (limits, derive_time) = limits::of_cases(&package)?;
    let checkers = package.checkers(has("custom"), has("interactive"), &mut warnings)?;
    let mut problem = Problem {
        selected: true,
        files: Vec::from_iter(FileGlob::new(&format!("{}.*", globset::escape(&name)))),
        languages: Some(yaml.words("languages")).filter(|ids| !ids.is_empty() && ids[0] != "all"),
        max_timeouts: if package.is_scoring { 0 } else { 3 },
        raw_fixtures: true,
        is_interactive: has("interactive"),
        largest_source: yaml
            .at("limits")
            .number("code")?
            .map(|kib| Size((kib * KIB as f64) as u64)),
        validators: ["input_validators", "input_format_validators"]
            .iter()
            .flat_map(|folder| package.programs(folder))
            .collect(),
        include: package.include()?,
        solutions: submissions::read(&package)?,
        constants: package.constants.clone(),
        name: name.clone(),
        limits,
        derive_time: Some(derive_time),
        ..Problem::default()
    };
    let base = Group {
        limits,
        comparison: Comparison { mode: Mode::Tokens, checkers, ..Comparison::default() },
        ..Group::default()
    };
    let mut data = data::read(&package, &base, problem.is_interactive, &mut warnings)?;
    let tree = scoring::tree(&package, &mut data)?;
    problem.groups = data.into_groups(&package, &base, &tree);
    problem.tree = Some(tree);
    problem.order = resolve::in_order(&problem).map_err(|names| {
        Diagnostic::new(format!(
            "the `require_pass` of {} names no earlier group",
            crate::text::list(names)
        ))
    })?;

    let languages = limits::languages(&package)?;
    let title = yaml.text("name").or(yaml.at("name").text("en")).unwrap_or(name);
    let private = entries(root).into_iter().map(|entry| entry.1).collect();
    let (root, problems, cache_size) = (root.to_owned(), vec![problem], DEFAULT_CACHE_SIZE);
    Ok(Assignment {
        title,
        config: root.join(FILE_NAME),
        root,
        private,
        languages,
        problems,
        cache_size,
        late: None,
        gradebook: Default::default(),
        warnings,
    })
}

impl Package {
    fn program(&self, path: PathBuf) -> StaffProgram {
        StaffProgram { path, named_at: Diagnostic::new("") }
    }

    /// The programs in a folder. Headers and notes beside them are none.
    fn programs(&self, folder: &str) -> Vec<StaffProgram> {
        let is_program = |name: &str| {
            !["h", "hpp", "md", "txt"].contains(&name.rsplit('.').next().unwrap_or_default())
                && name != "README"
        };
        entries(&self.root.join(folder))
            .into_iter()
            .filter(|(name, _)| is_program(name))
            .map(|(_, path)| self.program(path))
            .collect()
    }

    fn checkers(
        &self,
        is_custom: bool,
        is_interactive: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Checker>, Diagnostic> {
        let (single, mut programs) =
            (self.root.join("output_validator"), self.programs("output_validators"));
        if single.is_dir() {
            // Drafts of the newer format kept the program in a folder of its own.
            programs = match &entries(&single)[..] {
                [(_, only)] if only.is_dir() => vec![self.program(only.clone())],
                _ => vec![self.program(single)],
            };
        }
        if self.is_legacy && !is_custom && !programs.is_empty() {
            warnings.push(
                "`validation` is not `custom`, so the package's output validator is not used"
                    .to_owned(),
            );
            programs.clear();
        }
        if (is_custom || is_interactive) && programs.is_empty()
            || is_interactive && programs.len() > 1
        {
            return Err(self.yaml.error("validation", "this problem needs one output validator"));
        }
        let scores = match () {
            () if self.scores_cases => CaseScores::Required,
            () if self.is_scoring && !self.has_legacy_groups => CaseScores::Optional,
            () => CaseScores::Forbidden,
        };
        let budget = limits::budget(self, "validation")?;
        let checker = |program| {
            let mut checker = Checker::new(program, Protocol::Kattis, scores);
            checker.budget = budget;
            checker
        };
        Ok(programs.into_iter().map(checker).collect())
    }

    fn include(&self) -> Result<BTreeMap<String, Files>, Diagnostic> {
        let of_language = |(language, folder): (String, PathBuf)| {
            let mut files = crate::settings::files_in(&folder)?;
            files.iter_mut().for_each(|(_, bytes)| *bytes = with_constants(bytes, &self.constants));
            Ok((language, Files(files)))
        };
        entries(&self.root.join("include")).into_iter().map(of_language).collect()
    }
}

/// Fills in `{{name}}`. Unknown names stay as they are.
pub fn with_constants(
    bytes: &std::sync::Arc<[u8]>,
    constants: &BTreeMap<String, String>,
) -> std::sync::Arc<[u8]> {
    let Some(text) = str::from_utf8(bytes).ok().filter(|_| !constants.is_empty()) else {
        return bytes.clone();
    };
    constants
        .iter()
        .fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        })
        .into_bytes()
        .into()
}
