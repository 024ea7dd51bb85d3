//! Words in a student's tests that suggest a result which depends on something else than the
//! solution's behaviour.

use std::collections::HashSet;

use regex::regex;

use super::versions::Versions;
use crate::files::File;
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
        r"^(getsource\w*|co_code|co_consts|__code__|get_instructions|include_(str|bytes)|deparse)$"
    );
    let solution = &versions.reference().sources;
    let words_of = |files: &[File]| {
        let mut all = HashSet::new();
        for text in files.iter().filter(|file| !file.is_binary()).map(File::text) {
            // Doctests are text, and some languages have no parser.
            let text = syntax::without_remarks(&solution.language, &text);
            all.extend(regex!(r"\w+").find_iter(&text).map(|word| word.as_str().to_owned()));
        }
        all
    };
    let (words, of_solution) = (words_of(tests), words_of(&solution.files));
    let reads_code = words.difference(&of_solution).filter(|word| code.is_match(word)).min();
    let is_odd = words.iter().any(|word| chance.is_match(word) || files_and_hashes.is_match(word));
    Signs { is_odd: is_odd || reads_code.is_some(), reads_code: reads_code.cloned() }
}
