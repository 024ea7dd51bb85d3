//! Drafts an assignment from a Gradescope autograder. Its scripts are read, and never run.

mod find;
mod lacking;
mod runner;
mod script;
mod work;

use std::collections::BTreeSet;
use std::path::Path;

use regex::regex;

use self::runner::Runner;
use self::script::{SOURCE, SUBMISSION, Script};
use self::work::{Found, Work};
use super::code::{Source, contains, reached_from};
use super::frame::Draft;
use super::items::Item;
use super::material::{self, Material};
use super::stated::{self, Stated, StatedSuite};
use super::tooling::{self, Tooling};
use super::vocabulary::{self as words, has_word};
use super::{java_builds, unit_tests};
use crate::basics::{Diagnostic, text};
use crate::files::{File, base_name, folder_of, stem_and_extension};
use crate::intake::names;
use crate::settings::{Framework, Languages};

const ZIP: &str = "autograder.zip";
const SET_UP: &str = "setup.sh";

struct Autograder<'s, 'a> {
    title: String,
    script: Script,
    /// All but the copies of the work.
    staff: Vec<&'s Source<'a>>,
    runner: Runner<'s, 'a>,
    framework: Framework,
    work: Vec<Work>,
    languages: &'a Languages,
}

/// None if `source` holds no autograder. `whole` is all that it holds.
pub fn draft(
    source: &Path,
    target: &Path,
    whole: &Material,
    languages: &Languages,
) -> Result<Option<Draft>, Diagnostic> {
    let located = locate(source, target, whole)?;
    let has_a_script = located.is_some();
    let Some((root, mut files)) = located.or_else(|| bare_tests(whole)) else { return Ok(None) };
    let mut script = Script::read(script::FILE_NAME, &files);
    if !has_a_script {
        script
            .installs
            .read(&["pip", "install", "-r", "requirements.txt"].map(String::from), &files);
    }
    let set_up = Script::read(SET_UP, &files);
    script.installs.extend(set_up.installs);
    script.read.extend(set_up.read);
    for file in &mut files {
        let moved = script.of_staff.iter().find_map(|copy| copy.place_of(&file.path));
        file.path = moved.unwrap_or(file.path.clone());
    }

    let items = Vec::from_iter(files.iter().map(Item::plain));
    let sources = Vec::from_iter(items.iter().map(|item| source_of(item, languages)));
    let mut staff = Vec::from_iter(sources.iter().filter(|it| !is_a_copy_of_the_work(it.path())));
    let runner = if has_a_script { runner::find(&script, &staff) } else { runner::usual(&staff) };
    let is_of_unittest =
        runner.is_by_weights && runner.tests.iter().all(|it| it.path().ends_with(".py"));
    let framework = if is_of_unittest {
        Some(Framework::Unittest)
    } else {
        stated::framework_of_all(&runner.tests)
    };
    let Some(framework) = framework.filter(|_| !runner.tests.is_empty()) else {
        return if has_a_script { Err(only_a_script_can_score(&root)) } else { Ok(None) };
    };
    if runner.tests.iter().any(|test| test.read.outline().imported.contains("gradescope_utils")) {
        script.installs.require("gradescope-utils");
    }
    script.read.extend(runner.programs.iter().map(|program| program.path().to_owned()));
    staff.retain(|source| !contains(&runner.programs, source));
    let work = work::find(&script, &runner.tests, &staff, &whole.files);
    if work.is_empty() && !has_a_script {
        return Ok(None);
    }
    if work.is_empty() {
        let error =
            format!("{root}{} does not say which files students hand in", script::FILE_NAME);
        return Err(Diagnostic::new(error).help("put a solution beside it, in a folder `solution`"));
    }
    let own_copy = |it: &&Source| work.iter().any(|one| one.is_like(it.path()));
    let is_beside_a_copy = |path: &str| {
        let mut tops = sources.iter().filter(own_copy).map(|it| words::folders(it.path()).next());
        is_a_copy_of_the_work(path) && tops.any(|top| top == words::folders(path).next())
    };
    let is_needed = |it: &&Source| {
        let is_in_place = work.iter().any(|one| one.place == it.path());
        // In Java, it is then a class of another package.
        let is_in_the_tree = work.iter().any(|one| {
            let top = words::folders(&one.place).next();
            top.is_some() && top == words::folders(it.path()).next()
        });
        !is_in_place && (is_in_the_tree || runner.tests.iter().any(|test| names_by_path(test, it)))
    };
    staff = Vec::from_iter(
        sources.iter().filter(|it| is_needed(it) || !own_copy(it) && !is_beside_a_copy(it.path())),
    );

    script
        .copied_again
        .retain(|(from, to)| from != to && work.iter().any(|one| one.place == *from));
    staff.retain(|source| script.copied_again.iter().all(|(_, to)| to != source.path()));

    let all = [
        &whole.files[..],
        &Vec::from_iter(files.iter().map(|it| it.at(format!("{root}{}", it.path)))),
    ]
    .concat();
    let copies = work::copies(&work, &all, &root);
    let title = title_of(&whole.name, &work);
    let autograder = Autograder { title, script, staff, runner, framework, work, languages };
    let mut draft = autograder.draft_with(&copies)?;
    for command in &set_up.others {
        let why = "setup.sh is not run";
        draft.pass_over(command, why);
        draft.if_unsolved.iter_mut().for_each(|other| other.pass_over(command, why));
    }
    Ok(Some(draft))
}

