//! A class-data archive of JUnit, from which its JVM starts in two thirds of the time.
//!
//! An archive changes identity hash codes, and so the order of a `HashSet` of enums. So it is used
//! from the first start on, and no result depends on a student's place in the class.

use crate::basics::Fault;
use crate::cache::key;
use crate::files::File;
use crate::sandbox::Level;
use crate::settings::Shortcut;
use crate::suites::driver::words;
use crate::suites::events;
use crate::suites::workspace::Workspace;
use crate::toolchain::{COMMON_FOLDER, Call};

/// The flags that make the JVM use it. `launcher` are our classes, with the sample tests that show
/// which classes a start loads. The `libraries` have to open the class path.
pub fn flags(workspace: &Workspace, libraries: &[String], launcher: &[File]) -> Vec<String> {
    // The JVM refuses an archive if a jar has another time than when that was made.
    let are_installed = libraries.iter().all(|path| path.starts_with('/'));
    let is_full = workspace.services.toolchains.sandbox.level() == Level::Full;
    if !are_installed || !is_full || !workspace.language("java").takes(Shortcut::Junit) {
        return Vec::new();
    }
    let path = libraries.join(":");
    let java = || Call { files: Vec::new(), ..workspace.call(&["java", "-ea", "-Xlog:disable"]) };
    let mut list = java().with_args(["-XX:DumpLoadedClassList={case}/out/classes", "-cp"]);
    list.args.extend([format!("{path}:{{case}}/judge"), "judgeharness.Launcher".to_owned()]);
    list.args.extend(words(["", "judgeharness.Sample4", "", "judgeharness.Sample5"]));
    list.outside = [launcher, &[events::plan("sample", &[])]].concat();
    let name = format!("junit-{}.jsa", &key(&list).to_hex()[..16]);
    let is_made = workspace.services.memo.once(
        &(&workspace.project().name, &name),
        || -> Result<bool, Fault> {
            let (listed, _) = workspace.shared(list)?;
            let Some(classes) = listed.file("out/classes") else { return Ok(false) };
            let mut dump =
                java().with_args(["-Xshare:dump", "-XX:SharedClassListFile={case}/classes"]);
            dump.args.extend(words(["-XX:SharedArchiveFile={case}/out/archive", "-cp", &path]));
            dump.outside = vec![File::new("classes", classes)];
            let (dumped, complaint) = workspace.shared(dump)?;
            let archive = dumped.file("out/archive").filter(|_| complaint.is_none());
            archive.map_or(Ok(false), |bytes| workspace.program.share(&name, bytes).map(|()| true))
        },
    );
    let flags = words(["-Xlog:disable", &format!("-XX:SharedArchiveFile={COMMON_FOLDER}/{name}")]);
    if is_made.unwrap_or(false) { flags } else { Vec::new() }
}
