//! Projects: finding the root, the staff's files, and whose fault a failed build is.

use std::process::Command;

use crate::lab::{Lab, Ran, SUM, has, has_program, holds, levels, utf16};

const RIGHT: &str = "#include \"twice.h\"\nint twice(int x) { return 2 * x; }\n";
const WRONG: &str = "#include \"twice.h\"\nint twice(int x) { return x; }\n";
const MAIN: &str = "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int x; scanf(\"%d\", &x); printf(\"%d\\n\", twice(x)); }\n";
const MAKE: &str = "build = [['make', 'twice']]\nrun = ['./twice']\n";

fn twice(config: &str) -> Lab {
    let lab = Lab::empty();
    lab.write(
        "judge.toml",
        format!("[problems.twice]\nrequired = ['twice.c']\nprovided = 'staff'\n{config}"),
    );
    lab.write("staff/twice.h", "int twice(int x);\n").write("staff/main.c", MAIN);
    lab.write(
        "staff/Makefile",
        "twice: main.o twice.o\n\t$(CC) -o $@ $^\ncheck: twice\n\ttest `echo 4 | ./twice` = 8\n",
    );
    lab.case("twice/sample/1", "21\n", "42\n");
    lab
}

fn has_make() -> bool {
    has("c") && has_program("make")
}

#[test]
fn the_root_is_found_however_the_work_is_wrapped() {
    if !has_make() {
        return;
    }
    for config in [MAKE, ""] {
        let lab = twice(config);
        lab.write("class/flat/twice.c", RIGHT).write("class/deep/Lab 3/final/src/twice.c", RIGHT);
        lab.write("class/capital/Twice.C", utf16(&RIGHT.replace("twice.h", "Twice.H")));
        lab.write("class/renamed/twice (1).c", RIGHT);
        lab.write("class/backup/twice.c", RIGHT).write("class/backup/old/twice.c", WRONG);
        lab.write("class/own-main/twice.c", RIGHT)
            .write("class/own-main/main.c", "int main(void) { return 1; }");
        lab.write("class/own-make/twice.c", RIGHT)
            .write("class/own-make/GNUmakefile", "twice:\n\tfalse\n");
        lab.write("class/extra/twice.c", RIGHT).write("class/extra/twice_old.c", WRONG);
        let report = lab.grade();
        report.all_score(100.0);
        holds(&report.text("backup"), "may have meant old/twice.c");
        holds(&lab.feedback("own-main"), "the staff's version was used in place of main.c");
        holds(&lab.feedback("renamed"), "twice (1).c was taken as twice.c");
    }
}

#[test]
fn a_missing_file_is_named() {
    if !has_make() {
        return;
    }
    let lab = twice(MAKE);
    lab.write(
        "judge.toml",
        lab.read("judge.toml").replace("['twice.c']", "['twice.c', 'README.md']"),
    );
    lab.write("class/none/queue.c", RIGHT)
        .write("class/some/twice.c", RIGHT)
        .write("class/other/README.md", "hi");
    let report = lab.grade();
    report.scores(&[("none", 0.0), ("some", 100.0), ("other", 0.0)]);
    assert_eq!(report.work("none")["status"], "missing");
    holds(&lab.feedback("none"), "the required files twice.c and README.md were not handed in");
    holds(&lab.feedback("some"), "the required file README.md was not handed in");
    holds(&lab.feedback("other"), "the required file twice.c was not handed in");
}

#[test]
fn what_a_student_built_is_never_graded() {
    if !has_make() {
        return;
    }
    let lab = twice(MAKE);
    for (name, text) in lab.tree("staff") {
        lab.write(&format!("class/stale/{}", name.display()), text);
    }
    lab.write("class/stale/twice.c", RIGHT);
    Ran::of(Command::new("make").current_dir(lab.path("class/stale"))).exits(0);
    lab.write("class/stale/twice.c", WRONG);
    lab.write("class/script/twice.c", WRONG).write("class/script/twice", "#!/bin/sh\necho 42\n");
    lab.grade().all_score(0.0);
}

#[test]
fn a_failed_build_is_the_students_unless_the_reference_fails_too() {
    if !has_make() {
        return;
    }
    let lab = twice(&format!("{MAKE}reference = 'answer.c'"));
    lab.write("answer.c", RIGHT).write("class/ada/twice.c", "int twice(int x) {\n  return y;\n}\n");
    let report = lab.grade();
    assert_eq!(report.work("ada")["status"], "compile-error");
    holds(&lab.feedback("ada"), "It does not build: twice.c:2:10: error:");

    lab.write("staff/Makefile", "twice:\n\tcc main.c twice.c -lsecret_library\n");
    lab.judge("grade class").exits(3).says("the reference solution fails here too");
    assert_eq!(lab.report().score("ada"), None);
}

