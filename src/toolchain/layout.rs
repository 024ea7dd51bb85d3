//! Lays sources out the way that their toolchain wants them: UTF-8, under names that it accepts,
//! and with a driver if there is one.

use std::sync::{Arc, LazyLock};

use encoding_rs::{Encoding, WINDOWS_1252};
use regex::Regex;

use super::java::{self, Outline};
use crate::settings::{Language, Rules, items};
use crate::sources::{File, Sources, base_name, folder_of, stem_and_extension};
use crate::text;

/// Where a driver writes the function's result, within the case folder.
pub const RESULT_FILE: &str = "result";

const PYTHON_HARNESS: &str = include_str!("harness/judge_harness.py");
const JAVASCRIPT_HARNESS: &str = include_str!("harness/judge_harness.cjs");

/// How a program is entered, other than through its own main file.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// The driver's source.
    pub driver: &'a str,
    pub function: &'a str,
}

impl<'a> Entry<'a> {
    /// The built-in driver that calls a function with JSON arguments, if the language has one.
    pub fn json(language: &Language, function: &'a str) -> Option<Entry<'a>> {
        let driver = match language.rules? {
            Rules::Python => "import judge_harness\njudge_harness.call_with_json()\n",
            Rules::Javascript => "require('./judge_harness.cjs').callWithJson();\n",
            _ => return None,
        };
        Some(Entry { driver, function })
    }
}

/// How `source` spells a function's name, allowing for another case style.
pub fn spelling_of(function: &str, source: &str) -> Option<String> {
    let wanted = text::squash(function);
    let words = || source.split(|c: char| !c.is_alphanumeric() && c != '_');
    let is_called =
        |word: &&str| source.contains(&format!("{word}(")) || source.contains(&format!("{word} "));
    let restyled =
        || words().filter(|word| word.len() >= wanted.len() && text::squash(word) == wanted);
    let by_first_letter =
        || restyled().filter(is_called).min_by_key(|word| word.starts_with(char::is_uppercase));
    words().find(|word| *word == function).or_else(by_first_letter).map(str::to_owned)
}

#[derive(Debug, Default)]
pub struct Layout {
    /// All the files, by their paths in the case folder.
    pub files: Vec<(String, Arc<[u8]>)>,
    /// Those that a run gets: all for an interpreter, only the data for a compiled program.
    pub run_files: Vec<(String, Arc<[u8]>)>,
    pub cwd: String,
    /// These are relative to `cwd`.
    pub main: String,
    pub sources: Vec<String>,
    pub folders: Vec<String>,
    pub class: String,
    pub env: Vec<(String, String)>,
}

/// A source file as it will be built.
struct Unit {
    path: String,
    text: String,
}

impl Layout {
    pub fn new(sources: &Sources, entry: Option<Entry>) -> Layout {
        let language = &*sources.language;
        let own_extension = stem_and_extension(&sources.files[0].path).1;
        let is_source = |file: &File| {
            let extension = stem_and_extension(&file.path).1;
            extension == own_extension
                || items(&language.extensions)
                    .iter()
                    .any(|known| known.eq_ignore_ascii_case(extension))
        };
        let (code, others): (Vec<&File>, Vec<&File>) =
            sources.files.iter().partition(|file| is_source(file));
        let unit =
            |(at, file): (usize, &&File)| Unit::new(language, file, at == 0 && entry.is_some());
        let mut units: Vec<Unit> = code.iter().enumerate().map(unit).collect();
        let home = folder_of(&units[0].path).to_owned();
        let mut layout = Layout {
            cwd: format!("work/{home}").trim_end_matches('/').to_owned(),
            ..Layout::default()
        };
        let from_home = |path: &str| match path.strip_prefix(&home) {
            Some(below) => format!("./{below}"),
            None => format!("{}{path}", "../".repeat(home.matches('/').count())),
        };

        let mut main = 0;
        if let Some(entry) = entry {
            let student =
                Outline::of(if language.rules == Some(Rules::Java) { &units[0].text } else { "" });
            let file = base_name(&units[0].path).to_owned();
            let fills =
                [("file", &*file), ("function", entry.function), ("class", &student.main_class())];
            let driver = fills.iter().fold(entry.driver.to_owned(), |text, (key, value)| {
                text.replace(&format!("{{{{{key}}}}}"), value)
            });
            let (extension, harness) = match language.rules {
                Some(Rules::Python) => ("py", Some(PYTHON_HARNESS)),
                Some(Rules::Javascript) => ("cjs", Some(JAVASCRIPT_HARNESS)),
                _ => (language.extension(), None),
            };
            let added = |name: &str, text: &str| {
                Unit::new(
                    language,
                    &File {
                        path: format!("{home}{name}.{extension}"),
                        bytes: text.as_bytes().into(),
                    },
                    false,
                )
            };
            main = units.len();
            units.push(added("judge_driver", &driver));
            units.extend(harness.map(|harness| added("judge_harness", harness)));
            let result = format!("{{case}}/{RESULT_FILE}");
            let env = [
                ("JUDGE_FILE", &*file),
                ("JUDGE_FUNCTION", entry.function),
                ("JUDGE_RESULT", &result),
            ];
            layout.env = env.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        }
        layout.main = from_home(&units[main].path);
        if language.rules == Some(Rules::Java) {
            layout.class = Outline::of(&units[main].text).main_class();
        }
        let is_included = |unit: &Unit| {
            let quoted = format!("{}\"", base_name(&unit.path));
            let includes = |line: &str| {
                line.contains("include")
                    && (line.contains(&format!("\"{quoted}"))
                        || line.contains(&format!("/{quoted}")))
            };
            units.iter().any(|other| other.path != unit.path && other.text.lines().any(includes))
        };
        let compiled =
            units.iter().enumerate().filter(|(at, unit)| *at == main || !is_included(unit));
        layout.sources = compiled.map(|(_, unit)| from_home(&unit.path)).collect();
        layout.folders =
            sources.files.iter().map(|file| from_home(folder_of(&file.path))).collect();
        layout.folders.sort();
        layout.folders.dedup();

        let cleaned = |file: &&File| match stem_and_extension(&file.path).1 {
            "h" | "hpp" | "hh" | "hxx" | "inc" | "tpp" => {
                (format!("work/{}", file.path), text::clean(&file.bytes).into())
            }
            _ => (format!("work/{}", file.path), file.bytes.clone()),
        };
        layout.run_files = others.iter().map(cleaned).collect();
        let code = units
            .into_iter()
            .map(|unit| (format!("work/{}", unit.path), unit.text.into_bytes().into()));
        layout.files = layout.run_files.iter().cloned().chain(code).collect();
        if language.run_uses("{main}") || language.run_uses("{sources}") {
            layout.run_files = layout.files.clone();
        }
        layout
    }
}

static VOID_MAIN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^void main(\s*\()").unwrap());

/// Python's `# coding: NAME`, which counts on the first two lines only.
static CODING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\A((?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*)([-A-Za-z0-9_.]+)").unwrap()
});

impl Unit {
    /// `driven` marks the student's file that a driver is going to call.
    fn new(language: &Language, file: &File, driven: bool) -> Unit {
        let (stem, extension) = stem_and_extension(&file.path);
        let is_tame = |c: char| c.is_alphanumeric() || " ._-+()".contains(c);
        let mut stem: String = stem.chars().map(|c| if is_tame(c) { c } else { '_' }).collect();
        let is_listed = items(&language.extensions).iter().any(|known| known == extension);
        let extension =
            if is_listed || extension == "py" { extension } else { language.extension() };
        let mut text = text::read(&file.bytes);
        match language.rules {
            Some(Rules::Python) => text = python_in_utf8(&file.bytes, text),
            // `void main` leaves an arbitrary exit code, which would read as a crash.
            Some(Rules::C | Rules::Cpp) if text.contains("void main") => {
                text = VOID_MAIN.replace(&text, "int main$1").into_owned()
            }
            Some(Rules::Java) => {
                text = if driven { java::complete(&text) } else { text };
                stem = Outline::of(&text).public.unwrap_or(stem);
            }
            // `include!` takes no inner attributes or inner comments.
            Some(Rules::Rust) if driven => {
                let is_inner = |line: &str| {
                    line.starts_with("//!")
                        || line.starts_with("#![") && line.trim_end().ends_with(']')
                };
                text = text
                    .lines()
                    .map(|line| if is_inner(line) { "" } else { line })
                    .collect::<Vec<_>>()
                    .join("\n");
            }
            _ => {}
        }
        let dot = if extension.is_empty() { "" } else { "." };
        Unit { path: format!("{}{stem}{dot}{extension}", folder_of(&file.path)), text }
    }
}

/// Honours a declared encoding, then declares UTF-8 in a way that both Pythons accept.
fn python_in_utf8(saved: &[u8], mut text: String) -> String {
    if let Some(found) = text.contains("coding").then(|| CODING.captures(&text)).flatten() {
        let declared = Encoding::for_label(found[2].replace("latin-", "latin").as_bytes());
        if let Some(declared) = declared.filter(|_| text::sniff(saved).0 == WINDOWS_1252) {
            text =
                text::unix_lines(&declared.output_encoding().decode_without_bom_handling(saved).0);
        }
        return CODING.replace(&text, "${1}utf-8").into_owned();
    }
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
}
