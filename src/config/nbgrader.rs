//! Reads an nbgrader source notebook, in any version of its schema.

use std::collections::HashSet;
use std::path::Path;

use regex::{Regex, regex};
use serde_json::Value;

use crate::basics::Diagnostic;
use crate::files::{
    File, base_name, file_name, files_in, folder_of, is_hidden_or_litter, read_file,
};
use crate::settings::{CellRole, CellTest, Sheet, StaffCell, Test};
use crate::syntax::notebook::{self, Cell, CellKind, Notebook};

pub const CONFIG_FILE: &str = "nbgrader_config.py";

/// The lines between two markers, which the handout lacks.
struct Region {
    begin: String,
    end: String,
}

pub struct Markers {
    solution: Region,
    hidden: Region,
    scheme: Region,
}

/// The course's config, for the notebooks of a folder such as `source/hw1`.
pub fn config_around(folder: &Path) -> Option<File> {
    let folder = folder.join(".").canonicalize().ok()?;
    let mut places = folder.ancestors().take(3);
    let bytes = places.find_map(|place| read_file(&place.join(CONFIG_FILE)).ok())?;
    Some(File::new(CONFIG_FILE, bytes))
}

impl Markers {
    pub fn around(folder: &Path) -> Markers {
        Markers::of(&config_around(folder).map(|file| file.text()).unwrap_or_default())
    }

    /// The config is read, and never run.
    fn of(config: &str) -> Markers {
        let marker = |key: String, usual: String| {
            let setting =
                format!(r#"(?m)^\s*c\.\w+\.{key}_delimeter\s*=\s*[ru]?(?:"(.+?)"|'(.+?)')"#);
            let found = Regex::new(&setting).expect("it is valid").captures_iter(config).last();
            found.map_or(usual, |found| found.extract::<1>().1[0].to_owned())
        };
        let region = |key: &str, usual: &str| Region {
            begin: marker(format!("begin_{key}"), format!("BEGIN {usual}")),
            end: marker(format!("end_{key}"), format!("END {usual}")),
        };
        Markers {
            solution: region("solution", "SOLUTION"),
            hidden: region("test", "HIDDEN TESTS"),
            scheme: region("mark_scheme", "MARK SCHEME"),
        }
    }
}

impl Region {
    fn is_in(&self, source: &str) -> bool {
        source.contains(&self.begin)
    }

