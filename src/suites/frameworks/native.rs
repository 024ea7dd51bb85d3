//! Builds tests against a submission in C or C++, for GoogleTest, Catch2 and Unity.

use std::collections::BTreeSet;

use regex::regex;
use tracing::info;

use super::link::{Linker, archive};
use crate::basics::{Fault, text};
use crate::files::{File, base_name, is_header};
use crate::model::Source;
use crate::settings::{OtherBuild, Pattern, Project, items};
use crate::suites::driver::{Built, OtherWork, Runnable, TestObjects, words};
use crate::suites::mending::{Compiler, Mender, NamesOf};
use crate::suites::workspace::{Made, Workspace, harness, products};
use crate::syntax;
use crate::toolchain::Call;

pub const EXTENSIONS: [&str; 6] = ["cpp", "cc", "cxx", "c++", "C", "c"];

/// What sets one framework's build apart.
pub struct Recipe {
    /// The name and the source of our listener, and the flags that it needs.
    pub harness: (&'static str, &'static str),
    pub flags: Vec<String>,
    /// More flags, for the tests alone.
    pub test_flags: Vec<String>,
    /// The framework's own sources, where the staff provide them.
    pub sources: Vec<String>,
    /// Staff files that are not to be compiled otherwise.
    pub is_its_own: fn(&str) -> bool,
    pub libraries: Vec<String>,
    /// A test file as it is compiled, given its number: with a test added that has to fail.
    pub prepare: fn(&str, usize) -> String,
    /// Flags for a prepared file that does not compile, to make up for what preparing took from it.
    pub make_up: fn(&str) -> Vec<String>,
    pub names_of: NamesOf,
    pub compiler: Compiler,
    /// Where each file of tests is a program of its own: tells those from their helpers.
    pub programs: Option<Divide>,
}

type Divide = fn(&Workspace, Vec<Source>) -> (Vec<Source>, Vec<Source>);

impl Recipe {
    /// The objects that are the same for every submission.
    pub fn shared_objects(&self, workspace: &Workspace) -> Result<Vec<File>, Fault> {
        let mut objects = Vec::new();
        let sources = self.sources.iter().map(String::as_str);
        let (name, text) = self.harness;
        let listener = format!("{{case}}/judge/{name}");
        for (at, source) in [&*listener].into_iter().chain(sources).enumerate() {
            let args = to_compile(workspace, source, &format!("shared{at}"), staff_folders);
            let mut call = workspace.call(&[compiler(source)]).with_args(args);
            call.args.extend(self.flags.iter().cloned().chain(words(["-O0", "-w"])));
            // Without the tests, all suites and both of their halves share one build.
            call.files.retain(|file| is_header(&file.path) || (self.is_its_own)(&file.path));
            call.outside = vec![
                harness(name, text),
                harness("judge_events.h", include_str!("../harness/judge_events.h")),
            ];
            objects.extend(products(&workspace.required(call)?));
        }
        Ok(objects)
    }

