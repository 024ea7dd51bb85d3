//! What a case's command starts by way of `sh -c`, so that those programs are found and exposed too.

use crate::files::base_name;
use crate::settings::TOOL_MARK;
use crate::syntax;

/// What a shell does by itself.
const BUILT_IN: &str = ". : [ alias break builtin cd command continue declare echo eval exec exit \
    export false getopts hash kill let local mapfile popd printf pushd pwd read readarray readonly \
    return set shift shopt source test time trap true type ulimit umask unset wait";

/// Programs that start the one named after their options.
const STARTERS: [&str; 8] =
    ["command", "env", "exec", "nice", "stdbuf", "time", "timeout", "xargs"];

/// Under either name, Python is the interpreter of the language `python3`.
pub fn with_python_marked(mut command: Vec<String>) -> Vec<String> {
    if matches!(&*command[0], "python" | "python3") {
        command[0] = format!("{TOOL_MARK}python3");
    }
    command
}

/// A command, and each one that it starts.
pub fn with_those_within(command: &[String]) -> Vec<Vec<String>> {
    let mut all = vec![with_python_marked(command.to_vec())];
    all.extend(started_by(command));
    all
}

/// Likewise, where a shell starts it.
fn in_a_shell(command: &[String]) -> Vec<Vec<String>> {
    let is_built_in = BUILT_IN.split(' ').any(|name| name == command[0]);
    if is_built_in { started_by(command) } else { with_those_within(command) }
}

fn started_by(command: &[String]) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    if let Some(script) = script_of(command) {
        let mut within = syntax::shell_commands(script).unwrap_or_default();
        within.retain(|one| !one.words[0].is_empty() && !one.words[0].contains(['$', '`']));
        all.extend(within.iter().flat_map(|one| in_a_shell(&one.words)));
    } else if STARTERS.contains(&&*command[0]) {
        let is_a_program = |word: &String| {
            word.starts_with(|c: char| c.is_alphabetic() || c == '.') && !word.contains('=')
        };
        let started = command[1..].iter().position(is_a_program).map(|at| &command[at + 1..]);
        // An option's value looks alike, as in `timeout -s KILL`, and `command -v` only asks.
        let is_sure = |words: &&[String]| {
            words[0] == words[0].to_lowercase() && !command.contains(&"-v".to_owned())
        };
        all.extend(started.filter(is_sure).into_iter().flat_map(in_a_shell));
    }
    all
}

fn script_of(command: &[String]) -> Option<&str> {
    let is_a_shell = matches!(base_name(&command[0]), "sh" | "bash" | "dash");
    let takes_text = |option: &str| option.starts_with('-') && option.ends_with('c');
    let pair = command.windows(2).find(|pair| is_a_shell && takes_text(&pair[0]))?;
    Some(&pair[1])
}

#[test]
fn the_programs_of_shell_text_are_found_but_not_its_own_words() {
    let script =
        "f() { cd x; }; f && echo 'a | b' | timeout 5 python \"m.py\" | grep $(cat $F); $CC a";
    let all = with_those_within(&["sh", "-c", script].map(String::from));
    let programs = Vec::from_iter(all.iter().map(|command| &*command[0]));
    assert_eq!(programs, ["sh", "timeout", "@python3", "grep"]);
    assert_eq!(all[2], ["@python3", "m.py"]);
}
