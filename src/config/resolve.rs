//! Checks `judge.toml` and fills in its defaults.

use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::raw::{self, Spanned, Text};
use super::*;
use crate::model::{Part, Slip};
use crate::settings::*;
use crate::text;
use crate::units::{Millis, Points};

type Checked<T> = Result<T, Diagnostic>;

pub(super) struct Resolver<'a> {
    pub document: &'a Document,
    pub root: PathBuf,
    pub languages: Languages,
    pub private: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

pub fn assignment(document: &Document) -> Checked<Assignment> {
    let config: raw::Config = document.parse_toml()?;
    let root = document.folder();
    let private = vec![document.path.to_path_buf()];
    let languages = Languages::built_in();
    let mut resolver = Resolver { document, root, languages, private, warnings: Vec::new() };
    let fixtures = resolver.path(config.fixtures.as_deref().unwrap_or("fixtures"));
    resolver.path("reference");
    resolver.path("solutions");
    for (id, keys) in &config.languages {
        let is_new = resolver.languages.get(id.get_ref()).is_none();
        resolver.languages.set(id.get_ref(), keys.clone()).map_err(|message| {
            let error = document.error(id.span(), message);
            if is_new { error.suggest(id.get_ref(), resolver.languages.ids()) } else { error }
        })?;
    }
    if config.problems.is_empty() {
        let error = Diagnostic::new(format!("{} has no problems", document.path.display()));
        return Err(error.help("add a line such as [problems.sum], with cases in fixtures/sum/"));
    }
    let limits = resolver.limits(Limits::default(), &config.limits)?;
    let problem = |(name, problem)| resolver.problem(name, problem, limits, &fixtures);
    let problems: Vec<Problem> = config.problems.iter().map(problem).collect::<Checked<_>>()?;
    let title = config.title.unwrap_or_else(|| text::list(problems.iter().map(|p| &p.name)));
    let late = config.late.as_ref().map(|late| resolver.late(late)).transpose()?;
    let Resolver { root, languages, private, warnings, .. } = resolver;
    Ok(Assignment {
        title,
        config: document.path.to_path_buf(),
        root,
        private,
        languages,
        problems,
        cache_size: config.cache_size.unwrap_or(DEFAULT_CACHE_SIZE),
        late,
        gradebook: config.gradebook,
        warnings,
    })
}

