//! What right programs take for granted: a locale, a stack, a user, a dialect and a kernel.

use super::{isolated_levels, one_case};
use crate::lab::*;

/// At `landlock`, root's programs cannot reach a Python in root's home.
const SYSTEM_PYTHON: &str = "[languages.python3]\ntool = ['/usr/bin/python3', 'python3']";

#[test]
fn java_formats_money_as_in_the_united_states() {
    if has("java") {
        let source = "class P { public static void main(String[] a) { \
                      System.out.println(java.text.NumberFormat.getCurrencyInstance().format(5)); } }";
        one_case("")
            .case("p/1", "", "$5.00\n")
            .write("class/a/P.java", source)
            .grade()
            .all_score(100.0);
    }
}

#[test]
fn javascript_recurses_as_deep_as_its_memory_allows() {
    if has("javascript") {
        let lab = one_case("");
        lab.write("class/deep/p.js", "const f = n => n ? f(n - 1) * 1 : 1; console.log(f(1e6))");
        let report = lab.write("class/endless/p.js", "const f = n => f(n) + 1; f(0)").grade();
        assert_eq!(report.score("deep"), Some(100.0));
        holds(&report.text("endless"), "RangeError");
    }
}

#[test]
fn a_program_can_ask_who_it_is() {
    for level in isolated_levels() {
        let lab = one_case(SYSTEM_PYTHON);
        lab.write("class/a/p.py", "import getpass\nprint(int(getpass.getuser() == 'nobody'))");
        if level == "full" {
            lab.write(
                "class/b/p.py",
                "import os, pwd\npwd.getpwuid(os.getuid())\nprint(len(pwd.getpwall()))",
            );
        }
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        lab.report().all_score(100.0);
    }
}

#[test]
fn what_an_old_landlock_refuses_works_or_is_ungraded() {
    let lab = one_case(SYSTEM_PYTHON);
    let pool = "import multiprocessing as m\nif __name__ == '__main__':\n    \
                m.set_start_method('forkserver')\n    print(m.Pool(1).map(abs, [-1])[0])";
    let prepare = "import os\nos.mkdir('d')\nopen('t', 'w').close()";
    lab.write("class/moves/p.py", format!("{prepare}\nos.rename('t', 'd/t')\nprint(1)"))
        .write("class/wrong/p.py", format!("{prepare}\nos.rename('t', 'u')\nprint(0)"))
        .write("class/pool/p.py", pool);
    for level in isolated_levels() {
        Ran::of(
            lab.command(&format!("grade class --isolation {level}")).env("JUDGE_LANDLOCK_ABI", "1"),
        );
        let right = (level == "full").then_some(100.0);
        let scores = ["moves", "pool", "wrong"].map(|id| lab.report().score(id));
        assert_eq!(scores, [right, right, Some(0.0)], "{level}");
    }
}

#[test]
fn code_for_the_compilers_own_standard_builds_unless_the_config_names_one() {
    if !has("cpp") {
        return;
    }
    // A compiler's own standard can be any, so the test asks for one that is surely older.
    let build =
        "[languages.cpp]\nbuild = ['{tool}', '-std=c++98', '-o', '{out}/program', '{sources}']";
    let source = "#include <cstdio>\nint main() { constexpr int n = 1; std::printf(\"%d\", n); }";
    let lab = one_case(build);
    lab.write("class/a/p.cpp", source).grade().all_score(0.0);
    lab.write("judge.toml", format!("[problems.p]\n{build}\noptional_flags = ['-std=c++98']"));
    let report =
        lab.write("class/b/p.cpp", "int main() { static_assert(false, \"second\"); }").grade();
    assert_eq!([report.score("a"), report.score("b")], [Some(100.0), Some(0.0)]);
    assert!(!report.text("b").contains("static assertion failed"), "the first error is shown");
}
