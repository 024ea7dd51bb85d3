//! A package's `data/` folder: its cases, and each folder's settings.

use std::path::Path;

use super::manifest::Package;
use super::yaml::Yaml;
use crate::basics::Diagnostic;
use crate::config::raw::PackageScoring;
use crate::config::solutions::entries;
use crate::files::{Input, Mending, files_in};
use crate::model::{Part, Tree};
use crate::settings::{Case, Group, TokenRules};

/// The keys of a group's or a case's settings, in either version.
const KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags \
                    accept_score reject_score range max_score score_aggregation require_pass args \
                    input_validator_args output_validator_args input_visualizer_args hint \
                    output_visualizer_args static_validator_args static_validation_score \
                    full_feedback description";

pub const SETTINGS_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

pub struct Folder {
    /// Within `data/`.
    pub name: String,
    /// Its own and the inherited ones.
    pub settings: Yaml,
    pub has_own_settings: bool,
    /// By name.
    pub items: Vec<Item>,
}

pub enum Item {
    Case(Box<Case>),
    Folder(Folder),
}

struct Reader<'a> {
    package: &'a Package,
    has_checker: bool,
    warnings: &'a mut Vec<String>,
    flaws: &'a mut Vec<String>,
}

pub fn read(
    package: &Package,
    base: &Group,
    warnings: &mut Vec<String>,
    flaws: &mut Vec<String>,
) -> Result<Folder, Diagnostic> {
    let mut reader =
        Reader { package, has_checker: !base.comparison.checkers.is_empty(), warnings, flaws };
    let data = reader.folder(&package.root.join("data"), String::new(), None)?;
    if data.child("secret").is_some() {
        return Ok(data);
    }
    let advice = if package.root.join("generators").exists() {
        "run its generators with the tool that it was made with, such as `bt generate`"
    } else {
        "put NAME.in and NAME.ans files in data/secret; a published package may lack them"
    };
    let root = package.root.display();
    Err(Diagnostic::new(format!("{root} cannot be used: it has no secret cases")).help(advice))
}

impl Reader<'_> {
    fn folder(
        &mut self,
        path: &Path,
        name: String,
        outer: Option<&Yaml>,
    ) -> Result<Folder, Diagnostic> {
        let files = SETTINGS_FILES.map(|file| path.join(file));
        let file = files.iter().find(|file| file.exists());
        let mut settings = Yaml::read(file.unwrap_or(&files[0]), &self.package.constants)?;
        self.warnings.extend(settings.unknown_keys(KEYS));
        if let Some(outer) = outer {
            settings = settings.over(outer, |key| match self.package.scoring {
                PackageScoring::Domjudge => {
                    !["accept_score", "range", "grader_flags"].contains(&key)
                }
                PackageScoring::Kattis => {
                    self.package.has_legacy_groups
                        || key.ends_with("args")
                        || key.ends_with("flags")
                }
            });
        }
        if self.package.is_scoring && self.package.has_legacy_groups {
            apply_grading(&self.package.grading(), &mut settings)?;
        }
        if name.matches('/').count() > 16 {
            return Err(Diagnostic::new(format!(
                "{} is nested too deep; a link may lead back up",
                path.display()
            )));
        }
        let mut items = Vec::new();
        let mut listed = entries(path);
        listed.sort_by_key(|(entry, _)| entry.strip_suffix(".in").unwrap_or(entry).to_owned());
        for (entry, path) in listed {
            let inner = |entry: &str| {
                if name.is_empty() { entry.to_owned() } else { format!("{name}/{entry}") }
            };
            let is_graded = !name.is_empty() || matches!(&*entry, "sample" | "secret");
            if path.is_dir() && is_graded && !entry.ends_with(".files") {
                let folder = self.folder(&path, inner(&entry), Some(&settings))?;
                items.extend((!folder.items.is_empty()).then_some(Item::Folder(folder)));
            } else if let Some(stem) = entry.strip_suffix(".in").filter(|_| is_graded) {
                items.extend(
                    self.case(&path, inner(stem), &settings)?.map(Box::new).map(Item::Case),
                );
            } else if is_graded && is_orphan(&path) {
                self.flaws
                    .push(format!("{} has no .in file, so a case is missing", path.display()));
            }
        }
        Ok(Folder { name, settings, has_own_settings: file.is_some(), items })
    }

    fn case(
        &mut self,
        path: &Path,
        name: String,
        group: &Yaml,
    ) -> Result<Option<Case>, Diagnostic> {
        let golden = path.with_extension("ans");
        if !golden.exists() && !self.package.is_interactive {
            if name.starts_with("sample/") {
                self.warnings.push(format!("{} has no .ans file, and is left out", path.display()));
                return Ok(None);
            }
            return Err(Diagnostic::new(format!("the golden {} is missing", golden.display())));
        }
        let own = Yaml::read(&path.with_extension("yaml"), &Default::default())?;
        self.warnings.extend(own.unknown_keys(KEYS));
        let own = own.over(group, |_| true);
        let checker_args = [
            self.package.yaml.words("validator_flags"),
            own.words("output_validator_flags"),
            own.words("output_validator_args"),
        ]
        .concat();
        let token_rules = (!self.has_checker).then(|| TokenRules::parse(&checker_args)).transpose();
        let args = own.words("args");
        let for_all =
            [own.words("input_validator_flags"), own.words("input_validator_args")].concat();
        let by_name = own.at("input_validator_args");
        let by_name =
            by_name.keys().map(|validator| (validator.to_owned(), by_name.words(validator)));
        Ok(Some(Case {
            name,
            path: path.to_owned(),
            input: Input::read(path, Mending::Nothing)
                .map_err(|error| Diagnostic::io("read", path, error))?,
            golden: if golden.exists() {
                crate::files::read_file(&golden)?.into()
            } else {
                Default::default()
            },
            files: files_in(&path.with_extension("files"))?,
            token_rules: token_rules
                .map_err(|why| Diagnostic::new(format!("{}: {why}", path.display())))?,
            validator_args: by_name.chain([(String::new(), for_all)]).collect(),
            checker_args,
            args,
            ..Case::default()
        }))
    }
}