    fn cut_from(&self, source: &str) -> Result<String, String> {
        let (mut kept, mut is_within) = (String::new(), false);
        for line in source.split_inclusive('\n') {
            if line.contains(&self.begin) {
                if is_within {
                    return Err(format!("has one `{}` within another", self.begin));
                }
                is_within = true;
            } else if line.contains(&self.end) {
                if !is_within {
                    return Err(format!("has `{}` without `{}`", self.end, self.begin));
                }
                is_within = false;
            } else if !is_within {
                kept += line;
            }
        }
        if is_within {
            Err(format!("has `{}` without `{}`", self.begin, self.end))
        } else {
            Ok(kept)
        }
    }
}

/// Whether it is a notebook in which nbgrader gives points to any cell.
pub fn is_source(file: &File) -> bool {
    let has_points = |cell: &Cell| is_set(cell, "grade") || is_set(cell, "task");
    notebook::is_one(&file.path)
        && Notebook::parse(&file.text()).is_ok_and(|it| it.cells.iter().any(has_points))
}

fn is_set(cell: &Cell, flag: &str) -> bool {
    cell.metadata["nbgrader"][flag] == true
}

/// `folder` is where the notebook lies. The error names it.
pub fn sheet_of(file: &File, folder: &Path) -> Result<Sheet, String> {
    let path = &file.path;
    let Notebook { cells, metadata } =
        Notebook::parse(&file.text()).map_err(|why| format!("{path} is no notebook: {why}"))?;
    let language = metadata["kernelspec"]["language"].as_str().unwrap_or("python");
    if !language.to_lowercase().contains("python") {
        return Err(format!("{path} is in {language}, and only Python notebooks can be run"));
    }
    let markers = Markers::around(folder);
    let mut sheet = Sheet {
        notebook: base_name(path).to_owned(),
        assignment: base_name(folder_of(path).trim_end_matches('/')).to_owned(),
        ..Sheet::default()
    };
    let mut names = HashSet::new();
    for (number, cell) in (1..).zip(&cells) {
        let in_cell = |what: String| format!("cell {number} of {path} {what}");
        let cell = staff_cell(cell, &markers).map_err(in_cell)?;
        if !cell.name.is_empty() && !names.insert(cell.name.clone()) {
            return Err(in_cell(format!("has the grade_id `{}` of an earlier one", cell.name)));
        }
        sheet.cells.push(cell);
    }
    Ok(sheet)
}

fn staff_cell(cell: &Cell, markers: &Markers) -> Result<StaffCell, String> {
    let [grade, solution, locked, task] =
        ["grade", "solution", "locked", "task"].map(|flag| is_set(cell, flag));
    let name = cell.metadata["nbgrader"]["grade_id"].as_str();
    let name = name.filter(|_| grade || solution || locked || task).unwrap_or_default();
    let (is_code, has_solution) =
        (cell.kind == CellKind::Code, markers.solution.is_in(&cell.source));
    let whole = markers.solution.cut_from(&markers.scheme.cut_from(&cell.source)?)?;
    let open = markers.hidden.cut_from(&whole)?;
    let is_marked = task || grade && (solution || !is_code);
    let role = if !is_code {
        CellRole::Text
    } else if solution || has_solution && !grade {
        CellRole::Answer
    } else if grade || locked && open != whole {
        CellRole::Test
    } else if locked {
        CellRole::Given
    } else {
        CellRole::Code
    };
    let points = if grade || task { points_of(cell)? } else { 0.0 };
    if name.is_empty() && (is_marked || role == CellRole::Test) {
        return Err("is graded, but has no grade_id".to_owned());
    }
    if role == CellRole::Test && has_solution {
        return Err("is a test, but has a solution in it".to_owned());
    }
    if role.is_the_staffs() && regex!(r"(?m)^\s*#+\s*(HASHED\s+)?AUTOTEST\s").is_match(&whole) {
        let advice = "write them out with `nbgrader generate_assignment --source_with_tests`, \
            and name the notebook in source_with_tests/";
        return Err(format!("has AUTOTEST lines, which test nothing yet; {advice}"));
    }
    Ok(StaffCell {
        role,
        name: name.to_owned(),
        id: cell.id.clone(),
        tests: Vec::from_iter(
            (role == CellRole::Test).then(|| test_of(name, points, whole, &open)),
        ),
        // Without markers, all of an answer is the solution.
        text: if solution && !has_solution { String::new() } else { open },
        marks: Some(points).filter(|points| is_marked && *points > 0.0),
    })
}

/// The first schema allows a string, even an empty one.
fn points_of(cell: &Cell) -> Result<f64, String> {
    let written = &cell.metadata["nbgrader"]["points"];
    let points = match written {
        Value::Null => Some(0.0),
        Value::String(text) if text.trim().is_empty() => Some(0.0),
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    points.filter(|it| it.is_finite() && *it >= 0.0).ok_or(format!("has {written} for its points"))
}

fn test_of(name: &str, points: f64, whole: String, open: &str) -> CellTest {
    let has_open_code = open.lines().map(str::trim).any(|line| {
        let is_remark = line.starts_with('#') || regex!(r#"^["']{3}.*["']{3}$"#).is_match(line);
        !line.is_empty() && !is_remark
    });
    let is_visible = has_open_code || whole == open;
    let given = |source: &str| serde_json::json!([points, source]);
    CellTest {
        test: Test {
            id: name.to_owned(),
            weight: Some(points),
            visible: Some(is_visible),
            ..Test::default()
        },
        whole: given(&whole),
        open: is_visible.then(|| given(open)),
    }
}

/// What nbgrader would hand out with the notebooks of a folder. In one that also serves for other
/// things (`is_shared`), that is only what their code names.
pub fn support(
    folder: &Path,
    notebooks: &[&File],
    is_shared: bool,
) -> Result<Vec<File>, Diagnostic> {
    let parsed = notebooks.iter().flat_map(|file| Notebook::parse(&file.text()));
    let cells = parsed.flat_map(|it| it.cells).filter(|cell| cell.kind == CellKind::Code);
    let code = String::from_iter(cells.map(|cell| cell.source + "\n"));
    let entries =
        std::fs::read_dir(folder).map_err(|error| Diagnostic::io("read", folder, error))?;
    let mut files = Vec::new();
    for path in entries.flatten().map(|entry| entry.path()) {
        let name = file_name(&path);
        if is_hidden_or_litter(&name) || name == CONFIG_FILE || is_shared && !names(&code, &name) {
            continue;
        }
        let within = if path.is_dir() { format!("{name}/") } else { String::new() };
        files.extend(files_in(&path)?.iter().map(|file| file.at(format!("{within}{}", file.path))));
    }
    files.retain(|file| !notebook::is_one(&file.path));
    files.sort();
    Ok(files)
}

/// Whether code imports a file or a folder, or has its name at the start of a path.
fn names(code: &str, name: &str) -> bool {
    let (module, name) =
        (regex::escape(name.strip_suffix(".py").unwrap_or(name)), regex::escape(name));
    let pattern = format!(
        r#"(?m)^\s*(from|import)\s+([\w., ]+, *)?{module}\b|(["']|^[%!].* )(\./)?{name}(["'/\s])"#
    );
    Regex::new(&pattern).is_ok_and(|pattern| pattern.is_match(code))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(source: &str, nbgrader: Value, config: &str) -> Result<StaffCell, String> {
        let metadata = json!({ "nbgrader": nbgrader });
        let cell =
            Cell { kind: CellKind::Code, source: source.into(), metadata, ..Cell::default() };
        staff_cell(&cell, &Markers::of(config))
    }

    #[test]
    fn no_solution_is_kept_and_hidden_lines_are_set_apart() {
        let answer = json!({ "solution": true, "grade_id": "a" });
        let marked = "def f():\n  # BEGIN SOLUTION\n  return 1\n  # END SOLUTION\n";
        assert_eq!(read(marked, answer.clone(), "").unwrap().text, "def f():\n");
        assert_eq!(read("x = 1", answer, "").unwrap().text, "");
        let config = "# c.X.begin_test_delimeter = 'no'\nc.X.begin_test_delimeter = 'HIDE'\nc.X.end_test_delimeter = \"SHOW\"";
        let test = json!({ "grade": true, "grade_id": "t", "points": "1.5" });
        let mixed = read("a\n# HIDE\nb\n# SHOW", test.clone(), config).unwrap();
        assert_eq!(mixed.tests[0].open, Some(json!([1.5, "a\n"])));
        let hidden = read("\"\"\"Checks f.\"\"\"\n# HIDE\nb\n# SHOW", test, config).unwrap();
        assert_eq!((hidden.tests[0].test.visible, &hidden.tests[0].open), (Some(false), &None));
    }

    #[test]
    fn what_would_leak_or_test_nothing_is_refused() {
        let test = json!({ "grade": true, "grade_id": "t", "points": 1 });
        for source in ["# BEGIN HIDDEN TESTS\nb", "b\n# END HIDDEN TESTS", "### AUTOTEST f(1)"] {
            assert!(read(source, test.clone(), "").is_err(), "{source}");
        }
        assert!(read("a", json!({ "grade": true, "grade_id": "t", "points": -1 }), "").is_err());
    }
}
