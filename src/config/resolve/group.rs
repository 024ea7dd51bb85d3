//! A `[[problems.NAME.groups]]` table, and what its problem gives it by default.

use std::ops::Range;
use std::path::PathBuf;

use super::resolver::{Checked, Resolver};
use super::{inline_cases, notebook_suite, student_tests, suite};
use crate::basics::Millis;
use crate::config::raw;
use crate::model::{Part, Slip};
use crate::settings::{
    CaseScores, Checker, Comparison, Expect, Generator, Group, GroupKind, Limits, Mode, Pardon,
    Spanned, StaffProgram, Text, Tolerance,
};

const CHECKER_TIME: Millis = Millis(10_000);

/// What a group of this problem is unless it says otherwise.
pub fn defaults(
    resolver: &mut Resolver,
    written: &raw::Problem,
    limits: Limits,
    folder: PathBuf,
) -> Checked<Group> {
    let usual = if written.package.is_some() { Mode::Tokens } else { Mode::default() };
    let mut comparison =
        Comparison { mode: written.compare.unwrap_or(usual), ..Comparison::default() };
    comparison.checkers.extend(written.checker.as_ref().map(|written| checker(resolver, written)));
    set_tolerance(resolver, &mut comparison, &written.tolerance)?;
    set_pardons(resolver, &mut comparison, &written.forgive)?;
    Ok(Group {
        limits: resolver.limits(limits, &written.limits)?,
        comparison,
        expect: expect(resolver, &written.expect, &Expect::default())?,
        folder,
        reference: written.reference.as_ref().map(|path| resolver.program(path)),
        ..Group::default()
    })
}

pub fn resolve(
    resolver: &mut Resolver,
    written: &raw::Group,
    problem: &str,
    defaults: &Group,
) -> Checked<Group> {
    let part =
        resolver.part(&written.name, &written.points, written.extra_credit, &written.requires)?;
    let own_reference = written.reference.as_ref().map(|path| resolver.program(path));
    let reference = own_reference.or(defaults.reference.clone());
    let mut group = Group {
        kind: kind(resolver, written, problem, reference.as_ref())?,
        scoring: written.scoring,
        visible: written.visible.unwrap_or(part.name == "sample"),
        comparison: comparison(resolver, written, &defaults.comparison)?,
        folder: defaults.folder.join(&part.name),
        reference,
        generator: written
            .generator
            .as_ref()
            .map(|written| generator(resolver, written))
            .transpose()?,
        part: Part { hint: written.hint.clone(), ..part },
        ..Group::default()
    };
    if group.reference.is_none() {
        group.reference =
            notebook_suite::own_reference(resolver, written).map(|path| resolver.program(path));
    }
    let limits = if group.suite().is_some_and(|suite| suite.is_of_notebooks()) {
        notebook_suite::limits(defaults.limits)
    } else if group.command().is_some() {
        defaults.limits.for_a_command()
    } else {
        defaults.limits
    };
    group.limits = resolver.limits(limits, &written.limits)?;
    // A function's result is its output, and a command has only its exit code.
    let outer = if group.runs_the_program() { &defaults.expect } else { &Expect::default() };
    group.expect = expect(resolver, &written.expect, outer)?;
    inline_cases::add(resolver, written, &mut group)?;
    Ok(group)
}