    pub fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let mut built = Built::default();
        let (mut tests, helpers) = self.tests_and_helpers(workspace);
        for (at, test) in tests.iter_mut().enumerate() {
            test.text = (self.prepare)(&test.text, at);
        }
        let own = self.own_objects(workspace, &mut built)?;
        let mut sources = workspace.files.clone();
        sources.retain(|file| is_header(&file.path) && !(self.is_its_own)(&file.path));
        sources.extend(
            tests.iter().chain(&helpers).map(|it| File::new(&*it.path, it.text.as_bytes())),
        );
        let mut mender = Mender::new(workspace, self.compiler, self.names_of, sources);
        // Work that does not compile by itself would seem to lack everything.
        let allows_gaps = built.own_complaint.is_none() && !workspace.suite.has_to_build_whole();
        let linker = self.linker(workspace, allows_gaps);
        loop {
            let mut objects = self.common_objects(workspace, &mut mender, &helpers)?;
            for (at, test) in tests.iter().enumerate() {
                match self.test_object(workspace, &mut mender, test, &format!("test{at}"))? {
                    Ok(made) => objects.of_tests.push((test.path.clone(), made)),
                    Err(complaint) => built.unbuilt.push((test.path.clone(), complaint)),
                }
            }
            let per_program = if self.programs.is_some() { 1 } else { usize::MAX };
            let common = common_to_all(workspace, &objects, &own)?;
            for together in objects.of_tests.chunks(per_program) {
                link_all(&linker, together, &common, &mut built)?;
            }
            built.objects = objects;
            let complaints = String::from_iter(built.unbuilt.iter().map(|(_, said)| &**said));
            if !mender.rename_clashes(&complaints) {
                break;
            }
            built = Built { own_complaint: built.own_complaint, ..Built::default() };
        }
        mender.tell(&mut built);
        if built.runnables.is_empty() && built.own_complaint.is_none() {
            built.own_complaint = complaint_on_headers(workspace)?;
        }
        Ok(built)
    }

    fn linker<'l, 'a>(
        &self,
        workspace: &'l Workspace<'l, 'a>,
        allows_gaps: bool,
    ) -> Linker<'l, 'a> {
        let args = [self.libraries.clone(), flags(workspace, "cpp")].concat();
        Linker { workspace, args, allows_gaps }
    }

    pub fn build_alone(&self, workspace: &Workspace) -> Result<Made, Fault> {
        let mut built = Built::default();
        let objects = self.own_objects(workspace, &mut built)?;
        if objects.is_empty() && built.own_complaint.is_none() {
            built.own_complaint = complaint_on_headers(workspace)?;
        }
        Ok(built.own_complaint.map_or(Ok(objects), Err))
    }

    /// The tests only have to be linked again, unless they may include what has changed.
    pub fn with_other_work(
        &self,
        workspace: &Workspace,
        built: &Built,
        work: OtherWork,
    ) -> Result<Option<Built>, Fault> {
        let is_apart = |file: &File| {
            EXTENSIONS.contains(&file.extension())
                && !is_included(workspace, &file.path)
                && !suite_mentions(workspace, base_name(&file.path))
        };
        if !work.changes(&workspace.program.sources).all(|(file, _)| is_apart(file)) {
            return Ok(None);
        }
        let common = common_to_all(workspace, &built.objects, work.new)?;
        let mut relinked = built.clone();
        for Runnable { files, call } in &mut relinked.runnables {
            let own = built.objects.of_tests.iter().filter(|(path, _)| files.contains(path));
            let all = Vec::from_iter(own.flat_map(|(_, made)| made).chain(&common).cloned());
            let Ok(program) = self.linker(workspace, true).link(&all)? else { return Ok(None) };
            call.outside = program;
        }
        Ok(Some(relinked))
    }

    /// Those of the framework and of the suite's helpers.
    fn common_objects(
        &self,
        workspace: &Workspace,
        mender: &mut Mender,
        helpers: &[Source],
    ) -> Result<TestObjects, Fault> {
        let mut objects =
            TestObjects { fixed: self.shared_objects(workspace)?, ..TestObjects::default() };
        for (at, helper) in helpers.iter().enumerate() {
            let made = self.test_object(workspace, mender, helper, &format!("helper{at}"))?;
            // A `main` among the suite's files may set the tests up, so it is always linked.
            if syntax::is_program(workspace.language("cpp"), &helper.text) {
                objects.fixed.extend(made.unwrap_or_default());
            } else {
                objects.of_helpers.splice(..0, made.unwrap_or_default());
            }
        }
        Ok(objects)
    }

    fn tests_and_helpers(&self, workspace: &Workspace) -> (Vec<Source>, Vec<Source>) {
        let mut sources = workspace.sources(&EXTENSIONS);
        sources.retain(|source| !(self.is_its_own)(&source.path));
        if let Some(divide) = self.programs {
            return divide(workspace, sources);
        }
        let mut with_tests = Vec::from_iter(&workspace.files);
        with_tests.retain(|file| {
            is_header(&file.path)
                && !(self.is_its_own)(&file.path)
                && defines_tests(workspace, &file.text())
        });
        let (tests, mut helpers): (_, Vec<_>) = sources.into_iter().partition(|source| {
            defines_tests(workspace, &source.text)
                || with_tests.iter().any(|file| text::mentions(&source.text, base_name(&file.path)))
        });
        helpers.retain(|helper| !helper.text.contains("CATCH_CONFIG_"));
        (tests, helpers)
    }

    /// The student's sources, the work first, and the provided ones. Any `main` among them is renamed.
    fn own_objects(&self, workspace: &Workspace, built: &mut Built) -> Result<Vec<File>, Fault> {
        let Project { required, provided, .. } = &**workspace.project();
        let linked = workspace.program.sources.project.iter().flat_map(|tree| &tree.linked);
        let is_used = |path: &String| {
            workspace.is_work(path) || required.is_empty() || linked.clone().any(|it| it == path)
        };
        let mut own: Vec<&File> =
            workspace.own_files().filter(|file| is_used(&file.path)).collect();
        own.sort_by_key(|file| (!required.contains(&file.path), !workspace.is_work(&file.path)));
        own.extend(
            provided.iter().filter(|it| workspace.files.iter().all(|file| file.path != it.path)),
        );
        let mut objects = Vec::new();
        for (at, file) in own.into_iter().enumerate() {
            if !EXTENSIONS.contains(&file.extension()) || (self.is_its_own)(&file.path) {
                continue;
            }
            let (source, is_work) = (file.text(), workspace.is_work(&file.path));
            if source.contains("CATCH_CONFIG_") || !is_work && defines_tests(workspace, &source) {
                continue;
            }
            let (path, name) = (format!("./{}", file.path), format!("own{at}"));
            let call = workspace.own_call(&[compiler(&path)]).with_args(to_compile(
                workspace,
                &path,
                &name,
                all_folders,
            ));
            match at_any_level(workspace, &path, call.with_args(without_main(&name)))? {
                Ok(made) => objects.extend(made),
                Err(said) if is_work && !is_included(workspace, &path) => {
                    _ = built.own_complaint.get_or_insert(said)
                }
                Err(_) => {}
            }
        }
        Ok(objects)
    }

    fn test_object(
        &self,
        workspace: &Workspace,
        mender: &mut Mender,
        test: &Source,
        name: &str,
    ) -> Result<Made, Fault> {
        let args = to_compile(workspace, &test.path, name, all_folders);
        let call = workspace.call(&[compiler(&test.path)]).with_args(args).with_args(&self.flags);
        // So that the column of an error is a count of characters.
        let mut call = call.with_args(["-ftabstop=1"]).with_args(&self.test_flags);
        // A test may include a source that has a `main`.
        if !syntax::is_program(workspace.language("cpp"), &test.text) {
            call.args.extend(without_main(name));
        }
        let more = (self.make_up)(&test.text);
        if !more.is_empty()
            && let Ok(made) = workspace.build(mender.in_call(call.clone()))?
        {
            return Ok(Ok(made));
        }
        mender.build(call.with_args(more))
    }
}

