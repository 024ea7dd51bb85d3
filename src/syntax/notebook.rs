//! A Jupyter notebook as a Python script: its cells in order, each under a comment that numbers it.

use regex::{Captures, regex};
use serde_json::Value;

use super::languages;
use super::scan::TokenKind;
use crate::basics::text;
use crate::files::{base_name, stem_and_extension};
use crate::model::Source;

const MARK: &str = "# %% cell ";

/// Ends each line of code that we add. A student's own line never does, since a space is put after it.
const OURS: &str = "  # added";

/// What Jupyter and Colab give a notebook, by the word that shows a need for it.
const STAND_INS: &[(&str, &str)] = &[
    ("__future__", "from __future__ import annotations"),
    ("display", "import builtins; builtins.display = print"),
    ("get_ipython", "import builtins, unittest.mock; builtins.get_ipython = unittest.mock.Mock()"),
    ("colab", "import sys, unittest.mock; sys.modules['google.colab'] = unittest.mock.MagicMock()"),
];

/// Telling a magic from a line within a string or brackets takes a scan of the code before it. A
/// notebook that needs more bytes than this scanned is refused.
const MOST_SCANNED: usize = 32 << 20;

/// What each magic counts as besides. Over a thousand are refused, since their effects are lost.
const COST_OF_MAGIC: usize = MOST_SCANNED / 1000;

/// Magics that only watch the code that follows them.
const WATCHING: &[&str] = &["time", "timeit", "capture", "prun"];

pub fn is_one(path: &str) -> bool {
    stem_and_extension(path).1.eq_ignore_ascii_case("ipynb")
}

/// The name that a file is run under, which for a notebook ends in `.py`.
pub fn script_path(path: &str) -> String {
    if is_one(path) {
        format!("{}py", &path[..path.len() - "ipynb".len()])
    } else {
        path.to_owned()
    }
}

/// None if it is not a notebook. A script that was made of one stays as it is.
pub fn as_script(notebook: &str) -> Option<String> {
    const FIRST_LINE: &str = "# The cells of a notebook.\n";
    if notebook.starts_with(FIRST_LINE) {
        return Some(notebook.to_owned());
    }
    let notebook: Value = serde_json::from_str(notebook).ok()?;
    let (mut script, mut budget) = (String::new(), MOST_SCANNED);
    for (number, cell) in (1..).zip(notebook["cells"].as_array()?) {
        let source = match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            whole => whole.as_str().unwrap_or_default().to_owned(),
        };
        let source = format!("{}\n", text::unix_lines(&source).trim_end())
            .replace(&format!("{OURS}\n"), &format!("{OURS} \n"));
        script += &format!("{MARK}{number}\n");
        script += &if cell["cell_type"] == "code" {
            code_cell(&source, &mut budget)?
        } else {
            commented(&source)
        };
    }
    let wanted = STAND_INS.iter().filter(|(word, _)| text::mentions(&script, word));
    let stand_ins: String = wanted.map(|(_, code)| format!("{code}; ")).collect();
    Some(format!("{FIRST_LINE}{stand_ins}pass{OURS}\n{script}"))
}

/// A script without the lines that the student did not write, as blank ones.
pub fn own_lines(script: &str) -> String {
    script
        .lines()
        .map(|line| if line.ends_with(OURS) { "\n".to_owned() } else { format!("{line}\n") })
        .collect()
}

fn commented(source: &str) -> String {
    source.lines().map(|line| format!("#  {line}\n")).collect()
}

/// Each line keeps its number.
fn code_cell(source: &str, budget: &mut usize) -> Option<String> {
    let (mut body, mut opening) = (source, String::new());
    while body.starts_with("%%capture") {
        *budget = budget.checked_sub(COST_OF_MAGIC)?;
        body = body.split_once('\n').map_or("", |(_, rest)| rest);
        let start = "import io, sys; _shown, sys.stdout = sys.stdout, io.StringIO()";
        opening += &format!("{}{OURS}\n", if opening.is_empty() { start } else { "pass" });
    }
    let closing =
        if opening.is_empty() { String::new() } else { format!("sys.stdout = _shown{OURS}\n") };
    Some(opening + &without_magics(body, budget)? + &closing)
}

fn without_magics(source: &str, budget: &mut usize) -> Option<String> {
    let cell_magic =
        source.trim_start().strip_prefix("%%").and_then(|rest| rest.split_whitespace().next());
    let (head, body) = source.split_once('\n').unwrap_or((source, ""));
    if head.starts_with("%%writefile ") {
        let name = Value::from(head.split_whitespace().last().unwrap_or_default());
        let mode = if head.contains(" -a ") { "a" } else { "w" };
        let write =
            format!("with open({name}, '{mode}') as _file: _file.write({})", Value::from(body));
        return Some(format!("{write}{OURS}\n{}", commented(body)));
    }

    if cell_magic.is_some_and(|name| !WATCHING.contains(&name)) {
        return Some(commented(source));
    }
    // Jupyter accepts a cell that is indented as a whole.
    let first = source.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = &first[..first.len() - first.trim_start().len()];
    // No statement is open at `scanned`.
    let (mut code, mut scanned, mut is_in_magic) = (String::new(), 0, false);
    for line in source.lines().map(|line| line.strip_prefix(margin).unwrap_or(line)) {
        let plain = if is_in_magic {
            Some(format!("# {line}"))
        } else if let Some(plain) = without_magic(line) {
            *budget = budget.checked_sub(code.len() - scanned)?;
            let is_magic = is_between_statements(&code[scanned..]);
            *budget = budget.checked_sub(if is_magic { COST_OF_MAGIC } else { 0 })?;
            is_magic.then_some(plain)
        } else {
            None
        };
        if plain.is_some() && !is_in_magic {
            scanned = code.len();
        }
        is_in_magic = plain.is_some() && line.ends_with('\\');
        code += &plain.unwrap_or_else(|| line.to_owned());
        code.push('\n');
    }
    Some(code)
}

