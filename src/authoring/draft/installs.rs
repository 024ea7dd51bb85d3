//! The packages that an assignment's scripts install.

use regex::regex;

use super::frame::Draft;
use crate::basics::Diagnostic;
use crate::files::{File, base_name};

#[derive(Default)]
pub struct Installs {
    /// The lines of a `requirements.txt`.
    python: Vec<String>,
    /// Those that `judge` cannot fetch.
    others: Vec<String>,
}

impl Installs {
    /// Takes note of a simple command, if all that it does is to install. `files` are the assignment's.
    pub fn read(&mut self, words: &[String], files: &[File]) -> bool {
        let is_lead_in =
            |word: &&str| regex!(r"^(sudo|env|-[HEm]|python[\d.]*|\w+=.*)$").is_match(word);
        let words = Vec::from_iter(words.iter().map(String::as_str).skip_while(is_lead_in));
        let Some((program, rest)) = words.split_first() else { return false };
        let listed = rest.iter().position(|word| matches!(*word, "install" | "i" | "ci" | "add"));
        let listed = listed.map(|at| &rest[at + 1..]);
        match (base_name(program).trim_end_matches(|c: char| !c.is_alphabetic()), listed) {
            ("pip", Some(listed)) => self.read_pip(listed, files),
            ("apt" | "apt-get" | "yum" | "dnf" | "apk", _) | ("npm" | "gem" | "conda", Some(_)) => {
                let names = listed.unwrap_or_default().iter().filter(|it| !it.starts_with('-'));
                self.others.extend(names.map(|name| (*name).to_owned()));
            }
            _ => return false,
        }
        true
    }

    pub fn extend(&mut self, other: Installs) {
        other.python.iter().for_each(|line| self.add_requirement(line));
        self.others.extend(other.others);
    }

    /// Adds a Python package, unless some version of it is listed.
    pub fn require(&mut self, package: &str) {
        if !self.python.iter().any(|line| line.replace('_', "-").starts_with(package)) {
            self.add_requirement(package);
        }
    }

    /// Whether a Python package is listed whose name is like the module's.
    pub fn may_give(&self, module: &str) -> bool {
        let plain = |name: &str| {
            let name = name.to_lowercase().replace('-', "_");
            regex!(r"^py(thon_)?|_?py(thon)?$").replace_all(&name, "").into_owned()
        };
        let names = self.python.iter().filter_map(|line| regex!(r"^[\w-]+").find(line));
        names.map(|name| plain(name.as_str())).any(|name| name == plain(module))
    }

    fn read_pip(&mut self, words: &[&str], files: &[File]) {
        let mut words = words.iter();
        while let Some(&word) = words.next() {
            if matches!(word, "-r" | "--requirement") {
                let path = words.next().copied().unwrap_or_default();
                let named = files.iter().filter(|file| base_name(&file.path) == base_name(path));
                let nearest = named.max_by_key(|file| path.ends_with(&file.path));
                let text = nearest.map(File::text).unwrap_or_default();
                text.lines().for_each(|line| self.add_requirement(line));
            } else if regex!("^(-[ift]|--(index-url|extra-index-url|find-links|target))$")
                .is_match(word)
            {
                words.next();
            } else if !word.starts_with('-') {
                self.add_requirement(word);
            }
        }
    }

    /// Only a package's name and version is passed on, since pip runs outside the sandbox.
    fn add_requirement(&mut self, line: &str) {
        let line = line.split('#').next().unwrap_or_default().trim().to_owned();
        if line.is_empty() || regex!(r"^(pip|wheel|setuptools)($|[<>=~])").is_match(&line) {
            return;
        }
        let is_plain = regex!(r"^[A-Za-z0-9][^/@$:]*$").is_match(&line);
        let list = if is_plain { &mut self.python } else { &mut self.others };
        if !list.contains(&line) {
            list.push(line);
        }
    }
}

impl Draft {
    /// For the problem that was added last. Its reference, if it is to have one, is the folder `solution`.
    pub fn add_installs(&mut self, installs: &Installs) -> Result<(), Diagnostic> {
        if !installs.others.is_empty() {
            let why = "judge installs none of these, so the machine that grades needs those that the tests use";
            self.pass_over(format!("the packages {}", installs.others.join(", ")), why);
        }
        if installs.python.is_empty() {
            return Ok(());
        }
        let problem = &self.problems.last().expect("a problem was added").problem;
        let path = if self.has_solution {
            "solution/requirements.txt".to_owned()
        } else {
            crate::config::requirements_file(problem)
        };
        self.say("Packages", format!("{}, in {path}", installs.python.join(", ")));
        self.may_need_fetch = true;
        self.put(path, (installs.python.join("\n") + "\n").into_bytes().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packages_are_told_from_other_commands() {
        let files = [File::new("requirements.txt", *b"numpy>=1  # arrays\n-e git+ssh://host/x\n")];
        let mut installs = Installs::default();
        let mut read = |line: &str| installs.read(&shlex::split(line).unwrap(), &files);
        assert!(read("sudo -H pip3 install -U pip pytest -i somewhere"));
        assert!(read("python3.11 -m pip install -r /autograder/source/requirements.txt"));
        assert!(read("DEBIAN_FRONTEND=noninteractive apt-get -y install valgrind"));
        assert!(read("apt-get update") && read("npm ci"));
        assert!(!read("npm test") && !read("python3 -m pytest") && !read("make install"));
        assert_eq!(installs.python, ["pytest", "numpy>=1"]);
        assert_eq!(installs.others, ["-e git+ssh://host/x", "valgrind"]);
    }
}
