//! Classroom's tests share a checkout, and `judge`'s cases do not. So a case repeats those
//! commands of earlier tests whose products it may use.

use regex::regex;

use super::autograding::Test;
use super::offline::is_idle;
use crate::authoring::draft::flags;
use crate::authoring::draft::script::{Script, program_of};
use crate::basics::text;
use crate::files::{base_name, stem_and_extension};
use crate::syntax::{ShellCommand, shell_commands};

/// What `later` has to repeat of `earlier`.
pub fn of(earlier: &Test, later: &Test) -> Vec<Script> {
    let later = Later::new(later);
    let mut scripts = Vec::new();
    if let Some(setup) =
        earlier.setup.as_ref().filter(|setup| Some(*setup) != later.test.setup.as_ref())
    {
        let is_wanted = |command| later.may_use_setup(command, &earlier.run);
        if setup.commands.is_empty() || setup.commands.iter().any(is_wanted) {
            scripts.push(setup.clone());
        }
    }
    if let Some(last) = earlier.run.commands.iter().rfind(|command| later.uses_run(command)) {
        let start = &earlier.run.text[..last.range.end];
        let is_whole = shell_commands(start).is_some();
        scripts.push(if is_whole { earlier.run.with_text(start) } else { earlier.run.clone() });
    }
    scripts
}

struct Later<'t> {
    test: &'t Test,
    commands: Vec<&'t ShellCommand>,
}

impl<'t> Later<'t> {
    fn new(test: &'t Test) -> Later<'t> {
        let scripts = test.setup.iter().chain([&test.run]);
        Later { test, commands: scripts.flat_map(|script| &script.commands).collect() }
    }

    fn mentions(&self, name: &str) -> bool {
        self.test
            .setup
            .iter()
            .chain([&self.test.run])
            .any(|script| text::mentions(&script.text, name))
    }

    fn makes(&self, name: &str) -> bool {
        self.commands.iter().any(|command| products(command).iter().any(|own| own == name))
    }

    fn builds(&self) -> bool {
        self.commands.iter().any(|command| is_a_build(&command.words))
    }

    /// A set-up is there to be used, unless it only builds its own test's program.
    fn may_use_setup(&self, command: &ShellCommand, own_run: &Script) -> bool {
        if is_idle(&command.words) && command.writes.is_empty() {
            return false;
        }
        let program = program_of(&command.words);
        if !is_a_build(&command.words)
            || !self.commands.iter().any(|own| program_of(&own.words) == program)
        {
            return true;
        }
        let mut made = products(command);
        if made.is_empty() {
            made.extend(
                command.words[1..].last().map(|word| stem_and_extension(word).0.to_owned()),
            );
        }
        let is_its_own =
            |name: &String| text::mentions(&own_run.text, name) && !self.mentions(name);
        made.is_empty() || !made.iter().all(|name| self.makes(name) || is_its_own(name))
    }

    /// A run is repeated only for something that is plainly missing without it.
    fn uses_run(&self, command: &ShellCommand) -> bool {
        let made = products(command);
        if !made.is_empty() {
            return made.iter().any(|name| self.mentions(name) && !self.makes(name));
        }
        let starts_a_product = regex!(r"^(java|kotlin|mono|ctest|valgrind|timeout)$|/");
        is_a_build(&command.words)
            && !self.builds()
            && self.commands.iter().any(|own| starts_a_product.is_match(&own.words[0]))
    }
}

pub fn is_a_build(words: &[String]) -> bool {
    let program = program_of(words);
    let builds = regex!(
        r"^(javac|kotlinc|rustc|ghc|mcs|tsc|nasm|as|ld|ar|make|cmake|mvnw?|gradlew?)( |$)|^(go|cargo|dotnet|npm run) build"
    );
    flags::language_of(program).is_some()
        || builds.is_match(&format!("{program} {}", words[1..].join(" ")))
}

/// The names of the files that a command plainly makes or changes.
pub fn products(command: &ShellCommand) -> Vec<String> {
    let (program, arguments) = (program_of(&command.words), &command.words[1..]);
    let mut operands = arguments.iter().filter(|word| !word.starts_with(['-', '+']));
    let mut made = command.writes.clone();
    let output = arguments.windows(2).find(|pair| pair[0] == "-o" && is_a_build(&command.words));
    match program {
        _ if output.is_some() => made.extend(output.map(|pair| pair[1].clone())),
        "cp" | "mv" | "ln" => made.extend(operands.next_back().cloned()),
        "mkdir" | "touch" | "tee" => made.extend(operands.cloned()),
        "rustc" => made.extend(operands.map(|source| stem_and_extension(source).0.to_owned())),
        _ if flags::language_of(program).is_none() => {}
        _ if arguments.iter().any(|word| word == "-c") => {
            made.extend(operands.map(|source| format!("{}.o", stem_and_extension(source).0)));
        }
        _ => made.push("a.out".to_owned()),
    }
    made.retain(|path| !regex!(r"^(/dev/.*|\d|[./]*)$").is_match(path));
    made.iter().map(|path| base_name(path.trim_end_matches('/')).to_owned()).collect()
}
