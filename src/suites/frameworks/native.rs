//! Builds C++ tests against a submission in C or C++, for GoogleTest and Catch2.

use std::collections::BTreeSet;

use tracing::info;

use crate::basics::{Fault, text};
use crate::files::{File, base_name, folder_of, is_header, stem_and_extension};
use crate::settings::items;
use crate::suites::driver::{Built, Runnable, words};
use crate::suites::workspace::{Made, Workspace, harness, products};
use crate::syntax;
use crate::toolchain::Call;

pub const EXTENSIONS: [&str; 6] = ["cpp", "cc", "cxx", "c++", "C", "c"];

/// What sets one framework's build apart.
pub struct Recipe {
    /// The source of our listener, and the flags that it needs.
    pub harness: &'static str,
    pub flags: Vec<String>,
    /// The framework's own sources, where the staff provide them.
    pub sources: Vec<String>,
    /// Staff files that are not to be compiled otherwise.
    pub is_its_own: fn(&str) -> bool,
    pub libraries: Vec<String>,
    /// A test file as it is compiled, given its number: with a test added that has to fail.
    pub prepare: fn(&str, usize) -> String,
}

/// The objects that are the same for every submission.
pub fn shared_objects(workspace: &Workspace, recipe: &Recipe) -> Result<Vec<File>, Fault> {
    let mut objects = Vec::new();
    let sources =
        ["{case}/judge/harness.cpp".to_owned()].into_iter().chain(recipe.sources.iter().cloned());
    for (at, source) in sources.enumerate() {
        let (command, mut args) =
            compile(workspace, &source, &format!("shared{at}"), staff_folders(workspace));
        args.extend(recipe.flags.iter().cloned().chain(words(["-O0"])));
        let mut call = workspace.call(command, args);
        // Without the tests, all suites and both of their halves share one build.
        call.files.retain(|file| is_header(&file.path) || (recipe.is_its_own)(&file.path));
        call.outside = vec![
            harness("harness.cpp", recipe.harness),
            harness("judge_events.h", include_str!("../harness/judge_events.h")),
        ];
        objects.extend(products(&workspace.required(call)?));
    }
    Ok(objects)
}

pub fn build(workspace: &Workspace, recipe: &Recipe) -> Result<Built, Fault> {
    let mut built = Built::default();
    let (tests, helpers) = tests_and_helpers(workspace, recipe);
    let mut common = shared_objects(workspace, recipe)?;
    let mut members = own_objects(workspace, recipe, &mut built.own_complaint)?;
    for (at, (path, source)) in helpers.iter().enumerate() {
        // A `main` among the suite's files may set the tests up, so it is always linked.
        let has_main = syntax::is_program(workspace.language("cpp"), source);
        let made = test_object(workspace, recipe, path, source, &format!("helper{at}"))?
            .unwrap_or_default();
        if has_main { common.extend(made) } else { drop(members.splice(..0, made)) }
    }
    common.extend(archive(workspace, members)?);

    let mut objects = Vec::new();
    for (at, (path, source)) in tests.iter().enumerate() {
        match test_object(
            workspace,
            recipe,
            path,
            &(recipe.prepare)(source, at),
            &format!("test{at}"),
        )? {
            Ok(made) => objects.push((path.clone(), made)),
            Err(complaint) => built.unbuilt.push((path.clone(), complaint)),
        }
    }
    // Where the files cannot be linked together, each may be by itself.
    let mut pending: Vec<&[(String, Vec<File>)]> =
        Vec::from_iter((!objects.is_empty()).then_some(&objects[..]));
    while let Some(together) = pending.pop() {
        let own = together.iter().flat_map(|(_, made)| made).chain(&common).cloned().collect();
        let files: Vec<String> = together.iter().map(|(path, _)| path.clone()).collect();
        match link(workspace, recipe, own)? {
            Ok(outside) => {
                let call = Call {
                    outside,
                    has_products: true,
                    ..workspace.call(words(["{case}/out/tests"]), Vec::new())
                };
                built.runnables.push(Runnable { files, call });
            }
            Err(complaint) if together.len() == 1 => {
                built.unbuilt.push((files[0].clone(), complaint))
            }
            Err(_) => {
                info!(target: "rounds", "the tests do not link together, so each file is linked by itself");
                pending.extend(together.chunks(1).rev());
            }
        }
    }
    if built.runnables.is_empty() && built.own_complaint.is_none() {
        built.own_complaint = complaint_on_headers(workspace)?;
    }
    Ok(built)
}