fn kind(
    resolver: &mut Resolver,
    written: &raw::Group,
    problem: &str,
    reference: Option<&StaffProgram>,
) -> Checked<GroupKind> {
    if let Some(tests) = &written.student_tests {
        let why = "the cases of `student_tests` are its mutants";
        refuse_keys_of_cases(resolver, written, tests.span(), why)?;
        let others = [
            ("suite", written.suite.is_some()),
            ("command", written.command.is_some()),
            ("cases", written.cases.is_some()),
            ("weights", !written.weights.is_empty()),
            ("only", !written.only.is_empty()),
        ];
        refuse(resolver, &others, tests.span(), why)?;
        let tests = student_tests::resolve(resolver, tests, problem, reference)?;
        return Ok(GroupKind::StudentTests(Box::new(tests)));
    }
    if let Some((spanned, suite)) =
        written.suite.as_ref().zip(suite::resolve(resolver, written, reference)?)
    {
        let why = "the tests of a `suite` judge for themselves";
        refuse_keys_of_cases(resolver, written, spanned.span(), why)?;
        Ok(GroupKind::Suite(Box::new(suite)))
    } else if let Some(command) = &written.command {
        let why = "a `command` passes on exit code 0 alone";
        refuse_keys_of_cases(resolver, written, command.span(), why)?;
        resolver.command(command).map(GroupKind::Command)
    } else if written.function.is_some() || !written.drivers.is_empty() {
        let function = written.function.as_ref().map(Spanned::get_ref);
        resolver.drivers(function, &written.drivers).map(GroupKind::Function)
    } else if written.cases.is_some() && written.cases().iter().all(|case| case.run.is_some()) {
        Ok(GroupKind::OwnCommands)
    } else {
        Ok(GroupKind::Cases)
    }
}

fn refuse_keys_of_cases(
    resolver: &Resolver,
    written: &raw::Group,
    span: Range<usize>,
    why: &str,
) -> Checked<()> {
    let others = [
        ("expect", written.expect.is_some()),
        ("compare", written.compare.is_some()),
        ("checker", written.checker.is_some()),
        ("tolerance", written.tolerance.is_some()),
        ("forgive", Slip::ALL.iter().any(|&slip| written.forgive.of(slip).is_some())),
        ("generator", written.generator.is_some()),
        ("function", written.function.is_some()),
        ("drivers", !written.drivers.is_empty()),
    ];
    refuse(resolver, &others, span, why)
}

fn refuse(
    resolver: &Resolver,
    keys: &[(&str, bool)],
    span: Range<usize>,
    why: &str,
) -> Checked<()> {
    for (key, is_set) in keys {
        let advice = &format!("{why}, so its group takes no `{key}`");
        resolver.require(!is_set, span.clone(), advice)?;
    }
    Ok(())
}

fn expect(
    resolver: &Resolver,
    written: &Option<Spanned<Vec<Text>>>,
    outer: &Expect,
) -> Checked<Expect> {
    let Some(written) = written else { return Ok(outer.clone()) };
    let advice = "with nothing to expect, any program would pass";
    resolver.require(!written.get_ref().is_empty(), written.span(), advice)?;
    let mut expect = Expect { stdout: false, ..Expect::default() };
    for item in written.get_ref() {
        match &*item.get_ref().to_lowercase() {
            "stdout" => expect.stdout = true,
            "stderr" => expect.stderr = true,
            "exit" => expect.exit = true,
            _ => expect.files.push(resolver.inner_path(item)?),
        }
    }
    expect.files.sort();
    expect.files.dedup();
    Ok(expect)
}

fn generator(resolver: &mut Resolver, written: &raw::Generator) -> Checked<Generator> {
    let count = *written.count.get_ref();
    let advice = "`count` is from 1 to 10000";
    resolver.require((1..=10_000).contains(&count), written.count.span(), advice)?;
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
    written: &Option<Spanned<Tolerance>>,
) -> Checked<()> {
    let Some(written) = written else { return Ok(()) };
    let tolerance = *written.get_ref();
    if let Some(mistake) = tolerance.mistake() {
        return Err(resolver.document.error(written.span(), mistake));
    }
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
        require(
            !comparison.mode.searches()
                || matches!(slip, Slip::Case | Slip::Spacing | Slip::Ending),
            "`contains` and `regex` can only forgive `case` and `spacing`, and the `ending`",
        )?;
        comparison.forgive.push(Pardon { slip, deduct: deduct.clone(), keep: keep.clone() });
    }
    Ok(())
}