/// What every file of tests is linked with. `own` are the objects of the work.
fn common_to_all(
    workspace: &Workspace,
    objects: &TestObjects,
    own: &[File],
) -> Result<Vec<File>, Fault> {
    let archive = archive(workspace, [&objects.of_helpers, own].concat())?;
    Ok([objects.fixed.clone(), archive].concat())
}

/// Compiles a source of the work, and if that fails, at the other levels of its language.
fn at_any_level(workspace: &Workspace, source: &str, call: Call) -> Result<Made, Fault> {
    let made = workspace.build(call.clone())?;
    let Err(complaint) = &made else { return Ok(made) };
    let language = workspace.language(compiler(source).trim_start_matches('@'));
    for OtherBuild { error, flags } in items(&language.other_builds) {
        if error.is_none() || Pattern::finds(error, complaint) {
            info!(target: "flags", "the source does not compile, and is tried with {}", text::command(flags));
            if let Ok(objects) = workspace.build(call.clone().with_args(flags))? {
                return Ok(Ok(objects));
            }
        }
    }
    Ok(made)
}

/// Into one program if that works, and otherwise one for each file. `objects` are by file.
fn link_all(
    linker: &Linker,
    objects: &[(String, Vec<File>)],
    common: &[File],
    built: &mut Built,
) -> Result<(), Fault> {
    let mut pending = Vec::from_iter((!objects.is_empty()).then_some(objects));
    while let Some(together) = pending.pop() {
        let all = Vec::from_iter(together.iter().flat_map(|(_, made)| made).chain(common).cloned());
        let mut files: Vec<String> = together.iter().map(|(path, _)| path.clone()).collect();
        match linker.link(&all)? {
            Ok(program) => {
                let call = linker.workspace.call_of_product(&["{case}/out/tests"], program);
                built.runnables.push(Runnable { files, call });
            }
            Err(said) if files.len() == 1 => built.unbuilt.push((files.remove(0), said)),
            Err(_) => {
                info!(target: "rounds", "the tests do not link together, so each file is linked by itself");
                pending.extend(together.chunks(1).rev());
            }
        }
    }
    Ok(())
}