impl Resolver<'_> {
    pub fn require(&self, holds: bool, span: Range<usize>, message: &str) -> Checked<()> {
        if holds { Ok(()) } else { Err(self.document.error(span, message)) }
    }

    /// A path of the instructor's, which may have been written on Windows.
    pub fn path(&mut self, written: &str) -> PathBuf {
        let path = self.root.join(written.replace('\\', "/"));
        let path = path.strip_prefix(".").map_or_else(|_| path.clone(), Path::to_owned);
        self.private.push(path.clone());
        path
    }

    pub fn program(&mut self, written: &Text) -> StaffProgram {
        let named_at = self.document.error(written.span(), "");
        StaffProgram { path: self.path(written.get_ref()), named_at }
    }

    /// A name that is also that of a file or folder.
    pub fn plain_name(&self, name: &Text) -> Checked<String> {
        let text = name.get_ref();
        let odd = text.contains(['/', '\\']) || text.contains(char::is_control);
        let plain = !odd && !matches!(text.trim(), "" | "." | "..");
        self.require(plain, name.span(), "this has to be a plain name, without a folder")?;
        Ok(text.clone())
    }

    fn language(&self, id: &Text) -> Checked<String> {
        let unknown =
            || self.document.error(id.span(), format!("there is no language `{}`", id.get_ref()));
        let known = self.languages.get(id.get_ref()).map(|language| language.id.clone());
        known.ok_or_else(|| unknown().suggest(id.get_ref(), self.languages.ids()))
    }

    pub fn language_ids(&self, ids: &Option<Vec<Text>>) -> Checked<Option<Vec<String>>> {
        ids.as_ref().map(|ids| ids.iter().map(|id| self.language(id)).collect()).transpose()
    }

    fn text_of(&self, file: &StaffProgram) -> Checked<String> {
        let bytes = std::fs::read(&file.path)
            .map_err(|error| file.error(format!("cannot be read: {error}")))?;
        Ok(text::read(&bytes))
    }

    fn limits(&self, outer: Limits, written: &raw::Limits) -> Checked<Limits> {
        fn pick<T: Copy + Default + Eq>(
            of: &Resolver,
            inner: &Option<Spanned<T>>,
            outer: T,
        ) -> Checked<T> {
            let Some(inner) = inner else { return Ok(outer) };
            of.require(
                *inner.get_ref() != T::default(),
                inner.span(),
                "a limit has to be above 0",
            )?;
            Ok(*inner.get_ref())
        }
        Ok(Limits {
            time: pick(self, &written.time, outer.time)?,
            memory: pick(self, &written.memory, outer.memory)?,
            output: pick(self, &written.output, outer.output)?,
            disk: pick(self, &written.disk, outer.disk)?,
            processes: pick(self, &written.processes, outer.processes)?,
        })
    }

    fn drivers(
        &mut self,
        function: Option<&String>,
        files: &IndexMap<Text, Text>,
    ) -> Checked<Drivers> {
        let mut drivers = Drivers { function: function.cloned(), ..Drivers::default() };
        for (language, file) in files {
            let program = self.program(file);
            drivers.sources.insert(self.language(language)?, self.text_of(&program)?);
        }
        Ok(drivers)
    }

    /// Lays one level's keys over the comparison of the level above.
    fn comparison(
        &self,
        outer: &Comparison,
        mode: Option<Mode>,
        tolerance: &Option<Spanned<f64>>,
        forgive: &raw::Forgive,
    ) -> Checked<Comparison> {
        let mut comparison = Comparison { mode: mode.unwrap_or(outer.mode), ..outer.clone() };
        if let Some(tolerance) = tolerance {
            let (value, span) = (*tolerance.get_ref(), tolerance.span());
            self.require(
                value.is_finite() && value >= 0.0,
                span.clone(),
                "a tolerance cannot be negative",
            )?;
            let numeric = matches!(comparison.mode, Mode::Tokens | Mode::Json);
            self.require(numeric, span, "a tolerance needs compare = \"tokens\"")?;
            comparison.tolerance = Some(value);
        }
        let raw::Forgive { prompts, case, spacing, order, other_lines } = forgive;
        let slips = [Slip::Prompts, Slip::Case, Slip::Spacing, Slip::Order, Slip::OtherLines];
        for (slip, switch) in slips.into_iter().zip([prompts, case, spacing, order, other_lines]) {
            let Some(switch) = switch else { continue };
            comparison.forgive.retain(|pardon| pardon.slip != slip);
            let Some(raw::Terms { deduct, keep }) = &switch.get_ref().0 else { continue };

            self.require(
                deduct.is_percentage(),
                switch.span(),
                "`deduct` is a percentage, from 0 to 100",
            )?;
            let advice =
                "`other_lines`, and only it, needs `keep`: a pattern for the answer's lines";
            self.require(keep.is_some() == (slip == Slip::OtherLines), switch.span(), advice)?;
            self.require(
                comparison.checkers.is_empty(),
                switch.span(),
                "a checker decides alone, so nothing can be forgiven",
            )?;
            comparison.forgive.push(Pardon { slip, deduct: deduct.clone(), keep: keep.clone() });
        }
        Ok(comparison)
    }

    pub fn part(
        &self,
        name: &Text,
        points: &Option<Spanned<Points>>,
        extra_credit: bool,
        requires: &[Text],
    ) -> Checked<Part> {
        if let Some(points) = points {
            self.require(
                !points.get_ref().is_negative(),
                points.span(),
                "points cannot be negative",
            )?;
        }
        Ok(Part {
            name: self.plain_name(name)?,
            points: points.as_ref().map(|points| points.get_ref().clone()).unwrap_or_default(),
            extra_credit,
            requires: requires.iter().map(|name| name.get_ref().clone()).collect(),
        })
    }

    /// `base` is what a group of this problem is unless it says otherwise.
    fn group(&mut self, written: &raw::Group, base: &Group) -> Checked<Group> {
        let part =
            self.part(&written.name, &written.points, written.extra_credit, &written.requires)?;
        let function = written.function.as_ref().map(Spanned::get_ref);
        let calls = function.is_some() || !written.drivers.is_empty();
        let through = calls.then(|| self.drivers(function, &written.drivers)).transpose()?;
        // What suits a program's output does not suit a function's result.
        let outer = match written.drivers.is_empty() && calls {
            true => Comparison {
                mode: Mode::Json,
                tolerance: base.comparison.tolerance,
                ..Comparison::default()
            },
            false => base.comparison.clone(),
        };
        let mut generator = None;
        if let Some(raw::Generator { program, count }) = &written.generator {
            self.require(
                (1..=10_000).contains(count.get_ref()),
                count.span(),
                "`count` is from 1 to 10000",
            )?;
            generator = Some(Generator { program: self.program(program), count: *count.get_ref() });
        }
        let own_reference = written.reference.as_ref().map(|path| self.program(path));
        Ok(Group {
            scoring: written.scoring,
            visible: written.visible.unwrap_or(part.name == "sample"),
            limits: self.limits(base.limits, &written.limits)?,
            comparison: self.comparison(
                &outer,
                written.compare,
                &written.tolerance,
                &written.forgive,
            )?,
            through,
            folder: base.folder.join(&part.name),
            reference: own_reference.or(base.reference.clone()),
            generator,
            part,
            ..Group::default()
        })
    }

    fn problem(
        &mut self,
        name: &Text,
        written: &raw::Problem,
        limits: Limits,
        fixtures: &Path,
    ) -> Checked<Problem> {
        let name = self.plain_name(name)?;
        let checker = |written: &raw::Checker| {
            let mut checker = Checker::new(
                self.program(&written.program),
                written.protocol,
                CaseScores::Optional,
            );
            checker.args = written.args.clone();
            checker.budget.time = written.time.or(Some(Millis(10_000)));
            checker.full_points = written.full_points.clone().unwrap_or(checker.full_points);
            checker
        };
        let outer = Comparison {
            checkers: written.checker.iter().map(checker).collect(),
            ..Comparison::default()
        };
        let mut support = Files::default();
        for named in &written.support {
            // Every program is given these, so they are not private.
            let path = self.root.join(named.get_ref());
            self.require(path.exists(), named.span(), "there is no such file or folder")?;
            let folder = path
                .file_name()
                .filter(|_| path.is_dir())
                .map_or(String::new(), |name| format!("{}/", name.display()));
            support.0.extend(
                crate::settings::files_in(&path)?
                    .into_iter()
                    .map(|(name, bytes)| (format!("{folder}{name}"), bytes)),
            );
        }
        let solutions =
            self.path(&written.solutions.clone().unwrap_or(format!("solutions/{name}")));
        let base = Group {
            limits: self.limits(limits, &written.limits)?,
            comparison: self.comparison(
                &outer,
                written.compare,
                &written.tolerance,
                &written.forgive,
            )?,
            folder: fixtures.join(&name),
            reference: written.reference.as_ref().map(|path| self.program(path)),
            ..Group::default()
        };
        let groups = written.groups.iter().map(|group| self.group(group, &base));
        let mut groups: Vec<Group> = groups.collect::<Checked<_>>()?;
        let declared = !groups.is_empty();
        if !declared {
            groups = fixtures::discover_groups(&base)?;
        }
        let glob = |text: &Text| {
            FileGlob::new(text.get_ref())
                .map_err(|e| self.document.error(text.span(), e.to_string()))
        };
        let mut files: Vec<FileGlob> = written.files.iter().map(glob).collect::<Checked<_>>()?;
        if files.is_empty() {
            files.extend(FileGlob::new(&format!("{}.*", globset::escape(&name))));
        }
        if let Some(variable) = &written.output_env {
            let valid = variable.get_ref().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            self.require(
                valid,
                variable.span(),
                "this has to be the name of an environment variable",
            )?;
        }
        // Students work in the template's place, so it is not private.
        let template = |file: &Text| {
            let named_at = self.document.error(file.span(), "");
            self.text_of(&StaffProgram { path: self.root.join(file.get_ref()), named_at })
        };
        let templates = written.templates.iter().map(template).collect::<Checked<_>>()?;
        let mut problem = Problem {
            selected: true,
            files,
            languages: self.language_ids(&written.languages)?,
            checks: written.checks.iter().map(|check| self.check(check)).collect::<Checked<_>>()?,
            limits: base.limits,
            templates,
            support,
            solutions: known::solutions(&solutions, false),
            validators: written.validator.iter().map(|path| self.program(path)).collect(),
            input_file: written
                .input_file
                .as_ref()
                .map(|file| self.plain_name(file))
                .transpose()?,
            output_env: written.output_env.as_ref().map(|name| name.get_ref().clone()),
            explainer: written.explainer.as_ref().map(|path| self.program(path)),
            fallback: self.drivers(written.function.as_ref(), &written.drivers)?,
            max_timeouts: written.max_timeouts.unwrap_or(3),
            raw_fixtures: written.raw_fixtures,
            shares_points: written.groups.iter().all(|group| group.points.is_none()),
            folder: base.folder,
            groups,
            name,
            ..Problem::default()
        };
        for group in written.groups.iter().filter(|g| g.points.is_none() && !problem.shares_points)
        {
            let (problem, group) = (&problem.name, group.name.get_ref());
            self.warnings.push(format!(
                "group `{group}` of `{problem}` gives no `points`, so it is worth 0"
            ));
        }
        let parts = written.groups.iter().map(|group| (&group.name, &group.requires[..]));
        let parts: Vec<_> = parts
            .chain(written.checks.iter().map(|check| (&check.name, &check.requires[..])))
            .collect();
        self.check_names(&parts, &problem)?;
        problem.order = in_order(&problem).map_err(|stuck| {
            let mut requires = parts.iter().flat_map(|part| part.1);
            let span =
                requires.find(|name| stuck.contains(name.get_ref())).map_or(0..0, Spanned::span);
            self.document
                .error(span, format!("`requires` goes in a circle among {}", text::list(stuck)))
        })?;
        Ok(problem)
    }

    fn check_names(&self, parts: &[(&Text, &[Text])], problem: &Problem) -> Checked<()> {
        let known = || problem.steps().map(|step| problem.part(step).name.as_str());
        for (name, requires) in parts {
            let once = known().filter(|known| known == name.get_ref()).count() == 1;
            self.require(once, name.span(), "two groups or checks have this name")?;
            let is_marked = |other: &&Text| {
                problem.checks.iter().any(|check| {
                    check.part.name == *other.get_ref() && matches!(check.rule, Rule::Marked(_))
                })
            };
            if let Some(marked) = requires.iter().find(is_marked) {
                return Err(self
                    .document
                    .error(marked.span(), "a person marks this later, so nothing can require it"));
            }
            if let Some(other) =
                requires.iter().find(|other| !known().any(|k| k == other.get_ref()))
            {
                let message = format!("there is no group or check `{}`", other.get_ref());
                return Err(self
                    .document
                    .error(other.span(), message)
                    .suggest(other.get_ref(), known()));
            }
        }
        Ok(())
    }
}

/// The steps as declared, each put off until those it requires; or the names that never can run.
pub(super) fn in_order(problem: &Problem) -> Result<Vec<Step>, Vec<String>> {
    let (mut order, mut waiting): (Vec<Step>, Vec<Step>) = (Vec::new(), problem.steps().collect());
    loop {
        let done = |name: &String| order.iter().any(|&step| problem.part(step).name == *name);
        match waiting.iter().position(|&step| problem.part(step).requires.iter().all(done)) {
            Some(ready) => order.push(waiting.remove(ready)),
            None if waiting.is_empty() => return Ok(order),
            None => {
                return Err(waiting.iter().map(|&step| problem.part(step).name.clone()).collect());
            }
        }
    }
}
