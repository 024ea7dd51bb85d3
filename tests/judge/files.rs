//! Right work does not fail on a guess about its files.

use crate::archives::zip;
use crate::lab::*;

const C_SUM: &str = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

/// A right program that first needs an expression to be `'ok'`.
fn needing(expression: &str) -> String {
    format!("import glob, os\nassert ({expression}) == 'ok'\n{SUM}")
}

fn hand_in(lab: &Lab, id: &str, files: &[(&str, &str)]) {
    for (path, text) in files {
        lab.write(&format!("class/{id}/{path}"), text);
    }
}

/// What staff are asked to look at.
fn attention(report: &Report, id: &str) -> String {
    report.student(id)["attention"].to_string()
}

fn notes(report: &Report, id: &str) -> String {
    report.work(id)["notes"].to_string()
}

#[test]
fn a_students_own_files_come_along() {
    let lab = Lab::sum("");
    let students = [
        ("listed", "open('data/' + os.listdir('data')[0]).read()", "data/x.txt"),
        ("globbed", "open(glob.glob('*/*')[0]).read()", "pages/a.html"),
        ("page", "open('page.html').read()", "page.html"),
        ("story", "open('story.md').read()", "story.md"),
        ("picture", "open('logo.png').read()", "logo.png"),
        ("hidden", "open('.settings').read()", ".settings"),
        ("packed", "open('words.gz').read()", "words.gz"),
        ("computed", "open('sdrow'[::-1]).read()", "words"),
    ];
    for (id, expression, path) in students {
        let files = [("sum.py", &*needing(expression)), (path, "ok")];
        hand_in(&lab, id, &files);
        lab.write(&format!("class/{id}-zipped.zip"), zip(&files));
    }
    let plugin = needing("__import__('steps.' + os.listdir('steps')[0][:-3], fromlist='v').v");
    hand_in(&lab, "plugin", &[("sum.py", &plugin), ("steps/first.py", "v = 'ok'")]);
    let report = lab.grade();
    report.all_score(100.0);
    for id in ["listed", "globbed", "page", "packed-zipped"] {
        assert!(!report.text(id).contains("not used"), "{}", report.text(id));
    }
}

#[test]
fn a_tools_folder_is_told_by_its_marks() {
    let lab = Lab::sum("");
    for name in ["target", "venv", "build", "lib"] {
        let program = format!("from {name} import v\n{}", needing("v"));
        let files = [("sum.py", &*program), (&*format!("{name}/__init__.py"), "v = 'ok'")];
        hand_in(&lab, name, &files);
        lab.write(&format!("class/{name}-zipped.zip"), zip(&files));
    }
    let made = [
        ("sum.py", SUM),
        ("env/pyvenv.cfg", ""),
        ("env/bin/sum.py", "input(1)"),
        ("target/CACHEDIR.TAG", ""),
        ("target/sum.py", "input(2)"),
        ("out/CMakeCache.txt", ""),
        ("out/sum.py", "input(3)"),
    ];
    hand_in(&lab, "tools", &made);
    lab.write("class/tools-zipped.zip", zip(&made));
    hand_in(&lab, "inside", &[("venv/pyvenv.cfg", ""), ("venv/sum.py", SUM)]);
    let report = lab.grade();
    report.all_score(100.0);
    for id in ["tools", "tools-zipped"] {
        holds(&report.text(id), "target/ was not used: it is a folder that a tool made");
    }
}

#[test]
fn files_over_the_limit_are_named_and_flagged_if_the_program_fails() {
    let lab = Lab::sum("");
    let large = "x".repeat(2 << 20);
    hand_in(&lab, "needs", &[("sum.py", &format!("open('gib'[::-1])\n{SUM}")), ("big", &large)]);
    hand_in(&lab, "spare", &[("sum.py", SUM), ("big", &large)]);
    hand_in(&lab, "essay", &[("sum.py", "print(1)"), ("essay.pdf", &large)]);
    hand_in(&lab, "only", &[("essay.pdf", "%PDF-")]);
    let report = lab.grade();
    holds(&attention(&report, "needs"), "the program ran without big");
    holds(&report.text("spare"), "over the limit on such files");
    assert_eq!([attention(&report, "spare"), attention(&report, "essay")], ["[]", "[]"]);
    assert_eq!(report.work("only")["status"], "missing");
    holds(&attention(&report, "only"), "essay.pdf was not used: it is a document");
}

#[test]
fn the_assignments_files_win_in_any_case() {
    let lab = Lab::sum("input_file = 'numbers.txt'");
    let reading = |name| format!("print(sum(map(int, open('{name}').read().split())))");
    hand_in(&lab, "stale", &[("sum.py", &reading("numbers.txt")), ("numbers.txt", "1 2")]);
    hand_in(&lab, "cased", &[("sum.py", &reading("Numbers.txt")), ("Numbers.txt", "1 2")]);
    hand_in(&lab, "folder", &[("sum.py", SUM), ("numbers.txt/old.txt", "1 2")]);
    lab.grade().all_score(100.0);
}

