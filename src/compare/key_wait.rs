//! A program that waits for a key at its end, as it has to where its window would close.

use regex::regex;

use super::bad_ending::without_last_prompt;
use super::crash::find_own_line;
use crate::model::Source;
use crate::settings::{Case, KeyWait, Language};
use crate::syntax;

/// A longer line is no lone call, and no prompt.
const LONGEST_LINE: usize = 400;

/// Whether a run failed in a read whose result the program has no use for.
pub fn failed_waiting_for_a_key(language: &Language, sources: &[Source], stderr: &str) -> bool {
    let Some(wait) = language.key_wait.as_ref().filter(|it| it.error.regex().is_match(stderr))
    else {
        return false;
    };
    let place = find_own_line(sources, stderr, syntax::traces_end_innermost(language));
    let Some(source) = place.as_ref().map(|place| place.source).or(sources.first()) else {
        return false;
    };
    let code = syntax::without_remarks(language, &source.text);
    let line = match place {
        Some(place) => code.lines().nth(place.number - 1),
        // A script ends with the status of its last command, and says nothing.
        None if stderr.is_empty() => code.trim_end().lines().next_back(),
        None => None,
    };
    let is_unused =
        |name: &str| syntax::words(language, &code).iter().filter(|it| **it == name).count() == 1;
    line.filter(|line| line.len() <= LONGEST_LINE).is_some_and(|line| {
        discarded_read(wait, line).is_some_and(|name| name.is_none_or(is_unused))
    })
}

/// If the last statement of a line is only a read: the variable that it is kept in, if any.
fn discarded_read<'l>(wait: &KeyWait, line: &'l str) -> Option<Option<&'l str>> {
    let line = line.trim_end_matches([';', '}', ' ', '\t', '\r']);
    let read = wait.call.regex().find_iter(line).find(|read| read.end() == line.len())?;
    let before = regex!(r"(?:^|[;{]|^\s*(?:if|else|finally)\b.*:)\s*(?:(?:\w+\s+)*(\w+)\s*=\s*)?$");
    let name = before.captures(&line[..read.start()])?.get(1);
    Some(name.map(|name| name.as_str()).filter(|name| *name != "_"))
}

/// The output without a last line that asks for a key. If the program is known to wait for one,
/// any prompt will do. A line that one of the `cases` expects is an answer, whatever it says.
pub fn without_request_for_a_key<'o>(
    output: &'o [u8],
    is_waiting: bool,
    cases: &[Case],
) -> Option<&'o [u8]> {
    let lines = output.trim_ascii_end();
    let end = &lines[lines.len().saturating_sub(LONGEST_LINE)..];
    let last = end.rsplit(|&byte| byte == b'\n').next().filter(|it| it.len() < LONGEST_LINE)?;
    let request = regex!(
        r"(?i)^[^\w]*(please )?(press|hit|tap) +(the +)?[<\[\x22']?(any|a|enter|return)\b[^\d]*$"
    );
    let is_prompt = request.is_match(&String::from_utf8_lossy(last))
        || is_waiting && without_last_prompt(output).len() < lines.len();
    let is_expected = |case: &Case| memchr::memmem::find(&case.golden, last.trim_ascii()).is_some();
    (is_prompt && !cases.iter().any(is_expected)).then(|| &lines[..lines.len() - last.len()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Languages;

    #[test]
    fn a_read_is_a_wait_only_if_it_is_a_statement_of_its_own() {
        let languages = Languages::built_in();
        let read = |id, line| discarded_read(languages.get(id)?.key_wait.as_ref()?, line);
        let waits = [
            ("python3", "    input('Done (press Enter)')"),
            ("python3", "print(n); _ = input()"),
            ("java", "new java.util.Scanner(System.in).nextLine(); } }"),
            ("csharp", "Console.ReadKey(true);"),
            ("kotlin", "readLine()!!"),
            ("ruby", "$stdin.gets.chomp"),
            ("rust", "io::stdin().read_exact(&mut [0]).unwrap();"),
            ("shell", "read -n 1 -p 'Press a key'"),
        ];
        for (id, line) in waits {
            assert_eq!(read(id, line), Some(None), "{line}");
        }
        assert_eq!(read("java", "String key = in.next();"), Some(Some("key")));
        for line in ["print(input())", "n += input()", "a[0] = input()", "return input()"] {
            assert_eq!(read("python3", line), None, "{line}");
        }
    }
}
