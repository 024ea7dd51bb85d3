use super::*;

const RUNNER: &str = "from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
JSONTestRunner(stdout_visibility='hidden').run(unittest.defaultTestLoader.discover('tests'))";
const TESTS: &str = "import unittest, calc
class T(unittest.TestCase):
    @weight(2)
    def test_one(self): open('/autograder/source/data/1.txt')
";
const START: &str = "cd /autograder/source\npython3 run_tests.py\n";
const COPY: &str = "cp /autograder/submission/calc.py /autograder/source/\n";

fn drafted(script: &str, more: &[(&str, &str)]) -> Result<Draft, Diagnostic> {
    let usual = [
        (script::FILE_NAME, script),
        ("run_tests.py", RUNNER),
        ("tests/test_calc.py", TESTS),
        ("old_tests/test_old.py", TESTS),
        ("data/1.txt", ""),
        ("solution/calc.py", "x = 1"),
    ];
    let kept = usual.iter().filter(|(path, _)| more.iter().all(|(other, _)| other != path));
    let files = kept.chain(more).map(|(path, text)| File::new(*path, text.as_bytes())).collect();
    let whole = Material { name: "hw".to_owned(), files, ..Material::default() };
    let nowhere = Path::new("no such folder");
    Ok(draft(nowhere, nowhere, &whole, &Languages::built_in())?.expect("an autograder"))
}

#[track_caller]
fn has(draft: &Draft, lines: &[&str]) {
    let config = draft.config_file();
    lines.iter().for_each(|line| assert!(config.contains(line), "no `{line}` in:\n{config}"));
}

