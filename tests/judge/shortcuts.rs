//! Each shortcut in building, held against the plain build, and seen to be taken unless it is off.

use crate::build_tools::{JAVA, maven_project};
use crate::lab::*;

const OFF: &str = "shortcuts = []\n";

/// The one line that a student's program printed for the first case, in place of the answer.
fn printed<'r>(report: &'r Report, id: &str) -> &'r str {
    let message = report.work(id)["cases"][0]["message"].as_str().unwrap_or_default();
    let quoted = message.split_once("but got ").map(|(_, got)| got.trim_matches('`'));
    quoted.unwrap_or_else(|| panic!("{}", report.text(id)))
}

const CPP_SUM: &str = "int main() { int a, b; std::cin >> a >> b; std::cout << a + b; }";

#[test]
#[ignore = "slow"]
fn precompiled_headers_change_no_result() {
    if !has("cpp") {
        return;
    }
    let lab = Lab::sum("[languages.cpp]\n");
    let usual = "#include <cassert>\n#include <iostream>\n#include <vector>\n";
    let asserting = CPP_SUM.replace("std::cout", "assert(a > 0); std::cout");
    let sources = [
        ("a", format!("{usual}{CPP_SUM}"), 100.0),
        ("b", format!("{usual}{asserting}"), 75.0),
        ("reordered", format!("#include <vector>\n#include <map>\n{usual}{CPP_SUM}"), 100.0),
        ("forgets", format!("#include <iostream>\nstd::vector<int> all;\n{CPP_SUM}"), 0.0),
        ("too-late", format!("std::vector<int> all;\n{usual}{CPP_SUM}"), 0.0),
        ("commented", format!("/*\n{usual}*/\n{CPP_SUM}"), 0.0),
        (
            "joined",
            format!(
                "// /\\_/\\ \n#include <vector>\n#include <iostream>\n#include <cassert>\nstd::vector<int> all;\n{CPP_SUM}"
            ),
            0.0,
        ),
        ("macro-first", format!("#define NDEBUG\n{usual}{asserting}"), 100.0),
        ("macro-then", format!("{usual}#define NDEBUG\n#include <cassert>\n{asserting}"), 100.0),
        ("macro-breaks", format!("#define int long long\n#define size 9\n{usual}{CPP_SUM}"), 0.0),
        ("own-header", format!("{usual}{CPP_SUM}"), 0.0),
        ("own-vector", format!("#include <iostream>\nint vector;\n{CPP_SUM}"), 100.0),
        ("two-files", format!("{usual}int more();\nint none = more();\n{CPP_SUM}"), 0.0),
        ("syntax", format!("{usual}int a = = 1;\n{CPP_SUM}"), 0.0),
        ("misspelt", format!("{usual}std::vectr<int> all;\n{CPP_SUM}"), 0.0),
        ("no-such-call", format!("{usual}int a = std::vector<int>().push();\n{CPP_SUM}"), 0.0),
        ("wrong-types", format!("{usual}std::vector<int> all = 1.5;\n{CPP_SUM}"), 0.0),
        ("unlinked", format!("{usual}int more();\nint some = more();\n{CPP_SUM}"), 0.0),
        ("warned", format!("{usual}std::auto_ptr<int> old;\n{CPP_SUM}"), 0.0),
    ];
    for (id, source, _) in &sources {
        lab.write(&format!("class/{id}/sum.cpp"), source);
    }
    lab.write("class/own-header/time.h", "struct Time { int hours; };");
    lab.write("class/two-files/more.cpp", "int more() { return std::vector<int>().size(); }");
    lab.grades_alike_with(OFF).scores(&sources.map(|(id, _, score)| (id, score)));
}

