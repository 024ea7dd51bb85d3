//! `judge init --from`

use std::process::Command;

use crate::lab::{Lab, Ran, Report, SUM, has, has_program, holds, utf16};

const WRONG: &str = "print(3)\n";

fn having(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::empty();
    for (name, text) in files {
        lab.write(&format!("old/{name}"), text);
    }
    lab
}

#[track_caller]
fn draft(lab: &Lab) -> Ran {
    lab.judge("init new --from old").exits(0)
}

fn grade(lab: &Lab) -> Report {
    lab.judge("grade class --config new").exits(0);
    lab.report()
}

#[test]
fn pairs_alone_are_an_assignment_however_they_are_named_and_saved() {
    let lab = having(&[("input/input00.txt", "1 2\n"), ("output/output00.txt", "3\n")]);
    lab.write("old/sample/1.in", utf16("2 2\n")).write("old/sample/1.out", "\u{feff}4\r\n");
    lab.write("old/more/7", "3 4").write("old/more/7.a", "7").write("old/notes.txt", "to do");
    lab.write("old/9.in", "5 5").write("old/9.expected", "10").write("old/9.out", "from a run");
    lab.write("old/lonely.in", "1 1");
    draft(&lab).says("4, such as").says("Not used: 9.out, lonely.in, notes.txt");
    lab.write("class/ada/sum.py", SUM).write("class/bo/sum.py", WRONG);
    grade(&lab).scores(&[("ada", 100.0), ("bo", 25.0)]);
    holds(&lab.feedback("bo"), "2 2");
    assert!(!lab.feedback("bo").contains("5 5"));
}

#[test]
fn the_solution_writes_the_goldens_that_are_missing_and_no_others() {
    let lab = having(&[("sum_solution.py", SUM), ("sum.py", "# your code\n"), ("gen.py", WRONG)]);
    lab.write("old/tests/1.in", "1 2\n").write("old/tests/1.out", "3  \n\n");
    lab.write("old/tests/2.in", "20 22\n").write("old/submissions/ada/sum.py", WRONG);
    draft(&lab)
        .says("sum_solution.py, in Python 3")
        .says("full marks")
        .says("The starter code earns 0 / 100")
        .says("Not used: gen.py");
    assert_eq!(lab.read("new/fixtures/sum/secret/1.ans"), "3  \n\n");
    assert_eq!(lab.read("new/fixtures/sum/secret/2.ans"), "42\n");
    lab.judge("grade new/fixtures/submissions --config new --fail-under 100").exits(0);
}

#[test]
fn a_stub_is_not_taken_for_the_solution() {
    let lab = having(&[("main.py", "print(input())\n"), ("answer_key.py", SUM), ("1.in", "1 2\n")]);
    draft(&lab).says("Not used: main.py");
    assert_eq!(lab.read("new/fixtures/old/secret/1.ans"), "3\n");
}

#[test]
fn a_solution_that_disagrees_with_an_output_is_said_to() {
    let lab = having(&[("sum.py", SUM), ("1.in", "1 2\n"), ("1.out", "4\n")]);
    lab.judge("init new --from old").exits(1).says("does not get full marks").says("secret/1");
    assert_eq!(lab.read("new/fixtures/sum/secret/1.ans"), "4\n");
}

#[test]
fn a_solution_alone_gets_one_case_and_says_so_if_it_needs_input() {
    let lab = having(&[("hello.py", "print('hello')\n"), ("sum.py", SUM)]);
    lab.judge("init new --from old/hello.py").exits(0).says("one with no input");
    assert_eq!(lab.read("new/fixtures/hello/sample/1.ans"), "hello\n");
    lab.judge("init other --from old/sum.py").exits(1).says("EOFError").says("not ready");
}

#[test]
fn goldens_that_one_fixed_output_would_match_are_not_accepted() {
    let lab = having(&[("copy.py", "open('out.txt', 'w').write(input())\n"), ("1.in", "a\n")]);
    lab.judge("init new --from old").exits(1).says("the same output: nothing");
    lab.write("old/copy.py", "print('usage: copy FILE')\n").write("old/2.in", "b\n");
    lab.judge("init other --from old").exits(1).says("the same output: `usage: copy FILE");
}

#[test]
fn a_solution_that_prints_at_random_is_found_out() {
    let lab = having(&[("dice.py", "import os\nprint(os.urandom(9).hex())\n"), ("1.in", "1\n")]);
    lab.judge("init new --from old").exits(1).says("does not get full marks");
}