#[test]
fn a_build_that_makes_no_program_is_a_compile_error() {
    if !has_make() {
        return;
    }
    let lab = Lab::sum("build = [['make']]\nrun = ['./sum']");
    lab.write("class/ada/lab/Makefile", "all:\r\n\tcc -o other sum.c\r\n")
        .write("class/ada/lab/sum.c", "int main(void) {}");
    lab.write("class/bo/Makefile", "all:\n\techo junk > sum\n").write("class/bo/sum.c", "");
    let report = lab.grade();
    holds(&lab.feedback("ada"), "It does not build: error: the build did not make ./sum");
    assert_eq!(report.verdicts("bo")[0], "runtime-error");
}

#[test]
fn a_command_runs_in_the_built_tree_at_every_level() {
    if !has_make() {
        return;
    }
    let group =
        "[[problems.twice.groups]]\nname = 'check'\nvisible = true\ncommand = ['make', 'check']";
    for config in [MAKE, ""] {
        let lab = twice(&format!("{config}{group}"));
        std::fs::remove_dir_all(lab.path("fixtures")).unwrap();
        lab.write("class/right/twice.c", RIGHT).write("class/wrong/twice.c", WRONG);
        for level in levels() {
            lab.judge(&format!("grade class --isolation {level}")).exits(0);
            lab.report().scores(&[("right", 100.0), ("wrong", 0.0)]);
        }
        holds(&lab.feedback("wrong"), "The command exits with code 2.");
        holds(&lab.feedback("wrong"), "| test `echo 4 | ./twice` = 8");
    }
}

#[test]
fn a_staff_main_wins_over_one_left_in_the_students_file() {
    if has("c") {
        let lab = twice("");
        lab.write("class/ada/twice.c", format!("{RIGHT}int main(void) {{ return twice(1); }}\n"));
        lab.grade().all_score(100.0);
    }
}

#[test]
fn a_header_can_be_all_the_work() {
    if !has("cpp") {
        return;
    }
    let main =
        "#include <iostream>\n#include \"twice.h\"\nint main() { std::cout << twice(21); }\n";
    let by_driver = "files = ['twice.h']\n[[problems.twice.groups]]\nname = 'sample'\ndrivers = { cpp = 'staff/main.cpp' }";
    for config in ["required = ['twice.h']\nprovided = 'staff'", by_driver] {
        let lab = Lab::empty();
        lab.write("judge.toml", format!("[problems.twice]\n{config}"))
            .write("staff/main.cpp", main);
        lab.case("twice/sample/1", "", "42\n");
        lab.write("class/right/twice.h", "template <class T> T twice(T x) { return x + x; }\n");
        lab.write("class/wrong/twice.h", "template <class T> T twice(T x) { return x; }\n");
        lab.grade().scores(&[("right", 100.0), ("wrong", 0.0)]);
    }
}

#[test]
fn a_support_header_is_there_for_the_build() {
    if has("c") {
        let lab = Lab::empty();
        lab.write("judge.toml", "[problems.twice]\nsupport = ['twice.h']").case(
            "twice/sample/1",
            "21\n",
            "42\n",
        );
        let header = "#define twice(x) (2 * (x))\n";
        lab.write("twice.h", header).write("class/ada/twice.c", MAIN);
        lab.write("class/copy/twice.c", MAIN).write("class/copy/twice.h", header);
        lab.grade().all_score(100.0);
    }
}

#[test]
fn jars_are_on_the_class_path_and_a_librarys_main_is_not_the_program() {
    if !has("java") {
        return;
    }
    let lab = Lab::sum("required = ['Sum.java']\nprovided = 'staff'");
    lab.write(
        "lib/Adder.java",
        "public class Adder { public static int add(int a, int b) { return a + b; } }",
    );
    lab.write("staff/In.java", "class In { static java.util.Scanner s = new java.util.Scanner(System.in);\n public static void main(String[] a) {} }");
    let script =
        "javac lib/Adder.java && mkdir staff/lib && jar cf staff/lib/adder.jar -C lib Adder.class";
    Ran::of(Command::new("sh").args(["-c", script]).current_dir(lab.path(""))).exits(0);
    let sum = "public class Sum { public static void main(String[] a) { System.out.println(Adder.add(In.s.nextInt(), In.s.nextInt())); } }";
    lab.write("class/ada/Lab/src/Sum.java", sum)
        .write("class/ada/Lab/src/SumTest.java", "import org.junit.Test; class SumTest {}");
    lab.write("class/ada/Lab/bin/Sum.class", b"\xca\xfe\xba\xbe");
    lab.grade().all_score(100.0);
}