/// What stands in for a line that only Jupyter would understand.
fn without_magic(line: &str) -> Option<String> {
    let statement = line.trim_start();
    let indent = &line[..line.len() - statement.len()];
    let is_name = |text: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
    };
    if let Some(timed) = statement.strip_prefix("%time ") {
        return Some(format!("{indent}{}", timed.trim_start()));
    }
    if let Some((name, value)) = statement.split_once('=')
        && is_name(name.trim())
        && value.trim_start().starts_with(['!', '%'])
    {
        let timed = value.trim_start().strip_prefix("%time ");
        return Some(format!(
            "{indent}{name}= {}",
            timed.map_or(format!("[]  #{value}"), str::to_owned)
        ));
    }
    let asks_for_help =
        statement.trim_end().ends_with('?') && is_name(statement.trim_end().trim_end_matches('?'));
    let command = statement.split_whitespace().next().unwrap_or_default();
    let is_bare_magic = ["pip", "conda", "cd", "ls", "pwd"].contains(&command)
        && indent.is_empty()
        && !statement.contains(['=', '(', ','])
        || ["pip install ", "from __future__ "].iter().any(|start| statement.starts_with(start));
    (statement.starts_with(['%', '!', '?']) || asks_for_help || is_bare_magic)
        .then(|| format!("{indent}pass  # {statement}"))
}

/// Whether a line after `code` would begin a statement, and not go on with one or with a string.
fn is_between_statements(code: &str) -> bool {
    let probe = format!("{code}probe");
    let tokens = languages::python_lexicon().scan(&probe);
    let count = |marks: [&str; 3]| {
        tokens.iter().filter(|token| marks.iter().any(|mark| token.is(mark))).count()
    };
    tokens.last().is_some_and(|last| last.kind == TokenKind::Word)
        && count(["(", "[", "{"]) <= count([")", "]", "}"])
        && !code.ends_with("\\\n")
}

/// "cell 3, line 2", for a line of the script.
pub fn place_of(script: &str, number: usize) -> Option<String> {
    let before: Vec<&str> = script.lines().take(number).collect();
    let (within, mark) =
        before.iter().rev().enumerate().find(|(_, line)| line.starts_with(MARK))?;
    Some(format!("cell {}, line {within}", &mark[MARK.len()..]))
}

/// A trace, with each place in one of the notebooks given by its cell and line.
pub fn with_cells(trace: &str, sources: &[Source]) -> String {
    let place = regex!(r#"File "([^"\n]*)", line (\d+)"#);
    if !sources.iter().any(|source| is_one(&source.path)) {
        return trace.to_owned();
    }
    let in_notebook = |found: &Captures| {
        let is_meant = |source: &&Source| {
            is_one(&source.path) && base_name(&script_path(&source.path)) == base_name(&found[1])
        };
        let source = sources.iter().find(is_meant)?;
        let cell = place_of(&source.text, found[2].parse().ok()?)?;
        Some(format!("Notebook \"{}\", {cell}", base_name(&source.path)))
    };
    place
        .replace_all(trace, |found: &Captures| {
            in_notebook(found).unwrap_or_else(|| found[0].to_owned())
        })
        .into_owned()
}

/// " (cell 3, line 2)" if a complaint that went through [`with_cells`] names such a place.
pub fn place_in(complaint: &str) -> String {
    let line = complaint.lines().find_map(|line| line.trim().strip_prefix("Notebook \""));
    line.and_then(|line| line.split_once("\", "))
        .map_or(String::new(), |(_, place)| format!(" ({place})"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_magics_are_set_aside() {
        let code_cell = |source| code_cell(source, &mut { MOST_SCANNED }).unwrap();
        let kept = "x = (7\n  % 2\n  != 0)\ns = \"\"\"\n!not a magic\n\"\"\"\n# why?\n";
        assert_eq!(code_cell(kept), kept);
        let cell = "%matplotlib inline\nif x:\n    !ls \\\n  -l\nf = !ls\n%time y = 1\nlen?\n";
        let plain = "pass  # %matplotlib inline\nif x:\n    pass  # !ls \\\n#   -l\nf = []  # !ls\ny = 1\npass  # len?\n";
        assert_eq!(code_cell(cell), plain);
        assert_eq!(code_cell("%%bash\necho hi"), "#  %%bash\n#  echo hi\n");
        assert_eq!(code_cell("%%time\nx = 1"), "pass  # %%time\nx = 1\n");
    }
}
