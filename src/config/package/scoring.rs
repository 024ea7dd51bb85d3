//! How a package's cases add up to its score.

use walkdir::WalkDir;

use super::data::{Folder, Item, SETTINGS_FILES};
use super::manifest::Package;
use super::programs;
use super::yaml::Yaml;
use crate::basics::{Diagnostic, Points};
use crate::config::raw::PackageScoring;
use crate::model::{Branch, Combine, Gate, Tree};

const UNBOUNDED: &str = "unbounded scores are not supported";

const LEGACY_KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
const CURRENT_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];

/// Drafts of the newer format were scored by the legacy rules at first, so there the keys decide.
/// Keys of the rules that do not apply get a warning.
pub fn choose_rules(
    package: &mut Package,
    scoring: PackageScoring,
    warnings: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    let entries = WalkDir::new(package.root.join("data")).follow_links(true).sort_by_file_name();
    let (mut legacy, mut current) = (Vec::new(), Vec::new());
    let grading = package.grading();
    let (mut has_range, mut has_case_score) = (grading.has("range"), grading.has("accept_score"));
    let in_manifest = LEGACY_KEYS.iter().filter(|key| grading.has(key));
    legacy.extend(in_manifest.map(|key| format!("`{key}` in problem.yaml")));
    for entry in entries.into_iter().flatten() {
        if SETTINGS_FILES.iter().any(|name| entry.file_name() == *name) {
            let settings = Yaml::read(entry.path(), &package.constants)?;
            let found = |key: &&str| {
                settings.has(key).then(|| format!("{}: `{key}`", entry.path().display()))
            };
            has_range |= settings.has("range");
            has_case_score |= settings.has("accept_score")
                && !entry.path().starts_with(package.root.join("data/sample"));
            legacy.extend(LEGACY_KEYS.iter().filter_map(found));
            current.extend(CURRENT_KEYS.iter().filter_map(found));
        }
    }
    let version = package.yaml.text("problem_format_version").unwrap_or_default();
    let is_legacy = package.is_legacy
        || version.starts_with("2023-07") && !legacy.is_empty() && current.is_empty();
    let (unused, other) = if is_legacy { (current, "2025-09") } else { (legacy, "legacy") };
    warnings.extend(
        unused.iter().map(|key| format!("{key} is of the {other} format, and is passed over")),
    );
    // Such a draft has no word for a validator that scores, and DOMjudge needs none. If this guess
    // is wrong, the validator breaks its protocol and the work is ungraded.
    let has_validator = ["output_validator", "output_validators"]
        .iter()
        .any(|folder| !programs::in_folder(package, folder).is_empty());
    if is_legacy {
        package.scoring = scoring;
    } else if scoring == PackageScoring::Domjudge {
        warnings.push("`package_scoring` has no effect, since it is for legacy groups".to_owned());
    }
    let may_not_say = !package.is_legacy
        || package.scoring == PackageScoring::Domjudge && package.has_custom_validation;
    package.scores_cases |=
        is_legacy && may_not_say && has_validator && has_range && !has_case_score;
    package.has_legacy_groups = is_legacy;
    Ok(())
}

/// Also tells each case what it is worth, for a validator that gives scores.
pub fn tree(package: &Package, data: &mut Folder) -> Result<Tree, Diagnostic> {
    let hundred = Points::whole(100);
    if package.is_scoring && package.has_legacy_groups {
        return legacy(package, data);
    }
    let secret = data.items.iter_mut().find_map(|item| match item {
        Item::Folder(folder) if folder.name == "secret" => Some(folder),
        _ => None,
    });
    let secret = secret.expect("it was checked when read");
    if package.is_scoring {
        return current(secret, Some(hundred), "sum");
    }
    let mut tree = Tree {
        name: "secret".to_owned(),
        max: hundred.clone(),
        combine: Combine::Min,
        gate: Gate::All,
        stops: false,
        children: Vec::new(),
    };
    tree.children = leaves(data, &hundred);
    Ok(tree)
}

pub fn leaves(folder: &mut Folder, worth: &Points) -> Vec<Branch> {
    folder.cases_mut().into_iter().map(|case| leaf(case, worth, &Points::default())).collect()
}

fn leaf(case: &mut crate::settings::Case, worth: &Points, rejected: &Points) -> Branch {
    case.worth = Some(worth.clone());
    Branch::Case { name: case.name.clone(), accepted: worth.clone(), rejected: rejected.clone() }
}

/// What `grader_flags` tell the legacy format's default grader.
pub struct GraderFlags {
    pub combine: Combine,
    gate: Gate,
    pub ignores_sample: bool,
}