fn defines_tests(workspace: &Workspace, source: &str) -> bool {
    let macros = regex!("^(TEST(_[FP])?|SCENARIO(_METHOD)?)$|TEST_CASE|(TYPED|INSTANTIATE)_TEST");
    workspace.words("cpp", source).iter().any(|word| macros.is_match(word))
}

/// A file of templates may be part of a header, and not compile by itself.
fn is_included(workspace: &Workspace, path: &str) -> bool {
    let all = workspace.own_files().chain(workspace.staff_files());
    let headers = all.filter(|file| is_header(&file.path));
    let mut included =
        headers.flat_map(|file| syntax::included_sources(workspace.language("cpp"), &file.text()));
    included.any(|own| base_name(&own) == base_name(path))
}

fn without_main(object: &str) -> [String; 2] {
    [format!("-Dmain=judge_unused_main_{object}"), "-Wno-return-type".to_owned()]
}

fn complaint_on_headers(workspace: &Workspace) -> Result<Option<String>, Fault> {
    for path in workspace.project().required.iter().filter(|path| is_header(path)) {
        let call = workspace.own_call(&["@cpp"]).with_args(["-fsyntax-only", "-w", "-x", "c++"]);
        let args = to_compile(workspace, &format!("./{path}"), "header", all_folders);
        if let Err(complaint) = workspace.build(call.with_args(args))? {
            return Ok(Some(complaint));
        }
    }
    Ok(None)
}

fn compiler(source: &str) -> &'static str {
    if source.ends_with(".c") { "@c" } else { "@cpp" }
}

type Includes = fn(&Workspace) -> Vec<String>;

/// The arguments that make an object of one source.
fn to_compile(workspace: &Workspace, source: &str, name: &str, includes: Includes) -> Vec<String> {
    let mut args = flags(workspace, compiler(source).trim_start_matches('@'));
    args.retain(|flag| !flag.starts_with("-l"));
    args.extend(includes(workspace));
    args.extend(words(["-c", source, "-o", &format!("{{case}}/out/{name}.o")]));
    args
}

/// The options of a language's own build, as the config may have changed them.
pub fn flags(workspace: &Workspace, language: &str) -> Vec<String> {
    let language = workspace.language(language);
    let is_an_option = |word: &&String| {
        word.starts_with('-') && word.len() > 2 && !word.contains('{')
            || items(&language.flags).contains(word)
    };
    items(&language.build).iter().filter(is_an_option).cloned().collect()
}

/// The flags for each folder that holds one of these files, or lies above one. It comes after the
/// system's, since a student's `string.h` is not what `<string.h>` means.
fn include_flags<'f>(files: impl Iterator<Item = &'f File>) -> Vec<String> {
    let mut folders = BTreeSet::from([""]);
    for File { path, .. } in files {
        folders.extend(path.match_indices('/').map(|(at, _)| &path[..at]));
    }
    folders.iter().flat_map(|it| [format!("-iquote./{it}"), format!("-idirafter./{it}")]).collect()
}

fn staff_folders(workspace: &Workspace) -> Vec<String> {
    include_flags(workspace.staff_files().filter(|file| is_header(&file.path)))
}

fn all_folders(workspace: &Workspace) -> Vec<String> {
    let is_code = |file: &&File| is_header(&file.path) || EXTENSIONS.contains(&file.extension());
    [staff_folders(workspace), include_flags(workspace.own_files().filter(is_code))].concat()
}

/// The flags that put provided copies of a framework's headers before any that are installed.
pub fn provided_headers(workspace: &Workspace, headers: [&str; 2]) -> Vec<String> {
    let folder_with = |header: &str| {
        let mut folders = workspace.staff_files().filter_map(|file| file.path.strip_suffix(header));
        folders.find(|folder| folder.is_empty() || folder.ends_with('/'))
    };
    headers.into_iter().filter_map(folder_with).map(|folder| format!("-I./{folder}")).collect()
}

pub fn suite_mentions(workspace: &Workspace, text: &str) -> bool {
    workspace.files.iter().any(|file| memchr::memmem::find(&file.bytes, text.as_bytes()).is_some())
}
