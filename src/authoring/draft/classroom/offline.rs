//! Takes out of a test's scripts what needs the network or `sudo`, noting the packages.

use std::collections::BTreeMap;

use regex::regex;

use crate::authoring::draft::installs::Installs;
use crate::authoring::draft::script::{Script, is_end_of, program_of};
use crate::files::File;

/// Scripts that call each other are followed this far.
const DEEPEST: usize = 4;

pub struct Offline<'f> {
    files: &'f [File],
    pub installs: Installs,
    /// The new text of the repository's own scripts, by their paths.
    pub rewritten: BTreeMap<String, String>,
}

pub struct Cleaned {
    pub script: Script,
    /// The commands that were taken out, and that nothing makes up for.
    pub refused: Vec<String>,
    is_changed: bool,
}

impl Cleaned {
    /// Whether it only installed.
    pub fn is_used_up(&self) -> bool {
        self.is_changed
            && self.script.commands.iter().all(|it| is_idle(&it.words) && it.writes.is_empty())
    }
}

/// Whether a command leaves nothing behind.
pub fn is_idle(words: &[String]) -> bool {
    regex!(r"^(true|:|echo|printf|set|export|ls|pwd|cat|which|cd)$").is_match(program_of(words))
        || words.len() == 2 && regex!("^--?version$").is_match(&words[1])
}

impl<'f> Offline<'f> {
    pub fn new(files: &'f [File]) -> Offline<'f> {
        Offline { files, installs: Installs::default(), rewritten: BTreeMap::new() }
    }

    pub fn clean(&mut self, script: &Script) -> Cleaned {
        self.clean_at(script, 0)
    }

    fn clean_at(&mut self, script: &Script, depth: usize) -> Cleaned {
        let text = regex!(r"\$\{\{\s*github\.workspace\s*\}\}|\$\{?GITHUB_WORKSPACE\}?")
            .replace_all(&script.text, ".");
        let script = script.with_text(&text);
        let expressions = regex!(r"\$\{\{.*?\}\}").find_iter(&script.text);
        let mut refused = Vec::from_iter(expressions.map(|found| found.as_str().to_owned()));
        let (mut kept, mut at) = (String::new(), 0);
        for command in &script.commands {
            // A loop gives one piece of text several times.
            if self.takes_out(&command.words, &script, &mut refused, depth)
                && command.range.start >= at
            {
                kept += &script.text[at..command.range.start];
                kept += "true";
                at = command.range.end;
            }
        }
        if at == 0 {
            return Cleaned { script, refused, is_changed: false };
        }
        kept += &script.text[at..];
        let tidy = regex!(r"^(true\s*(&&|;|\n)\s*)+|(\s*&&\s*true)+$").replace_all(&kept, "");
        Cleaned { script: script.with_text(&tidy), refused, is_changed: true }
    }

    fn takes_out(
        &mut self,
        words: &[String],
        caller: &Script,
        refused: &mut Vec<String>,
        depth: usize,
    ) -> bool {
        let line = words.join(" ");
        let is_needless = regex!(
            r"^(python[\d.]* -m venv|virtualenv|(source|\.) \S*activate|deactivate|yarn install|sudo chmod|pip3? install (-e )?\.$)( |$)|^yarn$"
        );
        if is_needless.is_match(&line) || self.installs.read(words, self.files) {
            return true;
        }
        if regex!(r"^(sudo|wget|curl|ssh|scp|docker|docker-compose|gh|git (clone|pull|fetch|push|submodule))( |$)").is_match(&line) {
            refused.push(line);
            return true;
        }
        let Some(file) = script_started_by(words, self.files).filter(|_| depth < DEEPEST) else {
            return false;
        };
        let mut inner = self.clean_at(&caller.with_text(&file.text()), depth + 1);
        refused.append(&mut inner.refused);
        if inner.is_changed {
            self.rewritten.insert(file.path.clone(), format!("{}\n", inner.script.text));
        }
        inner.is_used_up()
    }
}

/// The repository's shell script that a command runs.
pub fn script_started_by<'f>(
    words: &[String],
    files: impl IntoIterator<Item = &'f File>,
) -> Option<&'f File> {
    let is_shell = matches!(program_of(words), "sh" | "bash" | "source" | ".");
    let name = words[usize::from(is_shell)..].iter().find(|word| !word.starts_with('-'))?;
    let is_a_wrapper = matches!(program_of(words), "gradlew" | "mvnw");
    if is_a_wrapper || !is_shell && !name.contains('/') {
        return None;
    }
    let file =
        files.into_iter().find(|file| is_end_of(&file.path, name.trim_start_matches("./")))?;
    (is_shell || is_shell_script(file)).then_some(file)
}

pub fn is_shell_script(file: &File) -> bool {
    matches!(file.extension(), "sh" | "bash")
        || file.bytes.starts_with(b"#!") && regex!(r"^#!.*\b(ba|da|z)?sh\b").is_match(&file.text())
}