impl GraderFlags {
    pub fn of(folder: &Folder) -> Result<GraderFlags, Diagnostic> {
        let settings = &folder.settings;
        if settings.has("grading") && settings.text("grading").as_deref() != Some("default") {
            return Err(settings.error("grading", "custom graders are not supported"));
        }
        let mut combine = Combine::Sum;
        let mut gate = Gate::All;
        let mut accepts_any = false;
        let mut ignores_sample = false;
        for flag in settings.words("grader_flags") {
            match &*flag {
                "sum" => combine = Combine::Sum,
                "avg" => combine = Combine::Mean,
                "min" => combine = Combine::Min,
                "max" => combine = Combine::Max,
                "worst_error" | "first_error" | "no_errors" => gate = Gate::All,
                "always_accept" => gate = Gate::None,
                "accept_if_any_accepted" => accepts_any = true,
                "ignore_sample" => ignores_sample = folder.name.is_empty(),
                _ => {
                    return Err(
                        settings.error(&flag, format!("the default grader has no flag `{flag}`"))
                    );
                }
            }
        }
        if accepts_any && gate == Gate::All {
            gate = Gate::Any;
        }
        Ok(GraderFlags { combine, gate, ignores_sample })
    }
}

/// `None` if it is not finite.
pub fn top_of_range(settings: &Yaml) -> Option<Points> {
    Points::decimal(settings.words("range").get(1)?.parse().ok()?)
}

fn legacy(package: &Package, folder: &mut Folder) -> Result<Tree, Diagnostic> {
    let settings = folder.settings.clone();
    let GraderFlags { combine, gate, ignores_sample } = GraderFlags::of(folder)?;
    let top = top_of_range(&settings);
    let worth = if package.scores_cases {
        top.clone()
    } else {
        Some(settings.points("accept_score")?.unwrap_or(Points::whole(1)))
    };
    let rejected = settings.points("reject_score")?.unwrap_or_default();
    let mut children = Vec::new();
    for item in &mut folder.items {
        match item {
            Item::Case(case) => children.push(leaf(
                case,
                worth.as_ref().ok_or_else(|| settings.error("range", UNBOUNDED))?,
                &rejected,
            )),
            Item::Folder(inner) if ignores_sample && inner.name == "sample" => {}
            Item::Folder(inner) => children.push(Branch::Group(legacy(package, inner)?)),
        }
    }
    let stops = settings.text("on_reject").as_deref() != Some("continue");
    let mut tree =
        Tree { name: folder.name.clone(), max: Points::default(), combine, gate, stops, children };
    tree.max = top.into_iter().fold(tree.best(), Points::min);
    Ok(tree)
}

/// `max` and `aggregation` are the defaults at this level.
fn current(
    folder: &mut Folder,
    max: Option<Points>,
    aggregation: &str,
) -> Result<Tree, Diagnostic> {
    let settings = folder.settings.clone();
    if settings.has("static_validation_score") {
        return Err(
            settings.error("static_validation_score", "static validators are not supported")
        );
    }
    let is_unbounded = settings.text("max_score").as_deref() == Some("unbounded");
    let max = if is_unbounded { None } else { settings.points("max_score")?.or(max) };
    let max = max.ok_or_else(|| {
        settings.error("max_score", UNBOUNDED).help("give the group a `max_score`")
    })?;
    let (combine, gate) = match &*settings
        .text("score_aggregation")
        .unwrap_or(aggregation.to_owned())
    {
        "pass-fail" => (Combine::Min, Gate::All),
        "sum" => (Combine::Sum, Gate::None),
        "min" => (Combine::Min, Gate::None),
        other => {
            return Err(settings.error(other, format!("there is no score aggregation `{other}`")));
        }
    };
    let is_group = |item: &Item| matches!(item, Item::Folder(inner) if inner.has_own_settings);
    let has_groups = folder.name == "secret" && folder.items.iter().any(is_group);
    let children = if has_groups && gate == Gate::None {
        let group = |item: &mut Item| match item {
            Item::Folder(inner) if inner.has_own_settings => {
                current(inner, None, "pass-fail").map(Branch::Group)
            }
            _ => Err(Diagnostic::new(
                "data/secret holds both groups and other cases, so their points are unclear",
            )),
        };
        folder.items.iter_mut().map(group).collect::<Result<_, _>>()?
    } else {
        let shares = if combine == Combine::Sum { folder.cases_mut().len() as u64 } else { 1 };
        leaves(folder, &(&max * &Points::ratio(1, shares)))
    };
    let tree = Tree { name: folder.name.clone(), max, combine, gate, stops: false, children };
    if tree.best() > tree.max {
        let message = format!("the groups add up to {}, over the maximum", tree.best().round());
        return Err(settings.error("max_score", message));
    }
    Ok(tree)
}
