//! Precompiled headers for GCC.
//!
//! A build is only given headers that each of its sources includes by itself, before any other code.
//! So a forgotten `#include` fails as ever, and no macro of the student's comes too late.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::gcc_command::{GccCommand, own_folder_in};
use crate::basics::{Fault, text};
use crate::files::{File, base_name};
use crate::sandbox::{self, Ending, Job, Outcome};
use crate::settings::Language;
use crate::syntax;
use crate::toolchain::blame::{self, Task};
use crate::toolchain::context::BuildContext;
use crate::toolchain::find::AvailableShortcut;

const NAME: &str = "judge_headers.h";

/// A set is precompiled when so many builds have wanted it: few if they have no other to use.
const WORTH_MAKING: usize = 2;
const WORTH_ADDING: usize = 6;

/// Each takes up to 100 MB of disk.
const MOST_SETS: usize = 8;

/// With those that have no extension, the headers that may be included in any order.
const OF_FRAMEWORKS: [&str; 3] = ["gtest/gtest.h", "gmock/gmock.h", "catch2/catch.hpp"];
const OF_C: &str = "assert ctype errno float inttypes limits math stdbool stddef stdint stdio stdlib \
                    string time unistd";

type Headers = BTreeSet<String>;

struct Precompiled {
    headers: Headers,
    folder: TempDir,
    /// The names of all the files that went into it.
    read: HashSet<String>,
}

/// What the builds with one compiler and one set of flags have included so far.
#[derive(Default)]
struct Habits {
    builds: usize,
    including: BTreeMap<String, usize>,
    wanting: BTreeMap<Headers, usize>,
    made: Vec<Arc<Precompiled>>,
}

pub fn attempt(
    context: &BuildContext,
    available: &AvailableShortcut,
    job: &Job,
) -> Option<Result<Outcome, Fault>> {
    let command = GccCommand::of(available, job)?;
    let of_each =
        command.sources.iter().map(|source| opening_headers(available, &job.files, source));
    let own = of_each.reduce(|one, other| &one & &other).filter(|own| !own.is_empty())?;
    let precompiled = choose(context, job, &command, &own)?;
    // A student's `time.h` would take the place of the system's.
    if job.files.iter().any(|file| precompiled.read.contains(base_name(&file.path))) {
        return None;
    }
    let mut quick = job.clone();
    // GCC passes over a precompiled header if `main` is a macro by then.
    let renamings = Vec::from_iter(quick.argv.extract_if(.., |word| word.starts_with("-Dmain=")));
    if let Some(renaming) = renamings.last() {
        let definition = format!("#define main {}\n", &renaming["-Dmain=".len()..]);
        quick.files.push(File::new(format!("after_{NAME}"), definition.as_bytes()));
        quick.argv.splice(1..1, ["-include".to_owned(), format!("{{case}}/after_{NAME}")]);
    }
    quick.argv.splice(1..1, ["-include".to_owned(), format!("{{build_folder}}/{NAME}")]);
    let outcome = context.attempt_beside(precompiled.folder.path(), &quick);
    // A warning may say where a header was included from.
    let shows_it = outcome.as_ref().is_ok_and(|it| it.succeeded() && it.stderr.contains(NAME));
    (!shows_it).then_some(outcome)
}

/// GCC's errors are the same with precompiled headers, unless they speak of a system's header, or
/// suggest an `#include` or a name.
pub fn is_a_plain_refusal(outcome: &Outcome) -> bool {
    let of_headers =
        regex::regex!(r"(?m)(^|from )[/<]|#include|did you mean|PCH|\.gch|fatal error");
    outcome.ending == Ending::Exit(1)
        && !blame::is_suspect(outcome, Task::Build)
        && regex::regex!(r"(?m)^\S.*:\d+:\d+: error: ").is_match(&outcome.stderr)
        && !of_headers.is_match(&outcome.stderr)
        && !outcome.stderr.contains(NAME)
}

/// The system's headers that a source opens with, or the first header of its own that it includes.
fn opening_headers(available: &AvailableShortcut, files: &[File], source: &File) -> Headers {
    let (mut headers, mut seen, mut next) = (Headers::new(), HashSet::new(), Some(source));
    while let Some(File { path, bytes }) = next.take() {
        let opening = syntax::opening_includes(&available.language, &text::read(bytes));
        if !seen.insert(opening.guard.unwrap_or(path.clone())) {
            break;
        }
        for included in opening.paths {
            let mut own = files.iter().filter(|file| base_name(&file.path) == base_name(&included));
            let (first, second) = (own.next(), own.next());
            if first.is_some() || !is_orderless(&included, &available.language) {
                next = first.filter(|_| second.is_none());
                break;
            }
            headers.insert(included);
        }
    }
    headers
}