type Texts = Vec<(String, String)>;

fn tests_and_helpers(workspace: &Workspace, recipe: &Recipe) -> (Texts, Texts) {
    let mut sources = workspace.sources(&EXTENSIONS);
    sources.retain(|(path, _)| !(recipe.is_its_own)(path));
    let headers = workspace
        .files
        .iter()
        .filter(|file| is_header(&file.path) && !(recipe.is_its_own)(&file.path));
    let with_tests: Vec<&str> = headers
        .filter(|file| defines_tests(workspace, &file.text()))
        .map(|file| base_name(&file.path))
        .collect();
    let holds_tests = |source: &str| {
        defines_tests(workspace, source)
            || with_tests.iter().any(|name| text::mentions(source, name))
    };
    let (tests, mut helpers): (Texts, Texts) =
        sources.into_iter().partition(|(_, source)| holds_tests(source));
    helpers.retain(|(_, source)| !source.contains("CATCH_CONFIG_"));
    (tests, helpers)
}

fn defines_tests(workspace: &Workspace, source: &str) -> bool {
    let is_a_macro = |word: &&str| {
        ["TEST", "TEST_F", "TEST_P", "SCENARIO", "SCENARIO_METHOD"].contains(word)
            || ["TEST_CASE", "TYPED_TEST", "INSTANTIATE_TEST"]
                .iter()
                .any(|name| word.contains(name))
    };
    syntax::words(workspace.language("cpp"), source).iter().any(is_a_macro)
}

/// The student's sources, the work first, and the provided ones. Any `main` among them is renamed.
fn own_objects(
    workspace: &Workspace,
    recipe: &Recipe,
    complaint: &mut Option<String>,
) -> Result<Vec<File>, Fault> {
    let tree =
        workspace.program.sources.project.as_ref().expect("a problem with a suite is a project");
    let is_used = |path: &String| {
        workspace.is_work(path)
            || tree.linked.contains(path)
            || workspace.project().required.is_empty()
    };
    let mut own: Vec<&File> = workspace.own_files().filter(|file| is_used(&file.path)).collect();
    own.sort_by_key(|file| {
        (!workspace.project().required.contains(&file.path), !workspace.is_work(&file.path))
    });
    let provided = workspace
        .project()
        .provided
        .iter()
        .filter(|other| workspace.files.iter().all(|file| &file.path != &other.path));
    let mut objects = Vec::new();
    for (at, File { path, bytes }) in own.into_iter().chain(provided).enumerate() {
        if !EXTENSIONS.contains(&stem_and_extension(path).1) || (recipe.is_its_own)(path) {
            continue;
        }
        let source = text::read(bytes);
        if source.contains("CATCH_CONFIG_")
            || !workspace.is_work(path) && defines_tests(workspace, &source)
        {
            continue;
        }
        let (command, mut args) =
            compile(workspace, &format!("./{path}"), &format!("own{at}"), all_folders(workspace));
        args.extend(without_main(&format!("own{at}")));
        match workspace.build(workspace.own_call(command, args))? {
            Ok(made) => objects.extend(made),
            Err(said) if workspace.is_work(path) && !is_included(workspace, path) => {
                _ = complaint.get_or_insert(said)
            }
            Err(_) => {}
        }
    }
    Ok(objects)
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
        let (command, mut args) =
            compile(workspace, &format!("./{path}"), "header", all_folders(workspace));
        args.splice(..0, words(["-fsyntax-only", "-w", "-x", "c++"]));
        if let Err(complaint) = workspace.build(workspace.own_call(command, args))? {
            return Ok(Some(complaint));
        }
    }
    Ok(None)
}

