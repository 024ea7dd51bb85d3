//! Cases whose command is in `N.run`, with `N.out`, `N.err`, `N.rc`, `N.desc` and `N.pre` beside it.

use std::collections::{BTreeMap, HashSet};

use regex::regex;
use toml::{Table, Value};

use super::frame::Draft;
use super::inline::table;
use super::items::Item;
use super::script::{BASH, Names, Script};
use super::vocabulary::is_visible;
use crate::basics::{Diagnostic, text};
use crate::files::{base_name, folder_of, stem_and_extension};

/// A folder with one of these holds such cases.
const MARKS: &[&str] = &["run", "rc", "desc"];
const PARTS: &[&str] = &["run", "rc", "desc", "in", "out", "err", "pre", "post", "other"];
/// The folder that the tests' own runner makes for them to write in.
const SCRATCH: &str = "tests-out";
/// A longer text goes into a file of its own.
const LONGEST_INLINE: usize = 4096;

pub struct RunCase<'a> {
    stem: &'a str,
    /// By their extensions.
    parts: BTreeMap<&'a str, &'a Item>,
    run: Option<Script>,
    /// What `run` comes to, if it only starts the program.
    plain: Option<PlainRun<'a>>,
}

struct PlainRun<'a> {
    arguments: Vec<String>,
    input: Option<&'a Item>,
}

#[derive(Default)]
pub struct RunCases<'a> {
    cases: Vec<RunCase<'a>>,
    /// As the commands call it, without its `./`.
    pub program: Option<String>,
    /// The files that the commands open.
    pub data: Vec<&'a Item>,
}

impl<'a> RunCases<'a> {
    pub fn find(items: &'a [Item]) -> Result<RunCases<'a>, Diagnostic> {
        let has_out = |item: &&Item| {
            let out = format!("{}.out", item.file.path.rsplit_once('.').unwrap_or_default().0);
            items.iter().any(|other| other.file.path == out)
        };
        let marked = items.iter().filter(|item| MARKS.contains(&item.file.extension()));
        let folders: HashSet<&str> =
            marked.filter(has_out).map(|item| folder_of(&item.file.path)).collect();
        let mut by_stem: BTreeMap<_, BTreeMap<&str, &Item>> = BTreeMap::new();
        for item in items.iter().filter(|item| folders.contains(folder_of(&item.file.path))) {
            let (stem, extension) = stem_and_extension(&item.file.path);
            if PARTS.contains(&extension) {
                // 10 comes after 9.
                let key = (folder_of(&item.file.path), stem.len(), stem);
                by_stem.entry(key).or_default().insert(extension, item);
            }
        }
        by_stem.retain(|_, parts| parts.contains_key("run") || parts.contains_key("out"));
        let cases =
            by_stem.into_iter().map(|((_, _, stem), parts)| RunCase::new(stem, parts, items));
        let mut found = RunCases { cases: cases.collect(), ..RunCases::default() };
        found.program = found.only_program(items)?;
        let opened = Vec::from_iter(found.cases.iter().map(RunCase::opened));
        found.data.extend(items.iter().filter(|item| {
            opened
                .iter()
                .any(|names| names.has_file(&item.file.path) && item.file.path.contains('.'))
        }));
        Ok(found)
    }

    fn only_program(&self, items: &[Item]) -> Result<Option<String>, Diagnostic> {
        let commands = self.cases.iter().flat_map(|case| &case.run).flat_map(|run| &run.commands);
        let mut programs = Vec::from_iter(commands.filter_map(|it| it.words[0].strip_prefix("./")));
        programs.retain(|program| !is_a_helper(program, items));
        programs.sort_unstable();
        programs.dedup();
        if programs.len() > 1 {
            let error = format!("the .run files start several programs: {}", text::list(programs));
            return Err(Diagnostic::new(error).help("draft each by itself, from its folder"));
        }
        Ok(programs.first().map(|program| (*program).to_owned()))
    }

    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    pub fn files(&self) -> impl Iterator<Item = &'a Item> {
        self.cases.iter().flat_map(|case| case.parts.values().copied())
    }

    /// What lies among the cases helps to make or run them, unless they lie at the top.
    pub fn has_in_its_folder(&self, path: &str) -> bool {
        let folder = folder_of(path);
        !folder.is_empty() && self.files().any(|item| folder_of(&item.file.path) == folder)
    }