fn is_orderless(header: &str, language: &Language) -> bool {
    !header.contains(['.', '/'])
        || OF_C.split(' ').any(|stem| header.strip_suffix(".h") == Some(stem))
        || OF_FRAMEWORKS.contains(&header)
        || language.precompile.as_deref() == Some(header)
}

/// The largest set within `own`. A new one is made of those of them that most builds include.
fn choose(
    context: &BuildContext,
    job: &Job,
    command: &GccCommand,
    own: &Headers,
) -> Option<Arc<Precompiled>> {
    // GCC only takes a header that was compiled alike.
    let matters = |flag: &&str| {
        own_folder_in(flag).is_none()
            && !["-c", "-l", "-Wl,", "-Dmain="].iter().any(|start| flag.starts_with(start))
    };
    let mut argv = vec![job.argv[0].as_str()];
    argv.extend(command.flags.iter().copied().filter(matters));
    let (memo, name) = (context.shared.memo, ("headers", &argv, &job.env));
    let habits = memo.once(&name, Arc::<Mutex<Habits>>::default);
    let wanted = habits.lock().unwrap().note(own);
    if let Some(headers) = wanted {
        memo.once(&(name, &headers), || {
            let made = precompile(context, job, &argv, headers.clone());
            habits.lock().unwrap().made.extend(made.map(Arc::new));
        });
    }
    habits.lock().unwrap().largest_within(own).cloned()
}

impl Habits {
    /// Counts a build, and returns a set that it is now worth making.
    fn note(&mut self, own: &Headers) -> Option<Headers> {
        self.builds += 1;
        own.iter().for_each(|header| *self.including.entry(header.clone()).or_default() += 1);
        let is_usual = |header: &&String| 3 * self.including[*header] > 2 * self.builds;
        let usual: Headers = own.iter().filter(is_usual).cloned().collect();
        let wanted = if usual.is_empty() { own.clone() } else { usual };
        *self.wanting.entry(wanted.clone()).or_default() += 1;
        let covering = self.wanting.iter().filter(|(earlier, _)| earlier.is_superset(&wanted));
        let count: usize = covering.map(|(_, count)| count).sum();
        let is_worth_it = match self.largest_within(own) {
            Some(made) => made.headers.len() < wanted.len() && count >= WORTH_ADDING,
            None => count >= WORTH_MAKING,
        };
        (is_worth_it && self.made.len() < MOST_SETS).then_some(wanted)
    }

    fn largest_within(&self, own: &Headers) -> Option<&Arc<Precompiled>> {
        let fitting = self.made.iter().filter(|made| made.headers.is_subset(own));
        fitting.max_by_key(|made| made.read.len())
    }
}

/// Compiles the headers with none of the student's files in reach.
fn precompile(
    context: &BuildContext,
    like: &Job,
    argv: &[&str],
    headers: Headers,
) -> Option<Precompiled> {
    let source: String = headers.iter().map(|header| format!("#include <{header}>\n")).collect();
    let rest = ["-x", "c++-header", NAME, "-o", "compiled", "-MD", "-MF", "read"];
    let job = Job {
        argv: argv.iter().chain(&rest).map(|word| (*word).to_owned()).collect(),
        env: like.env.clone(),
        files: vec![File::new(format!("work/{NAME}"), source.as_bytes())],
        collect: vec!["work/compiled".to_owned(), "work/read".to_owned()],
        ..Job::new(like.limits)
    };
    let folder = context.shared.sandbox.new_build_folder().ok()?;
    let outcome = context.attempt_beside(folder.path(), &job).ok()?;
    // A header's warning would not be given again to the builds that use it.
    if !outcome.succeeded() || !outcome.stderr.is_empty() {
        return None;
    }
    let compiled = outcome.file("work/compiled")?;
    sandbox::put_in_build_folder(folder.path(), NAME, source.as_bytes()).ok()?;
    sandbox::put_in_build_folder(folder.path(), &format!("{NAME}.gch"), compiled).ok()?;
    let read = text::read(outcome.file("work/read")?);
    let read = read.split_whitespace().map(|path| base_name(path).to_owned()).collect();
    Some(Precompiled { headers, folder, read })
}