#[test]
fn a_visible_suite_gets_only_the_files_that_it_uses() {
    let test = |data: &str| {
        format!(
            "import unittest, one\nclass T(unittest.TestCase):\n    def test_a(self):\n        \
             self.assertEqual(open('tests/{data}').read(), one.ONE)\n"
        )
    };
    let lab = having(&[
        ("one.py", "ONE = '1'\n"),
        ("tests/test_public.py", &test("first.txt")),
        ("tests/test_more.py", &test("second.txt")),
        ("tests/first.txt", "1"),
        ("tests/second.txt", "1"),
        ("tests/one_solution.py", "ONE = '1'\n"),
    ]);
    draft(&lab).says("Not used: tests/one_solution.py");
    lab.judge("export student handout --config new").exits(0);
    let given = Vec::from_iter(lab.tree("handout/tests").into_iter().map(|(path, _)| path));
    assert_eq!(given, ["first.txt", "test_public.py"].map(std::path::PathBuf::from));
}

#[test]
fn the_program_is_the_students_even_where_tests_reach_only_a_part_of_it() {
    let test = "import unittest, add\nclass T(unittest.TestCase):\n    def test_a(self):\n        \
                self.assertEqual(add.both(1, 2), 3)\n";
    let lab = having(&[
        ("main.py", "import add\nprint(add.both(*map(int, input().split())))\n"),
        ("add.py", "def both(a, b):\n    return a + b\n"),
        ("test_add.py", test),
        ("1.in", "2 2\n"),
    ]);
    draft(&lab).says("Students hand in  add.py and main.py\n");
}

#[test]
fn a_draft_in_the_instructors_own_folder_changes_nothing_there() {
    let lab = having(&[("solution/sum.py", SUM), ("1.in", "1 2\n"), ("1.out", "3\n")]);
    let before = lab.tree("old");
    lab.judge("init old --from old").exits(0);
    let after = lab.tree("old");
    assert!(before.iter().all(|file| after.contains(file)));
    lab.judge("init old --from old").exits(2).says("an assignment already");
}

#[test]
fn helpers_and_data_come_along_with_a_solution() {
    let main = "import rates\nprint(rates.of(input()))\n";
    let rates = "def of(name):\n    return dict(map(str.split, open('data/rates.txt')))[name]\n";
    let lab = having(&[("main.py", main), ("rates.py", rates), ("data/rates.txt", "eur 2\n")]);
    lab.write("old/in1.txt", "eur\n").write("old/out1.txt", "2\n");
    draft(&lab).says("main.py and rates.py").says("data/rates.txt");
    lab.write("class/ada/main.py", "print(open('data/rates.txt').read().split()[1])\n");
    grade(&lab).scores(&[("ada", 100.0)]);
}

#[test]
fn unit_tests_become_suites_and_only_public_ones_are_visible() {
    let test = |name: &str, value: u32| {
        format!(
            "import unittest\nfrom twice import twice\nclass T(unittest.TestCase):\n    def \
             test_{name}(self):\n        self.assertEqual(twice({value}), 2 * {value})\n"
        )
    };
    let lab = having(&[
        ("solution/twice.py", "def twice(n):\n    return 2 * n\n"),
        ("starter/twice.py", "def twice(n):\n    pass\n"),
        ("wrong/twice.py", "def twice(n):\n    return n\n"),
        ("tests/test_public.py", &test("one", 1)),
        ("tests/test_more.py", &test("large", 7001)),
        ("run_tests.py", "import unittest\nunittest.main()\n"),
        ("setup.sh", "apt-get install python3\n"),
    ]);
    draft(&lab)
        .says("for unittest, visible")
        .says("The starter code earns 0 / 100")
        .says("Not used: run_tests.py, setup.sh, wrong/twice.py");
    lab.write("class/ada/twice.py", "def twice(n):\n    return 2\n");
    grade(&lab).scores(&[("ada", 50.0)]);
    assert!(!lab.feedback("ada").contains("7001"));
}

