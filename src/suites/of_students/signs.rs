//! Words in a student's tests that suggest a result which depends on something else than the
//! solution's behaviour.

use std::collections::HashSet;

use regex::regex;

use super::versions::Versions;
use crate::files::{File, base_name};
use crate::syntax;

pub struct Signs {
    /// They may use chance or the clock, or look at files, so each catch has to stand more runs.
    pub is_odd: bool,
    /// A word that has hardly any use but to read code.
    pub reads_code: Option<String>,
}

pub fn of(versions: &Versions, tests: &[File]) -> Signs {
    let chance = regex!(
        r"(?x)^( u?[Rr]andom\w* | \w+Random | s?rand\w{0,5} | secrets | uuid\w? | UUID | hypothesis
        | mt19937\w* | runif | time | nanoTime | currentTimeMillis | now | chrono | clock | getpid | pid )$"
    );
    let files_and_hashes = regex!(
        r"(?x)^( __file__ | inspect | hashlib | crypto | MessageDigest | sha\d+ | md5 | crc32
        | getResource\w* | getProtectionDomain | current_exe | embed | __asm__ | asm )$"
    );
    let code = regex!(
        r"(?x)^( getsource\w* | co_code | co_consts | __code__ | get_instructions | ast | tokenize
        | linecache | marshal | include_(str|bytes) | deparse )$"
    );
    let solution = &versions.reference().sources;
    // Doctests are text, and some languages have no parser.
    let code_of = |file: &File| syntax::without_remarks(&solution.language, &file.text());
    let texts = Vec::from_iter(tests.iter().map(code_of));
    let of_solution = Vec::from_iter(solution.files.iter().map(code_of));
    let (words, of_solution) = (words_in(tests, &texts), words_in(&solution.files, &of_solution));
    let reads_code = words.difference(&of_solution).filter(|word| code.is_match(word)).min();
    // A file's name is as good a sign, unless the tests need it to import or include the code.
    let imports = regex!(r"\b(include|import|require|from|source|load|path)\b");
    let mut lines =
        texts.iter().flat_map(|text| text.lines()).filter(|line| !imports.is_match(line));
    let is_named = |line: &str, name: &str| line.split(['"', '\'', '/']).any(|word| word == name);
    let names = Vec::from_iter(versions.changed_files().iter().map(|path| base_name(path)));
    let named = lines.find_map(|line| names.iter().find(|name| is_named(line, name)));
    let opens_a_module =
        words.contains("__file__") && texts.iter().any(|it| regex!(r"\w\.__file__").is_match(it));
    let reads_code =
        (reads_code.copied().or(named.copied())).or(opens_a_module.then_some("__file__"));
    let is_odd = words.iter().any(|word| chance.is_match(word) || files_and_hashes.is_match(word));
    Signs { is_odd: is_odd || reads_code.is_some(), reads_code: reads_code.map(str::to_owned) }
}

/// `texts` are those of the `files`.
fn words_in<'t>(files: &[File], texts: &'t [String]) -> HashSet<&'t str> {
    let readable = files.iter().zip(texts).filter(|(file, _)| !file.is_binary());
    readable.flat_map(|(_, text)| regex!(r"\w+").find_iter(text)).map(|it| it.as_str()).collect()
}