#[test]
fn the_tests_that_are_discovered_become_a_suite_with_their_data() {
    let set_up = "apt-get install -y valgrind\npip3 install numpy";
    let more = [("calc.py", "x = 0"), ("wrong/calc.py", "x = 2"), (SET_UP, set_up)];
    let draft = drafted(&format!("{COPY}{START}"), &more).unwrap();
    let suite = r#"own_points = true, files = ["tests/test_calc.py", "data/1.txt"]"#;
    has(&draft, &[r#"required = ["calc.py"]"#, "visible = true", suite, "valgrind"]);
    assert!(draft.is_whole());
    assert_eq!(&*draft.files["starter/calc.py"], b"x = 0");
    assert_eq!(&*draft.files["solution/requirements.txt"], b"numpy\n");
    assert!(text::read(&draft.files["tests/test_calc.py"]).contains("'./data/1.txt'"));
}

#[test]
fn the_students_files_are_found_however_they_are_copied() {
    let ways = [
        ("cp -r /autograder/submission/* /autograder/source", r#"["calc.py"]"#),
        ("cd source; cp ../submission/*.py .", r#"["calc.py"]"#),
        (
            "for f in calc a; do cp submission/$f.py source/lib/; done",
            r#"["lib/calc.py", "lib/a.py"]"#,
        ),
        ("cp submission/hw.py source/calc.py", r#"build = [["cp", "hw.py", "calc.py"]]"#),
        ("cp submission/calc.py source; cd source; gcc -o a *.c", r#""gcc -o a *.c || true""#),
    ];
    for (copy, line) in ways {
        let draft = drafted(&format!("{copy}\n{START}"), &[]).unwrap();
        has(&draft, &[line]);
        assert!(draft.is_whole(), "{copy}");
    }
}

#[test]
fn a_runner_that_hides_tests_leaves_the_group_hidden() {
    let runner = RUNNER.replace("stdout_visibility='hidden'", "visibility='after_published'");
    let draft = drafted(&format!("{COPY}{START}"), &[("run_tests.py", &runner)]).unwrap();
    assert!(!draft.config.contains("visible"));
}

#[test]
fn what_else_may_change_a_score_is_listed_or_refused() {
    let endings = ["python3 late.py", "./curve", "echo '{}' > /autograder/results/results.json"];
    for ending in endings {
        assert!(!drafted(&format!("{COPY}{START}{ending}"), &[]).unwrap().is_whole(), "{ending}");
    }
    let runner = RUNNER.replace("stdout_visibility='hidden'", "post_processor=cap");
    assert!(!drafted(&format!("{COPY}{START}"), &[("run_tests.py", &runner)]).unwrap().is_whole());
    let no_tests = [("tests/test_calc.py", ""), ("old_tests/test_old.py", "")];
    let refusal = drafted("python3 source/score.py", &no_tests).err().unwrap();
    assert!(refusal.in_one_line().contains("a script of its own"));
}

#[test]
fn java_tests_are_those_that_the_main_class_runs() {
    let test = |name: &str| {
        format!(
            "import org.junit.Test; class {name} {{ @Test @GradedTest void a() {{ new Ref(); }} }}"
        )
    };
    let (run, idle) = (test("ATest"), test("BTest"));
    let more = [
        ("run.sh", "java -cp . lab.RunTests"),
        ("src/RunTests.java", "class RunTests { Class<?> tests = ATest.class; }"),
        ("src/ATest.java", &run),
        ("src/BTest.java", &idle),
        ("src/Ref.java", "class Ref extends Base {}"),
        ("src/Base.java", "class Base {}"),
        ("solution/Pile.java", "class Pile extends Base {}"),
    ];
    let script = "cd /autograder/source; cp ../submission/Pile.java src; javac src/*; bash run.sh";
    let draft = drafted(script, &more).unwrap();
    has(
        &draft,
        &[
            r#"["src/Pile.java"]"#,
            r#"not_secret = ["src/Ref.java"]"#,
            r#"files = ["src/ATest.java", "src/Ref.java"]"#,
        ],
    );
    assert!(draft.is_whole() && draft.files.contains_key("staff/src/Base.java"));
}

#[test]
fn what_changes_a_score_beside_the_tests_is_listed() {
    let unless =
        |name| format!("if [ ! -f {name} ]; then echo 0 >../results/results.json; exit; fi\n");
    let removal = "rm /autograder/source/tests/test_calc.py\n".to_owned();
    for (line, is_whole) in
        [(unless("calc.py"), true), (unless("README.md"), false), (removal, false)]
    {
        let draft = drafted(&format!("{COPY}{line}{START}"), &[]).unwrap();
        assert_eq!(draft.is_whole(), is_whole, "{line}");
    }
}

#[test]
fn a_build_that_a_test_makes_is_made_for_all() {
    let tests = format!("{TESTS}    def test_00(self): subprocess.run(['make'])\n");
    let more = [("tests/test_calc.py", &*tests), ("Makefile", "h: h.c\n")];
    let draft = drafted(&format!("{COPY}{START}"), &more).unwrap();
    has(&draft, &["make || true"]);
    assert!(draft.files.keys().any(|path| path.ends_with("Makefile")));
}

const COPY_ALL: &str = "cp -r /autograder/submission/* /autograder/source\n";

/// With no solution, and with a test that begins with `code`.
fn unsolved(script: Option<&str>, code: &str, more: &[(&str, &str)]) -> Result<Draft, Diagnostic> {
    let tests = TESTS.replace(", calc", &format!("\nfrom gradescope_utils import weight\n{code}"));
    let script = script.map(|script| format!("{script}{START}"));
    let mut files = vec![("tests/test_it.py", &*tests)];
    if let Some(script) = &script {
        files.extend([(script::FILE_NAME, &**script), ("run_tests.py", RUNNER)]);
    }
    let files = files.iter().chain(more).map(|(path, text)| File::new(*path, text.as_bytes()));
    let whole = Material { name: "hw".to_owned(), files: files.collect(), ..Material::default() };
    let nowhere = Path::new("no such folder");
    Ok(draft(nowhere, nowhere, &whole, &Languages::built_in())?.expect("an autograder"))
}

#[test]
fn find_is_read_as_a_copy_unless_it_does_more() {
    for (line, is_whole) in [
        ("cd submission/20*; find . -name '*.py' -exec cp -p {} /autograder/source/ ';'", true),
        ("find submission -type f -name calc.py -exec cp -t source {} +", true),
        ("cp $(find submission -name calc.py | head -1) source", true),
        ("find submission -name '*.py' -size -9k -exec cp {} source \\;", false),
        ("find source -name 'test*' -delete", false),
    ] {
        let draft = drafted(&format!("{line}\n{START}"), &[]).unwrap();
        has(&draft, &[r#"required = ["calc.py"]"#]);
        assert_eq!(draft.is_whole(), is_whole, "{line}");
    }
}

#[test]
fn further_copies_of_the_work_are_made_of_the_students_file() {
    let script = format!("{COPY_ALL}cd source; for i in {{1..2}}; do cp a.py a$i.py; done\n");
    let draft = unsolved(Some(&script), "import a1, a2", &[]).unwrap();
    has(&draft, &[r#"required = ["a.py"]"#, "cp a.py a1.py; cp a.py a2.py; true"]);
    assert!(draft.is_whole());
}

#[test]
fn students_hand_in_what_the_autograder_needs_and_lacks() {
    let more = [
        (SET_UP, "pip3 install python-chess==1"),
        ("Makefile", "a: a.c made.c # old.c\nb: b.c\nmade.c:\n\tgen\n%.o: %.c\n"),
    ];
    for (code, lines) in [
        ("import os, chess, numpy as np\nfrom pile import Pile", &[r#"= ["pile.py"]"#][..]),
        ("run(['python3', 'hi.py']); open('tmp.py', 'w')", &[r#"required = ["hi.py"]"#]),
        ("run(['make', 'a']); run('make b')", &[r#"= ["a.c", "b.c"]"#, "make a ||", "make b ||"]),
    ] {
        let draft = unsolved(Some(COPY_ALL), code, &more).unwrap();
        has(&draft, lines);
        assert!(draft.is_whole(), "{code}");
    }
    assert!(unsolved(Some(COPY_ALL), "import os", &[]).is_err());
    let solved = [("tree.py", "def size(tree):\n    return len(tree) + 1\n")];
    assert!(!unsolved(Some(COPY_ALL), "import pile, tree", &solved).unwrap().is_whole());
}

#[test]
fn a_java_class_is_named_after_its_test() {
    let test =
        "import org.junit.Test; class PileTest { @Test @GradedTest void a() { new Pile(); } }";
    let script = "cp submission/*.java source/src/; java RunTests";
    let more = [("src/PileTest.java", test)];
    has(&drafted(script, &more).unwrap(), &[r#"required = ["src/Pile.java"]"#]);
}

#[test]
fn a_solution_that_tests_compare_with_is_not_the_work() {
    let more = [("words.py", "x = 1"), ("c_solution.py", "x = 1")];
    for script in [None, Some(COPY_ALL)] {
        let draft = unsolved(script, "import words, c_solution", &more).unwrap();
        has(
            &draft,
            &[r#"required = ["words.py"]"#, r#"not_secret = ["c_solution.py"]"#, "own_points"],
        );
    }
}

#[test]
fn expected_outputs_are_no_solution() {
    let more = [("reference/1.txt", "2"), ("ref_2.txt", "4")];
    let code = "import calc\nopen('reference/1.txt'), open('ref_2.txt')";
    let draft = unsolved(Some(COPY_ALL), code, &more).unwrap();
    has(&draft, &[r#"required = ["calc.py"]"#, "reference/1.txt", "ref_2.txt"]);
}