#[test]
fn a_makefile_gives_the_build_and_what_students_start_with_is_provided() {
    if !has("c") || !has_program("make") {
        return;
    }
    let main = "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; scanf(\"%d %d\", \
                &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
    let lab = having(&[
        ("Makefile", "BIN = adder\nall: $(BIN)\n$(BIN): main.o add.o\n\t$(CC) -o $@ $^\n"),
        ("main.c", main),
        ("add.h", "int add(int, int);\n"),
        ("add.c", "int add(int a, int b) { return 0; }\n"),
        ("solution/add.c", "int add(int a, int b) { return a + b; }\n"),
        ("tests/1.in", "1 2\n"),
        ("tests/2.in", "0 0\n"),
        ("add_fast.c", "int add(int a, int b) { return b + a; }\n"),
    ]);
    draft(&lab)
        .says("`make adder`")
        .says("then `./adder` is run")
        .says("Students hand in  add.c\n")
        .says("starter code earns 50 / 100");
    assert!(!lab.path("new/staff/add_fast.c").exists());
    lab.write("class/ada/add.c", lab.read("old/add.c"));
    grade(&lab).scores(&[("ada", 50.0)]);
}

#[test]
fn a_makefiles_own_tests_are_used_where_there_are_no_others() {
    if !has_program("make") {
        return;
    }
    let makefile = "test:\n\techo 1 2 | python3 sum.py | sh tests/is3.sh\n";
    let lab = having(&[("Makefile", makefile), ("sum.py", SUM), ("tests/is3.sh", "grep -qx 3\n")]);
    draft(&lab).says("`make test`");
    lab.write("class/ada/sum.py", SUM).write("class/bo/sum.py", "print(4)\n");
    grade(&lab).scores(&[("ada", 100.0), ("bo", 0.0)]);
}

#[test]
fn folders_with_a_solution_and_cases_each_are_several_problems() {
    let lab = having(&[("hw/Part 1/sum.py", SUM), ("hw/Part 2/echo.py", "print(input())\n")]);
    lab.write("old/hw/Part 1/1.in", "1 2\n").write("old/hw/Part 2/1.in", "word\n");
    let pack = ["-m", "zipfile", "--create", "hw.zip", "old/hw"];
    Ran::of(Command::new("python3").args(pack).current_dir(&lab.0)).exits(0);
    lab.judge("init zipped --from hw.zip").exits(0);
    draft(&lab).says("Problem `part-1`").says("Problem `part-2`");
    assert_eq!(lab.read("zipped/judge.toml"), lab.read("new/judge.toml"));
    lab.write("class/ada/sum.py", SUM).write("class/ada/echo.py", WRONG);
    grade(&lab).scores(&[("ada", 100.0)]);
}

#[test]
fn what_is_unclear_is_refused_and_nothing_is_written() {
    let test = "def test_a():\n    assert True\n";
    let refused: [(&[(&str, &str)], &str); 8] = [
        (&[("solutions/p1.py", SUM), ("solutions/p2.py", SUM), ("1.in", "1")], "unclear which"),
        (&[("a.py", SUM), ("first.in", "1"), ("1.out", "1")], "first.in has no output, and 1.out"),
        (
            &[("a.py", SUM), ("ref.py", SUM), ("test_a.py", &format!("import a, ref\n{test}"))],
            "use both",
        ),
        (&[("notes.txt", "hello")], "no solution, no unit tests"),
        (&[("test_sum.py", test)], "has no solution"),
        (&[("a.py", SUM), ("b.py", "print(input())"), ("1.in", "1 2")], "which of a.py and b.py"),
        (&[("1.in", "1"), ("input1.txt", "2"), ("1.out", "1")], "the same file of one case"),
        (&[("solution/a.py", SUM), ("a_sol.py", WRONG)], "seem to be the solution"),
    ];
    for (files, reason) in refused {
        let lab = having(files);
        lab.judge("init new --from old").exits(2).says(reason);
        assert!(!lab.path("new").exists());
    }
}

#[test]
fn a_language_that_is_not_known_is_named_and_nothing_is_drafted() {
    for (extension, said) in
        [("jl", "is Julia, a language"), ("gleam", "seems to be in a language")]
    {
        let lab = Lab::empty();
        lab.write(&format!("old/solution/twice.{extension}"), "twice(x) = 2x");
        lab.write(&format!("old/test_twice.{extension}"), "check(twice(1), 2)");
        let said = format!("solution/twice.{extension} {said} that judge does not know");
        lab.judge("init new --from old").exits(2).says(&said);
        assert!(!lab.path("new").exists());
    }
    draft(&having(&[("1.scm", "(+ 1 2)"), ("1.out", "3")])).says("1, such as");
}

