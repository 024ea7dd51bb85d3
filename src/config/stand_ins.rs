//! Refuses a build product among the staff's files that would be graded in place of each student's.
//!
//! A tool or a library of the staff's own is made from none of the required files, and is left alone.

use std::collections::HashSet;
use std::path::Path;

use memchr::memmem;
use regex::regex;

use crate::basics::Diagnostic;
use crate::files::{File, archive, base_name, is_header, is_machine_code, stem_and_extension};
use crate::settings::Project;

/// When a file of the staff's is put into a student's tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Given {
    /// The build may still make it anew.
    BeforeTheBuild,
    /// It replaces what the build made.
    ToEachRun,
}

/// `place` says where the config has the `files`.
pub fn refuse(
    project: &Project,
    files: &[File],
    given: Given,
    place: &str,
) -> Result<(), Diagnostic> {
    for file in files {
        let replaced = match required_source_of(file, project) {
            Some(source) => source,
            None if replaces_the_build(file, project, given) => "build",
            None => continue,
        };
        let message = format!("{} in {place} would replace the student's {replaced}", file.path);
        return Err(Diagnostic::new(message)
            .help("it was left by a build; take it out, so that each student's own is graded"));
    }
    Ok(())
}

/// The required file that this was compiled from, if anything could run it in that one's place.
fn required_source_of<'p>(file: &File, project: &'p Project) -> Option<&'p str> {
    let is_in_use = is_machine_code(&file.bytes)
        && (is_library(file)
            || is_started(file, project)
            || !recipes_for(file, project).is_empty());
    let is_its_source = |source: &&String| {
        is_named_as_made_from(file, source) || is_in_use && holds_code_of(file, source)
    };
    project.required.iter().find(is_its_source).map(String::as_str)
}

/// As `calc.o` is for `calc.c`. A jar names its classes so.
fn is_named_as_made_from(file: &File, source: &str) -> bool {
    let (stem, extension) = stem_and_extension(source);
    let products: &[&str] = match extension {
        "java" | "kt" if file.extension() == "jar" => {
            return archive::has_classes_of(&file.bytes, &HashSet::from([stem.to_owned()]))
                == Some(true);
        }
        _ if is_header(source) => &["gch"],
        "py" => &["pyc", "pyd", "so"],
        "ts" => &["js", "mjs", "cjs"],
        _ => &["o", "class"],
    };
    // More may come between the two, as in `calc.c.o` and `calc.cpython-313.pyc`.
    let rest = base_name(&file.path).strip_prefix(stem);
    products.contains(&file.extension())
        && rest.is_some_and(|rest| {
            rest.starts_with('.') && !regex!(r"^\.(test|spec|config)\.").is_match(rest)
        })
}

/// A compiler notes the name of each source among the symbols. Any program may have had a `main`.
fn holds_code_of(file: &File, source: &str) -> bool {
    let name = base_name(source);
    let is_after = |mark: char| memmem::find(&file.bytes, format!("{mark}{name}\0").as_bytes());
    let is_compiled = regex!(r"\.(c|cc|cpp|cxx|s|S|f90|go|rs)$").is_match(name);
    is_compiled && !name.starts_with("main.") && is_after('\0').or_else(|| is_after('/')).is_some()
}

fn is_library(file: &File) -> bool {
    regex!(r"\.(o|obj|a|lib|dll|dylib|so(\.[0-9]+)*)$").is_match(&file.path)
}

fn is_started(file: &File, project: &Project) -> bool {
    let path = file.path.trim_end_matches(".exe");
    project.all_commands().any(|command| command[0].trim_start_matches("./") == path)
}

/// Whether it is what a build is there to make, and would be taken as made.
fn replaces_the_build(file: &File, project: &Project, given: Given) -> bool {
    let is_run = is_started(file, project) || project.paths_in_run().any(|it| it == file.path);
    let is_built = is_machine_code(&file.bytes) || file.extension() == "jar";
    if !is_run && !is_built {
        return false;
    }
    let stems = || project.required.iter().map(|path| stem_and_extension(path).0);
    let is_namesake = is_built && stems().any(|stem| stem == stem_and_extension(&file.path).0);
    let mut outputs = project.tools.iter().flat_map(|tool| &tool.outputs);
    let is_an_output = outputs.any(|folder| Path::new(&file.path).starts_with(folder));
    let stands_in = |recipe: &Recipe| {
        let may_read_the_work = recipe.text.contains(['$', '*'])
            || project.required.iter().any(|path| recipe.text.contains(base_name(path)));
        (given == Given::ToEachRun || recipe.may_be_skipped) && (is_run || may_read_the_work)
    };
    is_run && !project.build.is_empty() && (is_namesake || is_an_output)
        || recipes_for(file, project).iter().any(stands_in)
}

