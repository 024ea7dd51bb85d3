//! `go test`. Its output is read, and an example that we add, which runs last, tells the secret.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;
use tracing::info;

use crate::basics::Fault;
use crate::files::{File, base_name, folder_of};
use crate::sandbox::Outcome;
use crate::settings::Test;
use crate::suites::driver::{Built, Runnable, TestDriver, words};
use crate::suites::reading::{Reading, Report, Status};
use crate::suites::workspace::Workspace;
use crate::syntax;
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
        workspace.ask(workspace.call(words(["go", "version"]), Vec::new()))
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let mut tests = workspace.sources(&["go"]);
        tests.retain(|(path, _)| path.ends_with("_test.go"));
        let mut built = Built::default();
        for folder in BTreeSet::from_iter(tests.iter().map(|(path, _)| folder_of(path))) {
            let own: Vec<_> = tests.iter().filter(|(path, _)| folder_of(path) == folder).collect();
            let words = syntax::words(workspace.language("go"), &own[0].1);
            let package = words.get(1).unwrap_or(&"main").trim_end_matches("_test");
            build_package(
                workspace,
                folder,
                package,
                own.iter().map(|(path, _)| path.clone()).collect(),
                &mut built,
            )?;
        }
        Ok(built)
    }

    fn select(
        &self,
        _workspace: &Workspace,
        runnable: &Runnable,
        tests: &[&Test],
        call: &mut Call,
    ) {
        call.args.extend(words(["-test.v", "-test.parallel=1"]));
        if !tests.is_empty() {
            let patterns = tests.iter().map(|test| pattern(test, folder_of(&runnable.files[0])));
            call.args.push(
                patterns.fold(format!("-test.run=^{TRIPWIRE_NAME}$"), |all, one| {
                    format!("{all}|{one}")
                }),
            );
        }
    }

    fn marks(&self, _workspace: &Workspace) -> Option<[Vec<String>; 2]> {
        Some([words(["=== RUN   ", "=== CONT  "]), Vec::new()])
    }

    fn read(
        &self,
        workspace: &Workspace,
        runnable: &Runnable,
        stdout: &str,
        _outcome: &Outcome,
    ) -> Reading {
        static MARK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r"=== (RUN  |CONT |PAUSE|NAME ) (\S*)\n| *--- (PASS|FAIL|SKIP): (\S+) \(.*\)\n",
            )
            .unwrap()
        });
        let folder = folder_of(&runnable.files[0]);
        let mut reading =
            Reading { is_whole: stdout.contains(&workspace.secret), ..Reading::default() };
        let mut said: HashMap<String, String> = HashMap::new();
        let marks: Vec<_> = MARK.captures_iter(stdout).collect();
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
                "PAUSE" => reading
                    .laps
                    .iter_mut()
                    .filter(|(own, _)| *own == id)
                    .for_each(|(own, _)| own.clear()),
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
        let with_depths = reading.reports.iter().zip(depths.windows(2));
        let parents = with_depths
            .filter(|(_, pair)| pair[1] > pair[0])
            .map(|(one, _)| &*one.test.id)
            .collect();
        reading.reports = leaves(&reading.reports, &parents, workspace, runnable);
        // A test that fails before its subtests begin takes them with it.
        let is_a_parent = |one: &&Report| {
            workspace
                .suite
                .tests
                .iter()
                .any(|test| test.id.starts_with(&format!("{}/", one.test.id)))
        };
        reading.broken = reading.reports.iter().filter(is_a_parent).cloned().collect();
        reading
    }

    fn command_for(&self, _workspace: &Workspace, test: &Test) -> Vec<String> {
        let folder = folder_of(&test.file);
        words(["go", "test", &format!("./{folder}"), "-run", &pattern(test, folder)])
    }
}

/// Leaves out the test files that the compiler names, until the others compile.
fn build_package(
    workspace: &Workspace,
    folder: &str,
    package: &str,
    mut files: Vec<String>,
    built: &mut Built,
) -> Result<(), Fault> {
    let place = format!("./{folder}");
    let tripwire = TRIPWIRE.replace("PACKAGE", package).replace("SECRET", &workspace.secret);
    while !files.is_empty() {
        let mut call = workspace.call(
            words(["go", "test", "-c", "-vet=off", "-o", "{case}/out/tests"]),
            vec![place.clone()],
        );
        call.files.retain(|other| built.unbuilt.iter().all(|(file, _)| file != &other.path));
        call.files.push(File::new(format!("{folder}zzzz_judge_test.go"), tripwire.as_bytes()));
        let complaint = match workspace.build(call)? {
            Ok(outside) => {
                let args = words([r#"cd "$0" && exec "$@""#, &place, "{case}/out/tests"]);
                let call = Call {
                    outside,
                    has_products: true,
                    ..workspace.call(words(["sh", "-c"]), args)
                };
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
            let own = workspace.build(
                workspace.own_call(words(["go", "build", "-o", "/dev/null"]), vec![place]),
            )?;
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
    for report in all
        .iter()
        .filter(|one| !parents.contains(&*one.test.id) && !one.test.id.ends_with(TRIPWIRE_NAME))
    {
        let fails_alone = |outer: &&&Report| {
            is_under(report, outer) && !failed.iter().any(|inner| is_under(inner, outer))
        };
        let mut leaf = failed.iter().find(fails_alone).map_or(report, |outer| outer).clone();
        let function = report.test.id[folder.len()..].split('/').next().unwrap_or_default();
        let holds_it = |(path, source): &&(String, String)| {
            runnable.files.contains(path) && source.contains(&format!("func {function}("))
        };
        let file = sources.iter().find(holds_it).map(|(path, _)| path.clone()).unwrap_or_default();
        leaf.test = Test {
            id: report.test.id.clone(),
            file,
            class: function.to_owned(),
            ..Test::default()
        };
        leaves.push(leaf);
    }
    leaves
}
