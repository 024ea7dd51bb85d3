//! `go test`. Its output is read, and an example that we add, which runs last, tells the secret.

use std::collections::{BTreeSet, HashMap};

use regex::{Captures, regex};
use tracing::info;

use crate::basics::Fault;
use crate::files::{File, base_name, folder_of};
use crate::model::Source;
use crate::sandbox::Outcome;
use crate::settings::Test;
use crate::suites::driver::{Built, Runnable, TestDriver, words};
use crate::suites::mending::{Compiler, Mender};
use crate::suites::reading::{Reading, Report, Status};
use crate::suites::workspace::{Made, Workspace};
use crate::toolchain::Call;

const TRIPWIRE_NAME: &str = "Example_judge";
const TRIPWIRE: &str = "package PACKAGE_test
import \"fmt\"
func Example_judge() {
    fmt.Println(\"SECRET\")
    // Output: something else
}
";

pub struct Go;

impl TestDriver for Go {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        workspace.ask(workspace.call(&["go", "version"]))
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let mut tests = workspace.sources(&["go"]);
        tests.retain(|test| test.path.ends_with("_test.go"));
        let mut built = Built::default();
        let files = tests.iter().map(|test| File::new(&*test.path, test.text.as_bytes())).collect();
        let mut mender = Mender::new(workspace, Compiler::Go, |test| ("", &test.class), files);
        for folder in BTreeSet::from_iter(tests.iter().map(|test| folder_of(&test.path))) {
            let own = Vec::from_iter(tests.iter().filter(|test| folder_of(&test.path) == folder));
            build_package(workspace, &own, &mut mender, &mut built)?;
        }
        mender.tell(&mut built);
        Ok(built)
    }

    fn build_alone(&self, workspace: &Workspace) -> Result<Made, Fault> {
        workspace.build(workspace.own_call(&["go", "build", "./..."]))
    }

    fn select(&self, workspace: &Workspace, run: &Runnable, tests: &[&Test], call: &mut Call) {
        call.args.extend(words(["-test.v", "-test.parallel=1"]));
        if tests.is_empty() {
            return;
        }
        // A function is named whole if it can be, since the work may have a say in its subtests' names.
        let mut unwanted = Vec::from_iter(&workspace.suite.tests);
        unwanted.retain(|test| !tests.contains(test));
        let one = |test: &&Test| {
            if unwanted.iter().any(|other| other.class == test.class) {
                format!("|{}", pattern(test, folder_of(&run.files[0])))
            } else {
                format!("|^{}$", test.class)
            }
        };
        let all = String::from_iter(BTreeSet::from_iter(tests.iter().map(one)));
        call.args.push(format!("-test.run=^{TRIPWIRE_NAME}${all}"));
    }

    /// Any function that takes a `*testing.T` may be the one that a subtest runs.
    fn without_row(&self, file: &File, _: usize, id: &str) -> Option<String> {
        let name = id.strip_prefix(folder_of(&file.path)).filter(|name| name.contains('/'))?;
        let name = serde_json::Value::from(name);
        let guarded = |opening: &Captures| {
            format!("{} if {t}.Name() == {name} {{ {t}.SkipNow() }};", &opening[0], t = &opening[1])
        };
        let openings = regex!(r"\((\p{L}\w*) \*testing\.T\) *\{");
        Some(openings.replace_all(&file.text(), guarded).into_owned())
    }

    fn marks(&self, _: &Workspace) -> Option<[Vec<String>; 2]> {
        Some([words(["=== RUN   ", "=== CONT  "]), Vec::new()])
    }

    fn read(&self, workspace: &Workspace, run: &Runnable, stdout: &str, _: &Outcome) -> Reading {
        let heading =
            regex!(r"=== (RUN  |CONT |PAUSE|NAME ) (\S*)\n| *--- (PASS|FAIL|SKIP): (\S+) \(.*\)\n");
        let folder = folder_of(&run.files[0]);
        let mut reading =
            Reading { is_whole: stdout.contains(&workspace.secret), ..Reading::default() };
        let mut said: HashMap<String, String> = HashMap::new();
        let marks: Vec<_> = heading.captures_iter(stdout).collect();
        let mut depths = Vec::new();
        for (at, mark) in marks.iter().enumerate() {
            let [word, name] = [[1, 3], [2, 4]].map(|[one, other]| {
                mark.get(one).or(mark.get(other)).map_or("", |found| found.as_str().trim())
            });
            let id = format!("{folder}{name}");
            let end = marks.get(at + 1).map_or(stdout.len(), |next| next.get_match().start());
            *said.entry(id.clone()).or_default() += &stdout[mark.get_match().end()..end];
            depths.extend(mark.get(3).map(|_| mark[0].len() - mark[0].trim_start().len()));
            match word {
                "RUN" | "CONT" => {
                    reading.running = Some(id.clone());
                    reading.laps.push((id, String::new()));
                }
                // A test that waits for the others has not started yet.
                "PAUSE" => {
                    reading.laps.iter_mut().filter(|lap| lap.0 == id).for_each(|lap| lap.0.clear())
                }
                "PASS" => reading.reports.push(Report::new(id, Status::Passed)),
                "FAIL" => reading.reports.push(Report::new(id, Status::Failed)),
                "SKIP" => reading.reports.push(Report::new(id, Status::Skipped)),
                _ => {}
            }
        }
        for report in &mut reading.reports {
            report.message = said[&report.test.id].trim().to_owned();
        }
        // A subtest's own name may hold a slash, so only the indentation tells a parent.
        let mut parents = BTreeSet::new();
        for (report, pair) in reading.reports.iter().zip(depths.windows(2)) {
            parents.extend((pair[1] > pair[0]).then_some(&*report.test.id));
        }
        reading.reports = leaves(&reading.reports, &parents, workspace, run);
        reading.collected = reading.reports.clone();
        // A test that fails before its subtests begin takes them with it.
        let listed = &workspace.suite.tests;
        let is_a_parent =
            |one: &&Report| listed.iter().any(|it| it.id.starts_with(&format!("{}/", one.test.id)));
        reading.broken = reading.reports.iter().filter(is_a_parent).cloned().collect();
        reading
    }

    fn command_for(&self, _: &Workspace, test: &Test) -> Vec<String> {
        let folder = folder_of(&test.file);
        words(["go", "test", &format!("./{folder}"), "-run", &pattern(test, folder)])
    }
}

