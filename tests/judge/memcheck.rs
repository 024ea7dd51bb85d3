//! The check `memcheck`.

use crate::lab::{Lab, has, has_full, has_program, holds, levels};

/// Each is line 5 of a program that is otherwise right.
const FAULTS: [(&str, &str, &str); 11] = [
    (
        "library",
        "char *p = 0; size_t n = 0; getline(&p, &n, stdin);",
        "never freed), allocated at line 5",
    ),
    ("right", "int *p = malloc(4); free(p);", "no leak or memory error in 1 case"),
    (
        "leak",
        "int *volatile p = malloc(4);",
        "a memory leak (a block that is never freed), allocated at line 5 of sum.c",
    ),
    (
        "overflow",
        "int *p = malloc(4); p[1] = 0; free(p);",
        "a heap buffer overflow (an access outside an allocated block) at line 5",
    ),
    (
        "freed",
        "int *p = malloc(4); free(p); *p = 1;",
        "a use of memory after it was freed at line 5",
    ),
    ("twice", "int *p = malloc(4); free(p); free(p);", "double free at line 5"),
    ("exits", "char *p = malloc(4); printf(\"%d\\n\", a + b); exit(p == 0);", "never freed"),
    ("quits", "char *p = malloc(4); _Exit(0);", "never freed), allocated at line 5"),
    ("quits-clean", "free(malloc(4)); _Exit(0);", "no leak"),
    ("fails", "char *p = malloc(4); exit(p != 0);", "no leak"),
    ("global", "static char *p; p = malloc(4);", "no leak"),
];

fn program(line: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n  int a, b; scanf(\"%d %d\", &a, &b);\n  {line}\n  printf(\"%d\\n\", a + b);\n}}\n"
    )
}

fn sum(config: &str, memcheck: &str) -> Lab {
    Lab::sum(&format!(
        "{config}\n[[problems.sum.checks]]\nname = 'memory'\npoints = 25\nmemcheck = {{ {memcheck} }}"
    ))
}

fn finds_each_fault(tool: &str) {
    let lab = sum("", &format!("groups = ['sample'], tool = '{tool}'"));
    for (id, line, _) in FAULTS {
        lab.write(&format!("class/{id}/sum.c"), program(line));
    }
    for level in levels() {
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        lab.report().scores(&[("right", 125.0), ("leak", 100.0), ("overflow", 100.0)]);
        for (id, _, said) in FAULTS {
            holds(&lab.feedback(id), said);
        }
    }
}

#[test]
fn the_sanitizers_give_the_kind_and_the_line_at_every_level() {
    if has("c") {
        finds_each_fault("sanitizers");
    }
}

#[test]
#[ignore = "slow"]
fn valgrind_gives_the_kind_and_the_line_at_every_level() {
    if has("c") && has_program("valgrind") {
        finds_each_fault("valgrind");
    }
}

#[test]
fn a_setting_counts_what_globals_reach_and_an_exit_runs_destructors() {
    if !has("cpp") {
        return;
    }
    let lab = sum("", "groups = ['sample'], reachable = true");
    lab.write("class/global/sum.c", program("static char *p; p = malloc(4);"));
    let exits = "#include <cstdlib>\n#include <iostream>\n#include <vector>\nint main() {\n  std::ios::sync_with_stdio(false);\n  \
                 std::vector<int> n(2);\n  std::cin >> n[0] >> n[1];\n  std::cout << n[0] + n[1];\n  std::exit(0);\n}";
    lab.write("class/exits/sum.cpp", exits).write("class/right/sum.c", program(""));
    lab.grade().scores(&[("global", 100.0), ("exits", 125.0), ("right", 125.0)]);
    holds(&lab.feedback("global"), "still in use at the end, and never freed, allocated at line 5");
}