#[test]
fn a_template_with_stubs_says_what_is_still_needed() {
    let test = "import unittest, add\nclass T(unittest.TestCase):\n    def test_a(self):\n        \
                self.assertEqual(add.both(1, 2), 3)\n";
    for stub in ["add.py", "starter/add.py"] {
        let lab = having(&[(stub, "def both(a, b):\n    pass\n"), ("test_add.py", test)]);
        draft(&lab).says("Put a solution in solution/add.py");
        assert!(!lab.path("new/solution").exists());
        lab.write("new/solution/add.py", "def both(a, b):\n    return a + b\n");
        lab.judge("reference --config new").exits(0);
    }
}

#[test]
fn starter_code_that_passes_every_test_is_found_out() {
    let lab = having(&[("starter/sum.py", WRONG), ("solution/sum.py", SUM)]);
    lab.write("old/1.in", "1 2\n");
    lab.judge("init new --from old").exits(1).says("the starter code gets full marks");
}

#[test]
fn a_case_may_be_a_command_with_its_errors_and_exit_code() {
    let show = "import sys\ntry: print(open(sys.argv[1]).read() if sys.argv[1:] else input(), end='')\n\
                except OSError: sys.exit('no file')\n";
    let lab = having(&[
        ("show.py", show),
        ("tests/1.run", "./show missing\n"),
        ("tests/1.desc", "no such file\n"),
        ("tests/1.out", ""),
        ("tests/1.err", "no file\n"),
        ("tests/1.rc", "1\n"),
        ("tests/2.pre", "cp tests/2.in tests-out/copy\n"),
        ("tests/2.run", "./show tests-out/copy\n"),
        ("tests/2.in", "two\n"),
        ("tests/2.out", "two\n"),
        ("tests/3.run", "./show < tests/3.in\n"),
        ("tests/3.in", "three\n"),
        ("tests/3.out", "three"),
        ("tests/4.in", "four\n"),
        ("tests/4.out", "four"),
    ]);
    draft(&lab).says("full marks");
    lab.write(
        "class/ada/show.py",
        show.replace("sys.exit('no file')", "print('no file', file=sys.stderr)"),
    );
    grade(&lab).scores(&[("ada", 75.0)]);
}

const AUTOGRADING: &str = ".github/classroom/autograding.json";

#[test]
fn a_classroom_template_gives_classrooms_scores() {
    let tests = r#"{"tests": [
        {"name": "exact", "setup": "cp tests/1.txt made.txt", "run": "python sum.py", "input": "1 2", "output": " 3", "comparison": "exact", "points": 1},
        {"name": "left behind", "run": "python sum.py < made.txt | diff - tests/golden.txt", "points": 2},
        {"name": "pattern", "run": "python sum.py", "input": "5 6", "output": "^(\\d)\\1$", "comparison": "regex", "points": 4}
    ]}"#;
    let lab = having(&[(AUTOGRADING, tests), ("sum.py", WRONG)]);
    lab.write("old/tests/1.txt", "2 2\n").write("old/tests/golden.txt", "4\n");
    draft(&lab).says("taken for starter code").says("The starter code earns 1 / 7");
    lab.write("class/ada/sum.py", SUM).write("class/bo/sum.py", "print(11)\n");
    lab.write("class/bo/tests/golden.txt", "11\n");
    grade(&lab).scores(&[("ada", 7.0), ("bo", 4.0)]);
}

#[test]
fn a_classroom_test_that_picks_a_unit_test_is_paid_for_that_alone() {
    let tests = r#"{"tests": [
        {"name": "one", "run": "python3 -m unittest test_twice.T.test_one", "points": 1},
        {"name": "all", "run": "python3 -m unittest", "points": 2},
        {"name": "far", "run": "curl example.invalid", "points": 4}
    ]}"#;
    let test = "import unittest, twice\nclass T(unittest.TestCase):\n    def test_one(self):\n        \
                self.assertEqual(twice.of(1), 2)\n    def test_one_more(self):\n        self.assertEqual(twice.of(2), 4)\n";
    let lab = having(&[
        (AUTOGRADING, tests),
        ("test_twice.py", test),
        ("twice.py", "def of(n):\n    return 2 * n\n"),
    ]);
    lab.judge("init new --from old")
        .exits(1)
        .says("full marks")
        .says("the test `far`")
        .says("not ready");
    lab.write("class/ada/twice.py", "def of(n):\n    return 2\n");
    grade(&lab).scores(&[("ada", 1.0)]);
}
