//! The flags of a C or C++ compiler that decide whether a source builds, and what it then does.

use std::collections::BTreeMap;

use regex::regex;

use crate::files::base_name;

/// By the id of a language.
pub type Flags = BTreeMap<&'static str, Vec<String>>;

/// The id of the language that a program compiles, if it is such a compiler.
pub fn language_of(program: &str) -> Option<&'static str> {
    let found = regex!(r"^(?:(g\+\+|c\+\+|clang\+\+)|gcc|cc|clang)(?:-[\d.]+)?$")
        .captures(base_name(program))?;
    Some(if found.get(1).is_some() { "cpp" } else { "c" })
}

/// Those among the words of a compiler's commands. Unlike `judge`, it does not optimise unless told to.
pub fn among(words: &[String]) -> Vec<String> {
    let stops_at_warnings = words.iter().any(|word| word.starts_with("-Werror"));
    let mut flags = vec!["-O0".to_owned()];
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let flag = match word.as_str() {
            "-D" | "-U" | "-l" => format!("{word}{}", words.next().map_or("", String::as_str)),
            _ => word.replacen("--std=", "-std=", 1),
        };
        let is_warning = regex!("^-(W[^,]+|pedantic)$").is_match(&flag);
        if !(matters(&flag) || is_warning && stops_at_warnings) || flags.contains(&flag) {
            continue;
        }
        if let Some(family) = ["-O", "-std="].into_iter().find(|it| flag.starts_with(it)) {
            flags.retain(|earlier| !earlier.starts_with(family));
        }
        flags.push(flag);
    }
    flags
}

/// `judge` finds the folders of headers, and links the test frameworks, by itself.
fn matters(flag: &str) -> bool {
    regex!(r"^-(O\w*|std=.+|[DUlf].+|ansi|pedantic-errors)$").is_match(flag)
        && !regex!(r"(?i)^-l(gtest|gmock|catch|unity|pthread|gcov)|^-f(profile|test-coverage|diagnostics|color)|\$")
            .is_match(flag)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(line: &str) -> String {
        among(&shlex::split(line).unwrap()).join(" ")
    }

    #[test]
    fn only_what_changes_the_outcome_is_kept() {
        assert_eq!(of("--std=c++11 -c -Wall -I. -g a.cpp -lgtest -lm"), "-O0 -std=c++11 -lm");
        assert_eq!(of("-O1 -D N=3 -O3 --coverage -DV=$(V) -DN=3"), "-DN=3 -O3");
        assert_eq!(of("-Wall -Werror -Wl,-z -fwrapv"), "-O0 -Wall -Werror -fwrapv");
    }
}