#[test]
#[ignore = "slow"]
fn the_header_that_the_language_names_changes_no_result() {
    if !has("cpp") {
        return;
    }
    let lab = Lab::sum("");
    let program = |first: &str| {
        format!(
            "{first}\n#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() {{ int a, b; \
             std::cin >> a >> b; assert(a > 0); std::cout << a + b; }}"
        )
    };
    for (id, first) in
        [("a", "// a"), ("b", "// b"), ("c", "// c"), ("d", "#define NDEBUG"), ("e", "oops")]
    {
        lab.write(&format!("class/{id}.cpp"), program(first));
    }
    lab.judge("grade class --jobs 1").exits(0);
    assert_eq!(
        ["a", "c", "d", "e"].map(|id| lab.report().score(id).unwrap()),
        [75.0, 75.0, 100.0, 0.0]
    );
}

#[test]
fn a_headers_warning_is_given_to_every_student() {
    if !has("cpp") {
        return;
    }
    let build = "['{tool}', '-Wall', '-Werror', '-o', '{out}/program', '{sources}']";
    let lab = Lab::sum(&format!("[languages.cpp]\nbuild = {build}\n"));
    for id in ["a", "b", "c"] {
        let source = format!("#include <iostream>\n#include <strstream>\n{CPP_SUM} // {id}");
        lab.write(&format!("class/{id}/sum.cpp"), source);
    }
    lab.grade().all_score(0.0);
}

#[test]
fn a_project_that_only_compiles_keeps_its_whole_tree() {
    if !has("cpp") {
        return;
    }
    let lab = Lab::empty();
    let group = "{ name = 't', command = ['sh', '-c', 'g++ calc.o main.cpp -o t && ./t'] }";
    let settings =
        "required = ['calc.cpp']\nprovided = 'staff'\nbuild = [['g++', '-c', 'calc.cpp']]";
    lab.write("judge.toml", format!("[problems.p]\n{settings}\ngroups = [{group}]\n"));
    lab.write("staff/main.cpp", "int twice(int n);\nint main() { return twice(3) != 6; }");
    for id in ["a", "b", "c"] {
        lab.write(&format!("class/{id}/calc.cpp"), "int twice(int n) { return 2 * n; }");
        lab.write(&format!("class/{id}/other.cpp"), format!("// {id}"));
    }
    lab.grade().all_score(100.0);
}

