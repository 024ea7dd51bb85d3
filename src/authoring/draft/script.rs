//! A piece of shell text that a test runs, and the files that it names.

use globset::Glob;
use regex::regex;

use crate::files::base_name;
use crate::syntax::{ShellCommand, shell_commands};

#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub text: String,
    /// What comes before the text in the command that runs it.
    shell: &'static [&'static str],
    /// Empty if it cannot be parsed.
    pub commands: Vec<ShellCommand>,
}

pub const SH: &[&str] = &["sh", "-c"];
pub const BASH: &[&str] = &["bash", "-c"];
/// It stops at the first command that fails.
pub const STRICT_BASH: &[&str] = &["bash", "-ec"];

impl Script {
    pub fn new(text: &str, shell: &'static [&'static str]) -> Script {
        let text = text.trim().to_owned();
        Script { commands: shell_commands(&text).unwrap_or_default(), text, shell }
    }

    /// Other text for the same shell.
    pub fn with_text(&self, text: &str) -> Script {
        Script::new(text, self.shell)
    }

    /// The same, but that it never fails.
    pub fn forgiven(&self) -> Script {
        let needs_brackets = self.text.contains(['\n', '#', ';'])
            || self.text.ends_with('&')
            || self.commands.iter().any(|command| command.words[0] == "exit");
        let text = &self.text;
        self.with_text(&if needs_brackets {
            format!("(\n{text}\n) || true")
        } else {
            format!("{text} || true")
        })
    }

    /// As a command of a config: its own words where it needs no shell.
    pub fn as_command(&self) -> Vec<String> {
        let is_plain = regex!(r"^[\w./+-]+( [\w./=+:,@ -]*)?$").is_match(&self.text);
        let needs_shell =
            regex!(r"^(\.|cd|exit|export|source|set|time|ulimit|exec|eval|echo)( |$)");
        if !is_plain || needs_shell.is_match(&self.text) {
            let words = self.shell.iter().copied().chain([&*self.text]);
            return words.map(str::to_owned).collect();
        }
        let mut words = Vec::from_iter(self.text.split_whitespace().map(str::to_owned));
        if regex!(r"^python[\d.]*$").is_match(&words[0]) && !words[0].starts_with("python2") {
            words[0] = "python3".to_owned();
        }
        words
    }
}

/// The name of the program that a command starts, without its folder.
pub fn program_of(words: &[String]) -> &str {
    base_name(&words[0])
}

/// What may be paths in some text, each without the `./` and `../` before it.
pub struct Names(Vec<String>);

impl Names {
    pub fn within(text: &str) -> Names {
        let found = regex!(r"[\w./*+-]+").find_iter(text);
        let trim = |name: &str| regex!(r"^(\.{0,2}/)+|/+$").replace_all(name, "").into_owned();
        let mut names = Vec::from_iter(found.map(|name| trim(name.as_str())));
        // A name with a space stands in quotes.
        let quoted = regex!(r#"["']([^"'\n]* [^"'\n]*\.\w+)["']"#).captures_iter(text);
        names.extend(quoted.map(|found| trim(&found[1])));
        names.sort();
        names.dedup();
        Names(names)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Whether one of them is the file, from whatever folder, or a pattern for it.
    pub fn has_file(&self, path: &str) -> bool {
        self.iter().any(|name| {
            if name.contains('*') && name.contains(['.', '/']) {
                Glob::new(&format!("**/{name}")).is_ok_and(|it| it.compile_matcher().is_match(path))
            } else {
                is_end_of(path, name)
            }
        })
    }

    /// Whether one of them is the folder that the file lies in, or one around that.
    pub fn has_folder_of(&self, path: &str) -> bool {
        self.iter().any(|name| path.strip_prefix(name).is_some_and(|rest| rest.starts_with('/')))
    }
}

/// Whether `end` is the path, or its last parts.
pub fn is_end_of(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}
