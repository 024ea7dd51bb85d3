//! A `[[problems.NAME.groups]]` table, and what its problem gives it by default.

use std::path::PathBuf;

use super::resolver::{Checked, Resolver};
use crate::config::raw;
use crate::model::Slip;
use crate::settings::{
    CaseScores, Checker, Comparison, Generator, Group, Limits, Mode, Pardon, Spanned,
};
use crate::units::Millis;

const CHECKER_TIME: Millis = Millis(10_000);

/// What a group of this problem is unless it says otherwise.
pub fn defaults(
    resolver: &mut Resolver,
    written: &raw::Problem,
    limits: Limits,
    folder: PathBuf,
) -> Checked<Group> {
    let mut comparison =
        Comparison { mode: written.compare.unwrap_or_default(), ..Comparison::default() };
    comparison.checkers.extend(written.checker.as_ref().map(|written| checker(resolver, written)));
    set_tolerance(resolver, &mut comparison, &written.tolerance)?;
    set_pardons(resolver, &mut comparison, &written.forgive)?;
    Ok(Group {
        limits: resolver.limits(limits, &written.limits)?,
        comparison,
        folder,
        reference: written.reference.as_ref().map(|path| resolver.program(path)),
        ..Group::default()
    })
}

pub fn resolve(resolver: &mut Resolver, written: &raw::Group, defaults: &Group) -> Checked<Group> {
    let part =
        resolver.part(&written.name, &written.points, written.extra_credit, &written.requires)?;
    let function = written.function.as_ref().map(Spanned::get_ref);
    let calls = function.is_some() || !written.drivers.is_empty();
    let own_reference = written.reference.as_ref().map(|path| resolver.program(path));
    Ok(Group {
        scoring: written.scoring,
        visible: written.visible.unwrap_or(part.name == "sample"),
        limits: resolver.limits(defaults.limits, &written.limits)?,
        comparison: comparison(resolver, written, &defaults.comparison)?,
        function_call: calls.then(|| resolver.drivers(function, &written.drivers)).transpose()?,
        folder: defaults.folder.join(&part.name),
        reference: own_reference.or(defaults.reference.clone()),
        generator: written
            .generator
            .as_ref()
            .map(|written| generator(resolver, written))
            .transpose()?,
        part,
        ..Group::default()
    })
}

fn generator(resolver: &mut Resolver, written: &raw::Generator) -> Checked<Generator> {
    let count = *written.count.get_ref();
    resolver.require(
        (1..=10_000).contains(&count),
        written.count.span(),
        "`count` is from 1 to 10000",
    )?;
    Ok(Generator { program: resolver.program(&written.program), count })
}

fn checker(resolver: &mut Resolver, written: &raw::Checker) -> Checker {
    let program = resolver.program(&written.program);
    let mut checker = Checker::new(program, written.protocol, CaseScores::Optional);
    checker.args = written.args.clone();
    checker.budget.time = written.time.or(Some(CHECKER_TIME));
    checker.full_points = written.full_points.clone().unwrap_or(checker.full_points);
    checker
}

/// Lays a group's keys over its problem's.
fn comparison(
    resolver: &mut Resolver,
    written: &raw::Group,
    outer: &Comparison,
) -> Checked<Comparison> {
    let mut comparison = outer.clone();
    if written.function.is_some() && written.drivers.is_empty() {
        // What suits a program's output does not suit a function's result.
        comparison =
            Comparison { mode: Mode::Json, tolerance: outer.tolerance, ..Comparison::default() };
    }
    if let Some(own) = &written.checker {
        let advice = "a group takes `compare` or `checker`, not both";
        resolver.require(written.compare.is_none(), own.program.span(), advice)?;
        comparison = Comparison { checkers: vec![checker(resolver, own)], ..Comparison::default() };
    }
    if let Some(mode) = written.compare {
        comparison.mode = mode;
        comparison.checkers.clear();
    }
    set_tolerance(resolver, &mut comparison, &written.tolerance)?;
    set_pardons(resolver, &mut comparison, &written.forgive)?;
    Ok(comparison)
}

fn set_tolerance(
    resolver: &Resolver,
    comparison: &mut Comparison,
    written: &Option<Spanned<f64>>,
) -> Checked<()> {
    let Some(written) = written else { return Ok(()) };
    let tolerance = *written.get_ref();
    let is_valid = tolerance.is_finite() && tolerance >= 0.0;
    resolver.require(is_valid, written.span(), "a tolerance cannot be negative")?;
    let has_numbers = matches!(comparison.mode, Mode::Tokens | Mode::Json);
    resolver.require(has_numbers, written.span(), "a tolerance needs compare = \"tokens\"")?;
    comparison.tolerance = Some(tolerance);
    Ok(())
}

fn set_pardons(
    resolver: &Resolver,
    comparison: &mut Comparison,
    written: &raw::Forgive,
) -> Checked<()> {
    for slip in Slip::ALL {
        let Some(switch) = written.of(slip) else { continue };
        comparison.forgive.retain(|pardon| pardon.slip != slip);
        let Some(raw::Terms { deduct, keep }) = &switch.get_ref().0 else { continue };
        let require = |holds, message| resolver.require(holds, switch.span(), message);
        require(deduct.is_percentage(), "`deduct` is a percentage, from 0 to 100")?;
        require(
            keep.is_some() == (slip == Slip::OtherLines),
            "`other_lines`, and only it, needs `keep`: a pattern for the answer's lines",
        )?;
        require(
            comparison.checkers.is_empty(),
            "a checker decides alone, so nothing can be forgiven",
        )?;
        comparison.forgive.push(Pardon { slip, deduct: deduct.clone(), keep: keep.clone() });
    }
    Ok(())
}