    /// Whether a command does more than start the program, so that it has to be there by its name.
    pub fn need_a_shell(&self) -> bool {
        self.cases.iter().any(|case| case.plain.is_none())
    }
}

/// One of the staff's scripts, which lie with the tests.
fn is_a_helper(program: &str, items: &[Item]) -> bool {
    program.contains('/') && items.iter().any(|item| item.file.path == program)
}

impl<'a> RunCase<'a> {
    fn new(stem: &'a str, parts: BTreeMap<&'a str, &'a Item>, items: &'a [Item]) -> RunCase<'a> {
        let run = parts.get("run").map(|item| Script::new(&item.file.text(), BASH));
        let own_input = parts.get("in").copied();
        let plain = match &run {
            Some(run) => PlainRun::of(&run.text, own_input, items),
            None => Some(PlainRun { arguments: Vec::new(), input: own_input }),
        };
        RunCase { stem, parts, run, plain }
    }

    fn text_of(&self, part: &str) -> Option<String> {
        self.parts.get(part).map(|item| item.file.text())
    }

    fn place(&self) -> &str {
        let first = self.parts.get("run").or(self.parts.get("out"));
        first.map_or(self.stem, |item| &item.found_at)
    }

    /// The names in its commands, but for the program's and its standard input's.
    fn opened(&self) -> Names {
        let run = match &self.plain {
            Some(plain) => text::command(&plain.arguments),
            None => self.text_of("run").unwrap_or_default(),
        };
        Names::within(&format!("{run}\n{}", self.text_of("pre").unwrap_or_default()))
    }

    fn setup(&self) -> Vec<Vec<String>> {
        let mut setup = Vec::new();
        if self.opened().iter().any(|name| name.starts_with(SCRATCH)) {
            setup.push(["mkdir", "-p", SCRATCH].map(str::to_owned).to_vec());
        }
        // The tests' own runner goes on, whatever comes of it.
        let before = self.text_of("pre").filter(|text| !text.trim().is_empty());
        setup.extend(before.map(|text| Script::new(&text, BASH).forgiven().as_command()));
        setup
    }

    fn exit(&self) -> Option<i64> {
        self.text_of("rc")?.trim().parse().ok()
    }

    /// Its input and what it expects, each with the extension that it has as a fixture.
    fn texts(&self) -> impl Iterator<Item = (&'static str, &'a Item)> {
        let input = self.plain.as_ref().and_then(|plain| plain.input);
        let part = |name: &str| self.parts.get(name).copied();
        let all =
            [("in", input), ("ans", part("out")), ("err", part("err")), ("other", part("other"))];
        all.into_iter().filter_map(|(extension, item)| Some((extension, item?)))
    }

    fn is_text(&self) -> bool {
        self.texts().all(|(_, item)| str::from_utf8(&item.file.bytes).is_ok())
    }

    fn is_better_in_files(&self) -> bool {
        let is_long = self.texts().any(|(_, item)| item.file.bytes.len() > LONGEST_INLINE);
        let has_part = |part: &&str| self.parts.contains_key(part);
        (is_long || !self.is_text())
            && self.plain.is_some()
            && self.setup().is_empty()
            && ["out", "err", "rc"].iter().all(has_part)
            && !has_part(&"other")
    }

    fn inline(&self) -> Table {
        let exact = |item: &Item| Value::from(&*String::from_utf8_lossy(&item.file.bytes));
        let part = |name: &str| self.parts.get(name).map(|item| exact(item));
        let about = self.text_of("desc").map(|text| text::single_spaced(&text)).unwrap_or_default();
        let name = format!("{} {}", self.stem, text::shorten(&about, 60));
        let name = name.replace(|c: char| c == '/' || c == '\\' || c.is_control(), "-");
        let (setup, plain) = (self.setup(), self.plain.as_ref());
        let arguments = plain.map(|plain| plain.arguments.clone()).unwrap_or_default();
        let run = self.run.as_ref().filter(|_| plain.is_none());
        let other = format!("{SCRATCH}/{}.other", self.stem);
        table([
            ("name", Some(name.trim().into())),
            ("setup", (!setup.is_empty()).then(|| setup.into())),
            ("run", run.map(|run| run.as_command().into())),
            ("args", (!arguments.is_empty()).then(|| arguments.into())),
            ("input", plain.and_then(|plain| plain.input).map(exact)),
            ("output", part("out")),
            ("stderr", part("err")),
            (
                "exit",
                self.exit().filter(|code| *code != 0 || part("out").is_none()).map(Value::from),
            ),
            ("writes", part("other").map(|text| table([(&other, Some(text))]).into())),
        ])
    }
}

