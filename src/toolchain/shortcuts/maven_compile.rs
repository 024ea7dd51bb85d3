//! `mvn compile` without Maven, where all that it would do is call `javac`.
//!
//! Maven itself says so, and with which flags, as it builds a sample with the same `pom.xml`.

use std::fs;

use regex::regex;

use super::javac;
use crate::basics::{Fault, text};
use crate::cache::Quota;
use crate::files::{File, base_name};
use crate::sandbox::{CASE_AT_FULL, Job, Outcome};
use crate::settings::Shortcut;
use crate::toolchain::context::BuildContext;
use crate::toolchain::find::AvailableShortcut;

/// Asking Maven costs about one build.
const QUOTA: Quota = Quota { kind: "calls of javac", wanted_by: 2, most: 8 };

const SOURCES: &str = "work/src/main/java/";
const SAMPLE: &str = "work/src/main/java/JudgeSample.java";
const FOLDERS: [&str; 2] = ["work/target/classes", "work/target/generated-sources/annotations"];

/// Whether what Maven does for this build can depend on nothing but the `pom.xml`.
pub fn is_plain(job: &Job, pom: &File) -> bool {
    let chooses_files = regex!(
        r"<(includes|excludes|\w*[dD]irectory|resources|profiles|modules|parent|executions|systemPath|extensions|failOn\w+|fork|compilerId)\b"
    );
    let bears_on_it = |File { path, .. }: &File| {
        ["work/.mvn/", "work/src/main/resources/", "work/target/"]
            .iter()
            .any(|it| path.starts_with(it))
            && !path.starts_with("work/.mvn/wrapper/")
            || matches!(base_name(path), "module-info.java" | "package-info.java")
    };
    let goals = Vec::from_iter(job.argv[1..].iter().filter(|word| !word.starts_with('-')));
    goals.last().is_some_and(|goal| *goal == "compile")
        && goals.iter().all(|goal| matches!(goal.as_str(), "clean" | "compile"))
        && !chooses_files.is_match(&pom.text())
        && !job.files.iter().any(bears_on_it)
}

/// The same build, with a source of ours in place of all the student's files.
pub fn on_a_sample(job: &Job, pom: &File, source: &str) -> Job {
    Job {
        argv: job.argv.clone(),
        env: job.env.clone(),
        links: job.links.clone(),
        files: vec![pom.clone(), File::new(SAMPLE, source.as_bytes())],
        ..Job::new(job.limits)
    }
}

/// The flags that Maven would give `javac`. None for the first build that asks.
pub fn flags(
    context: &BuildContext,
    available: &AvailableShortcut,
    job: &Job,
    pom: &File,
) -> Option<Vec<String>> {
    let name = (&job.argv, &job.env, &job.links, pom);
    let flags = context.shared.memo.want(&name, &QUOTA, || {
        let mut sample = on_a_sample(job, pom, "class JudgeSample {}");
        sample.argv.push("--debug".to_owned());
        let log = context.attempt(&sample).ok().filter(Outcome::succeeded)?.stdout;
        let flags = flags_in(&text::read(&log), &fs::canonicalize(&available.tool).ok()?)?;
        has_no_processors(context, available, sample, &flags).then_some(flags)
    })?;
    Some(flags.to_vec())
}

pub fn attempt(
    context: &BuildContext,
    available: &AvailableShortcut,
    job: &Job,
    flags: Vec<String>,
) -> Option<Result<Outcome, Fault>> {
    let sources = job.files.iter().filter(|it| it.path.starts_with(SOURCES));
    let sources = sources.filter(|file| file.extension() == "java");
    let mut direct = Job { spill: false, ..job.clone() };
    direct.argv = vec![available.tool.to_str()?.to_owned(), "-proc:none".to_owned()];
    direct.argv.extend(flags);
    direct.argv.extend(sources.map(|file| file.path["work/".len()..].to_owned()));
    direct.folders.extend(FOLDERS.map(String::from));
    let may_stay_up = available.language.takes(Shortcut::Compiler);
    let quick = may_stay_up.then(|| javac::attempt(context, available, &direct)).flatten();
    // A quiet Maven passes on no warning.
    let quiet = |outcome| Outcome { stderr: String::new(), ..outcome };
    Some(quick.unwrap_or_else(|| context.attempt(&direct)).map(quiet))
}

