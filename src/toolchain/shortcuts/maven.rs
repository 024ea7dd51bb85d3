//! A class-data archive of Maven and its plug-ins, from which its JVM starts sooner. Tests and
//! programs run in JVMs of their own, without it.

use tempfile::TempDir;

use super::maven_compile;
use crate::basics::Fault;
use crate::cache::Quota;
use crate::sandbox::{self, Job, Outcome};
use crate::toolchain::context::BuildContext;
use crate::toolchain::find::AvailableShortcut;

/// Making it costs about two builds. Each takes some 50 MB of disk.
const QUOTA: Quota = Quota { kind: "archives", wanted_by: 3, most: 8 };

const ARCHIVE: &str = "maven.jsa";

/// It has the compiler's classes loaded.
const SAMPLE: &str = r#"import java.util.*;
class JudgeSample {
    static String sample(List<String> words) {
        for (String word : words) {
            words.removeIf(other -> other.equals(word + 1));
        }
        return new ArrayList<>(words).toString();
    }
}"#;

/// An archive is made from the `pom.xml` alone, and only given to builds that have the same.
pub fn attempt(
    context: &BuildContext,
    available: &AvailableShortcut,
    job: &Job,
) -> Option<Result<Outcome, Fault>> {
    let maven = context.toolchain.named_programs.get("mvn")?.to_str()?;
    let pom = job.files.iter().rfind(|file| file.path == "work/pom.xml")?;
    if !job.argv.iter().any(|word| word == maven) {
        return None;
    }
    if job.argv[0] == maven
        && maven_compile::is_plain(job, pom)
        && let Some(flags) = maven_compile::flags(context, available, job, pom)
    {
        return maven_compile::attempt(context, available, job, flags);
    }
    let name = (&job.argv, &job.env, &job.links, pom);
    let folder = context.shared.memo.want(&name, &QUOTA, || {
        let sample = maven_compile::on_a_sample(job, pom, SAMPLE);
        let bare = Job { collect: vec![ARCHIVE.to_owned()], spill: true, ..sample };
        archive(context, &bare)
    })?;
    let quick = with_option(job, &format!("-XX:SharedArchiveFile={{build_folder}}/{ARCHIVE}"));
    Some(context.attempt_beside(folder.path(), &quick))
}

/// The JVM writes it as it ends, whether or not the sample got through the whole build.
fn archive(context: &BuildContext, bare: &Job) -> Option<TempDir> {
    let folder = context.shared.sandbox.new_build_folder().ok()?;
    let job = with_option(bare, &format!("-XX:ArchiveClassesAtExit={{case}}/{ARCHIVE}"));
    let outcome = context.attempt_beside(folder.path(), &job).ok()?;
    sandbox::put_in_build_folder(folder.path(), ARCHIVE, outcome.file(ARCHIVE)?).ok()?;
    Some(folder)
}

fn with_option(job: &Job, option: &str) -> Job {
    let mut job = job.clone();
    for (_, options) in job.env.iter_mut().filter(|(name, _)| name == "MAVEN_OPTS") {
        *options = format!("{options} -Xlog:disable {option}");
    }
    job
}
