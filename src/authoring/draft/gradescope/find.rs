//! Reads a `find` command as the plainer command that it stands for.

use regex::regex;

/// What it looks for as a pattern, and the words that follow. None if it has any other condition.
fn pattern_of(words: &[String]) -> Option<(String, &[String])> {
    let [_, start, rest @ ..] = words else { return None };
    let (mut name, mut rest) = ("*", rest);
    while let [option, value, more @ ..] = rest {
        match &**option {
            "-name" | "-iname" => name = value,
            "-maxdepth" | "-mindepth" => {}
            "-type" if value == "f" => {}
            "-exec" => break,
            _ => return None,
        }
        rest = more;
    }
    Some((format!("{start}/{name}"), rest))
}

/// The pattern and the target of `find … -exec cp {} TARGET`.
pub fn as_a_copy(words: &[String]) -> Option<(String, String)> {
    let (pattern, [exec, program, arguments @ .., _end]) = pattern_of(words)? else { return None };
    let operands = Vec::from_iter(arguments.iter().filter(|word| !word.starts_with('-')));
    let target = match operands[..] {
        [found, target] if found == "{}" => target,
        [target, found] if found == "{}" && arguments.iter().any(|word| word == "-t") => target,
        _ => return None,
    };
    let copies = exec == "-exec" && matches!(&**program, "cp" | "mv") && !target.contains("{}");
    copies.then(|| (pattern, target.clone()))
}

/// The pattern that a word like `$(find . -name a.py | head -1)` stands for.
pub fn substituted(word: &str) -> Option<String> {
    let command = regex!(r#"^"?\$\((find [^|]*)(\| *head[^|]*)?\)"?$"#).captures(word)?;
    let words = shlex::split(&command[1])?;
    pattern_of(&words).filter(|(_, rest)| rest.is_empty()).map(|(pattern, _)| pattern)
}
