//! JUnit 4 and 5. Maven or Gradle may build the submission; the tests are always started by us.

use indexmap::{IndexMap, IndexSet};
use tracing::info;

use super::class_archive;
use super::class_path::{self, ClassPath};
use crate::basics::{Fault, text};
use crate::files::{File, base_name, folder_of, stem_and_extension};
use crate::model::Source;
use crate::settings::{Test, items};
use crate::suites::driver::{Built, OtherWork, Runnable, TestDriver, words};
use crate::suites::mending::{self, Mender};
use crate::suites::reading::unnumbered;
use crate::suites::workspace::{Made, Workspace, harness, products};
use crate::syntax::{self, Outline};
use crate::toolchain::Call;

const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

pub struct Junit;

impl TestDriver for Junit {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        if workspace.project().java_build_tool().is_some() {
            return Ok(String::new());
        }
        let classes = launcher(workspace, &class_path::given(workspace))?;
        let has =
            |name: &&str| classes.iter().any(|file| file.path.contains(&name.replace(' ', "")));
        Ok(text::list(["JUnit 4", "JUnit 5"].into_iter().filter(has)))
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let tests = test_files(workspace);
        let files: Vec<String> = tests.iter().map(|test| test.path.clone()).collect();
        let mut built = Built::default();
        let path = match workspace.project().java_build_tool() {
            None => ClassPath { libraries: class_path::given(workspace), ..ClassPath::default() },
            Some(tool) => match class_path::from_tool(workspace, tool)? {
                Ok(path) => path,
                Err(complaint) => {
                    built.unbuilt =
                        files.into_iter().map(|file| (file, complaint.clone())).collect();
                    return Ok(Built { own_complaint: Some(complaint), ..built });
                }
            },
        };
        let mut outside = launcher(workspace, &path.libraries)?;
        let mut args = class_archive::flags(workspace, &path.libraries, &outside);
        let mut compiler = Compiler::new(workspace, &path);
        let clashes = compiler.leave_out_copies()?;

        outside.extend(compiler.compile_all(&files, &clashes, &mut built)?);
        outside.extend_from_slice(&path.classes);

        let is_built = |file: &String| built.unbuilt.iter().all(|(own, _)| own != file);
        args.extend(words(["-ea", "-cp", &compiler.run_path(), "judgeharness.Launcher"]));
        for test in tests.iter().filter(|test| is_built(&test.path)) {
            let classes = classes_in(workspace, &test.text).into_iter();
            args.extend(classes.flat_map(|class| [test.path.clone(), class]));
        }
        let files: Vec<String> = files.into_iter().filter(is_built).collect();
        let call = workspace.call_of_compiled(&["java"], outside).with_args(args);
        built.runnables.extend((!files.is_empty()).then_some(Runnable { files, call }));
        Ok(built)
    }

    fn build_alone(&self, workspace: &Workspace) -> Result<Made, Fault> {
        if let Some(tool) = workspace.project().java_build_tool() {
            return Ok(class_path::from_tool(workspace, tool)?.map(|path| path.classes));
        }
        let path = ClassPath { libraries: class_path::given(workspace), ..ClassPath::default() };
        let compiler = Compiler::new(workspace, &path);
        workspace.build(compiler.call(&compiler.work, workspace.own_call(&["javac"])))
    }

    /// A class takes constants and signatures from those that it uses, and nothing of their methods.
    fn with_other_work(
        &self,
        workspace: &Workspace,
        built: &Built,
        work: OtherWork,
    ) -> Result<Option<Built>, Fault> {
        let java = workspace.language("java");
        let is_same_outside = |(file, old): (&File, Option<&File>)| {
            let (new, old) = (file.text(), old.map(File::text).unwrap_or_default());
            file.extension() == "java"
                && syntax::outside_functions(java, &new) == syntax::outside_functions(java, &old)
        };
        if !work.changes(&workspace.program.sources).all(is_same_outside) {
            return Ok(None);
        }
        let mut swapped = built.clone();
        for Runnable { call, .. } in &mut swapped.runnables {
            let of_work = || work.old.iter().chain(work.new);
            call.outside.retain(|class| of_work().all(|it| it.path != class.path));
            call.outside.extend_from_slice(work.new);
        }
        Ok(Some(swapped))
    }

    /// A test cannot ask for its own id, so the harness tells it.
    fn without_row(&self, file: &File, body: usize, id: &str) -> Option<String> {
        let guard = r#"if (Boolean.getBoolean("judge.is-not-to-run")) throw new Error();"#;
        let mut text = id.ends_with(']').then(|| file.text())?;
        text.insert_str(body, guard);
        Some(text)
    }

    fn command_for(&self, workspace: &Workspace, test: &Test) -> Vec<String> {
        let id = test.without_parameters();
        let method = id.strip_prefix(&test.class).unwrap_or(id).trim_start_matches('.');
        match workspace.project().java_build_tool() {
            Some("mvn") => words(["mvn", "test", &format!("-Dtest={}#{method}", test.class)]),
            Some(_) => words(["gradle", "test", "--tests", id]),
            None => Vec::new(),
        }
    }
}