/// None unless the log shows a build that only compiles, and with the JDK of this `javac`.
fn flags_in(log: &str, javac: &std::path::Path) -> Option<Vec<String>> {
    let mut steps = log.lines().filter_map(|line| line.strip_prefix("[INFO] --- "));
    let known =
        regex!(r"^(maven-)?(clean|resources|compiler)(-plugin)?:[^: ]+:(clean|resources|compile) ");
    let jdk = regex!(r"(?m)^Java version: .*runtime: (.+)$").captures(log)?;
    let encoding = regex!(r"platform encoding: (\S+)").captures(log)?;
    let line = regex!(r"(?m)^\[DEBUG\] Command line options:\n\[DEBUG\] (.+)$").captures(log)?;
    if !steps.all(|step| known.is_match(step))
        || !javac.starts_with(&jdk[1])
        || log.contains("Toolchain in")
    {
        return None;
    }
    let line = line[1].replace(CASE_AT_FULL, "{case}");
    let (mut words, mut flags) = (line.split(' '), Vec::new());
    while let Some(word) = words.next() {
        match word {
            // Where annotation processors would write.
            "-s" => _ = words.next(),
            "-proc:none" | "-proc:full" => {}
            _ if word.ends_with("JudgeSample.java") => {}
            _ => flags.push(word.trim_end_matches(':').to_owned()),
        }
    }
    if !flags.iter().any(|flag| flag == "-encoding") {
        flags.extend(["-encoding".to_owned(), encoding[1].to_owned()]);
    }
    let with_no_processors = [&["-proc:none".to_owned()], &flags[..]].concat();
    javac::absolute(&Vec::from_iter(&with_no_processors), "work").map(|_| flags)
}

/// A dependency such as Lombok brings one, which would run by itself.
fn has_no_processors(
    context: &BuildContext,
    available: &AvailableShortcut,
    mut sample: Job,
    flags: &[String],
) -> bool {
    let asking = [&available.tool.to_string_lossy(), "-J-XX:TieredStopAtLevel=1", "-proc:only"];
    sample.argv = asking.map(String::from).into();
    sample.argv.extend(flags.iter().filter(|flag| *flag != "-nowarn").cloned());
    sample.argv.push(SAMPLE["work/".len()..].to_owned());
    sample.folders.extend(FOLDERS.map(String::from));
    context.attempt(&sample).is_ok_and(|said| said.stderr.contains("no processors were found"))
}

#[test]
fn flags_are_taken_only_from_a_build_that_does_nothing_else() {
    let log = |step: &str, options: &str| {
        format!(
            "Java version: 17, vendor: Debian, runtime: /jdk\nDefault locale: en, platform encoding: UTF-8\n\
             [INFO] --- {step} (default) @ sum ---\n[DEBUG] Command line options:\n[DEBUG] {options}\n"
        )
    };
    let read = |log: String, javac: &str| Some(flags_in(&log, javac.as_ref())?.join(" "));
    let (compile, usual) =
        ("compiler:3.13.0:compile", "-classpath /a:/b.jar: -s /c -g --release 11");
    let flags = "-classpath /a:/b.jar -g --release 11 -encoding UTF-8";
    assert_eq!(read(log(compile, usual), "/jdk/bin/javac").as_deref(), Some(flags));
    assert_eq!(read(log(compile, usual), "/other/bin/javac"), None);
    assert_eq!(read(log("maven-checkstyle-plugin:3.1:check", usual), "/jdk/bin/javac"), None);
    assert_eq!(read(log(compile, "-classpath /a -Xplugin:ErrorProne"), "/jdk/bin/javac"), None);
}
