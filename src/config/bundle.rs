//! An assignment as a set of files that stands alone, for students or for an autograder.
//!
//! Nothing is copied unless grading needs it, and the config is written anew, so that no comment or
//! stray file gives anything away.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use toml::{Table, Value};

use super::assignment::{Assignment, FILE_NAME};
use super::problem::{Problem, dependencies_file, python_packages_file, requirements_file};
use super::{fixtures, goldens, package, test_list};
use crate::basics::{Diagnostic, Points};
use crate::files::{File, file_name, files_in, read_file};
use crate::parts::Check;
use crate::settings::{Case, Group, Limits, Sheet, StaffProgram, Test};
use crate::suites;

/// Reads a program's files: the main one first, unless it is a folder.
pub type ReadProgram<'a> = &'a dyn Fn(&Path) -> Result<Vec<File>, Diagnostic>;

/// Reads the files of a project's reference, by their paths from its root; none if it cannot be read.
pub type ReadReference<'a> = &'a dyn Fn(&Problem, &Path) -> Vec<File>;

struct Bundle<'a> {
    assignment: &'a Assignment,
    for_students: bool,
    read_program: ReadProgram<'a>,
    read_reference: ReadReference<'a>,
    files: BTreeMap<String, Arc<[u8]>>,
}

pub fn bundle(
    assignment: &Assignment,
    for_students: bool,
    read_program: ReadProgram,
    read_reference: ReadReference,
) -> Result<BTreeMap<String, Arc<[u8]>>, Diagnostic> {
    let mut config: Table = assignment.document.parse_toml()?;
    let mut bundle =
        Bundle { assignment, for_students, read_program, read_reference, files: BTreeMap::new() };
    config.retain(|key, _| !matches!(key, "fixtures" | "gradebook" | "submissions" | "not_secret"));
    if config.remove("lms").is_some() {
        // Without the LMS, a rule that goes by its due time has none.
        config.retain(|key, table| key != "late" || table.get("due").is_some());
    }
    config.insert("title".to_owned(), assignment.title.clone().into());
    if let Some(package) = assignment.selected().find(|one| for_students && one.is_package()) {
        let error = format!("the package `{}` cannot be exported for students", package.name);
        let advice = "hand out its data/sample folder, and name any other problems with --problem";
        return Err(Diagnostic::new(error).help(advice));
    }
    if assignment.selected().all(|problem| problem.is_document) {
        return Err(Diagnostic::new("a person marks all of this, so there is nothing to export"));
    }
    let mut kept = Table::new();
    for problem in assignment
        .selected()
        .filter(|problem| problem.groups.iter().any(|group| is_exported(group, for_students)))
    {
        let written = config.get("problems").and_then(|all| all.get(&problem.name));
        let mut table = written.and_then(Value::as_table).cloned().unwrap_or_default();
        bundle.problem(problem, &mut table)?;
        kept.insert(problem.name.clone(), table.into());
    }
    if kept.is_empty() {
        return Err(Diagnostic::new("no group is visible, so students would get nothing")
            .help("add a group `sample`, or set visible = true"));
    }
    config.insert("problems".to_owned(), kept.into());
    bundle.files.insert(FILE_NAME.to_owned(), config.to_string().into_bytes().into());
    Ok(bundle.files)
}

/// A student's tests can only be graded with the solution and the mutants at hand.
fn is_exported(group: &Group, for_students: bool) -> bool {
    !for_students || group.visible && group.student_tests().is_none()
}

fn tables<'t>(table: &'t mut Table, key: &str) -> impl Iterator<Item = &'t mut Table> + use<'t> {
    let all = table.get_mut(key).and_then(Value::as_array_mut);
    all.into_iter().flatten().filter_map(Value::as_table_mut)
}

/// Gives a sheet's tests their weights. An export has no marked checks, so no cell is marked.
fn settle(sheet: &mut Sheet, weighted: &[Test]) {
    for one in sheet.tests_mut() {
        let settled = weighted.iter().find(|test| test.id == one.test.id);
        one.test.weight = settled.map_or(one.test.weight, |test| test.weight);
    }
    sheet.cells.iter_mut().for_each(|cell| cell.marks = None);
}

