//! Where a submission's classes and JUnit's are: by Maven's or Gradle's word, or as they are given.

use std::path::Path;

use indexmap::IndexSet;

use crate::basics::Fault;
use crate::files::{File, base_name};
use crate::suites::driver::words;
use crate::suites::workspace::{Workspace, harness, products};

/// Where Debian and Ubuntu put JUnit, AssertJ and what they need.
const INSTALLED_FOLDER: &str = "/usr/share/java";
const INSTALLED: &str = "junit4 hamcrest junit-jupiter-api junit-jupiter-engine junit-jupiter-params \
                         junit-platform-commons junit-platform-engine junit-platform-launcher \
                         opentest4j apiguardian-api univocity-parsers assertj-core byte-buddy";

const GRADLE_SCRIPT: &str = "allprojects { one -> one.plugins.withId('java') {
    one.tasks.register('judgeClassPath') {
        def path = one.sourceSets.test.runtimeClasspath + one.sourceSets.test.compileClasspath
        inputs.files(path)
        doLast { println '(f) testPath = ' + path.files }
    }
} }";

#[derive(Default)]
pub struct ClassPath {
    /// These hold nothing of the student's, and come first.
    pub libraries: Vec<String>,
    /// The folders that a build tool has filled, and their files.
    pub folders: Vec<String>,
    pub classes: Vec<File>,
}

/// The staff's jars; and unless JUnit is among them, those that are installed.
pub fn given(workspace: &Workspace) -> Vec<String> {
    let paths = workspace.staff_files().map(|file| &file.path);
    let jars = paths.filter(|path| path.ends_with(".jar") && !path.contains("wrapper"));
    let mut jars: Vec<String> = jars.map(|path| format!("./{path}")).collect();
    if !jars.iter().any(|path| base_name(path).starts_with("junit")) {
        let installed = INSTALLED.split(' ').map(|name| format!("{INSTALLED_FOLDER}/{name}.jar"));
        jars.extend(installed.filter(|path| Path::new(path).exists()));
    }
    jars
}

/// Builds the submission, without any test. The error is the tool's complaint.
pub fn from_tool(workspace: &Workspace, tool: &str) -> Result<Result<ClassPath, String>, Fault> {
    let args = match tool {
        "mvn" => words(["-X", "test-compile"]),
        _ => words(["--init-script", "{case}/judge/init.gradle", "judgeClassPath"]),
    };
    let mut call = workspace.own_call(&[tool]).with_args(args);
    call.outside.push(harness("init.gradle", GRADLE_SCRIPT));
    call.collect.push("work".to_owned());
    let (outcome, complaint) = workspace.attempt(call)?;
    if let Some(complaint) = complaint {
        if tool != "mvn" {
            return Ok(Err(complaint));
        }
        // Maven's own trace, which comes with the class path, would bury the error.
        let plain = workspace.build(workspace.own_call(&["mvn", "test-compile"]))?;
        return Ok(Err(plain.err().unwrap_or(complaint)));
    }
    let mut path = ClassPath::default();
    for entry in entries(&String::from_utf8_lossy(&outcome.stdout)) {
        match entry.split_once("/case/work/") {
            Some((_, inner)) => path.folders.push(format!("./{inner}")),
            None => path.libraries.push(in_the_store(entry)),
        }
    }
    path.libraries.extend(launchers(&path.libraries));
    path.libraries.extend(given(workspace));
    let folders = Vec::from_iter(path.folders.iter().map(|it| format!("work/{}", &it[2..])));
    path.classes = products(&outcome);
    path.classes.retain(|file| folders.iter().any(|it| Path::new(&file.path).starts_with(it)));
    Ok(Ok(path))
}

fn entries(printed: &str) -> IndexSet<&str> {
    let lists = printed.lines().filter_map(|line| {
        let (name, list) = line.split_once("(f) ")?.1.split_once(" = [")?;
        matches!(name, "testPath" | "classpathElements")
            .then(|| list.trim_end().trim_end_matches(']'))
    });
    lists.flat_map(|list| list.split(", ")).filter(|entry| !entry.is_empty()).collect()
}

/// The store is somewhere else each time, and always linked from the case folder.
fn in_the_store(entry: &str) -> String {
    let starts =
        ["/store/maven/", "/gradle/caches/modules-2/"].iter().find_map(|mark| entry.find(mark));
    starts.map_or(entry.to_owned(), |at| {
        format!("{{case}}/store{}", entry[at..].trim_start_matches("/store"))
    })
}

/// Maven adds JUnit 5's launcher and engine only as it runs tests, which is when they are fetched.
fn launchers(libraries: &[String]) -> Vec<String> {
    let mut added = Vec::new();
    for path in libraries.iter().filter(|path| path.contains("/store/maven/")) {
        for (has, needs) in [
            ("platform-commons", "platform-launcher"),
            ("platform-commons", "platform-engine"),
            ("jupiter-api", "jupiter-engine"),
        ] {
            added.extend(path.contains(has).then(|| path.replace(has, needs)));
        }
    }
    // Surefire 2.22 brings this one, whatever the version of the rest.
    let old = "{case}/store/maven/org/junit/platform/junit-platform-launcher/1.3.1/junit-platform-launcher-1.3.1.jar";
    added.extend((!added.is_empty()).then(|| old.to_owned()));
    added
}