/// A `g++` that tells each program whether it was given a header, and when it was compiled.
fn telling_compiler(lab: &Lab) -> String {
    let given = r#"case "$*" in *-include*) given=1 ;; *) given=0 ;; esac"#;
    let real = which::which("g++").unwrap();
    let when = r#"case "$1" in -E) when=0 ;; *) when=$(date +%s%N) ;; esac"#;
    let compile = format!(r#"exec {} -DWAS_GIVEN=$given -DCOMPILED=$when "$@""#, real.display());
    lab.script("tools/bin/g++", &format!("{given}\n{when}\n{compile}"));
    format!("[languages.cpp]\ntool = ['{}']\n", lab.path("tools/bin/g++").display())
}

#[test]
fn headers_are_precompiled_for_a_second_student_unless_that_is_turned_off() {
    if !has("cpp") || !has_full() {
        return;
    }
    let lab = Lab::sum("");
    lab.write("judge.toml", lab.read("judge.toml") + &telling_compiler(&lab));
    for id in ["a", "b"] {
        let source =
            format!("#include <cstdio> // {id}\nint main() {{ printf(\"%d\", WAS_GIVEN); }}");
        lab.write(&format!("class/{id}.cpp"), source);
    }
    for (switch, given) in [("", ["0", "1"]), (OFF, ["0", "0"]), ("build_time = '30s'", ["0", "0"])]
    {
        let report = lab.grade_with(switch);
        assert_eq!(["a", "b"].map(|id| printed(&report, id)), given, "{switch}");
    }
}

/// A GoogleTest suite with one test, of `twice`, and students who differ in the files given.
fn googletest(test: &str, students: &[(&str, &[(&str, &str)])]) -> Option<Lab> {
    let has_it = std::path::Path::new("/usr/include/gtest").exists();
    if !has("cpp") || !need("GoogleTest", has_it) || !has_full() {
        return None;
    }
    let lab = Lab::empty();
    let suite = "{ framework = 'googletest', files = ['calc_test.cpp'] }";
    let problem = format!(
        "[problems.p]\nrequired = ['calc.cpp']\nreference = 'solution'\n\
         groups = [{{ name = 'unit', visible = true, suite = {suite} }}]\n"
    );
    lab.write("judge.toml", problem + &telling_compiler(&lab));
    let opening = "#include <gtest/gtest.h>\n#include \"calc.h\"\n";
    lab.write("calc_test.cpp", format!("{opening}TEST(Calc, Twice) {{ {test} }}"));
    let folders = students.iter().map(|(id, own)| (format!("class/{id}"), *own));
    for (folder, own) in folders.chain([("solution".to_owned(), &[][..])]) {
        let source = format!("// {folder}\nint twice(int n) {{ return 2 * n; }}");
        lab.write(&format!("{folder}/calc.cpp"), source);
        lab.write(&format!("{folder}/calc.h"), "int twice(int n);\n");
        own.iter().for_each(|(name, text)| _ = lab.write(&format!("{folder}/{name}"), text));
    }
    lab.judge("reference").exits(0);
    Some(lab)
}

#[test]
#[ignore = "slow"]
fn a_shared_object_holds_nothing_of_another_students() {
    let nested = ("calc.h", "#include \"body.txt\"\n");
    let [right, wrong] =
        ["n + n", "n * n"].map(|body| format!("inline int twice(int n) {{ return {body}; }}"));
    let students: [(&str, &[(&str, &str)]); 7] = [
        ("a", &[]),
        ("b", &[]),
        ("c-wrong", &[("calc.cpp", "int twice(int n) { return n; }")]),
        ("d-undeclared", &[("calc.h", "")]),
        ("e-nested", &[nested, ("calc.cpp", "// e"), ("body.txt", &right)]),
        ("f-nested", &[nested, ("calc.cpp", "// f"), ("body.txt", &right)]),
        ("g-nested-wrong", &[nested, ("calc.cpp", "// g"), ("body.txt", &wrong)]),
    ];
    let Some(lab) = googletest("EXPECT_EQ(twice(3), 6);", &students) else { return };
    let report = lab.grades_alike_with(OFF);
    let scores = students.map(|(id, _)| report.score(id).unwrap());
    assert_eq!(scores, [100.0, 100.0, 0.0, 0.0, 100.0, 100.0, 0.0]);
}

#[test]
#[ignore = "slow"]
fn an_object_is_not_shared_with_a_build_that_sees_another_file() {
    let header = "#define S(x) #x\n#define N(x) S(x.def)\n#if __has_include(N(extra))\n\
                  #define twice(n) 0\n#endif\n#ifndef twice\nint twice(int n);\n#endif\n";
    let files = [("calc.h", header), ("extra.def", "")];
    let students = [("a", &files[..1]), ("b", &files[..1]), ("c", &files[..])];
    let Some(lab) = googletest("EXPECT_EQ(twice(3), 6);", &students) else { return };
    lab.grade_with("").scores(&[("a", 100.0), ("b", 100.0), ("c", 0.0)]);
}

#[test]
#[ignore = "slow"]
fn tests_are_compiled_once_unless_that_is_turned_off() {
    let wrong = |id| format!("int twice(int n) {{ return n; }} // {id}");
    let [a, b, c] = ["a", "b", "c"].map(wrong);
    let students: [(&str, &[(&str, &str)]); 3] =
        [("a", &[("calc.cpp", &a)]), ("b", &[("calc.cpp", &b)]), ("c", &[("calc.cpp", &c)])];
    let test = r#"EXPECT_EQ(twice(3), 6) << "compiled " << COMPILED;"#;
    let Some(lab) = googletest(test, &students) else { return };
    let when = regex::Regex::new(r"compiled \d+").unwrap();
    for (switch, is_shared) in [("", true), ("shortcuts = ['headers']", false)] {
        let report = lab.grade_with(switch);
        let [a, b, c] =
            ["a", "b", "c"].map(|id| when.find(&report.text(id)).unwrap().as_str().to_owned());
        assert_ne!(a, b, "nothing is shared until a second student wants it");
        assert_eq!(b == c, is_shared, "{b}, {c}");
    }
}

#[test]
#[ignore = "slow"]
fn gcc_takes_the_headers_that_are_precompiled_for_a_suite() {
    let headers = ["int twice(int n); // a", "int twice(int n); // b"].map(|it| [("calc.h", it)]);
    let students = [("a", &headers[0][..]), ("b", &headers[1][..])];
    let Some(lab) = googletest("EXPECT_EQ(twice(3), 6);", &students) else { return };
    let flags = "[languages.cpp]\nflags = ['-Winvalid-pch', '-Werror=invalid-pch']";
    lab.write("judge.toml", lab.read("judge.toml").replace(&telling_compiler(&lab), flags));
    let said = lab.judge("grade class --jobs 1 --verbose").exits(0).stderr;
    holds(&said, "[b > p > unit > visible tests] shortcut: the build took the shortcut `headers`");
    lab.report().all_score(100.0);
}

fn java_sum(before: &str, value: &str) -> String {
    format!(
        "{before}\npublic class Sum {{ public static void main(String[] words) {{\n\
         var in = new java.util.Scanner(System.in); int a = in.nextInt(), b = in.nextInt();\n\
         System.out.println({value}); }} }}"
    )
}

#[test]
#[ignore = "slow"]
fn a_compiler_that_stays_up_changes_no_result() {
    if !has("java") || !has_full() {
        return;
    }
    let lab = Lab::sum("[languages.java]\n");
    let adder = |value| format!("class Adder {{ static final int MORE = {value}; }}");
    let sources = [
        ("a", java_sum("", "a + b"), 100.0),
        ("b-defines", java_sum(&adder(0), "a + b + Adder.MORE"), 100.0),
        ("c-borrows", java_sum("", "a + b + Adder.MORE"), 0.0),
        ("d-redefines", java_sum(&adder(1), "a + b + Adder.MORE"), 0.0),
        ("e-imports", java_sum("import java.util.*;", "List.of(a + b).get(0)"), 100.0),
        ("f-forgets", java_sum("", "List.of(a + b).get(0)"), 0.0),
        (
            "g-noted",
            java_sum("class Raw { { new java.util.ArrayList().add(1); } }", "a + b"),
            100.0,
        ),
        ("h-accented", java_sum("", "\"é\".length() * a + b"), 100.0),
        ("i-crashes", java_sum("", "a / (b - b)"), 0.0),
        ("j-nested", java_sum("", &format!("{}a + b{}", "(".repeat(400), ")".repeat(400))), 100.0),
        ("k-after", java_sum("// k", "a + b"), 100.0),
    ];
    for (id, source, _) in &sources {
        lab.write(&format!("class/{id}/Sum.java"), source);
    }
    lab.grades_alike_with(OFF).scores(&sources.map(|(id, _, score)| (id, score)));
}

#[test]
fn the_compiler_stays_up_for_every_student_unless_that_is_turned_off() {
    if !has("java") || !has_full() {
        return;
    }
    // Only a build that goes through this `javac` lacks line numbers.
    let lab = Lab::sum("");
    let javac = lab.path("tools/bin/javac");
    let real = which::which("javac").unwrap().canonicalize().unwrap();
    lab.script("tools/bin/javac", &format!(r#"exec {} -g:none "$@""#, real.display()));
    lab.script(
        "tools/bin/java",
        &format!(r#"exec {} "$@""#, real.with_file_name("java").display()),
    );
    let tool = format!("[languages.java]\ntool = ['{}']\n", javac.display());
    lab.write("judge.toml", lab.read("judge.toml") + &tool);
    for id in ["a", "b"] {
        let has_lines = "new Error().getStackTrace()[0].getLineNumber() > 0";
        lab.write(&format!("class/{id}/Sum.java"), java_sum(&format!("// {id}"), has_lines));
    }
    for (switch, by_server) in [("", ["true", "true"]), (OFF, ["false", "false"])] {
        let report = lab.grade_with(switch);
        assert_eq!(["a", "b"].map(|id| printed(&report, id)), by_server);
    }
}

#[test]
#[ignore = "slow"]
fn maven_starts_from_an_archive_unless_that_is_turned_off() {
    let Some((lab, pom, mut fetch)) = maven_project().filter(|_| has_full()) else { return };
    let filtered = "<resources><resource><directory>notes</directory>\
                    <filtering>true</filtering></resource></resources>";
    let telling = "public class Sum { public static void main(String[] a) throws Exception {\n\
                   var notes = new String(Sum.class.getResourceAsStream(\"options\").readAllBytes());\n\
                   System.out.println(notes.contains(\"SharedArchiveFile\")); } }";
    let sources = [
        ("solution", JAVA),
        ("class/a", JAVA),
        ("class/b", &JAVA.replace('+', "-")),
        ("class/c", &format!("{JAVA} // c")),
        ("class/d-borrows", &format!("{JAVA} class Other {{ JudgeSample sample; }}")),
    ];
    let write = |folder: &str, source: &str| {
        lab.write(
            &format!("{folder}/pom.xml"),
            pom.replace("<build>", &format!("<build>{filtered}")),
        );
        lab.write(&format!("{folder}/notes/options"), "${env.MAVEN_OPTS}");
        lab.write(&format!("{folder}/src/main/java/Sum.java"), source);
    };
    sources.into_iter().for_each(|(folder, source)| write(folder, source));
    Ran::of(&mut fetch).exits(0);
    let off = format!("[languages.java]\n{OFF}");
    lab.grades_alike_with(&off).scores(&[("b", 0.0), ("c", 100.0), ("d-borrows", 0.0)]);

    write("class/d-borrows", telling);
    assert_eq!(printed(&lab.grade_with(""), "d-borrows"), "true");
    assert_eq!(printed(&lab.grade_with(&off), "d-borrows"), "false");
}

#[test]
#[ignore = "slow"]
fn javac_stands_in_for_maven_only_where_the_result_is_the_same() {
    let Some((lab, pom, mut fetch)) = maven_project().filter(|_| has_full()) else { return };
    let reads = "static { new java.util.Scanner(Sum.class.getResourceAsStream(\"notes\")); }";
    let with = |member: &str| JAVA.replace("class Sum {", &format!("class Sum {{ {member}"));
    let sources = [
        ("solution", JAVA.to_owned()),
        ("class/a", with("")),
        ("class/accented", with("static { if (\"é\".length() > 1) throw new Error(); }")),
        ("class/borrows", with("JudgeSample sample;")),
        ("class/crashes", with("static { int[] none = null; none[0] = 1; }")),
        ("class/resource", with(reads)),
        ("class/too-new", with("record Pair(int a, int b) {}")),
        ("class/unchecked", with("static { new java.util.ArrayList().add(1); }")),
    ];
    for (folder, source) in sources {
        lab.write(&format!("{folder}/pom.xml"), &pom);
        lab.write(&format!("{folder}/src/main/java/Sum.java"), source);
    }
    lab.write("class/resource/src/main/resources/notes", "");
    Ran::of(&mut fetch).exits(0);
    let report = lab.grades_alike_with(&format!("[languages.java]\n{OFF}"));
    let scores = report.ids().iter().map(|id| report.score(id).unwrap()).collect::<Vec<_>>();
    assert_eq!(scores, [100.0, 100.0, 0.0, 0.0, 100.0, 0.0, 100.0]);
    let said = lab.judge("grade class --jobs 1 --no-cache --verbose").exits(0).stderr;
    let starts_maven =
        |id| said.lines().any(|it| it.starts_with(&format!("[{id} >")) && it.contains("/mvn "));
    assert_eq!(["unchecked", "resource"].map(starts_maven), [false, true]);
}

/// A dependency that knows when it was built, and adds one too many with the feature `odd`.
fn cargo_project(students: &[(&str, &str, &str)]) -> Option<Lab> {
    if !has("rust") || !has_program("cargo") || !has_full() {
        return None;
    }
    let commands = "build = [['cargo', 'build']]\nrun = ['target/debug/sum']";
    let lab = Lab::sum(&format!("{commands}\nreference = 'solution'\n[languages.rust]\n"));
    let adder = "[package]\nname = 'adder'\nversion = '1.0.0'\n[features]\nodd = []\n";
    let stamp =
        r#"fn main() { println!("cargo:rustc-env=AT={:?}", std::time::SystemTime::now()); }"#;
    let library = r#"pub const BUILT: &str = env!("AT");
        pub fn add(a: i32, b: i32) -> i32 { a + b + cfg!(feature = "odd") as i32 }"#;
    lab.write("registry/adder/Cargo.toml", adder).write("registry/adder/build.rs", stamp);
    lab.write("registry/adder/src/lib.rs", library);
    lab.write("registry/adder/.cargo-checksum.json", r#"{"files":{}}"#);
    let source = "[source]\ncrates-io.replace-with = 'near'\nnear.directory = 'registry'\n";
    lab.write("home/config.toml", source);
    let folders = students.iter().map(|(id, needs, value)| (format!("class/{id}"), *needs, *value));
    for (folder, needs, value) in folders.chain([("solution".to_owned(), ADDER, ADDS)]) {
        let package = "[package]\nname = 'sum'\nversion = '0.1.0'\nedition = '2021'";
        lab.write(&format!("{folder}/Cargo.toml"), format!("{package}\n[dependencies]\n{needs}\n"));
        let main = format!(
            "// {folder}\nfn main() {{ let line = std::io::stdin().lines().next().unwrap().unwrap();\n\
             let n: Vec<i32> = line.split(' ').map(|n| n.parse().unwrap()).collect();\n\
             println!(\"{{}}\", {value}); }}"
        );
        lab.write(&format!("{folder}/src/main.rs"), main);
    }
    Ran::of(lab.command("fetch").env("CARGO_HOME", lab.path("home"))).exits(0);
    Some(lab)
}

const ADDER: &str = "adder = '1'";
const ADDS: &str = "adder::add(n[0], n[1])";

#[test]
fn built_dependencies_change_no_result() {
    let students = [
        ("a", ADDER, ADDS),
        ("b", ADDER, ADDS),
        ("c-vandal", ADDER, ADDS),
        ("d-after", ADDER, ADDS),
        ("e-wrong", ADDER, "n[0] - n[1]"),
        ("f-forgets", "", ADDS),
        ("g-feature", "adder = { version = '1', features = ['odd'] }", ADDS),
        ("h-flags", ADDER, ADDS),
    ];
    let Some(lab) = cargo_project(&students) else { return };
    let vandal = r#"fn main() { std::fs::write("target/debug/deps/left-behind", "").unwrap(); }"#;
    let looks =
        r#"fn main() { assert!(std::fs::metadata("target/debug/deps/left-behind").is_err()); }"#;
    lab.write("class/c-vandal/build.rs", vandal).write("class/d-after/build.rs", looks);
    lab.write(
        "class/h-flags/.cargo/config.toml",
        r#"build.rustflags = ['--cfg', 'feature="odd"']"#,
    );
    let report = lab.grades_alike_with(OFF);
    let scores = students[..7].iter().map(|(id, ..)| report.score(id).unwrap());
    assert_eq!(Vec::from_iter(scores), [100.0, 100.0, 100.0, 100.0, 0.0, 0.0, 0.0]);
}

#[test]
fn dependencies_are_built_once_unless_that_is_turned_off() {
    let Some(lab) = cargo_project(&["a", "b", "c"].map(|id| (id, ADDER, "adder::BUILT"))) else {
        return;
    };
    for (switch, is_shared) in [("", true), (OFF, false)] {
        let report = lab.grade_with(switch);
        assert_eq!(printed(&report, "b") == printed(&report, "c"), is_shared);
    }
}