/// The folder that has `run_autograder`, and the files there.
fn locate(
    source: &Path,
    target: &Path,
    whole: &Material,
) -> Result<Option<(String, Vec<File>)>, Diagnostic> {
    let scripts = whole.files.iter().filter(|file| base_name(&file.path) == script::FILE_NAME);
    let roots = scripts.map(|file| folder_of(&file.path)).filter(|it| !it.starts_with("copy "));
    let roots = Vec::from_iter(roots);
    let Some(&root) = roots.iter().min_by_key(|root| root.len()) else {
        let zip = source.join(ZIP);
        let has_only_work = whole
            .files
            .iter()
            .all(|it| is_a_copy_of_the_work(&it.path) || names::is_document(&it.path));
        if !zip.is_file() || !has_only_work {
            return Ok(None);
        }
        let files = material::read(&zip, target)?.files;
        return Ok(files
            .iter()
            .any(|it| it.path == script::FILE_NAME)
            .then_some((String::new(), files)));
    };
    if let Some(other) = roots.iter().find(|other| !other.starts_with(root)) {
        let error = format!("both {root} and {other} have an autograder");
        return Err(Diagnostic::new(error).help("draft each by itself"));
    }
    // Read by itself, a folder is not mixed with the zip that was made of it.
    let folder = source.join(&whole.prefix).join(root);
    let files = if folder.join(script::FILE_NAME).is_file() {
        material::read(&folder, target)?.files
    } else {
        whole.files.iter().filter_map(|it| Some(it.at(it.path.strip_prefix(root)?))).collect()
    };
    Ok(Some((root.to_owned(), files)))
}

/// All the files, if they are one folder's tests with Gradescope's weights and have no script.
/// Where a folder has the solution or there are cases too, names say more than the tests do.
fn bare_tests(whole: &Material) -> Option<(String, Vec<File>)> {
    let is_weighted = |file: &&File| {
        file.extension() == "py"
            && regex!(r"(?ms)^from gradescope_utils\b.*@weight\(").is_match(&file.text())
    };
    let weighted = whole.files.iter().filter(is_weighted);
    let folders = BTreeSet::from_iter(weighted.map(|file| folder_of(&file.path)));
    let says_more = |file: &File| {
        words::without_folder(&file.path, words::SOLUTION).is_some() || file.extension() == "in"
    };
    (folders.len() == 1 && !whole.files.iter().any(says_more))
        .then(|| (String::new(), whole.files.clone()))
}

fn source_of<'a>(item: &'a Item, languages: &'a Languages) -> Source<'a> {
    let mut source = Source::new(item, languages);
    if regex!("^#!.*python").is_match(&source.read.text) {
        source.read.language = languages.get("python3");
    }
    source
}