#[test]
fn a_staff_script_starts_the_students_module() {
    if !has("python3") {
        return;
    }
    for config in ["", "run = ['python3', 'check.py']"] {
        let lab = Lab::sum(&format!("required = ['lib/adder.py']\nprovided = 'staff'\n{config}"));
        lab.write(
            "staff/check.py",
            "from lib.adder import add\nprint(add(*map(int, input().split())))\n",
        );
        lab.write(
            "class/nested/hw/lib/adder.py",
            "def add(a, b): return a + b\nif __name__ == '__main__': print('mine')\n",
        );
        lab.write("class/flat/adder.py", "from .plus import plus as add\n")
            .write("class/flat/plus.py", "plus = int.__add__\n");
        lab.grade().all_score(100.0);
    }
}

#[test]
fn a_languages_own_custom_build_blames_the_student() {
    if has_make() {
        let lab = Lab::sum(
            "[languages.c]\nsupport = ['Makefile']\nbuild = ['sh', '-c', 'make -s && cp sum {out}/program']",
        );
        lab.write("class/ada/Makefile", "sum: sum.c\n")
            .write("class/ada/sum.c", "int main(void) { oops }");
        assert_eq!(lab.grade().work("ada")["status"], "compile-error");
    }
}

#[test]
fn mistakes_in_a_project_are_named() {
    for (config, error) in [
        ("build = [['make']]", "say how to start the program"),
        ("run = []", "a command needs a program"),
        ("build = [['make all']]\nrun = ['./a']", "a command is a list of words"),
        ("run = ['make', '&&', './a']", "not read by a shell"),
        ("reference = 'staff/main.c'", "every program can read this folder"),
        (
            "[[problems.twice.groups]]\nname = 'sample'\ncommand = ['true']",
            "runs a `command`, so it has no case sample/1",
        ),
        (
            "[[problems.twice.groups]]\nname = 'a'\ncommand = ['true']\nexpect = ['exit']",
            "takes no `expect`",
        ),
    ] {
        twice(config).write("class/ada/twice.c", RIGHT).judge("grade class").exits(2).says(error);
    }
    for leftover in ["twice.c", "twice.o"] {
        let lab = twice(MAKE);
        lab.write(&format!("staff/{leftover}"), "").write("class/ada/twice.c", RIGHT);
        lab.judge("grade class").exits(2).says("would replace the student's twice.c");
    }
    for (folder, config) in
        [("staff", ""), ("fixtures/twice/sample/1.files", ""), (".", "support = ['twice']\n")]
    {
        let lab = twice(&format!("{config}{MAKE}"));
        lab.write(&format!("{folder}/twice"), b"\x7fELF").write("class/ada/twice.c", RIGHT);
        lab.judge("grade class").exits(2).says("replace the student's build");
    }
    let lab = twice("build = [['no-such-tool']]\nrun = ['./a']");
    lab.write("class/ada/twice.c", RIGHT)
        .judge("grade class")
        .exits(3)
        .says("no-such-tool is not installed");
    lab.judge("export gradescope").says("the autograder needs `no-such-tool`");
}

#[test]
fn the_file_that_uses_the_others_is_started() {
    if !has("python3") {
        return;
    }
    for main in ["main.py", "start.py"] {
        let lab = Lab::sum(&format!("required = ['account.py', '{main}']"));
        lab.write("class/ada/account.py", "def ask(): return map(int, input().split())");
        lab.write(&format!("class/ada/{main}"), "import account\nprint(sum(account.ask()))");
        lab.grade().all_score(100.0);
    }
}