fn test_object(
    workspace: &Workspace,
    recipe: &Recipe,
    path: &str,
    source: &str,
    name: &str,
) -> Result<Made, Fault> {
    let (command, mut args) = compile(workspace, path, name, all_folders(workspace));
    args.extend_from_slice(&recipe.flags);
    // A test may include a source that has a `main`.
    if !syntax::is_program(workspace.language("cpp"), source) {
        args.extend(without_main(name));
    }
    let mut call = workspace.call(command, args);
    call.files
        .iter_mut()
        .filter(|file| &file.path == path)
        .for_each(|file| file.bytes = source.as_bytes().into());
    workspace.build(call)
}

/// From an archive the linker takes only what is needed, so a test may as well include a source.
fn archive(workspace: &Workspace, members: Vec<File>) -> Result<Vec<File>, Fault> {
    if members.is_empty() {
        return Ok(members);
    }
    let mut call = workspace.own_call(words(["ar", "rcs", "{case}/out/own.a"]), Vec::new());
    give_as_arguments(&mut call, members);
    workspace
        .build(call)?
        .map_err(|complaint| Fault::Toolchain(format!("`ar` failed: {complaint}")))
}

fn link(workspace: &Workspace, recipe: &Recipe, objects: Vec<File>) -> Result<Made, Fault> {
    let mut call = workspace.own_call(words(["@cpp", "-o", "{case}/out/tests"]), Vec::new());
    give_as_arguments(&mut call, objects);
    call.args.extend(
        recipe.libraries.iter().cloned().chain(flags(workspace, "cpp")).chain(words(["-lm", "-s"])),
    );
    workspace.build(call)
}

fn give_as_arguments(call: &mut Call, products: Vec<File>) {
    call.has_products = true;
    for File { path, bytes } in products {
        let path = path.replace("out/", "judge/");
        call.args.push(format!("{{case}}/{path}"));
        call.outside.push(File::new(path, bytes));
    }
}

/// The command and the arguments that compile one source.
fn compile(
    workspace: &Workspace,
    source: &str,
    object: &str,
    includes: Vec<String>,
) -> (Vec<String>, Vec<String>) {
    let language = if source.ends_with(".c") { "c" } else { "cpp" };
    let mut args = flags(workspace, language);
    args.retain(|flag| !flag.starts_with("-l"));
    args.extend(includes);
    args.extend(words(["-c", source, "-o", &format!("{{case}}/out/{object}.o")]));
    (vec![format!("@{language}")], args)
}

/// The options of a language's own build, as the config may have changed them.
fn flags(workspace: &Workspace, language: &str) -> Vec<String> {
    let is_an_option =
        |word: &&String| word.starts_with('-') && word.len() > 2 && !word.contains('{');
    items(&workspace.language(language).build).iter().filter(is_an_option).cloned().collect()
}

/// Each folder that holds a header, or lies above one.
fn folders<'p>(paths: impl Iterator<Item = &'p String>) -> BTreeSet<String> {
    let mut folders = BTreeSet::from(["./".to_owned()]);
    for path in
        paths.filter(|path| is_header(path) || EXTENSIONS.contains(&stem_and_extension(path).1))
    {
        let folder = folder_of(path);
        folders.extend(folder.match_indices('/').map(|(at, _)| format!("./{}", &folder[..at])));
    }
    folders
}

/// A folder comes after the system's, since a student's `string.h` is not what `<string.h>` means.
fn include_flags(folders: BTreeSet<String>) -> Vec<String> {
    folders
        .into_iter()
        .flat_map(|folder| [format!("-iquote{folder}"), format!("-idirafter{folder}")])
        .collect()
}

fn staff_folders(workspace: &Workspace) -> Vec<String> {
    include_flags(folders(
        workspace.staff_files().map(|file| &file.path).filter(|path| is_header(path)),
    ))
}

fn all_folders(workspace: &Workspace) -> Vec<String> {
    let own = include_flags(folders(workspace.own_files().map(|file| &file.path)));
    [staff_folders(workspace), own].concat()
}

/// The flag that puts a provided copy of a framework's header before any that is installed.
pub fn provided_header(workspace: &Workspace, header: &str) -> Option<String> {
    let mut folders = workspace.staff_files().filter_map(|file| file.path.strip_suffix(header));
    folders
        .find(|folder| folder.is_empty() || folder.ends_with('/'))
        .map(|folder| format!("-I./{folder}"))
}
