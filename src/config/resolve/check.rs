//! A `[[problems.NAME.checks]]` table. What is particular to each kind is in `parts`.

use super::resolver::{Checked, Resolver};
use crate::model::Part;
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
    let check =
        Check { part, rule, languages: resolver.language_ids(&written.languages)?, named_at };
    if let Some(file) = check.marks_file() {
        resolver.require(
            written.points.is_some(),
            written.name.span(),
            "a marked check needs `points`",
        )?;
        resolver.path(file);
    }
    Ok(check)
}