fn is_a_copy_of_the_work(path: &str) -> bool {
    let lists = [words::SOLUTION, &["starter", "skeleton", "handout", "submission"]];
    words::folders(path).next().is_some_and(|top| lists.iter().any(|list| has_word(top, list)))
}

/// Whether a test asks for this very file, and not for the student's of the same name.
fn names_by_path(test: &Source, other: &Source) -> bool {
    let top = words::folders(other.path()).next();
    let outline = test.read.outline();
    let is_named = test.uses(other) || test.names_file(other.path());
    is_named
        && top.is_none_or(|top| outline.imported.contains(top) || outline.path_stems.contains(top))
}

fn only_a_script_can_score(root: &str) -> Diagnostic {
    let error = format!(
        "{root}{} scores by a script of its own, not by unit tests that judge can run",
        script::FILE_NAME
    );
    Diagnostic::new(error).help(
        "judge does not guess what a script does; draft from a folder with only a solution and its inputs and outputs, or write the config by hand",
    )
}

fn title_of(folder: &str, work: &[Work]) -> String {
    let says_nothing = regex!("(?i)^(src|source|autograder|old|python|java)$").is_match(folder);
    if says_nothing { stem_and_extension(&work[0].path).0 } else { folder }.to_owned()
}

/// Tests that compare the work with a solution need that in their run, as on Gradescope.
fn allow_references(draft: &mut Draft, helpers: &[File]) {
    let mut paths = stated::paths(helpers);
    paths.retain(|path| {
        let (stem, extension) = stem_and_extension(path);
        matches!(extension, "py" | "java") && has_word(stem, words::SOLUTION)
    });
    if !paths.is_empty() {
        draft.cautions.push(format!(
            "The tests use {}, so students' code can call it, as on Gradescope, and `judge export student` would hand it out.",
            text::list(&paths)
        ));
        draft.set("not_secret", paths, "the tests compare with it; do not export it to students");
    }
}

fn files_of(found: &[Found]) -> Vec<File> {
    found.iter().map(|one| one.file.clone()).collect()
}

impl Autograder<'_, '_> {
    /// A copy that lies where the student's goes is the solution only if it turns out to pass.
    fn draft_with(&self, copies: &work::Copies) -> Result<Draft, Diagnostic> {
        let starter = if copies.starter.is_empty() { &copies.unmarked } else { &copies.starter };
        if !copies.solution.is_empty() {
            let is_solved =
                starter.iter().all(|one| copies.solution.iter().any(|it| it.file == one.file));
            return self.draft(&copies.solution, if is_solved { &[] } else { starter });
        }
        let unsolved = self.draft(&[], starter)?;
        if copies.unmarked.is_empty() {
            return Ok(unsolved);
        }
        let solved = self.draft(&copies.unmarked, &copies.starter)?;
        Ok(Draft { if_unsolved: Some(Box::new(unsolved)), ..solved })
    }

    fn draft(&self, solution: &[Found], starter: &[Found]) -> Result<Draft, Diagnostic> {
        let mut problem = Stated {
            required: self.work.iter().map(|one| one.path.clone()).collect(),
            solution: files_of(solution),
            solution_places: solution.iter().map(|one| one.found_at.clone()).collect(),
            starter: files_of(starter),
            provided: Vec::new(),
        };
        let mut draft = Draft::titled(&self.title);
        let used = reached_from(&self.runner.tests, &self.staff);
        let tooling = self.tooling(&used, &problem);
        let mut suite = self.suite();
        let of_work = self.used_by_the_work(&problem);
        for &source in self.staff.iter().filter(|it| !contains(&self.runner.tests, it)) {
            let file = &source.item.file;
            if tooling.provided.contains(file)
                || of_work.contains(&file.path)
                || self.is_built(source)
            {
                problem.provided.push(file.clone());
            } else if contains(&used, source) || self.is_data(source, &used) {
                suite.helpers.push(self.with_paths_from_the_root(source));
            } else if !self.was_read(source) && !tooling.read.contains(&file.path) {
                draft.unused.push(file.path.clone());
            }
        }

        allow_references(&mut draft, &suite.helpers);
        draft.add_stated(&stated::problem_name(&self.title), &problem)?;
        draft.await_solution_of(&problem);
        self.add_build(&mut draft);
        draft.part("groups", "tests");
        if !self.runner.hides {
            draft.set("visible", true, "but for the tests that say otherwise");
        }
        draft.config += "limits = { time = \"10s\", memory = \"768MiB\" }    # for each test\n";
        draft.set_suite(&suite)?;
        if self.runner.is_by_weights {
            draft.say("", "each for its own points, and as visible as on Gradescope".to_owned());
        }
        draft.add_tooling(&tooling);
        draft.add_installs(&self.script.installs)?;
        self.list_the_rest(&mut draft, &used);
        self.list_doubts_about_the_work(&mut draft, &used);
        Ok(draft)
    }