#[test]
fn checks_read_the_work_and_nothing_that_lies_beside_it() {
    if !has_make() {
        return;
    }
    let check =
        "[[problems.twice.checks]]\nname = 'no-goto'\npoints = 10\nforbid.constructs = ['goto']";
    for config in [MAKE, ""] {
        let lab = twice(&format!("{config}{check}"));
        lab.write(
            "staff/Makefile",
            "twice: twice.c\n\t$(CC) -o $@ $(filter-out lab%, $(wildcard *.c))\n",
        );
        lab.write("class/beside/twice.c", RIGHT)
            .write("class/beside/lab2.c", "int main(void) { a: goto a; }");
        lab.write(
            "class/hides/twice.c",
            "int doubled(int);\nint twice(int x) { return doubled(x); }",
        );
        lab.write("class/hides/other.c", "int doubled(int x) { goto a; a: return 2 * x; }");
        lab.write("class/final/twice.c", WRONG).write(
            "class/final/twice_final.c",
            format!("static {}", &RIGHT[RIGHT.find("int").unwrap()..]),
        );
        let report = lab.grade();
        report.scores(&[("beside", 110.0), ("hides", 100.0)]);
        assert!(!report.text("beside").contains("may have meant"));
        holds(&report.text("final"), "may have meant twice_final.c");
    }
}

#[test]
fn any_required_file_may_have_the_function_and_an_override_may_mend_just_one() {
    if !has("python3") {
        return;
    }
    let lab = Lab::empty();
    let group = |name: &str| {
        format!("[[problems.p.groups]]\nname = '{name}'\nfunction = '{name}'\npoints = 1\n")
    };
    let checks = "[[problems.p.checks]]\nname = 's'\npoints = 1\nsignatures = ['f(x)', 'g(x)']\n\
                  [[problems.p.checks]]\nname = 'n'\npoints = 1\nfile_name = 'b.py'";
    lab.write(
        "judge.toml",
        format!(
            "[problems.p]\nrequired = ['a.py', 'shop/b.py']\n{}{}{checks}",
            group("f"),
            group("g")
        ),
    );
    lab.case("p/f/1", "[1]", "1").case("p/g/1", "[1]", "2");
    lab.write("class/ada/a.py", "def f(x): return x").write("class/ada/shop/k.py", "K = 2");
    lab.write("class/ada/shop/b.py", "from .k import K\ndef g(x): return K * x")
        .grade()
        .all_score(4.0);
    lab.write("class/ada/a.py", "def f(x): return -x").write("fix/a.py", "def f(x): return x");
    lab.write(
        "overrides.toml",
        "[[override]]\nstudent = 'ada'\nfile = 'fix/a.py'\nreason = 'a slip'",
    );
    lab.judge("grade class --overrides overrides.toml").exits(0);
    lab.report().all_score(4.0);
}

#[test]
fn several_projects_each_take_their_own_files() {
    if !has("python3") {
        return;
    }
    let lab = Lab::empty();
    lab.write(
        "judge.toml",
        "[problems.part1]\nrequired = ['main.py']\n[problems.part2]\nrequired = ['main.py']",
    );
    lab.case("part1/1", "", "1").case("part2/1", "", "2").write("staff/notes.txt", "");
    lab.write("class/both/lab3_part1/main.py", "print(1)")
        .write("class/both/lab3_part2/main.py", "print(2)");
    lab.write("class/one/part1/main.py", "print(1)");
    let report = lab.grade();
    report.scores(&[("both", 200.0), ("one", 100.0)]);
    assert_eq!(report.student("both")["attention"], serde_json::json!([]));
    holds(&report.text("one"), "though it is named for another");

    lab.write(
        "judge.toml",
        "[problems.part1]\nprovided = 'staff'\n[problems.part2]\nprovided = 'staff'",
    );
    lab.write("fixtures/part2/1.ans", "1").write("class/loose/part1.py", "print(1)");
    lab.grade().scores(&[("loose", 100.0)]);
}

#[test]
fn leftovers_are_made_anew_and_their_folders_stay() {
    if !has_make() {
        return;
    }
    let lab = twice(MAKE);
    lab.write("staff/Makefile", "twice: twice.i\n\tcc -c -o obj/twice.o twice.i\n\tcc -o bin/a main.c obj/twice.o\n\tcp bin/a $@\ntwice.i: twice.c\n\tcc -E -o $@ $<\n");
    std::fs::create_dir(lab.path("staff/bin")).unwrap();
    for (id, source) in [("right", RIGHT), ("wrong", WRONG)] {
        lab.write(&format!("class/{id}/twice.c"), source)
            .write(&format!("class/{id}/obj/twice.o"), "");
        lab.write(&format!("class/{id}/twice.i"), "int twice(int x) { return 2 * x; }");
    }
    lab.grade().scores(&[("right", 100.0), ("wrong", 0.0)]);
}

