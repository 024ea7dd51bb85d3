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
