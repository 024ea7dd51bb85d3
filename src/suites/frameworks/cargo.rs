//! `cargo test`. Its harness cannot be listened to, so its output is read, and a test that we add
//! to each file tells the secret at the very end.

use regex::regex;
use serde_json::Value;

use crate::basics::Fault;
use crate::files::{File, stem_and_extension};
use crate::sandbox::Outcome;
use crate::settings::Test;
use crate::suites::driver::{Built, Runnable, TestDriver, words};
use crate::suites::mending::{Compiler, Mender};
use crate::suites::reading::{Reading, Report, Status};
use crate::suites::workspace::{Made, Workspace, products};
use crate::toolchain::Call;

const TRIPWIRE_NAME: &str = "zzzz_judge_tripwire";
const TRIPWIRE: &str = r#"
#[test]
#[allow(warnings)]
fn zzzz_judge_tripwire() {
    let checks: [fn(); 3] = [|| { assert!(1 == 2); }, || { assert_eq!(1, 2); }, || { assert_ne!(1, 1); }];
    let all_fail = checks.iter().all(|check| ::std::panic::catch_unwind(*check).is_err());
    ::std::panic!("SECRET {}", all_fail);
}
"#;

/// Builds each target that it is given, and keeps only the programs.
const BUILD: &str = r#"status=0
for target in "$@"; do
    echo "== $target"
    cargo test --no-run --message-format=json "$target" || status=1
done
rm -rf target/debug/build target/debug/examples
find target -type f \( ! -perm -u+x -o -name '*.so' -o -name '*.dylib' \) -delete 2>/dev/null
exit $status"#;

pub struct Cargo;

/// A file of tests, as Cargo knows it.
struct Target {
    flag: String,
    /// What its tests' names start with in its program, and what their ids start with.
    module: String,
    prefix: String,
}

impl Target {
    fn of(workspace: &Workspace, path: &str) -> Option<Target> {
        let stem = path.strip_suffix(".rs")?;
        if let Some(inner) = stem.strip_prefix("src/") {
            let mut all = workspace.own_files().chain(workspace.staff_files());
            let flag = if all.any(|file| file.path == "src/lib.rs") { "--lib" } else { "--bins" };
            let module = match inner.trim_end_matches("/mod") {
                "lib" | "main" => String::new(),
                inner => inner.replace('/', "::") + "::",
            };
            return Some(Target { flag: flag.to_owned(), module, prefix: String::new() });
        }
        let rooted = format!("/{}", stem.trim_end_matches("/main"));
        let (_, name) = rooted.rsplit_once("/tests/").filter(|(_, name)| !name.contains('/'))?;
        let (flag, prefix) = (format!("--test={name}"), format!("{name}::"));
        Some(Target { flag, module: String::new(), prefix })
    }

    fn of_runnable(workspace: &Workspace, runnable: &Runnable) -> Target {
        Target::of(workspace, &runnable.files[0]).expect("it was built as one")
    }
}

impl TestDriver for Cargo {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        workspace.ask(workspace.call(&["cargo", "--version"]))
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let mut call = workspace.call(&["sh", "-c"]).with_args([BUILD, "sh"]);
        let mut targets = Vec::new();
        for File { path, bytes } in &mut call.files {
            let source = String::from_utf8_lossy(bytes);
            let target = Target::of(workspace, path)
                .filter(|target| !target.prefix.is_empty() || source.contains("#[test]"));
            let Some(Target { flag, .. }) = target else { continue };
            let tripwire = TRIPWIRE.replace("SECRET", &workspace.secret);
            *bytes = format!("{source}{tripwire}").into_bytes().into();
            call.args.push(flag);
            targets.push(path.clone());
        }
        call.env.push(("CARGO_PROFILE_DEV_DEBUG".to_owned(), "0".to_owned()));
        call.collect.push("work/target/debug".to_owned());
        let mut sources = call.files.clone();
        sources.retain(|it| {
            it.extension() == "rs" && workspace.files.iter().any(|own| own.path == it.path)
        });
        let mut mender = Mender::new(workspace, Compiler::Rustc, names_of, sources);
        let (mut outcome, mut complaint) = workspace.attempt(call.clone())?;
        while complaint.is_some() && mender.mend(&String::from_utf8_lossy(&outcome.stdout)) {
            (outcome, complaint) = workspace.attempt(mender.in_call(call.clone()))?;
        }
        let printed = format!("\n{}", String::from_utf8_lossy(&outcome.stdout));
        let mut sections = printed.split("\n== ").skip(1);
        let mut built = Built::default();
        for file in targets {
            let lines = sections.next().unwrap_or_default().lines();
            let messages: Vec<Value> = lines.flat_map(serde_json::from_str).collect();
            if let Some(program) = test_program(&messages) {
                let call = run_call(workspace, &program, &outcome);
                built.runnables.push(Runnable { files: vec![file], call });
            } else {
                built.unbuilt.push((file, errors(&messages).unwrap_or(outcome.stderr.clone())));
            }
        }
        mender.tell(&mut built);
        if built.runnables.is_empty() && complaint.is_some() {
            built.own_complaint = self.build_alone(workspace)?.err();
        }
        Ok(built)
    }

    fn build_alone(&self, workspace: &Workspace) -> Result<Made, Fault> {
        workspace.build(workspace.own_call(&["cargo", "check"]))
    }

    fn select(&self, workspace: &Workspace, runnable: &Runnable, tests: &[&Test], call: &mut Call) {
        let Target { module, prefix, .. } = Target::of_runnable(workspace, runnable);
        call.args = words(["--test-threads=1", "--color=never"]);
        if tests.is_empty() {
            call.args.push(module);
        } else {
            call.args.extend(words(["--exact", &format!("{module}{TRIPWIRE_NAME}")]));
            let names = tests.iter().filter_map(|test| test.id.strip_prefix(&prefix));
            call.args.extend(names.map(str::to_owned));
        }
    }

    fn marks(&self, _: &Workspace) -> Option<[Vec<String>; 2]> {
        Some([words(["\ntest "]), Vec::new()])
    }

    fn read(&self, workspace: &Workspace, run: &Runnable, stdout: &str, _: &Outcome) -> Reading {
        let Target { module, prefix, .. } = Target::of_runnable(workspace, run);
        let (progress, summary) = stdout.split_once("\nfailures:\n").unwrap_or((stdout, ""));
        let mut reading =
            Reading { is_whole: summary.contains(&workspace.secret), ..Reading::default() };
        if summary.contains(&format!("{} false", workspace.secret)) {
            reading.tampering = Some("it replaces an assertion macro".to_owned());
        }
        for piece in progress.split("\ntest ").skip(1) {
            let (name, rest) = piece.split_once(" ... ").unwrap_or_default();
            let name = name.split(' ').next().unwrap_or_default();
            let id = format!("{prefix}{name}");
            reading.laps.push((id.clone(), String::new()));
            let status = status(rest.trim_end(), summary.contains(&format!("\n    {name}\n")));
            reading.running = status.is_none().then(|| id.clone());
            let is_of_the_file =
                name.starts_with(&module) && !name.is_empty() && !name.ends_with(TRIPWIRE_NAME);
            if let Some(status) = status.filter(|_| is_of_the_file) {
                let mut report = Report::new(id, status);
                report.test.file = run.files[0].clone();
                reading.laps.last_mut().expect("it was just added").1 =
                    add_panic(&mut report, name, summary, workspace);
                reading.reports.push(report);
            }
        }
        reading
    }

    fn command_for(&self, workspace: &Workspace, test: &Test) -> Vec<String> {
        let Some(Target { flag, prefix, .. }) = Target::of(workspace, &test.file) else {
            return Vec::new();
        };
        let name = test.id.strip_prefix(&prefix).unwrap_or(&test.id);
        words(["cargo", "test", &flag, "--", "--exact", name])
    }
}