fn checker_program(table: &mut Table) -> Option<&mut Value> {
    table.get_mut("checker")?.get_mut("program")
}

impl Bundle<'_> {
    fn problem(&mut self, problem: &Problem, table: &mut Table) -> Result<(), Diagnostic> {
        let groups: Vec<_> =
            problem.groups.iter().filter(|group| is_exported(group, self.for_students)).collect();
        let has_cases =
            |check: &&Check| !self.for_students || !check.has_only_hidden_cases(&problem.groups);
        let checks =
            problem.checks.iter().filter(|check| check.marks_file().is_none()).filter(has_cases);
        let parts = groups.iter().map(|group| &group.part).chain(checks.map(|check| &check.part));
        let parts: Vec<&str> = parts.map(|part| &*part.name).collect();
        let is_kept = |name: &Value| name.as_str().is_some_and(|name| parts.contains(&name));
        let for_students = self.for_students;
        let is_needed = |key: &str, _: &mut Value| match key {
            "reference" | "generator" | "validator" | "solutions" | "templates" => false,
            "explainer" => !for_students,
            _ => true,
        };

        for group in groups.iter().filter(|group| group.has_fixtures() && !problem.is_package()) {
            for case in group.cases.iter().filter(|case| case.inline.is_none()) {
                self.case(&format!("fixtures/{}/{}", problem.name, case.name), group, case)?;
            }
        }
        for group in &groups {
            self.suite(problem, group, table);
        }
        if let Some(waivers) = table.get_mut("waive").and_then(Value::as_table_mut) {
            waivers.retain(|name, _| {
                let mut cases = groups.iter().flat_map(|group| &group.cases);
                cases.any(|case| case.name == name && !(for_students && case.alias.is_some()))
            });
        }
        self.project(problem, table)?;
        self.requirements(problem)?;
        self.package(problem, table)?;
        table.retain(is_needed);
        for key in ["groups", "checks"] {
            if let Some(Value::Array(all)) = table.get_mut(key) {
                all.retain(|part| is_kept(&part["name"]));
            }
            for part in tables(table, key) {
                part.retain(is_needed);
                part.get_mut("requires")
                    .and_then(Value::as_array_mut)
                    .into_iter()
                    .for_each(|names| names.retain(is_kept));
                let of_memcheck =
                    part.get_mut("memcheck").and_then(|check| check.get_mut("groups"));
                of_memcheck
                    .and_then(Value::as_array_mut)
                    .into_iter()
                    .for_each(|names| names.retain(is_kept));
                self.relocate_all(problem, part.get_mut("drivers"), false)?;
                self.relocate_all(problem, checker_program(part), true)?;
            }
        }
        if let Some(reference) = problem.project_reference().filter(|_| !self.for_students) {
            self.reference(problem, &reference.path, table);
        }
        for group in &groups {
            self.student_tests(problem, group, table)?;
        }
        self.relocate_all(problem, table.get_mut("drivers"), false)?;
        self.relocate_all(problem, table.get_mut("support"), false)?;
        self.relocate_all(problem, table.get_mut("explainer"), true)?;
        self.relocate_all(problem, checker_program(table), true)
    }

    fn case(&mut self, name: &str, group: &Group, case: &Case) -> Result<(), Diagnostic> {
        if case.dialogue.is_none() {
            let input = case.input.whole().map_err(|e| Diagnostic::io("read", &case.path, e))?;
            self.files.insert(format!("{name}.in"), input);
        }
        if case.dialogue.is_none() && group.expect.stdout {
            let golden = case.golden_as_saved.as_ref().unwrap_or(&case.golden);
            self.files.insert(format!("{name}.ans"), golden.clone());
        }
        let (others, expect) = (&case.other_goldens, &group.expect);
        for (extension, is_used) in
            [("args", true), ("dialogue", true), ("err", expect.stderr), ("exit", expect.exit)]
        {
            let saved =
                files_in(&goldens::beside(&case.path, extension))?.into_iter().filter(|_| is_used);
            self.files.extend(saved.map(|file| (format!("{name}.{extension}"), file.bytes)));
        }
        for (file, golden) in &others.files {
            let [path, mark] = goldens::of_file(Path::new(&format!("{name}.in")), file);
            let path = if golden.is_some() { path } else { mark };
            let bytes = golden.as_ref().map(|golden| golden.saved().clone()).unwrap_or_default();
            self.files.insert(path.to_string_lossy().replace('\\', "/"), bytes);
        }
        self.add(&format!("{name}.files"), fixtures::own_files(&case.path)?);
        Ok(())
    }

    /// The files and the list of a group's suite, in which every weight is settled.
    fn suite(&mut self, problem: &Problem, group: &Group, table: &mut Table) {
        let Some(suite) = group.suite() else { return };
        let is_kept = |case: &&Case| case.alias.is_none() || !self.for_students;
        let cases: Vec<&Case> = group.cases.iter().filter(is_kept).collect();
        let mut files = if self.for_students {
            suites::visible_files(suite, &group.part.name)
        } else {
            suite.files.clone()
        };
        let with_weight = |case: &&Case| {
            Some(Test { weight: case.weight.as_ref().map(Points::as_f64), ..case.test.clone()? })
        };
        let tests = Vec::from_iter(cases.iter().filter_map(with_weight));
        if suite.is_of_notebooks() {
            files = Sheet::change_in(&files, |sheet| settle(sheet, &tests));
        } else {
            let path =
                format!("fixtures/{}/{}/{}", problem.name, group.part.name, test_list::FILE_NAME);
            self.files.insert(path, test_list::to_bytes(tests).into());
        }
        for written in
            tables(table, "groups").filter(|one| one["name"].as_str() == Some(&group.part.name))
        {
            written.remove("weights");
            written.remove("only");
            if let Some(paths) = written["suite"].get_mut("files") {
                *paths = Vec::from_iter(files.iter().map(|file| file.path.clone())).into();
            }
            if written.contains_key("points") && cases.len() < group.cases.len() {
                let kept: Points = cases.iter().map(|case| case.weight()).sum();
                let share = kept.share_of(&group.weight()).unwrap_or_default();
                written["points"] = (&group.part.points * &share).round().as_f64().into();
            }
        }
        self.files.extend(files.into_iter().map(|file| (file.path, file.bytes)));
    }

    /// The group's own reference, and the folders that are laid over that.
    fn student_tests(
        &mut self,
        problem: &Problem,
        group: &Group,
        table: &mut Table,
    ) -> Result<(), Diagnostic> {
        let Some(tests) = group.student_tests() else { return Ok(()) };
        let home = format!(".grading/{}/groups/{}", problem.name, group.part.name);
        let mutants = Vec::from_iter(tests.mutants.iter().map(|mutant| &mutant.program));
        let is_own = |one: &&mut Table| one["name"].as_str() == Some(&group.part.name);
        let Some(written) = tables(table, "groups").find(is_own) else { return Ok(()) };
        self.add(
            &format!("{home}/reference"),
            (self.read_reference)(problem, &tests.solution.path),
        );
        written.insert("reference".to_owned(), format!("{home}/reference").into());
        for (key, versions) in
            [("mutants", mutants), ("right", tests.other_solutions.iter().collect())]
        {
            for StaffProgram { path, .. } in &versions {
                self.add(&format!("{home}/{key}/{}", file_name(path)), files_in(path)?);
            }
            if let Some(keys) =
                written["student_tests"].as_table_mut().filter(|_| !versions.is_empty())
            {
                keys.insert(key.to_owned(), format!("{home}/{key}").into());
            }
        }
        Ok(())
    }

    fn project(&mut self, problem: &Problem, table: &mut Table) -> Result<(), Diagnostic> {
        let Some(project) = &problem.project else { return Ok(()) };
        if let Some(dependencies) = &project.dependencies {
            self.files
                .insert(dependencies_file(&problem.name), read_file(&dependencies.path)?.into());
        }
        if project.provided.is_empty() {
            table.remove("provided");
        } else {
            let folder = format!(".grading/{}/provided", problem.name);
            self.add(&folder, project.provided.clone());
            table.insert("provided".to_owned(), folder.into());
        }
        Ok(())
    }

    /// The list goes along with its packages, since another Python has to fetch its own.
    fn requirements(&mut self, problem: &Problem) -> Result<(), Diagnostic> {
        let Some(requirements) = &problem.running.requirements else { return Ok(()) };
        self.files.insert(requirements_file(&problem.name), requirements.text.as_bytes().into());
        if let Some(fetched) = &requirements.fetched {
            self.files
                .insert(python_packages_file(&problem.name), read_file(&fetched.path)?.into());
        }
        Ok(())
    }

    /// The table gets the limits and file names that apply, since a contest may have set them.
    fn package(&mut self, problem: &Problem, table: &mut Table) -> Result<(), Diagnostic> {
        let Some(package) = &problem.package else { return Ok(()) };
        let folder = format!(".grading/{}/package", problem.name);
        let derives_time = problem.derive_time.is_some_and(|rule| rule.is_pending);
        for name in package::GRADED_BY.into_iter().chain(derives_time.then_some("submissions")) {
            let path = package.place.folder.join(name);
            let inner = if path.is_dir() { format!("{folder}/{name}") } else { folder.clone() };
            self.add(&inner, files_in(&path)?);
        }
        let Limits { time, memory, output, disk, processes } = problem.running.limits;
        let mut limits = Table::new();
        limits.extend((!derives_time).then(|| ("time".to_owned(), format!("{}ms", time.0).into())));
        for (key, size) in [("memory", memory), ("output", output), ("disk", disk)] {
            limits.insert(key.to_owned(), format!("{}B", size.0).into());
        }
        limits.insert("processes".to_owned(), (processes as i64).into());
        table.insert("package".to_owned(), folder.into());
        table.insert("limits".to_owned(), limits.into());
        if problem.files.len() > 1 {
            let globs = problem.files.iter().map(|glob| glob.text.clone());
            table.insert("files".to_owned(), Vec::from_iter(globs).into());
        }
        Ok(())
    }

    /// An autograder needs a project's reference, to tell a broken toolchain from a broken submission.
    fn reference(&mut self, problem: &Problem, path: &Path, table: &mut Table) {
        let files = (self.read_reference)(problem, path);
        if !files.is_empty() {
            let folder = format!(".grading/{}/reference", problem.name);
            self.add(&folder, files);
            table.insert("reference".to_owned(), folder.into());
        }
    }

    fn add(&mut self, folder: &str, files: Vec<File>) {
        self.files
            .extend(files.into_iter().map(|file| (format!("{folder}/{}", file.path), file.bytes)));
    }

    /// Copies what each path in `paths` names into a hidden folder, and rewrites the path. Hidden
    /// folders are never taken for a student's work.
    fn relocate_all(
        &mut self,
        problem: &Problem,
        paths: Option<&mut Value>,
        is_program: bool,
    ) -> Result<(), Diagnostic> {
        let written = match paths {
            Some(Value::Table(table)) => {
                return table
                    .iter_mut()
                    .try_for_each(|(_, path)| self.relocate_all(problem, Some(path), is_program));
            }
            Some(Value::Array(items)) => {
                return items
                    .iter_mut()
                    .try_for_each(|path| self.relocate_all(problem, Some(path), is_program));
            }
            Some(Value::String(written)) => written,
            _ => return Ok(()),
        };
        let path = self.assignment.root.join(written.replace('\\', "/"));
        let files = if is_program { (self.read_program)(&path)? } else { files_in(&path)? };
        let generators = problem.groups.iter().flat_map(|group| &group.generator);
        let mut secrets = generators.map(|it| &it.program).filter(|_| self.for_students);
        let is_among = |secret: &&StaffProgram| {
            std::fs::read(&secret.path)
                .is_ok_and(|bytes| files.iter().any(|file| *file.bytes == *bytes))
        };
        if let Some(secret) = secrets.find(is_among) {
            let error = format!("{written} would bring {} along", secret.path.display());
            return Err(Diagnostic::new(error).help("make it stand alone"));
        }
        let (folder, name) = (
            format!(".grading/{}", &crate::basics::fingerprint(written)[..6]),
            path.file_name().unwrap_or_default().to_string_lossy(),
        );
        *written = format!("{folder}/{name}");
        self.add(if path.is_dir() { written } else { &folder }, files);
        Ok(())
    }
}