/// Leaves out the test files that cannot be mended, until the others compile.
fn build_package(
    workspace: &Workspace,
    tests: &[&Source],
    mender: &mut Mender,
    built: &mut Built,
) -> Result<(), Fault> {
    let mut files = Vec::from_iter(tests.iter().map(|test| test.path.clone()));
    let (folder, opening) = (folder_of(&tests[0].path), workspace.words("go", &tests[0].text));
    let package = opening.get(1).unwrap_or(&"main").trim_end_matches("_test");
    let place = format!("./{folder}");
    let tripwire = TRIPWIRE.replace("PACKAGE", package).replace("SECRET", &workspace.secret);
    while !files.is_empty() {
        let mut call = workspace
            .call(&["go", "test", "-c", "-vet=off", "-o", "{case}/out/tests"])
            .with_args([place.clone()]);
        call.files.retain(|other| built.unbuilt.iter().all(|(file, _)| file != &other.path));
        call.files.push(File::new(format!("{folder}zzzz_judge_test.go"), tripwire.as_bytes()));
        let complaint = match mender.build(call)? {
            Ok(outside) => {
                let args = [r#"cd "$0" && exec "$@""#, &place, "{case}/out/tests"];
                let call = workspace.call_of_product(&["sh", "-c"], outside).with_args(args);
                built.runnables.push(Runnable { files, call });
                return Ok(());
            }
            Err(complaint) => complaint,
        };
        let lines_on = |file: &str| -> String {
            let is_on_it = |line: &&str| {
                line.split(':').next().is_some_and(|path| base_name(path) == base_name(file))
            };
            complaint.split_inclusive('\n').filter(is_on_it).collect()
        };
        let named: Vec<String> = files.extract_if(.., |file| !lines_on(file).is_empty()).collect();
        if named.is_empty() {
            let call = workspace.own_call(&["go", "build", "-o", "/dev/null"]).with_args([place]);
            let own = workspace.build(call)?;
            built.own_complaint = built.own_complaint.take().or(own.err());
            built.unbuilt.extend(files.into_iter().map(|file| (file, complaint.clone())));
            return Ok(());
        }
        info!(target: "rounds", "a file of tests does not compile, so the others are built without it");
        built.unbuilt.extend(named.into_iter().map(|file| (file.clone(), lines_on(&file))));
    }
    Ok(())
}

fn pattern(test: &Test, folder: &str) -> String {
    let levels = test.id.strip_prefix(folder).unwrap_or(&test.id).split('/');
    levels.map(|name| format!("^{}$", regex::escape(name))).collect::<Vec<_>>().join("/")
}

/// The tests that have no subtests. Where a parent fails by itself, so do they.
fn leaves(
    all: &[Report],
    parents: &BTreeSet<&str>,
    workspace: &Workspace,
    runnable: &Runnable,
) -> Vec<Report> {
    let folder = folder_of(&runnable.files[0]);
    let is_under = |inner: &Report, outer: &Report| {
        parents.contains(&*outer.test.id)
            && inner.test.id.strip_prefix(&outer.test.id).is_some_and(|rest| rest.starts_with('/'))
    };
    let has_failed = |report: &&Report| report.status == Status::Failed;
    let failed: Vec<&Report> = all.iter().filter(has_failed).collect();
    let sources = workspace.sources(&["go"]);
    let mut leaves = Vec::new();
    let is_a_leaf = |id: &str| !parents.contains(id) && !id.ends_with(TRIPWIRE_NAME);
    for report in all.iter().filter(|one| is_a_leaf(&one.test.id)) {
        let fails_alone = |outer: &&&Report| {
            is_under(report, outer) && !failed.iter().any(|inner| is_under(inner, outer))
        };
        let mut leaf = failed.iter().find(fails_alone).map_or(report, |outer| outer).clone();
        let function = report.test.id[folder.len()..].split('/').next().unwrap_or_default();
        let mut own = sources.iter().filter(|source| runnable.files.contains(&source.path));
        let source = own.find(|source| source.text.contains(&format!("func {function}(")));
        let file = source.map(|source| source.path.clone()).unwrap_or_default();
        let (id, class) = (report.test.id.clone(), function.to_owned());
        leaf.test = Test { id, file, class, ..Test::default() };
        leaves.push(leaf);
    }
    leaves
}
