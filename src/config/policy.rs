//! The parts of `judge.toml` that are about the source and the people, not the cases.

use super::raw;
use super::resolve::Resolver;
use super::{Check, HeaderRule, LineRuns, Rule, Signature};
use crate::diagnostic::Diagnostic;
use crate::model::LateRule;
use crate::units::Points;

impl Resolver<'_> {
    pub(super) fn check(&mut self, written: &raw::Check) -> Result<Check, Diagnostic> {
        let span = written.name.span();
        let signatures = |all: &Vec<raw::Text>| {
            let parse = |one: &raw::Text| {
                Signature::parse(one.get_ref()).ok_or_else(|| {
                    self.document
                        .error(one.span(), "write a signature like \"area(width, height)\"")
                })
            };
            all.iter().map(parse).collect::<Result<_, _>>()
        };
        let mut rules = vec![
            written.file_name.clone().map(Rule::FileName),
            written.header.clone().map(Rule::Header),
            written.signatures.as_ref().map(signatures).transpose()?.map(Rule::Signatures),
            written.line_runs.clone().map(Rule::LineRuns),
            written.linter.clone().map(Rule::Linter),
        ];
        rules.push(written.marks.as_ref().map(|path| Rule::Marked(self.path(path))));
        let Ok([rule]) = <[Rule; 1]>::try_from(rules.into_iter().flatten().collect::<Vec<_>>())
        else {
            let keys = "`file_name`, `header`, `signatures`, `line_runs`, `linter` and `marks`";
            return Err(self.document.error(span, format!("a check needs exactly one of {keys}")));
        };
        let (holds, mistake) = match &rule {
            Rule::Header(HeaderRule { fields, partner_fields, ids, .. }) => (
                ids.iter().all(|id| fields.contains(id) || partner_fields.contains(id)),
                "each of `ids` has to be among `fields` or `partner_fields`",
            ),
            Rule::LineRuns(LineRuns { at_most, over, .. }) => {
                (over < at_most, "`over` has to be less than `at_most`")
            }
            Rule::Linter(commands) => (
                !commands.is_empty() && commands.iter().all(|command| !command.is_empty()),
                "`linter` is a list of commands, such as [[\"pycodestyle\", \"{sources}\"]]",
            ),
            Rule::Marked(_) => (
                written.points.is_some() && written.requires.is_empty(),
                "a marked check needs `points`, and takes no `requires`",
            ),
            Rule::FileName(_) | Rule::Signatures(_) => (true, ""),
        };
        self.require(holds, span.clone(), mistake)?;
        Ok(Check {
            part: self.part(
                &written.name,
                &written.points,
                written.extra_credit,
                &written.requires,
            )?,
            languages: self.language_ids(&written.languages)?,
            named_at: self.document.error(span, ""),
            rule,
        })
    }

    pub(super) fn late(&self, written: &raw::Late) -> Result<LateRule, Diagnostic> {
        let zone = written.zone.get_ref();
        let is_known = jiff::tz::TimeZone::get(zone).is_ok();
        self.require(
            is_known,
            written.zone.span(),
            "this is not the name of a time zone, such as \"America/Chicago\"",
        )?;
        let percentage = |value: &Option<raw::Spanned<Points>>, default| match value {
            Some(value) => self
                .require(
                    value.get_ref().is_percentage(),
                    value.span(),
                    "this is a percentage, from 0 to 100",
                )
                .map(|()| value.get_ref().clone()),
            None => Ok(Points::whole(default)),
        };
        Ok(LateRule {
            due: written.due.resolve(self.document, Some(zone))?,
            zone: zone.clone(),
            grace: written.grace,
            per_day: percentage(&written.per_day, 0)?,
            cap: percentage(&written.cap, 100)?,
            marked_days: written.marked_days,
        })
    }
}