fn names_of(test: &Test) -> (&str, &str) {
    let mut parts = test.id.rsplit("::");
    let function = parts.next().unwrap_or_default();
    let module = parts.next().filter(|name| *name != stem_and_extension(&test.file).0);
    (module.unwrap_or_default(), function)
}

/// By what follows a test's name, unless it is among the failures at the end.
fn status(said: &str, is_a_failure: bool) -> Option<Status> {
    if is_a_failure || said.ends_with("FAILED") {
        Some(Status::Failed)
    } else if said.starts_with("ignored") {
        Some(Status::Skipped)
    } else {
        said.ends_with("ok").then_some(Status::Passed)
    }
}

/// The path in the case folder of the program that runs a target's tests.
fn test_program(messages: &[Value]) -> Option<String> {
    let mut of_tests = messages.iter().filter(|message| message["profile"]["test"] == true);
    let path = of_tests.find_map(|message| message["executable"].as_str())?;
    Some(path.rsplit_once("/case/")?.1.to_owned())
}

fn errors(messages: &[Value]) -> Option<String> {
    let errors = messages.iter().map(|one| &one["message"]).filter(|one| one["level"] == "error");
    let said: String = errors.filter_map(|error| error["rendered"].as_str()).collect();
    (!said.is_empty()).then_some(said)
}

/// With the package's own programs, which a test may start.
fn run_call(workspace: &Workspace, program: &str, built: &Outcome) -> Call {
    let mut outside = products(built);
    outside.retain(|file| file.path == program || !file.path.contains("/deps/"));
    let env = vec![("CARGO_MANIFEST_DIR".to_owned(), "{case}/work".to_owned())];
    Call { env, ..workspace.call_of_product(&[&format!("{{case}}/{program}")], outside) }
}

/// Fills in why a test failed. Returns what it printed before that.
fn add_panic(report: &mut Report, name: &str, summary: &str, workspace: &Workspace) -> String {
    let heading = regex!(r"(?m)^thread '.*' (?:\(\d+\) )?panicked at (.*?):(\d+):\d+:\n");
    let Some((_, from_it)) = summary.split_once(&format!("---- {name} stdout ----\n")) else {
        return String::new();
    };
    let own = regex!("\n---- |\nfailures:\n").split(from_it).next().unwrap_or_default();
    let own: String =
        own.split_inclusive('\n').filter(|line| !line.starts_with("note: run with")).collect();
    let Some(panic) = heading.captures_iter(&own).last() else {
        report.message = own;
        return String::new();
    };
    report.message = own[panic.get_match().end()..].to_owned();
    report.trace = format!("at {}:{}", &panic[1], &panic[2]);
    let is_of_a_test = workspace.files.iter().any(|file| file.path == panic[1]);
    if !is_of_a_test && !report.message.contains("did not contain expected string") {
        (report.status, report.kind) = (Status::Error, "panic".to_owned());
    }
    own[..panic.get_match().start()].to_owned()
}