    fn is_of_python(&self) -> bool {
        matches!(self.framework, Framework::Unittest | Framework::Pytest)
    }

    fn suite(&self) -> StatedSuite {
        StatedSuite {
            framework: self.framework,
            tests: self.runner.tests.iter().map(|it| self.with_paths_from_the_root(it)).collect(),
            helpers: Vec::new(),
            options: Vec::from_iter(self.runner.is_by_weights.then_some("own_points = true")),
        }
    }

    /// Of the sources, only those that are going to be compiled say what the build needs.
    fn tooling(&self, used: &[&Source], problem: &Stated) -> Tooling {
        if self.is_of_python() {
            return Tooling::default();
        }
        let staff =
            self.staff.iter().filter(|it| contains(used, it) || !it.path().ends_with(".java"));
        let own = problem.solution.iter().chain(&problem.starter);
        Tooling::of(&Vec::from_iter(staff.map(|it| &it.item.file).chain(own).cloned()))
    }

    /// The staff's sources that a student's need, which every build has to have.
    fn used_by_the_work(&self, problem: &Stated) -> Vec<String> {
        let own = Vec::from_iter(problem.solution.iter().chain(&problem.starter).map(Item::plain));
        let own = Vec::from_iter(own.iter().map(|item| Source::new(item, self.languages)));
        let mut others = self.staff.clone();
        others
            .retain(|it| !contains(&self.runner.tests, it) && !contains(&self.runner.programs, it));
        let reached = reached_from(&Vec::from_iter(&own), &others);
        reached.into_iter().map(|source| source.path().to_owned()).collect()
    }

    /// Whether a compiler may want it: a jar, or what the script's own build has at hand.
    fn is_built(&self, source: &Source) -> bool {
        let is_compiled = regex!(r"\.(c|cc|cpp|h|hpp|java|cmake)$").is_match(source.path());
        let has_a_build = self.is_of_python() && !self.script.builds.is_empty();
        java_builds::is_a_library(&source.item.file)
            || has_a_build && (is_compiled || tooling::is_build_file(source.path()))
    }

    fn is_data(&self, source: &Source, used: &[&Source]) -> bool {
        let path = source.path();
        let is_named = |user: &&Source| {
            let strings = &user.read.outline().path_stems;
            user.names_file(path)
                || words::folders(path).next().is_some_and(|it| strings.contains(it))
        };
        let is_beside_tests = !source.is_code() && unit_tests::is_in_test_folder(path);
        let is_read_by_itself = unit_tests::is_settings(path) || base_name(path) == "__init__.py";
        !self.was_read(source)
            && stated::framework_of(source).is_none()
            && (is_beside_tests || is_read_by_itself || used.iter().any(is_named))
    }

    fn was_read(&self, source: &Source) -> bool {
        self.script.read.iter().any(|path| path == source.path())
            || source.path() == "requirements.txt"
    }

    /// The tests run in the root, which has the files of both of Gradescope's folders.
    fn with_paths_from_the_root(&self, source: &Source) -> File {
        let file = &source.item.file;
        if !source.is_code() || !source.read.text.contains("/autograder/") {
            return file.clone();
        }
        let into = self.script.of_student.first().map_or("", |copy| &copy.into);
        let text = file.text().replace(SUBMISSION, format!("./{into}").trim_end_matches('/'));
        File::new(&*file.path, text.replace(SOURCE, ".").into_bytes())
    }