fn names_of(test: &Test) -> (&str, &str) {
    let method = unnumbered(test.without_parameters()).rsplit('.').next();
    (test.class.rsplit(['.', '$']).next().unwrap_or_default(), method.unwrap_or_default())
}

/// The suite's sources that use JUnit, or extend a class that may.
fn test_files(workspace: &Workspace) -> Vec<Source> {
    let mut sources = workspace.sources(&["java"]);
    sources.retain(|Source { path, text }| {
        let words = workspace.words("java", text);
        words.contains(&"junit") || path.contains("Test") && words.contains(&"extends")
    });
    sources
}

fn package_of(workspace: &Workspace, source: &str) -> Option<String> {
    syntax::without_package(workspace.language("java"), source).map(|(name, _)| name)
}

fn classes_in(workspace: &Workspace, source: &str) -> Vec<String> {
    let prefix = package_of(workspace, source).map_or(String::new(), |name| name + ".");
    let classes = Outline::of(workspace.language("java"), source).classes;
    classes.iter().map(|class| format!("{prefix}{class}")).collect()
}

/// Our classes, for the versions of JUnit that the tests use; or with no tests, for those there are.
fn launcher(workspace: &Workspace, libraries: &[String]) -> Result<Vec<File>, Fault> {
    let sources = workspace.staff_files().filter(|file| file.path.ends_with(".java"));
    let imports: Vec<String> = sources.map(File::text).collect();
    let uses = |marks: &[&str]| {
        imports.iter().any(|source| marks.iter().any(|mark| source.contains(mark)))
    };
    let has_jar =
        |name: &str| imports.is_empty() && libraries.iter().any(|path| path.contains(name));
    let uses_5 = uses(&["org.junit.jupiter"]) || has_jar("jupiter");
    let uses_4 = uses(&["org.junit.Test", "org.junit.*", "org.junit.runner", "junit.framework"])
        || has_jar("junit4")
        || !uses_5;
    let mut sources = vec![
        harness("Launcher.java", include_str!("../harness/Launcher.java")),
        harness("Events.java", include_str!("../harness/Events.java")),
    ];
    if uses_4 {
        sources.push(harness("JUnit4.java", include_str!("../harness/JUnit4.java")));
        sources.push(harness("Sample4.java", include_str!("../harness/Sample4.java")));
    }
    if uses_5 {
        sources.push(harness("JUnit5.java", include_str!("../harness/JUnit5.java")));
        sources.push(harness("Sample5.java", include_str!("../harness/Sample5.java")));
    }
    let mut args =
        words(["-nowarn", "-proc:none", "-d", "{case}/out", "-cp", &libraries.join(SEPARATOR)]);
    // Otherwise each run would spend time on making code that joins strings.
    args.push("-XDstringConcat=inline".to_owned());
    args.extend(sources.iter().map(|File { path, .. }| format!("{{case}}/{path}")));
    let mut call = Call { outside: sources, ..workspace.call(&["javac"]).with_args(args) };
    call.files.retain(|file| file.path.ends_with(".jar"));
    let moved = |file: File| file.at(file.path.replacen("out/", "judge/", 1));
    Ok(products(&workspace.required(call)?).into_iter().map(moved).collect())
}

struct Compiler<'c, 'a> {
    workspace: &'c Workspace<'c, 'a>,
    path: &'c ClassPath,
    /// The folders in which a class's source is looked for, the staff's first.
    roots: IndexSet<String>,
    /// The student's sources, unless a build tool has compiled them.
    work: Vec<String>,
}

impl<'c, 'a> Compiler<'c, 'a> {
    fn new(workspace: &'c Workspace<'c, 'a>, path: &'c ClassPath) -> Compiler<'c, 'a> {
        let is_bare = workspace.project().java_build_tool().is_none();
        let own = workspace.own_files().filter(|_| is_bare);
        let mut own: Vec<_> = own.filter(|file| file.path.ends_with(".java")).collect();
        own.sort_by_key(|file| !workspace.is_work(&file.path));
        let of_staff = workspace.staff_files().filter(|file| {
            file.path.ends_with(".java") && (is_bare || !file.path.contains("src/main/"))
        });
        let root = |File { path, bytes }: &File| {
            let package = package_of(workspace, &text::read(bytes))
                .map_or(String::new(), |name| name.replace('.', "/") + "/");
            format!("./{}", folder_of(path).strip_suffix(&package).unwrap_or(folder_of(path)))
        };
        let roots = of_staff.chain(own.iter().copied()).map(root).collect();
        own.retain(|file| workspace.is_work(&file.path));
        let work = own.iter().map(|file| format!("./{}", file.path)).collect();
        Compiler { workspace, path, roots, work }
    }

