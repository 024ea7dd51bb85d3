//! Pairs inputs with outputs, under the names that they commonly have.

use std::collections::{BTreeMap, HashSet};

use super::items::{Edition, Item};
use super::vocabulary::{self as words, has_word};
use crate::basics::Diagnostic;
use crate::files::words_of_name;
use crate::files::{folder_of, stem_and_extension};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    Arguments,
    /// Named as what is expected. It comes before an `Output`, which may be left from a run.
    Expected,
    Output,
    /// Its name does not say: it is an input if an output has that name too.
    Unsaid,
}

const ROLES: [(Role, &[&str]); 4] = [
    (Role::Input, &["in", "inp", "input", "inputs", "stdin"]),
    (Role::Arguments, &["args", "argv", "arguments"]),
    (
        Role::Expected,
        &["ans", "answer", "answers", "expected", "expect", "exp", "correct", "golden", "sol"],
    ),
    (Role::Output, &["out", "output", "outputs", "stdout", "result", "results"]),
];
/// These mean an answer only as an extension.
const ANSWER_EXTENSIONS: &[&str] = &["a", "ok", "ref"];

pub struct Case<'a> {
    pub name: String,
    pub is_visible: bool,
    pub input: Option<&'a Item>,
    pub arguments: Option<&'a Item>,
    pub output: Option<&'a Item>,
}

impl<'a> Case<'a> {
    /// Each with the extension that it gets as a fixture.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &'a Item)> {
        let all = [("in", self.input), ("args", self.arguments), ("ans", self.output)];
        all.into_iter().filter_map(|(extension, item)| Some((extension, item?)))
    }
}

fn role_in(name: &str) -> Option<Role> {
    // `expected_output` and `input1_output` are both outputs.
    let order = [Role::Expected, Role::Output, Role::Arguments, Role::Input];
    let is_named =
        |role: &Role| ROLES.iter().any(|(one, list)| one == role && has_word(name, list));
    order.into_iter().find(is_named)
}

pub fn has_a_role(name: &str) -> bool {
    role_in(name).is_some() || ANSWER_EXTENSIONS.contains(&stem_and_extension(name).1)
}

/// The extension says it, or else the rest of the name, or else the nearest folder.
fn role_of(path: &str) -> Role {
    let (stem, extension) = stem_and_extension(path);
    if ANSWER_EXTENSIONS.contains(&extension) {
        return Role::Expected;
    }
    let names = [extension, stem].into_iter().chain(words::folders(path).rev());
    names.into_iter().find_map(role_in).unwrap_or(Role::Unsaid)
}

/// What the files of one case have in common: the words of the path but for their roles.
fn key_of(path: &str) -> Vec<String> {
    let (stem, extension) = stem_and_extension(path);
    let number = extension.chars().all(|c| c.is_ascii_digit()).then_some(extension);
    let mut key =
        words_of_name(&format!("{}{stem}/{}", folder_of(path), number.unwrap_or_default()));
    key.retain(|word| role_in(word).is_none() && word != "txt" && !words::TESTS.contains(&&**word));
    for word in &mut key {
        if let Ok(number) = word.parse::<u64>() {
            *word = number.to_string();
        }
    }
    key
}

/// The cases among files that are not code.
pub fn pair<'a>(items: &[&'a Item]) -> Result<Vec<Case<'a>>, Diagnostic> {
    let mut by_key: BTreeMap<Vec<String>, Vec<(Role, &Item)>> = BTreeMap::new();
    for &item in items {
        let role = match role_of(&item.file.path) {
            Role::Unsaid if item.edition == Edition::Solution => Role::Expected,
            role => role,
        };
        by_key.entry(key_of(&item.file.path)).or_default().push((role, item));
    }
    let mut cases = Vec::new();
    let mut names = HashSet::new();
    let mut lone_outputs = Vec::new();
    for (key, files) in by_key {
        let output = only(&files, Role::Expected)?
            .map_or_else(|| only(&files, Role::Output), |found| Ok(Some(found)))?;
        let arguments = only(&files, Role::Arguments)?;
        let mut input = only(&files, Role::Input)?;
        if input.is_none() && output.is_some() {
            input = only(&files, Role::Unsaid)?;
        }
        let Some(first) = input.or(arguments) else {
            lone_outputs.extend(output.filter(|item| item.file.path.contains(char::is_numeric)));
            continue;
        };
        let is_visible = words::is_visible(&first.file.path);
        let wanted = name_of(&key);
        let mut name = wanted.clone();
        for number in 2.. {
            if names.insert((is_visible, name.clone())) {
                break;
            }
            name = format!("{wanted}-{number}");
        }
        cases.push(Case { name, is_visible, input, arguments, output });
    }
    let lone_input = cases.iter().filter(|case| case.output.is_none()).find_map(|case| case.input);
    if let Some((input, output)) = lone_input.zip(lone_outputs.first()) {
        let error = format!("{} has no output, and {} no input", input.found_at, output.found_at);
        return Err(
            Diagnostic::new(error).help("name the files of a case alike, or move these away")
        );
    }
    Ok(cases)
}

fn only<'a>(files: &[(Role, &'a Item)], role: Role) -> Result<Option<&'a Item>, Diagnostic> {
    let mut found = files.iter().filter(|(own, _)| *own == role).map(|(_, item)| *item);
    let Some(first) = found.next() else { return Ok(None) };
    match found.find(|other| other.file.bytes != first.file.bytes) {
        None => Ok(Some(first)),
        Some(other) => {
            let error = format!(
                "{} and {} seem to be the same file of one case",
                first.found_at, other.found_at
            );
            Err(Diagnostic::new(error).help("give each case a number of its own, or move one away"))
        }
    }
}

/// The group says whether a case is visible, so its name need not.
fn name_of(key: &[String]) -> String {
    let is_of_group = |word: &&str| words::VISIBLE.contains(word) || words::HIDDEN.contains(word);
    let own: Vec<&str> = key.iter().map(String::as_str).filter(|word| !is_of_group(word)).collect();
    if own.is_empty() { "1".to_owned() } else { own.join("-") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_names_pair_up() {
        let pairs = [
            ("1.in", "1.out"),
            ("tests/a.in", "tests/a.ans"),
            ("01", "01.a"),
            ("input1.txt", "output01.txt"),
            ("test1.txt", "test1_sol.txt"),
            ("input1.txt", "output1.txt"),
            ("input/input00.txt", "output/output00.txt"),
            ("inputs/big.txt", "expected_outputs/big.txt"),
            ("t3.input.txt", "t3.expected.txt"),
            ("case2/input.txt", "case2/expected_output.txt"),
            ("test_in_4.txt", "out_4.txt"),
            ("sum.in.7", "sum.out.7"),
            ("5.txt", "5.txt.expected"),
            ("TestInput6.TXT", "TestOutput6.TXT"),
        ];
        for (input, output) in pairs {
            assert_eq!(key_of(input), key_of(output), "{input}");
            assert!(matches!(role_of(input), Role::Input | Role::Unsaid), "{input}");
            assert!(matches!(role_of(output), Role::Expected | Role::Output), "{output}");
        }
        assert_ne!(key_of("sum.in.7"), key_of("sum.in.8"));
        assert_ne!(key_of("easy/1.in"), key_of("hard/1.in"));
    }
}
