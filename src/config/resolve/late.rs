//! The `[late]` table.

use super::resolver::{Checked, Resolver};
use crate::basics::{Diagnostic, Points};
use crate::config::raw;
use crate::model::{LateRule, SlipRule};
use crate::settings::Spanned;

/// `has_lms` if an LMS can give the due time.
pub fn resolve(resolver: &Resolver, written: &raw::Late, has_lms: bool) -> Checked<LateRule> {
    let mut zone = "UTC";
    if let Some(named) = &written.zone {
        zone = named.get_ref();
        let advice = "this is not the name of a time zone, such as \"America/Chicago\"";
        resolver.require(jiff::tz::TimeZone::get(zone).is_ok(), named.span(), advice)?;
    }
    let due = match &written.due {
        Some(due) => {
            resolver.require(written.zone.is_some(), due.span(), "missing key `zone` beside it")?;
            due.resolve(resolver.document, Some(zone))?
        }
        None if has_lms => LateRule::NEVER,
        None => return Err(Diagnostic::new("missing key `due` under [late]")),
    };
    Ok(LateRule {
        due,
        zone: zone.to_owned(),
        grace: written.grace,
        per_day: percentage(resolver, &written.per_day, 0)?,
        cap: percentage(resolver, &written.cap, 100)?,
        marked_days: written.marked_days,
        slip_days: written.slip_days.as_ref().map(slip_rule),
    })
}

/// Its folders are not looked at yet: only the scoring of a class needs them.
fn slip_rule(written: &raw::SlipDays) -> SlipRule {
    SlipRule {
        total: written.total,
        most: written.most.unwrap_or(written.total),
        earlier: written.earlier.iter().map(|path| path.replace('\\', "/")).collect(),
    }
}

fn percentage(
    resolver: &Resolver,
    written: &Option<Spanned<Points>>,
    default: u64,
) -> Checked<Points> {
    let Some(written) = written else { return Ok(Points::whole(default)) };
    let advice = "this is a percentage, from 0 to 100";
    resolver.require(written.get_ref().is_percentage(), written.span(), advice)?;
    Ok(written.get_ref().clone())
}