#[test]
fn data_is_found_as_on_a_mac_or_on_windows() {
    let lab = Lab::sum("");
    let students = [
        ("file", "open('Data.txt').read()", "data.txt"),
        ("folder", "open(os.path.join('Data', 'X.txt')).read()", "data/x.txt"),
        ("listed", "open('DATA/' + os.listdir('DATA')[0]).read()", "data/x.txt"),
        ("backslash", r"open('data\\x.txt').read()", "data/x.txt"),
        ("raw", r"open(r'.\Data\new.txt').read()", "data/new.txt"),
        ("numbered", "open(f'Level{1}.txt').read()", "level1.txt"),
        ("both", "open('T.txt', 'w').write('ok') and open('t.txt').read()", "other.txt"),
    ];
    for (id, expression, path) in students {
        hand_in(&lab, id, &[("sum.py", &needing(expression)), (path, "ok")]);
    }
    let above = needing(r"open('..\\Data\\x.txt').read()");
    hand_in(&lab, "above", &[("src/sum.py", &above), ("data/x.txt", "ok")]);
    let report = lab.grade();
    report.all_score(100.0);
    holds(&notes(&report, "file"), "`Data.txt` for data.txt");
    for id in report.ids() {
        holds(&notes(&report, id), "the case of a name matters");
        assert_eq!(attention(&report, id), "[]");
    }
}

#[test]
fn a_spelling_that_cannot_be_foreseen_is_flagged() {
    let lab = Lab::sum("");
    let program = needing("open('data.txt'.upper()).read()");
    hand_in(&lab, "ada", &[("sum.py", &program), ("data.txt", "ok")]);
    holds(&attention(&lab.grade_and_hold(), "ada"), "name data.txt in another case");
}

#[test]
fn imports_are_found_as_on_a_mac_or_on_windows() {
    let lab = Lab::sum("");
    if has("c") {
        let twice = format!("#include \"Add.h\"\n#include \"add.h\"\n{C_SUM}");
        hand_in(&lab, "c", &[("sum.c", &twice), ("add.h", "#pragma once\nint one = 1;")]);
        let nested = format!("#include \"Lib\\Add.h\"\n#include <Math.h>\n{C_SUM}");
        hand_in(&lab, "c-folder", &[("sum.c", &nested), ("lib/add.H", "")]);
    }
    if has("javascript") {
        let main = "const text = require('fs').readFileSync(0, 'utf8');\n\
                    console.log(require('./Util')(text) + require('.\\\\Lib\\\\zero'));";
        let util = "module.exports = t => t.trim().split(' ').reduce((a, b) => +a + +b);";
        let zero = "module.exports = 0;";
        hand_in(&lab, "js", &[("sum.js", main), ("util.js", util), ("lib/zero.js", zero)]);
    }
    if has("ruby") {
        let main = "require_relative 'Lib/Util'\nputs add(gets)";
        let util = "def add(line) line.split.sum(&:to_i) end";
        hand_in(&lab, "ruby", &[("sum.rb", main), ("lib/util.rb", util)]);
    }
    if has("rust") {
        let main = "mod util;\nfn main() { let mut s = String::new(); \
                    std::io::stdin().read_line(&mut s).unwrap(); println!(\"{}\", util::add(&s)); }";
        let util = "pub fn add(s: &str) -> i32 { \
                    s.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum() }";
        hand_in(&lab, "rust", &[("sum.rs", main), ("Util.rs", util)]);
    }
    hand_in(&lab, "python", &[("sum.py", &needing("open('A.txt').read()")), ("a.txt", "ok")]);
    let report = lab.grade();
    report.all_score(100.0);
    for id in report.ids() {
        holds(&notes(&report, id), "the case of a name matters");
    }
}

#[test]
fn a_standard_header_is_not_taken_for_the_students_own() {
    if !has("c") {
        return;
    }
    let lab = Lab::sum("");
    let program = format!("#include <string.h>\n{C_SUM}");
    hand_in(&lab, "ada", &[("sum.c", &program), ("String.h", "#error not this one")]);
    let report = lab.grade();
    report.all_score(100.0);
    assert_eq!(notes(&report, "ada"), "[]");
}

#[test]
fn canvas_suffixes_come_off_names_with_two_dots() {
    if !has("c") {
        return;
    }
    let lab = Lab::sum("");
    lab.write("class/ada_14_905_sum-1.c", format!("#include \"my.util.h\"\n{C_SUM}"));
    lab.write("class/ada_14_906_my-1.util.h", "");
    lab.write("class/bo_15_907_sum-1.py", needing("open('My.Page.html').read()"));
    lab.write("class/bo_15_908_my-2.page.html", "ok");
    lab.grade().all_score(100.0);
}

