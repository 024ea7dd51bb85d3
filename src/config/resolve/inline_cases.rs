//! The `cases` of a group, which are written in the config.

use std::collections::HashSet;

use super::resolver::{Checked, Resolver};
use super::shell_text;
use crate::basics::Points;
use crate::config::raw;
use crate::files::{File, Input};
use crate::settings::{
    Case, CaseCommands, Expect, Golden, Group, Inline, Mode, OtherGoldens, Spanned, Text,
};

/// Gives a group the cases that it writes out, and if it states no points, the sum of theirs.
pub fn add(resolver: &mut Resolver, written: &raw::Group, group: &mut Group) -> Checked<()> {
    let Some(spanned) = &written.cases else { return Ok(()) };
    let require = |holds, message: &str| resolver.require(holds, spanned.span(), message);
    require(!written.cases().is_empty(), "a group needs a case")?;
    for (key, is_set) in [
        ("command", written.command.is_some()),
        ("suite", written.suite.is_some()),
        ("generator", written.generator.is_some()),
    ] {
        require(!is_set, &format!("a group takes `cases` or `{key}`, not both"))?;
    }
    let advice = "each of `cases` says what it expects, so their group takes no `expect`";
    require(written.expect.is_none(), advice)?;
    group.expect = Expect::default();
    let mut names = HashSet::new();
    for one in written.cases() {
        let is_new = names.insert(one.name.get_ref().to_lowercase());
        resolver.require(is_new, one.name.span(), "two cases of this group have this name")?;
        let case =
            CaseReader { resolver, group, of_group: &written.limits, written: one }.case()?;
        group.inline_cases.push(case);
    }
    weigh(resolver, written, group)
}

fn weigh(resolver: &mut Resolver, written: &raw::Group, group: &mut Group) -> Checked<()> {
    if group.inline_cases.iter().all(|case| case.weight.is_none()) {
        return Ok(());
    }
    for case in group.inline_cases.iter_mut().filter(|case| case.weight.is_none()) {
        resolver.warnings.push(format!("{} gives no `points`, so it is worth 0", case.name));
        case.weight = Some(Points::default());
    }
    let sum: Points = group.inline_cases.iter().map(Case::weight).sum();
    match &written.points {
        Some(points) => resolver.require(
            !sum.is_zero() || points.get_ref().is_zero(),
            points.span(),
            "all the cases are worth 0, so nobody could earn these",
        ),
        None => {
            group.part.points = sum;
            Ok(())
        }
    }
}

struct CaseReader<'r> {
    resolver: &'r Resolver<'r>,
    group: &'r Group,
    /// The limits that the group states itself.
    of_group: &'r raw::Limits,
    written: &'r raw::Case,
}

impl CaseReader<'_> {
    fn case(&self) -> Checked<Case> {
        let CaseReader { resolver, group, written, .. } = *self;
        let name = resolver.plain_name(&written.name)?;
        let part = resolver.part(&written.name, &written.points, false, &[])?;
        let other_goldens = self.other_goldens()?;
        let inline = self.inline(&other_goldens)?;
        self.check_keys(&inline)?;
        let mut files = Vec::new();
        for (path, text) in &written.files {
            files.push(File::new(resolver.inner_path(path)?, text.as_bytes()));
        }
        let output = written.output.as_ref().map(|text| self.golden(text)).transpose()?;
        Ok(Case {
            name: format!("{}/{name}", group.part.name),
            path: group.folder.join(format!("{name}.in")),
            input: self.input(),
            golden: output.unwrap_or_default().bytes,
            other_goldens,
            args: written.args.clone(),
            files,
            weight: written.points.as_ref().map(|_| part.points),
            inline: Some(inline),
            ..Case::default()
        })
    }

    fn mode(&self) -> Mode {
        self.written.compare.unwrap_or(self.group.comparison.mode)
    }

    /// A program gets a last line end, as from a fixture. A command gets what is written.
    fn input(&self) -> Input {
        let mut text = self.written.input.as_ref().map_or("", |text| text.get_ref()).to_owned();
        let is_as_written = self.written.run.is_some() || self.mode() == Mode::Exact;
        if !is_as_written && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text.as_bytes().into()
    }

    fn golden(&self, written: &Text) -> Checked<Golden> {
        let (mode, text) = (self.mode(), written.get_ref());
        let advice = "this is found in any output; leave it out, or choose another `compare`";
        let is_idle = mode.searches() && text.trim().is_empty();
        self.resolver.require(!is_idle, written.span(), advice)?;
        match mode.mistake_in(text.as_bytes()) {
            Some(mistake) => Err(self.resolver.document.error(written.span(), mistake)),
            None => Ok(Golden::new(text.clone().into_bytes(), true)),
        }
    }

    fn other_goldens(&self) -> Checked<OtherGoldens> {
        let mut files = Vec::new();
        for (path, text) in &self.written.writes {
            files.push((self.resolver.inner_path(path)?, Some(self.golden(text)?)));
        }
        let stderr = self.written.stderr.as_ref().map(|text| self.golden(text)).transpose()?;
        Ok(OtherGoldens { stderr, exit: self.written.exit, files })
    }

    fn inline(&self, goldens: &OtherGoldens) -> Checked<Inline> {
        let CaseReader { resolver, group, written, .. } = *self;
        let commands = CaseCommands {
            setup: written.setup.iter().map(|it| self.command(it)).collect::<Checked<_>>()?,
            run: written.run.as_ref().map(|it| self.command(it)).transpose()?,
        };
        let has_commands = commands.all().next().is_some();
        let outer = if has_commands { group.limits.for_a_command() } else { group.limits };
        let outer = resolver.limits(outer, self.of_group)?;
        let expect = Expect {
            stdout: written.output.is_some(),
            stderr: goldens.stderr.is_some(),
            exit: goldens.exit.is_some(),
            files: goldens.files.iter().map(|(path, _)| path.clone()).collect(),
        };
        let limits = resolver.limits(outer, &written.limits)?;
        Ok(Inline { compare: written.compare, expect, limits, commands })
    }

    fn command(&self, written: &Spanned<Vec<String>>) -> Checked<Vec<String>> {
        self.resolver.command(written).map(shell_text::with_python_marked)
    }

    fn check_keys(&self, Inline { expect, commands, .. }: &Inline) -> Checked<()> {
        let CaseReader { resolver, group, written, .. } = *self;
        let require = |holds, message| resolver.require(holds, written.name.span(), message);
        let expects_more = expect.stderr || expect.exit || !expect.files.is_empty();
        require(
            expect.stdout || expects_more || commands.run.is_some(),
            "with nothing to expect, any program would pass; give it an `output`",
        )?;
        require(
            group.drivers().is_none() || commands.run.is_none(),
            "its group calls a function, so this case takes no `run`",
        )?;
        if group.calls_with_json() {
            require(
                !expects_more && written.compare.is_none() && written.args.is_empty(),
                "a call of a function has its arguments in `input`, and its result in `output`",
            )?;
            let input = written.input.as_ref().map_or("", |text| text.get_ref());
            require(
                serde_json::from_str::<Vec<serde_json::Value>>(input).is_ok(),
                "its `input` has to be a JSON array of arguments, such as \"[2, 3]\"",
            )?;
        }
        let Some(output) = written.output.as_ref().filter(|_| self.mode() == Mode::Json) else {
            return Ok(());
        };
        let is_json = serde_json::from_str::<serde_json::Value>(output.get_ref()).is_ok();
        resolver.require(is_json, output.span(), "this has to be one JSON value")
    }
}