    fn add_build(&self, draft: &mut Draft) {
        let renamed = self.work.iter().filter(|one| one.path != one.place);
        let mut build = Vec::from_iter(renamed.map(|one| vec!["cp", &*one.path, &*one.place]));
        let quoted = |path: &str| shlex::try_quote(path).unwrap_or_default().into_owned();
        let again = self.script.copied_again.iter();
        let again = again.map(|(from, to)| format!("cp {} {}; ", quoted(from), quoted(to)));
        let again = String::from_iter(again) + "true";
        if self.is_of_python() {
            if !self.script.copied_again.is_empty() {
                build.push(vec!["sh", "-c", &again]);
            }
            build.extend(self.script.builds.iter().map(|line| vec!["sh", "-c", line]));
        }
        if !build.is_empty() {
            draft.say("Build", "as in run_autograder".to_owned());
            draft.set("build", build, "as in run_autograder");
        }
    }

    /// Whether a source names a file of the student's, or may start their program.
    fn is_on_the_work(&self, source: &Source) -> bool {
        let mut names = self.work.iter().map(|one| stem_and_extension(&one.place).0);
        names.any(|name| text::mentions(&source.read.text, name))
            || source.read.text.contains("subprocess")
    }

    fn list_doubts_about_the_work(&self, draft: &mut Draft, used: &[&Source]) {
        for (from, to) in &self.script.copied_again {
            if !self.is_of_python() || !folder_of(to).is_empty() || to.contains(['$', '{']) {
                draft.leave_out(
                    from,
                    format!("run_autograder copies it to {to}; see that the tests find it"),
                );
            }
        }
        if !self.work.iter().any(|one| one.is_inferred) {
            return;
        }
        draft.cautions.push("No script names the files that students hand in, so `required` has those that the tests or the build need and you do not supply.".to_owned());
        for source in used.iter().filter(|it| work::may_be_work(it, &self.runner.tests)) {
            if !contains(&self.runner.tests, source)
                && !unit_tests::is_in_test_folder(source.path())
            {
                draft.leave_out(source.path(), "students may be meant to write this too; to settle it, draft again with their files in a folder `solution`");
            }
        }
    }

    fn list_the_rest(&self, draft: &mut Draft, used: &[&Source]) {
        for command in self.script.others.iter().chain(&self.runner.unknown) {
            draft.leave_out(
                command,
                "run_autograder runs this, and judge cannot tell what it does to a score",
            );
        }
        let is_work = |name: &&String| self.work.iter().any(|one| base_name(&one.path) == *name);
        for name in self.script.demanded.iter().filter(|name| !is_work(name)) {
            draft.leave_out(name, "run_autograder gives its own score to work that lacks this");
        }
        if !self.runner.is_by_weights {
            draft.leave_out(
                "the points",
                "no test gives its own, so all count the same; set `points` and `weights`",
            );
        }
        for copy in
            self.script.of_student.iter().filter(|it| it.new_name.is_some() && !it.is_of_one_file())
        {
            draft.leave_out(&copy.from, "students could give this file any name, and now have to use the one that is required");
        }
        for source in used.iter().filter(|source| source.is_code()) {
            let (path, text) = (source.path(), &source.read.text);
            if text::mentions(text, "submission_metadata") {
                draft.leave_out(
                    path,
                    "it reads Gradescope's record of the submission; for deadlines, use [late]",
                );
            }
            if text.contains(SOURCE) && text.contains(SUBMISSION) {
                draft.leave_out(path, "it names both of Gradescope's folders, which are now one; see that it still tells the student's files from yours");
            }
            let outline = source.read.outline();
            if outline.identifiers.contains("set_score")
                && outline.imported.contains("random")
                && !self.is_on_the_work(source)
            {
                draft.leave_out(
                    path,
                    "it gives points at random, whatever the work; take it out of the suite",
                );
            }
            if outline.identifiers.contains("leaderboard") {
                draft.pass_over(format!("the leaderboard in {path}"), "judge has none");
            }
        }
    }
}

#[cfg(test)]
mod tests;