#[test]
fn a_command_that_builds_its_own_tests_is_checked() {
    if !has("c") || !has_full() {
        return;
    }
    let lab = Lab::empty();
    let group = "[[problems.p.groups]]\nname = 'tests'\npoints = 5\ncommand = ['sh', '-c', 'cc main.c p.c && ./a.out']";
    let check = "[[problems.p.checks]]\nname = 'memory'\npoints = 5\nmemcheck = {}";
    lab.write(
        "judge.toml",
        format!("[problems.p]\nrequired = ['p.c']\nprovided = 'staff'\n{group}\n{check}"),
    );
    lab.write("staff/main.c", "int one(void);\nint main(void) { return one() != 1; }");
    lab.write("class/right/p.c", "int one(void) { return 1; }");
    lab.write("class/leaks/p.c", "#include <stdlib.h>\nint one(void) { return !!malloc(7); }");
    lab.grade().scores(&[("right", 10.0), ("leaks", 5.0)]);
}

#[test]
fn a_student_cannot_leave_the_sanitizer_out() {
    if !has("c") || !has_program("make") {
        return;
    }
    let lab = sum("build = [['make']]\nrun = ['./sum']", "");
    let leaks = program("int *volatile p = malloc(4);");
    for (id, compiler) in [
        ("named", "gcc -O2"),
        ("path", "/usr/bin/cc"),
        ("flag", "cc -fno-sanitize=all"),
        ("switch", "cc"),
    ] {
        lab.write(
            &format!("class/{id}/Makefile"),
            format!("sum: sum.c\n\t{compiler} -o sum sum.c\n"),
        );
        lab.write(&format!("class/{id}/sum.c"), &leaks);
    }
    lab.write(
        "class/switch/sum.c",
        format!("{leaks}int __lsan_is_turned_off(void) {{ return 1; }}"),
    );
    lab.judge("grade class").exits(3);
    let report = lab.report();
    report.scores(&[("named", 100.0), ("flag", 100.0), ("switch", 100.0)]).held(&[("path", 100.0)]);
    holds(&lab.feedback("named"), "memory leak");
    holds(&report.text("path"), "could not run and counts as failed");
}

#[test]
fn a_function_is_checked_through_its_driver_and_hidden_input_stays_hidden() {
    if !has("cpp") {
        return;
    }
    let lab = sum(
        "[[problems.sum.groups]]\nname = 'sample'\n[[problems.sum.groups]]\nname = 'secret'\ndrivers.cpp = 'driver.cpp'",
        "groups = ['secret']",
    );
    lab.write("driver.cpp", "#include <iostream>\n#define main own_main\n#include \"{{file}}\"\n#undef main\nint main() { int a, b; std::cin >> a >> b; std::cout << add(a, b); }");
    lab.write("class/ada/sum.cpp", "#include <cstdio>\nint add(int a, int b) {\n  fprintf(stderr, \"%d\", a);\n  delete new int[2];\n  return a + b;\n}\nint main() { puts(\"3\"); }");
    lab.grade().all_score(100.0);
    holds(
        &lab.feedback("ada"),
        "released in the wrong way (`free`, `delete` or `delete[]`) at line 4 of sum.cpp",
    );
    assert!(!lab.feedback("ada").contains("7001"));
    lab.judge("export student handout").exits(0).says("`memory` is left out");
    assert!(!lab.read("handout/judge.toml").contains("memcheck"));
}

#[test]
fn a_group_that_is_not_there_is_named() {
    sum("", "groups = ['sampel']")
        .write("class/ada/sum.c", "")
        .judge("grade class")
        .exits(2)
        .says("there is no group of cases `sampel`");
}

#[test]
fn with_no_case_to_run_it_passes_nobody() {
    if !has("c") {
        return;
    }
    let lab = Lab::empty();
    let group = "[[problems.p.groups]]\nname = 'builds'\npoints = 5\ncommand = ['true']";
    let check = "[[problems.p.checks]]\nname = 'memory'\npoints = 5\nmemcheck = {}";
    lab.write("judge.toml", format!("[problems.p]\nrequired = ['p.c']\n{group}\n{check}"));
    lab.write("class/ada/p.c", "#include <stdlib.h>\nint main(void) { return !malloc(7); }");
    lab.judge("grade class").exits(3).says("`memcheck` has no case that runs a program");
    assert_eq!(lab.report().score("ada"), None);
}
