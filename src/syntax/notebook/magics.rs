//! The Python in a code cell, for source checks and similarity. Nothing that is made here is run.

use regex::regex;

use crate::syntax::parse::{children, parse};

/// Stands for a line that holds no Python.
const NOTHING: &str = "#";

/// One line for each of the cell's. What is not Python is set aside, so that it hides no other code.
pub fn python_in(source: &str) -> Vec<String> {
    let first = source.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    if is_in_another_language(first.trim()) {
        return vec![NOTHING.to_owned(); source.lines().count()];
    }
    // IPython takes a cell that is indented as a whole.
    let margin = &first[..first.len() - first.trim_start().len()];
    let mut lines = Vec::from_iter(
        source.lines().map(|line| line.strip_prefix(margin).unwrap_or(line).to_owned()),
    );
    if broken_lines(&lines).is_empty() {
        return lines;
    }
    lines = lines.iter().map(|line| without_magic(line)).collect();
    for range in broken_lines(&lines) {
        lines
            .iter_mut()
            .take(range.end)
            .skip(range.start)
            .for_each(|line| *line = NOTHING.to_owned());
    }
    if !broken_lines(&lines).is_empty() {
        lines.fill(NOTHING.to_owned());
    }
    lines
}

fn is_in_another_language(first_line: &str) -> bool {
    let of_python =
        regex!(r"^%%(time|timeit|capture|prun|debug|python3?)\b|^%%(write)?file .*\.py$");
    first_line.starts_with("%%") && !of_python.is_match(first_line)
}

/// Those of each top-level statement that has a syntax error.
fn broken_lines(lines: &[String]) -> Vec<std::ops::Range<usize>> {
    let Some(tree) = parse(tree_sitter_python::LANGUAGE.into(), &(lines.join("\n") + "\n")) else {
        return Vec::new();
    };
    let root = tree.root_node();
    let statements = if root.is_error() { vec![root] } else { children(root) };
    let broken = statements.into_iter().filter(|statement| statement.has_error());
    broken.map(|it| it.start_position().row..it.end_position().row + 1).collect()
}

fn without_magic(line: &str) -> String {
    let line = regex!(r"^(>>>|\.\.\.|In \[\d+\]:)( |$)").replace(line, "");
    let timed = regex!(r"^(\s*(?:[^=#]+=\s*)?)%(?:time|timeit|prun)\s+(?:-\w\s*\d*\s+)*");
    let magic = regex!(r"^(\s*)(?:%%?[A-Za-z_]|![^=]|\?|[\w.*]+\?+\s*$).*");
    let assigned = regex!(r"^([^=#]+=\s*)(?:%[A-Za-z_]|!).*");
    let line = timed.replace(&line, "${1}");
    assigned.replace(&magic.replace(&line, "${1}pass"), "${1}None").into_owned()
}

#[test]
fn magics_and_broken_statements_hide_no_other_code() {
    let python = |source| python_in(source).join("\n");
    let plain = "x = (7\n  %y\n  != 0)\ns = \"\"\"\n!not a magic\n\"\"\"";
    assert_eq!(python(plain), plain);
    let magics = "%matplotlib inline\nif x:\n    !ls -l\na, b = !ls\n%time y = f(1)\nlen?";
    assert_eq!(python(magics), "pass\nif x:\n    pass\na, b = None\ny = f(1)\npass");
    assert_eq!(python("\n%%bash\necho hi"), "#\n#\n#");
    assert_eq!(python("%%time\nx = 1"), "pass\nx = 1");
    assert_eq!(python("  >>> import os"), "import os");
    assert_eq!(python("import os\nprint(sorted(["), "import os\n#");
}
