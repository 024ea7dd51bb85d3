//! A `[[problems.NAME.checks]]` table. What is particular to each kind is in `parts`.

use super::resolver::{Checked, Resolver};
use crate::model::{Item, Part};
use crate::parts::{Check, WrittenCheck};

pub fn resolve(resolver: &mut Resolver, written: &WrittenCheck) -> Checked<Check> {
    let named_at = resolver.document.error(written.name.span(), "");
    let Ok([rule]) = <[_; 1]>::try_from(written.rules()) else {
        let keys = WrittenCheck::RULE_KEYS.join("`, `");
        return Err(named_at.saying(format!("a check needs exactly one of `{keys}`")));
    };
    let part =
        resolver.part(&written.name, &written.points, written.extra_credit, &written.requires)?;
    let part = Part { hint: written.hint.clone(), ..part };
    if let Some(mistake) = rule.kind().mistake(&part) {
        return Err(named_at.saying(mistake.to_owned()));
    }
    let languages = resolver.language_ids(&written.languages)?;
    let check = Check { part, rule, languages, items: items(resolver, written)?, named_at };
    let is_marked = check.marks_file().is_some();
    let advice = "`items` are for a check with `marks`";
    resolver.require(is_marked || check.items.is_empty(), written.name.span(), advice)?;
    if let Some(file) = check.marks_file() {
        let advice = "a marked check needs `points`";
        resolver.require(written.points.is_some(), written.name.span(), advice)?;
        resolver.path(file);
    }
    Ok(check)
}

fn items(resolver: &Resolver, written: &WrittenCheck) -> Checked<Vec<Item>> {
    let mut items: Vec<Item> = Vec::new();
    for spanned in &written.items {
        let item = spanned.get_ref();
        resolver.require(!item.label.trim().is_empty(), spanned.span(), "an item needs a label")?;
        let is_taken = |label: &String| items.iter().any(|other| other.is_called(label));
        let advice = "another item of this check has that label, or had it";
        resolver.require(!item.labels().any(is_taken), spanned.span(), advice)?;
        items.push(item.clone());
    }
    Ok(items)
}