/// How a build makes a file.
struct Recipe {
    text: String,
    /// It has no prerequisites, so a file that is there counts as up to date.
    may_be_skipped: bool,
}

/// The commands that write it with `-o`, and the rules for it in the staff's makefiles.
fn recipes_for(file: &File, project: &Project) -> Vec<Recipe> {
    let is_it = |word: &str| word.trim_start_matches("./") == file.path;
    let mut recipes = Vec::new();
    for command in project.build.iter().map(|command| command.join(" ")) {
        if regex!(r"-o\s*([^\s;]+)").captures_iter(&command).any(|found| is_it(&found[1])) {
            recipes.push(Recipe { text: command, may_be_skipped: false });
        }
    }
    let of_staff = project.provided.iter().chain(&project.test_files);
    for makefile in of_staff.filter(|it| regex!(r"[Mm]akefile$|\.mk$").is_match(&it.path)) {
        let text = with_variables_filled(&makefile.text().replace("\\\n", " "));
        for rule in regex!(r"(?m)^([^\t\n#:=]+):([^=\n]*)$((?:\n\t.*)*)").captures_iter(&text) {
            if rule[1].split_whitespace().any(is_it) {
                let may_be_skipped =
                    rule[2].split(['#', ';', '|']).next().unwrap_or_default().trim().is_empty();
                recipes.push(Recipe { text: rule[0].to_owned(), may_be_skipped });
            }
        }
    }
    recipes
}

/// Fills in a makefile's variables, each by its last plain assignment.
fn with_variables_filled(makefile: &str) -> String {
    let assignments = regex!(r"(?m)^(\w+)[ \t]*[:?]*=[ \t]*([^#\n]*)").captures_iter(makefile);
    let assignments = Vec::from_iter(assignments.map(|found| found.extract::<2>().1));
    let mut text = makefile.to_owned();
    for [name, value] in assignments.into_iter().rev() {
        for written in [format!("$({name})"), format!("${{{name}}}")] {
            text = text.replace(&written, value.trim());
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRIPPED: &[u8] = b"\x7fELF";
    const OF_CALC: &[u8] = b"\x7fELF\0calc.c\0";

    /// The student's file is `required`, `make` builds it, and `./app` runs it.
    fn is_refused(required: &str, makefile: &str, file: File, given: Given) -> bool {
        let project = Project {
            required: vec![required.to_owned()],
            provided: vec![File::new("Makefile", makefile.as_bytes())],
            build: vec![vec!["make".to_owned()]],
            run: vec!["./app".to_owned()],
            ..Project::default()
        };
        refuse(&project, &[file], given, "`provided`").is_err()
    }

    #[test]
    fn what_was_built_from_the_work_is_refused_and_the_staffs_own_is_not() {
        let rows: [(&str, &str, &str, &[u8], bool); 16] = [
            ("calc.c", "", "app", OF_CALC, true),
            ("calc.c", "", "libx.a", b"!<arch>\n\0calc.c\0", true),
            ("calc.c", "", "obj/calc.c.o", b"", true),
            ("calc.c", "tests: t.c calc.c\n\tcc $^", "tests", OF_CALC, true),
            ("calc.c", "A = app\nB := $(A)\n${B}:\n\t./compile", "app", STRIPPED, true),
            ("calc.c", "app:\n\t./compile", "app", b"#!/bin/sh", true),
            ("calc.c", "libx.so:\n\tcc -shared *.c", "libx.so", STRIPPED, true),
            ("calc.py", "", "calc.cpython-313-x86_64-linux-gnu.so", STRIPPED, true),
            ("calc.ts", "", "out/calc.js", b"", true),
            ("calc.ts", "", "calc.test.js", b"", false),
            ("calc.c", "REF = ./calc-ref", "calc-ref", OF_CALC, false),
            ("calc.c", "libcalc.so: calc.c", "app", b"\x7fELF\0driver.c\0", false),
            ("calc.c", "app: main.c calc.c\n\tcc $^", "libcalc.a", b"!<arch>\n\0mycalc.c\0", false),
            ("calc.c", "tool:\n\tcc -o tool tool.c", "tool", STRIPPED, false),
            ("calc.h", "", "calc.o", b"\x7fELF\0calc.h\0", false),
            ("main.c", "", "libx.a", b"!<arch>\n\0main.c\0", false),
        ];
        for (required, makefile, path, bytes, wanted) in rows {
            let file = File::new(path, bytes);
            assert_eq!(
                is_refused(required, makefile, file, Given::BeforeTheBuild),
                wanted,
                "{path}"
            );
        }
    }

    #[test]
    fn what_a_build_would_make_anew_is_refused_if_it_comes_after_the_build() {
        let is_refused =
            |given| is_refused("calc.c", "app: calc.c", File::new("app", STRIPPED), given);
        assert!(is_refused(Given::ToEachRun) && !is_refused(Given::BeforeTheBuild));
    }
}
