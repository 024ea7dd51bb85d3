//! Well-known packages that the machine lacks. The tests list invented ones, which every machine does.

use super::one_case;
use crate::lab::*;

#[test]
fn work_that_needs_a_lacking_package_is_ungraded_until_that_is_installed() {
    let lab = one_case("");
    let config = |packages: &str| {
        let site = lab.path("site/lib");
        format!(
            "[problems.p]\n[languages.python3]\npackages = {packages}\nenv.PYTHONPATH = {site:?}"
        )
    };
    lab.write("judge.toml", config("['famous']"))
        .write("class/needs/p.py", "import famous\nprint(1)")
        .write("class/copes/p.py", "try: import famous\nexcept ImportError: pass\nprint(1)")
        .write(
            "class/may-need/p.py",
            "try: import famous\nexcept ImportError: print(0)\nelse: print(1)",
        )
        .write("class/typo/p.py", "import famouss")
        .write("class/liar/p.py", "raise ModuleNotFoundError(\"No module named 'famous'\")")
        .write("class/own/p.py", "import famous\nfamous.run()")
        .write("class/own/famous.py", "");
    let ids = ["needs", "copes", "may-need", "typo", "liar", "own"];
    let scores = || ids.map(|id| lab.report().score(id));
    let (zero, full) = (Some(0.0), Some(100.0));
    let grade = "grade class --isolation none";

    lab.judge(grade).exits(3);
    assert_eq!(scores(), [None, full, None, zero, zero, zero]);
    holds(&lab.report().text("needs"), "it uses famous");
    holds(&lab.report().text("may-need"), "it imports famous");
    lab.write("judge.toml", config("[]")).judge(&format!("{grade} --no-cache")).exits(0);
    assert_eq!(lab.report().score("needs"), zero);
    lab.write("judge.toml", config("['famous']")).write("site/lib/famous.py", "");
    lab.judge(grade).exits(0);
    assert_eq!(scores(), [full, full, full, zero, zero, zero]);
}

#[test]
fn each_language_tells_a_lacking_package_from_an_installed_one() {
    let languages = [
        ("python3", "py", "json", "famous", "import NAME\n1 / 0"),
        ("javascript", "js", "util", "famous", "require('NAME'); throw 1"),
        ("ruby", "rb", "json", "famous", "require 'NAME'\nraise"),
        ("c", "c", "math.h", "famous.h", "#include <NAME>\nint main(void) { return 1; }"),
        (
            "cpp",
            "cpp",
            "sys/types.h",
            "famous/all.hpp",
            "#include <NAME>\nint main() { return 1; }",
        ),
    ];
    for (id, extension, installed, lacking, source) in languages {
        if !has(id) {
            continue;
        }
        let lab = one_case(&format!("[languages.{id}]\npackages = ['{installed}', '{lacking}']"));
        lab.write(&format!("class/has/p.{extension}"), source.replace("NAME", installed));
        lab.write(&format!("class/lacks/p.{extension}"), source.replace("NAME", lacking));
        lab.judge("grade class").exits(3);
        assert_eq!(
            [lab.report().score("has"), lab.report().score("lacks")],
            [Some(0.0), None],
            "{id}"
        );
        assert!(!lab.report().text("has").contains("lacks"), "{id}");
    }
}

#[test]
fn a_lacking_package_is_seen_behind_a_function_group() {
    let lab = one_case(
        "[[problems.p.groups]]\nname = 'calls'\nfunction = 'same'\n\
         [languages.python3]\npackages = ['famous']",
    );
    std::fs::remove_dir_all(lab.path("fixtures")).unwrap();
    lab.case("p/calls/1", "[1]", "1").write("class/right/p.py", "def same(n): return n");
    lab.write("class/needs/p.py", "import famous as f\ndef same(n): return f.same(n)");
    lab.judge("grade class").exits(3);
    assert!(lab.report().score("right") > Some(0.0));
    holds(&lab.report().text("needs"), "it uses famous");
}