#[test]
fn what_the_machine_lacks_is_not_charged_to_the_student() {
    if !has_make() {
        return;
    }
    let lab = twice(MAKE);
    lab.write("class/ada/twice.c", RIGHT)
        .write("staff/Makefile", "twice:\n\tabsent-cc -o twice *.c\n");
    lab.judge("grade class").exits(3).says("calls `absent-cc`, which the sandbox lacks");

    let lab = twice(
        "reference = 'answer.c'\n[[problems.twice.groups]]\nname = 'sample'\n[[problems.twice.groups]]\nname = 't'\ncommand = ['make', 'absent']",
    );
    lab.write("answer.c", RIGHT).write("class/ada/twice.c", RIGHT);
    lab.judge("grade class").exits(3).says("the reference solution fails here too");
}

#[test]
fn work_that_is_also_the_reference_is_not_missing() {
    if has("c") {
        let lab = twice("reference = 'class/ada/twice.c'");
        lab.write("class/ada/twice.c", RIGHT).write("class/bo/twice.c", RIGHT);
        lab.judge("grade class").exits(3).says("give the config a copy");
    }
}

#[test]
fn a_package_that_an_ide_added_is_left_out() {
    if has("java") {
        let lab = Lab::sum("required = ['Calc.java']\nprovided = 'staff'");
        let main = "class Main { public static void main(String[] a) { var s = new java.util.Scanner(System.in); System.out.println(Calc.add(s.nextInt(), s.nextInt())); } }";
        let calc = "package edu.lab3;\nimport edu.lab3.Plus;\npublic class Calc { static int add(int a, int b) { return Plus.of(a, b); } }";
        lab.write("staff/Main.java", main).write("class/ada/Lab/src/edu/lab3/Calc.java", calc);
        lab.write(
            "class/ada/Lab/src/edu/lab3/Plus.java",
            "package edu.lab3;\nclass Plus { static int of(int a, int b) { return a + b; } }",
        );
        lab.grade().all_score(100.0);
        lab.write("staff/Main.java", format!("package edu.lab3;\n{main}")).grade().all_score(100.0);
    }
}

#[test]
fn a_copy_of_the_reference_is_refused_wherever_a_program_could_read_it() {
    let suite = "[[problems.sum.groups]]\nname = 'unit'\nsuite = { framework = 'unittest', files = ['staff'] }";
    let before_its_tests_are_listed = (suite, &["reference"][..]);
    let provided = ("provided = 'staff'", &["grade class", "export student"][..]);
    for (keys, commands) in [provided, before_its_tests_are_listed] {
        for copy in ["staff/sum.py~", "staff/old/answer.txt"] {
            let lab = Lab::sum(&format!("required = ['sum.py']\nreference = 'solution'\n{keys}"));
            lab.write("solution/sum.py", SUM)
                .write("class/ada/sum.py", SUM)
                .write(copy, utf16(SUM));
            for command in commands {
                lab.judge(command).exits(2).says("solution has a source that programs can read");
            }
        }
    }
    let lab = Lab::sum("required = ['sum.py']\nreference = 'solution'\nprovided = 'staff'");
    lab.write("solution/sum.py", SUM).write("class/ada/sum.py", SUM);
    lab.write("solution/helper.py", "x = 1").write("staff/helper.py", "x = 1");
    lab.grade().all_score(100.0);
}

#[test]
fn another_version_of_a_file_is_its_rival_though_nothing_is_required() {
    let lab = Lab::sum("run = ['python3', 'hw.py']\n");
    let starter = "def add(a, b):\n    pass\n";
    let finished = "def add(a, b):\n    return a + b\nprint(add(*map(int, input().split())))\n";
    lab.write("class/copy/hw.py", starter).write("class/copy/hw (1).py", finished);
    lab.write("class/draft/hw.py", finished).write("class/draft/hw_old.py", starter);
    lab.grade_and_hold().held(&[("copy", 0.0)]).scores(&[("draft", 100.0)]);
    let choice = "[[override]]\nstudent = 'copy'\nreason = 'asked'\nchoose = { sum = 'hw (1).py' }";
    lab.write("overrides.toml", choice).grade().all_score(100.0);
    holds(&lab.feedback("copy"), "hw (1).py was taken as hw.py");
}