#[test]
fn a_capital_c_is_whichever_language_it_holds() {
    if !has("c") || !has("cpp") {
        return;
    }
    let lab = Lab::sum("");
    let only_c = format!("#include <stdlib.h>\nint *room() {{ return malloc(8); }}\n{C_SUM}");
    hand_in(&lab, "c", &[("SUM.C", &only_c)]);
    hand_in(&lab, "stream", &[("SUM.C", &format!("#include <iostream>\n{C_SUM}"))]);
    hand_in(&lab, "tag", &[("SUM.C", &format!("struct N {{ N *next; }};\n{C_SUM}"))]);
    let report = lab.grade();
    report.all_score(100.0);
    holds(&notes(&report, "c"), "SUM.C was built as C,");
}

#[test]
fn a_header_of_windows_is_explained() {
    if !has("c") {
        return;
    }
    let lab = Lab::sum("");
    hand_in(&lab, "conio", &[("sum.c", &format!("#include <conio.h>\n{C_SUM}"))]);
    hand_in(&lab, "windows", &[("sum.c", &format!("#include <Windows.h>\n{C_SUM}"))]);
    let guarded = format!("#ifdef _WIN32\n#include <conio.h>\n#endif\n{C_SUM} oops");
    hand_in(&lab, "guarded", &[("sum.c", &guarded)]);
    let report = lab.grade();
    holds(&lab.read("results/feedback/conio.txt"), "conio.h exists only on Windows");
    holds(&lab.read("results/feedback/windows.txt"), "Windows.h exists only on Windows");
    assert!(!notes(&report, "guarded").contains("Windows"));
}

#[test]
fn rivals_go_by_the_names_that_were_handed_in() {
    let lab = Lab::sum("");
    hand_in(&lab, "ada", &[("sum.py.txt", SUM), ("sum.py", "")]);
    let expected = "sum.py.txt was graded, but the student may have meant sum.py";
    holds(&attention(&lab.grade(), "ada"), expected);
}

#[test]
fn a_document_with_the_name_of_a_source_is_called_a_document() {
    let lab = Lab::sum("");
    lab.write("class/pdf/sum.py", b"%PDF-1.4\n\0\0");
    lab.write("class/word/sum.py", zip(&[("word/document.xml", SUM)]));
    lab.write("class/rtf/sum.py", format!("{{\\rtf1 {SUM}}}"));
    lab.judge("grade class").exits(3);
    hand_in(&lab, "beside", &[("sum.py", "%PDF-1.4"), ("old.py", SUM)]);
    lab.judge("grade class").exits(3);
    let report = lab.report();
    assert_eq!([report.score("pdf"), report.score("beside")], [None, Some(100.0)]);
    for (id, kind) in [("pdf", "PDF"), ("word", "Word"), ("rtf", "(RTF)"), ("beside", "PDF")] {
        holds(&attention(&report, id), &format!("{kind} document"));
        holds(&lab.read(&format!("results/feedback/{id}.txt")), &format!("{kind} document"));
    }
}

#[test]
fn a_source_beside_an_archive_that_is_not_opened_is_flagged() {
    let lab = Lab::sum("");
    let archives = ["final.rar", "final.7z", "final.tar.xz", "final.zip"];
    for name in archives {
        hand_in(&lab, &name.replace('.', "-"), &[("sum.py", "print(0)"), (name, "?")]);
    }
    let report = lab.grade_and_hold();
    for name in archives {
        holds(&attention(&report, &name.replace('.', "-")), &format!("{name} was not used"));
    }
}

#[test]
fn each_problem_is_linked_with_its_own_helpers() {
    if !has("c") {
        return;
    }
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.stack]\n[problems.calc]");
    lab.case("stack/sample/1", "", "1").case("calc/sample/1", "", "1");
    let main = |header: &str| {
        format!(
            "#include <stdio.h>\n#include \"{header}.h\"\nint main() {{ printf(\"%d\", v()); }}"
        )
    };
    let layouts = [
        ("shared", ["stack", "calc"], ["u", "u"], ["stack_ops", "stack_ops"]),
        ("folders", ["stack/main", "calc/main"], ["stack/u", "calc/u"], ["stack/u", "calc/u"]),
        ("flat", ["stack", "calc"], ["su", "cu"], ["su", "cu"]),
    ];
    for (id, mains, headers, helpers) in layouts {
        for at in 0..2 {
            let header = headers[at].rsplit('/').next().unwrap();
            lab.write(&format!("class/{id}/{}.c", mains[at]), main(header));
            lab.write(&format!("class/{id}/{}.h", headers[at]), "int v(void);");
            let helper = format!("int v(void) {{ return 1; }} // {}", helpers[at]);
            lab.write(&format!("class/{id}/{}.c", helpers[at]), helper);
        }
    }
    lab.grade().all_score(200.0);
}

#[test]
fn a_program_that_does_not_find_a_file_is_flagged() {
    let lab = Lab::sum("");
    lab.write("class/ada/sum.py", format!("open('.settings/mode')\n{SUM}"));
    lab.write("class/ada/.settings/mode", "plain");
    holds(&lab.grade().text("ada"), "did not find a file on sample/1");
}