/// A golden without its input. One that only goes with a sample in the statement needs none.
fn is_orphan(path: &Path) -> bool {
    let has = |extension: &&str| path.with_extension(extension).exists();
    path.extension().is_some_and(|extension| extension == "ans")
        && !["in", "interaction", "in.statement", "in.download"].iter().any(has)
}

/// Lays the scoring keys of `problem.yaml` over a group's.
fn apply_grading(grading: &Yaml, settings: &mut Yaml) -> Result<(), Diagnostic> {
    for key in ["accept_score", "reject_score"] {
        // A mistake is shown here, while its file is known.
        grading.points(key)?;
    }
    for key in ["accept_score", "reject_score", "range"].into_iter().filter(|key| grading.has(key))
    {
        settings.set(key, &grading.words(key).join(" "));
    }
    match grading.text("on_reject").as_deref() {
        None | Some("worst_error") => {}
        Some("first_error" | "break") => settings.set("on_reject", "break"),
        Some("grade" | "continue") => settings.set("on_reject", "continue"),
        Some(other) => {
            return Err(grading.error(other, "this has to be first_error, worst_error or grade"));
        }
    }
    Ok(())
}

impl Folder {
    pub fn child(&self, name: &str) -> Option<&Folder> {
        self.items.iter().find_map(|item| match item {
            Item::Folder(folder) if folder.name == name => Some(folder),
            _ => None,
        })
    }

    pub fn cases_mut(&mut self) -> Vec<&mut Case> {
        let within = |item| match item {
            &mut Item::Case(ref mut case) => vec![&mut **case],
            Item::Folder(folder) => folder.cases_mut(),
        };
        self.items.iter_mut().flat_map(within).collect()
    }

    fn required_groups(&self, package: &Package) -> Vec<String> {
        if package.has_legacy_groups { Vec::new() } else { self.settings.words("require_pass") }
    }

    /// `sample`, and then `secret` or, if it has only scored groups, each of those.
    pub fn into_groups(self, package: &Package, base: &Group, tree: &Tree) -> Vec<Group> {
        let group = |mut folder: Folder, inherited: &[String]| {
            let points = tree.find(&folder.name).map(|tree| tree.max.clone()).unwrap_or_default();
            let requires = [inherited, &folder.required_groups(package)].concat();
            Group {
                visible: folder.name == "sample",
                folder: package.root.join("data").join(&folder.name),
                cases: folder.cases_mut().into_iter().map(std::mem::take).collect(),
                part: Part { name: folder.name, points, requires, ..Part::default() },
                ..base.clone()
            }
        };
        let is_scored =
            |item: &Item| matches!(item, Item::Folder(folder) if tree.find(&folder.name).is_some());
        let mut groups = Vec::new();
        for folder in folders(self.items) {
            if folder.name == "secret" && folder.items.iter().all(is_scored) {
                let inherited = folder.required_groups(package);
                groups.extend(folders(folder.items).map(|inner| group(inner, &inherited)));
            } else {
                groups.push(group(folder, &[]));
            }
        }
        groups
    }
}

fn folders(items: Vec<Item>) -> impl Iterator<Item = Folder> {
    items.into_iter().filter_map(|item| match item {
        Item::Folder(folder) => Some(folder),
        Item::Case(_) => None,
    })
}