    /// A student may hand in a file of the suite's from another folder, such as an interface. If the
    /// work compiles with the staff's in its place, it is taken for a copy. Returns the classes that
    /// both still have.
    fn leave_out_copies(&mut self) -> Result<Vec<String>, Fault> {
        let workspace = self.workspace;
        let shared = self.classes_that_both_have();
        let sources = workspace.sources(&["java"]);
        let is_a_copy = |path: &String| {
            let stem = stem_and_extension(path).0;
            shared.iter().any(|class| class.rsplit('.').next() == Some(stem))
                && sources.iter().any(|it| base_name(&it.path) == base_name(path))
        };
        let rest = Vec::from_iter(self.work.iter().filter(|path| !is_a_copy(path)).cloned());
        if rest.len() < self.work.len()
            && !rest.is_empty()
            && workspace.build(self.call(&rest, workspace.call(&["javac"])))?.is_ok()
        {
            self.work = rest;
            return Ok(self.classes_that_both_have());
        }
        Ok(shared)
    }

    /// All at once if that works or can be mended, and otherwise each test file by itself.
    fn compile_all(
        &self,
        tests: &[String],
        clashes: &[String],
        built: &mut Built,
    ) -> Result<Vec<File>, Fault> {
        let workspace = self.workspace;
        let mut sources = workspace.files.clone();
        sources.retain(|file| file.extension() == "java");
        let mut mender = Mender::new(workspace, mending::Compiler::Javac, names_of, sources);
        for class in clashes {
            mender.rename(class.rsplit('.').next().unwrap_or(class));
        }
        let with_tests = |sources: &[String]| self.call(sources, workspace.call(&["javac"]));
        let together = with_tests(&[&self.work, tests].concat());
        if let Ok(classes) = workspace.build(mender.in_call(together.clone()))? {
            return Ok(classes);
        }
        let mut classes = Vec::new();
        if !self.work.is_empty() {
            match workspace.build(self.call(&self.work, workspace.own_call(&["javac"])))? {
                Ok(made) => classes.extend(made),
                Err(complaint) => built.own_complaint = Some(complaint),
            }
        }
        let work_compiles = built.own_complaint.is_none();
        if work_compiles && let Ok(classes) = mender.build(together)? {
            mender.tell(built);
            return Ok(classes);
        }
        info!(target: "rounds", "the tests do not compile together, so each file is compiled by itself");
        // A source that lies outside its package's folder is not found unless it is named.
        let work = if work_compiles { &self.work[..] } else { &[] };
        for test in tests {
            let call = with_tests(&[work, std::slice::from_ref(test)].concat());
            match if work_compiles { mender.build(call)? } else { workspace.build(call)? } {
                Ok(made) => classes.extend(made),
                Err(complaint) => built.unbuilt.push((test.clone(), complaint)),
            }
        }
        mender.tell(built);
        let by_path: IndexMap<_, _> =
            classes.into_iter().map(|class| (class.path.clone(), class)).collect();
        Ok(by_path.into_values().collect())
    }

    /// By their full names. The compiler would refuse these, or take one for the other.
    fn classes_that_both_have(&self) -> Vec<String> {
        let workspace = self.workspace;
        let own = workspace.own_files().filter(|it| self.work.contains(&format!("./{}", it.path)));
        let own = Vec::from_iter(own.flat_map(|file| classes_in(workspace, &file.text())));
        let sources = workspace.sources(&["java"]);
        let of_tests = sources.iter().flat_map(|source| classes_in(workspace, &source.text));
        of_tests.filter(|class| own.contains(class)).collect()
    }

    fn call(&self, sources: &[String], call: Call) -> Call {
        let roots = Vec::from_iter(self.roots.iter().cloned()).join(SEPARATOR);
        let mut args =
            words(["-encoding", "UTF-8", "-proc:none", "-nowarn", "-g", "-d", "{case}/out"]);
        args.extend(words(["-cp", &self.entries().join(SEPARATOR), "-sourcepath", &roots]));
        args.extend_from_slice(items(&self.workspace.language("java").flags));
        args.extend_from_slice(sources);
        Call { outside: self.path.classes.clone(), args, ..call }
    }

    fn entries(&self) -> Vec<String> {
        let ClassPath { libraries, folders, .. } = self.path;
        let mut entries = [libraries, &words(["{case}/out"]), folders].map(Vec::as_slice).concat();
        let own_jars = self.workspace.own_files().filter(|file| file.path.ends_with(".jar"));
        entries.extend(own_jars.map(|file| format!("./{}", file.path)).chain(words(["."])));
        entries
    }

    fn run_path(&self) -> String {
        let resources = self.workspace.staff_files().filter_map(|file| {
            Some(format!("./{}/resources", file.path.split_once("/resources/")?.0))
        });
        let first = self.path.libraries.iter().cloned().chain(words(["{case}/judge"]));
        let all = first.chain(self.entries()).chain(resources);
        Vec::from_iter(all.chain(words(["./src/main/resources"])).collect::<IndexSet<_>>())
            .join(SEPARATOR)
    }
}
