//! DOMjudge's reading of the legacy scoring keys: `accept_score` is for a whole group, and a group
//! keeps what its inner groups earned.

use super::data::{Folder, Item};
use super::manifest::Package;
use super::scoring::{GraderFlags, leaves, top_of_range};
use crate::basics::{Diagnostic, Points};
use crate::model::{Branch, Combine, Gate, Tree};

pub fn tree(package: &Package, data: &mut Folder) -> Result<Tree, Diagnostic> {
    let tree = group(package, data)?;
    if tree.max.is_zero() {
        let error = Diagnostic::new("by DOMjudge's scoring, no group of this package has points");
        return Err(error.help("give each group an `accept_score` in its testdata.yaml"));
    }
    Ok(tree)
}

fn group(package: &Package, folder: &mut Folder) -> Result<Tree, Diagnostic> {
    let GraderFlags { combine, ignores_sample, .. } = GraderFlags::of(folder)?;
    let top = top_of_range(&folder.settings);
    let mut tree = Tree {
        name: folder.name.clone(),
        max: Points::default(),
        combine,
        gate: Gate::None,
        stops: folder.settings.text("on_reject").as_deref() != Some("continue"),
        children: Vec::new(),
    };
    if folder.items.iter().any(|item| matches!(item, Item::Folder(_))) {
        for item in &mut folder.items {
            match item {
                Item::Folder(inner) if ignores_sample && inner.name == "sample" => {}
                Item::Folder(inner) => tree.children.push(Branch::Group(group(package, inner)?)),
                Item::Case(case) => {
                    return Err(Diagnostic::new(format!(
                        "{} lies beside groups, so DOMjudge's scoring would not count it",
                        case.path.display()
                    )));
                }
            }
        }
    } else if package.scores_cases {
        let worth = top.clone().or((folder.name == "sample").then(Points::default));
        let advice = "the validator gives scores, so this group needs a finite `range`";
        tree.children = leaves(folder, &worth.ok_or(folder.settings.error("range", advice))?);
    } else {
        let worth = folder.settings.points("accept_score")?.unwrap_or_default();
        tree.children = leaves(folder, &worth);
        (tree.combine, tree.gate) = (Combine::Min, Gate::All);
    }
    tree.max = top.into_iter().fold(tree.best(), Points::min);
    Ok(tree)
}

/// For a package that looks written for DOMjudge: it adds up groups, yet needs them all to pass.
pub fn advice(package: &Package, tree: &Tree) -> Option<String> {
    let is_legacy = package.is_scoring && package.has_legacy_groups;
    let secret = tree.find("secret")?;
    let has_points = |child: &&Branch| matches!(child, Branch::Group(tree) if !tree.max.is_zero());
    let adds_groups =
        secret.combine == Combine::Sum && secret.children.iter().filter(has_points).count() > 1;
    (is_legacy && adds_groups && secret.gate == Gate::All).then(|| {
        "by the package format, one failed group makes the whole score 0 here, since data/secret \
         lacks the flag `accept_if_any_accepted`; DOMjudge adds up the groups that pass, and for \
         that, put package_scoring = \"domjudge\" in judge.toml"
            .to_owned()
    })
}