impl<'a> PlainRun<'a> {
    /// `own_input` is the case's `.in`, which is its standard input unless the command names it.
    fn of(text: &str, own_input: Option<&'a Item>, items: &'a [Item]) -> Option<PlainRun<'a>> {
        let plain = regex!(r#"^(\./[^\s/]+)((?: [^|&;<>$`*?~(){}\[\]\n]*?)?)\s*(?:<\s*(\S+))?$"#);
        let found = plain.captures(text)?;
        let is_named = |item: &&Item| text.contains(base_name(&item.file.path));
        let input = match found.get(3).map(|path| path.as_str().trim_start_matches("./")) {
            Some(path) => Some(items.iter().find(|item| item.file.path == path)?),
            None => own_input.filter(|item| !is_named(item)),
        };
        Some(PlainRun { arguments: shlex::split(&found[2])?, input })
    }
}

impl Draft {
    pub fn add_run_cases(&mut self, problem: &str, found: &RunCases) -> Result<(), Diagnostic> {
        let Some(first) = found.cases.first() else { return Ok(()) };
        self.say("Cases", format!("{}, such as {}", found.cases.len(), first.place()));
        self.say("", "output, errors and exit code are compared exactly".to_owned());
        let usable = Vec::from_iter(found.cases.iter().filter(|case| self.can_take(case)));
        for (group, is_shown) in [("sample", true), ("secret", false)] {
            let own = usable.iter().filter(|case| is_visible(case.place()) == is_shown);
            let (in_files, inline): (Vec<&RunCase>, Vec<&RunCase>) =
                own.partition(|case| case.is_better_in_files());
            if !inline.is_empty() {
                self.add_run_group(group, is_shown);
                self.add_inline_cases(problem, inline.iter().map(|case| case.inline()).collect());
            }
            if !in_files.is_empty() {
                let group = format!("{group}-files");
                self.add_run_group(&group, is_shown);
                self.set("expect", vec!["stdout", "stderr", "exit"], "");
                for case in in_files {
                    self.put_run_case(&format!("fixtures/{problem}/{group}/{}", case.stem), case)?;
                }
            }
        }
        Ok(())
    }

    fn can_take(&mut self, case: &RunCase) -> bool {
        let has = |part: &str| case.parts.contains_key(part);
        let why = if !has("out") && !has("err") && !has("rc") {
            "it has no .out, .err or .rc"
        } else if has("rc") && case.exit().is_none() {
            "its .rc holds no number"
        } else if !case.is_text() && !case.is_better_in_files() {
            "a case with commands of its own cannot expect bytes that are no text"
        } else if has("other") && case.text_of("post").is_some_and(|it| it.contains(".other")) {
            "its .post makes a file that is compared"
        } else {
            if let Some(after) = case.parts.get("post") {
                self.pass_over(
                    &after.found_at,
                    "each case starts afresh, so nothing needs tidying",
                );
            }
            return true;
        };
        self.leave_out(case.place(), why);
        false
    }

    fn add_run_group(&mut self, name: &str, is_shown: bool) {
        self.part("groups", name);
        self.set("visible", is_shown, "whether students see these cases");
        self.set("compare", "exact", "");
    }

    /// `place` is the path of its fixtures, without an extension.
    fn put_run_case(&mut self, place: &str, case: &RunCase) -> Result<(), Diagnostic> {
        for (extension, item) in case.texts() {
            self.put(format!("{place}.{extension}"), item.file.bytes.clone())?;
        }
        let arguments = case.plain.iter().flat_map(|plain| &plain.arguments);
        let exit = case.exit().unwrap_or_default().to_string();
        for (extension, line) in [("args", text::command(arguments)), ("exit", exit)] {
            self.put(format!("{place}.{extension}"), format!("{line}\n").into_bytes().into())?;
        }
        Ok(())
    }
}
